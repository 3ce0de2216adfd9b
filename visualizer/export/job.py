"""An export job, and the atomic output that every writer uses."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from visualizer.core.atomic_write import replace_atomically
from visualizer.core.errors import InputError
from visualizer.core.messages import Message, gettext
from visualizer.core.progress import Progress
from visualizer.document.document import Document
from visualizer.document.storage import encode_document
from visualizer.document.timeline import Timeline
from visualizer.export.formats import ExportFormat, FormatKind
from visualizer.export.options import ExportOptions
from visualizer.export.overwrite import check_unchanged
from visualizer.export.timing import MAX_SLIDES, get_event_steps, select_slide_steps
lazy from visualizer.teaching.lessons.lesson import Lesson


@dataclass(frozen=True, eq=False)
class ExportJob:
    document: Document
    timeline: Timeline
    format: ExportFormat
    options: ExportOptions
    lesson: Lesson | None = None
    """The lesson to export as a web page instead of `document`, which is one of its pages."""

    @property
    def size(self) -> tuple[int, int]:
        return self.options.size or self.format.default_size

    @cached_property
    def steps(self) -> range:
        """The requested steps. The default is the last step for an image, and every step otherwise."""
        if self.format.kind is not FormatKind.IMAGE:
            return self.timeline.parse_step_range(self.options.steps)
        steps = self.timeline.parse_step_range(self.options.steps or "end")
        if len(steps) > 1:
            raise InputError(Message("A picture shows one step. Give one step, or export slides or an animation."))
        return steps

    @cached_property
    def slide_steps(self) -> list[int]:
        """The steps that get a slide."""
        if self.options.steps is None:
            return select_slide_steps(self.timeline.last_step, get_event_steps(self.timeline))
        if len(self.steps) > MAX_SLIDES:
            raise InputError(
                Message("That is more slides than the limit of {max}. Choose fewer steps.", max=MAX_SLIDES)
            )
        return list(self.steps)

    @property
    def diagnostics(self) -> list[str]:
        """A note if the slides omit steps."""
        if self.format.kind is not FormatKind.SLIDES or len(self.slide_steps) == len(self.steps):
            return []
        note = gettext(
            "The slides show {count} of the {total} steps: the first few, marked events and the last. "
            "Give a range of steps, such as 0-end, to get every one.",
            count=len(self.slide_steps),
            total=len(self.steps),
        )
        return [note]


def check_finished(timeline: Timeline) -> None:
    """Raise `InputError` if a run has no result, as when its centroids have not been placed."""
    if timeline.error:
        raise InputError(**vars(timeline.error))
    for trace in timeline.traces:
        trace.check_finished()


def write_document(job: ExportJob, path: Path, progress: Progress) -> None:
    write_chunks(path, encode_document(job.document, progress), job.options.force)


def write_chunks(path: Path, chunks: Iterable[bytes], force: bool) -> None:
    """Write `chunks` to `path`. Without `force`, an existing file must already hold exactly them."""
    if not force and path.exists():
        check_unchanged(path, chunks)
        return
    with open_atomic_output(path) as file:
        file.writelines(chunks)


@contextmanager
def open_atomic_output(path: Path) -> Iterator[IO[bytes]]:
    """Yield a file whose content replaces `path` when the block ends.

    Until then it has no directory entry, so a killed process leaves no partial file.
    """
    try:
        with tempfile.TemporaryFile(dir=path.parent) as spool:
            yield spool
            spool.seek(0)
            with replace_atomically(path) as temporary_path, temporary_path.open("wb") as file:
                shutil.copyfileobj(spool, file)
    except OSError as error:
        message = Message(
            "“{name}” could not be written: {reason}. Nothing was changed. Choose another folder.",
            name=path.name,
            reason=error.strerror or error,
        )
        raise InputError(message) from None
