"""`export` and the text forms of the result of `visualizer.trace`."""

import pytest
from PIL import Image
from pypdf import PdfReader

import visualizer
from visualizer.cli.main import main
from visualizer.document.storage import read_document


@pytest.fixture(scope="module")
def result():
    return visualizer.trace(dataset="eight-points")


def test_repr_is_one_line(result):
    assert repr(result) == f"<TraceResult: dbscan, point_count=8, last_step={result.last_step}>"


@pytest.mark.parametrize("suffix", [".csv", ".py", ".steps"])
def test_data_formats_equal_those_of_the_command_line(result, tmp_path, suffix):
    (tmp_path / "expected").mkdir()
    assert main(["--dataset", "eight-points", "--export", str(tmp_path / "expected" / f"run{suffix}")]) == 0
    result.export(tmp_path / f"run{suffix}")
    assert (tmp_path / f"run{suffix}").read_bytes() == (tmp_path / "expected" / f"run{suffix}").read_bytes()


def test_keywords_reach_the_writers(result, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result.export("step.png", size=(400, 300), theme="dark", step=0, working=False)
    with Image.open("step.png") as image:
        assert image.size == (400, 300)
        assert image.convert("L").getpixel((0, 0)) < 64
    result.export("slides.pdf", steps="1-2")
    assert len(PdfReader("slides.pdf").pages) == 2
    result.export("run.steps", step=3)
    assert read_document(tmp_path / "run.steps").position == 3


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("a.xyz", {}, "no known extension"),
        ("absent/a.png", {}, "There is no folder"),
        ("a.png", {"colour": "red"}, "no option “colour”"),
        ("a.csv", {"size": "640x480"}, "size is only for"),
        ("a.png", {"size": (1, 1)}, "The size must be"),
        ("a.png", {"step": 999}, "not among the steps"),
        ("a.csv", {"steps": "1-2"}, "holds the whole run"),
        ("a.pdf", {"worksheet": True, "theme": "dark"}, "no effect on a worksheet"),
        ("a.csv", {"force": "no"}, "force must be True or False"),
    ],
)
def test_invalid_request_raises_and_writes_nothing(result, tmp_path, name, options, expected):
    with pytest.raises(visualizer.InputError, match=expected):
        result.export(tmp_path / name, **options)
    assert list(tmp_path.iterdir()) == []


def test_changed_file_is_replaced_only_with_force(result, tmp_path):
    (path := tmp_path / "homework.py").write_text("answer = 42\n")
    with pytest.raises(visualizer.InputError, match="already exists"):
        result.export(path)
    assert path.read_text() == "answer = 42\n"
    result.export(path, force=True)
    assert "DBSCAN" in path.read_text(encoding="utf-8")


def test_source_table_is_never_replaced_even_from_another_directory(tmp_path, monkeypatch):
    (path := tmp_path / "points.csv").write_text(content := "x,y\n1,2\n3,4\n5,7\n")
    monkeypatch.chdir(tmp_path)
    result = visualizer.trace("points.csv")
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(visualizer.InputError, match="the table that is being read"):
        result.export(path, force=True)
    assert path.read_text() == content
