import pytest
from PySide6.QtWidgets import QLineEdit

from visualizer.gui.widgets import canvas


@pytest.fixture
def compare_user(start):
    return start("compare")


def test_statistics_differ_on_two_moons(compare_user):
    comparison = compare_user.window.canvas_area.comparison_panel.comparison
    left, right = ({statistic.title: statistic.value for statistic in side} for side in comparison.sides)
    assert (left["Clusters"], left["Outliers"], left["With classes"]) == ("2", "0", "1.00")
    assert float(right["With classes"]) < 0.4
    assert comparison.agreement.value == right["With classes"]


def test_shared_timeline_reaches_end_of_both_runs(compare_user):
    compare_user.press_keys("End")
    assert [frame.step for frame in compare_user.session.frames] == [
        t.last_step for t in compare_user.session.timeline.traces
    ]


def test_pan_and_zoom_are_linked(compare_user):
    left, right = (pane.canvas for pane in compare_user.window.canvas_area.panes)
    before = right.visible_box
    compare_user.drag_through((1.5, 1.2), (1, 1.2), (0.5, 1.3))
    compare_user.press_keys("Ctrl+=")
    assert right.visible_box != before
    assert right.visible_box.center == pytest.approx(left.visible_box.center, abs=0.02)
    assert right.pixel_size == pytest.approx(left.pixel_size, rel=0.01)


def test_each_side_has_its_own_algorithm_and_parameters(compare_user):
    compare_user.select_item("Algorithm on the right", "DBSCAN")
    field = compare_user.window.side_panel.parameter_cards[1].form.main_rows.editors["eps"].widget.children()[-1]
    field.setAccessibleName("right eps")
    compare_user.enter_text("right eps", "0.05")
    assert [trace.parameters["eps"] for trace in compare_user.session.timeline.traces] == [0.18, 0.05]


def test_alternating_repaints_end_with_same_image(start, qtbot, monkeypatch):
    user = start("compare")

    def capture_screen():
        return user.window.screen().grabWindow(user.window.winId()).toImage()

    user.press_keys("End", "Home", "End")
    expected_image = capture_screen()
    monkeypatch.setattr(canvas, "MAX_IMMEDIATE_PAINT_POINTS", 10)
    for key in ("Home", "End"):
        user.press_keys(key)
        qtbot.waitUntil(
            lambda: not any(pane.canvas.deferred_paint_timer.isActive() for pane in user.window.canvas_area.panes)
        )
        assert (capture_screen() == expected_image) == (key == "End")


def test_long_number_is_not_clipped(start):
    field = start("compare", eps=0.0047283).find_widget("eps", QLineEdit)
    assert field.fontMetrics().horizontalAdvance(field.text()) < field.width() - 16
