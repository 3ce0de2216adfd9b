"""k-medoids: k of the points represent the clusters, and are replaced as long as that lowers the cost."""

from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import Any

import numpy as np

from visualizer.algorithms.common.objective import build_objective_chart
from visualizer.algorithms.common.prototypes.placement import MAX_MENU_ACTIONS
from visualizer.algorithms.common.prototypes.sweeps import Trial, build_k_sweep
from visualizer.algorithms.common.schedule import Phase, Schedule, ScheduledTrace, Step
from visualizer.algorithms.common.tabs import CLUSTERING_CATEGORY, MORE_TAB
from visualizer.algorithms.kmedoids import calculation, narration, parameters, reference
from visualizer.algorithms.kmedoids.algorithm import KMedoidsResult, MedoidPhase, run_kmedoids
from visualizer.algorithms.kmedoids.glossary import GLOSSARY
from visualizer.algorithms.kmedoids.questions import QUESTIONS
from visualizer.algorithms.kmedoids.scene import KMedoidsScenes
from visualizer.algorithms.kmedoids.worksheet import EXERCISES
from visualizer.core.arrays import Ints
from visualizer.core.input_kind import InputKind
from visualizer.core.messages import Message, gettext
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress
from visualizer.model.algorithm import Algorithm
from visualizer.model.charts import Chart
from visualizer.model.frame import Narration, View
from visualizer.model.parameters import ParameterAction, ParameterValues
from visualizer.model.reference import ReferenceCheck
from visualizer.model.trace import PseudocodeLine, TimelineEvents, Trace


def build_phases(result: KMedoidsResult) -> dict[Enum, Phase]:
    scenes = KMedoidsScenes(result)

    def build_phase(
        label: Callable[[Step], str], narrate: Callable[[KMedoidsResult, Step, View], Narration], *lines: str
    ) -> Phase:
        return Phase(
            get_label=label,
            draw_scene=scenes.draw_clusters if lines else scenes.draw_points,
            narrate_step=partial(narrate, result),
            build_calculation=lambda step, view: calculation.build_calculation(result, step.number),
            pseudocode_lines=lines,
            get_point_status=partial(narration.describe_point, result),
            explain_point=partial(narration.explain_point, result),
        )

    def get_iteration_label(step: Step) -> str:
        """The last step has this label too, which would otherwise reveal that the run has converged."""
        return gettext("Try the swaps") if result.uses_pam else gettext("Update the medoids")

    stop_lines = ("compare", "stop") if result.uses_pam else ("compare", "update", "stop")
    return {
        MedoidPhase.POINTS: build_phase(lambda step: gettext("Show the points"), narration.narrate_points),
        MedoidPhase.BUILD: build_phase(
            lambda step: gettext("Choose medoid {n}", n=step.number), narration.narrate_build, "start", "assign"
        ),
        MedoidPhase.START: build_phase(
            lambda step: gettext("Place the medoids"), narration.narrate_start, "start", "assign"
        ),
        MedoidPhase.SWAP: build_phase(get_iteration_label, narration.narrate_swap, "compare", "update", "reassign"),
        MedoidPhase.UPDATE: build_phase(get_iteration_label, narration.narrate_update, "compare", "update"),
        MedoidPhase.ASSIGN: build_phase(
            lambda step: gettext("Assign the points"), narration.narrate_assignment, "reassign"
        ),
        MedoidPhase.STOP: build_phase(get_iteration_label, narration.narrate_stop, *stop_lines),
    }


