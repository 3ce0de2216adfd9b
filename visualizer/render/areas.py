"""Discs, polygons and bars."""

from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainterPath, QPen

from visualizer.core.arrays import Bools, Floats
from visualizer.core.metric import Metric
from visualizer.model.marks import AreaStyle, Bars, Discs, FilledPolygon, sample_lines
from visualizer.render.clipping import clip_disc, clip_to_rect, get_corners, to_pairs, to_qt_polygon
from visualizer.render.context import PRINT_PIXEL_RATIO, RenderContext
from visualizer.render.lines import group_by_color
from visualizer.render.theme import Theme, make_translucent
from visualizer.render.view_transform import Pair, ViewTransform

MAX_ANTIALIASED_BARS = 64
"""A chart with more bars is aligned to device pixels, because antialiasing leaves pale lines between them."""
MAX_ELLIPSE_RADIUS = 1000
"""Qt's circles deviate by 0.03% of the radius, which is visible above this radius in pixels."""


def make_area_brush_and_pen(context: RenderContext, style: AreaStyle, color: str | None = None) -> tuple[QBrush, QPen]:
    default_color, fill_opacity, stroke_opacity, width, dashes = _get_area_style(style, context.theme)
    brush = QBrush(make_translucent(color or default_color, fill_opacity)) if fill_opacity else QBrush()
    if not stroke_opacity:
        return brush, QPen(Qt.PenStyle.NoPen)
    return brush, context.make_pen(make_translucent(color or default_color, stroke_opacity), width, dashes)


@cache
def _get_area_style(style: AreaStyle, theme: Theme) -> tuple[str, float, float, float, tuple[float, ...]]:
    """Return the colour, the fill opacity, the stroke opacity, the stroke width and the dash pattern."""
    return {
        AreaStyle.NEIGHBORHOOD: (theme.accent, 0.11, 1.0, 1.8, ()),
        AreaStyle.SAMPLE: (theme.accent, 0.05, 1.0, 1.5, (4, 3)),
        AreaStyle.OUTLINE: (theme.point, 0.0, 0.35, 1.0, ()),
        AreaStyle.CLUSTER: (theme.get_group_color(0), 1.6 * theme.area_opacity, 0.0, 0.0, ()),
        AreaStyle.MUTED: (theme.light_gray, 1.0, 0.0, 0.0, ()),
        AreaStyle.EXPLAINED: (theme.primary_mark, 1.0, 0.0, 0.0, ()),
        AreaStyle.RESIDUAL: (theme.secondary_mark, 1.0, 0.0, 0.0, ()),
    }[style]


def find_discs_intersecting(centers: Floats, radius: float | Floats, metric: Metric, rect: QRectF) -> Bools:
    """Return the mask of the discs that intersect `rect`. All arguments are in pixels."""
    dx = np.maximum(np.abs(centers[:, 0] - rect.center().x()) - rect.width() / 2, 0)
    dy = np.maximum(np.abs(centers[:, 1] - rect.center().y()) - rect.height() / 2, 0)
    intersects: Bools = (
        dx**metric.minkowski_p + dy**metric.minkowski_p <= np.asarray(radius, float) ** metric.minkowski_p
    )
    return intersects


def make_disc_path(context: RenderContext, center: Pair, radius: float, metric: Metric) -> QPainterPath:
    """`center` and `radius` are in pixels."""
    (x, y), path = center, QPainterPath()
    if radius > MAX_ELLIPSE_RADIUS:
        path.addPolygon(to_qt_polygon(clip_disc(center, radius, metric, context.get_padded_rect())))
    elif metric is Metric.MANHATTAN:
        path.addPolygon(to_qt_polygon([(x - radius, y), (x, y - radius), (x + radius, y), (x, y + radius)]))
    else:
        path.addEllipse(QPointF(x, y), radius, radius)
    path.closeSubpath()
    return path


