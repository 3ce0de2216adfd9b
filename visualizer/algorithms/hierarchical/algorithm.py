"""Agglomerative clustering: merge the two closest clusters until one remains.

A cluster is known by its first row, and the distance matrix keeps the clusters in that order.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from visualizer.core.arrays import Floats, Ints
from visualizer.core.distances import Distances
from visualizer.core.progress import Progress, scale_progress

MAX_FULL_MATRIX_SIZE = 20
"""A step records the whole distance matrix if it has at most this many clusters."""
WINDOW_SIZE = 6
"""Otherwise it records this many first clusters, and the two that merge."""
BLOCK_SIZE = 2**16
COMPACTION_FRACTION = 0.55
"""The removed rows leave the matrix once only this fraction of its rows are clusters."""

type Pair = tuple[int, int]


class Linkage(StrEnum):
    SINGLE = "single"
    COMPLETE = "complete"
    AVERAGE = "average"
    WEIGHTED = "weighted"
    CENTROID = "centroid"
    MEDIAN = "median"
    WARD = "ward"

    @property
    def is_squared(self) -> bool:
        """Whether it measures between cluster centres, and so updates squared Euclidean distances."""
        return self in ("centroid", "median", "ward")

    def update_distance(self, ac: Any, bc: Any, ab: Any, size_a: float, size_b: float, size_c: Any) -> Any:
        """Return the distance from A ∪ B to C by the Lance–Williams formula. All are squared if `is_squared`."""
        size = size_a + size_b
        match self:
            case "single":
                return np.minimum(ac, bc)
            case "complete":
                return np.maximum(ac, bc)
            case "average":
                return size_a / size * ac + size_b / size * bc
            case "weighted":
                return (ac + bc) * 0.5
            case "centroid":
                return size_a / size * ac + size_b / size * bc - size_a * size_b / size**2 * ab
            case "median":
                return (ac + bc) * 0.5 - ab / 4
        return ((size_a + size_c) * ac + (size_b + size_c) * bc - size_c * ab) / (size + size_c)


class Merge(NamedTuple):
    """Clusters are given by their first rows. Distances are squared if `Linkage.is_squared`."""

    first: int
    second: int
    distance: float
    tied_pair: Pair | None
    """The next pair in row order that is equally close."""
    window_rows: list[int]
    window: Floats
    """The distances between `window_rows` before the merge. Only the part above the diagonal is valid."""


class CondensedMatrix:
    """The part of a distance matrix above its diagonal: entry (i, j) is at `values[offsets[i] + j]`."""

    def __init__(self, count: int, tails: Iterable[Floats], storage: Floats | None = None) -> None:
        """`tails` are the rows, right of the diagonal. They may come from a larger matrix in the same `storage`."""
        self.values = np.zeros(count * (count + 3) // 2) if storage is None else storage
        self.offsets = np.arange(count) * (2 * count - 3 - np.arange(count)) // 2
        """A removed row points to unused space at the end of `values`, where access stays in the CPU cache."""
        self.column_mask = np.zeros(count)
        """0 for each cluster, and infinity for a removed one."""
        self.row_bounds = np.full(count, np.inf)
        """A lower bound on the minimum of each row. It is made exact only when it is the smallest of all."""
        for row, tail in enumerate(tails):
            self.get_tail(row)[:], self.row_bounds[row] = tail, tail[tail.argmin()]

    def select_rows(self, rows: Ints) -> CondensedMatrix:
        """Return the matrix of `rows`, which overwrites this one."""
        offsets = self.offsets[rows[:-1]].tolist()
        tails = (self.values[offset:].take(rows[index:], mode="clip") for index, offset in enumerate(offsets, 1))
        return CondensedMatrix(len(rows), tails, self.values)

    def get_tail(self, row: int) -> Floats:
        """Return a view of the entries of `row` to the right of the diagonal."""
        offset = self.offsets.item(row)
        return self.values[offset + row + 1 : offset + len(self.offsets)]

    def get_row(self, row: int) -> Floats:
        """Return the distance from `row` to every cluster. The entries of itself and of removed ones are arbitrary."""
        return np.concatenate((self.values[row:].take(self.offsets[: row + 1], mode="clip"), self.get_tail(row)))

    def replace_pair(self, first: int, second: int, distances: Floats) -> None:
        """Remove the cluster `second`, and give `first` these `distances`."""
        self.offsets[second] = len(self.values) - len(self.offsets)
        self.column_mask[second] = self.row_bounds[second] = np.inf
        distances += self.column_mask
        self.values[first:][self.offsets[:first]] = distances[:first]
        self.get_tail(first)[:] = tail = distances[first + 1 :]
        self.row_bounds[first] = tail[tail.argmin()]
        np.minimum(self.row_bounds[:first], distances[:first], out=self.row_bounds[:first])

    def find_closest_pairs(self, max_margin: float, add_tolerance: Callable[[float], float]) -> list[Pair]:
        """Return the first two pairs in row order, or the only one, whose distance ties with the minimum."""
        bounds = self.row_bounds
        while True:
            row = int(bounds.argmin())
            tail = self.get_tail(row) + self.column_mask[row + 1 :]
            column = int(tail.argmin())
            if (minimum := tail.item(column)) == bounds[row]:
                break
            bounds[row] = minimum
        bounds[row] = tail[column] = np.inf
        runner_up, bounds[row] = min(bounds.item(bounds.argmin()), tail.item(tail.argmin())), minimum
        if runner_up > minimum + max_margin:
            return [(row, row + 1 + column)]
        limit, pairs = add_tolerance(minimum), list[Pair]()
        for row in map(int, (bounds <= limit).nonzero()[0]):
            tail = self.get_tail(row) + self.column_mask[row + 1 :]
            bounds[row] = tail[tail.argmin()]
            pairs += [(row, row + 1 + int(column)) for column in islice((tail <= limit).nonzero()[0], 2)]
            if len(pairs) > 1:
                break
        return pairs[:2]


def _iterate_tails(distances: Distances, is_squared: bool, progress: Progress) -> Iterator[Floats]:
    """Yield the distances from each point but the last to the points after it."""
    count, rows = len(distances), np.arange(len(distances))
    block_rows = max(BLOCK_SIZE // count, 16)
    for start in range(0, count - 1, block_rows):
        progress(1 - (1 - start / count) ** 2)
        block = distances.compute_block(rows[start : min(start + block_rows, count - 1)], rows[start:])
        for index, row in enumerate(np.square(block, out=block) if is_squared else block, 1):
            yield row[index:]


def merge_clusters(distances: Distances, linkage: Linkage, progress: Progress) -> list[Merge]:
    """Return the n − 1 merges in the textbook's order."""
    count, power = len(distances), 2 if linkage.is_squared else 1
    matrix = CondensedMatrix(count, _iterate_tails(distances, linkage.is_squared, scale_progress(progress, 0, 0.3)))
    clusters, first_rows, sizes, merges = list(range(count)), list(range(count)), np.ones(count), list[Merge]()

    @lru_cache(maxsize=64)
    def add_tolerance(value: float) -> float:
        distance = math.pow(value, 1 / power)
        return max(value, math.pow(distance + distances.get_tolerance(distance), power))

    # No linkage exceeds the diameter times √n. The margin at that distance spares most steps the exact one.
    max_value = math.pow(2 * distances.compute_row(0, slice(None)).max() * math.sqrt(count), power)
    max_margin = add_tolerance(max_value) - max_value
    while len(clusters) > 1:
        progress(0.3 + 0.7 * len(merges) / count)
        if len(clusters) < COMPACTION_FRACTION * len(sizes):
            matrix, sizes = matrix.select_rows(np.array(clusters)), sizes[clusters]
            first_rows, clusters = [first_rows[row] for row in clusters], list(range(len(clusters)))
        (a, b), *ties = matrix.find_closest_pairs(max_margin, add_tolerance)
        row_a, row_b = matrix.get_row(a), matrix.get_row(b)
        distance, tied_pair = row_a.item(b), (first_rows[ties[0][0]], first_rows[ties[0][1]]) if ties else None
        rows = sorted({a, b, *(clusters if len(clusters) <= MAX_FULL_MATRIX_SIZE else clusters[:WINDOW_SIZE])})
        indices = np.array(rows)
        window = matrix.values.take(np.add.outer(matrix.offsets[indices], indices))
        merges.append(Merge(first_rows[a], first_rows[b], distance, tied_pair, [first_rows[i] for i in rows], window))
        matrix.replace_pair(a, b, linkage.update_distance(row_a, row_b, distance, sizes.item(a), sizes.item(b), sizes))
        sizes[a] += sizes[b]
        del clusters[bisect_left(clusters, b)]
    return merges
