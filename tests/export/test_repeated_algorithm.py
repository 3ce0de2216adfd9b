"""With one algorithm on both sides, every output says which side it describes."""

import csv
import json
import runpy
import sys

import pytest
from pypdf import PdfReader

import visualizer
from visualizer.cli.main import main

TITLES = ["DBSCAN (left)", "DBSCAN (right)"]


@pytest.fixture
def demo_path(tmp_path):
    runs = [{"algorithm": "dbscan", "chosen": {"eps": eps, "min_samples": 2}} for eps in (1.5, 9)]
    points = {"title": "Three points", "columns": [{"name": "x", "values": [1, 2, 8]}]}
    path = tmp_path / "pair.steps"
    path.write_text(json.dumps({"app": "cluster-steps", "format": 1, "runs": runs, "points": points}))
    return path


def test_json_has_the_parameters_of_both_sides(demo_path, capsys):
    assert main([str(demo_path), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["parameters"] == {side: result[side]["parameters"] for side in ("left", "right")}
    assert [parameters["eps"] for parameters in result["parameters"].values()] == [1.5, 9]


def test_different_algorithms_keep_flat_parameters_and_plain_titles():
    run = visualizer.trace([1, 2, 8], "compare", eps=1.5, k=2)
    assert run.summary()["parameters"].items() >= {"eps": 1.5, "k": 2}.items()
    assert run.explain(0).startswith("DBSCAN: ")


def test_explanation_names_each_side(demo_path):
    lines = visualizer.trace(demo_path).explain(1).splitlines()
    assert [line.partition(":")[0] for line in lines if line.startswith("DBSCAN")] == TITLES


def test_script_names_each_side(demo_path, export, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    runpy.run_path(str(export("run.py", demo_path)))
    lines = [line for line in capsys.readouterr().out.splitlines() if line.startswith(("DBSCAN", "labels"))]
    assert lines == [TITLES[0], "labels: [0, 0, -1]", TITLES[1], "labels: [0, 0, 0]"]


def test_table_names_each_side(demo_path, export):
    with export("run.csv", demo_path).open(encoding="utf-8-sig", newline="") as file:
        *_, last_row = csv.DictReader(file)
    assert (last_row["left role"], last_row["right role"]) == ("noise", "core")


@pytest.mark.parametrize("option", ["--worksheet", "--working"])
def test_pdf_names_each_side(demo_path, export, option):
    pages = PdfReader(export("run.pdf", demo_path, option)).pages
    text = "".join("".join(page.extract_text().split()) for page in pages)
    assert all(title.replace(" ", "") in text for title in TITLES)
