"""The raw cells of a table, whatever its format."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import batched, islice
from typing import NamedTuple

import numpy as np

from visualizer.core.arrays import Floats, Ints
from visualizer.core.errors import InputError
from visualizer.core.limits import MAX_FEATURES, MAX_MATRIX_SIZE
from visualizer.core.messages import Message
from visualizer.data.tables.cells import COMMENT_MARKS, MISSING, Cell, is_number, make_cell
from visualizer.data.tables.results import ImportNote

MAX_WIDTH = MAX_MATRIX_SIZE + 10
"""Cells in a row. Those that are not coordinates do not count towards `MAX_FEATURES`."""
TOO_WIDE = Message(
    "It has more columns than the limit of {limit}, or {matrix_limit} for a distance matrix. Save one point a row.",
    limit=MAX_FEATURES,
    matrix_limit=MAX_MATRIX_SIZE,
)
BATCH_CELL_COUNT = 20_000

type Cells = Floats | Sequence[Cell]
"""Part of a column. In an array, NaN is a missing value."""


class ColumnKind(Enum):
    """What a format declares about a column. `CODE` is inferred, from zero padding."""

    NUMERIC = auto()
    NOMINAL = auto()
    CLASS = auto()
    NAMES = auto()
    TEXT = auto()
    DATE = auto()
    IGNORED = auto()
    CODE = auto()


class Row(NamedTuple):
    line: int
    cells: Sequence[Cell]

    @property
    def extent(self) -> int:
        """The number of cells up to the last filled one."""
        return next((end for end in range(len(self.cells), 0, -1) if self.cells[end - 1] != ""), 0)

    @property
    def has_number(self) -> bool:
        return any(map(is_number, self.cells))

    @property
    def has_comment_mark(self) -> bool:
        first = self.cells[0]
        return isinstance(first, str) and first.startswith(COMMENT_MARKS) and first not in MISSING


@dataclass(frozen=True)
class Block:
    """Consecutive rows, stored by column. `errors` says, by row index, why a row is unusable in any column."""

    lines: Ints
    columns: Sequence[Cells]
    errors: dict[int, Message] = field(default_factory=dict)
    fraction_read: float = 0.0

    def get_rows(self, count: int) -> list[Row]:
        lines = enumerate(self.lines[:count].tolist())
        return [Row(line, [make_cell(cells[index]) for cells in self.columns]) for index, line in lines]


@dataclass(frozen=True)
class Layout:
    """What the first rows say about each column. A title is empty where there is none."""

    titles: tuple[str, ...]
    numeric: tuple[bool, ...]
    units: tuple[str, ...]
    kinds: tuple[ColumnKind | None, ...] = ()
    key_columns: frozenset[int] = frozenset()
    """Columns that may be identifiers, whose numbers must keep their text."""
    has_header: bool = False
    is_space_separated: bool = False
    """If so, nothing shows which cell a short row lacks."""
    decimal: str = "."

    @property
    def width(self) -> int:
        return len(self.titles)

    def make_block(self, rows: Iterable[Row], fraction_read: float = 0.0) -> Block:
        """Drop the comments, and pad or truncate the other `rows` to `width`."""
        rows = [row for row in rows if not (row.has_comment_mark and self._is_comment(row))]
        records, errors = [row.cells for row in rows], {}
        for index, row in enumerate(rows):
            if len(row.cells) != self.width:
                records[index] = pad_cells(row.cells, self.width)
                if row.extent > self.width or self.is_space_separated:
                    errors[index] = Message(
                        "The table is {width} cells wide, and this row is {count}.", width=self.width, count=row.extent
                    )
        columns = list(zip(*records, strict=True)) or [()] * self.width
        return Block(np.array([row.line for row in rows], dtype=np.int64), columns, errors, fraction_read)

    def _is_comment(self, row: Row) -> bool:
        """In a column of names, "#1" is a name."""
        is_name = not self.numeric[0] and not (self.is_space_separated and str(row.cells[0]).strip("#/%") == "")
        return not (is_name and len(row.cells) == self.width and any(map(is_number, row.cells[1:])))


@dataclass(frozen=True)
class Grid:
    """The first non-blank rows, and a function that reads the others once their layout is known."""

    head: list[Row]
    read_tail: Callable[[Layout], Iterable[Block]] = lambda layout: ()
    separator: str | None = None
    titles: tuple[str, ...] | None = None
    """Given by a format that declares its columns. `head` then has no header row."""
    kinds: tuple[ColumnKind | None, ...] = ()
    decimal: str | None = None
    notes: tuple[ImportNote, ...] = ()
    second_table: Sequence[Row] = ()
    """The first rows of another table in the same input, or the centroids that a list names."""


def make_row_grid(iter_rows: Callable[[], Iterator[Row]], width: int, line_count: int) -> Grid:
    """Return the grid of a format that yields its rows one by one."""
    if width > MAX_WIDTH:
        raise InputError(TOO_WIDE)

    def read_tail(layout: Layout) -> Iterator[Block]:
        for rows in islice(iter_batches(iter_rows(), width), 1, None):
            yield layout.make_block(rows, min(rows[-1].line / line_count, 1))

    return Grid(list(next(iter_batches(iter_rows(), width), ())), read_tail)


def iter_batches(rows: Iterable[Row], width: int) -> Iterator[tuple[Row, ...]]:
    """Yield batches that are small enough to keep other threads and the progress bar responsive."""
    return batched(rows, max(BATCH_CELL_COUNT // max(width, 1), 50), strict=False)


def drop_comments(rows: list[Row]) -> list[Row]:
    """Keep all `rows` if only those with a comment mark have numbers: "#1" may be a name."""
    others = [row for row in rows if not row.has_comment_mark]
    return others if any(row.has_number for row in others) else rows


def pad_cells[T](cells: Sequence[T], width: int) -> list[T | str]:
    return [*cells[:width], *[""] * (width - len(cells))]
