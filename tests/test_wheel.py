"""The wheel holds the whole app: it starts from there, far from the checkout."""

import json
import os
import shutil
import site
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
DIRECTORIES = {"visualizer": "visualizer", "assets": "visualizer/assets", "datasets": "visualizer/datasets"}

OPEN_THE_WINDOW = """
import json, sys
from PySide6.QtTest import QTest
from visualizer.gui.app import create_app
from visualizer.gui.main_window import MainWindow

app = create_app()
window = MainWindow()
window.show()
seen = {"shown": QTest.qWaitForWindowExposed(window), "icon": not app.windowIcon().pixmap(32).isNull()}
window.close()
seen["files"] = {name: sys.modules[name].__file__ for name in sys.modules if name.startswith("visualizer")}
print(json.dumps(seen))
"""


def run_python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A directory with the wheel alone in it. pip builds the wheel from a copy, since building leaves files behind."""
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("installed")
    for name in DIRECTORIES:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    run_python("-m", "pip", "install", *offline, "--no-compile", "--target", target, source)
    return target


@pytest.fixture
def from_wheel(installed, tmp_path):
    """Runs Python on the wheel and the libraries. -S skips the hook that leads back to the checkout."""
    path = os.pathsep.join([str(installed), *site.getsitepackages()])
    environment = os.environ | {"PYTHONPATH": path, "QT_QPA_PLATFORM": "offscreen"}
    return lambda *arguments: json.loads(run_python("-S", *arguments, cwd=tmp_path, env=environment))


@pytest.mark.parametrize("directory", DIRECTORIES)
def test_every_file_of_the_app_is_in_the_wheel(installed, directory):
    files = [path.relative_to(ROOT / directory) for path in (ROOT / directory).rglob("[!.]*") if path.is_file()]
    expected = [file for file in files if file.suffix != ".pyc"]
    assert expected
    assert [file for file in expected if not (installed / DIRECTORIES[directory] / file).exists()] == []


def test_the_command_line_runs_from_the_wheel(from_wheel):
    result = from_wheel("-m", "visualizer", "--dataset", "eight-points", "--json")
    assert result["labels"] == [-1, -1, 0, 1, 0, 0, -1, 1]


def test_both_launchers_lead_to_a_function(installed):
    (wheel,) = distributions(path=[str(installed)])
    assert {(entry.group, entry.name, callable(entry.load())) for entry in wheel.entry_points} == {
        ("console_scripts", "cluster-steps", True),
        ("gui_scripts", "cluster-steps-gui", True),
    }


def test_the_window_opens_from_the_wheel(from_wheel, installed):
    seen = from_wheel("-c", OPEN_THE_WINDOW)
    assert seen["shown"]
    assert seen["icon"]
    assert {"visualizer.assets", "visualizer.datasets", "visualizer.gui.main_window"} <= seen["files"].keys()
    assert [file for file in seen["files"].values() if not Path(file).is_relative_to(installed)] == []
