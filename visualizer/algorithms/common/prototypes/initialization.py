"""Choosing the initial prototypes from the parameters `k`, `start`, `start_labels`, `placed` and `seed`."""

import math
from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.typing import ArrayLike
lazy from sklearn.cluster import kmeans_plusplus

from visualizer.algorithms.common.cluster_sums import ClusterSums, get_binary_scale
from visualizer.algorithms.common.first_point import find_first_points
from visualizer.algorithms.common.prototypes import grammar
from visualizer.core.arrays import Floats, Ints
from visualizer.core.distances import create_distances
from visualizer.core.errors import InputError
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.limits import MAX_COORDINATE
from visualizer.core.messages import Message, PluralMessage
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet, split_into_chunks
from visualizer.model.parameters import ParameterValues, parse_number

DEFAULT_K = 3
SEARCH_CHUNK_SIZE = 1024


class InitializationMethod(Enum):
    KMEANS_PLUS_PLUS = grammar.KMEANS_PLUS_PLUS
    FARTHEST_FIRST = grammar.FARTHEST_FIRST
    RANDOM = grammar.RANDOM
    MANUAL = grammar.MANUAL
    NAMES = "names"
    COORDINATES = "coordinates"
    LABELS = "labels"


@dataclass(frozen=True, eq=False)
class Initialization:
    method: InitializationMethod
    k: int
    prototypes: Floats
    """In file units. There are fewer than `k` during manual placement."""
    point_indices: tuple[int, ...] = ()
    """The points that the prototypes start on. Empty for a random draw that was kept across an edit."""
    labels: Ints | None = None
    sizes: Ints | None = None
    """The number of points with each of `labels`."""

    @property
    def step_count(self) -> int:
        return self.k if self.is_incremental else 1

    @property
    def is_incremental(self) -> bool:
        """Whether each prototype depends on the earlier ones, and so has its own step."""
        return self.method in (InitializationMethod.KMEANS_PLUS_PLUS, InitializationMethod.FARTHEST_FIRST)

    def count_placed(self, step_index: int) -> int:
        """Return how many prototypes are visible after the initialization step `step_index`."""
        return step_index + 1 if self.step_count > 1 else self.k

    def resolve_parameters(self, parameters: ParameterValues) -> ParameterValues:
        """Return `parameters` with the defaults of `k` and `start` filled in."""
        default_start = grammar.KMEANS_PLUS_PLUS if self.labels is None else None
        resolved = {**parameters, "k": self.k, "start": parameters["start"] or default_start}
        if self.method is not InitializationMethod.FARTHEST_FIRST:
            resolved.pop("first_point", None)  # it has no effect
        return resolved


def choose_initialization(points: PointSet, space: FeatureSpace, parameters: ParameterValues) -> Initialization:
    start, k = parameters["start"], parameters["k"]
    if labels := parameters.get("start_labels"):
        if start:
            raise InputError(Message("start and start_labels both set the initialization. Give only one."))
        chosen = _initialize_from_labels(points, labels)
    elif isinstance(start, tuple):
        chosen = resolve_start(points, start, k)
    else:
        chosen = _initialize_by_method(points, space, parameters)
    check_k(k, chosen.k)
    _check_distinct_points(space, chosen.k)
    offsets = np.abs(chosen.prototypes - space.shift / space.prescale)
    if (offsets > 1e10 * MAX_COORDINATE * space.scale / space.prescale).any():
        raise InputError(Message("After standardizing, start is too far from the points. Give nearer coordinates."))
    return chosen


def check_k(k: int | None, prototype_count: int) -> None:
    """Raise `InputError` if `k` is given and is not the initialization's `prototype_count`."""
    if k not in (None, prototype_count):
        raise InputError(
            Message(
                "k is {k}, but the initialization gives {count}. Omit k, or change one of them.",
                k=k,
                count=prototype_count,
            )
        )


def resolve_start(points: PointSet, start: grammar.PointNames | grammar.Coordinates, k: int | None) -> Initialization:
    """Return the prototypes that `start` gives explicitly."""
    names = [part for part in start if isinstance(part, str)]
    return _initialize_from_names(points, names, k) if names else _initialize_from_coordinates(points, start)


def count_distinct_points(space: FeatureSpace, max_count: int, distance_matrix: Floats | None = None) -> int:
    """With a `distance_matrix`, the coordinates are only an approximation, so its rows are compared instead."""
    values = space.values if distance_matrix is None else distance_matrix
    return len(find_distinct_points(values, np.arange(len(values)), max_count))


def find_distinct_points(values: Floats, order: Ints, max_count: int) -> list[int]:
    """Return the first `max_count` indices in `order` whose rows all differ. One chunk usually suffices."""
    found: list[int] = []
    for offset in range(0, len(order), SEARCH_CHUNK_SIZE):
        candidates = order[offset : offset + SEARCH_CHUNK_SIZE]
        compared_count = 0
        while len(candidates):
            if compared_count == len(found):
                found.append(int(candidates[0]))
            if len(found) == max_count:
                return found
            candidates = candidates[(values[candidates] != values[found[compared_count]]).any(axis=1)]
            compared_count += 1
    return found


