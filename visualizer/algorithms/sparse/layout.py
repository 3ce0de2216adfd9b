"""The order of the steps, and the canvas coordinates of the points, the projections and the centroids."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np

from visualizer.algorithms.sparse.algorithm import SparseResult
from visualizer.core.arrays import Floats
from visualizer.model.frame import View
from visualizer.model.marks import sample_lines


class PhaseName(IntEnum):
    """Each phase has one step, whose number is its value."""

    POINTS = 0
    PROJECT = 1
    CLUSTER = 2
    WEIGHTS = 3
    BOUND = 4


@dataclass(frozen=True, eq=False)
class Layout:
    """Each row has three coordinates: x, y before the rotation of the view, and y after it.

    One or two features are drawn directly. With more, a point would hide its own projection on PC1 and PC2.
    So y is the first dropped component, which shows PCA's subspace as a line, until the last step rotates to PC2.
    """

    mean: Floats
    y_component: int
    """The index of the component on the y axis before the rotation."""
    points: Floats
    centroids: Floats
    components: Floats
    projections: Floats
    """Only for the points that `sample_lines` selects."""
    corners: Floats
    default_example: int
    """The index of a point that is far from both its projection and its centroid."""

    @classmethod
    def from_result(cls, result: SparseResult) -> Self:
        pca, kept_count = result.pca, len(result.components)
        y_component = kept_count if 1 < kept_count < len(pca.components) else 1
        if pca.dimension > 2:
            directions, mean = pca.components[[0, y_component, 1]], np.zeros(3)
        else:
            directions = np.eye(2, pca.dimension)[[0, 1, 1]]
            mean = directions @ pca.mean
        points = (directions @ pca.centered.T).T + mean
        centroids, components = result.centroids @ directions.T + mean, result.components @ directions.T
        sample = sample_lines(len(points))
        projections = pca.centered[sample] @ result.components.T @ components + mean
        reconstructions = (projections, centroids[result.labels[sample]])
        distances = [np.abs(points[sample] - each)[:, :2].sum(axis=1) for each in reconstructions]
        example = range(len(points))[sample][int(np.minimum(*distances).argmax())]
        included = np.vstack([points.min(axis=0), points.max(axis=0), projections])
        corners = np.array([included.min(axis=0), included.max(axis=0)])
        return cls(mean, y_component, points, centroids, components, projections, corners, example)

    def get_example(self, view: View) -> int:
        """Return the index of the point whose rows of W are shown."""
        return view.selection[0] if view.selection else self.default_example


def rotate_to_canvas(rows: Floats, alpha: float) -> Floats:
    """Return the canvas coordinates of `rows` of a `Layout`, after the fraction `alpha` of the rotation."""
    if alpha in (0, 1):
        return rows[:, ::2] if alpha else rows[:, :2]
    angle = alpha * np.pi / 2
    return np.asarray((np.array([[1, 0, 0], [0, np.cos(angle), np.sin(angle)]]) @ rows.T).T)
