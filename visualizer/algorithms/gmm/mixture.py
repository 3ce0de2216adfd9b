"""A mixture of Gaussians, with its E-step and M-step as the textbook writes them.

Arrays have a column for each point, because NumPy is several times faster along long rows.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from visualizer.core.arrays import Floats, Ints
from visualizer.core.point_set import split_into_chunks

MAX_SQUARED_DISTANCE = 1e290
MIN_WEIGHT = 1e-250
"""A component with a smaller weight is empty: its mean would be 0/0."""
RELATIVE_REGULARIZATION = 1e-12
"""For each feature. A smaller fraction of a variance is lost in rounding, so it cannot keep a matrix invertible."""
TIE_TOLERANCE = 1e-9


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Floats
    means: Floats
    covariances: Floats

    @cached_property
    def whitening_matrices(self) -> Floats:
        """For each component, the triangular W with WᵀW = Σ⁻¹. Raises `LinAlgError` unless Σ is positive definite."""
        scales = np.sqrt(self.variances)[:, None, :]
        matrices: Floats = np.linalg.inv(np.linalg.cholesky(self.covariances / scales / scales.mT)) / scales
        return matrices

    @property
    def variances(self) -> Floats:
        return self.covariances.diagonal(axis1=1, axis2=2)

    @property
    def log_weights(self) -> Floats:
        return np.log(np.maximum(self.weights, np.finfo(float).tiny))

    @cached_property
    def log_normalizers(self) -> Floats:
        """For each component, ln √|2πΣ|."""
        logs: Floats = math.log(math.tau) / 2 - np.log(self.whitening_matrices.diagonal(axis1=1, axis2=2)).T
        return logs.sum(axis=0)

    def compute_squared_distances(self, columns: Floats) -> Floats:
        """Return the squared Mahalanobis distance (x − μ)ᵀΣ⁻¹(x − μ), with a row for each component."""
        with np.errstate(over="ignore"):
            whitened = self.whitening_matrices @ (columns - self.means[:, :, None])
            distances: Floats = np.minimum(np.einsum("kdn,kdn->kn", whitened, whitened), MAX_SQUARED_DISTANCE)
        return distances

    def compute_log_densities(self, columns: Floats) -> Floats:
        return -0.5 * self.compute_squared_distances(columns) - self.log_normalizers[:, None]

    def run_e_step(self, columns: Floats) -> tuple[Floats, float]:
        """Return the responsibilities, by Bayes' rule, and the log-likelihood."""
        responsibilities, log_likelihood = np.empty((len(self.weights), columns.shape[1])), 0.0
        for chunk in split_into_chunks(columns.shape[1], self.means.size):
            logs = self.compute_log_densities(columns[:, chunk]) + self.log_weights[:, None]
            largest = logs.max(axis=0)  # subtracted, so that the densities cannot all underflow
            scaled = np.exp(logs - largest)
            totals = scaled.sum(axis=0)
            responsibilities[:, chunk] = scaled / totals
            log_likelihood += float((largest + np.log(totals)).sum())
        return responsibilities, log_likelihood


@dataclass(frozen=True)
class CovarianceModel:
    covariance_type: str
    regularization: float

    def constrain_covariances(self, covariances: Floats) -> Floats:
        """Return `covariances` in the form of `covariance_type`, with `regularization` added to each diagonal."""
        identity, variances = np.eye(covariances.shape[1]), covariances.diagonal(axis1=1, axis2=2)
        if self.covariance_type == "full":
            added = np.maximum(self.regularization, RELATIVE_REGULARIZATION * len(identity) * variances)
            return (covariances + covariances.mT) / 2 + added[:, None] * identity
        if self.covariance_type == "spherical":
            variances = variances.mean(axis=1, keepdims=True)
        return (variances + self.regularization)[:, None] * identity

    def run_m_step(self, columns: Floats, responsibilities: Floats, previous: Mixture) -> Mixture:
        """Return the weighted mean and covariance of each component. An empty one keeps those of `previous`."""
        totals = responsibilities.sum(axis=1)
        weights, means, covariances = totals / columns.shape[1], previous.means.copy(), previous.covariances.copy()
        for component in np.flatnonzero(weights >= MIN_WEIGHT):
            fractions = responsibilities[component] / totals[component]
            origin = columns[:, fractions.argmax()]  # so that the mean of equal values is exact
            deviations = columns - origin[:, None]
            offset = deviations @ fractions
            deviations -= offset[:, None]
            deviations *= np.sqrt(fractions)
            means[component] = origin + offset
            covariances[component] = self.constrain_covariances((deviations @ deviations.T)[None])[0]
        return Mixture(weights, means, covariances)


def compute_labels(responsibilities: Floats) -> Ints:
    """Return each point's most probable component. A tie goes to the lower number."""
    threshold, labels = responsibilities.max(axis=0) - TIE_TOLERANCE, np.zeros(responsibilities.shape[1], np.intp)
    for component in reversed(range(len(responsibilities))):  # faster than argmax along the short axis
        np.putmask(labels, responsibilities[component] >= threshold, component)
    return labels
