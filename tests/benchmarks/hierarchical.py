"""Every step of hierarchical clustering, beside SciPy computing only the merges."""

from functools import partial

import numpy as np
from scipy.cluster.hierarchy import linkage

from tests.benchmarks.harness import Result, make_blobs, measure_best_time
from tests.benchmarks.runs import measure_trace
from visualizer.algorithms.hierarchical.algorithm import Linkage

COUNT = 5000


def run_benchmarks(orange_environment):
    shapes = {"five blobs": make_blobs(COUNT), "uniform, 10 features": np.random.default_rng(1).random((COUNT, 10))}
    for name, points in shapes.items():
        for method in map(str, Linkage):
            peer = measure_best_time(2, partial(linkage, points, method))
            ours = measure_trace(points, "hierarchical", linkage=method)
            yield Result(f"Hierarchical, 5,000, {name}, {method}", ours, "SciPy", peer)
