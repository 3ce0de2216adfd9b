"""Placing prototypes on the canvas: by clicking, by dragging, and from a point's menu."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NoReturn

import numpy as np

from visualizer.algorithms.common.prototypes.grammar import MANUAL, to_coordinates
from visualizer.algorithms.common.prototypes.initialization import Initialization
from visualizer.algorithms.common.prototypes.parameters import make_reinitialize_action
from visualizer.core.arrays import Floats
from visualizer.core.errors import InputError
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.messages import Message
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet
from visualizer.model.frame import View
from visualizer.model.marks import CachedLayer, Markers, MarkerStyle
from visualizer.model.parameters import ParameterAction, ParameterChange
from visualizer.model.projection import build_base_scene, get_corners, move_row, project_rows
from visualizer.model.scene import Box, Handle, Scene
from visualizer.model.trace import Trace

INITIALIZATION_STEP, FIRST_ITERATION_STEP = 1, 2
"""The step numbers in a run whose prototypes are all placed in one step."""
MAX_MENU_ACTIONS = 6


@dataclass(frozen=True, eq=False)
class PrototypeEditor:
    """Turns gestures into parameter changes that restart the run from manually placed prototypes."""

    space: FeatureSpace
    k: int
    format_drag_hint: Callable[[int], str]
    format_action_label: Callable[[int], str]
    """Both take a prototype's number, which counts from 1."""

    def place_prototype(self, prototypes: Floats, index: int, row: Floats) -> ParameterChange:
        """Replace or append `prototypes[index]`. All coordinates are in file units."""
        return self._make_change(_replace_row(prototypes, index, row), INITIALIZATION_STEP)

    def build_handles(self, prototypes: Floats, view: View, restart_step: int) -> tuple[Handle, ...]:
        """`prototypes` are in the units of `space`."""

        def drag_prototype(index: int, coordinates: Floats) -> ParameterChange:
            moved = _replace_row(prototypes, index, move_row(self.space, prototypes[index], coordinates, view))
            return self._make_change(self.space.to_file_units(moved), restart_step)

        return tuple(
            Handle(coordinates, partial(drag_prototype, index), self.format_drag_hint(index + 1))
            for index, coordinates in enumerate(project_rows(self.space, prototypes, view))
        )

    def build_point_actions(self, row: Floats, prototypes: Floats, distances: Floats) -> tuple[ParameterAction, ...]:
        """Return actions that replace one of the `prototypes` at the smallest `distances` by `row`, in file units."""
        current = self.space.to_file_units(prototypes)
        nearest = sorted(np.argsort(distances, kind="stable")[:MAX_MENU_ACTIONS].tolist())
        return tuple(self.build_action(current, index, row) for index in nearest)

    def build_action(self, prototypes: Floats, index: int, row: Floats) -> ParameterAction:
        return ParameterAction(self.format_action_label(index + 1), self.place_prototype(prototypes, index, row))

    def _make_change(self, prototypes: Floats, step: int) -> ParameterChange:
        values = {"k": self.k, "start": MANUAL, "start_labels": None, "placed": to_coordinates(prototypes)}
        return ParameterChange(values, step)


def _replace_row(rows: Floats, index: int, row: Floats) -> Floats:
    return np.vstack([rows[:index], row, rows[index + 1 :]])


def draw_unlabeled_points(points: PointSet, space: FeatureSpace, prototypes: Floats, view: View) -> Scene:
    """Return a scene of the points alone. Its extent also contains `prototypes`, and so every later mean."""
    scene = build_base_scene(space, view)
    corners = np.vstack([get_corners(space, view), project_rows(space, prototypes, view)])
    # All runs on `points` share this key, so that dragging a prototype does not redraw the layer.
    key = points.cache_key, "plain", space.standardized, view.projection_key
    layer = CachedLayer(key, lambda: (Markers(scene.coordinates, MarkerStyle.POINT),))
    return replace(scene, points=(layer,), extent=Box.from_coordinates(corners))


@dataclass(frozen=True, eq=False)
class PlacementTrace(Trace):
    """A run that waits for one click for each missing prototype. Subclasses supply the text."""

    initialization: Initialization
    editor: PrototypeEditor

    @property
    def last_step(self) -> int:
        return INITIALIZATION_STEP

    @property
    def actions(self) -> tuple[ParameterAction, ...]:
        return (make_reinitialize_action(self.parameters),)

    def get_scene(self, position: float, view: View) -> Scene:
        placed = self.space.from_file_units(self.initialization.prototypes)
        scene = draw_unlabeled_points(self.points, self.space, placed, view)
        return replace(
            scene,
            foreground=(Markers(project_rows(self.space, placed, view), MarkerStyle.CENTROID, np.arange(len(placed))),),
            handles=self.editor.build_handles(placed, view, INITIALIZATION_STEP),
            on_click=partial(self._handle_click, scene),
        )

    def get_point_actions(self, point: int, step: int) -> tuple[ParameterAction, ...]:
        placed = self.initialization.prototypes
        return (self.editor.build_action(placed, len(placed), self.points.values[point]),)

    def get_results(self) -> NoReturn:
        self.check_finished()

    def check_finished(self) -> NoReturn:
        raise InputError(
            Message(
                "start = hand needs clicks in the window. "
                "Give start as k-means++, random, names of points, or coordinates such as 2,10;5,8."
            )
        )

    def _handle_click(self, scene: Scene, coordinates: Floats) -> ParameterChange:
        """Without an inverse projection, the click selects the nearest point."""
        if scene.to_data:
            row = scene.to_data(np.reshape(coordinates, (1, 2)))
        else:
            row = self.points.values[Metric.EUCLIDEAN.compute_norm(scene.coordinates - coordinates).argmin()]
        return self.editor.place_prototype(self.initialization.prototypes, len(self.initialization.prototypes), row)
