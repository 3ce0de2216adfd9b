"""The neighbour queries that an algorithm can make, however the distances are defined."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import Protocol

import numpy as np

from visualizer.core.arrays import Bools, Floats, Ints
from visualizer.core.distances import Distances
from visualizer.core.progress import Progress


class QueueSearch(Protocol):
    """The radius queries of one breadth-first expansion from core points."""

    is_core: Bools

    def iterate_queue(self, queue: list[int]) -> Iterator[tuple[int, Iterable[int]]]:
        """Yield each point of `queue`, which the caller extends meanwhile, with its neighbours in index order.

        It may omit the neighbours of a non-core point, and those that are in a cluster by the point's turn.
        """


class NeighborIndex(Protocol):
    """Serves every radius. A point is its own neighbour, and its own nearest point."""

    @property
    def distances(self) -> Distances: ...

    @property
    def radius_range(self) -> tuple[float, float] | None:
        """From below the typical nearest-neighbour distance to about the diameter. None if the diameter is 0."""

    def query_radius(self, radius: float, point: int) -> Ints:
        """Return the points within `radius` of `point`, in index order."""

    def query_nearest_outside(self, point: int, neighbors: Ints, count: int) -> Ints:
        """Return the `count` points that are nearest to `point` after its `neighbors`, in index order."""

    def compute_k_distances(self, k: int, progress: Progress) -> Floats:
        """Return the sorted distances to the `k`-th nearest point. A large set gives those of a seeded sample."""

    def compute_gaps(self, progress: Progress) -> Floats:
        """Return the sorted nearest-neighbour distances of the distinct points, sampled as the k-distances are."""

    def is_mean_count_at_most(self, radius: float, limit: float) -> bool:
        """Estimate whether a point has at most `limit` neighbours within `radius`, on average."""

    def create_search(self, radius: float, min_samples: int, in_cluster: bytearray, progress: Progress) -> QueueSearch:
        """`in_cluster` has a flag for each point, which the caller sets when the point joins a cluster."""


class Neighborhoods:
    """The eps-neighbourhood of every point."""

    def __init__(self, index: NeighborIndex, eps: float) -> None:
        self.index, self.distances, self.eps = index, index.distances, eps
        self.radius = self.distances.pad_radius(eps)
        # Cached because every frame of a step's animation queries the same point.
        self.get_neighbors = lru_cache(maxsize=4)(partial(index.query_radius, self.radius))

    def find_nearest_outside(self, point: int, max_count: int) -> Ints:
        """Return up to `max_count` points that are not neighbours of `point`, nearest first."""
        neighbors = self.get_neighbors(point)
        if not (count := min(max_count, len(self.distances) - len(neighbors))):
            return neighbors[:0]
        outside = self.index.query_nearest_outside(point, neighbors, count)
        return outside[np.argsort(self.distances.compute_row(point, outside), kind="stable")]

    def is_on_boundary(self, distances: Floats) -> Bools:
        """Return whether each of `distances` equals eps, to within its rounding error."""
        return abs(distances - self.eps) <= self.radius - self.eps
