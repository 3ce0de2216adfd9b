"""A trace for a run that is pending or has failed: the points alone, and a message."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

from visualizer.core.feature_space import FeatureSpace
from visualizer.core.input_kind import InputKind
from visualizer.core.messages import Text, gettext
from visualizer.core.point_set import PointSet
from visualizer.document.run_config import RunConfig
from visualizer.model.frame import Narration, View
from visualizer.model.marks import CachedLayer, Markers, MarkerStyle
from visualizer.model.projection import build_base_scene
from visualizer.model.scene import Scene
from visualizer.model.trace import Trace


@dataclass(frozen=True, eq=False)
class PlaceholderTrace(Trace):
    narration: Narration
    last_step = 0
    pseudocode = ()

    @classmethod
    def from_pending_run(cls, points: PointSet, run: RunConfig) -> Self:
        headline = gettext("Running {algorithm}…", algorithm=run.algorithm.title)
        body = gettext("All the steps are computed first. Then you can go to any step immediately.")
        return cls(points, FeatureSpace.from_points(points), run.parameters, Narration(headline, body))

    @classmethod
    def from_error(cls, points: PointSet, run: RunConfig, reason: Text) -> Self:
        headline = gettext("{algorithm} cannot run on these points yet", algorithm=run.algorithm.title)
        if points.input_kind not in run.algorithm.input_kinds:
            headline = gettext("{algorithm} cannot use this input", algorithm=run.algorithm.title)
        elif not len(points) and points.distance_matrix is not None:
            headline = gettext("Type a distance matrix")
            reason = gettext("Each row of the table adds a point. Give its distances to the points above it.")
        elif not len(points):
            headline = gettext("Click to add points")
            reason = gettext(
                "Each click on the canvas adds one. You can also paste points, open a file or pick a dataset."
            )
        space = FeatureSpace.from_points(points, run.standardized)
        return cls(points, space, run.parameters, Narration(headline, str(reason)))

    def get_scene(self, position: float, view: View) -> Scene:
        scene = build_base_scene(self.space, view)
        if self.points.input_kind not in (InputKind.POINTS, InputKind.DISTANCES):  # the rows are not points
            return replace(scene, coordinates=scene.coordinates * math.nan, axis_titles=("", ""), grid_opacity=0)
        key = self.points.cache_key, "placeholder", self.space.standardized, view.projection_key
        return replace(scene, points=(CachedLayer(key, lambda: (Markers(scene.coordinates, MarkerStyle.POINT),)),))

    def get_narration(self, step: int, view: View) -> Narration:
        return self.narration

    def get_step_name(self, step: int) -> str:
        return ""

    def get_results(self) -> dict[str, Any]:
        return {}
