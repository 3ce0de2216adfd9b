"""The k-distance of every point, for any `Distances`."""

import numpy as np

from visualizer.algorithms.common.neighbors.kd_tree import MAX_TREE_DIMENSION, KdTree
from visualizer.core.arrays import Floats
from visualizer.core.distances import CoordinateDistances, Distances
from visualizer.core.progress import Progress

MAX_TREE_K = 200
"""For a larger k, selecting from a row of distances is about as fast as the tree's heap."""
BATCH_SIZE = 512


def compute_point_k_distances(distances: Distances, k: int, progress: Progress) -> Floats:
    """Return each point's distance to its `k`-th nearest point, counting itself. `k` is at most the point count."""
    count, k_distances = len(distances), np.empty(len(distances))
    if (
        isinstance(distances, CoordinateDistances)
        and distances.space.dimension <= MAX_TREE_DIMENSION
        and k <= MAX_TREE_K
        and not distances.may_underflow
    ):
        tree = KdTree(distances)
        for start in range(0, count, BATCH_SIZE):
            progress(start / count)
            batch = slice(start, start + BATCH_SIZE)
            k_distances[batch] = tree.query_k_distances(tree.values[batch], k) / distances.scale
        return k_distances
    compute_row = distances.bind_targets(np.arange(count))
    for point in range(count):
        progress(point / count)
        k_distances[point] = np.partition(compute_row(point), k - 1)[k - 1]
    return k_distances
