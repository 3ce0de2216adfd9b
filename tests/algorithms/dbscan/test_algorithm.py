import tracemalloc
from collections import deque
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

from visualizer.algorithms.common.neighbors.coordinate_index import CoordinateIndex
from visualizer.algorithms.dbscan import ALGORITHM
from visualizer.algorithms.dbscan.algorithm import Role
from visualizer.core.errors import InputError
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Cancelled

EIGHT_POINTS = [(2, 10), (2, 5), (8, 4), (5, 8), (7, 5), (6, 4), (1, 2), (4, 9)]
SHARED_BORDER = [(-1, 0), (-1, 1), (-1, -1), (0, 0), (1, 0), (1, 1), (1, -1)]


def run_trace(rows, **values):
    return ALGORITHM.run(PointSet.from_rows(rows), values)


def run_naive_dbscan(within, min_samples, order):
    """The oracle: a plain queue on the boolean adjacency matrix `within`."""
    labels, join_steps, visits, visited, cluster = [-1] * len(order), {}, [], set(), -1
    for start in order:
        queue = deque([] if start in visited else [start])
        while queue:
            point = queue.popleft()
            visits.append(point)
            visited.add(point)
            if within[point].sum() < min_samples:
                continue
            cluster += point == start
            for other in np.flatnonzero(within[point]).tolist():
                if labels[other] == -1:
                    labels[other], join_steps[other] = cluster, len(visits)
                    if other not in visited:
                        queue.append(other)
    return labels, visits, join_steps


def assert_matches_naive(result, within, order=None):
    labels, visits, join_steps = run_naive_dbscan(within, result.min_samples, order or range(len(result)))
    assert result.labels.tolist() == labels
    assert result.visit_order.tolist() == visits
    assert {point: result.join_steps[point] for point in join_steps} == join_steps
    assert result.is_core.tolist() == (within.sum(axis=1) >= result.min_samples).tolist()


KNOWN_ANSWERS = {
    "five points on a line": (
        [1, 2, 3, 10, 11], 1.5, 2,
        {"labels": [0, 0, 0, 1, 1], "roles": ["core"] * 5, "visit_order": [0, 1, 2, 3, 4], "steps": 6},
    ),
    "one core test": (
        [(3, 2.5), (3.3, 2.5), (3, 2.9), (2.8, 2.5), (3, 1.7)], 0.5, 3,
        {"labels": [0, 0, 0, 0, -1], "roles": ["core"] * 4 + ["noise"]},
    ),
    "eight points": (
        EIGHT_POINTS, 2, 2, {"labels": [-1, -1, 0, 1, 0, 0, -1, 1], "visit_order": [0, 1, 2, 4, 5, 3, 7, 6]},
    ),
    "irrational eps": (EIGHT_POINTS, "sqrt(10)", 2, {"labels": [0, 1, 2, 0, 2, 2, 1, 0], "noise": 0}),
    "exactly eps counts": ([0.2, 0.5, 0.8, 1.1], 0.3, 3, {"roles": ["border", "core", "core", "border"]}),
    "just over eps does not": ([0, 0.3000001], 0.3, 2, {"labels": [-1, -1], "cluster_sizes": []}),
    "a shared border point": (
        SHARED_BORDER, 1, 4, {"labels": [0, 0, 0, 0, 1, 1, 1], "cluster_sizes": [4, 3]},
    ),
    "first in, first out": ([0, 2, -2, 1, -1], 1, 2, {"visit_order": [0, 3, 4, 1, 2]}),
    "duplicates each count": ([(1, 1)] * 3 + [(5, 5)], "0,5", 3, {"labels": [0, 0, 0, -1]}),
    "one point": ([(3, 4)], 1, 1, {"roles": ["core"]}),
    "an enormous value": ([(0, 0), (5, 5), (100, 100), (1e20, 0)], 0.5, 2, {"noise": 4}),
    "an enormous min_samples": ([(0, 0), (0, 1)], 2, 10**30, {"noise": 2}),
    "an enormous eps": ([-1e100, 0, 1e100], 1e308, 3, {"labels": [0, 0, 0]}),
    "tiny units": ([0, 1e-200, 5e-200], 1e-200, 2, {"labels": [0, 0, -1]}),
}  # fmt: skip


