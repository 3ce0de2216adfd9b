"""The visible panels and the disabled actions in each UI state, reached through real keys."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QWidget

from tests.gui.controllers.test_lesson import open_lesson
from tests.gui.test_layout import get_window_rect
from tests.session.test_ui_state import UI_STATES
from visualizer.gui.widgets.notification_banner import Notification
from visualizer.session.ui_state import UiState

SIZES = {"small": (1024, 640), "large": (1440, 860)}


def describe_window(window):
    area, side_panel, playback_bar = window.canvas_area, window.side_panel, window.canvas_area.playback_bar
    panels = {
        "menu": window.menuBar(),
        "top": window.top_bar,
        "tools": window.tool_bar,
        "table": window.points_panel.table_view,
        "practice": window.practice_controller.panel,
        "canvas2": area.panes[1],
        "scores": area.comparison_panel,
        "timeline": playback_bar.slider,
        "buttons": playback_bar.next_button,
        "parameters": side_panel.parameter_cards[0],
        "pseudocode": side_panel.pseudocode_view.parentWidget(),
        "inspector": side_panel.inspector,
    }
    visible_names = [name for name, panel in panels.items() if panel.isVisible()]
    stepping_actions = [action for action in window.action_registry.menus["steps"].actions() if action.objectName()]
    disabled_names = [a.objectName() for a in window.actions() if not a.isEnabled() and a not in stepping_actions]
    if not any(action.isEnabled() for action in stepping_actions):
        disabled_names.append("steps/*")
    return f"{' '.join(visible_names)} | disabled: {' '.join(sorted(disabled_names))}"


@pytest.mark.parametrize("size", SIZES)
def test_visible_panels_and_disabled_actions(start, snapshot, size):
    user, lines = start(size=SIZES[size]), []

    def record_state(name, *keys):
        for key in keys:
            user.press_keys(key)
            user.focus_window()
        lines.append(f"{name}: {describe_window(user.window)}")

    record_state("normal")
    record_state("table", "Ctrl+T", "Esc")
    record_state("presenting", "F5")
    record_state("presenting, pseudocode", "C")
    record_state("presenting, both sections", "P")
    record_state("presenting, question", "Ctrl+R")
    record_state("question", "Esc")
    record_state("after the question", "Ctrl+R")
    record_state("side by side", "Ctrl+T", "Ctrl+3")
    record_state("side by side, presenting", "F5")
    record_state("side by side, presenting, no section", "C", "P")
    record_state("after presenting", "Esc", "Ctrl+1")
    open_lesson(user, "4")
    record_state("lesson")
    record_state("lesson, presenting", "F5")
    record_state("lesson, question, presenting", "Ctrl+Right")
    record_state("lesson, question", "Esc")
    record_state("lesson, next page", "Ctrl+Right")
    open_lesson(user, "6")
    record_state("lesson, side by side")
    record_state("lesson, side by side, next page", "Ctrl+Right")
    record_state("after the lesson", "Ctrl+W")
    assert "\n".join(lines) == snapshot


def measure_widgets(window):
    """Return the geometry of the visible panels, and the state of every action."""
    area = window.canvas_area
    widgets = (window.top_bar, window.tool_bar, window.side_panel, window.practice_controller.panel, *area.panes)
    widgets += (area.playback_bar, area.playback_bar.next_button, area.panes[0].narration_view, area.comparison_panel)
    rects = [widget.isVisible() and get_window_rect(widget).getRect() for widget in widgets]
    return rects, describe_window(window)


def test_window_depends_only_on_the_state_and_not_on_the_path_to_it(start):
    user = start("compare")

    def apply_path(*path):
        for state, size in path:
            user.session.update_ui_state(**vars(state))
            user.window.resize(*size)
            user.wait_until_idle()
        return measure_widgets(user.window)

    stops = st.tuples(UI_STATES, st.sampled_from(list(SIZES.values())))

    @settings(max_examples=12)
    @given(st.lists(stops, min_size=1, max_size=2), stops)
    def check_path(detour, target):
        assert apply_path(*detour, target) == apply_path((UiState(), SIZES["large"]), target)

    check_path()


@pytest.fixture
def magnified_user(start, monkeypatch):
    """Presenting magnifies about twice on the offscreen platform's small screen, as it does on a real one."""
    monkeypatch.setattr("visualizer.session.ui_state.REFERENCE_SCREEN_SIZE", (400, 300))
    return start()


def test_leaving_a_presentation_restores_the_side_panel_width(magnified_user):
    magnified_user.press_keys("F5", "Right")
    magnified_user.press_keys("Esc")
    assert magnified_user.window.side_panel.width() == 360


def test_parameter_labels_are_not_covered_after_presenting_a_lesson(magnified_user):
    user = magnified_user
    form = user.window.side_panel.parameter_cards[0].form
    # On a real screen a layout pass can come between the restyling and the labels' own slots.
    user.window.appearance.theme_changed.connect(lambda: [label.sizeHint() for label in form.findChildren(QLabel)])
    user.press_keys("F5")
    open_lesson(user, "5")
    for key in (*["Ctrl+Right"] * 4, "Esc"):
        user.press_keys(key)
    widgets = [widget for widget in form.findChildren(QWidget) if widget.isVisible()]
    labels = [widget for widget in widgets if isinstance(widget, QLabel) and widget.text()]
    editors = [widget for widget in widgets if isinstance(widget, QComboBox | QLineEdit)]
    assert max(label.height() for label in labels) < 35
    assert editors
    for label, editor in product(labels, editors):
        assert not get_window_rect(label).intersects(get_window_rect(editor)), label.text()


def test_banner_spans_the_window_when_a_lesson_narrows_the_canvas(start):
    user = start(size=(1024, 768))
    actions = [("Restore them", print), ("Discard them", print)]
    user.window.banner.show_notification("test", Notification("Unsaved points were recovered.", actions))
    open_lesson(user, "5")
    user.press_keys("Ctrl+Right")
    if not user.window.side_panel.isVisible():
        user.click_widget("Show the parameters")
    assert user.window.banner.width() > 950
    assert user.find_widget("Restore them").width() >= user.find_widget("Restore them").sizeHint().width()
    user.press_keys("Ctrl+W")
    assert user.window.canvas_area.isAncestorOf(user.find_widget("Restore them"))
