"""Every step of the local outlier factor, beside scikit-learn computing only the scores."""

from functools import partial

import numpy as np
from sklearn.neighbors import LocalOutlierFactor

from tests.benchmarks.harness import Result, make_blobs, measure_best_time
from tests.benchmarks.runs import COUNT, measure_trace


def run_benchmarks(orange_environment):
    grid = np.indices((400, COUNT // 400)).reshape(2, -1).T.astype(float)
    for name, points in (("five blobs", make_blobs(COUNT)), ("a grid", np.random.default_rng(0).permutation(grid))):
        peer = measure_best_time(3, partial(LocalOutlierFactor().fit, points))
        yield Result(f"LOF, 100,000, {name}", measure_trace(points, "lof", repeats=3), "scikit-learn", peer, goal=1.2)
    yield Result("LOF, 1,000,000 equal points", measure_trace(np.ones((10 * COUNT, 2)), "lof", repeats=1))
