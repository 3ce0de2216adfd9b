"""The tabs that help to choose eps and k."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from visualizer.algorithms.dbscan import sweeps
from visualizer.gui.panels.inspector import sweep_play_button

LEFT = Qt.MouseButton.LeftButton


def get_sweep_page(user):
    return user.window.side_panel.inspector.sweep_page


def drag_chart(user, chart, *fractions):
    viewport = chart.viewport()
    pixels = [QPoint(round(x * chart.width()), round(y * chart.height())) for x, y in fractions]
    QTest.mousePress(viewport, LEFT, pos=pixels[0])
    for pixel in pixels[1:]:
        QTest.mouseMove(viewport, pixel)
        user.wait_until_idle()
    QTest.mouseRelease(viewport, LEFT, pos=pixels[-1])
    user.wait_until_idle()


@pytest.fixture
def curve_calls(monkeypatch):
    """The min_samples of each k-distance curve that the sweep computes."""
    calls, measure = [], sweeps.compute_k_distance_curve

    def record_call(index, min_samples, progress):
        calls.append(min_samples)
        return measure(index, min_samples, progress)

    monkeypatch.setattr(sweeps, "compute_k_distance_curve", record_call)
    return calls


def test_sweep_runs_only_while_visible_and_reruns_when_cache_key_changes(start, curve_calls):
    user = start(min_samples=4)
    assert curve_calls == []
    user.click_widget("k-distance")
    user.enter_text("eps", "0.77")
    user.click_widget("Working")
    user.click_widget("k-distance")
    assert curve_calls == [4]
    user.enter_text("min_samples", "3")
    assert "k = 3" in get_sweep_page(user).note_label.text()
    user.click_widget("Working")
    user.enter_text("min_samples", "2")
    assert curve_calls == [4, 3]


def test_each_drag_of_eps_line_is_one_undo_entry(user):
    user.click_widget("k-distance")
    seen = [user.trace.parameters["eps"]]
    for heights in ((0.3, 0.4, 0.5), (0.6, 0.65)):
        drag_chart(user, get_sweep_page(user).chart_views[0], *((0.5, height) for height in heights))
        seen.append(user.trace.parameters["eps"])
    assert len(set(seen)) == 3
    for eps in reversed(seen[:-1]):
        user.press_keys("Ctrl+Z")
        assert user.trace.parameters["eps"] == eps


def test_sweep_playback_completes_as_one_undo_entry(start, monkeypatch):
    monkeypatch.setattr(sweep_play_button, "CHANGE_INTERVAL_MS", 1)
    user = start(dataset="eight-points", eps=2)
    user.click_widget("eps sweep")
    last = get_sweep_page(user).report.playback_changes[-1].values["eps"]
    user.click_widget("Play the sweep")
    user.qtbot.waitUntil(lambda: user.trace.parameters["eps"] == last)
    user.press_keys("Ctrl+Z")
    assert user.trace.parameters["eps"] == 2


def test_user_change_stops_sweep_playback(start):
    user = start(dataset="eight-points")
    user.click_widget("eps sweep")
    user.click_widget("Play the sweep")
    user.enter_text("eps", "1.234")
    assert user.find_widget("Play the sweep").text() == "Play"


def test_clicking_chart_sets_k_and_any_initialization_can_be_replayed(start):
    user = start("kmeans", dataset="eight-points")
    user.click_widget("Choosing k")
    drag_chart(user, get_sweep_page(user).chart_views[0], (0.99, 0.5))
    assert user.trace.parameters["k"] == 8
    user.enter_text("k", "3")
    user.click_widget("Ten initializations")
    user.click_widget(get_sweep_page(user).report.actions[6].label)
    assert (user.trace.parameters["seed"], len(get_sweep_page(user).report.actions)) == (7, 10)
