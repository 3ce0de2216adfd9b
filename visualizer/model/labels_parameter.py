"""A parameter that gives each point a label: a list, or the title of one of the points' label columns."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from visualizer.core.errors import InputError
from visualizer.core.formatting import MINUS
from visualizer.core.messages import Message, Text
from visualizer.core.point_set import NO_CLASS, KnownClasses, PointSet
from visualizer.model.parameters import MAX_QUOTED_LENGTH, ParameterValues, TextParameter

type Label = int | str
type LabelSource = tuple[Label, ...] | str

NO_LABEL = -1
MAX_FORMATTED_LABELS = 10_000
"""A text field cannot hold more."""
_INTEGER = re.compile(r"[+-]?\d{1,18}(?:\.0*)?")


def parse_labels(given: object) -> LabelSource:
    """Return a tuple for a list, and the text itself for a title. Spaces separate only integers."""
    if isinstance(given, str):
        text = given.strip().replace(MINUS, "-") if re.search(rf"{MINUS}\d", given) else given.strip()
        if re.search("[,;\t\n]", text):
            given = re.split("[,;\t\n]", text[1:-1] if text[0] + text[-1] in ("[]", "()") else text)
        elif all(map(_INTEGER.fullmatch, text.split())):
            given = text.split()
        else:
            return text
    if not isinstance(given, Iterable) or getattr(given, "ndim", 1) != 1:
        value = str(given)[:MAX_QUOTED_LENGTH]
        raise InputError(
            Message("Give one label for each point, or the title of a column, not “{value}”.", value=value)
        )
    items = tuple(given.tolist() if hasattr(given, "tolist") else given)
    return items if set(map(type, items)) <= {int} else tuple(map(_parse_label, items))


def _parse_label(item: object) -> Label:
    text = "" if item is None or (isinstance(item, float) and np.isnan(item)) else str(item).strip()
    return int(text.partition(".")[0]) if _INTEGER.fullmatch(text) else text or NO_LABEL


def format_labels(source: LabelSource) -> str:
    if isinstance(source, str):
        return source
    return ",".join(map(str, source[:MAX_FORMATTED_LABELS])) + "…" * (len(source) > MAX_FORMATTED_LABELS)


def _remap_labels(source: LabelSource, values: ParameterValues, points: PointSet, edited: PointSet) -> LabelSource:
    """An added point has no label. A column needs no change, since it is edited with the points."""
    if isinstance(source, str) or len(source) != len(points) or np.array_equal(points.ids, edited.ids):
        return source
    return tuple(np.array([*source, NO_LABEL], dtype=object)[edited.map_indices(points)])


@dataclass(frozen=True, kw_only=True)
class LabelsParameter(TextParameter):
    """A table that is read for its algorithm keeps the named column as labels, and needs no feature."""

    parse: Callable[[object], Any] = parse_labels
    format: Callable[[Any], str] = format_labels
    remap: Callable[[Any, ParameterValues, PointSet, PointSet], Any] = _remap_labels
    example: Text = "1,1,2"
    data_dependent: bool = True

    def resolve_labels(self, source: LabelSource, points: PointSet) -> KnownClasses:
        """Return the groups of `source`, without empty ones. A point labelled `NO_LABEL` gets `NO_CLASS`."""
        if isinstance(source, str):
            column = self._find_column(source, points)
        elif len(source) == len(points):
            distinct = dict.fromkeys(source)
            ordered = sorted(x for x in distinct if isinstance(x, int)) + [x for x in distinct if isinstance(x, str)]
            codes = np.fromiter(map({label: code for code, label in enumerate(ordered)}.get, source), np.intp)
            column = KnownClasses("", tuple(map(str, ordered)), codes)
        else:
            message = Message(
                "{name} must have one label for each point. Labels: {label_count}. Points: {point_count}.",
                name=self.name,
                label_count=len(source),
                point_count=len(points),
            )
            raise InputError(message)
        used = np.unique(column.codes[column.codes != NO_CLASS]).tolist()
        kept = [code for code in used if _parse_label(column.names[code]) != NO_LABEL]
        renumbering = np.full(len(column.names) + 1, NO_CLASS)  # `NO_CLASS` indexes the last entry
        renumbering[kept] = np.arange(len(kept))
        return KnownClasses(column.title, tuple(column.names[code] for code in kept), renumbering[column.codes])

    def _find_column(self, title: str, points: PointSet) -> KnownClasses:
        if column := points.find_label_column(title):
            return column
        fields = self._get_error_fields(title)
        if title.casefold() in map(str.casefold, points.columns):
            message = Message(
                "“{value}” is a feature. To use it as {name}, leave it out when the table is read.", **fields
            )
        elif titles := [column.title for column in points.all_label_columns]:
            message = Message(
                "{name} names no column: “{value}”. Columns of labels: {titles}.", **fields, titles=titles
            )
        else:
            message = Message("{name} names no column: “{value}”. Give a list such as 1,1,2.", **fields)
        raise InputError(message)
