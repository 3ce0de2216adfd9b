import subprocess
import sys
from pathlib import Path

import pytest

from tests.gui.file_helpers import (
    SAMPLE_CSV,
    SAMPLE_ROWS,
    draw_points,
    get_submenu_actions,
    open_file,
    paste_text,
    save_as,
    write_text_file,
)
from visualizer.core.point_set import PointSet
from visualizer.document.modes import get_default_mode
from visualizer.document.storage import read_document
from visualizer.gui.controllers import recovery_store
from visualizer.gui.controllers.recovery_store import RecoveryStore, generate_entry_id
from visualizer.session.workspace import Workspace

DRAWING_SCRIPT = """
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from visualizer.document.loading import LoadRequest
from visualizer.gui.app import create_app
from visualizer.gui.main_window import MainWindow
app, window = create_app(), MainWindow()
window.show()
window.finish_startup(LoadRequest().load_document())
window.action_registry["clear"].trigger()
for place in (200, 250, 300):
    QTest.mouseClick(window.canvas_area.canvas.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(place, place))
app.exec()
"""


@pytest.fixture
def recovery_directory(private_home):
    return private_home / "unsaved"


def get_stored_point_counts(recovery_directory):
    return sorted(len(read_document(path).points) for path in recovery_directory.glob("*/points.steps"))


def create_orphaned_entries(recovery_directory, *point_counts):
    earlier, names = RecoveryStore(recovery_directory), [generate_entry_id() for _ in point_counts]
    for name, point_count in zip(names, point_counts, strict=True):
        earlier.apply_changes({name: get_default_mode().create_document(PointSet.from_rows(range(point_count)))})
    earlier.release_locks()
    return names


def test_unsaved_points_are_recoverable_after_two_restarts(start, recovery_directory):
    first = start()
    drawn = draw_points(first, (2, 2), (7, 7))
    first.window.close()
    second = start()
    assert "2 unsaved points were kept on" in second.notification_text
    second.click_widget("Dismiss")
    second.window.close()
    third = start()
    third.click_widget("Restore")
    assert (third.points.values.tolist(), third.window.isWindowModified()) == (drawn, True)
    third.window.close()
    assert get_stored_point_counts(recovery_directory) == [2]


def test_pasted_distance_matrix_is_recoverable(start, recovery_directory):
    first = start()
    paste_text(first, "0\n1 0\n4 3 0")
    first.window.close()
    second = start()
    second.click_widget("Restore")
    assert second.points.distance_matrix.tolist() == [[0, 1, 4], [1, 0, 3], [4, 3, 0]]


def test_unsaved_points_are_recoverable_only_after_process_is_killed(start, recovery_directory, qtbot):
    with subprocess.Popen([sys.executable, "-c", DRAWING_SCRIPT], cwd=Path(__file__).parents[3]) as child:
        try:
            qtbot.waitUntil(
                lambda: child.poll() is not None or get_stored_point_counts(recovery_directory) == [3], timeout=60_000
            )
            assert child.poll() is None
            assert start().notification_text == ""
        finally:
            child.kill()
    user = start()
    user.click_widget("Restore")
    assert len(user.points) == 3


def test_each_window_has_its_own_recovery_entry(start, recovery_directory):
    first = start()
    draw_points(first, (2, 2))
    first.qtbot.waitUntil(lambda: get_stored_point_counts(recovery_directory) == [1])
    second = start()
    assert second.notification_text == ""
    paste_text(second, SAMPLE_CSV)
    first.window.close()
    second.window.close()
    third = start()
    assert "(“Pasted text”). 1 older set" in third.notification_text
    assert start().notification_text == ""


def test_replaced_points_keep_their_recovery_entry(start, tmp_path):
    user = start()
    drawn = draw_points(user, (2, 2))
    paste_text(user, SAMPLE_CSV)
    open_file(user, write_text_file(tmp_path, "safe.csv"))
    user.window.close()
    user = start()
    pasted, drawing, _ = get_submenu_actions(user, "Restore unsaved points").values()
    assert pasted.text().startswith("Pasted text · 3 points")
    drawing.trigger()
    user.wait_until_idle()
    assert user.points.values.tolist() == drawn


