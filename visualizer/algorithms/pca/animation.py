"""The geometry at one position: how far the points have been translated, rotated, reflected and projected."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from typing import Self

import numpy as np

from visualizer.algorithms.common.schedule import Schedule, Step
from visualizer.algorithms.pca.algorithm import PcaResult
from visualizer.algorithms.pca.schedule import SWEEP_ANGLES, PhaseName, count_found_components
from visualizer.core.arrays import Floats
from visualizer.model.animation import ease_progress
from visualizer.model.frame import View
from visualizer.model.projection import project_rows
from visualizer.model.scene_3d import BoundingBox3D, OrthographicCamera

SECOND_AXIS_INITIAL_ANGLE = math.radians(70)
"""The angle between the second axis and PC2, before the axis rotates."""
CANDIDATE_AZIMUTHS = [quadrant + offset for quadrant in (0, -90, 90, 180) for offset in (30, -30, 55, -55)]
"""None is normal to a face of the bounding box, where the box would look two-dimensional."""


@dataclass(frozen=True, eq=False)
class AnimationState:
    """The canvas coordinates are a linear combination of the two visible features and the first two scores.

    The cost of a frame is therefore independent of the dimension.
    """

    pca: PcaResult
    schedule: Schedule
    position: float
    view: View

    @cached_property
    def step(self) -> Step:
        return self.schedule.locate_step(self.position)

    @cached_property
    def progress(self) -> dict[PhaseName, float]:
        """The played fraction of each phase."""
        return {name: self.schedule.get_progress(name, self.position) for name in PhaseName}

    def get_entry_progress(self, name: PhaseName) -> float:
        """Return the played fraction of the first step of phase `name`."""
        return min(1.0, self.progress[name] * self.schedule.count_steps(name))

    @cached_property
    def found_count(self) -> int:
        return count_found_components(self.pca, self.schedule, self.step.number)

    @property
    def dragged_angle(self) -> float | None:
        """The angle that the user set for the axis, which exists only in two dimensions."""
        angle: float | None = self.view.options.get("angle") if self.pca.dimension == 2 else None
        return angle if angle is None or 0 <= angle <= 180 else angle % 180

    @property
    def swept_angle(self) -> float:
        return max(round(self.progress[PhaseName.SWEEP] * len(SWEEP_ANGLES) - 1, 12), 0.0) * SWEEP_ANGLES.step

    @property
    def axis_angle(self) -> float:
        """The dragged angle, or else that of the sweep, which ends at PC1."""
        if self.dragged_angle is not None:
            return self.dragged_angle
        alpha = self.progress[PhaseName.FIRST]
        return self.swept_angle * (1 - alpha) + self.pca.pc1_angle * alpha

    @cached_property
    def feature_view(self) -> View:
        """The view of two features. PCA starts from it, since it animates its own way to the components."""
        return replace(self.view, shows_components=False)

    def _select_visible(self, rows: Floats) -> Floats:
        return project_rows(self.pca.space, rows, self.feature_view)

    @cached_property
    def initial_mean(self) -> Floats:
        mean: Floats = self._select_visible(self.pca.mean[None])[0]
        return mean

    @cached_property
    def current_mean(self) -> Floats:
        return self.initial_mean * (1 - self.progress[PhaseName.CENTER])

    @cached_property
    def _principal_angles(self) -> tuple[Floats, Floats, Floats]:
        """The principal vectors of the visible plane and of the PC plane, and the angle between each pair."""
        visible_vectors, cosines, pc_vectors = np.linalg.svd(self._select_visible(self.pca.components[:2]).T)
        return visible_vectors, pc_vectors.T, np.arccos(np.minimum(cosines, 1.0))

    @cached_property
    def _facing_matrix(self) -> Floats:
        """Maps scores to the canvas when the view faces the PC plane, before the rotation."""
        visible_vectors, pc_vectors, _ = self._principal_angles
        return np.asarray(pc_vectors @ visible_vectors.T)

    @property
    def rotation_angle(self) -> float:
        """The clockwise rotation, in degrees, that makes PC1 horizontal."""
        return math.degrees(math.atan2(self._facing_matrix[0, 1], self._facing_matrix[0, 0]))

    @property
    def needs_reflection(self) -> bool:
        """Whether PC2 points down after that rotation."""
        return bool(np.linalg.det(self._facing_matrix) < 0)

    @cached_property
    def alignment_progress(self) -> tuple[float, float]:
        """The progress of the rotation and of the reflection."""
        rotated = self.progress[PhaseName.ROTATE]
        if not self.needs_reflection:
            return rotated, rotated
        if self.schedule.count_steps(PhaseName.REFLECT):
            return rotated, self.progress[PhaseName.REFLECT]
        # Above two dimensions the reflection depends on the visible features, so it cannot have its own step.
        return ease_progress(rotated, 0.0, 0.6), ease_progress(rotated, 0.6, 1.0)

    @cached_property
    def _weights(self) -> tuple[Floats | None, Floats | None]:
        """The 2 × 2 weights of the visible features and of the scores. None is a zero matrix."""
        if self.progress[PhaseName.ROTATE]:
            rotated, reflected = self.alignment_progress
            angle = math.radians(self.rotation_angle) * (1 - rotated)
            rotation = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
            return None, np.diag([1.0, 2 * reflected - 1 if self.needs_reflection else 1.0]) @ rotation
        if not (tilted := self.progress[PhaseName.TILT]):
            return np.eye(2), None
        # Spherical interpolation of each pair of principal vectors is the shortest path between the planes,
        # and the visible variance never decreases along it.
        visible_vectors, pc_vectors, angles = self._principal_angles
        start, end = (
            alpha * np.sinc(alpha * angles / np.pi) / np.sinc(angles / np.pi) for alpha in (1 - tilted, tilted)
        )
        return visible_vectors * start @ visible_vectors.T, pc_vectors * end @ visible_vectors.T

    def _combine_coordinates(self, rows: Floats, scores: Floats) -> Floats:
        feature_weights, score_weights = self._weights
        if score_weights is None:
            return self._select_visible(rows)
        if self.alignment_progress == (1, 1):
            return scores
        transposed: Floats = score_weights.T @ scores.T  # NumPy is fastest along the long axis
        if feature_weights is not None:
            transposed += feature_weights.T @ self._select_visible(rows).T
        return transposed.T

    def project_vectors(self, vectors: Floats) -> Floats:
        """Return the canvas coordinates of the rows of `vectors`, which are directions in feature space."""
        return self._combine_coordinates(vectors, vectors @ self.pca.components[:2].T)

    @cached_property
    def projection_matrix(self) -> Floats:
        """The canvas vector of one unit of each feature. At the last step, these are the loadings."""
        identity = self.pca.space.get_cached("identity", lambda: np.eye(self.pca.dimension))
        return self._combine_coordinates(identity, self.pca.components[:2].T)

    @cached_property
    def undropped_coordinates(self) -> Floats:
        """The canvas coordinates of the points, as if PC2 were kept."""
        if self.progress[PhaseName.FACE]:
            return self.pca.scores[:, :2]
        if not self.progress[PhaseName.CENTER]:
            return self._select_visible(self.pca.space.values)
        centered = self._combine_coordinates(self.pca.centered, self.pca.scores[:, :2])
        return centered + self.current_mean if self.current_mean.any() else centered

    @cached_property
    def drop_progress(self) -> float:
        """The progress of the projection on PC1 alone. It is 0 while the user drags the axis."""
        drops_pc2 = self.pca.kept_count == 1 < self.pca.dimension and self.dragged_angle is None
        return self.progress[PhaseName.KEEP] if drops_pc2 else 0.0

    @cached_property
    def coordinates(self) -> Floats:
        undropped = self.undropped_coordinates
        return undropped * [1.0, 1 - self.drop_progress] if self.drop_progress else undropped

    @cached_property
    def visible_variance(self) -> float:
        projections = self._combine_coordinates(self.pca.components, np.eye(len(self.pca.components), 2))
        return float(self.pca.eigenvalues @ np.square(projections).sum(axis=1))

    def convert_to_data(self, coordinates: Floats) -> Floats:
        """Invert the rotation and the centring, in one or two dimensions."""
        rows = (coordinates - self.current_mean) @ np.linalg.pinv(self.projection_matrix) + self.pca.mean
        return self.pca.space.to_file_units(rows)

    @cached_property
    def layout_3d(self) -> Layout3D:
        return self.pca.space.get_cached("PCA layout", lambda: Layout3D.from_result(self.pca))

    @cached_property
    def axes_3d(self) -> Floats:
        """The two axes as rows. The first rotates from a feature to PC1, and the second about PC1 to PC2."""
        pc1, pc2, normal = self.layout_3d.final_camera.basis
        feature = self.layout_3d.initial_feature
        start = np.eye(3)[feature] * math.copysign(1.0, pc1[feature])
        orthogonal = start - (start @ pc1) * pc1
        first_angle = math.acos(start @ pc1) * (1 - self.progress[PhaseName.FIRST])
        second_angle = SECOND_AXIS_INITIAL_ANGLE * (1 - self.progress[PhaseName.SECOND])
        first = pc1 * math.cos(first_angle) + orthogonal / np.linalg.norm(orthogonal) * math.sin(first_angle)
        return np.array([first, pc2 * math.cos(second_angle) + normal * math.sin(second_angle)])


@dataclass(frozen=True, eq=False)
class Layout3D:
    """What all frames of a run in three dimensions share. Coordinates are relative to the mean."""

    final_camera: OrthographicCamera
    """Has PC1 to the right and PC2 up. It chooses its side of their plane, so no reflection is needed."""
    box: BoundingBox3D
    azimuth: float
    """The initial azimuth, at which PC1 crosses the canvas and the plane is seen obliquely."""
    initial_feature: int
    """The feature that is closest to orthogonal to PC1. The first axis starts along it."""

    @classmethod
    def from_result(cls, pca: PcaResult) -> Self:
        import_module("scipy.spatial.transform")  # a first import during the camera's rotation would stall it
        pc1, pc2 = pca.components[:2]
        normal = np.cross(pc1, pc2)

        def compute_penalty(azimuth: float) -> float:
            view_direction = OrthographicCamera.from_azimuth(azimuth).basis[2]
            return round(float(abs(view_direction @ pc1) + abs(abs(view_direction @ normal) - 0.55)), 6)

        box = BoundingBox3D(pca.centered.min(axis=0), pca.centered.max(axis=0))
        camera = OrthographicCamera(np.array([pc1, pc2, normal]))
        return cls(camera, box, min(CANDIDATE_AZIMUTHS, key=compute_penalty), int(np.abs(pc1).argmin()))