def paint_discs(context: RenderContext, discs: Discs) -> None:
    centers = context.transform.to_pixels(discs.centers)
    radii = np.full(len(centers), discs.radius / context.transform.units_per_pixel[0])
    brush, pen = make_area_brush_and_pen(context, discs.style)
    context.painter.setBrush(brush)
    context.painter.setPen(pen)
    is_visible = (radii > 0) & find_discs_intersecting(centers, radii, discs.metric, context.get_padded_rect())
    drawn = np.flatnonzero(is_visible)[sample_lines(int(is_visible.sum()))]
    for center, radius in zip(to_pairs(centers[drawn]), radii[drawn].tolist(), strict=True):
        context.painter.drawPath(make_disc_path(context, center, radius, discs.metric))


def paint_polygon(context: RenderContext, polygon: FilledPolygon) -> None:
    brush, pen = make_area_brush_and_pen(context, polygon.style, context.theme.get_optional_group_color(polygon.groups))
    context.painter.setBrush(brush)
    context.painter.setPen(pen)
    vertices = clip_to_rect(to_pairs(context.transform.to_pixels(polygon.coordinates)), context.get_padded_rect())
    context.painter.drawPolygon(to_qt_polygon(vertices))


def paint_bars(context: RenderContext, bars: Bars) -> None:
    if not len(bars.lows):
        return
    top_left, _, bottom_right, _ = get_corners(context.get_padded_rect())
    lows, highs = (
        np.clip(context.transform.to_pixels(corners), top_left, bottom_right) for corners in (bars.lows, bars.highs)
    )
    axis = _find_thickness_axis(context.transform, bars) if len(lows) > MAX_ANTIALIASED_BARS else None
    pixel_ratio = PRINT_PIXEL_RATIO if context.is_vector else context.pixel_ratio
    for color, mask in group_by_color(context, bars.groups, np.ones(len(lows), dtype=bool)):
        brush, pen = make_area_brush_and_pen(context, bars.style, color)
        context.painter.setBrush(brush)
        context.painter.setPen(pen)
        starts, ends = np.minimum(lows, highs)[mask], np.maximum(lows, highs)[mask]
        if axis is not None:
            starts, ends = _merge_bars(starts, ends, axis, pixel_ratio)
        context.painter.drawRects([QRectF(*rect) for rect in np.hstack([starts, ends - starts]).tolist()])


def _find_thickness_axis(transform: ViewTransform, bars: Bars) -> int | None:
    """Return the axis along which all bars have the same size (0 if they are vertical), or None for other shapes."""
    sizes = np.abs(np.subtract(bars.highs.T, bars.lows.T, order="C")) / np.array([transform.units_per_pixel]).T
    uniform_axes = (axis for axis, size in enumerate(sizes) if np.ptp(size) < 1e-6 * size[0])
    return min(uniform_axes, key=lambda axis: sizes[axis][0], default=None)


def _merge_bars(starts: Floats, ends: Floats, axis: int, pixel_ratio: float) -> tuple[Floats, Floats]:
    """Align bars to device pixels, and merge consecutive ones that overlap in one pixel column or row."""
    starts, ends = np.rint(starts * pixel_ratio), np.rint(ends * pixel_ratio)
    ends[:, axis] = np.maximum(ends[:, axis], starts[:, axis] + 1)
    order = starts[:, axis].argsort(kind="stable")
    starts, ends = starts.take(order, axis=0), ends.take(order, axis=0)
    is_distinct = (np.diff(starts[:, axis]) != 0) | (np.diff(ends[:, axis]) != 0)
    is_distinct |= (starts[1:, 1 - axis] > ends[:-1, 1 - axis]) | (ends[1:, 1 - axis] < starts[:-1, 1 - axis])
    offsets = np.flatnonzero(np.append(True, is_distinct))
    return np.minimum.reduceat(starts, offsets) / pixel_ratio, np.maximum.reduceat(ends, offsets) / pixel_ratio
