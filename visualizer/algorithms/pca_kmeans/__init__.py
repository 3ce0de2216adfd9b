"""PCA then K-means: keep the first principal components, and cluster the points' scores on them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from typing import Any

import numpy as np

from visualizer.algorithms import kmeans, pca
from visualizer.algorithms.common.schedule import Phase, Schedule, ScheduledTrace
from visualizer.algorithms.common.tsne.input import EmbeddingFeatures
from visualizer.algorithms.pca.parameters import COMPONENTS
from visualizer.algorithms.pca_kmeans import calculation, narration, reference, scene, teaching
from visualizer.algorithms.pca_kmeans.algorithm import DEFAULT_COMPONENTS, PipelineResult, run_pipeline
from visualizer.core.arrays import Floats, Ints
from visualizer.core.messages import Message, gettext
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress
from visualizer.model.algorithm import Algorithm
from visualizer.model.charts import Chart
from visualizer.model.frame import View
from visualizer.model.parameters import ParameterAction, ParameterValues
from visualizer.model.reference import ReferenceCheck
from visualizer.model.sweep import ParameterSweep, SweepReport
from visualizer.model.trace import PseudocodeLine, TimelineEvents


class PipelinePhase(Enum):
    REDUCE = auto()
    TRANSITION = auto()
    CLUSTER = auto()
    COMPARE = auto()


def build_phases(result: PipelineResult) -> dict[Enum, Phase]:
    reduction, clustering, offset = result.reduction, result.clustering, result.transition_step
    phases: dict[Enum, Phase] = {
        PipelinePhase.REDUCE: Phase(
            get_label=lambda step: reduction.get_step_name(step.number),
            draw_scene=lambda step, view: reduction.get_scene(step.position, view),
            narrate_step=partial(narration.narrate_reduction, result),
            build_calculation=lambda step, view: reduction.get_calculation(step.number, view),
            get_point_status=lambda step, point: reduction.get_point_status(point, step.number),
            explain_point=lambda step, point: reduction.explain_point(point, step.number),
        ),
        PipelinePhase.TRANSITION: Phase(
            get_label=lambda step: gettext("Continue with K-means"),
            draw_scene=partial(scene.draw_transition, result),
            narrate_step=partial(narration.narrate_transition, result),
            build_calculation=lambda step, view: clustering.get_calculation(0, view),
            get_point_status=lambda step, point: reduction.get_point_status(point, reduction.last_step),
            explain_point=lambda step, point: reduction.explain_point(point, reduction.last_step),
        ),
        PipelinePhase.CLUSTER: Phase(
            get_label=lambda step: clustering.get_step_name(step.number - offset),
            draw_scene=lambda step, view: scene.draw_clustering(result, step.position - offset, view),
            narrate_step=lambda step, view: clustering.get_narration(step.number - offset, view),
            build_calculation=lambda step, view: clustering.get_calculation(step.number - offset, view),
            get_point_status=lambda step, point: clustering.get_point_status(point, step.number - offset),
            explain_point=lambda step, point: narration.explain_point(result, point, step.number - offset),
        ),
    }
    if comparison := result.comparison:
        phases[PipelinePhase.COMPARE] = Phase(
            get_label=lambda step: gettext("Compare the results"),
            draw_scene=partial(scene.draw_comparison, result, comparison),
            narrate_step=lambda step, view: narration.narrate_comparison(result, comparison),
            build_calculation=lambda step, view: calculation.build_comparison(comparison),
            pseudocode_lines=("compare",),
            get_point_status=lambda step, point: narration.describe_compared_point(result, comparison, point),
            explain_point=lambda step, point: narration.explain_point(result, point, clustering.last_step, comparison),
        )
    return phases


@dataclass(frozen=True, eq=False)
class PipelineTrace(ScheduledTrace[PipelineResult]):
    algorithm = "pca-kmeans"

    @property
    def pseudocode(self) -> tuple[PseudocodeLine, ...]:
        return (*narration.PCA_LINES, *self.result.clustering.pseudocode, narration.COMPARE_LINE)

    @property
    def labels(self) -> Ints | None:
        return self.result.clustering.labels

    @property
    def events(self) -> TimelineEvents:
        reduction, clustering, offset = self.result.reduction, self.result.clustering, self.result.transition_step
        steps = np.concatenate([reduction.events.steps, offset + clustering.events.steps, [offset, self.last_step]])
        return TimelineEvents(np.unique(steps))

    @property
    def slider_ranges(self) -> Mapping[str, tuple[float, float]]:
        return self.result.reduction.slider_ranges

    @property
    def actions(self) -> tuple[ParameterAction, ...]:
        return self.result.shift_actions(self.result.clustering.actions)

    def get_control_values(self, position: float, view: View) -> ParameterValues:
        reduction = self.result.reduction
        return reduction.get_control_values(position, view) if position <= reduction.last_step else {}

    def get_charts(self, position: float, view: View) -> tuple[Chart, ...]:
        reduction, clustering = self.result.reduction, self.result.clustering
        pca_charts = reduction.get_charts(min(position, reduction.last_step), view)
        if position > reduction.last_step:
            pca_charts = tuple(_redirect_picks(chart, reduction.last_step) for chart in pca_charts)
        kmeans_position = min(max(position - self.result.transition_step, 0), clustering.last_step)
        return (*pca_charts, *map(self.result.shift_chart, clustering.get_charts(kmeans_position, view)))

    def get_point_actions(self, point: int, step: int) -> tuple[ParameterAction, ...]:
        clustering, step = self.result.clustering, step - self.result.transition_step
        actions = clustering.get_point_actions(point, min(step, clustering.last_step)) if step >= 0 else ()
        return self.result.shift_actions(actions)

    def get_point_results(self) -> dict[str, Floats]:
        return self.result.reduction.get_point_results()

    def get_embedding_features(self, rows: Ints) -> EmbeddingFeatures:
        return self.result.get_finished_clustering().get_embedding_features(rows)

    def get_changes_after_edit(self, edited: PointSet) -> ParameterValues:
        return self.result.clustering.get_changes_after_edit(edited)

    def compare_with_reference(self, progress: Progress) -> ReferenceCheck | None:
        return reference.compare_with_sklearn(self.result, progress) if self.result.comparison else None

    def check_finished(self) -> None:
        self.result.clustering.check_finished()

    def get_results(self) -> dict[str, Any]:
        return {"pca": self.result.reduction.get_results(), "kmeans": self.result.clustering.get_results()}


def _redirect_picks(chart: Chart, step: int) -> Chart:
    """Return `chart`, with each click also going to `step`, where its effect is visible."""
    on_pick = chart.on_pick
    return replace(chart, on_pick=on_pick and (lambda x, y: replace(on_pick(x, y), step=step)))


def _compute_trace(points: PointSet, parameters: ParameterValues, progress: Progress) -> PipelineTrace:
    result = run_pipeline(points, parameters, progress)
    step_counts = result.transition_step, 1, result.clustering.last_step, int(result.comparison is not None)
    schedule, parameters = Schedule(zip(PipelinePhase, step_counts, strict=True)), result.clustering.parameters
    return PipelineTrace(points, result.reduction.space, parameters, result, schedule, build_phases(result))


def _adapt_sweep(sweep: ParameterSweep) -> ParameterSweep:
    """Return a `sweep` of K-means that runs on the scores."""

    def build_report(results: Any, trace: PipelineTrace) -> SweepReport:
        report = sweep.build_report(results, trace.result.clustering)
        charts = tuple(map(trace.result.shift_chart, report.charts))
        return replace(report, charts=charts, actions=trace.result.shift_actions(report.actions))

    return replace(
        sweep,
        compute_results=lambda trace, progress: sweep.compute_results(trace.result.clustering, progress),
        build_report=build_report,
    )


STAGES = (pca.ALGORITHM, kmeans.ALGORITHM)
_components = replace(COMPONENTS, predict_value=lambda parameters, dimension: min(DEFAULT_COMPONENTS, dimension))
_parameters = {each.name: each for stage in STAGES for each in stage.parameters} | {COMPONENTS.name: _components}

ALGORITHM = Algorithm(
    name="pca-kmeans",
    title=Message("PCA then K-means"),
    description=Message("Runs K-means on the first principal components instead of all features."),
    tab=pca.ALGORITHM.tab,
    dataset="hidden-clusters",
    parameters=tuple(_parameters.values()),
    compute=_compute_trace,
    get_implied_changes=kmeans.ALGORITHM.get_implied_changes,
    sweeps=tuple(map(_adapt_sweep, kmeans.ALGORITHM.sweeps)),
    build_script=lambda trace: reference.build_script(trace.result),
    exercises=teaching.EXERCISES,
    questions=teaching.QUESTIONS,
    glossary=(*pca.ALGORITHM.glossary, *kmeans.ALGORITHM.glossary),
)
