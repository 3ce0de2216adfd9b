"""Radius queries for many points at once, with two levels of bounding balls.

Nearby points form a leaf, and nearby leaves form a branch. A ball's centre and radius often prove that all of its
points are within the query radius, or that none is. Only the remaining leaves are compared point by point.
"""

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from visualizer.algorithms.common.neighbors.csr import CsrNeighbors, Pairs, concatenate_ranges
from visualizer.algorithms.common.neighbors.kd_tree import BOUND_MARGIN, CHUNK_SIZE, KdTree, iterate_chunks
from visualizer.algorithms.common.neighbors.matrix_product import estimate_nearest
from visualizer.core.arrays import Bools, Floats, Ints
from visualizer.core.metric import Metric
from visualizer.core.point_set import split_into_chunks
from visualizer.core.progress import Progress

POINTS_PER_LEAF, LEAVES_PER_BRANCH = 48, 32
MAX_UNFILTERED_BALLS = 8
"""For this few balls, comparing their points is faster than filtering the balls."""
GROUP_SIZE, HIGH_DIMENSIONAL_GROUP_SIZE = 128, 512
"""The number of points in one query."""
MAX_PIVOTS = 1024
MAX_WINDOW_COST = 128
"""The number of coordinate differences that `find_dense_points` may compute for each point."""


class _Balls:
    """The bounding ball of each range of `rows` that begins at one of `starts`."""

    def __init__(self, metric: Metric, rows: Floats, starts: Ints, row_radii: Floats | float = 0) -> None:
        self.starts, self.sizes = starts, np.diff(starts, append=len(rows))
        columns = rows.T.copy()  # NumPy reduces a short last axis slowly
        centers = np.add.reduceat(columns, starts, axis=1) / self.sizes
        columns -= centers.repeat(self.sizes, axis=1)
        self.centers: Floats = centers.T.copy()
        self.radii: Floats = np.maximum.reduceat(metric.compute_norm(columns.T) + row_radii, starts) * BOUND_MARGIN

    def get_children(self, balls: Ints) -> Ints:
        return concatenate_ranges(self.starts.take(balls), self.sizes.take(balls))


class _Hierarchy(NamedTuple):
    order: Ints
    ranks: Ints
    """The position of each point in `order`."""
    point_leaves: Ints
    leaves: _Balls
    branches: _Balls


_hierarchies: WeakKeyDictionary[KdTree, _Hierarchy] = WeakKeyDictionary()
"""A hierarchy serves every query radius."""


def _get_hierarchy(tree: KdTree, progress: Progress) -> _Hierarchy:
    if tree not in _hierarchies:
        order, breaks = _order_points(tree, progress)
        ranks = np.empty_like(order)
        ranks[order] = np.arange(len(order))
        starts = np.union1d(np.arange(0, len(order), POINTS_PER_LEAF), breaks)
        leaves = _Balls(tree.metric, tree.values.take(order, axis=0), starts)
        branches = _Balls(tree.metric, leaves.centers, np.arange(0, len(starts), LEAVES_PER_BRANCH), leaves.radii)
        point_leaves = np.arange(len(starts)).repeat(leaves.sizes)[ranks]
        _hierarchies[tree] = _Hierarchy(order, ranks, point_leaves, leaves, branches)
    return _hierarchies[tree]


