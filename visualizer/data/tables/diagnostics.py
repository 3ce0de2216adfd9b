"""The notes that say how a table was read, and the errors that say why it has no points."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from visualizer.core.arrays import Ints
from visualizer.core.errors import InputError
from visualizer.core.input_kind import InputKind
from visualizer.core.messages import Message, Paragraph, PluralMessage, Text
from visualizer.core.point_set import PointSet
from visualizer.data.tables.cells import COMMENT_MARKS, OTHER_MARK, STATUS_SUFFIX, is_number, quote_cell, quote_cells
from visualizer.data.tables.columns import ColumnRoles
from visualizer.data.tables.grid import ColumnKind, Row
from visualizer.data.tables.results import (
    ColumnInfo,
    ColumnReason,
    ColumnRole,
    ImportNote,
    LeftOutRow,
    NoteKind,
    TableOverview,
)
from visualizer.data.tables.table import Column, Table
from visualizer.data.tables.titles import is_class_title, is_identifier_title

MAX_LISTED_LINES = 8
MAX_CHECKED_NAMES = 1000


def describe_columns(points: PointSet, columns: Sequence[ColumnInfo], header: Sequence[str]) -> Iterator[ImportNote]:
    """Yield the use of each column, except those that are empty and have no title in `header`."""
    titles = quote_cells(points.columns)
    message: Message = PluralMessage("Column used: {titles}.", "Columns used: {titles}.", len(titles), titles=titles)
    if points.input_kind is InputKind.LABELS:
        message = Message("No column is a feature, so only the labels are used.")
    yield ImportNote(message, kind=NoteKind.PLAIN)
    skipped_titles = defaultdict(list)
    for column, header_title in zip(columns, header, strict=True):
        title = quote_cell(column.title)
        if column.role is ColumnRole.NAMES and points.names:
            yield ImportNote(Message("{title} names the points.", title=title), kind=NoteKind.PLAIN)
        elif column.reason is ColumnReason.LABELS:
            yield ImportNote(Message("{title} holds labels, so it is not a feature.", title=title), kind=NoteKind.PLAIN)
        elif column.role is ColumnRole.CLASS:
            message = Message("{title} holds known classes, so it is not a feature.", title=title)
            yield ImportNote(message, kind=NoteKind.SKIPPED_COLUMNS)
        elif column.reason and (header_title or column.reason is not ColumnReason.EMPTY):
            skipped_titles[column.reason].append(column.title)
    for reason, group in skipped_titles.items():
        yield ImportNote(_describe_reason(group, reason), kind=NoteKind.SKIPPED_COLUMNS)


def _describe_reason(titles: Sequence[str], reason: ColumnReason) -> Message:
    return Paragraph(
        PluralMessage("{titles} was left out.", "{titles} were left out.", len(titles), titles=quote_cells(titles)),
        reason.value.with_count(len(titles)),
    )


def _describe_row(row: LeftOutRow) -> Message:
    return Message("Line {line}: {reason}", line=row.line, reason=row.reason)


def describe_skipped_rows(overview: TableOverview) -> Iterator[ImportNote]:
    if overview.rows_left_out:
        rows = overview.skipped_rows[:MAX_LISTED_LINES]
        more = overview.rows_left_out - len(rows)
        message = Paragraph(
            PluralMessage("{count} row was left out.", "{count} rows were left out.", overview.rows_left_out),
            *map(_describe_row, rows),
            PluralMessage("{count} more is not listed.", "{count} more are not listed.", more) if more else "",
        )
        yield ImportNote(message, kind=NoteKind.SKIPPED_ROWS)


def check_has_points(table: Table, roles: ColumnRoles, overview: TableOverview, sheet_hint: Text) -> None:
    """Raise `InputError` with the most specific reason why `table` gives no points, if it gives none."""
    numeric_columns = [column for column in roles.columns if column.numeric]
    for index in roles.features:
        if numeric_columns and not len(table.columns[index].numbers):
            message = Message("Column {title} holds no numbers.", title=quote_cell(roles.columns[index].title))
            raise InputError(message, "columns", Message("Choose others with --columns."))
    if overview.rows_used:
        return
    if overview.skipped_rows and any(table.layout.numeric):
        message = Paragraph(Message("Every row was left out."), _describe_row(overview.skipped_rows[0]))
        raise InputError(message, "columns", Message("Correct the rows, or choose other --columns or --decimal."))
    if numeric_columns and (reason := numeric_columns[0].reason):
        message = Paragraph(Message("No column is a feature."), _describe_reason([numeric_columns[0].title], reason))
        raise InputError(message, "columns", Message("To use it anyway, choose it with --columns."))
    message = Message("It has no column of numbers. Give one point a row, or a list like (2, 10), (2, 5).")
    raise InputError(message, None, sheet_hint)


def describe_second_table(rows: Sequence[Row]) -> Iterator[ImportNote]:
    if rows:
        yield ImportNote(Message("The second table, from line {line}, was not read as points.", line=rows[0].line))


def describe_status_letters(features: Iterable[Column]) -> Iterator[ImportNote]:
    cells = (cell for column in features if column.texts is not None for cell in filter(None, column.texts.tolist()))
    if example := next((quote_cell(cell) for cell in cells if STATUS_SUFFIX.search(str(cell))), None):
        yield ImportNote(Message("Status letters after a number, as in {cell}, were dropped.", cell=example))


def describe_doubtful_features(table: Table, roles: ColumnRoles) -> Iterator[ImportNote]:
    """Yield the integer features whose title suggests identifiers, or classes that are declared numeric."""
    for index in roles.features if table.layout.has_header else ():
        title, is_declared = table.layout.titles[index], table.layout.kinds[index] is ColumnKind.NUMERIC
        if (is_identifier_title(title) or (is_declared and is_class_title(title))) and table.columns[index].is_integer:
            message = Message("{title} was read as a feature.", title=quote_cell(roles.columns[index].title))
            yield ImportNote(message, "columns", Message("If it is no measurement, choose the others with --columns."))


def describe_decimal_mark(mark: str) -> ImportNote:
    other = OTHER_MARK[mark]
    message = Message(
        "The decimal mark was taken to be “{mark}”, so 1{mark}395 is under 2 and 1{other}395 is over a thousand.",
        mark=mark,
        other=other,
    )
    return ImportNote(message, "decimal", Message("If that is wrong, use “--decimal {mark}”.", mark=other))


def describe_encoding(detected: str | None) -> Iterator[ImportNote]:
    if detected and not detected.startswith("utf"):
        message = Message("The text was decoded as {encoding}.", encoding=detected)
        hint = Message("If its letters look wrong, use “--encoding NAME”.")
        yield ImportNote(message, "encoding", hint, kind=NoteKind.ENCODING)


def describe_doubts(points: PointSet, has_header: bool | None, lines: Ints) -> Iterator[ImportNote]:
    """Yield what was read as written, but may be a mistake. `has_header` is None if the format declares titles."""

    def make_note(message: Message, header_hint: Message | None = None) -> ImportNote:
        return ImportNote(message, "header" if header_hint else None, header_hint or "", kind=NoteKind.DOUBT)

    values, titles = points.values, points.columns
    if len(values) > 3 and all(math.isclose(column[:-1].sum(), column[-1]) and column[-1] for column in values.T):
        message = Message("Line {line} is the sum of the rows above it. If it is a total, remove it.", line=lines[-1])
        yield make_note(message)
    if len(values) <= 3 and len(titles) > 2 * len(values):
        yield make_note(Message("Each row was read as a point. If each column is one, transpose the table."))
    if has_header is False and len(values) > 1 and np.all(abs(values[0] - 2000) < 100) and np.all(values[1:10] < 1000):
        hint = Message("If it is a header of years, use “--header yes”.")
        yield make_note(Message("The first row was read as a point."), hint)
    may_be_point = all(map(str.isdecimal, titles)) and (titles[0] == "0" or np.all(abs(values[0] - 2000) < 1000))
    if has_header and (may_be_point or 0 < sum(map(is_number, titles)) < len(titles)):
        hint = Message("If it is a point, use “--header no”.")
        yield make_note(Message("The first row holds numbers, but was read as titles."), hint)
    names = (points.names or ())[:MAX_CHECKED_NAMES]
    if name := next((name for name, count in Counter(names).items() if name and count > 1), None):
        yield make_note(Message("More than one point is named {name}.", name=quote_cell(name)))
    if name := next((quote_cell(name) for name in names if name.startswith(COMMENT_MARKS)), None):
        yield make_note(Message("{name} was read as a name. If its row is a comment, remove it.", name=name))
