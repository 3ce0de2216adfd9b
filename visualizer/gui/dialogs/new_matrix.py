"""The dialog in which a new distance matrix is typed, whole or as one triangle."""

import math
from dataclasses import replace
from itertools import combinations
from string import ascii_uppercase

import numpy as np
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QDialog, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from visualizer.core.errors import InputError
from visualizer.core.formatting import format_parameter
from visualizer.core.messages import Message, gettext, ngettext
from visualizer.core.point_set import PointSet
from visualizer.gui.appearance import Appearance
from visualizer.gui.panels.points_table.model import DISPLAY_DIGITS, parse_distance
from visualizer.gui.pending_edits import commit_pending_edit
from visualizer.gui.widgets.basic import ENTER_KEYS, SPACING, make_button, make_card, make_hbox, make_label, make_vbox
from visualizer.gui.widgets.form_layout import FormLayout
from visualizer.gui.widgets.notification_banner import NotificationBanner
from visualizer.gui.widgets.parameter_editors import make_parameter_editor
from visualizer.model.parameters import IntegerParameter

DIALOG_SIZE = QSize(720, 500)
MIN_COLUMN_WIDTH = 56
MAX_SIZE = len(ascii_uppercase)
SIZE = IntegerParameter(
    name="points",
    label=Message("Points"),
    help=Message("The number of rows and of columns."),
    default=5,
    minimum=2,
    maximum=MAX_SIZE,
    slider_range=(2, MAX_SIZE),
)


class MatrixGrid(QTableWidget):
    """Enter moves to the next cell of the current triangle, in reading order."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            for item in self.selectedItems():
                item.setText("")
        elif event.key() not in ENTER_KEYS or self.state() != self.State.EditingState:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        current, item = (self.currentRow(), self.currentColumn()), self.currentItem()
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and item and item.text():
            pairs = combinations(range(self.rowCount()), 2)
            cells = (pair[::-1] if current[0] > current[1] else pair for pair in pairs)
            self.setCurrentCell(*min((cell for cell in cells if cell > current), default=current))


class NewMatrixDialog(QDialog):
    """It lives as long as its parent, so that closing it loses no entry."""

    matrix_entered = Signal(object)
    """Carries a `PointSet`."""

    def __init__(self, parent: QWidget, appearance: Appearance) -> None:
        super().__init__(parent)
        self.setWindowTitle(gettext("New distance matrix"))
        self._appearance, self._size = appearance, SIZE.default
        self._matrix = np.where(np.eye(MAX_SIZE), 0, np.nan)
        self.banner, self.status_label = NotificationBanner(), make_label("", "muted")
        self._size_editor = make_parameter_editor(SIZE, self._on_size_edited, appearance)
        form = FormLayout(appearance)
        form.add_labeled_row(SIZE.label, self._size_editor.widget)
        self.grid = MatrixGrid()
        self.grid.setAccessibleName(gettext("The distance matrix"))
        self.grid.setCornerWidget(QWidget())
        self.grid.setCornerButtonEnabled(False)
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.grid.horizontalHeader().setMinimumSectionSize(appearance.scale_pixels(MIN_COLUMN_WIDTH))
        self.grid.itemChanged.connect(self._on_item_changed)
        hint = gettext("Type one triangle, and press Enter after each distance. The other triangle is filled in.")
        card = make_card(make_vbox(form, self.grid, make_label(hint, "caption", wrap=True), spacing=SPACING, margin=14))
        self._create_button = make_button(gettext("Create"), self._create_points, "primary", default=True)
        cancel_button = make_button(gettext("Cancel"), self.reject)
        footer = make_hbox(self.status_label, None, cancel_button, self._create_button, spacing=SPACING)
        self.setLayout(make_vbox(self.banner, card, footer, spacing=SPACING, margin=16, stretch=card))
        self.resize((DIALOG_SIZE * appearance.theme.scale).boundedTo(parent.size()))
        self._show_matrix()
        self.grid.setCurrentCell(1, 0)
        self.grid.setFocus()

    def _on_size_edited(self, value: object, gesture: object = None) -> None:
        try:
            self._size = SIZE.parse_value(value)
            self.banner.clear_error()
        except InputError as error:
            self.banner.show_error(error.diagnostic.message)
        self._show_matrix()

    def _on_item_changed(self, item: QTableWidgetItem) -> None:
        row, column, text = item.row(), item.column(), item.text().strip()
        try:
            if row != column:
                self._matrix[row, column] = self._matrix[column, row] = parse_distance(text) if text else math.nan
            self.banner.clear_error()
        except InputError as error:
            self.banner.show_error(error.diagnostic.message)
        self._show_matrix()

    def _show_matrix(self) -> None:
        grid, size, theme = self.grid, self._size, self._appearance.theme
        self._size_editor.set_value(size, None)
        grid.blockSignals(True)
        grid.setRowCount(size)
        grid.setColumnCount(size)
        grid.setHorizontalHeaderLabels(list(ascii_uppercase[:size]))
        grid.setVerticalHeaderLabels(list(ascii_uppercase[:size]))
        for (row, column), value in np.ndenumerate(self._matrix[:size, :size]):
            if not (item := grid.item(row, column)):
                grid.setItem(row, column, item := QTableWidgetItem())
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            item.setText("" if math.isnan(value) else format_parameter(float(value), DISPLAY_DIGITS))
            if row == column:
                item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                item.setForeground(QColor(theme.faint_text))
        grid.blockSignals(False)
        count = int(np.isnan(self._matrix[:size, :size]).sum()) // 2
        status = ngettext("{count} distance is missing.", "{count} distances are missing.", count)
        self.status_label.setText(status if count else gettext("The matrix is complete."))

    def _create_points(self) -> None:
        commit_pending_edit(self)
        matrix = self._matrix[: self._size, : self._size]
        for row, column in np.argwhere(np.isnan(np.tril(matrix)))[:1].tolist():
            names = {"a": ascii_uppercase[row], "b": ascii_uppercase[column]}
            self.banner.show_error(gettext("The distance from {a} to {b} is missing.", **names))
            self.grid.setCurrentCell(row, column)
            self.grid.setFocus()
            return
        points = PointSet.from_distance_matrix(matrix, ascii_uppercase[: self._size])
        self.accept()
        self.matrix_entered.emit(replace(points, title=gettext("Your distance matrix")))
