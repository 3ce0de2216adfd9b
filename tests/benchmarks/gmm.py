"""Thirty iterations of EM, beside scikit-learn from the same initial mixture."""

import warnings
from functools import partial
from itertools import islice

import visualizer
from tests.benchmarks.harness import Result, measure_best_time
from tests.benchmarks.shapes import iter_shapes
from visualizer.algorithms.gmm.reference import fit_sklearn


def run_benchmarks(orange_environment):
    for name, points, _, k in islice(iter_shapes(100_000), 2):
        run = partial(visualizer.trace, points, "gmm", start=points[:k], max_iter=30, tol=0)
        with warnings.catch_warnings(action="ignore"):  # with tol = 0, it never converges
            peer = measure_best_time(2, partial(fit_sklearn, run().longest_trace.result))
        label = f"Gaussian mixture, 100,000, {name}, k = {k}"
        yield Result(label, measure_best_time(3, run), "scikit-learn", peer, goal=4)
