import subprocess

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QPushButton, QWidget

from visualizer.document.storage import read_document


@pytest.fixture
def subprocesses(monkeypatch):
    """Records every `subprocess.Popen`."""
    processes = []

    class RecordingPopen(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            processes.append(self)

    monkeypatch.setattr(subprocess, "Popen", RecordingPopen)
    return processes


def open_dialog(user, format):
    QTest.mouseClick(user.find_widget("Export", QPushButton), Qt.MouseButton.LeftButton)
    user.select_item("Format", format)


def type_text(user, name, text):
    QTest.keyClicks(user.find_widget(name), text)


def save_as(user, path):
    user.click_widget("Export…")
    (file_dialog,) = [dialog for dialog in user.window.findChildren(QFileDialog) if dialog.isVisible()]
    field = file_dialog.findChild(QLineEdit, "fileNameEdit")
    field.setText(str(path))
    QTest.keyClick(field, Qt.Key.Key_Return)


def start_long_export(user, path):
    open_dialog(user, "Animation")
    type_text(user, "Length in seconds", "600")
    save_as(user, path)
    user.qtbot.waitUntil(lambda: "Exporting…" in user.notification_text)


def get_visible_names(user):
    return {widget.accessibleName() for widget in user.window.findChildren(QWidget) if widget.isVisible()}


def test_only_applicable_options_are_visible(user):
    option_names = {"Length in seconds", "Size", "Show the working", "Steps", "Copy the picture"}
    open_dialog(user, "Animation")
    assert get_visible_names(user) & option_names == {"Length in seconds", "Size", "Steps"}
    user.select_item("Format", "Slides")
    assert get_visible_names(user) & option_names == {"Show the working", "Steps"}
    user.select_item("Format", "Table")
    assert not get_visible_names(user) & option_names
    assert "cluster,role" in user.find_widget("Preview of the text").toPlainText()


def test_preview_follows_options_and_shows_invalid_value_error(user):
    open_dialog(user, "Picture")
    before = user.find_widget("Preview").grab().toImage()
    user.click_widget("Leave out the captions")
    assert user.find_widget("Preview").grab().toImage() != before
    type_text(user, "Steps", "999")
    user.qtbot.waitUntil(lambda: not user.find_widget("Export…").isEnabled())
    assert "not among the steps" in user.find_widget("Problem").text()


def test_copied_image_follows_step_and_zoom(user):
    images = []
    for key in ("Home", "Right", "Ctrl+="):
        user.press_keys(key, "Ctrl+Shift+C")
        images.append(QApplication.clipboard().image())
    assert images[0].width() == 1920
    assert images[0] != images[1] != images[2]
    QApplication.clipboard().clear()


def test_exported_document_has_current_step(user, tmp_path):
    user.press_keys("Right", "Right")
    open_dialog(user, "Demo")
    save_as(user, tmp_path / "mine")
    user.wait_until_idle()
    assert read_document(tmp_path / "mine.steps").position == 2


def test_animation_is_exported_in_subprocess(user, tmp_path, subprocesses):
    open_dialog(user, "Animation")
    type_text(user, "Length in seconds", "1")
    type_text(user, "Size", "400x300")
    save_as(user, tmp_path / "a.gif")
    user.wait_until_idle()
    assert "Exported “a.gif”" in user.notification_text
    assert len(subprocesses) == 1
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.size == (400, 300)
        assert gif.n_frames > 10


@pytest.mark.parametrize("interruption", ["cancel", "quit", "crash"])
def test_interrupted_export_preserves_existing_file(user, tmp_path, subprocesses, interruption):
    start_long_export(user, tmp_path / "a.gif")
    (tmp_path / "a.gif").write_text("old")
    user.qtbot.waitUntil(lambda: bool(subprocesses))
    user.window.activateWindow()
    user.qtbot.waitUntil(user.window.isActiveWindow)
    user.press_keys("Right", wait=False)
    assert user.session.step == 1
    if interruption == "cancel":
        user.click_widget("Cancel")
    elif interruption == "quit":
        user.window.close()
    else:
        subprocesses[0].kill()
        user.wait_until_idle()
        assert "stopped unexpectedly" in user.notification_text
    user.qtbot.waitUntil(lambda: subprocesses[0].poll() is not None)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.gif", "old")]


def test_appended_suffix_does_not_replace_file_without_confirmation(user, tmp_path):
    old = tmp_path / "week.2.steps"
    old.write_text("mine")
    open_dialog(user, "Demo")
    save_as(user, tmp_path / "week.2")
    user.wait_until_idle()
    assert old.read_text() == "mine"
    user.click_widget("Replace it")
    user.wait_until_idle()
    assert len(read_document(old).points) == len(user.points)
