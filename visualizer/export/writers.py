"""Chooses the writer of an export. The imports are lazy, because most writers load Qt."""

from collections.abc import Callable, Iterator
from pathlib import Path

from visualizer.core.progress import Progress, ignore_progress
from visualizer.document.document import Document
from visualizer.document.timeline import Timeline
from visualizer.export.formats import resolve_format
from visualizer.export.job import ExportJob, check_finished, write_document
from visualizer.export.options import ExportOptions
lazy from visualizer.export.gif import write_gif
lazy from visualizer.export.images import write_png, write_svg
lazy from visualizer.export.mp4 import write_mp4
lazy from visualizer.export.pdf import write_slides
lazy from visualizer.export.script import iter_script_chunks, write_script
lazy from visualizer.export.table import iter_table_chunks, write_table
lazy from visualizer.export.web.page import write_page
lazy from visualizer.export.worksheet import write_worksheet

type Writer = Callable[[ExportJob, Path, Progress], list[str] | None]

_WRITER_LOADERS: dict[str, Callable[[], Writer]] = {
    ".gif": lambda: write_gif,
    ".mp4": lambda: write_mp4,
    ".pdf": lambda: write_slides,
    ".png": lambda: write_png,
    ".svg": lambda: write_svg,
    ".html": lambda: write_page,
    ".csv": lambda: write_table,
    ".py": lambda: write_script,
    ".steps": lambda: write_document,
}
"""By suffix. Each lambda defers the lazy import until its format is chosen."""


def export_document(
    document: Document, timeline: Timeline, path: Path, options: ExportOptions, progress: Progress = ignore_progress
) -> list[str]:
    """Write the format that the suffix of `path` names, and return notes for the user."""
    job = ExportJob(document, timeline, resolve_format(path, options.worksheet), options)
    write = write_worksheet if options.worksheet else _WRITER_LOADERS[job.format.suffix]()
    if write is not write_document:
        check_finished(timeline)
    return [*job.diagnostics, *(write(job, path, progress) or ())]


def iter_preview_chunks(job: ExportJob, progress: Progress) -> Iterator[str]:
    """Yield the content of a text format in chunks, or the description of any other format."""
    match job.format.suffix:
        case ".csv":
            yield from iter_table_chunks(job, progress)
        case ".py":
            yield from iter_script_chunks(job, progress)
        case _:
            yield str(job.format.description)
