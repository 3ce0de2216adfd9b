"""Progress reporting and cancellation for long computations."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called often with the completed fraction, from 0 to 1. It raises `Cancelled` to stop the computation."""


class Cancelled(Exception):
    """The caller no longer needs the result."""


def ignore_progress(fraction: float) -> None:
    """The default progress callback."""


def scale_progress(progress: Progress, start: float, end: float) -> Progress:
    """Return the callback for one stage of a job, which maps 0 to 1 onto `start` to `end` of `progress`."""
    return lambda fraction: progress(start + fraction * (end - start))
