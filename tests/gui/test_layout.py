"""Nothing is clipped or overlapped, in a small window, with larger text, or after a presentation."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QDialog, QLabel, QMenu, QPushButton, QScrollArea

from visualizer.session import undo_labels

SMALL_SIZE = (1024, 640)
EIGHT_POINT_OPTIONS = {"dataset": "eight-points", "start": "A1,A4,A7"}


def get_window_rect(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def has_side_panel_scroll_bar(user):
    return user.window.side_panel.findChild(QScrollArea).verticalScrollBar().maximum() > 0


def test_short_window_expands_either_the_pseudocode_or_the_calculation(start):
    user = start(size=SMALL_SIZE, step=3)
    panel = user.window.side_panel
    for control, is_pseudocode_visible in (("Working", False), ("Algorithm", True), ("Working", False)):
        user.click_widget(control)
        assert panel.pseudocode_view.isVisible() == is_pseudocode_visible
        assert panel.inspector.calculation_page.isVisible() != is_pseudocode_visible
        assert not has_side_panel_scroll_bar(user)


@pytest.mark.parametrize("size", [SMALL_SIZE, (1440, 860)])
def test_small_dataset_opens_the_calculation_and_fits_a_point_explanation(start, size):
    user = start("kmeans", size=size, **EIGHT_POINT_OPTIONS, step=5)
    inspector = user.window.side_panel.inspector
    assert inspector.calculation_page.isVisible()
    user.session.select_points([4], asking_why=True)
    user.wait_until_idle()
    label = inspector.explanation_panel.explanation_label
    assert label.height() >= label.heightForWidth(label.width())
    assert not has_side_panel_scroll_bar(user)


def test_reference_check_is_one_line_until_expanded(user):
    user.press_keys("End")
    line = user.find_widget("Check against scikit-learn", QLabel)
    assert line.height() < 2 * line.fontMetrics().height()
    user.click_widget("Details of the check against scikit-learn")
    assert line.text() == str(user.trace.compare_with_reference(lambda fraction: None))
    assert line.height() >= line.heightForWidth(line.width())


def test_larger_text_clips_no_tab_status_or_playback_control(start):
    user = start(size=SMALL_SIZE, dataset="wine", standardize=True)
    user.window.appearance.set_text_size("1.3")
    user.wait_until_idle()
    bar, playback_bar = user.window.top_bar, user.window.canvas_area.playback_bar
    assert all(tab.width() >= tab.sizeHint().width() for tab in bar.tab_bar.buttons.values())
    assert user.find_widget("Export", QPushButton).text() == ""
    assert bar.status_label.text().endswith("standardized")
    assert bar.status_label.width() >= bar.status_label.fontMetrics().horizontalAdvance(bar.status_label.text())
    widgets = (*playback_bar.buttons.values(), playback_bar.next_button, playback_bar.slider, playback_bar.step_label)
    rects = [get_window_rect(widget) for widget in widgets if widget.isVisible()]
    assert not any(rect.intersects(other) for index, rect in enumerate(rects) for other in rects[:index])


def test_top_bar_button_mirrors_its_action(user):
    user.window.action_registry["export"].setEnabled(False)
    assert not user.find_widget("Export", QPushButton).isEnabled()
    present = user.find_widget("Present", QPushButton)
    user.click_widget("Present")
    assert present.isChecked()
    user.press_keys("Esc")
    assert not present.isChecked()


def test_every_mode_is_reached_by_key_while_presenting_and_by_menu(user):
    user.press_keys("F5")
    visited_modes = []
    for _ in range(5):
        user.press_keys("Ctrl+2")
        visited_modes.append(user.session.workspace.mode)
    assert len(set(visited_modes)) == 4
    assert visited_modes[-1] == visited_modes[0]
    menu = next(menu for menu in user.window.findChildren(QMenu) if menu.title() == "Mode")
    next(action for action in menu.actions() if action.text() == "K-means").trigger()
    assert user.session.workspace.mode == "kmeans"


def test_comparison_moves_below_the_canvases_and_is_concealed_with_the_narration(start):
    user = start("compare", size=SMALL_SIZE)
    scores = user.window.canvas_area.comparison_panel
    assert user.window.side_panel.isAncestorOf(scores)
    assert user.canvas.height() > SMALL_SIZE[1] / 2
    assert user.find_widget("Clusters on the left: 2").text() == "2"
    user.press_keys("H")
    assert user.find_widget("Clusters on the left: ?").text() == "?"
    user.press_keys("F5")
    assert user.window.canvas_area.isAncestorOf(user.find_widget("Agreement: ?"))


def test_shortcut_dialog_fits_the_window_and_omits_uncommon_keys(start):
    user = start(size=SMALL_SIZE)
    user.window.action_registry["undo"].setShortcuts(["Ctrl+Z", "F14"])
    user.press_keys("F1")
    dialog = next(dialog for dialog in user.window.findChildren(QDialog) if dialog.isVisible())
    area = dialog.findChild(QScrollArea)
    assert area.widget().width() <= area.viewport().width() < SMALL_SIZE[0]
    assert dialog.height() <= SMALL_SIZE[1]
    assert "Ctrl+Z" in [text.text() for text in dialog.findChildren(QLabel)]


def test_dataset_caption_marks_edits_and_elides_only_the_title(start):
    user = start(dataset="ten-points")
    combo_box = user.window.top_bar.dataset_combo_box
    user.session.edit_points(lambda points: points.remove_points([0]), undo_labels.REMOVE_POINT)
    assert combo_box.caption == "Ten points (edited) · 9 points"
    user.session.open_points(replace(user.points, title="A long title " * 9))
    assert combo_box.caption.endswith("… · 9 points")
