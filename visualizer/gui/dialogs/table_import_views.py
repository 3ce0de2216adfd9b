"""The import dialog's views of a table: its columns, its first rows, and the skipped rows."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QAbstractTableModel, QSize, Qt
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QListWidgetItem, QTableView, QWidget

from visualizer.core.formatting import format_integer
from visualizer.core.messages import Message, gettext, join_sentences, ngettext
from visualizer.data.tables import ColumnInfo, ColumnRole, TableOverview
from visualizer.gui.appearance import Appearance
from visualizer.gui.widgets.basic import format_tooltip
from visualizer.gui.widgets.table_model import ROOT_INDEX, ModelIndex, Role
from visualizer.render.theme import Theme, make_translucent

COLUMN_ROLE_LABELS = {ColumnRole.NAMES: Message("point names"), ColumnRole.CLASS: Message("known classes")}
COLUMN_ROLE_ICONS = {ColumnRole.NAMES: "tag-outline", ColumnRole.CLASS: "palette-outline"}
MAX_CELL_LENGTH = 200
COLUMN_WIDTH_RANGE = (72, 190)
MAX_VISIBLE_LINES = 4


class ColumnCheckList(QListWidget):
    """A checked column is a coordinate. Each other column shows its role, or the reason why it is not used."""

    def __init__(self, appearance: Appearance, on_columns_changed: Callable[[tuple[int, ...]], None]) -> None:
        super().__init__()
        self._appearance, self._on_columns_changed = appearance, on_columns_changed
        self.setAccessibleName(gettext("Columns"))
        self.setSpacing(appearance.scale_pixels(3))
        self.setIconSize(QSize(16, 16) * appearance.theme.scale)
        self.setWordWrap(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.itemChanged.connect(self._on_item_changed)

    def show_columns(self, columns: Sequence[ColumnInfo], checked_columns: tuple[int, ...]) -> None:
        """Reuse the items, so that the list keeps its scroll position when one is checked."""
        theme = self._appearance.theme
        self.blockSignals(True)
        while self.count() > len(columns):
            self.takeItem(self.count() - 1)
        for index, column in enumerate(columns):
            item = self.item(index) or QListWidgetItem(self)
            is_checkable = column.numeric or index in checked_columns
            is_coordinate = index in checked_columns or column.role is ColumnRole.COORDINATE
            remark = COLUMN_ROLE_LABELS.get(column.role, column.reason)
            item.setText(column.title if is_coordinate else f"{column.title} · {remark}")
            item.setToolTip(format_tooltip(item.text()))
            state = Qt.CheckState.Checked if index in checked_columns else Qt.CheckState.Unchecked
            item.setData(Role.CheckStateRole, state if is_checkable else None)
            item.setIcon(
                QIcon() if is_checkable else self._appearance.make_icon(COLUMN_ROLE_ICONS.get(column.role, "minus"))
            )
            item.setForeground(QColor(theme.text if is_checkable else theme.faint_text))
        self.blockSignals(False)

    def _on_item_changed(self) -> None:
        states = (self.item(index).checkState() for index in range(self.count()))
        self._on_columns_changed(tuple(index for index, state in enumerate(states) if state == Qt.CheckState.Checked))


class RowPreviewTable(QTableView):
    """The first rows as raw text, with their line numbers. The coordinate columns are highlighted."""

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._model = _RowPreviewModel(self, appearance.theme)
        self.setModel(self._model)
        self.setAccessibleName(gettext("The first rows of the table"))
        self.setTabKeyNavigation(False)
        self.setCornerWidget(QWidget())
        self.setWordWrap(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(appearance.scale_pixels(25))
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def show_rows(self, overview: TableOverview, checked_columns: tuple[int, ...]) -> None:
        self._model.set_overview(overview, checked_columns)
        min_width, max_width = map(self._appearance.scale_pixels, COLUMN_WIDTH_RANGE)
        for index, column in enumerate(overview.columns):
            longest = max((row.cells[index] for row in overview.rows), key=len, default="")
            width = max(self.fontMetrics().horizontalAdvance(text[:60]) for text in (column.title, longest))
            self.setColumnWidth(index, min(max(width + self._appearance.scale_pixels(22), min_width), max_width))


class _RowPreviewModel(QAbstractTableModel):
    def __init__(self, parent: QTableView, theme: Theme) -> None:
        super().__init__(parent)
        self._theme, self._overview = theme, TableOverview()
        self._checked_columns: tuple[int, ...] = ()

    def set_overview(self, overview: TableOverview, checked_columns: tuple[int, ...]) -> None:
        self.beginResetModel()
        self._overview, self._checked_columns = overview, checked_columns
        self.endResetModel()

    def rowCount(self, parent: ModelIndex = ROOT_INDEX) -> int:
        return len(self._overview.rows)

    def columnCount(self, parent: ModelIndex = ROOT_INDEX) -> int:
        return len(self._overview.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if orientation == Qt.Orientation.Vertical:
            return format_integer(self._overview.rows[section].line) if role == Role.DisplayRole else None
        if role == Role.TextAlignmentRole:
            return self._get_alignment(section)
        return self._overview.columns[section].title if role == Role.DisplayRole else None

    def data(self, index: ModelIndex, role: int = Role.DisplayRole) -> object:
        row, theme = self._overview.rows[index.row()], self._theme
        is_used, reason = index.column() in self._checked_columns, row.reason
        match role:
            case Role.DisplayRole:
                return row.cells[index.column()][:MAX_CELL_LENGTH]
            case Role.TextAlignmentRole:
                return self._get_alignment(index.column())
            case Role.ForegroundRole:
                return QColor(theme.warning_text if reason else theme.text if is_used else theme.faint_text)
            case Role.BackgroundRole if reason or is_used:
                return QColor(theme.warning_soft) if reason else make_translucent(theme.accent_soft, 0.45)
            case Role.FontRole if reason:
                font = theme.get_font(13)
                font.setStrikeOut(True)
                return font
            case Role.ToolTipRole if reason:
                return format_tooltip(join_sentences(gettext("This row is left out."), reason))
        return None

    def _get_alignment(self, column_index: int) -> Qt.AlignmentFlag:
        is_numeric = self._overview.columns[column_index].numeric
        alignment = Qt.AlignmentFlag.AlignRight if is_numeric else Qt.AlignmentFlag.AlignLeft
        return alignment | Qt.AlignmentFlag.AlignVCenter


class SkippedRowList(QListWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setAccessibleName(gettext("Rows left out"))
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._line_height = appearance.scale_pixels(20)

    def show_rows(self, overview: TableOverview) -> None:
        self.clear()
        for row in overview.skipped_rows:
            self.addItem(gettext("Line {line}: {reason}", line=row.line, reason=row.reason))
        if count := overview.rows_left_out - len(overview.skipped_rows):
            self.addItem(ngettext("{count} more row is left out.", "{count} more rows are left out.", count))
        self.setFixedHeight(min(self.count(), MAX_VISIBLE_LINES) * self._line_height)
