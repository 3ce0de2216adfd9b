import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.cluster import KMeans

from tests.algorithms.kmeans.examples import EIGHT_POINTS, SEVEN_POINTS, SIX_POINTS, compute_trace, make_blobs
from visualizer.algorithms.kmeans import ALGORITHM, algorithm
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Cancelled
from visualizer.model.frame import View


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_eight_points_match_textbook(metric):
    result = compute_trace(EIGHT_POINTS, start="2,10;5,8;1,2", metric=metric).get_results()
    assert result["centroids_by_round"][1] == [[2, 10], [6, 6], [1.5, 3.5]]
    assert result["centroids_by_round"][2] == [[3, 9.5], [6.5, 5.25], [1.5, 3.5]]
    assert result["centroids"] == [[11 / 3, 9], [7, 13 / 3], [1.5, 3.5]]
    assert result["labels"] == [0, 2, 1, 0, 1, 1, 2, 0]
    assert result["converged"]


def test_initial_labels_give_mean_centroids():
    result = compute_trace(SIX_POINTS, start_labels="1,1,2,2,1,2").get_results()
    assert result["centroids_by_round"][0] == [[8 / 3, 3], [3, 5 / 3]]
    assert result["labels"] == [0, 0, 0, 1, 1, 1]
    assert result["centroids"] == [[2 / 3, 11 / 3], [5, 1]]


def test_stable_initial_labels_converge_at_first_assignment():
    assert compute_trace(SIX_POINTS, start_labels="1,1,1,2,2,2").last_step == 2


def test_stable_initial_centroids_do_not_move():
    result = compute_trace(SEVEN_POINTS, start="18;45").get_results()
    assert (result["centroids"], result["sse"]) == ([[18], [45]], 378)


@pytest.mark.parametrize("line", [[0.1, 0.4, 0.7], [10000.1, 10000.2, 10000.3]])
def test_tie_goes_to_lower_numbered_centroid(line):
    assert compute_trace(line, start=line[::2]).get_results()["labels"] == [0, 0, 1]
    assert compute_trace(line, start=line[::-2]).get_results()["labels"] == [1, 0, 0]


def test_empty_cluster_keeps_centroid():
    result = compute_trace([0, 1, 10, 13], start="0;11;100").get_results()
    assert result["centroids"] == [[0.5], [11.5], [100]]
    assert (result["cluster_sizes"], result["sse"]) == ([2, 2, 0], 5)


def test_empty_cluster_is_relocated_on_request():
    result = compute_trace([0, 1, 10, 13], start="0;11;100", empty="relocate").get_results()
    assert (result["centroids"], result["sse"]) == ([[0.5], [10], [13]], 0.5)


@pytest.mark.parametrize("far_centroid", [1e-198, 1.0])
def test_relocation_finds_farthest_point_when_squares_underflow(far_centroid):
    trace = compute_trace(np.array([0, 1, 10, 13]) * 1e-200, start=[0, 11e-200, far_centroid], empty="relocate")
    assert (trace.labels.tolist(), trace.result.sse) == ([0, 0, 1, 2], 0)


def test_iteration_limit_matches_sklearn(monkeypatch):
    monkeypatch.setattr(algorithm, "MAX_ITERATIONS", 2)
    values = make_blobs(300)
    trace = compute_trace(values, start=values[:7])
    reference = KMeans(7, init=values[:7], n_init=1, max_iter=2, tol=0).fit(values)
    assert not trace.get_results()["converged"]
    assert trace.labels.tolist() == reference.labels_.tolist()
    assert "limit" in trace.get_narration(trace.last_step, View()).headline


def test_mean_of_equal_values_is_exact():
    assert compute_trace([0.1, 0.1, 0.1, 7], start="0;7").get_results()["sse"] == 0


def test_removing_huge_point_leaves_no_rounding_error_in_sum():
    assert compute_trace([0.1, 0.2, 1e90, 1.1e90], start_labels="1,1,1,2").get_results()["centroids"][0] == [
        pytest.approx(0.15)
    ]


@pytest.mark.parametrize("scale", [2.0**-1000, 2.0**-540, 2.0**-470, 2.0**300])
def test_labels_are_scale_invariant(scale):
    assert (
        compute_trace(make_blobs(50) * scale, k=4).labels.tolist() == compute_trace(make_blobs(50), k=4).labels.tolist()
    )


