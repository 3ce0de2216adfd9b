"""Ten minutes of looping playback, and then an idle window. It needs Linux."""

import time

from PySide6.QtCore import QEventLoop, QTimer

from tests.benchmarks.harness import Result, make_blobs, open_window, wait_until_idle
from tests.benchmarks.memory import read_megabytes

MINUTES = 10
IDLE_SECONDS = 10


def run_event_loop(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def play_each_mode(window, seconds):
    for mode in ("dbscan", "pca", "kmeans"):
        window.session.set_mode(mode)
        wait_until_idle(window)
        window.action_registry["loop"].trigger()
        window.playback.set_speed(4)
        window.playback.toggle_playback()
        run_event_loop(seconds / 3)
        window.playback.pause_playback()


def run_benchmarks(orange_environment):
    with open_window(make_blobs(1_000), "dbscan") as window:
        play_each_mode(window, 60)
        warm = read_megabytes("VmRSS")
        play_each_mode(window, 60 * (MINUTES - 1))
        yield Result(f"Memory after {MINUTES} minutes", read_megabytes("VmRSS"), "after one minute", warm, 0.95, "MB")
        wait_until_idle(window)
        before = time.process_time()
        run_event_loop(IDLE_SECONDS)
        yield Result(f"CPU in {IDLE_SECONDS} idle seconds", time.process_time() - before, "0.1%", IDLE_SECONDS / 1000)
