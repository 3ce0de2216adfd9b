"""A `QueueSearch` in bounded memory.

Storing every neighbourhood takes up to n² entries, so only the small ones are stored. A dense core point is queried
when it nears the front of the queue, in a batch with those behind it, and only against the points in no cluster.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from visualizer.algorithms.common.neighbors.ball_index import BallIndex
from visualizer.algorithms.common.neighbors.csr import CsrNeighbors, Pairs, concatenate_ranges
from visualizer.algorithms.common.neighbors.kd_tree import KdTree, iterate_chunks
from visualizer.core.arrays import Bools, Ints
from visualizer.core.progress import Progress, scale_progress

MAX_STORED_MEAN_2D, MAX_STORED_MEAN = 90, 128
"""Up to this mean size, all neighbourhoods are stored. Repeating a query costs more above two dimensions."""
MAX_STORED_TOTAL = 45_000_000
"""Listing takes up to 20 bytes for each neighbour, and a million points must stay well under 2 GB."""
MIN_DENSE_COUNT_2D, MIN_DENSE_COUNT = 56, 16
"""A neighbourhood smaller than this is stored, because a second query would cost more."""
MAX_TREE_LISTING_DIMENSION = 6
"""Up to this dimension, `KdTree` lists the neighbours faster than `BallIndex`."""
BATCH_OVERHEAD = 2000
"""Setting up a batch takes as long as iterating over this many neighbours."""
MAX_BATCH_SIZE = 4096
PROGRESS_INTERVAL = 512


class BatchedSearch:
    def __init__(self, tree: KdTree, radius: float, min_samples: int, in_cluster: bytearray, progress: Progress):
        self._tree, self._radius, self._in_cluster = tree, radius, np.frombuffer(in_cluster, dtype=bool)
        point_count, is_planar = len(tree), tree.dimension <= 2
        max_mean = min(MAX_STORED_MEAN_2D if is_planar else MAX_STORED_MEAN, MAX_STORED_TOTAL // point_count)
        self._dense_count = min(max_mean, MIN_DENSE_COUNT_2D) if is_planar else MIN_DENSE_COUNT
        """The count at which counting a core point's neighbours stops."""
        self.is_core: Bools = np.zeros(point_count, dtype=bool)
        self._is_dense: Bools = np.zeros(point_count, dtype=bool)
        """Flags the core points whose neighbours are not stored."""
        progress(0)
        self._index_progress = scale_progress(progress, 0, 0.05)
        if min_samples > point_count:
            self._store_lists([])
        elif tree.is_mean_count_at_most(radius, max_mean):
            self._store_all_lists(min_samples, scale_progress(progress, 0.05, 0.5))
        else:
            self._store_short_lists(min_samples, scale_progress(progress, 0.05, 0.5))
        self._progress = scale_progress(progress, 0.5, 1)
        self._progress(0)
        self._dequeued_count = 0
        self._min_batch_size = BATCH_OVERHEAD * point_count // (len(self._stored) + point_count)
        # Python indexes bytes and memoryviews much faster than arrays.
        is_dense = self._is_dense.tobytes() if self._is_dense.any() else None
        self._buffers = is_dense, self._stored.data, self._starts.data, self._ends.data

    @cached_property
    def _balls(self) -> BallIndex:
        return BallIndex(self._tree, self._radius, self._index_progress)

    @cached_property
    def _is_leaf_active(self) -> Bools:
        """Flags the leaves that may still contain a point in no cluster."""
        return np.ones(len(self._balls.leaf_sizes), dtype=bool)

    @cached_property
    def _first_positions(self) -> Ints:
        """Each point's first core neighbour, as a position in the batch. It then joins, so no reset is needed."""
        return np.full(len(self.is_core), MAX_BATCH_SIZE)

    def _store_lists(self, partitions: Iterable[CsrNeighbors]) -> None:
        stored: list[Ints] = [np.empty(0, dtype=np.int32)]
        self._starts, self._ends = np.zeros((2, len(self.is_core)), dtype=np.int64)
        for points, indices, offsets in partitions:
            offsets = offsets + sum(map(len, stored))
            self._starts[points], self._ends[points] = offsets[:-1], offsets[1:]
            stored.append(indices)
        self._stored = np.concatenate(stored)

    def _store_all_lists(self, min_samples: int, progress: Progress) -> None:
        if self._tree.dimension <= MAX_TREE_LISTING_DIMENSION:
            self._store_lists(self._tree.list_neighbors(self._radius, progress))
        else:
            self._store_lists([self._balls.list_neighbors(progress)])
        self.is_core = self._ends - self._starts + 1 >= min_samples

    def _store_short_lists(self, min_samples: int, progress: Progress) -> None:
        self._is_dense = self._balls.find_dense_points(max(min_samples, MIN_DENSE_COUNT))
        self.is_core = self._is_dense.copy()
        undecided = np.flatnonzero(~self._is_dense)
        pairs: list[Pairs] = []
        done_count = 0
        for positions in self._balls.group_points(undecided):
            progress(done_count / len(undecided))
            done_count += len(positions)
            pairs += self._classify_points(undecided[positions], min_samples)
        self._store_lists([CsrNeighbors.from_pairs(np.arange(len(self.is_core)), pairs, len(self.is_core))])

    def _classify_points(self, group: Ints, min_samples: int) -> list[Pairs]:
        """Set `is_core` and `_is_dense` for `group`, and return the neighbours of its points that are not dense."""
        balls = self._balls
        inside, overlapping = balls.classify_leaves(group, self._is_leaf_active)
        inside_count = balls.leaf_sizes[inside].sum()
        if inside_count + balls.leaf_sizes[overlapping].sum() < min_samples:
            return []
        counts = np.full(len(group), inside_count)
        found = []
        threshold = min_samples if inside_count else max(min_samples, self._dense_count)
        for others in iterate_chunks(balls.get_points(overlapping)):
            pending = np.flatnonzero(counts < threshold)
            if not len(pending):
                break
            within = balls.is_within(group[pending], others)
            counts[pending] += within.view(np.uint8).sum(axis=1, dtype=np.uint16)
            if not inside_count:
                sparse = np.flatnonzero(counts[pending] < self._dense_count)
                rows, columns = np.divmod(np.flatnonzero(within[sparse]), len(others))
                found.append((group[pending[sparse[rows]]], others[columns]))
        self.is_core[group] = counts >= min_samples
        self._is_dense[group] = counts >= threshold
        return [tuple(np.array(pairs, dtype=np.int32)[:, ~self._is_dense[pairs[0]]]) for pairs in found]

    def iterate_queue(self, queue: list[int]) -> Iterator[tuple[int, Iterable[int]]]:
        is_dense, stored, starts, ends = self._buffers
        front = 0
        while batch := queue[front : front + MAX_BATCH_SIZE]:
            if (size := len(batch)) < self._min_batch_size and not (is_dense and any(map(is_dense.__getitem__, batch))):
                for point in batch:
                    yield point, stored[starts[point] : ends[point]]
            else:
                yield from zip(batch, self._query_batch(np.array(batch)), strict=True)
            front += size
            self._dequeued_count += size
            if self._dequeued_count % PROGRESS_INTERVAL < size:
                self._progress(self._dequeued_count / len(starts))

    def _query_batch(self, batch: Ints) -> Iterable[list[int]]:
        """Return, for each point of `batch`, the points in no cluster whose first core neighbour it is."""
        first_positions, dense_positions = self._first_positions, np.flatnonzero(self._is_dense[batch])
        found = [self._query_stored(batch) if len(dense_positions) < len(batch) else batch[:0]]
        if len(dense_positions):
            found += self._query_dense(batch, dense_positions)
        joining = np.concatenate(found)
        lists = CsrNeighbors.from_pairs(batch, [(first_positions[joining], joining)], len(first_positions))
        offsets = lists.offsets.tolist()
        return map(lists.indices.tolist().__getitem__, map(slice, offsets, offsets[1:], strict=False))

    def _query_stored(self, batch: Ints) -> Ints:
        """Return the points in no cluster that are in the stored lists of the core points of `batch`."""
        first_positions, starts = self._first_positions, self._starts[batch]
        sizes = (self._ends[batch] - starts) * self.is_core[batch]
        others = self._stored.take(concatenate_ranges(starts, sizes))
        unassigned = np.flatnonzero(~self._in_cluster.take(others))
        others, positions = others[unassigned], np.arange(len(batch)).repeat(sizes)[unassigned]
        np.minimum.at(first_positions, others, positions)
        joining: Ints = others[first_positions[others] == positions]
        return joining

    def _query_dense(self, batch: Ints, dense_positions: Ints) -> Iterator[Ints]:
        """Yield the further points in no cluster that are neighbours of the dense points of `batch`."""
        first_positions, balls = self._first_positions, self._balls
        for group in balls.group_points(batch[dense_positions]):
            self._progress(self._dequeued_count / len(first_positions))
            positions = dense_positions[group]
            leaves = np.concatenate(balls.classify_leaves(batch[positions], self._is_leaf_active))
            unassigned = balls.get_points(leaves)
            unassigned = unassigned[~self._in_cluster[unassigned]]
            self._is_leaf_active[leaves] = False
            self._is_leaf_active[balls.point_leaves[unassigned]] = True
            for others in iterate_chunks(unassigned[first_positions[unassigned] > positions[0]]):
                within = balls.is_within(others, batch[positions])
                first_columns = within.argmax(axis=1)
                has_neighbor = within[:, 0] | (first_columns > 0)
                others, earliest = others[has_neighbor], positions[first_columns[has_neighbor]]
                yield others[first_positions[others] == MAX_BATCH_SIZE]
                first_positions[others] = np.minimum(first_positions[others], earliest)
