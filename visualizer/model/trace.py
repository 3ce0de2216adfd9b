"""A finished run. Every scene and sentence is a pure function of a position in it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from visualizer.core.arrays import Bools, Ints
from visualizer.core.errors import InputError
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.messages import Message, Text
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress
from visualizer.model.animation import split_position
from visualizer.model.calculation import Calculation, format_calculation
from visualizer.model.charts import Chart, LinkedPlot
from visualizer.model.frame import Frame, Narration, View
from visualizer.model.overlays import add_linked_selection, add_overlays
from visualizer.model.parameters import ParameterAction, ParameterValues, is_applicable
from visualizer.model.reference import ReferenceCheck
from visualizer.model.scene import Scene

NOISE = -1


@dataclass(frozen=True)
class PseudocodeLine:
    name: str
    text: Text
    indent: int = 0


@dataclass(frozen=True, eq=False)
class TimelineEvents:
    """The steps that are marked on the timeline, in order, and optionally the group that colours each."""

    steps: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    groups: Ints | None = None


@dataclass(frozen=True)
class PointExplanation:
    """Why a point has its state, and the step that decided it."""

    text: str
    step: int | None = None


@dataclass(frozen=True, eq=False)
class Trace(ABC):
    """Step 0 shows only the points, and the last step states the result."""

    algorithm: ClassVar[str]

    points: PointSet
    space: FeatureSpace
    parameters: ParameterValues
    """Every parameter that affects the run, with the values that the run chose filled in."""
    cache_key: object = field(default_factory=object, init=False, repr=False)
    """Identifies this run in a cache without keeping its arrays alive."""
    _narration_cache: dict[int, tuple[View, Narration]] = field(default_factory=dict, init=False, repr=False)
    """The narration of the latest frame, by its step."""

    @property
    @abstractmethod
    def last_step(self) -> int: ...

    @property
    @abstractmethod
    def pseudocode(self) -> tuple[PseudocodeLine, ...]: ...

    @abstractmethod
    def get_scene(self, position: float, view: View) -> Scene: ...

    @abstractmethod
    def get_narration(self, step: int, view: View) -> Narration: ...

    @abstractmethod
    def get_step_name(self, step: int) -> str:
        """Return the label of the button that leads to `step`: "Visit point 29"."""

    @abstractmethod
    def get_results(self) -> dict[str, Any]:
        """Return the algorithm's own keys of the JSON object."""

    def get_frame(self, position: float, view: View) -> Frame:
        step, _ = split_position(position)
        scene = add_overlays(self.get_scene(position, view), self.points, view)
        narration = self._get_cached_narration(step, view)
        linked_plot = add_linked_selection(self.get_linked_plot(position, view), view)
        return Frame(step, scene, narration, partial(self.get_charts, position, view), linked_plot)

    def _get_cached_narration(self, step: int, view: View) -> Narration:
        """All the frames of a step's animation share one narration."""
        cached_view, narration = self._narration_cache.get(step, (None, None))
        if narration is None or cached_view != view:
            narration = self.get_narration(step, view)
            self._narration_cache.clear()
            self._narration_cache[step] = view, narration
        return narration

    def summary(self) -> dict[str, Any]:
        """The result, as `--json` prints it."""
        return {
            "algorithm": self.algorithm,
            "parameters": {name: value for name, value in self.parameters.items() if is_applicable(name, self.points)},
            "columns": list(self.points.table_titles),
            "points_used": len(self.points),
            "rows_left_out": self.points.rows_left_out,
            "steps": self.last_step,
        } | self.get_results()

    def explain(self, step: int, view: View | None = None) -> str:
        """Return the narration and the calculation of `step` as plain text."""
        if step not in range(self.last_step + 1):
            raise InputError(
                Message(
                    "There is no step {step}. The steps go from 0 to {last}.", step=str(step), last=str(self.last_step)
                )
            )
        step, view = int(step), view or View()
        narration = self.get_narration(step, view)
        return (
            f"{narration.headline}\n{narration.body}\n\n{format_calculation(self.get_calculation(step, view))}".strip()
        )

    # The rest is optional: an algorithm overrides what it supports.

    def check_finished(self) -> None:
        """Raises `InputError` if there is no result yet, as while the run waits for clicks."""
        return

    @property
    def events(self) -> TimelineEvents:
        return TimelineEvents()

    @property
    def labels(self) -> Ints | None:
        """Each point's final cluster, or `NOISE`, if the algorithm clusters."""
        return None

    @property
    def is_outlier(self) -> Bools | None:
        """Whether each point is an outlier at the last step, if the algorithm decides that."""
        return None if self.labels is None else self.labels == NOISE

    def get_point_results(self) -> dict[str, NDArray[Any]]:
        """Return the per-point results other than `labels`, by the title of their CSV column."""
        return {}

    def get_linked_plot(self, position: float, view: View) -> LinkedPlot | None:
        """Return the plot that shares the canvas area, either at every position or at none."""
        return None

    @property
    def slider_ranges(self) -> Mapping[str, tuple[float, float]]:
        """Slider ranges that suit these points. One must not depend on its own parameter."""
        return {}

    @property
    def actions(self) -> tuple[ParameterAction, ...]:
        """Buttons for the parameter form, such as "New initialization"."""
        return ()

    def get_control_values(self, position: float, view: View) -> ParameterValues:
        """Return the values that the controls of `Effect.STEP` parameters show. An omitted control is disabled."""
        return {}

    def get_charts(self, position: float, view: View) -> tuple[Chart, ...]:
        """Return the inspector's charts. Their names must be the same at every position."""
        return ()

    def get_calculation(self, step: int, view: View) -> Calculation:
        return ()

    def get_point_status(self, point: int, step: int) -> str:
        """Return a short text for the tooltip of `point`: "core, in cluster 2"."""
        return ""

    def explain_point(self, point: int, step: int) -> PointExplanation | None:
        return None

    def get_point_actions(self, point: int, step: int) -> tuple[ParameterAction, ...]:
        """Return entries for the context menu of `point`, such as "Start here"."""
        return ()

    def compare_with_reference(self, progress: Progress) -> ReferenceCheck | None:
        """Run the reference library on the same input, and explain any difference."""
        return None

    def get_point_at_step(self, step: int) -> int | None:
        """Return the point that `step` processes. After an edit, the position follows that point."""
        return None

    def get_step_of_point(self, point: int) -> int | None:
        return None

    def get_changes_after_edit(self, edited: PointSet) -> ParameterValues:
        """Return the parameter changes that keep the run's meaning on the `edited` points."""
        return {}
