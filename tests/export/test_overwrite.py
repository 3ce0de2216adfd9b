import numpy as np
import pytest

from visualizer.cli.main import main
from visualizer.document.timeline import Timeline

PROTECTED_NAMES = ["mine.py", "mine.csv", "mine.steps", "MINE.PY"]


@pytest.mark.parametrize("name", PROTECTED_NAMES)
def test_users_file_is_rejected_before_the_input_is_read(get_export_error, export, tmp_path, name):
    (tmp_path / name).write_text("my work")
    assert "--force" in get_export_error(name, "missing.csv")
    assert export(name, "--force").read_bytes() == export(f"new-{name}").read_bytes()


@pytest.mark.parametrize("name", PROTECTED_NAMES)
def test_identical_content_succeeds_and_changed_content_is_rejected(get_export_error, export, name):
    content = export(name, "--eps", 1).read_bytes()
    assert export(name, "--eps", 1).read_bytes() == content
    assert "--force" in get_export_error(name, "--eps", 9)


@pytest.mark.parametrize("name", PROTECTED_NAMES)
def test_export_with_appended_or_removed_text_is_protected(get_export_error, export, name):
    path = export(name)
    content = path.read_bytes()
    for edited in (content + b"# my notes\n", content[:-1]):
        path.write_bytes(edited)
        assert "--force" in get_export_error(name)


def test_demo_does_not_replace_its_input_and_is_rejected_before_the_run(get_export_error, export, monkeypatch):
    path = export("c.steps", "pca")
    export("c.steps", path)
    monkeypatch.setattr(Timeline, "from_document", lambda *_: pytest.fail("the run was computed"))
    assert "--force" in get_export_error("c.steps", "pca", path, "--columns", "1")


def test_rejected_script_leaves_no_points_file(get_export_error, export):
    export("a.py", "--generate", "blobs")
    export("a.py", "--generate", "blobs")
    assert "--force" in get_export_error("a.py", "--generate", "circles")


def test_force_never_replaces_the_input_table(get_export_error, tmp_path):
    np.savetxt(tmp_path / "mine.csv", [[1, 2], [3, 5]], delimiter=",")
    assert "being read" in get_export_error("mine.csv", tmp_path / "mine.csv", "--force")


def test_picture_is_replaced_without_force(export, tmp_path):
    (tmp_path / "a.svg").write_text("old")
    assert "<svg" in export("a.svg").read_text(encoding="utf-8")


def test_force_requires_export(capsys):
    assert main(["--force", "--json"]) == 2
    assert "--export" in capsys.readouterr().err
