"""The widget that shows a `Scene`, with pan and zoom."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QNativeGestureEvent, QResizeEvent, QWheelEvent

from visualizer.core.arrays import Floats
from visualizer.gui.widgets.plot_view import PlotView
from visualizer.model.scene import Box, Scene
from visualizer.render.camera import Camera, fit_transform, get_camera_transform, pan_transform, zoom_transform
from visualizer.render.context import RenderContext
from visualizer.render.scene_painter import get_plot_rect, paint_scene
from visualizer.render.view_transform import ViewTransform

ZOOM_PER_NOTCH = 1.2
WHEEL_DELTA_PER_NOTCH = 120
MAX_IMMEDIATE_PAINT_POINTS = 200_000
EMPTY_SCENE = Scene(points=(), coordinates=np.empty((0, 2)), extent=Box.from_coordinates(np.empty((0, 2))))


class Canvas(PlotView):
    view_changed = Signal()
    """Emitted on pan, zoom, fit and resize, but not when the view follows the extent of an animated scene."""
    has_custom_view = False
    """Whether the user has panned or zoomed since the last `fit_view`."""
    _scene = EMPTY_SCENE
    _camera: Camera | None = None
    _legend_right_margin = _tick_right_margin = 0.0

    def show_scene(self, scene: Scene, keep_view: bool = False) -> None:
        if keep_view and scene.extent != self._scene.extent:
            self._camera = Camera(self._view_transform, scene.extent)
        self._scene, self.defers_painting = scene, len(scene.coordinates) > MAX_IMMEDIATE_PAINT_POINTS
        self.viewport().update()

    def set_legend_right_margin(self, pixels: float) -> None:
        self._legend_right_margin = pixels
        self.viewport().update()

    def set_tick_right_margin(self, pixels: float) -> None:
        """Omit the x tick labels in the last `pixels`, since a partly covered label reads as another number."""
        if pixels != self._tick_right_margin:
            self._tick_right_margin = pixels
            self.viewport().update()

    @property
    def displayed_scene(self) -> Scene:
        return self._scene

    @property
    def plot_rect(self) -> QRectF:
        return get_plot_rect(self.size(), self.theme)

    @property
    def pixel_size(self) -> float:
        """Axis units per pixel."""
        return self._view_transform.units_per_pixel[0]

    @property
    def visible_box(self) -> Box:
        return self._view_transform.visible_box

    @property
    def _view_transform(self) -> ViewTransform:
        return get_camera_transform(self._camera, self._scene.extent, self.plot_rect)

    def to_coordinates(self, pixel: QPointF) -> Floats:
        return self._view_transform.to_coordinates(pixel.x(), pixel.y())

    def to_pixels(self, coordinates: Floats) -> Floats:
        return self._view_transform.to_pixels(coordinates)

    def fit_view(self) -> None:
        self._set_view_transform(None)

    def show_box(self, box: Box) -> None:
        self._set_view_transform(fit_transform(box, self.plot_rect, padding=0))

    def pan_by(self, dx_pixels: float, dy_pixels: float) -> None:
        """Positive values move the content right and down."""
        self._set_view_transform(pan_transform(self._view_transform, dx_pixels, dy_pixels))

    def zoom_by(self, factor: float, anchor: QPointF | None = None) -> None:
        """Magnify by `factor` about the pixel `anchor`, which defaults to the centre."""
        anchor = self.plot_rect.center() if anchor is None else anchor
        self._set_view_transform(zoom_transform(self._view_transform, factor, (anchor.x(), anchor.y())))

    def copy_view_from(self, other: Canvas) -> None:
        """Copy the pan and zoom of `other` without emitting `view_changed`."""
        self._camera, self.has_custom_view = other._camera, other.has_custom_view
        self.viewport().update()

    def _set_view_transform(self, transform: ViewTransform | None) -> None:
        self._camera = Camera(transform, self._scene.extent) if transform else None
        self.has_custom_view = transform is not None
        self.viewport().update()
        self.view_changed.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(ZOOM_PER_NOTCH ** (event.angleDelta().y() / WHEEL_DELTA_PER_NOTCH), event.position())
        event.accept()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom_by(max(1 + event.value(), 0.1), event.position())
            return True
        return bool(super().viewportEvent(event))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self.view_changed.emit()

    def _paint_content(self, context: RenderContext) -> None:
        paint_scene(
            context, self._scene, self._camera, self._overlay, self._legend_right_margin, self._tick_right_margin
        )
