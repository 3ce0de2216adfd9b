"""The charts: variance by angle, the scree plot and the loadings. They use only the eigendecomposition."""

from dataclasses import replace

import numpy as np

from visualizer.algorithms.pca.algorithm import Eigendecomposition
from visualizer.algorithms.pca.animation import AnimationState
from visualizer.algorithms.pca.formatting import format_angle, format_component, truncate_name
from visualizer.algorithms.pca.layers import make_label
from visualizer.algorithms.pca.schedule import MAX_FURTHER_STEPS, SWEEP_ANGLES, PhaseName, count_found_components
from visualizer.core.arrays import Floats
from visualizer.core.formatting import format_integer, format_percent
from visualizer.core.messages import gettext
from visualizer.core.principal_components import zero_rounding_error
from visualizer.model.animation import ease_progress
from visualizer.model.charts import BarSegment, Chart, ChartAxis
from visualizer.model.marks import (
    AreaStyle,
    Bars,
    CachedLayer,
    Curve,
    LabelStyle,
    LineStyle,
    Mark,
    Markers,
    MarkerStyle,
    Segments,
)
from visualizer.model.parameters import ParameterChange

RATIO_AXIS = ChartAxis(0, 1.05, ticks=tuple((ratio, format_percent(ratio)) for ratio in (0, 0.5, 1)))
ANGLE_AXIS = ChartAxis(0, 180, ticks=tuple((angle, format_angle(angle)) for angle in range(0, 181, 45)))
MAX_MARKED_TOTALS = 20
MAX_NAMED_BARS = 6
MAX_LOADING_ROWS = 8
"""More feature names than this would overlap in the smallest chart."""

type VarianceBar = tuple[BarSegment, ...]


def build_charts(state: AnimationState, scree_bar: VarianceBar) -> tuple[Chart, ...]:
    pca = state.pca
    growth = np.zeros(len(pca.components))  # the drawn fraction of each component
    growth[: state.found_count] = ease_progress(state.step.progress)
    growth[: _count_previously_found(state)] = 1.0
    heights, alpha = (pca.variance_ratios * growth)[: np.count_nonzero(growth)], state.progress[PhaseName.KEEP]
    labelled_index = 1 if state.progress[PhaseName.PROJECT] else -1
    scree = build_scree_chart(heights, len(growth), pca.kept_count, alpha, labelled_index, state.schedule.last_step)
    scree = replace(scree, bar_segments=scree_bar)
    if pca.dimension <= 2:
        return (_build_angle_chart(state), scree) if pca.dimension == 2 else (scree,)
    shown_count = pca.kept_count if state.progress[PhaseName.KEEP] else int(np.count_nonzero(growth))
    growth = growth[: min(max(shown_count, 2), 2 + MAX_FURTHER_STEPS)]
    return scree, _build_loadings_chart(pca, pca.space.columns, growth)


def _count_previously_found(state: AnimationState) -> int:
    return count_found_components(state.pca, state.schedule, max(state.step.number - 1, 0))


def _build_bar(explained: float, residual: float, texts: tuple[str, str] | None = None) -> VarianceBar:
    first, second = texts or (
        gettext("explained {variance}", variance=explained),
        gettext("unexplained {variance}", variance=residual),
    )
    return BarSegment(first, explained, AreaStyle.EXPLAINED), BarSegment(second, residual, AreaStyle.RESIDUAL)


def _build_visibility_bar(visible: float, hidden: float) -> VarianceBar:
    texts = gettext("visible {variance}", variance=visible), gettext("hidden {variance}", variance=hidden)
    return _build_bar(visible, hidden, texts)


def _split_total(eigen: Eigendecomposition, part: float) -> tuple[float, float]:
    return part, max(0.0, float(zero_rounding_error(np.array(eigen.total_variance - part), eigen.total_variance)))


def build_total_bar(state: AnimationState) -> VarianceBar:
    total = state.pca.total_variance
    return (BarSegment(gettext("total variance {variance}", variance=total), total, AreaStyle.EXPLAINED),)


