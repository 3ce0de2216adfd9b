"""PCA as in the textbook: centre the points, compute their covariance matrix Σ, and solve Σe = λe."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from visualizer.core.arrays import Floats, freeze_array
from visualizer.core.errors import InputError
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.limits import check_squarable
from visualizer.core.messages import Message
from visualizer.core.point_set import PointSet
from visualizer.core.principal_components import TIE_TOLERANCE, center_values, compute_eigenpairs, zero_rounding_error
from visualizer.core.progress import Progress, scale_progress


def run_pca(
    points: PointSet, space: FeatureSpace, ddof: int, n_components: int | None, progress: Progress
) -> PcaResult:
    """Run PCA on `space.values`, with the divisor n − `ddof`. If `n_components` is None, keep 1 or 2."""
    _check_shape(len(points), space.dimension, n_components)
    mean, centered = center_values(space.values)
    if not centered.any():
        raise InputError(
            Message("The points are identical: with no spread, PCA has no variance to explain. Add a different point.")
        )
    progress(0.1)

    divisor = len(centered) - ddof
    covariance = centered.T @ centered / divisor
    check_squarable(math.sqrt(covariance.trace()))
    progress(0.2)

    eigenvalues, components = compute_eigenpairs(
        centered, divisor, space.rounding_errors, scale_progress(progress, 0.2, 0.95)
    )

    kept_count = n_components or (2 if space.dimension > 2 else 1)
    scores = (components[: max(kept_count, 2)] @ centered.T).T
    squared_norms, kept_squared_norms = (
        np.einsum("ij,ij->i", rows, rows) for rows in (centered, scores[:, :kept_count])
    )
    progress(1.0)

    stds = np.sqrt(covariance.diagonal())
    return PcaResult(
        covariance=freeze_array(zero_rounding_error(covariance, np.outer(stds, stds))),
        eigenvalues=freeze_array(eigenvalues),
        components=freeze_array(components),
        points=points,
        space=space,
        mean=freeze_array(np.zeros(space.dimension) if space.standardized else zero_rounding_error(mean, stds)),
        centered=freeze_array(centered),
        divisor=divisor,
        kept_count=kept_count,
        reported_count=n_components or len(components),
        scores=freeze_array(scores),
        radius=float(np.sqrt(squared_norms.max())),
        max_error_point=int(np.argmax(squared_norms - kept_squared_norms)),
    )


def _check_shape(point_count: int, dimension: int, n_components: int | None) -> None:
    if point_count < 2:
        raise InputError(Message("PCA needs at least two points, since one point has no spread. Add another point."))
    if n_components and n_components > (limit := min(point_count, dimension)):
        raise InputError(
            Message(
                "PCA cannot keep {count} components: there is at most one for each feature, so the maximum is "
                "{limit}. Ask for fewer components.",
                count=n_components,
                limit=limit,
            )
            if dimension <= point_count
            else Message(
                "PCA cannot keep {count} components: there is at most one for each point, so the maximum is {limit}. "
                "Ask for fewer components.",
                count=n_components,
                limit=limit,
            )
        )


@dataclass(frozen=True, eq=False)
class Eigendecomposition:
    """A covariance matrix and its eigenpairs: the part of PCA that does not refer to points."""

    covariance: Floats
    eigenvalues: Floats
    """The variance along each component, in descending order."""
    components: Floats
    """The unit eigenvectors as rows. There are min(number of points, `dimension`) of them."""

    @property
    def dimension(self) -> int:
        return len(self.covariance)

    @cached_property
    def total_variance(self) -> float:
        return float(self.eigenvalues.sum())

    @property
    def variance_ratios(self) -> Floats:
        return self.eigenvalues / self.total_variance

    @property
    def component_stds(self) -> Floats:
        return np.sqrt(self.eigenvalues)

    @property
    def feature_stds(self) -> Floats:
        return np.sqrt(self.covariance.diagonal())

    @property
    def pc1_angle(self) -> float:
        """The angle of PC1 in two dimensions, in degrees in [0, 180)."""
        x, y = self.components[0]
        return math.degrees(math.atan2(y, x)) % 180

    def compute_variance_along(self, direction: Floats) -> float:
        """Return eᵀΣe, the variance of the projections on the unit vector e = `direction`."""
        magnitude = np.square(direction) @ self.covariance.diagonal()
        return max(0.0, float(zero_rounding_error(direction @ self.covariance @ direction, magnitude)))

    def split_variance_at(self, angle: float) -> tuple[float, float]:
        """Return the explained and the residual variance of an axis at `angle` degrees, in two dimensions."""
        axis, normal = make_unit_vector(angle), make_unit_vector(angle + 90)
        return self.compute_variance_along(axis), self.compute_variance_along(normal)

    def split_variance_after(self, count: int) -> tuple[float, float]:
        """Return the explained and the residual variance of the first `count` components."""
        return float(self.eigenvalues[:count].sum()), float(self.eigenvalues[count:].sum())

    def get_cumulative_ratio(self, count: int) -> float:
        return self.split_variance_after(count)[0] / self.total_variance

    def is_tied(self, index: int) -> bool:
        """Return whether another component has the same eigenvalue as component `index`."""
        return bool(np.isclose(self.eigenvalues, self.eigenvalues[index], TIE_TOLERANCE, atol=0).sum() > 1)

    def is_arbitrary(self, index: int) -> bool:
        """Return whether the direction of component `index` is not unique: its eigenvalue is tied or 0."""
        return self.is_tied(index) or not self.eigenvalues[index]

    def is_tie_split(self, count: int) -> bool:
        """Return whether the last of `count` kept components ties with the first dropped one."""
        return bool(self.eigenvalues[count] >= self.eigenvalues[count - 1] * (1 - TIE_TOLERANCE))


@dataclass(frozen=True, eq=False)
class PcaResult(Eigendecomposition):
    points: PointSet
    space: FeatureSpace
    mean: Floats
    centered: Floats
    divisor: int
    kept_count: int
    """The number of components that the last step keeps."""
    reported_count: int
    """The number of components in the output: all of them, unless `n_components` was given."""
    scores: Floats
    """The scores on the kept components, and on PC2 even if it is dropped, because the scene needs it."""
    radius: float
    """The largest distance from the mean to a point."""
    max_error_point: int
    """The index of the point with the largest reconstruction error."""
    cache_key: object = field(default_factory=object, repr=False)

    def get_score_columns(self, count: int) -> dict[str, Floats]:
        """Return the scores on the first `count` components, by CSV header. Adding 0.0 turns −0 into 0."""
        return {f"PC{index + 1}": row + 0.0 for index, row in enumerate(self.components[:count] @ self.centered.T)}

    def get_centered_point(self, point: int) -> Floats:
        return zero_rounding_error(self.centered[point], np.abs(self.centered[point]) + self.feature_stds)

    def project_point(self, point: int, directions: Floats) -> Floats:
        """Return the coordinate of `point` along each row of `directions`, which are unit vectors."""
        magnitudes = np.abs(directions) @ (np.abs(self.centered[point]) + self.feature_stds)
        return zero_rounding_error(directions @ self.centered[point], magnitudes)

    def reconstruct_point(self, point: int) -> Floats:
        kept = self.components[: self.kept_count]
        reconstruction: Floats = self.mean + self.project_point(point, kept) @ kept
        return reconstruction

    def compute_reconstruction_error(self, point: int, count: int) -> float:
        """Return the distance from `point` to its reconstruction from the first `count` components."""
        dropped = self.components[count:][self.eigenvalues[count:] > 0]
        return float(np.linalg.norm(self.project_point(point, dropped)))


def make_unit_vector(angle: float) -> Floats:
    """Return (cos, sin) of `angle` in degrees, exact at multiples of 90."""
    radians = math.radians(angle)
    return zero_rounding_error(np.array([math.cos(radians), math.sin(radians)]), 1.0)
