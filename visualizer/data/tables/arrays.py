"""Numeric arrays: from Python, from NumPy's .npy files and from MATLAB's .mat files."""

import io
import math
from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from scipy.io import loadmat, whosmat

from visualizer.core.errors import InputError
from visualizer.core.limits import check_matrix_size, check_size
from visualizer.core.messages import Message
from visualizer.data.tables.cells import make_cell
from visualizer.data.tables.grid import BATCH_CELL_COUNT, Block, Cells, Grid, Row
from visualizer.data.tables.source import report_damage

NPY_SIGNATURE = b"\x93NUMPY"
HEAD_ROW_COUNTS = (10, 220)
_DAMAGED = Message("It is damaged or incomplete. Save the array again.")
_MAT_NUMERIC_CLASSES = ("double", "single", "int", "uint", "logical", "sparse")


def check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) > 2:
        raise InputError(Message("The array has {count} dimensions. Reshape it to one point a row.", count=len(shape)))
    if not shape or 0 in shape:
        raise InputError(Message("There are no points. Give one row of numbers for each point."))
    if shape[1:] == shape[:1]:  # if it is no distance matrix, the reader applies the limits of points
        check_matrix_size(shape[0])
    else:
        check_size(shape[0], math.prod(shape[1:]))


def convert_column(column: NDArray[Any]) -> Cells:
    if column.dtype.kind == "c":
        raise InputError(Message("The numbers are complex. Give their real and imaginary parts as two columns."))
    if column.dtype.kind in "biuf":
        return np.ma.filled(column.astype(np.float64), np.nan)
    return [
        make_cell(value.decode(errors="replace") if isinstance(value, bytes) else value) for value in column.tolist()
    ]


def make_array_grid(array: NDArray[Any]) -> Grid:
    """The fields of a structured array are titled columns."""
    check_shape(array.shape)
    if titles := array.dtype.names:
        if array.ndim > 1 or any(array.dtype[title].shape for title in titles):
            raise InputError(Message("A field of the array has several values. Give one value for each field."))
        return make_column_grid(titles, [convert_column(array[title]) for title in titles])
    columns = [convert_column(column) for column in array.reshape(len(array), -1).T]
    return make_column_grid(("",) * len(columns), columns)


def make_column_grid(titles: Sequence[str], columns: Sequence[Cells]) -> Grid:
    row_count = len(columns[0])
    head_count = min(row_count, int(np.clip(BATCH_CELL_COUNT // len(columns), *HEAD_ROW_COUNTS)))
    head = zip(*(map(make_cell, cells[:head_count]) for cells in columns), strict=True)
    tail = Block(np.arange(head_count, row_count) + 1, [cells[head_count:] for cells in columns])
    return Grid(list(map(Row, count(1), head)), lambda layout: [tail], titles=tuple(titles), decimal=".")


def read_npy_grid(content: bytes) -> Grid:
    """The header is checked first, because NumPy allocates whatever size it declares."""
    stream, npy = io.BytesIO(content), np.lib.format
    with report_damage(_DAMAGED):
        is_version_1 = npy.read_magic(stream) == (1, 0)
        shape, _, dtype = (npy.read_array_header_1_0 if is_version_1 else npy.read_array_header_2_0)(stream)
        if dtype.hasobject:
            raise InputError(Message("It holds pickled objects, which are never loaded. Save a numeric array."))
        check_shape(shape)
        if math.prod(shape) * dtype.itemsize > len(content):
            raise EOFError
        array = np.load(io.BytesIO(content), allow_pickle=False)
    return make_array_grid(array)


def is_mat_file(content: bytes) -> bool:
    return content.startswith(b"MATLAB ") and content[126:128] in (b"IM", b"MI")


class MatFile:
    """Each numeric matrix is a sheet. Scalars are not."""

    def __init__(self, content: bytes) -> None:
        if content.startswith(b"MATLAB 7.3"):
            raise InputError(Message("It is a MATLAB 7.3 file. Save it again with save(…, '-v7'), or as CSV."))
        self._content = content
        with report_damage(_DAMAGED):
            self._shapes = {
                name: shape
                for name, shape, kind in whosmat(io.BytesIO(content))
                if kind.startswith(_MAT_NUMERIC_CLASSES) and math.prod(shape) > 1 and not name.startswith("__")
            }
        self.sheets = tuple(self._shapes)
        if not self.sheets:
            raise InputError(Message("It has no numeric matrix. Save the points outside any struct or cell."))

    def read_grid(self, name: str) -> Grid:
        shape = self._shapes[name]
        shape = shape[1:] if len(shape) == 2 and shape[0] == 1 else shape  # a row vector is points on a line
        check_shape(shape)
        with report_damage(_DAMAGED):
            matrix = loadmat(io.BytesIO(self._content), variable_names=[name], spmatrix=False)[name]
            array = (matrix if isinstance(matrix, np.ndarray) else matrix.toarray()).reshape(shape)
        return make_array_grid(array)
