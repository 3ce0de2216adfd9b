"""Writes unsaved points to the recovery store soon after each change, and offers to restore them at the next start."""

from collections.abc import Hashable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDateTime, QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from visualizer.core.errors import InputError
from visualizer.core.messages import Message, gettext, join_sentences, ngettext, pgettext
from visualizer.core.progress import Progress
from visualizer.document.document import Document
from visualizer.document.storage import read_document
from visualizer.gui.actions import ActionRegistry
from visualizer.gui.controllers.file_open import OpenController
from visualizer.gui.controllers.recovery_store import RecoveryEntry, RecoveryStore, generate_entry_id
from visualizer.gui.pending_edits import commit_pending_edit
from visualizer.gui.preferences import get_data_directory
from visualizer.gui.session import Session
from visualizer.gui.widgets.basic import escape_mnemonics
from visualizer.gui.widgets.notification_banner import Notification, NotificationAction, NotificationBanner
from visualizer.gui.worker import Worker
from visualizer.session.document_registry import DocumentRecord, get_document_id
from visualizer.session.workspace import Workspace

AUTOSAVE_DELAY_MS = 300
VALUES_PER_DELAY_MS = 1000
"""The delay grows with the number of values, so that writing a large set does not dominate the CPU."""
RECOVERY_TOPIC, AUTOSAVE_ERROR_TOPIC = "recovery", "keeping"


