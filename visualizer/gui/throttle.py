"""Limits the rate of costly updates during fast playback or a drag."""

import math
import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

THROTTLE_INTERVAL_SECONDS = 0.25
TRAILING_DELAY_MS = 60


class Throttle(QObject):
    """Calls `callback` at most every `THROTTLE_INTERVAL_SECONDS` during a burst of requests, and once after it."""

    def __init__(self, parent: QObject, callback: Callable[[], None]) -> None:
        super().__init__(parent)
        self._callback = callback
        self._last_call_time = -math.inf
        self._trailing_timer = QTimer(self, interval=TRAILING_DELAY_MS, singleShot=True)
        self._trailing_timer.timeout.connect(self.call_now)

    def request_call(self) -> None:
        if time.monotonic() - self._last_call_time > THROTTLE_INTERVAL_SECONDS:
            self.call_now()
        else:
            self._trailing_timer.start()

    def call_now(self) -> None:
        self._trailing_timer.stop()
        self._callback()
        self._last_call_time = time.monotonic()
