"""The PDF writer, and slides."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from visualizer.core.progress import Progress
from visualizer.export.job import ExportJob, open_atomic_output
from visualizer.export.qt_support import OutputBuffer, ensure_application
from visualizer.export.slide import SlideRenderer

PIXELS_PER_INCH = 96

PagePainter = Callable[[QPainter, QRectF], None]
"""Paints one page, given its whole rectangle."""


def write_slides(job: ExportJob, path: Path, progress: Progress) -> None:
    slide = SlideRenderer(job)
    pages = [partial(slide.paint, position=step, vector=True) for step in job.slide_steps]
    write_pdf(path, job.timeline.points.title, QSizeF(*job.size), pages, progress)


def write_pdf(path: Path, title: str, size: QSizeF, pages: Sequence[PagePainter], progress: Progress) -> None:
    """Write `pages`, flushing each as it is painted. `size` is in pixels at `PIXELS_PER_INCH`."""
    ensure_application()
    buffer = OutputBuffer()
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("Cluster Steps")
    writer.setResolution(PIXELS_PER_INCH)
    match_policy = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(size / PIXELS_PER_INCH, QPageSize.Unit.Inch, "", match_policy))
    writer.setPageMargins(QMarginsF())
    with open_atomic_output(path) as file:
        with QPainter(writer) as painter:
            for index, paint in enumerate(pages):
                progress(index / len(pages))
                if index:
                    writer.newPage()
                    buffer.flush_to(file)
                paint(painter, QRectF(0, 0, size.width(), size.height()))
        progress(1)
        buffer.flush_to(file)
