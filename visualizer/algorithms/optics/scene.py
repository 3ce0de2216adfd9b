"""The scene of each phase, and the reachability plot."""

from dataclasses import replace
from functools import partial

import numpy as np

from visualizer.algorithms.common.parameters import round_eps
from visualizer.algorithms.common.scene import NOISE_STYLE, build_cluster_legend, cache_by_projection
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.optics.algorithm import NO_POINT, OpticsResult, Visit
from visualizer.algorithms.optics.narration import get_reachability_at
from visualizer.core.arrays import Floats, Ints
from visualizer.core.formatting import format_number, format_parameter, format_result
from visualizer.core.messages import gettext, pgettext
from visualizer.model import marks
from visualizer.model.animation import ease_progress
from visualizer.model.charts import Chart, ChartAxis, LinkedPlot
from visualizer.model.frame import View
from visualizer.model.marks import (
    AreaStyle,
    Bars,
    CachedLayer,
    Labels,
    LabelStyle,
    LineStyle,
    Mark,
    Markers,
    MarkerStyle,
    Segments,
)
from visualizer.model.overlays import MAX_NAMED_POINTS
from visualizer.model.parameters import ParameterChange
from visualizer.model.projection import build_base_scene
from visualizer.model.scene import LegendEntry, Scene, take_rows
from visualizer.model.trace import NOISE

VISITED_STYLE = marks.PointStyle(marks.PointShape.DISC, marks.PaletteColor.BLUE)
UPDATED_STYLE = marks.PointStyle(marks.PointShape.DIAMOND, marks.PaletteColor.YELLOW)
CIRCLE_END, UPDATE_END = 0.4, 0.75
"""The fractions of a visit's animation at which the circle and the update lines are complete."""
BLOCK_SIZE = 128
"""The points and bars outside the current block of this many visits are drawn from a cached layer."""
MAX_UPDATE_LINES, MAX_LINKED_POINTS, MAX_LEGEND_CLUSTERS = 12, 500, 8
PLOT_HEADROOM = 1.2


def _build_base_scene(result: OpticsResult, view: View) -> Scene:
    if not result.distances.planar_metric:
        return build_base_scene(result.space, view)
    low, high = result.space.bounds
    return build_base_scene(result.space, view, min(float(np.median(result.core_distances)), (high - low).max() / 5))


