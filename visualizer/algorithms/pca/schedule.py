"""The order of PCA's phases, which depends on the dimension."""

from enum import IntEnum, auto

import numpy as np

from visualizer.algorithms.common.schedule import Schedule
from visualizer.algorithms.pca.algorithm import Eigendecomposition

SWEEP_ANGLES = range(0, 180, 10)
TILT_STEP_COUNT = 3
MAX_FURTHER_STEPS = 4


class PhaseName(IntEnum):
    """The phases in their order. A run has only those that apply to its dimension."""

    POINTS = auto()
    MEAN = auto()
    CENTER = auto()
    COVARIANCE = auto()
    SWEEP = auto()  # 2-D: the axis takes one of `SWEEP_ANGLES` in each step
    TRY_FIRST = auto()  # 3-D: an axis appears along a feature, before it rotates to PC1
    FIRST = auto()
    TRY_SECOND = auto()  # 3-D: a second axis appears, before it rotates to PC2
    SECOND = auto()
    PROJECT = auto()  # 3-D: the points move to the plane of PC1 and PC2
    FACE = auto()  # 3-D: the camera rotates to face that plane
    TILT = auto()  # 4-D and more: the view rotates from the two visible features to that plane
    ROTATE = auto()
    REFLECT = auto()
    FURTHER = auto()  # one step for each component from PC3; the last step takes all that remain
    KEEP = auto()


def build_schedule(eigen: Eigendecomposition) -> Schedule:
    dimension = eigen.dimension
    step_counts = {
        PhaseName.SWEEP: len(SWEEP_ANGLES) if dimension == 2 else 0,
        **dict.fromkeys((PhaseName.FIRST, PhaseName.SECOND), dimension > 1),
        **dict.fromkeys((PhaseName.TRY_FIRST, PhaseName.TRY_SECOND, PhaseName.PROJECT, PhaseName.FACE), dimension == 3),
        PhaseName.TILT: TILT_STEP_COUNT if dimension > 3 else 0,
        PhaseName.ROTATE: dimension not in (1, 3),
        PhaseName.REFLECT: dimension == 2 and np.linalg.det(eigen.components) < 0,
        PhaseName.FURTHER: min(len(eigen.components) - 2, MAX_FURTHER_STEPS) if dimension > 3 else 0,
    }
    return Schedule((name, int(step_counts.get(name, 1))) for name in PhaseName)


def count_found_components(eigen: Eigendecomposition, schedule: Schedule, step: int) -> int:
    """Return the number of components that have been shown up to and including `step`."""
    first, second, further, projected = (
        schedule.get_progress(name, step)
        for name in (PhaseName.FIRST, PhaseName.SECOND, PhaseName.FURTHER, PhaseName.PROJECT)
    )
    if step >= schedule.last_step or 1 in (further, projected):
        return len(eigen.components)
    return round(first + second + further * schedule.count_steps(PhaseName.FURTHER))
