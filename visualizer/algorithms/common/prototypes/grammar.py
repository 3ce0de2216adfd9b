"""Parsing and formatting of `start` (a method, coordinates or point names) and `start_labels`."""

import math
import re
from collections.abc import Iterable

import numpy as np

from visualizer.core.arrays import Floats
from visualizer.core.errors import InputError
from visualizer.core.formatting import format_editable
from visualizer.core.limits import MAX_COORDINATE
from visualizer.core.messages import Message
from visualizer.model.parameters import parse_number

MAX_K = 50
KMEANS_PLUS_PLUS, FARTHEST_FIRST, RANDOM, MANUAL = "k-means++", "farthest-first", "random", "hand"
METHODS = {"kmeans++": KMEANS_PLUS_PLUS, **{name: name for name in (KMEANS_PLUS_PLUS, FARTHEST_FIRST, RANDOM, MANUAL)}}

type Coordinates = tuple[tuple[float, ...], ...]
type PointNames = tuple[str, ...]
type Start = str | PointNames | Coordinates


def parse_start(value: object) -> Start:
    """Text without a semicolon stays as names: only the points can tell whether "1,4" names two of them."""
    if isinstance(value, str):
        if method := METHODS.get(value.strip().lower()):
            return method
        if not _has_coordinates(value):
            return _parse_names(value.split(";" if ";" in value else ","))
    elif (items := _to_list(value)) and all(isinstance(item, str) for item in items):
        return _parse_names(map(str, items))
    return parse_coordinates(value)


def parse_coordinates(value: object) -> Coordinates:
    rows = _split_rows(value) if isinstance(value, str) else [_to_list(row) for row in _to_list(value)]
    check_prototype_count(len(rows))
    prototypes = tuple(tuple(map(parse_number, row)) for row in rows)
    if not all(abs(coordinate) <= MAX_COORDINATE for row in prototypes for coordinate in row):
        raise InputError(Message("Every coordinate in start must be a number from −1e100 to 1e100, as in 2,10;5,8."))
    if len(set(map(len, prototypes))) > 1:
        raise InputError(Message("Every centre in start needs the same number of coordinates, as in 2,10;5,8."))
    return prototypes


def to_coordinates(prototypes: Floats) -> Coordinates:
    return tuple(map(tuple, prototypes.tolist()))


def format_start(start: Start) -> str:
    if isinstance(start, str):
        return start
    parts = [part if isinstance(part, str) else ",".join(map(format_editable, part)) for part in start]
    if isinstance(start[0], str) and not any("," in part for part in parts):
        return ",".join(parts)
    return "; ".join(parts) if len(parts) > 1 else f"{parts[0]};"


def parse_labels(value: object) -> tuple[int, ...]:
    items = re.findall(r"[^,;\s]+", value) if isinstance(value, str) else _to_list(value)
    labels = [parse_number(item) for item in items]
    if not labels or not set(labels) <= set(range(1, MAX_K + 1)):
        raise InputError(
            Message("start_labels must give each point an integer from 1 to {max_k}, such as 1,1,2.", max_k=MAX_K)
        )
    if unused := set(range(1, int(max(labels)))) - set(labels):
        raise InputError(
            Message(
                "start_labels puts no point in cluster {n}. Number the clusters from 1, without gaps.", n=min(unused)
            )
        )
    return tuple(map(int, labels))


def format_labels(labels: tuple[int, ...]) -> str:
    return ",".join(map(str, labels))


def check_prototype_count(count: int) -> None:
    if not 1 <= count <= MAX_K:
        raise InputError(
            Message("start must be k-means++, random, or from 1 to {n} centres, such as 2,10;5,8 or A1,A4.", n=MAX_K)
        )


def _to_list(value: object) -> list[object]:
    """Return the rows of a table, the items of a sequence, or a list of one scalar."""
    items: list[object] = np.atleast_1d(np.asarray(value, dtype=object)).tolist()
    return items


def _split_rows(text: str) -> list[list[object]]:
    """Return the cells of "2,10; 5,8" or "(2, 10), (5, 8)"."""
    if text.strip().startswith(("(", "[")):
        text = ";".join(re.split(r"[)\]][\s,;]*[(\[]", text.strip("()[]; \t\n")))
    return [re.findall(r"[^,\s]+", row) for row in text.split(";") if row.strip()]


def _has_coordinates(text: str) -> bool:
    has_rows = ";" in text or text.strip().startswith(("(", "["))
    return has_rows and any(row and not math.isnan(parse_number(row[0])) for row in _split_rows(text))


def _parse_names(tokens: Iterable[str]) -> PointNames:
    names = tuple(token.strip() for token in tokens if token.strip())
    check_prototype_count(min(len(names), 1))  # more than MAX_K can be the coordinates of one prototype
    return names