class Scenes:
    def __init__(self, result: OpticsResult) -> None:
        self._result, self._get_base_scene = result, cache_by_projection(partial(_build_base_scene, result))

    def draw_state(self, step: Step, view: View) -> Scene:
        scene = self.draw_visited(step.number, view)
        if step.progress < 1:  # the cluster colours fade in over the visited points
            before = self.draw_visited(step.number - 1, view)
            key, points = (self._result.cache_key, view.projection_key, "clusters"), scene.points
            faded = CachedLayer(key, lambda: points, ease_progress(step.progress))
            scene = replace(scene, points=(*before.points, faded))
        return self._add_explanation(scene, step.number, view)

    def draw_visited(self, step: int, view: View) -> Scene:
        """Draw which points are visited after `step`, each linked to its predecessor."""
        result, scene = self._result, self._get_base_scene(view)
        order, coordinates, shows_clusters = result.ordering.order, scene.coordinates, result.shows_clusters(step)
        visited, start = order[:step], min(step - step % BLOCK_SIZE, len(order))

        def draw_points(done: Ints, pending: Ints) -> tuple[Mark, ...]:
            unvisited = Markers(take_rows(coordinates, pending), marks.FAINT_POINT if step else MarkerStyle.POINT)
            if not shows_clusters:
                return unvisited, Markers(take_rows(coordinates, done), VISITED_STYLE)
            members, noise = done[result.labels[done] != NOISE], done[result.labels[done] == NOISE]
            return (
                unvisited,
                Markers(take_rows(coordinates, noise), NOISE_STYLE),
                Markers(take_rows(coordinates, members), MarkerStyle.MEMBER, result.labels[members]),
            )

        key = result.cache_key, view.projection_key, start, shows_clusters, bool(step)
        others = CachedLayer(key, partial(draw_points, order[:start], order[start + BLOCK_SIZE :]))
        points = draw_points(order[start:step], order[step : start + BLOCK_SIZE])
        linked = visited[1:] if len(order) <= MAX_LINKED_POINTS else order[:0]
        links = Segments(
            coordinates[result.ordering.predecessors[linked]], coordinates[linked], LineStyle.LINK, opacity=0.45
        )
        points = points if len(order) < BLOCK_SIZE else (others, *points)
        return replace(scene, background=(links,), points=points, legend=self._build_legend(step))

    def _build_legend(self, step: int) -> tuple[LegendEntry, ...]:
        result = self._result
        if not step:
            return (LegendEntry(gettext("Points {count}", count=len(result)), MarkerStyle.POINT),)
        unvisited = LegendEntry(gettext("Unvisited {count}", count=len(result) - step), marks.FAINT_POINT)
        if not result.shows_clusters(step):
            return LegendEntry(gettext("Visited {count}", count=step), VISITED_STYLE), unvisited
        counts = np.bincount(result.labels[result.ordering.order[:step]] - NOISE)
        clusters = build_cluster_legend(counts[1:], MAX_LEGEND_CLUSTERS)
        noise = LegendEntry(gettext("Noise {count}", count=counts[0]), NOISE_STYLE)
        return (noise, *clusters) if step > len(result) else (unvisited, noise, *clusters)

    def draw_visit(self, step: Step, view: View) -> Scene:
        """The circle grows to the core distance, the updates follow, and then the next point is marked."""
        result, scene = self._result, self.draw_visited(step.number, view)
        visit, coordinates = result.ordering.get_visit(step.number), scene.coordinates
        growth = ease_progress(step.progress, 0, CIRCLE_END)
        update = ease_progress(step.progress, CIRCLE_END, UPDATE_END)
        foreground = (
            *self._draw_updates(visit, coordinates, update),
            *self.draw_core_distance(visit.point, coordinates, growth),
        )
        if (next_point := result.get_next_point(step.number)) is not None:
            foreground += (
                Markers(coordinates[[next_point]], MarkerStyle.LIT, opacity=ease_progress(step.progress, UPDATE_END)),
            )
        legend = (
            LegendEntry(gettext("Lowered {count}", count=len(visit.updated_entries)), UPDATED_STYLE),
            LegendEntry(pgettext("the point to visit", "Next"), MarkerStyle.LIT),
        )
        legend_index = len(scene.legend) if result.eps is None else 1
        scene = replace(
            scene, foreground=foreground, legend=scene.legend[:legend_index] + legend + scene.legend[legend_index:]
        )
        return self._add_explanation(scene, step.number, view)

    def draw_core_distance(self, point: int, coordinates: Floats, growth: float = 1.0) -> tuple[Mark, ...]:
        center = coordinates[[point]]
        radius = float(self._result.core_distances[point])
        metric = self._result.distances.planar_metric
        badge = Labels(
            center,
            (f"c {format_result(radius)}",),
            LabelStyle.BADGE,
            radius if metric else 0,
            opacity=growth,
            avoids_points=True,
        )
        circle = [marks.Discs(center, radius * growth, AreaStyle.NEIGHBORHOOD, metric)] if metric else []
        return *circle, Markers(center, MarkerStyle.FOCUS), badge

    def _draw_updates(self, visit: Visit, coordinates: Floats, fraction: float) -> tuple[Mark, ...]:
        """Mark every lowered point, and draw lines to the nearest of them."""
        entries = visit.updated_entries
        ends = take_rows(coordinates, visit.seeds.points[entries[:MAX_UPDATE_LINES]])
        starts = coordinates[np.full(len(ends), visit.point)]
        lowered = take_rows(coordinates, visit.seeds.points[entries[marks.sample_lines(len(entries))]])
        lines = Segments(starts, starts + (ends - starts) * fraction, LineStyle.RESIDUAL)
        drawn: tuple[Mark, ...] = (
            lines,
            Markers(lowered, UPDATED_STYLE, scale=1 if len(coordinates) <= MAX_NAMED_POINTS else 0.7, opacity=fraction),
        )
        if len(coordinates) <= MAX_UPDATE_LINES:
            texts = tuple(format_number(value) for value in visit.seeds.reachability[entries] / self._result.scale)
            drawn += (Labels(ends, texts, LabelStyle.NOTE, preferred_direction=(0, -1), opacity=fraction),)
        return drawn if fraction else ()

    def _add_explanation(self, scene: Scene, step: int, view: View) -> Scene:
        """For "Why?", add the predecessor's core distance and an arrow from it."""
        if (point := view.explained_point) is None:
            return scene
        value, predecessor = get_reachability_at(self._result, step, point)
        if predecessor == NO_POINT:
            return scene
        start, end = scene.coordinates[[predecessor]], scene.coordinates[[point]]
        radius, metric = float(self._result.core_distances[predecessor]), self._result.distances.planar_metric
        circle = [marks.Discs(start, radius, AreaStyle.SAMPLE, metric)] if metric else []
        arrow = Segments(start, end, LineStyle.CHAIN, arrow=True)
        label = Labels(end, (f"r {format_result(value)}",), LabelStyle.CALLOUT, avoids_points=True)
        return replace(scene, foreground=(*scene.foreground, *circle, arrow, label))


