"""Where a table starts, which rows are its header, and what its first rows say about each column."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, takewhile, zip_longest

import numpy as np

from visualizer.core.messages import Message, PluralMessage, truncate_list
from visualizer.data.tables.cells import (
    MISSING,
    Cell,
    detect_unit,
    format_cell,
    format_labels,
    is_mostly_numeric,
    is_number,
    is_text,
    quote_cells,
)
from visualizer.data.tables.dialects import WHITESPACE_SEPARATORS
from visualizer.data.tables.grid import ColumnKind, Grid, Layout, Row, drop_comments, pad_cells
from visualizer.data.tables.results import ImportNote
from visualizer.data.tables.table import Table
from visualizer.data.tables.titles import is_counter_title, is_identifier_title, is_name_title, is_unit, is_year

SAMPLE_ROW_COUNT = 300


@dataclass(frozen=True)
class Header:
    titles: tuple[str, ...]
    is_present: bool
    body: list[Row]
    """The rows of `Grid.head` below the header."""
    notes: tuple[ImportNote, ...] = ()
    is_transposed: bool = False


def find_header(grid: Grid, has_header: bool | None) -> Header:
    """`has_header` overrides the detection, unless `grid` declares its titles."""
    if grid.titles is not None:
        header = Header(grid.titles, any(title not in ("", "name") for title in grid.titles), grid.head)
        may_list_axes = not header.is_present and len(header.titles) > 4  # x = [1, 2, 3, 4] and y = [...]
        return _transpose_axis_rows(header) if may_list_axes else header
    rows = drop_comments(grid.head)
    if not rows:
        return Header((), False, [])
    finder = _HeaderFinder(rows, grid.separator in WHITESPACE_SEPARATORS)
    title_row, span = finder.find_rows(has_header)
    if title_row is None and has_header is None:
        title_row = finder.find_commented_row([row for row in grid.head if row.line < rows[span.start].line])
    last_line = max((row.line for row in (*rows[: span.stop], title_row) if row), default=0)
    titles = finder.get_titles(title_row, rows[span.stop :])
    notes = _describe_lines([row.line for row in rows[: span.start]], [rows[index].line for index in span])
    body = [row for row in grid.head if row.line > last_line]
    return _transpose_axis_rows(Header(titles, title_row is not None, body, tuple(notes)))


def infer_layout(grid: Grid, header: Header) -> Layout:
    titles = header.titles
    columns = _get_columns(drop_comments(header.body)[:SAMPLE_ROW_COUNT], len(titles))
    numeric = tuple(is_mostly_numeric(cells) and not is_name_title(t) for t, cells in zip(titles, columns, strict=True))
    declared = zip_longest(() if header.is_transposed else grid.kinds, columns)
    kinds = tuple(kind or (ColumnKind.CODE if _has_codes(cells) else None) for kind, cells in declared)
    key_columns = frozenset(
        index
        for index, title in enumerate(titles)
        if kinds[index] in (ColumnKind.CODE, ColumnKind.TEXT)
        or (header.is_present and (is_identifier_title(title) or is_counter_title(title)))
    )
    units = tuple(map(detect_unit, columns))
    return Layout(
        titles, numeric, units, kinds, key_columns, header.is_present, grid.separator in WHITESPACE_SEPARATORS
    )


def find_repeated_headers(table: Table) -> list[int]:
    """Return the rows that repeat a header with numbers. Unlike a header of words, it would pass for a point."""
    titles = table.layout.titles
    if is_text(titles[0]) and any(map(is_number, titles)):
        return table.columns[0].find_rows(titles[:1])
    index = next((index for index, title in enumerate(titles) if is_year(title)), None)
    rows = [] if index is None else np.flatnonzero(table.columns[index].values == int(titles[index])).tolist()
    return [row for row in rows if tuple(map(format_cell, table.get_rows(row, 1)[0].cells)) == titles]


class _HeaderFinder:
    """Finds the header among `rows`, by comparing each with the shape of a typical data row."""

    def __init__(self, rows: list[Row], is_space_separated: bool) -> None:
        self.rows, self.is_space_separated = rows, is_space_separated
        data = [row for row in rows[:SAMPLE_ROW_COUNT] if row.has_number] or rows[:SAMPLE_ROW_COUNT]
        # On a tie the later rows win, because captions come first.
        self.cell_count = Counter(len(row.cells) for row in reversed(data)).most_common(1)[0][0]
        typical = [row for row in data if len(row.cells) == self.cell_count]
        self.width = max(row.extent for row in typical)
        self.numeric = [i for i, cells in enumerate(_get_columns(typical, self.width)) if is_mostly_numeric(cells)]

    def find_rows(self, has_header: bool | None) -> tuple[Row | None, range]:
        """Return the row of titles, and the indices of all header rows. An empty range starts at the data."""
        start, numeric_rows = self._find_first_data_row(), []
        while has_header is not False and self._has_numeric_titles(start):
            numeric_rows.append(start)
            start = next(self._iter_data_rows(start + 1), start + 1)
        main = self._find_title_row(start, numeric_rows)
        if has_header is False or (main is None and not has_header):
            start = start if main is None else main
            return None, range(start, start)
        main = start if main is None else main
        span = self._find_span(main, numeric_rows)
        return self._merge_titles(self.rows[main], self.rows[span.start : span.stop]), span

    def find_commented_row(self, rows_above: list[Row]) -> Row | None:
        """Return the `# x y` of numpy.savetxt, or a header whose first title is `#`."""
        if not rows_above or not rows_above[-1].has_comment_mark:
            return None
        line, cells = rows_above[-1]
        first = re.sub(r"^(?!# of )[#/ ]+", "", format_cell(cells[0]))
        if first or len(cells) > self.cell_count:
            cells = [first, *cells[1:]] if first else cells[1:]
        row = Row(line, cells)
        return row if row.extent == self.width and all(map(is_text, cells[: self.width])) else None

    def get_titles(self, title_row: Row | None, data: list[Row]) -> tuple[str, ...]:
        if title_row is None:
            return ("",) * self.width
        titles = [" ".join(title.split()) for title in format_labels(title_row.cells)]
        if len(titles) == self.width - 1 and _has_row_names(data, self.width):
            return ("", *titles)  # R's write.table and a printed DataFrame give the row names no title
        if self.is_space_separated:
            return tuple(pad_cells(titles, self.cell_count))
        if max(self.numeric, default=-1) >= len(titles):
            return tuple(titles)  # numbers beyond the header may be halves of unquoted decimal commas
        return tuple(pad_cells(titles, max(title_row.extent, self.width)))

    def _get_numeric_cells(self, row: Row) -> list[Cell]:
        """Return the cells of `row` in the numeric columns."""
        return [row.cells[index] for index in self.numeric if index < len(row.cells)]

    def _get_strings(self, row: Row) -> list[str]:
        return [format_cell(cell) for cell in self._get_numeric_cells(row) if is_text(cell)]

    def _get_years(self, row: Row) -> list[int]:
        """Return the filled cells of `row` in the numeric columns, if all of them are years."""
        texts = [format_cell(cell) for cell in self._get_numeric_cells(row) if cell != ""]
        return list(map(int, texts)) if all(map(is_year, texts)) else []

    def _is_data_row(self, row: Row) -> bool:
        cells = self._get_numeric_cells(row)
        has_width = len(cells) == len(self.numeric) and row.extent <= self.width
        is_aligned = not self.is_space_separated or len(row.cells) == self.cell_count
        return has_width and is_aligned and any(map(is_number, cells)) and not any(map(is_text, cells))

    def _iter_data_rows(self, start: int) -> Iterator[int]:
        return (index for index in range(start, len(self.rows)) if self._is_data_row(self.rows[index]))

    def _count_titles(self, row: Row) -> int:
        """Return how many columns `row` could name. A lone first cell over several columns is a caption."""
        filled_count = sum(cell != "" for cell in row.cells[: self.width])
        is_aligned = not self.is_space_separated or len(row.cells) in (self.cell_count, self.cell_count - 1)
        is_caption = filled_count == 1 < self.width and row.cells[0] != ""
        return filled_count if is_aligned and not is_caption and self._get_strings(row) else 0

    def _find_first_data_row(self) -> int:
        """A line such as `Year,2020,` is a point with a missing value, unless the header is still to come."""
        start = next(self._iter_data_rows(0), 0)
        if any(self._count_titles(row) >= len(self.numeric) for row in self.rows[:start]):
            return start
        for index, row in enumerate(self.rows[start:SAMPLE_ROW_COUNT], start):
            cells = self._get_numeric_cells(row)
            if self._is_data_row(row) and "" not in cells:
                break
            if self._count_titles(row) and all(map(is_text, cells)):
                return next(self._iter_data_rows(index + 1), start)
        return start

    def _has_numeric_titles(self, index: int) -> bool:
        """Return whether row `index` belongs to the header although it has numbers: years or column numbers."""
        if index + 1 >= len(self.rows):
            return False
        row, below = self.rows[index : index + 2]
        corner, cells = format_cell(row.cells[0]).casefold(), row.cells[: row.extent]
        above = self.rows[index - 1] if index and self._count_titles(self.rows[index - 1]) else None
        is_numbered = _is_sequence(cells, 1, "({})") or (_is_sequence(cells, 1) and above and 0 not in self.numeric)
        if is_numbered or (is_name_title(corner) and not above):
            return True
        if not above and (
            _is_sequence(cells, 0) or (not corner and below.cells[0] != "" and _is_sequence(cells[1:], 0))
        ):
            data = [cell for other in self.rows[index + 1 : index + 11] for cell in other.cells if cell not in MISSING]
            decimal_count = sum(not format_cell(cell).lstrip("-").isdecimal() for cell in data)
            return not corner or decimal_count == len(data) or (len(cells) > 2 and 2 * decimal_count > len(data))
        years, years_below = self._get_years(row), self._get_years(below)
        if len(years) < 2 or years_below:
            return _is_consecutive(years) and not _is_consecutive(years_below)
        if above is None:
            is_over_titles = self._count_titles(below) > 0 and not any(map(is_number, self._get_numeric_cells(below)))
            may_be_titles = len(set(years)) == len(years) or 0 not in self.numeric
            return is_over_titles or (may_be_titles and sorted(years) in (years, years[::-1]))
        # Under a row of words, years are titles only if one of the two rows is incomplete without the other.
        corner_above = format_cell(above.cells[0]).casefold()
        is_series = len(set(years)) == 1 or _is_consecutive(years)
        is_unnamed = corner in ("", "year", corner_above) or (is_series and not corner_above)
        return is_unnamed or len(set(self._get_numeric_cells(above)) - {""}) < len(self.numeric)

    def _find_title_row(self, start: int, numeric_rows: list[int]) -> int | None:
        """Return the fullest row of words above `start`: the lowest, unless that holds units or mistyped data."""
        for index in numeric_rows:
            years = self._get_years(self.rows[index])
            if len(set(years)) == len(years) > 1 and not any(map(self._count_titles, self.rows[index + 1 : start])):
                return index

        def get_rank(index: int) -> tuple[bool, bool, int, int, bool, int]:
            row = self.rows[index]
            strings, corner = self._get_strings(row), format_cell(row.cells[0]).casefold()
            is_covering = 2 * sum(cell != "" for cell in self._get_numeric_cells(row)) > len(self.numeric)
            has_units = 2 * sum(map(is_unit, strings)) > len(strings)
            string_count = sum(map(is_text, row.cells[: self.width])) - sum(string[0].isdigit() for string in strings)
            is_common = corner in ("x", "id") or is_name_title(corner)
            return (
                is_covering,
                not has_units,
                string_count,
                len(set(strings)),
                is_common,
                -index if has_units else index,
            )

        indices = [index for index in range(start) if self._count_titles(self.rows[index])]
        return max(indices, key=get_rank, default=min(numeric_rows, default=None))

    def _find_span(self, main: int, numeric_rows: list[int]) -> range:
        """Return the header's rows: `main`, with the groups above it and the units or subtitles below it."""
        rows = self.rows

        def is_group_row(index: int) -> bool:
            has_groups = not self.is_space_separated and self._count_titles(rows[index]) > 0
            return rows[index].line + 1 == rows[index + 1].line and (
                has_groups or len(self._get_years(rows[index])) > 1
            )

        def is_subtitle_row(index: int) -> bool:
            cells, strings = self._get_numeric_cells(rows[index]), self._get_strings(rows[index])
            if index in numeric_rows or any(map(is_number, cells)):
                return index in numeric_rows
            if not strings:  # pandas writes the name of the index on a row of its own
                return first < main and not any(cells)
            if 2 * sum(map(is_unit, strings)) >= len(strings):
                return True
            if 0 in self.numeric:
                return len(set(strings)) > 1 and not any(string[0].isdigit() for string in strings)
            return rows[index].cells[0] in ("", rows[main].cells[0])  # otherwise it names a point

        first = min(takewhile(is_group_row, reversed(range(main))), default=main)
        last = max([main, *numeric_rows, *takewhile(is_subtitle_row, range(main + 1, len(rows) - 1))])
        return range(first, last + 1)

    def _merge_titles(self, main: Row, header_rows: list[Row]) -> Row:
        """Complete the empty and the repeated titles of `main` from the other `header_rows`."""
        rows = [row for row in header_rows if not self.is_space_separated or len(row.cells) == len(main.cells)]
        if len(rows) < 2:
            return main
        width = max(len(row.cells) for row in rows)
        texts = [pad_cells(list(map(format_cell, row.cells)), width) for row in rows]
        # A merged cell is saved as its text, followed by empty cells.
        filled = [list(accumulate(cells, _fill_from_left)) for cells in texts]
        titles = list(texts[rows.index(main)])
        counts = Counter(titles)
        for index, title in enumerate(titles):
            if not title or counts[title] > 1:
                titles[index] = " ".join(dict.fromkeys(cells[index] for cells in (filled if title else texts))).strip()
        return Row(main.line, titles)


