"""Decides when a document is computed, and keeps the latest timeline of each mode."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from visualizer.core.progress import Progress
from visualizer.document.document import Document
from visualizer.document.timeline import Timeline
from visualizer.model.trace import Trace
from visualizer.session.workspace import Workspace

RUN_GRACE_SECONDS = 0.25
"""A run younger than this is not superseded. Otherwise a drag would show no result until it ends."""
MAX_AWAITED_POINT_COUNT = 50_000
"""A run on more points outlasts the wait, which would then only block the GUI thread."""


class TaskRunner(Protocol):
    """Runs one task at a time in the background. A new task cancels the current one."""

    @property
    def is_busy(self) -> bool: ...

    def run_task(self, task: Callable[[Progress], Any], on_result: Callable[[Any], None], wait: bool) -> None: ...

    def cancel_task(self) -> None: ...


class RunScheduler:
    """Calls `on_finished` with each requested document and its timeline."""

    def __init__(self, runner: TaskRunner, on_finished: Callable[[Document, Timeline], None]) -> None:
        self._runner, self._on_finished = runner, on_finished
        self._running_document: Document | None = None
        self._start_time = 0.0

    def request_run(self, document: Document, previous: Timeline) -> None:
        """Start a run, unless the current one has the same inputs or is younger than `RUN_GRACE_SECONDS`."""
        if self._running_document and self._runner.is_busy and not previous.is_pending:
            is_young = time.monotonic() - self._start_time <= RUN_GRACE_SECONDS
            if is_young or has_same_inputs(self._running_document, document):
                return
        self.start_run(document, previous, wait=len(document.points) <= MAX_AWAITED_POINT_COUNT)

    def start_run(self, document: Document, previous: Timeline, wait: bool = False) -> None:
        """Compute `document`, reusing any trace of `previous` that still applies."""

        def compute_timeline(progress: Progress) -> Timeline:
            timeline = Timeline.try_compute(document, progress, previous)
            timeline.get_frames(document.position, document.view)  # fills the caches off the GUI thread
            return timeline

        self._running_document, self._start_time = document, time.monotonic()
        self._runner.run_task(compute_timeline, partial(self._finish_run, document), wait)

    def cancel_run(self) -> None:
        self._running_document = None
        self._runner.cancel_task()

    def _finish_run(self, document: Document, timeline: Timeline) -> None:
        self._running_document = None
        self._on_finished(document, timeline)


class TimelineCache:
    def __init__(self) -> None:
        self.timelines: dict[str, Timeline] = {}
        self.stale_modes: set[str] = set()
        """The modes whose parameters have changed since their timeline was computed."""

    def get_current_traces(self) -> dict[str, tuple[Trace, ...]]:
        return {mode: timeline.traces for mode, timeline in self.timelines.items() if mode not in self.stale_modes}

    def mark_stale_modes(self, before: Workspace, after: Workspace) -> None:
        computed_modes = self.timelines.keys() & before.documents.keys() & after.documents.keys()
        self.stale_modes |= {m for m in computed_modes if after.documents[m].runs != before.documents[m].runs}

    def select_timeline(self, before: Workspace, after: Workspace) -> Timeline:
        """Drop the timelines of other points, and return the one to show until `after` has been computed."""
        if after.origin_id is not before.origin_id:
            self.timelines.clear()
        elif after.has_shared_points != before.has_shared_points:
            self.timelines = {mode: timeline for mode, timeline in self.timelines.items() if mode == after.mode}
        cached = self.timelines.get(after.mode)
        if cached and [run.algorithm for run in cached.runs] == [run.algorithm for run in after.document.runs]:
            return cached
        return Timeline.from_pending_document(after.document)


def has_same_inputs(first: Document, second: Document) -> bool:
    return first.points is second.points and first.runs == second.runs
