import ast
import contextlib
import io
import runpy
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import visualizer
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.document.document import Document
from visualizer.export.options import ExportOptions
from visualizer.export.writers import export_document as export_to


@pytest.fixture(autouse=True)
def no_matplotlib(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)


def run_script(path):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        runpy.run_path(str(path))
    sections = []
    for key, _, value in (line.partition(": ") for line in output.getvalue().splitlines()):
        if value:
            sections[-1][key] = ast.literal_eval(value)
        else:
            sections.append({})
    return sections


def check_script_output(run, path):
    export_to(Document(run.points, run.runs), run, path, ExportOptions(force=True))
    for trace, printed in zip(run.traces, run_script(path), strict=True):
        assert len(printed) >= 4
        results = trace.get_results()
        results |= results.get("pca", {}) | results.get("kmeans", {})
        for key, value in printed.items():
            expected = results[key]
            assert value == expected if key == "roles" else np.allclose(value, expected, 1e-9, 1e-9), key
    return path.read_text("utf-8")


@pytest.mark.parametrize(
    ("algorithm", "options", "differs"),
    [
        ("dbscan", {"dataset": "two-moons"}, False),
        ("dbscan", {"dataset": "wine", "standardize": True, "eps": 7.1, "metric": "manhattan"}, False),
        ("dbscan", {"dataset": "iris", "eps": 0.41, "order": "shuffled", "first_point": "99"}, True),
        ("dbscan", {"X": [0.5, 0.8, 2], "eps": 0.3, "min_samples": 2}, True),
        ("dbscan", {"X": [1e-200, 2e-200, 9e-200], "eps": 2e-200, "min_samples": 2}, True),
        ("kmeans", {"dataset": "wine", "standardize": True, "seed": 4}, False),
        ("kmeans", {"dataset": "blobs", "start": "0,0;1,1;-1,0.5", "standardize": True}, False),
        ("kmeans", {"dataset": "blobs", "metric": "manhattan"}, True),
        ("kmeans", {"X": [0, 1, 2], "start": "0;2"}, True),
        ("kmeans", {"X": [0, 1, 5, 7], "start_labels": "1,2,2,2"}, False),
        ("pca", {"dataset": "iris", "divisor": "n", "components": 2}, True),
        ("pca", {"dataset": "wine", "standardize": True}, True),
        ("pca", {"X": [[1, 5, 2], [2, 5, 7], [4, 5, 4]], "standardize": True, "components": 2}, True),
        ("pca", {"X": [1, 2, 4]}, False),
        ("pca", {"X": [[1, 1], [-1, -1], [1, -1], [-1, 1]]}, True),
        ("pca-kmeans", {"dataset": "wine", "standardize": True}, True),
        ("compare", {}, False),
    ],
)
def test_script_prints_the_same_result(tmp_path, algorithm, options, differs):
    text = check_script_output(visualizer.trace(algorithm=algorithm, **options), tmp_path / "run.py")
    assert any(word in text for word in ("differ", "underflow")) == differs


grids = st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=4, max_size=14, unique=True)
metrics = st.sampled_from(["euclidean", "manhattan"])


@given(grids, metrics, st.integers(1, 5), st.sampled_from(["rows", "shuffled"]))
def test_dbscan_scripts_agree_at_exactly_eps(tmp_path, grid, metric, tenths, order):
    run = visualizer.trace(np.array(grid) / 10, eps=tenths / 10, min_samples=3, metric=metric, order=order)
    check_script_output(run, tmp_path / "run.py")


@given(grids, grids, metrics, st.sampled_from(["keep", "relocate"]), st.booleans())
def test_kmeans_scripts_agree_through_ties_and_empty_clusters(tmp_path, grid, start, metric, empty, scaled):
    assume(np.ptp(grid, axis=0).all())
    options = {"start": np.array(start[:3]) / 10, "metric": metric, "empty": empty, "standardize": scaled}
    check_script_output(visualizer.trace(np.array(grid) / 10, "kmeans", **options), tmp_path / "run.py")


def test_titles_stay_text(export, markup_document):
    found = runpy.run_path(str(export("run.py", markup_document)))
    assert found["title"] == visualizer.trace(markup_document).points.title


def test_many_points_go_in_a_table_that_replaces_no_other_file(export, tmp_path):
    (tmp_path / "run-points.csv").write_text("mine")
    for _ in range(2):
        path = export("run.py", "--generate", "two-moons", "--points", 400)
    assert (tmp_path / "run-points.csv").read_text() == "mine"
    assert {file.name for file in tmp_path.iterdir()} == {"run.py", "run-points.csv", "run-points-2.csv"}
    assert len(path.read_text("utf-8").splitlines()) < 50
    assert run_script(path)[0]["labels"] == visualizer.trace(generate="two-moons", points=400).summary()["labels"]


def test_algorithm_with_no_script_is_rejected(get_export_error, monkeypatch):
    monkeypatch.setitem(ALGORITHMS, "pca", replace(ALGORITHMS["pca"], build_script=None))
    assert "PCA cannot be exported as a script" in get_export_error("run.py", "pca", "--dataset", "wine")
