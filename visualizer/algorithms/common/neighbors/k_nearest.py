"""The k nearest neighbours of every point, with all the points that tie at the k-distance.

A point is not its own neighbour. Equal points form one group that is searched once, so duplicates cost nothing.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from visualizer.algorithms.common.neighbors.csr import concatenate_ranges
from visualizer.algorithms.common.neighbors.kd_tree import KdTree, iterate_chunks
from visualizer.core.arrays import Floats, Ints
from visualizer.core.distances import CoordinateDistances, Distances
from visualizer.core.errors import InputError
from visualizer.core.limits import MIN_SQUARABLE
from visualizer.core.messages import Message
from visualizer.core.metric import Metric

MAX_BLOCK_ENTRIES = 100_000
"""A block of this size fits the CPU cache."""
MAX_SCAN_ROWS, MAX_SCAN_ENTRIES = 256, 2**25
"""In high dimensions, each row of a block is compared with every group."""

UNDERFLOW_MESSAGE = Message(
    "Some distances are too small to be squared or inverted. Use smaller units, or standardize the features."
)


class NeighborBlock(NamedTuple):
    """The nearest groups of each of `groups`, as one row each, nearest first."""

    groups: Ints
    k_distances: Floats
    indices: Ints
    distances: Floats
    weights: Ints
    """How many neighbours each entry stands for: 0 beyond the k-distance, and one fewer for the row's own group."""


class KNearestSearch(ABC):
    def __init__(self, distances: Distances, point_groups: Ints, extent: float) -> None:
        self.distances, self.point_groups = distances, point_groups
        self.extent = extent
        """The largest range of a feature or, without coordinates, the largest distance."""
        self.group_sizes = np.bincount(point_groups).astype(np.int32)
        self._members = point_groups.argsort(kind="stable")
        self._member_offsets = self.group_sizes.cumsum() - self.group_sizes
        self._search_order: Ints = np.arange(len(self.group_sizes))
        self._max_block_rows = MAX_BLOCK_ENTRIES

    @abstractmethod
    def _query_nearest(self, groups: Ints, count: int) -> tuple[Floats, Ints]:
        """Return the distances and the indices of the `count` groups nearest to each of `groups`, nearest first."""

    def _check_precision(self, block: NeighborBlock) -> None:
        """Raise `InputError` if underflow may have decided a neighbourhood in `block`."""
        return

    def get_first_points(self, groups: Ints) -> Ints:
        return self._members[self._member_offsets[groups]]

    def iterate_blocks(self, k: int) -> Iterator[NeighborBlock]:
        """Yield every group once, in blocks of bounded size. `k` must be less than the number of points."""
        return self._search_groups(self._search_order, k, k + 2)  # itself, k others, and one that rules out a tie

    def query_point(self, point: int, k: int) -> tuple[Ints, Floats]:
        """Return the neighbours of `point` and their distances, nearest first, and ties in index order."""
        (block,) = self._search_groups(self.point_groups[[point]], k, k + 2)
        groups, distances = block.indices[block.weights > 0], block.distances[block.weights > 0]
        sizes = self.group_sizes[groups]
        ranks = np.append(0, (np.diff(distances) > self.distances.get_tolerances(distances[1:])).cumsum()).repeat(sizes)
        members = self._members[concatenate_ranges(self._member_offsets[groups], sizes)]
        order = (ranks * len(self.point_groups) + members).argsort(kind="stable")
        order = order[members[order] != point]
        return members[order], distances.repeat(sizes)[order]

    def _search_groups(self, groups: Ints, k: int, width: int) -> Iterator[NeighborBlock]:
        """Query `width` groups for each of `groups`, and twice as many wherever a tie may continue beyond them."""
        width = min(width, len(self.group_sizes))
        for chunk in iterate_chunks(groups, max(1, min(MAX_BLOCK_ENTRIES // width, self._max_block_rows))):
            distances, indices = self._query_nearest(chunk, width)
            weights = self.group_sizes.take(indices) - (indices == chunk[:, None])
            k_distances = distances[np.arange(len(chunk)), (weights.cumsum(axis=1, dtype=np.int32) >= k).argmax(axis=1)]
            is_within = distances <= (k_distances + self.distances.get_tolerances(k_distances))[:, None]
            weights *= is_within
            block = NeighborBlock(chunk, k_distances, indices.astype(np.int32), distances, weights)
            self._check_precision(block)
            if width < len(self.group_sizes) and (is_truncated := is_within[:, -1]).any():
                yield from self._search_groups(chunk[is_truncated], k, 2 * width)
                block = NeighborBlock._make(values[~is_truncated] for values in block)
            if len(block.groups):
                yield block


class _TreeSearch(KNearestSearch):
    def __init__(self, distances: CoordinateDistances) -> None:
        space = distances.space
        super().__init__(distances, _group_equal_rows(space.values), float(np.ptp(space.bounds, axis=0).max()))
        if (group_count := len(self.group_sizes)) < len(distances):
            distinct = replace(space, values=space.values[self.get_first_points(self._search_order)])
            distances = CoordinateDistances(distinct, distances.metric)
        self._tree = KdTree(distances)
        self._search_order = self._tree.leaf_order  # consecutive queries then find their nodes in the CPU cache
        if self._tree.is_high_dimensional:
            self._max_block_rows = min(MAX_SCAN_ROWS, MAX_SCAN_ENTRIES // group_count)

    def _query_nearest(self, groups: Ints, count: int) -> tuple[Floats, Ints]:
        distances, indices = self._tree.query_nearest(self._tree.values.take(groups, axis=0), count)
        distances /= self._tree.distances.scale
        return distances, indices

    def _check_precision(self, block: NeighborBlock) -> None:
        rows = np.flatnonzero(block.k_distances * self._tree.distances.scale < MIN_SQUARABLE)
        is_other_group = (block.indices[rows] != block.groups[rows, None]) & (block.weights[rows] > 0)
        if self._tree.metric is Metric.EUCLIDEAN and is_other_group.any():
            raise InputError(UNDERFLOW_MESSAGE)


class _MatrixSearch(KNearestSearch):
    """Each point is its own group: in a matrix, two points at distance 0 can differ in their other distances."""

    def __init__(self, distances: Distances) -> None:
        extent = max(distances.compute_row(point, slice(None)).max() for point in range(len(distances)))
        super().__init__(distances, np.arange(len(distances)), float(extent))

    def _query_nearest(self, groups: Ints, count: int) -> tuple[Floats, Ints]:
        rows = self.distances.compute_block(groups, self.point_groups)
        indices = rows.argsort(axis=1)[:, :count]
        return np.take_along_axis(rows, indices, axis=1), indices


def create_k_nearest_search(distances: Distances) -> KNearestSearch:
    return _TreeSearch(distances) if isinstance(distances, CoordinateDistances) else _MatrixSearch(distances)


def _group_equal_rows(values: Floats) -> Ints:
    """Return a group index for each row. If all rows differ, it is the row's own index."""
    if np.diff(np.sort(values[:, 0])).all():
        return np.arange(len(values))
    rows = np.add(values, 0.0, order="C")  # −0.0 becomes 0.0, so that equal rows have equal bytes
    distinct, groups = np.unique(rows.view(f"V{rows[0].nbytes}").ravel(), return_inverse=True)
    return groups if len(distinct) < len(values) else np.arange(len(values))
