"""Makes points of a table's usable rows, and says why each other row is left out."""

from itertools import repeat

import numpy as np

from visualizer.core.arrays import Ints
from visualizer.core.errors import InputError
from visualizer.core.input_kind import InputKind
from visualizer.core.limits import MAX_COORDINATE, check_size
from visualizer.core.messages import Message
from visualizer.core.point_set import NO_CLASS, IdentifierColumn, KnownClasses, PointSet
from visualizer.data.tables.cells import MAX_EXACT_INTEGER, MISSING, format_labels, is_number, make_cell, quote_cell
from visualizer.data.tables.columns import MAX_CLASSES, ColumnRoles
from visualizer.data.tables.results import LeftOutRow
from visualizer.data.tables.table import Column, Table

MAX_LISTED_ROWS = 300


def select_rows(table: Table, roles: ColumnRoles) -> tuple[Ints, tuple[LeftOutRow, ...]]:
    """Return the rows with a finite value in every feature, and the first of the other rows."""
    is_usable = np.ones(len(table.lines), dtype=bool)
    for index in roles.features:
        is_usable &= np.isfinite(table.columns[index].values)
    is_usable[list(table.errors)] = False
    skipped_rows = tuple(
        LeftOutRow(int(table.lines[row]), table.errors.get(row) or _describe_bad_cell(table, roles, row))
        for row in np.flatnonzero(~is_usable)[:MAX_LISTED_ROWS].tolist()
    )
    return np.flatnonzero(is_usable), skipped_rows


def build_points(table: Table, roles: ColumnRoles, rows: Ints, title: str) -> PointSet:
    def get_column(index: int) -> Column:
        return table.columns[index].select_rows(rows)

    check_size(len(rows), len(roles.features))
    values = np.array([get_column(index).values for index in roles.features] or [rows + 1.0]).T.copy()
    if max(values.max(), -values.min()) > MAX_COORDINATE:
        line = table.lines[rows[np.abs(values).max(axis=1).argmax()]]
        raise InputError(Message("Line {line} has a number above the limit of 1e100. Use larger units.", line=line))
    names = () if roles.names is None else _get_labels(get_column(roles.names))
    labels = {index: make_classes(roles.columns[index].title, get_column(index)) for index in roles.labels}
    classes = identifiers = None
    if roles.classes is not None and 0 < len(labels[roles.classes].names) <= MAX_CLASSES:
        classes = labels.pop(roles.classes)
    if roles.identifiers is not None:
        identifiers = _make_identifiers(table.layout.titles[roles.identifiers] or "id", get_column(roles.identifiers))
    skipped_count = len(table.lines) - len(rows)
    return PointSet(
        values,
        tuple(roles.columns[index].title for index in roles.features) or ("row",),
        names=names if any(names) else None,
        classes=classes,
        title=title,
        rows_left_out=skipped_count,
        line_numbers=table.lines[rows] if skipped_count else None,
        row_numbers=rows + 1 if skipped_count else None,
        identifiers=identifiers,
        label_columns=tuple(labels.values()),
        input_kind=InputKind.POINTS if roles.features else InputKind.LABELS,
    )


def _describe_bad_cell(table: Table, roles: ColumnRoles, row: int) -> Message:
    index = next(index for index in roles.features if not np.isfinite(table.columns[index].values[row]))
    title, cell = quote_cell(roles.columns[index].title), table.columns[index].get_cell(row)
    if np.isinf(table.columns[index].values[row]):
        return Message("{title} is infinite.", title=title)
    if cell in MISSING:
        return Message("{title} has no value.", title=title)
    if is_number(cell):
        return Message("{title} holds {cell}, with another decimal mark or unit.", title=title, cell=quote_cell(cell))
    return Message("{title} holds {cell}, which is not a number.", title=title, cell=quote_cell(cell))


def _get_labels(column: Column) -> tuple[str, ...]:
    if len(column.strings) == len(column.values):
        return format_labels(column.strings)
    cells = zip(column.get_texts().tolist(), column.values.tolist(), strict=True)
    return format_labels([text or make_cell(value) for text, value in cells])


def _make_identifiers(title: str, column: Column) -> IdentifierColumn:
    if column.texts is None and column.is_integer and np.all(np.abs(column.values) < MAX_EXACT_INTEGER):
        return IdentifierColumn(title, column.values.astype(np.int64))
    return IdentifierColumn(title, _get_labels(column))


def make_classes(title: str, column: Column) -> KnownClasses:
    """Numbers come first, in ascending order, and then words in order of appearance."""
    numbers, strings = np.unique(column.numbers + 0.0), column.distinct_strings
    string_codes = {string: code for code, string in enumerate(strings, len(numbers))}
    codes = np.fromiter(
        map(string_codes.get, column.get_texts().tolist(), repeat(NO_CLASS)), np.int64, len(column.values)
    )
    codes[~np.isnan(column.values)] = np.searchsorted(numbers, column.numbers)
    return KnownClasses(title, format_labels([*numbers.tolist(), *strings]), codes)
