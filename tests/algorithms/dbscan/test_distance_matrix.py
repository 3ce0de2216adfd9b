"""DBSCAN on a distance matrix, from the run to its exports."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import silhouette_score

import visualizer
from tests.export.test_script import check_script_output
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.core.errors import InputError, InputWarning
from visualizer.core.point_set import PointSet
from visualizer.core.progress import ignore_progress
from visualizer.document.comparison import compare_traces
from visualizer.document.document import Document
from visualizer.document.loading import LoadRequest
from visualizer.document.timeline import Timeline
from visualizer.export.options import ExportOptions
from visualizer.export.writers import export_document
from visualizer.model.frame import View
from visualizer.model.marks import CachedLayer, Discs, DiscUnion
from visualizer.model.reference import Verdict
from visualizer.teaching.worksheets import build_worksheets

DBSCAN = ALGORITHMS["dbscan"]


def make_coordinates(seed, count=40):
    return np.random.default_rng(seed).integers(0, 12, (count, 3)).astype(float)


def iter_marks(marks):
    for mark in marks:
        yield from iter_marks(mark.build_marks()) if isinstance(mark, CachedLayer) else [mark]


@pytest.mark.parametrize("seed", range(8))
def test_matrix_gives_the_result_of_its_coordinates(seed):
    coordinates, values = make_coordinates(seed), {"min_samples": 3, "order": "shuffled", "eps": seed % 4 or None}
    expected = DBSCAN.run(PointSet.from_rows(coordinates), values)
    trace = DBSCAN.run(PointSet.from_distance_matrix(squareform(pdist(coordinates))), values)
    assert (trace.get_results(), trace.parameters) == (expected.get_results(), expected.parameters)
    assert trace.compare_with_reference(ignore_progress).verdict is not Verdict.SKIPPED


@pytest.mark.parametrize("method", ["queue", "definition"])
def test_scenes_have_no_circles_and_cannot_be_edited(method):
    trace = visualizer.trace(dataset="seven-towns", method=method).traces[0]
    assert trace.compare_with_reference(ignore_progress).verdict is Verdict.IDENTICAL
    for position in np.arange(0, trace.last_step + 0.1, 0.5):
        scene = trace.get_scene(position, View(selection=(1,), shows_explanation=True))
        marks = iter_marks(scene.background + scene.foreground)
        assert not any(isinstance(mark, Discs | DiscUnion) for mark in marks)
        assert (scene.to_data, scene.handles, "MDS" in scene.caption) == (None, (), True)


@pytest.mark.parametrize("matrix", [[[0]], np.zeros((3, 3)), 1e-300 * (1 - np.eye(3)), 1e100 * (1 - np.eye(3))])
def test_degenerate_matrix_gives_one_cluster(matrix):
    trace = DBSCAN.run(PointSet.from_distance_matrix(matrix), {"min_samples": len(matrix)})
    assert trace.labels.tolist() == [0] * len(matrix)


@pytest.mark.parametrize("count", [5, 320])
def test_mds_reproduces_planar_distances(count):
    distances = pdist(make_coordinates(0, count)[:, :2])
    assert np.allclose(pdist(PointSet.from_distance_matrix(squareform(distances)).values), distances, atol=1e-6)


@pytest.mark.parametrize("count", [10, 40])
def test_script_reproduces_the_result(tmp_path, count):
    matrix = squareform(pdist(make_coordinates(1, count)))
    run = visualizer.trace(matrix, eps=4, min_samples=3, order="shuffled")
    assert "precomputed" in check_script_output(run, tmp_path / "run.py")


def test_exported_table_opens_as_the_same_matrix(tmp_path):
    run = visualizer.trace(dataset="seven-towns")
    export_document(Document(run.points, run.runs), run, tmp_path / "towns.csv", ExportOptions())
    points = LoadRequest(source=tmp_path / "towns.csv").load_document().document.points
    assert (points.distance_matrix.tolist(), points.names) == (run.points.distance_matrix.tolist(), run.points.names)


def test_worksheet_and_scores_use_the_matrix():
    document = LoadRequest(left="dbscan", right="dbscan", algorithm="compare", dataset="seven-towns").load_document()
    timeline = Timeline.from_document(document.document)
    table = build_worksheets(document.document, timeline)[0].points_table
    assert (table.header[1:], [cell.text for cell in table.rows[0][:4]]) == (tuple("ABCDEFG"), ["A", "0", "2", "5"])
    matrix, labels = timeline.points.distance_matrix[:6, :6], timeline.traces[0].labels[:6]
    *_, comparison = compare_traces(timeline.traces, ignore_progress)
    assert comparison.sides[0][2].value == f"{silhouette_score(matrix, labels, metric='precomputed'):.2f}"


def test_options_that_need_coordinates_are_reported():
    with pytest.warns(InputWarning, match="metric and standardize do not apply"):
        run = visualizer.trace(dataset="seven-towns", metric="manhattan", standardize=True)
    assert run.summary()["parameters"].keys().isdisjoint({"metric", "standardize"})
    with pytest.raises(InputError, match="kmedoids"):
        visualizer.trace(algorithm="kmeans", dataset="seven-towns")
    with pytest.raises(InputError, match="--columns"):
        visualizer.trace(dataset="seven-towns", columns="1")


def test_sweeps_and_questions_use_the_matrix():
    trace = visualizer.trace(dataset="seven-towns").traces[0]
    curve, sweep = (list(sweep.compute_results(trace, ignore_progress))[-1] for sweep in DBSCAN.sweeps)
    assert curve.distances.tolist() == [3, 5, 5, 6, 8, 9, 19]
    assert (sweep.noise_fractions[0], sweep.noise_fractions[-1], max(sweep.cluster_counts)) == (1, 0, 2)
    questions = {kind: ask(trace, 4, View()) for kind, ask in DBSCAN.questions.kinds.items()}
    assert "Point E\n4 away" in questions["neighbors"].form.texts
    assert "Point F is 9 away." in questions["count"].given
