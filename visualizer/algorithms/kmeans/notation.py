"""How calculations write numbers: as decimals, or as fractions with squared distances."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from visualizer.algorithms.common.calculation import (
    MAX_TERMS,
    format_distance,
    format_distance_terms,
    format_operand,
    format_series,
)
from visualizer.algorithms.kmeans.algorithm import KMeansResult
from visualizer.core.arrays import Floats
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.formatting import (
    MINUS,
    TRUSTED_DIGITS,
    NumberText,
    format_integer,
    format_number,
    format_parameter,
    format_result,
    get_equality_sign,
)
from visualizer.core.metric import Metric
from visualizer.model.frame import View

DEFAULT_DIGITS = 4
MAX_DENOMINATOR = 10_000


def count_coordinate_digits(space: FeatureSpace) -> int:
    """Return the significant digits for coordinates. Points far from the origin need more to differ."""
    low, high = space.bounds
    relative_offset = (abs(low + high)[low < high] / (high - low)[low < high]).max(initial=1.0)
    return min(DEFAULT_DIGITS + int(math.log10(relative_offset)), TRUSTED_DIGITS)


@dataclass(frozen=True)
class Notation:
    metric: Metric
    fractions: bool
    digits: int
    """For coordinates."""

    @classmethod
    def from_view(cls, result: KMeansResult, view: View) -> Self:
        return cls(result.metric, view.options.get("fractions", False), count_coordinate_digits(result.space))

    @property
    def power(self) -> int:
        """The exponent of displayed distances."""
        return self.metric.minkowski_p if self.fractions else 1

    def format_centroid(self, row: Floats) -> str:
        texts = (self._format_exact(value) or format_parameter(value, self.digits) for value in row[:MAX_TERMS])
        return f"({format_series(texts, len(row), ', ')})"

    def format_distance(self, point: Floats, centroid: Floats, distance: float, digits: int) -> str:
        exact = _compute_exact_distance(point, centroid, self.power) if self.fractions else None
        return format_number(distance**self.power, digits) if exact is None else _format_fraction(exact)

    def derive_distance(self, point: Floats, centroid: Floats, digits: int) -> str:
        digits = max(digits, self.digits)
        if not self.fractions:
            return format_distance(point, centroid, self.metric, digits)
        differences = []
        for first, second in zip(point[:MAX_TERMS], centroid[:MAX_TERMS], strict=True):
            operand = self._format_exact(second) or format_number(second, digits + 2)
            differences.append(
                f"{format_number(first, digits + 2)} {MINUS} {f'({operand})' if second < 0 else operand}"
            )
        terms = format_distance_terms(differences, len(point), self.metric)
        value = float(self.metric.compute_norm(point - centroid)) ** self.power
        return f"{terms} {_format_result(value, _compute_exact_distance(point, centroid, self.power), digits)}"

    def derive_mean(self, first_terms: Floats, count: int, mean: float) -> str:
        """Return "(2 + 5 + 4) / 3 ≈ 3.667", or "11 / 3 ≈ 3.667" if `first_terms` is empty."""
        if not len(first_terms) or count == 1:
            numerator = format_number(mean * count, self.digits + 2)
        else:
            numerator = f"({format_series((format_operand(term, self.digits + 2) for term in first_terms), count)})"
        exact = _to_fraction(mean) if self.fractions else None
        return f"{numerator} / {format_integer(count)} {_format_result(mean, exact, self.digits)}"

    def derive_sse(self, rows: Floats, centroids: Floats, sse: float) -> str:
        """Return the sum of the squared Euclidean distances from each of `rows` to the same row of `centroids`."""
        pairs = zip(rows, centroids, strict=True) if self.fractions else ()
        exact = [term for row, centroid in pairs if (term := _compute_exact_distance(row, centroid, 2)) is not None]
        if len(exact) == len(rows):
            return f"{' + '.join(map(_format_fraction, exact))} = {_format_fraction(sum(exact, Fraction(0)))}"
        terms = ((rows - centroids) ** 2).sum(axis=1).tolist()
        return f"{' + '.join(map(format_number, terms))} {get_equality_sign([*terms, sse])} {format_number(sse)}"

    def _format_exact(self, value: float) -> str:
        """Return `value` as a fraction, or "" if it is to be written as a decimal."""
        return "" if not self.fractions or (exact := _to_fraction(value)) is None else _format_fraction(exact)


def _to_fraction(value: float) -> Fraction | None:
    """Return the simple fraction that `value` represents, if the match is too close to be chance."""
    fraction, ulp = Fraction(value).limit_denominator(MAX_DENOMINATOR), math.ulp(value)
    return fraction if abs(float(fraction) - value) <= 2 * ulp < 1e-5 / fraction.denominator**2 else None


def _compute_exact_distance(first: Floats, second: Floats, power: int) -> Fraction | None:
    """Return the sum of the absolute differences raised to `power`, if every coordinate is a simple fraction."""
    total = Fraction(0)
    for a, b in zip(map(_to_fraction, first.tolist()), map(_to_fraction, second.tolist()), strict=True):
        if a is None or b is None or (total := total + abs(a - b) ** power).denominator > MAX_DENOMINATOR:
            return None
    return total


def _format_fraction(fraction: Fraction) -> str:
    text = NumberText(str(fraction).replace("-", MINUS))
    text.plain = repr(float(fraction)).removesuffix(".0")  # a spreadsheet would read 11/3 as a date
    return text


def _format_result(value: float, exact: Fraction | None, digits: int) -> str:
    return format_result(value, digits) if exact is None else f"= {_format_fraction(exact)}"
