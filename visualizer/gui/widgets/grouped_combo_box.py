"""A combo box whose list has headings."""

from PySide6.QtGui import QFont, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QStyledItemDelegate

from visualizer.core.messages import Text
from visualizer.gui.appearance import Appearance
from visualizer.render.theme import Theme


class GroupedComboBox(QComboBox):
    def __init__(self, name: str, appearance: Appearance) -> None:
        super().__init__(maxVisibleItems=30)
        self.setObjectName("grouped")
        self.setAccessibleName(name)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default delegate ignores the style sheet
        self._appearance = appearance
        self._heading_items: list[QStandardItem] = []
        appearance.watch_theme(self, self._apply_heading_font)

    def add_heading(self, text: Text) -> None:
        model, item = self.model(), QStandardItem(str(text))
        assert isinstance(model, QStandardItemModel)
        item.setEnabled(False)
        model.appendRow(item)
        self._heading_items.append(item)
        self._apply_heading_font(self._appearance.theme)

    def _apply_heading_font(self, theme: Theme) -> None:
        font = theme.get_font(11, bold=True)
        font.setCapitalization(QFont.Capitalization.AllUppercase)
        for item in self._heading_items:
            item.setFont(font)
