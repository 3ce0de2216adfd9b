import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QDialog, QLabel, QLineEdit, QScrollBar

from visualizer.document.modes import get_modes


def test_the_window_opens_on_a_dataset_with_a_button_that_names_the_next_step(user):
    assert (user.session.step, len(user.points)) == (0, 42)
    user.click_widget("Visit point 1")
    assert user.headline.startswith("Point 1")
    assert user.find_widget("Visit point 2").isEnabled()


@pytest.mark.parametrize("mode", get_modes())
def test_stepping_back_restores_an_identical_image(start, mode):
    user = start(mode, size=(1024, 640))
    captures = []
    for _ in range(min(user.session.timeline.last_step, 8)):
        captures.append((user.capture_canvas(), user.headline))
        user.press_keys("Right")
    assert captures[0][0] != user.capture_canvas()
    for capture in reversed(captures):
        user.press_keys("Left")
        assert (user.capture_canvas(), user.headline) == capture
    user.press_keys("End", "Home")
    assert (user.capture_canvas(), user.headline) == captures[0]


def test_keys_pressed_during_a_transition_all_apply(start):
    user = start(motion=True)
    user.press_keys("Right", "Right", "PgDown", "Right", "PgUp", wait=False)
    assert user.window.playback.is_animating
    user.wait_until_idle()
    assert user.session.position == 3


def test_keys_pressed_before_the_run_arrives_still_apply(start):
    user = start(generate="blobs", points=60_000)
    user.press_keys("Ctrl+3", "End", "Left", "Left")
    assert user.session.step == 60_001 - 2


def test_shift_goes_to_the_marked_events(user):
    first, second, _ = user.trace.events.steps
    user.press_keys("Shift+Right", "Shift+Right")
    assert user.session.step == second
    user.press_keys("Right", "Shift+Left", "Shift+Left")
    assert user.session.step == first


def test_play_runs_to_the_end_and_then_the_window_is_idle(start):
    user = start(dataset="five-points", motion=True)
    user.press_keys("+", "+", "+", "+", "Space")
    assert user.session.step == 6
    assert not user.window.playback.is_playing
    assert not user.find_widget("Finished").isEnabled()


def test_a_loop_stays_within_its_range(start, qtbot):
    user = start()
    user.press_keys("Right", "Right", "[", "Right", "Right", "]", *"+++++")
    visited_steps = []
    user.session.frames_changed.connect(lambda: visited_steps.append(user.session.step))
    user.press_keys("Space", wait=False)
    qtbot.waitUntil(lambda: len(visited_steps) > 12)
    user.press_keys("Space")
    assert set(visited_steps) <= {2, 3, 4}
    assert visited_steps.count(2) > 1


def test_a_click_on_the_timeline_goes_to_that_step_and_the_keys_still_work(user):
    timeline = user.find_widget("Timeline")
    QTest.mouseClick(timeline, Qt.MouseButton.LeftButton, pos=QPoint(round(timeline.map_value_to_x(20)), 18))
    assert user.session.step == 20
    user.press_keys("Right")
    assert user.session.step == 21


def test_a_field_keeps_its_keys_until_enter(user):
    user.find_widget("eps").setFocus()
    user.press_keys("End", "Right")
    assert user.session.step == 0
    user.press_keys("Return", "Right")
    assert user.session.step == 1


def test_each_mode_keeps_its_own_dataset_and_step(user):
    user.press_keys("Right", "Right", "Ctrl+2", "Right")
    assert user.points.title == "Correlated cloud"
    user.click_widget("K-means")
    assert (user.session.step, user.trace.algorithm) == (0, "kmeans")
    user.press_keys("Ctrl+1")
    assert user.session.step == 2
    user.press_keys("Ctrl+2")
    assert user.trace.algorithm == "kmeans"


def test_selected_dataset_applies_to_every_mode_with_its_parameters(user):
    user.select_item("Dataset", "Eight points")
    user.press_keys("Ctrl+2")
    user.click_widget("K-means")
    assert user.points.names[0] == "A1"
    assert user.trace.summary()["centroids_by_round"][0] == [[2, 10], [5, 8], [1, 2]]


def test_the_question_mark_lists_the_keys(user):
    user.press_keys("?")
    texts = [label.text() for label in user.window.findChild(QDialog).findChildren(QLabel)]
    assert texts[texts.index("Play or pause") + 1] == "Space"


@pytest.mark.parametrize("mode", get_modes())
def test_every_control_has_an_accessible_name(start, mode):
    window = start(mode).window
    controls = [
        c
        for widget_type in (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit)
        for c in window.findChildren(widget_type)
    ]
    visible_controls = [control for control in controls if control.isVisible() and not isinstance(control, QScrollBar)]
    assert len(visible_controls) > 20
    assert [control for control in visible_controls if not control.accessibleName()] == []
