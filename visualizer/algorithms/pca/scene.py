"""The two-dimensional scene: the points, the extent, the axis titles and the reconstructed image."""

from dataclasses import replace

import numpy as np

from visualizer.algorithms.pca import layers
from visualizer.algorithms.pca.animation import AnimationState
from visualizer.algorithms.pca.formatting import format_component, format_variance_ratio
from visualizer.algorithms.pca.schedule import PhaseName
from visualizer.core.arrays import Floats
from visualizer.core.formatting import MINUS
from visualizer.core.messages import gettext, pgettext
from visualizer.model.animation import ease_progress
from visualizer.model.marks import AreaStyle, Bars, CachedLayer, Labels, LabelStyle, Mark, Markers, MarkerStyle
from visualizer.model.projection import build_base_scene
from visualizer.model.scene import Box, LegendEntry, Scene

MAX_UNCACHED_POINTS = 3000
MAX_TRANSLATION = 1.25
"""How far the points move on the canvas during centring, relative to their extent. The camera does the rest."""
SWEEP_EXTENT_SCALE = np.array([layers.HANDLE_DISTANCE, 0.94])
"""In x the extent includes the handle. In y a projection may enter the canvas padding."""
IMAGE_SIZE = 0.38
"""The longer side of an image, relative to the extent of the points."""
GRAY_LEVELS = 16
MIN_PIXEL_OPACITY = 0.06
"""The opacity of a pixel of value 0, which makes the outline of the image visible."""


def draw_scene(state: AnimationState) -> Scene:
    base = build_base_scene(state.pca.space, state.feature_view)
    scene = replace(
        base,
        points=(_draw_points(state),),
        coordinates=state.coordinates,
        legend=(LegendEntry(gettext("Point"), MarkerStyle.POINT),),
        extent=_compute_extent(state, base.extent),
        axis_titles=_get_axis_titles(state, base.axis_titles),
        follows_columns=base.follows_columns and state.progress[PhaseName.ROTATE] < 1,
        follows_components=False,
        caption=format_variance_caption(state, state.visible_variance)
        if state.progress[PhaseName.TILT]
        else base.caption,
    )
    scene = _set_inverse_projection(scene, state)
    for add_layer in (layers.add_covariance, layers.add_loadings, layers.add_residuals, layers.add_components):
        scene = add_layer(scene, state)
    return layers.add_axis(_add_reconstructed_image(layers.add_mean(scene, state), state), state)


def format_variance_caption(state: AnimationState, undropped_variance: float) -> str:
    percent = format_variance_ratio(
        state.pca, state.pca.eigenvalues[0] if state.drop_progress == 1 else undropped_variance
    )
    return gettext(
        "This view shows {percent} of the variance of all {count} features.", percent=percent, count=state.pca.dimension
    )


def get_component_titles(state: AnimationState) -> tuple[str, str]:
    return format_component(0), gettext("PC2 (dropped)") if state.drop_progress else format_component(1)


def compute_centering_bounds(state: AnimationState, corners: Floats, mean: Floats, size: float) -> list[Floats]:
    """Return `corners` at both ends of the centring, so that the camera is still and the points visibly move."""
    max_length, centered = MAX_TRANSLATION * size, state.progress[PhaseName.CENTER]
    translation = mean * (max_length / max(max_length, float(np.abs(mean).max())))
    translation *= state.progress[PhaseName.MEAN] - state.progress[PhaseName.COVARIANCE]
    return [corners + translation * centered, corners - translation * (1 - centered)]


def _draw_points(state: AnimationState) -> Mark:
    markers = Markers(state.coordinates, MarkerStyle.POINT)
    moving_phases = (PhaseName.CENTER, PhaseName.TILT, PhaseName.ROTATE, PhaseName.REFLECT)
    motion = (*(state.progress[name] for name in moving_phases), state.drop_progress)
    # A cached layer is redrawn whenever the camera moves, which costs more than a few thousand markers.
    is_camera_still = state.step.phase in (PhaseName.SWEEP, PhaseName.FURTHER)
    is_cheap = len(state.coordinates) <= MAX_UNCACHED_POINTS and not is_camera_still
    if state.position % 1 and (is_cheap or any(0 < alpha < 1 for alpha in motion)):
        return markers
    return CachedLayer((state.pca.cache_key, "points", state.view.columns, motion), lambda: (markers,))


def _compute_extent(state: AnimationState, base: Box) -> Box:
    """Return the box around the points and the layers. The layers grow from inside it, so it is continuous."""
    rotated = max(state.get_entry_progress(PhaseName.TILT), state.progress[PhaseName.ROTATE])
    corners = np.array([[base.left, base.bottom], [base.right, base.top]])
    corners = (corners - state.initial_mean * state.progress[PhaseName.CENTER]) * (1 - rotated)
    included = compute_centering_bounds(state, corners, state.initial_mean, max(base.width, base.height))
    if rotated:
        included += [state.undropped_coordinates.min(axis=0), state.undropped_coordinates.max(axis=0)]
    if state.progress[PhaseName.COVARIANCE]:
        tips = np.vstack([layers.get_component_tips(state), layers.get_std_bar_end(state)])
        included += [tips, -tips]
    if opacity := layers.get_loading_opacity(state):
        included.append(layers.get_loading_tips(state)[1] * opacity)
    if alpha := state.get_entry_progress(PhaseName.SWEEP):
        bounds = state.pca.space.get_cached("PCA sweep bounds", lambda: _compute_sweep_bounds(state.pca.centered))
        included.append(bounds * SWEEP_EXTENT_SCALE * (alpha - rotated))
    return Box.from_coordinates(np.vstack(included))


