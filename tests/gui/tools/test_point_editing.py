import numpy as np
import pytest
from PySide6.QtWidgets import QToolTip

from visualizer.core.point_set import PointSet


@pytest.fixture
def blank(user):
    user.click_widget("Clear the canvas")
    return user


def test_clear_shows_empty_grid_and_is_undoable(blank):
    assert blank.headline == "Click to add points"
    assert (blank.find_widget("eps").text(), blank.find_widget("min_samples").text()) == ("1", "3")
    box = blank.canvas.visible_box
    assert box.bottom <= 0 < 10 <= box.top < 12
    blank.press_keys("Ctrl+Z")
    assert len(blank.points) == 42


def test_clicks_add_points_without_moving_view(blank):
    box = blank.canvas.visible_box
    blank.click_at((2, 2), (2.5, 2), (2, 2.5), (8, 8))
    blank.press_keys("End")
    assert blank.trace.summary()["labels"] == [0, 0, 0, -1]
    assert vars(blank.canvas.visible_box) == pytest.approx(vars(box))


def test_snapping_rounds_coordinates(blank):
    blank.click_widget("Snap to a grid")
    blank.click_at((2.2, 6.9), (4.8, 3.1))
    blank.drag_through((5, 3), (6, 4), (7.2, 3.8))
    assert blank.points.values.tolist() == [[2, 7], [7, 4]]


def test_point_drag_is_one_undo_step(start):
    user = start(dataset="eight-points")
    user.drag_through((2, 5), (3, 5), (4, 6))
    assert user.points.values[1] == pytest.approx([4, 6], abs=0.05)
    user.press_keys("Ctrl+Z")
    assert user.points.values[1].tolist() == [2, 5]
    user.click_widget("Redo")
    assert user.points.values[1] == pytest.approx([4, 6], abs=0.05)


def test_point_is_removed_by_context_menu_or_delete_key(start):
    user = start(dataset="eight-points")
    user.trigger_context_action((2, 10), "Remove")
    user.click_at((8, 4))
    user.press_keys("Del")
    assert user.points.names == ("A2", "A4", "A5", "A6", "A7", "A8")


def test_spray_stroke_is_one_undo_step_and_eraser_covers_path(blank):
    blank.press_keys("S")
    blank.drag_through((1, 2), (5, 2), (9, 2))
    sprayed = len(blank.points)
    assert sprayed > 20
    assert np.abs(blank.points.values[:, 1] - 2).max() < 0.6
    blank.press_keys("E")
    blank.drag_through((0, 2), (5, 2))
    assert 5 < blank.points.values[:, 0].min() < 7
    blank.press_keys("Ctrl+Z")
    assert len(blank.points) == sprayed
    blank.press_keys("Ctrl+Z")
    assert len(blank.points) == 0


def test_selected_points_are_dragged_together(start):
    user = start(dataset="eight-points")
    user.press_keys("M", "G")
    user.drag_through((5.5, 3), (7, 5), (8.5, 5.5))
    user.drag_through((7, 5), (7, 6), (8, 7))
    assert user.points.values[[2, 4, 5]].tolist() == [[9, 6], [8, 7], [7, 6]]


def test_fit_resets_pan_and_zoom(user):
    image, box = user.capture_canvas(), user.canvas.visible_box
    user.drag_through((5, 3), (6, 3), (7, 3))
    assert user.canvas.visible_box.left == pytest.approx(box.left - 2, abs=0.05)
    user.press_keys("Ctrl+=")
    assert user.canvas.visible_box.width < box.width
    user.click_widget("Fit the points")
    assert user.capture_canvas() == image


def test_drawn_points_are_shared_by_modes(blank):
    blank.click_at((1, 1), (3, 2), (6, 7))
    blank.press_keys("Ctrl+2")
    assert blank.trace.summary()["points_used"] == 3


def test_kmeans_keeps_initial_centroids_when_outlier_is_added(start):
    user = start("kmeans", step="end")
    before = user.trace.summary()
    box = user.canvas.visible_box
    user.click_at((box.right - 0.05 * box.width, box.top - 0.05 * box.height))
    after = user.trace.summary()
    assert after["centroids_by_round"][0] == before["centroids_by_round"][0]
    assert after["centroids"] != before["centroids"]


def test_suggested_eps_is_constant_when_points_are_added(start):
    user = start(source=[[0, 0], [1, 0], [0, 1], [1, 1], [9, 9], [5, 5]])
    eps = user.trace.parameters["eps"]
    user.click_at((8, 1), (3, 8), (7, 3))
    assert (len(user.points), user.trace.parameters["eps"]) == (9, eps)


@pytest.mark.parametrize(
    ("mode", "rows", "word"),
    [("pca", [[1, 1]], "two"), ("pca", [[1, 1]] * 3, "variance"), ("kmeans", [[1, 1]] * 3, "distinct")],
)
def test_narration_explains_insufficient_points(start, mode, rows, word):
    user = start(mode, source=rows)
    assert word in user.session.frames[0].narration.body
    user.click_at((1.5, 1.5), (0.5, 1.4))
    assert user.trace.last_step > 0


def test_tooltip_escapes_point_name(user):
    user.session.open_points(PointSet.from_rows([[1, 2], [5, 6]], names=["<b>x</b>", "y"]))
    user.press_keys("End")
    user.hover_at((1, 2))
    assert "&lt;b&gt;x&lt;/b&gt; at (1, 2)" in QToolTip.text()
    assert "oise" in QToolTip.text()
