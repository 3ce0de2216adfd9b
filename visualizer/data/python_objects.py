"""Points from an array, a list of rows or a DataFrame, by the rules for a table."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from pandas import DataFrame, Index, Series

from visualizer.core.errors import InputError
from visualizer.core.limits import MAX_MATRIX_SIZE
from visualizer.core.messages import Message, Paragraph
from visualizer.core.point_set import IdentifierColumn, PointSet
from visualizer.data.tables import ImportResult, ReadOptions
from visualizer.data.tables.arrays import check_shape, convert_column, make_array_grid, make_column_grid
from visualizer.data.tables.grid import Cells, ColumnKind, Grid
from visualizer.data.tables.reader import TableReader

type ColumnSelection = str | Sequence[str | int] | None
USAGE_HINT = Message("Give an array, a DataFrame, or a list with a row of numbers for each point.")


def read_python_object(
    data: object,
    columns: ColumnSelection = None,
    input: str | None = None,
    label_titles: tuple[str, ...] | None = None,
    accepts_covariance: bool = False,
) -> ImportResult:
    """`columns` is text as for --columns, or a list of titles and indices from 0. `data` is copied."""
    pandas: Any = sys.modules.get("pandas")  # a caller with a DataFrame has imported pandas
    if pandas and isinstance(data, pandas.Series):
        data = data.to_frame("x" if data.name is None else data.name)
    frame = data if pandas and isinstance(data, pandas.DataFrame) else None
    grid = make_array_grid(_convert_array(data)) if frame is None else _make_frame_grid(frame)
    if columns is None and frame is None and not any(grid.titles or ()):
        columns = range(len(grid.titles or ()))  # a column of NaN is an error, not a column to leave out
    options = ReadOptions(
        _convert_selection(columns), input=input, label_titles=label_titles, accepts_covariance=accepts_covariance
    )
    result = TableReader(options).read_grid(grid)
    return result if frame is None else replace(result, points=_add_index(result.points, frame.index))


def _convert_selection(columns: ColumnSelection) -> str | tuple[int, ...] | None:
    if isinstance(columns, str | None):
        return columns
    if any(isinstance(item, str) for item in columns):
        return ",".join(item if isinstance(item, str) else str(item + 1) for item in columns)
    return tuple(map(int, columns))


def _pad_triangle(rows: list[Any]) -> list[Any]:
    """Pad the `rows` of one triangle of a matrix with NaN. Return any other `rows` unchanged."""
    if not (2 < len(rows) <= MAX_MATRIX_SIZE and all(isinstance(row, list | tuple) for row in rows)):
        return rows
    lengths = list(map(len, rows))
    is_triangle = min(lengths) <= 1 and set(np.diff(lengths).tolist()) in ({1}, {-1})
    return [[*row, *[np.nan] * (max(lengths) - len(row))] for row in rows] if is_triangle else rows


def _convert_array(data: object) -> NDArray[Any]:
    try:
        array = np.asanyarray(_pad_triangle(list(data)) if isinstance(data, Iterator | list | tuple) else data)
    except ValueError:
        raise InputError(Paragraph(Message("The rows differ in length."), USAGE_HINT)) from None
    if array.ndim == 0:
        raise InputError(
            Paragraph(Message("The type {name} does not hold points.", name=type(data).__name__), USAGE_HINT)
        )
    check_shape(array.shape)
    if array.dtype.names or array.dtype.kind in "biufc":
        return array if isinstance(array, np.ma.MaskedArray) else np.asarray(array)
    error = InputError(Paragraph(Message("The points hold text, or another value that is not a number."), USAGE_HINT))
    if array.dtype.kind != "O" or any(isinstance(item, str | bytes) for item in array.flat):
        raise error
    try:
        return array.astype(np.float64)
    except TypeError, ValueError, OverflowError:
        raise error from None


def _make_frame_grid(frame: DataFrame) -> Grid:
    check_shape((len(frame), min(frame.shape[1], 1)))
    titles = [" ".join(map(str, title)) if isinstance(title, tuple) else str(title) for title in frame.columns]
    if titles == [str(index) for index in range(len(titles))]:  # pandas numbers the columns that have no title
        titles = [""] * len(titles)
    columns = [_convert_series(column) for _, column in frame.items()]
    kinds = [ColumnKind.NOMINAL if dtype.name == "category" else None for dtype in frame.dtypes]
    if frame.index.inferred_type in ("string", "categorical"):  # as a column, it loses the rows that are left out
        titles, kinds = [*titles, "name"], [*kinds, ColumnKind.NAMES]
        columns.append(_convert_series(frame.index.to_series()))
    return replace(make_column_grid(titles, columns), kinds=tuple(kinds))


def _convert_series(column: Series[Any]) -> Cells:
    if column.dtype.kind in "iuf":
        return column.to_numpy(np.float64, na_value=np.nan)
    is_complex = column.dtype.kind == "c"
    return convert_column((column if is_complex else column.astype(object).where(column.notna(), None)).to_numpy())


def _add_index(points: PointSet, index: Index[Any]) -> PointSet:
    """A named index of integers, as `set_index("id")` makes, identifies the points."""
    if points.identifiers or index.name is None or index.inferred_type != "integer":
        return points
    kept = index if points.row_numbers is None else index[points.row_numbers - 1]
    return replace(points, identifiers=IdentifierColumn(str(index.name), tuple(map(str, kept.tolist()))))
