"""A widget for each type of block in a calculation."""

import math
from typing import Any

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from visualizer.core.messages import gettext
from visualizer.gui.appearance import Appearance
from visualizer.gui.widgets.basic import format_tooltip, make_button, make_hbox, make_label, make_vbox
from visualizer.gui.widgets.table_delegate import CELL_PADDING
from visualizer.gui.widgets.table_model import TableModel
from visualizer.gui.widgets.table_view import TableView
from visualizer.gui.worker import Worker
from visualizer.model.calculation import Formula, Table
from visualizer.render.formulas import TypesetFormula

MAX_UNSCROLLED_ROWS = 30
"""A table with up to this many rows shows all of them."""
MIN_VISIBLE_ROWS = 8
"""A longer table scrolls. It takes the remaining height, and at least this many rows."""


def make_paragraph(object_name: str = "", **properties: Any) -> QLabel:
    """Return a selectable wrapping label, aligned with a table's first column. A long word cannot widen it."""
    label = make_label("", object_name, wrap=True, minimumWidth=1, **properties)
    label.setContentsMargins(CELL_PADDING, 0, 0, 0)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return label


class FormulaBlock(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self.typeset: TypesetFormula | None = None
        appearance.watch_theme(self, lambda _: self._update_height())

    def show_formula(self, formula: Formula, typeset: TypesetFormula) -> None:
        if typeset is not self.typeset:
            self.typeset = typeset
            self.setAccessibleName(formula.text)
            self.setToolTip(format_tooltip(formula.text))
            self._update_height()

    @property
    def _available_width(self) -> int:
        return max(self.width() - CELL_PADDING, 1)

    def _update_height(self) -> None:
        if self.typeset:
            size = self.typeset.get_size(self._appearance.theme, self._available_width)
            self.setFixedHeight(math.ceil(size.height()) + 2)
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_height()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.typeset:
            with QPainter(self) as painter:
                self.typeset.paint(painter, QPointF(CELL_PADDING, 1), self._appearance.theme, self._available_width)


class TableBlock(QWidget):
    def __init__(self, appearance: Appearance, copy_worker: Worker) -> None:
        super().__init__()
        self.table_view = TableView(TableModel(), appearance, copy_worker)
        self.table_view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._title_label = make_paragraph(styleSheet="font-weight: 600")
        self._copy_button = make_button(gettext("Copy"), self.table_view.copy_all, "link", styleSheet="padding: 0 2px")
        header = make_hbox(self._title_label, self._copy_button, stretch=self._title_label)
        self.setLayout(make_vbox(header, self.table_view, spacing=0, stretch=self.table_view))
        self.table_view.horizontalScrollBar().rangeChanged.connect(self._update_height)
        appearance.watch_theme(self, lambda _: self._update_height())

    def show_table(self, table: Table) -> None:
        self._title_label.setText(table.title)
        self._copy_button.setAccessibleName(gettext("Copy the table: {title}", title=table.title))
        self.table_view.set_table(table)
        self._update_height()

    @property
    def is_scrollable(self) -> bool:
        return self.table_view.table_model.table.row_count > MAX_UNSCROLLED_ROWS

    def _update_height(self) -> None:
        row_count, shows_all = self.table_view.table_model.table.row_count, not self.is_scrollable
        self.table_view.setMinimumHeight(self.table_view.compute_height(row_count if shows_all else MIN_VISIBLE_ROWS))
        policy = Qt.ScrollBarPolicy.ScrollBarAlwaysOff if shows_all else Qt.ScrollBarPolicy.ScrollBarAsNeeded
        self.table_view.setVerticalScrollBarPolicy(policy)
