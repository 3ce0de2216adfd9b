"""Charts of the objective that an iterative algorithm optimizes, by iteration and by k."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from visualizer.core.arrays import Floats
from visualizer.core.formatting import format_integer
from visualizer.core.messages import Text, gettext
from visualizer.model.animation import ease_progress, split_position
from visualizer.model.charts import Chart, ChartAxis
from visualizer.model.marks import Curve, LineStyle, Mark, Markers, MarkerStyle, Segments
from visualizer.model.parameters import ParameterChange

MAX_MARKERS = 40
MAX_TICKS = 10
TICK_INTERVALS = tuple(digit * 10**power for power in range(6) for digit in (1, 2, 5))


@dataclass(frozen=True, kw_only=True)
class Objective:
    """The text that names an algorithm's objective."""

    chart_name: str
    iteration_title: Text
    k_title: Text
    axis_title: Text
    elbow_note: Text
    format_value: Callable[[str], str]
    """Turns a formatted number into an equation, such as "SSE = 14.33"."""


def make_count_axis(max_count: int, title: str, min_count: int = 1) -> ChartAxis:
    """Return an axis from `min_count` to `max_count`, with ticks on integers only."""
    interval = next(size for size in TICK_INTERVALS if max_count <= size * MAX_TICKS)
    ticks = tuple(
        (float(value), format_integer(value)) for value in range(min_count * interval, max_count + 1, interval)
    )
    return ChartAxis(min_count, max(max_count, min_count + 1), title, ticks)


def make_objective_axis(max_value: float, title: Text) -> ChartAxis:
    return ChartAxis(0, 1.05 * max_value or 1.0, str(title))


def make_value_axis(values: Floats, title: str) -> ChartAxis:
    """Return an axis that fits `values`, which may be negative."""
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    margin = max(0.06 * (high - low), 1e-4 * abs(high), 0.01)
    return ChartAxis(low - margin, high + margin, title)


def draw_growing_curve(vertices: Floats, count: int, progress: float) -> tuple[Mark, ...]:
    """Draw the first `count` of `vertices`, with the last segment at `progress` of its animation."""
    curve = vertices[: max(count, 0)].copy()
    if len(curve) > 1:
        curve[-1] = curve[-2] + ease_progress(progress) * (curve[-1] - curve[-2])
    markers = Markers(curve if len(vertices) <= MAX_MARKERS else curve[-1:], MarkerStyle.READING)
    return (Curve(curve, LineStyle.CURVE), markers) if len(curve) else ()


def draw_vertical_line(x: float, y_axis: ChartAxis, style: LineStyle = LineStyle.THRESHOLD) -> Segments:
    return Segments(np.array([[x, y_axis.low]], float), np.array([[x, y_axis.high]], float), style)


def build_empty_chart(objective: Objective) -> Chart:
    x, y = make_count_axis(1, gettext("Iteration")), ChartAxis(0, 1, str(objective.axis_title), ())
    return Chart(str(objective.iteration_title), x, y, (), name=objective.chart_name)


def build_objective_chart(
    objective: Objective,
    values: Floats,
    first_step: int,
    position: float,
    *,
    steps_per_iteration: int = 2,
    first_iteration: int = 1,
) -> Chart:
    """Plot `values` up to `position`. They belong to consecutive steps from `first_step`, in `first_iteration`."""
    step, progress = split_position(position)
    vertices = np.column_stack([first_iteration + np.arange(len(values)) / steps_per_iteration, values])

    def select_step(x: float, y: float) -> ParameterChange:
        return ParameterChange(
            step=first_step + min(max(round(steps_per_iteration * (x - first_iteration)), 0), len(values) - 1)
        )

    last_iteration = first_iteration + math.ceil((len(values) - 1) / steps_per_iteration)
    return replace(
        build_empty_chart(objective),
        x=make_count_axis(last_iteration, gettext("Iteration"), first_iteration),
        y=make_objective_axis(float(values.max()), objective.axis_title),
        marks=draw_growing_curve(vertices, step - first_step + 1, progress),
        on_pick=select_step,
    )
