"""Hierarchical clustering: merge the two closest clusters until one remains, then cut the dendrogram."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, partial
from typing import Any

import numpy as np

from visualizer.algorithms.common.schedule import Phase, Schedule, ScheduledTrace
from visualizer.algorithms.common.tabs import CLUSTERING_CATEGORY, MORE_TAB
from visualizer.algorithms.hierarchical import calculation, narration, reference
from visualizer.algorithms.hierarchical.dendrogram import MAX_LEAVES, Dendrogram
from visualizer.algorithms.hierarchical.glossary import GLOSSARY
from visualizer.algorithms.hierarchical.parameters import PARAMETERS, get_implied_changes
from visualizer.algorithms.hierarchical.questions import QUESTIONS
from visualizer.algorithms.hierarchical.result import HierarchicalResult, run_hierarchical
from visualizer.algorithms.hierarchical.scene import HierarchicalScenes
from visualizer.algorithms.hierarchical.worksheet import EXERCISES
from visualizer.core.arrays import Ints
from visualizer.core.input_kind import InputKind
from visualizer.core.messages import Message, gettext
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress
from visualizer.model.algorithm import Algorithm
from visualizer.model.charts import LinkedPlot
from visualizer.model.frame import View
from visualizer.model.parameters import ParameterValues
from visualizer.model.reference import ReferenceCheck
from visualizer.model.trace import PointExplanation, TimelineEvents, Trace


class HierarchicalPhase(Enum):
    POINTS = auto()
    MERGE = auto()
    CUT = auto()


def build_phases(result: HierarchicalResult) -> dict[Enum, Phase]:
    scenes = HierarchicalScenes(result)
    return {
        HierarchicalPhase.POINTS: Phase(
            get_label=lambda step: gettext("Show the points"),
            draw_scene=lambda step, view: scenes.draw_clusters(0, view),
            narrate_step=partial(narration.narrate_points, result),
            build_calculation=partial(calculation.build_points, result),
            pseudocode_lines=("start",),
        ),
        HierarchicalPhase.MERGE: Phase(
            get_label=partial(narration.get_merge_label, result),
            draw_scene=scenes.draw_merge,
            narrate_step=partial(narration.narrate_merge, result),
            build_calculation=partial(calculation.build_merge, result),
            pseudocode_lines=("loop", "find", "merge"),
        ),
        HierarchicalPhase.CUT: Phase(
            get_label=lambda step: gettext("Cut the dendrogram"),
            draw_scene=scenes.draw_cut,
            narrate_step=partial(narration.narrate_cut, result),
            build_calculation=partial(calculation.build_cut, result),
            pseudocode_lines=("cut",),
        ),
    }


@dataclass(frozen=True, eq=False)
class HierarchicalTrace(ScheduledTrace[HierarchicalResult]):
    algorithm = "hierarchical"
    pseudocode = narration.PSEUDOCODE

    @property
    def labels(self) -> Ints:
        return self.result.labels

    @property
    def events(self) -> TimelineEvents:
        """The merge that completes each cluster of the cut."""
        nodes = np.sort(self.result.cut_nodes[self.result.cut_nodes >= len(self.points)])[-MAX_LEAVES:]
        return TimelineEvents(nodes - len(self.points) + 1, self.result.colors[nodes])

    @property
    def slider_ranges(self) -> Mapping[str, tuple[float, float]]:
        return {"k": (1, min(len(self.points), 12)), "distance_threshold": (0, self.result.max_height)}

    @cached_property
    def _dendrogram(self) -> Dendrogram:
        return Dendrogram(self.result)

    def get_linked_plot(self, position: float, view: View) -> LinkedPlot:
        return self._dendrogram.build_plot(position)

    def get_results(self) -> dict[str, Any]:
        return {
            "heights": self.result.heights.tolist(),
            "children": self.result.tree.children.tolist(),
            "labels": self.labels.tolist(),
            "cluster_sizes": np.bincount(self.labels).tolist(),
        }

    def get_point_status(self, point: int, step: int) -> str:
        return narration.describe_point(self.result, point, step)

    def explain_point(self, point: int, step: int) -> PointExplanation:
        return narration.explain_point(self.result, point, step)

    def compare_with_reference(self, progress: Progress) -> ReferenceCheck:
        return reference.compare_with_scipy(self.result, progress)


def _compute_trace(points: PointSet, parameters: ParameterValues, progress: Progress) -> Trace:
    result = run_hierarchical(points, parameters, progress)
    schedule = Schedule(zip(HierarchicalPhase, (1, len(points) - 1, 1), strict=True))
    parameters = {**parameters, "linkage": result.tree.linkage.value, "k": result.k}
    return HierarchicalTrace(points, result.space, parameters, result, schedule, build_phases(result))


ALGORITHM = Algorithm(
    name="hierarchical",
    title=Message("Hierarchical clustering"),
    tab=MORE_TAB,
    category=CLUSTERING_CATEGORY,
    description=Message("Merges the closest clusters into a tree that you can cut at any height."),
    input_kinds=frozenset({InputKind.POINTS, InputKind.DISTANCES}),
    dataset="nested-groups",
    parameters=PARAMETERS,
    compute=_compute_trace,
    get_implied_changes=get_implied_changes,
    reference_library="SciPy",
    glossary=GLOSSARY,
    exercises=EXERCISES,
    questions=QUESTIONS,
    build_script=lambda trace: reference.build_script(trace.result),
)
