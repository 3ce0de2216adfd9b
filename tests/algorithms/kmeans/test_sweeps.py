import pytest
from sklearn.metrics import silhouette_score

from tests.algorithms.kmeans.examples import EIGHT_POINTS, compute_trace, make_blobs
from visualizer.algorithms.common import scores
from visualizer.algorithms.kmeans import ALGORITHM
from visualizer.core.formatting import format_number
from visualizer.core.progress import ignore_progress

CHOOSING_K, RESTARTS = ALGORITHM.sweeps


def build_reports(sweep, trace):
    return [sweep.build_report(results, trace) for results in sweep.compute_results(trace, ignore_progress)]


@pytest.mark.parametrize("start", ["A1,A4,A7", "hand"])
def test_picking_k_selects_measured_run(start):
    reports = build_reports(CHOOSING_K, compute_trace(EIGHT_POINTS, start=start))
    assert len(reports) == len(EIGHT_POINTS)
    sse_chart, silhouette_chart = reports[-1].charts
    change = sse_chart.on_pick(4.2, 0)
    selected = compute_trace(EIGHT_POINTS, **change.values)
    assert (selected.result.k, change.step) == (4, selected.last_step)
    assert dict(sse_chart.marks[-1].coordinates)[4] == selected.get_results()["sse"]
    assert dict(silhouette_chart.marks[-1].coordinates)[4] == pytest.approx(
        silhouette_score(EIGHT_POINTS.values, selected.labels)
    )


def test_k_sweep_reports_sampling(monkeypatch):
    monkeypatch.setattr(scores, "SILHOUETTE_SAMPLE", 50)
    assert "sample" not in build_reports(CHOOSING_K, compute_trace(make_blobs(50)))[-1].note
    assert "sample" in build_reports(CHOOSING_K, compute_trace(make_blobs(51)))[-1].note


def test_each_restart_reproduces_sse_in_its_label():
    values = make_blobs(100)
    report = build_reports(RESTARTS, compute_trace(values, k=6))[-1]
    sse_values = [compute_trace(values, **action.change.values).get_results()["sse"] for action in report.actions]
    assert len(sse_values) == 10
    for action, sse in zip(report.actions, sse_values, strict=True):
        assert format_number(sse) in action.label
        assert ("lowest" in action.label) == (sse == min(sse_values))
    assert "local minimum" in report.note
