import json

import numpy as np
import pandas as pd
import pytest

import visualizer
from visualizer.cli.main import main
from visualizer.document.loading import LoadRequest
from visualizer.document.timeline import Timeline


@pytest.fixture
def run_json(capsys):
    def run_command(*arguments):
        status = main([*map(str, arguments), "--json"])
        output = capsys.readouterr()
        return output.err if status else json.loads(output.out)

    return run_command


def write_table(directory, text):
    (directory / "table.csv").write_text(text)
    return directory / "table.csv"


@pytest.mark.parametrize("labels", ["b,b,-1,a", "1 1 -1 2", "[0, 0, -1, 7]", "2;2;;10", [3.0, 3.0, np.nan, 4.0]])
def test_typed_labels_are_numbers_or_strings_with_noise(labels):
    assert visualizer.trace([0, 1, 5, 9], "evaluate", labels=labels).summary()["labels"] == [0, 0, -1, 1]


@pytest.mark.parametrize("options", [[], ["--labels", "cluster", "--classes", "class"]])
@pytest.mark.parametrize("rows", ["1,1 1,1 3,1 2,2 2,2 2,2 3,3 3,3 3,3", "p,a p,a r,a q,b q,b q,b r,c r,c r,c"])
def test_table_without_features_is_scored_and_saved(run_json, tmp_path, rows, options):
    path = write_table(tmp_path, "\n".join(["cluster,class", *rows.split()]))
    result = run_json("evaluate", path, *options, "--export", tmp_path / "demo.steps")
    assert (result["rand"], result["silhouette"], result["columns"]) == (pytest.approx(31 / 36), None, [])
    assert run_json(tmp_path / "demo.steps") == result
    assert "only labels" in run_json("kmeans", tmp_path / "demo.steps")


def test_named_columns_are_not_features(run_json, tmp_path):
    path = write_table(tmp_path, "x,found,truth\n0,5,1\n2,5,1\n10,7,1\n11,-1,2\n")
    result = run_json("evaluate", path, "--labels", "Found", "--classes", "truth")
    assert (result["columns"], result["silhouette_values"], result["purity"]) == (["x"], [0.8, 0.75, 0, None], 1)
    assert visualizer.trace(pd.read_csv(path), "evaluate", labels="found").summary()["columns"] == ["x", "truth"]


@pytest.mark.parametrize("algorithm", ["dbscan", "kmeans", "gmm", "optics", "evaluate"])
def test_exported_table_evaluates_directly(run_json, tmp_path, algorithm):
    clustering = run_json(algorithm, "--dataset", "iris", "--export", tmp_path / "result.csv")
    result = run_json("evaluate", tmp_path / "result.csv")
    assert (result["labels"], result["columns"]) == (clustering["labels"], clustering["columns"])
    assert result["parameters"]["classes"] == "species"


@pytest.mark.parametrize(
    ("labels", "expected"),
    [("1,2", "Labels: 2. Points: 9"), ("group", "Columns of labels: class and cluster"), ("x", "is a feature")],
)
def test_unusable_labels_are_refused(run_json, labels, expected):
    assert expected in run_json("evaluate", "--labels", labels)


@pytest.mark.parametrize(("dataset", "expected"), [("iris", "column “species”"), ("eight-points", "K-means made")])
def test_default_labels_are_stated(dataset, expected):
    assert expected in visualizer.trace(algorithm="evaluate", dataset=dataset).explain(1)


@pytest.mark.parametrize("labels", ["cluster", "1,1,1,1,2,2,3,3,3"])
def test_labels_follow_edits(labels):
    document = LoadRequest.from_options({"algorithm": "evaluate", "labels": labels}).load_document().document
    edited = document.points.remove_points(np.array([0, 4])).add_points(np.array([[5.0, 5.0]]))
    assert Timeline.from_document(document.replace_points(edited)).summary()["labels"] == [0, 0, 0, 1, 2, 2, 2, -1]


def test_exported_matrix_evaluates_directly(run_json, tmp_path):
    path = write_table(tmp_path, ",A,B,C,D\nA,0,1,6,5\nB,1,0,7,6\nC,6,7,0,3\nD,5,6,3,0\n")
    expected = run_json("evaluate", path, "--labels", "1,1,2,-1", "--export", tmp_path / "result.csv")
    assert run_json("evaluate", tmp_path / "result.csv")["silhouette_values"] == expected["silhouette_values"]
