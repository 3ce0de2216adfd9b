"""K-means: assign each point to its nearest centroid, update each centroid to the mean of its points, repeat."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property, partial
from typing import Any

import numpy as np

from visualizer.algorithms.common.objective import build_empty_chart, build_objective_chart
from visualizer.algorithms.common.prototypes.initialization import choose_initialization
from visualizer.algorithms.common.prototypes.parameters import (
    get_implied_changes,
    make_reinitialize_action,
    preserve_initialization,
)
from visualizer.algorithms.common.prototypes.placement import PlacementTrace, PrototypeEditor
from visualizer.algorithms.common.prototypes.sweeps import Trial, build_sweeps
from visualizer.algorithms.common.schedule import Phase, ScheduledTrace
from visualizer.algorithms.common.tabs import PCA_KMEANS_TAB
from visualizer.algorithms.common.tsne.input import EmbeddingFeatures
from visualizer.algorithms.kmeans import calculation, explanation, narration, reference
from visualizer.algorithms.kmeans.algorithm import KMeansResult, run_kmeans
from visualizer.algorithms.kmeans.glossary import GLOSSARY
from visualizer.algorithms.kmeans.parameters import PARAMETERS
from visualizer.algorithms.kmeans.questions import QUESTIONS
from visualizer.algorithms.kmeans.scene import KMeansScenes
from visualizer.algorithms.kmeans.schedule import KMeansPhase, build_schedule, count_updates
from visualizer.algorithms.kmeans.worksheet import EXERCISES
from visualizer.core.arrays import Ints, freeze_array
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.messages import Message, gettext, ngettext
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress
from visualizer.model.algorithm import Algorithm
from visualizer.model.charts import Chart
from visualizer.model.frame import Narration, View
from visualizer.model.parameters import ParameterAction, ParameterValues
from visualizer.model.reference import ReferenceCheck
from visualizer.model.trace import PointExplanation, TimelineEvents, Trace


def build_phases(result: KMeansResult, editor: PrototypeEditor) -> dict[Enum, Phase]:
    scenes = KMeansScenes(result, editor)
    return {
        KMeansPhase.POINTS: Phase(
            get_label=lambda step: gettext("Show the points"),
            draw_scene=scenes.draw_points,
            narrate_step=partial(narration.narrate_points, result),
            build_calculation=partial(calculation.build_points, result),
        ),
        KMeansPhase.INITIALIZE: Phase(
            get_label=partial(narration.get_initialization_label, result),
            draw_scene=scenes.draw_initialization,
            narrate_step=partial(narration.narrate_initialization, result),
            build_calculation=partial(calculation.build_initialization, result),
            pseudocode_lines=("start",),
        ),
        KMeansPhase.ASSIGN: Phase(
            get_label=lambda step: gettext("Assign the points"),
            draw_scene=scenes.draw_assignment,
            narrate_step=partial(narration.narrate_assignment, result),
            build_calculation=partial(calculation.build_assignment, result),
            pseudocode_lines=("assign", "stop"),
        ),
        KMeansPhase.UPDATE: Phase(
            get_label=lambda step: ngettext("Update the centroid", "Update the centroids", result.k),
            draw_scene=scenes.draw_update,
            narrate_step=partial(narration.narrate_update, result),
            build_calculation=partial(calculation.build_update, result),
            pseudocode_lines=("move",),
        ),
    }


@dataclass(frozen=True, eq=False)
class KMeansTrace(ScheduledTrace[KMeansResult]):
    algorithm = "kmeans"
    pseudocode = narration.PSEUDOCODE

    editor: PrototypeEditor

    @cached_property
    def labels(self) -> Ints:
        return freeze_array(self.result.labels.astype(np.intp))

    @property
    def events(self) -> TimelineEvents:
        """The end of the initialization, and of each iteration."""
        steps = np.arange(self.result.initialization.step_count, self.last_step, 2)
        return TimelineEvents(np.append(steps, self.last_step))

    @property
    def actions(self) -> tuple[ParameterAction, ...]:
        return (make_reinitialize_action(self.parameters),)

    def get_results(self) -> dict[str, Any]:
        return {
            "labels": self.result.labels.tolist(),
            "cluster_sizes": self.result.assignments[-1].sizes.tolist(),
            "centroids": self.result.centroid_history[-1].tolist(),
            "sse": self.result.sse,
            "converged": self.result.converged,
            "centroids_by_round": [centroids.tolist() for centroids in self.result.centroid_history],
        }

    def get_charts(self, position: float, view: View) -> tuple[Chart, ...]:
        first_step = self.result.initialization.step_count + 1
        return (build_objective_chart(narration.SSE, self.result.sse_history, first_step, position),)

    def get_point_status(self, point: int, step: int) -> str:
        return explanation.describe_point(self.result, point, self.schedule.locate_step(step))

    def explain_point(self, point: int, step: int) -> PointExplanation:
        return explanation.explain_point(self.result, self.schedule, point, step)

    def get_point_actions(self, point: int, step: int) -> tuple[ParameterAction, ...]:
        measured = self.result.measure_point(point, count_updates(self.schedule.locate_step(step)) + 1)
        return self.editor.build_point_actions(self.points.values[point], measured.centroids, measured.distances)

    def get_changes_after_edit(self, edited: PointSet) -> ParameterValues:
        return preserve_initialization(self.result.initialization, self.parameters["start"], self.points, edited)

    def get_embedding_features(self, rows: Ints) -> EmbeddingFeatures:
        values, centroids = self.space.values[rows], self.result.centroid_history[-1]
        distances = np.column_stack([self.result.metric.compute_norm(values - centroid) for centroid in centroids])
        return EmbeddingFeatures(distances, Message("t-SNE was given each point's distance to every centroid."))

    def compare_with_reference(self, progress: Progress) -> ReferenceCheck:
        return reference.compare_with_sklearn(self.result, progress)


class KMeansPlacementTrace(PlacementTrace):
    algorithm = "kmeans"
    pseudocode = narration.PSEUDOCODE

    def get_narration(self, step: int, view: View) -> Narration:
        return narration.narrate_placement(self.initialization, self.space)

    def get_step_name(self, step: int) -> str:
        return gettext("Place the centroids")

    def get_charts(self, position: float, view: View) -> tuple[Chart, ...]:
        return (build_empty_chart(narration.SSE),)


def build_trace(
    points: PointSet, space: FeatureSpace, parameters: ParameterValues, progress: Progress
) -> KMeansTrace | KMeansPlacementTrace:
    """Run K-means on `points` as `space` measures them, unless some centroids are still to be placed."""
    progress(0)
    initialization = choose_initialization(points, space, parameters)
    parameters = initialization.resolve_parameters(parameters)
    editor = PrototypeEditor(space, initialization.k, narration.format_drag_hint, narration.format_action_label)
    if len(initialization.prototypes) < initialization.k:
        return KMeansPlacementTrace(points, space, parameters, initialization, editor)
    result = run_kmeans(points, space, parameters, initialization, progress)
    return KMeansTrace(points, space, parameters, result, build_schedule(result), build_phases(result, editor), editor)


def _compute_trace(points: PointSet, parameters: ParameterValues, progress: Progress) -> Trace:
    return build_trace(points, FeatureSpace.from_points(points, parameters["standardize"]), parameters, progress)


def _run_trial(trace: Trace, parameters: ParameterValues, progress: Progress) -> tuple[Trial, Ints]:
    rerun = build_trace(trace.points, trace.space, parameters, progress)
    assert isinstance(rerun, KMeansTrace)  # sweeps use seeded initializations only
    return Trial(rerun.result.sse, rerun.result.iteration_count, rerun.result.converged, rerun.last_step), rerun.labels


ALGORITHM = Algorithm(
    name="kmeans",
    title=Message("K-means"),
    description=Message("Assigns each point to its nearest centroid, and moves each centroid to its mean."),
    tab=PCA_KMEANS_TAB,
    dataset="blobs",
    parameters=PARAMETERS,
    compute=_compute_trace,
    get_implied_changes=get_implied_changes,
    sweeps=build_sweeps(_run_trial, narration.SSE),
    build_script=lambda trace: reference.build_script(trace.result),
    exercises=EXERCISES,
    questions=QUESTIONS,
    glossary=GLOSSARY,
)
