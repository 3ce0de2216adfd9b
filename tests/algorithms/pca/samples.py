"""Points for PCA's tests."""

import numpy as np

from visualizer.algorithms.pca import ALGORITHM
from visualizer.core.point_set import PointSet

# Lindsay Smith, "A tutorial on Principal Components Analysis" (2002).
TEN_POINTS = np.column_stack(
    [[2.5, 0.5, 2.2, 1.9, 3.1, 2.3, 2, 1, 1.5, 1.1], [2.4, 0.7, 2.9, 2.2, 3.0, 2.7, 1.6, 1.1, 1.6, 0.9]]
)
SIX_POINTS = [[2, 1], [3, 5], [4, 3], [5, 6], [6, 7], [7, 8]]
SQUARE = [[0, 0], [0, 2], [2, 0], [2, 2]]


def make_correlated_rows(count, dimension, seed=0):
    """Return `count` rows of correlated features with a non-zero mean."""
    random = np.random.default_rng(seed)
    return random.normal(size=(count, dimension)) @ random.normal(size=(dimension, dimension)) + random.normal(
        0, 5, dimension
    )


EDGE_CASES = {
    "six points": SIX_POINTS,
    "no reflection": [[0, 0], [4, 1], [8, 3], [11, 3]],
    "negative covariance": [[1, 3], [2, 2], [3, 1]],
    "two points": [[1, 1], [2, 5]],
    "equal eigenvalues": SQUARE,
    "a constant column": [[0.1, 1], [0.1, 2], [0.1, 6]],
    "far away": np.array(SIX_POINTS) + 1e9,
    "huge": np.array(SIX_POINTS) * 1e99,
    "tiny": np.array(SIX_POINTS) * 1e-120,
    "one column": [1, 2, 3, 10, 11],
    "three columns": make_correlated_rows(40, 3),
    "three columns, far away": make_correlated_rows(20, 3) + 1e9,
    "a line in three columns": np.outer(np.arange(6), [1, 2, 2]),
    "two points in three columns": make_correlated_rows(2, 3),
    "a cube": [[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)],
    "thirty columns": make_correlated_rows(60, 30),
    "more columns than points": make_correlated_rows(2, 5),
    "constant visible features": np.column_stack([np.ones((9, 2)), make_correlated_rows(9, 3)]),
}


def run_pca_on(rows, **settings):
    return ALGORITHM.run(PointSet.from_rows(rows), settings)