def _describe_lines(skipped_lines: list[int], header_lines: list[int]) -> Iterator[ImportNote]:
    if len(header_lines) > 1:
        yield ImportNote(Message("Lines {lines} were read as one header.", lines=header_lines))
    if skipped_lines:
        yield ImportNote(
            PluralMessage(
                "Line {lines} was skipped, as it is above the table.",
                "Lines {lines} were skipped, as they are above the table.",
                len(skipped_lines),
                lines=truncate_list(list(map(str, skipped_lines[:8])), len(skipped_lines)),
            )
        )


def _fill_from_left(left: str, cell: str) -> str:
    return cell or left


def _get_columns(rows: Sequence[Row], width: int) -> list[list[Cell]]:
    return [[row.cells[index] for row in rows if index < len(row.cells)] for index in range(width)]


def _has_codes(cells: Sequence[Cell]) -> bool:
    """Return whether integers are zero-padded to a common width, or count (1), (2), (3)."""
    lengths = [(len(cell), cell[0] != "0") for cell in cells if isinstance(cell, str) and cell.isdecimal()]
    length, is_unpadded = min(lengths, default=(0, True))
    return (length > 1 and not is_unpadded) or _is_sequence(cells, 1, "({})")


def _is_consecutive(years: list[int]) -> bool:
    return {second - first for first, second in pairwise(years)} in ({1}, {-1})


