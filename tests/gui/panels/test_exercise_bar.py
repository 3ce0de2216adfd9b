import numpy as np
from pypdf import PdfReader
from PySide6.QtWidgets import QPushButton

import visualizer
from tests.gui.controllers.test_export import open_dialog, save_as


def is_exercise(user, algorithm, number):
    expected = visualizer.trace(None, algorithm, exercise=number).traces[0]
    return np.array_equal(user.points.values, expected.points.values) and user.trace.parameters == expected.parameters


def test_new_exercise_shows_number_and_is_undoable(start):
    user = start("kmeans")
    before = user.points
    user.press_keys("Ctrl+Shift+N")
    first = user.find_widget("Exercise number").text()
    assert is_exercise(user, "kmeans", first)
    user.click_widget("New exercise")
    assert user.find_widget("Exercise number").text() != first
    user.press_keys("Ctrl+Z")
    assert user.find_widget("Exercise number").text() == first
    user.press_keys("Ctrl+Z")
    assert user.points is before


def test_entered_number_opens_exercise_and_invalid_number_changes_nothing(start):
    user = start(exercise=1)
    user.enter_text("Exercise number", "42")
    assert is_exercise(user, "dbscan", 42)
    user.enter_text("Exercise number", "forty")
    assert "whole number" in user.notification_text
    assert user.find_widget("Exercise number").text() == "42"
    assert is_exercise(user, "dbscan", 42)


def test_bar_is_hidden_after_points_are_edited(start):
    user = start(exercise=7)
    bar = user.find_widget("Exercise")
    user.click_at((6, 9))
    assert not bar.isVisible()
    user.press_keys("Ctrl+Z")
    assert bar.isVisible()


def test_other_mode_keeps_points_and_gets_matching_parameters(start):
    user = start("kmeans", exercise=7)
    user.press_keys("Ctrl+1")
    assert user.points.title == "K-means exercise 7"
    assert user.trace.labels.max() == 1
    user.enter_text("Exercise number", "8")
    assert user.points.title == "K-means exercise 8"


def test_dialog_exports_worksheet(start, tmp_path):
    user = start(exercise=7)
    user.click_widget("Worksheet…")
    save_as(user, tmp_path / "sheet.pdf")
    user.wait_until_idle()
    assert "the solution begins on page 3" in user.notification_text
    first = " ".join(PdfReader(tmp_path / "sheet.pdf").pages[0].extract_text().split())
    assert first.startswith("DBSCAN exercise 7")
    assert "eps = 2 and min_samples = 3" in first


def test_worksheet_shows_error_for_too_many_points(user):
    open_dialog(user, "Worksheet")
    assert "limit is 20 points" in user.find_widget("Problem").text()
    assert not user.find_widget("Export…", QPushButton).isEnabled()
