"""A k-d tree, with a linear scan where that is faster. Vectors and radii are in the units of `scaled_values`."""

import math
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
lazy import scipy

from visualizer.algorithms.common.neighbors.csr import CsrNeighbors
from visualizer.algorithms.common.neighbors.matrix_product import estimate_within
from visualizer.core.arrays import Bools, Floats, Ints
from visualizer.core.distances import CoordinateDistances
from visualizer.core.metric import Metric
from visualizer.core.progress import Progress

BOUND_MARGIN = 1 + 1e-9
"""Loosens a distance bound, so that rounding errors never decide what it includes or excludes."""
MAX_TREE_DIMENSION = 8
"""In higher dimensions, a k-d tree query examines most of the points."""
PARTITION_SIZE = 2**16
"""The number of points whose pairs are listed at once, which bounds the memory."""
CHUNK_SIZE = 1024
"""The number of columns in a block of distances that fits the CPU cache."""
PRODUCT_OVERHEAD, MIN_PRODUCT_SAVING = 8, 200_000
"""A matrix product is faster only for a large block in more than three dimensions."""
MIN_PROBES, MAX_PROBES = 32, 256
THREAD_COUNT = 2
"""Each thread holds the pairs of one partition, so more would take more memory."""
THREAD_NICENESS = 5


