import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import visualizer
from tests.pseudo_locale import find_untranslated_tokens, use_pseudo_locale
from visualizer.algorithms.dbscan import ALGORITHM
from visualizer.core.point_set import PointSet
from visualizer.core.progress import ignore_progress
from visualizer.model.calculation import Table
from visualizer.model.frame import View
from visualizer.model.reference import Verdict

FIVE_POINTS = PointSet.from_rows([1, 2, 3, 10, 11], "ABCDE")
EIGHT_POINTS = PointSet.from_rows(
    [(2, 10), (2, 5), (8, 4), (5, 8), (7, 5), (6, 4), (1, 2), (4, 9)], [f"A{i}" for i in range(1, 9)]
)
SHARED_BORDER = [(-1, 0), (-1, 1), (-1, -1), (0, 0), (1, 0), (1, 1), (1, -1)]


def run_trace(points, eps, min_samples, **values):
    points = points if isinstance(points, PointSet) else PointSet.from_rows(points)
    return ALGORITHM.run(points, {"eps": eps, "min_samples": min_samples} | values)


def get_tables(trace, step):
    return [block for block in trace.get_calculation(step, View()) if isinstance(block, Table)]


def format_rows(table):
    return [" ".join(cell.text for cell in table.get_row(row).cells).strip() for row in range(table.row_count)]


@pytest.mark.parametrize("method", ["queue", "definition"])
def test_final_tables_match_textbook_example(method):
    trace = run_trace(FIVE_POINTS, 1.5, 2, method=method)
    clusters, every_point = map(format_rows, get_tables(trace, trace.last_step))
    assert clusters == ["1 {A, B, C} 3", "2 {D, E} 2"]
    assert every_point == [
        "A {A, B} 2 core",
        "B {A, B, C} 3 core",
        "C {B, C} 2 core",
        "D {D, E} 2 core",
        "E {D, E} 2 core",
    ]


def test_point_table_and_queue_reflect_current_step():
    trace = run_trace(EIGHT_POINTS, 2, 2)
    assert format_rows(get_tables(trace, 3)[-1])[:5] == [
        "A1 {A1} 1 noise",
        "A2 {A2} 1 noise",
        "A3 {A3, A5, A6} 3 core",
        "A4",
        "A5   queued",
    ]
    assert "Queue, front first: A5 and A6." in trace.explain(3)


def test_long_point_table_grows_in_visit_order():
    table = get_tables(run_trace(range(100), 1, 2), 2)[-1]
    assert format_rows(table) == ["1 {1, 2} 2 core", "2 {1, 2, 3} 3 core", "3   queued"]
    assert (table.current_row, table.find_row(50)) == (1, None)


def test_distance_table_lists_each_comparison():
    rows = [(3, 2.5), (3.3, 2.5), (3, 2.9), (2.8, 2.5), (3, 1.7)]
    trace = run_trace(PointSet.from_rows(rows, ["P", "P1", "P2", "P3", "P4"]), 0.5, 3)
    expected = ["P (itself) 0.0000 yes", "P3 0.2000 yes", "P1 0.3000 yes", "P2 0.4000 yes", "P4 0.8000 no"]
    assert format_rows(get_tables(trace, 1)[0]) == expected
    assert "4 ≥ 3" in trace.explain(1)


def test_distance_cell_has_formula():
    table = get_tables(run_trace(EIGHT_POINTS, 2, 2), 3)[0]
    assert table.get_row(table.find_row(4)).cells[1].get_derivation() == "√((8−7)² + (4−5)²) ≈ 1.414"


def test_distance_equal_to_irrational_eps_is_within():
    table = get_tables(run_trace(EIGHT_POINTS, "sqrt(10)", 2), 4)[0]
    assert (table.header[-1], format_rows(table)[1]) == ("≤ 3.162?", "A7 3.162 yes")


def test_long_distance_table_ends_with_nearest_non_neighbors():
    table = get_tables(run_trace(range(1000), 1.5, 2), 1)[0]
    assert format_rows(table)[1:] == ["2 1.000 yes", "3 2.000 no", "4 3.000 no", "5 4.000 no"]


@given(st.floats(1, 10), st.integers(-12, 12), st.integers(2, 16), st.sampled_from([-1, 0, 1]))
def test_comparison_follows_from_displayed_digits(mantissa, exponent, closeness, side):
    eps = mantissa * 10.0**exponent
    table = get_tables(run_trace([0, eps * (1 + side * 10.0**-closeness)], eps, 2), 1)[0]
    _, distance, verdict = (cell.text.replace(",", "").replace("−", "-") for cell in table.get_row(1).cells)
    limit = table.header[-1].strip("≤ ?").replace(",", "").replace("−", "-")
    assert (float(distance) <= float(limit)) == (verdict == "yes")


