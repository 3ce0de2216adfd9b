"""The order of the steps: the points, the initialization, and then assignments and updates in turn."""

from enum import Enum, auto

from visualizer.algorithms.common.schedule import Schedule, Step
from visualizer.algorithms.kmeans.algorithm import KMeansResult


class KMeansPhase(Enum):
    POINTS = auto()
    INITIALIZE = auto()
    ASSIGN = auto()
    UPDATE = auto()


def build_schedule(result: KMeansResult) -> Schedule:
    setup = [(KMeansPhase.POINTS, 1), (KMeansPhase.INITIALIZE, result.initialization.step_count)]
    iterations = [(KMeansPhase.ASSIGN, 1), (KMeansPhase.UPDATE, 1)] * len(result.updates)
    return Schedule([*setup, *iterations, (KMeansPhase.ASSIGN, 1)])


def get_iteration(step: Step) -> int:
    """Return the iteration of `step`, which counts from 1, or 0 before the first."""
    return step.index + 1 if step.phase in (KMeansPhase.ASSIGN, KMeansPhase.UPDATE) else 0


def count_updates(step: Step) -> int:
    """Return how many updates are complete after `step`."""
    return get_iteration(step) - (step.phase is KMeansPhase.ASSIGN)
