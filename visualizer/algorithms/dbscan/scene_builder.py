"""The marks that DBSCAN's scenes are made of."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache, partial

import numpy as np

from visualizer.algorithms.common.parameters import round_eps
from visualizer.algorithms.common.scene import NOISE_STYLE, cache_by_projection
from visualizer.algorithms.dbscan.algorithm import DbscanResult, Role
from visualizer.algorithms.dbscan.narration import format_core_test
from visualizer.algorithms.dbscan.parameters import COLOR_BY_CLUSTER
from visualizer.core.arrays import Floats, Ints
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.limits import MAX_COORDINATE
from visualizer.core.messages import gettext, join_sentences
from visualizer.model.frame import View
from visualizer.model.marks import (
    FAINT_POINT,
    AreaStyle,
    CachedLayer,
    Discs,
    DiscUnion,
    Labels,
    LabelStyle,
    LineStyle,
    Mark,
    Markers,
    PaletteColor,
    PointShape,
    PointStyle,
    Segments,
    sample_lines,
)
from visualizer.model.parameters import ParameterChange
from visualizer.model.projection import build_base_scene, project_rows
from visualizer.model.scene import Handle, LegendEntry, Scene, take_rows

CORE_STYLE = PointStyle(PointShape.DISC, PaletteColor.BLUE)
BORDER_STYLE = PointStyle(PointShape.RING, PaletteColor.ORANGE)
QUEUED_STYLE = PointStyle(PointShape.DIAMOND, PaletteColor.YELLOW)
ROLE_STYLES = {
    Role.UNVISITED: FAINT_POINT,
    Role.NOISE: NOISE_STYLE,
    Role.QUEUED: QUEUED_STYLE,
    Role.CORE: CORE_STYLE,
    Role.BORDER: BORDER_STYLE,
}
"""In drawing order, from bottom to top."""
CLUSTERED_ROLES = (Role.QUEUED, Role.CORE, Role.BORDER)
NO_ROLE = len(Role)
"""A point with this role is not drawn."""
MAX_LEGEND_CLUSTERS = 8
MAX_BLOCK_STEPS, MAX_BLOCK_JOINS = 256, 1024


class SceneCache:
    """What the scenes of `result` share. The points are drawn at their coordinates in `space`."""

    def __init__(self, result: DbscanResult, space: FeatureSpace) -> None:
        self.result, self.space = result, space
        # These sort all the points. That belongs here, on the worker thread, and not in the first frame.
        self.core_labels, self._sorted_join_steps = result.labels[result.core_points], result.event_steps[0]
        self.get_visit = lru_cache(maxsize=2)(result.get_visit)
        self.get_chain = lru_cache(maxsize=1)(result.get_chain)
        self.get_changing_points = lru_cache(maxsize=1)(partial(_find_changing_points, result))
        self.get_base_scene = cache_by_projection(partial(_build_base_scene, result, space))

    @cached_property
    def core_coordinates(self) -> Floats:
        coordinates = project_rows(self.space, self.space.values.take(self.result.core_points, axis=0), View())
        return np.asfortranarray(coordinates)  # the painter processes one axis at a time

    def find_block(self, step: int) -> tuple[int, int]:
        """Return the first and last steps of a range around `step` in which few points change their role."""
        first = step - step % MAX_BLOCK_STEPS
        last, join_steps = first + MAX_BLOCK_STEPS - 1, self._sorted_join_steps
        join_count = int(join_steps.searchsorted(step, "right")) // MAX_BLOCK_JOINS * MAX_BLOCK_JOINS
        if join_count:
            first = max(first, int(join_steps[join_count - 1]))
        if join_count + MAX_BLOCK_JOINS <= len(join_steps):
            last = min(last, int(join_steps[join_count + MAX_BLOCK_JOINS - 1]) - 1)
        return first, last


def _find_changing_points(result: DbscanResult, block: tuple[int, int]) -> Ints:
    joining = result.join_order[slice(*result.event_steps[0].searchsorted(block, "right"))]
    return np.union1d(result.visit_order[slice(*block)], joining)


def _build_base_scene(result: DbscanResult, space: FeatureSpace, view: View) -> Scene:
    if not result.neighborhoods.distances.planar_metric:
        scene = build_base_scene(space, view)
        return replace(scene, caption=join_sentences(scene.caption, gettext("Lines connect the true neighbours.")))
    low, high = space.bounds
    # The margin fits the circles, up to a fifth of the points' extent.
    margin = min(result.neighborhoods.eps, float((high - low).max()) / 5 or MAX_COORDINATE)
    return build_base_scene(space, view, margin)


class SceneBuilder:
    """Draws the parts of a scene in one `view`. Without a `planar_metric`, circles would be wrong and are omitted."""

    def __init__(self, cache: SceneCache, view: View) -> None:
        self.cache, self.result, self.view = cache, cache.result, view
        self.neighborhoods = cache.result.neighborhoods
        self.eps, self.planar_metric = self.neighborhoods.eps, self.neighborhoods.distances.planar_metric
        self.colors_by_cluster = bool(view.options.get(COLOR_BY_CLUSTER.name)) or not self.planar_metric
        self.base_scene = cache.get_base_scene(view)
        self.coordinates = self.base_scene.coordinates

    def draw_state(self, step: int) -> Scene:
        """Return the points and clusters after the visit at `step`. A step beyond the last visit is the result."""
        counts = self.result.count_roles(step)
        cluster_count = int(self.result.cluster_start_steps.searchsorted(step, "right"))
        legend = self.build_legend(counts, cluster_count, is_final=step > len(self.result))
        regions = self.draw_regions(counts[Role.CORE])
        return replace(self.base_scene, background=regions, points=self._draw_points(step), legend=legend)

    def cache_layer(self, name: object, draw: Callable[[], tuple[Mark, ...]], opacity: float = 1) -> tuple[Mark, ...]:
        key = self.result.cache_key, self.view.projection_key, self.colors_by_cluster, name
        return (CachedLayer(key, draw, opacity),) if opacity else ()

    def _draw_points(self, step: int) -> tuple[Mark, ...]:
        """Draw the few points that change near `step`, over a cached layer of all the others."""
        result, block = self.result, self.cache.find_block(step)
        changing = self.cache.get_changing_points(block)

        def draw_others() -> tuple[Mark, ...]:
            roles = result.get_roles(block[0])
            roles[changing] = NO_ROLE
            return self.draw_markers(np.arange(len(result)), roles)

        others = self.cache_layer(block, draw_others) if len(changing) < len(result) else ()
        return *others, *self.draw_markers(changing, result.get_roles(step, changing))

    def draw_markers(self, points: Ints, roles: Ints, shows_clusters: bool = True) -> tuple[Mark, ...]:
        marks = []
        for role, style in ROLE_STYLES.items():
            if len(selected := points.compress(roles == role.value)):
                is_colored = shows_clusters and self.colors_by_cluster and role in CLUSTERED_ROLES
                groups = self.result.labels[selected] if is_colored else None
                marks.append(Markers(take_rows(self.coordinates, selected), style, groups))
        return tuple(marks)

    def draw_regions(self, core_count: int, growth: float = 1.0, opacity: float = 1.0) -> tuple[Mark, ...]:
        """Draw each cluster as the union of the neighbourhoods of the first `core_count` core points."""
        if not (self.planar_metric and core_count):
            return ()
        key, centers, labels = self.result.cache_key, self.cache.core_coordinates, self.cache.core_labels
        return (DiscUnion(key, centers, labels, core_count, self.eps, self.planar_metric, growth, opacity),)

    def build_legend(self, counts: dict[Role, int], cluster_count: int, is_final: bool) -> tuple[LegendEntry, ...]:
        texts = {
            Role.CORE: gettext("Core {count}", count=counts[Role.CORE]),
            Role.BORDER: gettext("Border {count}", count=counts[Role.BORDER]),
        }
        if is_final:
            texts[Role.NOISE] = gettext("Noise {count}", count=counts[Role.NOISE])
        else:
            texts[Role.NOISE] = gettext("Noise so far {count}", count=counts[Role.NOISE])
            texts[Role.QUEUED] = gettext("Queued {count}", count=counts[Role.QUEUED])
            texts[Role.UNVISITED] = gettext("Unvisited {count}", count=counts[Role.UNVISITED])
        recolored = CLUSTERED_ROLES if self.colors_by_cluster and (cluster_count or not is_final) else ()
        entries = [LegendEntry(text, ROLE_STYLES[role], neutral=role in recolored) for role, text in texts.items()]
        # During the run, the list ends with the cluster that is expanding.
        first = 0 if is_final else max(0, cluster_count - MAX_LEGEND_CLUSTERS)
        listed = range(first, cluster_count)[:MAX_LEGEND_CLUSTERS]
        style = CORE_STYLE if self.colors_by_cluster else AreaStyle.CLUSTER
        for cluster in listed:
            text = gettext("Cluster {number}", number=cluster + 1)
            omitted_count = cluster_count - len(listed) if cluster == first else 0
            entries.append(LegendEntry(text, style, cluster, omitted_count=omitted_count))
        return tuple(entries)

    def draw_circles(
        self, points: Ints | list[int], style: AreaStyle, scale: float = 1.0, opacity: float = 1.0
    ) -> tuple[Mark, ...]:
        metric = self.planar_metric
        return (Discs(self.coordinates[points], self.eps * scale, style, metric, opacity),) if metric else ()

    def sample_neighbors(self, point: int) -> Floats:
        """Return the coordinates of the other neighbours of `point`, or of a sample if there are thousands."""
        neighbors = self.neighborhoods.get_neighbors(point)
        sample = neighbors[sample_lines(len(neighbors))]
        return self.coordinates[sample.compress(sample != point)]

    def draw_neighbor_lines(self, point: int, opacity: float = 1.0) -> Segments:
        ends = self.sample_neighbors(point)
        return Segments(self.coordinates[np.full(len(ends), point)], ends, LineStyle.LINK, opacity=opacity)

    def draw_label(self, point: int, text: str, style: LabelStyle, opacity: float = 1.0) -> Labels:
        """Place `text` outside the circle of `point` or, without a circle, beyond its neighbours."""
        clearance, center = self.eps, self.coordinates[[point]]
        if not self.planar_metric:
            clearance = float(np.hypot(*(self.sample_neighbors(point) - center).T).max(initial=0))
        return Labels(center, (text,), style, clearance, opacity=opacity, avoids_points=True)

    def draw_count_badge(self, point: int, opacity: float) -> Labels:
        count, min_samples = len(self.neighborhoods.get_neighbors(point)), self.result.min_samples
        style = LabelStyle.BADGE if count >= min_samples else LabelStyle.MUTED_BADGE
        return self.draw_label(point, format_core_test(count, min_samples), style, opacity)

    def build_eps_handles(self, point: int) -> tuple[Handle, ...]:
        if not (metric := self.planar_metric):
            return ()
        center = self.coordinates[point]

        def on_drag(pointer: Floats) -> ParameterChange:
            distance = float(metric.compute_norm(pointer - center))
            return ParameterChange({"eps": round_eps(distance)} if distance else {})

        return (Handle(center, on_drag, gettext("Drag the boundary to change eps"), self.eps, metric),)

    def add_neighborhood(self, scene: Scene, point: int, style: AreaStyle, opacity: float = 1.0) -> Scene:
        """Add the circle, the neighbour lines and the count of `point`."""
        marks = *self.draw_circles([point], style, opacity=opacity), self.draw_neighbor_lines(point, opacity)
        badge = self.draw_count_badge(point, opacity)
        return replace(scene, background=(*scene.background, *marks), foreground=(*scene.foreground, badge))
