"""The coordinates that a run measures: in the file's own units, or standardized."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from visualizer.core.arrays import Bools, Floats, freeze_array
from visualizer.core.input_kind import InputKind
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet, compute_column_bounds
from visualizer.core.principal_components import EPSILON, PrincipalPlane

TINY_COLUMN = 1e-120
"""A column whose absolute values are all below this is multiplied by `PRESCALE` before it is standardized."""
PRESCALE = 2.0**680
"""It maps the range from 5e-324 to `TINY_COLUMN` into 1e-119 to 1e85."""


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """`values` is (the file's values × `prescale` − `shift`) / `scale`."""

    values: Floats
    columns: tuple[str, ...]
    shift: Floats
    scale: Floats
    standardized: bool
    prescale: Floats | float = field(default=1.0, kw_only=True)
    """For each column, an exact power of two that keeps its mean and variance from underflowing, or 1."""
    input_kind: InputKind = field(default=InputKind.POINTS, kw_only=True)
    """For `InputKind.DISTANCES`, `values` are MDS coordinates, which are drawn but never measured."""
    _cache: dict[str, Any] = field(default_factory=dict, repr=False)
    """Shared by the runs on the same points in the same units."""

    @classmethod
    def from_points(cls, points: PointSet, standardize: bool = False, ddof: int = 0) -> Self:
        """With `standardize`, divide each feature by its standard deviation, whose divisor is n − `ddof`."""
        raw, dimension = points.values, len(points.columns)
        standardize = standardize and points.distance_matrix is None
        cache = points.cache.setdefault((cls, standardize, standardize and ddof), {})
        if not standardize or len(raw) <= ddof:
            cache["bounds"] = points.bounds
            shift, scale = np.zeros(dimension), np.ones(dimension)
            return cls(raw, points.columns, shift, scale, False, cache, input_kind=points.input_kind)
        # The mean of equal values can be off by a rounding error, which the division would amplify.
        constant = np.equal(*points.bounds)
        prescale = np.where(~constant & (np.abs(points.bounds).max(axis=0) < TINY_COLUMN), PRESCALE, 1.0)
        raw = raw * prescale if (prescale != 1).any() else raw
        shift = np.where(constant, raw[0], raw.mean(axis=0))
        centered = raw - shift
        max_deviation = np.where(constant, 1.0, np.abs(centered).max(axis=0))
        relative_std = np.where(constant, 1.0, (centered / max_deviation).std(axis=0, ddof=ddof))
        scale = max_deviation * relative_std
        values = freeze_array(centered / scale)
        return cls(values, points.columns, shift, scale, True, cache, prescale=prescale, input_kind=points.input_kind)

    @property
    def dimension(self) -> int:
        return len(self.columns)

    @property
    def bounds(self) -> tuple[Floats, Floats]:
        """The minimum and the maximum of each feature."""
        return self.get_cached("bounds", lambda: compute_column_bounds(self.values))

    @property
    def constant_features(self) -> Bools:
        low, high = self.bounds
        constant: Bools = low == high
        return constant

    @property
    def _max_magnitudes(self) -> Floats:
        """The largest absolute value of each feature before centring, which determines its rounding error."""
        magnitudes: Floats = np.abs(np.array(self.bounds) + self.shift / self.scale).max(axis=0)
        return magnitudes

    @property
    def rounding_errors(self) -> Floats:
        """For each feature, a bound on the representation error of its values."""
        return np.where(self.constant_features, 0.0, self._max_magnitudes) * EPSILON / 2

    @property
    def principal_plane(self) -> PrincipalPlane:
        return self.get_cached("plane", lambda: PrincipalPlane.from_values(self.values, self.rounding_errors))

    def get_cached[T](self, key: str, compute: Callable[[], T]) -> T:
        """Return `compute()`, evaluated once for all runs on these points in these units."""
        if key not in self._cache:
            self._cache[key] = compute()
        value: T = self._cache[key]
        return value

    def from_file_units(self, rows: Floats) -> Floats:
        return (rows * self.prescale - self.shift) / self.scale

    def to_file_units(self, rows: Floats) -> Floats:
        return (rows * self.scale + self.shift) / self.prescale

    def get_tolerance(self, distance: Floats | float, metric: Metric) -> Floats:
        """Return a bound on the rounding error of `distance`: in floating point, 0.8 − 0.5 > 0.3."""
        slope, offset = self.get_tolerance_terms(metric)
        with np.errstate(over="ignore"):
            tolerance: Floats = np.minimum(slope * np.asarray(distance) + offset, np.asarray(distance) / 1e4)
        return tolerance

    def get_tolerance_terms(self, metric: Metric) -> tuple[float, float]:
        """Return the slope and the offset of the tolerance as a function of the distance."""
        # Subnormal values are spaced like the smallest normal one, and so have its rounding error.
        magnitudes = np.maximum(self._max_magnitudes, sys.float_info.min * self.prescale / self.scale)
        with np.errstate(over="ignore"):
            return 4 * EPSILON * self.dimension, 4 * EPSILON * float(metric.compute_norm(magnitudes))
