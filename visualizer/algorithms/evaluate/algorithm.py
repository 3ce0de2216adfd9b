"""Evaluate a clustering: by its own distances, and against known classes. The scores are in common/scores.py."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from visualizer.algorithms import kmeans
from visualizer.algorithms.common.parameters import METRIC, STANDARDIZE, create_space_and_distances
from visualizer.algorithms.common.scores import (
    Contingency,
    Silhouette,
    compute_silhouette,
    compute_simplified_silhouette,
)
from visualizer.algorithms.evaluate.parameters import CLASSES, LABELS
from visualizer.core.arrays import Floats, Ints
from visualizer.core.distances import CoordinateDistances, Distances
from visualizer.core.errors import InputError
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.input_kind import InputKind
from visualizer.core.messages import Message, gettext
from visualizer.core.point_set import NO_CLASS, KnownClasses, PointSet
from visualizer.core.progress import Progress
from visualizer.model.parameters import ParameterValues
from visualizer.model.trace import NOISE

MAX_STEPPED_POINTS = 30
FALLBACK_K = 3
EXPORTED_TITLES = CLUSTER_TITLE, _ = "cluster", "role"
"""The titles of the label columns that an exported run adds. They are never the default classes."""


class EvaluationPhase(Enum):
    POINTS = auto()
    CLUSTERS = auto()
    POINT = auto()
    MEAN = auto()
    SIMPLIFIED = auto()
    TABLE = auto()
    PURITY = auto()
    PAIRS = auto()
    RAND = auto()
    ADJUSTED = auto()
    BCUBED = auto()
    RESULT = auto()


CLASS_PHASES = tuple(EvaluationPhase)[5:-1]


@dataclass(frozen=True, eq=False)
class Evaluation:
    points: PointSet
    space: FeatureSpace
    distances: Distances
    clusters: KnownClasses
    is_fallback: bool
    """No labels were available, so `clusters` come from K-means."""
    classes: KnownClasses | None
    silhouette: Silhouette | None
    """None without distances, or with fewer than two clusters."""
    simplified: Silhouette | None
    """Also None for a distance matrix, which has no centroids."""

    @property
    def labels(self) -> Ints:
        return self.clusters.codes

    @property
    def has_distances(self) -> bool:
        return self.points.input_kind is not InputKind.LABELS

    @cached_property
    def rows(self) -> Ints:
        """Each point's row of `table`. Noise is one more cluster, in the last row."""
        return np.where(self.labels == NOISE, len(self.clusters.names), self.labels)

    @cached_property
    def sizes(self) -> Ints:
        """The size of each cluster, and then the number of noise points."""
        return np.bincount(self.rows, minlength=len(self.clusters.names) + 1)

    @cached_property
    def table(self) -> Contingency | None:
        """It leaves out the points without a class."""
        if self.classes is None:
            return None
        is_known = self.classes.codes != NO_CLASS
        return Contingency.from_labels(self.rows[is_known], self.classes.codes[is_known])

    @cached_property
    def stepped_points(self) -> list[int]:
        """The points that get a step: all of a small set, or those of highest, median and lowest silhouette."""
        if self.silhouette is None:
            return []
        indices: list[int] = self.silhouette.point_indices.tolist()
        if len(indices) <= MAX_STEPPED_POINTS:
            return indices
        ranking = np.argsort(-self.silhouette.values, kind="stable")
        return [indices[ranking[rank]] for rank in (0, len(ranking) // 2, -1)]

    def find_score_index(self, point: int) -> int | None:
        """Return the index of `point` in the silhouette's arrays, if it is scored."""
        matches = np.flatnonzero(self.silhouette.point_indices == point).tolist() if self.silhouette else []
        return matches[0] if matches else None

    def get_scores(self, point: int, simplified: bool = False) -> tuple[float, float, float, int]:
        """Return a, b, s and the nearest other cluster of a scored `point`."""
        scores, index = self.simplified if simplified else self.silhouette, self.find_score_index(point)
        assert scores
        assert index is not None
        a, b, s = (float(values[index]) for values in (scores.a, scores.b, scores.values))
        return a, b, s, int(scores.nearest_clusters[index])

    def get_members(self, cluster: int, excluded_point: int = -1) -> Ints:
        """Return the scored points of `cluster`."""
        assert self.silhouette
        indices = self.silhouette.point_indices
        return np.extract((self.labels[indices] == cluster) & (indices != excluded_point), indices)

    def compute_mean_distances(self, point: int) -> dict[int, float]:
        """Return the mean distance from `point` to each other cluster that has scored points."""
        assert self.silhouette
        indices = self.silhouette.point_indices
        sums = np.bincount(self.labels[indices], self.distances.compute_row(point, indices))
        sizes = np.bincount(self.labels[indices])
        return {c: float(sums[c] / sizes[c]) for c in np.flatnonzero(sizes).tolist() if c != self.labels[point]}

    def compute_centroid(self, cluster: int) -> Floats:
        centroid: Floats = self.space.values[self.get_members(cluster)].mean(axis=0)
        return centroid

    def get_cell_counts(self, point: int) -> tuple[int, int, int] | None:
        """Return the counts of the cell, the row and the column of `point`, if it has a class."""
        if not (self.table and self.classes) or (column := self.classes.codes[point]) == NO_CLASS:
            return None
        table, row = self.table, self.rows[point]
        return int(table.get_row_counts(row)[column]), int(table.row_totals[row]), int(table.column_totals[column])

    def get_row_name(self, row: int) -> str:
        return self.clusters.names[row] if 0 <= row < len(self.clusters.names) else gettext("Noise")


def evaluate_clustering(points: PointSet, parameters: ParameterValues, progress: Progress) -> Evaluation:
    space, distances = create_space_and_distances(points, parameters)
    labels_source, classes_source = parameters[LABELS.name], parameters[CLASSES.name]
    if labels_source is None:
        columns = (points.find_label_column(CLUSTER_TITLE), points.classes)
        is_free = [c for c in columns if c and c.title.casefold() != str(classes_source or "").casefold()]
        labels_source = is_free[0].title if is_free else None
    if labels_source is None:
        clusters = LABELS.resolve_labels(_run_kmeans(points, parameters, progress), points)
    else:
        clusters = LABELS.resolve_labels(labels_source, points)
    if classes_source is None:
        titles = (c.title for c in points.all_label_columns if c.title != clusters.title or not c.title)
        classes_source = next((title for title in titles if title.casefold() not in EXPORTED_TITLES), None)
    classes = None if classes_source is None else CLASSES.resolve_labels(classes_source, points)
    classes = classes if classes and classes.names else None
    result = Evaluation(points, space, distances, clusters, labels_source is None, classes, None, None)
    if not result.has_distances and classes is None:
        message = Message("The table has no feature and no known classes, so there is nothing to score.")
        raise InputError(message, CLASSES.name, Message("Give the classes with --classes."))
    if not result.has_distances or (silhouette := compute_silhouette(distances, clusters.codes, progress)).mean is None:
        return result
    if isinstance(distances, CoordinateDistances):
        result = replace(result, simplified=compute_simplified_silhouette(distances, clusters.codes, progress))
    return replace(result, silhouette=silhouette)


def _run_kmeans(points: PointSet, parameters: ParameterValues, progress: Progress) -> tuple[int, ...]:
    if points.input_kind is not InputKind.POINTS:
        message = Message("There are no clusters to evaluate. Give one label for each point, such as 1,1,2.")
        raise InputError(message, LABELS.name, Message("Use --labels."))
    k = min(FALLBACK_K, len(np.unique(points.values[:1000], axis=0)))
    shared = {name: parameters[name] for name in (METRIC.name, STANDARDIZE.name)}
    labels = kmeans.ALGORITHM.run(points, {"k": k, **shared}, progress).labels
    assert labels is not None
    return tuple((labels + 1).tolist())
