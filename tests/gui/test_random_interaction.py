"""Seeded random clicks, drags, keys and loads, also during playback and background work.

RANDOM_USE_ROUNDS=200 runs more seeds.
"""

import os
import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QPushButton

from tests.algorithms.test_contract import flatten_marks
from tests.gui.file_helpers import paste_text
from visualizer.core.progress import ignore_progress
from visualizer.document.modes import get_modes
from visualizer.document.timeline import Timeline
from visualizer.gui.widgets.slider import Slider

SEED_COUNT = int(os.environ.get("RANDOM_USE_ROUNDS", "4"))
KEYS = [*["Right"] * 3, "Left", "Home", "End", "Space", "Shift+Right", "Shift+Left", "Del"]
KEYS += "++-AASEMVGWFL[]"
SHORTCUTS = ["Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+1", "Ctrl+2", "Ctrl+3", "Ctrl+0", "Ctrl+=", "Ctrl+N"]
FIELD_TEXTS = ["1", "2", "3", "7", "0.3", "0,8", "50", "-1", "", "x", "1e9", "A1,A2", "1,1;2,2"]
DATASETS = ["first-look", "five-points", "eight-points", "two-moons", "iris", "pancake"]
DISTANCE_MATRIX = ",A,B,C,D,E\nA,0\nB,1,0\nC,4,3,0\nD,4,5,2,0\nE,9,7,6,6,0\n"
MODES = list(get_modes())
MODES_PER_SEED = 4
LEFT = Qt.MouseButton.LeftButton


class RandomActor:
    def __init__(self, user, seed):
        self.user, self.window, self.random = user, user.window, random.Random(seed)

    def perform_action(self):
        actions = [self.press_key, self.drag_mouse] * 4
        actions += [self.type_text, self.select_option, self.click_slider, self.press_button, self.open_dataset]
        actions += [self.evaluate_clusters]
        self.random.choice(actions)()
        QApplication.processEvents()

    def sample_widgets(self, widget_type):
        panels = (self.window.side_panel, self.window.canvas_area)
        candidates = [w for panel in panels for w in panel.findChildren(widget_type) if w.isVisible() and w.isEnabled()]
        candidates = [widget for widget in candidates if "t-SNE" not in widget.accessibleName()]
        return [self.random.choice(candidates)] if candidates else []

    def sample_pixel(self, widget):
        return QPoint(self.random.randrange(widget.width()), self.random.randrange(widget.height()))

    def press_key(self):
        self.user.canvas.setFocus()
        self.user.press_keys(self.random.choice(KEYS + SHORTCUTS), wait=False)

    def drag_mouse(self):
        pane = self.random.choice(self.window.canvas_area.visible_panes)
        if pane.linked_plot and self.random.random() < 0.4:
            viewport = pane.linked_plot_view.viewport()
            self.drag_from(viewport, self.sample_pixel(viewport))
            return
        viewport, scene = pane.canvas.viewport(), pane.scene
        targets = [*scene.coordinates[:20], *(handle.coordinates for handle in scene.handles)]
        hits_target = targets and self.random.random() < 0.5
        pixel = (
            self.user.map_to_pixel(self.random.choice(targets), pane.side)
            if hits_target
            else self.sample_pixel(viewport)
        )
        if viewport.rect().contains(pixel):
            self.drag_from(viewport, pixel)

    def drag_from(self, viewport, pixel):
        QTest.mousePress(viewport, LEFT, pos=pixel)
        for _ in range(self.random.choice([0, 0, 1, 3])):
            pixel = self.sample_pixel(viewport)
            self.user.move_mouse(viewport, pixel.toPointF(), LEFT)
            if self.random.random() < 0.15:
                self.press_key()
        QTest.mouseRelease(viewport, LEFT, pos=pixel)

    def type_text(self):
        for field in self.sample_widgets(QLineEdit):
            field.selectAll()
            QTest.keyClicks(field, self.random.choice(FIELD_TEXTS))
            QTest.keyClick(field, Qt.Key.Key_Return)

    def select_option(self):
        for combo_box in self.sample_widgets(QComboBox):
            QTest.keyClick(combo_box, self.random.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))

    def click_slider(self):
        for slider in self.sample_widgets(Slider):
            QTest.mouseClick(slider, LEFT, pos=self.sample_pixel(slider))

    def press_button(self):
        for button in self.sample_widgets(QPushButton):
            QTest.mouseClick(button, LEFT)

    def open_dataset(self):
        if self.random.random() < 0.4:
            self.window.session.open_dataset(self.random.choice(DATASETS))

    def evaluate_clusters(self):
        self.window.action_registry["evaluate"].trigger()


@pytest.mark.parametrize("seed", range(SEED_COUNT))
def test_frames_equal_those_of_a_fresh_run_after_random_input(start, seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr("visualizer.gui.worker.WAIT_SECONDS", 0)  # results arrive late, as for large sets
    user = start(motion=True, size=(1100, 700))
    actor, session = RandomActor(user, seed), user.session
    for index in range(seed * MODES_PER_SEED, (seed + 1) * MODES_PER_SEED):
        session.set_mode(MODES[index % len(MODES)])
        if index % 5 == 0:  # coprime with the mode count, so that further seeds give each mode the matrix
            paste_text(user, DISTANCE_MATRIX)
        for _ in range(22):
            actor.perform_action()
        user.window.playback.pause_playback()
        user.wait_until_idle()
        assert session.is_up_to_date
        expected_frames = Timeline.try_compute(session.document, ignore_progress).get_frames(
            session.document.position, session.document.view
        )
        assert list(flatten_marks(session.frames)) == list(flatten_marks(expected_frames))
        if (
            len(expected_frames) == 1 or session.view.explained_point is None
        ):  # side by side, the point explanation replaces it
            assert user.headline == expected_frames[0].narration.headline
