"""Saved parameters survive another algorithm or other columns, or a note says that they did not."""

import json
import shlex

import numpy as np
import pytest

from visualizer.cli.main import main
from visualizer.document.storage import read_document

VALUES = np.random.default_rng(0).integers(0, 20, size=(12, 3))


@pytest.fixture
def run_command(capsys, tmp_path, monkeypatch):
    """Return a function that runs a command line, and returns its JSON and its standard error."""
    monkeypatch.chdir(tmp_path)
    np.savetxt("table.csv", VALUES, fmt="%d", delimiter=",", header="x,y,z", comments="")

    def run_command(line):
        status = main([*shlex.split(line), "--json"])
        output = capsys.readouterr()
        assert status == 0, output.err
        return json.loads(output.out), output.err

    return run_command


@pytest.mark.parametrize(
    ("saved", "algorithm", "expected", "dropped"),
    [
        ("compare -k 5 --eps 4", "kmeans", {"k": 5}, "eps = 4"),
        ("compare -k 5 --eps 4", "dbscan", {"eps": 4}, "k = 5"),
        ("compare -k 2 --eps 4", "sparse", {"k": 2}, "eps = 4"),
        ("kmeans -k 5 --seed 7 --standardize", "pca-kmeans", {"k": 5, "seed": 7, "standardize": True}, ""),
        ("kmeans -k 5 --metric manhattan", "compare", {"k": 5, "metric": "manhattan"}, ""),
        ("kmeans -k 5 --metric manhattan", "dbscan", {"metric": "manhattan"}, "k = 5"),
        ("kmeans --start 1,2,3,4", "sparse", {"k": 4}, "start = 1,2,3,4"),
        ("pca-kmeans --components 1 --divisor n -k 2", "pca", {"components": 1, "divisor": "n"}, "k = 2"),
        ("pca --standardize", "kmeans", {"standardize": True}, ""),
    ],
)
def test_another_algorithm_takes_the_shared_parameters(run_command, saved, algorithm, expected, dropped):
    run_command(f"{saved} table.csv --export saved.steps")
    result, notes = run_command(f"{algorithm} saved.steps")
    assert expected.items() <= result["parameters"].items()
    assert dropped in notes if dropped else not notes


def test_run_of_the_same_algorithm_takes_precedence(run_command, tmp_path):
    run_command("compare table.csv --export saved.steps")
    content = json.loads((tmp_path / "saved.steps").read_text())
    content["runs"][0]["chosen"] = {"metric": "manhattan"}
    (tmp_path / "saved.steps").write_text(json.dumps(content))
    result, notes = run_command("kmeans saved.steps")
    assert result["parameters"]["metric"] == "euclidean"
    assert "metric = manhattan" in notes


def test_option_overrides_its_own_parameter_silently_and_others_with_a_note(run_command):
    run_command("kmeans table.csv --start 1,2 --export saved.steps")
    assert run_command("saved.steps --start 3,4")[1] == ""
    assert "start = 1,2 is not used with the given k" in run_command("saved.steps -k 4")[1]


@pytest.mark.parametrize("columns", ["x,y,z", "z,y,x", "x,y", "z"])
def test_columns_keep_the_parameters_step_and_view_options(run_command, tmp_path, columns):
    run_command("compare table.csv --eps 0.7 -k 4 --standardize --fractions --step 2 --export saved.steps")
    result, notes = run_command(f"saved.steps --columns {columns} --export selected.steps")
    assert {"eps": 0.7, "k": 4, "standardize": True}.items() <= result["parameters"].items()
    assert notes == "Wrote selected.steps.\n"
    document = read_document(tmp_path / "selected.steps")
    assert (document.position, document.view.right_options["fractions"]) == (2, True)


@pytest.mark.parametrize("source", ["--exercise 7", "--dataset eight-points"])
@pytest.mark.parametrize("column_indices", [[0, 1], [1, 0], [1]])
def test_columns_keep_the_k_and_start_of_an_exercise_or_dataset(run_command, source, column_indices):
    original, _ = run_command(f"kmeans {source}")
    result, _ = run_command(f"kmeans {source} --columns {','.join(str(i + 1) for i in column_indices)}")
    assert result["centroids_by_round"][0] == np.take(original["centroids_by_round"][0], column_indices, 1).tolist()


@pytest.mark.parametrize(
    ("start", "columns", "expected", "has_note"),
    [
        ("1,2,3;7,8,9", "z,x", [[3, 1], [9, 7]], True),
        ("1,2,3;7,8,9", "z,y,x", [[3, 2, 1], [9, 8, 7]], False),
        ("1.5,2.5,3.5", "x,y", [[1.5, 2.5]], True),
        ("1,4", "x,y", VALUES[[0, 3], :2].tolist(), False),
        ("1,4", "y", VALUES[[0, 3], 1:2].tolist(), True),
    ],
)
def test_initial_centroids_are_projected(run_command, start, columns, expected, has_note):
    run_command(f"kmeans table.csv --start '{start}' --export saved.steps")
    result, notes = run_command(f"saved.steps --columns {columns}")
    assert result["centroids_by_round"][0] == expected
    assert ("projected" in notes) == has_note


def test_value_that_cannot_apply_to_the_columns_gets_a_note(run_command):
    run_command("pca table.csv --components 3 --export saved.steps")
    assert "components = 3 does not apply" in run_command("saved.steps --columns x,y")[1]
    result, notes = run_command("--dataset wine --columns 1,2")
    assert "eps = 40 does not apply" in notes
    assert result["parameters"]["eps"] < 2
