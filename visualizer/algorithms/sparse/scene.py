"""The scene, where each point's line moves from its projection to its centroid, and the chart of both SSEs."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from visualizer.algorithms.common.objective import make_count_axis, make_objective_axis
from visualizer.algorithms.common.prototypes.initialization import count_distinct_points
from visualizer.algorithms.common.scene import build_cluster_legend
from visualizer.algorithms.pca.formatting import format_component
from visualizer.algorithms.pca.layers import make_label
from visualizer.algorithms.sparse.algorithm import MAX_SWEPT_K, SparseResult
from visualizer.algorithms.sparse.layout import Layout, PhaseName, rotate_to_canvas
from visualizer.algorithms.sparse.narration import format_weights
from visualizer.core.arrays import Floats
from visualizer.core.messages import gettext
from visualizer.model.animation import ease_progress
from visualizer.model.charts import Chart
from visualizer.model.frame import View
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
    sample_lines,
)
from visualizer.model.parameters import ParameterChange
from visualizer.model.projection import build_base_scene
from visualizer.model.scene import Box, LegendEntry, Scene

BAR_HALF_WIDTH = 0.3


class SceneBuilder:
    def __init__(self, result: SparseResult, layout: Layout, position: float, view: View) -> None:
        self.result, self.layout, self.position, self.view = result, layout, position, view
        self.progress = {name: ease_progress(position, name - 1, name) for name in PhaseName}
        self.rotation = self.progress[PhaseName.BOUND] if layout.y_component > 1 else 0.0
        self.example_opacity = self.progress[PhaseName.WEIGHTS] - self.progress[PhaseName.BOUND]
        self.coordinates = rotate_to_canvas(layout.points, self.rotation)
        self.centroids = rotate_to_canvas(layout.centroids, self.rotation)
        self.sample = sample_lines(len(layout.points))

    def build_scene(self) -> Scene:
        space, clustered = self.result.pca.space, self.progress[PhaseName.CLUSTER]
        initial, final = (Box.from_coordinates(rotate_to_canvas(self.layout.corners, alpha)) for alpha in (0, 1))
        centroids = Markers(self.centroids, MarkerStyle.CENTROID, np.arange(self.result.k), opacity=clustered)
        scene = replace(
            build_base_scene(space, View()),
            background=(*self._draw_subspaces(), *self._draw_residuals()),
            points=tuple(self._draw_points()),
            foreground=(*self._draw_projections(), *self._draw_example(), centroids),
            legend=tuple(self._build_legend()),
            coordinates=self.coordinates,
            extent=initial.interpolate_to(final, self.rotation),
        )
        if space.dimension <= 2:
            return scene
        y_title = "" if 0 < self.rotation < 1 else format_component(1 if self.rotation else self.layout.y_component)
        caption = gettext(
            "The lines extend in all {count} dimensions, so they are longer than they look.", count=space.dimension
        )
        if self.layout.y_component > 1 and not self.rotation:
            caption = gettext(
                "{component} is the first component that PCA drops, so all the projections appear on one line.",
                component=y_title,
            )
        titles = (format_component(0), y_title)
        return replace(scene, axis_titles=titles, caption=caption, follows_columns=False, follows_components=False)

    def _compute_reconstructions(self) -> Floats:
        """Return the end of each sampled line: the point itself, then its projection, and then its centroid."""
        ends, projections = self.coordinates[self.sample], rotate_to_canvas(self.layout.projections, self.rotation)
        ends = ends + self.progress[PhaseName.PROJECT] * (projections - ends)
        return ends + self.progress[PhaseName.CLUSTER] * (self.centroids[self.result.labels[self.sample]] - ends)

    def _draw_points(self) -> Iterator[Mark]:
        coordinates, labels, alpha = self.coordinates, self.result.labels, self.progress[PhaseName.CLUSTER]
        if alpha < 1:
            yield self._cache_mark("points", lambda: Markers(coordinates, MarkerStyle.POINT), 1 - alpha)
        if alpha:
            yield self._cache_mark("members", lambda: Markers(coordinates, MarkerStyle.MEMBER, labels), alpha)

    def _draw_residuals(self) -> Iterator[Mark]:
        starts, labels, get_ends = (
            self.coordinates[self.sample],
            self.result.labels[self.sample],
            self._compute_reconstructions,
        )
        alpha, is_moving = self.progress[PhaseName.CLUSTER], self.position != PhaseName.PROJECT
        if self.position and alpha < 1:
            yield self._cache_mark(
                "residuals", lambda: Segments(starts, get_ends(), LineStyle.RESIDUAL), 1 - alpha, is_moving
            )
        if opacity := alpha * (1 - 0.6 * self.example_opacity):
            yield self._cache_mark(
                "links", lambda: Segments(starts, get_ends(), LineStyle.LINK, labels), opacity, alpha < 1
            )

    def _draw_projections(self) -> Iterator[Mark]:
        if PhaseName.POINTS < (position := self.position) < PhaseName.CLUSTER:
            opacity = ease_progress(position, 0, 0.3) - ease_progress(
                position, PhaseName.CLUSTER - 0.2, PhaseName.CLUSTER
            )
            markers = Markers(self._compute_reconstructions(), MarkerStyle.PROJECTION)
            yield self._cache_mark("projections", lambda: markers, opacity, position != PhaseName.PROJECT)

    def _draw_subspaces(self) -> Iterator[Mark]:
        """Yield PCA's subspace if it appears as a line and, for k = 2, the line through the centroids."""
        layout, centroids = self.layout, self.centroids
        if self.result.pca.dimension == 1 or not self.position:
            return
        if self.result.k == 2 or layout.y_component > 1:
            mean, opacity = layout.mean[None, :2], self.progress[PhaseName.PROJECT] - self.rotation
            tip = mean + np.ptp(layout.corners, axis=0).max() * layout.components[:1, :2]
            yield Segments(mean, tip, LineStyle.AXIS, opacity=opacity, infinite=True)
        if self.result.k == 2:
            yield Segments(centroids[:1], centroids[1:], LineStyle.GUIDE, None, self.progress[PhaseName.BOUND], True)

    def _draw_example(self) -> Iterator[Mark]:
        """Yield both residuals of one point, each labelled with its row of W."""
        is_explained = self.view.explained_point is not None and self.position >= PhaseName.CLUSTER
        if not (opacity := 1.0 if is_explained else self.example_opacity):
            return
        result, layout, point = self.result, self.layout, self.layout.get_example(self.view)
        projection = rotate_to_canvas(
            result.get_pca_weights(point)[None] @ layout.components + layout.mean, self.rotation
        )
        start, centroid = self.coordinates[[point]], self.centroids[[result.labels[point]]]
        pca_weights, kmeans_weights = format_weights(result, point)
        # The labels point away from each other and from the point.
        x_side = 1.0 if projection[0, 0] >= centroid[0, 0] else -1.0
        y_side = 1.0 if projection[0, 1] > start[0, 1] else -1.0
        yield Segments(start, projection, LineStyle.CHAIN, opacity=opacity)
        yield Segments(start, centroid, LineStyle.CHAIN, int(result.labels[point]), opacity)
        yield Markers(projection, MarkerStyle.WAYPOINT, opacity=opacity)
        yield Markers(start, MarkerStyle.FOCUS, opacity=opacity)
        yield make_label(
            projection, gettext("PCA: {row}", row=pca_weights), LabelStyle.BADGE, (x_side, y_side), opacity
        )
        text = gettext("K-means: {row}", row=kmeans_weights)
        yield make_label(centroid, text, LabelStyle.BADGE, (-x_side, y_side), opacity)

    def _build_legend(self) -> Iterator[LegendEntry]:
        if self.position <= PhaseName.PROJECT:
            yield LegendEntry(gettext("Point"), MarkerStyle.POINT)
            if self.position:
                yield LegendEntry(gettext("Projection"), MarkerStyle.PROJECTION)
                yield LegendEntry(gettext("Reconstruction error"), LineStyle.RESIDUAL)
            return
        yield from build_cluster_legend(self.result.sizes)
        if self.result.k == 2 and self.result.pca.dimension > 1:
            yield LegendEntry(gettext("PCA's line"), LineStyle.AXIS)
            if self.progress[PhaseName.BOUND]:
                yield LegendEntry(gettext("Centroids' line"), LineStyle.GUIDE)

    def _cache_mark(self, name: str, build_mark: Callable[[], Mark], opacity: float, is_moving: bool = False) -> Mark:
        if is_moving or 0 < self.rotation < 1:
            return replace(build_mark(), opacity=opacity)
        return CachedLayer((self.result.cache_key, name, self.rotation), lambda: (build_mark(),), opacity)


