"""The manual's commands and examples run, and its links lead somewhere."""

import re
import shlex
from importlib.resources import files
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer

from visualizer.cli.main import main
from visualizer.gui.launch import launch_window

ROOT = Path(__file__).parent.parent
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def find_matches(pattern, page):
    return re.findall(pattern, PAGES[page].read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


COMMANDS = {page: lines for page in PAGES if (lines := find_matches(r"^    cluster-steps ([^[\n][^\n]*)", page))}
PROGRAMS = {page: code for page in PAGES if (code := find_matches(r"^```python\n(import.*?)^```", page))}


@pytest.fixture
def windows(qapp, tmp_path, monkeypatch):
    """A folder with the files that the examples speak of. A window is closed as soon as it is up."""
    opened = []

    def close_soon(*arguments, **options):
        opened.append(arguments)
        QTimer.singleShot(0, qapp.closeAllWindows)
        launch_window(*arguments, **options)

    for module in ("visualizer", "visualizer.cli.main"):
        monkeypatch.setattr(f"{module}.launch_window", close_soon)
    monkeypatch.chdir(tmp_path)
    Path("points.csv").write_bytes((files("visualizer.datasets") / "eight-points.csv").read_bytes())
    Path("sigma.csv").write_text("2,3\n3,7\n")
    Path("values.csv").write_text("12\n4\n3\n")
    Path("my-lesson.toml").write_text(find_matches(r"^```toml\n(.*?)^```", "writing-lessons.md")[0], encoding="utf-8")
    return opened


@pytest.mark.parametrize("page", COMMANDS)
def test_every_command_runs(page, windows, capsys):
    for line in COMMANDS[page]:
        arguments = shlex.split(line, comments=True)
        short = ["--length", "1"] * any(word.endswith(".gif") for word in arguments)
        assert main(arguments + short) == 0, (line, capsys.readouterr().err)


@pytest.mark.parametrize("page", PROGRAMS)
def test_every_program_runs(page, windows, capsys):
    for code in PROGRAMS[page]:
        exec(code, {})
        assert capsys.readouterr().out
        assert len(windows) == code.count("visualizer.show(")


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_to_a_file(page):
    targets = find_matches(r"\]\((?!https:)([^)#]+)", page)
    assert [target for target in targets if not (PAGES[page].parent / target).exists()] == []


def test_the_readme_lists_every_page():
    assert {Path(link).name for link in find_matches(r"\]\((docs/[^)]+\.md)", "README.md")} == PAGES.keys() - {
        "README.md"
    }
