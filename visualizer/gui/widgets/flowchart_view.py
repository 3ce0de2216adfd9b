"""A lesson's flowchart. A box is highlighted while one of its pseudocode lines runs."""

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from visualizer.core.messages import gettext, join_sentences
from visualizer.gui.appearance import Appearance
from visualizer.render.flowchart import FlowchartPainter, get_height_range
from visualizer.teaching.lessons.schema import FlowchartNode


class FlowchartView(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setAccessibleName(gettext("Flowchart"))
        self._appearance = appearance
        self._boxes: dict[str, FlowchartNode] = {}
        self.highlighted_boxes: tuple[str, ...] = ()
        appearance.watch_theme(self, lambda _: self._update_height())

    def set_boxes(self, boxes: tuple[FlowchartNode, ...]) -> None:
        self._boxes, self.highlighted_boxes = {box.name: box for box in boxes}, ()
        self.setVisible(bool(boxes))
        self._update_height()

    def highlight_lines(self, lines: frozenset[str]) -> None:
        names = tuple(name for name, box in self._boxes.items() if box.lines & lines)
        if names != self.highlighted_boxes:
            self.highlighted_boxes = names
            self.setAccessibleDescription(join_sentences(*(self._boxes[name].text for name in names)))
            self.update()

    def _update_height(self) -> None:
        min_height, max_height = get_height_range([*self._boxes.values()])
        self.setMinimumHeight(self._appearance.scale_pixels(min_height))
        self.setMaximumHeight(self._appearance.scale_pixels(max_height))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._appearance.theme
        size = QSizeF(self.size()) / theme.scale
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(theme.scale, theme.scale)
            FlowchartPainter([*self._boxes.values()], self.highlighted_boxes, size, theme).paint_flowchart(painter)
