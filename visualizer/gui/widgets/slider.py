"""A slider that jumps to the clicked position, and can show event markers above its track."""

import numpy as np
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QPolygonF, QWheelEvent
from PySide6.QtWidgets import QSlider

from visualizer.gui.appearance import Appearance
from visualizer.model.trace import TimelineEvents
from visualizer.render.theme import make_translucent

HANDLE_RADIUS = 7.5
MARK_SIZE = 4.0


class Slider(QSlider):
    """`actionTriggered` reports user input, with the new value in `sliderPosition`."""

    def __init__(self, name: str, appearance: Appearance, height: int = 24, is_vertical: bool = False) -> None:
        super().__init__(Qt.Orientation.Vertical if is_vertical else Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self._is_vertical = is_vertical
        self._appearance = appearance
        self._height = height
        self._events = TimelineEvents()
        self._highlight_range: tuple[int, int] | None = None
        self._marks_cache: tuple[object, QPixmap] | None = None
        appearance.watch_theme(self, lambda theme: self.updateGeometry())

    def set_marks(self, events: TimelineEvents, highlight_range: tuple[int, int] | None) -> None:
        """Show a triangle above each of `events`, and a band over the values in `highlight_range`."""
        self._events, self._highlight_range = events, highlight_range
        self.update()

    def map_value_to_x(self, value: float) -> float:
        inset = self._appearance.scale_pixels(HANDLE_RADIUS + 3)
        fraction = (value - self.minimum()) / max(self.maximum() - self.minimum(), 1)
        return inset + fraction * (self._transpose_if_vertical(self.size()).width() - 2 * inset)

    def sizeHint(self) -> QSize:
        return self._transpose_if_vertical(QSize(60, self._height) * self._appearance.theme.scale)

    def _transpose_if_vertical(self, size: QSize) -> QSize:
        """A vertical slider is laid out and painted in the coordinates of a horizontal one."""
        return size.transposed() if self._is_vertical else size

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            limits = [self.minimum(), self.maximum()]
            offset = self.height() - event.position().y() if self._is_vertical else event.position().x()
            self.setSliderPosition(round(np.interp(offset, list(map(self.map_value_to_x, limits)), limits)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the panel must not change the parameter under the pointer

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._appearance.theme
        handle_color = QColor(theme.accent if self.isEnabled() else theme.light_gray)
        y = self._transpose_if_vertical(self.size()).height() / 2
        handle_center = QPointF(self.map_value_to_x(self.value()), y)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._is_vertical:
                painter.translate(0, self.height())
                painter.rotate(-90)

            def draw_segment(color: QColor, width: float, start: int, end: int) -> None:
                painter.setPen(QPen(color, width * theme.scale, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(QPointF(self.map_value_to_x(start), y), QPointF(self.map_value_to_x(end), y))

            if self._highlight_range:
                draw_segment(make_translucent(theme.highlight_bar, 0.45), 13, *self._highlight_range)
            if len(self._events.steps):
                painter.drawPixmap(0, 0, self._get_marks_pixmap())
            draw_segment(make_translucent(theme.control_outline, 0.7), 4, self.minimum(), self.maximum())
            draw_segment(handle_color, 4, self.minimum(), self.value())
            painter.setPen(QPen(handle_color, 1.6 * theme.scale))
            painter.setBrush(QColor(theme.accent_soft if self.hasFocus() else theme.surface))
            painter.drawEllipse(handle_center, HANDLE_RADIUS * theme.scale, HANDLE_RADIUS * theme.scale)

    def _get_marks_pixmap(self) -> QPixmap:
        theme, pixel_ratio = self._appearance.theme, self.devicePixelRatioF()
        key = (self._events, self.size(), self.maximum(), theme, pixel_ratio)
        if self._marks_cache is None or self._marks_cache[0] != key:
            pixmap = QPixmap(self.size() * pixel_ratio)
            pixmap.setDevicePixelRatio(pixel_ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                self._paint_marks(painter)
            self._marks_cache = key, pixmap
        return self._marks_cache[1]

    def _paint_marks(self, painter: QPainter) -> None:
        theme, steps, groups = self._appearance.theme, self._events.steps, self._events.groups
        size, tip_y = MARK_SIZE * theme.scale, self.height() / 2 - (HANDLE_RADIUS + 1.5) * theme.scale
        bins = steps * (self.width() / size / max(self.maximum(), 1))
        for index in np.unique(bins.astype(int), return_index=True)[1]:  # one marker for each bin; others would overlap
            x = self.map_value_to_x(int(steps[index]))
            painter.setBrush(QColor(theme.faint_text if groups is None else theme.get_group_color(groups[index])))
            top = tip_y - 1.7 * size
            painter.drawPolygon(QPolygonF([QPointF(x - size, top), QPointF(x + size, top), QPointF(x, tip_y)]))
