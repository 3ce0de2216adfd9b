"""The local outlier factor (Breunig, Kriegel, Ng and Sander, 2000), and the average relative density."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from visualizer.algorithms.common.neighbors.k_nearest import UNDERFLOW_MESSAGE, KNearestSearch, NeighborBlock
from visualizer.core.arrays import Bools, Floats, Ints
from visualizer.core.distances import Distances
from visualizer.core.errors import InputError
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress
from visualizer.model.frame import View

ZERO_DISTANCE_FRACTION = 1e-10
"""A mean distance of 0 becomes this fraction of the data's extent, so that the density is finite."""
SCORE_TOLERANCE = 1e-9
"""Scores that differ by less than this fraction are equal."""
MAX_STORED_ENTRIES = 32_000_000
"""Neighbours take 16 bytes each. If there are more, each stage searches for them again."""
MAX_STEPPED_POINTS = 30
"""Up to this many points, each stage has a step for each point."""
MAX_RATIO = 1e305


class Stage(Enum):
    POINTS = auto()
    K_DISTANCE = auto()
    DENSITY = auto()
    SCORE = auto()
    RESULT = auto()


@dataclass(frozen=True, eq=False)
class Scoring:
    """All that does not depend on the threshold. Each array has one value for each point."""

    k: int
    is_lof: bool
    k_distances: Floats
    kth_neighbors: Ints
    neighbor_counts: Ints
    mean_distances: Floats
    densities: Floats
    neighbor_densities: Floats
    """The mean density of the point's neighbours."""
    factors: Floats
    """`neighbor_densities` / `densities`, which is high for an outlier: the LOF, or the inverse of the ARD."""
    scores: Floats

    @cached_property
    def sorted_factors(self) -> Floats:
        return np.sort(self.factors)


@np.errstate(over="ignore", divide="ignore", invalid="ignore")
def compute_scores(search: KNearestSearch, k: int, is_lof: bool, progress: Progress) -> Scoring:
    """Run the three stages. Equal points have equal values, so each stage works on the groups of `search`."""
    group_count = len(search.group_sizes)
    k_distances, mean_distances, neighbor_densities = np.empty((3, group_count))
    kth_groups, neighbor_counts = np.empty((2, group_count), dtype=np.intp)
    stored_blocks: list[NeighborBlock] = []
    entry_count = 0

    def iterate_blocks(start: float, end: float) -> Iterator[NeighborBlock]:
        done_count = 0
        for block in stored_blocks.copy() or search.iterate_blocks(k):
            progress(start + (end - start) * done_count / group_count)
            done_count += len(block.groups)
            yield block

    def compute_neighbor_means(block: NeighborBlock, values: Floats) -> Floats:
        means: Floats = np.einsum("ij,ij->i", block.weights, values) / neighbor_counts[block.groups]
        return means

    # 1. The k-distance of each point, and its neighbours: the other points within that distance.
    for block in iterate_blocks(0, 0.8):
        k_distances[block.groups], neighbor_counts[block.groups] = block.k_distances, block.weights.sum(axis=1)
        kth_columns = (block.distances == block.k_distances[:, None]).argmax(axis=1)
        kth_groups[block.groups] = block.indices[np.arange(len(kth_columns)), kth_columns]
        entry_count += block.indices.size
        stored_blocks.append(block)
        if entry_count > MAX_STORED_ENTRIES:
            stored_blocks.clear()

    # 2. The density: 1 over the mean of reach(p, o) = max(k-distance(o), d(p, o)), or of d(p, o) for the ARD.
    for block in iterate_blocks(0.8, 0.9):
        distances = np.maximum(k_distances.take(block.indices), block.distances) if is_lof else block.distances
        mean_distances[block.groups] = compute_neighbor_means(block, distances)
    densities = 1 / np.where(mean_distances > 0, mean_distances, ZERO_DISTANCE_FRACTION * (search.extent or 1))

    # 3. The score compares the point's density with the mean density of its neighbours.
    for block in iterate_blocks(0.9, 1):
        neighbor_densities[block.groups] = compute_neighbor_means(block, densities.take(block.indices))
    factors = neighbor_densities / densities
    scores = factors if is_lof else densities / neighbor_densities
    if not np.max([densities, factors, 1 / factors]) < MAX_RATIO:
        raise InputError(UNDERFLOW_MESSAGE)

    kth_neighbors = search.get_first_points(kth_groups)
    arrays = k_distances, kth_neighbors, neighbor_counts, mean_distances, densities, neighbor_densities, factors, scores
    return Scoring(k, is_lof, *(values[search.point_groups] for values in arrays))  # type: ignore[arg-type]


