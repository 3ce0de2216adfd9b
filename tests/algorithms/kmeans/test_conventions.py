"""`--empty drop`, farthest-first, and DBSCAN's list of first points."""

import runpy
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import visualizer
from visualizer.cli.main import main
from visualizer.model.frame import View

LINE = [2, 4, 10, 12, 3, 20, 30, 11, 25]


def run_exact_with_drop(values, centroids):
    history, previous = [centroids], None
    while True:
        nearest = [min(range(len(centroids)), key=lambda index: abs(value - centroids[index])) for value in values]
        if nearest == previous:
            return nearest, history
        kept = sorted(set(nearest))
        clusters = [[value for value, label in zip(values, nearest, strict=True) if label == index] for index in kept]
        centroids = [Fraction(sum(cluster), len(cluster)) for cluster in clusters]
        history.append(centroids)
        previous = [kept.index(label) for label in nearest]


@given(
    st.lists(st.integers(0, 30), min_size=5, max_size=12, unique=True),
    st.lists(st.integers(-9, 40), min_size=2, max_size=5),
)
def test_drop_matches_exact_arithmetic_and_every_step_is_consistent(values, start):
    run = visualizer.trace(values, "kmeans", start=[[value] for value in start], empty="drop")
    labels, history = run_exact_with_drop(values, start)
    summary, trace = run.summary(), run.traces[0]
    assert summary["labels"] == labels
    assert [np.ravel(each).tolist() for each in summary["centroids_by_round"]] == [
        pytest.approx(list(map(float, each))) for each in history
    ]
    for step in range(2, trace.last_step + 1):
        assert trace.get_frame(step - 0.5, View(selection=(0,), shows_explanation=True)).scene.points
        legend = trace.get_frame(step, View()).scene.legend
        assert len(legend) == len(history[(step - 1) // 2])
        numbers = [int(trace.get_point_status(point, step).split()[2].strip(",")) for point in range(len(values))]
        assert [entry.text for entry in legend] == [
            f"Cluster {n} · {numbers.count(n)}" for n in range(1, len(legend) + 1)
        ]
        assert trace.explain(step)


def test_drop_is_narrated_and_exported(qapp, tmp_path):
    options = {"start": "2;4;6;10", "empty": "drop"}
    run = visualizer.trace(LINE, "kmeans", **options)
    assert "Centroid 3 has no points, so it is removed" in run.explain(3)
    (table := tmp_path / "line.csv").write_text("\n".join(map(str, LINE)))
    arguments = ["kmeans", str(table), "--start", options["start"], "--empty", "drop", "--export"]
    assert main([*arguments, str(tmp_path / "run.py")]) == 0
    assert runpy.run_path(str(tmp_path / "run.py"))["labels"].tolist() == run.summary()["labels"]
    assert main([*arguments, str(tmp_path / "sheet.pdf"), "--worksheet"]) == 0


@pytest.mark.parametrize(("first_point", "expected"), [(2, [4, 30, 20]), ("7", [30, 2, 12])])
def test_farthest_first_takes_the_point_farthest_from_its_nearest_centroid(first_point, expected):
    run = visualizer.trace(LINE, "kmeans", k=3, start="farthest-first", first_point=first_point)
    assert np.ravel(run.summary()["centroids_by_round"][0]).tolist() == expected
    assert "farthest from its nearest centroid" in run.explain(2)
    assert run.get_step_name(3) == "Choose centroid 3"


def test_farthest_first_breaks_a_tie_by_row_despite_rounding():
    run = visualizer.trace([0.2, 0.5, 0.8], "kmeans", k=2, start="farthest-first", first_point=2)
    assert run.summary()["centroids_by_round"][0] == [[0.5], [0.2]]


def test_first_point_of_dbscan_does_not_change_kmeans_beside_it():
    plain, reordered = (
        visualizer.trace(LINE, "compare", **options).summary() for options in ({}, {"first_point": "3,1"})
    )
    assert reordered["kmeans"] == plain["kmeans"]
    assert reordered["parameters"]["first_point"] == "3,1"


@pytest.mark.parametrize("first_point", ["7, 3,4,1", [7, 3, 4, 1]])
def test_dbscan_takes_the_first_unvisited_point_of_the_list(first_point):
    summary = visualizer.trace(LINE, eps=1, min_samples=2, first_point=first_point).summary()
    assert summary["visit_order"] == [6, 2, 7, 3, 0, 4, 1, 5, 8]


def test_unknown_first_point_is_named():
    with pytest.raises(visualizer.InputError, match="“Z”"):
        visualizer.trace(LINE, first_point="1,Z")
