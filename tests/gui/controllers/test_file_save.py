import os
import threading
from dataclasses import astuple

import pytest
from PySide6.QtWidgets import QLineEdit

from tests.gui.file_helpers import (
    SAMPLE_CSV,
    SAMPLE_ROWS,
    draw_points,
    find_open_dialog,
    open_file,
    paste_text,
    save_as,
    submit_file_dialog,
    write_text_file,
)
from visualizer.document.storage import read_document


@pytest.fixture
def write_gate(monkeypatch):
    """An event that blocks every write until it is set."""
    ready = threading.Event()
    monkeypatch.setattr(os, "fsync", lambda descriptor: ready.wait(10))
    ready.set()
    return ready


def test_save_prompts_once_and_title_shows_modification(user, tmp_path):
    window, path = user.window, tmp_path / "a&b.steps"
    assert not window.isWindowModified()
    draw_points(user, (2, 2), (7, 7))
    assert window.windowHandle().title() == "Your points* – Cluster Steps"
    user.press_keys("Ctrl+S")
    submit_file_dialog(user, tmp_path / "a&b")
    user.press_keys("Right")
    assert window.windowHandle().title() == "a&b.steps – Cluster Steps"
    user.click_at((4, 5))
    assert window.isWindowModified()
    user.press_keys("Ctrl+S")
    assert (len(read_document(path).points), window.isWindowModified(), find_open_dialog(user)) == (3, False, None)
    user.enter_text("eps", "2")
    assert window.isWindowModified()


def test_saved_document_restores_mode_step_and_parameters(start, tmp_path):
    user = start("kmeans", k=4, step=3)
    save_as(user, tmp_path / "demo.steps")
    other = start()
    open_file(other, tmp_path / "demo.steps")
    assert (other.session.workspace.mode, other.session.step) == ("kmeans", 3)
    assert other.trace.summary() == user.trace.summary()
    assert not other.window.isWindowModified()


def test_save_never_replaces_source_table(user, tmp_path):
    table = write_text_file(tmp_path, "table.csv")
    open_file(user, table)
    user.press_keys("Ctrl+S")
    assert find_open_dialog(user).selectedFiles() == [(tmp_path / "table.steps").as_posix()]
    submit_file_dialog(user, tmp_path / "other.csv")
    assert read_document(tmp_path / "other.csv.steps").points.values.tolist() == SAMPLE_ROWS
    paste_text(user, "(1, 1), (2, 3)")
    save_as(user, tmp_path / "other.csv")
    assert "“other.csv.steps” already exists" in user.notification_text
    user.click_widget("Replace it")
    assert (len(read_document(tmp_path / "other.csv.steps").points), table.read_text()) == (2, SAMPLE_CSV)


@pytest.mark.parametrize("keys", ["Ctrl+N", "Ctrl+2"])
def test_save_prompts_again_for_other_document(user, tmp_path, keys):
    save_as(user, tmp_path / "demo.steps")
    before = (tmp_path / "demo.steps").read_bytes()
    user.press_keys(keys, "Ctrl+S")
    assert find_open_dialog(user)
    assert (tmp_path / "demo.steps").read_bytes() == before


def test_command_line_document_is_saved_to_its_path(start, tmp_path):
    path = tmp_path / "demo.steps"
    save_as(start(), path)
    user = start(source=path)
    user.press_keys("Right", "Ctrl+S")
    assert read_document(path).position == 1


@pytest.mark.parametrize("mode", ["dbscan", "compare"])
def test_camera_is_saved_only_after_it_moves(start, tmp_path, mode):
    user, path = start(mode), tmp_path / "demo.steps"
    user.window.resize(1200, 700)
    save_as(user, path)
    assert read_document(path).camera is None
    user.press_keys("Ctrl+=", "Ctrl+=", "Ctrl+S")
    zoomed = astuple(user.canvas.visible_box)
    user.press_keys("Ctrl+N")
    open_file(user, path)
    assert astuple(user.canvas.visible_box) == pytest.approx(zoomed)
    user.press_keys("Ctrl+S")
    assert astuple(read_document(path).camera) == pytest.approx(zoomed)
    user.press_keys("Ctrl+0", "Ctrl+S")
    assert (read_document(path).camera, user.session.document.camera) == (None, None)


def test_quit_waits_for_queued_saves(user, tmp_path, write_gate):
    save_as(user, tmp_path / "demo.steps")
    write_gate.clear()
    user.press_keys("Ctrl+S", "End", "Ctrl+S", wait=False)
    user.window.close()
    assert user.window.isVisible()
    write_gate.set()
    user.qtbot.waitUntil(lambda: not user.window.isVisible())
    assert read_document(tmp_path / "demo.steps").position > 0


def test_failed_save_shows_error_and_cancels_quit(user, tmp_path):
    path = tmp_path / "demo.steps"
    save_as(user, path)
    before = path.read_bytes()
    path.chmod(0o444)
    user.enter_text("eps", "2")
    user.press_keys("Ctrl+S", wait=False)
    user.window.close()
    user.wait_until_idle()
    assert "“demo.steps” could not be written: It is read-only" in user.notification_text
    assert (user.window.isVisible(), user.window.isWindowModified(), path.read_bytes()) == (True, True, before)


def test_save_commits_pending_edit(user, tmp_path, qtbot):
    save_as(user, tmp_path / "demo.steps")
    field = user.find_widget("eps", QLineEdit)
    field.setFocus()
    field.selectAll()
    qtbot.keyClicks(field, "0.75")
    user.press_keys("Ctrl+S")
    assert read_document(tmp_path / "demo.steps").runs[0].user_parameters == {"eps": 0.75}


def test_mode_switch_reuses_saved_runs_and_is_not_a_modification(start, tmp_path):
    user = start()
    draw_points(user, (2, 2), (7, 7), (2, 5), (9, 1))
    user.press_keys("Ctrl+3")
    user.enter_text("k", "2")
    save_as(user, tmp_path / "both.steps")
    other = start()
    open_file(other, tmp_path / "both.steps")
    other.press_keys("Ctrl+1")
    assert (other.find_widget("eps").text(), other.find_widget("min_samples").text()) == ("1", "3")
    assert other.session.workspace.documents["kmeans"].runs[0].parameters["k"] == 2
    assert not other.window.isWindowModified()
    other.enter_text("eps", "2")
    assert other.window.isWindowModified()


def test_command_line_parameters_apply_in_compare_mode(start, tmp_path):
    user = start("dbscan", source=write_text_file(tmp_path, "table.csv"), eps=2.5)
    user.press_keys("Ctrl+3")
    assert user.find_widget("eps").text() == "2.5"