def test_narration_mentions_special_cases():
    assert "Point 1 changes from noise to border" in run_trace([0, 1, 1.5, 2], 1, 3).explain(2)
    shared = run_trace(SHARED_BORDER, 1, 4)
    assert "Point 4 stays in an earlier cluster" in shared.explain(5)
    assert "Cluster 2 has fewer than min_samples" in shared.explain(8)
    assert "Add more points" in run_trace([(3, 4)], 1, 3).explain(0)
    assert "same coordinates" in run_trace([(1, 1)] * 4, 1, 3).explain(0)
    assert "larger eps" in run_trace([0, 5, 9], 1, 2).explain(4)


@given(st.integers(0, 10**6), st.integers(2, 6), st.sampled_from(["queue", "definition"]))
def test_narration_stays_within_length_limits(seed, min_samples, method):
    trace = run_trace(np.random.default_rng(seed).random((60, 2)), 0.14, min_samples, method=method)
    for step in range(trace.last_step + 1):
        narration = trace.get_narration(step, View())
        assert len(narration.headline) <= 64
        assert len(narration.body) <= 230


def test_explanation_reveals_no_later_step():
    trace = run_trace([0, 1, 1.5, 2, 2.9], 1, 3)
    assert "needs 1 more" in trace.explain_point(0, 1).text
    assert "until step 2" in trace.explain_point(0, 2).text
    assert "not visited yet" in trace.explain_point(4, 2).text
    assert "2 → 4 → 5" in trace.explain_point(4, 6).text
    assert trace.explain_point(4, 6).step == trace.get_step_of_point(4) == 5
    assert [trace.get_point_status(3, step) for step in (1, 2, 4)] == [
        "unvisited",
        "queued, in cluster 1",
        "core, in cluster 1",
    ]


def test_definition_method_gives_same_results():
    assert (
        run_trace(EIGHT_POINTS, 2, 2, method="definition").get_results() == run_trace(EIGHT_POINTS, 2, 2).get_results()
    )


def test_start_here_action_resolves_duplicate_names():
    points = PointSet.from_rows([0, 5, 9], ["2", "2", "x"])
    for point in range(3):
        (action,) = run_trace(points, 1, 2).get_point_actions(point, 0)
        assert run_trace(points, 1, 2, **action.change.values).get_point_at_step(1) == point


def test_first_point_is_remapped_after_edit_or_reset_if_removed():
    trace = run_trace([0, 5, 9], 1, 2, first_point="3")
    without_first, without_last = (trace.points.remove_points(np.array([row])) for row in (0, 2))
    assert trace.get_changes_after_edit(without_first) == {"first_point": "2"}
    assert trace.get_changes_after_edit(without_last) == {"first_point": None}


@pytest.mark.parametrize(
    ("create_trace", "verdict", "expected_text"),
    [
        (lambda: run_trace(EIGHT_POINTS, 2, 2), Verdict.IDENTICAL, "same answer, label for label."),
        (lambda: run_trace(EIGHT_POINTS, 2, 2, first_point="A8"), Verdict.EQUIVALENT, "numbers them differently"),
        (lambda: run_trace(SHARED_BORDER, 1, 4, first_point=5), Verdict.DIFFERENT, "1 border point"),
        (lambda: run_trace([0.5, 0.8, *range(2, 20)], 0.3, 2), Verdict.DIFFERENT, "exactly eps"),
        (lambda: run_trace([1e9, 1e9 + 1, 1e9 + 3], 1.5, 2), Verdict.DIFFERENT, "kd_tree"),
        (lambda: run_trace(np.zeros(6000), 1, 5), Verdict.SKIPPED, "too much memory"),
    ],
)
def test_reference_check_gives_verdict_and_cause(create_trace, verdict, expected_text):
    check = create_trace().compare_with_reference(ignore_progress)
    assert check.verdict is verdict
    assert expected_text in str(check)


def test_last_step_lists_outliers_once():
    run = visualizer.trace(dataset="eight-points", eps=2, min_samples=2)
    assert "The 3 outliers are points A1, A2 and A7." in run.explain(run.last_step)
    assert "outliers" not in str(run.longest_trace.compare_with_reference(ignore_progress))


@pytest.mark.parametrize("method", ["queue", "definition"])
def test_all_text_is_translated(method):
    trace = run_trace([*SHARED_BORDER, (9, 9)], 1, 4, method=method, first_point="2")
    with use_pseudo_locale():
        texts = [str(line.text) for line in trace.pseudocode]
        for step in range(trace.last_step + 1):
            texts += trace.get_step_name(step), trace.explain(step)
            texts += (entry.text for entry in trace.get_scene(step, View()).legend)
            for point in range(len(trace.points)):
                texts += trace.get_point_status(point, step), trace.explain_point(point, step).text
    assert find_untranslated_tokens(" ".join(texts)) == set()
