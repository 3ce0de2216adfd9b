"""A question about the next step of a run, and helpers for its scene."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from visualizer.core.arrays import Floats
from visualizer.core.point_set import PointSet
from visualizer.model.answers import AnswerForm, Response
from visualizer.model.charts import LinkedPlot
from visualizer.model.frame import Frame, View
from visualizer.model.marks import Labels, LabelStyle, Mark
from visualizer.model.overlays import MAX_NAMED_POINTS
from visualizer.model.scene import Box, Scene


@dataclass(frozen=True)
class AnswerFeedback:
    """Why a response is wrong."""

    reason: str
    review: str = ""
    """The rule to review afterwards, if it is not the question's own."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Question:
    step: int | None
    """The step that answers it. None leaves the position unchanged."""
    prompt: str
    given: str = ""
    """The facts that are needed and cannot be read from the canvas."""
    form: AnswerForm
    get_feedback: Callable[[Response], AnswerFeedback]
    """Explains a response that `form` does not accept."""
    hint: str = ""
    solution: str
    review: str = ""
    """The rule that it practises."""
    scene: Scene | None = None
    """What the canvas shows until it is answered. None leaves the current scene."""
    linked_plot: LinkedPlot | None = None
    """What the linked plot shows until it is answered. None shows that of the step before `step`."""
    focus: Box | None = None
    hint_marks: tuple[Mark, ...] = ()
    solution_marks: tuple[Mark, ...] = ()
    frame_filter: Callable[[Frame], Frame] = lambda frame: frame
    """Removes from the answering step whatever would reveal the answer to the next question."""


@dataclass(frozen=True, eq=False)
class QuestionProvider:
    """What an algorithm can ask. Each function receives the algorithm's trace."""

    kinds: Mapping[str, Callable[[Any, int, View], Question | None]]
    """Each maps (trace, step, view) to a question, or to None if that step has no fair one."""
    build_practice: Callable[[Any, View], Iterable[Question | None]]
    """Yields a short practice on the most instructive steps. Raises `InputError` to refuse the run."""


def draw_point_names(points: PointSet, coordinates: Floats, point_indices: Iterable[int]) -> tuple[Mark, ...]:
    """Label the points at `point_indices`, unless the scene already labels every point."""
    rows = list(point_indices) if len(points) > MAX_NAMED_POINTS else []
    return (Labels(coordinates[rows], tuple(map(points.get_name, rows)), LabelStyle.NAME, avoids_points=True),)


def compute_focus_box(scene: Scene, coordinates: Floats, margin: float = 0.0) -> Box | None:
    """Return the box that zooms in on `coordinates`, or None if the scene has few enough points to show all."""
    if len(scene.coordinates) <= MAX_NAMED_POINTS:
        return None
    box = Box.from_coordinates(coordinates)
    return Box.from_coordinates(coordinates, margin + 0.2 * max(box.width, box.height))


def remove_value_labels(scene: Scene) -> Scene:
    """Return `scene` without its caption and labels, except the points' names."""
    over = (mark for mark in scene.foreground if not isinstance(mark, Labels) or mark.style is LabelStyle.NAME)
    return replace(scene, foreground=tuple(over), caption="")
