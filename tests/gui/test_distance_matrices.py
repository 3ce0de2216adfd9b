"""A distance matrix in the window: pasting, typing and editing one."""

from PySide6.QtWidgets import QApplication

from tests.gui.file_helpers import click_dialog_button, find_open_dialog, paste_text, restore_window_focus
from tests.gui.panels.test_points_table import open_table, type_text

TRIANGLE = "\tA\tB\tC\nA\t0\nB\t1\t0\nC\t4\t3\t0\n"
MATRIX = [[0, 1, 4], [1, 0, 3], [4, 3, 0]]


def open_matrix_dialog(user, size):
    user.window.action_registry["new_matrix"].trigger()
    dialog = find_open_dialog(user)
    user.enter_text("Points", str(size))
    dialog.activateWindow()
    dialog.grid.setFocus()
    QApplication.processEvents()
    return dialog


def test_pasted_matrix_is_clustered_and_its_points_cannot_be_added_or_dragged(user):
    paste_text(user, TRIANGLE)
    points = user.points
    assert points.distance_matrix.tolist() == MATRIX
    assert "MDS" in user.session.frames[0].scene.caption
    user.click_at(points.values.mean(axis=0))
    user.drag_through(points.values[2], points.values.mean(axis=0))
    assert user.points is points
    assert "distance matrix" in user.notification_text


def test_table_edits_mirror_entries_and_adds_and_removes_points(user):
    paste_text(user, TRIANGLE)
    open_table(user)
    user.press_keys("Down", "Right")
    type_text(user, "-2\n")
    assert user.points.distance_matrix.tolist() == MATRIX
    type_text(user, "2,5\n")
    assert user.points.distance_matrix[:2, :2].tolist() == [[0, 2.5], [2.5, 0]]
    user.press_keys("Down", "Down", "Left")
    type_text(user, "D\n7\n8\n")
    assert user.window.points_panel.hint_label.text() == "The new point still needs its distance to C."
    type_text(user, "9\n")
    assert (user.points.names[3], user.points.distance_matrix[:, 3].tolist()) == ("D", [7, 8, 9, 0])
    user.press_keys("Up", "Up", "Up")
    type_text(user, "Z\n")
    assert user.window.points_panel.table_view.table_model.table.header == ("Name", "A", "Z", "C", "D")
    user.press_keys("Del")
    assert user.points.distance_matrix.tolist() == [[0, 4, 7], [4, 0, 9], [7, 9, 0]]
    user.press_keys(*["Ctrl+Z"] * 4)
    assert (user.points.distance_matrix.tolist(), user.points.names) == (MATRIX, ("A", "B", "C"))


def test_new_matrix_is_typed_as_a_lower_triangle(user):
    dialog = open_matrix_dialog(user, 3)
    type_text(user, "1\n4\n")
    user.click_widget("Create")
    assert dialog.isVisible()
    assert dialog.status_label.text() == "1 distance is missing."
    type_text(user, "3")
    click_dialog_button(user, "Create")
    assert user.points.distance_matrix.tolist() == MATRIX
    assert user.window.points_panel.isVisible()


def test_new_matrix_is_typed_as_an_upper_triangle(user):
    open_matrix_dialog(user, 3)
    user.press_keys("Up", "Right")
    type_text(user, "1\nfour\n4\n3\n\n")
    restore_window_focus(user)
    assert user.points.distance_matrix.tolist() == MATRIX


def test_mode_that_needs_coordinates_suggests_another(start):
    user = start("kmeans")
    paste_text(user, TRIANGLE)
    assert user.headline == "K-means cannot use this input"
    user.click_widget("Use DBSCAN")
    assert user.trace.algorithm == "dbscan"
    assert "cannot use" not in user.notification_text
