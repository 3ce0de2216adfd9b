"""k-medoids against hand examples, and against the textbook loops in integer arithmetic."""

import ast
import runpy
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_score

from visualizer.algorithms.kmedoids import ALGORITHM
from visualizer.algorithms.kmedoids.algorithm import assign_points
from visualizer.algorithms.kmedoids.reference import verify_result
from visualizer.core.errors import InputError
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Cancelled, ignore_progress
from visualizer.document.document import Document
from visualizer.document.run_config import RunConfig
from visualizer.document.timeline import Timeline
from visualizer.export.options import ExportOptions
from visualizer.export.writers import export_document
from visualizer.model.reference import Verdict

GRID_POINTS = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1, max_size=12).map(np.array)
SIX_POINTS = [[2, 3], [7, 2], [1, 1], [8, 5], [3, 6], [9, 7]]
METHODS = ["pam", "alternate"]


def run_kmedoids(rows, **parameters):
    return ALGORITHM.run(PointSet.from_rows(rows), parameters)


def run_textbook(matrix, k, method):
    """Return the medoids by iteration and the final labels. `min` takes the first of equal values."""
    indices, medoids = range(len(matrix)), []

    def compute_cost(chosen):
        return matrix[chosen].min(axis=0).sum()

    for _ in range(k):
        medoids = min(([*medoids, p] for p in indices if p not in medoids), key=compute_cost)
    history = []
    while medoids not in history:
        history.append(medoids)
        labels = np.array([medoids.index(min(sorted(medoids), key=row.__getitem__)) for row in matrix])
        if method == "pam":
            others = [p for p in indices if p not in medoids]
            swaps = ([p if m == old else m for m in medoids] for p in others for old in sorted(medoids))
            medoids = min([medoids, *swaps], key=compute_cost)
        else:
            clusters = [np.flatnonzero(labels == cluster) for cluster in range(k)]
            medoids = [rows[matrix[np.ix_(rows, rows)].sum(axis=1).argmin()] for rows in clusters]
    return history, labels.tolist()


def test_pam_makes_the_best_swap_and_keeps_the_medoid_number():
    results = run_kmedoids(SIX_POINTS, start="4,5", metric="manhattan").get_results()
    assert results["medoids_by_iteration"] == [[3, 4], [3, 0]]
    assert results["cost_by_iteration"] == [18, 14]
    assert results["labels"] == [1, 0, 1, 0, 1, 0]


def test_alternate_gives_a_tie_to_the_first_row_even_against_the_current_medoid():
    trace = run_kmedoids([[0, -6], [4, 4], [0, 0], [-5, 2]], method="alternate", start=[4, 1], metric="manhattan")
    assert trace.get_results()["medoids"] == [1, 0]
    assert "A tie goes to the first row." in trace.explain(2)


@given(GRID_POINTS, st.integers(1, 4), st.sampled_from(METHODS), st.sampled_from([0, 1000]))
def test_decimal_points_and_their_matrix_agree_with_integer_arithmetic(rows, k, method, offset):
    assume(k <= len(np.unique(rows, axis=0)))
    matrix = cdist(rows, rows, "cityblock").astype(int)
    history, labels = run_textbook(matrix, k, method)
    for points in (PointSet.from_rows(rows / 10 + offset), PointSet.from_distance_matrix(matrix / 10)):
        trace = ALGORITHM.run(points, {"k": k, "method": method, "metric": "manhattan"})
        results = trace.get_results()
        assert (results["medoids_by_iteration"], results["labels"]) == (history, labels)
        assert results["cost_by_iteration"] == pytest.approx([matrix[m].min(axis=0).sum() / 10 for m in history])
        assert trace.compare_with_reference(ignore_progress).verdict is Verdict.IDENTICAL


@pytest.mark.parametrize("method", METHODS)
def test_run_over_several_blocks_agrees_with_the_textbook(method):
    rows = np.random.default_rng(0).normal(size=(300, 3))
    results = run_kmedoids(rows, k=4, method=method).get_results()
    assert (results["medoids_by_iteration"], results["labels"]) == run_textbook(cdist(rows, rows), 4, method)


