"""Header rows, summary rows, second tables and named centroids."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.data.tables.helpers import read_content, read_points, read_values

ROWS = "A,1.5,2\nB,2.5,4\nC,5,9\n"
POINTS = [[1.5, 2], [2.5, 4], [5, 9]]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("town,2021,2021\ntown,young,old\n", ("young", "old")),
        (",2020,2021\ntown,young,old\n", ("young", "old")),
        (",2021,\ntown,young,old\n", ("young", "old")),
        ("town,young,old\n,2021,2021\n", ("young", "old")),
        (",young,old\ntown,2021,2021\n", ("young", "old")),
        ("town,size,size\n,2020,2021\n", ("2020", "2021")),
        ("town,young,old\n,(%),(%)\n", ("young", "old")),
        ("town,young,old\n(1),(2),(3)\n", ("young", "old")),
        ("town,young,old\n1,2,3\n", ("young", "old")),
        (",men,women\ntown,mean,mean\n", ("men mean", "women mean")),
        (",size,size\n,min,max\ntown,,\n", ("min", "max")),
        (",people,people\n,2021,2021\ntown,young,old\n", ("young", "old")),
        ("0,1,2\ntown,young,old\n", ("young", "old")),
    ],
)
def test_several_header_rows_are_one_header(header, expected):
    points = read_points(header + ROWS)
    assert (points.columns, points.values.tolist(), points.rows_left_out) == (expected, POINTS, 0)


def test_merged_group_titles_distinguish_repeated_titles():
    points = read_points(",2020,,2021,\ntown,a,b,a,b\nA,1,2,3,4\nB,5,6,7,9\n")
    assert points.columns == ("2020 a", "2020 b", "2021 a", "2021 b")


@pytest.mark.parametrize(
    ("text", "row_count"),
    [
        ("0,1\n1.0,2.5\n3.5,4.0\n", 2),
        ("0,1,2\n5.1,3.5,0\n4.9,3.0,1\n", 2),
        ("0,1,2\n5.1,3.5,oak\n4.9,3.0,elm\n", 2),
        ("0,1\n2,3\n4,6\n", 3),
        ("0,1\n1.5,2\n3,4\n", 3),
        ("x,y\n0,1\n1.5,2.5\n3.5,4.5\n", 3),
        ("0,1,2\n1.5,2.5,0.5\n0,3.5,0.5\n4.5,0.5,0.5\n", 3),
        ("2019,2020\n3,4\n2019,2020\n2019,7\n", 2),
        ("town,2021,2021\nA,1,2\nB,3,4\n", 2),
        ("x,y\n1900,2000\n500,300\n", 2),
        ("town,x,y\nA,2000,2000\nB,500,300\n", 2),
    ],
)
def test_numeric_first_row_is_header_only_with_evidence(text, row_count):
    assert len(read_points(text)) == row_count


STATISTICS = {
    "Total": np.sum,
    "Total général": np.sum,
    "합계": np.sum,
    "Mean:": np.mean,
    "MEDIAN": np.median,
    "Std. Dev.": lambda values, axis: np.std(values, axis, ddof=1),
    "Écart-type": np.std,
}


@given(
    st.lists(st.tuples(st.integers(1, 99), st.integers(1, 99)), min_size=3, max_size=6, unique=True),
    st.sampled_from(list(STATISTICS)),
    st.sampled_from([1, 100]),
)
def test_labelled_row_is_summary_exactly_when_it_agrees(rows, label, repeat_count):
    rows *= repeat_count
    table = "who,x,y\n" + "".join(f"P{index},{x},{y}\n" for index, (x, y) in enumerate(rows))
    x, y = STATISTICS[label](np.array(rows), axis=0)
    assume(x != y)
    assert len(read_points(f"{table}{label},{x:.2f},{y:.2f}\n")) == len(rows)
    assert read_points(f"{table}{label},{2 * x + 200},{2 * y + 200}\n").names[-1] == label


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,1\nb,2\nSubtotal,3\nc,4\nd,6\nSubtotal,10\nTotal,13\n", [1, 2, 4, 6]),
        ("North total,3\na,1\nb,2\nSouth total,10\nc,4\nd,6\n", [1, 2, 4, 6]),
        ("a,1\nb,2\nc,6\nSum,9\nMean,3\nMedian,2\n", [1, 2, 6]),
        ("a,33.3\nb,33.3\nc,33.3\nTotal,100\n", [33.3, 33.3, 33.3]),
        ("Shell,1\nTotal,5\nBP,3\nTotal,9\n", [1, 5, 3]),
        ("a,1\nb,2\nc,3\nTotal,7\n", [1, 2, 3, 7]),
        ("a,1\nMean Girls,2\nc,3\n", [1, 2, 3]),
    ],
)
def test_subtotals_are_distinguished_from_names(text, expected):
    assert read_points(f"who,x\n{text}").values.ravel().tolist() == expected


def test_summary_is_confirmed_by_any_feature_but_not_by_identifier():
    assert len(read_points("who,x,rate\na,1,0.5\nb,2,0.7\nTotal,3,0.6\n", columns="rate")) == 2
    assert len(read_points("id,who,x\n1,a,5\n2,b,7\n3,Total,4\n")) == 3


@pytest.mark.parametrize("row_count", [3, 217, 218, 219, 220, 600])
@pytest.mark.parametrize(
    "second",
    [
        "\ncentroids\nx,y\n10,11\n20,21\n",
        "\nx,y\n10,11\n20,21\n",
        ",\ny,x\n11,10\n21,20\n",
        "\nTable two\ncx,cy\n10,11\n20,21\n",
        "Initial centres:\n10,11\n20,21\n",
    ],
)
def test_second_table_gives_initial_centroids(row_count, second):
    result = read_content("x,y\n" + "1.5,2\n" * row_count + second)
    assert (len(result.points), result.points.rows_left_out) == (row_count, 0)
    assert result.initial_centroids.tolist() == [[10, 11], [20, 21]]
    assert "second table" in " ".join(map(str, result.warnings))


@pytest.mark.parametrize(
    "text",
    [
        f"n,x,y\n{ROWS}\nx,y\n10,11\n20,21\n",
        f"n,x,y\n{ROWS}# centroids\nc1,10,11\nc2,20,21\n",
        f"n,x,y\n{ROWS}Initial centroids: (10, 11), (20, 21)\n",
        f"Centroids\nx,y\n10,11\n20,21\n\nPoints\nn,x,y\n{ROWS}",
        "x,y\n1.5,2\n2.5,4\n5,9\n\nk,size,x,y\n1,2,10,11\n2,1,20,21\n",
        "A(1.5,2), B(2.5,4), C(5,9) with initial centres (10,11) and (20,21).",
        "Initial centroids: c1=(10,11), c2=(20,21). Points: (1.5,2), (2.5,4), (5,9)",
        "Starting from the centers (10,11) and (20,21), cluster (1.5,2), (2.5,4), (5,9).",
        "Cluster (1.5,2), (2.5,4), (5,9). Take (10,11) and (20,21) as the initial centroids.",
        "A=(1.5,2), B=(2.5,4), C=(5,9), μ1=(10,11), μ2=(20,21)",
        "Soit A(1,5; 2), B(2,5; 4), C(5; 9). Les centres initiaux sont (10; 11) et (20; 21).",
        "Points: (1.5,2) (2.5,4) (5,9)\nCentroids: (10,11) (20,21)",
        "Centroids: (10,11) (20,21)\n(1.5,2) (2.5,4) (5,9)",
        "Centroids: (10,11) (20,21)\n(1.5,2)\n(2.5,4)\n(5,9)",
        "Initial centres:\n(10,11), (20,21)\nA(1.5,2), B(2.5,4), C(5,9)",
        "Centroids: (10,11) (20,21)\n1.5,2\n2.5,4\n5,9",
        "Centroids:\n(10,11)\n(20,21)\nData:\n(1.5,2)\n(2.5,4)\n(5,9)",
        "A: 1.5, 2\nB: 2.5, 4\nC: 5, 9\nCentroids: (10, 11), (20, 21)\n",
        f"n,x,y\n{ROWS}Centroid 1,10,11\nCentroid 2,20,21\n",
        "X = [[1.5,2],[2.5,4],[5,9]]\ncentroids = [[10,11],[20,21]]",
    ],
)
def test_centroids_are_not_points(text):
    result = read_content(text)
    assert result.points.values.tolist() == POINTS
    assert result.initial_centroids.tolist() == [[10, 11], [20, 21]]


def test_centroids_can_be_points_named_in_question():
    result = read_content("Cluster A1(1.5,2), A2(2.5,4), A3(5,9). The initial centres are A3 and A1.")
    assert (result.points.values.tolist(), result.initial_centroids.tolist()) == (POINTS, [[5, 9], [1.5, 2]])


def test_centroids_on_line():
    result = read_content("Data {2, 4, 10, 12, 3}, initial centres {2, 4}")
    assert (len(result.points), result.initial_centroids.tolist()) == (5, [[2], [4]])


def test_first_row_of_text_is_no_header():
    points = read_points(f"name,x,y\nZ,ill,away\n{ROWS}")
    assert (points.columns, points.rows_left_out) == (("x", "y"), 1)


def test_second_table_beside_first():
    result = read_content("x,y,,cx,cy\n1,2,,10,11\n3,4,,20,21\n5,7,,,\n8,8,,,\n")
    assert (len(result.points), result.initial_centroids.tolist()) == (4, [[10, 11], [20, 21]])


def test_centroids_follow_chosen_columns():
    result = read_content(f"n,x,y\n{ROWS}\ncentroids\n10,11\n20,21\n", columns="y")
    assert result.initial_centroids.tolist() == [[11], [21]]


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1.5,2\n\n2.5,4\n\n5,9\n",
        "x,y\n1.5,2\n2.5,4\n\nGroup B\n5,9\n",
        "n,x,y\n\nA,1.5,2\n\nB,2.5,4\n\nD,ill,away\n\nC,5,9\n",
        "n,x,y\nNord,1.5,2\nCentre,,\nSud,2.5,4\nEst,5,9\n",
        f"Parameter,Value\nk,3\nseed,2\n\nn,x,y\n{ROWS}",
        "Find the centroid of (1.5,2), (2.5,4) and (5,9).",
        "With 2 centres, cluster the points (1.5,2), (2.5,4), (5,9).",
        "North(1.5,2), Center(2.5,4), South(5,9)",
        "A1(1.5,2), C1(2.5,4), C2(5,9)",
    ],
)
def test_one_table_is_not_split(text):
    result = read_content(text)
    assert (result.points.values.tolist(), result.initial_centroids) == (POINTS, None)


def test_unrelated_second_table_is_left_out():
    text = f"n,x,y\n{ROWS}\nstatistic,value\n" + "".join(f"s{index},{index}\n" for index in range(5))
    assert read_values(text) == POINTS
    assert read_content(text).initial_centroids is None
