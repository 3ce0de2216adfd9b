"""Scenes, narration, working, questions and exercises."""

import numpy as np
import pytest

from visualizer.algorithms.lof import ALGORITHM
from visualizer.algorithms.lof.scene import OUTLIER_RING
from visualizer.core.point_set import PointSet
from visualizer.core.progress import ignore_progress
from visualizer.model.exercise import DeterministicRandom
from visualizer.model.frame import View
from visualizer.model.marks import Discs, LineStyle, Segments

POINTS = PointSet.from_rows([[1, 1], [2, 1], [1, 3], [3, 4], [8, 2]], names="ABCDE")
PARAMETERS = {"n_neighbors": 2, "metric": "manhattan"}


@pytest.fixture
def trace():
    return ALGORITHM.run(POINTS, PARAMETERS)


def find_marks(trace, step, mark_type):
    return [mark for mark in trace.get_scene(step, View()).background if isinstance(mark, mark_type)]


def test_each_circle_has_the_k_distance_of_its_point(trace):
    assert np.concatenate([discs.radius for discs in find_marks(trace, 5, Discs)]).tolist() == [2, 3, 3, 4, 7]


def test_replaced_distance_extends_to_the_circle_of_the_neighbor(trace):
    (replaced,) = (mark for mark in find_marks(trace, 6, Segments) if mark.style is LineStyle.THRESHOLD)
    assert (replaced.starts.tolist(), replaced.ends.tolist()) == ([[2, 1], [1, 3]], [[-1, 1], [1, 0]])


def test_ring_size_is_the_score(trace):
    (rings,) = (mark for mark in trace.get_scene(trace.last_step, View()).background if mark.style == OUTLIER_RING)
    assert (rings.coordinates.tolist(), rings.sizes.tolist()) == ([[8, 2]], [pytest.approx(2.4)])


def test_matrix_has_links_and_no_circles():
    trace = ALGORITHM.run(PointSet.from_distance_matrix([[0, 1, 5], [1, 0, 2], [5, 2, 0]]), {"n_neighbors": 1})
    assert all(find_marks(trace, step, Segments) for step in range(1, trace.last_step))
    assert not any(find_marks(trace, step, Discs) for step in range(trace.last_step + 1))


def test_text_gives_the_numbers_of_each_stage(trace):
    assert "tied at that distance" in trace.explain(3)
    assert "lrd(A) = 1 / ((3 + 3) / 2) ≈ 0.3333" in trace.explain(6)
    assert "LOF(E) = ((0.4 + 0.2857) / 2) / 0.1429 = 2.4" in trace.explain(15)
    assert trace.explain(16).startswith("The outlier is point E")
    statuses = [trace.get_point_status(4, step) for step in (4, 5, 15)]
    assert statuses == ["", "k-distance = 7", "outlier, k-distance = 7, lrd ≈ 0.1429, LOF = 2.4"]
    assert [trace.explain_point(4, step).step for step in (0, 10, 16)] == [5, 10, 15]


def test_verdict_follows_from_the_displayed_digits():
    trace = ALGORITHM.run(POINTS, PARAMETERS | {"threshold": 1.28332})
    assert "≈ 1.28333. That is above 1.28332" in trace.explain(14)


def test_large_set_has_one_step_for_each_stage_and_follows_the_selection():
    trace = ALGORITHM.run(PointSet.from_rows(np.random.default_rng(0).normal(size=(31, 2))), {})
    assert trace.last_step == 4
    assert "LOF(8) =" in trace.explain(3, View(selection=(7,)))


def test_sweep_counts_the_outliers_of_each_k(trace):
    (sweep,) = ALGORITHM.sweeps
    *_, entries = sweep.compute_results(trace, ignore_progress)
    runs = {k: ALGORITHM.run(POINTS, PARAMETERS | {"n_neighbors": k}) for k in range(1, 5)}
    curve = sweep.build_report(entries, trace).charts[1].marks[0]
    assert curve.coordinates.tolist() == [[k, run.is_outlier.sum()] for k, run in runs.items()]


@pytest.mark.parametrize(
    ("kind", "step", "answer", "mistake", "feedback"),
    [
        ("neighbors", 3, (0, 1, 3), (0, 1), "There is a tie"),
        ("neighbors", 3, (0, 1, 3), (0, 2), "not its own neighbour"),
        ("k-distance", 1, (2,), (1,), "counts the point itself"),
        ("reachability", 6, (3,), (1,), "true distance"),
        ("reachability", 6, (3,), (2,), "own k-distance"),
        ("density", 7, (0.4,), (2.5,), "mean distance"),
        ("density", 7, (0.4,), (0.5,), "true distances"),
        ("score", 15, (2.4,), (0.417,), "inverse"),
    ],
)
def test_feedback_recognizes_usual_mistakes(trace, kind, step, answer, mistake, feedback):
    question = ALGORITHM.questions.kinds[kind](trace, step, View())
    assert question.form.is_correct(answer)
    assert not question.form.is_correct(mistake)
    assert feedback in question.get_feedback(mistake).reason


@pytest.mark.parametrize("number", range(8))
def test_exercise_has_one_outlier_no_tie_and_a_full_practice(number):
    exercise = ALGORITHM.exercises.generate_exercise(DeterministicRandom(str(number)))
    trace = ALGORITHM.run(PointSet.from_rows(exercise.points), exercise.parameters)
    assert (len(trace.summary()["outliers"]), set(trace.summary()["neighbor_counts"])) == (1, {2})
    assert len({question.step for question in ALGORITHM.questions.build_practice(trace, View())}) == 5


def test_worksheet_has_the_scores_only_in_its_solution(trace):
    task = ALGORITHM.exercises.build_worksheet(trace, View()).tasks[2]
    assert [cell.text for cell in task.solution[0].get_column(2)] == ["1.1", "0.8333", "1.019", "1.283", "2.4"]
    assert {cell.text for cell in task.answer_area[0].get_column(2)} == {""}
