"""Clipping shapes to the plot. Qt is slow or inaccurate with shapes that extend far beyond it."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF

from visualizer.core.arrays import Bools, Floats
from visualizer.core.metric import Metric
from visualizer.render.view_transform import Pair

Polygon = list[Pair]

ARC_VERTEX_COUNT = 256


def to_qt_polygon(polygon: Polygon) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in polygon])


def to_pairs(array: Floats) -> Polygon:
    return [(x, y) for x, y in array.tolist()]


def get_corners(rect: QRectF) -> Polygon:
    left, top, right, bottom = rect.left(), rect.top(), rect.right(), rect.bottom()
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def is_inside_rect(pixels: Floats, rect: QRectF) -> Bools:
    x, y = pixels.T
    is_inside: Bools = (x >= rect.left()) & (x <= rect.right()) & (y >= rect.top()) & (y <= rect.bottom())
    return is_inside


def contains_all(rect: QRectF, pixels: Floats) -> bool:
    """A fast test for the common case, in which nothing needs clipping."""
    if not len(pixels):
        return True
    (left, top), (right, bottom) = pixels.min(axis=0).tolist(), pixels.max(axis=0).tolist()
    return bool(rect.left() <= left and right <= rect.right() and rect.top() <= top and bottom <= rect.bottom())


def clip_to_half_plane(polygon: Polygon, normal: Pair, limit: float) -> Polygon:
    """Return the part of `polygon` where `normal` · (x, y) ≤ `limit`."""
    normal_x, normal_y = normal
    excesses = [normal_x * x + normal_y * y - limit for x, y in polygon]
    if not polygon or max(excesses) <= 0:
        return polygon
    clipped = []
    for index, (vertex, excess) in enumerate(zip(polygon, excesses, strict=True)):
        if (excess <= 0) != (excesses[index - 1] <= 0):
            ends = (index, index - 1)
            near, far = ends if abs(excess) < abs(excesses[index - 1]) else ends[::-1]  # for precision
            (x, y), (u, v) = polygon[near], polygon[far]
            fraction = excesses[near] / (excesses[near] - excesses[far])
            clipped.append((x + fraction * (u - x), y + fraction * (v - y)))
        if excess <= 0:
            clipped.append(vertex)
    return clipped


def clip_to_rect(polygon: Polygon, rect: QRectF) -> Polygon:
    if all(rect.contains(x, y) for x, y in polygon):
        return polygon
    polygon = clip_to_half_plane(clip_to_half_plane(polygon, (-1, 0), -rect.left()), (1, 0), rect.right())
    return clip_to_half_plane(clip_to_half_plane(polygon, (0, -1), -rect.top()), (0, 1), rect.bottom())


def clip_segments(starts: Floats, ends: Floats, rect: QRectF, infinite: bool = False) -> tuple[Floats, Bools]:
    """Return the clipped segments as rows of x1, y1, x2, y2, and the mask of those that intersect `rect`."""
    if not infinite and contains_all(rect, starts) and contains_all(rect, ends):
        return np.concatenate([starts, ends], axis=1), np.ones(len(starts), dtype=bool)
    deltas = ends - starts
    first, last = (-np.inf, np.inf) if infinite else (0.0, 1.0)
    t_enter, t_exit = np.full(len(starts), first), np.full(len(starts), last)
    with np.errstate(all="ignore"):  # an axis-parallel segment meets two edges at infinity
        for axis, edges in enumerate([(rect.left(), rect.right()), (rect.top(), rect.bottom())]):
            intersections = [(edge - starts[:, axis]) / deltas[:, axis] for edge in edges]
            t_enter, t_exit = np.fmax(t_enter, np.fmin(*intersections)), np.fmin(t_exit, np.fmax(*intersections))
        lines = np.hstack([starts + t_enter[:, None] * deltas, starts + t_exit[:, None] * deltas])
    is_visible = (t_enter <= t_exit) & np.isfinite(lines).all(axis=1)
    return np.clip(lines, get_corners(rect)[0] * 2, get_corners(rect)[2] * 2), is_visible


def clip_disc(center: Pair, radius: float, metric: Metric, rect: QRectF) -> Polygon:
    """Return the intersection of `rect` with a disc of any `radius`."""
    x, y = center
    if metric is Metric.MANHATTAN:
        polygon = get_corners(rect)
        for dx, dy in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)]:
            polygon = clip_to_half_plane(polygon, (dx, dy), dx * x + dy * y + radius)
        return polygon
    if all(math.dist(vertex, center) <= radius for vertex in get_corners(rect)):
        return get_corners(rect)
    # Sample only the arc that faces `rect`.
    dx, dy = rect.center().x() - x, rect.center().y() - y
    distance, half_diagonal = math.hypot(dx, dy), math.hypot(rect.width(), rect.height()) / 2
    is_full_circle = distance <= half_diagonal
    half_angle = math.pi if is_full_circle else math.asin(half_diagonal / distance)
    angles = math.atan2(dy, dx) + np.linspace(-half_angle, half_angle, ARC_VERTEX_COUNT)
    arc = to_pairs(np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)]))
    return clip_to_rect(arc if is_full_circle else [center, *arc], rect)
