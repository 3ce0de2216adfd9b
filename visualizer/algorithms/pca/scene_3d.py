"""The scene of three features. Once the camera faces PC1 and PC2, it is the plot of their scores."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from visualizer.algorithms.pca import layers
from visualizer.algorithms.pca.animation import AnimationState
from visualizer.algorithms.pca.formatting import (
    count_mean_digits,
    format_component,
    format_variance_ratio,
    truncate_name,
)
from visualizer.algorithms.pca.layers import ARROW_LENGTH_IN_STDS, add_marks, make_label
from visualizer.algorithms.pca.scene import compute_centering_bounds, format_variance_caption, get_component_titles
from visualizer.algorithms.pca.schedule import PhaseName
from visualizer.core.arrays import Floats
from visualizer.core.formatting import format_number
from visualizer.core.messages import gettext, join_sentences, pgettext
from visualizer.model import scene_3d
from visualizer.model.marks import (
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
from visualizer.model.scene import Box, LegendEntry, Scene

PLANE_TILE_COUNT = 8
PLANE_SIZE = 0.75
"""The size of the plane, relative to the length of the axes."""


class AnimationState3D(AnimationState):
    @cached_property
    def camera(self) -> scene_3d.OrthographicCamera:
        initial = scene_3d.OrthographicCamera.from_azimuth(self.layout_3d.azimuth, self.view.orbit)
        return initial.interpolate_to(self.layout_3d.final_camera, self.progress[PhaseName.FACE])

    @cached_property
    def axis_opacities(self) -> tuple[float, float]:
        return self.progress[PhaseName.TRY_FIRST], self.progress[PhaseName.TRY_SECOND] * (1 - self.drop_progress)

    @cached_property
    def axis_variances(self) -> list[float]:
        return [self.pca.compute_variance_along(axis) for axis in self.axes_3d]

    @cached_property
    def axis_tips(self) -> Floats:
        """The length of an axis is proportional to the standard deviation along it, so it grows as it rotates."""
        lengths = ARROW_LENGTH_IN_STDS * np.sqrt(self.axis_variances) * self.axis_opacities
        return np.asarray(self.axes_3d * lengths[:, None])

    @cached_property
    def centered_3d(self) -> Floats:
        """The centred points, moved towards the plane by the progress of their projection."""
        if not (alpha := self.progress[PhaseName.PROJECT]):
            return self.pca.centered
        normal = self.layout_3d.final_camera.basis[2]
        return np.asarray(((np.eye(3) - alpha * np.outer(normal, normal)) @ self.pca.centered.T).T)

    @cached_property
    def mean_3d(self) -> Floats:
        return self.pca.mean * (1 - self.progress[PhaseName.CENTER])

    @cached_property
    def camera_coordinates(self) -> Floats:
        coordinates = self.camera.project_points(self.centered_3d)
        return coordinates + self.camera.project_points(self.mean_3d[None]) if self.mean_3d.any() else coordinates


def draw_scene(planar_state: AnimationState) -> Scene:
    state = AnimationState3D(planar_state.pca, planar_state.schedule, planar_state.position, planar_state.view)
    faced = state.progress[PhaseName.FACE]
    coordinates = state.coordinates if faced == 1 else state.camera_coordinates
    depths = None if faced == 1 else state.camera.compute_depths(state.centered_3d, state.pca.radius) * (1 - faced)
    scene = Scene(
        points=_cache_marks(
            state, "points", lambda: scene_3d.draw_depth_cued_markers(coordinates, depths, MarkerStyle.POINT)
        ),
        legend=(LegendEntry(gettext("Point"), MarkerStyle.POINT),),
        coordinates=coordinates,
        depths=depths,
        extent=_compute_extent(state),
        grid_opacity=faced**4,  # the tick values are correct only when the camera faces the plane
        caption=join_sentences(gettext("Nearer points are larger."), scene_3d.ORBIT_HINT),
        lock_reason=gettext("A position on the canvas gives only 2 of a point's 3 coordinates."),
    )
    for add_layer in (_add_box, _add_mean, _add_ellipsoid, _add_plane, _add_projections, _add_axes):
        scene = add_layer(scene, state)
    if faced < 1:
        return scene
    caption = format_variance_caption(state, state.pca.split_variance_after(2)[0])
    return replace(layers.add_residuals(scene, state), axis_titles=get_component_titles(state), caption=caption)


def _cache_marks(state: AnimationState, name: str, build_marks: Callable[[], tuple[Mark, ...]]) -> tuple[Mark, ...]:
    """Cache the marks while only the axes move."""
    if state.progress[PhaseName.TRY_FIRST] and not state.progress[PhaseName.PROJECT]:
        return (CachedLayer((state.pca.cache_key, name, state.view.orbit), build_marks),)
    return build_marks()


def _compute_extent(state: AnimationState3D) -> Box:
    pca, box = state.pca, state.layout_3d.box.compute_extent(state.pca.radius)
    corners = np.array([[box.left, box.bottom], [box.right, box.top]])
    if faced := state.progress[PhaseName.FACE]:
        half_size = ARROW_LENGTH_IN_STDS * pca.component_stds[:2] * faced
        x, y = pca.scores.T[:2] if faced == 1 else state.camera_coordinates.T
        point_bounds = np.array([[x.min(), y.min()], [x.max(), y.max()]])
        included = [corners * (1 - faced) + np.array([-half_size, half_size]), point_bounds]
    else:
        mean = state.camera.project_points(pca.mean[None])[0]
        corners = corners + mean * (1 - state.progress[PhaseName.CENTER])
        included = compute_centering_bounds(state, corners, mean, box.height)
    if state.progress[PhaseName.TRY_FIRST]:
        tips = state.camera.project_points(state.axis_tips)
        included += [tips, -tips]
    return Box.from_coordinates(np.vstack(included))


def _add_box(scene: Scene, state: AnimationState3D) -> Scene:
    """Add the bounding box, which moves with the points. Its titles give the range of each feature."""
    if not (opacity := 1 - state.progress[PhaseName.FACE]):
        return scene
    space, layout, centered = state.pca.space, state.layout_3d, state.progress[PhaseName.CENTER]
    titles = tuple(map(truncate_name, space.columns))
    if space.standardized:
        titles = tuple(gettext("{feature} (standardized)", feature=title) for title in titles)
    elif centered == 1:
        titles = tuple(gettext("{feature} − mean", feature=title) for title in titles)
    if centered in (0, 1):
        digits = count_mean_digits(state.pca, 3)
        titles = tuple(
            gettext(
                "{title}: {low} to {high}",
                title=title,
                low=format_number(low, digits),
                high=format_number(high, digits),
            )
            for title, low, high in zip(
                titles, *((layout.box.low, layout.box.high) if centered else space.bounds), strict=True
            )
        )
    box = scene_3d.BoundingBox3D(layout.box.low + state.mean_3d, layout.box.high + state.mean_3d)
    edges = _cache_marks(state, "edges", lambda: box.draw_edges(state.camera, opacity))
    default_camera = scene_3d.OrthographicCamera.from_azimuth(layout.azimuth)
    return add_marks(scene, edges + box.draw_axes(state.camera, default_camera, titles, opacity))


def _add_mean(scene: Scene, state: AnimationState3D) -> Scene:
    if not (opacity := layers.get_opacity_until_covariance(state, PhaseName.MEAN)):
        return scene
    opacity *= 1 - state.progress[PhaseName.COVARIANCE]
    current, start = state.camera.project_points(np.array([state.mean_3d, state.pca.mean]))
    ends = state.camera.project_points(np.eye(3) * state.pca.radius)
    scene = add_marks(scene, (Segments(-ends, ends, LineStyle.GUIDE, opacity=opacity),))
    origin = make_label(np.zeros(2), pgettext("coordinates", "origin"), LabelStyle.NOTE, (-1, 1), opacity)
    return add_marks(layers.add_mean_marker(scene, state, start, current, state.mean_3d), (origin,))


def _add_ellipsoid(scene: Scene, state: AnimationState3D) -> Scene:
    """Add three ellipses on the covariance ellipsoid."""
    if not (opacity := 0.8 * layers.get_opacity_until_covariance(state, PhaseName.COVARIANCE)):
        return scene
    pca, angles = state.pca, np.linspace(0, 2 * np.pi, 49)
    square_root = pca.components.T * pca.component_stds @ pca.components  # √Σ maps a sphere to the ellipsoid
    circle = 2 * state.progress[PhaseName.COVARIANCE] * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    ellipses = (state.camera.project_points(np.roll(circle, shift, axis=1) @ square_root) for shift in range(3))
    curves = tuple(Curve(ellipse, LineStyle.CURVE, opacity=opacity) for ellipse in ellipses)
    return add_marks(scene, (), curves, LegendEntry(gettext("Σ, at 2 standard deviations"), LineStyle.CURVE))


def _add_plane(scene: Scene, state: AnimationState3D) -> Scene:
    if not (opacity := state.progress[PhaseName.TRY_SECOND] - state.progress[PhaseName.FACE]):
        return scene
    half_sides = PLANE_SIZE * state.axis_tips
    lines = scene_3d.build_grid_lines(-half_sides.sum(axis=0), 2 * half_sides, PLANE_TILE_COUNT)
    starts, ends = map(state.camera.project_points, lines)
    grid = Segments(starts, ends, LineStyle.LINK, opacity=0.7 * opacity)
    return add_marks(scene, (grid,), (), LegendEntry(pgettext("geometry", "Plane"), LineStyle.LINK))


def _add_projections(scene: Scene, state: AnimationState3D) -> Scene:
    """Add each point's projection and residual, first for the axis and then for the plane."""
    alpha = state.progress[PhaseName.TRY_FIRST]
    if not (opacity := alpha - state.progress[PhaseName.PROJECT]):
        return scene
    first, second = (np.outer(axis, axis) for axis in state.axes_3d)
    matrix = (1 - alpha) * np.eye(3) + alpha * first + state.progress[PhaseName.TRY_SECOND] * second
    projections = state.camera.project_points((matrix @ state.pca.centered.T).T)
    sample = sample_lines(len(projections))
    residuals = Segments(state.camera_coordinates[sample], projections[sample], LineStyle.RESIDUAL, opacity=opacity)
    markers = Markers(projections, MarkerStyle.PROJECTION, scale=0.8, opacity=opacity)
    return add_marks(scene, (residuals, markers), (), *layers.build_projection_legend())


