"""The scene of each phase."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.dbscan.algorithm import DbscanResult, Role, Visit
from visualizer.algorithms.dbscan.parameters import SAMPLE_CIRCLE
from visualizer.algorithms.dbscan.scene_builder import SceneBuilder, SceneCache
from visualizer.core.arrays import Ints
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.formatting import format_parameter
from visualizer.core.messages import gettext
from visualizer.model.animation import ease_progress
from visualizer.model.frame import View
from visualizer.model.marks import (
    AreaStyle,
    Labels,
    LabelStyle,
    LineStyle,
    Mark,
    Markers,
    MarkerStyle,
    Segments,
    sample_lines,
)
from visualizer.model.scene import LegendEntry, Scene

CIRCLE_END, ROLE_CHANGE = 0.45, 0.65
"""The fractions of a visit's animation at which the circle is complete, and at which the roles change."""
MAX_POINTS_OVER_CIRCLE = 2000
"""More points would hide the circle, so it is then drawn over them."""
MAX_CIRCLES = 300
"""Up to this many circles, every circle and every link is drawn. More would be illegible."""
MAX_SAMPLE_CANDIDATES = 2000


class Scenes:
    def __init__(self, result: DbscanResult, space: FeatureSpace) -> None:
        self._result, self._cache = result, SceneCache(result, space)
        self._final_step = len(result) + 1

    @cached_property
    def _sample_point(self) -> int:
        """A point near the centre. It does not depend on eps, so it stays while eps is dragged."""
        space = self._cache.space
        low, high = space.bounds
        return int(np.abs(space.values[:MAX_SAMPLE_CANDIDATES] - (low + high) / 2).sum(axis=1).argmin())

    def get_example_point(self, view: View) -> int:
        return view.selection[0] if view.selection else self._sample_point

    # Point by point

    def draw_state(self, step: Step, view: View) -> Scene:
        builder = SceneBuilder(self._cache, view)
        return _add_explanation(builder, self._add_sample(builder, builder.draw_state(step.number)), step.number)

    def draw_visit(self, step: Step, view: View) -> Scene:
        """The circle grows, the neighbours are highlighted, the count appears, and then the roles change."""
        builder, visit = SceneBuilder(self._cache, view), self._cache.get_visit(step.number)
        has_changed = step.progress >= ROLE_CHANGE
        scene = builder.draw_state(step.number if has_changed else step.number - 1)
        highlight = ease_progress(step.progress, CIRCLE_END - 0.1, ROLE_CHANGE)
        change = ease_progress(step.progress, ROLE_CHANGE)
        background = scene.background
        foreground: tuple[Mark, ...] = (Markers(scene.coordinates[[visit.point]], MarkerStyle.FOCUS),)
        if has_changed and visit.role is Role.CORE:
            background = builder.draw_regions(self._result.count_roles(step.number)[Role.CORE], growth=change)
        circle = builder.draw_circles(
            [visit.point], AreaStyle.NEIGHBORHOOD, ease_progress(step.progress, 0, CIRCLE_END)
        )
        if len(self._result) > MAX_POINTS_OVER_CIRCLE:
            foreground = circle + foreground
        else:
            background += circle
        if highlight:
            background += (builder.draw_neighbor_lines(visit.point, highlight),)
            foreground += (builder.draw_count_badge(visit.point, highlight),)
        if opacity := highlight * (1 - change):
            foreground = Markers(builder.sample_neighbors(visit.point), MarkerStyle.LIT, opacity=opacity), *foreground
        if has_changed and len(visit.relabeled):
            foreground += _draw_relabeling(builder, visit, change)
        handles = builder.build_eps_handles(visit.point)
        scene = replace(scene, background=background, foreground=foreground, handles=handles)
        return _add_explanation(builder, scene, step.number, visited_point=visit.point)

    # By definition. Each phase fades into the next.

    def draw_points(self, step: Step, view: View) -> Scene:
        builder = SceneBuilder(self._cache, view)
        return self._add_sample(builder, _draw_plain_scene(builder))

    def draw_neighborhoods(self, step: Step, view: View) -> Scene:
        builder, example = SceneBuilder(self._cache, view), self.get_example_point(view)
        fraction, points = ease_progress(step.progress), self._result.visit_order
        draw = partial(_draw_outlines, builder, points, fraction)
        outlines = draw() if fraction < 1 else builder.cache_layer("all", draw)
        caption, handles = _get_outline_caption(builder, points), builder.build_eps_handles(example)
        scene = replace(_draw_plain_scene(builder), background=outlines, caption=caption, handles=handles)
        return builder.add_neighborhood(scene, example, AreaStyle.NEIGHBORHOOD, fraction)

    def draw_roles(self, step: Step, view: View) -> Scene:
        builder, result, fraction = SceneBuilder(self._cache, view), self._result, ease_progress(step.progress)

        def draw_markers() -> tuple[Mark, ...]:
            return builder.draw_markers(np.arange(len(result)), result.get_roles(len(result)), shows_clusters=False)

        scene = replace(
            builder.base_scene,
            background=builder.cache_layer("all", partial(_draw_outlines, builder, result.visit_order), 1 - fraction)
            + builder.cache_layer("core", partial(_draw_outlines, builder, result.core_points), fraction),
            points=_draw_plain_points(builder, 1 - fraction) + builder.cache_layer("roles", draw_markers, fraction),
            legend=builder.build_legend(result.count_roles(len(result)), cluster_count=0, is_final=True),
            caption=_get_outline_caption(builder, result.core_points),
        )
        return _add_explanation(builder, scene, self._final_step, shows_chain=False)

    def draw_clusters(self, step: Step, view: View) -> Scene:
        builder, fraction = SceneBuilder(self._cache, view), ease_progress(step.progress)
        background = (
            *builder.draw_regions(len(self._result.core_points), opacity=fraction),
            *builder.cache_layer("core", partial(_draw_outlines, builder, self._result.core_points), 1 - fraction),
            *builder.cache_layer("links", partial(_draw_links, builder), fraction),
        )
        scene = replace(builder.draw_state(self._final_step), background=background)
        return _add_explanation(builder, scene, self._final_step)

    def draw_result(self, step: Step, view: View) -> Scene:
        builder = SceneBuilder(self._cache, view)
        scene = builder.draw_state(self._final_step)
        links = builder.cache_layer("links", partial(_draw_links, builder), 1 - ease_progress(step.progress))
        scene = self._add_sample(builder, replace(scene, background=scene.background + links))
        return _add_explanation(builder, scene, self._final_step)

    def _add_sample(self, builder: SceneBuilder, scene: Scene) -> Scene:
        """Add one neighbourhood that shows the size of eps, while eps is being changed."""
        if not builder.view.options.get(SAMPLE_CIRCLE.name):
            return scene
        point = self._sample_point
        marks = builder.draw_circles([point], AreaStyle.SAMPLE) or (builder.draw_neighbor_lines(point),)
        label = builder.draw_label(point, f"eps = {format_parameter(builder.eps)}", LabelStyle.NOTE)
        handles = builder.build_eps_handles(point)
        return replace(scene, background=scene.background + marks, foreground=(label,), handles=handles)


