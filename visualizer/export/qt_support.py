"""Qt support for exports: an offscreen application, a theme for PDF, and an output buffer."""

import sys
from typing import IO

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from visualizer.render.theme import Theme


def ensure_application() -> None:
    """Create the `QApplication` that fonts need, unless one exists."""
    if QApplication.instance() is None:
        # On Windows the offscreen platform finds no system fonts, and the native one needs no display.
        QApplication(["cluster-steps", "-platform", "windows" if sys.platform == "win32" else "offscreen"])


class PdfTheme(Theme):
    """Disables contextual alternates, whose minus and colon glyphs cannot be copied or searched in a PDF."""

    def get_font(self, pixel_size: float, bold: bool = False) -> QFont:
        font = super().get_font(pixel_size, bold)
        font.setFeature(QFont.Tag("calt"), 0)
        return font


class OutputBuffer(QBuffer):
    """Qt's writers ignore write errors, so they write to this buffer and Python writes the file."""

    def __init__(self) -> None:
        super().__init__()
        self.open(QBuffer.OpenModeFlag.WriteOnly)

    def take_bytes(self) -> bytes:
        content = bytes(self.data().data())[: self.pos()]
        self.seek(0)
        return content

    def flush_to(self, file: IO[bytes]) -> None:
        file.write(self.take_bytes())
