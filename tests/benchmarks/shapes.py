"""Points of several characters, each with parameters that suit it."""

import numpy as np
from sklearn.datasets import make_moons

from tests.benchmarks.harness import make_blobs


def iter_shapes(count):
    """The name, the points, DBSCAN's eps, and K-means' k."""
    random = np.random.default_rng(1)
    spacing = count**-0.5
    yield "five blobs", make_blobs(count), 25 * spacing, 5
    yield "two moons", make_moons(count, noise=0.06, random_state=1)[0], 3 * spacing, 2
    tiny = np.repeat(random.uniform(size=(count // 6 + 1, 2)), 6, axis=0)[:count]
    yield "many tiny clusters", random.permutation(random.normal(tiny, spacing / 20)), spacing / 4, 50
    yield "one dense blob", random.normal(size=(count, 2)), 30 * spacing, 3
    yield "many duplicates", random.integers(30, size=(count, 2)).astype(float), 1, 8
    yield "30 columns", make_blobs(count, columns=30, centers=max(count // 500, 5)), 6.5, 5


def iter_worst_case_shapes(count):
    """Where DBSCAN gains least: the name, the points, eps and min_samples."""
    random = np.random.default_rng(2)
    angles = random.uniform(0, 2 * np.pi, count)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    yield "a thin ring", random.normal(ring, 2 / count), 60 / count, 5
    yield "one column", random.normal(size=(count, 1)), 30 / count, 5
    centers = random.uniform(0, 1000, (count // 100, 2)).repeat(100, axis=0)
    yield "small dense clusters", random.permutation(random.normal(centers, 0.5)), 1, 5
    yield "uniform, 50 neighbours", random.random((count, 2)), (50 / np.pi / count) ** 0.5, 5
    yield "min_samples = 50", make_blobs(count), 50 * count**-0.5, 50
