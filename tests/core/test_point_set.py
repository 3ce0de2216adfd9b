import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from visualizer.core.errors import InputError
from visualizer.core.point_set import NO_CLASS, REMOVED, KnownClasses, PointSet
from visualizer.model.selection import Selection


def make_three_points():
    points = PointSet.from_rows([[0, 0], [1, 10], [2, 20]], names=["A", "", "C"])
    return replace(points, classes=KnownClasses("kind", ("odd", "even"), np.array([1, 0, 1])))


def describe_points(points):
    return list(zip(points.values.tolist(), points.names or (), points.classes.codes.tolist(), strict=True))


@pytest.mark.parametrize(
    ("rows", "columns"), [([1, 2], ("x",)), ([[1, 2, 3]], ("x", "y", "z")), ([[1, 2, 3, 4]], ("x1", "x2", "x3", "x4"))]
)
def test_rows_with_no_header_get_column_names(rows, columns):
    points = PointSet.from_rows(rows)
    assert (points.columns, points.values.shape) == (columns, (len(rows), len(columns)))


def test_points_cannot_be_changed_and_the_callers_array_still_can():
    rows = np.zeros((2, 2))
    points = PointSet.from_rows(rows)
    rows[0, 0] = 1
    assert not points.values.any()
    with pytest.raises(ValueError, match="read-only"):
        points.values[0, 0] = 1


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, 1.1e100, -1.1e100])
def test_wild_coordinates_are_refused_however_they_arrive(value):
    points, row = PointSet.from_rows([[1e100, -1e100]]), np.array([[0, value]])
    for attempt in (PointSet.from_rows, points.add_points, lambda rows: points.move_points(np.array([0]), rows)):
        with pytest.raises(InputError, match="1e100"):
            attempt(row)


@pytest.mark.parametrize(
    ("shape", "limit"), [((1_000_001, 1), "1,000,000"), ((1, 1001), "1,000"), ((20_001, 1000), "20,000,000")]
)
def test_a_table_past_a_limit_is_refused_by_that_limit(shape, limit):
    with pytest.raises(InputError, match=rf"limit (of|is) {limit}\."):
        PointSet(np.broadcast_to(0.0, shape), ("x",) * shape[1])


def test_a_point_without_a_name_goes_by_its_row_from_one():
    points = make_three_points()
    assert [points.get_name(point) for point in range(3)] == ["A", "2", "C"]
    assert [points.is_named(point) for point in range(3)] == [True, False, True]


@pytest.mark.parametrize(
    ("typed", "point"),
    [("ab", 0), ("AB", 1), ("Ab", None), ("c", 2), ("1", 3), ("2", 1), ("0", None), ("5", None), ("²", None)],
)
def test_finding_prefers_the_exact_name_then_another_case_then_the_row(typed, point):
    assert PointSet.from_rows(range(4), names=["ab", "AB", "C", "1"]).find_point(typed) == point


def test_an_added_point_has_no_name_or_class():
    points = make_three_points()
    assert describe_points(points.add_points(np.array([[5.0, 6.0]]))) == [
        *describe_points(points),
        ([5, 6], "", NO_CLASS),
    ]


def test_a_moved_point_keeps_its_name_and_class():
    assert describe_points(make_three_points().move_points(np.array([2]), np.array([[5.0, 6.0]])))[2] == (
        [5, 6],
        "C",
        1,
    )


@given(st.lists(st.integers(0, 2), unique=True))
def test_kept_points_keep_their_names_and_classes(removed):
    points, kept = make_three_points(), [row for row in range(3) if row not in removed]
    assert describe_points(points.remove_points(np.array(removed, dtype=int))) == [
        describe_points(points)[row] for row in kept
    ]


def test_one_point_can_be_named_among_unnamed_ones():
    assert PointSet.from_rows([1, 2, 3]).rename_point(1, "B").names == ("", "B", "")


def test_an_emptied_set_takes_new_points():
    points = make_three_points().remove_points(np.arange(3)).add_points(np.array([[5.0, 6.0]]))
    assert (points.values.tolist(), points.get_name(0)) == ([[5, 6]], "1")


def test_edit_leaves_the_original_unchanged_and_has_its_own_cache_key():
    points, first, row = make_three_points(), np.array([0]), np.array([[5.0, 6.0]])
    edits = [
        points.add_points(row),
        points.move_points(first, row),
        points.remove_points(first),
        points.rename_point(0, "Z"),
    ]
    assert describe_points(points) == describe_points(make_three_points())
    assert len({points.cache_key, *(edit.cache_key for edit in edits)}) == 5


def test_points_are_followed_through_edits_and_back():
    before, row = make_three_points(), np.array([[5.0, 6.0]])
    after = before.remove_points(np.array([0])).add_points(row).move_points(np.array([0]), row)
    assert before.map_indices(after).tolist() == [REMOVED, 0, 1]
    assert after.map_indices(before).tolist() == [1, 2, REMOVED]
    assert before.map_indices(make_three_points()).tolist() == [REMOVED] * 3


@pytest.mark.parametrize("shape", [(1, 1), (100_001, 2), (700, 300)])
def test_bounds_are_the_minimum_and_maximum_of_each_feature(shape):
    values = np.random.default_rng(0).normal(size=shape)
    assert np.array_equal(PointSet.from_rows(values).bounds, [values.min(axis=0), values.max(axis=0)])


def test_a_selection_is_a_tuple_that_keeps_its_rows_on_the_way_to_another_process():
    selection = pickle.loads(pickle.dumps(Selection.from_indices(np.array([4, 0]))))
    assert selection == (4, 0)
    assert Selection.from_indices(selection).indices.tolist() == [4, 0]