def _order_points(tree: KdTree, progress: Progress) -> tuple[Ints, Ints]:
    """Return an order in which consecutive points are close, and the positions that follow a large gap."""
    order = tree.leaf_order
    if not tree.is_high_dimensional:
        gaps = tree.metric.compute_norm(np.diff(tree.values.take(order, axis=0).T.copy()).T)
        largest = gaps[: len(gaps) // POINTS_PER_LEAF * POINTS_PER_LEAF].reshape(-1, POINTS_PER_LEAF).argmax(axis=1)
        return order, np.arange(len(largest)) * POINTS_PER_LEAF + largest + 1
    # The tree splits on few of the dimensions, so its leaves mix distant points. Group by the nearest pivot instead.
    pivots = tree.values[order[:: max(2 * POINTS_PER_LEAF, len(order) // MAX_PIVOTS)]]
    nearest = np.empty_like(order)
    for positions in iterate_chunks(np.arange(len(order))):
        progress(positions[0] / len(order))
        nearest[positions] = estimate_nearest(tree.values.take(order[positions], axis=0), pivots)
    return order[np.argsort(nearest, kind="stable")], np.bincount(nearest).cumsum()[:-1]


class BallIndex:
    def __init__(self, tree: KdTree, radius: float, progress: Progress) -> None:
        self._tree, self._radius = tree, radius
        self._group_size = HIGH_DIMENSIONAL_GROUP_SIZE if tree.is_high_dimensional else GROUP_SIZE
        self._order, self._ranks, self.point_leaves, self._leaves, self._branches = _get_hierarchy(tree, progress)
        self.leaf_sizes = self._leaves.sizes

    def group_points(self, points: Ints) -> Iterator[Ints]:
        """Yield groups of positions in `points`, such that the points of a group are close to each other."""
        if 0 < len(points) <= self._group_size:
            return iter([np.arange(len(points))])
        return map(np.sort, iterate_chunks(np.argsort(self._ranks[points]), self._group_size))

    def get_points(self, leaves: Ints) -> Ints:
        return self._order.take(self._leaves.get_children(leaves))

    def classify_leaves(self, group: Ints, is_active: Bools) -> tuple[Ints, Ints]:
        """Return the active leaves wholly within the radius of every point of `group`, and those that may overlap.

        The latter are sorted nearest first, so that a neighbour count reaches its threshold early.
        """
        compute_pairwise, leaves, branches = self._tree.distances.compute_pairwise, self._leaves, self._branches
        rows = self._tree.values.take(group, axis=0)
        center = rows.sum(axis=0, keepdims=True) / len(rows)
        group_radius = compute_pairwise(center, rows).max()
        max_distance = (self._radius + group_radius) * BOUND_MARGIN
        nearby = (compute_pairwise(center, branches.centers)[0] - branches.radii <= max_distance).nonzero()[0]
        nearby = branches.get_children(self._filter_balls(branches, nearby, rows))
        nearby = nearby[is_active[nearby]]
        distances, radii = compute_pairwise(center, leaves.centers.take(nearby, axis=0))[0], leaves.radii[nearby]
        is_inside = distances + radii <= self._radius / BOUND_MARGIN - group_radius
        overlapping = ((distances - radii <= max_distance) & ~is_inside).nonzero()[0]
        overlapping = overlapping[distances[overlapping].argsort()]
        return nearby[is_inside], self._filter_balls(leaves, nearby[overlapping], rows)

    def _filter_balls(self, balls: _Balls, candidates: Ints, rows: Floats) -> Ints:
        """Test `candidates` against each of `rows`, because the bounding ball of a scattered group excludes little."""
        if len(candidates) <= MAX_UNFILTERED_BALLS:
            return candidates
        radii = balls.radii[candidates] + self._radius * BOUND_MARGIN
        return candidates[self._tree.is_within(radii, balls.centers.take(candidates, axis=0), rows).any(axis=1)]

    def is_within(self, points: Ints, others: Ints) -> Bools:
        """Return which of `others` are within the radius, with a row for each of `points`."""
        values = self._tree.values
        return self._tree.is_within(self._radius, values.take(points, axis=0), values.take(others, axis=0))

    def list_neighbors(self, progress: Progress) -> CsrNeighbors:
        """Return the neighbours of every point, itself excluded. Each pair is compared once."""
        pairs: list[Pairs] = []
        point_count = len(self._order)
        for start in range(0, point_count, self._group_size):
            progress(1 - (1 - start / point_count) ** 2)
            group = self._order[start : start + self._group_size]
            nearby = self.classify_leaves(group, is_active=self._leaves.starts + self.leaf_sizes > start)
            for others in iterate_chunks(self.get_points(np.concatenate(nearby)), 2 * CHUNK_SIZE):
                rows, columns = np.divmod(np.flatnonzero(self.is_within(group, others)), len(others))
                is_new = start + rows < self._ranks[others[columns]]
                first, second = group[rows[is_new]].astype(np.int32), others[columns[is_new]].astype(np.int32)
                pairs += (first, second), (second, first)
        return CsrNeighbors.from_pairs(np.arange(point_count), pairs, point_count)

    def find_dense_points(self, min_count: int) -> Bools:
        """Flag the points with `min_count` neighbours within `min_count` positions in the order. It misses some."""
        if min_count * self._tree.dimension > MAX_WINDOW_COST:
            return np.zeros(len(self._order), dtype=bool)
        counts = np.ones(len(self._order), dtype=np.int16)
        columns = self._tree.values.take(self._order, axis=0).T.copy()
        for chunk in split_into_chunks(len(counts), len(columns)):
            for shift in range(1, min_count + 1):
                shifted = columns[:, shift:][:, chunk]
                differences = shifted - columns[:, chunk][:, : shifted.shape[1]]
                within = self._tree.metric.compute_norm(differences.T) * BOUND_MARGIN <= self._radius
                counts[shift:][chunk] += within
                counts[:-shift][chunk] += within
        is_dense: Bools = counts[self._ranks] >= min_count
        return is_dense
