"""The tree that the merges form, and its cut into clusters.

Nodes have SciPy's numbers: the points are 0 to n − 1, and merge step s creates node n + s − 1.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from visualizer.algorithms.common.parameters import create_space_and_distances
from visualizer.algorithms.hierarchical.algorithm import BLOCK_SIZE, Linkage, Merge, Pair, merge_clusters
from visualizer.algorithms.hierarchical.parameters import choose_linkage
from visualizer.core.arrays import Bools, Floats, Ints, freeze_array
from visualizer.core.distances import Distances
from visualizer.core.errors import InputError
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.limits import MIN_SQUARABLE, check_squarable
from visualizer.core.messages import Message
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress, ignore_progress, scale_progress
from visualizer.model.parameters import ParameterValues

MAX_POINTS = 10_000
MAX_ON_DEMAND_PAIRS = 50_000
"""A merge with more pairs of points has its deciding pair found during the run, off the GUI thread."""
COLOR_COUNT = 7


class Tree:
    """All that does not depend on the cut. The members of a node are consecutive in `leaf_order`."""

    def __init__(self, distances: Distances, linkage: Linkage, progress: Progress) -> None:
        self.distances, self.linkage, self.count = distances, linkage, (count := len(distances))
        self.merges = merge_clusters(distances, linkage, scale_progress(progress, 0, 0.95))
        self.heights = np.array([merge.distance for merge in self.merges]) ** (0.5 if linkage.is_squared else 1)
        nodes, sizes, self.parts = list(range(count)), [1] * count, list[Pair]()
        for node, merge in enumerate(self.merges, count):
            self.parts.append((nodes[merge.first], nodes[merge.second]))
            sizes.append(sizes[nodes[merge.first]] + sizes[nodes[merge.second]])
            nodes[merge.first] = node
        starts, depths = [0] * len(sizes), [0] * len(sizes)
        for node, (left, right) in zip(range(len(sizes) - 1, 0, -1), reversed(self.parts), strict=False):
            starts[left], starts[right] = starts[node], starts[node] + sizes[left]
            depths[left] = depths[right] = depths[node] + 1
        self.sizes, self.starts, self.depths = np.array(sizes), np.array(starts), np.array(depths)
        self.leaf_order = self.starts[:count].argsort()
        self.children = np.sort(np.array(self.parts, dtype=np.intp).reshape(-1, 2))
        self.parent_steps = np.full(len(sizes), count)
        self.parent_steps[self.children] = np.arange(1, count)[:, None]
        self._deciding_pairs = dict[int, Pair]()
        self._latest_point_nodes: tuple[int, Ints] = 0, freeze_array(np.arange(count))
        if linkage in (Linkage.SINGLE, Linkage.COMPLETE):
            for index in np.flatnonzero(self.sizes[self.children].prod(axis=1) > MAX_ON_DEMAND_PAIRS).tolist():
                self.find_deciding_pair(index + 1, scale_progress(progress, 0.95, 1))

    def get_members(self, node: int) -> Ints:
        return np.sort(self.leaf_order[self.starts[node] : self.starts[node] + self.sizes[node]])

    def get_clusters(self, step: int) -> Ints:
        """Return the nodes that are clusters after `step` merges, in leaf order."""
        nodes = np.flatnonzero(self.parent_steps[: self.count + step] > step)
        return nodes[self.starts[nodes].argsort()]

    def get_point_nodes(self, step: int) -> Ints:
        """Return the cluster of each point after `step` merges."""
        cached_step, point_nodes = self._latest_point_nodes
        if cached_step != step:
            nodes = self.get_clusters(step)
            point_nodes = freeze_array(nodes.repeat(self.sizes[nodes])[self.starts[: self.count]])
            self._latest_point_nodes = step, point_nodes
        return point_nodes

    def compute_center(self, node: int, coordinates: Floats) -> Floats:
        """Return the centroid of `node`. In median linkage it is the midpoint of the centres of its two parts."""
        members = self.get_members(node)
        weights = 0.5 ** (self.depths[members] - self.depths[node]) if self.linkage is Linkage.MEDIAN else None
        center: Floats = np.average(coordinates[members], axis=0, weights=weights)
        return center

    def find_deciding_pair(self, step: int, progress: Progress = ignore_progress) -> Pair:
        """Return the two points whose distance is the height of `step`, in single or complete linkage."""
        if step not in self._deciding_pairs:
            first, second = map(self.get_members, self.parts[step - 1])
            sign, height = 1 if self.linkage is Linkage.SINGLE else -1, self.heights[step - 1]
            opposite = second[(sign * self.distances.compute_row(first[0], second)).argmin()]
            first = first[(sign * self.distances.compute_row(opposite, first)).argsort(kind="stable")]  # likely first
            for rows in np.array_split(first, min(len(first), 1 + len(first) * len(second) // BLOCK_SIZE)):
                progress(step / self.count)
                errors = np.abs(self.distances.compute_block(rows, second) - height)
                row, column = divmod(int(errors.argmin()), len(second))
                if errors[row, column] <= self.distances.get_tolerance(height):
                    break
            self._deciding_pairs[step] = int(rows[row]), int(second[column])
        return self._deciding_pairs[step]

    @cached_property
    def is_inversion(self) -> Bools:
        """Whether each merge is lower than the one before it, which then is one of its parts."""
        drops = -np.diff(self.heights, prepend=0)
        is_lower = drops > 0
        for index in np.flatnonzero(is_lower & (drops <= self.heights / 1e4)):
            is_lower[index] = drops[index] > self.distances.get_tolerance(self.heights[index])
        return is_lower & (self.linkage in (Linkage.CENTROID, Linkage.MEDIAN))


@dataclass(frozen=True, eq=False)
class HierarchicalResult:
    points: PointSet
    space: FeatureSpace
    tree: Tree
    shows_sse: bool
    requested_k: int | None
    threshold: float | None

    def to_height[T: (float, Floats)](self, value: T) -> T:
        """Convert an entry of the stored matrix, which may be squared, to the units that are displayed."""
        return value / 2 if self.shows_sse else value**0.5 if self.tree.linkage.is_squared else value

    @cached_property
    def heights(self) -> Floats:
        return self.to_height(np.array([merge.distance for merge in self.tree.merges]))

    @cached_property
    def levels(self) -> Floats:
        """The lowest cut that includes each merge. It exceeds the height only after an inversion."""
        return np.maximum.accumulate(self.heights)

    @cached_property
    def cut_step(self) -> int:
        """The number of merges below the cut."""
        tree = self.tree
        if self.threshold is not None:
            radius = math.sqrt(2 * self.threshold) if self.shows_sse else self.threshold
            return int((np.maximum.accumulate(tree.heights) <= tree.distances.pad_radius(radius)).sum())
        if self.requested_k is not None:
            return tree.count - self.requested_k
        gaps, top = np.diff(self.levels), tree.heights.max(initial=0)
        margin = tree.distances.get_tolerance(top) * (top if self.shows_sse else 1)
        return 1 + int((gaps >= gaps.max() - margin).argmax()) if gaps.max(initial=0) > margin else tree.count - 1

    @property
    def k(self) -> int:
        return self.tree.count - self.cut_step

    @property
    def max_height(self) -> float:
        """The top of the dendrogram's axis."""
        return 1.1 * float(self.heights.max(initial=0)) or 1.0

    @property
    def cut_height(self) -> float:
        """`threshold`, or else the middle between the merges below and above the cut."""
        bounds = np.concatenate([[0], self.levels, [self.max_height]])[self.cut_step : self.cut_step + 2]
        return float(bounds.mean()) if self.threshold is None else self.threshold

    @cached_property
    def cut_nodes(self) -> Ints:
        """The node of each cluster. Clusters are numbered by their first rows."""
        nodes = self.tree.get_point_nodes(self.cut_step)
        return nodes[np.sort(np.unique(nodes, return_index=True)[1])]

    @cached_property
    def colors(self) -> Ints:
        """The group of each node. A merge keeps that of its larger part, and `cut_nodes` have their labels."""
        count, sizes = self.tree.count, self.tree.sizes.tolist()
        colors, unused = [0] * len(sizes), self.k
        for label, node in enumerate(self.cut_nodes.tolist()):
            colors[node] = label
        parts = [(a, b) if sizes[a] >= sizes[b] else (b, a) for a, b in self.tree.parts]
        for index in range(self.cut_step, count - 1):
            colors[count + index] = colors[parts[index][0]]
        for index in reversed(range(self.cut_step)):
            larger, smaller = parts[index]
            colors[larger] = colors[count + index]
            if smaller >= count:
                unused += (unused - colors[larger]) % COLOR_COUNT == 0
                colors[smaller], unused = unused, unused + 1
        return np.array(colors)

    @cached_property
    def labels(self) -> Ints:
        return freeze_array(self.colors[self.tree.get_point_nodes(self.cut_step)])

    def format_cluster(self, node: int, max_count: int = 5) -> str:
        """Return "A" for a point, "{A, B}" for a cluster, and "{A, B, …}" above `max_count` members."""
        members = self.tree.get_members(node)
        names = [self.points.get_name(row) for row in members[:max_count].tolist()]
        names = names if len(members) <= max_count else [*names[: max_count - 2], "…"]
        return names[0] if len(members) == 1 else f"{{{', '.join(names)}}}"


