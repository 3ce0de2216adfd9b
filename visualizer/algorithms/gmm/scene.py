"""The scene of each phase: points in blended colours, and each component as an ellipse or a bell curve."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from visualizer.algorithms.common.objective import draw_growing_curve, make_count_axis, make_value_axis
from visualizer.algorithms.common.prototypes.placement import (
    FIRST_ITERATION_STEP,
    PrototypeEditor,
    draw_unlabeled_points,
)
from visualizer.algorithms.common.scene import cache_by_projection
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.gmm.algorithm import GmmPhase, GmmResult, count_updates
from visualizer.algorithms.gmm.mixture import Mixture, compute_labels
from visualizer.algorithms.gmm.narration import MAX_LISTED_COMPONENTS, describe_posterior, format_probability
from visualizer.algorithms.gmm.parameters import make_component_parameters
from visualizer.core.arrays import Floats
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.formatting import format_coordinates
from visualizer.core.messages import gettext, join_sentences
from visualizer.model.animation import ease_progress, split_position
from visualizer.model.charts import Chart
from visualizer.model.frame import View
from visualizer.model.marks import (
    AreaStyle,
    BlendedMarkers,
    CachedLayer,
    Curve,
    FilledPolygon,
    Labels,
    LabelStyle,
    LineStyle,
    Mark,
    Markers,
    MarkerStyle,
    Segments,
)
from visualizer.model.overlays import MAX_NAMED_POINTS
from visualizer.model.parameters import ParameterChange
from visualizer.model.projection import project_rows, shows_components
from visualizer.model.scene import Box, Handle, LegendEntry, Scene

UNIT_CIRCLE = np.exp(1j * np.linspace(0, math.tau, 73))
BELL_OFFSETS = np.linspace(-4, 4, 81)
"""Where a bell curve is sampled, in standard deviations from its mean."""
MAX_POINTS_ABOVE_ELLIPSES = 3000
"""More points would hide an ellipse, so it is drawn over them, with an outline that contrasts with them."""
CAPTION_MARGIN = 0.05
BELL_HEIGHT = 0.36
"""The height of the highest density, as a fraction of the scene's width."""
MIN_BELL_WIDTH = 1 / 60
"""A component whose standard deviation is a smaller fraction of the scene's width may be cut off at the top."""


def project_mixture(mixture: Mixture, space: FeatureSpace, view: View) -> Mixture:
    """Return the marginal distribution on the visible plane."""
    if space.dimension <= 2:
        return mixture
    is_rotated = shows_components(space, view)
    basis = space.principal_plane.directions if is_rotated else np.eye(space.dimension)[list(view.columns)]
    covariances = basis @ mixture.covariances @ basis.T
    covariances += (1e-9 * np.abs(covariances) + 1e-300) * np.eye(2)  # the two axes can be the same feature
    return Mixture(mixture.weights, project_rows(space, mixture.means, view), covariances)


def interpolate_mixture(start: Mixture, end: Mixture, fraction: float) -> Mixture:
    """Interpolate the angle and the radii of each ellipse, so that it turns and stretches. The dimension is 1 or 2."""
    if fraction == 1:
        return end

    def interpolate(first: Floats, second: Floats) -> Floats:
        return first * (1 - fraction) + second * fraction

    if start.means.shape[1] == 1:
        covariances = interpolate(np.sqrt(start.covariances), np.sqrt(end.covariances)) ** 2
    else:
        (old_angles, old_radii), (new_angles, new_radii) = _get_axes(start), _get_axes(end)
        radii = interpolate(old_radii, new_radii)
        # The angle of a circle is arbitrary, so each angle counts in proportion to its ellipse's elongation.
        turned = fraction * np.ptp(new_radii, axis=1) / np.maximum(np.ptp(radii, axis=1), 1e-300)
        angles = old_angles + turned.clip(0, 1) * ((new_angles - old_angles + math.pi / 2) % math.pi - math.pi / 2)
        axes = (
            np.array([[np.cos(angles), -np.sin(angles)], [np.sin(angles), np.cos(angles)]]).transpose(2, 0, 1)
            * radii[:, None]
        )
        covariances = axes @ axes.mT
    return Mixture(interpolate(start.weights, end.weights), interpolate(start.means, end.means), covariances)


def _get_axes(mixture: Mixture) -> tuple[Floats, Floats]:
    """Return the angle of each major axis, and the standard deviations along the major and the minor axis."""
    a, b, _, d = mixture.covariances.reshape(-1, 4).T
    major = (a + d) / 2 + np.hypot((a - d) / 2, b)
    minor = (a / major * d - b / major * b).clip(0, major)
    return np.arctan2(2 * b, a - d) / 2, np.sqrt(np.column_stack([major, minor]))


