"""A fast EM iteration for many points: each half is one matrix product with the terms [1, x, y, x², xy, y²].

Expanding the squares cancels digits when a component is narrow and far from the centre of the data. The iteration
is then declined, and the caller uses the textbook's form.
"""

import numpy as np

from visualizer.algorithms.gmm.mixture import CovarianceModel, Mixture
from visualizer.core.arrays import Floats
from visualizer.core.point_set import split_into_chunks

MIN_POINT_COUNT = 1000
MAX_TERM_COUNT = 40_000_000
MAX_CANCELLATION = 1e6
"""At most 6 of the 16 digits may cancel."""
MIN_LOG_RATIO = -200.0
"""Smaller responsibilities are raised to this, because arithmetic on subnormal numbers is slow."""
MIN_TOTAL = 1e-6


class QuadraticTerms:
    def __init__(self, columns: Floats) -> None:
        self._center, self._pairs = columns.mean(axis=1), np.triu_indices(len(columns))
        self._chunks = []
        for chunk in split_into_chunks(columns.shape[1], 16):
            centered = columns[:, chunk] - self._center[:, None]
            products = centered[self._pairs[0]] * centered[self._pairs[1]]
            self._chunks.append(np.vstack([np.ones(centered.shape[1]), centered, products]))

    @classmethod
    def from_columns(cls, columns: Floats) -> QuadraticTerms | None:
        """Return None if the points are too few to gain from it, or if the terms would take too much memory."""
        dimension, count = columns.shape
        fits = count >= MIN_POINT_COUNT and count * (dimension + 1) * (dimension + 2) // 2 <= MAX_TERM_COUNT
        return cls(columns) if fits else None

    def try_iteration(self, mixture: Mixture, model: CovarianceModel) -> tuple[Mixture, float] | None:
        """Return the updated mixture and the log-likelihood of `mixture`, or None if they would be inaccurate."""
        if not self._is_accurate(mixture):
            return None
        coefficients, log_likelihood = self._compute_coefficients(mixture), 0.0
        sums = np.zeros_like(coefficients)
        for terms in self._chunks:
            values = coefficients @ terms
            largest = values.max(axis=0)
            values -= largest
            np.exp(values.clip(MIN_LOG_RATIO, 0, out=values), out=values)
            totals = values.sum(axis=0)
            values *= 1 / totals
            sums += values @ terms.T
            log_likelihood += float(largest.sum() + np.log(totals).sum())
        if not sums[:, 0].min() >= MIN_TOTAL:
            return None
        means, products = np.split(sums[:, 1:] / sums[:, :1], [len(self._center)], axis=1)
        (rows, columns), moments = self._pairs, np.empty_like(mixture.covariances)
        moments[:, rows, columns] = moments[:, columns, rows] = products
        covariances = model.constrain_covariances(moments - means[:, :, None] * means[:, None])
        updated = Mixture(sums[:, 0] / sums[:, 0].sum(), means + self._center, covariances)
        return (updated, log_likelihood) if self._is_accurate(updated) else None

    def _compute_coefficients(self, mixture: Mixture) -> Floats:
        """Return, for each component, ln(weight × density) as a linear function of the terms."""
        (rows, columns), whitening = self._pairs, mixture.whitening_matrices
        precisions, means = whitening.mT @ whitening, mixture.means - self._center
        linear = np.matvec(precisions, means)
        constant = mixture.log_weights - mixture.log_normalizers - np.vecdot(linear, means) / 2
        return np.column_stack([constant, linear, precisions[:, rows, columns] * np.where(rows == columns, -0.5, -1)])

    def _is_accurate(self, mixture: Mixture) -> bool:
        try:
            with np.errstate(all="ignore"):
                magnitudes = (mixture.means - self._center) ** 2 + mixture.variances
                return bool(np.matvec(mixture.whitening_matrices**2, magnitudes).sum(axis=1).max() <= MAX_CANCELLATION)
        except np.linalg.LinAlgError:
            return False
