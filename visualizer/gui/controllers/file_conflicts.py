"""Detects that another program changed the open document's file, and shows actions that resolve the conflict."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget

from visualizer.core.atomic_write import compute_file_digest
from visualizer.core.messages import gettext
from visualizer.gui.controllers.file_open import OpenController
from visualizer.gui.controllers.file_save import SaveController
from visualizer.gui.session import Session
from visualizer.gui.widgets.notification_banner import Notification, NotificationAction, NotificationBanner
from visualizer.gui.worker import Worker
from visualizer.session.document_registry import get_document_id
from visualizer.session.workspace import Workspace

TOPIC = "conflict"


class ConflictController(QObject):
    """Every save checks the file. The check on window activation only gives earlier notice."""

    detected = Signal()
    """The `DocumentRegistry` may now report unsaved points."""

    def __init__(
        self,
        window: QWidget,
        session: Session,
        banner: NotificationBanner,
        opener: OpenController,
        saver: SaveController,
    ) -> None:
        super().__init__(window)
        self._session, self._banner, self._opener, self._saver = session, banner, opener, saver
        self._registry = opener.document_registry
        self._worker = Worker(self)
        self._document_id = get_document_id(self._session.workspace)
        self._reported_digest: str | None = None
        saver.started.connect(self._reset_conflict)
        saver.conflicted.connect(self._report_failed_save)
        self._session.state_changed.connect(self._reset_on_other_document)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:
            self._check_file()
        return False

    def _check_file(self) -> None:
        saved_state = self._registry[self._session.workspace].saved_state
        if saved_state and not self._saver.is_busy:
            self._worker.run_task(lambda progress: _try_compute_digest(saved_state.path), self._compare_digest)

    def _compare_digest(self, digest: str | None) -> None:
        workspace = self._session.workspace
        record = self._registry[workspace]
        if not record.saved_state or digest in (None, record.saved_state.digest, self._reported_digest):
            return
        self._reported_digest = digest
        if workspace.has_edited_points or record.is_memory_only or self._registry.is_modified(workspace):
            self._mark_unsaved(workspace)
        if TOPIC not in self._banner.notifications:
            text = gettext("Another window or program has changed this file.")
            actions = self._build_actions(record.saved_state.path)
            self._banner.show_notification(TOPIC, Notification(text, actions, is_deferrable=True))

    def _report_failed_save(self, workspace: Workspace, path: Path) -> None:
        self._mark_unsaved(workspace)
        if get_document_id(workspace) == self._document_id:
            # The window title names the file. Without the name, the text fits beside three buttons.
            text = gettext("Not saved: another window or program changed this file.")
            self._banner.show_error(text, *self._build_actions(path), topic=TOPIC)
        else:  # another document was opened during the save, and the actions would apply to that one
            text = gettext("“{name}” was not saved, because another window or program changed it.", name=path.name)
            self._banner.show_error(text, topic=TOPIC)

    def _build_actions(self, path: Path) -> list[NotificationAction]:
        return [
            (gettext("Save as…"), partial(self._saver.save_document_as, suggest_copy=True)),
            (gettext("Reload"), partial(self._opener.open_file, path)),
            (gettext("Replace"), partial(self._saver.enqueue_save, path, overwrite=True)),
        ]

    def _mark_unsaved(self, workspace: Workspace) -> None:
        self._registry.mark_unsaved(workspace)
        self.detected.emit()

    def _reset_on_other_document(self) -> None:
        if (document_id := get_document_id(self._session.workspace)) != self._document_id:
            self._document_id = document_id
            self._reset_conflict()

    def _reset_conflict(self) -> None:
        self._worker.cancel_task()
        self._reported_digest = None
        self._banner.remove_notification(TOPIC)


def _try_compute_digest(path: Path) -> str | None:
    try:
        return compute_file_digest(path)
    except OSError:  # the next save reports the cause
        return None
