"""The dialog that lists the methods of `MORE_TAB` by category."""

from itertools import batched

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from visualizer.algorithms.common.tabs import MORE_TAB
from visualizer.core.messages import gettext
from visualizer.document.modes import get_tab_modes, group_by_category
from visualizer.gui.appearance import Appearance
from visualizer.gui.dialogs.method_tiles import WINDOW_MARGIN, MethodTileDialog
from visualizer.gui.widgets.basic import SPACING, make_button, make_hbox, make_heading, make_label, update_tab_order

DIALOG_SIZE = (1040, 680)
COLUMN_COUNT = 3


class MethodPickerDialog(MethodTileDialog):
    def __init__(self, parent: QWidget, appearance: Appearance, gallery_action: QAction) -> None:
        super().__init__(parent, appearance, str(MORE_TAB.title), gettext("Choose a method to follow step by step."))
        self._window, self._gallery_action = parent, gallery_action
        row = column = 0
        for category, modes in group_by_category(get_tab_modes(MORE_TAB.name)):
            for index, row_modes in enumerate(batched(modes, COLUMN_COUNT, strict=False)):
                if column + len(row_modes) > COLUMN_COUNT:  # otherwise small categories share a row
                    row, column = row + 2, 0
                if not index:
                    self._grid.addWidget(make_heading(category), row, column, 1, len(row_modes))
                for mode in row_modes:
                    self._add_tile(mode, row + 1, column).set_caption(mode.algorithms[0].description)
                    column += 1
        button = make_button(gallery_action.data(), self._open_gallery, autoDefault=False)
        button.setToolTip(gallery_action.toolTip())
        button.setEnabled(gallery_action.isEnabled())
        gallery_action.enabledChanged.connect(button.setEnabled)
        appearance.bind_icon(button, "view-grid-outline")
        hint = make_label(gettext("Compare every clustering method on the current points."), "muted", wrap=True)
        self._add_footer(make_hbox(button, hint, spacing=SPACING, stretch=hint))
        update_tab_order(self)

    def open_at_mode(self, mode: str) -> None:
        size = QSize(*map(self._appearance.scale_pixels, DIALOG_SIZE))
        self.resize(size.boundedTo(self._window.size() - QSize(WINDOW_MARGIN, 2 * WINDOW_MARGIN)))
        self.open()
        self.focus_tile(mode)

    def _open_gallery(self) -> None:
        self.reject()
        self._gallery_action.trigger()
