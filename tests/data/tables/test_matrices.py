import io
import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

from tests.data.tables.helpers import read_content, read_points
from visualizer.core.errors import InputError
from visualizer.core.input_kind import InputKind
from visualizer.data.python_objects import read_python_object

PARTS = {
    "whole": lambda row, column: True,
    "lower": lambda row, column: column <= row,
    "upper": lambda row, column: column >= row,
    "strictly lower": lambda row, column: column < row,
    "strictly upper": lambda row, column: column > row,
    "no diagonal": lambda row, column: column != row,
}
MATRIX = [[0, 1, 4], [1, 0, 3], [4, 3, 0]]


def make_matrix(size):
    return squareform(pdist(np.random.default_rng(size).normal(size=(size, 3))).round(2) + 1).round(2)


def format_matrix(matrix, part, names, separator, blank="", decimal="."):
    rows = [
        [f"{value:.2f}".replace(".", decimal) if PARTS[part](i, j) else blank for j, value in enumerate(values)]
        for i, values in enumerate(matrix.tolist())
    ]
    if names:
        rows = [["", *names], *([name, *row] for name, row in zip(names, rows, strict=True))]
    return "\n".join(separator.join(row).rstrip(separator) for row in rows)


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("name_template", [None, "P{}", "{}"])
def test_every_layout_gives_the_same_matrix(part, name_template):
    dialects = [(",", "."), (";", ","), ("\t", "."), ("\t", ","), (" ", "."), (" ", ",")]
    for size, (separator, decimal), blank in itertools.product([4, 12], dialects, ["", "-"]):
        if (part, separator, blank) == ("no diagonal", " ", ""):
            continue  # nothing marks the position of the diagonal
        matrix, names = make_matrix(size), name_template and tuple(map(name_template.format, range(1, size + 1)))
        text = format_matrix(matrix, part, names, separator, blank, decimal)
        result = read_content(text)
        assert np.array_equal(result.points.distance_matrix, matrix), text
        assert result.points.names == names, text
        assert "distance matrix" in str(result.diagnostics[0])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("[[0, 1, 4], [1, 0, 3], [4, 3, 0]]", None),
        ("Distances\n;A;B;C\nA;0;1,0;4\nB;1,0;0;3\nC;4;3;0\nSource: an exam\n", "ABC"),
        ("  A B\nB 1\nC 4 3\n", "ABC"),
        ("Point,B,C\nA,1,4\nB,,3\n", "ABC"),
        ("A\nB 1\nC 4 3\n", "ABC"),
        (",A,B,C\n,km,km,km\nA,0\nB,1,0\nC,4,3,0\n", "ABC"),
        ("A,B,C\n0,1,4\n1,0,3\n4,3,0\n", "ABC"),
        ("3\nA 0 1 4\nB 1 0 3\nC 4 3 0\n", "ABC"),
        (",A,B,C\nA,0,0,0\nB,1,0,0\nC,4,3,0\n", "ABC"),
        (",A,B,C\nA,x,1,4\nB,1,x,3\nC,4,3,x\n", "ABC"),
        (",C,A,B\nA,4,0,1\nB,3,1,0\nC,0,4,3\n", "ABC"),
        ("name,A,B,C,cluster,role\nA,0,1,4,1,core\nB,1,0,3,1,core\nC,4,3,0,,noise\n", "ABC"),
        ("| | A | B | C |\n|---|---|---|---|\n| A | 0 | | |\n| B | 1 | 0 | |\n| C | 4 | 3 | 0 |\n", "ABC"),
    ],
)
def test_other_layouts_are_read(text, names):
    points = read_content(text).points
    assert points.distance_matrix.tolist() == MATRIX
    assert points.names == (names and tuple(names))


def test_first_row_of_consecutive_distances_is_not_a_header():
    assert len(read_content("0,1,2,3\n1,0,1,2\n2,1,0,1\n3,2,1,0\n").points.distance_matrix) == 4
    assert len(read_content("1\n2 1\n3 2 1\n").points.distance_matrix) == 4


@pytest.mark.parametrize("part", ["whole", "lower", "strictly upper"])
def test_matrix_longer_than_the_head_is_read(part):
    matrix, names = make_matrix(260), [f"P{index}" for index in range(260)] * (part != "lower")
    assert np.array_equal(read_content(format_matrix(matrix, part, names, ",")).points.distance_matrix, matrix)


