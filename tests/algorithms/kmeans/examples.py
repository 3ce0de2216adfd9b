"""Points that the K-means tests share."""

import numpy as np

from visualizer.algorithms.kmeans import ALGORITHM
from visualizer.core.point_set import PointSet

# Han and Kamber, "Data Mining: Concepts and Techniques".
EIGHT_POINTS = PointSet.from_rows(
    [[2, 10], [2, 5], [8, 4], [5, 8], [7, 5], [6, 4], [1, 2], [4, 9]], [f"A{n}" for n in range(1, 9)]
)
# James, Witten, Hastie and Tibshirani, "An Introduction to Statistical Learning".
SIX_POINTS = PointSet.from_rows([[1, 4], [1, 3], [0, 4], [5, 1], [6, 2], [4, 0]])
# Tan, Steinbach and Kumar, "Introduction to Data Mining".
SEVEN_POINTS = PointSet.from_rows([6, 12, 18, 24, 30, 42, 48])


def compute_trace(points, **parameters):
    return ALGORITHM.run(points if isinstance(points, PointSet) else PointSet.from_rows(points), parameters)


def make_blobs(count, dimension=2, seed=0):
    random = np.random.default_rng(seed)
    return random.normal(size=(count, dimension)) + 3 * random.normal(size=(4, dimension))[np.arange(count) % 4]
