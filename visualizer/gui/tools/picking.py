"""Hit testing in a run pane, and the conversion from pixels to data."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF

from visualizer.core.arrays import Floats, Ints
from visualizer.core.messages import gettext, join_sentences
from visualizer.gui.panels.run_pane import RunPane
from visualizer.model.scene import Handle

POINT_HIT_RADIUS = 9
HANDLE_HIT_RADIUS = 14
CIRCLE_HIT_TOLERANCE = 6
CIRCLE_HIT_BIAS = 3
"""A point wins over a circle only if it is this many pixels nearer, because dragging it edits the data."""
MIN_SNAP_GRID_LINES = 5
"""The snapping grid is the coarsest power of ten with at least this many lines in view."""


@dataclass(frozen=True)
class ScenePicker:
    pane: RunPane

    def to_scene_distance(self, pixels: float) -> float:
        return pixels * self.pane.canvas.theme.scale * self.pane.canvas.pixel_size

    def pick_point(self, pixel: QPointF) -> int | None:
        radius = self.to_scene_distance(POINT_HIT_RADIUS)
        return _find_nearest_index(self.pane.scene.coordinates, self.pane.canvas.to_coordinates(pixel), radius)

    def pick_linked_point(self, pixel: QPointF) -> int | None:
        """Return the point at `pixel` of the linked plot, whose axes have unequal scales."""
        plot, view = self.pane.linked_plot, self.pane.linked_plot_view
        position, radius = np.array([pixel.x(), pixel.y()]), POINT_HIT_RADIUS * view.theme.scale
        return _find_nearest_index(view.to_pixels(plot.coordinates), position, radius) if plot else None

    def pick_target(self, pixel: QPointF) -> Handle | int | None:
        """A point handle has priority. Between a data point and a circle handle, the nearer one wins."""
        position, handles = self.pane.canvas.to_coordinates(pixel), self.pane.scene.handles

        def measure_distance(handle: Handle) -> float:
            return abs(float(handle.metric.compute_norm(position - handle.coordinates)) - handle.radius)

        nearest_handle = min((handle for handle in handles if not handle.radius), key=measure_distance, default=None)
        if nearest_handle and measure_distance(nearest_handle) <= self.to_scene_distance(HANDLE_HIT_RADIUS):
            return nearest_handle
        point_index, tolerance = self.pick_point(pixel), self.to_scene_distance(CIRCLE_HIT_TOLERANCE)
        if point_index is not None:
            distance = math.dist(position, self.pane.scene.coordinates[point_index])
            tolerance = min(tolerance, distance + self.to_scene_distance(CIRCLE_HIT_BIAS))
        circles = (handle for handle in handles if handle.radius and measure_distance(handle) <= tolerance)
        return next(circles, point_index)

    def to_rounded_coordinates(self, pixel: QPointF, snap: bool) -> Floats:
        """Return the coordinates at `pixel`, rounded to the resolution of a pixel or, with `snap`, of the grid."""
        return np.round(self.pane.canvas.to_coordinates(pixel), _count_decimals(self._get_resolution(snap))) + 0.0

    def map_to_document_indices(self, displayed_indices: Ints | list[int]) -> Ints:
        """The displayed frame can lag behind the document by some edits, so its indices can differ."""
        session = self.pane.session
        return session.timeline.points.map_surviving_indices(session.document.points, displayed_indices)

    def get_inverse_projection(self, snap: bool) -> InverseProjection | None:
        """Report an error and return None if the scene's coordinates do not determine a row of data."""
        scene, canvas = self.pane.scene, self.pane.canvas
        if scene.to_data is None:
            self.pane.session.report_error(
                join_sentences(gettext("Points cannot be added or moved here."), scene.lock_reason)
            )
            return None
        resolution = self._get_resolution(snap)
        rows = scene.to_data(np.array(canvas.visible_box.center) + resolution * np.array([[0, 0], [1, 0], [0, 1]]))
        resolutions = np.hypot(*(rows[1:] - rows[0]))
        return InverseProjection(scene.to_data, tuple(map(_count_decimals, resolutions)))

    def _get_resolution(self, snap: bool) -> float:
        box = self.pane.canvas.visible_box
        return min(box.width, box.height) / MIN_SNAP_GRID_LINES if snap else self.pane.canvas.pixel_size


def _find_nearest_index(coordinates: Floats, position: Floats, radius: float) -> int | None:
    """Return the index of the nearest of `coordinates` within `radius` of `position`. Rows with NaN never match."""
    candidates = np.flatnonzero(np.abs(coordinates[:, 0] - position[0]) <= radius)
    distances = np.hypot(*(coordinates[candidates] - position).T)
    return int(candidates[np.nanargmin(distances)]) if (distances <= radius).any() else None


def _count_decimals(resolution: float) -> int:
    return -math.floor(math.log10(resolution or 1))


@dataclass(frozen=True)
class InverseProjection:
    to_data: Callable[[Floats], Floats]
    decimals: tuple[int, ...]
    """For each feature, the decimals that a pixel or the snapping grid resolves."""

    def to_rounded_rows(self, coordinates: Floats) -> Floats:
        return self.round_rows(self.to_data(coordinates))

    def round_rows(self, rows: Floats) -> Floats:
        columns = zip(rows.T, self.decimals, strict=True)
        return np.column_stack([np.round(column, decimals) + 0.0 for column, decimals in columns])