def _compute_sweep_bounds(centered: Floats) -> Floats:
    """Return the bounds of all projections. Each lies on the circle whose diameter joins its point to the mean."""
    distances = np.linalg.norm(centered.T, axis=0)
    return np.array([(centered.T - distances).min(axis=1) / 2, (centered.T + distances).max(axis=1) / 2])


def _get_axis_titles(state: AnimationState, feature_titles: tuple[str, str]) -> tuple[str, str]:
    if state.progress[PhaseName.ROTATE]:
        rotated, reflected = state.alignment_progress
        if rotated < 1:
            return "", ""
        if reflected < 1:
            return format_component(0), "" if reflected else MINUS + format_component(1)
        return get_component_titles(state)
    if state.progress[PhaseName.TILT]:
        return gettext("A linear combination of the features"), gettext("An orthogonal combination")
    if state.progress[PhaseName.CENTER] and not state.pca.space.standardized:
        x_title, y_title = (title and gettext("{feature} − mean", feature=title) for title in feature_titles)
        return (x_title, y_title) if state.progress[PhaseName.CENTER] == 1 else ("", "")
    return feature_titles


def _set_inverse_projection(scene: Scene, state: AnimationState) -> Scene:
    if scene.to_data is None:
        return scene
    if state.drop_progress:
        reason = gettext(
            "PC2 has been dropped, so many points have the same position here. Step back to add or move points."
        )
    elif 0 < state.progress[PhaseName.REFLECT] < 1:
        reason = gettext("The points are being reflected. Finish the step first.")
    else:
        return replace(scene, to_data=state.convert_to_data) if state.progress[PhaseName.CENTER] else scene
    return replace(scene, to_data=None, lock_reason=reason)


def _add_reconstructed_image(scene: Scene, state: AnimationState) -> Scene:
    """If the points are images, add one point's original, reconstruction and error at the last step."""
    pca, points, extent, alpha = state.pca, state.pca.points, scene.extent, state.progress[PhaseName.KEEP]
    if not (alpha and (shape := points.image_shape)):
        return scene
    point, opacity = state.view.selection[0] if state.view.selection else 0, ease_progress(alpha, 0.6, 1)
    size = IMAGE_SIZE * max(extent.width, extent.height)
    pixel_size, gap = size / max(shape), size / 8
    width, height = shape[1] * pixel_size, shape[0] * pixel_size
    left, middle = extent.right + 2 * gap, extent.center[1]
    right, top = left + width + 2 * gap, middle + height + gap
    top_left_corners = np.array([[left, top], [right, top], [right, middle - 2 * gap]])

    def draw_pixels() -> tuple[Mark, ...]:
        original = points.to_image(points.values[point])
        reconstruction = points.to_image(pca.space.to_file_units(pca.reconstruct_point(point)))
        images = (original, reconstruction, np.abs(original - reconstruction))
        styles, marks = (AreaStyle.EXPLAINED, AreaStyle.EXPLAINED, AreaStyle.RESIDUAL), []
        for image, style, corner in zip(images, styles, top_left_corners, strict=True):
            levels = np.rint(image * GRAY_LEVELS)
            for level in np.unique(levels):
                rows, columns = np.nonzero(levels == level)
                lows = corner + pixel_size * np.column_stack([columns, -1 - rows])
                pixel_opacity = MIN_PIXEL_OPACITY + (1 - MIN_PIXEL_OPACITY) * level / GRAY_LEVELS
                marks.append(Bars(lows, lows + 0.95 * pixel_size, style, opacity=pixel_opacity))
        return tuple(marks)

    name = gettext("Point {name}", name=points.get_name(point))
    titles = (pgettext("image", "Original"), pgettext("image", "Reconstruction"), pgettext("image", "Error"))
    top_centers = top_left_corners + np.array([width / 2, 0])
    marks = (
        Markers(scene.coordinates[[point]], MarkerStyle.FOCUS, opacity=opacity),
        Labels(scene.coordinates[[point]], (name,), LabelStyle.BADGE, opacity=opacity),
        CachedLayer((pca.cache_key, "images", point, extent), draw_pixels, opacity),
        Labels(top_centers, titles, LabelStyle.NOTE, preferred_direction=(0, 1), opacity=opacity),
    )
    half_height = max(height + 4 * gap, extent.height / 2)
    enlarged = Box(extent.left, middle - half_height, right + width, middle + half_height)
    scene = replace(scene, extent=extent.interpolate_to(enlarged, ease_progress(alpha, 0, 0.6)))
    return layers.add_marks(scene, (), marks)
