"""k-medoids: choose k of the points, so that the sum of the distances to the nearest of them is small."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from visualizer.algorithms.common.parameters import create_space_and_distances
from visualizer.algorithms.common.prototypes.grammar import RANDOM
from visualizer.algorithms.common.prototypes.initialization import (
    DEFAULT_K,
    check_distinct_count,
    check_k,
    find_distinct_points,
)
from visualizer.algorithms.kmedoids.parameters import BUILD, PAM, find_medoids
from visualizer.core.arrays import Floats, Ints
from visualizer.core.distances import Distances
from visualizer.core.errors import InputError
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.limits import check_squarable
from visualizer.core.messages import Message
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet
from visualizer.core.principal_components import EPSILON
from visualizer.core.progress import Progress, scale_progress
from visualizer.model.parameters import ParameterValues

MAX_POINTS = 10_000
BLOCK_SIZE = 2**16
"""The number of distances that are processed at once. They fit the CPU cache."""
RANKED_CANDIDATE_COUNT = 4


class MedoidPhase(Enum):
    POINTS = auto()
    BUILD = auto()
    START = auto()
    """Given or random medoids, all in one step."""
    SWAP = auto()
    UPDATE = auto()
    ASSIGN = auto()
    STOP = auto()


@dataclass(frozen=True, eq=False)
class Clustering:
    medoids: tuple[int, ...]
    labels: Ints
    nearest: Floats
    """Each point's distance to its medoid."""
    second: Floats
    """Each point's distance to the nearest other medoid, or infinity."""
    tied_indices: Ints
    """The points with several nearest medoids."""

    @property
    def cost(self) -> float:
        return float(self.nearest.sum())

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.medoids))


class Candidate(NamedTuple):
    """The `cost` with `point` as the medoid of `cluster`."""

    point: int
    cluster: int
    cost: float


class Ranking(NamedTuple):
    candidates: tuple[Candidate, ...]
    """The best few, and the chosen one first."""
    tie_count: int
    """How many other candidates cost the same as the first."""


@dataclass(frozen=True, eq=False)
class State:
    """The clustering after one step."""

    phase: MedoidPhase
    clustering: Clustering
    rankings: tuple[Ranking, ...] = ()
    """What the step compared: one ranking in BUILD and PAM, and one for each cluster in `alternate`."""


@dataclass(frozen=True, eq=False)
class KMedoidsResult:
    points: PointSet
    space: FeatureSpace
    distances: Distances
    parameters: ParameterValues
    states: tuple[State, ...]
    """The state after each step. Step 0 has no medoids."""

    @property
    def uses_pam(self) -> bool:
        return bool(self.parameters["method"] == PAM)

    @property
    def start_step(self) -> int:
        """The step that completes the initialization."""
        return int(self.parameters["k"]) if self.parameters["start"] == BUILD else 1

    @property
    def steps_per_iteration(self) -> int:
        return 1 if self.uses_pam else 2

    @property
    def history(self) -> list[Clustering]:
        """The clustering at the start, and after each iteration that changed a medoid."""
        return [state.clustering for state in self.states[self.start_step : -1 : self.steps_per_iteration]]


def get_cost_tolerance(distances: Distances, cost: float) -> float:
    """Return a bound on the rounding error of `cost`: that of each distance, and that of their sum."""
    return len(distances) * (distances.get_tolerance(cost / len(distances)) + EPSILON * cost)


def assign_points(distances: Distances, medoids: tuple[int, ...]) -> Clustering:
    """A tie goes to the medoid in the first row, but a medoid is always in its own cluster."""
    rows, order = np.arange(len(distances)), np.argsort(medoids)
    table = distances.compute_block(np.array(medoids), rows)
    minima = table.min(axis=0)
    is_nearest = table <= minima + distances.get_tolerances(minima)
    labels = order[is_nearest[order].argmax(axis=0)]
    labels[list(medoids)] = range(len(medoids))
    nearest = table[labels, rows]
    table[labels, rows] = np.inf
    tied_indices = np.setdiff1d(np.flatnonzero(is_nearest.sum(axis=0) > 1), medoids)
    return Clustering(medoids, labels, nearest, table.min(axis=0), tied_indices)


