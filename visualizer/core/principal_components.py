"""Numerically stable principal components, used by PCA and by the PC1–PC2 view of any run."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from visualizer.core.arrays import Floats, freeze_array
from visualizer.core.progress import Progress, ignore_progress

EPSILON = 2.0**-52
RELATIVE_ROUNDING_ERROR = 32 * EPSILON
TIE_TOLERANCE = 1e-9
"""The absolute tolerance for equal loadings, and the relative tolerance for equal eigenvalues."""
QR_BLOCK_SIZE = 100_000
"""Values per block. NumPy's QR holds the GIL, and so blocks the GUI thread, for the duration of one block."""


def zero_rounding_error(values: Floats, magnitude: Floats | float) -> Floats:
    """Replace with zero the `values` that are only the rounding error of cancelling terms of this `magnitude`."""
    return np.where(np.abs(values) <= RELATIVE_ROUNDING_ERROR * magnitude, 0.0, values)


def center_values(values: Floats) -> tuple[Floats, Floats]:
    """Return the mean of `values`, and `values` minus the mean."""
    centered = np.array(values, order="F")  # later passes iterate over columns
    mean = centered.mean(axis=0)
    centered -= mean
    # Far from the origin the mean is rounded coarsely. A second pass subtracts the residual.
    residual = centered.mean(axis=0)
    centered -= residual
    return mean + residual, centered


def compute_eigenpairs(centered: Floats, divisor: int, rounding: Floats, progress: Progress) -> tuple[Floats, Floats]:
    """The eigenvalues of Σ = XᵀX / divisor, largest first, and its eigenvectors, one a row.

    They come from the singular values and vectors of X. Squaring X into Σ first would drown the small
    eigenvalues when one column's units dwarf another's, and could make them negative.
    `rounding` is how far each column's stored values may be from the true ones.
    """
    count, dimension = centered.shape
    block_rows = max(QR_BLOCK_SIZE // dimension, 3 * dimension)
    r_factor = np.empty((0, dimension))  # has the same XᵀX as the rows so far, in at most `dimension` rows
    for start in range(0, count, block_rows):
        progress(0.7 * start / count)
        rows = np.vstack([r_factor, centered[start : start + block_rows]])
        r_factor = np.asarray(np.linalg.qr(rows, mode="r"))
    progress(0.7)
    _, singular_values, vectors = np.linalg.svd(r_factor, full_matrices=False)
    progress(1.0)

    # 0.1, 0.2 and 0.3 are not stored exactly, so points that lie on a line appear to deviate from it.
    is_significant = (
        singular_values > np.abs(vectors) @ rounding * np.sqrt(count) + RELATIVE_ROUNDING_ERROR * singular_values[0]
    )
    is_significant[0] = True
    is_significant[count - 1 :] = False  # n centred points span at most n − 1 directions
    eigenvalues = np.where(is_significant, singular_values**2 / divisor, 0.0)
    order = np.argsort(-eigenvalues, kind="stable")
    if eigenvalues.min() >= eigenvalues.max() * (1 - TIE_TOLERANCE):
        return eigenvalues[order], np.eye(dimension)  # all eigenvalues are equal, so use the feature axes
    vectors = np.where(np.abs(vectors) < EPSILON, 0.0, vectors)
    return eigenvalues[order], normalize_signs(vectors[order])


def normalize_signs(eigenvectors: Floats) -> Floats:
    """Make the largest loading of each eigenvector positive. Of equally large loadings, the first decides."""
    magnitudes = np.abs(eigenvectors)
    largest = np.argmax(magnitudes >= magnitudes.max(axis=1, keepdims=True) - TIE_TOLERANCE, axis=1)
    signs = np.sign(eigenvectors[np.arange(len(eigenvectors)), largest])
    signed: Floats = eigenvectors * signs[:, None] + 0.0  # adding 0 turns −0 into 0
    return signed


@dataclass(frozen=True, eq=False)
class PrincipalPlane:
    """The plane of PC1 and PC2, and the points' scores on it."""

    mean: Floats
    directions: Floats
    variance_ratio: float
    """The fraction of the variance that the plane explains."""
    scores: Floats

    @classmethod
    def from_values(cls, values: Floats, rounding: Floats) -> Self:
        """Points without variance have no components, so the first two features are used instead."""
        mean, centered = center_values(values) if len(values) else (np.zeros(values.shape[1]), values)
        directions, variance_ratio = np.eye(2, len(mean)), 1.0
        if centered.any():
            scale = max(centered.max(), -centered.min())  # prevents underflow of the squares
            variances, vectors = compute_eigenpairs(centered / scale, 1, rounding / scale, ignore_progress)
            directions, variance_ratio = vectors[:2], float(variances[:2].sum() / variances.sum())
        return cls(mean, directions, variance_ratio, freeze_array((directions @ centered.T).T))

    @cached_property
    def corners(self) -> Floats:
        return np.array([self.scores.min(axis=0), self.scores.max(axis=0)])
