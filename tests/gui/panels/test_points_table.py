"""The editable table of the points."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from visualizer.core.point_set import PointSet


def open_table(user, rows=None, names=None):
    if rows is not None:
        user.session.open_points(PointSet.from_rows(rows, names))
    user.press_keys("Ctrl+T")
    return user.window.points_panel.table_view


def type_text(user, text):
    """A tab character in `text` presses Tab, and a newline presses Enter."""
    for letter in text:
        key = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}.get(letter, letter)
        QTest.keyClick(QApplication.focusWidget(), key)
        QApplication.processEvents()
    user.wait_until_idle()


def test_points_can_be_added_by_keyboard(user):
    user.session.clear_points()
    open_table(user)
    type_text(user, "A\t2\t")
    assert len(user.points) == 0
    assert user.window.points_panel.hint_label.text() == "The new point still needs y."
    type_text(user, "1,5\nB\n1/4\nsqrt(9)\n")
    assert user.points.values.tolist() == [[2, 1.5], [0.25, 3]]
    assert user.points.names == ("A", "B")
    user.press_keys("Ctrl+Z")
    assert user.points.names == ("A",)


def test_rename_move_and_remove_are_undoable(user):
    view = open_table(user, [[1, 2], [3, 4], [5, 6]])
    user.press_keys("Down")
    type_text(user, "<b>x</b>\t-7\n")
    assert view.model().index(1, 0).data() == "<b>x</b>"
    assert user.points.values[1].tolist() == [-7, 4]
    user.press_keys("Del", "Del")
    assert user.points.values.tolist() == [[1, 2]]
    user.press_keys(*["Ctrl+Z"] * 4)
    assert (user.points.values[1].tolist(), user.points.names) == ([3, 4], None)
    assert view.model().rowCount() == 4


@pytest.mark.parametrize(
    ("keys", "typed", "message"),
    [(["Right"], "abc", "x must be a number"), (["Right"], "1e200", "1e100"), ([], "B", "already called")],
)
def test_invalid_entry_shows_error_and_changes_nothing(user, keys, typed, message):
    open_table(user, [[1, 2], [3, 4]], ["A", "B"])
    before = user.points
    user.press_keys(*keys)
    type_text(user, typed + "\n")
    assert message in user.notification_text
    assert user.points is before


def test_unedited_cells_keep_full_precision(user):
    open_table(user, [[0.1 + 0.2, 1 / 3], [3, 4]])
    before = user.points
    type_text(user, "\n\t\t\n")
    assert user.points is before
    user.press_keys("Left")
    type_text(user, "5\n")
    assert user.points.values[0].tolist() == [5, 1 / 3]


def test_table_and_canvas_synchronize_selection(start):
    user = start(dataset="eight-points")
    view = open_table(user)
    user.press_keys("Down", "Shift+Down")
    assert user.session.view.selection == (1, 2)
    user.click_at((4, 9))
    assert view.get_selected_points() == [7]


def test_copy_has_full_precision_and_no_formula(user):
    open_table(user, [[-1234.5678912, 1 / 3], [3, 4]], ["=1+1", "-5"])
    user.press_keys("Ctrl+A", "Ctrl+C")
    lines = QApplication.clipboard().text().splitlines()
    assert lines == ["Name\tx\ty", f"'=1+1\t-1234.5678912\t{1 / 3}", "'-5\t3\t4"]


def test_last_of_1000_columns_is_editable(user):
    open_table(user, np.arange(3000.0).reshape(3, 1000))
    user.press_keys("End")
    type_text(user, "0.5\n")
    assert user.points.values[0, -2:].tolist() == [998, 0.5]


def test_table_is_hidden_during_presentation(user):
    view = open_table(user)
    user.press_keys("F5")
    assert not view.isVisible()
    user.focus_window()
    user.press_keys("Esc")
    assert view.isVisible()
