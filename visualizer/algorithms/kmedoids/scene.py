"""The scene of each step of k-medoids. A line joins each point to its medoid, so the lines add up to the cost."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from visualizer.algorithms.common.prototypes.placement import draw_unlabeled_points
from visualizer.algorithms.common.scene import build_cluster_legend, cache_by_projection, cache_mark
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.kmedoids.algorithm import Clustering, KMedoidsResult, MedoidPhase
from visualizer.algorithms.kmedoids.calculation import measure_point
from visualizer.algorithms.kmedoids.parameters import replace_medoid
from visualizer.core.arrays import Floats, Ints
from visualizer.core.messages import gettext
from visualizer.core.metric import Metric
from visualizer.model import marks
from visualizer.model.animation import ease_progress
from visualizer.model.frame import View
from visualizer.model.marks import Labels, LabelStyle, LineStyle, Mark, Markers, MarkerStyle, Segments
from visualizer.model.parameters import ParameterChange
from visualizer.model.scene import Handle, LegendEntry, Scene

CAPTION_MARGIN = 0.15
MAX_CALLOUTS = 4
MAX_OPAQUE_RINGS, MAX_RINGS = 20, 150


def draw_medoids(sites: Floats) -> Markers:
    return Markers(sites, MarkerStyle.CENTROID, np.arange(len(sites)))


def draw_distances(result: KMedoidsResult, clustering: Clustering, point: int, coordinates: Floats) -> Iterator[Mark]:
    """Yield the distances from `point` to its own medoid and to the next nearest ones."""
    clusters, texts = measure_point(result, clustering, point)
    ends = coordinates[[clustering.medoids[cluster] for cluster in clusters]]
    starts = np.broadcast_to(coordinates[point], ends.shape)
    midpoints = (starts + ends) / 2
    yield Segments(starts[1:], ends[1:], LineStyle.GUIDE)
    yield Segments(starts[:1], ends[:1], LineStyle.CHAIN, clusters[0])
    yield Labels(midpoints[:1], texts[:1], LabelStyle.BADGE)
    yield Labels(midpoints[1:], texts[1:], LabelStyle.MUTED_BADGE)


def _draw_highlights(
    step: Step, after: Clustering, changed: Ints, coordinates: Floats, opacity: float
) -> Iterator[Mark]:
    """Yield rings on the `changed` points, and a callout on the first ties."""
    if len(changed) <= MAX_RINGS and step.phase in (MedoidPhase.SWAP, MedoidPhase.ASSIGN):
        yield Markers(
            coordinates[changed],
            MarkerStyle.CHANGED,
            opacity=opacity * (1 if len(changed) <= MAX_OPAQUE_RINGS else 0.4),
        )
    if len(tied := coordinates[after.tied_indices[:MAX_CALLOUTS]]) and step.phase is not MedoidPhase.STOP:
        yield Labels(tied, (gettext("tie"),) * len(tied), LabelStyle.CALLOUT, 0, (0, -1), opacity)


def _draw_base_scene(result: KMedoidsResult, view: View) -> Scene:
    """The extent grows downwards, so that a caption does not cover a medoid on the lowest point."""
    scene = draw_unlabeled_points(result.points, result.space, result.space.values[:1], view)
    margin = CAPTION_MARGIN * max(scene.extent.height, scene.extent.width / 2) if scene.caption else 0.0
    return replace(scene, extent=replace(scene.extent, bottom=scene.extent.bottom - margin))


class KMedoidsScenes:
    def __init__(self, result: KMedoidsResult) -> None:
        self._result, self._cache_key = result, object()
        self._get_base_scene = cache_by_projection(partial(_draw_base_scene, result))

    def draw_points(self, step: Step, view: View) -> Scene:
        text = gettext("Unassigned · {count}", count=len(self._result.points))
        return replace(self._get_base_scene(view), legend=(LegendEntry(text, MarkerStyle.POINT),))

    def draw_clusters(self, step: Step, view: View) -> Scene:
        """New medoids appear and replaced ones glide. Then the points take their new colours."""
        result, base = self._result, self._get_base_scene(view)
        before, after = (state.clustering for state in result.states[step.number - 1 : step.number + 1])
        coordinates, old_count = base.coordinates, len(before.medoids)
        motion, crossfade = ease_progress(step.progress, 0, 0.7), ease_progress(step.progress, 0.5, 1)
        origins, targets = coordinates[list(before.medoids)], coordinates[list(after.medoids)]
        moved = np.flatnonzero(np.not_equal(before.medoids, after.medoids[:old_count]))
        sites, is_moving = targets.copy(), len(moved) > 0 and motion < 1
        sites[moved] = origins[moved] * (1 - motion) + targets[moved] * motion
        changed = np.flatnonzero(before.labels != after.labels)

        def cache_layer(name: str, count: int, build: Callable[[], Markers | Segments], opacity: float) -> list[Mark]:
            return [*cache_mark((self._cache_key, step.number, view.projection_key, name), count, build, opacity)]

        def draw_members(clustering: Clustering, indices: Ints) -> Markers:
            if not clustering.medoids:
                return Markers(coordinates[indices], MarkerStyle.POINT)
            return Markers(coordinates[indices], MarkerStyle.MEMBER, clustering.labels[indices])

        def draw_links(clustering: Clustering) -> Segments:
            labels = clustering.labels[sample := marks.sample_lines(len(coordinates))]
            return Segments(coordinates[sample], sites[labels], LineStyle.LINK, labels)

        count, link_opacity = len(coordinates), 1.0 if len(coordinates) <= MAX_RINGS else 0.5
        background = self._draw_regions(origins, sites, crossfade)
        for name, clustering, opacity in (("old links", before, 1 - crossfade), ("links", after, crossfade)):
            if clustering.medoids and opacity:  # moving links change in every frame, so they are not cached
                background += cache_layer(
                    name, 1 if is_moving else count, partial(draw_links, clustering), link_opacity * opacity
                )
        points = (
            *cache_layer(
                "same", count - len(changed), lambda: draw_members(after, np.delete(np.arange(count), changed)), 1
            ),
            *cache_layer("old", len(changed), partial(draw_members, before, changed), 1 - crossfade),
            *cache_layer("new", len(changed), partial(draw_members, after, changed), crossfade),
        )
        foreground = [*_draw_highlights(step, after, changed, coordinates, crossfade)]
        if len(moved):
            foreground += (
                Segments(origins[moved], sites[moved], LineStyle.TRAIL),
                Markers(origins[moved], MarkerStyle.FOCUS, opacity=motion),
            )
        if view.explained_point is not None:
            foreground += draw_distances(result, after, view.explained_point, coordinates)
        foreground.append(draw_medoids(sites[:old_count]))
        if len(sites) > old_count:
            groups = np.arange(old_count, len(sites))
            foreground.append(Markers(sites[old_count:], MarkerStyle.CENTROID, groups, 2 - motion, motion))
        return replace(
            base,
            background=tuple(background),
            points=points,
            foreground=tuple(foreground),
            legend=build_cluster_legend(after.sizes),
            handles=self._build_handles(after.medoids, coordinates) if step.number >= result.start_step else (),
        )

    def _draw_regions(self, origins: Floats, sites: Floats, crossfade: float) -> list[Mark]:
        """Regions are drawn only where the canvas shows the true distances."""
        if (metric := self._result.distances.planar_metric) is None:
            return []
        layers = ((origins, 1 - crossfade), (sites, crossfade)) if len(sites) > len(origins) else ((sites, 1.0),)
        return [marks.VoronoiRegions(shown, metric, opacity) for shown, opacity in layers if len(shown) and opacity]

    def _build_handles(self, medoids: tuple[int, ...], coordinates: Floats) -> tuple[Handle, ...]:
        def snap_medoid(cluster: int, pointer: Floats) -> ParameterChange:
            offsets = Metric.EUCLIDEAN.compute_norm(coordinates - pointer)
            offsets[[*medoids[:cluster], *medoids[cluster + 1 :]]] = np.inf
            return replace_medoid(self._result.points, medoids, cluster, int(offsets.argmin()))

        return tuple(
            Handle(
                coordinates[medoid],
                partial(snap_medoid, cluster),
                gettext("Drag medoid {n} to another point", n=cluster + 1),
            )
            for cluster, medoid in enumerate(medoids)
        )
