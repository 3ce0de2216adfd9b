"""Advances the session's position over time: the transition into one step, or continuous playback."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from visualizer.gui.appearance import Appearance
from visualizer.gui.session import Session

TRANSITION_SECONDS = 0.4
STEP_SECONDS = 0.9
"""The duration of a transition and the pause after it, at speed 1."""
FULL_RUN_SECONDS = 5
MAX_ANIMATED_STEPS_PER_SECOND = 20
"""Above this rate, transitions are skipped."""

SPEEDS = (0.25, 0.5, 1, 2, 4, 10, 30, math.inf)
"""`math.inf` plays any run in `FULL_RUN_SECONDS`."""


@dataclass(frozen=True)
class LoopRange:
    first: int
    last: int


class PlaybackController(QObject):
    playback_changed = Signal()
    """`is_playing`, `speed`, `events_only` or `loop_range` changed."""

    def __init__(self, session: Session, appearance: Appearance) -> None:
        super().__init__(session)
        self._session = session
        self._appearance = appearance
        self.speed: float = 1
        self.is_playing = False
        self.events_only = False
        self.loop_range: LoopRange | None = None
        self._target_step: int | None = None
        self._remaining_delay = 0.0  # seconds until the next transition
        self._last_tick_time = 0.0
        self._deferred_calls: list[Callable[[], None]] = []  # requested while the timeline was pending
        self._workspace_key = (session.workspace.mode, session.workspace.origin_id)
        self._timeline = session.timeline
        self._timer = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._on_tick)
        session.state_changed.connect(self._on_state_changed)

    @property
    def target_step(self) -> int:
        """The current step, or the one at which the current transition ends."""
        return self._session.step if self._target_step is None else self._target_step

    @property
    def is_animating(self) -> bool:
        return self._timer.isActive()

    def step_forward(self) -> None:
        self._call_when_ready(lambda: self.animate_to(self.get_next_step(self.target_step)))

    def step_backward(self) -> None:
        if self.events_only:
            self.go_to_previous_event()
        else:
            self._call_when_ready(lambda: self.animate_to(self.target_step - 1))

    def go_to_next_event(self) -> None:
        self._call_when_ready(lambda: self.animate_to(self._find_event_step(+1)))

    def go_to_previous_event(self) -> None:
        self._call_when_ready(lambda: self.animate_to(self._find_event_step(-1)))

    def get_next_step(self, step: int) -> int:
        return self._find_event_step(+1, step) if self.events_only else step + 1

    def seek_to(self, position: float) -> None:
        self._call_when_ready(lambda: self._seek_now(position))

    def animate_to(self, step: int) -> None:
        """Animate the transition into `step`. A running transition is cut short, so that no key press is delayed."""
        self._set_playing(False)
        self._start_transition(min(max(step, 0), self._session.timeline.last_step))

    def toggle_playback(self) -> None:
        self._call_when_ready(self.pause_playback if self.is_playing else self._start_playback)

    def pause_playback(self) -> None:
        """Stop after the current transition."""
        self._set_playing(False)

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.playback_changed.emit()

    def shift_speed(self, offset: int) -> None:
        self.set_speed(SPEEDS[min(max(SPEEDS.index(self.speed) + offset, 0), len(SPEEDS) - 1)])

    def set_events_only(self, events_only: bool) -> None:
        self.events_only = events_only
        self.playback_changed.emit()

    def set_loop_range(self, loop_range: LoopRange | None) -> None:
        self.loop_range = loop_range
        self.playback_changed.emit()

    def _call_when_ready(self, callback: Callable[[], None]) -> None:
        if self._session.timeline.is_pending:
            self._deferred_calls.append(callback)
        else:
            callback()

    def _on_state_changed(self) -> None:
        session = self._session
        workspace_key = (session.workspace.mode, session.workspace.origin_id)
        if workspace_key != self._workspace_key:
            self._workspace_key, self._deferred_calls = workspace_key, []
            self._set_playing(False)
            self.set_loop_range(None)
        if session.timeline is not self._timeline:
            self._timeline, self._target_step = session.timeline, None
            if session.position != session.step:
                self._start_transition(session.step)
        while self._deferred_calls and not session.timeline.is_pending:
            self._deferred_calls.pop(0)()

    def _find_event_step(self, direction: int, step: int | None = None) -> int:
        """Return the nearest event after `step` in `direction`. The first and last steps count as events."""
        timeline, step = self._session.timeline, self.target_step if step is None else step
        event_steps = timeline.longest_trace.events.steps
        index = np.searchsorted(event_steps, step, "right") if direction > 0 else np.searchsorted(event_steps, step) - 1
        return 0 if index < 0 else timeline.last_step if index >= len(event_steps) else int(event_steps[index])

    def _seek_now(self, position: float) -> None:
        self._set_playing(False)
        self._target_step = None
        self._session.set_position(position)

    def _get_playback_range(self) -> tuple[int, int]:
        last = self._session.timeline.last_step
        return (min(self.loop_range.first, last), min(self.loop_range.last, last)) if self.loop_range else (0, last)

    def _start_playback(self) -> None:
        first, last = self._get_playback_range()
        if not first <= self.target_step < last:
            self._seek_now(first)
        self._remaining_delay = 0
        self._set_playing(first < last)
        self._start_timer()

    def _set_playing(self, is_playing: bool) -> None:
        if is_playing != self.is_playing:
            self.is_playing = is_playing
            self.playback_changed.emit()

    def _start_transition(self, step: int) -> None:
        if self._appearance.reduced_motion:
            self._target_step = None
            self._session.set_position(step)
            return
        self._target_step = step
        self._start_timer()
        position = min(max(self._session.position, step - 1), step + 1)
        # A small first move updates the narration in the same frame as the key press.
        self._session.set_position(position + (step - position) * 1e-3)

    def _start_timer(self) -> None:
        if not self._timer.isActive():
            self._last_tick_time = time.monotonic()
            self._timer.start()

    def _get_speed_factor(self) -> float:
        """Return `speed` as a finite factor."""
        if math.isfinite(self.speed):
            return self.speed
        timeline = self._session.timeline
        step_count = len(timeline.longest_trace.events.steps) + 1 if self.events_only else timeline.last_step
        return max(1, step_count * STEP_SECONDS / FULL_RUN_SECONDS)

    def _on_tick(self) -> None:
        now = time.monotonic()
        seconds, self._last_tick_time = now - self._last_tick_time, now
        if self._target_step is not None:
            seconds = self._advance_transition(self._target_step, seconds)
        if self._target_step is None and self.is_playing:
            self._advance_playback(seconds)
        elif self._target_step is None:
            self._timer.stop()

    def _advance_transition(self, target: int, seconds: float) -> float:
        """Move towards `target` for `seconds`, and return the unused seconds."""
        rate = (self._get_speed_factor() if self.is_playing else min(self._get_speed_factor(), 2)) / TRANSITION_SECONDS
        distance = target - self._session.position
        if abs(distance) > seconds * rate:
            self._session.set_position(self._session.position + math.copysign(seconds * rate, distance))
            return 0
        self._target_step = None
        self._session.set_position(target)
        return seconds - abs(distance) / rate

    def _advance_playback(self, seconds: float) -> None:
        first, last = self._get_playback_range()
        if self.target_step >= last and not self.loop_range:
            self._set_playing(False)
            return
        period = STEP_SECONDS / self._get_speed_factor()
        self._remaining_delay -= seconds
        if self._remaining_delay > 0:
            return
        if self.target_step >= last:
            self._remaining_delay = period
            self._session.set_position(first)
        elif 1 / period > MAX_ANIMATED_STEPS_PER_SECOND or self._appearance.reduced_motion:
            step_count = 1 + int(-self._remaining_delay / period)
            self._remaining_delay += step_count * period
            self._session.set_position(min(self.get_next_step(self.target_step + step_count - 1), last))
        else:
            overrun = min(-self._remaining_delay, period * TRANSITION_SECONDS / STEP_SECONDS)
            self._remaining_delay = period * (1 - TRANSITION_SECONDS / STEP_SECONDS)
            self._start_transition(min(self.get_next_step(self.target_step), last))
            self._remaining_delay -= self._advance_transition(self.target_step, overrun)
