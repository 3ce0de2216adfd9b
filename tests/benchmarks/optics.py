"""Every step of OPTICS, beside scikit-learn computing only the answer."""

from functools import partial

import numpy as np
from sklearn.cluster import OPTICS

from tests.benchmarks.harness import Result, make_blobs, measure_best_time
from tests.benchmarks.runs import measure_trace

COUNT = 5000


def run_benchmarks(orange_environment):
    random = np.random.default_rng(0)
    angles, radii = random.uniform(0, 2 * np.pi, COUNT), random.normal(random.integers(1, 4, COUNT), 0.08)
    rings = np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
    for name, points in (("three rings", rings), ("five blobs, 5 features", make_blobs(COUNT, columns=5))):
        peer = measure_best_time(1, partial(OPTICS(algorithm="kd_tree").fit, points))
        yield Result(f"OPTICS, 5,000, {name}", measure_trace(points, "optics"), "scikit-learn", peer, goal=10)
