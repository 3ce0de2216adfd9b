"""A scene on a grid that is fine enough to read coordinates from and to draw on."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from visualizer.export import cards
from visualizer.export.blocks import LayoutBlock
from visualizer.export.print_layout import PRINT_THEME, make_thin_pen
from visualizer.model.charts import Chart
from visualizer.model.marks import LineStyle, Mark, Markers, MarkerStyle, Segments
from visualizer.model.scene import Scene
from visualizer.render import axes
from visualizer.render.camera import fit_transform
from visualizer.render.chart_painter import paint_chart
from visualizer.render.context import LayerCache, RenderContext, open_render_context
from visualizer.render.legend import paint_legend
from visualizer.render.markers import get_marker_rects
from visualizer.render.marks import paint_marks

LEFT_MARGIN, TOP_MARGIN, BOTTOM_MARGIN, LEGEND_HEIGHT = 36, 20, 38, 34
PADDING_FRACTION = 0.1
MIN_GRID_SPACING = 19
"""5 mm."""


def make_graph_block(scene: Scene, height: float) -> LayoutBlock:
    return LayoutBlock(height, lambda painter, rect: _paint_graph(painter, rect, scene))


def make_chart_block(chart: Chart, height: float) -> LayoutBlock:
    def paint(painter: QPainter, rect: QRectF) -> None:
        with open_render_context(painter, rect, rect.size().toSize(), PRINT_THEME, LayerCache(), True) as context:
            paint_chart(context, chart)

    return LayoutBlock(height, paint)


def _paint_graph(painter: QPainter, rect: QRectF, scene: Scene) -> None:
    plot = rect.adjusted(LEFT_MARGIN, TOP_MARGIN, 0, -BOTTOM_MARGIN - (LEGEND_HEIGHT if scene.legend else 0))
    context = RenderContext(
        painter, fit_transform(scene.extent, plot, PADDING_FRACTION), PRINT_THEME, LayerCache(), is_vector=True
    )
    context = replace(context, point_count=len(scene.coordinates))
    if scene.grid_opacity:
        _paint_axes(context, scene, rect)
    painter.setPen(make_thin_pen())
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(plot)
    paint_legend(context, scene.legend, QRectF(plot.left(), rect.bottom() - LEGEND_HEIGHT, plot.width(), LEGEND_HEIGHT))
    with context.apply_opacity():
        painter.setClipRect(plot)
        obstacles = get_marker_rects(context, Markers(scene.coordinates, MarkerStyle.POINT))
        marks = [_fade_component_line(mark) for mark in (*scene.background, *scene.points, *scene.foreground)]
        paint_marks(context, marks, obstacles, scene.coordinates)


def _fade_component_line(mark: Mark) -> Mark:
    """Lighten a thick line, which in greyscale would hide the labels that it crosses."""
    is_thick = isinstance(mark, Segments) and mark.style is LineStyle.COMPONENT
    return replace(mark, opacity=0.35 * mark.opacity) if is_thick else mark


def _paint_axes(context: RenderContext, scene: Scene, rect: QRectF) -> None:
    visible, plot = context.transform.visible_box, context.transform.rect
    is_integral = np.allclose(scene.coordinates, scene.coordinates.round(), rtol=0, atol=1e-9) and visible.height > 2
    min_step = max(MIN_GRID_SPACING * context.transform.units_per_pixel[0], float(is_integral))
    x_ticks = axes.compute_ticks(visible.left, visible.right, min_step)
    y_ticks = () if scene.number_line else axes.compute_ticks(visible.bottom, visible.top, min_step)
    axes.paint_grid(context, x_ticks, y_ticks)
    if scene.number_line:
        axes.paint_number_line(context, x_ticks)
    measure = QFontMetricsF(PRINT_THEME.get_font(axes.TICK_FONT_SIZE)).horizontalAdvance
    label_width = max((measure(label) for _, label in x_ticks), default=0) + axes.LABEL_GAP
    label_ticks = axes.compute_ticks(
        visible.left, visible.right, max(min_step, label_width * context.transform.units_per_pixel[0])
    )
    axes.paint_tick_labels(context, tuple(tick for tick in label_ticks if tick in x_ticks), y_ticks, rect.right())
    x_title_rect = QRectF(plot.left(), plot.bottom() + BOTTOM_MARGIN - TOP_MARGIN, plot.width(), TOP_MARGIN)
    y_title_rect = QRectF(plot.left(), rect.top(), plot.width(), TOP_MARGIN)
    x_title, y_title = scene.axis_titles
    cards.paint_text_line(
        context.painter, x_title_rect, f"{x_title} →", PRINT_THEME, 12, PRINT_THEME.text, flags=cards.ALIGN_RIGHT
    )
    if not scene.number_line:
        cards.paint_text_line(context.painter, y_title_rect, f"↑ {y_title}", PRINT_THEME, 12, PRINT_THEME.text)
