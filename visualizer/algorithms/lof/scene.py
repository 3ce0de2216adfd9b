"""The scene of each stage: k-distance circles, reachability distances, and scores as rings."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from visualizer.algorithms.common.scene import cache_by_projection
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.lof import narration
from visualizer.algorithms.lof.algorithm import LofResult, Neighborhood, Stage
from visualizer.core.arrays import Floats, Ints
from visualizer.core.formatting import format_number
from visualizer.core.messages import gettext, join_sentences
from visualizer.model.animation import ease_progress
from visualizer.model.frame import View
from visualizer.model.marks import (
    AreaStyle,
    CachedLayer,
    Discs,
    Labels,
    LabelStyle,
    LineStyle,
    Mark,
    Markers,
    MarkerStyle,
    PaletteColor,
    PointShape,
    PointStyle,
    Segments,
    sample_lines,
)
from visualizer.model.projection import build_base_scene
from visualizer.model.scene import LegendEntry, Scene, take_rows

INLIER_STYLE = PointStyle(PointShape.DISC, PaletteColor.BLUE)
OUTLIER_STYLE = PointStyle(PointShape.DIAMOND, PaletteColor.ORANGE)
INLIER_RING = PointStyle(PointShape.OUTLINE, PaletteColor.LIGHT_GRAY)
OUTLIER_RING = PointStyle(PointShape.OUTLINE, PaletteColor.ORANGE)
MIN_RING_SIZE, MAX_RING_SIZE = 0.7, 6.0
MAX_CIRCLES, MAX_NEIGHBOR_CIRCLES = 150, 2
MAX_LABELS = 5
MAX_LINKS = 200
MAX_POINTS_OVER_MARKS = 2000
"""More points would hide the marks of one point, so those are then drawn over them."""

type Marks = tuple[Mark, ...]


def _build_base_scene(result: LofResult, view: View) -> Scene:
    """The margin leaves space for the rings and for most of the circles, and does not depend on k."""
    scene = build_base_scene(result.space, view)
    scene = build_base_scene(result.space, view, max(scene.extent.width, scene.extent.height) / 10)
    if result.distances.planar_metric:
        return scene
    return replace(scene, caption=join_sentences(scene.caption, gettext("Lines connect the true neighbours.")))


class Scenes:
    def __init__(self, result: LofResult) -> None:
        self._result, self._cache_key = result, object()
        self._get_base_scene = cache_by_projection(partial(_build_base_scene, result))

    def create_builder(self, view: View) -> SceneBuilder:
        return SceneBuilder(self._result, self._get_base_scene(view), (self._cache_key, view.projection_key))

    def draw_scene(self, step: Step, view: View) -> Scene:
        result, builder, stage = self._result, self.create_builder(view), Stage(step.phase)
        scene, point = builder.draw_state(step), None
        if stage in narration.STAGES:
            point = result.get_current_point(stage, step.index, view)
            scene = builder.add_detail(scene, stage, point, step.progress)
        explained = view.explained_point
        if (
            explained is not None
            and explained != point
            and (done := narration.list_done_stages(result, step, explained))
        ):
            scene = replace(builder.add_detail(scene, done[-1], explained), legend=scene.legend)
        elif stage is Stage.RESULT:
            scene = replace(scene, foreground=builder.label_outliers(ease_progress(step.progress)))
        return scene


class SceneBuilder:
    """Draws in one view. Without a planar metric, circles would be wrong, so links stand for them."""

    def __init__(self, result: LofResult, base_scene: Scene, cache_key: object) -> None:
        self._result, self._base_scene, self._cache_key = result, base_scene, cache_key
        self._scoring, self._metric = result.scoring, result.distances.planar_metric
        self._coordinates = base_scene.coordinates

    def _cache_layer(self, name: object, draw: Callable[[], Marks], opacity: float = 1.0) -> Marks:
        """A small set is drawn directly, since its layers change at every step."""
        if self._result.is_stepped:
            return tuple(replace(mark, opacity=opacity) for mark in draw())
        return (CachedLayer((self._cache_key, name), draw, opacity),)

    def draw_points(self) -> Scene:
        points = self._cache_layer("points", lambda: (Markers(self._coordinates, MarkerStyle.POINT),))
        entry = LegendEntry(gettext("Points {count}", count=len(self._coordinates)), MarkerStyle.POINT)
        return replace(self._base_scene, points=points, legend=(entry,))

    def draw_state(self, step: Step) -> Scene:
        """Draw what the stage of `step` has computed so far. The previous stage's circles fade out."""
        result, scene, fraction = self._result, self.draw_points(), ease_progress(step.progress)
        point_count = len(result.points)
        if step.phase is Stage.K_DISTANCE:
            count, opacity = (step.index, 1.0) if result.is_stepped else (point_count, fraction)
            if count > MAX_CIRCLES and self._metric:
                scene = replace(scene, caption=gettext("Only a sample of the circles is drawn."))
            return replace(scene, background=self._cache_layer("radii", partial(self._draw_radii, count), opacity))
        if step.phase is Stage.DENSITY and step.index == 0 and fraction < 1:
            return replace(
                scene, background=self._cache_layer("radii", partial(self._draw_radii, point_count), 1 - fraction)
            )
        if not (count := result.count_done(Stage.SCORE, step.phase, step.index)):
            return scene
        growth = fraction if step.phase is Stage.SCORE else 1.0
        opacity = 1.0 if result.is_stepped else growth
        rings = partial(self._draw_scored, count, INLIER_RING, OUTLIER_RING, growth if result.is_stepped else 1.0)
        markers = self._cache_layer("scored", partial(self._draw_scored, count, INLIER_STYLE, OUTLIER_STYLE), opacity)
        outlier_count = int(np.count_nonzero(result.is_outlier[:count]))
        ring_text = gettext("Radius: LOF") if self._scoring.is_lof else gettext("Radius: 1 / ARD")
        return replace(
            scene,
            background=self._cache_layer("rings", rings, opacity),
            points=scene.points + markers if count < point_count or opacity < 1 else markers,
            legend=(
                LegendEntry(gettext("Inliers {count}", count=count - outlier_count), INLIER_STYLE),
                LegendEntry(gettext("Outliers {count}", count=outlier_count), OUTLIER_STYLE),
                LegendEntry(ring_text, OUTLIER_RING),
            ),
        )

    def _draw_radii(self, count: int) -> Marks:
        """Draw the k-distance of the first `count` points, as circles or as links to the k-th neighbours."""
        rows = np.arange(count)[sample_lines(count, MAX_CIRCLES)]
        if self._metric:
            return self._draw_circles(rows, AreaStyle.OUTLINE)
        return (
            Segments(self._coordinates[rows], self._coordinates[self._scoring.kth_neighbors[rows]], LineStyle.GUIDE),
        )

    def _draw_circles(self, rows: Ints, style: AreaStyle, scale: float = 1.0) -> Marks:
        radii = self._scoring.k_distances[rows] * scale
        return (Discs(self._coordinates[rows], radii, style, self._metric),) if self._metric else ()

    def _draw_scored(self, count: int, inlier: PointStyle, outlier: PointStyle, growth: float | None = None) -> Marks:
        """Draw the first `count` points. With `growth`, size them by score, and the last at that fraction."""
        is_outlier, sizes = self._result.is_outlier[:count], None
        if growth is not None:
            sizes = self._scoring.factors[:count].clip(MIN_RING_SIZE, MAX_RING_SIZE)
            sizes[-1] *= max(growth, 0.01)
        return tuple(
            Markers(take_rows(self._coordinates, rows), style, sizes=None if sizes is None else sizes[rows])
            for rows, style in ((np.flatnonzero(~is_outlier), inlier), (np.flatnonzero(is_outlier), outlier))
        )

    def label_outliers(self, opacity: float) -> Marks:
        rows = self._result.outliers[:MAX_LABELS]
        texts = tuple(
            format_number(self._scoring.scores[row], narration.count_score_digits(self._result, row)) for row in rows
        )
        return (Labels(self._coordinates[rows], texts, LabelStyle.NOTE, 0, (0, -1), opacity, avoids_points=True),)

    def draw_links(self, point: int, ends: Floats, style: LineStyle, fraction: float = 1.0) -> Segments:
        starts = self._coordinates[np.full(len(ends), point)]
        return Segments(starts, starts + fraction * (ends - starts), style)

    def add_detail(self, scene: Scene, stage: Stage, point: int, progress: float = 1.0) -> Scene:
        """Add how `stage` computes the value of `point`. The marks grow, and then their labels appear."""
        result, center = self._result, self._coordinates[[point]]
        growth, opacity = ease_progress(progress, 0, 0.6), ease_progress(progress, 0.5)
        neighborhood = result.get_neighborhood(point)
        drawn = sample_lines(len(neighborhood.indices), MAX_LINKS)
        rows, distances, used, is_replaced = Neighborhood._make(values[drawn] for values in neighborhood)
        ends, is_labeled = self._coordinates[rows], result.is_stepped and len(rows) <= MAX_LABELS
        link_style = LineStyle.CURVE if len(rows) <= MAX_LABELS and stage is Stage.DENSITY else LineStyle.LINK
        marks: Marks = (self.draw_links(point, ends, link_style, growth),)
        legend = [LegendEntry(gettext("Distance to a neighbour"), link_style)]
        clearance, labels = 0.0, None
        if stage is Stage.K_DISTANCE:
            radius = self.draw_links(
                point, self._coordinates[self._scoring.kth_neighbors[[point]]], LineStyle.CURVE, growth
            )
            marks = *self._draw_circles(np.array([point]), AreaStyle.NEIGHBORHOOD, growth), *marks, radius
            legend.append(LegendEntry(gettext("k-distance"), LineStyle.CURVE))
            clearance = float(self._scoring.k_distances[point]) if self._metric else 0.0
        elif stage is Stage.DENSITY:
            marks = (
                self.draw_links(point, ends[~is_replaced], link_style, growth),
                *self._draw_replacements(point, rows[is_replaced], distances[is_replaced], growth),
            )
            if self._scoring.is_lof:
                legend.append(LegendEntry(gettext("Replaced by the neighbour's k-distance"), LineStyle.THRESHOLD))
            labels = (ends + center) / 2, used
        else:
            labels = ends, self._scoring.densities[rows]
            legend = [
                LegendEntry(gettext("Neighbour and its density") if is_labeled else gettext("Neighbour"), link_style)
            ]
        text = narration.format_value(result, stage, point)
        foreground: Marks = (
            Markers(ends, MarkerStyle.LIT, opacity=opacity * (stage is not Stage.SCORE)),
            Markers(center, MarkerStyle.FOCUS),
            Labels(center, (text,), LabelStyle.BADGE, clearance, _get_opposite_direction(center[0], ends), opacity),
        )
        if labels and is_labeled:
            texts = tuple(map(format_number, labels[1]))
            foreground += (Labels(labels[0], texts, LabelStyle.NOTE, 0, (0, -1), opacity, avoids_points=True),)
        under, over = (marks, foreground) if len(result.points) <= MAX_POINTS_OVER_MARKS else ((), marks + foreground)
        return replace(
            scene,
            background=scene.background + under,
            foreground=scene.foreground + over,
            legend=(*scene.legend, *legend),
        )

    def _draw_replacements(self, point: int, rows: Ints, distances: Floats, growth: float) -> Marks:
        """Extend the link from each neighbour in `rows`, through `point`, to the neighbour's k-distance circle."""
        starts, center = self._coordinates[rows], self._coordinates[point]
        vectors = center - starts
        if self._metric:
            directions = np.where(
                distances[:, None] > 0, vectors / np.where(distances > 0, distances, 1)[:, None], (1, 0)
            )
            vectors = directions * self._scoring.k_distances[rows, None]
        largest = rows[np.argsort(-self._scoring.k_distances[rows])[:MAX_NEIGHBOR_CIRCLES]]
        circles = self._draw_circles(largest, AreaStyle.SAMPLE, growth)
        return *circles, Segments(starts, starts + growth * vectors, LineStyle.THRESHOLD, arrow=len(rows) <= MAX_LABELS)


def _get_opposite_direction(center: Floats, ends: Floats) -> tuple[float, float]:
    """Return the diagonal direction from `center` that leads away from `ends`."""
    x, y = np.where(center >= ends.mean(axis=0), 1.0, -1.0).tolist()
    return x, y
