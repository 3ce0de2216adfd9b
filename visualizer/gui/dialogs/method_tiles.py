"""What the method picker and the gallery share: a dialog of tiles, each of which opens a mode."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QLayout, QPushButton, QSizePolicy, QWidget

from visualizer.core.messages import Text, gettext
from visualizer.document.modes import Mode
from visualizer.document.previews import Preview
from visualizer.gui.appearance import Appearance
from visualizer.gui.widgets.basic import (
    ENTER_KEYS,
    SPACING,
    WrappingButton,
    make_button,
    make_hbox,
    make_label,
    make_scroll_area,
    make_vbox,
)
from visualizer.gui.widgets.thumbnail_view import ThumbnailView

WINDOW_MARGIN = 24
"""By how much a dialog is narrower and shorter than the window, at least."""
ARROW_DIRECTIONS = {
    Qt.Key.Key_Left: QPoint(-1, 0),
    Qt.Key.Key_Right: QPoint(1, 0),
    Qt.Key.Key_Up: QPoint(0, -1),
    Qt.Key.Key_Down: QPoint(0, 1),
}


class MethodTile(WrappingButton):
    def __init__(self, mode: Mode, appearance: Appearance) -> None:
        self.thumbnail_view = ThumbnailView(appearance)
        self.summary_label = make_label(object_name="muted", wrap=True)
        self.parameter_label = make_label(object_name="caption", wrap=True, alignment=Qt.AlignmentFlag.AlignTop)
        two_lines = 2 * QFontMetrics(appearance.theme.get_font(11)).lineSpacing()
        self.parameter_label.setMinimumHeight(two_lines)  # so that the thumbnails of a row have equal heights
        labels = (make_label(mode.title, "tileTitle", wrap=True), self.summary_label, self.parameter_label)
        content = make_vbox(self.thumbnail_view, *labels, spacing=2, margin=9, stretch=self.thumbnail_view)
        super().__init__(str(mode.title), content, "methodTile")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAutoDefault(False)
        self.set_caption("")

    def set_caption(self, summary: Text, parameters: str = "") -> None:
        for label, text in ((self.summary_label, summary), (self.parameter_label, parameters)):
            label.setText(str(text))
            label.setHidden(not text)
        self.setAccessibleDescription(f"{summary}\n{parameters}".strip())

    def show_message(self, text: str) -> None:
        """Show `text` instead of a thumbnail."""
        self.thumbnail_view.message_label.setText(text)
        self.setAccessibleDescription(text)


class MethodTileDialog(QDialog):
    mode_selected = Signal(str)

    def __init__(self, parent: QWidget, appearance: Appearance, title: str, introduction: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._appearance = appearance
        self.tiles: dict[str, MethodTile] = {}
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(SPACING)
        self._scroll_area = make_scroll_area(self._grid)
        self._introduction_label = label = make_label(introduction, "muted", wrap=True)
        header = make_hbox(make_label(title, "title"), label, spacing=14, stretch=label)
        self._footer = make_hbox(make_button(gettext("Close"), self.reject, autoDefault=False), spacing=SPACING)
        self.setLayout(make_vbox(header, self._scroll_area, self._footer, spacing=SPACING, margin=14))

    def show_preview(self, preview: Preview) -> None:
        self.tiles[preview.mode].thumbnail_view.show_preview(preview)

    def focus_tile(self, mode: str) -> None:
        """Focus the tile of `mode`, or the first one if it has none."""
        tile = self.tiles.get(mode) or next(iter(self.tiles.values()))
        tile.setFocus()
        self._scroll_area.ensureWidgetVisible(tile)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS and isinstance(button := self.focusWidget(), QPushButton):
            button.click()
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """An arrow key focuses the nearest tile in its direction. A button would follow the tab order."""
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        if (direction := ARROW_DIRECTIONS.get(Qt.Key(event.key()))) is None or not isinstance(watched, QWidget):
            return False
        offsets = {mode: tile.pos() - watched.pos() for mode, tile in self.tiles.items()}
        candidates = [mode for mode, offset in offsets.items() if QPoint.dotProduct(offset, direction) > 0]
        if candidates:
            self.focus_tile(min(candidates, key=lambda mode: offsets[mode].manhattanLength()))
        return True

    def _add_tile(self, mode: Mode, row: int, column: int) -> MethodTile:
        tile = self.tiles[mode.name] = MethodTile(mode, self._appearance)
        tile.clicked.connect(partial(self._on_tile_clicked, mode.name))
        tile.installEventFilter(self)
        self._grid.addWidget(tile, row, column)
        self._grid.setRowStretch(row, 1)
        self._grid.setColumnStretch(column, 1)
        return tile

    def _add_footer(self, layout: QLayout) -> None:
        """Insert `layout` to the left of the Close button."""
        self._footer.insertLayout(0, layout, 1)

    def _on_tile_clicked(self, mode: str) -> None:
        self.accept()
        self.mode_selected.emit(mode)
