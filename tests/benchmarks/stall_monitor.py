"""Measures the longest stall of the GUI thread, with a timer that should fire every millisecond."""

import time

from PySide6.QtCore import QEventLoop, Qt, QTimer

from tests.benchmarks.harness import process_events


class StallMonitor:
    def __init__(self):
        self.max_stall = 0.0
        self._timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._record_tick)

    def __enter__(self):
        self._last = time.perf_counter()
        self._timer.start()
        return self

    def __exit__(self, *_):
        self._record_tick()
        self._timer.stop()

    def wait_until(self, condition, timeout=float("inf")):
        """Run the event loop until `condition()` holds or `timeout` seconds pass, and then paint."""
        deadline = time.perf_counter() + timeout
        while not condition() and time.perf_counter() < deadline:
            process_events(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        process_events()
        self._record_tick()

    def _record_tick(self):
        before, self._last = self._last, time.perf_counter()
        self.max_stall = max(self.max_stall, self._last - before)
