"""The scene of K-means on the scores, the transition to it from PCA's, and the comparison."""

from dataclasses import replace

import numpy as np

from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.kmeans.scene import get_ring_opacity
from visualizer.algorithms.pca.algorithm import PcaResult
from visualizer.algorithms.pca_kmeans.algorithm import Comparison, PipelineResult
from visualizer.core.formatting import format_percent
from visualizer.core.messages import gettext
from visualizer.model.animation import ease_progress
from visualizer.model.frame import View
from visualizer.model.marks import CachedLayer, Mark, Markers, MarkerStyle, sample_lines
from visualizer.model.scene import Handle, LegendEntry, Scene


def get_score_view(view: View) -> View:
    """Return `view` without its choice of features, so that the scores are shown on PC1 and PC2."""
    return View(selection=view.selection, shows_explanation=view.shows_explanation, options=view.options)


def draw_clustering(result: PipelineResult, position: float, view: View) -> Scene:
    """Return K-means' scene at its own `position`, on PC1 and PC2 for any `view.columns`."""
    scene, pca = result.clustering.get_scene(position, get_score_view(view)), result.reduction.result
    on_click = scene.on_click

    def shift_handle(handle: Handle) -> Handle:
        return replace(handle, on_drag=lambda coordinates: result.shift_change(handle.on_drag(coordinates)))

    scene = replace(
        scene,
        axis_titles=("PC1", "PC2" if pca.kept_count > 1 else gettext("PC2 (dropped)") if pca.dimension > 1 else ""),
        number_line=pca.dimension == 1,
        caption=_get_caption(pca),
        follows_columns=False,
        follows_components=False,
        handles=tuple(map(shift_handle, scene.handles)),
        on_click=on_click and (lambda coordinates: result.shift_change(on_click(coordinates))),
    )
    if pca.kept_count == pca.dimension <= 2:
        return scene
    reason = gettext("Many points have the same scores here, because some components are not shown.")
    return replace(scene, to_data=None, lock_reason=reason)


def _get_caption(pca: PcaResult) -> str:
    if pca.kept_count > 2:
        return gettext("Showing 2 of the {count} components that K-means uses.", count=pca.kept_count)
    if pca.kept_count == pca.dimension:
        return ""
    percent = format_percent(pca.get_cumulative_ratio(pca.kept_count), 2)
    if pca.kept_count == 1:
        return gettext("K-means uses PC1, which explains {percent} of the variance.", percent=percent)
    return gettext("K-means uses PC1 and PC2, which explain {percent} of the variance.", percent=percent)


def draw_transition(result: PipelineResult, step: Step, view: View) -> Scene:
    """PCA's marks fade out, and the extent changes. The points move only if the user has rotated the view."""
    end, alpha = draw_clustering(result, 0, view), ease_progress(step.progress)
    if step.progress == 1:
        return end
    start = result.reduction.get_scene(result.reduction.last_step, view)

    def fade_marks(marks: tuple[Mark, ...], opacity: float) -> tuple[Mark, ...]:
        return tuple(replace(mark, opacity=mark.opacity * opacity) for mark in marks)

    scene = replace(
        start if alpha < 0.5 else end,
        background=fade_marks(start.background, 1 - alpha) + fade_marks(end.background, alpha),
        foreground=fade_marks(start.foreground, 1 - alpha) + fade_marks(end.foreground, alpha),
        extent=start.extent.interpolate_to(end.extent, alpha),
        grid_opacity=start.grid_opacity + alpha * (end.grid_opacity - start.grid_opacity),
        handles=(),
    )
    sample = sample_lines(len(end.coordinates))
    if np.allclose(start.coordinates[sample], end.coordinates[sample], atol=1e-6 * end.extent.width):
        return scene
    coordinates = start.coordinates + alpha * (end.coordinates - start.coordinates)
    return replace(scene, points=(Markers(coordinates, MarkerStyle.POINT),), coordinates=coordinates, to_data=None)


def draw_comparison(result: PipelineResult, comparison: Comparison, step: Step, view: View) -> Scene:
    scene, indices = draw_clustering(result, result.clustering.last_step, view), comparison.matching.differing_indices
    if not len(indices):
        return scene
    rings = CachedLayer(
        (result.clustering.cache_key, "differing"),
        lambda: (Markers(scene.coordinates[indices], MarkerStyle.CHANGED),),
        ease_progress(step.progress) * get_ring_opacity(len(indices)),
    )
    entry = LegendEntry(gettext("Differs without PCA · {count}", count=len(indices)), MarkerStyle.CHANGED)
    return replace(scene, foreground=(rings, *scene.foreground), legend=(entry, *scene.legend))
