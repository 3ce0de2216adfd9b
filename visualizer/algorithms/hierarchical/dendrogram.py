"""The dendrogram. Above `MAX_LEAVES` points, each of its leaves is a collapsed subtree, drawn as a bar."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from visualizer.algorithms.hierarchical.result import HierarchicalResult
from visualizer.core.arrays import Floats, Ints
from visualizer.core.formatting import format_integer, format_number
from visualizer.core.messages import gettext, pgettext
from visualizer.model.animation import ease_progress, split_position
from visualizer.model.charts import Chart, ChartAxis, LinkedPlot
from visualizer.model.marks import (
    AreaStyle,
    Bars,
    Labels,
    LabelStyle,
    LineStyle,
    Mark,
    Markers,
    MarkerStyle,
    Segments,
)
from visualizer.model.parameters import ParameterChange

MAX_LEAVES = 42
BAR_WIDTH = 0.8
MAX_ZOOM = 1e6


class Dendrogram:
    def __init__(self, result: HierarchicalResult) -> None:
        tree, count = result.tree, result.tree.count
        self._result, self._collapsed_count = result, max(count - MAX_LEAVES, 0)
        self._leaves = leaves = tree.get_clusters(self._collapsed_count)
        self._slots = tree.starts[leaves].searchsorted(tree.starts, side="right") - 1
        """For each node, the index in `_leaves` of its first point."""
        owners = leaves[self._slots]
        fractions = (tree.starts - tree.starts[owners] + tree.sizes / 2) / tree.sizes[owners]
        self._xs, self._ys = self._slots + BAR_WIDTH * (fractions - 0.5), np.append(np.zeros(count), result.heights)
        for index in range(self._collapsed_count, count - 1):
            self._xs[count + index] = self._xs[tree.children[index]].mean()
        ticks = tuple(
            (float(slot), result.points.get_name(node) if node < count else f"({format_integer(tree.sizes[node])})")
            for slot, node in enumerate(leaves.tolist())
        )
        x_title = gettext("A bar is a collapsed cluster (its size)") if self._collapsed_count else ""
        self._y_title = gettext("Increase in SSE") if result.shows_sse else pgettext("of a merge", "Height")
        self._x_axis = ChartAxis(-0.6, len(leaves) - 0.4, x_title, ticks)
        self._leaf_coordinates = np.column_stack([self._xs[:count], self._ys[:count]])

    def build_level_plot(self, step: int, height: float) -> LinkedPlot:
        """Return the plot of `step` with a plain line at `height`, and without labels or a handle."""
        plot = self.build_plot(step, has_labels=False)
        return replace(plot, chart=replace(plot.chart, marks=(*plot.chart.marks, self._draw_level(height))))

    def build_plot(self, position: float, has_labels: bool = True) -> LinkedPlot:
        result, count, (step, progress) = self._result, self._result.tree.count, split_position(position)
        is_cut, merge_count = step == count, min(step, count - 1)
        color_step = result.cut_step if is_cut and progress > 0.5 else merge_count - (not is_cut and progress < 0.7)
        growth = 1 if is_cut else ease_progress(progress, 0.2, 1)
        marks = [*self._draw_tree(merge_count, max(color_step, 0), growth)]
        if has_labels and step:
            marks += self._draw_cut(ease_progress(progress)) if is_cut else self._draw_current_merge(step, growth)
        low, high = self._get_axis_top(step - 1), self._get_axis_top(step)
        chart = Chart(
            gettext("Dendrogram"),
            self._x_axis,
            ChartAxis(0, low + ease_progress(progress) * (high - low), self._y_title),
            tuple(marks),
            on_pick=self._pick_cut if is_cut else self._pick_step,
            pick_position=(0, result.cut_height if is_cut else self._ys[count + step - 1]),
        )
        return LinkedPlot(chart, self._leaf_coordinates)

    def _get_axis_top(self, step: int) -> float:
        """The axis of a collapsed dendrogram doubles as needed, since most merges are far below the last one."""
        result = self._result
        if not self._collapsed_count or step >= result.tree.count - 1:
            return result.max_height
        level = max(float(result.levels[max(step - 1, self._collapsed_count // 2)]), result.max_height / MAX_ZOOM)
        return math.ldexp(result.max_height, -math.floor(math.log2(result.max_height / level / 1.05)))

    def _pick_cut(self, x: float, y: float) -> ParameterChange:
        return ParameterChange({"distance_threshold": round(y, 2 - math.floor(math.log10(self._result.max_height)))})

    def _pick_step(self, x: float, y: float) -> ParameterChange:
        return ParameterChange(step=int((self._result.levels <= y).sum()))

    def _get_coordinates(self, nodes: Ints | list[int]) -> Floats:
        return np.column_stack([self._xs[nodes], self._ys[nodes]])

    def _draw_tree(self, merge_count: int, color_step: int, growth: float) -> Iterator[Mark]:
        """Draw `merge_count` merges, the last at `growth`, in the colours of the clusters after `color_step`."""
        tree, count = self._result.tree, self._result.tree.count
        leaf_colors = self._result.colors[tree.get_point_nodes(color_step)[tree.leaf_order]]
        if collapsed_count := min(merge_count, self._collapsed_count):
            tops, nodes = np.zeros(len(self._leaves)), slice(count, count + collapsed_count)
            np.maximum.at(tops, self._slots[nodes], self._ys[nodes])
            lows = np.column_stack([np.arange(len(tops)) - BAR_WIDTH / 2, np.zeros(len(tops))])
            highs = np.column_stack([lows[:, 0] + BAR_WIDTH, tops])
            is_complete = (self._leaves >= count) & (self._leaves < count + color_step)
            yield Bars(lows[~is_complete & (tops > 0)], highs[~is_complete & (tops > 0)], AreaStyle.OUTLINE)
            yield Bars(
                lows[is_complete],
                highs[is_complete],
                AreaStyle.CLUSTER,
                leaf_colors[tree.starts[self._leaves]][is_complete],
            )
        indices = np.arange(self._collapsed_count, merge_count)
        left, right = (self._get_coordinates(nodes) for nodes in tree.children[indices].T)
        rise, span = np.ones((2, len(indices)))
        rise[-1:], span[-1:] = min(growth / 0.6, 1), max(growth - 0.6, 0) / 0.4
        (x, y), starts, ends = self._get_coordinates(count + indices).T, [], []
        for foot in (left, right):
            corner = np.column_stack([foot[:, 0], foot[:, 1] + rise * (y - foot[:, 1])])
            starts += [foot, corner]
            ends += [corner, np.column_stack([foot[:, 0] + span * (x - foot[:, 0]), corner[:, 1]])]
        is_colored, groups = np.tile(indices < color_step, 4), np.tile(leaf_colors[tree.starts[count + indices]], 4)
        for mask, colors in ((~is_colored, None), (is_colored, groups[is_colored])):
            yield Segments(np.vstack(starts)[mask], np.vstack(ends)[mask], LineStyle.BRANCH, colors)
        inverted = count + indices[tree.is_inversion[indices]]
        yield Markers(self._get_coordinates(inverted), MarkerStyle.CHANGED)
        if len(inverted):
            text, opacity = gettext("inversion"), growth if inverted[-1] == count + merge_count - 1 else 1
            anchor = self._get_coordinates(inverted[-1:])
            yield Labels(anchor, (text,), LabelStyle.CALLOUT, preferred_direction=(1, 1), opacity=opacity)

    def _draw_current_merge(self, step: int, growth: float) -> Iterator[Mark]:
        top, opacity = self._get_coordinates([self._result.tree.count + step - 1]), ease_progress(growth, 0.6, 1)
        yield Markers(top, MarkerStyle.READING, opacity=opacity)
        yield Labels(top, (format_number(top[0, 1]),), LabelStyle.BADGE, preferred_direction=(0, 1), opacity=opacity)

    def _draw_level(self, height: float, opacity: float = 1) -> Segments:
        x_axis = self._x_axis
        return Segments(
            np.array([[x_axis.low, height]]), np.array([[x_axis.high, height]]), LineStyle.THRESHOLD, opacity=opacity
        )

    def _draw_cut(self, alpha: float) -> Iterator[Mark]:
        """The cut line descends from the top of the axis."""
        top = self._result.max_height
        line = self._draw_level(top + alpha * (min(self._result.cut_height, top) - top), alpha)
        yield line
        handle = line.ends + 0.03 * (line.starts - line.ends)
        yield Markers(handle, MarkerStyle.HANDLE, opacity=alpha)
        text = gettext("k = {k}", k=self._result.k)
        yield Labels(handle, (text,), LabelStyle.BADGE, preferred_direction=(-1, 1), opacity=alpha)
