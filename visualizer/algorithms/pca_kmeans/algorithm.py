"""The pipeline: run PCA, run K-means on the scores, and compare with K-means on the original features."""

from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

import numpy as np

from visualizer.algorithms.common.label_comparison import LabelMatching, count_label_pairs, match_labels
from visualizer.algorithms.common.prototypes.initialization import DEFAULT_K, count_distinct_points
from visualizer.algorithms.common.scores import compute_adjusted_rand
from visualizer.algorithms.kmeans import KMeansPlacementTrace, KMeansTrace, build_trace
from visualizer.algorithms.kmeans.algorithm import KMeansResult, run_kmeans
from visualizer.algorithms.pca import PcaTrace
from visualizer.algorithms.pca.algorithm import PcaResult
from visualizer.core.arrays import Floats, Ints, freeze_array
from visualizer.core.errors import InputError
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.messages import Message
from visualizer.core.metric import Metric
from visualizer.core.point_set import NO_CLASS, PointSet, split_into_chunks
from visualizer.core.principal_components import zero_rounding_error
from visualizer.core.progress import Progress, scale_progress
from visualizer.model.charts import Chart
from visualizer.model.parameters import ParameterAction, ParameterChange, ParameterValues

DEFAULT_COMPONENTS = 2


def run_pipeline(points: PointSet, parameters: ParameterValues, progress: Progress) -> PipelineResult:
    parameters = {**parameters, "components": parameters["components"] or min(DEFAULT_COMPONENTS, len(points.columns))}
    scores = _get_score_space(points, parameters, scale_progress(progress, 0, 0.6))
    _check_distinct_scores(scores, parameters)
    clustering = build_trace(scores.points, scores, parameters, scale_progress(progress, 0.6, 0.75))
    if isinstance(clustering, KMeansPlacementTrace):
        return PipelineResult(scores.reduction, clustering, None)
    comparison = _compare_clusterings(clustering.result, scores.reduction.space, scale_progress(progress, 0.75, 1))
    return PipelineResult(scores.reduction, clustering, comparison)


@dataclass(frozen=True, eq=False)
class PipelineResult:
    """The two runs. They are traces, because the pipeline plays their steps."""

    reduction: PcaTrace
    clustering: KMeansTrace | KMeansPlacementTrace
    comparison: Comparison | None
    """None during manual placement."""

    @property
    def transition_step(self) -> int:
        """The step of the pipeline that is step 0 of `clustering`."""
        return self.reduction.last_step + 1

    def get_finished_clustering(self) -> KMeansTrace:
        if isinstance(self.clustering, KMeansPlacementTrace):
            self.clustering.check_finished()
        return self.clustering

    def shift_change(self, change: ParameterChange) -> ParameterChange:
        """Convert the step in a `change` from `clustering` to a step of the pipeline."""
        return change if change.step is None else replace(change, step=self.transition_step + change.step)

    def shift_actions(self, actions: tuple[ParameterAction, ...]) -> tuple[ParameterAction, ...]:
        return tuple(replace(action, change=self.shift_change(action.change)) for action in actions)

    def shift_chart(self, chart: Chart) -> Chart:
        on_pick = chart.on_pick
        return replace(chart, on_pick=on_pick and (lambda x, y: self.shift_change(on_pick(x, y))))


@dataclass(frozen=True, eq=False)
class ClassAgreement:
    names: tuple[str, ...]
    counts: Ints
    """The contingency matrix of the classes and the clusters of the scores."""
    with_pca: float
    without_pca: float
    """Both are adjusted Rand indices."""


@dataclass(frozen=True, eq=False)
class Comparison:
    """K-means on the original features has the same initialization, so any difference is due to PCA."""

    matching: LabelMatching
    adjusted_rand: float
    classes: ClassAgreement | None


