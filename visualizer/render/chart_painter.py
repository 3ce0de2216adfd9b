"""Paints a `Chart`, either small or as a linked plot: its axes, its marks and its proportion bar."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainterPath

from visualizer.model.charts import BarSegment, Chart, ChartAxis, LinkedPlot
from visualizer.model.marks import Mark
from visualizer.model.scene import Box
from visualizer.render import axes
from visualizer.render.areas import make_area_brush_and_pen
from visualizer.render.context import RenderContext
from visualizer.render.glyphs import CENTERED_SINGLE_LINE
from visualizer.render.marks import paint_marks
from visualizer.render.scene_painter import TOP_MARGIN
from visualizer.render.theme import Theme, darken_for_contrast, make_neutral_theme
from visualizer.render.view_transform import Pair, ViewTransform

ROW_HEIGHT = 18
"""The height of a row of tick labels or of an axis title."""
PROPORTION_BAR_HEIGHT = 26
GAP = 8
MAX_Y_TICKS = 7
ALIGN_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
ALIGN_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
NOMINAL_POINT_COUNT = 50
"""The markers of a small chart are as large as those of a scene with this many points."""
LINKED_TITLE_HEIGHT = 32
LINKED_Y_TICK_SPACING = 40
MIN_LINKED_HEIGHT_WITH_TITLES = 220
MAX_LABEL_FRACTION = 0.25
"""The rotated x tick labels of a linked plot take at most this fraction of its height."""
MIN_SIDE_BY_SIDE_ASPECT_RATIO = 1.2


class ChartLayout(NamedTuple):
    transform: ViewTransform
    x_ticks: axes.Ticks
    y_ticks: axes.Ticks
    y_title_position: Pair | None
    """None if the height is too small for axis titles."""
    vertical_label_length: float
    """The height available to the x tick labels if they are rotated, and otherwise 0."""


def should_stack_plots(size: QSize) -> bool:
    """Whether a linked plot goes below the scene, instead of to its right, in an area of `size`."""
    return size.width() < MIN_SIDE_BY_SIDE_ASPECT_RATIO * size.height()


def lay_out_chart(chart: Chart, size: QSize, theme: Theme, is_linked: bool) -> ChartLayout:
    return _compute_layout(chart.x, chart.y, bool(chart.bar_segments), size.width(), size.height(), theme, is_linked)


def paint_linked_plot(context: RenderContext, plot: LinkedPlot, is_gray: bool, overlay: Sequence[Mark] = ()) -> None:
    """Paint `plot` with its title. `is_gray` removes the group colours, for when colour stands for known classes."""
    theme, width = context.theme, context.transform.rect.width()
    context.painter.setFont(theme.get_font(13, bold=True))
    context.painter.setPen(QColor(theme.text))
    title_rect = QRectF(GAP * theme.scale, 0, width - 2 * GAP * theme.scale, TOP_MARGIN * theme.scale)
    _paint_title(context, str(plot.chart.title), title_rect, ALIGN_LEFT)
    context = replace(context, point_count=len(plot.coordinates), theme=make_neutral_theme(theme) if is_gray else theme)
    paint_chart(context, replace(plot.chart, marks=(*plot.chart.marks, *overlay)), is_linked=True)


def paint_chart(context: RenderContext, chart: Chart, is_linked: bool = False) -> None:
    """Fill a context from `open_render_context`."""
    rect = context.transform.rect
    layout = lay_out_chart(chart, rect.size().toSize(), context.theme, is_linked)
    context = replace(context, transform=layout.transform, point_count=context.point_count or NOMINAL_POINT_COUNT)
    context.paint_cached((chart.x, chart.y, layout), rect, lambda layer: _paint_axes(layer, chart, layout, rect))
    if segments := chart.bar_segments:
        bar_height = PROPORTION_BAR_HEIGHT * context.theme.scale
        bar_rect = QRectF(2, rect.height() - bar_height - 2, rect.width() - 4, bar_height)
        context.paint_cached(segments, bar_rect, lambda layer: _paint_proportion_bar(layer, segments, bar_rect))
    # The padding keeps markers on the edge of the plot from being clipped.
    context.painter.setClipRect(context.get_padded_rect(GAP).toRect(), Qt.ClipOperation.IntersectClip)
    paint_marks(context, chart.marks)


def _paint_axes(context: RenderContext, chart: Chart, layout: ChartLayout, rect: QRectF) -> None:
    plot_rect, row_height = layout.transform.rect, ROW_HEIGHT * context.theme.scale
    label_length = layout.vertical_label_length
    axes.paint_grid(context, (), layout.y_ticks)
    axes.paint_tick_labels(context, () if label_length else layout.x_ticks, layout.y_ticks, rect.width())
    if label_length:
        axes.paint_vertical_x_labels(context, layout.x_ticks, label_length)
    if layout.y_title_position is None:
        return
    gap = GAP * context.theme.scale
    y_rect = QRectF(*layout.y_title_position, rect.width() - 2 * layout.y_title_position[0], row_height)
    x_top = plot_rect.bottom() + (label_length + gap if label_length else row_height)
    x_rect = QRectF(plot_rect.left(), x_top, plot_rect.width(), row_height)
    _paint_title(context, str(chart.y.title), y_rect, ALIGN_LEFT)
    _paint_title(context, str(chart.x.title), x_rect, CENTERED_SINGLE_LINE)


def _paint_title(context: RenderContext, title: str, rect: QRectF, flags: int) -> None:
    text = context.painter.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, int(rect.width()))
    context.painter.drawText(rect, flags, text)


@lru_cache(maxsize=8)
def _compute_layout(
    x: ChartAxis, y: ChartAxis, has_proportion_bar: bool, width: int, height: int, theme: Theme, is_linked: bool
) -> ChartLayout:
    """Give the plot the area that the labels and titles leave free."""
    scale, measure_width = theme.scale, QFontMetricsF(theme.get_font(axes.TICK_FONT_SIZE)).horizontalAdvance
    (x_low, x_high), (y_low, y_high) = _get_axis_range(x), _get_axis_range(y)
    x_ticks = _get_axis_ticks(x, width / ((axes.TICK_SPACING if is_linked else 56) * scale))
    label_widths = [measure_width(text) for _, text in x_ticks] or [0]
    label_length = 0.0
    if is_linked and x.ticks and len(x_ticks) > 1:
        # The left margin depends on this choice, so assume that of the canvas.
        spacing = np.diff([value for value, _ in x_ticks]).min() / (x_high - x_low) * (width - 56 * scale)
        if spacing < max(label_widths) + axes.LABEL_GAP * scale:
            label_length, label_widths = min(max(label_widths) + 1, MAX_LABEL_FRACTION * height), [0]
    title_position = (GAP * scale, LINKED_TITLE_HEIGHT * scale) if is_linked else (2, 0)
    has_titles = not is_linked or height >= MIN_LINKED_HEIGHT_WITH_TITLES * scale
    y_title_height, x_title_height = (ROW_HEIGHT * bool(has_titles and axis.title) for axis in (y, x))
    top = title_position[1] + (GAP + y_title_height) * scale
    bottom = (ROW_HEIGHT + 2 + x_title_height + (PROPORTION_BAR_HEIGHT + GAP) * has_proportion_bar) * scale
    plot_height = max(height - top - bottom - max(label_length + (GAP - ROW_HEIGHT) * scale, 0), 1)
    max_y_tick_count = max(MAX_Y_TICKS, plot_height / (LINKED_Y_TICK_SPACING * scale) * is_linked)
    y_ticks = _get_axis_ticks(y, min(plot_height / (26 * scale), max_y_tick_count))
    if is_linked:
        y_ticks = y_ticks[:: max(math.ceil(len(y_ticks) * axes.TICK_FONT_SIZE * scale / plot_height), 1)]
    y_label_width = max((measure_width(text) for _, text in y_ticks), default=0) + GAP * scale * is_linked
    left = math.ceil(max(y_label_width + axes.LABEL_GAP * scale, label_widths[0] / 2, GAP * scale)) + 2
    right = math.ceil(max(label_widths[-1] / 2, GAP * scale)) + 2
    rect = QRectF(left, round(top), max(width - left - right, 1), math.ceil(plot_height))
    transform = ViewTransform.from_box(Box(x_low, y_low, x_high, y_high), rect)
    return ChartLayout(transform, x_ticks, y_ticks, title_position if has_titles else None, label_length)


def get_chart_box(chart: Chart) -> Box:
    (left, right), (bottom, top) = _get_axis_range(chart.x), _get_axis_range(chart.y)
    return Box(left, bottom, right, top)


def _get_axis_range(axis: ChartAxis) -> Pair:
    """Return `axis.low` and `axis.high`, separated if they are equal to within rounding error."""
    if axis.high - axis.low > max(1e-12 * abs(axis.low), 1e-300):
        return axis.low, axis.high
    return axis.low, axis.low + (abs(axis.low) or 1)


def _get_axis_ticks(axis: ChartAxis, max_count: float) -> axes.Ticks:
    low, high = _get_axis_range(axis)
    if axis.ticks is None:
        return axes.compute_ticks(low, high, (high - low) / max(max_count, 2.5))
    return tuple(tick for tick in axis.ticks if low <= tick[0] <= high)


def _paint_proportion_bar(context: RenderContext, segments: tuple[BarSegment, ...], bar_rect: QRectF) -> None:
    """The first and last labels align with the ends of `bar_rect`, so that a narrow segment keeps its label."""
    total_size, text_color = sum(segment.size for segment in segments), context.theme.surface
    if total_size <= 0:
        return
    gap, left, rects = GAP * context.theme.scale, bar_rect.left(), []
    outline = QPainterPath()
    outline.addRoundedRect(bar_rect, 0.6 * gap, 0.6 * gap)
    for segment in segments:
        rects.append(QRectF(left, bar_rect.top(), bar_rect.width() * (segment.size / total_size), bar_rect.height()))
        left = rects[-1].right()
        color = make_area_brush_and_pen(context, segment.style)[0].color().name()
        with context.apply_opacity() as painter:
            painter.setClipRect(rects[-1].toAlignedRect(), Qt.ClipOperation.IntersectClip)
            painter.fillPath(outline, QColor(darken_for_contrast(color, text_color)))
    context.painter.setFont(context.theme.get_font(12, bold=True))
    context.painter.setPen(QColor(text_color))
    for index, (segment, rect) in enumerate(zip(segments, rects, strict=True)):
        if index in (0, len(segments) - 1):
            flags = ALIGN_RIGHT if index else ALIGN_LEFT
            context.painter.drawText(bar_rect.adjusted(gap, 0, -gap, 0), flags, segment.text)
        else:
            context.painter.drawText(rect, CENTERED_SINGLE_LINE, segment.text)
