"""Lloyd's algorithm: alternate assignment and update until no point changes cluster."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache, partial
from hashlib import sha256

import numpy as np

from visualizer.algorithms.common.cluster_sums import ClusterSums
from visualizer.algorithms.common.prototypes.initialization import Initialization
from visualizer.algorithms.kmeans.distances import (
    CentroidDistances,
    NearestCentroidSearch,
    compute_squared_errors,
    find_farthest_points,
    scale_tiny_space,
)
from visualizer.core.arrays import Floats, Ints, freeze_array
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress, scale_progress
from visualizer.model.parameters import ParameterValues

MAX_ITERATIONS = 300
MAX_RECORDED_TIES = 3
UNASSIGNED = -1


def run_kmeans(
    points: PointSet, space: FeatureSpace, parameters: ParameterValues, initial: Initialization, progress: Progress
) -> KMeansResult:
    """Cluster `space.values`, by the parameters `metric` and `empty`. The last assignment has no update."""
    centroids = freeze_array(space.from_file_units(initial.prototypes))
    state = _ClusterState(space, centroids, Metric(parameters["metric"]), initial.labels)
    assignments: list[Assignment] = []
    updates: list[Update] = []
    seen_labelings: set[bytes] = set()
    while True:
        count = len(updates)  # the total is unknown, but early iterations take longest
        assignments.append(
            state.assign_points(scale_progress(progress, count / (count + 20), (count + 1) / (count + 21)))
        )
        labeling = sha256(state.labels.data).digest()
        if not len(assignments[-1].changed_indices):
            stop_reason = StopReason.CONVERGED
            break
        if labeling in seen_labelings or count == MAX_ITERATIONS:
            stop_reason = StopReason.CYCLE if labeling in seen_labelings else StopReason.ITERATION_LIMIT
            break
        seen_labelings.add(labeling)
        updates.append(state.update_centroids(parameters["empty"]))
    history = centroids, *(update.centroids for update in updates)
    outcome = stop_reason, freeze_array(state.labels), state.measure_sse()
    return KMeansResult(points, space, parameters, initial, history, tuple(assignments), tuple(updates), *outcome)


class StopReason(Enum):
    CONVERGED = auto()
    CYCLE = auto()
    ITERATION_LIMIT = auto()


@dataclass(frozen=True, eq=False)
class Assignment:
    """The points that changed cluster, with their old and new labels, and the state afterwards."""

    changed_indices: Ints
    old_labels: Ints
    new_labels: Ints
    sizes: Ints
    tie_count: int
    tied_indices: tuple[int, ...]
    """The first `MAX_RECORDED_TIES` points that have more than one nearest centroid."""
    sse: float

    @property
    def empty_clusters(self) -> list[int]:
        return np.flatnonzero(self.sizes == 0).tolist()


@dataclass(frozen=True, eq=False)
class Update:
    centroids: Floats
    relocations: dict[int, int]
    """For each relocated centroid, the index of the point that it moved to."""
    sse: float
    removed: tuple[int, ...] = ()
    """The centroids that were removed, by their indices before the update. The others are renumbered in order."""

    @property
    def previous_indices(self) -> Ints:
        """The index that each of `centroids` had before the update."""
        return np.delete(np.arange(len(self.centroids) + len(self.removed)), self.removed)

    def renumber_labels(self, labels: Ints) -> Ints:
        """Convert `labels` from the numbering before the update to the one after it."""
        return self.previous_indices.searchsorted(labels).astype(labels.dtype) if self.removed else labels


@dataclass(frozen=True, eq=False)
class KMeansResult:
    """Iterations count from 1. Iteration i assigns the points to `centroid_history[i - 1]`."""

    points: PointSet
    space: FeatureSpace
    parameters: ParameterValues
    initialization: Initialization
    centroid_history: tuple[Floats, ...]
    assignments: tuple[Assignment, ...]
    updates: tuple[Update, ...]
    stop_reason: StopReason
    labels: Ints
    sse: float

    @property
    def k(self) -> int:
        return self.initialization.k

    @property
    def metric(self) -> Metric:
        return Metric(self.parameters["metric"])

    @property
    def iteration_count(self) -> int:
        return len(self.assignments)

    @property
    def converged(self) -> bool:
        return self.stop_reason is StopReason.CONVERGED

    @property
    def has_tie(self) -> bool:
        return any(assignment.tie_count for assignment in self.assignments)

    @cached_property
    def sse_history(self) -> Floats:
        """The SSE after each assignment and each update, in order."""
        iterations = zip(self.assignments, self.updates, strict=False)
        return freeze_array(np.array([*(step.sse for steps in iterations for step in steps), self.sse]))

    @cached_property
    def get_labels(self) -> Callable[[int], Ints]:
        """Maps an iteration to the labels after its assignment. The latest few are cached."""
        return lru_cache(maxsize=4)(partial(_undo_assignments, self.labels, self.assignments, self.updates))

    def get_updated_labels(self, iteration: int) -> Ints:
        """Return the labels of `iteration` in the numbering after its update. Iteration 0 has the initial ones."""
        labels = self.get_labels(iteration)
        return self.updates[iteration - 1].renumber_labels(labels) if iteration else labels

    def get_trajectories(self, update_count: int, numbering_count: int) -> Floats:
        """Return the positions before each of `update_count` updates, of the centroids after `numbering_count`."""
        indices: Ints = np.arange(len(self.centroid_history[numbering_count]))
        positions = []
        for count in reversed(range(max(update_count, numbering_count))):
            indices = self.updates[count].previous_indices[indices] if count < numbering_count else indices
            positions.append(self.centroid_history[count][indices])
        return np.array(positions[::-1])

    def measure_point(self, point_index: int, iteration: int) -> CentroidDistances:
        return CentroidDistances.from_point(self.space, point_index, self.centroid_history[iteration - 1], self.metric)


def _undo_assignments(
    final_labels: Ints, assignments: tuple[Assignment, ...], updates: tuple[Update, ...], iteration: int
) -> Ints:
    labels = final_labels.copy()
    for index in reversed(range(iteration, len(assignments))):
        labels[assignments[index].changed_indices] = assignments[index].old_labels
        if index and updates[index - 1].removed:
            labels = updates[index - 1].previous_indices.astype(labels.dtype)[labels]
    return freeze_array(labels)


class _ClusterState:
    """The centroids and labels during a run. Coordinates are multiplied by `_scale`, and results divided again."""

    def __init__(self, space: FeatureSpace, centroids: Floats, metric: Metric, initial_labels: Ints | None) -> None:
        self._space, self._scale = scale_tiny_space(space, centroids)
        self._centroids, self._metric = centroids * self._scale, metric
        self._search = NearestCentroidSearch(self._space, self._centroids, metric)
        self._sums = ClusterSums(self._space.values, len(centroids))
        self._sse = self._measured_sse = np.inf
        self.labels: Ints = np.full(len(space.values), UNASSIGNED, dtype=np.int8)
        if initial_labels is not None:
            self.labels[:] = initial_labels
            self._sums.add_points(np.arange(len(initial_labels)), initial_labels)

    def assign_points(self, progress: Progress) -> Assignment:
        """Assign each point to its nearest centroid."""
        indices, nearest, tied = self._search.find_nearest(self._centroids, progress)
        changes = np.flatnonzero(nearest != self.labels[indices])
        changed, new_labels = indices[changes], nearest[changes]
        old_labels = self.labels[changed]
        self.labels[changed] = new_labels
        self._sums.add_points(changed, new_labels, old_labels)
        decrease = 0.0
        if np.isfinite(self._sse):
            rows = self._space.values.take(changed, axis=0)
            before, after = (compute_squared_errors(rows, self._centroids, each) for each in (old_labels, new_labels))
            decrease = float((before - after).sum())
        ties = len(tied), tuple(tied[:MAX_RECORDED_TIES].tolist())
        sse = self._decrease_sse(decrease)
        return Assignment(changed.astype(np.int32), old_labels, new_labels, self._sums.sizes, *ties, sse)

    def update_centroids(self, empty_policy: str) -> Update:
        """Move each centroid to the mean of its points. `empty_policy` is the value of the parameter `empty`."""
        empty = np.flatnonzero(self._sums.sizes == 0)
        if empty_policy == "relocate" and len(empty):
            return self._relocate_centroids(empty)
        previous, self._centroids = self._centroids, self._compute_means()
        # Moving a centroid by d to its mean decreases the SSE by d² for each of its points.
        sse = self._decrease_sse(float(self._sums.sizes @ ((self._centroids - previous) ** 2).sum(axis=1)))
        if empty_policy == "keep" or not len(empty):
            return Update(freeze_array(self._centroids / self._scale), {}, sse)
        self._centroids = np.delete(self._centroids, empty, axis=0)
        update = Update(freeze_array(self._centroids / self._scale), {}, sse, tuple(empty.tolist()))
        self.labels = update.renumber_labels(self.labels)
        self._search = NearestCentroidSearch(self._space, self._centroids, self._metric)
        self._sums.remove_clusters(empty)
        return update

    def measure_sse(self) -> float:
        return self._unscale_sse(self._compute_errors().sum())

    def _relocate_centroids(self, empty: Ints) -> Update:
        """The farthest points count towards the `empty` clusters. Their labels change at the next assignment."""
        farthest = find_farthest_points(self._space, self._centroids, self.labels, len(empty))
        self._sums.add_points(farthest, empty, self.labels[farthest])
        self._centroids = self._compute_means()
        self._sums.add_points(farthest, self.labels[farthest], empty)
        self._sse = np.inf
        relocations = dict(zip(empty.tolist(), farthest.tolist(), strict=True))
        sse = self._unscale_sse(np.delete(self._compute_errors(), farthest).sum())
        return Update(freeze_array(self._centroids / self._scale), relocations, sse)

    def _compute_means(self) -> Floats:
        return np.where(self._sums.sizes[:, None] > 0, self._sums.compute_means(), self._centroids)

    def _compute_errors(self) -> Floats:
        return compute_squared_errors(self._space.values, self._centroids, self.labels)

    def _decrease_sse(self, decrease: float) -> float:
        """Return the new SSE. It is measured again if it was unknown, or if the subtraction cancelled digits."""
        self._sse -= decrease
        if not self._measured_sse / 1000 < self._sse < np.inf:
            self._sse = self._measured_sse = self._compute_errors().sum()
        return self._unscale_sse(self._sse)

    def _unscale_sse(self, sse: float) -> float:
        return float(sse) / self._scale / self._scale
