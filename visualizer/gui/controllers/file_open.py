"""Reads a file or pasted text on a worker thread, and opens the result."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from visualizer.core.input_kind import InputKind
from visualizer.core.messages import Message, gettext, pgettext
from visualizer.core.progress import Progress
from visualizer.data.tables import (
    ImportFailure,
    ImportNote,
    ImportResult,
    InputSource,
    ReadOptions,
    TableOverview,
    preview_table,
)
from visualizer.data.tables.cells import quote_cell
from visualizer.document.document import Document
from visualizer.document.loading import TableSource
from visualizer.document.modes import list_label_titles
from visualizer.document.storage import DOCUMENT_SUFFIX, open_demo_with_digest
from visualizer.gui import recent_files
from visualizer.gui.appearance import Appearance
from visualizer.gui.session import Session
from visualizer.gui.widgets.notification_banner import NotificationBanner
from visualizer.gui.worker import Worker
from visualizer.session import undo_labels
from visualizer.session.document_registry import DocumentRecord, DocumentRegistry, SavedState
from visualizer.session.workspace import Workspace
lazy from visualizer.gui.dialogs.table_import import TableImportDialog

TABLE_PATTERNS = "*.csv *.tsv *.tab *.txt *.dat *.data *.xlsx *.xlsm *.xls *.ods *.arff *.npy *.mat"
MAX_SHEETS_TRIED = 12

type ImportOutcome = ImportResult | ImportFailure
type FileReader = Callable[[Path, Progress], Any]
type LoadedCallback = Callable[[Path, Any], None]


class OpenController(QObject):
    table_opened = Signal(object)
    """Carries the `ImportResult` whose points were opened."""

    def __init__(self, window: QWidget, session: Session, banner: NotificationBanner, appearance: Appearance) -> None:
        super().__init__(window)
        self._window, self._session, self._banner, self._appearance = window, session, banner, appearance
        self.document_registry = DocumentRegistry()
        self._handlers_by_suffix: dict[str, tuple[FileReader, LoadedCallback]] = {}
        self._worker = Worker(self)
        banner.watch_worker(self._worker, gettext("Reading the points…"))
        session.about_to_open.connect(self._worker.cancel_task)  # the latest request takes precedence
        self.register_file_type(DOCUMENT_SUFFIX, open_demo_with_digest, self._on_document_loaded)

    def register_file_type(self, suffix: str, read: FileReader, on_loaded: LoadedCallback) -> None:
        """Handle files that end in `suffix`. `read` runs on a worker thread, and `on_loaded` receives its result."""
        self._handlers_by_suffix[suffix] = read, on_loaded

    def show_open_dialog(self) -> None:
        patterns = " *".join([TABLE_PATTERNS, *self._handlers_by_suffix])
        filters = f"{gettext('Tables, demos and lessons')} ({patterns});;{gettext('All files')} (*)"
        dialog = QFileDialog(self._window, pgettext("verb", "Open"), str(recent_files.get_last_directory()), filters)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(lambda name: self.open_file(Path(name)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def open_file(self, path: Path) -> None:
        path = path.absolute()
        if path.suffix.lower() not in self._handlers_by_suffix:
            self._start_table_import(TableSource(path, self._make_read_options()))
            return
        read, on_loaded = self._handlers_by_suffix[path.suffix.lower()]

        def on_result(content: object) -> None:
            recent_files.add_path(path)
            on_loaded(path, content)

        self.run_load_task(partial(read, path), on_result)

    def open_recent_file(self, path: Path) -> None:
        def on_result(exists: bool) -> None:
            if exists:
                self.open_file(path)
            else:
                recent_files.remove_path(path)
                fields = {"name": path.name, "directory": path.parent}
                self._banner.show_error(
                    gettext("“{name}” is no longer in {directory}. It was removed from the recent files.", **fields)
                )

        self.run_load_task(lambda progress: _is_present_or_inaccessible(path), on_result)

    def open_text(self, text: str) -> None:
        """Build the `InputSource` on the worker, which reports its `InputError` above the size limit."""
        self.run_load_task(
            lambda progress: InputSource(gettext("Pasted text"), text),
            lambda source: self._start_table_import(TableSource(source, self._make_read_options())),
        )

    def edit_import_options(self) -> None:
        if table := self.document_registry[self._session.workspace].table_source:
            standardized = self._session.document.runs[0].standardized
            show_dialog = partial(self._show_import_dialog, standardized=standardized)
            self.run_load_task(partial(_import_table, table), lambda result: show_dialog(*result))

    def run_load_task(self, task: Callable[[Progress], Any], on_result: Callable[[Any], None]) -> None:
        """Run `task` with a progress bar, and cancel any load that is still running."""
        self._banner.clear_error()
        self._worker.run_task(task, on_result)

    def commit_workspace(
        self, make_workspace: Callable[[Workspace], Workspace], make_record: Callable[[Workspace], DocumentRecord]
    ) -> None:
        """Open a workspace as one undo entry. Update the registry first: the session's listeners query it."""
        self._session.prepare_to_open()
        workspace = make_workspace(self._session.workspace)
        self.document_registry[workspace] = make_record(workspace)
        self._session.commit_workspace(workspace, undo_labels.make_open_label(workspace.document.points.title))

    def _on_document_loaded(self, path: Path, content: tuple[Document, str]) -> None:
        document, digest = content
        self.commit_workspace(
            lambda workspace: workspace.open_document(document),
            lambda opened: DocumentRecord(saved_state=SavedState.from_workspace(opened, path, digest)),
        )

    def _make_read_options(self) -> ReadOptions:
        algorithms = [run.algorithm for run in self._session.user_workspace.document.runs]
        accepts_covariance = all(InputKind.COVARIANCE in algorithm.input_kinds for algorithm in algorithms)
        return ReadOptions(label_titles=list_label_titles(algorithms, {}), accepts_covariance=accepts_covariance)

    def _start_table_import(self, table: TableSource) -> None:
        self.run_load_task(partial(_import_table, table), lambda result: self._on_table_imported(*result))

    def _on_table_imported(self, table: TableSource, source: InputSource, outcome: ImportOutcome) -> None:
        show_dialog = partial(self._show_import_dialog, table, source, outcome)
        if isinstance(outcome, ImportResult) and outcome.is_unambiguous:
            self._open_imported_table(table.location, table.options, outcome, standardize=False)
        elif isinstance(outcome, ImportFailure) and not _has_alternative_import_options(outcome):
            actions = [(gettext("Change how it is read…"), show_dialog)] if outcome.overview.columns else []
            self._banner.show_error(outcome.diagnostic.message, *actions)
        else:
            show_dialog()

    def _show_import_dialog(
        self, table: TableSource, source: InputSource, outcome: ImportOutcome, standardized: bool = False
    ) -> None:
        dialog = TableImportDialog(self._window, self._appearance, source, table.options, outcome, standardized)
        dialog.import_accepted.connect(partial(self._open_imported_table, table.location))
        dialog.open()

    def _open_imported_table(
        self, location: Path | InputSource, options: ReadOptions, import_result: ImportResult, standardize: bool
    ) -> None:
        def make_workspace(workspace: Workspace) -> Workspace:
            opened = workspace.open_points(import_result.points)
            return opened.enable_standardization() if standardize else opened

        if isinstance(location, Path):
            recent_files.add_path(location)
        self.commit_workspace(make_workspace, lambda _: make_table_record(TableSource(location, options)))
        self.table_opened.emit(import_result)