def _compare_clusterings(result: KMeansResult, features: FeatureSpace, progress: Progress) -> Comparison:
    labels, classes, agreement = result.labels, result.points.classes, None
    baseline = run_kmeans(result.points, features, result.parameters, result.initialization, progress).labels
    if classes and (has_class := classes.codes != NO_CLASS).any():  # added points have no class
        codes = classes.codes[has_class]
        counts = count_label_pairs(codes, labels[has_class], (len(classes.names), result.k))
        scores = (compute_adjusted_rand(codes, each[has_class]) for each in (labels, baseline))
        agreement = ClassAgreement(classes.names, counts, *scores)
    return Comparison(match_labels(labels, baseline, result.k), compute_adjusted_rand(labels, baseline), agreement)


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoreSpace(FeatureSpace):
    """`values` are the scores. Initial centroids are in file units, as in any other space."""

    reduction: PcaTrace
    points: PointSet
    """The same points with another `cache_key`, because they are drawn at other coordinates."""

    def from_file_units(self, rows: Floats) -> Floats:
        return _compute_scores(self.reduction.result, rows)

    def to_file_units(self, rows: Floats) -> Floats:
        """Return the reconstruction: the rows with these scores, and with 0 on every discarded component."""
        pca = self.reduction.result
        return pca.space.to_file_units(rows @ pca.components[: self.dimension] + pca.mean)

    def get_tolerance(self, distance: Floats | float, metric: Metric) -> Floats:
        """Return the rounding error of the original features, doubled for that of the rotation."""
        return 2 * self.reduction.space.get_tolerance(distance, metric)

    def get_tolerance_terms(self, metric: Metric) -> tuple[float, float]:
        slope, offset = self.reduction.space.get_tolerance_terms(metric)
        return 2 * slope, 2 * offset


_score_spaces: WeakValueDictionary[object, ScoreSpace] = WeakValueDictionary()
"""Those of the live runs, so that dragging a centroid does not run PCA again."""


def _get_score_space(points: PointSet, parameters: ParameterValues, progress: Progress) -> ScoreSpace:
    key = points.cache_key, parameters["components"], parameters["divisor"], parameters["standardize"]
    if cached := _score_spaces.get(key):
        return cached
    reduction = PcaTrace.from_points(points, parameters, scale_progress(progress, 0, 0.9))
    scores, source = np.empty((len(points), reduction.result.kept_count)), reduction.space
    for chunk in split_into_chunks(*points.values.shape):
        progress(0.9 + 0.1 * chunk.start / len(points))
        scores[chunk] = _compute_scores(reduction.result, points.values[chunk])
    names = tuple(f"PC{index + 1}" for index in range(scores.shape[1]))
    fields = freeze_array(scores), names, source.shift, source.scale, False
    space = _score_spaces[key] = ScoreSpace(
        *fields, prescale=source.prescale, reduction=reduction, points=replace(points)
    )
    return space


def _compute_scores(pca: PcaResult, rows: Floats) -> Floats:
    """Unlike a matrix product, `einsum` rounds equal `rows` alike, so a centroid on a point stays on it."""
    centered = np.ascontiguousarray(pca.space.from_file_units(rows) - pca.mean)
    components = np.ascontiguousarray(pca.components[: pca.kept_count])
    magnitudes = (np.abs(centered) + pca.feature_stds) @ np.abs(components).T
    return zero_rounding_error(np.einsum("ij,kj->ik", centered, components), magnitudes)


def _check_distinct_scores(scores: ScoreSpace, parameters: ParameterValues) -> None:
    """K-means would report too few points, where the cause is too few components."""
    is_k_implied = isinstance(parameters["start"], tuple) or parameters["start_labels"] or parameters["placed"]
    k = parameters["k"] or (1 if is_k_implied else DEFAULT_K)
    if (count := count_distinct_points(scores, k)) < k <= count_distinct_points(scores.reduction.space, k):
        raise InputError(
            Message(
                "k is {k}, but the number of distinct points after PCA is only {count}. "
                "Lower k, or keep more components.",
                k=k,
                count=count,
            )
        )
