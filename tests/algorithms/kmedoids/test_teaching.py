"""The scenes, text, questions and worksheets of k-medoids."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tests.algorithms.test_contract import check_frame
from visualizer.algorithms.kmedoids import ALGORITHM
from visualizer.core.point_set import PointSet
from visualizer.model.exercise import POINT_NAMES, DeterministicRandom
from visualizer.model.frame import View
from visualizer.model.marks import Labels, LabelStyle, Markers, MarkerStyle, VoronoiRegions
from visualizer.model.worksheet import WorksheetTable

ROWS = [[2, 3], [7, 2], [1, 1], [8, 5], [3, 6], [9, 7]]
POINTS = PointSet.from_rows(ROWS, "ABCDEF")
MATRIX_POINTS = PointSet.from_distance_matrix(cdist(ROWS, ROWS, "cityblock"), "ABCDEF")


def run_example(points=POINTS, **parameters):
    return ALGORITHM.run(points, {"start": "D,E", "metric": "manhattan", **parameters})


def ask_question(kind, step, **parameters):
    return ALGORITHM.questions.kinds[kind](run_example(**parameters), step, View())


def get_medoid_coordinates(scene):
    markers = (m for m in scene.foreground if isinstance(m, Markers) and m.style is MarkerStyle.CENTROID)
    return np.vstack([marker.coordinates for marker in markers]).tolist()


def test_swap_table_spells_out_each_cost_and_marks_the_best():
    table = run_example().get_calculation(2, View())[0]
    assert table.header == ("Point", "Replaces D", "Replaces E")
    cells = {(row, column): table.get_row(row).cells[column] for row in range(6) for column in (1, 2)}
    assert [key for key, cell in cells.items() if cell.marked] == [(0, 2)]
    assert cells[0, 2].get_derivation() == "0 + 4 + 3 + 0 + 4 + 3 = 14"
    matrix = MATRIX_POINTS.distance_matrix
    for (row, column), cell in cells.items():
        assert cell.value == (None if row in (3, 4) else matrix[[row, 5 - column]].min(axis=0).sum())


def test_narration_shows_enough_digits_to_justify_a_swap():
    trace = ALGORITHM.run(PointSet.from_rows([0, 1000, 1000.001]), {"start": "3"})
    assert "from 1,000.002 to 1,000.001" in trace.get_narration(2, View()).body


def test_replaced_medoid_glides_to_its_new_point():
    start, middle, end = (get_medoid_coordinates(run_example().get_scene(p, View())) for p in (1, 1.35, 2))
    assert (start, end) == ([[8, 5], [3, 6]], [[8, 5], [2, 3]])
    assert np.allclose(middle, [[8, 5], [2.5, 4.5]])


def test_dragged_medoid_snaps_to_a_point_that_is_no_other_medoid():
    handle = run_example().get_scene(1, View()).handles[1]
    assert handle.on_drag(np.array([8.1, 5.4])).values["start"] == ("D", "F")


def test_menu_action_refers_to_the_right_point_when_names_repeat():
    points = PointSet.from_rows([0, 1, 5, 6], ["3", "A", "A", "B"])
    action = ALGORITHM.run(points, {"start": "A,B"}).get_point_actions(2, 1)[1]
    assert ALGORITHM.run(points, action.change.values).get_results()["medoids_by_iteration"][0] == [1, 2]


@pytest.mark.parametrize("method", ["pam", "alternate"])
def test_matrix_scenes_have_no_regions(method):
    check_frame(trace := run_example(MATRIX_POINTS, method=method))
    for run, has_regions in ((trace, False), (run_example(method=method), True)):
        assert any(isinstance(mark, VoronoiRegions) for mark in run.get_scene(1, View()).background) is has_regions


def test_explanation_states_and_draws_the_distances():
    trace = run_example()
    assert (
        "adds 4 to the cost: its distance to medoid D. The nearest other medoid, A, is 6"
        in trace.explain_point(1, 2).text
    )
    assert (trace.get_point_status(0, 2), trace.explain_point(0, 3).step) == ("medoid of cluster 2", 2)
    scene = trace.get_scene(2, View(selection=(1,), shows_explanation=True))
    labels = {mark.style: mark.texts for mark in scene.foreground if isinstance(mark, Labels)}
    assert (labels[LabelStyle.BADGE], labels[LabelStyle.MUTED_BADGE]) == (("4",), ("6",))


def test_cost_chart_begins_at_iteration_zero():
    (chart,) = run_example().get_charts(2.5, View())
    assert chart.marks[0].coordinates.tolist() == [[0, 18], [1, 14]]
    assert chart.on_pick(1, 0).step == 2


@pytest.mark.parametrize(("response", "reason"), [(90, "squared"), (3, "mean"), (64, "every medoid"), (17, "Add one")])
def test_cost_feedback_recognizes_mistakes(response, reason):
    question = ask_question("cost", 1)
    assert question.form.is_correct((18,))
    assert not question.form.is_correct((response,))
    assert reason in question.get_feedback((response,)).reason


def test_swap_question_distinguishes_the_best_swap_from_stopping():
    question = ask_question("swap", 2)
    assert question.form.texts[question.form.answer[0]] == "A replaces E · cost 14"
    assert "stops only when" in question.get_feedback((4,)).reason
    last = ask_question("swap", 3)
    assert last.form.texts[last.form.answer[0]] == "It stops"
    assert "does not lower" in last.get_feedback((0,)).reason


def test_medoid_question_recognizes_keeping_the_current_medoid():
    question = ask_question("medoid", 2, method="alternate")
    assert question.form.texts[question.form.answer[0]] == "Point A"
    assert "current medoid" in question.get_feedback((question.form.texts.index("Point E"),)).reason


def test_nearest_question_recognizes_the_previous_cluster():
    question = ask_question("nearest", 2, start="A,C")
    assert "was its cluster" in question.get_feedback((1 - question.form.answer[0],)).reason


@pytest.mark.parametrize("number", range(12))
def test_exercise_needs_a_swap_and_has_no_tie(number):
    exercise = ALGORITHM.exercises.generate_exercise(DeterministicRandom(f"kmedoids/{number}"))
    trace = ALGORITHM.run(PointSet.from_rows(exercise.points, POINT_NAMES[:6]), exercise.parameters)
    assert len(trace.get_results()["cost_by_iteration"]) in (2, 3)
    assert not any("tie" in trace.explain(step) for step in range(trace.last_step + 1))
    assert len(list(ALGORITHM.questions.build_practice(trace, View()))) == trace.last_step


@pytest.mark.parametrize("points", [POINTS, MATRIX_POINTS])
@pytest.mark.parametrize("parameters", [{}, {"method": "alternate"}, {"start": "build", "k": 2}])
def test_worksheet_has_blank_tables_and_the_final_clusters(points, parameters):
    tasks = ALGORITHM.exercises.build_worksheet(run_example(points, **parameters), View()).tasks
    blanks = [item for task in tasks for item in task.answer_area if isinstance(item, WorksheetTable)]
    assert {cell.text for table in blanks for row in table.rows for cell in row[1:]} == {""}
    _, answers, cost = tasks[-1].solution
    assert {(row[1].text, row[2].text) for row in answers.rows} == {("D", "B, D, F"), ("A", "A, C, E")}
    assert cost.text.endswith("= 14")
