"""Voronoi cells: each location belongs to its nearest site, and a tie to the lower index."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF

from visualizer.core.arrays import Floats, Ints
from visualizer.core.metric import Metric
from visualizer.model.marks import VoronoiRegions
from visualizer.render.clipping import Polygon, clip_to_rect, get_corners, to_pairs
from visualizer.render.view_transform import Pair, ViewTransform

ComplexArray = NDArray[np.complexfloating[Any, Any]]
"""Vectors as x + iy, so that one product gives both the dot product and the cross product."""

PIXEL_DECIMALS = 6
"""Sites whose pixel coordinates agree to this many decimals coincide."""
RELATIVE_TOLERANCE = 8 * float(np.finfo(float).eps)
QUADRANTS = ((1, 1), (-1, 1), (-1, -1), (1, -1))


def compute_voronoi_cells(regions: VoronoiRegions, transform: ViewTransform, rect: QRectF) -> dict[int, Polygon]:
    """Return each site's part of `rect`, in pixels. Among coincident sites, only the first has a cell."""
    pixels = transform.to_pixels(regions.sites).round(PIXEL_DECIMALS) @ (1, 1j)
    sites = np.sort(np.unique(pixels, return_index=True)[1])
    if regions.metric is Metric.EUCLIDEAN:
        cells = _compute_euclidean_cells(pixels[sites], rect)
    else:
        cells = _compute_manhattan_cells(regions.sites[sites], transform, rect)
    return dict(zip(sites.tolist(), cells, strict=True))


def _compute_euclidean_cells(sites: ComplexArray, rect: QRectF) -> list[Polygon]:
    """A cell is an intersection of half-planes: one for each other site, and four for `rect`.

    Its vertices are the ends of the part of each boundary line that lies inside all the other half-planes.
    """
    count, center = len(sites), complex(rect.center().x(), rect.center().y())
    sites = sites - center
    offsets = sites - sites[:, None]
    directions = offsets / np.where(offsets == 0, 1, np.abs(offsets))
    bisector_limits = (directions.conj() * (sites + sites[:, None])).real / 2
    edge_limits = np.tile([rect.width() / 2, rect.height() / 2], 2)
    normals = np.hstack([directions, np.tile([1, 1j, -1, -1j], (count, 1))])
    limits = np.hstack([bisector_limits, np.tile(edge_limits, (count, 1))])

    # Two sites share a bisector, so it is clipped only once, for the lower index.
    site, boundary = np.triu_indices(count, 1, count + len(edge_limits))
    normal, limit = normals[site, boundary], limits[site, boundary]
    relative_normals = normals[site] * normal.conj()[:, None]
    with np.errstate(divide="ignore", invalid="ignore"):  # parallel lines meet at infinity
        intersections = (limits[site] - relative_normals.real * limit[:, None]) / relative_normals.imag
    intersections[np.arange(len(boundary)), boundary] = np.nan
    is_lower_bound = np.signbit(relative_normals.imag)
    first = np.fmax.reduce(np.where(is_lower_bound, intersections, -np.inf), axis=1)
    last = np.fmin.reduce(np.where(is_lower_bound, np.inf, intersections), axis=1)
    visible = np.flatnonzero(first < last)
    starts, ends = (normal[visible] * (limit[visible] + 1j * t[visible]) + center for t in (first, last))

    # Each vertex of a cell starts one edge. The other cell traverses a shared edge in the opposite direction.
    is_shared = boundary[visible] < count
    cell_indices = np.concatenate([site[visible], boundary[visible][is_shared]])
    angles = np.angle(np.concatenate([normal[visible], -normal[visible][is_shared]]))
    return _group_vertices_by_cell(np.concatenate([starts, ends[is_shared]]), cell_indices, angles, count)


def _group_vertices_by_cell(vertices: ComplexArray, cell_indices: Ints, angles: Floats, count: int) -> list[Polygon]:
    ordered = vertices[np.lexsort([angles, cell_indices])]
    outlines = list(zip(ordered.real.tolist(), ordered.imag.tolist(), strict=True))
    ends = np.bincount(cell_indices, minlength=count).cumsum().tolist()
    return [outlines[start:end] for start, end in pairwise([0, *ends])]


