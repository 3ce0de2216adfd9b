"""The local outlier factor: a point is an outlier if it is much less dense than its nearest neighbours."""

from collections.abc import Mapping
from dataclasses import replace
from enum import Enum
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from visualizer.algorithms.common.neighbors.k_nearest import create_k_nearest_search
from visualizer.algorithms.common.parameters import create_space_and_distances
from visualizer.algorithms.common.schedule import Phase, Schedule, ScheduledTrace
from visualizer.algorithms.common.tabs import DENSITY_CATEGORY, MORE_TAB
from visualizer.algorithms.lof import calculation, charts, narration, questions, reference, worksheet
from visualizer.algorithms.lof.algorithm import LofResult, Stage, compute_scores
from visualizer.algorithms.lof.glossary import GLOSSARY
from visualizer.algorithms.lof.parameters import DEFAULT_K, MAX_SLIDER_K, PARAMETERS
from visualizer.algorithms.lof.scene import Scenes
from visualizer.core.arrays import Bools
from visualizer.core.errors import InputError
from visualizer.core.input_kind import InputKind
from visualizer.core.messages import Message, gettext
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress
from visualizer.model.algorithm import Algorithm
from visualizer.model.charts import Chart
from visualizer.model.frame import View
from visualizer.model.parameters import ParameterValues
from visualizer.model.reference import ReferenceCheck
from visualizer.model.trace import PseudocodeLine, TimelineEvents


class LofTrace(ScheduledTrace[LofResult]):
    algorithm = "lof"

    @property
    def pseudocode(self) -> tuple[PseudocodeLine, ...]:
        return narration.LOF_PSEUDOCODE if self.result.scoring.is_lof else narration.ARD_PSEUDOCODE

    @property
    def is_outlier(self) -> Bools:
        return self.result.is_outlier

    @cached_property
    def events(self) -> TimelineEvents:
        return TimelineEvents(np.array([self.schedule.find_step(stage) for stage in narration.STAGES]))

    @property
    def slider_ranges(self) -> Mapping[str, tuple[float, float]]:
        return {"n_neighbors": (1, min(max(len(self.points) - 1, 2), MAX_SLIDER_K))}

    def get_results(self) -> dict[str, Any]:
        scoring = self.result.scoring
        return {
            "scores": scoring.scores.tolist(),
            "outliers": np.flatnonzero(self.is_outlier).tolist(),
            "k_distances": scoring.k_distances.tolist(),
            "neighbor_counts": scoring.neighbor_counts.tolist(),
            "densities": scoring.densities.tolist(),
        }

    def get_point_results(self) -> dict[str, NDArray[Any]]:
        scoring = self.result.scoring
        return {
            "role": np.array(["inlier", "outlier"], dtype=object)[self.is_outlier.astype(np.intp)],
            "k_distance": scoring.k_distances,
            "local_density": scoring.densities,
            self.parameters["score"]: scoring.scores,
        }

    def get_charts(self, position: float, view: View) -> tuple[Chart, ...]:
        return (charts.build_score_chart(self.result, self.schedule.locate_step(position)),)

    def compare_with_reference(self, progress: Progress) -> ReferenceCheck:
        return reference.compare_with_sklearn(self.result, progress)


def _build_phases(result: LofResult) -> dict[Enum, Phase]:
    stage = Phase(
        get_label=partial(narration.get_step_label, result),
        draw_scene=Scenes(result).draw_scene,
        narrate_step=partial(narration.narrate_stage, result),
        build_calculation=partial(calculation.calculate_stage, result),
        get_point_status=partial(narration.get_point_status, result),
        explain_point=partial(narration.explain_point, result),
    )
    overview = replace(stage, build_calculation=partial(calculation.calculate_overview, result))
    density_lines = ("distances", "reach", "density") if result.scoring.is_lof else ("distances", "density")
    return {
        Stage.POINTS: replace(
            overview,
            get_label=lambda step: gettext("Show the points"),
            narrate_step=partial(narration.narrate_points, result),
        ),
        Stage.K_DISTANCE: replace(stage, pseudocode_lines=("k-distance", "neighbors")),
        Stage.DENSITY: replace(stage, pseudocode_lines=density_lines),
        Stage.SCORE: replace(stage, pseudocode_lines=("score",)),
        Stage.RESULT: replace(
            overview,
            get_label=lambda step: gettext("Show the result"),
            narrate_step=partial(narration.narrate_result, result),
            pseudocode_lines=("outliers",),
        ),
    }


def compute_trace(points: PointSet, values: ParameterValues, progress: Progress) -> LofTrace:
    if len(points) < 2:
        raise InputError(Message("The local outlier factor needs at least two points."))
    if (k := values["n_neighbors"] or min(DEFAULT_K, len(points) - 1)) >= len(points):
        message = Message(
            "n_neighbors is {k}, but it must be less than the number of points, {count}.", k=str(k), count=len(points)
        )
        raise InputError(message)
    space, distances = create_space_and_distances(points, values)
    # The search serves every k, and the latest scores serve every threshold.
    key, is_lof = (LofTrace, values["standardize"], values["metric"]), values["score"] == "lof"
    search, scoring = points.cache.get(key) or (create_k_nearest_search(distances), None)
    if scoring is None or (scoring.k, scoring.is_lof) != (k, is_lof):
        scoring = compute_scores(search, k, is_lof, progress)
        points.cache[key] = search, scoring
    result = LofResult(points, space, search, scoring, values["threshold"])
    _ = result.outliers, result.top_point, result.example_point  # these passes belong on the worker thread
    step_count = len(points) if result.is_stepped else 1
    schedule = Schedule((stage, step_count if stage in narration.STAGES else 1) for stage in Stage)
    return LofTrace(points, space, {**values, "n_neighbors": k}, result, schedule, _build_phases(result))


ALGORITHM = Algorithm(
    name="lof",
    title=Message("Local outlier factor"),
    tab=MORE_TAB,
    finds_clusters=False,
    category=DENSITY_CATEGORY,
    description=Message("Finds outliers by comparing each point's density with that of its neighbours."),
    input_kinds=frozenset({InputKind.POINTS, InputKind.DISTANCES}),
    dataset="local-outliers",
    parameters=PARAMETERS,
    compute=compute_trace,
    blank_canvas_parameters={"n_neighbors": 2},
    sweeps=(charts.K_SWEEP,),
    build_script=lambda trace: reference.build_script(trace.result),
    exercises=worksheet.EXERCISES,
    questions=questions.QUESTIONS,
    glossary=GLOSSARY,
)
