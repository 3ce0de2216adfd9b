"""Computing every step, beside scikit-learn computing only the answer."""

from functools import partial
from itertools import islice, starmap

import numpy as np
from sklearn.cluster import DBSCAN, KMeans
from sklearn.decomposition import PCA

import visualizer
from tests.benchmarks.harness import Result, make_blobs, measure_best_time
from tests.benchmarks.shapes import iter_shapes, iter_worst_case_shapes

COUNT = 100_000
FLAT_SHAPES = 5
GROWTH = 10 * np.log(10 * COUNT) / np.log(COUNT)
"""How much n log n grows from 100,000 points to a million."""


def measure_trace(points, algorithm, repeats=2, **options):
    return measure_best_time(repeats, partial(visualizer.trace, points, algorithm, **options))


def measure_dbscan(name, points, eps, min_samples=5):
    peer = measure_best_time(1, partial(DBSCAN(eps, min_samples=min_samples).fit, points))
    ours = measure_trace(points, "dbscan", eps=eps, min_samples=min_samples)
    return Result(f"DBSCAN, 100,000, {name}", ours, "scikit-learn", peer, goal=2)


def run_benchmarks(orange_environment):
    for name, points, eps, k in iter_shapes(COUNT):
        yield measure_dbscan(name, points, eps)
        start = np.random.default_rng(0).permutation(np.unique(points, axis=0))[:k]
        peer = measure_best_time(3, partial(KMeans(k, init=start, n_init=1, algorithm="lloyd", tol=0).fit, points))
        ours = measure_trace(points, "kmeans", start=start)
        yield Result(f"K-means, 100,000, {name}, k = {k}", ours, "scikit-learn", peer, goal=1 / 3)
    yield from starmap(measure_dbscan, iter_worst_case_shapes(COUNT))
    wide = make_blobs(10_000, columns=1_000)
    peer = measure_best_time(1, partial(PCA(svd_solver="full").fit_transform, wide))
    yield Result("PCA, 10,000 × 1,000", measure_trace(wide, "pca", repeats=1), "scikit-learn", peer, goal=1 / 2)
    for algorithm in ("dbscan", "pca", "kmeans"):
        small, large = (measure_trace(make_blobs(count), algorithm) for count in (COUNT, 10 * COUNT))
        yield Result(f"{algorithm}, 1,000,000, default parameters", large, "n log n from 100,000", GROWTH * small)
    for (name, small_points, eps, _), (_, large_points, large_eps, _) in islice(
        zip(iter_shapes(COUNT), iter_shapes(10 * COUNT), strict=True), FLAT_SHAPES
    ):
        small, large = (
            measure_trace(small_points, "dbscan", eps=eps),
            measure_trace(large_points, "dbscan", eps=large_eps),
        )
        yield Result(f"dbscan, 1,000,000, {name}", large, "n log n from 100,000", GROWTH * small)
