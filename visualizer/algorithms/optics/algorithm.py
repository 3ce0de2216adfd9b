"""OPTICS: order the points by reachability, and then extract clusters from that ordering."""

from collections import deque
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
lazy from sklearn.cluster import cluster_optics_xi

from visualizer.algorithms.common.neighbors.k_distances import compute_point_k_distances
from visualizer.core.arrays import Floats, Ints, freeze_array
from visualizer.core.distances import Distances
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress, scale_progress
from visualizer.model.trace import NOISE

NO_POINT = -1
MIN_CHECKPOINT_INTERVAL, MAX_CHECKPOINT_COUNT = 32, 512
XI_MARGIN = 1e-12
"""Keeps a change of exactly xi steep, although 1.9 / 2 and 1 − 0.05 have rounding errors."""


@dataclass(frozen=True, eq=False)
class Seeds:
    """The unvisited `points` in row order, with their reachabilities so far and the points that set them."""

    points: Ints
    reachability: Floats
    predecessors: Ints


class SeedList:
    """A mutable copy of `Seeds`. A visited entry stays in the arrays, with an infinite reachability."""

    def __init__(self, seeds: Seeds, distances: Distances, core_distances: Floats) -> None:
        self.points, self._distances, self._core_distances = seeds.points, distances, core_distances
        self.reachability, self.predecessors = seeds.reachability.copy(), seeds.predecessors.copy()
        self._compute_row = distances.bind_targets(seeds.points)
        # A candidate must be below its threshold, so that a rounding error is no improvement.
        is_initial = seeds.predecessors[0] == NO_POINT  # every reachability is then infinite
        self._thresholds = self.reachability.copy() if is_initial else self._subtract_tolerances(self.reachability)

    def _subtract_tolerances(self, values: Floats) -> Floats:
        return values - self._distances.get_tolerances(values)

    def visit_next(self) -> tuple[int, float, int]:
        """Visit the first point of minimum reachability. Return it, its reachability and its predecessor."""
        index = int((self._thresholds <= self.reachability[self.reachability.argmin()]).argmax())
        point = int(self.points[index])
        visit = point, self.reachability[index], self.predecessors[index]
        self.reachability[index], self._thresholds[index] = np.inf, np.nan  # NaN fails every comparison
        candidates = np.maximum(self._compute_row(point), self._core_distances[point])
        improved = (candidates < self._thresholds).nonzero()[0]
        self.reachability[improved] = lowered = candidates[improved]
        self._thresholds[improved] = self._subtract_tolerances(lowered)
        self.predecessors[improved] = point
        return visit

    def get_seeds(self) -> Seeds:
        is_unvisited = ~np.isnan(self._thresholds)
        return Seeds(self.points[is_unvisited], self.reachability[is_unvisited], self.predecessors[is_unvisited])


@dataclass(frozen=True, eq=False)
class Visit:
    """The visit of `point` at `step`. Indices into `seeds` are called entries."""

    step: int
    point: int
    seeds: Seeds
    """The seed list after the visit."""
    previous: Floats
    """The reachability of each entry before the visit."""

    @cached_property
    def updated_entries(self) -> Ints:
        """The entries that the visit lowered, by increasing reachability."""
        entries = np.flatnonzero(self.seeds.predecessors == self.point)
        return entries[self.seeds.reachability[entries].argsort(kind="stable")]

    def find_entry(self, point: int) -> int:
        return int(self.seeds.points.searchsorted(point))


@dataclass(frozen=True, eq=False)
class Ordering:
    """The cluster ordering. `order` lists the points as visited, and the other arrays are by row."""

    distances: Distances
    min_samples: int
    order: Ints
    core_distances: Floats
    reachability: Floats
    predecessors: Ints
    checkpoint_interval: int
    checkpoints: list[Seeds]
    """The seed list after every `checkpoint_interval` visits. Any other follows from one by a short replay."""
    _recent_visits: deque[Visit] = field(default_factory=lambda: deque(maxlen=4))

    @cached_property
    def visit_steps(self) -> Ints:
        return self.order.argsort() + 1

    def get_visit(self, step: int) -> Visit:
        """Return the visit at `step`, which counts from 1."""
        recent = {visit.step: visit for visit in self._recent_visits.copy()}
        if step in recent:
            return recent[step]
        checkpoint, replay_count = divmod(step - 1, self.checkpoint_interval)
        start, replay_count = (
            (recent[step - 1].seeds, 0) if step - 1 in recent else (self.checkpoints[checkpoint], replay_count)
        )
        seed_list = SeedList(start, self.distances, self.core_distances)
        for _ in range(replay_count):
            seed_list.visit_next()
        before = seed_list.get_seeds()
        point, *_ = seed_list.visit_next()
        visit = Visit(step, point, seed_list.get_seeds(), before.reachability[before.points != point])
        self._recent_visits.append(visit)
        return visit


