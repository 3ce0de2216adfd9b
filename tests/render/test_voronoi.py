import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, QRectF, Qt

from visualizer.core.metric import Metric
from visualizer.model.marks import VoronoiRegions
from visualizer.model.scene import Box
from visualizer.render.clipping import to_qt_polygon
from visualizer.render.view_transform import ViewTransform
from visualizer.render.voronoi import compute_voronoi_cells

RECT = QRectF(0, 0, 400, 400)
# Integer sites often tie. No probe lies on an edge, and exact arithmetic gives its nearest site.
STEPS = 1009
PROBES = np.random.default_rng(0).integers(-3 * STEPS, 12 * STEPS, (150, 2))
integer_sites = st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=50)


@pytest.mark.parametrize("metric", Metric)
@given(sites=integer_sites, unit=st.sampled_from([1, 0.1, 1e99, 1e-100]))
@example(sites=[(2, 2), (6, 6)], unit=1)
@example(sites=[(6, 6), (2, 2), (2, 6), (6, 2), (4, 4)], unit=0.1)
@example(sites=[(3, 3), (3, 3), (1, 1), (5, 5)], unit=1)
def test_location_is_in_cell_of_nearest_site_and_ties_go_to_lower_index(metric, sites, unit):
    transform = ViewTransform.from_box(Box(-4 * unit, -4 * unit, 13 * unit, 13 * unit), RECT)
    cells = compute_voronoi_cells(VoronoiRegions(np.array(sites) * float(unit), metric), transform, RECT)
    polygons = {site: to_qt_polygon(cell) for site, cell in cells.items()}
    probes = PROBES + np.array([0.25, 0.0625])
    nearest = (np.abs(probes[:, None] - np.array(sites) * STEPS) ** metric.minkowski_p).sum(axis=2).argmin(axis=1)
    for pixel, site in zip(transform.to_pixels(probes / STEPS * unit), nearest, strict=True):
        containing_sites = [s for s, p in polygons.items() if p.containsPoint(QPointF(*pixel), Qt.FillRule.OddEvenFill)]
        assert containing_sites == [site]


@pytest.mark.parametrize("metric", Metric)
def test_edge_is_accurate_at_deep_zoom(metric):
    transform = ViewTransform.from_box(Box(0.5 - 1e-9, -1e-9, 0.5 + 1e-9, 1e-9), RECT)
    cells = compute_voronoi_cells(VoronoiRegions(np.array([[0.0, 0.0], [1.0, 0.0]]), metric), transform, RECT)
    assert to_qt_polygon(cells[0]).boundingRect().getCoords() == pytest.approx((0, 0, 200, 400), abs=0.01)
    assert to_qt_polygon(cells[1]).boundingRect().getCoords() == pytest.approx((200, 0, 400, 400), abs=0.01)


@pytest.mark.parametrize("metric", Metric)
@given(
    sites=integer_sites,
    jitter=st.sampled_from([0, 1e-15, 1e-9, 1e-7, 1e-3]),
    width=st.sampled_from([1e-6, 1, 17, 1e6]),
    is_collinear=st.booleans(),
)
def test_cells_partition_plot_for_nearly_coincident_sites(metric, sites, jitter, width, is_collinear):
    coordinates = np.array(sites)[:, [0, 0] if is_collinear else [0, 1]]
    coordinates = coordinates + jitter * np.random.default_rng(0).normal(size=coordinates.shape)
    transform = ViewTransform.from_box(Box(4.5 - width / 2, 4.5 - width / 2, 4.5 + width / 2, 4.5 + width / 2), RECT)
    areas = []
    for cell in filter(None, compute_voronoi_cells(VoronoiRegions(coordinates, metric), transform, RECT).values()):
        x, y = np.transpose(cell)
        areas.append(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2)
    assert sum(areas) == pytest.approx(400 * 400, rel=1e-3)
