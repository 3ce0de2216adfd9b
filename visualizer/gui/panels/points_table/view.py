"""The view of the points table: spreadsheet keys, and the current cell after an edit."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QWidget

from visualizer.core.arrays import Ints
from visualizer.gui.appearance import Appearance
from visualizer.gui.panels.points_table.model import NAME_COLUMN, PointsTableModel
from visualizer.gui.widgets.basic import ENTER_KEYS
from visualizer.gui.widgets.table_view import TableView
from visualizer.gui.worker import Worker

EndEditHint = QAbstractItemDelegate.EndEditHint


class PointsTableView(TableView):
    remove_requested = Signal()
    data_committed = Signal()

    def __init__(self, model: PointsTableModel, appearance: Appearance, copy_worker: Worker) -> None:
        super().__init__(model, appearance, copy_worker)
        self._model = model
        self._was_point_added = False
        self.horizontalHeader().setMinimumSectionSize(1)  # a matrix has many narrow columns

    def get_selected_points(self) -> Ints:
        rows = self.get_selected_rows_and_columns()[0]
        return rows[: rows.searchsorted(len(self._model.points))]

    def set_current_cell(self, row: int, column: int) -> None:
        self.setCurrentIndex(self._model.index(min(row, len(self._model.points)), column))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex()
        if event.key() in ENTER_KEYS:
            if self.state() != self.State.EditingState and current.isValid():
                self.edit(current)
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            first_row = int(next(iter(self.get_selected_points()), current.row()))
            self.remove_requested.emit()
            self.set_current_cell(first_row, current.column())
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab moves along a row, and from its end to the next control."""
        self.setTabKeyNavigation(self.currentIndex().column() != forward * (self._model.columnCount() - 1))
        return super().focusNextPrevChild(forward)

    def commitData(self, editor: QWidget) -> None:
        point_count = len(self._model.points)
        super().commitData(editor)
        self._was_point_added = len(self._model.points) > point_count
        self.data_committed.emit()

    def closeEditor(self, editor: QWidget, hint: EndEditHint) -> None:
        """In the draft row, Enter moves to the next cell that needs a value."""
        super().closeEditor(editor, hint)
        model, current = self._model, self.currentIndex()
        if hint != EndEditHint.SubmitModelCache:
            return
        if self._was_point_added:
            column = NAME_COLUMN if model.points.is_named(current.row()) else NAME_COLUMN + 1
            self.set_current_cell(len(model.points), column)
        elif current.row() == len(model.points) and model.missing_columns:
            self.set_current_cell(current.row(), model.missing_columns[0])
