"""The scene of each phase of K-means."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from visualizer.algorithms.common.prototypes.placement import (
    FIRST_ITERATION_STEP,
    INITIALIZATION_STEP,
    PrototypeEditor,
    draw_unlabeled_points,
)
from visualizer.algorithms.common.scene import build_cluster_legend, cache_by_projection, cache_mark
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.kmeans.algorithm import UNASSIGNED, KMeansResult
from visualizer.core.arrays import Floats, Ints
from visualizer.core.messages import gettext, join_sentences
from visualizer.model.animation import ease_progress
from visualizer.model.frame import View
from visualizer.model.marks import (
    Labels,
    LabelStyle,
    LineStyle,
    Mark,
    Markers,
    MarkerStyle,
    Segments,
    VoronoiRegions,
    sample_lines,
)
from visualizer.model.projection import project_rows
from visualizer.model.scene import LegendEntry, Scene, take_rows

MIN_WAYPOINT_SPACING = 0.05
"""A fraction of the scene's extent. Closer waypoints would overlap."""
MAX_EXPLAINED_CENTROIDS = 4
MAX_OPAQUE_RINGS = 150
MAX_POINTS_ABOVE_TRAILS = 50


def get_ring_opacity(ring_count: int) -> float:
    """Many rings merge into a band, which must not hide the colours under it."""
    return 1.0 if ring_count <= MAX_OPAQUE_RINGS else 0.35


class KMeansScenes:
    def __init__(self, result: KMeansResult, editor: PrototypeEditor) -> None:
        self._result, self._editor, self._cache_key = result, editor, object()
        initial = result.centroid_history[0]
        self._get_base_scene = cache_by_projection(partial(draw_unlabeled_points, result.points, result.space, initial))

    def draw_points(self, step: Step, view: View) -> Scene:
        text = gettext("Unassigned · {count}", count=len(self._result.points))
        return replace(self._get_base_scene(view), legend=(LegendEntry(text, MarkerStyle.POINT),))

    def draw_initialization(self, step: Step, view: View) -> Scene:
        """New centroids shrink to their size as they fade in, and initial labels fade in with them."""
        scene, initial, alpha = self.draw_points(step, view), self._result.initialization, ease_progress(step.progress)
        centroids = self._result.centroid_history[0][: initial.count_placed(step.index)]
        builder = self._make_builder(view, centroids, iteration=0, update_count=0)
        if (labels := initial.labels) is not None and initial.sizes is not None:
            fading = [replace(mark, opacity=1 - alpha) for mark in scene.points if alpha < 1]
            members = builder.cache_mark("labels", len(labels), lambda: builder.draw_members(labels), alpha)
            scene = replace(scene, points=(*fading, *members), legend=build_cluster_legend(initial.sizes))
        sites, groups, old_count = builder.sites, np.arange(len(centroids)), step.index
        old = Markers(sites[:old_count], MarkerStyle.CENTROID, groups[:old_count])
        new = Markers(sites[old_count:], MarkerStyle.CENTROID, groups[old_count:], scale=2 - alpha, opacity=alpha)
        is_complete = len(centroids) == initial.k
        handles = self._editor.build_handles(centroids, view, INITIALIZATION_STEP) if is_complete else ()
        return replace(scene, foreground=(old, new) if old_count else (new,), handles=handles)

    def draw_assignment(self, step: Step, view: View) -> Scene:
        iteration, progress = step.index + 1, step.progress
        builder = self._make_builder(view, self._result.centroid_history[step.index], iteration, step.index)
        if iteration == 1:
            regions = builder.draw_regions(iteration, opacity=ease_progress(progress, 0, 0.5))
        else:
            regions = builder.draw_regions(iteration if progress >= 0.5 else iteration - 1)
        callouts = builder.draw_callouts(ease_progress(progress, 0.5, 1))
        return builder.build_scene(regions, ease_progress(progress, 0.3, 1), ease_progress(progress, 0, 0.6), callouts)

    def draw_update(self, step: Step, view: View) -> Scene:
        """Clusters keep their old numbers until the animation ends, if the update removes a centroid."""
        iteration, is_moving, update = step.index + 1, step.progress < 1, self._result.updates[step.index]
        centroids = update.centroids
        if is_moving:
            centroids, kept = self._result.centroid_history[step.index].copy(), update.previous_indices
            centroids[kept] += ease_progress(step.progress) * (update.centroids - centroids[kept])
        builder = self._make_builder(view, centroids, iteration, iteration, bool(update.removed) and not is_moving)
        highlight_opacity = 1 - ease_progress(step.progress, 0, 0.4)
        return builder.build_scene(builder.draw_regions(iteration, is_moving=is_moving), 1.0, highlight_opacity)

    def _make_builder(
        self, view: View, centroids: Floats, iteration: int, update_count: int, is_renumbered: bool = False
    ) -> _SceneBuilder:
        base, sites = self._get_base_scene(view), project_rows(self._result.space, centroids, view)
        key = self._cache_key, iteration, is_renumbered, view.projection_key
        state = iteration, update_count, is_renumbered, centroids, sites
        return _SceneBuilder(self._result, self._editor, view, base, key, *state)


