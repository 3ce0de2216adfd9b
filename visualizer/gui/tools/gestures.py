"""A gesture lasts from a mouse press to its release, and is one undo step."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from visualizer.core.arrays import Floats
from visualizer.core.point_set import REMOVED
from visualizer.gui.tools.picking import InverseProjection, ScenePicker
from visualizer.model.marks import Curve, LineStyle
from visualizer.model.scene import Handle
from visualizer.session import undo_labels

SPRAY_POINTS_PER_TICK = 3


class Gesture:
    """The base class, which ignores all input."""

    def __init__(self, picker: ScenePicker, pixel: QPointF) -> None:
        self.picker, self.start_pixel = picker, pixel
        self.session, self.canvas = picker.pane.session, picker.pane.canvas

    def on_move(self, pixel: QPointF) -> None:
        pass

    def on_hold(self) -> None:
        """Called periodically while the button is down."""

    def on_release(self) -> None:
        pass


class ClickOrDragGesture(Gesture):
    """A click, unless the pointer moves far enough to start a drag."""

    def __init__(
        self, picker: ScenePicker, pixel: QPointF, on_click: Callable[[], None], begin_drag: Callable[[], Gesture]
    ) -> None:
        super().__init__(picker, pixel)
        self._on_click, self._begin_drag = on_click, begin_drag
        self._drag_gesture: Gesture | None = None

    def on_move(self, pixel: QPointF) -> None:
        if self._drag_gesture or (pixel - self.start_pixel).manhattanLength() >= QApplication.startDragDistance() / 2:
            self._drag_gesture = self._drag_gesture or self._begin_drag()
            self._drag_gesture.on_move(pixel)

    def on_release(self) -> None:
        if self._drag_gesture:
            self._drag_gesture.on_release()
        else:
            self._on_click()


class PanGesture(Gesture):
    def on_move(self, pixel: QPointF) -> None:
        self.canvas.pan_by(pixel.x() - self.start_pixel.x(), pixel.y() - self.start_pixel.y())
        self.start_pixel = pixel


class PickValueGesture(Gesture):
    """Passes the pointer's position in the linked plot to `Chart.on_pick`."""

    def on_move(self, pixel: QPointF) -> None:
        self.picker.pane.linked_plot_view.pick_value_at(pixel)


class DragHandleGesture(Gesture):
    def __init__(self, picker: ScenePicker, pixel: QPointF, handle: Handle, snap: bool) -> None:
        super().__init__(picker, pixel)
        self._handle = handle
        self._snap = snap and not handle.radius  # a circle sets a length, which is not snapped

    def on_move(self, pixel: QPointF) -> None:
        coordinates = self.picker.to_rounded_coordinates(pixel, self._snap)
        self.session.apply_change(self._handle.on_drag(coordinates), self.picker.pane.side, self)


class DragPointsGesture(Gesture):
    def __init__(self, picker: ScenePicker, pixel: QPointF, inverse: InverseProjection, grabbed_index: int) -> None:
        """If the point `grabbed_index` is selected, all the selected points move with it."""
        super().__init__(picker, pixel)
        self._inverse, self._original_points = inverse, self.session.document.points
        selection = self.session.document.view.selected_indices
        self._indices = selection if grabbed_index in selection else np.array([grabbed_index])
        self._grabbed_row = self._original_points.values[grabbed_index]
        self._grab_offset = inverse.to_data(self.canvas.to_coordinates(pixel)[None]) - self._grabbed_row

    def on_move(self, pixel: QPointF) -> None:
        pointer_row = self._inverse.to_data(self.canvas.to_coordinates(pixel)[None])
        target_row = self._inverse.round_rows(pointer_row - self._grab_offset)
        rows = self._original_points.values[self._indices] - self._grabbed_row + target_row
        indices = self._original_points.map_indices(self.session.document.points, self._indices)
        is_present = indices != REMOVED
        label = undo_labels.MOVE_POINT if len(indices) == 1 else undo_labels.MOVE_POINTS
        self.session.edit_points(lambda points: points.move_points(indices[is_present], rows[is_present]), label, self)


class RubberBandGesture(Gesture):
    def __init__(self, picker: ScenePicker, pixel: QPointF) -> None:
        super().__init__(picker, pixel)
        self._corners = np.array([self.canvas.to_coordinates(pixel)] * 2)

    def on_move(self, pixel: QPointF) -> None:
        self._corners[1] = self.canvas.to_coordinates(pixel)
        x, y = self._corners.T
        self.canvas.set_overlay([Curve(np.column_stack([x[[0, 1, 1, 0, 0]], y[[0, 0, 1, 1, 0]]]), LineStyle.TRAIL)])

    def on_release(self) -> None:
        self.canvas.set_overlay([])
        coordinates, (low, high) = self.picker.pane.scene.coordinates, np.sort(self._corners, axis=0)
        inside = np.flatnonzero(((low <= coordinates) & (coordinates <= high)).all(axis=1))
        self.session.select_points(self.picker.map_to_document_indices(inside))


class SprayGesture(Gesture):
    def __init__(self, picker: ScenePicker, pixel: QPointF, inverse: InverseProjection, brush_radius: float) -> None:
        super().__init__(picker, pixel)
        self._inverse, self._radius = inverse, picker.to_scene_distance(brush_radius)
        self._rng = np.random.default_rng(len(self.session.document.points))
        self._position = self._last_spray_position = self.canvas.to_coordinates(pixel)
        self.on_hold()

    def on_move(self, pixel: QPointF) -> None:
        self._position = self.canvas.to_coordinates(pixel)

    def on_hold(self) -> None:
        # Distribute the points along the path since the last tick, so that a fast stroke has no gaps.
        displacement = self._position - self._last_spray_position
        count = SPRAY_POINTS_PER_TICK * (1 + min(int(np.hypot(*displacement) / self._radius), 50))
        fractions, radii, turns = self._rng.random((3, count, 1))
        scatter = self._radius * radii**0.7 * np.hstack([np.cos(math.tau * turns), np.sin(math.tau * turns)])
        rows = self._inverse.to_rounded_rows(self._last_spray_position + fractions * displacement + scatter)
        self._last_spray_position = self._position
        self.session.edit_points(lambda points: points.add_points(rows), undo_labels.SPRAY_POINTS, self)

    def on_release(self) -> None:
        if (self._position != self._last_spray_position).any():
            self.on_hold()


class EraseGesture(Gesture):
    def __init__(self, picker: ScenePicker, pixel: QPointF, brush_radius: float) -> None:
        super().__init__(picker, pixel)
        self._radius = picker.to_scene_distance(brush_radius)
        self._position = self.canvas.to_coordinates(pixel)
        self.on_move(pixel)

    def on_move(self, pixel: QPointF) -> None:
        start, self._position = self._position, self.canvas.to_coordinates(pixel)
        distances = _compute_segment_distances(self.picker.pane.scene.coordinates, start, self._position)
        indices = self.picker.map_to_document_indices(np.flatnonzero(distances <= self._radius))
        if len(indices):
            self.session.edit_points(lambda points: points.remove_points(indices), undo_labels.ERASE_POINTS, self)


def _compute_segment_distances(coordinates: Floats, start: Floats, end: Floats) -> Floats:
    displacement, offsets = end - start, coordinates - start
    fractions = np.clip(offsets @ displacement / (displacement @ displacement or 1), 0, 1)
    distances: Floats = np.hypot(*(offsets - fractions[:, None] * displacement).T)
    return distances