class AutosaveController(QObject):
    """Replaced points stay in the store too, because the undo history ends with the window."""

    def __init__(
        self,
        window: QWidget,
        session: Session,
        actions: ActionRegistry,
        banner: NotificationBanner,
        opener: OpenController,
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._actions, self._banner = window, session, actions, banner
        self._open_controller, self.document_registry = opener, opener.document_registry
        self._recovery_store = RecoveryStore(get_data_directory() / "unsaved")
        self._entry_ids: dict[Hashable, str] = {}
        self._pending_changes: dict[str, Document | None] = {}
        self._last_state_key: object = None
        self._recovery_entries: list[RecoveryEntry] = []
        self._has_warned = self._is_quit_confirmed = False
        self._scan_worker, self._write_worker = Worker(self), Worker(self)
        self._write_worker.failed.connect(self._on_write_failed)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write_pending_changes)
        self._recovery_menu = actions.add_submenu("open", gettext("Restore unsaved points"))
        self._recovery_menu.aboutToShow.connect(self._populate_recovery_menu)
        self._recovery_menu.setEnabled(False)
        session.state_changed.connect(self.schedule_autosave)
        session.about_to_open.connect(lambda: banner.remove_notification(RECOVERY_TOPIC))  # the menu keeps the entries
        window.installEventFilter(self)

    def scan_recovery_entries(self) -> None:
        self._scan_worker.run_task(self._recovery_store.lock_orphaned_entries, self._prompt_recovery)

    def back_up_file(self, path: Path, progress: Progress) -> RecoveryEntry | None:
        """Copy a file that is about to be overwritten. Runs on a worker thread."""
        try:
            return self._recovery_store.add_file_copy(path, progress)
        except InputError:
            message = Message(
                "“{name}” was not replaced, because no copy of it could be kept in {path}. Save under another name.",
                name=path.name,
                path=self._recovery_store.directory,
            )
            raise InputError(message) from None

    def report_backup(self, backup: RecoveryEntry) -> None:
        self._set_recovery_entries([backup, *self._recovery_entries])
        text = gettext("The version that was replaced is in the File menu, under “Restore unsaved points”.")
        self._banner.show_notification(RECOVERY_TOPIC, Notification(text, is_deferrable=True))

    def schedule_autosave(self) -> None:
        workspace = self._session.user_workspace
        document_id, document = get_document_id(workspace), workspace.document
        is_unsaved = self.document_registry.has_unsaved_points(workspace)
        state_key = (document_id, is_unsaved, document.points.cache_key, document.runs)
        if state_key == self._last_state_key:
            return
        self._last_state_key = state_key
        if is_unsaved:
            self._queue_change(self._entry_ids.setdefault(document_id, generate_entry_id()), document)
        elif document_id in self._entry_ids:
            self._queue_change(self._entry_ids.pop(document_id), None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Close or self._is_quit_confirmed:
            return False
        commit_pending_edit(self._window)
        if self._flush_pending_changes():
            return False
        text = gettext("There are unsaved points, and no copy of them could be kept. Quitting now would lose them.")
        self._show_autosave_error(text, (gettext("Quit anyway"), self._quit_without_saving))
        event.ignore()
        return True

    def _queue_change(self, entry_id: str, document: Document | None) -> None:
        self._pending_changes.pop(entry_id, None)  # reinsert, so that the latest change is written last
        self._pending_changes[entry_id] = document
        if not self._timer.isActive():
            value_count = document.points.table_values.size if document else 0
            self._timer.start(AUTOSAVE_DELAY_MS + value_count // VALUES_PER_DELAY_MS)

    def _write_pending_changes(self) -> None:
        if self._write_worker.is_busy:
            self._timer.start()
        else:
            changes = dict(self._pending_changes)
            task = partial(self._recovery_store.apply_changes, changes)
            self._write_worker.run_task(task, lambda _: self._on_changes_written(changes))

    def _on_changes_written(self, changes: dict[str, Document | None]) -> None:
        for entry_id, document in changes.items():
            if self._pending_changes.get(entry_id, False) is document:  # otherwise it changed during the write
                del self._pending_changes[entry_id]
        self._has_warned = False
        self._banner.remove_notification(AUTOSAVE_ERROR_TOPIC)

    def _flush_pending_changes(self) -> bool:
        self._timer.stop()
        self._write_worker.cancel_task()
        try:
            if self._pending_changes:
                self._recovery_store.apply_changes(self._pending_changes)
        except InputError:
            return False
        self._pending_changes = {}
        return True

    def _on_write_failed(self) -> None:
        if not self._has_warned:
            self._has_warned = True
            path = self._recovery_store.directory
            self._show_autosave_error(
                gettext("No copy of your points can be kept in {path}, so a crash would lose them.", path=path)
            )

    def _show_autosave_error(self, text: str, *actions: NotificationAction) -> None:
        save_action = (gettext("Save…"), self._actions["save"].trigger)
        self._banner.show_error(text, save_action, *actions, topic=AUTOSAVE_ERROR_TOPIC)

    def _quit_without_saving(self) -> None:
        self._is_quit_confirmed = True
        QTimer.singleShot(0, self._window, self._window.close)

    def release_store(self) -> None:
        self._timer.stop()
        self._scan_worker.stop_thread()
        self._write_worker.stop_thread()
        self._recovery_store.release_locks()

    def _prompt_recovery(self, entries: list[RecoveryEntry]) -> None:
        self._set_recovery_entries(entries)
        if not entries:
            return
        newest = entries[0]
        text = ngettext(
            "{count} unsaved point was kept on {time} (“{title}”).",
            "{count} unsaved points were kept on {time} (“{title}”).",
            newest.point_count,
            title=newest.title,
            time=_format_modified_time(newest),
        )
        if count := len(entries) - 1:
            older = ngettext(
                "{count} older set is in the File menu.", "{count} older sets are in the File menu.", count
            )
            text = join_sentences(text, older)
        actions = [
            (gettext("Restore"), partial(self._restore_entry, newest)),
            (gettext("Discard"), partial(self._discard_entries, [newest])),
        ]
        self._banner.show_notification(RECOVERY_TOPIC, Notification(text, actions, is_deferrable=True))

    def _set_recovery_entries(self, entries: list[RecoveryEntry]) -> None:
        self._recovery_entries = entries
        self._recovery_menu.setEnabled(bool(entries))
        self._banner.remove_notification(RECOVERY_TOPIC)

    def _populate_recovery_menu(self) -> None:
        self._recovery_menu.clear()
        for entry in self._recovery_entries:
            size = ngettext("{count} point", "{count} points", entry.point_count)
            text = f"{entry.title} · {size} · {_format_modified_time(entry)}"
            self._recovery_menu.addAction(escape_mnemonics(text), partial(self._restore_entry, entry))
        self._recovery_menu.addSeparator()
        self._recovery_menu.addAction(
            gettext("Discard them all"), partial(self._discard_entries, self._recovery_entries)
        )

    def _restore_entry(self, entry: RecoveryEntry) -> None:
        def on_loaded(document: Document) -> None:
            def make_workspace(workspace: Workspace) -> Workspace:
                opened = workspace.open_document(document)
                self._entry_ids[get_document_id(opened)] = entry.entry_id  # reuse the entry
                return opened

            self._set_recovery_entries([other for other in self._recovery_entries if other is not entry])
            self._open_controller.commit_workspace(make_workspace, lambda _: DocumentRecord(is_memory_only=True))

        path = self._recovery_store.get_entry_path(entry.entry_id)
        self._open_controller.run_load_task(partial(read_document, path), on_loaded)

    def _discard_entries(self, entries: list[RecoveryEntry]) -> None:
        for entry in entries:
            self._queue_change(entry.entry_id, None)
        self._prompt_recovery([entry for entry in self._recovery_entries if entry not in entries])


def _format_modified_time(entry: RecoveryEntry) -> str:
    """The date pattern is translated, so that it matches the sentence around it, whatever the system's locale."""
    pattern = pgettext("QDateTime format", "d MMMM 'at' HH:mm")
    return QDateTime.fromSecsSinceEpoch(int(entry.modified_time)).toString(pattern)
