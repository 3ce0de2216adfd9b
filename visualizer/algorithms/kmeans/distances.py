"""Distances from points to centroids, and the search for the nearest one.

`_find_ties` is the definition. `NearestCentroidSearch` avoids it for most points, in two ways. A matrix product
with a bounded error decides every point that is not almost on a boundary. And a point is skipped until the
centroids have moved by more than the gap between its two smallest distances.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
lazy import scipy

from visualizer.core.arrays import Bools, Floats, Ints
from visualizer.core.feature_space import PRESCALE, TINY_COLUMN, FeatureSpace
from visualizer.core.formatting import count_distinguishing_digits, format_number
from visualizer.core.limits import MIN_SQUARABLE
from visualizer.core.metric import Metric
from visualizer.core.point_set import split_into_chunks
from visualizer.core.principal_components import EPSILON
from visualizer.core.progress import Progress


def scale_tiny_space(space: FeatureSpace, centroids: Floats) -> tuple[FeatureSpace, float]:
    """Return `space` times a factor, and that factor: 1, or an exact power of two if all squares could underflow."""
    if not 0 < np.abs(np.vstack([*space.bounds, centroids])).max() < TINY_COLUMN:
        return space, 1.0
    scaled = FeatureSpace(space.values * PRESCALE, space.columns, space.shift, space.scale, False, prescale=PRESCALE)
    return scaled, PRESCALE


def compute_distances(centroids: Floats, rows: Floats, metric: Metric) -> Floats:
    """Return a matrix with a row for each centroid. It uses differences, so it is accurate far from the origin."""
    distances: Floats = scipy.spatial.distance.cdist(centroids, rows, "minkowski", p=metric.minkowski_p)
    if distances.min() < MIN_SQUARABLE:  # cdist's squares may have underflowed
        centroid_indices, row_indices = np.nonzero(distances < MIN_SQUARABLE)
        distances[centroid_indices, row_indices] = metric.compute_norm(centroids[centroid_indices] - rows[row_indices])
    return distances


def compute_squared_errors(rows: Floats, centroids: Floats, labels: Ints) -> Floats:
    """Return the squared Euclidean distance from each row to its centroid."""
    errors, ones = np.empty(len(rows)), np.ones(rows.shape[1])
    for chunk in split_into_chunks(*rows.shape):
        errors[chunk] = (rows[chunk] - centroids.take(labels[chunk], axis=0)) ** 2 @ ones
    return errors


def find_farthest_points(space: FeatureSpace, centroids: Floats, labels: Ints, count: int) -> Ints:
    """Return the `count` points farthest from their own centroids. A tie goes to the lower index."""
    offsets = (space.values[chunk] - centroids[labels[chunk]] for chunk in split_into_chunks(*space.values.shape))
    distances = np.concatenate([Metric.EUCLIDEAN.compute_norm(chunk) for chunk in offsets])
    indices = np.empty(count, dtype=np.intp)
    for rank in range(count):
        maximum = distances.max()
        indices[rank] = np.argmax(distances >= maximum - space.get_tolerance(maximum, Metric.EUCLIDEAN))
        distances[indices[rank]] = -np.inf
    return indices


def _find_ties(distances: Floats, space: FeatureSpace, metric: Metric) -> Bools:
    """Return which `distances` are within a rounding error of the minimum of their column."""
    minimum = distances.min(axis=0)
    is_nearest: Bools = distances - minimum <= space.get_tolerance(minimum, metric)
    return is_nearest


@dataclass(frozen=True, eq=False)
class CentroidDistances:
    """One point's distance to each centroid."""

    centroids: Floats
    distances: Floats
    """Tied distances are made equal, so that they print alike."""
    ranking: list[int]
    """The centroid indices by distance. The point is assigned to the first."""
    nearest_count: int

    @classmethod
    def from_point(cls, space: FeatureSpace, point_index: int, centroids: Floats, metric: Metric) -> Self:
        column = compute_distances(centroids, space.values[point_index : point_index + 1], metric)
        is_nearest = _find_ties(column, space, metric)[:, 0]
        distances = np.where(is_nearest, column.min(), column[:, 0])
        return cls(centroids, distances, np.argsort(distances, kind="stable").tolist(), int(is_nearest.sum()))

    @property
    def tied_indices(self) -> list[int]:
        """The nearest centroids, or none if there is only one."""
        return self.ranking[: self.nearest_count] if self.nearest_count > 1 else []

    def count_digits(self, power: int = 1) -> int:
        """Return how many digits distinguish the smallest distance from the next, both raised to `power`."""
        if self.nearest_count == len(self.ranking):
            return 4
        first, second = self.distances[[self.ranking[0], self.ranking[self.nearest_count]]] ** power
        return count_distinguishing_digits(first, second)

    def format_distance(self, centroid_index: int) -> str:
        return format_number(self.distances[centroid_index], self.count_digits())


