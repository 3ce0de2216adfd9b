"""Recognizes a table of pairwise values, whose rows are not coordinates, from its first rows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product

import numpy as np

from visualizer.core.arrays import Floats, Ints
from visualizer.core.input_kind import SIMILARITIES, InputKind
from visualizer.core.limits import MAX_COORDINATE
from visualizer.core.point_set import KnownClasses
from visualizer.data.tables.cells import MISSING, Cell, format_cell, format_labels, is_number, parse_number
from visualizer.data.tables.grid import Row, drop_comments

MIN_SIZE = 3
MIN_PARTIAL_SIZE = 10
"""Only the first rows of a long table are examined. This many of them are evidence enough."""
MAX_HEADER_ROWS = 5
BLANK_MARKS = frozenset({"x", "X", "×", "*", "/"})
"""They fill the diagonal or the unused triangle, as a dash does."""
SYMMETRY_TOLERANCE, DIAGONAL_TOLERANCE = 1e-6, 1e-7
"""Relative. They admit the rounding errors of single precision."""
EIGENVALUE_TOLERANCE = 1e-10


@dataclass(frozen=True, eq=False)
class MatrixTable:
    """One parse of a table as a header, row labels and numbers."""

    rows: list[Row]
    """The first rows below the header."""
    header: tuple[str, ...]
    labels: tuple[str, ...]
    values: Floats
    """NaN for a blank cell, and infinity for text or a number above the limit."""
    label_columns: tuple[KnownClasses, ...] = ()
    """The columns of words or integers beside a square matrix, such as an exported clustering."""

    @cached_property
    def has_matching_names(self) -> bool:
        """A triangle without its diagonal has one row label that is no column title."""
        return len(set(self.labels) & set(self.header) - MISSING) >= max(len(self.labels) - 1, 1)

    @cached_property
    def named_columns(self) -> list[int] | None:
        """The column that has each row's label as its title, if those columns are filled. There may be others."""
        titles = self.header[-self.values.shape[1] :]
        if len(set(self.labels) & set(titles)) < max(len(self.labels), 2) or len(titles) < self.values.shape[1]:
            return None
        columns = list(map(titles.index, self.labels))
        is_blank = np.isnan(self.values[:, columns])
        return columns if np.count_nonzero(is_blank) == is_blank.trace() else None

    @cached_property
    def triangle(self) -> list[Floats] | None:
        """The filled cells of each row, if each row has one more than the row above it, or each has one fewer."""
        filled = [indices for row in self.values if len(indices := np.flatnonzero(~np.isnan(row)))]
        steps = {(len(b) - len(a), int(b[0] - a[0])) for a, b in pairwise(filled)}
        has_gap = any(indices[-1] - indices[0] >= len(indices) for indices in filled)
        if has_gap or steps not in ({(1, 0)}, {(-1, 0)}, {(-1, 1)}):
            return None
        return [cells for row in self.values if len(cells := row[~np.isnan(row)])]

    @property
    def is_lower_triangle(self) -> bool:
        return self.triangle is not None and len(self.triangle[0]) < len(self.triangle[1])

    @property
    def triangle_diagonal(self) -> Floats:
        """The entries of `triangle` that are on the diagonal, or else next to it."""
        return np.array([cells[-1 if self.is_lower_triangle else 0] for cells in self.triangle or ()])

    def detect_kind(self) -> str | None:
        """Return the choice of `--input` that the values suggest, or None if the rows can only be points."""
        values = self.values if self.named_columns is None else self.values[:, self.named_columns]
        size, width = values.shape
        is_partial = MIN_PARTIAL_SIZE <= size < width
        if triangle := self.triangle:
            is_complete = min(map(len, triangle)) == 1 or is_partial
            entries = np.concatenate(triangle)
            if is_complete and (self.has_matching_names or max(len(triangle), len(self.labels)) >= MIN_SIZE):
                if (self.triangle_diagonal == 1).all() and np.abs(entries).max() <= 1:
                    return SIMILARITIES
                is_valid = entries.min() >= 0 and entries.max() < math.inf
                return InputKind.DISTANCES if is_valid or self.has_matching_names else None
        if size < 2 or (size != width and not is_partial):
            return None
        square, diagonal = values[:, :size].copy(), np.nan_to_num(values.diagonal(), posinf=math.inf)
        if self.has_matching_names and size >= MIN_SIZE and 2 * np.count_nonzero(diagonal) < size:
            return InputKind.DISTANCES  # any invalid entry is then refused by name
        np.fill_diagonal(square, diagonal)
        if not np.isfinite(square).all() or not square.any():
            return None
        is_symmetric = not len(find_asymmetric_pairs(square))
        if size >= MIN_SIZE and is_symmetric and np.allclose(diagonal, 1):
            return SIMILARITIES
        if size >= MIN_SIZE and square.min() >= 0 and diagonal.max() <= DIAGONAL_TOLERANCE * square.max():
            is_dense = not is_partial or 2 * np.count_nonzero(square) >= size**2
            is_zero_filled = any(np.array_equal(side > 0, np.tri(size, k=-1)) for side in (square, square.T))
            return InputKind.DISTANCES if (is_symmetric and is_dense) or (is_zero_filled and size > MIN_SIZE) else None
        is_covariance = is_symmetric and (not is_partial or diagonal.all()) and find_negative_eigenvalue(square) is None
        return InputKind.COVARIANCE if is_covariance else None


