from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolTip

from tests.gui.simulated_user import LEFT_BUTTON
from tests.gui.threshold_algorithm import PLOT_TITLE, THRESHOLD
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.cli.main import main
from visualizer.gui.widgets.chart_view import LinkedPlotView
from visualizer.model.answers import NumberForm
from visualizer.model.frame import View
from visualizer.model.question import Question
from visualizer.render.theme import LIGHT
from visualizer.session import undo_labels

NO_BUTTON = Qt.MouseButton.NoButton
# The point A4 of the dataset, on the canvas and in the linked plot.
POINT_INDEX, CANVAS_POSITION, PLOT_POSITION = 3, (5, 8), (3, 8)


@pytest.fixture(autouse=True)
def registered_algorithm(monkeypatch):
    monkeypatch.setitem(ALGORITHMS, THRESHOLD.name, THRESHOLD)


@pytest.fixture
def user(start):
    return start("threshold", step=1)


@pytest.fixture
def view(user):
    return user.find_widget(PLOT_TITLE)


def get_pixel(view, position):
    return QPointF(*view.to_pixels(np.array([position], dtype=float))[0])


def drag_through(user, view, *positions):
    pixels = [get_pixel(view, position) for position in positions]
    QTest.mousePress(view.viewport(), LEFT_BUTTON, pos=pixels[0].toPoint())
    for pixel in pixels[1:]:
        user.move_mouse(view.viewport(), pixel, LEFT_BUTTON)
    QTest.mouseRelease(view.viewport(), LEFT_BUTTON, pos=pixels[-1].toPoint())
    user.wait_until_idle()


def get_threshold(user):
    return user.trace.parameters["threshold"]


@pytest.mark.parametrize(("size", "is_stacked"), [((1440, 860), False), ((1024, 640), False), ((1024, 1100), True)])
def test_plot_shares_card_equally_with_canvas(start, size, is_stacked):
    user = start("threshold", size=size)
    plot_rect, canvas_rect = user.find_widget(PLOT_TITLE).geometry(), user.canvas.geometry()
    assert plot_rect.size().toTuple() == pytest.approx(canvas_rect.size().toTuple(), abs=1)
    assert (plot_rect.top() > canvas_rect.bottom(), plot_rect.left() > canvas_rect.right()) == (
        is_stacked,
        not is_stacked,
    )


def test_plot_is_shown_when_presenting_and_hidden_for_other_algorithms(user, view):
    canvas_width = user.canvas.width()
    user.press_keys("F5")
    assert view.isVisible()
    user.press_keys("Esc", "Ctrl+1")
    assert not view.isVisible()
    assert user.canvas.width() > 1.9 * canvas_width


def test_hover_highlights_point_in_both_views_with_same_tooltip(user, view):
    def capture_views():
        return user.capture_canvas(), view.grab().toImage()

    baseline = capture_views()
    user.hover_at(CANVAS_POSITION)
    highlighted = capture_views()
    assert all(before != after for before, after in zip(baseline, highlighted, strict=True))
    assert "Point A4 at (5, 8)" in QToolTip.text()
    user.hover_at((3, 7))
    assert capture_views() == baseline
    user.hover_at((2, 10))
    user.move_mouse(view.viewport(), get_pixel(view, PLOT_POSITION), NO_BUTTON)
    assert capture_views() == highlighted
    assert "Point A4 at (5, 8)" in QToolTip.text()


def test_click_near_point_selects_it_without_picking(user, view):
    drag_through(user, view, PLOT_POSITION)
    assert (user.session.view.selection, get_threshold(user)) == ((POINT_INDEX,), 3)


def test_click_elsewhere_picks_value(user, view):
    drag_through(user, view, (5, 11))
    assert get_threshold(user) == pytest.approx(11, abs=0.05)
    assert not user.session.view.selection


@pytest.mark.parametrize("press_position", [(5, 11), PLOT_POSITION])
def test_each_drag_is_one_undo_step(user, view, press_position):
    drag_through(user, view, press_position, (5, 7), (5, 6))
    drag_through(user, view, press_position, (5, 2), (5, 1))
    for expected in (1, 6, 3):
        assert get_threshold(user) == pytest.approx(expected, abs=0.05)
        user.press_keys("Ctrl+Z")


def test_arrow_keys_move_value_from_current_position(user, view):
    user.press_keys("Tab")
    assert view.hasFocus()
    user.press_keys("Up", "Up", "Down")
    assert get_threshold(user) == pytest.approx(3 + 12 / 36)


def test_plot_is_repainted_only_when_it_changes(user, view, monkeypatch):
    # The evaluation button would appear over the plot at the last step, and repaint the area under it.
    monkeypatch.setattr(user.window.evaluation_controller, "_list_clustering_sides", list)
    paint_events = []
    monkeypatch.setattr(LinkedPlotView, "_paint_content", lambda view, context: paint_events.append(view))
    user.press_keys("Right")
    assert (user.session.step, len(paint_events)) == (2, 0)
    user.press_keys("Home")
    assert paint_events


@pytest.mark.parametrize("supplies_plot", [False, True])
def test_question_shows_previous_or_supplied_plot_and_disables_picking(user, view, supplies_plot):
    plot = user.trace.get_linked_plot(0.5, View()) if supplies_plot else None
    form = NumberForm(answer=(1.0,), field_labels=("Height",))
    question = Question(step=1, prompt="?", form=form, get_feedback=str, solution="1", linked_plot=plot)
    controller = user.window.create_question_controller()
    controller.ask_question(question)
    user.wait_until_idle()
    assert user.session.frames[0].linked_plot.coordinates[POINT_INDEX, 1] == (4 if supplies_plot else 0)
    drag_through(user, view, (5, 11), (5, 7))
    QTest.keyClick(view, Qt.Key.Key_Up)
    assert get_threshold(user) == 3
    controller.close_question()
    drag_through(user, view, (5, 11))
    assert get_threshold(user) == pytest.approx(11, abs=0.05)


def test_right_pane_picks_its_own_parameter(user):
    workspace = replace(user.session.workspace, mode="compare")
    document = replace(user.session.document, runs=user.session.document.runs * 2)
    user.session.commit_workspace(workspace.replace_document(document), undo_labels.ADD_POINT)
    user.wait_until_idle()
    drag_through(user, user.window.canvas_area.panes[1].linked_plot_view, (5, 11))
    thresholds = [trace.parameters["threshold"] for trace in user.session.timeline.traces]
    assert thresholds == pytest.approx([3, 11], abs=0.2)


@pytest.mark.parametrize("extension", ["png", "gif", "svg", "pdf"])
def test_export_includes_plot(qapp, tmp_path, extension):
    path = tmp_path / f"run.{extension}"
    assert main(["threshold", "--export", str(path)]) == 0
    if extension == "svg":
        assert PLOT_TITLE in path.read_text(encoding="utf-8")
    elif extension == "pdf":
        assert PLOT_TITLE in " ".join(PdfReader(path).pages[0].extract_text().split())
    else:
        with Image.open(path) as image:
            image.seek(getattr(image, "n_frames", 1) - 1)
            pixels = np.array(image.convert("RGB"), dtype=int)
        is_bar = np.abs(pixels - QColor(LIGHT.get_group_color(1)).getRgb()[:3]).max(axis=2) < 10
        assert is_bar[:, image.width // 2 :].mean() > 0.1
