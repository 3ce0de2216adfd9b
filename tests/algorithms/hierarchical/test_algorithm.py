import ast
import runpy
import sys
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

from visualizer.algorithms.hierarchical import ALGORITHM
from visualizer.algorithms.hierarchical.algorithm import Linkage
from visualizer.core.errors import InputError
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Cancelled, ignore_progress
from visualizer.document.document import Document
from visualizer.document.run_config import RunConfig
from visualizer.document.timeline import Timeline
from visualizer.export.options import ExportOptions
from visualizer.export.writers import export_document
from visualizer.model.reference import Verdict

LINKAGES = [linkage.value for linkage in Linkage]
TRIANGLE = [[0, 0], [2, 0], [1, 1.8], [9, 0]]
GRID = [[x / 10 + 0.1, y / 10 + 0.7] for x, y in product(range(4), range(3))]


def run_rows(rows, **parameters):
    return ALGORITHM.run(PointSet.from_rows(rows), parameters)


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("shape", [(2, 1), (23, 3), (500, 2)])
def test_merges_equal_scipy_for_points_and_for_their_matrix(linkage, shape):
    rows = np.random.default_rng(0).normal(size=shape)
    expected = hierarchy.linkage(rows, linkage)
    for points in (PointSet.from_rows(rows), PointSet.from_distance_matrix(squareform(pdist(rows)))):
        trace = ALGORITHM.run(points, {"linkage": linkage})
        assert trace.summary()["children"] == expected[:, :2].tolist()
        assert trace.summary()["heights"] == pytest.approx(expected[:, 2])
        assert trace.compare_with_reference(ignore_progress).verdict is Verdict.IDENTICAL


def merge_exactly(rows, linkage):
    """Return the first rows of each merge, by the definition of `linkage` in exact arithmetic."""

    def measure_clusters(pair):
        a, b = (rows[cluster] for cluster in pair)
        if linkage in ("centroid", "ward"):
            scaled = int(((len(b) * a.sum(axis=0) - len(a) * b.sum(axis=0)) ** 2).sum())
            return Fraction(scaled, len(a) * len(b) * (len(a) + len(b) if linkage == "ward" else len(a) * len(b)))
        block = np.abs(a[:, None] - b).sum(axis=2)
        return {"single": block.min(), "complete": block.max(), "average": Fraction(int(block.sum()), block.size)}[
            linkage
        ]

    clusters, merges = [[row] for row in range(len(rows))], []
    while len(clusters) > 1:
        first, second = min(combinations(clusters, 2), key=measure_clusters)
        merges.append((first[0], second[0]))
        clusters.remove(second)
        first += second
    return merges


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "centroid", "ward"])
@given(rows=st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2, max_size=9))
def test_ties_go_to_the_first_rows_despite_rounding(linkage, rows):
    metric = "euclidean" if Linkage(linkage).is_squared else "manhattan"
    tree = run_rows((np.array(rows) + 37) / 10, linkage=linkage, metric=metric).result.tree
    assert [(merge.first, merge.second) for merge in tree.merges] == merge_exactly(np.array(rows), linkage)


@pytest.mark.parametrize("linkage", ["centroid", "complete"])
def test_threshold_cut_equals_fcluster(linkage):
    rows = np.random.default_rng(1).random((60, 4))
    for threshold in np.linspace(0.2, 0.7, 12):
        expected = hierarchy.fcluster(hierarchy.linkage(rows, linkage), threshold, "distance")
        assert adjusted_rand_score(expected, run_rows(rows, linkage=linkage, distance_threshold=threshold).labels) == 1


@pytest.mark.parametrize(
    ("rows", "parameters", "expected"),
    [
        ([0.5, 0.8, 2], {"linkage": "single", "distance_threshold": 0.3}, [0, 0, 1]),
        ([0.5, 0.8, 2], {"ward_height": "sse", "distance_threshold": 0.045}, [0, 0, 1]),
        ([9, 0, 20, 1, 10], {"linkage": "single"}, [0, 1, 2, 1, 0]),
        ([0.1, 0.4, 0.7, 1.0], {"linkage": "single"}, [0, 0, 0, 0]),
        ([3, 3, 3], {"k": 3}, [0, 1, 2]),
        (TRIANGLE, {"linkage": "centroid", "distance_threshold": 1.9}, [0, 1, 2, 3]),
    ],
)
def test_cut_labels(rows, parameters, expected):
    assert run_rows(rows, **parameters).labels.tolist() == expected


def test_sse_heights_add_up_to_the_total_sum_of_squares():
    rows = np.array(TRIANGLE)
    assert sum(run_rows(rows, ward_height="sse").summary()["heights"]) == pytest.approx(4 * rows.var(axis=0).sum())


def test_default_linkage_suits_the_distances():
    assert run_rows(TRIANGLE).parameters["linkage"] == "ward"
    assert run_rows(TRIANGLE, metric="manhattan").parameters["linkage"] == "average"
    assert ALGORITHM.run(PointSet.from_distance_matrix(squareform([1, 2, 3])), {}).parameters["linkage"] == "average"


@pytest.mark.parametrize(
    ("rows", "parameters", "message"),
    [
        (range(10_001), {}, "limit of 10,000 points, and there are 10,001"),
        (TRIANGLE, {"k": 5}, "k = 5 is more than the number of points, 4"),
        (TRIANGLE, {"linkage": "ward", "metric": "manhattan"}, "needs Euclidean distance"),
        (TRIANGLE, {"k": 2, "distance_threshold": 0}, "Set only one"),
        ([0, 1e-300, 1e100], {}, "too small to be squared"),
    ],
)
def test_invalid_input_is_refused(rows, parameters, message):
    with pytest.raises(InputError, match=message):
        run_rows(rows, **parameters)


def test_new_cut_reuses_the_merges_and_a_cancelled_run_stores_nothing():
    def cancel_run(fraction):
        raise Cancelled

    points = PointSet.from_rows(TRIANGLE)
    with pytest.raises(Cancelled):
        ALGORITHM.run(points, {}, cancel_run)
    assert ALGORITHM.run(points, {"k": 2}).labels.tolist() == [0, 0, 0, 1]
    assert ALGORITHM.run(points, {"distance_threshold": 0}, cancel_run).labels.tolist() == [0, 1, 2, 3]


def test_difference_from_scipy_is_traced_to_a_tie():
    check = run_rows([0.1, 0.4, 0.7, 1.0], linkage="complete").compare_with_reference(ignore_progress)
    assert check.verdict is Verdict.DIFFERENT
    assert "step 1, because it breaks a tie" in str(check)


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("rows", [GRID, TRIANGLE, [[1, 2]]], ids=["ties", "inversion", "one point"])
@pytest.mark.parametrize("is_matrix", [False, True])
def test_script_reproduces_the_json(linkage, rows, is_matrix, tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    matrix = squareform(pdist(rows)).round(3)
    points = PointSet.from_distance_matrix(matrix) if is_matrix and len(rows) > 2 else PointSet.from_rows(rows)
    parameters = {"linkage": linkage, "ward_height": "sse", "distance_threshold": 0.1 if rows is GRID else 2}
    document = Document(points, (RunConfig(ALGORITHM, parameters),))
    timeline = Timeline.from_document(document)
    export_document(document, timeline, tmp_path / "run.py", ExportOptions())
    runpy.run_path(str(tmp_path / "run.py"))
    printed = dict(line.split(": ") for line in capsys.readouterr().out.splitlines()[1:])
    for key, expected in timeline.traces[0].get_results().items():
        np.testing.assert_allclose(ast.literal_eval(printed[key]), expected, err_msg=key)