class NearestCentroidSearch:
    """Tracks the centroids of one run across its iterations."""

    def __init__(self, space: FeatureSpace, centroids: Floats, metric: Metric) -> None:
        self._space, self._metric, self._centroids = space, metric, centroids
        low, high = space.bounds
        self._center = (low + high) / 2
        self._centered = space.values - self._center
        self._squared_norms = np.einsum("ij,ij->i", self._centered, self._centered)
        self._radius = float(np.sqrt(self._squared_norms.max()))
        # No centroid leaves the bounding box of the points and the initial centroids.
        diameter = float(metric.compute_norm(np.ptp(np.vstack([low, high, centroids]), axis=0)))
        self._tolerance = 2 * float(space.get_tolerance(diameter, metric))
        self._total_shift = 0.0
        self._expiry_shifts = np.zeros(len(space.values))

    def find_nearest(self, centroids: Floats, progress: Progress) -> tuple[Ints, Ints, Ints]:
        """Return the points whose nearest centroid may have changed, that centroid for each, and the tied points."""
        # A gap shrinks by at most the shifts of two centroids: the nearest and the second nearest.
        self._total_shift += np.sort(self._metric.compute_norm(centroids - self._centroids))[-2:].sum()
        self._centroids = centroids
        indices = np.flatnonzero(self._expiry_shifts <= self._total_shift * (1 + 1e-9))
        nearest = np.empty(len(indices), dtype=np.int8)
        is_tied = np.zeros(len(indices), dtype=np.bool_)
        for chunk in split_into_chunks(len(indices), max(centroids.shape)):
            progress(chunk.start / len(indices))
            nearest[chunk], gaps = self._estimate_nearest(indices[chunk])
            self._expiry_shifts[indices[chunk]] = self._total_shift + gaps
            if len(uncertain := chunk.start + np.flatnonzero(gaps <= 0)):
                distances = compute_distances(centroids, self._space.values[indices[uncertain]], self._metric)
                ties = _find_ties(distances, self._space, self._metric)
                nearest[uncertain], is_tied[uncertain] = ties.argmax(axis=0), ties.sum(axis=0) > 1
        return indices, nearest, indices[is_tied]

    def _estimate_nearest(self, indices: Ints) -> tuple[Ints, Floats]:
        """Return the apparently nearest centroids, and a lower bound on each one's gap to a tie."""
        if self._metric is Metric.MANHATTAN:
            distances = compute_distances(self._centroids, self._space.values.take(indices, axis=0), self._metric)
            nearest, first, second = _find_two_smallest(distances)
            return nearest, second - first - self._tolerance
        # |x − c|² = |x|² − 2 x·c + |c|², and |x|² is the same for every centroid.
        centered = self._centroids - self._center
        centroid_norms = np.einsum("ij,ij->i", centered, centered)
        partial_sums = (-2 * centered) @ self._centered.take(indices, axis=0).T
        partial_sums += centroid_norms[:, None]
        nearest, first, second = _find_two_smallest(partial_sums)
        error_bound = 2 * (self._space.dimension + 4) * EPSILON * (self._radius + np.sqrt(centroid_norms.max())) ** 2
        error_bound += np.finfo(np.float64).tiny
        point_norms = self._squared_norms.take(indices)
        first += point_norms + error_bound
        second += point_norms - error_bound
        return nearest, np.sqrt(np.maximum(second, 0)) - np.sqrt(np.maximum(first, 0)) - self._tolerance


def _find_two_smallest(matrix: Floats) -> tuple[Ints, Floats, Floats]:
    """Return, for each column, the row of its minimum, that minimum and the next value. It overwrites `matrix`."""
    row_count, column_count = matrix.shape
    first = matrix.min(axis=0)
    rows = ((matrix == first) * np.arange(row_count, dtype=np.int8)[:, None]).max(axis=0)  # argmin is far slower
    matrix.reshape(-1)[rows.astype(np.intp) * column_count + np.arange(column_count)] = np.inf
    return rows, first, matrix.min(axis=0)