def _check_distinct_points(space: FeatureSpace, k: int) -> None:
    check_distinct_count(k, count_distinct_points(space, k))


def check_distinct_count(k: int, distinct_count: int) -> None:
    if distinct_count < k:
        raise InputError(
            PluralMessage(
                "k is {k}, but there is only {count} distinct point. Lower k, or add points.",
                "k is {k}, but there are only {count} distinct points. Lower k, or add points.",
                distinct_count,
                k=k,
            )
        )


def _initialize_by_method(points: PointSet, space: FeatureSpace, parameters: ParameterValues) -> Initialization:
    method = InitializationMethod(parameters["start"] or grammar.KMEANS_PLUS_PLUS)
    k, seed = parameters["k"] or DEFAULT_K, parameters["seed"]
    if placed := parameters["placed"]:
        k = max(k, len(placed)) if method is InitializationMethod.MANUAL else len(placed)
        return Initialization(method, k, _initialize_from_coordinates(points, placed).prototypes)
    if method is InitializationMethod.MANUAL:
        return Initialization(method, k, points.values[:0])
    _check_distinct_points(space, k)
    if method is InitializationMethod.RANDOM:
        indices = find_distinct_points(space.values, np.random.default_rng(seed).permutation(len(points)), k)
    elif method is InitializationMethod.FARTHEST_FIRST:
        indices = _choose_farthest_first(points, space, parameters, k)
    else:
        centered = space.values - space.values.mean(axis=0)  # as `KMeans(k, random_state=seed)` does
        centered /= get_binary_scale(centered)
        indices = kmeans_plusplus(centered, k, random_state=seed)[1].tolist()
    return Initialization(method, k, points.values[indices], tuple(indices))


def _choose_farthest_first(points: PointSet, space: FeatureSpace, parameters: ParameterValues, k: int) -> list[int]:
    """Begin at `first_point`, and add the point farthest from its nearest prototype. A tie goes to the first row."""
    if text := parameters.get("first_point"):
        indices = find_first_points(points, text)[:1]
    else:
        indices = [int(np.random.default_rng(parameters["seed"]).integers(len(points)))]
    distances = create_distances(points, space, Metric(parameters.get("metric", Metric.EUCLIDEAN)))
    nearest = np.full(len(points), np.inf)
    while len(indices) < k:
        for chunk in split_into_chunks(*space.values.shape):
            np.minimum(nearest[chunk], distances.compute_row(indices[-1], chunk), out=nearest[chunk])
        maximum = float(nearest.max())
        indices.append(int(np.argmax(nearest >= maximum - distances.get_tolerance(maximum))))
    return indices


def _initialize_from_coordinates(points: PointSet, coordinates: ArrayLike) -> Initialization:
    prototypes = np.array(coordinates)
    if prototypes.shape[1] != len(points.columns):
        raise InputError(
            PluralMessage(
                "Each centre in start has {count} coordinate, but each point has {dimension}. "
                "Put commas between coordinates and semicolons between centres.",
                "Each centre in start has {count} coordinates, but each point has {dimension}. "
                "Put commas between coordinates and semicolons between centres.",
                prototypes.shape[1],
                dimension=len(points.columns),
            )
        )
    return Initialization(InitializationMethod.COORDINATES, len(prototypes), prototypes)


def _initialize_from_names(points: PointSet, names: list[str], k: int | None) -> Initialization:
    """Numbers in `names` are row numbers where possible, and otherwise the coordinates of one prototype."""
    matches = [points.find_point(name) for name in names]
    indices = [index for index in matches if index is not None]
    are_names = len(indices) == len(names) and all(map(points.is_named, indices))
    are_numbers = not any(math.isnan(parse_number(name)) for name in names)
    missing_rows = [name for name in names if points.is_missing_row(name)]
    are_rows = len(set(indices)) + len(set(missing_rows)) == len(names) and len(points.columns) > 1 and k != 1
    if are_numbers and not are_names and not are_rows and len(points.columns) in (1, len(names)):
        return _initialize_from_coordinates(points, grammar.parse_coordinates([names]))
    if missing_rows:
        raise InputError(
            Message("start names row {row}, which was left out or removed. Choose another point.", row=missing_rows[0])
        )
    if None in matches:
        raise InputError(
            Message(
                "start names “{name}”, but there is no such point. "
                "Give k-means++, random, names of points, or coordinates such as 2,10;5,8.",
                name=names[matches.index(None)][:40],
            )
        )
    grammar.check_prototype_count(len(indices))
    return Initialization(InitializationMethod.NAMES, len(indices), points.values[indices], tuple(indices))


def _initialize_from_labels(points: PointSet, group_numbers: tuple[int, ...]) -> Initialization:
    if len(group_numbers) != len(points):
        raise InputError(
            Message(
                "start_labels needs one cluster number for each point: {expected}, not {actual}.",
                expected=len(points),
                actual=len(group_numbers),
            )
        )
    labels, k = np.array(group_numbers, dtype=np.int8) - 1, max(group_numbers)
    sums = ClusterSums(points.values, k)
    sums.add_points(np.arange(len(points)), labels)
    return Initialization(InitializationMethod.LABELS, k, sums.compute_means(), labels=labels, sizes=sums.sizes)
