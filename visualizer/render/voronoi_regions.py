"""Paints the Voronoi cells of the centroids, and the edges between them."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from visualizer.core.arrays import Floats
from visualizer.core.metric import Metric
from visualizer.model.marks import VoronoiRegions
from visualizer.render.clipping import to_pairs, to_qt_polygon
from visualizer.render.context import RenderContext
from visualizer.render.lines import draw_lines
from visualizer.render.theme import make_translucent
from visualizer.render.view_transform import Pair, ViewTransform
from visualizer.render.voronoi import compute_voronoi_cells

RELATIVE_FILL_OPACITY = 0.58


def paint_regions(context: RenderContext, regions: VoronoiRegions) -> None:
    painter, theme = context.painter, context.theme
    bounds = context.get_padded_rect().getRect()
    cells, edges = _compute_cells_and_edges(tuple(to_pairs(regions.sites)), regions.metric, context.transform, bounds)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # the edge lines cover the aliasing
    for site, cell in cells.items():
        painter.setBrush(make_translucent(theme.get_group_color(site), RELATIVE_FILL_OPACITY * theme.area_opacity))
        painter.drawPolygon(cell)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(context.make_pen(theme.surface, 2.2))
    draw_lines(painter, edges)


@lru_cache(maxsize=2)
def _compute_cells_and_edges(
    sites: tuple[Pair, ...], metric: Metric, transform: ViewTransform, bounds: tuple[float, float, float, float]
) -> tuple[dict[int, QPolygonF], Floats]:
    """Cached, because the sites are constant through many frames."""
    cells = compute_voronoi_cells(VoronoiRegions(np.array(sites).reshape(-1, 2), metric), transform, QRectF(*bounds))
    # Two cells traverse each edge in opposite directions, so keep only one direction.
    edges = [(*a, *b) for cell in cells.values() for a, b in pairwise(cell + cell[:1]) if _is_forward_edge(a, b)]
    return {site: to_qt_polygon(cell) for site, cell in cells.items()}, np.array(edges)


def _is_forward_edge(start: Pair, end: Pair) -> bool:
    return end[0] - start[0] + math.pi * (end[1] - start[1]) > 1e-6  # π: no edge has that slope
