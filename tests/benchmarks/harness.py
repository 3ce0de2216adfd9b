"""Shared by the benchmarks: test data, timers, a window, and the result row."""

import os
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop
from PySide6.QtWidgets import QApplication

from visualizer.document.loading import LoadRequest
from visualizer.gui.app import create_app
from visualizer.gui.main_window import MainWindow
from visualizer.gui.worker import Worker
from visualizer.session.workspace import Workspace

WINDOW_SIZE = (1440, 860)


@dataclass(frozen=True)
class Result:
    """The goal is met when `peer / ours` is at least `goal`. A peer may also be a fixed limit."""

    label: str
    ours: float
    peer_name: str = ""
    peer: float = 0
    goal: float = 1
    unit: str = "s"

    def __str__(self):
        scale, unit = (1000, "ms") if self.unit == "s" else (1, self.unit)
        ours = f"{self.label:<62}{self.ours * scale:9.1f} {unit:<3}"
        if not self.peer_name:
            return ours
        ratio = self.peer / max(self.ours, 1e-9)
        verdict = f"(goal {self.goal:.3g}×) {'met' if ratio >= self.goal else 'MISSED'}" if self.goal else ""
        return f"{ours}{self.peer_name:>20}{self.peer * scale:9.1f} {unit:<3}{ratio:8.2f}× {verdict}"


def make_blobs(count, columns=2, centers=5, seed=0):
    random = np.random.default_rng(seed)
    means = random.uniform(-6, 6, (centers, columns))
    return means[random.integers(centers, size=count)] + random.normal(size=(count, columns))


def measure_time(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def measure_best_time(repeats, action):
    return min(measure_time(action) for _ in range(repeats))


def run_python(*arguments, interpreter=sys.executable):
    """Return the standard output of a new Python process. It may write bytecode caches, as a user's does."""
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    environment.pop("QT_API", None)  # qtawesome names our Qt binding there, and Orange has another
    return subprocess.run([interpreter, *arguments], env=environment, check=True, capture_output=True).stdout


def process_events(flags=QEventLoop.ProcessEventsFlag.AllEvents):
    """Run one event loop iteration. Outside `exec`, Qt would not delete the widgets that are scheduled for it."""
    QApplication.processEvents(flags)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def measure_frame_times(change, values):
    """`repaint` alone would skip a graphics view's deferred painting, so events are processed instead."""
    return [measure_time(lambda value=value: (change(value), process_events())) for value in values]


def measure_median_frame(change, values):
    return statistics.median(measure_frame_times(change, values))


def is_busy(window):
    return (
        window.playback.is_animating or has_pending_paint(window) or any(w.is_busy for w in window.findChildren(Worker))
    )


def has_pending_paint(window):
    return not window.updatesEnabled() or any(
        pane.canvas.deferred_paint_timer.isActive() for pane in window.canvas_area.panes
    )


def wait_until_idle(window):
    process_events()
    while is_busy(window):
        time.sleep(0.002)
        process_events()


@contextmanager
def open_window(source, algorithm, **options):
    create_app()
    request = LoadRequest.from_options({"source": source, "algorithm": algorithm, **options})
    window = MainWindow(Workspace.from_load_result(request.load_document()))
    window.resize(*WINDOW_SIZE)
    window.show()
    wait_until_idle(window)
    yield window
    window.close()
    window.deleteLater()
    process_events()
