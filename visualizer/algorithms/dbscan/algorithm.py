"""DBSCAN as in the textbook: one step visits one point. The other modules present the `DbscanResult`."""

from array import array
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

import numpy as np

from visualizer.algorithms.common.neighbors.interface import Neighborhoods
from visualizer.core.arrays import Bools, Ints, freeze_array
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress
from visualizer.model.trace import NOISE

NEVER = 2**31 - 1
"""The join step of a noise point."""


def run_dbscan(
    points: PointSet, neighborhoods: Neighborhoods, min_samples: int, seed_order: Ints, progress: Progress
) -> DbscanResult:
    """Visit every point once. Whenever the queue is empty, the first unvisited point of `seed_order` is next."""
    # Python indexes bytes and memoryviews much faster than NumPy arrays.
    is_visited, in_cluster, visit_order = bytearray(len(points)), bytearray(len(points)), array("q")
    search = neighborhoods.index.create_search(neighborhoods.radius, min_samples, in_cluster, progress)
    is_core, join_steps = search.is_core.tobytes(), np.full(len(points), NEVER, dtype=np.int32).data

    for seed in seed_order.data:
        if is_visited[seed]:
            continue
        if not is_core[seed]:  # noise, unless a later core point has it as a neighbour
            is_visited[seed] = True
            visit_order.append(seed)
            continue
        in_cluster[seed], join_steps[seed] = True, len(visit_order) + 1  # it starts a cluster
        queue = [seed]
        for point, neighbors in search.iterate_queue(queue):  # first in, first out
            is_visited[point] = True
            visit_order.append(point)
            if not is_core[point]:  # a border point does not expand the cluster
                continue
            for neighbor in neighbors:
                if not in_cluster[neighbor]:
                    in_cluster[neighbor], join_steps[neighbor] = True, len(visit_order)
                    if not is_visited[neighbor]:  # noise becomes border without a second visit
                        queue.append(neighbor)

    arrays = search.is_core, np.array(visit_order, dtype=np.intp), np.asarray(join_steps)
    return DbscanResult(points, neighborhoods, min_samples, seed_order, *map(freeze_array, arrays))


class Role(IntEnum):
    CORE = 0
    BORDER = 1
    NOISE = 2
    QUEUED = 3
    UNVISITED = 4


_ROLE_BY_STATE = np.array([Role.UNVISITED, Role.QUEUED, Role.NOISE, Role.BORDER, Role.CORE], dtype=np.uint8)
"""The index is 2 if visited, plus 1 if in a cluster, plus 1 if visited and core."""


@dataclass(frozen=True, eq=False)
class Visit:
    """What happens at one step."""

    point: int
    role: Role
    cluster: int
    """The point's cluster at this step, or `NOISE`."""
    starts_cluster: bool
    neighbors: Ints
    enqueued: Ints
    """The unvisited neighbours that join the cluster."""
    relabeled: Ints
    """The neighbours that change from noise to border."""
    shared: Ints
    """The neighbours of a core point that stay in an earlier cluster."""


@dataclass(frozen=True, eq=False)
class DbscanResult:
    """When each point was visited and when it joined a cluster. The state at every step, from 1, follows."""

    points: PointSet
    neighborhoods: Neighborhoods
    min_samples: int
    seed_order: Ints
    is_core: Bools
    visit_order: Ints
    join_steps: Ints
    cache_key: object = field(default_factory=object, init=False, repr=False)
    """Identifies the result in a cache, without keeping its arrays alive."""

    def __len__(self) -> int:
        return len(self.visit_order)

    @cached_property
    def visit_steps(self) -> Ints:
        steps = np.empty(len(self), dtype=np.intp)
        steps[self.visit_order] = np.arange(1, len(self) + 1)
        return freeze_array(steps)

    @cached_property
    def cluster_start_steps(self) -> Ints:
        """Only the first point of a cluster joins at its own visit."""
        return freeze_array(np.sort(self.join_steps[self.join_steps == self.visit_steps]))

    @cached_property
    def labels(self) -> Ints:
        """One cluster expands at a time, so a point is in the last one that started before it joined."""
        cluster_by_step = np.bincount(self.cluster_start_steps, minlength=len(self) + 1).cumsum() - 1
        labels = cluster_by_step.take(self.join_steps, mode="clip")
        return freeze_array(np.where(self.join_steps == NEVER, NOISE, labels))

    @cached_property
    def cluster_sizes(self) -> Ints:
        return freeze_array(np.bincount(self.labels[self.labels != NOISE]))

    @cached_property
    def core_points(self) -> Ints:
        """In visit order."""
        return freeze_array(self.visit_order[self.is_core[self.visit_order]])

    @cached_property
    def join_order(self) -> Ints:
        """The points of all the clusters, by join step."""
        members = np.flatnonzero(self.join_steps != NEVER)
        return freeze_array(members[np.argsort(self.join_steps[members])])

    @cached_property
    def event_steps(self) -> tuple[Ints, Ints, Ints]:
        """The sorted steps at which a point joins a cluster, becomes core, and becomes border."""
        borders = self.join_order[~self.is_core[self.join_order]]
        return (
            self.join_steps[self.join_order].astype(np.intp),  # or each `searchsorted` would convert it
            self.visit_steps[self.core_points],
            np.sort(np.maximum(self.visit_steps[borders], self.join_steps[borders])),
        )

    def count_roles(self, step: int) -> dict[Role, int]:
        joined, core, border = (int(steps.searchsorted(step, "right")) for steps in self.event_steps)
        visited, queued = min(step, len(self)), joined - core - border
        counts = core, border, visited - core - border, queued, len(self) - visited - queued
        return dict(zip(Role, counts, strict=True))

    def get_queue(self, step: int) -> Ints:
        """Return the queue after `step`, front first. Its points are exactly the next to be visited."""
        return self.visit_order[step : step + self.count_roles(step)[Role.QUEUED]]

    def get_roles(self, step: int, points: Ints | slice = slice(None)) -> Ints:
        is_visited, in_cluster = self.visit_steps[points] <= step, self.join_steps[points] <= step
        return _ROLE_BY_STATE.take(np.uint8(2) * is_visited + in_cluster + (is_visited & self.is_core[points]))

    def get_role(self, step: int, point: int) -> Role:
        is_visited, in_cluster = self.visit_steps.item(point) <= step, self.join_steps.item(point) <= step
        return Role(_ROLE_BY_STATE.item(2 * is_visited + in_cluster + (is_visited and self.is_core.item(point))))

    def get_visit(self, step: int) -> Visit:
        point = int(self.visit_order[step - 1])
        role, neighbors = self.get_role(step, point), self.neighborhoods.get_neighbors(point)
        cluster = NOISE if role is Role.NOISE else int(self.labels[point])
        joined = neighbors[self.join_steps[neighbors] == step]
        return Visit(
            point,
            role,
            cluster,
            starts_cluster=bool(self.join_steps[point] == step),
            neighbors=neighbors,
            enqueued=joined[self.visit_steps[joined] > step],
            relabeled=joined[self.visit_steps[joined] < step],
            shared=neighbors[(self.labels[neighbors] != cluster) & (role is Role.CORE)],
        )

    def get_chain(self, point: int) -> Ints:
        """Return the core points through which `point` is density-reachable from its cluster's first, and `point`."""
        chain = [point]
        while (predecessor := self.visit_order[self.join_steps[chain[-1]] - 1]) != chain[-1]:
            chain.append(predecessor)
        return np.array(chain[::-1])