def build_sweep_bar(state: AnimationState) -> VarianceBar:
    angle = state.dragged_angle
    return build_total_bar(state) if angle is None else _build_bar(*state.pca.split_variance_at(angle))


def build_trial_axis_bar(state: AnimationState) -> VarianceBar:
    """Split the variance by the components found so far and the 3-D axis that follows them."""
    pca, count = state.pca, state.found_count
    explained = pca.split_variance_after(count)[0] + pca.compute_variance_along(state.axes_3d[count])
    return _build_bar(*_split_total(pca, explained))


def build_tilt_bar(state: AnimationState) -> VarianceBar:
    return _build_visibility_bar(*_split_total(state.pca, state.visible_variance))


def build_plane_bar(state: AnimationState) -> VarianceBar:
    variances = state.pca.split_variance_after(2)
    return _build_visibility_bar(*variances) if state.pca.kept_count == 3 else _build_bar(*variances)


def build_kept_bar(state: AnimationState) -> VarianceBar:
    return _build_bar(*state.pca.split_variance_after(state.pca.kept_count))


def build_component_bar(state: AnimationState) -> VarianceBar:
    """Split the variance after the components found so far or, if all are found, before the newest ones."""

    def format_range(first: int, last: int, variance: float) -> str:
        start, end = format_component(first), format_component(last)
        if first == last:
            return gettext("{component}: {variance}", component=start, variance=variance)
        return gettext("{first} to {last}: {variance}", first=start, last=end, variance=variance)

    count = len(state.pca.components)
    split = state.found_count if state.found_count < count else min(_count_previously_found(state), count - 1)
    before, after = state.pca.split_variance_after(split)
    return _build_bar(before, after, (format_range(0, split - 1, before), format_range(split, count - 1, after)))


def _build_angle_chart(state: AnimationState) -> Chart:
    pca, progress, is_dragged = state.pca, state.progress, state.dragged_angle is not None

    def compute_curve(start: float, end: float = 0, count: int = 1) -> Floats:
        angles = np.linspace(start, end, count)
        offsets = np.radians(angles - pca.pc1_angle)
        return np.column_stack([angles, pca.variance_ratios @ np.square([np.cos(offsets), np.sin(offsets)])])

    guide = CachedLayer((pca.cache_key, "angles"), lambda: (Curve(compute_curve(0, 180, 91), LineStyle.GUIDE),))
    marks: list[Mark] = [guide]
    if progress[PhaseName.SWEEP]:
        end_angle = state.swept_angle + SWEEP_ANGLES.step * progress[PhaseName.FIRST]
        marks.append(Curve(compute_curve(0, end_angle, 91), LineStyle.CURVE))
    for index, opacity in enumerate((progress[PhaseName.FIRST], progress[PhaseName.SECOND])):
        if opacity:
            extremum = compute_curve((pca.pc1_angle + 90 * index) % 180)
            label = make_label(extremum, format_component(index), LabelStyle.NOTE, (0, 2 * index - 1), opacity)
            marks += [Markers(extremum, MarkerStyle.WAYPOINT, opacity=opacity), label]
    if is_dragged or progress[PhaseName.SWEEP]:
        marks.append(Markers(compute_curve(state.axis_angle), MarkerStyle.READING))
        is_final = progress[PhaseName.KEEP] and not is_dragged
        bar = build_kept_bar(state) if is_final else _build_bar(*pca.split_variance_at(state.axis_angle))
    else:
        bar = build_total_bar(state)

    def set_angle(x: float, y: float) -> ParameterChange:
        return ParameterChange({"angle": float(round(min(max(x, 0), 180)))})

    title = gettext("Variance by angle")
    return Chart(title, ANGLE_AXIS, RATIO_AXIS, tuple(marks), bar, set_angle, name="variance-by-angle")


