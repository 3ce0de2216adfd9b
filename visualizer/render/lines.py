"""Segments and curves."""

import math
from collections.abc import Iterator
from functools import cache, singledispatch
from typing import Any

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPen

from visualizer.core.arrays import Bools, Floats
from visualizer.model.marks import Curve, Groups, LineStyle, Segments
from visualizer.render.clipping import clip_segments, contains_all, to_pairs, to_qt_polygon
from visualizer.render.context import RenderContext
from visualizer.render.theme import Theme, make_translucent

MAX_WIDE_LINES = 250
"""More lines than this are drawn one device pixel wide, which Qt draws many times faster than other widths."""
ARROW_LENGTH = 12.0


def make_line_pen(context: RenderContext, style: LineStyle, color: str | None = None) -> QPen:
    default_color, opacity, width, dashes = _get_line_style(style, context.theme)
    return context.make_pen(make_translucent(color or default_color, opacity), width, dashes)


@cache
def _get_line_style(style: LineStyle, theme: Theme) -> tuple[str, float, float, tuple[float, ...]]:
    """Return the colour, the opacity, the width and the dash pattern."""
    return {
        LineStyle.LINK: (theme.accent, 0.55, 1.0, ()),
        LineStyle.CHAIN: (theme.text, 0.9, 2.2, ()),
        LineStyle.BRANCH: (theme.point, 1.0, 1.8, ()),
        LineStyle.TRAIL: (theme.text, 1.0, 1.5, (2, 1.6)),
        LineStyle.RESIDUAL: (theme.secondary_mark, 0.5, 1.0, ()),
        LineStyle.AXIS: (theme.text, 1.0, 2.0, ()),
        LineStyle.COMPONENT: (theme.text, 1.0, 2.8, ()),
        LineStyle.GUIDE: (theme.light_gray, 1.0, 1.3, (4, 2.5)),
        LineStyle.CURVE: (theme.primary_mark, 1.0, 2.5, ()),
        LineStyle.THRESHOLD: (theme.secondary_mark, 1.0, 1.6, (4, 2.5)),
    }[style]


def group_by_color(context: RenderContext, groups: Groups, visible: Bools) -> Iterator[tuple[str | None, Bools]]:
    """Yield each colour with the mask of its `visible` items. None means the style's default colour."""
    if isinstance(groups, np.ndarray):
        color_indices = groups % len(context.theme.group_colors)
        for color_index in np.unique(color_indices[visible]):
            yield context.theme.get_group_color(int(color_index)), visible & (color_indices == color_index)
    elif visible.any():
        yield context.theme.get_optional_group_color(groups), visible


@singledispatch
def draw_lines(painter: Any, lines: Floats) -> None:
    """`lines` has rows of x1, y1, x2, y2. A `painter` that is not a QPainter registers its own implementation."""
    if len(lines):
        array = PrimitiveArray(QLineF, 4)
        array.resize(len(lines))
        array.ndarray()[:] = lines
        painter.drawLines(*array.drawargs())


def paint_segments(context: RenderContext, segments: Segments) -> None:
    starts, ends = context.transform.to_pixels(segments.starts), context.transform.to_pixels(segments.ends)
    lines, is_visible = clip_segments(starts, ends, context.get_padded_rect(2 * ARROW_LENGTH), segments.infinite)
    for color, mask in group_by_color(context, segments.groups, is_visible):
        pen = make_line_pen(context, segments.style, color)
        if len(lines) > MAX_WIDE_LINES:
            pen.setWidthF(1 / context.pixel_ratio)
            pen.setCosmetic(not context.is_vector)
            faded_color = pen.color()
            faded_color.setAlphaF(
                faded_color.alphaF() * min(1, math.sqrt(MAX_WIDE_LINES * context.pixel_ratio / len(lines)))
            )
            pen.setColor(faded_color)
        context.painter.setPen(pen)
        if segments.arrow:
            for line in lines[mask].tolist():
                _paint_arrow(context, QLineF(*line), pen)
        else:
            draw_lines(context.painter, lines[mask])


def _paint_arrow(context: RenderContext, line: QLineF, pen: QPen) -> None:
    if not line.length():
        return
    head_length = min(ARROW_LENGTH * context.theme.scale, line.length())
    head_vector = (line.p1() - line.p2()) * (head_length / line.length())
    base, wing = line.p2() + head_vector, QPointF(-head_vector.y(), head_vector.x()) * 0.45
    context.painter.setPen(pen)
    context.painter.drawLine(line.p1(), base - head_vector * 0.1)
    context.painter.setPen(Qt.PenStyle.NoPen)
    context.painter.setBrush(pen.color())
    context.painter.drawPolygon([line.p2(), base + wing, base - wing])


def paint_curve(context: RenderContext, curve: Curve) -> None:
    pixels = context.transform.to_pixels(curve.coordinates)
    if len(pixels) < 2:
        return
    context.painter.setPen(make_line_pen(context, curve.style, context.theme.get_optional_group_color(curve.groups)))
    padded_rect = context.get_padded_rect(context.transform.rect.width())
    if contains_all(padded_rect, pixels):
        context.painter.drawPolyline(to_qt_polygon(to_pairs(_deduplicate_pixels(pixels))))
    else:
        lines, is_visible = clip_segments(pixels[:-1], pixels[1:], context.get_padded_rect())
        draw_lines(context.painter, lines[is_visible])


def _deduplicate_pixels(pixels: Floats) -> Floats:
    """Drop each vertex that is in the same pixel as the previous one, except for the last."""
    cells = np.floor(pixels)
    is_new_pixel = np.append(True, (cells[1:] != cells[:-1]).any(axis=1))
    is_new_pixel[-1] = True
    return pixels.compress(is_new_pixel, axis=0)