def compute_swap_costs(rows: Floats, clustering: Clustering, membership: Floats) -> Floats:
    """Return the cost of swapping each candidate, whose distances are one of `rows`, for each medoid.

    A point takes the nearer of the candidate and its medoid. If its medoid is the one that is removed, the second
    nearest medoid replaces it. `membership` is the one-hot encoding of the labels.
    """
    kept, increases = np.minimum(rows, clustering.nearest), np.minimum(rows, clustering.second)
    increases -= kept
    costs: Floats = kept.sum(axis=1)[:, None] + increases @ membership
    return costs


@dataclass(frozen=True, eq=False)
class _Search:
    distances: Distances
    matrix: Floats
    report_progress: Callable[[], None]

    def add_medoid(self, clustering: Clustering) -> State:
        """Add the point that gives the lowest cost."""
        costs = self._map_rows(lambda rows: np.minimum(self.matrix[rows], clustering.nearest).sum(axis=1))
        costs[list(clustering.medoids)] = np.inf
        ranking = self._rank_candidates(costs[:, None], np.array([len(clustering.medoids)]))
        medoids = (*clustering.medoids, ranking.candidates[0].point)
        return State(MedoidPhase.BUILD, assign_points(self.distances, medoids), (ranking,))

    def run_pam(self, clustering: Clustering) -> Iterator[State]:
        """Make the best swap of a medoid and another point, as long as it lowers the cost."""
        while (ranking := self._rank_swaps(clustering)).candidates:
            point, cluster, cost = ranking.candidates[0]
            if cost >= clustering.cost - get_cost_tolerance(self.distances, clustering.cost):
                break
            medoids = (*clustering.medoids[:cluster], point, *clustering.medoids[cluster + 1 :])
            clustering = assign_points(self.distances, medoids)
            yield State(MedoidPhase.SWAP, clustering, (ranking,))
        yield State(MedoidPhase.STOP, clustering, (ranking,))

    def run_alternate(self, clustering: Clustering) -> Iterator[State]:
        """Each cluster takes the member with the least total distance to the others. Then assign again."""
        visited = {clustering.medoids}  # only rounding could lead back to medoids before the current ones
        while True:
            rankings = self._rank_members(clustering)
            medoids = tuple(ranking.candidates[0].point for ranking in rankings)
            if medoids in visited:
                yield State(MedoidPhase.STOP, clustering, rankings)
                return
            visited.add(medoids)
            nearest = self.matrix[np.array(medoids)[clustering.labels], np.arange(len(self.matrix))]
            updated = replace(clustering, medoids=medoids, nearest=nearest, tied_indices=np.arange(0))
            yield State(MedoidPhase.UPDATE, updated, rankings)
            clustering = assign_points(self.distances, medoids)
            yield State(MedoidPhase.ASSIGN, clustering)

    def _rank_swaps(self, clustering: Clustering) -> Ranking:
        membership, order = np.eye(len(clustering.medoids))[clustering.labels], np.argsort(clustering.medoids)
        costs = self._map_rows(lambda rows: compute_swap_costs(self.matrix[rows], clustering, membership))
        costs[list(clustering.medoids)] = np.inf
        return self._rank_candidates(costs[:, order], order)

    def _rank_members(self, clustering: Clustering) -> tuple[Ranking, ...]:
        labels = clustering.labels
        totals = self._map_rows(lambda rows: (self.matrix[rows] * (labels[rows, None] == labels)).sum(axis=1))
        return tuple(
            self._rank_candidates(np.where(labels == cluster, totals, np.inf)[:, None], np.array([cluster]))
            for cluster in range(len(clustering.medoids))
        )

    def _rank_candidates(self, costs: Floats, clusters: Ints) -> Ranking:
        """`costs` has a row for each point and a column for each of `clusters`. Infinity excludes a candidate."""
        if (lowest := float(costs.min())) == np.inf:
            return Ranking((), 0)
        is_tied = costs <= lowest + get_cost_tolerance(self.distances, lowest)
        order = np.where(is_tied, lowest, costs).argsort(axis=None, kind="stable")[:RANKED_CANDIDATE_COUNT]
        cells = (divmod(index, len(clusters)) for index in order.tolist() if costs.flat[index] < np.inf)
        candidates = (Candidate(row, int(clusters[column]), float(costs[row, column])) for row, column in cells)
        return Ranking(tuple(candidates), int(is_tied.sum()) - 1)

    def _map_rows(self, compute_block: Callable[[slice], Floats]) -> Floats:
        blocks = []
        for rows in split_rows(len(self.matrix)):
            self.report_progress()
            blocks.append(compute_block(rows))
        return np.concatenate(blocks)


