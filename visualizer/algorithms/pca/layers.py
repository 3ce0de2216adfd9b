"""The layers of the scene: the mean, the covariance, the axis, the components, the loadings and the residuals.

Each fades in and out with the phases that it belongs to.
"""

import math
from dataclasses import replace

import numpy as np

from visualizer.algorithms.pca.algorithm import make_unit_vector
from visualizer.algorithms.pca.animation import AnimationState
from visualizer.algorithms.pca.formatting import (
    count_mean_digits,
    format_angle,
    format_component,
    format_variance_ratio,
    truncate_name,
)
from visualizer.algorithms.pca.schedule import PhaseName
from visualizer.core.arrays import Floats, Ints
from visualizer.core.formatting import format_coordinates
from visualizer.core.messages import gettext, join_sentences, pgettext
from visualizer.model.animation import ease_progress
from visualizer.model.marks import (
    FAINT_POINT,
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
    sample_lines,
)
from visualizer.model.overlays import MAX_NAMED_POINTS
from visualizer.model.parameters import ParameterChange
from visualizer.model.scene import Handle, LegendEntry, Scene

ARROW_LENGTH_IN_STDS = 3
MAX_RECTANGLES = 200
MAX_LOADING_ARROWS = 6
HANDLE_DISTANCE = 1.06
"""The distance of the axis handle from the mean, relative to that of the farthest point."""


def add_marks(
    scene: Scene, background: tuple[Mark, ...] = (), foreground: tuple[Mark, ...] = (), *legend: LegendEntry
) -> Scene:
    return replace(
        scene,
        background=scene.background + background,
        foreground=scene.foreground + foreground,
        legend=scene.legend + legend,
    )


def make_label(
    coordinates: Floats, text: str, style: LabelStyle, side: tuple[float, float], opacity: float = 1.0
) -> Labels:
    """Return one label at the point `coordinates`, preferably in the direction `side`."""
    return Labels(coordinates.reshape(1, 2), (text,), style, preferred_direction=side, opacity=opacity)


def build_projection_legend() -> tuple[LegendEntry, LegendEntry]:
    projection = LegendEntry(gettext("Projection"), MarkerStyle.PROJECTION)
    return projection, LegendEntry(gettext("Reconstruction error"), LineStyle.RESIDUAL)


def get_opacity_until_covariance(state: AnimationState, name: PhaseName) -> float:
    """Return the opacity of a layer that fades in with phase `name`, and out after the covariance."""
    covariance_step = state.schedule.find_step(PhaseName.COVARIANCE)
    return state.progress[name] - ease_progress(state.position, covariance_step, covariance_step + 1)


def add_mean_marker(scene: Scene, state: AnimationState, start: Floats, current: Floats, values: Floats) -> Scene:
    """Add the mean at `current`, labelled with `values`, and its trail from `start`."""
    opacity, remaining = get_opacity_until_covariance(state, PhaseName.MEAN), 1 - state.progress[PhaseName.COVARIANCE]
    if (trail_opacity := state.progress[PhaseName.CENTER] * remaining) and start.any():
        trail = Segments(start[None], current[None], LineStyle.TRAIL, opacity=trail_opacity)
        scene = add_marks(scene, (trail, Markers(start[None], MarkerStyle.WAYPOINT, opacity=trail_opacity)))
    text = gettext("mean {coordinates}", coordinates=format_coordinates(values, count_mean_digits(state.pca)))
    marker = Markers(current[None], MarkerStyle.MEAN, opacity=opacity)
    label = make_label(current, text, LabelStyle.BADGE, (1, -1), opacity * remaining)
    return add_marks(scene, (), (marker, label), LegendEntry(pgettext("average", "Mean"), MarkerStyle.MEAN))


def add_mean(scene: Scene, state: AnimationState) -> Scene:
    """Add the coordinate axes, and the mean that moves to their origin."""
    if not (opacity := get_opacity_until_covariance(state, PhaseName.MEAN)):
        return scene
    ends, mean = np.eye(2)[scene.number_line :] * state.pca.radius, state.current_mean
    scene = add_marks(scene, (Segments(-ends, ends, LineStyle.GUIDE, opacity=opacity, infinite=True),))
    return add_mean_marker(scene, state, state.initial_mean, mean, mean[: 2 - scene.number_line])


def get_std_bar_end(state: AnimationState) -> Floats:
    """Return the end of the standard deviation's bar, which replaces the covariance in one dimension."""
    length = state.pca.component_stds[0] * state.progress[PhaseName.COVARIANCE] if state.pca.dimension == 1 else 0.0
    return np.array([[length, 0.0]])


