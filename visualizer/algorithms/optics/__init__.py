"""OPTICS: an ordering of the points whose reachability plot shows the clusters of every density."""

from collections.abc import Mapping
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from visualizer.algorithms.common.parameters import create_space_and_distances, round_eps
from visualizer.algorithms.common.schedule import Phase, Schedule, ScheduledTrace
from visualizer.algorithms.common.tabs import DENSITY_CATEGORY, MORE_TAB
from visualizer.algorithms.optics import calculation, narration, reference, scene
from visualizer.algorithms.optics.algorithm import OpticsResult, compute_ordering, extract_by_eps, extract_by_xi
from visualizer.algorithms.optics.glossary import GLOSSARY
from visualizer.algorithms.optics.parameters import PARAMETERS
from visualizer.algorithms.optics.teaching import EXERCISES, QUESTIONS
from visualizer.core.arrays import Ints
from visualizer.core.distances import CoordinateDistances
from visualizer.core.errors import InputError
from visualizer.core.input_kind import InputKind
from visualizer.core.messages import Message, gettext
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress
from visualizer.model.algorithm import Algorithm
from visualizer.model.charts import LinkedPlot
from visualizer.model.frame import View
from visualizer.model.parameters import ParameterAction, ParameterChange, ParameterValues
from visualizer.model.reference import ReferenceCheck
from visualizer.model.trace import NOISE, PseudocodeLine, TimelineEvents

MAX_POINTS = 50_000


class OpticsPhase(Enum):
    POINTS = auto()
    VISIT = auto()
    RESULT = auto()