def run_hierarchical(points: PointSet, values: ParameterValues, progress: Progress) -> HierarchicalResult:
    count, k = len(points), values["k"]
    if count > MAX_POINTS:
        message = Message(
            "Hierarchical clustering has a limit of {limit} points, and there are {count}. Use a sample of them.",
            limit=MAX_POINTS,
            count=count,
        )
        raise InputError(message)
    if k is not None and k > count:
        raise InputError(Message("k = {k} is more than the number of points, {count}.", k=str(k), count=count))
    space, distances = create_space_and_distances(points, values)
    linkage = choose_linkage(values["linkage"], distances.metric)
    if (key := (Tree, linkage, distances.metric, space.standardized)) not in points.cache:
        points.cache[key] = Tree(distances, linkage, progress)
    tree, shows_sse = points.cache[key], linkage is Linkage.WARD and values["ward_height"] == "sse"
    if linkage.is_squared or distances.metric is Metric.EUCLIDEAN:
        rows = space.values if points.distance_matrix is None else points.distance_matrix
        _check_tiny_merges([tree.merges[index] for index in np.flatnonzero(tree.heights < MIN_SQUARABLE)], rows)
    result = HierarchicalResult(points, space, tree, shows_sse, k, values["distance_threshold"])
    if k not in (None, result.k):
        message = Message(
            "k = {k} and distance_threshold = {threshold} give different cuts. Set only one of them.",
            k=str(k),
            threshold=result.threshold,
        )
        raise InputError(message)
    return result


def _check_tiny_merges(merges: list[Merge], rows: Floats) -> None:
    """Raise `InputError` unless `merges`, whose squared heights may have underflowed, join identical `rows`."""
    if (rows[[merge.first for merge in merges]] != rows[[merge.second for merge in merges]]).any():
        check_squarable(0)
