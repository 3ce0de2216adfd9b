"""Adapts a `Table` to Qt's model interface, and builds each row on demand."""

from functools import lru_cache

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from visualizer.core.messages import gettext
from visualizer.gui.widgets.basic import format_tooltip
from visualizer.model.calculation import Cell, Row, Table

ModelIndex = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

ROOT_INDEX = QModelIndex()
EMPTY_TABLE = Table("", (), 0, lambda index: Row(()))
ROW_CACHE_SIZE = 200


class TableModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self._store_table(EMPTY_TABLE)

    @property
    def copyable_table(self) -> Table:
        """The table that is copied to the clipboard."""
        return self.table

    def set_table(self, table: Table) -> None:
        """If the header is unchanged, the view keeps its current cell and its scroll position."""
        previous = self.table
        if table.header != previous.header:
            self.beginResetModel()
            self._store_table(table)
            self.endResetModel()
            return
        if table.row_count > previous.row_count:
            self.beginInsertRows(ROOT_INDEX, previous.row_count, table.row_count - 1)
            self._store_table(table)
            self.endInsertRows()
        elif table.row_count < previous.row_count:
            self.beginRemoveRows(ROOT_INDEX, table.row_count, previous.row_count - 1)
            self._store_table(table)
            self.endRemoveRows()
        else:
            self._store_table(table)
        if table.row_count:
            self.dataChanged.emit(self.index(0, 0), self.index(table.row_count - 1, len(table.header) - 1))

    def _store_table(self, table: Table) -> None:
        self.table, self.get_row = table, lru_cache(ROW_CACHE_SIZE)(table.get_row)

    def get_cell(self, index: ModelIndex) -> Cell:
        return self.get_row(index.row()).cells[index.column()]

    def rowCount(self, parent: ModelIndex = ROOT_INDEX) -> int:
        return 0 if parent.isValid() else self.table.row_count

    def columnCount(self, parent: ModelIndex = ROOT_INDEX) -> int:
        return 0 if parent.isValid() else len(self.table.header)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        is_title = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.table.header[section] if is_title and section < len(self.table.header) else None

    def data(self, index: ModelIndex, role: int = Role.DisplayRole) -> object:
        match role if index.isValid() else None:
            case Role.DisplayRole:
                return self.get_cell(index).text
            case Role.AccessibleTextRole:
                cell = self.get_cell(index)
                return gettext("{text}, marked", text=cell.text) if cell.marked else cell.text
            case Role.EditRole:
                return self.get_cell(index).unrounded_text
            case Role.ToolTipRole:
                cell = self.get_cell(index)
                return format_tooltip(cell.get_derivation() if cell.get_derivation else cell.unrounded_text)
        return None
