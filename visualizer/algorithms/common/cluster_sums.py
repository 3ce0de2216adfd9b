"""Exact sums of each cluster's points, updated from the points that change cluster.

Running floating-point sums would drift, and a drifting mean breaks ties arbitrarily. So each value is split
into limbs of `LIMB_BITS` bits on a fixed grid. A million such limbs add up exactly, in any order.
"""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from visualizer.core.arrays import Floats, Ints
from visualizer.core.point_set import split_into_chunks

LIMB_BITS = 32


def get_binary_scale(values: Floats) -> float:
    """Return the smallest power of two above every absolute value. Division by it is exact."""
    return math.ldexp(1.0, math.frexp(max(values.max(), -values.min()))[1])


class ClusterSums:
    def __init__(self, values: Floats, k: int) -> None:
        self.sizes = np.zeros(k, dtype=np.intp)
        self._values = values
        self._scale = get_binary_scale(values)
        self._shape = shape = (k, values.shape[1])
        self._limb_sums: defaultdict[int, Floats] = defaultdict(lambda: np.zeros(shape))

    def add_points(self, indices: Ints, labels: Ints, previous_labels: Ints | None = None) -> None:
        """Add the points at `indices` to the clusters `labels`, and subtract them from `previous_labels`."""
        clusters = np.arange(len(self.sizes), dtype=labels.dtype)[:, None]
        for chunk in split_into_chunks(len(indices), max(self._shape)):
            signs = (labels[chunk] == clusters).view(np.int8)
            if previous_labels is not None:
                signs -= previous_labels[chunk] == clusters
            weights = signs.astype(np.float64)
            self.sizes = self.sizes + weights.sum(axis=1).astype(np.intp)
            for level, limb in enumerate(self._split_limbs(self._values.take(indices[chunk], axis=0))):
                self._limb_sums[level] += weights @ limb

    def remove_clusters(self, clusters: Ints) -> None:
        self.sizes = np.delete(self.sizes, clusters)
        self._shape = shape = (len(self.sizes), self._shape[1])
        remaining = {level: np.delete(sums, clusters, axis=0) for level, sums in self._limb_sums.items()}
        self._limb_sums = defaultdict(lambda: np.zeros(shape), remaining)

    def compute_means(self) -> Floats:
        """Return each cluster's mean, or zeros for an empty cluster."""
        counts, zeros = np.maximum(self.sizes, 1)[:, None], np.zeros(self._shape)
        estimate = sum(self._limb_sums.values(), zeros) / counts
        # Dividing the remainder too makes the mean of 0.1, 0.1 and 0.1 exactly 0.1.
        remainder = self._limb_sums.copy()
        for level, limb in enumerate(self._split_limbs(estimate)):
            remainder[level] = remainder[level] - counts * limb
        return estimate + sum(remainder.values(), zeros) / counts

    def _split_limbs(self, values: Floats) -> Iterator[Floats]:
        """Yield arrays that add up to `values`, the most significant first."""
        resolution = self._scale
        while values.any():
            resolution /= 2**LIMB_BITS
            offset = 1.5 * 2**52 * resolution  # adding it rounds to a multiple of `resolution`
            limb = (values + offset) - offset
            values = values - limb
            yield limb
