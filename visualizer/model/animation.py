"""Positions between steps: 7 is step 7 at rest, and 6.4 is 40% through the animation that leads to it."""

import math


def split_position(position: float) -> tuple[int, float]:
    """Return the step that `position` belongs to, and the completed fraction of its animation."""
    step = math.ceil(position)
    return step, 1 - (step - position)


def ease_progress(progress: float, start: float = 0.0, end: float = 1.0) -> float:
    """Return a smoothstep that rises from 0 to 1 as `progress` goes from `start` to `end`."""
    t = min(max((progress - start) / (end - start), 0.0), 1.0)
    return t * t * (3 - 2 * t)
