"""The File menu's actions, and the controllers that implement them."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QWidget

from visualizer.core.messages import gettext
from visualizer.core.point_set import PointSet
from visualizer.document.document import Document
from visualizer.document.loading import LoadResult, TableSource
from visualizer.gui import recent_files
from visualizer.gui.actions import ActionRegistry, ActionSpec
from visualizer.gui.appearance import Appearance
from visualizer.gui.controllers.autosave import AutosaveController
from visualizer.gui.controllers.data_hints import DataHintController
from visualizer.gui.controllers.drop_paste import DropPasteController
from visualizer.gui.controllers.file_conflicts import ConflictController
from visualizer.gui.controllers.file_open import OpenController, make_table_record
from visualizer.gui.controllers.file_save import SaveController
from visualizer.gui.session import Session
from visualizer.gui.widgets.notification_banner import NotificationBanner
from visualizer.session.document_registry import DocumentRecord, SavedState
from visualizer.session.undo_labels import make_open_label
lazy from visualizer.gui.dialogs.generate_points import GeneratePointsDialog
lazy from visualizer.gui.dialogs.new_matrix import NewMatrixDialog


class FileMenuController(QObject):
    def __init__(
        self,
        window: QWidget,
        session: Session,
        actions: ActionRegistry,
        banner: NotificationBanner,
        appearance: Appearance,
        capture_document: Callable[[], Document],
    ) -> None:
        """`capture_document` returns the session's document with the canvas's current camera."""
        super().__init__(window)
        self._window, self._session, self._actions, self._appearance = window, session, actions, appearance
        keys = QKeySequence.StandardKey
        self.open_controller = opener = OpenController(window, session, banner, appearance)
        self.document_registry = opener.document_registry
        actions.add_actions(ActionSpec("open", gettext("Open…"), "open", opener.show_open_dialog, (keys.Open,)))
        recent_menu = actions.add_submenu("open", gettext("Open recent"))
        recent_menu.aboutToShow.connect(lambda: recent_files.populate_menu(recent_menu, opener.open_recent_file))
        self._hint_controller = hints = DataHintController(self, session, banner)
        opener.table_opened.connect(lambda result: hints.show_imported_centroids(result.initial_centroids))
        self.autosave_controller = autosave = AutosaveController(window, session, actions, banner, opener)
        # Qt calls the last installed event filter first, so a running save ends before the check for unsaved points.
        self._save_controller = saver = SaveController(window, session, banner, autosave, capture_document)
        saver.document_saved.connect(autosave.schedule_autosave)
        conflicts = ConflictController(window, session, banner, opener, saver)
        conflicts.detected.connect(autosave.schedule_autosave)
        conflicts.detected.connect(saver.update_window_title)
        paste_clipboard = DropPasteController(window, banner, opener).paste_clipboard
        actions.add_actions(
            ActionSpec("reread", gettext("Change how the table is read…"), "open", opener.edit_import_options),
            ActionSpec(
                "generate", gettext("Generate points…"), "open", lambda: self._generate_dialog.open(), ("Ctrl+G",)
            ),
            ActionSpec("new_matrix", gettext("New distance matrix…"), "open", lambda: self._matrix_dialog.open()),
            ActionSpec("save", gettext("Save"), "save", saver.save_document, (keys.Save,)),
            ActionSpec("save_as", gettext("Save as…"), "save", saver.save_document_as, ("Ctrl+Shift+S",)),
            ActionSpec("paste", gettext("Paste points"), "clipboard", paste_clipboard, (keys.Paste,)),
        )
        session.state_changed.connect(self._update_actions)
        self._update_actions()

    def register_initial_document(self, load_result: LoadResult) -> None:
        """Record the source of the initial points, and show the notifications about them."""
        workspace, source = self._session.workspace, load_result.source
        if isinstance(source, TableSource):
            self.document_registry[workspace] = make_table_record(source)
        elif source:
            saved_state = SavedState.from_workspace(workspace, source.absolute(), load_result.source_digest)
            self.document_registry[workspace] = DocumentRecord(saved_state=saved_state)
        if isinstance(path := source.location if isinstance(source, TableSource) else source, Path):
            recent_files.add_path(path.absolute())
        self._update_actions()
        self._save_controller.update_window_title()
        self._hint_controller.show_import_notes(load_result.diagnostics)
        self._hint_controller.show_imported_centroids(load_result.initial_centroids)
        self.autosave_controller.schedule_autosave()
        self.autosave_controller.scan_recovery_entries()

    @cached_property
    def _generate_dialog(self) -> QDialog:
        dialog = GeneratePointsDialog(self._window, self._appearance)
        dialog.points_generated.connect(self._session.open_points)
        return dialog

    @cached_property
    def _matrix_dialog(self) -> QDialog:
        dialog = NewMatrixDialog(self._window, self._appearance)
        dialog.matrix_entered.connect(self._open_typed_matrix)
        return dialog

    def _open_typed_matrix(self, points: PointSet) -> None:
        self._session.prepare_to_open()
        workspace = replace(self._session.workspace.open_points(points), has_edited_points=True)  # it is unsaved work
        self._session.commit_workspace(workspace, make_open_label(points.title))
        if not self._session.ui_state.is_table_requested:
            self._actions["table"].trigger()

    def _update_actions(self) -> None:
        self._actions["reread"].setEnabled(self.document_registry[self._session.workspace].table_source is not None)
