"""Evaluating a clustering: the silhouette, and the scores against known classes."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from visualizer.algorithms.common.schedule import Phase, Schedule, ScheduledTrace
from visualizer.algorithms.common.tabs import EVALUATION_CATEGORY, MORE_TAB
from visualizer.algorithms.evaluate import calculation, narration, reference, teaching
from visualizer.algorithms.evaluate.algorithm import CLASS_PHASES, Evaluation, evaluate_clustering
from visualizer.algorithms.evaluate.algorithm import EvaluationPhase as Kind
from visualizer.algorithms.evaluate.glossary import GLOSSARY
from visualizer.algorithms.evaluate.parameters import CLASSES, LABELS, PARAMETERS
from visualizer.algorithms.evaluate.scene import EvaluationScenes
from visualizer.core.arrays import Ints
from visualizer.core.input_kind import InputKind
from visualizer.core.messages import Message, gettext
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress
from visualizer.model.algorithm import Algorithm
from visualizer.model.calculation import Calculation
from visualizer.model.charts import LinkedPlot
from visualizer.model.frame import Narration, View
from visualizer.model.labels_parameter import NO_LABEL
from visualizer.model.parameters import ParameterAction, ParameterChange, ParameterValues
from visualizer.model.reference import ReferenceCheck
from visualizer.model.trace import NOISE, PointExplanation, PseudocodeLine, TimelineEvents

MAX_MENU_CLUSTERS = 8


def build_phases(result: Evaluation, scenes: EvaluationScenes) -> dict[Enum, Phase]:
    def make_phase(
        label: Message,
        narrate: Callable[[Evaluation], Narration],
        calculate: Callable[[Evaluation], Calculation],
        *lines: str,
    ) -> Phase:
        return Phase(
            get_label=lambda step: str(label),
            draw_scene=scenes.draw_scene,
            narrate_step=lambda step, view: narrate(result),
            build_calculation=lambda step, view: calculate(result),
            pseudocode_lines=lines,
        )

    text, working = narration, calculation
    return {
        Kind.POINTS: make_phase(Message("Show the points"), text.narrate_points, working.calculate_labels),
        Kind.CLUSTERS: make_phase(Message("Show the clusters"), text.narrate_clusters, working.calculate_labels),
        Kind.POINT: Phase(
            get_label=lambda step: gettext(
                "Score point {name}", name=result.points.get_name(result.stepped_points[step.index])
            ),
            draw_scene=scenes.draw_scene,
            narrate_step=lambda step, view: text.narrate_point(result, step.index),
            build_calculation=lambda step, view: working.calculate_point(result, result.stepped_points[step.index]),
            pseudocode_lines=("each", "a", "b", "s"),
        ),
        Kind.MEAN: make_phase(Message("Take the mean"), text.narrate_mean, working.calculate_mean, "mean"),
        Kind.SIMPLIFIED: make_phase(
            Message("Use the centroids"), text.narrate_simplified, working.calculate_simplified, "simplified"
        ),
        Kind.TABLE: make_phase(Message("Show the classes"), text.narrate_table, working.calculate_table, "table"),
        Kind.PURITY: make_phase(Message("Find the purity"), text.narrate_purity, working.calculate_purity, "purity"),
        Kind.PAIRS: make_phase(Message("Count the pairs"), text.narrate_pairs, working.calculate_pairs, "pairs"),
        Kind.RAND: make_phase(Message("Rand and Jaccard"), text.narrate_rand, working.calculate_rand, "pairs"),
        Kind.ADJUSTED: make_phase(
            Message("Adjust for chance"), text.narrate_adjusted, working.calculate_adjusted, "pairs"
        ),
        Kind.BCUBED: make_phase(Message("Find B-cubed"), text.narrate_bcubed, working.calculate_bcubed, "bcubed"),
        Kind.RESULT: make_phase(Message("Show the result"), text.narrate_result, working.calculate_result),
    }


def build_schedule(result: Evaluation) -> Schedule:
    counts = dict.fromkeys(Kind, 1) | dict.fromkeys(CLASS_PHASES, int(result.table is not None))
    counts[Kind.POINT] = len(result.stepped_points)
    counts[Kind.MEAN], counts[Kind.SIMPLIFIED] = int(result.silhouette is not None), int(result.simplified is not None)
    return Schedule(counts.items())


@dataclass(frozen=True, eq=False)
class EvaluationTrace(ScheduledTrace[Evaluation]):
    algorithm = "evaluate"

    scenes: EvaluationScenes

    @property
    def pseudocode(self) -> tuple[PseudocodeLine, ...]:
        lines = (
            narration.SILHOUETTE_LINES[: None if self.result.simplified else -1] if self.result.has_distances else ()
        )
        return lines + (narration.CLASS_LINES if self.result.table else ())

    @property
    def labels(self) -> Ints:
        return self.result.labels

    @property
    def events(self) -> TimelineEvents:
        phases = (
            phase for phase in (Kind.CLUSTERS, Kind.MEAN, Kind.TABLE, Kind.RESULT) if self.schedule.count_steps(phase)
        )
        return TimelineEvents(np.array([self.schedule.find_step(phase) for phase in phases]))

    def get_results(self) -> dict[str, Any]:
        values = self.get_point_results().get("silhouette")
        return {
            "labels": self.labels.tolist(),
            "cluster_names": list(self.result.clusters.names),
            "cluster_sizes": self.result.sizes[:-1].tolist(),
            "silhouette_values": None if values is None else values.tolist(),
            "silhouette_sampled": bool(self.result.silhouette and self.result.silhouette.sampled),
            **{key: calculation.get_score(self.result, key) for key in calculation.SCORE_TITLES},
            **({} if self.result.has_distances else {"columns": []}),
        }

    def get_point_results(self) -> dict[str, NDArray[Any]]:
        if not (scores := self.result.silhouette):
            return {}
        values = np.full(len(self.points), None)
        values[scores.point_indices] = scores.values.tolist()
        return {"silhouette": values}

    def get_linked_plot(self, position: float, view: View) -> LinkedPlot | None:
        return self.scenes.build_linked_plot(self.schedule.locate_step(position))

    def get_point_status(self, point: int, step: int) -> str:
        scored_step = self.get_step_of_point(point) or len(self.result.stepped_points) + 2
        return narration.describe_point(self.result, point, step >= scored_step) if step else ""

    def explain_point(self, point: int, step: int) -> PointExplanation:
        shows_classes = self.schedule.locate_step(step).phase in (*CLASS_PHASES, Kind.RESULT)
        return PointExplanation(
            narration.explain_point(self.result, point, shows_classes), self.get_step_of_point(point)
        )

    def get_point_actions(self, point: int, step: int) -> tuple[ParameterAction, ...]:
        """Offer the nearest clusters, a new cluster and noise."""
        result, names, own = self.result, self.result.clusters.names, self.labels[point]
        means = result.compute_mean_distances(point) if result.silhouette else dict.fromkeys(range(len(names)), 0.0)
        clusters = sorted(sorted(means.keys() - {own}, key=means.__getitem__)[:MAX_MENU_CLUSTERS])
        targets = {Message("Move to cluster {name}", name=names[cluster]): cluster for cluster in clusters}
        targets[Message("Move to a new cluster")] = len(names)
        targets |= {Message("Mark as noise"): NOISE} if own != NOISE else {}
        new_name = min(
            {*range(1, len(names) + 2)} - {int(name) for name in names if name.isdecimal() and len(name) < 10}
        )
        choices = np.array(LABELS.parse_value([*names, new_name, NO_LABEL]), dtype=object)
        labels = tuple(choices[self.labels])
        # The column of the labels must not become the default classes once a list replaces it.
        classes = {CLASSES.name: result.classes.title} if result.classes and result.classes.title else {}
        return tuple(
            ParameterAction(
                text,
                ParameterChange({**classes, LABELS.name: (*labels[:point], choices[target], *labels[point + 1 :])}),
            )
            for text, target in targets.items()
        )

    def get_point_at_step(self, step: int) -> int | None:
        located = self.schedule.locate_step(step)
        return self.result.stepped_points[located.index] if located.phase is Kind.POINT else None

    def get_step_of_point(self, point: int) -> int | None:
        points = self.result.stepped_points
        return self.schedule.find_step(Kind.POINT, points.index(point)) if point in points else None

    def compare_with_reference(self, progress: Progress) -> ReferenceCheck:
        return reference.compare_with_sklearn(self.result, progress)


def _compute_trace(points: PointSet, parameters: ParameterValues, progress: Progress) -> EvaluationTrace:
    result = evaluate_clustering(points, parameters, progress)
    columns = {LABELS.name: result.clusters, CLASSES.name: result.classes}
    parameters = {**parameters, **{name: column.title for name, column in columns.items() if column and column.title}}
    scenes = EvaluationScenes(result)
    return EvaluationTrace(
        points, result.space, parameters, result, build_schedule(result), build_phases(result, scenes), scenes
    )


ALGORITHM = Algorithm(
    name="evaluate",
    title=Message("Evaluation"),
    tab=MORE_TAB,
    finds_clusters=False,
    category=EVALUATION_CATEGORY,
    description=Message("Scores a clustering with the silhouette, and against known classes."),
    input_kinds=frozenset({InputKind.POINTS, InputKind.DISTANCES, InputKind.LABELS}),
    dataset="misplaced-point",
    parameters=PARAMETERS,
    compute=_compute_trace,
    build_script=lambda trace: reference.build_script(trace.result),
    exercises=teaching.EXERCISES,
    questions=teaching.QUESTIONS,
    glossary=GLOSSARY,
)
