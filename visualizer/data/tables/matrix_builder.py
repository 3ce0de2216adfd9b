"""Reads the whole of a matrix, completes and validates it, and makes a `PointSet` of it."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from visualizer.core.arrays import Bools, Floats
from visualizer.core.errors import InputError
from visualizer.core.input_kind import SIMILARITIES, InputKind
from visualizer.core.limits import MAX_COORDINATE, check_matrix_size, check_size
from visualizer.core.messages import Message, PluralMessage, Text
from visualizer.core.point_set import PointSet, make_default_titles
from visualizer.core.progress import Progress
from visualizer.data.tables.cells import MISSING, format_cell, format_labels, quote_cell, quote_cells
from visualizer.data.tables.decimal_mark import DecimalMarkDetector
from visualizer.data.tables.grid import MAX_WIDTH, Block, ColumnKind, Grid, Layout, Row
from visualizer.data.tables.matrices import (
    BLANK_MARKS,
    DIAGONAL_TOLERANCE,
    MatrixTable,
    find_asymmetric_pairs,
    find_negative_eigenvalue,
)
from visualizer.data.tables.point_builder import make_classes
from visualizer.data.tables.results import ImportNote, NoteKind
from visualizer.data.tables.table import load_table

MIN_LONG_ROW_COUNT = 100
"""A text with fewer rows in `Grid.head` than this, in a lower triangle, has no others."""
INPUT_HINT = Message(
    "Say what the table holds with --input: points, distances, similarities, covariance or singular-values."
)
NOT_SQUARE = Message("It is neither a square table of numbers nor one triangle of such a table.")


def create_matrix_error(message: Text) -> InputError:
    return InputError(message, "input", INPUT_HINT)


def move_names_first(grid: Grid) -> Grid:
    """A DataFrame's index is the last column of its `grid`."""
    if grid.kinds[-1:] != (ColumnKind.NAMES,) or not grid.titles:
        return grid

    def read_tail(layout: Layout) -> Iterator[Block]:
        return (replace(block, columns=[block.columns[-1], *block.columns[:-1]]) for block in grid.read_tail(layout))

    head = [Row(line, [cells[-1], *cells[:-1]]) for line, cells in grid.head]
    return replace(grid, head=head, read_tail=read_tail, titles=("", *grid.titles[:-1]))


def load_matrix_table(head: MatrixTable, grid: Grid, detector: DecimalMarkDetector, progress: Progress) -> MatrixTable:
    """Return `head` with all the rows of `grid`, and with one decimal mark."""
    check_matrix_size(head.values.shape[1])
    label_count, widths = int(bool(head.labels)), [len(row.cells) for row in head.rows]
    is_growing = len(widths) >= MIN_LONG_ROW_COUNT and widths[0] < widths[-1]
    width = MAX_WIDTH if is_growing else max(widths)
    layout = Layout(("",) * width, tuple(index >= label_count for index in range(width)), ("",) * width)

    def read_tail(layout: Layout) -> Iterator[Block]:
        row_count = 0
        for block in grid.read_tail(layout):
            check_matrix_size(row_count := row_count + len(block.lines))
            yield block

    table = load_table(Grid(head.rows, read_tail), layout, detector, progress=progress)
    detector.check_unambiguous(range(label_count, width))
    if table.errors:
        raise create_matrix_error(NOT_SQUARE)
    values = np.column_stack([column.values for column in table.columns[label_count:]])
    values[np.abs(values) > MAX_COORDINATE] = math.inf
    has_number = np.isfinite(values).any(axis=1)
    for index, column in enumerate(table.columns[label_count:]):
        values[column.find_rows(set(column.strings) - BLANK_MARKS), index] = math.inf
    values = values[: len(values) - int(has_number[::-1].argmax())]  # without footnotes
    values = values[:, : values.shape[1] - int((~np.isnan(values)).any(axis=0)[::-1].argmax())]
    # The last row of an upper triangle can be a label alone.
    label_cells = map(table.columns[0].get_cell, range(min(len(values) + 1, len(table.lines)) * label_count))
    labels = format_labels(list(label_cells))
    matrix = replace(head, labels=labels[: len(values)], values=values)
    if matrix.named_columns:
        pairs = zip(matrix.header[-values.shape[1] :], table.get_head(len(values)).columns[label_count:], strict=False)
        extra = (make_classes(title, column) for title, column in pairs if title not in labels and column.is_integer)
        matrix = replace(matrix, label_columns=tuple(extra))
    lacks_last_name = matrix.triangle and not (matrix.is_lower_triangle or matrix.has_matching_names)
    return replace(matrix, labels=labels) if lacks_last_name else matrix


