"""The arguments that every painter shares: the QPainter, the view transform, the theme and the layer cache."""

import math
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

from visualizer.model.marks import Mark
from visualizer.model.scene import Box
from visualizer.render.glyphs import get_point_radius
from visualizer.render.theme import Theme
from visualizer.render.view_transform import ViewTransform

BASE_PEN = QPen(QColor(), 1, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
REFERENCE_PLOT_AREA = 400_000
PRINT_PIXEL_RATIO = 3.0
"""The resolution of the parts of vector output that are reduced to pixels."""
MAX_CACHED_LAYERS = 16
MAX_CACHE_BYTES = 200_000_000

type LayerKey = tuple[Hashable, Hashable]
"""The keys of an image's content and of its view."""
type PaintFunction = Callable[[RenderContext], None]


class LayerCache(dict[LayerKey, QImage]):
    """An LRU cache of images, limited to `MAX_CACHED_LAYERS` and `MAX_CACHE_BYTES`."""

    def get_or_create(self, key: LayerKey, create_image: Callable[[], QImage]) -> QImage:
        image = self.pop(key, None)
        if image is None:
            image = create_image()
            while self and not self._has_capacity_for(image):
                del self[next(iter(self))]
        self[key] = image  # the most recently used entry is last
        return image

    def _has_capacity_for(self, image: QImage) -> bool:
        byte_count = sum(map(QImage.sizeInBytes, (image, *self.values())))
        return len(self) < MAX_CACHED_LAYERS and byte_count <= MAX_CACHE_BYTES


@dataclass(frozen=True)
class RenderContext:
    painter: QPainter
    transform: ViewTransform
    theme: Theme
    layer_cache: LayerCache
    pixel_ratio: float = 1.0
    """Device pixels per logical pixel."""
    is_vector: bool = False
    """Whether to paint shapes instead of cached images."""
    point_count: int = 0

    @property
    def marker_radius(self) -> float:
        """Decreases with `point_count`, and in a plot that is smaller than `REFERENCE_PLOT_AREA`."""
        area = self.transform.bounds[2] * self.transform.bounds[3] / self.theme.scale**2
        return get_point_radius(round(self.point_count * max(1, REFERENCE_PLOT_AREA / area)))

    @property
    def device_rect(self) -> QRect:
        return _to_device_rect(self.transform.rect, self.pixel_ratio)

    def get_padded_rect(self, margin: float = 8.0) -> QRectF:
        """Return the plot plus `margin`, so that the clipped edges of a shape are not visible."""
        margin *= self.theme.scale
        return self.transform.rect.adjusted(-margin, -margin, margin, margin)

    def make_pen(self, color: str | QColor, width: float, dashes: tuple[float, ...] = ()) -> QPen:
        pen = QPen(BASE_PEN)
        pen.setColor(color)
        pen.setWidthF(width * self.theme.scale)
        if dashes:
            pen.setDashPattern(dashes)
        return pen

    @contextmanager
    def apply_opacity(self, opacity: float = 1.0) -> Iterator[QPainter]:
        """Multiply the painter's opacity by `opacity`, and restore all of its state on exit."""
        self.painter.save()
        try:
            self.painter.setOpacity(self.painter.opacity() * opacity)
            yield self.painter
        finally:
            self.painter.restore()

    def render_image(self, paint: PaintFunction, base_image: QImage | None = None, rect: QRect | None = None) -> QImage:
        """Paint the device pixels in `rect` (by default the plot) on a copy of `base_image` or a transparent image."""
        rect = self.device_rect if rect is None else rect
        image = create_transparent_image(rect.width(), rect.height()) if base_image is None else base_image.copy()
        image.setDevicePixelRatio(self.pixel_ratio)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(-rect.x() / self.pixel_ratio, -rect.y() / self.pixel_ratio)
            paint(replace(self, painter=painter))
        return image

    def get_cached_layer(self, key: Hashable, paint: PaintFunction, base_image: QImage | None = None) -> QImage:
        """Return the result of `render_image`, cached by `key` and the current view."""
        return self.layer_cache.get_or_create((key, self._view_key), lambda: self.render_image(paint, base_image))

    def paint_cached(self, key: Hashable, rect: QRectF, paint: PaintFunction) -> None:
        """Paint `rect` through the cache. A change of `transform` invalidates it only if `key` includes that."""
        if self.is_vector:
            paint(self)
            return
        device_rect, view_key = _to_device_rect(rect, self.pixel_ratio), (rect.getRect(), self.theme, self.pixel_ratio)
        image = self.layer_cache.get_or_create((key, view_key), lambda: self.render_image(paint, rect=device_rect))
        self.draw_image(image, device_rect.x(), device_rect.y())

    def paint_mark(self, mark: Mark, paint: Callable[[RenderContext, Any], None]) -> None:
        """Paint `mark` with `paint`, the painter for its type. The web page's recorder overrides this."""
        paint(self, mark)

    def get_cached_keys(self) -> list[Hashable]:
        """Return the keys of the layers that are cached for the current view."""
        current_view_key = self._view_key
        return [key for key, view_key in self.layer_cache if view_key == current_view_key]

    @property
    def _view_key(self) -> Hashable:
        return self.transform, self.theme, self.pixel_ratio, self.point_count

    def draw_layer(self, image: QImage) -> None:
        rect = self.device_rect
        self.draw_image(image, rect.x(), rect.y())

    def draw_image(self, image: QImage, left: int, top: int) -> None:
        """Draw `image` without resampling. `left` and `top` are in device pixels."""
        image.setDevicePixelRatio(self.pixel_ratio)
        self.painter.drawImage(QPointF(left / self.pixel_ratio, top / self.pixel_ratio), image)


@contextmanager
def open_render_context(
    painter: QPainter, target: QRectF, size: QSize, theme: Theme, layer_cache: LayerCache, is_vector: bool
) -> Iterator[RenderContext]:
    """Clear `target`, and yield a context whose `transform.rect` has `size` and is scaled to fit `target`."""
    rect = QRectF(QPointF(), size)
    zoom = min(target.width() / rect.width(), target.height() / rect.height())
    painter.save()
    try:
        painter.fillRect(target, QColor(theme.surface))
        painter.translate((target.center() - rect.center() * zoom).toPoint())
        painter.scale(zoom, zoom)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pixel_ratio = 1.0 if is_vector else painter.deviceTransform().m11()
        transform = ViewTransform.from_box(Box(0, 0, rect.width(), rect.height()), rect)
        with np.errstate(over="ignore", under="ignore"):  # infinity is a valid result far outside the plot
            yield RenderContext(painter, transform, theme, layer_cache, pixel_ratio, is_vector)
    finally:
        painter.restore()


def _to_device_rect(rect: QRectF, pixel_ratio: float) -> QRect:
    return QTransform.fromScale(pixel_ratio, pixel_ratio).mapRect(rect).toAlignedRect()


def create_transparent_image(width: float, height: float) -> QImage:
    image = QImage(math.ceil(width), math.ceil(height), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    return image
