from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from sklearn.preprocessing import StandardScaler

from visualizer.core.feature_space import FeatureSpace
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet
from visualizer.model.frame import View
from visualizer.model.projection import build_base_scene
from visualizer.model.scene import Box

tables = arrays(int, array_shapes(min_dims=2, max_dims=2), elements=st.integers(-999, 999)).map(lambda t: t / 10)


def make_space(rows, **options):
    return FeatureSpace.from_points(PointSet.from_rows(rows), **options)


@given(tables)
def test_the_files_own_units_are_the_default(rows):
    space = make_space(rows)
    assert np.array_equal(space.values, rows)
    assert not space.standardized


@given(tables)
def test_standardizing_agrees_with_scikit_learn_and_can_be_undone(rows):
    space = make_space(rows, standardize=True)
    assert space.values == pytest.approx(StandardScaler().fit_transform(rows), abs=1e-9)
    assert space.to_file_units(space.values) == pytest.approx(rows, abs=1e-9)
    assert np.array_equal(space.from_file_units(rows), space.values)


@pytest.mark.parametrize("unit", [1e-300, 1, 1e99])
def test_the_divisor_can_be_n_minus_one_in_any_units(unit):
    space = make_space(np.array([1, 2, 3]) * unit, standardize=True, ddof=1)
    assert space.values[:, 0] == pytest.approx([-1, 0, 1])


def test_a_constant_column_becomes_exact_zeros():
    space = make_space([[0.1, 1], [0.1, 2], [0.1, 3]], standardize=True)
    assert space.constant_features.tolist() == [True, False]
    assert not space.values[:, 0].any()


@pytest.mark.parametrize(("metric", "tenths"), [(Metric.EUCLIDEAN, 5), (Metric.MANHATTAN, 7)])
@given(st.integers(-(10**7), 10**7), st.integers(-(10**7), 10**7))
def test_the_margin_covers_rounding_and_little_more(metric, tenths, x, y):
    space, exact = make_space(np.array([[x, y], [x + 3, y + 4]]) / 10), tenths / 10
    error = abs(metric.compute_norm(space.values[1] - space.values[0]) - exact)
    assert error <= space.get_tolerance(exact, metric) < 1e-8


def test_far_from_the_origin_the_margin_stays_a_sliver_of_the_distance():
    assert make_space([1e100, 0]).get_tolerance(np.array([0, 1.0]), Metric.EUCLIDEAN).tolist() == [0, 1e-4]


def test_any_two_columns_can_be_shown():
    rows = np.arange(8.0).reshape(2, 4)
    for columns in product(range(4), repeat=2):
        scene = build_base_scene(make_space(rows), View(columns=columns))
        assert np.array_equal(scene.coordinates, rows[:, columns])
        assert scene.axis_titles == tuple(f"x{column + 1}" for column in columns)
        assert scene.extent == Box.from_coordinates(rows[:, columns])


def test_many_columns_say_what_is_hidden_and_have_no_way_back():
    scene = build_base_scene(make_space(np.eye(4)), View())
    assert "2 of 4 features" in scene.caption
    assert scene.to_data is None
    assert scene.lock_reason


def test_one_column_lies_on_a_number_line():
    scene = build_base_scene(make_space([1, 4]), View())
    assert scene.number_line
    assert scene.coordinates.tolist() == [[1, 0], [4, 0]]
    assert scene.to_data(np.array([[2.0, 9.0]])).tolist() == [[2]]


def test_standardized_canvas_coordinates_map_back_to_file_units():
    scene = build_base_scene(make_space([[0, 100], [2, 300]], standardize=True), View())
    assert scene.axis_titles == ("x (standardized)", "y (standardized)")
    assert scene.to_data(np.array([[0.0, 1.0]])).tolist() == [[1, 300]]


def test_no_points_give_the_empty_grid():
    assert build_base_scene(make_space(np.empty((0, 2)), standardize=True), View()).extent == Box(0, 0, 10, 10)
