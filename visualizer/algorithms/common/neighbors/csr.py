"""Neighbour lists in compressed sparse row (CSR) form."""

from typing import NamedTuple, Self

import numpy as np

from visualizer.core.arrays import Ints

Pairs = tuple[Ints, Ints]
"""Parallel arrays: the number of a list, and one entry of that list."""


class CsrNeighbors(NamedTuple):
    points: Ints
    """The point that each list belongs to."""
    indices: Ints
    """The concatenated lists, each in index order."""
    offsets: Ints
    """List i is `indices[offsets[i] : offsets[i + 1]]`."""

    @classmethod
    def from_pairs(cls, points: Ints, pairs: list[Pairs], point_count: int) -> Self:
        """Pack each pair into one integer, and sort. Entries are below `point_count`.

        `pairs` is emptied meanwhile, so that they are not in memory twice.
        """
        bit_count = point_count.bit_length()
        dtype = np.int32 if len(points) << bit_count < 2**31 else np.int64  # int32 sorts much faster
        packed: Ints = np.empty(sum(len(rows) for rows, _ in pairs), dtype=dtype)
        end = 0
        while pairs:
            rows, entries = pairs.pop()
            start, end = end, end + len(rows)
            np.left_shift(rows, bit_count, out=packed[start:end], dtype=dtype)
            packed[start:end] |= entries
        packed.sort()
        offsets = packed.searchsorted(np.arange(len(points) + 1, dtype=packed.dtype) << bit_count)
        indices = packed.astype(np.int32, copy=False)
        indices &= (1 << bit_count) - 1
        return cls(points, indices, offsets)


def concatenate_ranges(starts: Ints, sizes: Ints) -> Ints:
    """Return the concatenation of `range(start, start + size)` for each of `starts` and `sizes`."""
    indices: Ints = (starts - sizes.cumsum() + sizes).repeat(sizes)
    indices += np.arange(len(indices))
    return indices
