import json

import numpy as np
import pytest

from tests.algorithms.kmeans.examples import EIGHT_POINTS, SEVEN_POINTS, SIX_POINTS, compute_trace
from visualizer.algorithms.kmeans.parameters import START
from visualizer.core.errors import InputError
from visualizer.core.point_set import PointSet


@pytest.mark.parametrize(
    "start",
    [
        "2,10;5,8;1,2",
        " 2 10; 5, 8; 1,2; ",
        "(2, 10), (5, 8), (1, 2)",
        "[[2, 10], [5, 8], [1, 2]]",
        "4/2,sqrt(100);5,8;1,2",
        "A1,A4,A7",
        "a1; a4; a7",
        "1,4,7",
        ["A1", "A4", "A7"],
        [[2, 10], [5, 8], [1, 2]],
        np.array([[2.0, 10], [5, 8], [1, 2]]),
    ],
)
def test_start_syntax_variants_round_trip(start):
    trace = compute_trace(EIGHT_POINTS, start=start)
    assert trace.result.centroid_history[0].tolist() == [[2, 10], [5, 8], [1, 2]]
    assert trace.parameters["k"] == 3
    assert START.parse_value(START.format_value(trace.parameters["start"])) == trace.parameters["start"]
    assert compute_trace(EIGHT_POINTS, **json.loads(json.dumps(trace.parameters))).summary() == trace.summary()


@pytest.mark.parametrize(
    ("points", "parameters", "centroids"),
    [
        (SIX_POINTS, {"start": "1,4"}, [[1, 4], [5, 1]]),
        (SIX_POINTS, {"start": "2,3", "k": 1}, [[2, 3]]),
        (SIX_POINTS, {"start": "2,3;"}, [[2, 3]]),
        (SIX_POINTS, {"start": "0,2.5"}, [[0, 2.5]]),
        (SEVEN_POINTS, {"start": "3"}, [[3]]),
        (SEVEN_POINTS, {"start": [3, 4]}, [[3], [4]]),
        (PointSet.from_rows([5, 6, 7], ["30", "20", "10"]), {"start": "10,30"}, [[7], [5]]),
    ],
)
def test_numbers_are_row_numbers_where_possible_else_coordinates(points, parameters, centroids):
    assert compute_trace(points, **parameters).result.centroid_history[0].tolist() == centroids


@pytest.mark.parametrize(
    ("points", "parameters", "expected_text"),
    [
        ([[1, 1], [1, 1], [2, 2], [2, 2]], {"k": 3}, "k is 3, but there are only 2 distinct points"),
        ([[0.0], [-0.0]], {"start": "0;1"}, "only 1 distinct point"),
        (EIGHT_POINTS, {"start": "1,1,1;2,2,2"}, "start has 3 coordinates, but each point has 2"),
        (SEVEN_POINTS, {"start": "2,4"}, "semicolons between centres"),
        (EIGHT_POINTS, {"start": "1,1;2"}, "same number of coordinates"),
        (EIGHT_POINTS, {"start": [[1, 1], [2]]}, "same number of coordinates"),
        (EIGHT_POINTS, {"start": "1,nan;2,2"}, "must be a number"),
        (EIGHT_POINTS, {"start": "1,1e200;2,2"}, "1e100"),
        (EIGHT_POINTS, {"start": ""}, "start must be"),
        (EIGHT_POINTS, {"start": []}, "start must be"),
        (EIGHT_POINTS, {"start": np.zeros((51, 2))}, "from 1 to 50"),
        (EIGHT_POINTS, {"start": "A1,B9"}, "“B9”"),
        (EIGHT_POINTS, {"start": "A1,A4", "k": 3}, "k is 3, but the initialization gives 2"),
        (EIGHT_POINTS, {"k": 51}, "from 1 to 50"),
        (SIX_POINTS, {"start_labels": "1,2"}, "6, not 2"),
        (SIX_POINTS, {"start_labels": "0,0,0,1,1,1"}, "from 1"),
        (SIX_POINTS, {"start_labels": "1,1,1,3,3,3"}, "no point in cluster 2"),
        (SIX_POINTS, {"start_labels": "1,1,1,2,2,2", "start": "random"}, "only one"),
        ([1e-200, 2e-200], {"start": "0;1e99", "standardize": True}, "too far"),
    ],
)
def test_invalid_start_raises_input_error(points, parameters, expected_text):
    with pytest.raises(InputError, match=expected_text):
        compute_trace(points, **parameters)


@pytest.mark.parametrize("seed", range(5))
def test_random_initialization_uses_distinct_points(seed):
    start = compute_trace([0] * 3000 + [1, 2], start="random", seed=seed).result.centroid_history[0]
    assert sorted(start.ravel()) == [0, 1, 2]


def test_initial_centroids_are_standardized_like_points():
    trace = compute_trace(EIGHT_POINTS, start="2,10;5,8", standardize=True)
    assert trace.result.centroid_history[0].tolist() == trace.space.values[[0, 3]].tolist()


def test_incomplete_placement_has_no_results():
    with pytest.raises(InputError, match="needs clicks"):
        compute_trace(EIGHT_POINTS, start="hand").summary()
