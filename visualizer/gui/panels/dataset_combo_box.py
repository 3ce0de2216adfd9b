"""The combo box of datasets. Its caption names the current points."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QStyle, QStyleOptionComboBox, QStylePainter

from visualizer.core.input_kind import READ_ONLY_KINDS
from visualizer.core.messages import Text, gettext, ngettext
from visualizer.data.catalog import list_datasets
from visualizer.gui.appearance import Appearance
from visualizer.gui.session import Session
from visualizer.gui.widgets.basic import format_tooltip
from visualizer.gui.widgets.grouped_combo_box import GroupedComboBox

PREFERRED_WIDTH = 244
MIN_WIDTH = 150
POPUP_WIDTH = 290
TEXT_PADDING = 38
"""Includes the width of the arrow."""


class DatasetComboBox(GroupedComboBox):
    def __init__(self, session: Session, appearance: Appearance) -> None:
        super().__init__(gettext("Dataset"), appearance)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._session = session
        self._populate_datasets()
        self.activated.connect(lambda index: session.open_dataset(self.itemData(index)))
        appearance.watch_theme(self, lambda _: self.view().setMinimumWidth(appearance.scale_pixels(POPUP_WIDTH)))
        session.state_changed.connect(self._update_current_dataset)
        self._update_current_dataset()

    @property
    def caption(self) -> str:
        """The title is elided, so that the point count stays visible."""
        workspace, points = self._session.workspace, self._session.document.points
        dataset = workspace.active_dataset
        edited = workspace.has_edited_points and not workspace.started_empty
        title, metrics = dataset.title if dataset else points.title, self.fontMetrics()
        if points.input_kind in READ_ONLY_KINDS:  # its rows are not points
            width = self.width() - self._appearance.scale_pixels(TEXT_PADDING)
            return metrics.elidedText(str(title), Qt.TextElideMode.ElideRight, width)
        suffix_width = metrics.horizontalAdvance(_format_caption("", len(points), edited))
        width = self.width() - self._appearance.scale_pixels(TEXT_PADDING) - suffix_width
        return _format_caption(metrics.elidedText(str(title), Qt.TextElideMode.ElideRight, width), len(points), edited)

    def sizeHint(self) -> QSize:
        return QSize(self._appearance.scale_pixels(PREFERRED_WIDTH), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(self._appearance.scale_pixels(MIN_WIDTH), super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = self.caption
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def _populate_datasets(self) -> None:
        group = None
        for dataset in list_datasets():
            if dataset.group != group:
                self.add_heading(group := dataset.group)
            self.addItem(_format_caption(dataset.title, dataset.size), dataset.name)
            tooltip = format_tooltip(f"{dataset.about}\n{dataset.origin}")
            self.setItemData(self.count() - 1, tooltip, Qt.ItemDataRole.ToolTipRole)

    def _update_current_dataset(self) -> None:
        workspace, points = self._session.workspace, self._session.document.points
        dataset = None if workspace.has_edited_points else workspace.active_dataset
        self.setCurrentIndex(self.findData(dataset.name) if dataset else -1)
        self.setToolTip(format_tooltip(dataset.about if dataset else points.title))
        self.setAccessibleDescription(points.title)
        self.update()


def _format_caption(title: Text, count: int, edited: bool = False) -> str:
    if edited:
        return ngettext("{title} (edited) · {count} point", "{title} (edited) · {count} points", count, title=title)
    return ngettext("{title} · {count} point", "{title} · {count} points", count, title=title)
