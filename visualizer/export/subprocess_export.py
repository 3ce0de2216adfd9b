"""Export in a subprocess, so that painting does not block the GUI thread."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from visualizer.core.errors import InputError
from visualizer.core.messages import Message
from visualizer.core.progress import Progress, scale_progress
from visualizer.core.subprocess_runner import SubprocessStoppedError, run_in_subprocess
from visualizer.document.document import Document
from visualizer.document.storage import read_document, save_document
from visualizer.document.timeline import Timeline
from visualizer.export.options import ExportOptions
from visualizer.export.writers import export_document
lazy from visualizer.export.web.page import write_lesson_page
lazy from visualizer.teaching.lessons.reader import read_lesson

CLEANUP_TIMEOUT_SECONDS = 1.0
STOPPED_MESSAGE = Message(
    "The export stopped unexpectedly, and nothing was changed. Try a smaller size or fewer steps."
)


def export_in_subprocess(document: Document, path: Path, options: ExportOptions, progress: Progress) -> list[str]:
    """Run `export_document` in a subprocess, which is terminated if `progress` raises."""
    with tempfile.TemporaryDirectory() as directory:
        document_path = Path(directory, "demo.steps")
        save_document(document, document_path, scale_progress(progress, 0, 0))
        return _run_export_task(partial(_export_saved_document, document_path, path, options), progress)


def export_lesson_in_subprocess(lesson_path: Path, path: Path, progress: Progress) -> list[str]:
    """Read the lesson file at `lesson_path` in a subprocess, and write its web page to `path`."""
    return _run_export_task(partial(_export_lesson_file, lesson_path, path), progress)


def _run_export_task(task: Callable[[Progress], list[str]], progress: Progress) -> list[str]:
    try:
        return run_in_subprocess(task, progress, CLEANUP_TIMEOUT_SECONDS)
    except SubprocessStoppedError:
        raise InputError(STOPPED_MESSAGE) from None


def _export_lesson_file(lesson_path: Path, path: Path, progress: Progress) -> list[str]:
    lesson = read_lesson(lesson_path, scale_progress(progress, 0, 0.05))
    write_lesson_page(lesson, path, scale_progress(progress, 0.05, 1))
    return []


def _export_saved_document(document_path: Path, path: Path, options: ExportOptions, progress: Progress) -> list[str]:
    document = read_document(document_path)
    timeline = Timeline.from_document(document, scale_progress(progress, 0, 0.05))
    return export_document(document, timeline, path, options, scale_progress(progress, 0.05, 1))
