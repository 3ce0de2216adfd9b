"""A minimal algorithm with every kind of feature. Copy this package to start a new one."""

from enum import Enum, auto
from functools import partial

from tests.toy_algorithm import calculation, narration, scene, teaching
from tests.toy_algorithm.algorithm import SplitResult, split_points
from tests.toy_algorithm.parameters import THRESHOLD
from visualizer.algorithms.common.schedule import Phase, Schedule, ScheduledTrace
from visualizer.core.messages import Message, gettext
from visualizer.model.algorithm import Algorithm, Tab


class SplitPhase(Enum):
    POINTS = auto()
    SPLIT = auto()


class SplitTrace(ScheduledTrace[SplitResult]):
    algorithm = "split"
    pseudocode = narration.PSEUDOCODE

    @property
    def labels(self):
        return self.result.labels

    def get_results(self):
        return {"labels": self.labels.tolist()}

    def get_linked_plot(self, position, view):
        return scene.build_rank_plot(self.result)


def compute_trace(points, parameters, progress):
    result = split_points(points, parameters["threshold"])
    phases = {
        SplitPhase.POINTS: Phase(
            get_label=lambda step: gettext("Show the points"),
            draw_scene=partial(scene.draw_points, result),
            narrate_step=partial(narration.narrate_points, result),
        ),
        SplitPhase.SPLIT: Phase(
            get_label=lambda step: gettext("Split the points"),
            draw_scene=partial(scene.draw_split, result),
            narrate_step=partial(narration.narrate_split, result),
            build_calculation=partial(calculation.calculate_split, result),
            pseudocode_lines=("split",),
        ),
    }
    return SplitTrace(points, result.space, parameters, result, Schedule((phase, 1) for phase in SplitPhase), phases)


ALGORITHM = Algorithm(
    name="split",
    title=Message("Split"),
    tab=Tab("split", Message("Split")),
    dataset="five-points",
    parameters=(THRESHOLD,),
    compute=compute_trace,
    sweeps=(teaching.SWEEP,),
    questions=teaching.QUESTIONS,
    exercises=teaching.EXERCISES,
)
