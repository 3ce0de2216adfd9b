"""The parameters of k-medoids. `start` refers to points, since a medoid is always one of them."""

from collections.abc import Iterable

import numpy as np

from visualizer.algorithms.common.parameters import METRIC, SEED, STANDARDIZE
from visualizer.algorithms.common.prototypes.grammar import MAX_K, RANDOM, PointNames, format_start
from visualizer.algorithms.common.prototypes.parameters import declare_k
from visualizer.core.errors import InputError
from visualizer.core.messages import Message
from visualizer.core.point_set import REMOVED, PointSet
from visualizer.model.parameters import ChoiceParameter, ParameterChange, ParameterValues, Section, TextParameter

BUILD, PAM, ALTERNATE = "build", "pam", "alternate"


def parse_start(value: object) -> str | PointNames:
    if isinstance(value, str):
        if (method := value.strip().lower()) in (BUILD, RANDOM):
            return method
        value = value.split(";" if ";" in value else ",")
    names = tuple(filter(None, (str(item).strip() for item in np.asarray(value, dtype=object).ravel())))
    if not 1 <= len(names) <= MAX_K:
        raise InputError(Message("start must be build, random, or from 1 to {n} points, such as A,D or 1,4.", n=MAX_K))
    return names


def find_medoids(points: PointSet, names: PointNames) -> tuple[int, ...]:
    medoids: list[int] = []
    for name in names:
        if (index := points.find_point(name)) is None:
            message = Message(
                "start names “{name}”, but there is no such point. A medoid is a point: give its name or its row.",
                name=name[:40],
            )
            raise InputError(message)
        if index in medoids:
            raise InputError(Message("start names point {name} twice. Give different points.", name=name[:40]))
        medoids.append(index)
    return tuple(medoids)


def format_references(points: PointSet, indices: Iterable[int]) -> PointNames:
    """Return the `start` for `indices`. A repeated name needs the row number, zero-padded if that is a name too."""

    def format_reference(index: int) -> str:
        row = str(points.get_row_number(index))
        return next((t for t in (points.get_name(index).strip(), row) if points.find_point(t) == index), row.zfill(9))

    return tuple(map(format_reference, indices))


def map_start(medoids: Iterable[int], points: PointSet, edited: PointSet) -> PointNames | None:
    """Return the `start` that refers to the same `medoids` in `edited`, or None if one was removed."""
    indices = points.map_indices(edited, np.fromiter(medoids, np.intp)).tolist()
    return None if REMOVED in indices else format_references(edited, indices)


def _remap_start(start: str | PointNames, values: ParameterValues, points: PointSet, edited: PointSet) -> object:
    try:
        return (
            start
            if isinstance(start := parse_start(start), str)
            else map_start(find_medoids(points, start), points, edited)
        )
    except InputError:  # the run reports it
        return start


def replace_medoid(points: PointSet, medoids: tuple[int, ...], cluster: int, point: int) -> ParameterChange:
    """Return the change that restarts from `medoids`, with `point` as the medoid of `cluster`."""
    start = format_references(points, (*medoids[:cluster], point, *medoids[cluster + 1 :]))
    return ParameterChange({"k": len(medoids), "start": start}, step=1)


def get_implied_changes(parameters: ParameterValues, changes: ParameterValues) -> ParameterValues:
    """Listed medoids set `k`, and another `k` discards them."""
    if "start" in changes:
        return {"k": None if isinstance(changes["start"], tuple) else parameters["k"]}
    is_listed = isinstance(parameters["start"], tuple)
    return {"start": None} if is_listed and changes.get("k") not in (None, len(parameters["start"])) else {}


K = declare_k(help=Message("The number of clusters. It is 3 unless the initial medoids set it."))
METHOD = ChoiceParameter(
    name="method",
    label=Message("Method"),
    help=Message("PAM makes the best swap in each iteration. Alternate chooses each medoid within its own cluster."),
    default=PAM,
    options={PAM: Message("PAM (best swap)"), ALTERNATE: Message("Alternate")},
    section=Section.MAIN,
)
START = TextParameter(
    name="start",
    label=Message("Initialization"),
    help=Message("The initial medoids: build (the default), random, or names or rows of points, such as A,D or 1,4."),
    predict_value=lambda values, dimension: BUILD,
    parse=parse_start,
    format=format_start,
    example=Message("A,D or 1,4"),
    presets={BUILD: Message("BUILD (greedy)"), RANDOM: Message("Random")},
    section=Section.MAIN,
    data_dependent=True,
    remap=_remap_start,
)
PARAMETERS = (K, METHOD, START, METRIC, SEED, STANDARDIZE)
