"""A Gaussian mixture, fitted by EM: compute each point's responsibilities, update each component, repeat."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from typing import Any

import numpy as np

from visualizer.algorithms.common.prototypes.parameters import make_reinitialize_action, preserve_initialization
from visualizer.algorithms.common.prototypes.placement import PlacementTrace, PrototypeEditor
from visualizer.algorithms.common.schedule import Phase, Schedule, ScheduledTrace
from visualizer.algorithms.common.tabs import CLUSTERING_CATEGORY, MORE_TAB
from visualizer.algorithms.gmm import calculation, narration, reference, teaching
from visualizer.algorithms.gmm.algorithm import GmmPhase, GmmResult, count_updates, run_em
from visualizer.algorithms.gmm.glossary import GLOSSARY
from visualizer.algorithms.gmm.parameters import PARAMETERS, check_limits, choose_means, get_implied_changes
from visualizer.algorithms.gmm.scene import GmmScenes, build_likelihood_chart
from visualizer.algorithms.gmm.sweeps import BIC_SWEEP
from visualizer.core.arrays import Floats, Ints
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.messages import Message, gettext
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress
from visualizer.model.algorithm import Algorithm
from visualizer.model.charts import Chart
from visualizer.model.frame import Narration, View
from visualizer.model.parameters import ParameterAction, ParameterValues
from visualizer.model.reference import ReferenceCheck
from visualizer.model.trace import TimelineEvents, Trace


def _build_phases(result: GmmResult, scenes: GmmScenes) -> dict[Enum, Phase]:
    make_setup_phase = partial(Phase, explain_point=partial(narration.explain_unassigned_point, result))
    make_iteration_phase = partial(
        Phase,
        draw_scene=scenes.draw_mixture,
        get_point_status=partial(narration.describe_point, result),
        explain_point=partial(narration.explain_point, result),
    )
    return {
        GmmPhase.POINTS: make_setup_phase(
            get_label=lambda step: gettext("Show the points"),
            draw_scene=scenes.draw_points,
            narrate_step=partial(narration.narrate_points, result),
            build_calculation=partial(calculation.build_points, result),
        ),
        GmmPhase.INITIALIZE: make_setup_phase(
            get_label=lambda step: gettext("Initialize the mixture"),
            draw_scene=scenes.draw_mixture,
            narrate_step=partial(narration.narrate_initialization, result),
            build_calculation=partial(calculation.build_initialization, result),
            pseudocode_lines=("start",),
        ),
        GmmPhase.EXPECT: make_iteration_phase(
            get_label=lambda step: (
                gettext("Run the E-step") if step.index < result.iteration_count else gettext("Run the last E-step")
            ),
            narrate_step=partial(narration.narrate_expectation, result),
            build_calculation=partial(calculation.build_expectation, result),
        ),
        GmmPhase.MAXIMIZE: make_iteration_phase(
            get_label=lambda step: gettext("Run the M-step"),
            narrate_step=partial(narration.narrate_maximization, result),
            build_calculation=partial(calculation.build_maximization, result),
            pseudocode_lines=("maximize", "stop"),
        ),
    }


@dataclass(frozen=True, eq=False)
class GmmTrace(ScheduledTrace[GmmResult]):
    algorithm = "gmm"
    pseudocode = narration.PSEUDOCODE

    editor: PrototypeEditor

    @property
    def labels(self) -> Ints:
        return self.result.labels

    @property
    def events(self) -> TimelineEvents:
        """The end of the initialization, and of each iteration."""
        return TimelineEvents(np.arange(1, self.last_step, 2))

    @property
    def actions(self) -> tuple[ParameterAction, ...]:
        return (make_reinitialize_action(self.parameters),)

    def get_results(self) -> dict[str, Any]:
        result, mixture = self.result, self.result.mixtures[-1]
        return {
            "means": mixture.means.tolist(),
            "covariances": mixture.covariances.tolist(),
            "weights": mixture.weights.tolist(),
            "responsibilities": result.responsibilities.T.tolist(),
            "labels": self.labels.tolist(),
            "cluster_sizes": np.bincount(self.labels, minlength=result.k).tolist(),
            "log_likelihood": float(result.log_likelihoods[-1]),
            "log_likelihood_by_iteration": result.log_likelihoods.tolist(),
            "bic": result.bic,
            "iterations": result.iteration_count,
            "converged": result.converged,
        }

    def get_point_results(self) -> dict[str, Floats]:
        return {f"responsibility_{number}": row for number, row in enumerate(self.result.responsibilities, start=1)}

    def get_charts(self, position: float, view: View) -> tuple[Chart, ...]:
        return (build_likelihood_chart(self.result.log_likelihoods, position),)

    def get_point_actions(self, point: int, step: int) -> tuple[ParameterAction, ...]:
        mixture = self.result.mixtures[count_updates(self.schedule.locate_step(step))]
        distances = mixture.compute_squared_distances(self.result.columns[:, [point]])[:, 0]
        return self.editor.build_point_actions(self.points.values[point], mixture.means, distances)

    def get_changes_after_edit(self, edited: PointSet) -> ParameterValues:
        return preserve_initialization(self.result.initialization, self.parameters["start"], self.points, edited)

    def compare_with_reference(self, progress: Progress) -> ReferenceCheck:
        return reference.compare_with_sklearn(self.result, progress)


class GmmPlacementTrace(PlacementTrace):
    algorithm = "gmm"
    pseudocode = narration.PSEUDOCODE

    def get_narration(self, step: int, view: View) -> Narration:
        headline = gettext(
            "Click to place mean {n} of {k}", n=len(self.initialization.prototypes) + 1, k=self.initialization.k
        )
        return Narration(headline, gettext("EM can run once every mean is placed."), frozenset({"start"}))

    def get_step_name(self, step: int) -> str:
        return gettext("Place the means")

    def get_charts(self, position: float, view: View) -> tuple[Chart, ...]:
        return (replace(build_likelihood_chart(np.empty(0), 0), on_pick=None),)


def _compute_trace(points: PointSet, parameters: ParameterValues, progress: Progress) -> Trace:
    check_limits(points, parameters["k"] or 1, parameters["max_iter"])  # before the slow part of the initialization
    space = FeatureSpace.from_points(points, parameters["standardize"])
    initial = choose_means(points, space, parameters)
    check_limits(points, initial.k, parameters["max_iter"])
    parameters = initial.resolve_parameters(parameters)
    editor = PrototypeEditor(
        space,
        initial.k,
        lambda number: gettext("Drag mean {number} to restart from its new position", number=number),
        lambda number: gettext("Use as mean {number}", number=number),
    )
    if len(initial.prototypes) < initial.k:
        return GmmPlacementTrace(points, space, parameters, initial, editor)
    result = run_em(points, space, parameters, initial, progress)
    phases = [
        GmmPhase.POINTS,
        GmmPhase.INITIALIZE,
        *[GmmPhase.EXPECT, GmmPhase.MAXIMIZE] * result.iteration_count,
        GmmPhase.EXPECT,
    ]
    schedule = Schedule((phase, 1) for phase in phases)
    return GmmTrace(
        points, space, parameters, result, schedule, _build_phases(result, GmmScenes(result, editor)), editor
    )


ALGORITHM = Algorithm(
    name="gmm",
    title=Message("Gaussian mixture"),
    tab=MORE_TAB,
    category=CLUSTERING_CATEGORY,
    description=Message("Fits overlapping elliptical clusters with EM, and gives each point a probability for each."),
    dataset="overlapping-ellipses",
    parameters=PARAMETERS,
    compute=_compute_trace,
    get_implied_changes=get_implied_changes,
    sweeps=(BIC_SWEEP,),
    build_script=lambda trace: reference.build_script(trace.result),
    exercises=teaching.EXERCISES,
    questions=teaching.QUESTIONS,
    glossary=GLOSSARY,
)
