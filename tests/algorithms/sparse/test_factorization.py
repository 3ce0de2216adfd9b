import json

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

from tests.algorithms.kmeans.examples import make_blobs
from visualizer.algorithms.sparse import ALGORITHM, algorithm
from visualizer.algorithms.sparse.layout import PhaseName
from visualizer.core.errors import InputError
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Cancelled
from visualizer.data.catalog import find_dataset
from visualizer.model.frame import View
from visualizer.model.marks import CachedLayer, LineStyle, Segments


def run_sparse_on(rows, **settings):
    return ALGORITHM.run(PointSet.from_rows(rows), settings)


def find_segments(scene, style):
    marks = [
        inner
        for mark in scene.background
        for inner in (mark.build_marks() if isinstance(mark, CachedLayer) else [mark])
    ]
    return next(mark for mark in marks if isinstance(mark, Segments) and mark.style is style)


@given(
    arrays(float, st.tuples(st.integers(2, 20), st.integers(1, 6)), elements=st.integers(-9, 9), fill=st.nothing()),
    st.integers(1, 6),
    st.booleans(),
)
def test_sse_equals_factorization_residual_and_pca_is_lower_bound(rows, k, standardize):
    assume(len(np.unique(rows, axis=0)) >= max(k, 2))
    trace = run_sparse_on(rows, k=k, standardize=standardize)
    result, centered = trace.result, trace.space.values - trace.space.values.mean(axis=0)
    pca_w, kmeans_w = (
        np.array(list(map(get_row, range(len(rows)))))
        for get_row in (result.get_pca_weights, result.get_kmeans_weights)
    )
    assert ((centered - pca_w @ result.components) ** 2).sum() == pytest.approx(trace.result.pca_sse, abs=1e-9)
    assert ((centered - kmeans_w @ result.centroids) ** 2).sum() == pytest.approx(trace.result.sse, abs=1e-9)
    assert all(sse >= trace.result.sweep.get_pca_sse(swept_k) - 1e-9 for swept_k, sse in trace.result.sse_by_k.items())


def test_both_sses_match_sklearn_on_digits():
    points = find_dataset("digits").load_points()
    summary = json.loads(json.dumps(ALGORITHM.run(points, {"k": 10, "seed": 2}).summary()))
    pca = PCA(9, svd_solver="full").fit(points.values)
    reconstruction = pca.inverse_transform(pca.transform(points.values))
    assert summary["pca_sse"] == pytest.approx(((points.values - reconstruction) ** 2).sum())
    assert summary["sse"] == pytest.approx(KMeans(10, random_state=2, tol=0).fit(points.values).inertia_)


def test_two_features_default_to_k_2_and_have_digits_action():
    trace_2d, trace_5d = run_sparse_on(make_blobs(40)), run_sparse_on(make_blobs(40, 5))
    assert (trace_2d.result.k, trace_5d.result.k) == (2, 3)
    assert find_dataset(trace_2d.actions[0].change.dataset).name == "digits"
    assert not trace_5d.actions


def test_residuals_move_from_projections_to_centroids():
    trace = run_sparse_on(make_blobs(40))
    projected = find_segments(trace.get_scene(PhaseName.PROJECT, View()), LineStyle.RESIDUAL)
    clustered = find_segments(trace.get_scene(PhaseName.CLUSTER, View()), LineStyle.LINK)
    assert ((projected.starts - projected.ends) ** 2).sum() == pytest.approx(trace.result.pca_sse)
    assert ((clustered.starts - clustered.ends) ** 2).sum() == pytest.approx(trace.result.sse)
    halfway = find_segments(trace.get_scene(1.5, View()), LineStyle.LINK)
    assert halfway.ends == pytest.approx((projected.ends + clustered.ends) / 2)


def test_y_axis_rotates_from_first_dropped_component_to_pc2():
    trace = run_sparse_on(make_blobs(40, 6), k=4)
    first, last = trace.get_scene(PhaseName.PROJECT, View()), trace.get_scene(PhaseName.BOUND, View())
    assert (first.axis_titles, last.axis_titles) == (("PC1", "PC4"), ("PC1", "PC2"))
    assert find_segments(first, LineStyle.RESIDUAL).ends[:, 1] == pytest.approx(np.zeros(40), abs=1e-9)
    assert last.coordinates == pytest.approx(trace.result.pca.scores)


def test_calculation_shows_weights_of_selected_point():
    trace = run_sparse_on(make_blobs(40, 4))
    pca_w, kmeans_w, *_ = trace.get_calculation(PhaseName.WEIGHTS, View(selection=(7,)))
    assert pca_w.get_row(pca_w.find_row(7)).cells[0].text == "8"
    ones = [cell.text for cell in kmeans_w.get_row(kmeans_w.find_row(7)).cells[1:]]
    assert ones == ["1" if cluster == trace.labels[7] else "0" for cluster in range(3)]


def test_chart_click_sets_k_and_reuses_sweep():
    trace = run_sparse_on(make_blobs(40, 4))
    chosen = ALGORITHM.run(trace.points, trace.get_charts(0, View())[0].on_pick(5.2, 0).values)
    assert chosen.result.k == 5
    assert chosen.result.sweep is trace.result.sweep
    assert chosen.result.sse == trace.result.sse_by_k[5]


def test_chart_click_limits_k_to_distinct_points():
    assert run_sparse_on([[0, 0], [1, 0], [3, 2]]).get_charts(0, View())[0].on_pick(9, 0).values == {"k": 3}


def test_large_set_sweeps_fewer_values_of_k(monkeypatch):
    monkeypatch.setattr(algorithm, "SWEEP_VALUE_BUDGET", 250)
    assert list(run_sparse_on(make_blobs(40), k=7).result.sse_by_k) == [1, 2, 3, 7]


def test_sweep_can_be_cancelled():
    def cancel_halfway(fraction):
        if fraction > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        ALGORITHM.run(PointSet.from_rows(make_blobs(40)), {}, cancel_halfway)


@pytest.mark.parametrize("k", [1, 2, 3, 12])
@pytest.mark.parametrize(
    "rows",
    [make_blobs(14, 1), make_blobs(14), make_blobs(14, 3) * [0, 1, 0], make_blobs(12, 20), make_blobs(14, 3) * 1e90],
)
def test_every_position_has_finite_scene_and_text(rows, k):
    trace, view = run_sparse_on(rows, k=k), View(selection=(1,), shows_explanation=True)
    for position in np.arange(0, trace.last_step + 0.1, 0.5):
        frame = trace.get_frame(float(position), view)
        assert np.isfinite(frame.scene.coordinates).all()
        assert frame.narration.headline in trace.explain(frame.step)
        assert (
            "nan"
            not in trace.explain(frame.step) + trace.get_point_status(1, frame.step) + trace.explain_point(1, 0).text
        )


@pytest.mark.parametrize(("rows", "reason"), [([[1, 2]], "two points"), ([[1, 2]] * 3, "identical")])
def test_zero_variance_is_rejected(rows, reason):
    with pytest.raises(InputError, match=reason):
        run_sparse_on(rows)
