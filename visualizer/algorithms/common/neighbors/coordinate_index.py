"""The `NeighborIndex` of points that have coordinates. `interface.py` documents its methods."""

from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from visualizer.algorithms.common.neighbors.batched_search import BatchedSearch
from visualizer.algorithms.common.neighbors.kd_tree import KdTree
from visualizer.core.arrays import Floats, Ints, freeze_array
from visualizer.core.distances import CoordinateDistances
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress

MAX_RANKED_TOTAL, MIN_SAMPLE_SIZE = 20_000_000, 100
"""Ranking this many neighbours takes a few seconds. Beyond it, the k-distances come from a sample."""
MAX_RANKED_PER_BATCH, MAX_HIGH_DIMENSIONAL_BATCH = 100_000, 128
MAX_DUPLICATES = 32
RANGE_PROBE_COUNT = 32


class CoordinateIndex:
    def __init__(self, distances: CoordinateDistances) -> None:
        self.distances, self.tree = distances, KdTree(distances)

    @classmethod
    def from_points(cls, points: PointSet, standardize: bool, metric: Metric) -> Self:
        """Cached for all runs on `points`, so that a change of eps does not rebuild the tree."""
        key = cls, standardize, metric
        if key not in points.cache:
            points.cache[key] = cls(CoordinateDistances(FeatureSpace.from_points(points, standardize), metric))
        index: Self = points.cache[key]
        return index

    @cached_property
    def radius_range(self) -> tuple[float, float] | None:
        tree, scale, (low, high) = self.tree, self.distances.scale, self.distances.space.bounds
        if not (diagonal := float(tree.metric.compute_norm((high - low) * scale))):
            return None
        gaps = tree.query_k_distances(tree.values[:: max(1, len(tree) // RANGE_PROBE_COUNT)], 2)
        gap = float(np.median(gaps[gaps > 0])) if gaps.any() else diagonal / 100
        return gap / 4 / scale, min(diagonal * 1.05, gap * 1000) / scale  # one outlier must not stretch the range

    def query_radius(self, radius: float, point: int) -> Ints:
        tree, radius = self.tree, self.distances.scale_radius(radius)
        row = tree.values[point : point + 1]
        if tree.is_high_dimensional or tree.count_neighbors(radius, row) > len(tree) // 30:  # a scan is faster
            return freeze_array(np.flatnonzero(tree.is_within(radius, row, tree.values)))
        neighbors: Ints = np.sort(tree.scipy_tree.query_ball_point(row[0], radius, tree.metric.minkowski_p))
        return freeze_array(neighbors)

    def query_nearest_outside(self, point: int, neighbors: Ints, count: int) -> Ints:
        tree, k = self.tree, len(neighbors) + count
        if tree.is_high_dimensional or k > len(tree) // 100:  # a scan is faster
            distances = self.distances.compute_pairwise(tree.values[[point]], tree.values)[0]
            distances[neighbors] = np.inf
            return np.sort(np.argpartition(distances, count - 1)[:count])
        return np.setdiff1d(tree.scipy_tree.query(tree.values[point], k, p=tree.metric.minkowski_p)[1], neighbors)

    def compute_k_distances(self, k: int, progress: Progress) -> Floats:
        tree = self.tree
        if k > len(tree):
            return np.empty(0)
        progress(0)
        points = tree.leaf_order  # consecutive queries then find their nodes in the CPU cache
        # Duplicates share a leaf and make its queries quadratic. Those beyond the k-th change no k-distance.
        searched = self._drop_duplicates(points, max(k, MAX_DUPLICATES)).tree
        cost = k + tree.values.size // 150 if tree.is_high_dimensional else k
        if len(points) > (sample_size := max(MIN_SAMPLE_SIZE, MAX_RANKED_TOTAL // cost)):
            points = np.random.default_rng(0).choice(len(points), sample_size, replace=False)
        max_batch_size = MAX_HIGH_DIMENSIONAL_BATCH if tree.is_high_dimensional else len(points)
        batches, batch_size = [], max(1, min(MAX_RANKED_PER_BATCH // k, max_batch_size))
        for start in range(0, len(points), batch_size):
            progress(start / len(points))
            batches.append(searched.query_k_distances(tree.values.take(points[start : start + batch_size], axis=0), k))
        return np.sort(np.concatenate(batches) / self.distances.scale)

    def compute_gaps(self, progress: Progress) -> Floats:
        return self._drop_duplicates(np.lexsort(self.tree.values.T), 1).compute_k_distances(2, progress)

    def is_mean_count_at_most(self, radius: float, limit: float) -> bool:
        return self.tree.is_mean_count_at_most(self.distances.scale_radius(radius), limit)

    def create_search(
        self, radius: float, min_samples: int, in_cluster: bytearray, progress: Progress
    ) -> BatchedSearch:
        return BatchedSearch(self.tree, self.distances.scale_radius(radius), min_samples, in_cluster, progress)

    def _drop_duplicates(self, order: Ints, max_count: int) -> CoordinateIndex:
        """Return an index with at most `max_count` of each run of equal points in `order`."""
        rows, space = self.tree.values.take(order, axis=0), self.distances.space
        run_numbers = np.append(0, (rows[1:] != rows[:-1]).any(axis=1).cumsum())
        surplus = max_count + np.flatnonzero(run_numbers[max_count:] == run_numbers[:-max_count])
        if not len(surplus):
            return self
        reduced = replace(space, values=space.values[np.delete(order, surplus)])
        return CoordinateIndex(CoordinateDistances(reduced, self.distances.metric))