@pytest.mark.parametrize(("rows", "eps", "min_samples", "expected"), KNOWN_ANSWERS.values(), ids=KNOWN_ANSWERS)
def test_known_answers(rows, eps, min_samples, expected):
    summary = run_trace(rows, eps=eps, min_samples=min_samples).summary()
    assert {key: summary[key] for key in expected} == expected


def test_manhattan_distance_sums_absolute_differences():
    trace = run_trace([(0, 0), (1, 1), (1, 2.5)], eps=1.5, min_samples=2, metric="manhattan")
    assert trace.labels.tolist() == [-1, 0, 0]


def test_noise_becomes_border_when_density_reachable():
    result = run_trace([0, 1, 1.5, 2], eps=1, min_samples=3).result
    assert result.get_roles(1).tolist() == [Role.NOISE] + [Role.UNVISITED] * 3
    assert result.get_roles(2).tolist() == [Role.BORDER, Role.CORE, Role.QUEUED, Role.QUEUED]
    assert result.visit_order.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("values", [{"eps": -1}, {"eps": 'len("ab")'}, {"first_point": "Z9"}])
def test_invalid_parameter_error_names_it(values):
    with pytest.raises(InputError, match=r"eps|Z9"):
        run_trace(EIGHT_POINTS, **values)


def test_first_point_decides_cluster_of_shared_border_point():
    trace = run_trace(SHARED_BORDER, eps=1, min_samples=4, first_point=5)
    assert trace.labels.tolist() == [1, 1, 1, 0, 0, 0, 0]


def test_shuffled_order_depends_only_on_seed():
    orders = [run_trace(range(20), eps=0.5, order="shuffled", seed=s).summary()["visit_order"] for s in (1, 1, 2)]
    assert orders[0] == orders[1] != orders[2]


def test_standardization_equalizes_feature_scales():
    rows = [(0, 0), (0, 1000), (1, 0), (1, 1000)]
    assert run_trace(rows, eps=2, min_samples=2).labels.tolist() == [0, 1, 0, 1]
    assert run_trace(rows, eps=2, min_samples=2, standardize=True).labels.tolist() == [0, 0, 0, 0]


