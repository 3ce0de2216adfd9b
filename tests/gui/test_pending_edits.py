"""Commands and background results that arrive while a field or a table cell holds uncommitted text."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from tests.gui.simulated_user import LEFT_BUTTON
from visualizer.document.modes import get_default_mode
from visualizer.document.storage import save_document
from visualizer.gui.controllers import practice
from visualizer.session import undo_labels


def type_without_enter(user, name, text):
    field = user.find_widget(name)
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)


def type_in_cell(user, text):
    if not user.window.action_registry["table"].isChecked():
        user.press_keys("Ctrl+T")
    view = user.window.points_panel.table_view
    QTest.mouseClick(view.viewport(), LEFT_BUTTON, pos=view.visualRect(view.model().index(0, 1)).center())
    for character in text:
        QTest.keyClick(QApplication.focusWidget(), character)


def list_shortcuts(window):
    """Return the shortcuts that do not type a character, except Quit."""
    shortcuts = [keys.toString() for action in window.actions() for keys in action.shortcuts()]
    return [
        shortcut
        for shortcut in shortcuts
        if shortcut.startswith(("Ctrl+", "Alt+", "F1", "F5", "Pg")) and shortcut != "Ctrl+Q"
    ]


def list_workspaces(session):
    return [session.workspace, *(entry.workspace for entry in session.history.undo_stack)]


def test_practice_starts_with_the_typed_value(start):
    user = start(exercise=7)
    type_without_enter(user, "eps", "2.5")
    user.press_keys("Ctrl+R")
    assert (user.trace.parameters["eps"], user.window.practice_controller.panel.isVisible()) == (2.5, True)
    user.press_keys("Ctrl+R")
    assert (user.find_widget("eps").text(), user.notification_text) == ("2.5", "")


@pytest.mark.parametrize(
    ("algorithm", "field", "text"),
    [("dbscan", "eps", "2.5"), ("dbscan", "eps", "abc"), ("kmeans", "k", "4"), ("dbscan", None, "2.25")],
)
def test_every_shortcut_commits_the_pending_edit_first(start, algorithm, field, text):
    user = start(algorithm, exercise=7)
    session, initial_workspace = user.session, user.session.workspace
    errors = []
    session.error_occurred.connect(errors.append)
    shortcuts = list_shortcuts(user.window)
    assert {"Ctrl+R", "Ctrl+2", "Ctrl+N", "Ctrl+T", "F5", "PgDown"} <= set(shortcuts)
    for shortcut in shortcuts:
        session.commit_workspace(initial_workspace, undo_labels.CHANGE_PARAMETERS)
        session.history.undo_stack.clear()
        errors.clear()
        user.focus_window()
        type_without_enter(user, field, text) if field else type_in_cell(user, text)
        editor = QApplication.focusWidget()
        triggered = []
        action = next(a for a in user.window.actions() if QKeySequence(shortcut) in a.shortcuts())
        connection = action.triggered.connect(lambda *_, log=triggered: log.append(True))
        user.press_keys(shortcut)
        action.disconnect(connection)
        # The command is disabled, or the editor handled the keys itself.
        if not triggered and QApplication.focusWidget() is editor:
            editor.selectAll()
            QTest.keyClicks(editor, text)
            user.press_keys("Return")
        documents = [workspace.get_document(algorithm) for workspace in list_workspaces(session)]
        if text == "abc":
            assert len(errors) == 1, shortcut
        elif field:
            assert any(document.runs[0].user_parameters.get(field) == float(text) for document in documents), shortcut
        else:
            assert any(document.points.values[:1, 0].tolist() == [2.25] for document in documents), shortcut
        for dialog in user.window.findChildren(QDialog):
            dialog.reject()
        user.window.practice_controller.stop_practice()
        if user.window.session.ui_state.is_presenting:
            user.window.presentation_controller.set_presenting(False)
        assert user.window.side_panel.isVisible(), shortcut


def test_opening_a_menu_commits_a_cell(user):
    type_in_cell(user, "2.25")
    menu_bar, menu = user.window.menuBar(), user.window.action_registry.menus["view"]
    QTest.mouseClick(menu_bar, LEFT_BUTTON, pos=menu_bar.actionGeometry(menu.menuAction()).center())
    assert user.points.values[0, 0] == 2.25
    QTest.keyClick(menu, Qt.Key.Key_Escape)


@pytest.mark.parametrize("field", ["eps", None])
def test_edit_typed_while_questions_are_computed_cancels_the_practice(start, monkeypatch, field):
    user, typed, compute_questions = start(exercise=7), threading.Event(), practice.build_practice_questions
    monkeypatch.setattr(practice, "build_practice_questions", lambda *a: typed.wait(10) and compute_questions(*a))
    user.press_keys("Ctrl+T", "Ctrl+R", wait=False)
    type_without_enter(user, field, "2.25") if field else type_in_cell(user, "2.25")
    typed.set()
    user.wait_until_idle()
    assert (user.trace.parameters["eps"] if field else user.points.values[0, 0]) == 2.25
    assert (user.window.side_panel.isVisible(), user.window.practice_controller.panel.isVisible()) == (True, False)


def test_cell_text_does_not_reach_points_that_finish_loading(start):
    user = start(exercise=7)
    type_in_cell(user, "2.25")
    user.session.open_dataset("two-moons")
    user.wait_until_idle()
    assert not user.session.workspace.has_edited_points
    user.press_keys("Ctrl+Z")
    assert user.points.values[0, 0] == 2.25


def test_field_removed_by_a_state_change_does_not_commit_to_another_algorithm(user):
    type_without_enter(user, "eps", "2.5")
    user.session.set_mode("kmeans")
    user.wait_until_idle()
    assert (user.notification_text, user.session.history.undo_stack) == ("", [])


@pytest.mark.parametrize("key", ["Tab", "Esc"])
def test_leaving_a_field_commits_it(user, key):
    type_without_enter(user, "eps", "2.5")
    user.press_keys(key)
    assert user.trace.parameters["eps"] == 2.5


def test_error_for_an_invalid_value_stays_through_a_save(start, tmp_path):
    save_document(get_default_mode().create_document(), tmp_path / "demo.steps")
    user = start(source=tmp_path / "demo.steps")
    type_without_enter(user, "eps", "abc")
    user.press_keys("Ctrl+S")
    assert "abc" in user.notification_text