def add_covariance(scene: Scene, state: AnimationState) -> Scene:
    """Add a rectangle from the mean to each point. The covariance is the average of their signed areas."""
    if not (opacity := get_opacity_until_covariance(state, PhaseName.COVARIANCE)):
        return scene
    if scene.number_line:
        bar = Segments(-get_std_bar_end(state), get_std_bar_end(state), LineStyle.COMPONENT, opacity=opacity)
        return add_marks(scene, (bar,), (), LegendEntry(gettext("±1 standard deviation"), LineStyle.COMPONENT))
    total = len(state.pca.points)
    corners = state.undropped_coordinates[:: math.ceil(total / MAX_RECTANGLES)] * state.progress[PhaseName.COVARIANCE]
    is_positive = np.sign(corners).prod(axis=1) > 0
    opacity *= min(0.25, 0.55 / len(corners) ** 0.5)
    if len(corners) < total:
        note = gettext("Rectangles are drawn for {count} of the {total} points.", count=len(corners), total=total)
        scene = replace(scene, caption=join_sentences(scene.caption, note))
    for rows, style, text in (
        (is_positive, AreaStyle.EXPLAINED, gettext("Increases the covariance")),
        (~is_positive, AreaStyle.RESIDUAL, gettext("Decreases the covariance")),
    ):
        rectangles = Bars(np.minimum(corners[rows], 0), np.maximum(corners[rows], 0), style, opacity=opacity)
        scene = add_marks(scene, (rectangles,), (), LegendEntry(text, style))
    return scene


def add_axis(scene: Scene, state: AnimationState) -> Scene:
    """Add the rotating axis of two dimensions, with the projections on it and its drag handle."""
    pca, mean, is_dragged = state.pca, state.current_mean, state.dragged_angle is not None
    alpha = 1.0 if is_dragged else state.get_entry_progress(PhaseName.SWEEP)
    if not (opacity := 1.0 if is_dragged else alpha * (1 - state.progress[PhaseName.SECOND])):
        return scene
    angle, matrix, extent = state.axis_angle, state.projection_matrix, scene.extent
    axis = make_unit_vector(angle)
    direction = axis @ matrix
    projections = ((np.outer(direction, axis) * alpha + matrix.T * (1 - alpha)) @ pca.centered.T).T
    projections += mean

    # The handle stays inside the extent.
    edges = np.where(direction > 0, (extent.right, extent.top), (extent.left, extent.bottom))
    limits = np.abs(edges - mean)[direction != 0] / np.abs(direction[direction != 0])
    handle = mean + direction * limits.min(initial=HANDLE_DISTANCE * pca.radius)

    def set_angle(pointer: Floats) -> ParameterChange:
        x, y = matrix @ (pointer - mean)
        return ParameterChange({"angle": float(round(math.degrees(math.atan2(y, x))) % 180)})

    percent = format_variance_ratio(pca, pca.split_variance_at(angle)[0], 0)
    text = gettext("{angle} explains {percent}", angle=format_angle(angle), percent=percent)
    label_opacity = opacity if is_dragged else opacity * (1 - state.progress[PhaseName.FIRST])
    sample = sample_lines(len(projections))
    residuals = Segments(state.undropped_coordinates[sample], projections[sample], LineStyle.RESIDUAL, opacity=opacity)
    line = Segments(mean[None], handle[None], LineStyle.AXIS, opacity=opacity, infinite=True)
    return replace(
        scene,
        background=(*scene.background, residuals, line),
        foreground=(
            Markers(projections, MarkerStyle.PROJECTION, opacity=opacity),
            *scene.foreground,
            Markers(handle[None], MarkerStyle.HANDLE, opacity=opacity),
            make_label(handle, text, LabelStyle.BADGE, (direction[1], -direction[0]), label_opacity),
        ),
        legend=(scene.legend[0], *build_projection_legend(), *scene.legend[1:]),
        handles=(Handle(handle, set_angle, gettext("Drag to rotate the axis")),),
    )


def _get_arrow_progress(state: AnimationState) -> Floats:
    """Return the drawn fraction of PC1 and of PC2. From PC3 on, only the loadings remain."""
    if state.pca.dimension == 1:
        return np.array([state.progress[PhaseName.KEEP]])
    first, second = state.progress[PhaseName.FIRST], state.progress[PhaseName.SECOND] * (1 - state.drop_progress)
    return np.array([first, second]) * (1 - state.get_entry_progress(PhaseName.FURTHER))


def get_component_tips(state: AnimationState) -> Floats:
    lengths: Floats = ARROW_LENGTH_IN_STDS * state.pca.component_stds[:2] * _get_arrow_progress(state)
    return state.project_vectors(state.pca.components[:2]) * lengths[:, None]