def split_rows(point_count: int) -> list[slice]:
    size = max(BLOCK_SIZE // point_count, 1)
    return [slice(start, start + size) for start in range(0, point_count, size)]


def _get_matrix(points: PointSet, space: FeatureSpace, distances: Distances, progress: Progress) -> Floats:
    """Concurrent runs share the matrix, which takes 800 MB at the limit. It is freed when the last one ends."""
    if points.distance_matrix is not None:
        return points.distance_matrix
    cache, key = points.cache.setdefault(_get_matrix, WeakValueDictionary()), (space.standardized, distances.metric)
    matrix: Floats | None = cache.get(key)
    if matrix is None:
        matrix, indices = np.empty((len(points), len(points))), np.arange(len(points))
        for start in range(0, len(points), 64):
            progress(start / len(points))
            matrix[start : start + 64] = distances.compute_block(indices[start : start + 64], indices)
        cache[key] = matrix
    return matrix


def run_kmedoids(points: PointSet, parameters: ParameterValues, progress: Progress) -> KMedoidsResult:
    if (count := len(points)) > MAX_POINTS:
        message = Message(
            "The limit of k-medoids is {limit} points, and there are {n}. Use a sample of them, or K-means.",
            limit=MAX_POINTS,
            n=count,
        )
        raise InputError(message)
    space, distances = create_space_and_distances(points, parameters)
    if distances.metric is Metric.EUCLIDEAN:
        check_squarable(float(np.ptp(space.bounds, axis=0).max()) or 1.0)
    start = parameters["start"] or BUILD
    medoids = () if isinstance(start, str) else find_medoids(points, start)
    k = len(medoids) or parameters["k"] or DEFAULT_K
    check_k(parameters["k"], k)
    rows = space.values if points.distance_matrix is None else points.distance_matrix
    drawn = find_distinct_points(rows, np.random.default_rng(parameters["seed"]).permutation(count), k)
    check_distinct_count(k, len(drawn))

    matrix, block_counter = _get_matrix(points, space, distances, scale_progress(progress, 0, 0.2)), itertools.count()
    expected_blocks = 2 * k * len(split_rows(count))  # the number of iterations is not known in advance
    search = _Search(distances, matrix, lambda: progress(1 - 0.8 / (1 + next(block_counter) / expected_blocks)))
    infinities = np.full(count, np.inf)
    states = [State(MedoidPhase.POINTS, Clustering((), np.full(count, -1), infinities, infinities, np.arange(0)))]
    if start == BUILD:
        for _ in range(k):
            states.append(search.add_medoid(states[-1].clustering))
    else:
        states.append(State(MedoidPhase.START, assign_points(distances, tuple(drawn) if start == RANDOM else medoids)))
    states += (search.run_pam if parameters["method"] == PAM else search.run_alternate)(states[-1].clustering)
    return KMedoidsResult(points, space, distances, {**parameters, "k": k, "start": start}, tuple(states))
