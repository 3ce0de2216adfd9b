"""Where a table ends because another starts. The second table often holds the initial centroids."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from visualizer.data.tables.cells import format_cell, is_number, is_text
from visualizer.data.tables.columns import ColumnRoles
from visualizer.data.tables.diagnostics import describe_second_table
from visualizer.data.tables.grid import Grid, Layout, Row
from visualizer.data.tables.point_lists import CENTROID_TERMS
from visualizer.data.tables.results import ColumnReason
from visualizer.data.tables.table import Table

LOOKAHEAD_ROW_COUNT = 5
MAX_SECOND_ROWS = 220
MAX_CANDIDATES = 5000

# A bare "Centre" is the name of a region.
_CAPTION = re.compile(
    rf"(?i)\W*(?!cent(?:re|er)\W*$)(?:(?:the|les|with|use|initial\w*|start\w*|cluster|k-means|\d+) )*"
    rf"(?:{CENTROID_TERMS})(?: (?:initi\w+|are|sont|at))*\s*(?:[:=(\[].*|\W*)"
)
_CAPTION_STEMS = ("cent", "zentr", "init", "start", "seed", "μ", "중심")
_CENTROID_NAME = re.compile(r"(?i)(?:centro[iï]de?|[μµ])[ _]?\d+")


def split_head(grid: Grid) -> Grid:
    """Move a second table out of `grid.head`, before its shape can be mistaken for that of the first.

    Lines of metadata above a table also have a blank line and a header below them. So the first table
    needs a header and two numbers a row here. `split_table` finds the other cases.
    """
    if grid.titles is not None:
        return grid
    rows = grid.head
    counts, gaps = [sum(map(is_number, row.cells)) for row in rows], _find_gaps([row.line for row in rows])
    start = next((index for index, count in enumerate(counts) if count), len(rows))
    captions = [row for row in rows[: start + 1] if _is_caption(row)]
    if captions and re.search(r"[(\[][-−]?\d.*[,;]\s*[-−]?\d", ",".join(map(format_cell, captions[0].cells))):
        return _move_rows(grid, [row for row in rows if row is not captions[0]], captions[:1])  # Centroids: (1, 2)
    are_centroids_first = any(map(_is_caption, rows[:start]))
    for index in range(start + 1, len(rows)):
        previous, following = rows[index - 1], rows[index : index + LOOKAHEAD_ROW_COUNT]
        is_table = start > 0 and index - start > 1 and rows[start - 1].extent > 1 < min(counts[start:index])
        if are_centroids_first and not counts[index] and any(counts[index:]):
            return _move_rows(grid, rows[index:], rows[:index])
        if not previous.has_comment_mark and _is_table_start(previous, following, is_table and index in gaps):
            return _move_rows(replace(grid, read_tail=lambda layout: ()), rows[:index], rows[index:] + _read_tail(grid))
    return grid


def split_table(table: Table) -> tuple[Table, list[Row]]:
    """Return `table` up to the start of a second table, and the first rows of that one."""
    gaps, first = set(_find_gaps(table.lines)), table.columns[0]
    strings = first.distinct_strings if any(stem in first.search_text for stem in _CAPTION_STEMS) else ()
    captions = first.find_rows(
        string for string in strings if _CAPTION.fullmatch(string) or _CENTROID_NAME.fullmatch(string)
    )
    for index in sorted({*sorted(gaps)[:MAX_CANDIDATES], *captions[:MAX_CANDIDATES]} - {0}):
        previous, *rows = table.get_rows(index - 1, 1 + LOOKAHEAD_ROW_COUNT)
        if _is_table_start(previous, rows, index in gaps, table.layout.titles):
            return table.get_head(index), table.get_rows(index, MAX_SECOND_ROWS)
    return table, []


def get_side_table(table: Table, roles: ColumnRoles) -> list[Row]:
    """Return the header and the first rows of a second table beside `table`."""
    indices = [index for index, column in enumerate(roles.columns) if column.reason is ColumnReason.SECOND_TABLE]
    rows = [Row(0, table.layout.titles), *table.get_rows(0, MAX_SECOND_ROWS)] if indices else []
    return [side for row in rows if (side := Row(row.line, [row.cells[index] for index in indices])).extent]


def _move_rows(grid: Grid, head: list[Row], second_table: list[Row]) -> Grid:
    notes = (*grid.notes, *describe_second_table(second_table))
    return replace(grid, head=head, second_table=second_table, notes=notes)


def _is_centroid(row: Row) -> bool:
    return _CENTROID_NAME.fullmatch(format_cell(row.cells[0])) is not None


def _is_caption(row: Row) -> bool:
    return _CAPTION.fullmatch(" ".join(filter(None, map(format_cell, row.cells)))) is not None


def _is_table_start(previous: Row, rows: Sequence[Row], follows_gap: bool, titles: Sequence[str] = ()) -> bool:
    """Return whether `rows` are named as centroids, or start with a header after a blank line."""
    if _is_caption(rows[0]) or (all(map(_is_centroid, rows)) and not _is_centroid(previous)):
        return True
    for row, below in pairwise(rows if follows_gap else ()):
        cells = [format_cell(cell) for cell in row.cells if cell != ""]
        repeats_header = cells == [title for title in titles if title]
        if row.has_number and not repeats_header:
            break
        is_header = len(set(cells)) == len(cells) > 1 and all(map(is_text, cells))
        is_under_numbers = any(is_text(a) and is_number(b) for a, b in zip(row.cells, previous.cells, strict=False))
        if below.has_number and (repeats_header or (is_header and is_under_numbers)):
            return True
    return False


def _find_gaps(lines: ArrayLike) -> list[int]:
    """Return the indices of rows after more blank lines than the row before. A file can be double-spaced."""
    steps = np.diff(lines)
    return [int(index) + 1 for index in np.flatnonzero(steps > np.concatenate([[1], steps[:-1]]))]


def _read_tail(grid: Grid) -> list[Row]:
    """Return the rows that follow `grid.head`, as text."""
    width = max(len(row.cells) for row in grid.head)
    block = next(iter(grid.read_tail(Layout(("",) * width, (False,) * width, ("",) * width))), None)
    return block.get_rows(MAX_SECOND_ROWS) if block else []
