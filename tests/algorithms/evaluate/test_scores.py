from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import metrics

import visualizer
from tests.export.test_script import no_matplotlib, run_script  # noqa: F401
from visualizer.algorithms.evaluate import ALGORITHM
from visualizer.core.point_set import PointSet
from visualizer.core.progress import ignore_progress
from visualizer.document.document import Document
from visualizer.document.run_config import RunConfig
from visualizer.document.timeline import Timeline
from visualizer.export.options import ExportOptions
from visualizer.export.writers import export_document
from visualizer.model.frame import View
from visualizer.model.reference import Verdict

MATRIX = [[0, 0.1, 0.65, 0.55], [0.1, 0, 0.7, 0.6], [0.65, 0.7, 0, 0.3], [0.55, 0.6, 0.3, 0]]


def evaluate_rows(rows, **options):
    return visualizer.trace(rows, "evaluate", **options).traces[0]


def test_distance_matrix_has_silhouettes_but_no_centroids():
    summary = ALGORITHM.run(PointSet.from_distance_matrix(MATRIX), {"labels": "1,1,2,2"}).summary()
    assert summary["silhouette_values"] == pytest.approx([5 / 6, 11 / 13, 5 / 9, 11 / 23])
    assert (summary["simplified_silhouette"], summary["purity"]) == (None, None)


def test_cluster_of_one_scores_zero_but_one_when_simplified():
    result = evaluate_rows([0, 2, 10], labels="a,a,b").result
    assert result.silhouette.values.tolist() == [0.8, 0.75, 0]
    assert result.simplified.values.tolist() == [0.9, 0.875, 1]


def test_equal_means_give_exactly_zero_despite_rounding():
    assert evaluate_rows([0.2, 0.5, 0.8], labels="1,1,2").summary()["silhouette_values"][1] == 0


def test_tied_nearest_cluster_is_the_first_and_is_pointed_out():
    trace = evaluate_rows([[0.5, 0], [0.5, 0.1], [0.8, 0], [0.2, 0]], labels="1,1,2,3")
    assert trace.result.get_scores(0)[3] == 1
    assert "Another cluster is as near" in trace.explain(2)


@pytest.mark.parametrize("seed", range(12))
def test_scores_match_sklearn_and_the_definitions(seed):
    random, (metric, scipy_metric) = (
        np.random.default_rng(seed),
        [("euclidean",) * 2, ("manhattan", "cityblock")][seed % 2],
    )
    rows, (labels, classes) = random.normal(size=(40, 1 + seed % 4)), random.integers(-1, 4, (2, 40))
    trace = evaluate_rows(rows, labels=labels, classes=classes, metric=metric)
    summary, is_scored = trace.summary(), labels >= 0
    values = np.array(summary["silhouette_values"], dtype=float)
    assert np.isnan(values[~is_scored]).all()
    assert values[is_scored] == pytest.approx(
        metrics.silhouette_samples(rows[is_scored], labels[is_scored], metric=metric)
    )
    distances = cdist(rows[is_scored], [rows[labels == label].mean(axis=0) for label in range(4)], scipy_metric)
    is_own = labels[is_scored, None] == np.arange(4)
    a, b = distances[is_own], distances[~is_own].reshape(-1, 3).min(axis=1)
    assert summary["simplified_silhouette"] == pytest.approx(np.mean((b - a) / np.maximum(a, b)))
    labels, classes = labels[classes >= 0], classes[classes >= 0]
    same_cluster, same_class = labels[:, None] == labels, classes[:, None] == classes
    pairs = [(same_cluster[pair], same_class[pair]) for pair in combinations(range(len(labels)), 2)]
    expected = {
        "rand": metrics.rand_score(classes, labels),
        "adjusted_rand": metrics.adjusted_rand_score(classes, labels),
        "jaccard": sum(map(all, pairs)) / sum(map(any, pairs)),
        "purity": sum(np.bincount(classes[labels == label]).max() for label in set(labels)) / len(labels),
        "bcubed_precision": np.mean((same_cluster & same_class).sum(axis=1) / same_cluster.sum(axis=1)),
        "bcubed_recall": np.mean((same_cluster & same_class).sum(axis=1) / same_class.sum(axis=1)),
    }
    assert {key: summary[key] for key in expected} == pytest.approx(expected)
    assert trace.compare_with_reference(ignore_progress).verdict is Verdict.IDENTICAL


def test_many_features_far_from_the_origin_match_sklearn_at_the_origin():
    rows, labels = np.random.default_rng(0).normal(size=(600, 700)), np.arange(600) % 3
    actual = evaluate_rows(rows + 1e7, labels=labels).summary()["silhouette"]
    assert actual == pytest.approx(metrics.silhouette_score(rows, labels), abs=1e-7)


def test_large_set_is_sampled_and_says_so():
    rows = np.random.default_rng(0).normal(size=(6000, 2))
    trace = evaluate_rows(rows, labels=rows[:, 0] > 0)
    assert sum(value is not None for value in trace.summary()["silhouette_values"]) == 5000
    assert trace.summary()["silhouette_sampled"]
    assert "sample of 5,000" in trace.explain(trace.last_step)
    assert "lowest silhouette" in trace.explain(4)


@pytest.mark.parametrize("labels", ["1,1,1", "-1,-1,-1", "1,2,3", "1,-1,2"])
@pytest.mark.parametrize("classes", [None, "a,a,a", "a,b,c", "a,-1,-1"])
def test_degenerate_groupings_have_every_step_and_a_worksheet(labels, classes):
    trace = evaluate_rows([0, 0, 5], labels=labels, classes=classes)
    for step in range(trace.last_step + 1):
        frame = trace.get_frame(max(step - 0.3, 0), View(selection=(1,), shows_explanation=True))
        assert (frame.linked_plot is None) == (trace.get_linked_plot(0, View()) is None)
        assert "nan" not in trace.explain(step)
        assert trace.explain_point(1, step).text
    assert trace.summary()["silhouette"] == (0 if labels in ("1,2,3", "1,-1,2") else None)
    assert ALGORITHM.exercises.build_worksheet(trace, View()).tasks


@pytest.mark.parametrize(
    "points", [PointSet.from_distance_matrix(MATRIX), PointSet.from_rows([[0, 1], [1, 3], [7, 2], [9, 9]])]
)
def test_script_prints_the_json_results(points, tmp_path):
    values = ALGORITHM.validate_parameters({"labels": "1,1,-1,2", "classes": "a,b,b,-1", "metric": "manhattan"})
    document = Document(points, (RunConfig(ALGORITHM, values),))
    timeline = Timeline.from_document(document)
    export_document(document, timeline, tmp_path / "run.py", ExportOptions())
    (printed,) = run_script(tmp_path / "run.py")
    assert {"silhouette_values", "bcubed_recall"} <= printed.keys()
    for key, value in printed.items():
        assert value == pytest.approx(timeline.summary()[key]), key
