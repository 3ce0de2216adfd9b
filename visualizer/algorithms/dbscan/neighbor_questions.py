"""The questions about the neighbourhood of the next visited point: its members, and its size."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np
lazy import scipy

from visualizer.algorithms.dbscan.algorithm import Visit
from visualizer.algorithms.dbscan.narration import format_eps
from visualizer.algorithms.dbscan.scene_builder import SceneBuilder
from visualizer.core.arrays import Ints
from visualizer.core.formatting import count_distinguishing_digits, format_number
from visualizer.core.messages import Message, gettext, join_sentences, ngettext
from visualizer.core.metric import Metric
from visualizer.model.answers import ChoiceForm, NumberForm, Response
from visualizer.model.marks import AreaStyle, Labels, LabelStyle, LineStyle, Mark, Markers, MarkerStyle, Segments
from visualizer.model.overlays import MAX_NAMED_POINTS
from visualizer.model.projection import build_base_scene
from visualizer.model.question import AnswerFeedback, Question, compute_focus_box, draw_point_names
from visualizer.model.scene import Box, Scene

MAX_CHOICES = 10
MAX_CHOICE_DISTANCE, ZOOM_RADIUS, MAX_UNZOOMED_SIZE = 1.5, 1.75, 12
"""In multiples of eps."""
MIN_SEPARATION = 0.035
"""Points that are closer than this fraction of the view cannot be distinguished."""
RULER_PRECISION, CIRCLE_PRECISION = 0.2, 0.05
"""A distance that differs from eps by less than this fraction cannot be judged visually, so it is stated."""

SELF_COUNT_RULE = Message("A neighbourhood includes the point itself, so it counts towards min_samples.")
BOUNDARY_RULE = Message("A neighbour is at most eps away: a distance of exactly eps counts (≤, not <).")
NEIGHBOR_RULE = Message("A point's neighbours are all the points within eps of it, visited or not.")


class VisitContext:
    """The state just before the visit at `step`, as a question shows it."""

    def __init__(self, builder: SceneBuilder, step: int, is_shuffled: bool) -> None:
        self.builder, self.result, self.step, self.is_shuffled = builder, builder.result, step, is_shuffled
        self.point, self.get_name = int(self.result.visit_order[step - 1]), self.result.points.get_name
        self.name = self.get_name(self.point)

    @cached_property
    def visit(self) -> Visit:
        return self.result.get_visit(self.step)

    @cached_property
    def zoom_box(self) -> Box | None:
        """Depends only on the point and eps, so that the view reveals nothing about the answer."""
        builder, extent = self.builder, self.builder.base_scene.extent
        size = max(extent.width, extent.height)
        needs_zoom = len(self.result) > MAX_NAMED_POINTS or size > MAX_UNZOOMED_SIZE * builder.eps
        if not (builder.planar_metric and needs_zoom and builder.eps < size):
            return None
        return Box.from_coordinates(builder.coordinates[self.point] + np.array([[-1], [1]]) * ZOOM_RADIUS * builder.eps)

    def get_distance(self, other: int) -> float:
        return float(self.result.neighborhoods.distances.compute_row(self.point, slice(other, other + 1))[0])

    def is_on_boundary(self, other: int) -> bool:
        return bool(self.result.neighborhoods.is_on_boundary(np.array(self.get_distance(other))))

    def format_distance(self, other: int) -> str:
        """Return the distance to `other`, with enough digits to compare it with eps."""
        if self.is_on_boundary(other):
            return format_eps(self.result)
        distance = self.get_distance(other)
        return format_number(distance, count_distinguishing_digits(distance, self.builder.eps, 3))

    def needs_distance(self, other: int, precision: float) -> bool:
        is_near_boundary = abs(self.get_distance(other) - self.builder.eps) <= precision * self.builder.eps
        return other != self.point and (is_near_boundary or not self.builder.planar_metric)

    def describe_eps(self) -> str:
        if self.result.neighborhoods.distances.metric is Metric.MANHATTAN:
            return gettext("eps is {eps}, in Manhattan distance.", eps=format_eps(self.result))
        return gettext("eps is {eps}.", eps=format_eps(self.result))

    def select_choices(self) -> list[int] | None:
        """Return the neighbours and a few other near points, in index order. None if they are too many, or overlap."""
        builder, neighbors = self.builder, self.visit.neighbors.tolist()
        if len(neighbors) >= MAX_CHOICES:
            return None
        if len(self.result) <= MAX_CHOICES and not self.zoom_box:
            choices = list(range(len(self.result)))
        else:
            # The number of distractors varies, or it would reveal the number of neighbours.
            count = min(2 + self.step % 3, MAX_CHOICES - len(neighbors))
            distractors = builder.neighborhoods.find_nearest_outside(self.point, count).tolist()
            limit = MAX_CHOICE_DISTANCE * builder.eps if builder.planar_metric else np.inf
            choices = sorted(neighbors + [other for other in distractors if self.get_distance(other) <= limit])
        if len(choices) < 2:
            return None
        box = self.zoom_box or builder.base_scene.extent
        min_gap = scipy.spatial.distance.pdist(builder.coordinates[choices]).min()
        return None if builder.planar_metric and min_gap < MIN_SEPARATION * max(box.width, box.height) else choices

    def get_focus(self, points: Ints | list[int]) -> Box | None:
        if self.builder.planar_metric:
            return self.zoom_box
        return compute_focus_box(self.builder.base_scene, self.builder.coordinates[points]) if len(points) > 1 else None

    def draw_scene(self, named: Iterable[int] = (), shows_circle: bool = True, marks: tuple[Mark, ...] = ()) -> Scene:
        """Draw the state with the point in focus, the names of `named`, and `marks` on top."""
        builder, scene = self.builder, self.builder.draw_state(self.step - 1)
        names = draw_point_names(self.result.points, scene.coordinates, sorted({self.point, *named}))
        return replace(
            scene,
            background=scene.background + (self.draw_circle() if shows_circle else ()),
            foreground=(Markers(scene.coordinates[[self.point]], MarkerStyle.FOCUS), *names, *marks),
            caption=build_base_scene(builder.cache.space, builder.view).caption,  # there are no neighbour lines yet
        )

    def draw_circle(self) -> tuple[Mark, ...]:
        return self.builder.draw_circles([self.point], AreaStyle.SAMPLE)

    def draw_ruler(self) -> tuple[Mark, ...]:
        """Draw a segment of length eps at the bottom of the view."""
        if not self.builder.planar_metric:
            return ()
        eps, box = self.builder.eps, self.zoom_box or self.builder.base_scene.extent
        ends = np.array([box.center[0] - eps / 2, box.bottom + 0.04 * box.height]) + np.array([[0, 0], [eps, 0]])
        label = Labels(ends[1:], ("eps",), LabelStyle.NOTE, preferred_direction=(1, 0))
        return Segments(ends[:1], ends[1:], LineStyle.AXIS), Markers(ends, MarkerStyle.WAYPOINT), label


def ask_neighbors(context: VisitContext) -> Question | None:
    if (choices := context.select_choices()) is None:
        return None
    result, point, get_name = context.result, context.point, context.get_name
    neighbors = [other for other in context.visit.neighbors.tolist() if other != point]

    def describe_choice(other: int) -> str:
        if context.needs_distance(other, RULER_PRECISION):
            return gettext(
                "Point {name}\n{distance} away", name=get_name(other), distance=context.format_distance(other)
            )
        if other == point:
            return gettext("Point {name} itself", name=context.name)
        return gettext("Point {name}", name=get_name(other))

    def get_feedback(response: Response) -> AnswerFeedback:
        selected = [choices[index] for index in response]
        missing = [other for other in neighbors if other not in selected]
        if on_boundary := list(filter(context.is_on_boundary, missing)):
            reason = gettext(
                "Point {name} is exactly eps away. The test is ≤ eps, not < eps.", name=get_name(on_boundary[0])
            )
            return AnswerFeedback(reason, str(BOUNDARY_RULE))
        if extra := [other for other in selected if other not in context.visit.neighbors]:
            fields = {
                "name": get_name(extra[0]),
                "distance": context.format_distance(extra[0]),
                "eps": format_eps(result),
            }
            reason = gettext("Point {name} is {distance} away, and eps is only {eps}.", **fields)
        elif all(result.visit_steps[other] < context.step for other in missing):
            reason = gettext("A point that has already been visited is still a neighbour, if it is within eps.")
        else:
            reason = ngettext("{count} more point is within eps.", "{count} more points are within eps.", len(missing))
        return AnswerFeedback(reason)

    circle = context.draw_circle()
    return Question(
        step=context.step,
        prompt=gettext("Which points are neighbours of point {name}?", name=context.name),
        given=join_sentences(
            context.describe_eps(), gettext("There may be none. Selecting the point itself is optional.")
        ),
        form=ChoiceForm(
            texts=tuple(map(describe_choice, choices)),
            answer=tuple(map(choices.index, neighbors)),
            coordinates=context.builder.coordinates[choices],
            multiple=True,
            optional=frozenset({choices.index(point)}),
        ),
        get_feedback=get_feedback,
        hint=gettext("Select every point inside the boundary or on it.")
        if circle
        else gettext("Compare each distance with eps."),
        hint_marks=circle,
        solution=gettext(
            "Its neighbourhood contains the point itself, and {names}.", names=list(map(get_name, neighbors))
        )
        if neighbors
        else gettext("No other point is within eps."),
        review=str(NEIGHBOR_RULE),
        scene=context.draw_scene(choices, shows_circle=False, marks=context.draw_ruler()),
        solution_marks=draw_point_names(result.points, context.builder.coordinates, choices),
        focus=context.get_focus(choices),
    )


def ask_count(context: VisitContext) -> Question | None:
    if (choices := context.select_choices()) is None:
        return None
    neighbors = context.visit.neighbors
    count, boundary_count = len(neighbors), sum(map(context.is_on_boundary, neighbors))
    visited_count = int(np.count_nonzero(context.result.visit_steps[neighbors] < context.step))
    stated = [other for other in choices if context.needs_distance(other, CIRCLE_PRECISION)]
    statements = (
        gettext(
            "Point {name} is {distance} away.", name=context.get_name(other), distance=context.format_distance(other)
        )
        for other in stated
    )

    def get_feedback(response: Response) -> AnswerFeedback:
        missing_count, rule = count - response[0], BOUNDARY_RULE
        if boundary_count == missing_count == 1:
            reason = gettext("One is missing. The point itself counts, and so does one at exactly eps.")
        elif missing_count == 1:
            reason, rule = gettext("One is missing. Did you count the point itself?"), SELF_COUNT_RULE
        elif boundary_count and missing_count == boundary_count:
            reason = gettext("Points at exactly eps count too. The test is ≤ eps, not < eps.")
        elif boundary_count and missing_count == boundary_count + 1:
            reason = gettext("Count the point itself, and also every point at exactly eps.")
        elif visited_count and missing_count in (visited_count, visited_count + 1):
            reason, rule = gettext("Points that have already been visited still count."), NEIGHBOR_RULE
        elif missing_count > 0:
            reason, rule = gettext("That is too few. Count each point within eps once."), NEIGHBOR_RULE
        else:
            reason, rule = gettext("That is too many. Count each point within eps once."), NEIGHBOR_RULE
        return AnswerFeedback(reason, str(rule))

    solution = ngettext(
        "It counts itself and {count} other, so the count is {total}.",
        "It counts itself and {count} others, so the count is {total}.",
        count - 1,
        total=count,
    )
    return Question(
        step=context.step,
        prompt=gettext("How many points does point {name} count towards min_samples?", name=context.name),
        given=join_sentences(context.describe_eps(), *statements),
        form=NumberForm(answer=(count,), field_labels=(gettext("Count"),)),
        get_feedback=get_feedback,
        hint=gettext("Count every point that is at most eps away. How far is the point from itself?"),
        solution=solution if count > 1 else gettext("It counts only itself, so the count is 1."),
        review=str(SELF_COUNT_RULE),
        scene=context.draw_scene(stated),
        focus=context.get_focus(choices),
    )
