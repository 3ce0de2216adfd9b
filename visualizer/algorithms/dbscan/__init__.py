"""DBSCAN: clusters are dense regions, expanded from core points. The other points are noise.

`algorithm.py` computes a result. This module presents it as phases, point by point or by definition.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from visualizer.algorithms.common.first_point import format_first_point, remap_first_point
from visualizer.algorithms.common.neighbors.interface import Neighborhoods
from visualizer.algorithms.common.neighbors.matrix_index import create_neighbor_index
from visualizer.algorithms.common.schedule import Phase, Schedule, ScheduledTrace
from visualizer.algorithms.common.tabs import DBSCAN_TAB
from visualizer.algorithms.dbscan import parameters, reference
from visualizer.algorithms.dbscan.algorithm import DbscanResult, Role, run_dbscan
from visualizer.algorithms.dbscan.calculation import Calculator
from visualizer.algorithms.dbscan.glossary import GLOSSARY
from visualizer.algorithms.dbscan.narration import DEFINITION_PSEUDOCODE, QUEUE_PSEUDOCODE, Narrator
from visualizer.algorithms.dbscan.point_explanation import PointExplainer
from visualizer.algorithms.dbscan.questions import QUESTIONS
from visualizer.algorithms.dbscan.scene import Scenes
from visualizer.algorithms.dbscan.sweeps import SWEEPS, compute_k_distance_curve
from visualizer.algorithms.dbscan.worksheet import EXERCISES
from visualizer.core.arrays import Ints
from visualizer.core.distances import CoordinateDistances
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.input_kind import InputKind
from visualizer.core.messages import Message, gettext
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress, scale_progress
from visualizer.model.algorithm import Algorithm
from visualizer.model.parameters import ParameterAction, ParameterChange, ParameterValues
from visualizer.model.reference import ReferenceCheck
from visualizer.model.trace import NOISE, PseudocodeLine, TimelineEvents


class DbscanPhase(Enum):
    POINTS = auto()
    VISIT = auto()
    NEIGHBORHOODS = auto()
    ROLES = auto()
    CLUSTERS = auto()
    RESULT = auto()


def _build_queue_phases(result: DbscanResult, scenes: Scenes) -> dict[Enum, Phase]:
    narrator, calculator, explainer = Narrator(result), Calculator(result), PointExplainer(result)
    points_phase = Phase(
        get_label=lambda step: gettext("Show the points"),
        draw_scene=scenes.draw_state,
        narrate_step=narrator.describe_queue_method,
        build_calculation=calculator.build_introduction,
        get_point_status=explainer.get_status,
        explain_point=explainer.explain_state,
    )
    return {
        DbscanPhase.POINTS: points_phase,
        DbscanPhase.VISIT: replace(
            points_phase,
            get_label=narrator.get_visit_label,
            draw_scene=scenes.draw_visit,
            narrate_step=narrator.narrate_visit,
            build_calculation=calculator.build_visit,
        ),
        DbscanPhase.RESULT: replace(
            points_phase,
            get_label=lambda step: gettext("Show the result"),
            narrate_step=narrator.narrate_result,
            build_calculation=calculator.build_result,
        ),
    }


def _build_definition_phases(result: DbscanResult, scenes: Scenes) -> dict[Enum, Phase]:
    narrator, calculator, explainer = Narrator(result), Calculator(result), PointExplainer(result)
    return {
        DbscanPhase.POINTS: Phase(
            get_label=lambda step: gettext("Show the points"),
            draw_scene=scenes.draw_points,
            narrate_step=narrator.describe_definition_method,
            build_calculation=calculator.build_introduction,
            explain_point=explainer.explain_no_role,
        ),
        DbscanPhase.NEIGHBORHOODS: Phase(
            get_label=lambda step: gettext("Find the neighbours"),
            draw_scene=scenes.draw_neighborhoods,
            narrate_step=lambda step, view: narrator.narrate_neighborhoods(scenes.get_example_point(view)),
            build_calculation=lambda step, view: calculator.build_neighborhoods(scenes.get_example_point(view)),
            pseudocode_lines=("neighbors",),
            get_point_status=explainer.get_count_status,
            explain_point=explainer.explain_neighborhood,
        ),
        DbscanPhase.ROLES: Phase(
            get_label=lambda step: gettext("Decide the roles"),
            draw_scene=scenes.draw_roles,
            narrate_step=narrator.narrate_roles,
            build_calculation=calculator.build_roles,
            pseudocode_lines=("roles", "core", "border", "noise"),
            get_point_status=explainer.get_role_status,
            explain_point=explainer.explain_role,
        ),
        DbscanPhase.CLUSTERS: Phase(
            get_label=lambda step: gettext("Link the core points"),
            draw_scene=scenes.draw_clusters,
            narrate_step=narrator.narrate_clusters,
            build_calculation=calculator.build_result,
            pseudocode_lines=("link",),
            get_point_status=explainer.get_final_status,
            explain_point=explainer.explain_membership,
        ),
        DbscanPhase.RESULT: Phase(
            get_label=lambda step: gettext("Show the result"),
            draw_scene=scenes.draw_result,
            narrate_step=narrator.narrate_result,
            build_calculation=calculator.build_result,
            get_point_status=explainer.get_final_status,
            explain_point=explainer.explain_membership,
        ),
    }


@dataclass(frozen=True, eq=False)
class DbscanTrace(ScheduledTrace[DbscanResult]):
    """The trace of the method "definition", and the base of `QueueTrace`."""

    algorithm = "dbscan"

    eps_range: tuple[float, float] | None

    @property
    def pseudocode(self) -> tuple[PseudocodeLine, ...]:
        return DEFINITION_PSEUDOCODE

    @property
    def labels(self) -> Ints:
        return self.result.labels

    @property
    def slider_ranges(self) -> Mapping[str, tuple[float, float]]:
        return parameters.get_slider_ranges(len(self.points), self.space.dimension, self.eps_range)

    def get_results(self) -> dict[str, Any]:
        return {
            "labels": self.labels.tolist(),
            "cluster_sizes": self.result.cluster_sizes.tolist(),
            "noise": int(np.count_nonzero(self.labels == NOISE)),
            "roles": self.get_point_results()["role"].tolist(),
            "visit_order": self.result.visit_order.tolist(),
        }

    def get_point_results(self) -> dict[str, NDArray[Any]]:
        identifiers = np.array([role.name.lower() for role in Role], dtype=object)
        return {"role": identifiers[self.result.get_roles(len(self.result))]}

    def compare_with_reference(self, progress: Progress) -> ReferenceCheck:
        return reference.compare_with_sklearn(self.result, progress)

    def get_changes_after_edit(self, edited: PointSet) -> ParameterValues:
        if (name := self.parameters["first_point"]) is None:
            return {}
        return {"first_point": remap_first_point(name, self.parameters, self.points, edited)}


class QueueTrace(DbscanTrace):
    """Steps 1 to n each belong to one point."""

    @property
    def pseudocode(self) -> tuple[PseudocodeLine, ...]:
        return QUEUE_PSEUDOCODE

    @cached_property
    def events(self) -> TimelineEvents:
        return TimelineEvents(self.result.cluster_start_steps, np.arange(len(self.result.cluster_start_steps)))

    def get_point_actions(self, point: int, step: int) -> tuple[ParameterAction, ...]:
        change = ParameterChange({"first_point": format_first_point(self.points, point)}, step=1)
        return (ParameterAction(Message("Start here"), change),)

    def get_point_at_step(self, step: int) -> int | None:
        return int(self.result.visit_order[step - 1]) if 0 < step < self.last_step else None

    def get_step_of_point(self, point: int) -> int:
        return int(self.result.visit_steps[point])


_METHODS = {"queue": (QueueTrace, _build_queue_phases), "definition": (DbscanTrace, _build_definition_phases)}


def compute_trace(points: PointSet, values: ParameterValues, progress: Progress) -> DbscanTrace:
    seed_order = parameters.build_seed_order(points, values)
    index = create_neighbor_index(points, values["standardize"], Metric(values["metric"]))
    space = (
        index.distances.space if isinstance(index.distances, CoordinateDistances) else FeatureSpace.from_points(points)
    )
    eps, min_samples = values["eps"], values["min_samples"]
    if eps is None:
        eps = compute_k_distance_curve(index, min_samples, scale_progress(progress, 0, 0.5)).suggested_eps
        progress = scale_progress(progress, 0.5, 1)
    index.distances.check_eps(eps)
    result = run_dbscan(points, Neighborhoods(index, eps), min_samples, seed_order, progress)
    trace_class, build_phases = _METHODS[values["method"]]
    phases = build_phases(result, Scenes(result, space))
    schedule = Schedule((phase, len(points) if phase is DbscanPhase.VISIT else 1) for phase in phases)
    return trace_class(points, space, {**values, "eps": eps}, result, schedule, phases, index.radius_range)


ALGORITHM = Algorithm(
    name="dbscan",
    title=Message("DBSCAN"),
    description=Message("Grows clusters of any shape through dense regions, and leaves the rest as noise."),
    tab=DBSCAN_TAB,
    input_kinds=frozenset({InputKind.POINTS, InputKind.DISTANCES}),
    dataset="first-look",
    parameters=parameters.PARAMETERS,
    compute=compute_trace,
    blank_canvas_parameters={"eps": 1.0, "min_samples": 3},
    get_implied_changes=lambda values, changes: {"sample_circle": True} if "eps" in changes else {},
    sweeps=SWEEPS,
    build_script=lambda trace: reference.build_script(trace.result, trace.parameters),
    exercises=EXERCISES,
    questions=QUESTIONS,
    glossary=GLOSSARY,
)
