"""The Qt adapter for background tasks. A new task cancels the current one."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent import futures
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from visualizer.core.errors import InputError
from visualizer.core.progress import Cancelled, Progress

PROGRESS_INTERVAL_SECONDS = 0.1
WAIT_SECONDS = 0.04
"""How long `wait=True` blocks. A result within it needs no placeholder frame, which would flicker."""
DEBOUNCE_SECONDS = 0.2
"""How long `debounce=True` delays a task, so that the next event of a drag cancels it at no cost."""


@dataclass(eq=False)
class _Job:
    task: Callable[[Progress], Iterator[Any]]
    on_result: Callable[[Any], None]
    delay_seconds: float
    cancel_event: threading.Event = field(default_factory=threading.Event)
    last_progress_time: float = field(default_factory=time.monotonic)


class Worker(QObject):
    """Runs one task at a time on its own thread, and delivers the results on the GUI thread."""

    progress_changed = Signal(float)
    """The completed fraction. A task shorter than `PROGRESS_INTERVAL_SECONDS` never emits it."""
    failed = Signal(str)
    """The task raised `InputError`."""
    finished = Signal()
    _callback_posted = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._executor = futures.ThreadPoolExecutor(max_workers=1)
        self._job: _Job | None = None
        self._is_closed = False
        self._pending_callbacks: list[tuple[_Job, Callable[[], None]]] = []
        self._callback_posted.connect(self._dispatch_callbacks, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def run_task(
        self,
        task: Callable[[Progress], Any],
        on_result: Callable[[Any], None],
        wait: bool = False,
        debounce: bool = False,
    ) -> None:
        self.stream_task(lambda progress: iter([task(progress)]), on_result, wait, debounce)

    def stream_task(
        self,
        task: Callable[[Progress], Iterator[Any]],
        on_result: Callable[[Any], None],
        wait: bool = False,
        debounce: bool = False,
    ) -> None:
        """Call `on_result` with each value that `task` yields."""
        if self._is_closed:  # a field can commit an edit while the window closes
            return
        if self._job:
            self._job.cancel_event.set()
        self._job = _Job(task, on_result, DEBOUNCE_SECONDS if debounce else 0)
        future = self._executor.submit(self._execute_job, self._job)
        if wait and WAIT_SECONDS and futures.wait([future], WAIT_SECONDS).done:
            self._dispatch_callbacks()

    def cancel_task(self) -> None:
        if self._job:
            self._job.cancel_event.set()
            self._finish_job(self._job)

    def stop_thread(self) -> None:
        """Cancel the task and join the thread, which must end before the Qt objects are deleted."""
        self._is_closed = True
        self.cancel_task()
        self._executor.shutdown(cancel_futures=True)

    def _execute_job(self, job: _Job) -> None:
        def post_callback(callback: Callable[..., None], *arguments: object) -> None:
            self._pending_callbacks.append((job, partial(callback, *arguments)))
            self._callback_posted.emit()

        def report_progress(fraction: float) -> None:
            if job.cancel_event.is_set():
                raise Cancelled
            if time.monotonic() - job.last_progress_time > PROGRESS_INTERVAL_SECONDS:
                job.last_progress_time = time.monotonic()
                post_callback(self.progress_changed.emit, fraction)

        try:
            job.cancel_event.wait(job.delay_seconds)
            report_progress(0)
            for result in job.task(report_progress):
                post_callback(job.on_result, result)
        except Cancelled:
            pass
        except InputError as error:
            post_callback(self.failed.emit, str(error.diagnostic.message))
        except Exception as error:
            # Raised in an event of its own, or it would abort the caller that is waiting for the result.
            post_callback(QTimer.singleShot, 0, self, partial(_raise_error, error))
        post_callback(self._finish_job, job)

    def _dispatch_callbacks(self) -> None:
        while self._pending_callbacks:
            job, callback = self._pending_callbacks.pop(0)
            if not job.cancel_event.is_set():
                callback()

    def _finish_job(self, job: _Job) -> None:
        if job is self._job:
            self._job = None
            self.finished.emit()


def _raise_error(error: Exception) -> None:
    raise error
