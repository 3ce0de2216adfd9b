import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import cKDTree

from visualizer.core.metric import Metric
from visualizer.gui.widgets.canvas import Canvas
from visualizer.model.marks import DiscUnion
from visualizer.render.disc_rasterizer import rasterize_disc_union
from visualizer.render.theme import LIGHT


@given(
    seed=st.integers(0, 1000), radius=st.sampled_from([0.7, 3, 17.5, 48, 49, 130, 900]), metric=st.sampled_from(Metric)
)
def test_rasterized_union_is_accurate_to_one_pixel_and_highest_rank_wins(seed, radius, metric):
    rng, (width, height) = np.random.default_rng(seed), (160, 120)
    centers = rng.uniform(-radius, np.array([width, height]) + radius - 1, (rng.integers(1, 30), 2))
    ranks = rng.integers(1, 4, len(centers)).astype(np.uint8)
    actual = rasterize_disc_union(centers, ranks, radius, metric, (width, height)).ravel()
    pixels = np.indices((height, width))[::-1].reshape(2, -1).T
    distances = metric.compute_norm(pixels[:, None] - centers)
    tolerance = max(1, radius / 700)
    assert (actual >= (ranks * (distances <= radius - tolerance)).max(axis=1)).all()
    assert (actual <= (ranks * (distances <= radius + tolerance)).max(axis=1)).all()


def make_disc_union(count, total=3000, radius=0.4, metric=Metric.EUCLIDEAN, growth=1.0):
    centers = np.random.default_rng(1).normal(5, 1.3, (total, 2))
    centers = centers[np.argsort(centers[:, 0])]
    return DiscUnion((total, radius, metric), centers, np.arange(total) * 3 // total, count, radius, metric, growth)


@pytest.mark.parametrize("metric", Metric)
@pytest.mark.parametrize(("count", "radius"), [(40, 0.4), (2900, 0.4), (2900, 2.5)])
def test_union_covers_only_first_discs(canvas, make_scene, render_pixels, count, radius, metric):
    canvas.show_scene(make_scene())
    baseline, union = render_pixels(canvas), make_disc_union(count, radius=radius, metric=metric)
    canvas.show_scene(make_scene(union))
    is_filled = (render_pixels(canvas) != baseline).any(axis=2)
    coordinates = np.random.default_rng(2).uniform(0, 10, (4000, 2))
    columns, rows = canvas.to_pixels(coordinates).astype(int).T
    excess = cKDTree(union.centers[:count]).query(coordinates, p=metric.minkowski_p)[0] - radius
    is_unambiguous = np.abs(excess) > 2.5 * canvas.pixel_size
    assert (is_filled[rows, columns] == (excess < 0))[is_unambiguous].all()


def test_overlapping_discs_are_not_darker(canvas, make_scene, render_pixels):
    def get_center_color(count, vector):
        centers, groups = np.full((5, 2), 5.0) + np.arange(5)[:, None] / 10, np.zeros(5, dtype=int)
        canvas.show_scene(make_scene(DiscUnion("few", centers, groups, count, 2, Metric.EUCLIDEAN)))
        column, row = canvas.to_pixels(np.array([[5.4, 5.4]])).astype(int)[0]
        return render_pixels(canvas, vector=vector)[row, column]

    assert get_center_color(1, False).min() < 240
    assert (
        get_center_color(5, False).tolist()
        == get_center_color(1, False).tolist()
        == pytest.approx(get_center_color(5, True), abs=2)
    )


def test_pixels_are_independent_of_step_order(canvas, make_scene, render_pixels):
    for count in (10, 2990, 2700, 2840, 2841, 2900, 2850):
        canvas.show_scene(make_scene(make_disc_union(count, growth=0.5)))
        render_pixels(canvas)
    fresh = Canvas(LIGHT)
    fresh.resize(canvas.size())
    for widget in (canvas, fresh):
        widget.show_scene(make_scene(make_disc_union(2860)))
    assert np.array_equal(render_pixels(canvas), render_pixels(fresh))


@pytest.mark.parametrize("metric", Metric)
@pytest.mark.parametrize("zoom", [1, 1e12])
def test_discs_larger_than_view_fill_it(canvas, make_scene, render_pixels, metric, zoom):
    canvas.zoom_by(zoom)
    canvas.show_scene(make_scene(make_disc_union(2900, radius=1e300, metric=metric)))
    assert (render_pixels(canvas)[42:372, 46:490, 0] < 230).all()
