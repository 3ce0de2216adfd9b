"""The app in other surroundings: no console, a damaged or unwritable home, other locales and odd paths."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QLocale, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from tests.gui import conftest as window_fixtures
from tests.gui.file_helpers import draw_points, open_file, save_as, write_text_file
from visualizer.cli import gui_entry_point, terminal
from visualizer.cli import main as command_line
from visualizer.document.storage import read_document
from visualizer.render.theme import LIGHT

start, user = window_fixtures.start, window_fixtures.user

KOREAN = "키,몸무게\n170,60\n171,61\n190,95\n"


class TestWithNoConsole:
    @pytest.fixture
    def launch_gui(self, qapp, monkeypatch, tmp_path):
        """Gives the exit status and the text of each box. It closes whatever opens."""

        def launch_gui(*arguments):
            messages = []

            def close_windows():
                for window in filter(lambda window: window.isVisible(), QApplication.topLevelWidgets()):
                    if isinstance(window, QMessageBox):
                        assert window.textFormat() == Qt.TextFormat.PlainText
                        messages.append(window.text() + window.detailedText())
                        window.accept()
                    else:
                        window.close()

            timer = QTimer(interval=20)
            timer.timeout.connect(close_windows)
            timer.start()
            with monkeypatch.context() as patch:
                for stream in ("stdin", "stdout", "stderr"):
                    patch.setattr(sys, stream, None)
                patch.setattr(sys, "argv", ["cluster-steps-gui", *arguments])
                patch.setattr(terminal, "LOG_INTERVAL_SECONDS", -1)  # all work gets a progress bar
                patch.chdir(tmp_path)
                status = gui_entry_point.main()
            timer.stop()
            return status, messages

        return launch_gui

    def test_table_opens_with_no_box(self, launch_gui, tmp_path):
        write_text_file(tmp_path, "gaps.csv", "x,y\n1,2\n3,\n5,7\n")
        assert launch_gui("gaps.csv") == (0, [])

    def test_export_is_written(self, launch_gui, tmp_path):
        assert launch_gui("--export", "a.png") == (0, [])
        assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")

    @pytest.mark.parametrize(
        ("arguments", "prefix"),
        [
            (["absent.csv"], "There is no file absent.csv."),
            (["--export", "a.png", "--steps", "1-3"], "A picture shows one step."),
            (["--help"], str(gui_entry_point.NO_CONSOLE_MESSAGE)),
            (["--json"], str(gui_entry_point.NO_CONSOLE_MESSAGE)),
        ],
    )
    def test_error_is_shown_in_a_message_box(self, launch_gui, arguments, prefix):
        status, (text,) = launch_gui(*arguments)
        assert (status, text[: len(prefix)]) == (2, prefix)

    def test_there_is_no_standard_input_to_read(self, launch_gui):
        status, (text,) = launch_gui("-")
        assert status == 2
        assert "standard input" in text.lower()

    def test_unexpected_error_is_shown_with_its_details(self, launch_gui, monkeypatch):
        monkeypatch.setattr(command_line, "main", lambda: 1 / 0)
        status, (text,) = launch_gui()
        assert status == 1
        assert "ZeroDivisionError" in text


@pytest.mark.parametrize(
    "content",
    [
        bytes(range(256)) * 4,
        b"[General]\ntheme=pink\ntext_size=1e9\nreduced_motion=a,b\nrecent_files=[1\n",
        b"[General]\ntheme=@Variant(\\0\\0)\ntext_size=@ByteArray(\\xff)\nrecent_files=@Rect(1 2 3 4)\n",
    ],
    ids=["noise", "wrong values", "wrong types"],
)
def test_damaged_settings_give_the_defaults(start, private_home, tmp_path, content):
    (private_home / "settings.ini").write_bytes(content)
    user = start()
    assert user.window.appearance.theme == LIGHT
    open_file(user, write_text_file(tmp_path, "three.csv"))
    assert (len(user.points), user.notification_text) == (3, "")


def test_with_a_home_that_cannot_be_written_points_can_be_saved_elsewhere(start, tmp_path, monkeypatch):
    monkeypatch.setenv("CLUSTER_STEPS_HOME", str(write_text_file(tmp_path, "a file") / "home"))  # this stops root too
    user = start()
    drawn = draw_points(user, (2, 2), (7, 7))
    user.qtbot.waitUntil(lambda: "No copy of your points" in user.notification_text)
    save_as(user, tmp_path / "dessin d’été")
    assert read_document(tmp_path / "dessin d’été.steps").points.values.tolist() == drawn
    assert user.window.close()


@pytest.mark.parametrize("locale", ["fr_FR", "ko_KR"])
def test_either_decimal_mark_can_be_typed_in_any_locale(start, request, locale):
    request.addfinalizer(lambda: QLocale.setDefault(QLocale.system()))
    QLocale.setDefault(QLocale(locale))
    user = start()
    for typed, expected in {"0.5": 0.5, "0,75": 0.75}.items():
        user.enter_text("eps", typed)
        assert user.session.timeline.summary()["parameters"]["eps"] == expected


def test_korean_names_and_an_accented_path_survive_the_c_locale_and_a_western_code_page(tmp_path):
    directory = tmp_path / "mes données"
    directory.mkdir()
    table, result = write_text_file(directory, "relevé 1.csv", KOREAN), directory / "résultat final.csv"
    process = subprocess.run(
        [sys.executable, "-m", "visualizer", table, "--eps", "1,5", "--json", "--export", result],
        env=os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        timeout=60,
    )
    assert process.returncode == 0, process.stderr
    summary = json.loads(process.stdout)
    assert (summary["columns"], summary["parameters"]["eps"]) == (["키", "몸무게"], 1.5)
    assert "몸무게" in process.stderr.decode()
    assert "몸무게" in result.read_text(encoding="utf-8-sig")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has /dev/full.")
@pytest.mark.parametrize("option", ["--version", "--explain"], ids=["short", "long"])
def test_full_disk_gives_an_error_message(option):
    with Path("/dev/full").open("wb") as full:
        command = [sys.executable, "-m", "visualizer", option]
        process = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, timeout=60)
    assert process.returncode == 2
    assert process.stderr.endswith(b"the disk is full.\n")


def test_python_may_end_while_a_window_is_open_in_its_event_loop():
    code = """
import gc, visualizer
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
app = QApplication([])
QTimer.singleShot(0, lambda: (visualizer.show(), app.exit()))
app.exec()
print(gc.isenabled())
"""
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=60)
    assert (process.returncode, process.stdout.strip()) == (0, b"False")
    assert b"Error" not in process.stderr