@dataclass(frozen=True, eq=False)
class _SceneBuilder:
    """The marks of one frame."""

    result: KMeansResult
    editor: PrototypeEditor
    view: View
    base: Scene
    cache_key: Hashable
    iteration: int
    update_count: int
    is_renumbered: bool
    """Whether the clusters have the numbers that they get from this iteration's update."""
    centroids: Floats
    sites: Floats
    """The canvas coordinates of `centroids`."""

    def build_scene(
        self, regions: Iterable[Mark], crossfade: float, highlight_opacity: float, callouts: Iterable[Mark] = ()
    ) -> Scene:
        """The points that changed cluster are `crossfade` of the way to their new colour."""
        background = [*regions, *self._draw_links(highlight_opacity)]
        foreground = [*self._draw_rings(highlight_opacity)]
        # A trail would hide one of a few points, and would be invisible under many.
        (background if len(self.base.coordinates) <= MAX_POINTS_ABOVE_TRAILS else foreground).extend(
            self._draw_trails()
        )
        centroids = Markers(self.sites, MarkerStyle.CENTROID, np.arange(len(self.sites)))
        note = gettext("Lines join each point to its centroid.") if self.result.space.dimension > 2 else ""
        sizes = self.result.assignments[self.iteration - 1].sizes
        return replace(
            self.base,
            background=tuple(background),
            points=tuple(self._draw_assigned_points(crossfade)),
            foreground=(*foreground, *self._draw_explanation(), centroids, *callouts),
            legend=build_cluster_legend(sizes[sizes > 0] if self.is_renumbered else sizes),
            caption=join_sentences(self.base.caption, note),
            handles=self.editor.build_handles(self.centroids, self.view, FIRST_ITERATION_STEP),
        )

    def draw_regions(self, label_iteration: int, opacity: float = 1.0, is_moving: bool = False) -> Iterable[Mark]:
        """Voronoi regions would mislead above two dimensions, so lines to the centroids replace them."""
        if self.result.space.dimension <= 2:
            return (VoronoiRegions(self.sites, self.result.metric, opacity),)
        sample = sample_lines(len(self.base.coordinates))
        get_labels = self.result.get_labels if label_iteration == self.iteration else self.result.get_updated_labels
        labels = self._renumber_labels(get_labels(label_iteration)[sample])
        lines = Segments(self.base.coordinates[sample], self.sites[labels], LineStyle.LINK, labels)
        if is_moving:
            return (replace(lines, opacity=0.6 * opacity),)
        return self.cache_mark(("lines", self.update_count, label_iteration), len(labels), lambda: lines, 0.6 * opacity)

    def draw_callouts(self, opacity: float) -> Iterator[Mark]:
        assignment = self.result.assignments[self.iteration - 1]
        tied, empty = self.base.coordinates[list(assignment.tied_indices)], self.sites[assignment.sizes == 0]
        for anchors, text in ((tied, gettext("tie")), (empty, gettext("no points"))):
            if count := len(anchors):
                yield Labels(anchors, (text,) * count, LabelStyle.CALLOUT, preferred_direction=(0, -1), opacity=opacity)

    def draw_members(self, labels: Ints, indices: Ints | None = None) -> Markers:
        coordinates = self.base.coordinates if indices is None else take_rows(self.base.coordinates, indices)
        if UNASSIGNED in labels[:1]:
            return Markers(coordinates, MarkerStyle.POINT)
        return Markers(coordinates, MarkerStyle.MEMBER, self._renumber_labels(labels))

    def _renumber_labels(self, labels: Ints) -> Ints:
        return self.result.updates[self.iteration - 1].renumber_labels(labels) if self.is_renumbered else labels

    def cache_mark(
        self, name: Hashable, item_count: int, build_mark: Callable[[], Markers | Segments], opacity: float = 1.0
    ) -> Iterator[Mark]:
        """Yield a mark that is constant throughout this iteration, unless it is invisible."""
        return cache_mark((self.cache_key, name), item_count, build_mark, opacity)

    def _draw_assigned_points(self, crossfade: float) -> Iterator[Mark]:
        assignment, point_count = self.result.assignments[self.iteration - 1], len(self.base.coordinates)
        changed = assignment.changed_indices

        def draw_unchanged() -> Markers:
            indices = np.delete(np.arange(point_count), changed)
            return self.draw_members(self.result.get_labels(self.iteration)[indices], indices)

        if len(changed) < point_count:
            yield from self.cache_mark("unchanged", point_count, draw_unchanged)
        for name, labels, alpha in (
            ("old", assignment.old_labels, 1 - crossfade),
            ("new", assignment.new_labels, crossfade),
        ):
            yield from self.cache_mark(name, len(changed), partial(self.draw_members, labels, changed), alpha)

    def _draw_links(self, opacity: float) -> Iterator[Mark]:
        """Yield a line from each point that changed cluster to its new centroid."""
        if self.result.space.dimension == 2:
            assignment = self.result.assignments[self.iteration - 1]
            sample, ends = sample_lines(len(assignment.new_labels)), self.result.centroid_history[self.iteration - 1]
            indices, labels = assignment.changed_indices[sample], assignment.new_labels[sample]

            def draw_lines() -> Segments:
                return Segments(self.base.coordinates[indices], ends[labels], LineStyle.LINK, labels)

            yield from self.cache_mark("links", len(indices), draw_lines, opacity)

    def _draw_rings(self, opacity: float) -> Iterator[Mark]:
        if self.iteration > 1 or self.result.initialization.labels is not None:
            changed = self.result.assignments[self.iteration - 1].changed_indices

            def draw_rings() -> Markers:
                return Markers(take_rows(self.base.coordinates, changed), MarkerStyle.CHANGED)

            yield from self.cache_mark("rings", len(changed), draw_rings, opacity * get_ring_opacity(len(changed)))

    def _draw_trails(self) -> Iterator[Mark]:
        if not self.update_count:
            return
        k, space, extent = len(self.sites), self.result.space, self.base.extent
        numbering_count = self.iteration - 1 + self.is_renumbered
        history = self.result.get_trajectories(self.update_count, numbering_count).reshape(-1, space.dimension)
        waypoints = project_rows(space, history, self.view)
        completed = Segments(waypoints[:-k], waypoints[k:], LineStyle.TRAIL)
        yield from self.cache_mark(("trail", self.update_count), len(waypoints) - k, lambda: completed)
        yield Segments(waypoints[-k:], self.sites, LineStyle.TRAIL)
        shifts = np.vstack([waypoints[k:], self.sites]) - waypoints
        is_marked = np.hypot(*shifts.T) > MIN_WAYPOINT_SPACING * max(extent.width, extent.height)
        is_marked[:k] = True
        yield Markers(waypoints[is_marked], MarkerStyle.WAYPOINT)

    def _draw_explanation(self) -> Iterator[Mark]:
        """Yield the distances from `view.explained_point` to its nearest centroids."""
        if (point_index := self.view.explained_point) is None:
            return
        measured = self.result.measure_point(point_index, self.iteration)
        nearest = measured.ranking[:MAX_EXPLAINED_CENTROIDS]
        ends = project_rows(self.result.space, measured.centroids[nearest], self.view)
        starts = np.broadcast_to(self.base.coordinates[point_index], ends.shape)
        texts, midpoints = tuple(map(measured.format_distance, nearest)), (starts + ends) / 2
        yield Segments(starts[1:], ends[1:], LineStyle.GUIDE)
        yield Segments(starts[:1], ends[:1], LineStyle.CHAIN, self._renumber_labels(np.array(nearest[:1])))
        yield Labels(midpoints[:1], texts[:1], LabelStyle.BADGE)
        yield Labels(midpoints[1:], texts[1:], LabelStyle.MUTED_BADGE)
