"""Angles, names, vectors and percentages, as PCA's text shows them."""

import numpy as np

from visualizer.algorithms.pca.algorithm import Eigendecomposition, PcaResult
from visualizer.core.arrays import Floats
from visualizer.core.formatting import (
    TRUSTED_DIGITS,
    format_coordinates,
    format_number,
    format_percent,
    get_equality_sign,
)
from visualizer.core.messages import gettext

CALCULATION_DIGITS = 6
"""Enough significant digits to derive each line of a calculation from the previous line by hand."""


def format_angle(angle: float) -> str:
    return f"{format_number(round(angle, 1))}°"


def format_component(index: int) -> str:
    """Return "PC1" for `index` 0."""
    return gettext("PC{number}", number=str(index + 1))


def format_vector_result(values: Floats, digits: int = 4) -> str:
    """Return "= (0.6, 0.8)", or "≈ (0.7071, 0.7071)" if a value is rounded."""
    return f"{get_equality_sign(values, digits)} {format_coordinates(values, digits)}"


def format_variance_ratio(eigen: Eigendecomposition, variance: float, decimals: int = 2) -> str:
    return format_percent(variance / eigen.total_variance, decimals)


def format_divisor_symbol(pca: PcaResult) -> str:
    return "n" if pca.divisor == len(pca.centered) else "n − 1"


def truncate_name(name: str, max_length: int = 24) -> str:
    return name if len(name) <= max_length else f"{name[: max_length - 1]}…"


def count_mean_digits(pca: PcaResult, min_digits: int = 4) -> int:
    """Return the digits that a coordinate needs far from the origin: the mean of 2019 and 2020 is not 2020."""
    varying = pca.feature_stds > 0
    distance = np.max(np.abs(pca.mean[varying]) / pca.feature_stds[varying], initial=1.0)
    return min(min_digits + int(np.log10(distance)), TRUSTED_DIGITS)
