"""A chart in which a click or a drag changes the parameters."""

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSizePolicy

from visualizer.gui.appearance import Appearance
from visualizer.gui.session import Session
from visualizer.gui.widgets.chart_view import ChartView


class ParameterChartView(ChartView):
    """One drag is one undo entry."""

    def __init__(self, session: Session, appearance: Appearance) -> None:
        super().__init__(appearance.theme)
        self._gesture: object = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.value_picked.connect(lambda change: session.apply_change(change, gesture=self._gesture))
        appearance.watch_theme(self, self.set_theme)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._gesture = object()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._gesture = None
