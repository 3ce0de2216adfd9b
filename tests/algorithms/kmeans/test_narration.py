import pytest

from tests.algorithms.kmeans.examples import EIGHT_POINTS, compute_trace, make_blobs
from visualizer.core.progress import ignore_progress
from visualizer.model.frame import View
from visualizer.model.reference import Verdict


def get_narration_text(trace, step):
    narration = trace.get_narration(step, View())
    return f"{narration.headline}. {narration.body}"


def test_narration_states_values_of_iteration():
    trace = compute_trace(EIGHT_POINTS, start="A1,A4,A7")
    assert get_narration_text(trace, 4).startswith("Iteration 2: 1 point changes cluster")
    assert get_narration_text(trace, 4).endswith("The SSE decreases from 37 to 29.")
    assert get_narration_text(trace, 8).startswith("Converged in iteration 4")
    assert [trace.get_step_name(step) for step in (2, 3)] == ["Assign the points", "Update the centroids"]


def test_narration_reports_tie():
    assert "Point 2 is equally near centroids 1 and 2" in get_narration_text(
        compute_trace([0.1, 0.4, 0.7], start="0.1;0.7"), 2
    )


def test_narration_reports_empty_cluster():
    assert "Centroid 3 has no points, so it stays" in get_narration_text(
        compute_trace([0, 1, 10, 13], start="0;11;100"), 3
    )
    assert "point 4" in get_narration_text(compute_trace([0, 1, 10, 13], start="0;11;100", empty="relocate"), 3)


@pytest.mark.parametrize(
    "trace",
    [
        compute_trace(make_blobs(2000) * 1e3 + 1e7, k=12),
        compute_trace(make_blobs(300, dimension=9), k=5, start="random", standardize=True, metric="manhattan"),
        compute_trace(make_blobs(300).round(), start=[[0, 0], [0, 0], [2, 0], [0, 2], [99, 99], [98, 98]]),
        compute_trace(make_blobs(300).round(), start=[[0, 0]] * 8, empty="relocate"),
        compute_trace([[3, 4]], k=1),
    ],
)
def test_narration_length_is_bounded(trace):
    for step in range(trace.last_step + 1):
        narration = trace.get_narration(step, View())
        assert 0 < len(narration.headline) <= 65
        assert 0 < len(narration.body) <= 230


def test_point_explanation_gives_distances_and_last_change():
    explanation = compute_trace(EIGHT_POINTS, start="A1,A4,A7").explain_point(7, 6)
    assert explanation.text == (
        "Point A8 is in cluster 1. In iteration 3 it was 1.118 from centroid 1, and 4.507 from the next nearest, "
        "centroid 2. It left cluster 2 in iteration 2."
    )
    assert explanation.step == 4


@pytest.mark.parametrize(
    ("points", "parameters", "verdict", "expected_text"),
    [
        (EIGHT_POINTS, {"start": "A1,A4,A7"}, Verdict.IDENTICAL, "gives the same clusters, with SSE 14.33"),
        (EIGHT_POINTS, {"metric": "manhattan"}, Verdict.SKIPPED, "no Manhattan distance"),
        (
            [0, 1, 10, 13],
            {"start": "0;11;100"},
            Verdict.DIFFERENT,
            "Its SSE is 0.5, and the SSE here is 5. Iteration 1 has an empty",
        ),
        ([0, 1, 10, 13], {"start": "0;11;100", "empty": "relocate"}, Verdict.IDENTICAL, "gives the same clusters"),
        ([0, 10], {"start": "0;0"}, Verdict.EQUIVALENT, "numbers them differently"),
        (EIGHT_POINTS.values * 1e-200, {"start": "1,4,7"}, Verdict.IDENTICAL, "gives the same clusters"),
        ([10000.1, 10000.2, 10000.3], {"start": "10000.1;10000.3"}, Verdict.DIFFERENT, "Iteration 1 has a tie"),
    ],
)
def test_reference_check_gives_verdict_and_causes(points, parameters, verdict, expected_text):
    check = compute_trace(points, **parameters).compare_with_reference(ignore_progress)
    assert check.verdict is verdict
    assert expected_text in str(check)
    assert str(check.summary or check).startswith("scikit-learn")


def test_manhattan_distance_can_increase_sse_and_cycle():
    rows = [[0, 0, 0], [0, 0, 0], [2, 0, 0], [0, 6, 0], [0, 0, 5]]
    trace = compute_trace(rows, start=rows[:2], metric="manhattan")
    assert "The SSE increases from 52 to 65" in get_narration_text(trace, 4)
    assert "an earlier assignment is repeated" in get_narration_text(trace, trace.last_step)
    assert (trace.last_step, trace.get_results()["converged"]) == (6, False)