def test_python_objects_and_npy_files_are_read():
    stream = io.BytesIO()
    np.save(stream, MATRIX)
    assert read_content(stream.getvalue()).points.distance_matrix.tolist() == MATRIX
    for data in (MATRIX, np.array(MATRIX), [[0], [1, 0], [4, 3, 0]], pd.DataFrame(MATRIX)):
        assert read_python_object(data).points.distance_matrix.tolist() == MATRIX
    names = [f"P{index}" for index in range(200)]
    points = read_python_object(pd.DataFrame(make_matrix(200), names, names)).points
    assert np.array_equal(points.distance_matrix, make_matrix(200))
    assert points.names == tuple(names)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (",A,B,C\nA,0,1,4\nB,1,0,3\nC,4,8,0\n", {}, "“B” to “C” is 3, but “C” to “B” is 8"),
        (",A,B,C\nA,0,1,4\nB,1,0,\nC,4,,0\n", {}, "row “B” and column “C” is missing"),
        (",A,B,C\nA,0,1,4\nB,1,0,3\nC,4,three,0\n", {}, "row “C” and column “B” is not a number"),
        (",A,B,C\nA,0,-1,4\nB,-1,0,3\nC,4,3,0\n", {}, "“A” to “B” is negative"),
        (",A,B,C\nA,0\nB,1,2\nC,4,3,0\n", {}, "diagonal entry of “B” is 2"),
        (",A,B,C\nC,0\nB,1,0\nA,4,3,0\n", {}, "different orders"),
        (",A,B,C\nA,0,1,4\nB,1,0,3\nC,4,3,0\nTotal,5,4,7\n", {}, "looks like a distance matrix"),
        ("A,B,C,name\n0,,,A\n1,0,,B\n4,3,0,C\n", {}, "looks like a distance matrix"),
        ("1,0.9,0.2\n0.9,1,0.4\n0.2,0.4,1\n", {}, "ones on its diagonal.*--input"),
        ("1\n0.9,1\n0.2,0.4,1\n", {}, "ones on its diagonal.*--input"),
        ("2,3\n3,7\n", {"accepts_covariance": True}, "covariance matrix.*--input"),
        ("0,1,4\n1,0,3\n4,3,0\n", {"columns": "1,2"}, "Omit --columns"),
        ("1,2\n3,4\n5,6\n", {"input": "distances"}, "neither a square"),
        ("1,2\n2,1\n", {"input": "similarities"}, "above 1"),
        ("1,3\n3,1\n", {"input": "covariance"}, "negative eigenvalue −2"),
        ("2,0\n1,7\n", {"input": "covariance"}, "not symmetric"),
        ("3\n-1\n", {"input": "singular-values"}, "negative"),
        ("3,1\n2,1\n", {"input": "singular-values"}, "one column"),
    ],
)
def test_invalid_or_ambiguous_matrix_is_rejected(text, options, message):
    with pytest.raises(InputError, match=message):
        read_content(text, **options)


def test_matrix_above_the_limit_is_rejected_from_its_first_rows():
    text = "\n".join(",".join(str(abs(a - b)) for a in range(3001)) for b in range(12))
    with pytest.raises(InputError, match="limit of 3,000"):
        read_content(text)
    with pytest.raises(InputError, match="limit of 3,000"):
        read_python_object(np.broadcast_to(0.0, (3001, 3001)))


def test_input_overrides_detection():
    assert read_content("0,1,4\n1,0,3\n4,3,0\n", input="points").points.values.tolist() == MATRIX
    assert read_content("0,2\n2,0\n", input="distances").points.distance_matrix.tolist() == [[0, 2], [2, 0]]
    points = read_content("1\n0.9,1\n0.2,0.4,1\n", input="similarities").points
    assert squareform(points.distance_matrix).tolist() == [0.1, 0.8, 0.6]


@pytest.mark.parametrize("text", ["a,b\n2,3\n3,7\n", ",a,b\na,2\nb,3,7\n"])
def test_covariance_matrix_keeps_its_feature_names(text):
    points = read_content(text, input="covariance").points
    assert (points.input_kind, points.columns) == (InputKind.COVARIANCE, ("a", "b"))
    assert points.values.tolist() == [[2, 3], [3, 7]]


@pytest.mark.parametrize("text", ["5\n2\n1\n", "5,2,1\n", "5,0,0\n0,2,0\n0,0,1\n"])
def test_singular_values_become_one_column(text):
    points = read_content(text, input="singular-values").points
    assert (points.input_kind, points.values.tolist()) == (InputKind.SINGULAR_VALUES, [[5], [2], [1]])


@pytest.mark.parametrize(
    "text",
    [
        "0,1\n1,0\n",
        "2,3\n3,7\n",
        "0,1,4\n1,0,3\n4,2,0\n",
        "0,-1,4\n-1,0,3\n4,3,0\n",
        "0,0,0\n1,0,0\n1,1,0\n",
        "0,1,4\n1,0,3\n4,3,0\n2,2,2\n",
        "7,7,7\n0,1,4\n1,0,3\n4,3,0\n",
        "x,y\n1,\n2,3\n",
        "x,y,z\n,1,\n2,,3\n4,5,6\n",
    ],
)
def test_points_that_resemble_matrix_are_read(text):
    assert read_content(text).points.input_kind is InputKind.POINTS
    assert len(read_points(text)) >= 1
