"""A demo file that another window or program changes while it is open."""

import os

import pytest

from tests.gui.file_helpers import (
    click_dialog_button,
    find_open_dialog,
    get_submenu_actions,
    open_file,
    restore_window_focus,
    submit_file_dialog,
)
from visualizer.core.point_set import PointSet
from visualizer.document.modes import get_default_mode
from visualizer.document.storage import read_document, save_document

ROWS = [[0, 0], [10, 10]]
EXTERNAL_ROWS = [[1, 1], [2, 2], [3, 3], [4, 5]]
NOT_SAVED = "Not saved: another window or program changed this file."


def write_document(path, rows):
    save_document(get_default_mode().create_document(PointSet.from_rows(rows)), path)


def read_rows(path):
    return read_document(path).points.values.tolist()


def get_rows(user):
    return user.points.values.tolist()


@pytest.fixture
def path(tmp_path):
    write_document(tmp_path / "demo.steps", ROWS)
    return tmp_path / "demo.steps"


@pytest.fixture
def conflicted_user(start, path):
    """Has added a third point, and has tried to save it after another program rewrote the file."""
    user = start(source=path)
    user.click_at((4, 6))
    write_document(path, EXTERNAL_ROWS)
    user.press_keys("Ctrl+S")
    assert (user.notification_text, len(user.points)) == (NOT_SAVED, 3)
    return user


def test_second_window_does_not_overwrite_the_first_windows_save(start, path):
    first, second = start(source=path), start()
    open_file(second, path)
    second.click_at((4, 6))
    restore_window_focus(first)
    first.click_at((7, 2), (2, 7))
    first.press_keys("Ctrl+S")
    restore_window_focus(second)
    assert second.notification_text == "Another window or program has changed this file."
    second.press_keys("Ctrl+S")
    assert (second.notification_text, second.window.isWindowModified()) == (NOT_SAVED, True)
    assert read_rows(path) == get_rows(first) != ROWS


def test_change_after_a_save_is_detected_with_the_same_size_and_timestamp(start, path):
    user = start(source=path)
    user.press_keys("Ctrl+S")
    stat, content = path.stat(), path.read_bytes().replace(b"10.0", b"11.0")
    path.write_bytes(content)
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    user.press_keys("Ctrl+S")
    assert (user.notification_text, path.read_bytes()) == (NOT_SAVED, content)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    "change_file",
    [lambda path: os.utime(path, (1, 1)), lambda path: write_document(path, ROWS), lambda path: path.unlink()],
    ids=["touch", "same content", "delete"],
)
def test_file_without_other_content_is_saved(start, path, change_file):
    user = start(source=path)
    user.click_at((4, 6))
    change_file(path)
    user.press_keys("Ctrl+S")
    assert (user.notification_text, read_rows(path)) == ("", get_rows(user))


def test_save_as_proposes_an_unused_name_and_keeps_both_versions(conflicted_user, path):
    user, copy_path = conflicted_user, path.with_name("demo 3.steps")
    path.with_name("demo 2.steps").touch()
    user.click_widget("Save as…")
    assert find_open_dialog(user).selectedFiles() == [copy_path.as_posix()]
    submit_file_dialog(user, copy_path)
    assert (read_rows(path), read_rows(copy_path)) == (EXTERNAL_ROWS, get_rows(user))
    assert (user.notification_text, user.window.isWindowModified()) == ("", False)


def test_reload_is_undoable_and_the_conflict_then_still_holds(conflicted_user, path):
    user, edited_rows = conflicted_user, get_rows(conflicted_user)
    user.click_widget("Reload")
    assert (get_rows(user), user.notification_text, user.window.isWindowModified()) == (EXTERNAL_ROWS, "", False)
    user.press_keys("Ctrl+Z", "Ctrl+S")
    assert (get_rows(user), user.notification_text, read_rows(path)) == (edited_rows, NOT_SAVED, EXTERNAL_ROWS)


@pytest.mark.parametrize("button", ["Reload", "Dismiss", None])
def test_unsaved_version_is_recoverable_after_quitting(conflicted_user, start, path, button):
    edited_rows = get_rows(conflicted_user)
    if button:
        conflicted_user.click_widget(button)
    assert conflicted_user.window.close()
    user = start()
    user.click_widget("Restore")
    assert (get_rows(user), read_rows(path)) == (edited_rows, EXTERNAL_ROWS)


def test_conflict_cancels_a_quit_and_a_changed_parameter_is_recoverable(start, path):
    user = start(source=path)
    user.enter_text("eps", "2.5")
    write_document(path, EXTERNAL_ROWS)
    user.press_keys("Ctrl+S", wait=False)
    user.window.close()
    user.wait_until_idle()
    assert (user.window.isVisible(), user.notification_text) == (True, NOT_SAVED)
    assert user.window.close()
    user = start()
    user.click_widget("Restore")
    assert (get_rows(user), user.find_widget("eps").text()) == (ROWS, "2.5")


def test_replace_keeps_the_replaced_version(conflicted_user, path):
    user = conflicted_user
    click_dialog_button(user, "Replace")
    assert (read_rows(path), user.window.isWindowModified()) == (get_rows(user), False)
    assert "“Restore unsaved points”" in user.notification_text
    next(iter(get_submenu_actions(user, "Restore unsaved points").values())).trigger()
    user.wait_until_idle()
    assert get_rows(user) == EXTERNAL_ROWS


def test_replace_keeps_a_copy_of_content_that_is_not_a_demo(conflicted_user, path, private_home):
    path.write_text("<<<<<<< HEAD")
    conflicted_user.click_widget("Reload")
    assert "is not a Cluster Steps demo" in conflicted_user.notification_text
    conflicted_user.press_keys("Ctrl+S")
    conflicted_user.click_widget("Replace")
    assert len(read_rows(path)) == 3
    assert "<<<<<<< HEAD" in [copy.read_text() for copy in private_home.glob("unsaved/*/points.steps")]


def test_replace_fails_if_no_backup_can_be_written(start, path, private_home):
    (private_home / "unsaved").touch()
    user = start(source=path)
    write_document(path, EXTERNAL_ROWS)
    user.press_keys("Ctrl+S")
    user.click_widget("Replace")
    assert "“demo.steps” was not replaced" in user.notification_text
    assert read_rows(path) == EXTERNAL_ROWS
    (private_home / "unsaved").unlink()


def test_reloading_an_unedited_demo_leaves_no_recovery_copy(start, path):
    user, _other_user = start(source=path), start()
    write_document(path, EXTERNAL_ROWS)
    restore_window_focus(user)
    user.click_widget("Reload")
    assert get_rows(user) == EXTERNAL_ROWS
    user.window.close()
    assert start().notification_text == ""


def test_opening_other_points_removes_conflict_notification(conflicted_user):
    conflicted_user.press_keys("Ctrl+N")
    assert conflicted_user.notification_text == ""