class OpticsTrace(ScheduledTrace[OpticsResult]):
    algorithm = "optics"

    @property
    def pseudocode(self) -> tuple[PseudocodeLine, ...]:
        return (*narration.PSEUDOCODE, narration.XI_LINE if self.result.eps is None else narration.CUT_LINE)

    @property
    def labels(self) -> Ints:
        return self.result.labels

    @cached_property
    def events(self) -> TimelineEvents:
        """The first visit of each cluster."""
        labels, indices = np.unique(self.labels[self.result.ordering.order], return_index=True)
        return TimelineEvents(indices[labels != NOISE] + 1, labels[labels != NOISE])

    @property
    def slider_ranges(self) -> Mapping[str, tuple[float, float]]:
        height = self.result.max_height
        eps_range = round_eps(height / 50), round_eps(height * scene.PLOT_HEADROOM)
        return {"min_samples": (2, min(max(30, len(self.points) // 200), max(len(self.points), 3))), "eps": eps_range}

    @property
    def actions(self) -> tuple[ParameterAction, ...]:
        return () if self.result.eps is None else (ParameterAction(Message("Use xi"), ParameterChange({"eps": None})),)

    def get_results(self) -> dict[str, Any]:
        result = self.result
        return {
            "ordering": result.ordering.order.tolist(),
            "reachability": self.get_point_results()["reachability"].tolist(),
            "core_distances": result.core_distances.tolist(),
            "labels": self.labels.tolist(),
            "cluster_sizes": result.cluster_sizes.tolist(),
            "noise": int(np.count_nonzero(self.labels == NOISE)),
        }

    def get_point_results(self) -> dict[str, NDArray[Any]]:
        result, reachability = self.result, self.result.reachability.astype(object)
        reachability[result.ordering.order[0]] = None  # it is infinite
        return {
            "visit": result.ordering.visit_steps,
            "reachability": reachability,
            "core_distance": result.core_distances,
        }

    def get_linked_plot(self, position: float, view: View) -> LinkedPlot:
        return scene.build_reachability_plot(self.result, self.schedule.locate_step(position))

    def compare_with_reference(self, progress: Progress) -> ReferenceCheck:
        return reference.compare_with_sklearn(self.result, progress)

    def get_point_at_step(self, step: int) -> int | None:
        return self.result.get_next_point(step - 1) if step else None

    def get_step_of_point(self, point: int) -> int:
        return int(self.result.ordering.visit_steps[point])


def compute_result(points: PointSet, values: ParameterValues, progress: Progress) -> OpticsResult:
    count, min_samples, xi, eps = len(points), values["min_samples"], values["xi"], values["eps"]
    if count > MAX_POINTS:
        raise InputError(
            Message(
                "OPTICS takes at most {limit} points, and there are {count}. Use a sample of them, or DBSCAN.",
                limit=MAX_POINTS,
                count=count,
            )
        )
    if count < min_samples:
        raise InputError(
            Message(
                "min_samples = {min_samples} is more than the number of points, which is {count}. "
                "Add points, or use a smaller min_samples (2 or more).",
                min_samples=str(min_samples),
                count=count,
            )
        )
    space, distances = create_space_and_distances(points, values)
    scaled, scale = distances, 1.0
    if isinstance(distances, CoordinateDistances) and (scale := distances.scale) != 1:
        _, scaled = create_space_and_distances(PointSet.from_rows(distances.scaled_values), values)
    # Only the latest ordering is cached, because its checkpoints take up to 200 MB.
    key = min_samples, distances.metric, space.standardized
    cached_key, ordering = points.cache.get(compute_ordering, (None, None))
    if cached_key != key:
        ordering = compute_ordering(scaled, min_samples, progress)
        points.cache[compute_ordering] = key, ordering
    if eps is None:
        labels, valleys = extract_by_xi(ordering, xi)
    else:
        labels, valleys = extract_by_eps(ordering, eps * scale), np.empty((0, 2), np.intp)
    return OpticsResult(points, space, distances, ordering, scale, xi, eps, labels, valleys)


def compute_trace(points: PointSet, values: ParameterValues, progress: Progress) -> OpticsTrace:
    result = compute_result(points, values, progress)
    scenes = scene.Scenes(result)
    points_phase = Phase(
        get_label=lambda step: gettext("Show the points"),
        draw_scene=scenes.draw_state,
        narrate_step=partial(narration.narrate_points, result),
        build_calculation=partial(calculation.build_introduction, result),
        get_point_status=partial(narration.get_point_status, result),
        explain_point=partial(narration.explain_point, result),
    )
    phases: dict[Enum, Phase] = {
        OpticsPhase.POINTS: points_phase,
        OpticsPhase.VISIT: replace(
            points_phase,
            get_label=partial(narration.get_visit_label, result),
            draw_scene=scenes.draw_visit,
            narrate_step=partial(narration.narrate_visit, result),
            build_calculation=partial(calculation.build_visit, result),
            pseudocode_lines=("next", "plot", "core"),
        ),
        OpticsPhase.RESULT: replace(
            points_phase,
            get_label=lambda step: gettext("Extract the clusters"),
            narrate_step=partial(narration.narrate_result, result),
            build_calculation=partial(calculation.build_result, result),
            pseudocode_lines=("extract",),
        ),
    }
    schedule = Schedule((phase, len(points) if phase is OpticsPhase.VISIT else 1) for phase in phases)
    return OpticsTrace(points, result.space, values, result, schedule, phases)


ALGORITHM = Algorithm(
    name="optics",
    title=Message("OPTICS"),
    tab=MORE_TAB,
    category=DENSITY_CATEGORY,
    description=Message("Finds clusters of different densities, as the valleys of a reachability plot."),
    input_kinds=frozenset({InputKind.POINTS, InputKind.DISTANCES}),
    dataset="varied-density",
    parameters=PARAMETERS,
    compute=compute_trace,
    blank_canvas_parameters={"min_samples": 3},
    get_implied_changes=lambda values, changes: {"eps": None} if "xi" in changes else {},
    glossary=GLOSSARY,
    exercises=EXERCISES,
    questions=QUESTIONS,
    build_script=lambda trace: reference.build_script(trace.result),
)
