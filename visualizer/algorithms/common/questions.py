"""Parts of the practice questions that several algorithms share."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NotRequired, TypedDict, Unpack

from visualizer.core.point_set import PointSet
from visualizer.model.answers import NumberForm, Response
from visualizer.model.charts import LinkedPlot
from visualizer.model.marks import Markers, MarkerStyle
from visualizer.model.question import AnswerFeedback, Question, draw_point_names
from visualizer.model.scene import Box, Scene

type Mistake = tuple[float, str]
"""The value that a usual mistake gives, and the feedback for it."""


class QuestionFields(TypedDict):
    """The fields of `Question` that do not depend on the form of the answer."""

    step: int | None
    prompt: str
    given: NotRequired[str]
    hint: str
    solution: str
    review: str
    scene: NotRequired[Scene]
    linked_plot: NotRequired[LinkedPlot]
    focus: NotRequired[Box | None]


def ask_number(
    label: str,
    answer: float,
    mistakes: Sequence[Mistake],
    *,
    rel_tol: float = 0.0,
    abs_tol: float = 0.0,
    is_exact: bool = False,
    default_feedback: str = "",
    **fields: Unpack[QuestionFields],
) -> Question:
    """Return a question whose answer is one number. The tolerances are those of `math.isclose`.

    A wrong response gets the feedback of the nearest of `mistakes` within the tolerance, and of the first if they tie.
    Any other gets `default_feedback`, or else the `review` rule. With `is_exact`, only `answer` itself is correct.
    """

    def get_feedback(response: Response) -> AnswerFeedback:
        matches = (each for each in mistakes if math.isclose(response[0], each[0], rel_tol=rel_tol, abs_tol=abs_tol))
        # At nine digits, values that differ only by a rounding error tie.
        nearest = min(matches, key=lambda each: abs(response[0] - float(f"{each[0]:.9g}")), default=None)
        return AnswerFeedback(nearest[1] if nearest else default_feedback or fields["review"])

    tolerance = 0.0 if is_exact else max(rel_tol * abs(answer), abs_tol)
    form = NumberForm(answer=(float(answer),), tolerance=tolerance, field_labels=(label,))
    return Question(form=form, get_feedback=get_feedback, **fields)


def add_point_names(scene: Scene, points: PointSet, indices: Iterable[int]) -> Scene:
    return replace(scene, foreground=(*scene.foreground, *draw_point_names(points, scene.coordinates, indices)))


def highlight_point(scene: Scene, points: PointSet, point: int, others: Iterable[int] = ()) -> Scene:
    """Add a ring around `point`, and the names of `point` and `others`."""
    ring = Markers(scene.coordinates[[point]], MarkerStyle.FOCUS)
    return add_point_names(replace(scene, foreground=(*scene.foreground, ring)), points, [point, *others])