def run_exact_kmeans(rows, centroids, power, relocate):
    """Return the centroids, labels and SSE of each iteration, as fractions."""

    def compute_distance(row, centroid, power):
        return sum(abs(a - b) ** power for a, b in zip(row, centroid, strict=True))

    iterations = []
    while True:
        labels = [min(range(len(centroids)), key=lambda j: compute_distance(row, centroids[j], power)) for row in rows]
        errors = [compute_distance(row, centroids[label], 2) for row, label in zip(rows, labels, strict=True)]
        iterations.append((centroids, labels, sum(errors)))
        if any(labels == earlier for _, earlier, _ in iterations[:-1]):
            return iterations
        members = dict(enumerate(labels))
        if relocate:
            empty = [j for j in range(len(centroids)) if j not in labels]
            members |= zip(sorted(members, key=lambda point: -errors[point]), empty, strict=False)
        groups = [[rows[point] for point in members if members[point] == j] for j in range(len(centroids))]
        centroids = [
            [sum(column) / len(group) for column in zip(*group, strict=True)] or centroid
            for group, centroid in zip(groups, centroids, strict=True)
        ]


@st.composite
def one_decimal_grids(draw):
    offset = draw(st.sampled_from([0, -3, 10_000, 1_000_000]))
    dimension = draw(st.integers(1, 3))
    row = st.tuples(*[st.integers(0, 8).map(lambda tenths: offset + Fraction(tenths, 10))] * dimension)
    rows = draw(st.lists(row, min_size=2, max_size=25))
    return rows, draw(st.lists(row, min_size=1, max_size=min(5, len(set(rows)))))


@settings(max_examples=200)
@given(one_decimal_grids(), st.sampled_from(["euclidean", "manhattan"]), st.sampled_from(["keep", "relocate"]))
def test_every_iteration_matches_exact_arithmetic(grid, metric, empty):
    rows, start = grid
    trace = compute_trace(np.array(rows, dtype=float), start=np.array(start, dtype=float), metric=metric, empty=empty)
    iterations = run_exact_kmeans(rows, start, trace.result.metric.minkowski_p, empty == "relocate")
    assert len(trace.result.assignments) == len(iterations)
    assert trace.get_results()["converged"] == (iterations[-1][1] == iterations[-2][1])
    for index, (centroids, labels, sse) in enumerate(iterations):
        assert trace.result.get_labels(index + 1).tolist() == labels
        assert [trace.result.measure_point(point, index + 1).ranking[0] for point in range(len(rows))] == labels
        np.testing.assert_allclose(trace.result.centroid_history[index], np.array(centroids, float), rtol=1e-15)
        assert trace.result.sse_history[2 * index] == pytest.approx(float(sse), abs=1e-7)


@given(st.integers(0, 10_000), st.integers(10, 3000), st.integers(1, 12), st.integers(1, 9))
def test_kmeans_plus_plus_matches_sklearn(seed, count, dimension, k):
    values = make_blobs(count, dimension, seed)
    trace = compute_trace(values, k=k, seed=seed, empty="relocate")
    assume(not any(assignment.tie_count for assignment in trace.result.assignments))
    reference = KMeans(k, random_state=seed, tol=0).fit(values)
    assert trace.labels.tolist() == reference.labels_.tolist()
    assert trace.get_results()["sse"] == pytest.approx(reference.inertia_)
    np.testing.assert_allclose(trace.get_results()["centroids"], reference.cluster_centers_, atol=1e-9)


@given(st.integers(0, 10_000), st.sampled_from(["keep", "relocate"]), st.sampled_from([1, 10, 1e9]))
def test_sse_is_non_increasing_and_matches_direct_sum(seed, empty, start_scale):
    values = make_blobs(200, seed=seed)
    trace = compute_trace(values, start=start_scale * make_blobs(5, seed=seed + 1), empty=empty)
    assert (np.diff(trace.result.sse_history) <= 1e-9 * trace.result.sse_history[1:]).all()
    for index, update in enumerate(trace.result.updates):
        labels = trace.result.get_labels(index + 1).copy()
        labels[list(update.relocations.values())] = list(update.relocations)
        assert update.sse == pytest.approx(((values - update.centroids[labels]) ** 2).sum(), rel=1e-9)


def test_memory_is_independent_of_iteration_count():
    points = PointSet.from_rows(np.random.default_rng(0).random((20_000, 2)))
    tracemalloc.start()
    trace = compute_trace(points, k=30, start="random")
    retained_bytes, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(trace.result.updates) > 50
    assert retained_bytes < 30 * len(points)


def test_progress_increases_and_run_can_be_cancelled():
    points, fractions = PointSet.from_rows(make_blobs(500)), []
    ALGORITHM.run(points, {"k": 7}, fractions.append)
    assert fractions == sorted(fractions)
    assert 0 < fractions[-1] < 1

    def cancel_run(fraction):
        if fraction > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        ALGORITHM.run(points, {"k": 7}, cancel_run)