def add_components(scene: Scene, state: AnimationState) -> Scene:
    pca, opacities = state.pca, _get_arrow_progress(state)
    if not opacities.any():
        return scene
    arrows: tuple[Mark, ...] = ()
    labels: tuple[Mark, ...] = ()
    for index, tip in enumerate(get_component_tips(state)[: np.count_nonzero(opacities)]):
        text = format_component(index)
        if pca.dimension == 2 and not state.progress[PhaseName.ROTATE]:
            variance, std = pca.eigenvalues[index], pca.component_stds[index]
            text = gettext("{name}: variance {variance}, SD {std}", name=text, variance=variance, std=std)
        side = (1.0 if tip[0] >= 0 else -1.0, 1.0 if tip[1] >= 0 else -1.0)
        arrows += (Segments(-tip[None], tip[None], LineStyle.COMPONENT, opacity=opacities[index], arrow=True),)
        labels += (make_label(tip, text, LabelStyle.BADGE, side, opacities[index]),)
    entry = LegendEntry(gettext("Principal component"), LineStyle.COMPONENT)
    # Many points would hide the arrows, whereas the arrows would hide a few points, or collinear points.
    if len(pca.points) > MAX_NAMED_POINTS and not state.drop_progress and not scene.number_line:
        return add_marks(scene, (), arrows + labels, entry)
    return add_marks(scene, arrows, labels, entry)


def get_loading_opacity(state: AnimationState) -> float:
    """Return the opacity of the loadings, which fade when PC2 is dropped or the reconstructed image appears."""
    faded = state.progress[PhaseName.KEEP] if state.pca.points.image_shape else state.drop_progress
    return state.get_entry_progress(PhaseName.TILT) * (1 - faded)


def get_loading_tips(state: AnimationState) -> tuple[Ints, Floats]:
    """Return the features with the largest loadings on PC1 and PC2, and their arrows, scaled to the points."""
    norms = np.linalg.norm(state.pca.components[:2], axis=0)
    features = np.argsort(-norms, kind="stable")[:MAX_LOADING_ARROWS]
    features = features[norms[features] > 0.1 * norms.max()]
    tips = state.projection_matrix[features]
    max_norm = max(norms.max(), np.linalg.norm(tips, axis=1).max())
    return features, tips * (1.6 * np.linalg.norm(state.pca.component_stds[:2]) / max_norm)


def add_loadings(scene: Scene, state: AnimationState) -> Scene:
    """Add the feature axes, which rotate with the view until they show the loadings on PC1 and PC2."""
    if not (opacity := get_loading_opacity(state)):
        return scene
    names, (features, tips) = state.pca.space.columns, get_loading_tips(state)
    arrows = Segments(np.zeros_like(tips), tips, LineStyle.CURVE, opacity=opacity, arrow=True)
    labels = (
        make_label(tip, truncate_name(names[feature]), LabelStyle.NOTE, (tip[0], tip[1]), opacity)
        for feature, tip in zip(features, tips, strict=True)
    )
    text = gettext("Loadings")
    if len(features) < len(names):
        text = gettext("Loadings, the largest {count} of {total}", count=len(features), total=len(names))
    return add_marks(scene, (), (arrows, *labels), LegendEntry(text, LineStyle.CURVE))


def add_residuals(scene: Scene, state: AnimationState) -> Scene:
    """Add the residuals of dropping PC2 or, if the residuals are out of view, mark the largest one."""
    pca, opacity = state.pca, state.progress[PhaseName.KEEP]
    if state.drop_progress:
        undropped, sample = state.undropped_coordinates, sample_lines(len(pca.points))
        residuals = Segments(undropped[sample], state.coordinates[sample], LineStyle.RESIDUAL)
        originals = CachedLayer((pca.cache_key, "undropped"), lambda: (Markers(undropped, FAINT_POINT),), opacity)
        entry = LegendEntry(gettext("Original position"), FAINT_POINT)
        return add_marks(scene, (residuals, originals), (), entry, build_projection_legend()[1])
    if not opacity or pca.kept_count < 2 or pca.points.image_shape or not pca.split_variance_after(pca.kept_count)[1]:
        return scene
    coordinates = state.coordinates[[pca.max_error_point]]
    error = pca.compute_reconstruction_error(pca.max_error_point, pca.kept_count)
    text = gettext("Largest reconstruction error: {error}", error=error)
    ring = Markers(coordinates, MarkerStyle.FOCUS, opacity=opacity)
    return add_marks(scene, (), (ring, Labels(coordinates, (text,), LabelStyle.CALLOUT, opacity=opacity)))
