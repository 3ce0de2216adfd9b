"""PCA without points: from a covariance matrix, or from singular values. Also its check and its script."""

from dataclasses import dataclass

import numpy as np
lazy import scipy

from visualizer.algorithms.pca.algorithm import Eigendecomposition
from visualizer.core.arrays import Floats
from visualizer.core.errors import InputError
from visualizer.core.input_kind import InputKind
from visualizer.core.limits import check_size, check_squarable
from visualizer.core.messages import Message
from visualizer.core.point_set import PointSet
from visualizer.core.principal_components import TIE_TOLERANCE, normalize_signs, zero_rounding_error
from visualizer.model.reference import ReferenceCheck, Verdict
from visualizer.model.script import Script

STANDARDIZATION_CODE = """\
stds = np.sqrt(points.diagonal())
stds[stds == 0] = np.inf  # a constant feature becomes zeros
covariance = points / stds / stds[:, None]  # the correlation matrix
"""
EIGENPAIR_CODE = """\
eigenvalues, eigenvectors = np.linalg.eigh(covariance)
eigenvalues, components = eigenvalues[::-1].clip(min=0), eigenvectors.T[::-1]  # a sign is arbitrary
"""


@dataclass(frozen=True, eq=False)
class Spectrum(Eigendecomposition):
    """For singular values σ, `eigenvalues` are σ², which are proportional to the variances."""

    names: tuple[str, ...]
    kept_count: int
    reported_count: int
    is_standardized: bool
    singular_values: Floats | None


def compute_spectrum(table: PointSet, n_components: int | None, standardize: bool) -> Spectrum:
    check_size(len(table), len(table))
    if not table.values.any():
        raise InputError(Message("Every value is 0, so PCA has no variance to explain."))
    if n_components and n_components > len(table):
        message = Message("components is {count}, but there are only {limit}.", count=n_components, limit=len(table))
        raise InputError(message)
    if table.input_kind is InputKind.SINGULAR_VALUES:
        if standardize:
            raise InputError(Message("Singular values cannot be standardized. That needs the points or Σ."))
        singular_values = np.sort(table.values.ravel())[::-1]
        check_squarable(singular_values[0])
        eigenpairs = np.diag(singular_values**2), singular_values**2, np.eye(len(table))
    else:
        singular_values, covariance = None, _to_correlation(table.values) if standardize else table.values
        check_squarable(float(np.sqrt(covariance.trace())))
        eigenpairs = covariance, *_decompose_covariance(covariance)
    counts = n_components or (2 if len(table) > 2 else 1), n_components or len(table)
    return Spectrum(*eigenpairs, table.columns, *counts, standardize, singular_values)


def _to_correlation(covariance: Floats) -> Floats:
    stds = np.where(covariance.diagonal() > 0, np.sqrt(covariance.diagonal()), np.inf)
    correlation: Floats = covariance / stds / stds[:, None]
    return correlation


def _decompose_covariance(covariance: Floats) -> tuple[Floats, Floats]:
    """Return the eigenvalues in descending order, and the eigenvectors as rows."""
    eigenvalues, eigenvectors = np.linalg.eigh(covariance)
    eigenvalues, components = eigenvalues[::-1].clip(min=0), eigenvectors.T[::-1]
    eigenvalues = zero_rounding_error(eigenvalues, components**2 @ covariance.diagonal())
    if eigenvalues[-1] >= eigenvalues[0] * (1 - TIE_TOLERANCE):
        return eigenvalues, np.eye(len(covariance))
    return eigenvalues, normalize_signs(zero_rounding_error(components, 1.0))


def compare_with_scipy(spectrum: Spectrum) -> ReferenceCheck | None:
    """The singular values of Σ are its eigenvalues, found by another method."""
    if spectrum.singular_values is not None:
        return None
    expected = scipy.linalg.svdvals(spectrum.covariance)
    if np.allclose(spectrum.eigenvalues, expected, rtol=1e-6, atol=1e-9 * expected[0]):
        return ReferenceCheck(Verdict.IDENTICAL, (Message("SciPy's SVD of Σ gives the same eigenvalues."),))
    return ReferenceCheck(Verdict.DIFFERENT, (Message("SciPy's SVD of Σ gives other eigenvalues."),))


def build_spectrum_script(spectrum: Spectrum) -> Script:
    count = spectrum.reported_count
    outputs = {"explained_variance_ratio": f"ratios[:{count}]"}
    if spectrum.singular_values is None:
        code = (STANDARDIZATION_CODE if spectrum.is_standardized else "covariance = points\n") + EIGENPAIR_CODE
        outputs |= {"covariance": "covariance", "eigenvalues": f"eigenvalues[:{count}]"}
    else:
        code = "eigenvalues = np.sort(points.ravel())[::-1] ** 2  # proportional to the variances\n"
    code += "ratios = eigenvalues / eigenvalues.sum()\n"
    code += "scree = np.column_stack([np.arange(len(ratios)) + 1, ratios])\n"
    return Script(code=code, outputs=outputs, plotted_array="scree", axis_titles=("Component", "Explained variance"))