def find_asymmetric_pairs(square: Floats) -> Ints:
    return np.argwhere(np.abs(square - square.T) > SYMMETRY_TOLERANCE * np.abs(square))


def find_negative_eigenvalue(square: Floats) -> float | None:
    eigenvalues = np.linalg.eigvalsh(square)
    return float(eigenvalues[0]) if eigenvalues[0] < -EIGENVALUE_TOLERANCE * abs(eigenvalues[-1]) else None


def has_named_zero_diagonal(rows: list[Row], titles: Sequence[str] | None) -> bool:
    """Return whether most columns have a 0 in a row of their name, whatever the layout of the table."""
    for header in [titles] if titles else [row.cells for row in rows[:MAX_HEADER_ROWS] if not row.has_number]:
        columns = {title: index for index, title in enumerate(header) if title not in MISSING}
        entries = (cells[columns[name] :][:1] for _, cells in rows for name in columns.keys() & cells)
        count = sum(_parse_cell(cell) == 0 for entry in entries for cell in entry)
        if count >= max(MIN_SIZE, min(len(columns), len(rows)) / 2):
            return True
    return False


def find_matrix_table(rows: list[Row], titles: Sequence[str] | None, has_header: bool | None) -> MatrixTable | None:
    """Return the parse of `rows`, the first of a table, that is most like a matrix. `titles` are the declared ones."""

    def rank_table(table: MatrixTable) -> tuple[bool, ...]:
        # The first row of any matrix equals its first column. They are names only if the corner is no diagonal entry.
        has_blank_diagonal = np.isnan(table.values.diagonal()).all()
        are_entries = has_blank_diagonal and all(map(is_number, table.labels)) and not _are_indices(table.labels)
        is_named = table.has_matching_names and not (is_number(table.header[0]) or are_entries)
        size, width = table.values.shape
        is_shaped = size == width or table.triangle is not None
        return table.detect_kind() is not None, is_named, not np.isinf(table.values).any(), is_shaped

    return max(_iter_tables(drop_comments(rows), titles, has_header), key=rank_table, default=None)


def _iter_tables(rows: list[Row], titles: Sequence[str] | None, has_header: bool | None) -> Iterator[MatrixTable]:
    """The first row or column with numbers can hold labels: 1, 2, 3. The first row of a triangle can lack numbers."""
    numeric = [index for index, row in enumerate(rows) if row.has_number]
    if not numeric or len(numeric) > max(row.extent for row in rows) + 2:
        return
    for start, label_count in product(dict.fromkeys([*numeric[:2], max(numeric[0] - 1, 0)]), (0, 1)):
        body, above = rows[start : numeric[-1] + 1], rows[start - 1]
        header = format_labels(titles or (above.cells[: above.extent] if start else ()))
        labels = format_labels([row.cells[0] for row in body]) if label_count else ()
        table = MatrixTable(rows[start:], header, labels, _parse_values(body, label_count))
        indices = tuple(str(index) for index in range(len(body) + 1))
        has_size_row = above.extent == 1 and format_cell(above.cells[0]) == indices[-1]  # as in PHYLIP's format
        has_data_above = start > numeric[0] and header != indices[:-1] and not has_header
        has_numeric_labels = start > numeric[0] or any(map(is_number, labels))
        has_data_labels = has_numeric_labels and not _are_indices(labels)
        is_plausible = table.has_matching_names or has_size_row or not (has_data_above or has_data_labels)
        if is_plausible and table.values.size and (titles or has_header in (None, start > 0)):
            yield table


def _are_indices(labels: tuple[str, ...]) -> bool:
    return any(labels == tuple(map(str, range(first, first + len(labels)))) for first in (0, 1))


def _parse_cell(cell: Cell) -> float:
    if number := parse_number(cell):
        return number[0]
    return math.nan if cell in MISSING or cell in BLANK_MARKS else math.inf


def _parse_values(rows: list[Row], label_count: int) -> Floats:
    values = np.full((len(rows), max(max(row.extent for row in rows) - label_count, 0)), np.nan)
    for index, row in enumerate(rows):
        cells = row.cells[label_count : row.extent]
        values[index, : len(cells)] = list(map(_parse_cell, cells))
    values[np.abs(values) > MAX_COORDINATE] = math.inf
    return values