class KdTree:
    def __init__(self, distances: CoordinateDistances) -> None:
        self.distances, self.metric, self.values = distances, distances.metric, distances.scaled_values
        self.dimension = distances.space.dimension
        self.is_high_dimensional = self.dimension > MAX_TREE_DIMENSION
        self.scipy_tree = _build_tree(self.values)
        self.leaf_order: Ints = self.scipy_tree.indices
        """The points leaf by leaf, so that consecutive points are usually close."""

    def __len__(self) -> int:
        return len(self.values)

    def is_within(self, radius: float | Floats, rows: Floats, columns: Floats) -> Bools:
        """Return which `columns` are within `radius` of each of `rows`. Each row may have its own radius."""
        block_size = (len(rows) - PRODUCT_OVERHEAD) * max(len(columns) - PRODUCT_OVERHEAD, 0)
        if block_size * max(self.dimension - 3, 0) < MIN_PRODUCT_SAVING or self.metric is Metric.MANHATTAN:
            return self._is_exactly_within(radius, rows, columns)
        radii = np.full(len(rows), radius)
        within, uncertain = estimate_within(radii, rows, columns)
        if uncertain.any():
            i, j = np.flatnonzero(uncertain.any(axis=1)), np.flatnonzero(uncertain.any(axis=0))
            within[i[:, None], j] = self._is_exactly_within(radii[i], rows[i], columns[j])
        return within

    def _is_exactly_within(self, radius: float | Floats, rows: Floats, columns: Floats) -> Bools:
        """Compare Euclidean distances by their squares, as SciPy's tree does, so that both agree."""
        radii = np.reshape(radius, (-1, 1))
        if self.metric is Metric.MANHATTAN:
            return self.distances.compute_pairwise(rows, columns) <= radii
        within: Bools = scipy.spatial.distance.cdist(rows, columns, "sqeuclidean") <= radii * radii
        return within

    def _scan_points(self, radius: float | Floats, rows: Floats) -> Iterator[Bools]:
        return (self.is_within(radius, rows, columns) for columns in iterate_chunks(self.values))

    def count_neighbors(self, radius: float, rows: Floats) -> int:
        """Return the sum of the neighbourhood sizes of `rows`."""
        if self.is_high_dimensional:
            return sum(int(np.count_nonzero(within)) for within in self._scan_points(radius, rows))
        return int(np.sum(self.scipy_tree.query_ball_point(rows, radius, self.metric.minkowski_p, return_length=True)))

    def is_mean_count_at_most(self, radius: float, limit: float) -> bool:
        """Estimate from probes that are evenly spaced in `leaf_order`, and so sample every dense region."""
        stride, batch_count = min(len(self) // MAX_PROBES, MAX_PROBES), 8
        if self.is_high_dimensional:  # each batch, and each probe, costs a pass over all the points
            stride, batch_count = max(len(self) // MAX_PROBES, min(len(self) // MIN_PROBES, MAX_PROBES)), 1
        probes = self.values[self.leaf_order[:: max(1, stride)]]
        totals = accumulate(self.count_neighbors(radius, batch) for batch in np.array_split(probes, batch_count))
        return all(total <= limit * len(probes) for total in totals)

    def query_k_distances(self, rows: Floats, k: int) -> Floats:
        """Return the distance from each of `rows` to its `k`-th nearest point."""
        if not self.is_high_dimensional:
            workers = THREAD_COUNT if len(rows) > CHUNK_SIZE else 1
            distances: Floats = self.scipy_tree.query(rows, [k], p=self.metric.minkowski_p, workers=workers)[0][:, 0]
            return distances
        return self.query_nearest(rows, k)[0][:, -1]

    def query_nearest(self, rows: Floats, k: int) -> tuple[Floats, Ints]:
        """Return the distances and the indices of the `k` points nearest to each of `rows`, nearest first."""
        if not self.is_high_dimensional:
            workers = THREAD_COUNT if len(rows) > CHUNK_SIZE else 1
            distances, indices = self.scipy_tree.query(rows, k, p=self.metric.minkowski_p, workers=workers)
            return distances.reshape(-1, k), indices.reshape(-1, k)
        # The k-distance within a sample is an upper bound on the k-distance within all the points.
        sample = self.values[self.leaf_order[:: math.isqrt(len(self) // k)]]
        bounds = np.partition(self.distances.compute_pairwise(rows, sample), k - 1)[:, k - 1] * BOUND_MARGIN
        distances, indices = np.empty((len(rows), k)), np.empty((len(rows), k), dtype=np.intp)
        for row, within in enumerate(np.hstack(list(self._scan_points(bounds, rows)))):
            candidates = np.flatnonzero(within)
            exact = self.distances.compute_pairwise(rows[row, None], self.values.take(candidates, axis=0))[0]
            nearest = np.argpartition(exact, k - 1)[:k]
            nearest = nearest[exact[nearest].argsort()]
            distances[row], indices[row] = exact[nearest], candidates[nearest]
        return distances, indices

    def list_neighbors(self, radius: float, progress: Progress) -> Iterator[CsrNeighbors]:
        """Yield the neighbours of every point, itself excluded, one partition at a time."""
        partitions, power = self._partitions, self.metric.minkowski_p

        def list_partition(partition: tuple[Ints, Any]) -> CsrNeighbors:
            return CsrNeighbors.from_pairs(partition[0], find_pairs(*partition), len(self))

        def find_pairs(points: Ints, tree: Any) -> list[tuple[Ints, Ints]]:
            internal = tree.query_pairs(radius, power, output_type="ndarray").astype(np.int32)
            indices = internal if len(partitions) == 1 else points[internal]
            pairs = [(internal[:, 0], indices[:, 1]), (internal[:, 1], indices[:, 0])]
            for other_points, other_tree in partitions:
                if other_tree is not tree:
                    external = tree.sparse_distance_matrix(other_tree, radius, power, output_type="ndarray")
                    pairs.append((external["i"].astype(np.int32), other_points[external["j"]]))
            return pairs

        for done_count, lists in enumerate(_map_on_threads(list_partition, partitions)):
            progress(done_count / len(partitions))
            yield lists

    @cached_property
    def _partitions(self) -> list[tuple[Ints, Any]]:
        """Spatial regions of at most `PARTITION_SIZE` points, each with its own tree."""
        if len(self) <= PARTITION_SIZE:
            return [(np.arange(len(self)), self.scipy_tree)]
        regions = np.array_split(self.leaf_order.astype(np.int32), math.ceil(len(self) / PARTITION_SIZE))
        trees = _map_on_threads(lambda points: _build_tree(self.values.take(points, axis=0)), regions)
        return list(zip(regions, trees, strict=True))


def iterate_chunks[ArrayT: (Ints, Floats)](array: ArrayT, size: int = CHUNK_SIZE) -> Iterator[ArrayT]:
    return (array[start : start + size] for start in range(0, len(array), size))


def _build_tree(rows: Floats) -> Any:
    return scipy.spatial.cKDTree(rows, balanced_tree=False)


def _map_on_threads[Item, Result](function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """SciPy releases the GIL while it builds or searches a tree."""
    if len(items) == 1:
        yield function(items[0])
        return
    with ThreadPoolExecutor(THREAD_COUNT, initializer=_reduce_thread_priority) as executor:
        yield from executor.map(function, items)


def _reduce_thread_priority() -> None:
    """On two cores, these threads would starve the GUI thread. Niceness is per thread only on Linux."""
    if sys.platform == "linux":
        os.nice(THREAD_NICENESS)
