import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tests.algorithms.test_contract import check_frame
from visualizer.algorithms.optics import ALGORITHM
from visualizer.core.point_set import PointSet
from visualizer.model.exercise import DeterministicRandom
from visualizer.model.frame import View
from visualizer.model.marks import Bars, CachedLayer, Discs, Markers, Segments

LINE = PointSet.from_rows([1, 2, 4, 12, 14, 17], "ABCDEF")


@pytest.fixture
def trace():
    return ALGORITHM.run(LINE, {"min_samples": 3, "eps": 5})


def find_marks(marks, mark_type):
    for mark in marks:
        if isinstance(mark, CachedLayer):
            yield from find_marks(mark.build_marks(), mark_type)
        elif isinstance(mark, mark_type):
            yield mark


def get_texts(table):
    return [[cell.text for cell in table.get_row(index).cells] for index in range(table.row_count)]


def test_narration_reports_updates_and_ties(trace):
    first, second = (trace.get_narration(step, View()) for step in (1, 2))
    assert "Points B and C tie for the lowest reachability, 3. Point B is next" in first.body
    assert second.headline == "Point B has reachability 3"
    assert "Its core distance is 2. It lowers the reachabilities of points C, D, E and F." in second.body
    assert "update" in second.active_lines
    assert "update" not in trace.get_narration(6, View()).active_lines


def test_working_lists_core_distance_updates_and_seed_list(trace):
    core, updates, seeds = trace.get_calculation(4, View())
    assert get_texts(core) == [["D (itself)", "1", "0"], ["E", "2", "2"], ["F", "3", "5"]]
    assert get_texts(updates) == [["E", "2", "5", "10", "yes"], ["F", "5", "5", "13", "yes"]]
    assert updates.get_row(0).cells[2].get_derivation() == "max(5, 2) = 5"
    assert get_texts(seeds) == [["E", "5", "D"], ["F", "5", "D"]]


def test_close_reachabilities_show_enough_digits():
    close = ALGORITHM.run(PointSet.from_rows([0, 1.000002, -1.000001]), {"min_samples": 2})
    assert [row[1] for row in get_texts(close.get_calculation(1, View())[-1])] == ["1.000001", "1.000002"]


def test_status_and_explanation_follow_the_step(trace):
    assert [trace.get_point_status(3, step) for step in (0, 1, 4)] == [
        "unvisited, reachability ∞ so far",
        "unvisited, reachability 11 so far",
        "in cluster 2, reachability 8",
    ]
    text = trace.explain_point(3, 7).text
    assert "max(3, 8) = 8" in text
    assert "core distance 5 is not, so it starts cluster 2" in text
    (arrow,) = find_marks(trace.get_scene(7, View(selection=(3,), shows_explanation=True)).foreground, Segments)
    assert (arrow.starts[0, 0], arrow.ends[0, 0]) == (4, 12)


@pytest.mark.parametrize("eps", [None, 0.4])
@pytest.mark.parametrize("step", [1, 127, 128, 129, 256, 257, 300, 301])
def test_each_point_is_drawn_once_and_each_visit_has_one_bar(step, eps):
    large = ALGORITHM.run(PointSet.from_rows(np.random.default_rng(0).normal(size=(300, 2))), {"eps": eps})
    frame, order = large.get_frame(step, View()), large.result.ordering.order
    drawn = np.vstack([mark.coordinates for mark in find_marks(frame.scene.points, Markers)])
    assert sorted(drawn.tolist()) == sorted(large.points.values.tolist())
    corners = np.vstack([bars.highs for bars in find_marks(frame.linked_plot.chart.marks, Bars)])
    heights = corners[corners[:, 0].argsort(), 1]
    assert heights.tolist() == [frame.linked_plot.chart.y.high, *large.result.reachability[order[1:step]]]
    assert np.isnan(frame.linked_plot.coordinates[:, 0]).sum() == max(300 - step, 0)


def test_circle_is_drawn_only_for_true_distances(trace):
    assert [disc.radius for disc in find_marks(trace.get_scene(4, View()).foreground, Discs)] == [5]
    matrix_trace = ALGORITHM.run(PointSet.from_distance_matrix(cdist(LINE.values, LINE.values)), {"min_samples": 3})
    check_frame(matrix_trace)
    assert not list(find_marks(matrix_trace.get_scene(4, View()).foreground, Discs))


@pytest.mark.parametrize(
    ("kind", "step", "answer", "mistake", "phrase"),
    [
        ("core-distance", 1, 3, 11, "itself is counted"),
        ("core-distance", 1, 3, 1, "nearest point"),
        ("reachability", 1, 3, 1, "distance alone"),
        ("reachability", 2, 2, 3, "replaces the current one"),
        ("reachability", 3, 8, 3, "That is the core distance"),
        ("next", 2, 0, 1, "first row"),
        ("next", 4, 0, 2, "Another reachability is lower"),
        ("cluster-count", 7, 2, 1, "below the line"),
    ],
)
def test_feedback_recognizes_the_mistake(trace, kind, step, answer, mistake, phrase):
    question = ALGORITHM.questions.kinds[kind](trace, step, View())
    assert (question.form.is_correct((answer,)), question.form.is_correct((mistake,))) == (True, False)
    assert phrase in question.get_feedback((mistake,)).reason


@pytest.mark.parametrize("number", range(20))
def test_exercise_has_two_clusters_and_one_noise_point(number):
    exercise = ALGORITHM.exercises.generate_exercise(DeterministicRandom(str(number)))
    summary = ALGORITHM.run(PointSet.from_rows(exercise.points), exercise.parameters).summary()
    assert (len(summary["cluster_sizes"]), summary["noise"]) == (2, 1)
    assert summary["ordering"] != sorted(summary["ordering"])


def test_worksheet_has_the_answers_only_in_its_solution(trace):
    _, visits, clusters = ALGORITHM.exercises.build_worksheet(trace, View()).tasks
    assert [cell.text for cell in visits.solution[0].rows[3]] == ["4", "D", "8", "E\xa05; F\xa05"]
    assert [cell.text for cell in visits.answer_area[0].rows[3]] == ["4", "", "", ""]
    assert [cell.text for cell in clusters.solution[0].rows[0][1:]] == list("111222")
