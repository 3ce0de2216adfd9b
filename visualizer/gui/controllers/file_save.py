"""The Save and Save as actions, and the window title."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from visualizer.core.atomic_write import WriteConflictError, compute_file_digest
from visualizer.core.errors import InputError
from visualizer.core.messages import Message, gettext, pgettext
from visualizer.core.progress import Progress
from visualizer.document.document import Document
from visualizer.document.storage import DOCUMENT_SUFFIX, save_document
from visualizer.gui import recent_files
from visualizer.gui.controllers.autosave import AutosaveController
from visualizer.gui.controllers.recovery_store import RecoveryEntry
from visualizer.gui.dialogs.save_file import prompt_save_path
from visualizer.gui.preferences import APP_NAME
from visualizer.gui.session import Session
from visualizer.gui.widgets.notification_banner import NotificationBanner
from visualizer.gui.worker import Worker
from visualizer.session.workspace import Workspace

MODIFIED_PLACEHOLDER = "[*]"
"""Qt replaces it with the platform's modification marker. Doubling escapes it."""


@dataclass(frozen=True)
class _SaveRequest:
    workspace: Workspace
    document: Document
    path: Path
    overwrite: bool
    """Replace a file that another program changed, after backing it up."""


@dataclass(frozen=True)
class _SaveResult:
    digest: str | None
    backup: RecoveryEntry | None


class SaveController(QObject):
    started = Signal()
    document_saved = Signal()
    conflicted = Signal(object, object)
    """The `Workspace` was not saved, because the file at the `Path` has changed."""

    def __init__(
        self,
        window: QWidget,
        session: Session,
        banner: NotificationBanner,
        autosave: AutosaveController,
        capture_document: Callable[[], Document],
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._banner, self._capture_document = window, session, banner, capture_document
        self._autosave, self._document_registry = autosave, autosave.document_registry
        self._save_queue: list[_SaveRequest] = []
        self._error_message = ""
        self._quit_when_saved = False
        self._worker = Worker(self)
        banner.watch_worker(self._worker, gettext("Saving…"), self._cancel_saves)
        self._worker.failed.connect(self._record_error)
        self._worker.finished.connect(self._start_next_save)
        session.state_changed.connect(self.update_window_title)
        window.installEventFilter(self)
        self.update_window_title()

    @property
    def is_busy(self) -> bool:
        return self._worker.is_busy

    def save_document(self) -> None:
        """Without a prompt, replace only the file that this document was opened from or saved to."""
        if saved_state := self._document_registry[self._session.workspace].saved_state:
            self.enqueue_save(saved_state.path)
        else:
            self.save_document_as()

    def save_document_as(self, suggest_copy: bool = False) -> None:
        """With `suggest_copy`, the dialog proposes an unused file name instead of the document's own."""
        saved_state = self._document_registry[self._session.workspace].saved_state
        name = re.sub(r'[\\/:*?"<>|\x00-\x1f]+', " ", self._session.document.points.title)[:60].strip(" .")
        path = (
            saved_state.path
            if saved_state
            else recent_files.get_last_directory() / ((name or pgettext("file name", "Points")) + DOCUMENT_SUFFIX)
        )
        prompt_save_path(
            self._window,
            gettext("Save as"),
            filter_name=gettext("{app} demos", app=APP_NAME),
            suffix=DOCUMENT_SUFFIX,
            directory=path.parent,
            file_name=(_find_unused_path(path) if suggest_copy else path).name,
            on_selected=self.enqueue_save,
            on_exists=self._prompt_overwrite,
        )

    def update_window_title(self) -> None:
        workspace = self._session.workspace
        saved_state = self._document_registry[workspace].saved_state
        name = saved_state.path.name if saved_state else workspace.document.points.title
        name = name.replace(MODIFIED_PLACEHOLDER, 2 * MODIFIED_PLACEHOLDER)
        self._window.setWindowTitle(f"{name}{MODIFIED_PLACEHOLDER} – {APP_NAME}")
        self._window.setWindowModified(self._document_registry.is_modified(workspace))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Close and self._worker.is_busy:
            self._quit_when_saved = True
            event.ignore()
            return True
        return False

    def _prompt_overwrite(self, path: Path) -> None:
        self._error_message = gettext("Nothing was saved, because “{name}” already exists.", name=path.name)
        replace_action = (gettext("Replace it"), partial(self.enqueue_save, path))
        self._banner.show_error(self._error_message, replace_action, (gettext("Save as…"), self.save_document_as))

    def enqueue_save(self, path: Path, overwrite: bool = False) -> None:
        notification = self._banner.notifications.get(NotificationBanner.ERROR_TOPIC)
        if notification and notification.text == self._error_message:  # any other error stays visible
            self._banner.clear_error()
        self._save_queue.append(_SaveRequest(self._session.workspace, self._capture_document(), path, overwrite))
        if not self._worker.is_busy:  # a new task would cancel the running save
            self._start_next_save()

    def _start_next_save(self) -> None:
        if self._save_queue:
            request = self._save_queue.pop(0)
            # Looked up now, since each earlier save in the queue changes the digest.
            saved_state = self._document_registry[request.workspace].saved_state
            expected_digest = saved_state.digest if saved_state and saved_state.path == request.path else None
            self.started.emit()
            self._worker.run_task(
                partial(self._write_file, request, expected_digest), partial(self._on_save_finished, request)
            )
        elif self._quit_when_saved:
            self._quit_when_saved = False
            QTimer.singleShot(0, self._window, self._window.close)

    def _write_file(self, request: _SaveRequest, expected_digest: str | None, progress: Progress) -> _SaveResult | None:
        """Runs on the worker thread. Returns None if the file does not have the expected digest."""
        path, backup = request.path, None
        if request.overwrite:
            try:
                expected_digest = compute_file_digest(path)
            except OSError as error:
                fields = {"name": path.name, "reason": error.strerror}
                raise InputError(
                    Message("“{name}” could not be read: {reason}. Save under another name.", **fields)
                ) from None
            backup = self._autosave.back_up_file(path, progress) if expected_digest else None
        try:
            return _SaveResult(save_document(request.document, path, progress, expected_digest), backup)
        except WriteConflictError:
            return None

    def _on_save_finished(self, request: _SaveRequest, result: _SaveResult | None) -> None:
        if result is None:
            self._quit_when_saved = False
            self.conflicted.emit(request.workspace, request.path)
            return
        self._document_registry.record_save(request.workspace, request.path, result.digest)
        recent_files.add_path(request.path)
        if result.backup:
            self._autosave.report_backup(result.backup)
        self.update_window_title()
        self.document_saved.emit()

    def _record_error(self, message: str) -> None:
        self._error_message = message
        self._quit_when_saved = False

    def _cancel_saves(self) -> None:
        self._quit_when_saved = False
        self._save_queue.clear()
        self._worker.cancel_task()


def _find_unused_path(path: Path) -> Path:
    candidates = (path.with_stem(f"{path.stem} {number}") for number in count(2))
    return next(candidate for candidate in candidates if not os.path.lexists(candidate))