@pytest.mark.parametrize("method", METHODS)
def test_check_rejects_medoids_that_have_not_converged(method):
    result = run_kmedoids([0, 1, 2, 10, 11, 12], k=2, method=method).result
    states = tuple(replace(state, clustering=assign_points(result.distances, (0, 3))) for state in result.states)
    assert verify_result(replace(result, states=states), ignore_progress).verdict is Verdict.DIFFERENT


def test_check_reports_the_swap_that_alternate_misses():
    trace = run_kmedoids([[0, 0], [0, 1], [9, 0], [9, 1]], method="alternate", start="1,2")
    assert "would lower the cost to 2." in str(trace.compare_with_reference(ignore_progress))


@pytest.mark.parametrize(
    ("rows", "parameters", "message"),
    [
        ([1, 1, 2], {"k": 3}, "only 2 distinct points"),
        ([1, 2, 3], {"start": "1,1"}, "twice"),
        ([1, 2, 3], {"start": "1,2.5"}, "no such point"),
        ([1, 2, 3], {"start": ","}, "start must be"),
        ([1, 2, 3], {"start": "1,2", "k": 3}, "k is 3"),
        (np.arange(10_001), {}, "10,000 points"),
    ],
)
def test_invalid_input_is_refused(rows, parameters, message):
    with pytest.raises(InputError, match=message):
        run_kmedoids(rows, **parameters)


def test_progress_increases_and_cancels_during_the_search():
    fractions = []

    def report_progress(fraction):
        fractions.append(fraction)
        if fraction > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        ALGORITHM.run(PointSet.from_rows(np.arange(600)), {}, report_progress)
    assert len(fractions) > 20
    assert fractions == sorted(fractions)


@pytest.mark.parametrize(("removed_index", "expected"), [(0, ("3", "4")), (3, "build")])
def test_initial_medoids_follow_their_points_when_a_row_is_removed(removed_index, expected):
    document = Document(PointSet.from_rows(SIX_POINTS), (RunConfig(ALGORITHM, {"start": "4,5"}),))
    points = document.points.remove_points(np.array([removed_index]))
    edited = document.replace_points(points, Timeline.from_document(document).traces)
    parameters = Timeline.from_document(edited).traces[0].parameters
    assert (parameters["k"], parameters["start"]) == (2, expected)


def test_k_sweep_uses_the_matrix():
    matrix = cdist(SIX_POINTS, SIX_POINTS, "cityblock")
    trace, (sweep,) = ALGORITHM.run(PointSet.from_distance_matrix(matrix), {}), ALGORITHM.sweeps
    *_, trials = sweep.compute_results(trace, ignore_progress)
    assert [trials[k][0].objective_value for k in (1, 2, 6)] == [matrix.sum(axis=1).min(), 14, 0]
    expected = silhouette_score(matrix, [1, 0, 1, 0, 1, 0], metric="precomputed")
    assert trials[2][1].score == pytest.approx(expected)
    assert sweep.build_report(trials, trace).charts[0].on_pick(2.2, 0).values == {"k": 2, "start": "build"}


@pytest.mark.parametrize("is_matrix", [False, True])
@pytest.mark.parametrize("parameters", [{}, {"start": "random"}, {"start": "1,2,3", "method": "alternate"}])
def test_script_reproduces_the_results(is_matrix, parameters, tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    rows = np.random.default_rng(1).integers(6, size=(14, 2)) / 10
    points = PointSet.from_distance_matrix(cdist(rows, rows)) if is_matrix else PointSet.from_rows(rows)
    document = Document(points, (RunConfig(ALGORITHM, parameters),))
    export_document(document, timeline := Timeline.from_document(document), tmp_path / "run.py", ExportOptions())
    runpy.run_path(str(tmp_path / "run.py"))
    printed = dict(line.split(": ") for line in capsys.readouterr().out.splitlines()[1:])
    for key in ("medoids", "labels", "cost"):
        assert ast.literal_eval(printed[key]) == pytest.approx(timeline.summary()[key])
