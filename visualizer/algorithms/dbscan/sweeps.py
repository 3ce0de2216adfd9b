"""Choosing eps: the k-distance curve with its knee, and a sweep over many values."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal

import numpy as np

from visualizer.algorithms.common.neighbors.interface import Neighborhoods, NeighborIndex
from visualizer.algorithms.common.parameters import round_eps
from visualizer.algorithms.common.schedule import ScheduledTrace
from visualizer.algorithms.dbscan.algorithm import DbscanResult, Role, run_dbscan
from visualizer.algorithms.dbscan.narration import format_eps
from visualizer.algorithms.dbscan.parameters import EPS
from visualizer.core.arrays import Floats
from visualizer.core.distances import Distances
from visualizer.core.formatting import format_integer, format_parameter, format_percent
from visualizer.core.messages import Message, gettext, join_sentences, ngettext
from visualizer.core.progress import Progress, scale_progress
from visualizer.model.charts import Chart, ChartAxis
from visualizer.model.marks import Curve, Labels, LabelStyle, LineStyle, Mark, Markers, MarkerStyle, Segments
from visualizer.model.parameters import ParameterAction, ParameterChange
from visualizer.model.sweep import ParameterSweep, SweepReport
from visualizer.model.trace import NOISE

MAX_CURVE_VERTICES = 500
MAX_SWEEP_VALUES = 36
VARIED_PARAMETERS = frozenset({"eps", "order", "first_point", "seed", "method"})
"""Apart from eps, these change neither the core points, nor the noise, nor the number of clusters."""


@dataclass(frozen=True, eq=False)
class KDistanceCurve:
    distances: Floats
    """Sorted. Empty if k exceeds the number of points, and a sample if there are very many."""
    knee_index: int | None
    """The index of the distance that is farthest below the chord, unless that distance is 0."""
    suggested_eps: float


def compute_k_distance_curve(index: NeighborIndex, k: int, progress: Progress) -> KDistanceCurve:
    """Without a knee, the suggested eps is the smallest positive distance, or else 1."""
    if len(distances := index.compute_k_distances(k, progress)):
        knee = int((np.linspace(distances[0], distances[-1], len(distances)) - distances).argmax())
        if distances[knee] > 0:
            return KDistanceCurve(distances, knee, _round_up_first(index.distances, distances[knee:]))
    gaps = index.compute_gaps(progress)
    return KDistanceCurve(distances, None, _round_up_first(index.distances, gaps[gaps > 0]) if gaps.any() else 1.0)


def _round_up_first(distances: Distances, sorted_values: Floats) -> float:
    """Round the first of `sorted_values` up to the fewest digits that exclude the next larger value."""
    first = float(sorted_values[0])
    radius = distances.pad_radius(first)
    next_value = sorted_values[sorted_values > radius].min(initial=math.inf)
    lower_bound = Decimal(first - (radius - first) / 2)  # 0.8 − 0.5 must round to 0.3, not 0.31
    candidates = (float(Context(digits, ROUND_CEILING).plus(lower_bound)) for digits in range(2, 16))
    return next((eps for eps in candidates if first <= distances.pad_radius(eps) < next_value), first)


def _compute_curve(trace: ScheduledTrace[DbscanResult], progress: Progress) -> Iterator[KDistanceCurve]:
    yield compute_k_distance_curve(trace.result.neighborhoods.index, trace.result.min_samples, progress)


def _report_curve(curve: KDistanceCurve, trace: ScheduledTrace[DbscanResult]) -> SweepReport:
    result, sample_size, eps = trace.result, len(curve.distances), format_parameter(curve.suggested_eps, 15)
    if not sample_size:
        return SweepReport(note=gettext("There is no curve, because min_samples is larger than the number of points."))
    sentences = [
        gettext(
            "Each point's distance to its k-th nearest neighbour, itself included (k = {k}).", k=str(result.min_samples)
        ),
        gettext("Points on or below the eps line are core (count: {count}).", count=len(result.core_points)),
    ]
    if sample_size < len(result):
        sentences.append(
            ngettext(
                "The curve comes from a sample of {count} point.",
                "The curve comes from a sample of {count} points.",
                sample_size,
            )
        )
    label = gettext("Use the knee: eps = {eps}", eps=eps)
    if curve.knee_index is None:
        label = gettext("There is no knee: try eps = {eps}", eps=eps)
    action = ParameterAction(label, ParameterChange({"eps": curve.suggested_eps}))
    return SweepReport(
        (_draw_curve(curve, result.neighborhoods.eps, len(result)),), join_sentences(*sentences), (action,)
    )


def _draw_curve(curve: KDistanceCurve, eps: float, point_count: int) -> Chart:
    distances = curve.distances
    # The range ignores eps, so that it stays fixed while the line is dragged, and it clips distant outliers.
    y_max = max(1.08 * min(float(distances[-1]), 6 * curve.suggested_eps), 1.5 * curve.suggested_eps)
    vertices = np.column_stack([np.linspace(1, point_count, len(distances)), np.minimum(distances, y_max)])
    drawn = np.linspace(0, len(distances) - 1, min(len(distances), MAX_CURVE_VERTICES)).astype(int)
    start, end = np.array([[[0, min(eps, y_max)]], [[point_count, min(eps, y_max)]]])
    marks: list[Mark] = [
        Curve(vertices[drawn], LineStyle.CURVE),
        Segments(start, end, LineStyle.THRESHOLD),
        Labels(start, (f"eps = {format_parameter(eps)}{' ↑' if eps > y_max else ''}",), LabelStyle.NOTE),
    ]
    if curve.knee_index is not None:
        knee = vertices[[curve.knee_index]]
        label = Labels(knee, (gettext("knee"),), LabelStyle.NOTE, preferred_direction=(1, -1))
        marks += Markers(knee, MarkerStyle.READING), label
    return Chart(
        gettext("k-distance: drag to set eps"),
        ChartAxis(0, point_count, gettext("points, sorted")),
        ChartAxis(0, y_max, gettext("distance")),
        tuple(marks),
        on_pick=lambda x, y: ParameterChange({"eps": round_eps(min(max(y, y_max / 100), y_max))}),
    )


@dataclass(frozen=True)
class EpsSweep:
    """The outcomes so far, for the first few of `eps_values`."""

    eps_values: tuple[float, ...]
    cluster_counts: tuple[int, ...]
    noise_fractions: tuple[float, ...]


def _compute_sweep(trace: ScheduledTrace[DbscanResult], progress: Progress) -> Iterator[EpsSweep]:
    points, index, min_samples = trace.points, trace.result.neighborhoods.index, trace.result.min_samples
    distances = index.compute_k_distances(min_samples, scale_progress(progress, 0, 0.1))
    low, high = trace.slider_ranges.get(EPS.name, EPS.slider_range)
    if distances.any():  # from below the first core points to well above the last
        dense_distance, sparse_distance = np.quantile(distances[distances > 0], [0.01, 0.95])
        low, high = 0.7 * dense_distance, max(min(high, 4 * sparse_distance), 1.5 * sparse_distance)
    eps_values = tuple(sorted(set(map(round_eps, np.geomspace(low, high, MAX_SWEEP_VALUES)))))
    fractions = np.linspace(0.1, 1, len(eps_values) + 1).tolist()
    cluster_counts, noise_fractions = [], []
    for eps, start, end in zip(eps_values, fractions, fractions[1:], strict=False):
        run_progress = scale_progress(progress, start, end)
        result = run_dbscan(points, Neighborhoods(index, eps), min_samples, np.arange(len(points)), run_progress)
        cluster_counts.append(len(result.cluster_start_steps))
        noise_fractions.append(float(np.mean(result.labels == NOISE)))
        yield EpsSweep(eps_values, tuple(cluster_counts), tuple(noise_fractions))


def _report_sweep(sweep: EpsSweep, trace: ScheduledTrace[DbscanResult]) -> SweepReport:
    result, log_values = trace.result, np.log10(sweep.eps_values)
    log_eps, padding = math.log10(result.neighborhoods.eps), (log_values[-1] - log_values[0]) / 50
    ticks = _get_log_ticks(sweep.eps_values[0], sweep.eps_values[-1])
    x_axis = ChartAxis(log_values[0] - padding, log_values[-1] + padding, "eps", ticks)
    changes = tuple(ParameterChange({"eps": eps}, step=trace.last_step) for eps in sweep.eps_values)

    def draw_chart(title: str, values: tuple[float, ...], y_axis: ChartAxis, current_value: float) -> Chart:
        marks: list[Mark] = [Curve(np.column_stack([log_values[: len(values)], values]), LineStyle.CURVE)]
        if x_axis.low <= log_eps <= x_axis.high:
            low, high, current = (np.array([[log_eps, y]]) for y in (y_axis.low, y_axis.high, current_value))
            marks += Segments(low, high, LineStyle.THRESHOLD), Markers(current, MarkerStyle.READING)
        return Chart(title, x_axis, y_axis, tuple(marks), on_pick=lambda x, y: changes[abs(log_values - x).argmin()])

    cluster_count, noise_fraction = (
        len(result.cluster_start_steps),
        result.count_roles(len(result))[Role.NOISE] / len(result),
    )
    max_count = max(*sweep.cluster_counts, cluster_count, 2)
    ticks = tuple((count, format_integer(count)) for count in range(0, max_count + 1, math.ceil(max_count / 4)))
    count_axis = ChartAxis(-0.05 * max_count, 1.1 * max_count, ticks=ticks)
    fraction_axis = ChartAxis(-0.05, 1.05, ticks=tuple((y, format_percent(y)) for y in (0, 0.5, 1)))
    charts = (
        draw_chart(gettext("Clusters"), sweep.cluster_counts, count_axis, cluster_count),
        draw_chart(gettext("Fraction of noise"), sweep.noise_fractions, fraction_axis, noise_fraction),
    )
    outcome = ngettext(
        "eps = {eps} gives {count} cluster and {percent} noise.",
        "eps = {eps} gives {count} clusters and {percent} noise.",
        cluster_count,
        eps=format_eps(result),
        percent=format_percent(noise_fraction),
    )
    note = join_sentences(outcome, gettext("A long flat section suggests real clusters."))
    return SweepReport(charts, note, playback_changes=changes)


def _get_log_ticks(low: float, high: float) -> tuple[tuple[float, str], ...]:
    """Return up to six of the values 0.1, 0.2, 0.5, 1 and so on, each as its logarithm and its label."""
    exponents = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    values = [eps for exponent in exponents for digit in (1, 2, 5) if low <= (eps := digit * 10.0**exponent) <= high]
    return tuple((math.log10(eps), format_parameter(eps)) for eps in values[:: len(values) // 6 + 1])


SWEEPS = (
    ParameterSweep("k-distance", Message("k-distance"), VARIED_PARAMETERS, _compute_curve, _report_curve),
    ParameterSweep("eps-sweep", Message("eps sweep"), VARIED_PARAMETERS, _compute_sweep, _report_sweep),
)
