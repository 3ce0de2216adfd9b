"""The export actions, and the tasks that they start."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QWidget

from visualizer.core.errors import InputError
from visualizer.core.messages import gettext, join_sentences
from visualizer.core.progress import Progress
from visualizer.document.document import Document
from visualizer.export.formats import FORMATS, WORKSHEET_FORMAT, ExportFormat, FormatKind
from visualizer.export.job import ExportJob, check_finished
from visualizer.export.options import ExportOptions
from visualizer.export.writers import export_document
from visualizer.gui import recent_files
from visualizer.gui.actions import ActionRegistry, ActionSpec
from visualizer.gui.appearance import Appearance
from visualizer.gui.dialogs.save_file import prompt_save_path
from visualizer.gui.session import Session
from visualizer.gui.widgets.notification_banner import Notification, NotificationBanner
from visualizer.gui.worker import Worker
from visualizer.render.theme import THEMES
from visualizer.session.document_registry import DocumentRegistry
from visualizer.teaching.lessons.lesson import Lesson
lazy from visualizer.export.images import render_image, save_png
lazy from visualizer.export.slide import SlideRenderer
lazy from visualizer.export.subprocess_export import export_in_subprocess, export_lesson_in_subprocess
lazy from visualizer.gui.dialogs.export import ExportDialog

EXPORT_TOPIC = "export"
MAX_IN_PROCESS_POINTS = 500
"""Up to this point count, rendering an image is faster than starting a subprocess."""


class ExportController(QObject):
    dialog_opened = Signal()

    def __init__(
        self,
        window: QWidget,
        session: Session,
        actions: ActionRegistry,
        banner: NotificationBanner,
        appearance: Appearance,
        document_registry: DocumentRegistry,
        capture_document: Callable[[], Document],
        get_open_lesson: Callable[[], Lesson | None],
    ) -> None:
        """`capture_document` returns the session's document with the canvas's current camera."""
        super().__init__(window)
        self._window, self._session, self._banner, self._appearance = window, session, banner, appearance
        self._document_registry, self._capture_document = document_registry, capture_document
        self._get_open_lesson = get_open_lesson
        self._last_directory: Path | None = None
        self._worker = Worker(self)
        banner.watch_worker(self._worker, gettext("Exporting…"))
        actions.add_actions(
            ActionSpec("export", gettext("Export…"), "export", self.open_dialog, ("Ctrl+E",)),
            ActionSpec(
                "worksheet", gettext("Export a worksheet…"), "export", partial(self.open_dialog, WORKSHEET_FORMAT)
            ),
            ActionSpec(
                "copy_picture", gettext("Copy the picture"), "clipboard", self.copy_step_image, ("Ctrl+Shift+C",)
            ),
        )
        session.about_to_change.connect(lambda: banner.remove_notification(EXPORT_TOPIC))

    def open_dialog(self, format: ExportFormat | None = None) -> None:
        if self._worker.is_busy:
            self._banner.show_error(gettext("An export is running. Wait for it to finish, or cancel it."))
        elif document := self._get_exportable_document():
            self.dialog_opened.emit()
            lesson = self._get_open_lesson()
            self._dialog.open_for_document(document, self._session.timeline, self._theme_name, format, lesson)

    def copy_step_image(self) -> None:
        if document := self._get_exportable_document():
            options = ExportOptions(steps=str(self._session.step), theme=self._theme_name)
            self._copy_image(ExportJob(document, self._session.timeline, FORMATS[".png"], options))

    @cached_property
    def _dialog(self) -> ExportDialog:
        dialog = ExportDialog(self._window, self._appearance)
        dialog.export_requested.connect(self._prompt_output_path)
        dialog.copy_requested.connect(self._copy_image)
        return dialog

    @property
    def _theme_name(self) -> str:
        unscaled_theme = replace(self._appearance.theme, scale=1.0)
        return next((name for name, theme in THEMES.items() if theme == unscaled_theme), ExportOptions.theme)

    def _get_exportable_document(self) -> Document | None:
        session = self._session
        if not session.is_up_to_date:
            self._banner.show_error(gettext("The run is still being computed. Export it when it has finished."))
        elif session.timeline.error:
            self._banner.show_error(
                join_sentences(gettext("There is no run to export."), session.timeline.error.message)
            )
        else:
            return self._capture_document()
        return None

    def _copy_image(self, job: ExportJob) -> None:
        QApplication.clipboard().setImage(SlideRenderer(job).render_image(job.steps[0]))
        text = gettext("The picture of step {step} is on the clipboard.", step=job.steps[0])
        self._banner.show_notification(EXPORT_TOPIC, Notification(text))

    def _prompt_output_path(self, job: ExportJob) -> None:
        suffix, title = job.format.suffix, job.document.points.title[:60]
        name_parts = [run.algorithm.name for run in job.document.runs] + ["worksheet"] * job.options.worksheet
        raw_name = job.lesson.path.stem if job.lesson else " ".join([title, *name_parts])
        name = re.sub(r"\W+", "-", raw_name.lower()).strip("-")
        prompt_save_path(
            self._window,
            gettext("Export"),
            filter_name=gettext("{format} files", format=suffix[1:].upper()),
            suffix=suffix,
            directory=self._last_directory or recent_files.get_last_directory(),
            file_name=name + suffix,
            on_selected=partial(self.start_export, job),
            on_exists=partial(self._prompt_overwrite, job),
        )

    def _prompt_overwrite(self, job: ExportJob, path: Path) -> None:
        text = gettext("Nothing was exported, because “{name}” already exists.", name=path.name)
        self._banner.show_error(
            text, (gettext("Replace it"), partial(self.start_export, job, path)), topic=EXPORT_TOPIC
        )

    def start_export(self, job: ExportJob, path: Path) -> None:
        def run_subprocess(progress: Progress) -> list[str]:
            if job.lesson:
                return export_lesson_in_subprocess(job.lesson.path, path, progress)
            return export_in_subprocess(job.document, path, job.options, progress)

        table = self._document_registry[self._session.workspace].table_source
        if table and isinstance(table.location, Path) and table.location.resolve() == path.resolve():
            text = gettext(
                "“{name}” is the table that these points came from. Export under another name.", name=path.name
            )
            self._banner.show_error(text)
            return
        self._last_directory = path.parent
        self._banner.remove_notification(EXPORT_TOPIC)
        self._banner.clear_error()
        if job.format.kind is FormatKind.IMAGE and len(job.document.points) <= MAX_IN_PROCESS_POINTS:
            try:
                self._export_in_process(job, path)
            except InputError as error:
                self._banner.show_error(error.diagnostic.message)
        else:
            run_in_thread = partial(export_document, job.document, job.timeline, path, job.options)
            self._worker.run_task(
                run_in_thread if job.format.kind is FormatKind.DATA else run_subprocess,
                partial(self._on_export_finished, path),
            )

    def _export_in_process(self, job: ExportJob, path: Path) -> None:
        if job.format.suffix == ".png":
            check_finished(job.timeline)
            self._worker.run_task(
                partial(save_png, render_image(job), path), lambda _: self._on_export_finished(path, job.diagnostics)
            )
        else:
            self._on_export_finished(path, export_document(job.document, job.timeline, path, job.options))

    def _on_export_finished(self, path: Path, notes: list[str]) -> None:
        open_directory = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(path.absolute().parent))
        text = join_sentences(gettext("Exported “{name}”.", name=path.name), *notes)
        self._banner.show_notification(EXPORT_TOPIC, Notification(text, [(gettext("Show its folder"), open_directory)]))