@given(
    st.integers(0, 10**6),
    st.sampled_from([1, 2, 3, 10]),
    st.integers(1, 12),
    st.integers(1, 6),
    st.sampled_from(["euclidean", "manhattan"]),
    st.sampled_from([0, 10**3, 10**8]),
)
def test_decimal_grids_match_integer_arithmetic(seed, dimension, tenths, min_samples, metric, offset):
    rng = np.random.default_rng(seed)
    grid = rng.integers(0, 2 + 40 // dimension**2, (rng.integers(1, 150), dimension))
    rows = [[float(Decimal(int(value) + offset) / 10) for value in row] for row in grid]
    power = 2 if metric == "euclidean" else 1
    within = (abs(grid[:, None] - grid) ** power).sum(axis=2) <= tenths**power
    result = run_trace(rows, eps=tenths / 10, min_samples=min_samples, metric=metric).result
    assert_matches_naive(result, within)
    assert all(
        np.array_equal(result.neighborhoods.get_neighbors(p), np.flatnonzero(within[p])) for p in range(len(result))
    )


@given(
    st.integers(0, 10**6),
    st.sampled_from([1, 2, 3, 12]),
    st.sampled_from([0.002, 0.02, 0.1, 0.3, 0.8]),
    st.sampled_from([1, 3, 5, 20, 90, 400]),
    st.sampled_from(["euclidean", "manhattan"]),
)
def test_mixed_densities_match_naive_dbscan_and_sklearn(seed, dimension, fraction, min_samples, metric):
    rng = np.random.default_rng(seed)
    blobs = [
        rng.normal(rng.normal(0, 3, dimension), spread, (rng.integers(20, 300), dimension))
        for spread in (0, 0.05, 0.3, 1, 4)
    ]
    rows = rng.permutation(np.vstack(blobs))
    distances = cdist(rows, rows, "euclidean" if metric == "euclidean" else "cityblock")
    eps = 1.0001 * np.quantile(distances[distances > 0], fraction)
    result = run_trace(rows, eps=eps, min_samples=min_samples, metric=metric).result
    assert_matches_naive(result, distances <= result.neighborhoods.radius)
    reference = DBSCAN(result.neighborhoods.radius, min_samples=min_samples, metric=metric, algorithm="kd_tree")
    assert result.labels.tolist() == reference.fit_predict(rows).tolist()


def test_queue_longer_than_batch_keeps_order(monkeypatch):
    monkeypatch.setattr("visualizer.algorithms.common.neighbors.batched_search.MAX_BATCH_SIZE", 300)
    rows = np.random.default_rng(0).random((2000, 2))
    assert_matches_naive(run_trace(rows, eps=0.45).result, cdist(rows, rows) <= 0.45)


def test_large_eps_needs_subquadratic_memory():
    rows = np.random.default_rng(0).random((20_000, 2))
    tracemalloc.start()
    run_trace(rows, eps=0.5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6  # the pairs alone would take 1.5 GB


@pytest.mark.parametrize("eps", [0.02, 0.3, None])
def test_progress_is_monotonic_and_cancellable(eps):
    points, fractions = PointSet.from_rows(np.random.default_rng(0).random((6000, 2))), []
    ALGORITHM.run(points, {"eps": eps}, fractions.append)
    assert fractions == sorted(fractions)
    assert 0.8 < fractions[-1] <= 1

    def cancel_late(fraction):
        if fraction > 0.6:
            raise Cancelled

    with pytest.raises(Cancelled):
        ALGORITHM.run(points, {"eps": eps}, cancel_late)


def test_runs_on_same_points_reuse_index():
    points = PointSet.from_rows(EIGHT_POINTS)
    choices = [(standardize, metric) for standardize in (False, True) for metric in Metric]
    indexes = [CoordinateIndex.from_points(points, *choice) for choice in choices]
    assert [(index.distances.space.standardized, index.distances.metric) for index in indexes] == choices
    assert CoordinateIndex.from_points(points, *choices[0]) is indexes[0]


@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
def test_pairs_are_found_between_partitions(monkeypatch, metric):
    monkeypatch.setattr("visualizer.algorithms.common.neighbors.kd_tree.PARTITION_SIZE", 100)
    grid = np.random.default_rng(0).integers(0, 60, (700, 2))
    result = run_trace(grid / 10, eps=0.3, metric=metric.replace("cityblock", "manhattan")).result
    assert_matches_naive(result, cdist(grid, grid, metric) <= 3)


@settings(max_examples=15)
@given(
    st.integers(0, 10**6),
    st.sampled_from([5, 7, 12, 40]),
    st.sampled_from([0.003, 0.03, 0.3]),
    st.sampled_from([2, 10, 150]),
    st.sampled_from([0, 10**8]),
    st.sampled_from([0, 3, 10**6]),
)
def test_high_dimensional_grids_match_integer_arithmetic(seed, dimension, fraction, min_samples, offset, separation):
    rng = np.random.default_rng(seed)
    grid = rng.integers(0, 4, (1300, dimension)) + separation * rng.integers(0, 2, (1300, 1))
    squares = cdist(grid, grid, "sqeuclidean")
    tenths = max(1, round(np.quantile(squares, fraction) ** 0.5))
    result = run_trace((grid + offset) / 10, eps=tenths / 10, min_samples=min_samples).result
    assert_matches_naive(result, squares <= tenths**2)


@pytest.mark.parametrize(("unit", "outlier"), [(1, 1e20), (1e-60, 1e99), (1e-200, 0), (1e90, 0)])
@pytest.mark.parametrize("row", [0, 300])
def test_matrix_product_is_exact_at_any_scale_and_with_outlier(unit, outlier, row):
    grid = np.random.default_rng(0).integers(0, 3, (600, 20)).astype(float)
    grid[row] = outlier / unit
    index = CoordinateIndex.from_points(PointSet.from_rows(grid * unit), False, Metric.EUCLIDEAN)
    tree = index.tree
    within = tree.is_within(4.000001 * unit * index.distances.scale, tree.values, tree.values)
    assert np.array_equal(within, cdist(grid, grid) <= 4)
