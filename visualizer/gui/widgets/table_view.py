"""A table view that fits its columns, highlights the selected points' rows, and copies to the clipboard."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QMenu, QTableView

from visualizer.core.arrays import Ints
from visualizer.core.messages import gettext
from visualizer.gui.appearance import Appearance
from visualizer.gui.widgets.table_delegate import CellDelegate
from visualizer.gui.widgets.table_model import TableModel
from visualizer.gui.worker import Worker
from visualizer.model.calculation import Cell, Table
from visualizer.model.selection import Selection
from visualizer.model.spreadsheet import format_for_spreadsheet
from visualizer.render.theme import Theme

SelectionFlag = QItemSelectionModel.SelectionFlag

MEASURED_ROWS = 12
MEASURED_COLUMNS = 60
DEFAULT_COLUMN_WIDTH = 84
MAX_LINKED_ROWS = 200
"""Mapping between points and rows can be slow. A larger selection is highlighted, but not selected in the view."""
OVERRIDDEN_SHORTCUTS = (QKeySequence.StandardKey.Copy, QKeySequence.StandardKey.SelectAll)


class TableView(QTableView):
    cells_selected = Signal()
    """The user selected other cells."""

    def __init__(self, model: TableModel, appearance: Appearance, copy_worker: Worker) -> None:
        super().__init__()
        self.table_model, self._copy_worker = model, copy_worker
        self._delegate = CellDelegate(model, self)
        self._column_width_hints: list[int] = []
        self._selection: Sequence[int] = ()
        self._is_syncing = False
        self._scroll_target_row: int | None = None
        model.setParent(self)
        self.setModel(model)
        self.setItemDelegate(self._delegate)
        self.setShowGrid(False)
        self.setStyleSheet("QTableView::corner { border: none; }")
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setSectionsClickable(False)
        # A header that shares the selection model queries every selected row on each paint.
        header.setSelectionModel(QItemSelectionModel(model, self))
        self.selectionModel().selectionChanged.connect(self._on_selection_changed)
        appearance.watch_theme(self, self._apply_theme)

    def _apply_theme(self, theme: Theme) -> None:
        self._delegate.set_theme(theme)
        self.verticalHeader().setDefaultSectionSize(self._delegate.row_height)
        self.horizontalHeader().setFixedHeight(self._delegate.row_height)
        self.horizontalHeader().setDefaultSectionSize(round(DEFAULT_COLUMN_WIDTH * theme.scale))
        self._column_width_hints = []
        self._measure_columns()

    def set_table(self, table: Table) -> None:
        previous, self._scroll_target_row = self.table_model.table, None
        self._is_syncing = True
        self.table_model.set_table(table)
        self._is_syncing = False
        if table.header != previous.header:
            self._column_width_hints = []
        if table.title != previous.title:
            self.setAccessibleName(table.title)
            self.verticalScrollBar().setValue(0)
        self._measure_columns()

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def minimumSizeHint(self) -> QSize:
        return self.minimumSize()

    def compute_height(self, row_count: int) -> int:
        scrolls = sum(self._column_width_hints) > self.viewport().width() and len(self._column_width_hints) > 2
        return (row_count + 1) * self._delegate.row_height + scrolls * self.horizontalScrollBar().sizeHint().height()

    def scroll_to_row(self, row: int) -> None:
        """Scroll to `row`, now and after each resize."""
        scroll_x, self._scroll_target_row = self.horizontalScrollBar().value(), row
        self.updateGeometries()
        self.scrollTo(self.table_model.index(row, 0))
        self.horizontalScrollBar().setValue(scroll_x)

    def _measure_columns(self) -> None:
        """Measure a sample of rows. While the columns fit they never shrink, so that they do not move between steps."""
        table = self.table_model.table
        end = min(max((table.current_row or 0) + 1, MEASURED_ROWS), table.row_count)
        sample = [*range(max(end - MEASURED_ROWS, 0), end), *range(table.row_count)[-2:]]
        rows = [self.table_model.get_row(index).cells for index in sample]
        required_widths = [
            max(map(self._delegate.measure_cell_width, [Cell(title), *(cells[column] for cells in rows)]))
            for column, title in enumerate(table.header[:MEASURED_COLUMNS])
        ]
        stable_widths = list(map(max, required_widths, self._column_width_hints or required_widths, strict=False))
        self._column_width_hints = stable_widths if sum(stable_widths) <= self.viewport().width() else required_widths
        self._fit_columns()

    def _fit_columns(self) -> None:
        """Distribute the spare width evenly. Two columns are always made to fit; more may scroll."""
        available_width, widths = self.viewport().width(), self._column_width_hints
        if widths and sum(widths) > available_width:
            first_width = min(widths[0], available_width // 2)
            widths = [first_width, *(min(width, available_width - first_width) for width in widths[1:])]
        spare_width = max(available_width - sum(widths), 0)
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width + (spare_width + column) // len(widths))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_columns()
        super().resizeEvent(event)
        if self._scroll_target_row is not None:
            self.scroll_to_row(self._scroll_target_row)

    def get_selected_rows_and_columns(self) -> tuple[Ints, Ints]:
        """Return the indices of the rows and of the columns that have a selected cell."""
        table = self.table_model.table
        rows, columns = np.zeros(table.row_count, bool), np.zeros(len(table.header), bool)
        selection = self.selectionModel().selection()
        for cell_range in map(selection.at, range(selection.count())):
            rows[cell_range.top() : cell_range.bottom() + 1] = columns[cell_range.left() : cell_range.right() + 1] = (
                True
            )
        return np.flatnonzero(rows), np.flatnonzero(columns)

    def get_selected_points(self) -> Ints:
        rows = self.get_selected_rows_and_columns()[0][:MAX_LINKED_ROWS].tolist()
        points = (self.table_model.get_row(row).point for row in rows)
        return np.array([point for point in points if point is not None], dtype=np.intp)

    def highlight_points(self, points: Sequence[int]) -> int | None:
        """Select the rows of `points`. Return the first of them if the selection changed, or else None."""
        if points is not self._selection:
            self._selection = points
            self._delegate.highlighted_points = np.sort(Selection.from_indices(points).indices, kind="stable")
            self.viewport().update()
        if np.array_equal(np.sort(self.get_selected_points(), kind="stable"), self._delegate.highlighted_points):
            return None
        find_row = self.table_model.table.find_row
        rows = [row for row in map(find_row, points[:MAX_LINKED_ROWS]) if row is not None] if find_row else []
        if find_row:
            self._select_rows(rows if len(points) <= MAX_LINKED_ROWS else [])
        if not rows:
            return None
        self.scroll_to_row(rows[0])
        return rows[0]

    def _select_rows(self, rows: list[int]) -> None:
        selection, index = QItemSelection(), self.table_model.index
        for row in rows:
            selection.select(index(row, 0), index(row, self.table_model.columnCount() - 1))
        self._is_syncing = True
        self.selectionModel().select(selection, SelectionFlag.ClearAndSelect)
        if rows:
            current_index = index(rows[0], max(self.currentIndex().column(), 0))
            self.selectionModel().setCurrentIndex(current_index, SelectionFlag.NoUpdate)
        self._is_syncing = False

    def _on_selection_changed(self) -> None:
        if not self._is_syncing:
            self._scroll_target_row = None
            self.cells_selected.emit()

    def keyboardSearch(self, search: str) -> None:
        """Disabled, because Qt would build every row to search it."""

    def copy_all(self) -> None:
        self._copy_cells(range(self.table_model.rowCount()), range(self.table_model.columnCount()))

    def copy_selection(self) -> None:
        rows, columns = self.get_selected_rows_and_columns()
        if len(rows):
            self._copy_cells(rows.tolist(), columns.tolist())
        else:
            self.copy_all()

    def _copy_cells(self, rows: Sequence[int], columns: Sequence[int]) -> None:
        table = self.table_model.copyable_table
        task = partial(format_for_spreadsheet, table, rows[: bisect_left(rows, table.row_count)], columns)
        self._copy_worker.run_task(task, QApplication.clipboard().setText, wait=True)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(gettext("Copy"), self.copy_selection)
        menu.addAction(gettext("Copy the whole table"), self.copy_all)
        menu.popup(event.globalPos())

    def event(self, event: QEvent) -> bool:
        is_override = event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and any(map(event.matches, OVERRIDDEN_SHORTCUTS)):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_selection()
        else:
            super().keyPressEvent(event)
