""".npy and .mat files."""

import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.io import savemat
from scipy.sparse import csc_array

from tests.data.tables.helpers import read_content, read_points, read_values
from visualizer.core.errors import InputError


def save_npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def save_mat(**matrices):
    stream = io.BytesIO()
    savemat(stream, matrices, do_compression=True)
    return stream.getvalue()


def make_npy_header(shape):
    stream = io.BytesIO()
    np.lib.format.write_array_header_1_0(stream, {"descr": "<f8", "fortran_order": False, "shape": shape})
    return stream.getvalue()


@given(
    arrays(
        st.sampled_from(["<f8", ">f4", "u1", "i8"]),
        array_shapes(min_dims=2, max_dims=2, min_side=2),
        elements=st.integers(0, 99),
    ),
    st.sampled_from([1, 150]),
)
def test_saved_array_is_read_back(array, repeat_count):
    array = np.asfortranarray(np.tile(array, (repeat_count, 1)))
    assert read_values(save_npy(array), input="points") == array.tolist()
    assert read_values(save_mat(X=array), input="points") == array.tolist()


def test_vector_is_points_on_line():
    assert read_values(save_npy([1, 2, 4])) == read_values(save_mat(x=[1, 2, 4])) == [[1], [2], [4]]


def test_structured_array_follows_column_rules():
    array = np.array([(7, b"a", 1.5), (3, b"b", np.nan), (5, b"c", 2)], [("id", "i4"), ("name", "S1"), ("x", "f8")])
    points = read_points(save_npy(array))
    assert (points.names, points.identifiers.values, points.row_numbers.tolist()) == (("a", "c"), ("7", "5"), [1, 3])


def test_matrices_of_mat_file_are_sheets():
    content = save_mat(k=3, note="text", X=[[1, 2], [3, 4]], S=csc_array([[0.0, 5], [6, 0]]))
    result = read_content(content)
    assert (result.overview.sheets, result.points.values.tolist()) == (("X", "S"), [[1, 2], [3, 4]])
    assert "--sheet" in str(result.diagnostics[-1])
    assert read_values(content, sheet="s") == [[0, 5], [6, 0]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (save_npy(np.array([{}, {}])), "pickled"),
        (save_npy(np.zeros((2, 2, 2))), "3 dimensions"),
        (save_npy([[1j, 2]]), "complex"),
        (save_npy(np.zeros((0, 2))), "no points"),
        (save_npy(np.zeros((50, 2)))[:-8], "damaged"),
        (make_npy_header((10**12, 2)), "1,000,000"),
        (make_npy_header((10**5, 1000)), "20,000,000"),
        (make_npy_header((10**6, 2)), "damaged"),
        (save_mat(X=csc_array((10**8, 2))), "1,000,000"),
        (save_mat(X=np.arange(400.0).reshape(-1, 2))[:-20], "damaged"),
        (save_mat(s={"X": [[1, 2], [3, 4]]}), "no numeric matrix"),
        (b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM", "7.3.*-v7"),
    ],
    ids=range(12),
)
def test_bad_array_file_is_rejected(content, message):
    with pytest.raises(InputError, match=message):
        read_content(content)