class KMedoidsTrace(ScheduledTrace[KMedoidsResult]):
    algorithm = "kmedoids"

    @property
    def pseudocode(self) -> tuple[PseudocodeLine, ...]:
        return narration.PAM_PSEUDOCODE if self.result.uses_pam else narration.ALTERNATE_PSEUDOCODE

    @property
    def labels(self) -> Ints:
        return self.result.states[-1].clustering.labels

    @property
    def events(self) -> TimelineEvents:
        """The end of the initialization, and of each iteration that changes a medoid."""
        return TimelineEvents(np.arange(self.result.start_step, self.last_step, self.result.steps_per_iteration))

    def get_results(self) -> dict[str, Any]:
        history = self.result.history
        return {
            "medoids": list(history[-1].medoids),
            "labels": self.labels.tolist(),
            "cluster_sizes": history[-1].sizes.tolist(),
            "cost": history[-1].cost,
            "medoids_by_iteration": [list(clustering.medoids) for clustering in history],
            "cost_by_iteration": [clustering.cost for clustering in history],
        }

    def get_point_results(self) -> dict[str, Any]:
        is_medoid = np.isin(np.arange(len(self.points)), self.result.history[-1].medoids)
        return {"role": np.where(is_medoid, "medoid", "member").astype(object)}

    def get_charts(self, position: float, view: View) -> tuple[Chart, ...]:
        first_step, interval = self.result.start_step, self.result.steps_per_iteration
        costs = np.array([state.clustering.cost for state in self.result.states[first_step:-1]])
        return (
            build_objective_chart(
                narration.COST,
                costs,
                first_step,
                min(position, self.last_step - 1),
                steps_per_iteration=interval,
                first_iteration=0,
            ),
        )

    def get_point_actions(self, point: int, step: int) -> tuple[ParameterAction, ...]:
        clustering = self.result.states[max(step, self.result.start_step)].clustering
        if point in clustering.medoids:
            return ()
        return tuple(
            ParameterAction(
                gettext("Use as medoid {n}", n=cluster + 1),
                parameters.replace_medoid(self.points, clustering.medoids, cluster, point),
            )
            for cluster in sorted(calculation.measure_point(self.result, clustering, point, MAX_MENU_ACTIONS)[0])
        )

    def get_changes_after_edit(self, edited: PointSet) -> ParameterValues:
        """Given and random medoids stay on their points. If one is removed, BUILD chooses the same number."""
        if self.parameters["start"] == parameters.BUILD:
            return {}
        start = parameters.map_start(self.result.history[0].medoids, self.points, edited)
        return {"k": self.parameters["k"], "start": start}

    def compare_with_reference(self, progress: Progress) -> ReferenceCheck:
        return reference.verify_result(self.result, progress)


def compute_trace(points: PointSet, values: ParameterValues, progress: Progress) -> KMedoidsTrace:
    result = run_kmedoids(points, values, progress)
    schedule = Schedule((state.phase, 1) for state in result.states)
    return KMedoidsTrace(points, result.space, result.parameters, result, schedule, build_phases(result))


def _run_trial(trace: Trace, values: ParameterValues, progress: Progress) -> tuple[Trial, Ints]:
    rerun = compute_trace(trace.points, values, progress)
    return Trial(rerun.result.history[-1].cost, len(rerun.result.history), True, rerun.last_step), rerun.labels


ALGORITHM = Algorithm(
    name="kmedoids",
    title=Message("K-medoids"),
    tab=MORE_TAB,
    category=CLUSTERING_CATEGORY,
    description=Message("Each cluster is represented by one of its points, so outliers have little effect."),
    input_kinds=frozenset({InputKind.POINTS, InputKind.DISTANCES}),
    dataset="one-outlier",
    parameters=parameters.PARAMETERS,
    compute=compute_trace,
    get_implied_changes=parameters.get_implied_changes,
    reference_library="SciPy",
    glossary=GLOSSARY,
    sweeps=(
        build_k_sweep(
            _run_trial,
            narration.COST,
            lambda k, seed: {"k": k, "start": parameters.BUILD},
            Message("Each k is one run from BUILD. Click a value of k to see its run."),
        ),
    ),
    exercises=EXERCISES,
    questions=QUESTIONS,
    build_script=lambda trace: reference.build_script(trace.result),
)
