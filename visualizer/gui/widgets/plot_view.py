"""The base of the canvas and the charts: a pyqtgraph view with one item, which calls a painter from `render`."""

import sys
import time
from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent

from visualizer.model.marks import Mark
from visualizer.render.context import LayerCache, RenderContext, create_transparent_image, open_render_context
from visualizer.render.theme import Theme

UNBOUNDED_RECT = QRectF(0, 0, 1e5, 1e5)
DEFERRED_PAINT_DELAY_MS = 2
MIN_PAINT_INTERVAL_SECONDS = 0.001


class PaintDelegateItem(pg.GraphicsObject):  # type: ignore[misc]
    def boundingRect(self) -> QRectF:
        return UNBOUNDED_RECT

    def paint(self, painter: QPainter, *_: object) -> None:
        try:
            view = self.getViewWidget()
            view.paint_to(painter, QRectF(view.rect()))
        except Exception:  # an exception that propagates into Qt causes a segmentation fault
            sys.excepthook(*sys.exc_info())


class PlotView(pg.GraphicsView):  # type: ignore[misc]
    _last_deferred_paint_time = 0.0
    defers_painting = False
    """Whether painting is so slow that pending key and timer events must be processed before it."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(background=None)
        self.theme, self._layer_cache = theme, LayerCache()
        self._overlay: tuple[Mark, ...] = ()
        self.deferred_paint_timer = QTimer(self, interval=DEFERRED_PAINT_DELAY_MS, singleShot=True)
        self.deferred_paint_timer.timeout.connect(self._paint_back_buffer)
        self._back_buffer, self._is_back_buffer_current = QImage(), False
        self._item = PaintDelegateItem()
        self._item.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.addItem(self._item)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setInteractive(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.viewport().update()

    def set_overlay(self, marks: Sequence[Mark]) -> None:
        """Show temporary `marks`, such as the outline of a brush, over the content."""
        if marks or self._overlay:
            self._overlay = tuple(marks)
            self.viewport().update()

    def paint_to(self, painter: QPainter, target: QRectF, vector: bool = False) -> None:
        """Lay out the content at the size of the widget, and scale it into `target`."""
        if not self.size().isEmpty():
            with open_render_context(painter, target, self.size(), self.theme, self._layer_cache, vector) as context:
                self._paint_content(context)

    def paintEvent(self, event: QPaintEvent) -> None:
        """With `defers_painting`, show the previous image and schedule the next one."""
        if not self.defers_painting:
            self._back_buffer = QImage()
            super().paintEvent(event)
            return
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.surface))
            painter.drawImage(0, 0, self._back_buffer)
        if not self._is_back_buffer_current and not self.deferred_paint_timer.isActive():
            self.deferred_paint_timer.start()

    def _paint_back_buffer(self) -> None:
        if time.monotonic() - PlotView._last_deferred_paint_time < MIN_PAINT_INTERVAL_SECONDS:
            self.deferred_paint_timer.start()  # process events between the paints of two views
            return
        pixel_ratio = self.devicePixelRatioF()
        self._back_buffer = create_transparent_image(self.width() * pixel_ratio, self.height() * pixel_ratio)
        self._back_buffer.setDevicePixelRatio(pixel_ratio)
        with QPainter(self._back_buffer) as painter:
            self.paint_to(painter, QRectF(self.rect()))
        self._is_back_buffer_current = True
        self.viewport().repaint()
        self._is_back_buffer_current = False
        PlotView._last_deferred_paint_time = time.monotonic()

    def _paint_content(self, context: RenderContext) -> None:
        raise NotImplementedError
