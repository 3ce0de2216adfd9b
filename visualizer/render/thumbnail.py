"""Paints a scene and its linked chart as a thumbnail: their marks alone, without axes, legend or labels."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter

from visualizer.model.charts import Chart
from visualizer.model.marks import Labels, Mark
from visualizer.model.scene import Scene
from visualizer.render.camera import fit_transform
from visualizer.render.chart_painter import get_chart_box
from visualizer.render.context import LayerCache, RenderContext, create_transparent_image, open_render_context
from visualizer.render.marks import paint_marks
from visualizer.render.theme import Theme
from visualizer.render.view_transform import ViewTransform

FULL_SCALE_HEIGHT = 240
"""In a thumbnail of this height, markers and lines have their normal size."""
MIN_SCALE = 0.7
CHART_WIDTH_FRACTION = 0.45
CHART_PADDING = 12
"""Keeps the markers on the edge of a chart from being clipped."""


def render_thumbnail(scene: Scene, chart: Chart | None, size: QSize, pixel_ratio: float, theme: Theme) -> QImage:
    """Return an image of `size` logical pixels. Call it on the GUI thread, since markers are drawn from pixmaps."""
    theme = replace(theme, scale=max(size.height() / FULL_SCALE_HEIGHT, MIN_SCALE))
    image = create_transparent_image(size.width() * pixel_ratio, size.height() * pixel_ratio)
    with (
        QPainter(image) as painter,
        open_render_context(painter, QRectF(image.rect()), size, theme, LayerCache(), is_vector=False) as context,
    ):
        context = replace(context, point_count=len(scene.coordinates) - scene.hidden_count)
        scene_rect = context.transform.rect
        if chart:
            scene_rect.setWidth(round(size.width() * (1 - CHART_WIDTH_FRACTION)))
            chart_rect = context.transform.rect.adjusted(scene_rect.width(), 0, 0, 0)
            padding = CHART_PADDING * theme.scale
            chart_rect.adjust(padding, padding, -padding, -padding)
            _paint_clipped(context, ViewTransform.from_box(get_chart_box(chart), chart_rect), chart.marks, padding)
        marks = (*scene.background, *scene.points, *scene.foreground)
        _paint_clipped(context, fit_transform(scene.extent, scene_rect), marks)
    return image


def _paint_clipped(context: RenderContext, transform: ViewTransform, marks: Sequence[Mark], padding: float = 0) -> None:
    with context.apply_opacity() as painter:
        painter.setClipRect(
            transform.rect.adjusted(-padding, -padding, padding, padding), Qt.ClipOperation.IntersectClip
        )
        paint_marks(replace(context, transform=transform), [mark for mark in marks if not isinstance(mark, Labels)])
