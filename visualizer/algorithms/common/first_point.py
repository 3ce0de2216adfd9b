"""The parameter `first_point`: names or row numbers of points, separated by commas."""

from functools import partial

import numpy as np

from visualizer.core.errors import InputError
from visualizer.core.messages import Message
from visualizer.core.point_set import PointSet
from visualizer.model.parameters import ParameterValues, TextParameter


def find_first_points(points: PointSet, text: str) -> list[int]:
    """Return the distinct points that `text` lists, in order. Raises `InputError` if one does not exist."""
    indices = []
    for name in _split_names(points, text):
        if points.is_missing_row(name):
            raise InputError(
                Message("first_point is row {row}, which was left out or removed. Choose another point.", row=name)
            )
        if (index := points.find_point(name)) is None:
            message = Message(
                "first_point names “{name}”, but there is no such point. "
                "Give a point's name, or a row number from 1 to {last_row}.",
                name=name[:40],
                last_row=str(points.get_row_number(len(points) - 1)),
            )
            raise InputError(message)
        indices.append(index)
    return list(dict.fromkeys(indices))


def format_first_point(points: PointSet, point: int, is_in_list: bool = False) -> str:
    """Return the text that finds `point`: its name or, if that finds another or splits a list, its row number."""
    row = str(points.get_row_number(point))
    names = (name for name in (points.get_name(point).strip(), row) if not (is_in_list and "," in name))
    return next((name for name in names if points.find_point(name) == point), f"0{row}")


def remap_first_point(text: str, values: ParameterValues, points: PointSet, edited: PointSet) -> str | None:
    """Return the text that finds the same points in `edited`, or None if they were all removed."""
    indices = [index for name in _split_names(points, text) if (index := points.find_point(name)) is not None]
    if not indices:
        return text
    surviving = points.map_surviving_indices(edited, indices).tolist()
    return ",".join(format_first_point(edited, index, len(surviving) > 1) for index in surviving) or None


def _split_names(points: PointSet, text: str) -> list[str]:
    """A name that contains a comma is not split."""
    names = [name for name in map(str.strip, text.split(",")) if name]
    return names if names and points.find_point(text) is None else [text]


def _parse_first_point(value: object) -> str | None:
    return ",".join(map(str, np.ravel(np.asarray(value, dtype=object)))).strip() or None


# Each algorithm completes the declaration with its own `help` and `example`.
declare_first_point = partial(
    TextParameter,
    name="first_point",
    label=Message("First point"),
    parse=_parse_first_point,
    data_dependent=True,
    remap=remap_first_point,
)
