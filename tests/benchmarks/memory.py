"""The peak memory of a whole window, each case in a process of its own. It needs Linux."""

import re
import statistics
from pathlib import Path

import numpy as np

from tests.benchmarks.harness import (
    Result,
    has_pending_paint,
    make_blobs,
    measure_frame_times,
    open_window,
    process_events,
    run_python,
    wait_until_idle,
)


def read_megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def play_run(count, algorithm, **options):
    """Prints the peak memory, and the mean frame while the whole run plays in 50 frames."""
    with open_window(make_blobs(count), algorithm, **options) as window:

        def show_position(position):
            window.session.set_position(position)
            process_events()
            while has_pending_paint(window):
                process_events()

        times = measure_frame_times(show_position, np.linspace(0, window.session.timeline.last_step - 1, 50))
        print(read_megabytes("VmHWM"), statistics.mean(times))
        wait_until_idle(window)


def run_in_process(call):
    return map(float, run_python("-c", f"from tests.benchmarks.memory import play_run; {call}").split())


def run_benchmarks(orange_environment):
    for eps in (0.001, 0.05, 0.115, 0.5, 5, 500):
        peak, _ = run_in_process(f"play_run(100_000, 'dbscan', eps={eps})")
        yield Result(f"Memory, DBSCAN, 100,000, eps {eps}", peak, "limit", 500, unit="MB")
    for algorithm in ("dbscan", "pca", "kmeans"):
        peak, frame = run_in_process(f"play_run(1_000_000, {algorithm!r})")
        yield Result(f"Memory, {algorithm}, 1,000,000", peak, "limit", 2000, unit="MB")
        yield Result(f"Frame, whole run in 5 s, {algorithm}, 1,000,000", frame, "10 frames a second", 0.1)
