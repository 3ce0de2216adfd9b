"""Opens files and text that are pasted, or dropped anywhere on the window."""

from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QWidget

from visualizer.core.messages import gettext
from visualizer.gui.controllers.file_open import OpenController
from visualizer.gui.widgets.notification_banner import NotificationBanner


class DropPasteController(QObject):
    def __init__(self, window: QWidget, banner: NotificationBanner, open_controller: OpenController) -> None:
        super().__init__(window)
        self._window, self._banner, self._open_controller = window, banner, open_controller
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def paste_clipboard(self) -> None:
        self._open_mime_data(QGuiApplication.clipboard().mimeData())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.DragEnter):
            for child in self._window.findChildren(QWidget):  # a canvas or a field would consume the drop
                child.setAcceptDrops(False)
        if not isinstance(event, QDropEvent) or not (event.mimeData().hasUrls() or event.mimeData().hasText()):
            return False
        event.setDropAction(Qt.DropAction.CopyAction)  # after `MoveAction`, the source would delete its copy
        event.accept()
        if event.type() == QEvent.Type.Drop:
            self._open_mime_data(event.mimeData())
        return True

    def _open_mime_data(self, data: QMimeData | None) -> None:
        urls, text = (data.urls(), data.text()) if data else ([], "")
        files = [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]
        if len(files) > 1:
            self._banner.show_error(gettext("Only one file can be open at a time. Choose one of them."))
        elif files:
            self._open_controller.open_file(files[0])
        elif urls:
            self._banner.show_error(
                gettext("That is a link, and Cluster Steps never uses the network. Download the file, then open it.")
            )
        elif text.strip():
            self._open_controller.open_text(text)
        else:
            self._banner.show_error(
                gettext("There is nothing to paste. Copy some cells, a file, or a list such as (2, 10), (2, 5).")
            )
