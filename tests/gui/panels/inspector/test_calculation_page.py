"""The Working tab, "Why?" and the check against scikit-learn."""

import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from visualizer.algorithms.dbscan import DbscanTrace
from visualizer.gui.panels.inspector.calculation_blocks import FormulaBlock
from visualizer.gui.widgets.table_delegate import elide_cell_text
from visualizer.gui.widgets.table_view import TableView
from visualizer.model.parameters import ParameterChange

EIGHT_POINTS = {"dataset": "eight-points"}


def get_inspector(user):
    return user.window.side_panel.inspector


def wait_for_table(user, title):
    """Return the table view with `title`, once the calculation page shows it."""
    user.qtbot.waitUntil(
        lambda: title in [v.accessibleName() for v in get_inspector(user).calculation_page.table_views]
    )
    user.wait_until_idle()
    return user.find_widget(title, TableView)


def get_cell_texts(view):
    model = view.model()
    return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]


def click_cell(user, view, row, column):
    position = view.visualRect(view.model().index(row, column)).center()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=position)
    user.wait_until_idle()


def get_current_tab(user):
    return next(title for title, tab in get_inspector(user).tab_bar.buttons.items() if tab.isChecked())


def test_tables_match_textbook_exercise_for_five_collinear_points(start):
    user = start(dataset="five-points", eps=1.5, min_samples=2, step=5)
    assert [row[:3] for row in get_cell_texts(wait_for_table(user, "Every point"))] == [
        ["A", "{A, B}", "2"],
        ["B", "{A, B, C}", "3"],
        ["C", "{B, C}", "2"],
        ["D", "{D, E}", "2"],
        ["E", "{D, E}", "2"],
    ]


def test_each_mode_has_default_tab_and_remembers_selected_tab(user):
    assert get_current_tab(user) == "working"
    user.click_widget("k-distance")
    user.session.set_mode("kmeans")
    user.wait_until_idle()
    assert get_current_tab(user) == "sse-by-iteration"
    user.press_keys("Ctrl+1")
    assert get_current_tab(user) == "k-distance"


def test_tabs_and_tables_are_not_clipped_in_smallest_window(start):
    user = start("kmeans", size=(1024, 640), **EIGHT_POINTS, start="A1,A4,A7", step=2)
    user.click_widget("Working")
    tabs = get_inspector(user).tab_bar
    for tab in tabs.buttons.values():
        assert tabs.rect().contains(tab.geometry())
        assert tab.width() > tab.fontMetrics().horizontalAdvance(tab.text())
    for view in (wait_for_table(user, "Centroids"), wait_for_table(user, "Distance to each centroid")):
        assert view.parentWidget().rect().contains(view.geometry())
        assert view.verticalScrollBar().maximum() == view.horizontalScrollBar().maximum() == 0


def test_selecting_distance_cell_shows_derivation_and_selects_point(start):
    user = start(**EIGHT_POINTS, eps=2, min_samples=2, step=3)
    click_cell(user, wait_for_table(user, "Distances from point A3"), 1, 1)
    assert user.find_widget("Calculation of the selected cell").text() == "√((8−7)² + (4−5)²) ≈ 1.414"
    assert user.session.view.selection == (4,)
    assert wait_for_table(user, "Every point").get_selected_points() == [4]


def test_selecting_point_on_canvas_selects_its_row(start):
    user = start(**EIGHT_POINTS, eps=2, min_samples=2, step=3)
    user.click_at((6, 4))
    view = wait_for_table(user, "Distances from point A3")
    assert [get_cell_texts(view)[row][0] for row in view.get_selected_rows_and_columns()[0]] == ["A6"]


def test_tables_show_current_step_after_rapid_stepping(start):
    user = start(dataset="two-moons")
    user.press_keys(*["Right"] * 60)
    view = wait_for_table(user, f"Distances from point {user.points.get_name(user.trace.get_point_at_step(60))}")
    assert get_cell_texts(view)[0][0].endswith("(itself)")
    so_far = wait_for_table(user, "Visited and queued points")
    assert so_far.viewport().rect().contains(so_far.visualRect(so_far.model().index(59, 0)))