def _compute_manhattan_cells(sites: Floats, transform: ViewTransform, rect: QRectF) -> list[Polygon]:
    pixels, pixel_size = transform.to_pixels(sites), transform.units_per_pixel[0]
    max_distances = np.abs(pixels[:, None] - get_corners(rect)).sum(axis=2).max(axis=1) * pixel_size
    outlines = _compute_manhattan_outlines(sites, max_distances)  # in the axes' units, where ties are exact
    return [
        clip_to_rect([(x + u / pixel_size, y - v / pixel_size) for u, v in outline], rect)
        for (x, y), outline in zip(to_pairs(pixels), outlines, strict=True)
    ]


def _compute_manhattan_outlines(sites: Floats, max_distances: Floats) -> list[Polygon]:
    """Return the vertices of each cell relative to its site, up to the distance `max_distances`.

    In one quadrant around a site, let the coordinates be u, v ≥ 0. A neighbour at the distance 2·half, with the
    non-negative offset (a, b), is nearer where min(u, a) + min(v, b) > half. If a + b equals half, an unbounded
    region is tied, and it belongs to the lower index.
    """
    count = len(sites)
    dx, dy = sites.T[:, None] - sites.T[:, :, None]
    distances = np.abs(dx) + np.abs(dy)
    neighbors = distances.argsort(axis=1)  # nearest first
    half, dx, dy = (np.take_along_axis(table, neighbors, 1) for table in (distances / 2, dx, dy))
    tolerance = RELATIVE_TOLERANCE * np.abs(sites).max(initial=0)
    tie_margin = np.where(neighbors < np.arange(count)[:, None], -tolerance, tolerance)
    outlines: list[Polygon] = [[] for _ in sites]
    for x_sign, y_sign in QUADRANTS:
        a, b = np.maximum(dx * x_sign, 0), np.maximum(dy * y_sign, 0)
        cuts = np.array([half, half - b, half - a])
        cuts[cuts <= tolerance] = 0
        is_active = (a + b - half > tie_margin) & (half > 0)
        # Discard each cut that is contained in a nearer cut whose min_u or min_v is 0.
        _, min_u, min_v = cuts
        for own, other in ((min_u, min_v), (min_v, min_u)):
            nearest = np.minimum.accumulate(np.where(is_active & (other == 0), own, np.inf), axis=1)
            is_active[:, 1:] &= own[:, 1:] < nearest[:, :-1]
        active_cuts, ends = cuts[:, is_active].T.tolist(), is_active.sum(axis=1).cumsum().tolist()
        for outline, (start, end), limit in zip(outlines, pairwise([0, *ends]), max_distances.tolist(), strict=True):
            edge = _compute_quadrant_boundary([*active_cuts[start:end], [limit, 0, 0]])
            outline += [(u * x_sign, v * y_sign) for u, v in edge[:: x_sign * y_sign]]
    return outlines


def _compute_quadrant_boundary(cuts: list[list[float]]) -> Polygon:
    """Return the boundary of the region that no cut removes, from the u axis to the v axis.

    A cut (total, min_u, min_v) removes the region where u + v > total, u > min_u and v > min_v. The boundary
    consists of the diagonal segments that no nearer cut removes, joined by axis-parallel lines.
    """
    segments, previous_corners = [], list[Pair]()
    for total, min_u, min_v in sorted(cuts):
        if any(u <= min_u and v <= min_v for u, v in previous_corners):
            continue
        intervals = [(min_u, max(total - min_v, min_u))]  # the diagonal, as intervals of u
        for u, v in previous_corners:
            intervals = [
                remainder for interval in intervals for remainder in _subtract_interval(interval, u, total - v)
            ]
        segments += [((high, total - high), (low, total - low)) for low, high in intervals]
        previous_corners.append((min_u, min_v))
    segments.sort(key=lambda ends: ends[0][1] - ends[0][0])
    edge = list(segments[0])
    for start, end in segments[1:]:
        edge += [(edge[-1][0], start[1]), start, end]
    return edge


def _subtract_interval(interval: Pair, start: float, end: float) -> list[Pair]:
    """Return the parts of `interval` outside the interval from `start` to `end`."""
    low, high = interval
    if start >= end or high <= start or end <= low:
        return [interval]
    return [(first, last) for first, last in ((low, start), (end, high)) if first < last]
