"""A point without a name keeps its row number when other rows are left out or removed."""

from dataclasses import replace

import numpy as np
import pytest

from visualizer.core.errors import InputError
from visualizer.core.point_set import IdentifierColumn, PointSet
from visualizer.document.modes import find_mode
from visualizer.document.storage import read_document, save_document
from visualizer.document.timeline import Timeline

COMPLETE = PointSet.from_rows([[0, 0], [1, 0], [8, 8], [9, 8]])
WITH_GAPS = replace(COMPLETE, rows_left_out=2, row_numbers=np.array([1, 3, 4, 5]))
"""Rows 2 and 6 were left out."""


def get_names(points):
    return [points.get_name(index) for index in range(len(points))]


def test_names_and_lookups_use_row_numbers():
    assert get_names(WITH_GAPS) == ["1", "3", "4", "5"]
    assert [WITH_GAPS.find_point(str(row)) for row in range(8)] == [None, 0, None, 1, 2, 3, None, None]


def test_parameters_and_narration_use_row_numbers():
    timeline = Timeline.from_document(
        find_mode("compare").create_document(WITH_GAPS, {"start": "1,4", "first_point": "3"})
    )
    dbscan, kmeans = timeline.traces
    assert kmeans.summary()["centroids_by_round"][0] == [[0, 0], [8, 8]]
    assert (dbscan.summary()["visit_order"][0], dbscan.get_step_name(1)) == (1, "Visit point 3")
    assert dbscan.get_point_actions(3, 0)[0].change.values == {"first_point": "5"}


@pytest.mark.parametrize("settings", [{"start": "1,2"}, {"start": "6,1,3"}, {"first_point": "2"}])
def test_reference_to_a_left_out_row_is_rejected(settings):
    with pytest.raises(InputError, match=r"row [26], which was left out"):
        Timeline.from_document(find_mode("compare").create_document(WITH_GAPS, settings))


def test_added_point_never_reuses_a_number_even_after_a_save(tmp_path):
    points = replace(WITH_GAPS, identifiers=IdentifierColumn("id", tuple("abcd"))).add_points(np.ones((2, 2)))
    assert get_names(points)[-2:] == ["7", "8"]
    save_document(find_mode("pca").create_document(points.remove_points(np.array([0, 5]))), tmp_path / "a.steps")
    points = read_document(tmp_path / "a.steps").points.add_points(np.ones((1, 2)))
    assert get_names(points) == ["3", "4", "5", "7", "9"]
    assert points.identifiers.values == ("b", "c", "d", "", "")


@pytest.mark.parametrize("is_computed", [True, False])
@pytest.mark.parametrize("removed_index", range(4))
@pytest.mark.parametrize("points", [COMPLETE, WITH_GAPS])
def test_references_follow_their_points_after_a_removal(points, removed_index, is_computed):
    settings = {"start": f"{points.get_name(1)},{points.get_name(2)}", "first_point": points.get_name(2)}
    document = find_mode("compare").create_document(points, settings)
    traces = Timeline.from_document(document).traces if is_computed else ()
    edited = document.replace_points(points.remove_points(np.array([removed_index])), traces)
    result = Timeline.from_document(edited).summary()
    assert result["kmeans"]["centroids_by_round"][0] == [[1, 0], [8, 8]]
    first_visited = edited.points.values[result["dbscan"]["visit_order"][0]]
    assert first_visited.tolist() == ([0, 0] if removed_index == 2 else [8, 8])
