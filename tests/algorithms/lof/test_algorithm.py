"""The scores, against hand calculations, the definition and scikit-learn."""

import contextlib
import io
import json
import runpy
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.neighbors import LocalOutlierFactor

from visualizer.algorithms.lof import ALGORITHM, algorithm
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.core.errors import InputError
from visualizer.core.point_set import PointSet
from visualizer.core.progress import ignore_progress
from visualizer.document.comparison import compare_traces
from visualizer.document.document import Document
from visualizer.document.run_config import RunConfig
from visualizer.document.timeline import Timeline
from visualizer.export.options import ExportOptions
from visualizer.export.writers import export_document
from visualizer.model.reference import Verdict

FIVE_POINTS = [[1, 1], [2, 1], [1, 3], [3, 4], [8, 2]]


def run_lof(rows, **parameters):
    return ALGORITHM.run(rows if isinstance(rows, PointSet) else PointSet.from_rows(rows), parameters)


def compute_by_definition(matrix, k, score, extent):
    matrix = matrix + np.diag([np.inf] * len(matrix))
    k_distances = np.sort(matrix)[:, k - 1]
    is_neighbor = matrix <= k_distances[:, None]
    means = (np.maximum(matrix, k_distances) if score == "lof" else matrix).mean(axis=1, where=is_neighbor)
    densities = 1 / np.where(means > 0, means, 1e-10 * (extent or 1))
    factors = is_neighbor @ densities / is_neighbor.sum(axis=1) / densities
    return factors if score == "lof" else 1 / factors


def test_hand_example_counts_tied_neighbors():
    results = run_lof(FIVE_POINTS, n_neighbors=2, metric="manhattan").summary()
    assert results["k_distances"] == [2, 3, 3, 4, 7]
    assert results["neighbor_counts"] == [2, 2, 3, 2, 2]
    assert results["densities"] == pytest.approx([1 / 3, 2 / 5, 1 / 3, 2 / 7, 1 / 7])
    assert results["scores"] == pytest.approx([11 / 10, 5 / 6, 107 / 105, 77 / 60, 12 / 5])
    assert results["outliers"] == [4]


@given(
    rows=st.sampled_from([1, 2, 3, 10]).flatmap(
        lambda dimension: st.lists(st.tuples(*[st.integers(-2, 2)] * dimension), min_size=2, max_size=25)
    ),
    metric=st.sampled_from(["euclidean", "manhattan"]),
    score=st.sampled_from(["lof", "ard"]),
    data=st.data(),
)
def test_ties_and_duplicates_follow_the_definition(rows, metric, score, data):
    rows, k = np.array(rows, float), data.draw(st.integers(1, len(rows) - 1))
    matrix = cdist(rows, rows, metric.replace("manhattan", "cityblock"))
    # Tenths are inexact, so their ties need the tolerance.
    inputs = (rows / 10 + 0.7, np.ptp(rows, axis=0).max()), (PointSet.from_distance_matrix(matrix), matrix.max())
    for points, extent in inputs:
        trace = run_lof(points, n_neighbors=k, metric=metric, score=score)
        assert trace.summary()["scores"] == pytest.approx(
            compute_by_definition(matrix, k, score, extent), rel=1e-9, abs=0
        )
        distances = np.where(np.arange(len(rows)), matrix[0], np.inf)
        expected = distances.argsort(kind="stable")[: trace.summary()["neighbor_counts"][0]]
        assert trace.result.get_neighborhood(0).indices.tolist() == expected.tolist()


@pytest.mark.parametrize("dimension", [1, 2, 12])
def test_scores_without_ties_equal_sklearn(dimension):
    rows = np.random.default_rng(dimension).normal(size=(400, dimension))
    trace = run_lof(rows)
    assert trace.summary()["scores"] == pytest.approx(-LocalOutlierFactor().fit(rows).negative_outlier_factor_)
    assert trace.compare_with_reference(ignore_progress).verdict is Verdict.IDENTICAL
    assert run_lof(rows, score="ard").compare_with_reference(ignore_progress).verdict is Verdict.IDENTICAL


