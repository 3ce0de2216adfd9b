"""The supported distance metrics."""

from enum import StrEnum

import numpy as np

from visualizer.core.arrays import Floats
from visualizer.core.limits import MIN_SQUARABLE


class Metric(StrEnum):
    EUCLIDEAN = "euclidean"
    MANHATTAN = "manhattan"

    @property
    def minkowski_p(self) -> int:
        return 2 if self is Metric.EUCLIDEAN else 1

    @property
    def scipy_name(self) -> str:
        return "euclidean" if self is Metric.EUCLIDEAN else "cityblock"

    def compute_norm(self, vectors: Floats) -> Floats:
        """Return the norm of each of `vectors` along the last axis, without underflow."""
        lengths: Floats = np.linalg.norm(vectors, ord=self.minkowski_p, axis=-1)
        if self is Metric.EUCLIDEAN and (may_underflow := lengths < MIN_SQUARABLE).any():
            lengths = np.array(lengths)
            lengths[may_underflow] = np.hypot.reduce(vectors[may_underflow], axis=-1, initial=0.0)
        return lengths[()]