def build_matrix_points(table: MatrixTable, kind: str, title: str) -> tuple[PointSet, list[ImportNote]]:
    """`kind` is "distances", "similarities" or "covariance"."""
    diagonal_value = {InputKind.DISTANCES: 0, SIMILARITIES: 1}.get(kind, math.nan)
    square, names = _arrange_triangle(table, diagonal_value) if table.triangle else _arrange_square(table)
    check_matrix_size(size := len(square))
    if kind == InputKind.COVARIANCE:
        check_size(size, size)
    titles = [name or str(number) for number, name in enumerate(names or ("",) * size, 1)]
    square = _complete_square(square, titles, diagonal_value)
    if kind == InputKind.COVARIANCE:
        if (eigenvalue := find_negative_eigenvalue(square)) is not None:
            raise InputError(
                Message("It has the negative eigenvalue {value}, so it is no covariance matrix.", value=eigenvalue)
            )
        columns = tuple(titles) if names else make_default_titles(size)
        points = PointSet(square, columns, columns, input_kind=InputKind.COVARIANCE)
        message = PluralMessage(
            "It was read as the covariance matrix of {count} feature.",
            "It was read as the covariance matrix of {count} features.",
            size,
        )
    elif kind == SIMILARITIES:
        if entry := _find_entry(square > 1, titles):
            raise create_matrix_error(Message("The similarity of {a} and {b} is above 1.", a=entry[0], b=entry[1]))
        points = PointSet.from_distance_matrix(np.round(1 - square, 15), names or None)  # 1 − 0.9 is exactly 0.1
        message = PluralMessage(
            "Each similarity s became 1 − s, which gives a distance matrix of {count} point.",
            "Each similarity s became 1 − s, which gives a distance matrix of {count} points.",
            size,
        )
    else:
        if entry := _find_entry(square < 0, titles):
            raise create_matrix_error(Message("The distance from {a} to {b} is negative.", a=entry[0], b=entry[1]))
        points = PointSet.from_distance_matrix(square, names or None)
        message = PluralMessage(
            "It was read as a distance matrix of {count} point.",
            "It was read as a distance matrix of {count} points.",
            size,
        )
    notes = [ImportNote(message, kind=NoteKind.PLAIN)]
    if kind != InputKind.COVARIANCE:
        points = replace(points, label_columns=table.label_columns)
    used = {*names, *(column.title for column in points.label_columns)}
    for column in points.label_columns:
        notes.append(ImportNote(Message("{title} holds labels.", title=quote_cell(column.title)), kind=NoteKind.PLAIN))
    if table.named_columns and (unused := [t for t in table.header[-table.values.shape[1] :] if t not in used]):
        message = PluralMessage(
            "The column {titles} has no row, so it was left out.",
            "The columns {titles} have no rows, so they were left out.",
            len(unused),
            titles=quote_cells(unused),
        )
        notes.append(ImportNote(message, kind=NoteKind.SKIPPED_COLUMNS))
    return replace(points, title=title), notes


def _arrange_square(table: MatrixTable) -> tuple[Floats, tuple[str, ...]]:
    square = table.values if table.named_columns is None else table.values[:, table.named_columns]
    if len(square) != square.shape[1]:
        raise create_matrix_error(NOT_SQUARE)
    return square.copy(), _get_names(table, len(square))


