"""The widgets that show a `Chart` and a `LinkedPlot`. A click, a drag or a key picks a value from them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent

from visualizer.core.arrays import Floats
from visualizer.core.messages import gettext
from visualizer.gui.widgets.plot_view import PlotView
from visualizer.model.charts import Chart, LinkedPlot
from visualizer.render.chart_painter import lay_out_chart, paint_chart, paint_linked_plot
from visualizer.render.context import RenderContext
from visualizer.render.theme import Theme
from visualizer.render.view_transform import ViewTransform

KEY_STEPS_PER_AXIS = 36
KEY_DIRECTIONS = {Qt.Key.Key_Up.value: 1, Qt.Key.Key_Down.value: -1}


class ChartView(PlotView):
    value_picked = Signal(object)
    """Carries the `ParameterChange` that `Chart.on_pick` returns."""
    _is_linked = False

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self._chart: Chart | None = None
        self._pick_fractions: Floats = np.array([0.5, 0.5])  # the last pick, from 0 to 1 along each axis
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def sizeHint(self) -> QSize:
        return QSize(300, 220)

    def show_chart(self, chart: Chart) -> None:
        previous, self._chart = self._chart, chart
        if previous is None or (chart.title, bool(chart.on_pick)) != (previous.title, bool(previous.on_pick)):
            self.setAccessibleName(str(chart.title))
            self.setToolTip(gettext("Click the chart to choose a value.") if chart.on_pick else "")
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus if chart.on_pick else Qt.FocusPolicy.NoFocus)
            cursor = Qt.CursorShape.PointingHandCursor if chart.on_pick else Qt.CursorShape.ArrowCursor
            self.viewport().setCursor(cursor)
        if chart.pick_position and chart.pick_position != (previous and previous.pick_position):
            axes = zip((chart.x, chart.y), chart.pick_position, strict=True)
            self._pick_fractions = np.array([(value - axis.low) / (axis.high - axis.low or 1) for axis, value in axes])
        if previous is None or (chart.title, chart.cache_key) != (previous.title, previous.cache_key):
            self.viewport().update()

    def to_pixels(self, coordinates: Floats) -> Floats:
        return self._view_transform.to_pixels(coordinates)

    @property
    def _view_transform(self) -> ViewTransform:
        assert self._chart
        return lay_out_chart(self._chart, self.size(), self.theme, self._is_linked).transform

    def pick_value_at(self, pixel: QPointF) -> None:
        if self._chart:
            rect = self._view_transform.rect
            offset = pixel - rect.bottomLeft()
            self._pick_value(np.array([offset.x() / rect.width(), -offset.y() / rect.height()]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.pick_value_at(event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Up and Down move the last pick along both axes, because `on_pick` uses only one of them."""
        event.setAccepted(event.key() in KEY_DIRECTIONS)
        if event.isAccepted():
            self._pick_value(self._pick_fractions + KEY_DIRECTIONS[event.key()] / KEY_STEPS_PER_AXIS)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # so that the parent panel scrolls

    def _pick_value(self, fractions: Floats) -> None:
        if (chart := self._chart) and chart.on_pick:
            self._pick_fractions = fractions.clip(0, 1)
            axes = zip((chart.x, chart.y), self._pick_fractions.tolist(), strict=True)
            x, y = (axis.low + fraction * (axis.high - axis.low) for axis, fraction in axes)
            self.value_picked.emit(chart.on_pick(x, y))

    def _paint_content(self, context: RenderContext) -> None:
        if self._chart:
            paint_chart(context, self._chart)


class LinkedPlotView(ChartView):
    _is_linked = True
    _plot: LinkedPlot | None = None
    _is_gray = False

    def show_plot(self, plot: LinkedPlot, is_gray: bool) -> None:
        if is_gray != self._is_gray:
            self.viewport().update()
        self._plot, self._is_gray = plot, is_gray
        self.show_chart(plot.chart)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    focusOutEvent = focusInEvent

    def _paint_content(self, context: RenderContext) -> None:
        if self.hasFocus():
            context.painter.setPen(context.make_pen(self.theme.accent, 1.5))
            context.painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 6, 6)
        if self._plot:
            paint_linked_plot(context, self._plot, self._is_gray, self._overlay)