def test_fraction_option_shows_fractions_and_copies_numbers(start):
    user = start("kmeans", **EIGHT_POINTS, start="A1,A4,A7", step=4)
    user.click_widget("Working")
    user.click_widget("Squared distances and fractions")
    view = wait_for_table(user, "Squared distance to each centroid")
    assert view.model().index(0, 1).data(Qt.ItemDataRole.AccessibleTextRole) == "0, marked"
    user.click_widget("Copy the table: Squared distance to each centroid")
    lines = QApplication.clipboard().text().splitlines()
    assert lines[:2] == ["Point\tTo 1\tTo 2\tTo 3\tCluster", "A1\t0\t32\t42.5\t1"]
    click_cell(user, view, 0, 2)
    user.press_keys("Ctrl+C")
    assert QApplication.clipboard().text().splitlines() == ["32"]


def test_formulas_are_typeset_and_fit_inspector(start):
    user = start("pca", size=(1024, 640), source=[[2, 1], [3, 5], [4, 3], [5, 6], [6, 7], [7, 8]], step=3)
    user.click_widget("Working")
    formulas = [
        block for block in get_inspector(user).calculation_page.block_widgets if isinstance(block, FormulaBlock)
    ]
    assert formulas[0].accessibleName().endswith("17.5 / 5 = 3.5")
    for formula in formulas:
        assert formula.isVisible()
        assert formula.width() < get_inspector(user).width()


@pytest.mark.parametrize("tab", ["Working", "k-distance"])
def test_point_explanation_opens_on_any_tab_and_jumps_to_step(start, tab):
    user = start(**EIGHT_POINTS, eps=2, min_samples=2, step=8)
    user.click_widget(tab)
    user.click_at((7, 5))
    user.click_widget("Why?")
    assert user.find_widget("Explanation of the point").text() == user.trace.explain_point(4, 8).text
    user.click_widget("Go to its step")
    assert user.session.step == 4
    user.click_widget("Close the explanation")
    assert not get_inspector(user).explanation_panel.explanation_label.isVisible()
    user.press_keys("W")
    assert user.find_widget("Explanation of the point").text() == user.trace.explain_point(4, 4).text


def test_reference_check_runs_once_per_trace_and_not_during_drag(start, monkeypatch):
    calls, check = [], DbscanTrace.compare_with_reference

    def record_call(trace, progress):
        calls.append(trace.parameters["eps"])
        return check(trace, progress)

    monkeypatch.setattr(DbscanTrace, "compare_with_reference", record_call)
    user = start(**EIGHT_POINTS, eps=2, min_samples=2)
    user.press_keys("End", "Left", "End")
    line = user.find_widget("Check against scikit-learn", QLabel)
    assert "same answer" in line.text()
    for eps in (2.1, 2.2, 2.3):
        user.session.apply_change(ParameterChange({"eps": eps}))
        assert line.text() == "Checking with scikit-learn…"
    user.wait_until_idle()
    assert (calls[0], calls[-1], calls.count(2)) == (2, 2.3, 1)
    assert len(calls) < 4
    user.press_keys("Home")
    assert not line.isVisible()


def test_first_window_imports_neither_ziamath_nor_scikit_learn():
    script = """
import sys
from visualizer.gui.app import create_app
from visualizer.gui.main_window import MainWindow
app, window = create_app(), MainWindow()
window.show()
while window.session.run_worker.is_busy or not window.side_panel.inspector.calculation_page.block_widgets:
    app.processEvents()
window.close()
print(sorted({"ziamath", "sklearn"} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert done.stdout.strip() == "[]", done.stderr


def test_coordinates_are_elided_after_complete_value(start):
    user = start("kmeans", dataset="wine", standardize=True)
    user.click_widget("Working")
    view = wait_for_table(user, "The standardized points")
    full_text = view.table_model.get_cell(view.table_model.index(0, 1)).text
    shown = elide_cell_text(full_text, view.fontMetrics(), view.columnWidth(1))
    assert shown != full_text
    assert shown.endswith(", …)")
    assert full_text.startswith(shown.removesuffix("…)"))