def compute_ordering(distances: Distances, min_samples: int, progress: Progress) -> Ordering:
    count = len(distances)
    core_distances = compute_point_k_distances(distances, min_samples, scale_progress(progress, 0, 0.2))
    order, reachability, predecessors = np.empty(count, np.intp), np.empty(count), np.empty(count, np.intp)
    seeds = Seeds(np.arange(count, dtype=np.int32), np.full(count, np.inf), np.full(count, NO_POINT, np.int32))
    interval, checkpoints = max(MIN_CHECKPOINT_INTERVAL, count // MAX_CHECKPOINT_COUNT), []
    for start in range(0, count, interval):
        checkpoints.append(seeds)
        seed_list = SeedList(seeds, distances, core_distances)
        for index in range(start, min(start + interval, count)):
            progress(1 - 0.8 * (1 - index / count) ** 2)
            point, reachability_at_visit, predecessor = seed_list.visit_next()
            order[index], reachability[point], predecessors[point] = point, reachability_at_visit, predecessor
        seeds = seed_list.get_seeds()
    return Ordering(distances, min_samples, order, core_distances, reachability, predecessors, interval, checkpoints)


def extract_by_eps(ordering: Ordering, eps: float) -> Ints:
    """A point above eps starts a cluster if it is core, and is otherwise noise. Any other joins the latest cluster."""
    radius, order = ordering.distances.pad_radius(eps), ordering.order
    is_above, is_core = ordering.reachability[order] > radius, ordering.core_distances[order] <= radius
    labels = np.where(is_above & ~is_core, NOISE, np.cumsum(is_above & is_core) - 1)
    return labels[ordering.visit_steps - 1]


def extract_by_xi(ordering: Ordering, xi: float) -> tuple[Ints, Ints]:
    """Return the labels, and the first and last index in `ordering.order` of every valley, nested ones first."""
    # Tied reachabilities become equal, because a rounding error would count as a rise or a fall.
    values = np.sort(ordering.reachability)
    levels = values[np.append(True, np.diff(values) > ordering.distances.get_tolerances(values[:-1]))]
    with np.errstate(divide="ignore", over="ignore"):  # duplicate points have a reachability of 0
        labels, valleys = cluster_optics_xi(
            reachability=levels[levels.searchsorted(ordering.reachability, "right") - 1],
            predecessor=ordering.predecessors,
            ordering=ordering.order,
            min_samples=ordering.min_samples,
            xi=max(xi - XI_MARGIN, 0),
        )
    return labels, valleys.reshape(-1, 2).astype(np.intp)


@dataclass(frozen=True, eq=False)
class OpticsResult:
    """An ordering and its clusters: from the cut at `eps` or, if that is None, from `xi`."""

    points: PointSet
    space: FeatureSpace
    distances: Distances
    ordering: Ordering
    scale: float
    """The factor by which the lengths in `ordering` are enlarged, so that tiny coordinates keep their precision."""
    xi: float
    eps: float | None
    labels: Ints
    valleys: Ints
    cache_key: object = field(default_factory=object)

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def reachability(self) -> Floats:
        return freeze_array(self.ordering.reachability / self.scale)

    @cached_property
    def core_distances(self) -> Floats:
        return freeze_array(self.ordering.core_distances / self.scale)

    @cached_property
    def cluster_sizes(self) -> Ints:
        return np.bincount(self.labels[self.labels != NOISE])

    @cached_property
    def max_height(self) -> float:
        """The largest finite reachability, or 1 if that is 0."""
        return float(self.reachability[self.ordering.order[1:]].max()) or 1.0

    def is_within_eps(self, distance: float) -> bool:
        """`distance` is in the units of `ordering`."""
        return self.eps is not None and distance <= self.ordering.distances.pad_radius(self.eps * self.scale)

    def shows_clusters(self, step: int) -> bool:
        """A cut labels each point at its visit. The xi method needs the whole plot."""
        return self.eps is not None or step > len(self)

    def get_next_point(self, step: int) -> int | None:
        return int(self.ordering.order[step]) if step < len(self) else None

    def find_tied_points(self, visit: Visit) -> Ints:
        """Return the points that share the minimum reachability after `visit`. The first of them is next."""
        values = visit.seeds.reachability
        return visit.seeds.points[values - self.ordering.distances.get_tolerances(values) <= values.min(initial=np.inf)]

    def find_nearest_points(self, point: int, count: int) -> Ints:
        """Return the `count` points nearest to `point`, beginning with itself."""
        row = self.ordering.distances.compute_row(point, slice(None))
        row[point] = -1
        candidates = np.flatnonzero(row <= np.partition(row, min(count, len(row)) - 1)[min(count, len(row)) - 1])
        return candidates[row[candidates].argsort(kind="stable")[:count]]

    def compute_distance(self, point: int, other: int) -> float:
        return float(self.distances.compute_row(point, slice(other, other + 1))[0])