@pytest.mark.parametrize(
    ("rows", "verdict", "cause"),
    [
        (FIVE_POINTS, Verdict.DIFFERENT, "exactly k neighbours"),
        ([0, 1e-9, 3e-9, 1e-8], Verdict.DIFFERENT, "adds 1e-10"),
        ([0, 0, 0, 1], Verdict.SKIPPED, "duplicates"),
    ],
)
def test_reference_check_names_the_cause(rows, verdict, cause):
    check = run_lof(rows, n_neighbors=2, metric="manhattan").compare_with_reference(ignore_progress)
    assert (check.verdict, len(check.sentences)) == (verdict, 1 + (verdict is Verdict.DIFFERENT))
    assert cause in str(check)


def test_duplicates_are_searched_as_one_group():
    result = run_lof(np.ones((50_000, 2))).result
    assert [block.indices.size for block in result.search.iterate_blocks(20)] == [1]
    assert (set(result.scoring.scores), set(result.scoring.neighbor_counts)) == ({1}, {49_999})


def test_scores_are_unchanged_when_neighbors_are_not_stored(monkeypatch):
    rows = np.random.default_rng(0).integers(40, size=(900, 2))
    expected = run_lof(rows).summary()
    monkeypatch.setattr(algorithm, "MAX_STORED_ENTRIES", 5000)
    assert run_lof(rows).summary() == expected


def test_threshold_reuses_the_scores_and_excludes_an_equal_score():
    points = PointSet.from_rows(FIVE_POINTS)
    low, equal = (run_lof(points, n_neighbors=2, metric="manhattan", threshold=value) for value in (1.1, 2.4))
    assert low.result.scoring is equal.result.scoring
    assert (low.summary()["outliers"], equal.summary()["outliers"]) == ([3, 4], [])


@pytest.mark.parametrize(
    ("rows", "k", "message"),
    [([1], None, "at least two points"), ([1, 2, 3], 3, "n_neighbors is 3"), ([0, 1e-200, 1], 1, "too small")],
)
def test_invalid_input_is_refused(rows, k, message):
    with pytest.raises(InputError, match=message):
        run_lof(rows, n_neighbors=k)


def test_tiny_coordinates_give_the_same_scores():
    tiny, expected = (run_lof(np.array(FIVE_POINTS) * scale, n_neighbors=2).summary() for scale in (1e-300, 1))
    assert tiny["scores"] == pytest.approx(expected["scores"])


@pytest.mark.parametrize("score", ["lof", "ard"])
@pytest.mark.parametrize("is_matrix", [False, True])
def test_script_reproduces_the_scores(score, is_matrix, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    rows = np.array([*FIVE_POINTS, [1, 1], [1, 1], [3, 2]]) / 10
    points = PointSet.from_distance_matrix(cdist(rows, rows)) if is_matrix else PointSet.from_rows(rows)
    document = Document(points, (RunConfig(ALGORITHM, {"n_neighbors": 2, "score": score}),))
    timeline = Timeline.from_document(document)
    export_document(document, timeline, tmp_path / "run.py", ExportOptions())
    with contextlib.redirect_stdout(io.StringIO()) as output:
        runpy.run_path(str(tmp_path / "run.py"))
    printed = dict(line.split(": ") for line in output.getvalue().splitlines()[1:])
    for key in ("scores", "outliers"):
        assert json.loads(printed[key]) == pytest.approx(timeline.summary()[key])


def test_side_by_side_counts_shared_outliers():
    dbscan = ALGORITHMS["dbscan"].run(PointSet.from_rows(FIVE_POINTS), {"eps": 2, "min_samples": 2})
    *_, comparison = compare_traces((dbscan, run_lof(FIVE_POINTS, n_neighbors=2)), ignore_progress)
    assert [(side[1].title, side[1].value) for side in comparison.sides] == [("Outliers", "2"), ("Outliers", "1")]
    assert (comparison.agreement.title, comparison.agreement.value) == ("Shared outliers", "1")