def _is_sequence(cells: Sequence[Cell], start: int, template: str = "{}") -> bool:
    matches = (format_cell(cell) == template.format(number) for number, cell in enumerate(cells, start))
    return len(cells) > 1 + (template != "{}") and all(matches)


def _has_row_names(rows: list[Row], width: int) -> bool:
    data = [row for row in rows if row.has_number]
    texts = [format_cell(row.cells[0]) for row in data]
    if any(len(row.cells) < width for row in data):
        return False
    if all(text.isdecimal() and len(text) < 19 for text in texts):
        return all(int(above) < int(below) for above, below in pairwise(texts))
    return not is_mostly_numeric(texts)


def _transpose_axis_rows(header: Header) -> Header:
    """Exercises often print a row of x over a row of y, with a column for each point."""
    titles = [format_cell(row.cells[0]).rstrip(" :=") for row in header.body[:4]]
    axes, point_count = [title.casefold() for title in titles], len(header.titles) - 1
    has_axes = axes in (["x", "y"], ["x", "y", "z"]) or (axes in (["x1", "x2"], ["x1", "x2", "x3"]) and point_count > 4)
    is_upright = header.is_present and any(title in ("x", "X") or is_name_title(title) for title in header.titles)
    if not has_axes or point_count <= len(axes) or is_upright:
        return header
    message = Message("The rows are {titles}, so each column was read as a point.", titles=quote_cells(titles))
    width, records = max(row.extent for row in header.body), [row.cells for row in header.body]
    if header.is_present:
        titles, records = ["name", *titles], [header.titles, *records]
    body = [Row(header.body[0].line, cells) for cells in zip(*(pad_cells(r, width)[1:] for r in records), strict=True)]
    return Header(tuple(titles), True, body, (*header.notes, ImportNote(message)), is_transposed=True)