def _draw_ellipses(mixture: Mixture, is_dense: bool) -> Iterator[Mark]:
    for group, (mean, angle, radii) in enumerate(zip(mixture.means, *_get_axes(mixture), strict=True)):
        outline = (radii[0] * UNIT_CIRCLE.real + 1j * radii[1] * UNIT_CIRCLE.imag) * np.exp(1j * angle)
        offsets = np.column_stack([outline.real, outline.imag])
        yield from (FilledPolygon(mean + size * offsets, AreaStyle.CLUSTER, group, 0.45) for size in (2, 1))
        yield Curve(mean + 2 * offsets, LineStyle.CHAIN if is_dense else LineStyle.CURVE, None if is_dense else group)


def _compute_heights(mixture: Mixture, x: Floats, peak: float) -> Floats:
    """Return weight × density at `x`, as a fraction of `peak`, with a row for each component."""
    return np.exp(mixture.compute_log_densities(x[None]) + mixture.log_weights[:, None] - math.log(peak))


def _draw_bell_curves(mixture: Mixture, peak: float, extent: Box) -> Iterator[Mark]:
    samples = mixture.means + np.sqrt(mixture.variances) * BELL_OFFSETS
    for group, x in enumerate(samples):
        outline = np.column_stack([x, extent.top * _compute_heights(mixture, x, peak)[group].clip(max=1)])
        yield FilledPolygon(outline, AreaStyle.CLUSTER, group, 0.7)
        yield Curve(outline, LineStyle.CURVE, group)
    x = np.unique(samples)
    yield Curve(
        np.column_stack([x, extent.top * _compute_heights(mixture, x, peak).sum(axis=0).clip(max=1)]), LineStyle.TRAIL
    )


def _build_base_scene(result: GmmResult, view: View) -> Scene:
    """The extent is the same at every step. It contains the last ellipses and, for a few points, the first too."""
    scene = draw_unlabeled_points(result.points, result.space, result.mixtures[0].means, view)
    fitted = result.mixtures[-1], result.mixtures[0 if len(result.points) <= MAX_NAMED_POINTS else -1]
    box, marginals = scene.extent, (project_mixture(each, result.space, view) for each in fitted)
    limits = np.vstack([each.means + size * np.sqrt(each.variances) for each in marginals for size in (-2, 2)])
    corners = np.array([[box.left, box.bottom], [box.right, box.top]])[:, : limits.shape[1]]
    if not scene.number_line:
        box = Box.from_coordinates(np.vstack([limits, corners]))
        return replace(scene, extent=replace(box, bottom=box.bottom - CAPTION_MARGIN * box.height))
    left, right = min(box.left, float(limits.min())), max(box.right, float(limits.max()))
    return replace(scene, extent=Box(left, -CAPTION_MARGIN * (right - left), right, BELL_HEIGHT * (right - left)))


