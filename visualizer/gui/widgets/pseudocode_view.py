"""The pseudocode in the side panel."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from visualizer.core.messages import gettext
from visualizer.gui.appearance import Appearance
from visualizer.model.trace import PseudocodeLine
from visualizer.render.pseudocode import LINE_HEIGHT, paint_pseudocode

MIN_LINE_HEIGHT = 16
"""In a short window the lines shrink to this height before the panel scrolls."""


class PseudocodeView(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setAccessibleName(gettext("Pseudocode"))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._appearance = appearance
        self._lines: tuple[PseudocodeLine, ...] = ()
        self._highlighted_lines: frozenset[str] = frozenset()
        appearance.watch_theme(self, lambda theme: self.updateGeometry())

    def set_pseudocode(self, lines: tuple[PseudocodeLine, ...], highlighted_lines: frozenset[str]) -> None:
        if (lines, highlighted_lines) != (self._lines, self._highlighted_lines):
            if len(lines) != len(self._lines):
                self.updateGeometry()
            self._lines, self._highlighted_lines = lines, highlighted_lines
            self.setAccessibleDescription(". ".join(str(line.text) for line in lines if line.name in highlighted_lines))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, len(self._lines) * self._appearance.scale_pixels(LINE_HEIGHT))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, len(self._lines) * self._appearance.scale_pixels(MIN_LINE_HEIGHT))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._appearance.theme
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.surface))
            paint_pseudocode(painter, QRectF(self.rect()), self._lines, self._highlighted_lines, theme)
