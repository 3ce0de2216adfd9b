import pytest
from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QMenu

from visualizer.render.theme import DARK


def trigger_menu_item(user, menu_title, entry):
    menu = next(menu for menu in user.window.findChildren(QMenu) if menu.title() == menu_title)
    next(action for action in menu.actions() if action.text() == entry).trigger()
    user.wait_until_idle()


def test_f5_leaves_only_the_canvas_headline_and_timeline_and_esc_returns(user):
    window, size = user.window, user.window.size()
    user.press_keys("F5")
    assert window.isFullScreen()
    assert not any(panel.isVisible() for panel in (window.top_bar, window.side_panel, window.tool_bar))
    user.press_keys("PgDown", "PgDown", "PgUp")
    assert user.session.step == 1
    user.click_at((4.5, 5))
    assert len(user.points) == 43
    user.press_keys("Esc")
    assert not window.isFullScreen()
    assert window.side_panel.isVisible()
    assert window.size().height() <= size.height()


def test_keys_toggle_the_pseudocode_and_the_parameters(user):
    panel = user.window.side_panel
    user.press_keys("F5", "C")
    assert (panel.pseudocode_view.isVisible(), panel.parameter_cards[0].isVisible()) == (True, False)
    user.press_keys("C", "P")
    assert (panel.pseudocode_view.isVisible(), panel.parameter_cards[0].isVisible()) == (False, True)


def test_hidden_narration_is_the_same_at_every_step(user):
    narration = user.window.canvas_area.panes[0].narration_view
    user.press_keys("H", "Right")
    hidden = narration.grab().toImage()
    user.press_keys("Right")
    assert narration.grab().toImage() == hidden
    user.press_keys("H")
    assert narration.grab().toImage() != hidden


def test_the_zoom_follows_the_visited_point(user):
    fitted_box = user.canvas.visible_box
    user.press_keys("F", "Right", "Right")
    assert user.canvas.visible_box.center == pytest.approx(user.points.values[user.trace.get_point_at_step(2)])
    assert user.canvas.visible_box.width < fitted_box.width / 2
    user.press_keys("F")
    assert user.canvas.visible_box == fitted_box


def test_stepping_by_marked_events_only(user):
    user.window.action_registry["events_only"].trigger()
    user.press_keys("PgDown", "PgDown")
    assert user.session.step == user.trace.events.steps[1]


def test_theme_text_size_and_motion_persist(start):
    user = start(motion=True)
    trigger_menu_item(user, "Theme", "Dark")
    trigger_menu_item(user, "Text size", "Large")
    user.window.action_registry["reduce_motion"].trigger()
    reloaded = type(user.window.appearance)(user.window)
    assert (reloaded.theme, reloaded.reduced_motion) == (DARK.scale_by(1.15), True)
    assert user.capture_canvas().pixelColor(2, 2).name() == DARK.surface.lower()


def test_corrupt_settings_give_the_defaults(start, private_home):
    (private_home / "settings.ini").write_bytes(b"[General]\ntheme=@Variant(\\0\\0\ntext_size=1e99\n\xff\xfe[[")
    assert start().window.appearance.theme.scale == 1


def test_screen_is_repainted_during_and_after_presenting(user):
    window = user.window

    def assert_screen_is_current():
        corner = user.canvas.mapTo(window, user.canvas.rect().topLeft())
        on_screen = window.screen().grabWindow(window.winId()).copy(QRect(corner, user.canvas.size()))
        assert on_screen.toImage().convertToFormat(user.capture_canvas().format()) == user.capture_canvas()

    for key in ("F5", "Right", "Esc", "Right"):
        user.press_keys(key)
        user.qtbot.waitUntil(assert_screen_is_current)  # the repaint can follow in a later event


def test_presenting_toggles_only_the_full_screen_flag(user):
    """On Wayland, leaving the maximized state and entering it reloaded is a fatal protocol error."""
    user.window.showMaximized()
    user.press_keys("F5")
    assert user.window.windowState() == Qt.WindowState.WindowMaximized | Qt.WindowState.WindowFullScreen
    user.press_keys("Esc")
    assert user.window.windowState() == Qt.WindowState.WindowMaximized