def test_saved_undone_or_unchanged_points_leave_no_entry(user, recovery_directory, tmp_path):
    draw_points(user, (2, 2))
    user.qtbot.waitUntil(lambda: get_stored_point_counts(recovery_directory) == [1])
    save_as(user, tmp_path / "demo.steps")
    open_file(user, write_text_file(tmp_path, "table.csv"))
    user.click_at((2, 5))
    user.qtbot.waitUntil(lambda: get_stored_point_counts(recovery_directory) == [4])
    user.press_keys("Ctrl+Z")
    user.window.close()
    assert list(recovery_directory.iterdir()) == []


def test_autosave_stores_user_workspace_during_lesson(start):
    user = start()
    paste_text(user, SAMPLE_CSV)
    user.session.push_workspace(Workspace.from_mode("kmeans"))
    user.click_at((0.1, 0.1))
    user.window.close()
    user = start()
    assert "older" not in user.notification_text
    user.click_widget("Restore")
    assert user.points.values.tolist() == SAMPLE_ROWS


def test_discarding_entry_prompts_for_next_entry(start, recovery_directory):
    create_orphaned_entries(recovery_directory, 4, 5, 6)
    user = start()
    user.click_widget("Discard")
    assert user.notification_text.startswith("5 unsaved points")
    get_submenu_actions(user, "Restore unsaved points")["Discard them all"].trigger()
    user.window.close()
    assert (user.notification_text, list(recovery_directory.iterdir())) == ("", [])


def test_pruning_removes_oldest_entries_and_keeps_newest(recovery_directory, monkeypatch):
    monkeypatch.setattr(recovery_store, "MAX_ENTRIES", 3)
    create_orphaned_entries(recovery_directory, 1, 2, 3)
    create_orphaned_entries(recovery_directory, 4, 5)
    assert [stored.point_count for stored in RecoveryStore(recovery_directory).lock_orphaned_entries()] == [5, 4, 3]
    monkeypatch.setattr(recovery_store, "MAX_TOTAL_BYTES", 10)
    RecoveryStore(recovery_directory).lock_orphaned_entries()
    assert get_stored_point_counts(recovery_directory) == [5]


def test_damaged_entries_do_not_prevent_startup(start, recovery_directory, private_home):
    valid, damaged = create_orphaned_entries(recovery_directory, 4, 5)
    (private_home / "settings.ini").write_bytes(b"[General]\nrecent_files=\xff\x00@Variant(\n[[")
    (recovery_directory / damaged / "points.steps").write_text('{"app":"cluster-steps",')
    (recovery_directory / valid / ".draft-1.steps").write_text("half")
    (recovery_directory / f"{valid}.lock").touch()
    (recovery_directory / generate_entry_id()).mkdir()
    user = start()
    assert user.notification_text.startswith("4 unsaved points")
    assert {path.stem for path in recovery_directory.iterdir()} == {valid, damaged}
    assert not list(recovery_directory.glob("*/.draft*"))
    assert list(get_submenu_actions(user, "Open recent")) == ["No files yet"]


@pytest.mark.parametrize("button_name", ["save", "quit"])
def test_autosave_failure_is_reported_and_quit_needs_confirmation(start, recovery_directory, tmp_path, button_name):
    recovery_directory.write_text("a file where the folder should be")
    user = start()
    draw_points(user, (2, 2))
    user.qtbot.waitUntil(lambda: "a crash would lose them" in user.notification_text)
    user.window.close()
    assert user.window.isVisible()
    assert "Quitting now would lose them" in user.notification_text
    if button_name == "save":
        save_as(user, tmp_path / "demo.steps")
        user.window.close()
    else:
        user.click_widget("Quit anyway")
    assert not user.window.isVisible()


def test_recovery_prompt_is_deferred_during_presentation(start, recovery_directory):
    create_orphaned_entries(recovery_directory, 4)
    user = start()
    user.press_keys("F5")
    assert not user.window.banner.isVisible()
    user.focus_window()
    user.press_keys("Esc")
    assert user.find_widget("Restore").isEnabled()


def test_recovery_prompt_is_deferred_while_two_notifications_are_visible(start, recovery_directory, tmp_path):
    create_orphaned_entries(recovery_directory, 4)
    user = start(source=write_text_file(tmp_path, "lopsided.csv", "x,y\n1,1000\n2,\n3,9000\n2,4000\n"))
    with pytest.raises(AssertionError, match="0 controls"):
        user.find_widget("Restore")
    user.click_widget("Standardize")
    assert user.find_widget("Restore").isEnabled()
