"""Approximate Euclidean distances in high dimensions, by |a − b|² = |a|² − 2a·b + |b|².

One single-precision matrix product is several times faster than subtraction, but it suffers from cancellation.
It therefore comes with an error bound, and the caller recomputes the comparisons that fall within that bound.
"""

from functools import cache
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from threadpoolctl import ThreadpoolController

from visualizer.core.arrays import Bools, Floats, Ints

Singles = NDArray[np.float32]

FLOAT32_EPSILON = float(np.finfo(np.float32).eps)
MIN_MAGNITUDE, MAX_MAGNITUDE = 1e-15, 1e15
"""The squares in this range keep their precision in float32. The maximum exceeds every normalized radius."""

_thread_limit_lock = Lock()
"""The BLAS thread limit is process-wide, so two runs must not set and restore it concurrently."""


def estimate_within(radii: Floats, rows: Floats, columns: Floats) -> tuple[Bools, Bools]:
    """Return which `columns` may be within the radius of each of `rows`, and which of those are uncertain."""
    excess, error = _compute_excess(radii, rows, columns)
    return (is_candidate := excess <= 0), is_candidate ^ (excess < -2 * error[:, None])


def estimate_nearest(rows: Floats, columns: Floats) -> Ints:
    """Return, for each of `rows`, the index of an approximately nearest one of `columns`."""
    nearest: Ints = _compute_excess(np.zeros(1), rows, columns)[0].argmin(axis=1)
    return nearest


def _compute_excess(radii: Floats, rows: Floats, columns: Floats) -> tuple[Singles, Singles]:
    """Return distance² − radius² in normalized units, too low by at most twice the error, and each row's error."""
    rows, columns = rows - columns[0], columns - columns[0]  # the error grows with the distance from the origin
    unit = max(rows.max(), -rows.min(), radii.max(), 1e-140)
    a, b = _augment_rows(rows, unit), _augment_rows(columns, unit)
    squared_norms, radii = a[:, -1], (radii / unit).astype(np.float32)
    error = 4 * (rows.shape[1] + 8) * FLOAT32_EPSILON * (np.sqrt(squared_norms) + radii + MIN_MAGNITUDE) ** 2
    constant = squared_norms - radii**2 - error
    a *= -2
    a[:, -2], a[:, -1] = constant, 1  # these multiply the 1 and the |b|² of each column
    # Under load, synchronizing BLAS threads takes far longer than a product of this size.
    with _thread_limit_lock, _get_blas_controller().limit(limits=1):
        return a @ b.T, error


@cache
def _get_blas_controller() -> Any:
    return ThreadpoolController().select(user_api="blas")


def _augment_rows(rows: Floats, unit: float) -> Singles:
    """Return [row / unit, 1, |row / unit|²] for each of `rows`."""
    augmented = np.empty((len(rows), rows.shape[1] + 2), dtype=np.float32)
    with np.errstate(over="ignore"):
        scaled = (rows * (1 / unit)).astype(np.float32).clip(-MAX_MAGNITUDE, MAX_MAGNITUDE)
    augmented[:, :-2], augmented[:, -2], augmented[:, -1] = scaled, 1, np.einsum("ij,ij->i", scaled, scaled)
    return augmented