def _add_explanation(
    builder: SceneBuilder, scene: Scene, step: int, visited_point: int | None = None, shows_chain: bool = True
) -> Scene:
    """For "Why?", add the neighbourhood of the explained point, and the chain of core points that leads to it."""
    if (point := builder.view.explained_point) is None:
        return scene
    if builder.result.visit_steps[point] <= step and point != visited_point:
        scene = builder.add_neighborhood(scene, point, AreaStyle.SAMPLE)
    if shows_chain and builder.result.join_steps[point] <= step:
        chain = builder.cache.get_chain(point)
        vertices = scene.coordinates[np.append(chain[:-1][sample_lines(len(chain))], point)]
        arrows = Segments(vertices[:-1], vertices[1:], LineStyle.CHAIN, arrow=True)
        scene = replace(scene, foreground=(arrows, *scene.foreground))
    return scene


def _draw_relabeling(builder: SceneBuilder, visit: Visit, opacity: float) -> tuple[Mark, ...]:
    coordinates = builder.coordinates[visit.relabeled[sample_lines(len(visit.relabeled))]]
    # Vertically, and away from the visited point, so that the label also fits at the side of the canvas.
    direction = 0.0, 1.0 if coordinates[0, 1] > builder.coordinates[visit.point, 1] else -1.0
    texts = (gettext("noise → border"),)
    label = Labels(coordinates[:1], texts, LabelStyle.CALLOUT, 0, direction, opacity, avoids_points=True)
    return Markers(coordinates, MarkerStyle.CHANGED, opacity=opacity), label


def _draw_plain_points(builder: SceneBuilder, opacity: float = 1.0) -> tuple[Mark, ...]:
    return builder.cache_layer("plain", lambda: (Markers(builder.coordinates, MarkerStyle.POINT),), opacity)


def _draw_plain_scene(builder: SceneBuilder) -> Scene:
    entry = LegendEntry(gettext("Points {count}", count=len(builder.result)), MarkerStyle.POINT)
    return replace(builder.base_scene, points=_draw_plain_points(builder), legend=(entry,))


def _draw_outlines(builder: SceneBuilder, points: Ints, scale: float = 1.0) -> tuple[Mark, ...]:
    return builder.draw_circles(points[sample_lines(len(points), MAX_CIRCLES)], AreaStyle.OUTLINE, scale)


def _get_outline_caption(builder: SceneBuilder, points: Ints) -> str:
    is_sampled = builder.planar_metric and len(points) > MAX_CIRCLES
    return gettext("Only a sample of the circles is drawn.") if is_sampled else builder.base_scene.caption


def _draw_links(builder: SceneBuilder) -> tuple[Mark, ...]:
    """Link neighbouring core points, and each border point to the core point that added it to its cluster."""
    result, neighborhoods, coordinates = builder.result, builder.neighborhoods, builder.coordinates
    ends, cores = result.join_order, result.core_points
    starts = result.visit_order[result.join_steps[ends] - 1]
    if len(cores) <= MAX_CIRCLES:  # otherwise, only the links along which the clusters expanded
        within = neighborhoods.distances.compute_block(cores, cores) <= neighborhoods.radius
        (first, second), is_border = np.nonzero(np.triu(within, 1)), ~result.is_core[ends]
        starts, ends = np.append(cores[first], starts[is_border]), np.append(cores[second], ends[is_border])
    starts, ends = starts[sample_lines(len(ends))], ends[sample_lines(len(ends))]
    return tuple(
        Segments(coordinates[starts[mask]], coordinates[ends[mask]], style)
        for mask, style in ((result.is_core[ends], LineStyle.LINK), (~result.is_core[ends], LineStyle.GUIDE))
    )
