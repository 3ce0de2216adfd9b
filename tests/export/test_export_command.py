import json
import os
import subprocess
import sys

import pytest

import visualizer
from visualizer.cli.main import main
from visualizer.document.storage import read_document


def build_command(*arguments):
    return [sys.executable, "-m", "visualizer", *map(str, arguments)]


@pytest.mark.parametrize(
    ("name", "arguments", "reason"),
    [
        ("a.bmp", ["missing.csv"], "no known extension"),
        ("nowhere/a.png", ["missing.csv"], "no folder"),
        ("a.png", ["--steps", "1-3"], "one step"),
        ("a.png", ["--step", "999"], "not among the steps"),
        ("a.png", ["--size", "9x9"], "1280x720"),
        ("a.png", ["--working"], "only for .pdf"),
        ("a.csv", ["--steps", "1-3"], "whole run"),
        ("a.gif", ["--length", "5", "--speed", "2"], "one of them"),
        ("a.gif", ["--speed", "0.001"], "limit"),
        *(("a.gif", [f"--speed={x}"], "from 0.001 to 1000000") for x in ("1e300", "1e-320", 0, -1, "nan")),
        *(("a.gif", [f"--length={x}"], "from 1 to 600") for x in ("1e300", "1e-320", 0, -1, "inf", 601)),
        *(("a.gif", [f"--size={x}"], "180 to 4096") for x in ("1e300", "9" * 5000, 0, -1, 4097, "180x4096")),
        ("a.gif", ["--steps", "0-" + "9" * 5000], "not among the steps"),
        ("a.png", ["--step", "9" * 30], "not among the steps"),
        ("a.pdf", ["kmeans", "--start", "hand"], "needs clicks"),
    ],
)
def test_bad_request_is_rejected_with_its_reason(get_export_error, name, arguments, reason):
    assert reason in get_export_error(name, *arguments)


@pytest.mark.parametrize("arguments", [["--speed", 1000000], ["--length", 1]])
def test_maximum_speed_writes_an_animation(export, arguments):
    assert export("a.gif", "--size", "180x180", *arguments).read_bytes().startswith(b"GIF")


def test_table_that_was_read_is_never_overwritten(get_export_error, tmp_path):
    (tmp_path / "mine.csv").write_text("x,y\n1,2\n3,4\n")
    os.link(tmp_path / "mine.csv", tmp_path / "same.csv")
    for name in ("mine.csv", "same.csv"):
        assert "being read" in get_export_error(name, "dbscan", tmp_path / "mine.csv")


def test_mp4_without_its_extra_says_how_to_get_it(get_export_error, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    output = get_export_error("a.mp4")
    assert sys.executable in output  # a bare pip may belong to another Python
    assert output.endswith(" -m pip install av\n")


def test_explain_rejects_an_unfinished_run(capsys):
    assert main(["kmeans", "--start", "hand", "--explain"]) == 2
    out, err = capsys.readouterr()
    assert not out
    assert "needs clicks" in err


def test_demo_keeps_its_parameters_and_step(export):
    path = export("a.steps", "--eps", 0.7, "--step", 4)
    assert read_document(path).position == 4
    assert visualizer.trace(path).summary()["parameters"]["eps"] == 0.7


def test_export_needs_no_display_and_goes_with_json(tmp_path):
    environment = os.environ | {"QT_QPA_PLATFORM": "xcb", "DISPLAY": ""}
    done = subprocess.run(
        build_command("--json", "--export", tmp_path / "a.png"), env=environment, capture_output=True, check=True
    )
    assert json.loads(done.stdout)["algorithm"] == "dbscan"
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["a.gif", "a.mp4", "a.pdf", "a.png", "a.svg", "a.csv", "a.py"])
def test_write_failure_is_reported_and_preserves_the_old_file(get_export_error, tmp_path, name, monkeypatch):
    resource = pytest.importorskip("resource")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # a late import would cache half a module
    (tmp_path / name).write_text("old")
    brief = {"a.gif": ["--length", 1, "--size", 400], "a.mp4": ["--length", 1, "--size", 400]}
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))  # writes fail as on a full disk
    try:
        reason = get_export_error(name, "--force", "--step", 1, *brief.get(name, []))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "could not be written" in reason


def test_killed_export_leaves_no_file(tmp_path):
    (tmp_path / "a.gif").write_text("old")
    arguments = build_command("--length", 600, "--size", 1920, "--export", tmp_path / "a.gif")
    with subprocess.Popen(arguments, stderr=subprocess.PIPE) as process:
        output = b""
        while b"Exporting" not in output and process.poll() is None:  # Qt may speak of fonts first
            output += process.stderr.read1()
        assert process.poll() is None, output
        process.kill()
        process.stderr.read()  # on Windows, Python itself ends a moment after the launcher that was killed
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.gif", "old")]
