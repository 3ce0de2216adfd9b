"""The chart of the sorted scores, and the sweep over k."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from visualizer.algorithms.common.objective import draw_vertical_line, make_count_axis
from visualizer.algorithms.common.schedule import ScheduledTrace, Step
from visualizer.algorithms.lof.algorithm import LofResult, Stage, compute_scores, count_outliers
from visualizer.algorithms.lof.narration import get_score_symbol
from visualizer.algorithms.lof.parameters import MAX_SLIDER_K
from visualizer.core.arrays import Floats
from visualizer.core.errors import InputError
from visualizer.core.formatting import format_integer, format_number
from visualizer.core.messages import Message, gettext
from visualizer.core.progress import Progress, scale_progress
from visualizer.model.charts import Chart, ChartAxis
from visualizer.model.marks import Curve, Labels, LabelStyle, LineStyle, Markers, MarkerStyle, Segments
from visualizer.model.parameters import ParameterChange
from visualizer.model.sweep import ParameterSweep, SweepReport

MAX_CURVE_VERTICES, MAX_MARKERS = 400, 30
MAX_PLOTTED_SCORE = 20.0
"""Higher scores are drawn at this height, so that one extreme point does not flatten the curve."""
SWEPT_K_VALUES = (*range(1, 11), 12, 14, 16, 18, 20, 25, 30, 35, 40, 45, MAX_SLIDER_K)


def _to_scores(result: LofResult, factors: Floats) -> Floats:
    return np.minimum(factors if result.scoring.is_lof else 1 / factors, MAX_PLOTTED_SCORE)


def build_score_chart(result: LofResult, step: Step) -> Chart:
    """Plot the scores known after `step`, the most extreme first. The axes do not depend on the threshold."""
    scoring, point_count = result.scoring, len(result.points)
    count = result.count_done(Stage.SCORE, step.phase, step.index)
    factors = (scoring.sorted_factors if count == point_count else np.sort(scoring.factors[:count]))[::-1]
    # The curve is steep at first, so the vertices are denser there.
    ranks = np.unique(np.geomspace(1, count, MAX_CURVE_VERTICES).round().astype(int)) if count else np.arange(0)
    vertices = np.column_stack([ranks, _to_scores(result, factors[ranks - 1])])
    y_max = 1.1 * max(2.0, float(_to_scores(result, scoring.sorted_factors[[0, -1]]).max()))
    start, end = (np.array([[x, min(result.score_limit, y_max)]]) for x in (0, point_count))
    marks = (
        Segments(start, end, LineStyle.THRESHOLD),
        Curve(vertices, LineStyle.CURVE),
        Markers(vertices if point_count <= MAX_MARKERS else vertices[:1], MarkerStyle.READING),
        Labels(end, (format_number(result.score_limit),), LabelStyle.NOTE, preferred_direction=(-1, 1)),
    )

    def pick_threshold(x: float, y: float) -> ParameterChange:
        threshold = y if scoring.is_lof else 1 / max(y, 1 / MAX_PLOTTED_SCORE)
        return ParameterChange({"threshold": round(min(max(threshold, 1.0), MAX_PLOTTED_SCORE), 2)})

    return Chart(
        gettext("Scores"),
        ChartAxis(-point_count / 50, point_count * 1.02, gettext("points, sorted")),
        ChartAxis(0, y_max, get_score_symbol(result)),
        marks,
        on_pick=pick_threshold,
        name="scores",
        pick_position=(point_count / 2, float(start[0, 1])),
    )


class SweepEntry(NamedTuple):
    k: int
    sorted_factors: Floats


def _compute_sweep(trace: ScheduledTrace[LofResult], progress: Progress) -> Iterator[tuple[SweepEntry, ...]]:
    k_values = [k for k in SWEPT_K_VALUES if k < len(trace.points)]
    entries: tuple[SweepEntry, ...] = ()
    for index, k in enumerate(k_values):
        run_progress = scale_progress(progress, index / len(k_values), (index + 1) / len(k_values))
        with suppress(InputError):  # at another k, a distance can be too small to compute with
            scoring = compute_scores(trace.result.search, k, trace.result.scoring.is_lof, run_progress)
            entries += (SweepEntry(k, scoring.sorted_factors),)
        yield entries


def _report_sweep(entries: tuple[SweepEntry, ...], trace: ScheduledTrace[LofResult]) -> SweepReport:
    result, k_values = trace.result, [entry.k for entry in entries]
    k, max_k = result.scoring.k, min(len(trace.points) - 1, MAX_SLIDER_K)

    def pick_k(x: float, y: float) -> ParameterChange:
        return ParameterChange({"n_neighbors": min(max(round(x), 1), max_k)}, step=trace.last_step)

    def draw_chart(title: str, values: Floats, y_axis: ChartAxis) -> Chart:
        """`values` has one for each of `entries`, and then one for the current run."""
        curve = Curve(np.column_stack([k_values, values[:-1]]), LineStyle.CURVE)
        marks = curve, draw_vertical_line(k, y_axis), Markers(np.array([[k, values[-1]]]), MarkerStyle.READING)
        return Chart(title, make_count_axis(max_k, "n_neighbors"), y_axis, marks, on_pick=pick_k)

    runs = [*(entry.sorted_factors for entry in entries), result.scoring.sorted_factors]
    scores = _to_scores(result, np.array([factors[-1] for factors in runs]))
    counts = np.array([count_outliers(factors, result.threshold) for factors in runs])
    max_count = max(int(counts.max()), 2)
    ticks = tuple((count, format_integer(count)) for count in range(0, max_count + 1, -(-max_count // 3)))
    charts = (
        draw_chart(gettext("Most extreme score"), scores, ChartAxis(0, 1.1 * float(scores.max()) + 0.01)),
        draw_chart(
            gettext("Outliers"), counts.astype(float), ChartAxis(-0.05 * max_count, 1.1 * max_count, ticks=ticks)
        ),
    )
    note = gettext("With a small k, the scores vary by chance. Prefer a range of k in which the result is stable.")
    return SweepReport(charts, note, playback_changes=tuple(pick_k(value, 0) for value in k_values))


K_SWEEP = ParameterSweep(
    "k-sweep", Message("k sweep"), frozenset({"n_neighbors", "threshold"}), _compute_sweep, _report_sweep
)
