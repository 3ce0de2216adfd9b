"""The target of a drag, and the rounding of its result."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolTip

from tests.gui.simulated_user import LEFT_BUTTON

ROWS_NEAR_CIRCLE = [[0, 0], [1.03, 0], [5, 5], [-3, -3]]


def get_initial_centroids(user):
    return user.trace.summary()["centroids_by_round"][0]


def test_circle_handle_has_priority_over_adjacent_point(start):
    user = start(source=ROWS_NEAR_CIRCLE, eps=1, step=1)
    user.hover_at((1, 0))
    assert user.canvas.viewport().cursor().shape() == Qt.CursorShape.SizeHorCursor
    assert "Drag the boundary" in QToolTip.text()
    user.drag_through((1, 0), (2, 0))
    assert user.points.values.tolist() == ROWS_NEAR_CIRCLE
    assert user.trace.parameters["eps"] > 1.9


def test_point_away_from_circle_is_dragged(start):
    user = start(source=ROWS_NEAR_CIRCLE, eps=0.9, step=1)
    user.hover_at((1.03, 0))
    assert user.canvas.viewport().cursor().shape() == Qt.CursorShape.PointingHandCursor
    assert "Drag to move this point" in QToolTip.text()
    user.drag_through((1.03, 0), (2, 0))
    assert user.points.values[1, 0] > 1.9
    assert user.trace.parameters["eps"] == 0.9


def test_dragged_centroid_is_rounded_and_snapped(start):
    user = start("kmeans", dataset="eight-points", step=1)
    user.drag_through((1, 2), (3.2345, 3.1234))
    dropped = get_initial_centroids(user)[2]
    assert dropped == np.round(dropped, 2).tolist() != [3, 3]
    user.press_keys("G")
    user.drag_through(dropped, (4.2, 2.9))
    assert get_initial_centroids(user)[2] == [4, 3]


def test_clicked_centroid_is_rounded_unless_on_point(start):
    user = start("kmeans", source=[[1 / 3, 1 / 7], [5, 5], [9, 2]], k=2)
    user.select_item("Initialization", "Placed by hand")
    user.click_at((1 / 3, 1 / 7), (6.54321, 3.21098))
    on_point, elsewhere = get_initial_centroids(user)
    assert on_point == [1 / 3, 1 / 7]
    assert elsewhere == np.round(elsewhere, 3).tolist()


def test_drag_in_right_pane_is_cancelled_by_mode_change(start):
    user = start("compare")
    viewport = user.window.canvas_area.panes[1].canvas.viewport()
    center = viewport.rect().center()
    QTest.mousePress(viewport, LEFT_BUTTON, pos=center)
    user.press_keys("Ctrl+1")
    user.move_mouse(viewport, center.toPointF(), LEFT_BUTTON)
    QTest.mouseRelease(viewport, LEFT_BUTTON, pos=center)
    assert not user.session.history.undo_stack
