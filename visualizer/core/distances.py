"""The distances that an algorithm measures, independent of the coordinates at which its points are drawn."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
lazy import scipy

from visualizer.core.arrays import Floats, Ints
from visualizer.core.errors import InputError
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.limits import MAX_COORDINATE, MIN_SQUARABLE
from visualizer.core.messages import Message
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet
from visualizer.core.principal_components import EPSILON

MAX_RADIUS = MAX_COORDINATE * 1e10
"""Exceeds every distance, and does not overflow when it is squared."""
RESCALE_THRESHOLD = 1e-50


class Distances(ABC):
    """The distance between any two points, which are identified by their indices."""

    metric: Metric | None = None
    """The formula of the distances, if there is one."""
    planar_metric: Metric | None = None
    """The metric under which the canvas shows the true distances, if it does. Only then can a radius be drawn."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def compute_row(self, point: int, others: Ints | slice) -> Floats:
        """Return the distance from `point` to each of `others`."""

    @abstractmethod
    def compute_block(self, rows: Ints, columns: Ints) -> Floats:
        """Return the distance from each point of `rows` to each point of `columns`."""

    def bind_targets(self, targets: Ints) -> Callable[[int], Floats]:
        """Return `compute_row` for fixed `targets`. It is faster when it is called for many points."""
        return partial(self.compute_row, others=targets)

    @property
    @abstractmethod
    def tolerance_terms(self) -> tuple[float, float]:
        """The slope and the offset of the rounding error, as a function of the distance."""

    def get_tolerances(self, distances: Floats) -> Floats:
        """Return an upper bound on the rounding error of each of `distances`."""
        slope, offset = self.tolerance_terms
        return np.minimum(slope * distances + offset, distances / 1e4)

    def get_tolerance(self, distance: float) -> float:
        return float(self.get_tolerances(np.asarray(distance)))

    def pad_radius(self, radius: float) -> float:
        """Return `radius` plus its tolerance, so that a distance of exactly `radius` is within it."""
        radius = min(radius, MAX_RADIUS)
        return radius + self.get_tolerance(radius)

    def check_eps(self, eps: float) -> None:
        """Raise `InputError` if distances cannot be compared with `eps`."""
        return


class CoordinateDistances(Distances):
    """Distances under `metric` between the rows of `space`."""

    metric: Metric

    def __init__(self, space: FeatureSpace, metric: Metric) -> None:
        self.space, self.metric = space, metric
        self.planar_metric = metric if space.dimension <= 2 else None
        self.max_magnitude = float(np.abs(space.bounds).max())
        exponent = -math.frexp(self.max_magnitude)[1] if self.max_magnitude < RESCALE_THRESHOLD else 0
        self.scale = 2.0 ** min(exponent, 1000)
        """A power of two, and so an exact factor, that keeps the squares of tiny coordinates from underflowing."""
        self.scaled_values = space.values if self.scale == 1 else space.values * self.scale

    def __len__(self) -> int:
        return len(self.scaled_values)

    def compute_row(self, point: int, others: Ints | slice) -> Floats:
        return self.metric.compute_norm(self.scaled_values[others] - self.scaled_values[point]) / self.scale

    def compute_block(self, rows: Ints, columns: Ints) -> Floats:
        block = self.compute_pairwise(self.scaled_values.take(rows, axis=0), self.scaled_values.take(columns, axis=0))
        return block if self.scale == 1 else block / self.scale

    def bind_targets(self, targets: Ints) -> Callable[[int], Floats]:
        if self.scale != 1 or self.may_underflow:
            return super().bind_targets(targets)
        columns = self.scaled_values.take(targets, axis=0)
        return lambda point: self.compute_pairwise(self.scaled_values[point : point + 1], columns)[0]

    @cached_property
    def may_underflow(self) -> bool:
        """Whether two of `scaled_values` can differ by too little to be squared. Only `compute_row` is then exact."""
        magnitudes = np.abs(self.scaled_values)
        return bool(((magnitudes > 0) & (magnitudes < MIN_SQUARABLE / EPSILON)).any())

    @cached_property
    def tolerance_terms(self) -> tuple[float, float]:
        return self.space.get_tolerance_terms(self.metric)

    def compute_pairwise(self, rows: Floats, columns: Floats) -> Floats:
        """Return the distance from each vector of `rows` to each vector of `columns`, in their own units."""
        block: Floats = scipy.spatial.distance.cdist(rows, columns, self.metric.scipy_name)
        return block

    def scale_radius(self, radius: float) -> float:
        """Return `radius` in the units of `scaled_values`."""
        return min(radius * self.scale, MAX_RADIUS)

    def check_eps(self, eps: float) -> None:
        """Raise `InputError` if both `eps` and a gap between two coordinates underflow when squared."""
        if eps * self.scale >= MIN_SQUARABLE or self.metric is Metric.MANHATTAN:
            return
        gaps = np.diff(np.sort(self.scaled_values, axis=0), axis=0)
        if ((gaps > 0) & (gaps < MIN_SQUARABLE)).any():
            message = Message(
                "eps = {eps} is too small to be squared beside coordinates as large as {magnitude}. "
                "Use a larger eps, or the Manhattan metric.",
                eps=eps,
                magnitude=self.max_magnitude,
            )
            raise InputError(message)


class MatrixDistances(Distances):
    """Distances that are given as a symmetric `matrix`."""

    def __init__(self, matrix: Floats) -> None:
        self.matrix = matrix

    def __len__(self) -> int:
        return len(self.matrix)

    def compute_row(self, point: int, others: Ints | slice) -> Floats:
        return self.matrix[point, others].copy()

    def compute_block(self, rows: Ints, columns: Ints) -> Floats:
        return self.matrix[np.ix_(rows, columns)]

    @property
    def tolerance_terms(self) -> tuple[float, float]:
        """They cover a conversion from similarities, which are of size 1, and short sums of entries."""
        return 8 * EPSILON, 8 * EPSILON


def create_distances(points: PointSet, space: FeatureSpace, metric: Metric) -> Distances:
    """Return the matrix of `points` if they have one, and otherwise the distances under `metric` in `space`."""
    if points.distance_matrix is None:
        return CoordinateDistances(space, metric)
    return MatrixDistances(points.distance_matrix)
