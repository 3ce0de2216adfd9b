"""A whole table, parsed into columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from visualizer.core.arrays import Floats, Ints
from visualizer.core.limits import check_size
from visualizer.core.messages import Message
from visualizer.core.progress import Progress, ignore_progress
from visualizer.data.tables.cells import MISSING, STATUS_SUFFIX, Cell, join_text, make_cell, parse_numbers
from visualizer.data.tables.decimal_mark import DecimalMarkDetector
from visualizer.data.tables.grid import Cells, Grid, Layout, Row

_NOT_PLAIN_INTEGER = re.compile(r"(?m)[^0-9\n]|^0[0-9]|[0-9]{16}")


@dataclass(frozen=True)
class Column:
    values: Floats
    """NaN where the cell is no number."""
    texts: NDArray[np.object_] | None = None
    """The cells as written. Empty, or None for the whole column, where `values` says as much."""

    @classmethod
    def from_cells(cls, cells: Cells, layout: Layout, index: int) -> Self:
        """A number keeps its text only if it has status letters, or may be a label that `values` would alter."""
        if isinstance(cells, np.ndarray):
            return cls(cells)
        values = parse_numbers(cells, layout.decimal, layout.units[index])
        texts = np.fromiter(cells, object, len(cells))
        pattern = _NOT_PLAIN_INTEGER if index in layout.key_columns else STATUS_SUFFIX
        if layout.numeric[index] and not pattern.search(join_text(cells)):
            texts[~np.isnan(values)] = ""
        return cls(values, texts if any(texts) else None)

    @classmethod
    def from_parts(cls, parts: Sequence[Self]) -> Self:
        values = np.concatenate([part.values for part in parts])
        has_text = any(part.texts is not None for part in parts)
        return cls(values, np.concatenate([part.get_texts() for part in parts]) if has_text else None)

    def get_texts(self) -> NDArray[np.object_]:
        return np.full(len(self.values), "", object) if self.texts is None else self.texts

    def get_cell(self, row: int) -> Cell:
        return ("" if self.texts is None else self.texts[row]) or make_cell(self.values[row])

    def select_rows(self, rows: Ints) -> Self:
        """`rows` are ascending and distinct."""
        if len(rows) == len(self.values):
            return self
        return type(self)(self.values[rows], None if self.texts is None else self.texts[rows])

    def find_rows(self, strings: Iterable[str]) -> list[int]:
        strings = set(strings)
        return [row for row, cell in enumerate(self.get_texts().tolist()) if cell in strings] if strings else []

    @cached_property
    def numbers(self) -> Floats:
        is_gap = np.isnan(self.values)
        return self.values[~is_gap] if is_gap.any() else self.values

    @cached_property
    def strings(self) -> list[str]:
        """The cells that are neither numbers nor missing."""
        cells: list[str] = (
            [] if self.texts is None else self.texts[np.isnan(self.values) if len(self.numbers) else ...].tolist()
        )
        return cells if MISSING.isdisjoint(cells) else [cell for cell in cells if cell not in MISSING]

    @cached_property
    def distinct_strings(self) -> list[str]:
        """In order of appearance. Sorting hashes shows far faster than a dictionary that no name repeats."""
        if len(set(sample := self.strings[:100])) < len(sample):
            return list(dict.fromkeys(self.strings))
        hashes = np.sort(np.fromiter(map(hash, self.strings), np.int64, len(self.strings)))
        return self.strings if np.diff(hashes).all() else list(dict.fromkeys(self.strings))

    @cached_property
    def search_text(self) -> str:
        return "\n".join(self.distinct_strings).casefold()

    @property
    def filled_count(self) -> int:
        return len(self.numbers) + len(self.strings)

    @property
    def is_numeric(self) -> bool:
        return len(self.numbers) > len(self.strings)

    @cached_property
    def is_integer(self) -> bool:
        return np.array_equal(self.numbers, np.floor(self.numbers))

    @cached_property
    def is_distinct(self) -> bool:
        numbers = np.sort(self.numbers)
        return len(self.distinct_strings) == len(self.strings) and bool(np.all(numbers[1:] != numbers[:-1]))


@dataclass(frozen=True)
class Table:
    layout: Layout
    lines: Ints
    columns: list[Column]
    errors: dict[int, Message]
    """By row index, why a row is unusable whichever columns are chosen."""

    def get_rows(self, start: int, count: int) -> list[Row]:
        lines = enumerate(self.lines[start : start + count].tolist(), start)
        return [Row(line, [column.get_cell(row) for column in self.columns]) for row, line in lines]

    def get_head(self, count: int) -> Table:
        columns = [column.select_rows(np.arange(count)) for column in self.columns]
        errors = {row: error for row, error in self.errors.items() if row < count}
        return Table(self.layout, self.lines[:count], columns, errors)


def load_table(
    grid: Grid,
    layout: Layout,
    detector: DecimalMarkDetector,
    feature_count: int = 0,
    progress: Progress = ignore_progress,
) -> Table:
    """Parse `grid`, whose head has no header. Start again if a number disproves the decimal mark."""
    layout = replace(layout, decimal=detector.mark)
    lines: list[Ints] = []
    errors: dict[int, Message] = {}
    parts: list[list[Column]] = [[] for _ in layout.titles]
    row_count = 0
    for block in chain([layout.make_block(grid.head)], grid.read_tail(layout)):
        progress(block.fraction_read)
        detector.add_block(block, layout)
        if detector.mark != layout.decimal:
            return load_table(grid, layout, detector, feature_count, progress)
        errors |= {row_count + row: error for row, error in block.errors.items()}
        row_count += len(block.lines)
        check_size((row_count + 1) // 2, feature_count)  # with the rows that are left out, twice the limits
        lines.append(block.lines)
        for index, cells in enumerate(block.columns):
            parts[index].append(Column.from_cells(cells, layout, index))
    columns = [Column.from_parts(parts.pop(0)) for _ in layout.titles]  # `pop` frees each column's parts
    return Table(layout, np.concatenate(lines), columns, errors)
