"""The narration under the canvas. It is painted, because a `QLabel` would trigger a layout at every step."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from visualizer.core.messages import gettext
from visualizer.gui.appearance import Appearance
from visualizer.model.frame import Narration
from visualizer.render.narration import get_narration_height, paint_narration


class NarrationView(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._appearance = appearance
        self.narration = Narration("", "")
        self._headline_only = False
        self._is_concealed = False
        appearance.watch_theme(self, lambda theme: self._update_height())

    def set_narration(self, narration: Narration) -> None:
        if narration != self.narration:
            self.narration = narration
            self.setAccessibleName(narration.headline)
            self.setAccessibleDescription(narration.body)
            self.update()

    def set_headline_only(self, headline_only: bool) -> None:
        if headline_only != self._headline_only:
            self._headline_only = headline_only
            self._update_height()
            self.update()

    def set_concealed(self, concealed: bool) -> None:
        """Show a prompt instead of the narration, so that a class can answer first."""
        self._is_concealed = concealed
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_height()

    def _update_height(self) -> None:
        theme = self._appearance.theme
        self.setFixedHeight(round(get_narration_height(self.width(), theme, self._headline_only)))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._appearance.theme
        narration = self.narration
        if self._is_concealed:
            narration = Narration(
                gettext("What happened at this step?"), gettext("Press H to show the narration again.")
            )
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.surface))
            paint_narration(painter, QRectF(self.rect()), narration, theme, self._headline_only)
