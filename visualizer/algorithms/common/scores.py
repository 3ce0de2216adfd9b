"""Scores of one clustering, and of the agreement between two."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
lazy from sklearn.metrics import euclidean_distances

from visualizer.core.arrays import Floats, Ints
from visualizer.core.distances import CoordinateDistances, Distances
from visualizer.core.metric import Metric
from visualizer.core.point_set import NO_CLASS, KnownClasses, split_into_chunks
from visualizer.core.progress import Progress, ignore_progress
from visualizer.model.trace import NOISE

SILHOUETTE_SAMPLE = 5000
MAX_DIRECT_TERMS = 250_000_000
"""With more squared differences than this, a matrix product is much faster, though only 8 digits are certain."""


@dataclass(frozen=True, eq=False)
class Silhouette:
    """Each array has an item for each scored point. With fewer than two clusters, no point is scored."""

    point_indices: Ints
    """In increasing order."""
    a: Floats
    """The distance to the point's own cluster."""
    b: Floats
    """The distance to the nearest other cluster."""
    nearest_clusters: Ints
    values: Floats
    sampled: bool
    has_cluster_mates: bool = True
    """Whether any cluster has two or more scored points."""

    @cached_property
    def mean(self) -> float | None:
        return float(self.values.mean()) if len(self.values) else None

    @property
    def score(self) -> float | None:
        """`mean`, or None if every cluster has one point, which is no clustering to rank."""
        return self.mean if self.has_cluster_mates else None


def compute_silhouette(distances: Distances, labels: Ints, progress: Progress = ignore_progress) -> Silhouette:
    """a and b are mean distances. Noise is left out, and above `SILHOUETTE_SAMPLE` points only a sample is used."""
    return _score_points(distances, labels, progress, uses_centroids=False)


def compute_simplified_silhouette(
    distances: CoordinateDistances, labels: Ints, progress: Progress = ignore_progress
) -> Silhouette:
    """As `compute_silhouette`, but a and b are the distances to centroids."""
    return _score_points(distances, labels, progress, uses_centroids=True)


def _score_points(distances: Distances, labels: Ints, progress: Progress, uses_centroids: bool) -> Silhouette:
    indices = np.flatnonzero(labels != NOISE)
    if sampled := len(indices) > SILHOUETTE_SAMPLE:
        indices = np.sort(np.random.default_rng(0).choice(indices, SILHOUETTE_SAMPLE, replace=False))
    clusters, codes, sizes = np.unique(labels[indices], return_inverse=True, return_counts=True)
    if len(clusters) < 2:
        return Silhouette(indices[:0], np.empty(0), np.empty(0), indices[:0], np.empty(0), sampled)
    measure_chunk, to_original_units = _prepare_distances(distances, indices, codes, sizes, uses_centroids)
    a, b, nearest = np.empty(len(indices)), np.empty(len(indices)), np.empty_like(indices)
    tolerance = distances.get_tolerance(unit := to_original_units(1.0) or 1.0) / unit
    for chunk in split_into_chunks(len(indices), len(indices)):
        progress(chunk.start / len(indices))
        means = measure_chunk(chunk)
        own = np.arange(len(means)), codes[chunk]
        a[chunk], means[own] = means[own], np.inf
        b[chunk] = means.min(axis=1)
        nearest[chunk] = (means <= (b[chunk] + np.minimum(tolerance, b[chunk] / 1e4))[:, None]).argmax(axis=1)
    if not uses_centroids:  # the point's distance to itself is no term of the mean
        a *= sizes[codes] / np.maximum(sizes[codes] - 1, 1)
    larger = np.maximum(a, b)
    is_defined = (np.abs(b - a) > np.minimum(tolerance, larger / 1e4)) & (uses_centroids | (sizes[codes] > 1))
    values = np.divide(b - a, larger, out=np.zeros(len(a)), where=is_defined)
    a, b = to_original_units(a), to_original_units(b)
    return Silhouette(indices, a, b, clusters[nearest], values, sampled, len(clusters) < len(indices))


