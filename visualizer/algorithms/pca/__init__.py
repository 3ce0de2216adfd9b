"""Principal component analysis: the orthogonal directions of maximum variance."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any, Self

import numpy as np

from visualizer.algorithms.common.parameters import STANDARDIZE
from visualizer.algorithms.common.schedule import Phase, Schedule, ScheduledTrace, Step
from visualizer.algorithms.common.tabs import PCA_KMEANS_TAB
from visualizer.algorithms.pca import (
    calculation,
    charts,
    explanation,
    narration,
    narration_3d,
    reference,
    scene,
    scene_3d,
)
from visualizer.algorithms.pca.algorithm import PcaResult, run_pca
from visualizer.algorithms.pca.animation import AnimationState
from visualizer.algorithms.pca.glossary import GLOSSARY
from visualizer.algorithms.pca.parameters import ANGLE, COMPONENTS, DIVISOR
from visualizer.algorithms.pca.questions import QUESTIONS
from visualizer.algorithms.pca.schedule import PhaseName, build_schedule
from visualizer.algorithms.pca.spectrum import build_spectrum_script
from visualizer.algorithms.pca.spectrum_trace import SpectrumTrace
from visualizer.algorithms.pca.teaching import EXERCISES
from visualizer.core.arrays import Floats
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.input_kind import InputKind
from visualizer.core.messages import Message
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress
from visualizer.model.algorithm import Algorithm
from visualizer.model.calculation import Calculation
from visualizer.model.charts import Chart
from visualizer.model.frame import Narration, View
from visualizer.model.parameters import ParameterValues
from visualizer.model.reference import ReferenceCheck
from visualizer.model.script import Script
from visualizer.model.trace import PointExplanation, PseudocodeLine, TimelineEvents

type StateFunction[T] = Callable[[AnimationState], T]


@dataclass(frozen=True, kw_only=True)
class PcaPhase(Phase):
    build_bar: StateFunction[charts.VarianceBar]
    """Returns the bar of the scree plot, which divides the total variance as the narration does."""


def _build_phases(pca: PcaResult, schedule: Schedule) -> dict[Enum, PcaPhase]:
    is_3d, phases = pca.dimension == 3, dict[Enum, PcaPhase]()

    def bind_state[T](function: StateFunction[T]) -> Callable[[Step, View], T]:
        return lambda step, view: function(AnimationState(pca, schedule, step.position, view))

    def add_phase(
        name: PhaseName,
        label: Message | StateFunction[str],
        narrate_step: StateFunction[Narration],
        build_calculation: StateFunction[Calculation] = calculation.build_components,
        build_bar: StateFunction[charts.VarianceBar] = charts.build_component_bar,
        lines: tuple[str, ...] = (),
    ) -> None:
        if schedule.count_steps(name):
            phases[name] = PcaPhase(
                get_label=lambda step: bind_state(label)(step, View()) if callable(label) else str(label),
                draw_scene=bind_state(scene_3d.draw_scene if is_3d else scene.draw_scene),
                narrate_step=bind_state(narrate_step),
                build_calculation=bind_state(build_calculation),
                build_bar=build_bar,
                pseudocode_lines=lines,
            )

    total_bar, trial_bar, plane_bar = charts.build_total_bar, charts.build_trial_axis_bar, charts.build_plane_bar
    add_phase(
        PhaseName.POINTS, Message("Show the points"), narration.describe_points, calculation.build_points, total_bar
    )
    add_phase(
        PhaseName.MEAN,
        Message("Compute the mean"),
        narration.describe_mean,
        calculation.build_mean,
        total_bar,
        ("center",),
    )
    add_phase(
        PhaseName.CENTER,
        Message("Centre the points"),
        narration.describe_centering,
        calculation.build_centering,
        total_bar,
        ("center",),
    )
    add_phase(
        PhaseName.COVARIANCE,
        Message("Compute the variance") if pca.dimension == 1 else Message("Compute the covariance"),
        narration_3d.describe_covariance if is_3d else narration.describe_covariance,
        calculation.build_covariance,
        total_bar,
        ("covariance",),
    )
    add_phase(
        PhaseName.SWEEP,
        explanation.get_sweep_label,
        narration.describe_sweep,
        calculation.build_sweep,
        charts.build_sweep_bar,
        ("try", "project"),
    )
    add_phase(
        PhaseName.TRY_FIRST,
        Message("Try an axis"),
        narration_3d.describe_first_axis,
        calculation.build_first_axis,
        trial_bar,
        ("try", "project"),
    )
    add_phase(
        PhaseName.FIRST,
        Message("Solve for PC1"),
        narration_3d.describe_pc1 if is_3d else narration.describe_pc1,
        calculation.build_pc1,
        lines=("first",),
    )
    add_phase(
        PhaseName.TRY_SECOND,
        Message("Try a second axis"),
        narration_3d.describe_second_axis,
        build_bar=trial_bar,
        lines=("second",),
    )
    add_phase(
        PhaseName.SECOND,
        Message("Rotate it to PC2") if is_3d else Message("Add PC2"),
        narration_3d.describe_pc2 if is_3d else narration.describe_pc2,
        calculation.build_pc2,
        lines=("second",),
    )
    add_phase(
        PhaseName.PROJECT,
        Message("Project onto the plane"),
        narration_3d.describe_projection,
        build_bar=plane_bar,
        lines=("drop",),
    )
    add_phase(
        PhaseName.FACE,
        Message("Face the plane"),
        narration_3d.describe_facing,
        calculation.build_scores,
        plane_bar,
        ("tilt",),
    )
    add_phase(
        PhaseName.TILT,
        explanation.get_tilt_label,
        narration.describe_tilt,
        build_bar=charts.build_tilt_bar,
        lines=("tilt",),
    )
    add_phase(
        PhaseName.ROTATE,
        Message("Make PC1 horizontal"),
        narration.describe_rotation,
        calculation.build_scores,
        lines=("turn",),
    )
    add_phase(
        PhaseName.REFLECT,
        Message("Make PC2 point up"),
        narration.describe_reflection,
        calculation.build_scores,
        lines=("turn",),
    )
    add_phase(PhaseName.FURTHER, explanation.get_further_label, narration.describe_further, lines=("further",))
    add_phase(
        PhaseName.KEEP,
        explanation.get_keep_label,
        narration.describe_result,
        calculation.build_result,
        charts.build_kept_bar,
        ("keep",),
    )
    return phases


@dataclass(frozen=True, eq=False)
class PcaTrace(ScheduledTrace[PcaResult]):
    algorithm = "pca"

    phases: Mapping[Enum, PcaPhase]

    @classmethod
    def from_points(cls, points: PointSet, settings: ParameterValues, progress: Progress) -> Self:
        ddof = 0 if settings["divisor"] == "n" else 1
        space = FeatureSpace.from_points(points, settings["standardize"], ddof)
        pca = run_pca(points, space, ddof, settings["components"], progress)
        schedule, settings = build_schedule(pca), {**settings, "components": pca.kept_count}
        return cls(points, space, settings, pca, schedule, _build_phases(pca, schedule))

    def get_state(self, position: float, view: View | None = None) -> AnimationState:
        return AnimationState(self.result, self.schedule, position, view or View())

    def get_described_phase(self, step: Step, view: View) -> PcaPhase:
        """At any step, a dragged axis is described as in the sweep."""
        return self.phases[step.phase if self.get_state(step.number, view).dragged_angle is None else PhaseName.SWEEP]

    @property
    def pseudocode(self) -> tuple[PseudocodeLine, ...]:
        used_names = {name for phase in self.phases.values() for name in phase.pseudocode_lines}
        return tuple(line for line in explanation.build_pseudocode(self.result) if line.name in used_names)

    @property
    def events(self) -> TimelineEvents:
        return TimelineEvents(np.array([self.schedule.find_step(name) for name in self.phases][1:]))

    @property
    def slider_ranges(self) -> Mapping[str, tuple[float, float]]:
        return {"components": (1, len(self.result.components))}

    def get_control_values(self, position: float, view: View) -> ParameterValues:
        return {"angle": round(self.get_state(position, view).axis_angle, 1)} if self.space.dimension == 2 else {}

    def get_charts(self, position: float, view: View) -> tuple[Chart, ...]:
        state = self.get_state(position, view)
        return charts.build_charts(state, self.get_described_phase(state.step, view).build_bar(state))

    def get_point_status(self, point: int, step: int) -> str:
        return explanation.get_point_status(self.get_state(step), point)

    def explain_point(self, point: int, step: int) -> PointExplanation:
        return explanation.explain_point(self.get_state(step), point)

    def compare_with_reference(self, progress: Progress) -> ReferenceCheck:
        return reference.compare_with_sklearn(self.result, progress)

    def get_results(self) -> dict[str, Any]:
        pca, count = self.result, self.result.reported_count
        return {
            "mean": pca.mean.tolist(),
            "covariance": pca.covariance.tolist(),
            "eigenvalues": pca.eigenvalues[:count].tolist(),
            "components": pca.components[:count].tolist(),
            "explained_variance_ratio": pca.variance_ratios[:count].tolist(),
        }

    def get_point_results(self) -> dict[str, Floats]:
        return self.result.get_score_columns(self.result.reported_count)


def _compute_trace(points: PointSet, parameters: ParameterValues, progress: Progress) -> PcaTrace | SpectrumTrace:
    if points.input_kind is InputKind.POINTS:
        return PcaTrace.from_points(points, parameters, progress)
    return SpectrumTrace.from_table(points, parameters)


def _build_script(trace: PcaTrace | SpectrumTrace) -> Script:
    return reference.build_script(trace.result) if isinstance(trace, PcaTrace) else build_spectrum_script(trace.result)


ALGORITHM = Algorithm(
    name="pca",
    title=Message("PCA"),
    description=Message("Finds the orthogonal directions of greatest variance, to reduce the dimension."),
    tab=PCA_KMEANS_TAB,
    finds_clusters=False,
    dataset="correlated-cloud",
    parameters=(ANGLE, COMPONENTS, DIVISOR, STANDARDIZE),
    input_kinds=frozenset({InputKind.POINTS, InputKind.COVARIANCE, InputKind.SINGULAR_VALUES}),
    compute=_compute_trace,
    build_script=_build_script,
    exercises=EXERCISES,
    questions=QUESTIONS,
    glossary=GLOSSARY,
)