def build_sse_chart(result: SparseResult) -> Chart:
    max_k, space = max(MAX_SWEPT_K, result.k), result.pca.space
    bounds = np.array([(k, result.sweep.get_pca_sse(k)) for k in range(1, max_k + 1)])
    curve = np.array(list(result.sse_by_k.items()))
    x_axis = replace(make_count_axis(max_k, "k"), low=0.5, high=max_k + 0.5)
    y_axis = make_objective_axis(bounds[0, 1], gettext("K-means (dots), and PCA with k − 1 (bars)"))
    marks = (
        Segments(np.array([[result.k, 0.0]]), np.array([[result.k, y_axis.high]]), LineStyle.THRESHOLD),
        Bars(bounds * [1, 0] - [BAR_HALF_WIDTH, 0], np.add(bounds, [BAR_HALF_WIDTH, 0]), AreaStyle.RESIDUAL),
        Curve(curve[: len(result.sweep.sse_by_k)], LineStyle.CURVE),
        Markers(curve, MarkerStyle.READING),
    )

    def set_k(x: float, y: float) -> ParameterChange:
        return ParameterChange({"k": count_distinct_points(space, min(max(round(x), 1), max_k))})

    return Chart(gettext("SSE by k"), x_axis, y_axis, marks, on_pick=set_k, name="errors-by-k")