def build_scree_chart(
    heights: Floats, count: int, kept_count: int, alpha: float, labelled_index: int, last_step: int
) -> Chart:
    """Draw `heights`, the first of `count` bars. The bars after `kept_count` are `alpha` of the way to dropped.

    The cumulative ratio is labelled at `labelled_index`, or at the last kept bar once `alpha` is positive.
    """
    marks: tuple[Mark, ...]
    if found_count := len(heights):
        x = np.arange(1.0, found_count + 1)
        lows, highs = np.column_stack([x - 0.38, 0 * x]), np.column_stack([x + 0.38, heights])
        totals = np.column_stack([x, heights.cumsum()])
        kept_count = min(kept_count, found_count)
        labelled = totals[[kept_count - 1 if alpha else labelled_index]]
        text = gettext("cumulative {percent}", percent=format_percent(labelled[0, 1], 2))
        marks = (
            Bars(lows[:kept_count], highs[:kept_count], AreaStyle.EXPLAINED),
            Bars(lows[kept_count:], highs[kept_count:], AreaStyle.EXPLAINED, opacity=1 - alpha),
            Bars(lows[kept_count:], highs[kept_count:], AreaStyle.RESIDUAL, opacity=alpha),
            Curve(totals, LineStyle.CURVE),
            Markers(totals if count <= MAX_MARKED_TOTALS else labelled, MarkerStyle.READING),
            make_label(labelled, text, LabelStyle.NOTE, (1, -1)),
        )
    else:
        marks = (make_label(np.array([(count + 1) / 2, 0.6]), gettext("No components yet"), LabelStyle.NOTE, (0, 1)),)

    if count <= MAX_NAMED_BARS:
        ticks = tuple((index + 1, format_component(index)) for index in range(count))
    else:
        stride = next(stride for stride in (1, 2, 5, 10, 20, 50, 100, 200) if count <= 7 * stride)
        ticks = tuple((number, format_integer(number)) for number in sorted({1, *range(stride, count + 1, stride)}))

    def set_components(x: float, y: float) -> ParameterChange:
        return ParameterChange({"components": min(max(round(x), 1), count)}, last_step)

    x_axis = ChartAxis(0.4, count + 0.6, gettext("Component") if count > MAX_NAMED_BARS else "", ticks)
    return Chart(gettext("Scree"), x_axis, RATIO_AXIS, marks, on_pick=set_components, name="scree")


def _build_loadings_chart(eigen: Eigendecomposition, names: tuple[str, ...], growth: Floats) -> Chart:
    """Return a grid of bars, with a row for each feature and a column for each element of `growth`."""
    count, loadings = len(growth), eigen.components[: len(growth)]
    priorities = np.abs(loadings).max(axis=0)
    priorities[loadings.argmax(axis=1)] = np.inf  # the narration names the largest loading of each component
    features = np.sort(np.argsort(-priorities, kind="stable")[:MAX_LOADING_ROWS])
    columns, rows = np.arange(1.0, count + 1), -np.arange(float(len(features)))
    lengths = (loadings[:, features] / np.abs(loadings).max() * 0.48 * growth[:, None]).ravel()
    x, y = columns.repeat(len(rows)), np.tile(rows, count)
    bars = Bars(np.column_stack([x, y - 0.3]), np.column_stack([x + lengths, y + 0.3]), AreaStyle.EXPLAINED)
    tops, bottoms = (np.column_stack([columns, np.full(count, end)]) for end in (0.5, rows[-1] - 0.5))
    x_title = gettext("Right is positive")
    if len(rows) < len(names):
        x_title = gettext("Top {count} of {total} features", count=len(rows), total=len(names))
    row_names = (truncate_name(names[feature], 23 if count <= 3 else 19) for feature in features)
    x_axis = ChartAxis(0.5, count + 0.5, x_title, tuple((index + 1, format_component(index)) for index in range(count)))
    y_axis = ChartAxis(rows[-1] - 0.5, 0.5, ticks=tuple(zip(rows, row_names, strict=True)))
    return Chart(gettext("Loadings"), x_axis, y_axis, (Segments(tops, bottoms, LineStyle.GUIDE), bars), name="loadings")
