"""The dialog that lists the bundled lessons by topic."""

from collections.abc import Container
from functools import partial
from itertools import batched
from math import ceil
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QWidget

from visualizer.core.messages import gettext, ngettext
from visualizer.gui.appearance import Appearance
from visualizer.gui.widgets.basic import (
    SPACING,
    WrappingButton,
    make_button,
    make_hbox,
    make_heading,
    make_label,
    make_scroll_area,
    make_vbox,
)
from visualizer.teaching.lessons.catalog import LessonEntry, list_bundled_lessons

DIALOG_SIZE = (1040, 740)
BADGE_SIZE = 30
MAX_ROW_LENGTH = 4


class LessonButton(WrappingButton):
    def __init__(self, entry: LessonEntry, is_completed: bool, appearance: Appearance) -> None:
        outline = entry.outline
        badge = make_label(
            str(entry.number), "read" if is_completed else "unread", alignment=Qt.AlignmentFlag.AlignCenter
        )
        badge.setFixedSize(appearance.scale_pixels(BADGE_SIZE), appearance.scale_pixels(BADGE_SIZE))
        status = ngettext("{count} page", "{count} pages", len(outline.page))
        if is_completed:
            status = ngettext("{count} page · Read ✓", "{count} pages · Read ✓", len(outline.page))
        labels = (make_label(outline.title, "tileTitle", wrap=True), make_label(outline.about, "muted", wrap=True))
        text_layout = make_vbox(*labels, None, make_label(status, "caption"), spacing=3)
        content = make_hbox(make_vbox(badge, None), text_layout, spacing=SPACING, margin=11, stretch=text_layout)
        super().__init__(outline.title, content, "tile")
        self.setAccessibleDescription(f"{outline.about} {status}")
        self.setCursor(Qt.CursorShape.PointingHandCursor)


class LessonListDialog(QDialog):
    lesson_selected = Signal(object)
    """Carries the lesson's `Path`."""
    file_open_requested = Signal()

    def __init__(self, parent: QWidget, appearance: Appearance, completed_names: Container[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle(gettext("Lessons"))
        self.finished.connect(self.deleteLater)
        topics, tiles = make_vbox(spacing=14), {}
        for topic in dict.fromkeys(entry.outline.topic for entry in list_bundled_lessons()):
            entries = [entry for entry in list_bundled_lessons() if entry.outline.topic == topic]
            section, row_count = make_vbox(make_heading(topic)), ceil(len(entries) / MAX_ROW_LENGTH)
            for row_entries in batched(entries, ceil(len(entries) / row_count), strict=False):
                section.addLayout(row := make_hbox(spacing=8))
                for entry in row_entries:
                    tiles[entry.name] = tile = LessonButton(entry, entry.name in completed_names, appearance)
                    tile.clicked.connect(partial(self._on_lesson_clicked, entry.path))
                    row.addWidget(tile, 1)
            topics.addLayout(section)
        introduction = gettext(
            "Each lesson is a few short pages beside the canvas. Your points are restored afterwards."
        )
        open_button = make_button(gettext("Open a lesson file…"), self._on_open_file_clicked)
        header = make_hbox(make_label(self.windowTitle(), "title"), make_label(introduction, "muted"), None, spacing=14)
        footer = make_hbox(open_button, None, make_button(gettext("Close"), self.reject))
        scroll_area = make_scroll_area(make_vbox(topics, None))
        self.setLayout(make_vbox(header, scroll_area, footer, spacing=14, margin=18))
        self._apply_style_sheet(appearance)
        self.resize(QSize(*map(appearance.scale_pixels, DIALOG_SIZE)).boundedTo(parent.size() - QSize(30, 30)))
        first_unread = tiles[min(tiles, key=lambda name: name in completed_names)]
        first_unread.setFocus()
        QTimer.singleShot(0, self, lambda: scroll_area.ensureWidgetVisible(first_unread))  # after the first layout

    def _on_lesson_clicked(self, path: Path) -> None:
        self.accept()
        self.lesson_selected.emit(path)

    def _on_open_file_clicked(self) -> None:
        self.accept()
        self.file_open_requested.emit()

    def _apply_style_sheet(self, appearance: Appearance) -> None:
        theme, pixels = appearance.theme, appearance.scale_pixels
        self.setStyleSheet(
            f"QPushButton#tile {{ background: {theme.surface}; border: 1px solid {theme.outline};"
            f" border-radius: {pixels(10)}px; }}"
            f"QPushButton#tile:hover {{ background: {theme.hover}; border-color: {theme.accent}; }}"
            f"QPushButton#tile:focus {{ border: 2px solid {theme.accent}; }}"
            f"#read, #unread {{ border-radius: {pixels(BADGE_SIZE) // 2}px; font-weight: 600; }}"
            f"#unread {{ background: {theme.accent_soft}; color: {theme.accent}; }}"
            f"#read {{ background: {theme.accent}; color: {theme.on_accent}; }}"
        )