def _draw_bars(
    result: OpticsResult, start: int, stop: int, shows_clusters: bool, growth: float = 1.0
) -> tuple[Mark, ...]:
    """Draw the bars at the indices from `start` to `stop` of the ordering. The infinite bar is translucent."""
    points, half_width = result.ordering.order[start:stop], 0.4 if len(result) <= MAX_NAMED_POINTS * 2 else 0.5
    centers, labels = np.arange(start, start + len(points)) + 1.0, result.labels[points]
    heights = np.minimum(result.reachability[points], result.max_height * PLOT_HEADROOM) * growth
    lows = np.column_stack([centers - half_width, np.zeros(len(points))])
    highs = np.column_stack([centers + half_width, heights])
    bars = []
    for mask, opacity in ((centers > 1, 1.0), (centers == 1, 0.35)):
        if shows_clusters:
            noise, members = mask & (labels == NOISE), mask & (labels != NOISE)
            bars.append(Bars(lows[noise], highs[noise], AreaStyle.MUTED, opacity=opacity))
            bars.append(Bars(lows[members], highs[members], AreaStyle.EXPLAINED, labels[members], opacity))
        else:
            bars.append(Bars(lows[mask], highs[mask], AreaStyle.EXPLAINED, opacity=opacity))
    return tuple(bars)


def draw_cut_line(result: OpticsResult, eps: float | None) -> tuple[Mark, ...]:
    """Without `eps`, draw a faint line above the finite bars, from where it can be dragged."""
    height = result.max_height * 1.08 if eps is None else min(eps, result.max_height * PLOT_HEADROOM)
    start, end = np.array([[0.5, height]]), np.array([[len(result) + 0.5, height]])
    if eps is None:
        style, text = LineStyle.GUIDE, gettext("Drag down to cut at eps")
    else:
        style, text = LineStyle.THRESHOLD, f"eps = {format_parameter(eps, 6)}"
    handle = start + (end - start) * 0.97
    return (
        Segments(start, end, style),
        Markers(handle, MarkerStyle.HANDLE),
        Labels(handle, (text,), LabelStyle.NOTE, preferred_direction=(-1, 1)),
    )


def build_reachability_plot(result: OpticsResult, step: Step, hides_extraction: bool = False) -> LinkedPlot:
    """With `hides_extraction`, the plot has neither cluster colours nor a cut line."""
    count, order, top = len(result), result.ordering.order, result.max_height * PLOT_HEADROOM
    shown, fraction = min(step.number, count), ease_progress(step.progress, 0, CIRCLE_END)
    shows_clusters, drawn = result.shows_clusters(shown) and not hides_extraction, list[Mark]()
    coordinates = np.column_stack([result.ordering.visit_steps, np.minimum(result.reachability, top)])
    coordinates[order[shown:]] = np.nan

    def cache_bars(stop: int, is_colored: bool, opacity: float = 1.0) -> CachedLayer:
        return CachedLayer(
            (result.cache_key, "bars", stop, is_colored), partial(_draw_bars, result, 0, stop, is_colored), opacity
        )

    if step.number > count:
        drawn += [cache_bars(count, shows_clusters)] if step.progress < 1 else []
        drawn.append(cache_bars(count, True, ease_progress(step.progress)))
    elif shown:
        # At least a block of bars is drawn together, because the painter leaves seams between a few adjacent ones.
        start = max((shown - 1) // BLOCK_SIZE - 1, 0) * BLOCK_SIZE
        drawn += [cache_bars(start, shows_clusters)] if start else []
        drawn += _draw_bars(result, start, shown - 1, shows_clusters) + _draw_bars(
            result, shown - 1, shown, shows_clusters, fraction
        )
        drawn += (
            [] if hides_extraction else [Markers(coordinates[order[[shown - 1]]] * (1, fraction), MarkerStyle.FOCUS)]
        )
    if shown:
        tip = np.array([[1, top]])
        drawn.append(Segments(tip * (1, 0), tip * (1, fraction if shown == 1 else 1), LineStyle.TRAIL, arrow=True))
        drawn.append(Labels(tip * (1, 0.96), ("∞",), LabelStyle.MUTED_BADGE, preferred_direction=(1, 0)))
    ticks = None
    if count <= MAX_NAMED_POINTS:
        ticks = tuple(
            (index + 1.0, result.points.get_name(point)) for index, point in enumerate(order[:shown].tolist())
        )
    chart = Chart(
        gettext("Reachability plot"),
        ChartAxis(0.5 - count / 100, count + 0.5, gettext("Visit order"), ticks),
        ChartAxis(0, top, gettext("Reachability")),
        (*drawn, *(() if hides_extraction else draw_cut_line(result, result.eps))),
        on_pick=lambda x, y: ParameterChange({"eps": round_eps(max(y, top / 1000))}),
        pick_position=(count / 2, min(result.eps or result.max_height, top)),
    )
    return LinkedPlot(chart, coordinates)
