"""The position of each frame of an animation, and the steps that get a slide."""

import numpy as np

from visualizer.core.arrays import Floats, Ints
from visualizer.core.errors import InputError
from visualizer.core.messages import Message
from visualizer.document.timeline import Timeline
from visualizer.export.options import (
    DEFAULT_DURATION_SECONDS,
    MAX_DURATION_SECONDS,
    MIN_DURATION_SECONDS,
    ExportOptions,
)

STEP_SECONDS = 1.5
"""Longer than in the window, since the viewer cannot pause a GIF."""
MOTION_FRACTION = 0.45
MIN_MOTION_SECONDS = 0.4
FIRST_FRAME_SECONDS, LAST_FRAME_SECONDS = 1.0, 2.0
MIN_MOTION_FRAMES = 3

MAX_UNABRIDGED_STEPS = 60
INITIAL_STEP_COUNT = 10
MAX_SLIDES = 2000


def get_event_steps(timeline: Timeline) -> Ints:
    """Return the event steps. Side by side, they include the shorter trace's first steps, which are far apart."""
    event_steps = timeline.longest_trace.events.steps
    for side, trace in enumerate(timeline.traces):
        if trace is not timeline.longest_trace:
            trace_steps = np.union1d(np.arange(min(INITIAL_STEP_COUNT, trace.last_step) + 1), trace.events.steps)
            event_steps = np.union1d(
                event_steps, [timeline.to_timeline_step(side, step) for step in trace_steps.tolist()]
            )
    return event_steps


def select_slide_steps(last_step: int, events: Ints) -> list[int]:
    """Return every step up to `MAX_UNABRIDGED_STEPS`, or else the first few, some `events` and the last."""
    if last_step <= MAX_UNABRIDGED_STEPS:
        return list(range(last_step + 1))
    later_events = events[(events > INITIAL_STEP_COUNT) & (events < last_step)]
    count = min(len(later_events), MAX_UNABRIDGED_STEPS - INITIAL_STEP_COUNT - 1)
    sampled_events = later_events[np.linspace(0, len(later_events) - 1, count).round().astype(int)]
    return [*range(INITIAL_STEP_COUNT + 1), *sampled_events.tolist(), last_step]


def compute_duration(steps: range, options: ExportOptions) -> float:
    if options.length:
        return options.length
    seconds = max(len(steps) - 1, 1) * STEP_SECONDS / (options.speed or 1) + FIRST_FRAME_SECONDS + LAST_FRAME_SECONDS
    if options.speed and seconds > MAX_DURATION_SECONDS:
        message = Message(
            "At that speed the animation is longer than the limit of {max} minutes. "
            "Raise the speed, or choose fewer steps.",
            max=MAX_DURATION_SECONDS // 60,
        )
        raise InputError(message)
    return max(seconds if options.speed else min(seconds, DEFAULT_DURATION_SECONDS), MIN_DURATION_SECONDS)


def compute_frame_positions(steps: range, events: Ints, options: ExportOptions, frame_rate: int) -> Floats:
    """Return the position of each frame. A single step includes its transition."""
    seconds = compute_duration(steps, options)
    first, last = min(steps[0], max(steps[-1] - 1, 0)), steps[-1]
    frame_times = np.arange(round(seconds * frame_rate)) / frame_rate
    if first == last:
        return np.full(len(frame_times), float(last))
    hold_scale = min(1, seconds / (FIRST_FRAME_SECONDS + LAST_FRAME_SECONDS) / (1 if options.speed else 3))
    motion_seconds = seconds - hold_scale * (FIRST_FRAME_SECONDS + LAST_FRAME_SECONDS)
    if options.speed:
        durations = np.full(last - first, motion_seconds / (last - first))
    else:
        durations = _compute_step_durations(last - first, events - first - 1, motion_seconds)
    start_times = hold_scale * FIRST_FRAME_SECONDS + np.cumsum(durations) - durations
    index = np.maximum(np.searchsorted(start_times, frame_times, "right") - 1, 0)
    duration = durations[index]
    motion_duration = np.clip(MOTION_FRACTION * duration, np.minimum(duration, MIN_MOTION_SECONDS), STEP_SECONDS)
    progress = np.clip((frame_times - start_times[index]) / motion_duration, 0, 1)
    # A step shorter than `MIN_MOTION_FRAMES` would flicker, so it has no transition.
    progress = np.where(duration * frame_rate < MIN_MOTION_FRAMES, np.ceil(progress), progress)
    positions: Floats = first + index + progress
    positions[-1] = last
    return positions


def _compute_step_durations(count: int, events: Ints, seconds: float) -> Floats:
    """Divide `seconds` among `count` steps. If time is short, reserve up to half for the first steps and `events`."""
    if seconds >= count * STEP_SECONDS * MOTION_FRACTION * 1.5:
        return np.full(count, seconds / count)
    emphasis = 0.7 ** np.minimum(np.arange(count), 100)
    events = events[(events >= 0) & (events < count)]
    for delay, weight in enumerate((0.8, 0.4, 0.2)):
        indices = np.minimum(events + delay, count - 1)
        emphasis[indices] = np.maximum(emphasis[indices], weight)
    reserved = emphasis * min(STEP_SECONDS, seconds / 2 / emphasis.sum())
    weights = 1.1 * STEP_SECONDS - reserved
    durations: Floats = reserved + weights * (seconds - reserved.sum()) / weights.sum()
    return durations
