"""The mathematics: split the points in two at a threshold on their first coordinate."""

from dataclasses import dataclass

import numpy as np

from visualizer.core.arrays import Ints
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.point_set import PointSet


@dataclass(frozen=True, eq=False)
class SplitResult:
    points: PointSet
    space: FeatureSpace
    threshold: float
    labels: Ints

    @property
    def right_count(self):
        return int(self.labels.sum())


def split_points(points, threshold):
    space = FeatureSpace.from_points(points)
    return SplitResult(points, space, threshold, (space.values[:, 0] > threshold).astype(np.intp))
