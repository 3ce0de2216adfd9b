import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

from visualizer.algorithms.common.neighbors.coordinate_index import CoordinateIndex
from visualizer.algorithms.dbscan import ALGORITHM
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet
from visualizer.core.progress import ignore_progress

CURVE, SWEEP = ALGORITHM.sweeps
BLOBS = np.random.default_rng(0).normal([(0, 0), (6, 0), (0, 9)] * 30)


def run_trace(rows, **values):
    return ALGORITHM.run(PointSet.from_rows(rows), values)


def build_final_report(sweep, trace):
    return sweep.build_report(list(sweep.compute_results(trace, ignore_progress))[-1], trace)


@given(st.integers(0, 10**6), st.integers(2, 8), st.integers(-20, 20))
def test_suggested_eps_gives_same_core_points_as_knee(seed, k, exponent):
    rows = np.random.default_rng(seed).normal(size=(80, 2)) * 10.0**exponent
    distances = np.sort(cdist(rows, rows))[:, k - 1]
    curve = np.sort(distances)
    knee = curve[(np.linspace(curve[0], curve[-1], 80) - curve).argmax()]
    trace = run_trace(rows, min_samples=k)
    assert trace.result.is_core.tolist() == (distances <= knee).tolist()
    assert trace.parameters["eps"] == float(f"{trace.parameters['eps']:.6g}") < 1.1 * knee
    low, high = trace.slider_ranges["eps"]
    assert low < trace.parameters["eps"] < high


@pytest.mark.parametrize(
    ("rows", "min_samples", "eps"),
    [
        ([0.5, 0.8], 2, 0.3),
        ([0, 2, 7], 1, 2),
        ([0, 2, 7], 9, 2),
        ([4, 4, 4, 7, 7, 7], 2, 3),
        ([4, 4], 2, 1),
        ([4], 5, 1),
    ],
)
def test_without_knee_eps_is_smallest_positive_distance_or_one(rows, min_samples, eps):
    assert run_trace(rows, min_samples=min_samples).parameters["eps"] == eps


def test_slider_ranges_do_not_depend_on_parameters():
    assert (
        run_trace(BLOBS, eps=0.1, min_samples=2).slider_ranges == run_trace(BLOBS, eps=5, min_samples=30).slider_ranges
    )


def test_curve_suggests_knee_and_picking_sets_eps():
    report = build_final_report(CURVE, run_trace(BLOBS, eps=0.2))
    assert report.actions[0].change.values == {"eps": run_trace(BLOBS).parameters["eps"]}
    assert report.charts[0].on_pick(10, 0.7312).values == {"eps": 0.73}
    assert report.charts[0].on_pick(10, -5).values["eps"] > 0


def test_sampled_curve_reports_sample_size(monkeypatch):
    monkeypatch.setattr("visualizer.algorithms.common.neighbors.coordinate_index.MAX_RANKED_TOTAL", 1000)
    assert "sample of 200" in build_final_report(CURVE, run_trace(range(500), eps=1)).note


def test_sweep_is_incremental_and_matches_sklearn():
    trace = run_trace(BLOBS)
    first, *_, last = SWEEP.compute_results(trace, ignore_progress)
    assert len(first.cluster_counts) == 1
    for eps, cluster_count, noise_fraction in zip(
        last.eps_values, last.cluster_counts, last.noise_fractions, strict=True
    ):
        labels = DBSCAN(eps).fit_predict(BLOBS)
        assert (cluster_count, noise_fraction) == (labels.max() + 1, np.mean(labels == -1))
    assert (last.cluster_counts[0], last.cluster_counts[-1]) == (0, 1)
    report = SWEEP.build_report(last, trace)
    assert report.charts[0].on_pick(np.log10(last.eps_values[7]), 0) == report.playback_changes[7]
    assert report.playback_changes[7].values == {"eps": last.eps_values[7]}


@pytest.mark.parametrize("sweep", ALGORITHM.sweeps, ids=lambda sweep: sweep.name)
@pytest.mark.parametrize("rows", [[(3, 4)], [(1, 1)] * 6, range(6), [0, 1e-300] * 3, [0, 1e100] * 3])
def test_sweeps_handle_degenerate_points(sweep, rows):
    report = build_final_report(sweep, run_trace(rows))
    assert report.note
    assert all(chart.x.low < chart.x.high and chart.y.low < chart.y.high for chart in report.charts)


@given(st.integers(0, 10**6), st.sampled_from([2, 9, 30]), st.sampled_from([1, 4, 60]), st.sampled_from(Metric))
def test_k_distances_are_exact_in_any_dimension_and_with_duplicates(seed, dimension, k, metric):
    rng = np.random.default_rng(seed)
    rows = rng.normal(1e6, 1, (300, dimension))
    rows = rng.permutation(np.vstack([rows, rows[:3].repeat([2, 40, 90], axis=0)]))
    k_distances = CoordinateIndex.from_points(PointSet.from_rows(rows), False, metric).compute_k_distances(
        k, ignore_progress
    )
    distances = np.sort(cdist(rows, rows, "minkowski", p=metric.minkowski_p))
    np.testing.assert_allclose(k_distances, np.sort(distances[:, k - 1]), rtol=1e-12)