def count_outliers(sorted_factors: Floats, threshold: float) -> int:
    return len(sorted_factors) - int(sorted_factors.searchsorted(threshold * (1 + SCORE_TOLERANCE), "right"))


class Neighborhood(NamedTuple):
    """The neighbours of one point, nearest first."""

    indices: Ints
    distances: Floats
    used_distances: Floats
    """What the density averages: the reachability distances or, for the ARD, `distances`."""
    is_replaced: Bools
    """Whether the neighbour's k-distance replaces the true distance."""


def _find_neighborhood(search: KNearestSearch, scoring: Scoring, point: int) -> Neighborhood:
    indices, distances = search.query_point(point, scoring.k)
    used = np.maximum(scoring.k_distances[indices], distances) if scoring.is_lof else distances
    return Neighborhood(indices, distances, used, used > distances + search.distances.get_tolerance(distances[-1]))


@dataclass(frozen=True, eq=False)
class LofResult:
    points: PointSet
    space: FeatureSpace
    search: KNearestSearch
    scoring: Scoring
    threshold: float

    @property
    def distances(self) -> Distances:
        return self.search.distances

    @cached_property
    def get_neighborhood(self) -> Callable[[int], Neighborhood]:
        """Cached, because every frame of a step's animation queries the same point."""
        return lru_cache(maxsize=4)(partial(_find_neighborhood, self.search, self.scoring))

    @cached_property
    def is_outlier(self) -> Bools:
        return self.scoring.factors > self.threshold * (1 + SCORE_TOLERANCE)

    @cached_property
    def outliers(self) -> Ints:
        """The most extreme first. In single precision, scores that differ by a rounding error stay in index order."""
        indices = np.flatnonzero(self.is_outlier)
        return indices[np.argsort(-np.log(self.scoring.factors[indices]).astype(np.float32), kind="stable")]

    @cached_property
    def top_point(self) -> int:
        """The first point with the most extreme score."""
        return int((self.scoring.factors >= self.scoring.sorted_factors[-1] * (1 - SCORE_TOLERANCE)).argmax())

    @cached_property
    def example_point(self) -> int:
        """The point with the largest circle among those whose k-th neighbour's k-distance replaces the distance."""
        k_distances = self.scoring.k_distances
        return int(np.where(k_distances[self.scoring.kth_neighbors] > 1.1 * k_distances, k_distances, 0).argmax())

    @property
    def score_limit(self) -> float:
        """The score beyond which a point is an outlier."""
        return self.threshold if self.scoring.is_lof else 1 / self.threshold

    @property
    def is_stepped(self) -> bool:
        return len(self.points) <= MAX_STEPPED_POINTS

    def get_current_point(self, stage: Enum, step_index: int, view: View) -> int:
        """Return the point of a stage's step or, if the stage is one step, the point that serves as its example."""
        if self.is_stepped:
            return step_index
        return view.selection[0] if view.selection else self.top_point if stage is Stage.SCORE else self.example_point

    def count_done(self, stage: Stage, current_stage: Enum, step_index: int) -> int:
        """Return how many points have completed `stage`, after the step with this index in `current_stage`."""
        if stage is current_stage and self.is_stepped:
            return step_index + 1
        return len(self.points) if stage.value <= current_stage.value else 0
