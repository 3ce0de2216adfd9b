import re

import numpy as np
import pandas as pd
import pytest

import visualizer
from visualizer.core.errors import InputError
from visualizer.data.python_objects import read_python_object
from visualizer.data.tables import InputSource, read_table


def read_points(x, columns=None):
    return read_python_object(x, columns).points


@pytest.mark.parametrize(
    "x",
    [
        [[1, 2], [3, 4]],
        np.array([[1, 2], [3, 4]], dtype=np.uint8),
        np.asfortranarray([[1.0, 2], [3, 4]]),
        ((1, 2), (3, 4)),
        pd.DataFrame([[1, 2], [3, 4]]),
    ],
)
def test_rows_become_points(x):
    points = read_points(x)
    assert (points.values.tolist(), points.columns) == ([[1, 2], [3, 4]], ("x", "y"))


def test_flat_list_or_a_series_is_one_column():
    assert read_points([1, 2, 3]).values.tolist() == [[1], [2], [3]]
    assert read_points(pd.Series([1, 2], name="height")).columns == ("height",)


def test_input_array_is_copied():
    x = np.array([[1.0, 2], [3, 4]])
    points = read_points(x)
    x[0, 0] = 9
    assert points.values[0, 0] == 1


@pytest.mark.parametrize(
    "x",
    [
        [[1, 2], [None, 4]],
        [[1, 2], [np.inf, 4]],
        np.ma.masked_equal([[1, 2], [3, 4]], 3),
        pd.DataFrame({"a": pd.array([1, None], dtype="Int64"), "b": [2, 4]}),
    ],
)
def test_row_with_missing_value_is_left_out_and_counted(x):
    points = read_points(x)
    assert (points.values.tolist(), points.rows_left_out) == ([[1, 2]], 1)


def test_data_frame_follows_the_rules_for_a_table():
    frame = pd.DataFrame(
        {
            "id": [1, 2, 3],
            "height": [1.5, None, 3],
            "day": pd.date_range("2024-01-01", periods=3),
            "tall": [True, False, True],
            "target": [1, 1, 0],
        },
        index=["ash", "elm", "oak"],
    )
    points = read_points(frame)
    assert (points.columns, points.names) == (("height",), ("ash", "oak"))
    assert (points.classes.title, points.classes.codes.tolist()) == ("target", [1, 0])


@pytest.mark.parametrize("columns", ["c,a", "3,1", ["c", "a"], (2, 0), np.array([2, 0])])
def test_columns_can_be_chosen(columns):
    assert read_points(pd.DataFrame({"a": [1], "b": [2], "c": [3]}), columns).values.tolist() == [[3, 1]]


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        ([[1, 2], [3]], "differ in length"),
        (np.zeros((2, 2, 2)), "3 dimensions"),
        ([[1j, 2]], "complex"),
        (pd.DataFrame({"z": [1j]}), "complex"),
        ([[1, "2"]], "text"),
        ([[None, "2"]], "text"),
        ("points.csv", "does not hold points"),
        (None, "does not hold points"),
        ([], "no points"),
        (pd.DataFrame(), "no points"),
        (pd.DataFrame({"who": ["a", "b"]}), "no column of numbers"),
        ([[np.nan, 1]], "holds no numbers"),
        ([[1e101, 1]], "1e100"),
        (np.broadcast_to(0.0, (10**9, 2)), "1,000,000"),
    ],
)
def test_bad_input_is_rejected_with_its_cause(x, cause):
    with pytest.raises(InputError, match=cause):
        read_points(x)


@pytest.mark.parametrize("columns", ["2", 2, [2], ("y",), np.array([2])])
def test_columns_keyword_counts_from_one_as_the_option_does(columns):
    assert visualizer.trace([[1, 10], [3, 30]], "pca", columns=columns).summary()["mean"] == [20]


def test_data_frame_gives_the_notes_of_its_csv_file():
    frame = pd.DataFrame(
        {
            "ID": [9, 4, 7, 1],
            "who": ["a", "b", "c", "Total"],
            "x": [1, 2, 4, 7],
            "y": [1.5, None, 3, 4.5],
            "type": [1, 2, 1, 1],
        }
    )
    result = read_python_object(frame)
    expected = read_table(InputSource("points.csv", frame.to_csv(index=False)))
    assert [re.sub(r"Line \d", "", str(note)) for note in result.diagnostics] == [
        re.sub(r"Line \d", "", str(note)) for note in expected.diagnostics
    ]
    assert (result.points.identifiers.values, result.points.row_numbers.tolist()) == (("9", "7"), [1, 3])
    assert len(result.warnings) == 3


def test_index_and_categories_are_not_coordinates():
    frame = pd.DataFrame({"key": [8, 3, 5], "x": [1, None, 4], "k": pd.Categorical([1, 2, 2])}).set_index("key")
    points = read_python_object(frame).points
    assert (points.columns, points.classes.title, points.identifiers.values) == (("x",), "k", ("8", "5"))


def test_input_points_overrides_distance_matrix():
    matrix = [[0, 1, 4], [1, 0, 3], [4, 3, 0]]
    assert read_python_object(matrix, input="points").points.values.tolist() == matrix


def test_complete_array_has_no_warning():
    result = read_python_object([[0, 0], [0, 1], [1, 0], [1, 1]])
    assert ("is the sum" in str(result.diagnostics[-1]), result.warnings) == (True, ())
