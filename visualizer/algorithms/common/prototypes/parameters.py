"""The parameters of an initialization, and how user actions and edits of the points change them."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from visualizer.algorithms.common.parameters import SEED
from visualizer.algorithms.common.prototypes import grammar
from visualizer.algorithms.common.prototypes.grammar import (
    FARTHEST_FIRST,
    KMEANS_PLUS_PLUS,
    MANUAL,
    RANDOM,
    Start,
    parse_coordinates,
)
from visualizer.algorithms.common.prototypes.initialization import (
    DEFAULT_K,
    Initialization,
    InitializationMethod,
    resolve_start,
)
from visualizer.core.errors import InputError
from visualizer.core.messages import Message
from visualizer.core.point_set import PointSet
from visualizer.model.parameters import (
    IntegerParameter,
    ParameterAction,
    ParameterChange,
    ParameterValues,
    Section,
    TextParameter,
)

START_PARAMETERS = frozenset({"start", "start_labels", "placed"})


def get_implied_changes(parameters: ParameterValues, changes: ParameterValues) -> ParameterValues:
    """A new `k` or `seed` draws again, and setting one of `START_PARAMETERS` clears the others."""
    reset = {"k": parameters.get("k"), "start": None, "start_labels": None, "placed": None}
    if changes.get("start_labels") is not None:
        return reset | {"k": None}
    if changes.get("start") is not None:
        return reset if isinstance(grammar.parse_start(changes["start"]), str) else reset | {"k": None}
    if "start" in changes or ("start_labels" in changes and parameters.get("start_labels")):
        return reset
    if "first_point" in changes and parameters.get("start") == FARTHEST_FIRST:
        return {"placed": None}
    if any(name in changes and changes[name] != parameters.get(name) for name in ("k", "seed")):
        is_placing = parameters.get("start") == MANUAL and len(parameters.get("placed") or ()) != reset["k"]
        return reset | {"start": MANUAL if is_placing else _get_seeded_method(parameters)}
    return {}


def make_seeded_parameters(k: int, method: str, seed: int) -> ParameterValues:
    return {"k": k, "start": method, "start_labels": None, "placed": None, "seed": seed}


def make_reinitialize_action(parameters: ParameterValues) -> ParameterAction:
    seed = parameters["seed"] + 1 if parameters["seed"] != SEED.maximum else 0
    changes = make_seeded_parameters(parameters["k"], _get_seeded_method(parameters), seed)
    if parameters.get("first_point"):
        changes = {**changes, "first_point": None}
    return ParameterAction(Message("New initialization"), ParameterChange(changes))


def preserve_initialization(
    initialization: Initialization, start: Start, points: PointSet, edited: PointSet
) -> ParameterValues:
    """Return the parameter changes that give the same initial prototypes on `edited` as on `points`."""
    match initialization.method:
        case InitializationMethod.KMEANS_PLUS_PLUS | InitializationMethod.FARTHEST_FIRST | InitializationMethod.RANDOM:
            return {"placed": grammar.to_coordinates(initialization.prototypes)}
        case InitializationMethod.MANUAL:
            return {}
        case InitializationMethod.NAMES:
            indices = points.map_indices(edited, np.array(initialization.point_indices)).tolist()
            names_match = [edited.find_point(str(name)) for name in start] == indices
            if names_match and np.array_equal(edited.values[indices], initialization.prototypes):
                return {}
    return {"start": grammar.to_coordinates(initialization.prototypes), "start_labels": None}


def _get_seeded_method(parameters: ParameterValues) -> str:
    return start if (start := parameters.get("start")) in (RANDOM, FARTHEST_FIRST) else KMEANS_PLUS_PLUS


def _predict_k(parameters: ParameterValues, dimension: int) -> int:
    if labels := parameters.get("start_labels"):
        return len(set(labels))
    return len(start) if isinstance(start := parameters.get("start"), tuple) else DEFAULT_K


def _try_resolve_start(points: PointSet, start: Start, parameters: ParameterValues) -> Initialization | None:
    """Return None for a method, and for an invalid `start`: the run reports that, unless an option overrides it."""
    with suppress(InputError):
        return None if isinstance(start, str) else resolve_start(points, start, parameters.get("k"))
    return None


def _project_start(start: Start, parameters: ParameterValues, points: PointSet, columns: Sequence[int]) -> Start:
    """Return the value of `start` that gives the same prototypes on the selected `columns` of `points`."""
    if not (original := _try_resolve_start(points, start, parameters)):
        return start
    if original.point_indices:  # with fewer columns, row numbers can be read as coordinates
        projected = _try_resolve_start(points.select_columns(columns), start, parameters)
        if projected and projected.point_indices:
            return start
    return grammar.to_coordinates(original.prototypes[:, columns])


def _remap_start(start: Start, parameters: ParameterValues, points: PointSet, edited: PointSet) -> Start:
    """Return `start`, or its coordinates if the points that it names are different ones in `edited`."""
    if not (original := _try_resolve_start(points, start, parameters)):
        return start
    indices = points.map_indices(edited, np.array(original.point_indices, dtype=np.intp)).tolist()
    remapped = _try_resolve_start(edited, start, parameters)
    return (
        start if remapped and list(remapped.point_indices) == indices else grammar.to_coordinates(original.prototypes)
    )


# Each algorithm completes these declarations with the text that names its own prototypes.
declare_k = partial(
    IntegerParameter,
    name="k",
    label="k",
    predict_value=_predict_k,
    minimum=1,
    maximum=grammar.MAX_K,
    slider_range=(1, 10),
    section=Section.MAIN,
)
declare_start = partial(
    TextParameter,
    name="start",
    label=Message("Initialization"),
    predict_value=lambda parameters, dimension: None if parameters.get("start_labels") else KMEANS_PLUS_PLUS,
    parse=grammar.parse_start,
    format=grammar.format_start,
    example=Message("2,10;5,8 or A1,A4"),
    presets={KMEANS_PLUS_PLUS: "k-means++", RANDOM: Message("Random"), MANUAL: Message("Placed by hand")},
    section=Section.MAIN,
    data_dependent=True,
    remap=_remap_start,
    project=_project_start,
)
declare_start_labels = partial(
    TextParameter,
    name="start_labels",
    label=Message("Initial clusters"),
    parse=grammar.parse_labels,
    format=grammar.format_labels,
    example="1,1,2",
    data_dependent=True,
)
declare_placed = partial(
    TextParameter,
    name="placed",
    parse=parse_coordinates,
    format=grammar.format_start,
    example="2,10;5,8",
    section=Section.HIDDEN,
    on_command_line=False,
    data_dependent=True,
    project=_project_start,
)
