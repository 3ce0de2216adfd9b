"""The `NeighborIndex` of a distance matrix, and the factory of both indexes. `interface.py` documents the methods."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from visualizer.algorithms.common.neighbors.coordinate_index import CoordinateIndex
from visualizer.algorithms.common.neighbors.interface import NeighborIndex
from visualizer.core.arrays import Bools, Floats, Ints, freeze_array
from visualizer.core.distances import MatrixDistances
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress


def create_neighbor_index(points: PointSet, standardize: bool, metric: Metric) -> NeighborIndex:
    """Cached for all runs on `points`. `standardize` and `metric` do not apply to a distance matrix."""
    if points.distance_matrix is None:
        return CoordinateIndex.from_points(points, standardize, metric)
    index: MatrixIndex = points.cache.setdefault(MatrixIndex, MatrixIndex(MatrixDistances(points.distance_matrix)))
    return index


@dataclass(eq=False)
class MatrixSearch:
    is_neighbor: Bools
    is_core: Bools
    in_cluster: bytearray
    progress: Progress

    def iterate_queue(self, queue: list[int]) -> Iterator[tuple[int, list[int]]]:
        in_cluster = np.frombuffer(self.in_cluster, dtype=bool)
        for point in queue:
            self.progress(np.count_nonzero(in_cluster) / len(in_cluster))
            yield point, np.flatnonzero(self.is_neighbor[point] & ~in_cluster).tolist()


class MatrixIndex:
    def __init__(self, distances: MatrixDistances) -> None:
        self.distances, self.matrix = distances, distances.matrix

    @cached_property
    def _gaps(self) -> Floats:
        gaps: Floats = np.sort(self.matrix.min(axis=1, where=self.matrix > 0, initial=np.inf))
        return gaps[np.isfinite(gaps)]

    @cached_property
    def radius_range(self) -> tuple[float, float] | None:
        if not len(self._gaps):
            return None
        gap = float(np.median(self._gaps))
        return gap / 4, min(float(self.matrix.max()) * 1.05, gap * 1000)  # one outlier must not stretch the range

    def query_radius(self, radius: float, point: int) -> Ints:
        return freeze_array(np.flatnonzero(self.matrix[point] <= radius))

    def query_nearest_outside(self, point: int, neighbors: Ints, count: int) -> Ints:
        distances = self.matrix[point].copy()
        distances[neighbors] = np.inf
        return np.sort(np.argsort(distances, kind="stable")[:count])

    def compute_k_distances(self, k: int, progress: Progress) -> Floats:
        progress(0)
        return np.sort(np.partition(self.matrix, k - 1)[:, k - 1]) if k <= len(self.matrix) else np.empty(0)

    def compute_gaps(self, progress: Progress) -> Floats:
        return self._gaps

    def is_mean_count_at_most(self, radius: float, limit: float) -> bool:
        return bool(np.count_nonzero(self.matrix <= radius) <= limit * len(self.matrix))

    def create_search(self, radius: float, min_samples: int, in_cluster: bytearray, progress: Progress) -> MatrixSearch:
        progress(0)
        is_neighbor = self.matrix <= radius
        return MatrixSearch(is_neighbor, np.count_nonzero(is_neighbor, axis=1) >= min_samples, in_cluster, progress)