def make_table_record(table: TableSource) -> DocumentRecord:
    return DocumentRecord(table, is_memory_only=isinstance(table.location, InputSource))


def _import_table(table: TableSource, progress: Progress) -> tuple[TableSource, InputSource, ImportOutcome]:
    """If the first sheet has no numbers, use the first that gives points. The returned `TableSource` names it."""
    source = table.load_source()
    outcome = preview_table(source, table.options, progress)
    overview = outcome.overview
    if isinstance(outcome, ImportFailure) and table.options.sheet is None and not _has_numeric_column(overview):
        for sheet in overview.sheets[1:MAX_SHEETS_TRIED]:
            options = replace(table.options, sheet=sheet)
            if isinstance(result := preview_table(source, options, progress), ImportResult):
                note = ImportNote(
                    Message("The first sheet, {sheet}, gives no points.", sheet=quote_cell(overview.sheets[0]))
                )
                return replace(table, options=options), source, replace(result, diagnostics=(note, *result.diagnostics))
    return table, source, outcome


def _has_numeric_column(overview: TableOverview) -> bool:
    return any(column.numeric for column in overview.columns)


def _has_alternative_import_options(failure: ImportFailure) -> bool:
    is_resolvable = failure.diagnostic.option in ("decimal", "input", "encoding")
    return is_resolvable or len(failure.overview.sheets) > 1 or _has_numeric_column(failure.overview)


def _is_present_or_inaccessible(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # reading it will report the cause
        return True
