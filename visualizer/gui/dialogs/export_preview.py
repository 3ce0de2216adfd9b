"""The preview of an export, rendered by the same code as the file."""

import itertools
import time
from dataclasses import replace

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFontDatabase, QPainter, QPaintEvent
from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget, QWidget

from visualizer.core.formatting import format_number
from visualizer.core.messages import gettext, join_sentences, ngettext
from visualizer.core.progress import Progress
from visualizer.export.formats import FormatKind, check_page_point_count
from visualizer.export.job import ExportJob, check_finished
from visualizer.export.slide import SlideRenderer
from visualizer.export.timing import compute_frame_positions
from visualizer.export.worksheet import WorksheetPreview, build_pages, describe_page_ranges
from visualizer.export.writers import iter_preview_chunks
from visualizer.gui.appearance import Appearance
from visualizer.gui.widgets.basic import make_label, set_accessible_name
from visualizer.gui.worker import Worker
from visualizer.teaching.practice import build_practice_questions

FRAME_RATE = 20
SECONDS_PER_PAGE = 2
MAX_ANIMATED_POINTS = 5000
MAX_PREVIEW_CHARACTERS = 20_000


class ExportPreview(QStackedWidget):
    failed = Signal(str)

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._animation_view = set_accessible_name(gettext("Preview"), _AnimationView(appearance))
        self._text_view = set_accessible_name(
            gettext("Preview of the text"), QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        )
        self._text_view.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._text_view.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._error_label = make_label("", "card", wrap=True, alignment=Qt.AlignmentFlag.AlignCenter, margin=40)
        self._error_label.setAccessibleName(gettext("Problem"))
        for page in (self._animation_view, self._text_view, self._error_label):
            self.addWidget(page)
        self._text_view.setObjectName("card")
        self._worker = Worker(self)
        self._worker.failed.connect(self.failed)

    def show_error(self, text: str) -> None:
        self._show_page(self._error_label)
        self._error_label.setText(text)

    def show_job(self, job: ExportJob) -> str:
        """Show the preview of `job`, and return a one-line description of the file."""
        if job.format.kind is FormatKind.DATA:
            self._show_page(self._text_view)
            self._text_view.clear()
            self._worker.run_task(lambda progress: _generate_text_preview(job, progress), self._text_view.setPlainText)
            return str(job.format.description)
        if job.format.kind is FormatKind.WORKSHEET:
            check_finished(job.timeline)
            questions, _ = build_pages(job)
            self._show_page(self._animation_view)
            self._animation_view.play_positions(WorksheetPreview(questions), [0])
            return describe_page_ranges(questions)
        size = {"width": job.size[0], "height": job.size[1]}
        positions: list[float]
        if job.format.kind is FormatKind.ANIMATION:
            positions = _compute_positions(job)
            seconds = format_number(len(positions) / FRAME_RATE, 3)
            steps = {"first": job.steps[0], "last": job.steps[-1]}
            summary = gettext(
                "Steps {first} to {last} in {seconds} s, at {width} × {height} pixels.",
                **steps,
                seconds=seconds,
                **size,
            )
        elif job.format.kind is FormatKind.PAGE:
            summary = _describe_page(job)
            positions = _compute_positions(job)
            job = replace(job, options=replace(job.options, pseudocode=len(job.document.runs) == 1))
        elif job.format.kind is FormatKind.SLIDES:
            positions = [step for step in job.slide_steps for _ in range(SECONDS_PER_PAGE * FRAME_RATE)]
            summary = join_sentences(*map(str, job.diagnostics)) or ngettext(
                "{count} slide.", "{count} slides.", len(job.slide_steps)
            )
        else:
            positions = [job.steps[0]]
            summary = gettext("Step {step}, at {width} × {height} pixels.", step=job.steps[0], **size)
        if self._appearance.reduced_motion or len(job.timeline.points) > MAX_ANIMATED_POINTS:
            positions = positions[-1:]
        self._show_page(self._animation_view)
        self._animation_view.play_positions(SlideRenderer(job), positions)
        return summary

    def _show_page(self, page: QWidget) -> None:
        self._worker.cancel_task()
        self._animation_view.play_positions(None, [0])
        self.setCurrentWidget(page)


def _compute_positions(job: ExportJob) -> list[float]:
    events = job.timeline.longest_trace.events.steps
    positions: list[float] = compute_frame_positions(job.steps, events, job.options, FRAME_RATE).tolist()
    return positions


def _describe_page(job: ExportJob) -> str:
    """Raise `InputError` if the web page of `job` cannot be exported."""
    check_page_point_count(job.timeline.points)
    if lesson := job.lesson:
        return ngettext(
            "The lesson “{title}”, with its {count} page, in one file for a web browser.",
            "The lesson “{title}”, with its {count} pages, in one file for a web browser.",
            len(lesson.pages),
            title=lesson.title,
        )
    check_finished(job.timeline)
    detail = ""
    if job.options.practice:
        question_count = len(build_practice_questions(job.timeline, job.document.view))
        detail = ngettext("It asks {count} question.", "It asks {count} questions.", question_count)
    elif job.options.vary:
        detail = gettext("The slider has the values {values}.", values=list(job.options.vary.values))
    return join_sentences(job.format.description, detail)


def _generate_text_preview(job: ExportJob, progress: Progress) -> str:
    return "".join(itertools.islice(iter_preview_chunks(job, progress), 2))[:MAX_PREVIEW_CHARACTERS]


class _AnimationView(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._renderer: SlideRenderer | WorksheetPreview | None = None
        self._positions: list[float] = [0]
        self._position, self._start_time = 0.0, 0.0
        self._timer = QTimer(self, interval=1000 // FRAME_RATE)
        self._timer.timeout.connect(self._on_tick)

    def play_positions(self, renderer: SlideRenderer | WorksheetPreview | None, positions: list[float]) -> None:
        self._renderer, self._positions, self._position = renderer, positions, positions[0]
        self._start_time = time.monotonic()
        self._timer.stop()
        if len(positions) > 1:
            self._timer.start()
        self.update()

    def _on_tick(self) -> None:
        position = self._positions[int((time.monotonic() - self._start_time) * FRAME_RATE) % len(self._positions)]
        if position != self._position:
            self._position = position
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._renderer is None:
            return
        target = QRectF()
        target.setSize(
            self._renderer.size.scaled(self.width() - 2, self.height() - 2, Qt.AspectRatioMode.KeepAspectRatio)
        )
        target.moveCenter(QRectF(self.rect()).center())
        target = QRectF(target.toRect())
        image_size = (target.size() * self.devicePixelRatioF()).toSize()
        image = self._renderer.render_image(self._position, (max(image_size.width(), 1), max(image_size.height(), 1)))
        with QPainter(self) as painter:
            painter.fillRect(target.adjusted(-1, -1, 1, 1), QColor(self._appearance.theme.control_outline))
            painter.drawImage(target, image)