def _arrange_triangle(table: MatrixTable, diagonal_value: float) -> tuple[Floats, tuple[str, ...]]:
    """A triangle includes the diagonal if its names say so, or if most of its edge has `diagonal_value`."""
    rows, labels, is_lower = table.triangle or [], table.labels, table.is_lower_triangle
    common_titles = [title for title in table.header if title in labels]
    is_reordered = table.has_matching_names and common_titles != [label for label in labels if label in common_titles]
    if min(map(len, rows)) > 1:
        raise create_matrix_error(NOT_SQUARE)
    if is_reordered and len(set(labels)) == len(labels):
        raise InputError(Message("The rows and the columns of the triangle are in different orders. Use one order."))
    has_diagonal = (
        math.isnan(diagonal_value)
        or 2 * np.count_nonzero(table.triangle_diagonal == diagonal_value) > len(rows)
        or (len(labels) == len(rows) and tuple(filter(None, table.header)) == labels)
    )
    if np.isnan(table.values[0]).all() and (has_diagonal or not is_lower):  # that row is no point
        table = replace(table, labels=labels[1:])
    size, offset = len(rows) + (not has_diagonal), int(not has_diagonal)
    square = np.full((size, size), np.nan)
    square[np.tril_indices(size, -offset) if is_lower else np.triu_indices(size, offset)] = np.concatenate(rows)
    return square, _get_names(table, size)


def _get_names(table: MatrixTable, size: int) -> tuple[str, ...]:
    """Return `size` names, or none. Without its diagonal, a triangle has one name in the header only."""
    labels, titles = table.labels, tuple(title for title in table.header if title not in MISSING)
    if len(labels) >= size or not labels:
        return labels[:size] or (titles if len(titles) == size else ())
    if table.is_lower_triangle:
        return (titles[titles.index(labels[0]) - 1] if labels[0] in titles[1:] else "", *labels)
    return (*labels, titles[-1] if table.has_matching_names and titles[-1] not in labels else "")


def _complete_square(square: Floats, titles: list[str], diagonal_value: float) -> Floats:
    """Fill each blank from its mirror entry, and check the symmetry and the diagonal. NaN admits any diagonal."""
    if entry := _find_entry(np.isinf(square), titles):
        raise create_matrix_error(
            Message("The entry in row {a} and column {b} is not a number up to 1e100.", a=entry[0], b=entry[1])
        )
    if not math.isnan(diagonal_value):
        tolerance = DIAGONAL_TOLERANCE * np.abs(np.nan_to_num(square)).max()
        for index in np.flatnonzero(np.abs(square.diagonal() - diagonal_value) > tolerance):
            message = Message(
                "The diagonal entry of {name} is {value}, and it must be {expected}.",
                name=quote_cell(titles[index]),
                value=format_cell(square[index, index]),
                expected=diagonal_value,
            )
            raise create_matrix_error(message)
        np.fill_diagonal(square, diagonal_value)
        for side in (square, square.T):  # zeros can fill the unused triangle
            if len(square) > 2 and not np.triu(side, 1).any():
                side[np.triu_indices(len(square), 1)] = np.nan
                break
    square = np.where(np.isnan(square), square.T, square)
    if entry := _find_entry(np.isnan(square), titles):
        raise create_matrix_error(Message("The entry in row {a} and column {b} is missing.", a=entry[0], b=entry[1]))
    for row, column in find_asymmetric_pairs(square)[:1]:
        message = Message(
            "The matrix is not symmetric: {a} to {b} is {first}, but {b} to {a} is {second}. Correct one of them.",
            a=quote_cell(titles[row]),
            b=quote_cell(titles[column]),
            first=format_cell(square[row, column]),
            second=format_cell(square[column, row]),
        )
        raise create_matrix_error(message)
    return (square + square.T) / 2 + 0.0  # the sum turns −0 into 0


def _find_entry(mask: Bools, titles: list[str]) -> list[str]:
    """Return the quoted row and column titles of the first true entry of `mask`, if there is one."""
    return [quote_cell(titles[index]) for index in np.unravel_index(mask.argmax(), mask.shape)] if mask.any() else []


def convert_singular_values(points: PointSet) -> PointSet:
    """Return one column of singular values, from a column, a row or a diagonal matrix of them."""
    values = points.values
    if len(values) == values.shape[1] and np.count_nonzero(values) == np.count_nonzero(values.diagonal()):
        values = values.diagonal()[:, None]
    if min(values.shape) > 1 or points.rows_left_out:
        raise create_matrix_error(
            Message("Singular values must be one column, one row or a diagonal matrix of numbers.")
        )
    if values.min() < 0:
        raise InputError(Message("A singular value cannot be negative, and one is {value}.", value=float(values.min())))
    return PointSet(values.reshape(-1, 1).copy(), ("σ",), title=points.title, input_kind=InputKind.SINGULAR_VALUES)