class GmmScenes:
    def __init__(self, result: GmmResult, editor: PrototypeEditor) -> None:
        self._result, self._editor, self._cache_key = result, editor, object()
        self._get_base_scene = cache_by_projection(partial(_build_base_scene, result))
        self._peak = 0.0

    def draw_points(self, step: Step, view: View) -> Scene:
        text = gettext("Points · {count}", count=len(self._result.points))
        return replace(self._get_base_scene(view), legend=(LegendEntry(text, MarkerStyle.POINT),))

    def draw_mixture(self, step: Step, view: View) -> Scene:
        """The components fade in at the initialization and move at an M-step. The colours change at an E-step."""
        result, base = self._result, self._get_base_scene(view)
        index, alpha = count_updates(step), ease_progress(step.progress)
        shown = marginal = project_mixture(result.mixtures[index], result.space, view)
        if step.phase is GmmPhase.MAXIMIZE:
            shown = interpolate_mixture(
                project_mixture(result.mixtures[index - 1], result.space, view), marginal, alpha
            )
        opacity, points = (
            (alpha, base.points) if step.phase is GmmPhase.INITIALIZE else (1.0, (self._draw_blend(step.index, view),))
        )
        if step.phase is GmmPhase.EXPECT and alpha < 1:
            previous = self._draw_blend(index - 1, view) if index else base.points[0]
            points = replace(previous, opacity=1 - ease_progress(alpha, 0.5, 1)), replace(points[0], opacity=alpha)
        legend = [
            LegendEntry(
                gettext("{number} · weight {weight}", number=group + 1, weight=format_probability(weight)),
                MarkerStyle.MEMBER,
                group,
            )
            for group, weight in enumerate(marginal.weights.tolist())
        ]
        is_dense = len(result.points) > MAX_POINTS_ABOVE_ELLIPSES
        if base.number_line:
            peak = self._get_peak(base.extent)
            sites = np.column_stack(
                [shown.means, base.extent.top * _compute_heights(shown, shown.means[:, 0], peak).diagonal().clip(max=1)]
            )
            draw_components = partial(_draw_bell_curves, shown, peak, base.extent)
            legend.append(LegendEntry(gettext("Mixture density"), LineStyle.TRAIL))
            caption = gettext("Each curve is weight × density.")
        else:
            sites, draw_components = shown.means, partial(_draw_ellipses, shown, is_dense)
            caption = gettext("Ellipses: 1 and 2 standard deviations.")
        layer = CachedLayer(
            (self._cache_key, "components", index, view.projection_key), lambda: tuple(draw_components()), opacity
        )
        components = (layer,) if shown is marginal else tuple(draw_components())
        collapsed = sites[result.find_collapsed(index)]
        handles = self._editor.build_handles(result.mixtures[index].means, view, min(step.number, FIRST_ITERATION_STEP))
        return replace(
            base,
            background=() if is_dense else components,
            points=points,
            foreground=(
                *(components if is_dense else ()),
                *self._draw_explanation(step, view, sites),
                Markers(sites, MarkerStyle.CENTROID, np.arange(result.k), opacity=opacity),
                Labels(collapsed, (gettext("collapsed"),) * len(collapsed), LabelStyle.CALLOUT, 0, (0, -1), opacity),
            ),
            legend=tuple(legend),
            caption=join_sentences(base.caption, caption),
            handles=tuple(
                replace(handle, coordinates=site, on_drag=partial(self._drag_mean, handle, index))
                for handle, site in zip(handles, sites, strict=True)
            ),
            describe_position=partial(self._describe_position, marginal),
        )

    def _get_peak(self, extent: Box) -> float:
        """Return the density that is drawn at the top of `extent`. It is the same at every step."""
        if not self._peak:
            for mixture in self._result.mixtures[:: -1 - self._result.iteration_count // 100]:
                widened = replace(
                    mixture, covariances=mixture.covariances.clip(min=(MIN_BELL_WIDTH * extent.width) ** 2)
                )
                self._peak = max(self._peak, 1.05 * _compute_heights(widened, mixture.means[:, 0], 1).sum(axis=0).max())
        return self._peak

    def _draw_blend(self, index: int, view: View) -> Mark:
        def draw_markers() -> tuple[Mark, ...]:
            responsibilities = self._result.get_responsibilities(index)
            coordinates = self._get_base_scene(view).coordinates
            return (BlendedMarkers(coordinates, compute_labels(responsibilities), responsibilities),)

        return CachedLayer((self._cache_key, "points", index, view.projection_key), draw_markers)

    def _draw_explanation(self, step: Step, view: View, sites: Floats) -> Iterator[Mark]:
        """Yield a line from `view.explained_point` to its most probable components, with each responsibility."""
        if (point := view.explained_point) is None or step.phase is GmmPhase.INITIALIZE:
            return
        values = self._result.get_responsibilities(step.index)[:, point]
        groups = np.argsort(-values, kind="stable")[:MAX_LISTED_COMPONENTS]
        starts = np.tile(self._get_base_scene(view).coordinates[point], (len(groups), 1))
        texts, midpoints = tuple(map(format_probability, values[groups])), (starts + sites[groups]) / 2
        yield Segments(starts, sites[groups], LineStyle.CHAIN, groups)
        yield Labels(midpoints[:1], texts[:1], LabelStyle.BADGE)
        yield Labels(midpoints[1:], texts[1:], LabelStyle.MUTED_BADGE)

    def _drag_mean(self, handle: Handle, index: int, coordinates: Floats) -> ParameterChange:
        change, mixture = handle.on_drag(coordinates), self._result.mixtures[index]
        return replace(change, values={**change.values, **make_component_parameters(mixture, self._result.space)})

    def _describe_position(self, marginal: Mixture, coordinates: Floats) -> str:
        position = coordinates[: marginal.means.shape[1]]
        if self._result.space.dimension > 2:
            title = gettext("Posterior at {position}, given these two axes only", position=format_coordinates(position))
        else:
            title = gettext("Posterior at {position}", position=format_coordinates(position))
        return f"{title}\n{describe_posterior(marginal.run_e_step(position[:, None])[0][:, 0])}"


def build_likelihood_chart(values: Floats, position: float) -> Chart:
    """Plot the log-likelihoods `values` of the E-steps up to `position`."""
    step, progress = split_position(position)
    vertices = np.column_stack([1 + np.arange(len(values)), values])
    return Chart(
        gettext("Log-likelihood"),
        make_count_axis(len(values), gettext("Iteration")),
        make_value_axis(values, gettext("Log-likelihood")),
        draw_growing_curve(vertices, step // 2, 1.0 if step % 2 else progress),
        on_pick=lambda x, y: ParameterChange(step=2 * max(min(round(x), len(values)), 1)),
        name="log-likelihood",
    )
