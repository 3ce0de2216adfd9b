"""The shape, size and colours of each marker style."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from visualizer.core.arrays import Ints
from visualizer.model.marks import FAINT_POINT, MarkerStyle, PointShape, PointStyle
from visualizer.render.theme import Theme, choose_text_color, get_shared_font

GlyphShape = tuple[tuple[float, float], ...]
"""The vertices of a polygon that looks as large as a circle of radius 1. `CIRCLE` has none."""


def _make_star(radii: tuple[float, ...], rotation_degrees: float = 0.0) -> GlyphShape:
    angles = [math.radians(rotation_degrees) + math.tau * vertex / len(radii) for vertex in range(len(radii))]
    return tuple((r * math.sin(a), -r * math.cos(a)) for r, a in zip(radii, angles, strict=True))


def _make_cross(arm_length: float, half_width: float, rotation_degrees: float = 0.0) -> GlyphShape:
    arm = [complex(half_width, -half_width), complex(arm_length, -half_width), complex(arm_length, half_width)]
    vertices = [vertex * 1j ** (quarter + rotation_degrees / 90) for quarter in range(4) for vertex in arm]
    return tuple((vertex.real, vertex.imag) for vertex in vertices)


CIRCLE: GlyphShape = ()
DIAMOND = _make_star((1.28,) * 4)
CROSS = _make_cross(1.2, 0.2, rotation_degrees=45)
MEMBER_SHAPES = (
    CIRCLE,
    _make_star((1.24,) * 4, rotation_degrees=45),
    _make_star((1.38,) * 3),
    DIAMOND,
    _make_star((1.38,) * 3, rotation_degrees=180),
    _make_cross(1.18, 0.42),
    _make_star((1.45, 0.68) * 5),
    _make_star((1.38,) * 3, rotation_degrees=90),
)
GROUP_GLYPH_COUNT = 56
"""The period of the combined cycles of 8 shapes and 7 colours."""

RING_STYLES = {MarkerStyle.FOCUS, MarkerStyle.LIT, MarkerStyle.CHANGED, MarkerStyle.SELECTED, MarkerStyle.HIGHLIGHT}
FIXED_STYLES = {MarkerStyle.CENTROID, MarkerStyle.WAYPOINT, MarkerStyle.MEAN, MarkerStyle.HANDLE, MarkerStyle.READING}

RADIUS_BY_POINT_COUNT = {10: 7.0, 40: 6.0, 300: 4.3, 1_000: 3.2, 10_000: 1.9, 100_000: 1.0, 1_000_000: 0.6}
MIN_HALO_RADIUS = 2.8
MIN_STROKED_RADIUS = 1.8
CENTROID_RADIUS = 13.0
NUMBER_FONT_SIZE = 13
CENTERED_SINGLE_LINE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip


class MarkerLayer(NamedTuple):
    """One of the stacked shapes of a marker."""

    shape: GlyphShape
    radius: float
    fill: str | None
    stroke: str | None = None
    stroke_width: float = 0.0
    number: str = ""
    """The text at its centre."""


Glyph = tuple[MarkerLayer, ...]


@lru_cache(maxsize=64)
def get_point_radius(point_count: int) -> float:
    """Return the radius in pixels, before `Theme.scale`."""
    point_counts, radii = zip(*RADIUS_BY_POINT_COUNT.items(), strict=True)
    return float(np.interp(math.log(max(point_count, 1)), np.log(point_counts), radii))


def get_member_glyph_indices(shape_groups: Ints, color_groups: Ints) -> Ints:
    """Return the groups that have the shapes of `shape_groups` and the colours of `color_groups`."""
    # Adding 8 to a group keeps its shape, and advances its colour by 1 in the cycle of 7.
    shapes = shape_groups.astype(np.intp)
    indices: Ints = (shapes + len(MEMBER_SHAPES) * (color_groups - shapes)) % GROUP_GLYPH_COUNT
    return indices


def get_glyph_radius(glyph: Glyph) -> float:
    """Return the radius of the bounding circle, before scaling."""
    return max(
        layer.radius * max((math.hypot(*vertex) for vertex in layer.shape), default=1.0) + layer.stroke_width / 2
        for layer in glyph
    )


@lru_cache(maxsize=1024)
def make_glyph(style: MarkerStyle | PointStyle, group: int | None, radius: float, theme: Theme) -> Glyph:
    """Return the layers of a marker in a scene whose points have this `radius`."""
    color = theme.get_optional_group_color(group)
    if isinstance(style, PointStyle):
        return _make_point_glyph(style, color, radius, theme)
    if style in FIXED_STYLES:
        return _make_fixed_size_glyph(style, color, "" if group is None else str(group + 1), theme)
    if style in RING_STYLES:
        return _make_ring_glyph(style, color, radius, theme)
    if style is MarkerStyle.PROJECTION:
        return _make_point_glyph(FAINT_POINT, color or theme.primary_mark, radius, theme)
    shape = MEMBER_SHAPES[(group or 0) % len(MEMBER_SHAPES)] if style is MarkerStyle.MEMBER else CIRCLE
    return _make_solid_glyph(shape, color or theme.point, radius, theme)


def _make_point_glyph(style: PointStyle, group_color: str | None, radius: float, theme: Theme) -> Glyph:
    color = group_color or getattr(theme, style.color)
    match style.shape:
        case PointShape.DOT:
            return (MarkerLayer(CIRCLE, max(0.72 * radius, min(radius, 1.5)), color),)
        case PointShape.RING:
            return (MarkerLayer(CIRCLE, 0.9 * radius, theme.surface, color, max(0.46 * radius, 1.0)),)
        case PointShape.OUTLINE:
            return (MarkerLayer(CIRCLE, max(1.7 * radius, 3.0), None, color, min(max(0.3 * radius, 0.7), 1.8)),)
        case PointShape.DIAMOND if radius < MIN_STROKED_RADIUS:
            return (MarkerLayer(DIAMOND, 1.2 * radius, color),)
        case PointShape.DIAMOND:
            stroke = group_color or theme.text
            return (MarkerLayer(DIAMOND, 0.95 * radius, theme.diamond_fill, stroke, max(0.24 * radius, 0.6)),)
        case PointShape.CROSS:
            return (MarkerLayer(CROSS, max(radius, 1.6), color),)
    return _make_solid_glyph(CIRCLE, color, radius, theme)


def _make_solid_glyph(shape: GlyphShape, color: str, radius: float, theme: Theme) -> Glyph:
    """A thin halo separates overlapping points."""
    body = MarkerLayer(shape, radius, color)
    return (MarkerLayer(shape, radius + 0.8, theme.surface), body) if radius >= MIN_HALO_RADIUS else (body,)


def _make_ring_glyph(style: MarkerStyle, color: str | None, radius: float, theme: Theme) -> Glyph:
    if style is MarkerStyle.FOCUS:
        halo = MarkerLayer(CIRCLE, max(radius + 3.5, 6.0), None, theme.surface, 3.6)
        return halo, halo._replace(stroke=color or theme.text, stroke_width=2)
    if style is MarkerStyle.SELECTED:
        halo = MarkerLayer(CIRCLE, max(radius + 5.5, 7.0), None, theme.surface, 4.4)
        return halo, halo._replace(stroke=theme.accent, stroke_width=2.4)
    if style is MarkerStyle.HIGHLIGHT:
        return (MarkerLayer(CIRCLE, min(2.2 * radius, radius + 5), theme.selection_fill),)
    default_color = theme.accent if style is MarkerStyle.LIT else theme.text
    return (MarkerLayer(CIRCLE, min(1.85 * radius, radius + 4), None, color or default_color, min(0.27 * radius, 1.4)),)


def _make_fixed_size_glyph(style: MarkerStyle, color: str | None, number: str, theme: Theme) -> Glyph:
    if style is MarkerStyle.CENTROID:  # stacked discs paint faster than a stroke
        return (
            MarkerLayer(CIRCLE, CENTROID_RADIUS + 1, theme.text),
            MarkerLayer(CIRCLE, CENTROID_RADIUS - 1, theme.surface),
            MarkerLayer(CIRCLE, CENTROID_RADIUS - 2.4, color or theme.point, number=number),
        )
    if style is MarkerStyle.MEAN:
        cross = MarkerLayer(_make_cross(1, 0.17), 6, color or theme.text)
        return MarkerLayer(CIRCLE, 9, theme.surface, theme.text, 2), cross
    if style is MarkerStyle.WAYPOINT:
        return (MarkerLayer(CIRCLE, 3.3, theme.surface, color or theme.text, 1.4),)
    if style is MarkerStyle.HANDLE:
        return (MarkerLayer(CIRCLE, 9, theme.surface, color or theme.accent, 2.4),)
    return (MarkerLayer(CIRCLE, 4, theme.surface, color or theme.primary_mark, 2.2),)


def paint_glyph(painter: QPainter, glyph: Glyph, x: float, y: float, scale: float) -> None:
    for layer in glyph:
        radius = layer.radius * scale
        painter.setBrush(QColor(layer.fill) if layer.fill else Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(layer.stroke), layer.stroke_width * scale) if layer.stroke else Qt.PenStyle.NoPen)
        if layer.shape:
            painter.drawPolygon(QPolygonF([QPointF(x + u * radius, y + v * radius) for u, v in layer.shape]))
        else:
            painter.drawEllipse(QRectF(x - radius, y - radius, 2 * radius, 2 * radius))
        if layer.number:
            painter.setPen(QColor(choose_text_color(layer.fill)))
            painter.setFont(get_shared_font(NUMBER_FONT_SIZE * scale, True))
            painter.drawText(QRectF(x - 1, y - 1, 2, 2), CENTERED_SINGLE_LINE, layer.number)
