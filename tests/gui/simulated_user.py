"""Drives a window with real mouse and key events, and finds controls by their accessible names."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from visualizer.gui.worker import Worker

LEFT_BUTTON, RIGHT_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.session = qtbot, window, window.session

    # Displayed state.

    @property
    def canvas(self):
        return self.window.canvas_area.canvas

    @property
    def headline(self):
        return self.window.canvas_area.panes[0].narration_view.narration.headline

    @property
    def points(self):
        return self.session.document.points

    @property
    def trace(self):
        return self.session.timeline.traces[0]

    @property
    def notification_text(self):
        return " ".join(notification.text for notification in self.window.banner.notifications.values())

    def capture_canvas(self):
        return self.canvas.grab().toImage()

    def find_widget(self, name, widget_type=QWidget):
        """Return the only visible widget whose accessible name is `name`."""
        matches = [w for w in self.window.findChildren(widget_type) if w.accessibleName() == name and w.isVisible()]
        assert len(matches) == 1, f"{len(matches)} controls are called {name!r}"
        return matches[0]

    def wait_until_idle(self):
        """Wait until no animation or background task is running."""

        def is_idle():
            is_busy = self.window.playback.is_animating or any(w.is_busy for w in self.window.findChildren(Worker))
            return not is_busy and self.window.updatesEnabled()

        QApplication.processEvents()
        self.qtbot.waitUntil(is_idle, timeout=60_000)
        QApplication.processEvents()

    # Keys and controls.

    def press_keys(self, *keys, wait=True):
        for key in keys:
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(key))
        if wait:
            self.wait_until_idle()

    def click_widget(self, name):
        control = self.find_widget(name)
        QTest.mouseClick(
            control, LEFT_BUTTON, pos=QPointF(min(control.width() / 2, 10), control.height() / 2).toPoint()
        )
        self.wait_until_idle()

    def enter_text(self, name, text):
        field = self.find_widget(name)
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.wait_until_idle()

    def select_item(self, name, prefix):
        """Select the item of the combo box `name` that starts with `prefix`."""
        combo_box = self.find_widget(name)
        row = combo_box.findText(prefix, Qt.MatchFlag.MatchStartsWith | Qt.MatchFlag.MatchCaseSensitive)
        assert row >= 0, f"{name!r} has no entry {prefix!r}"
        combo_box.showPopup()
        combo_box.view().setCurrentIndex(combo_box.model().index(row, 0))
        QTest.keyClick(combo_box.view(), Qt.Key.Key_Return)
        self.focus_window()

    def focus_window(self):
        self.window.activateWindow()
        self.wait_until_idle()

    # The canvas, in scene coordinates.

    def map_to_pixel(self, position, side=0):
        canvas = self.window.canvas_area.panes[side].canvas
        return QPointF(*canvas.to_pixels(np.array([position], dtype=float))[0]).toPoint()

    def click_at(self, *positions, button=LEFT_BUTTON):
        for position in positions:
            QTest.mouseClick(self.canvas.viewport(), button, pos=self.map_to_pixel(position))
            self.wait_until_idle()

    def hover_at(self, position, buttons=Qt.MouseButton.NoButton):
        viewport, pixel = self.canvas.viewport(), QPointF(self.map_to_pixel(position))
        self.move_mouse(viewport, pixel, buttons)

    def drag_through(self, *positions):
        viewport, pixels = self.canvas.viewport(), [self.map_to_pixel(position) for position in positions]
        QTest.mousePress(viewport, LEFT_BUTTON, pos=pixels[0])
        for pixel in pixels[1:]:
            self.move_mouse(viewport, QPointF(pixel), LEFT_BUTTON)
        QTest.mouseRelease(viewport, LEFT_BUTTON, pos=pixels[-1])
        self.wait_until_idle()

    def trigger_context_action(self, position, prefix):
        self.click_at(position, button=RIGHT_BUTTON)
        menu = next(menu for menu in self.window.canvas_area.findChildren(QMenu) if menu.isVisible())
        action = next(action for action in menu.actions() if action.text().startswith(prefix))
        QTest.mouseClick(menu, LEFT_BUTTON, pos=menu.actionGeometry(action).center())
        self.focus_window()

    def move_mouse(self, widget, pixel, buttons):
        modifiers, button = Qt.KeyboardModifier.NoModifier, Qt.MouseButton.NoButton
        event = QMouseEvent(QEvent.Type.MouseMove, pixel, widget.mapToGlobal(pixel), button, buttons, modifiers)
        QApplication.sendEvent(widget, event)
        QApplication.processEvents()
