"""Behaviour that every mode must share: the camera, the evaluation button, practice and inputs that are not points."""

import pytest
from PySide6.QtCore import QPoint, QRect

from tests.gui.file_helpers import draw_points, write_text_file
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.core.progress import ignore_progress
from visualizer.document.modes import get_modes
from visualizer.document.timeline import Timeline
from visualizer.gui.panels.dataset_combo_box import DatasetComboBox
from visualizer.teaching.practice import build_practice_questions

SMALL_WINDOW_SIZE = (1024, 640)


def test_side_by_side_keeps_the_grid_of_drawn_points(user):
    draw_points(user, (2, 2), (3, 2), (2, 3))
    user.session.set_mode("compare")
    user.wait_until_idle()
    for pane in user.window.canvas_area.visible_panes:
        assert min(pane.canvas.visible_box.width, pane.canvas.visible_box.height) >= 10


@pytest.mark.parametrize("mode", ["kmedoids", "hierarchical"])
def test_evaluation_button_is_outside_the_plot_rectangle(start, mode):
    user = start(mode, size=SMALL_WINDOW_SIZE)
    user.press_keys("End")
    button = user.find_widget("Evaluate the clusters")
    button_rect = QRect(user.canvas.mapFromGlobal(button.mapToGlobal(QPoint())), button.size())
    assert not button_rect.intersects(user.canvas.plot_rect.toRect())
    assert button.parentWidget().rect().contains(button.geometry())


def test_tick_labels_are_omitted_only_while_the_evaluation_button_covers_them(start):
    user = start("kmedoids", size=SMALL_WINDOW_SIZE)
    user.press_keys("End")
    button = user.find_widget("Evaluate the clusters")
    button_rect = QRect(user.canvas.mapFromGlobal(button.mapToGlobal(QPoint())), button.size())
    tick_rect = button_rect.adjusted(0, 2, 0, 0) & user.canvas.rect()

    def count_colors():
        image = user.capture_canvas().copy(tick_rect)
        return len({image.pixel(x, y) for x in range(image.width()) for y in range(image.height())})

    assert count_colors() == 1
    user.press_keys("Left")
    assert count_colors() > 1


@pytest.mark.parametrize("mode", [name for name, algorithm in ALGORITHMS.items() if algorithm.questions])
def test_every_practice_question_has_a_step(mode):
    """The window shows neither the scene nor the linked plot of a question whose `step` is None."""
    document = get_modes()[mode].create_document()
    questions = build_practice_questions(Timeline.try_compute(document, ignore_progress), document.view)
    assert None not in [question.step for question in questions]


def test_rows_of_a_covariance_matrix_are_neither_counted_nor_marked_as_points(start, tmp_path, qtlog):
    user = start("pca", source=write_text_file(tmp_path, "sigma.csv", "a,b\n4,2\n2,3\n"), input="covariance")
    assert user.find_widget("Dataset", DatasetComboBox).caption == "sigma"
    user.session.select_points([0])
    user.capture_canvas()
    assert not [record for record in qtlog.records if "NaN" in record.message]