def _add_axes(scene: Scene, state: AnimationState3D) -> Scene:
    if not any(state.axis_opacities):
        return scene
    marks: tuple[Mark, ...] = ()
    tips = state.camera.project_points(state.axis_tips)
    for index in np.flatnonzero(state.axis_opacities).tolist():
        tip, opacity = tips[index], state.axis_opacities[index]
        x_side, y_side = np.where(state.camera.project_points(state.axes_3d[[index]])[0] > -1e-9, 1.0, -1.0)
        percent = format_variance_ratio(state.pca, state.axis_variances[index], 1)
        if state.progress[PhaseName.SECOND if index else PhaseName.FIRST] == 1:
            text = gettext("{component} explains {percent}", component=format_component(index), percent=percent)
        else:
            text = gettext("This axis explains {percent}", percent=percent)
        arrow = Segments(-tip[None], tip[None], LineStyle.COMPONENT, opacity=opacity, arrow=True)
        marks += (arrow, make_label(tip, text, LabelStyle.BADGE, (x_side, y_side), opacity))
    entry = LegendEntry(gettext("Axis"), LineStyle.COMPONENT)
    # In the foreground, the arrow would hide the points that are projected on it.
    return add_marks(scene, marks, (), entry) if state.drop_progress else add_marks(scene, (), marks, entry)