def _prepare_distances(
    distances: Distances, indices: Ints, codes: Ints, sizes: Ints, uses_centroids: bool
) -> tuple[Callable[[slice], Floats], Callable[[Any], Any]]:
    """Return a function for the distances from a slice of `indices` to each cluster, and one that unscales them."""
    order, starts = codes.argsort(kind="stable"), sizes.cumsum() - sizes

    def average_by_cluster(block: Floats) -> Floats:
        means: Floats = np.add.reduceat(block, starts, axis=1) / sizes
        return means

    if not isinstance(distances, CoordinateDistances):
        scale = float(distances.compute_row(indices[0], indices).max()) or 1.0
        return (
            lambda chunk: average_by_cluster(distances.compute_block(indices[chunk], indices[order])) / scale,
            lambda length: length * scale,
        )
    # Centred and scaled to about 1, no square underflows and no digits are spent on the offset.
    values = distances.scaled_values[indices]
    values = values - np.partition(values, len(values) // 2, axis=0)[len(values) // 2]
    exponent = math.frexp(np.abs(values).max())[1]
    values = np.ldexp(values, -exponent)
    targets = average_by_cluster(values[order].T).T if uses_centroids else values[order]
    uses_product = distances.metric is Metric.EUCLIDEAN and values.size * len(targets) > MAX_DIRECT_TERMS
    compute_pairwise = euclidean_distances if uses_product else distances.compute_pairwise

    def measure_chunk(chunk: slice) -> Floats:
        block: Floats = compute_pairwise(values[chunk], targets)
        return block if uses_centroids else average_by_cluster(block)

    return measure_chunk, lambda length: np.ldexp(length, exponent) / distances.scale


@dataclass(frozen=True, eq=False)
class Contingency:
    """The non-empty cells of the table of clusters (rows) against classes (columns), in row-major order."""

    rows: Ints
    columns: Ints
    counts: Ints
    row_totals: Ints
    column_totals: Ints

    @classmethod
    def from_labels(cls, clusters: Ints, classes: Ints) -> Self:
        """Both are indices from 0, for at least one point."""
        width = int(classes.max()) + 1
        cells, counts = np.unique(clusters.astype(np.int64) * width + classes, return_counts=True)
        return cls(cells // width, cells % width, counts, np.bincount(clusters), np.bincount(classes))

    @cached_property
    def point_count(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def pair_counts(self) -> tuple[int, int, int, int]:
        """TP, FP, FN and TN: the pairs that share both groups, only the cluster, only the class, and neither."""
        both, in_cluster, in_class = (
            int((sizes * (sizes - 1) // 2).sum()) for sizes in (self.counts, self.row_totals, self.column_totals)
        )
        return both, in_cluster - both, in_class - both, math.comb(self.point_count, 2) - in_cluster - in_class + both

    @cached_property
    def row_maxima(self) -> Ints:
        maxima = np.zeros_like(self.row_totals)
        np.maximum.at(maxima, self.rows, self.counts)
        return maxima

    @property
    def purity(self) -> float:
        return int(self.row_maxima.sum()) / self.point_count

    @property
    def rand(self) -> float:
        tp, fp, fn, tn = self.pair_counts
        return (tp + tn) / (tp + fp + fn + tn) if fp or fn else 1.0

    @property
    def jaccard(self) -> float:
        tp, fp, fn, _ = self.pair_counts
        return tp / (tp + fp + fn) if fp or fn else 1.0

    @property
    def adjusted_rand(self) -> float:
        """(TP − expected TP) / (maximum TP − expected TP), multiplied out so that it is exact in integers."""
        tp, fp, fn, tn = self.pair_counts
        return 2 * (tp * tn - fp * fn) / ((tp + fn) * (fn + tn) + (tp + fp) * (fp + tn)) if fp or fn else 1.0

    @cached_property
    def bcubed_precision(self) -> float:
        return float((self.counts**2 / self.row_totals[self.rows]).sum()) / self.point_count

    @cached_property
    def bcubed_recall(self) -> float:
        return float((self.counts**2 / self.column_totals[self.columns]).sum()) / self.point_count

    def get_row_counts(self, row: int) -> Ints:
        """Return the count of each class in `row`."""
        cells, counts = slice(*np.searchsorted(self.rows, [row, row + 1])), np.zeros_like(self.column_totals)
        counts[self.columns[cells]] = self.counts[cells]
        return counts


def compute_adjusted_rand(first: Ints, second: Ints) -> float:
    """Return the adjusted Rand index, with noise as one group: 1 is the same partition, and 0 is chance."""
    return Contingency.from_labels(first.astype(np.intp) - NOISE, second.astype(np.intp) - NOISE).adjusted_rand


def compare_with_classes(labels: Ints, classes: KnownClasses | None) -> float | None:
    """Return the adjusted Rand index over the points that have a class, or None if none has."""
    if classes is None or not (known := classes.codes != NO_CLASS).any():
        return None
    return compute_adjusted_rand(labels[known], classes.codes[known])


def count_clusters(labels: Ints) -> int:
    """Count the distinct `labels` other than `NOISE`."""
    return int(np.count_nonzero(np.bincount(labels[labels != NOISE])))
