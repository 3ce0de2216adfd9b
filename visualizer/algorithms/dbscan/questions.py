"""The questions about roles and the visit order, and the choice of questions for a practice."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from visualizer.algorithms.common.schedule import ScheduledTrace
from visualizer.algorithms.dbscan.algorithm import DbscanResult, Role
from visualizer.algorithms.dbscan.narration import ROLE_LABELS
from visualizer.algorithms.dbscan.neighbor_questions import (
    MIN_SEPARATION,
    SELF_COUNT_RULE,
    VisitContext,
    ask_count,
    ask_neighbors,
)
from visualizer.algorithms.dbscan.scene_builder import SceneBuilder, SceneCache
from visualizer.core.arrays import Ints
from visualizer.core.errors import InputError
from visualizer.core.messages import Message, gettext, join_sentences, ngettext
from visualizer.model.answers import ChoiceForm, Response
from visualizer.model.frame import View
from visualizer.model.marks import Markers, MarkerStyle
from visualizer.model.question import AnswerFeedback, Question, QuestionProvider, compute_focus_box, draw_point_names
from visualizer.model.scene import Box

type QuestionFactory = Callable[[VisitContext], Question | None]

MAX_ATTEMPTS = 60

CORE_RULE = Message("A point is core when its neighbourhood has at least min_samples points (≥, not >).")
NON_CORE_RULE = Message("A non-core point is border if it is density-reachable from a core point, and otherwise noise.")


def ask_role(context: VisitContext) -> Question:
    visit, min_samples = context.visit, context.result.min_samples
    role, count = visit.role, len(visit.neighbors)
    given = join_sentences(
        ngettext("{count} other point is within eps of it.", "{count} other points are within eps of it.", count - 1)
        if count > 1
        else gettext("No other point is within eps of it."),
        gettext("min_samples is {min_samples}.", min_samples=str(min_samples)),
        gettext("It was in the queue of cluster {cluster}.", cluster=visit.cluster + 1)
        if context.result.join_steps[visit.point] < context.step
        else gettext("It is in no cluster."),
    )

    def get_feedback(response: Response) -> AnswerFeedback:
        rule = CORE_RULE if Role.CORE in (role, response[0]) else NON_CORE_RULE
        if role is Role.CORE and count == min_samples:
            reason, rule = (
                gettext("Count the point itself too. A count equal to min_samples is enough."),
                SELF_COUNT_RULE,
            )
        elif role is Role.CORE:
            reason = gettext("Only the count decides whether a point is core, and this count is high enough.")
        elif response[0] == Role.CORE:
            reason = gettext("Even with the point itself, its count is less than min_samples.")
        elif role is Role.BORDER:
            reason = gettext("A non-core point is not always noise. This one is within eps of a core point.")
        else:
            reason = gettext("A border point must be within eps of a core point. No visited core point is that close.")
        return AnswerFeedback(reason, str(rule))

    comparison = gettext(
        "With the point itself, the count is {count}, and min_samples is {min_samples}.",
        count=count,
        min_samples=str(min_samples),
    )
    conclusions = {
        Role.CORE: gettext("That is enough, so it is core."),
        Role.BORDER: gettext("It is not core, but it is density-reachable from a core point, so it is border."),
        Role.NOISE: gettext("It is not core and no visited core point is within eps, so it is noise for now."),
    }
    return Question(
        step=context.step,
        prompt=gettext("Is point {name} core, border, or noise for now?", name=context.name),
        given=given,
        form=ChoiceForm.from_texts((gettext("Core"), gettext("Border"), gettext("Noise for now")), int(role)),
        get_feedback=get_feedback,
        hint=gettext("Compare its count with min_samples. If the count is smaller, check whether it is in a cluster."),
        solution=join_sentences(comparison, conclusions[role]),
        review=str(CORE_RULE if role is Role.CORE else NON_CORE_RULE),
        scene=context.draw_scene(),
        focus=context.get_focus(visit.neighbors),
    )


def ask_relabeling(context: VisitContext) -> Question | None:
    if not len(context.visit.relabeled):
        return None
    point = int(context.visit.relabeled[0])
    name, ring = context.get_name(point), Markers(context.builder.coordinates[[point]], MarkerStyle.CHANGED)
    choices, reasons = zip(
        (gettext("It stays noise"), gettext("It was noise because no visited core point was within eps. Now one is.")),
        (gettext("It becomes border"), ""),
        (
            gettext("It becomes core"),
            gettext("Its own neighbourhood was too small at its visit, and that has not changed."),
        ),
        (
            gettext("It is queued"),
            gettext("Each point is visited once. Its count is known, so it needs no second visit."),
        ),
        strict=True,
    )
    return Question(
        step=context.step,
        prompt=gettext("What happens to point {name}?", name=name),
        given=gettext(
            "It was marked as noise. Now point {name} is found to be core, and is within eps of it.", name=context.name
        ),
        form=ChoiceForm.from_texts(choices, 1),
        get_feedback=lambda response: AnswerFeedback(reasons[response[0]]),
        hint=gettext("Every neighbour of a core point belongs to a cluster. Has the count of this point changed?"),
        solution=gettext("Point {name} joins the cluster as a border point, with no second visit.", name=name),
        review=gettext("A noise point becomes border when a core point within eps of it is visited."),
        scene=context.draw_scene([point], marks=(ring,)),
        focus=context.get_focus(context.visit.neighbors),
    )


def ask_next_point(context: VisitContext) -> Question | None:
    result, builder, queue = context.result, context.builder, context.result.get_queue(context.step - 1)
    if context.step == 1 or (context.is_shuffled and not len(queue)):
        return None
    roles, previous = result.get_roles(context.step - 1), int(result.visit_order[context.step - 2])
    unvisited, nearby = np.flatnonzero(roles == Role.UNVISITED), result.neighborhoods.find_nearest_outside(previous, 3)
    distractors = [*queue[-1:], *unvisited[:1], *queue[1:2], *nearby[:2], *unvisited[-1:]]
    choices = _select_separated(builder, [context.point, *map(int, distractors)])
    if len(choices) < 2:
        return None

    def describe_choice(point: int) -> str:
        name, role = context.get_name(point), Role(roles[point])
        status = (
            gettext("queued at step {step}", step=result.join_steps[point])
            if role is Role.QUEUED
            else ROLE_LABELS[role]
        )
        labels = [gettext("Point {name}", name=name), str(status)]
        if result.points.is_named(point):
            labels.append(gettext("row {row}", row=str(result.points.get_row_number(point))))
        return " · ".join(labels)

    def get_feedback(response: Response) -> AnswerFeedback:
        if (role := roles[choices[response[0]]]) == Role.QUEUED:
            reason = gettext("The queue is first in, first out. Points that join at the same step are in row order.")
        elif role != Role.UNVISITED:
            reason = gettext("That point is already visited, and each point is visited only once.")
        elif len(queue):
            reason = gettext("The queue is not empty. A cluster is completed before any other point is visited.")
        else:
            reason = gettext(
                "The queue is empty, so the row order decides. The distance to the last point does not matter."
            )
        return AnswerFeedback(reason)

    scene, coordinates = builder.draw_state(context.step - 1), builder.coordinates[choices]
    marks = Markers(coordinates, MarkerStyle.CHANGED), *draw_point_names(result.points, scene.coordinates, choices)
    texts, answer = tuple(map(describe_choice, choices)), (choices.index(context.point),)
    return Question(
        step=context.step,
        prompt=gettext("Which point is visited next?"),
        given=gettext(
            "Point {name} has just been visited. The next is one of the circled points.",
            name=context.get_name(previous),
        ),
        form=ChoiceForm(texts=texts, answer=answer, coordinates=coordinates),
        get_feedback=get_feedback,
        hint=gettext("Diamonds are in the queue. Which joined first? For a tie or an empty queue, use the row order."),
        solution=gettext("Point {name} is at the front of the queue.", name=context.name)
        if len(queue)
        else gettext("The queue is empty, and point {name} is the first unvisited row.", name=context.name),
        review=gettext(
            "The next point is the front of the queue. If the queue is empty, it is the first unvisited row."
        ),
        scene=replace(scene, foreground=marks),
        focus=compute_focus_box(scene, coordinates, builder.eps if builder.planar_metric else 0.0),
    )


def _select_separated(builder: SceneBuilder, candidates: list[int]) -> list[int]:
    """Return the `candidates` that are drawn well apart from the earlier ones, from left to right."""
    coordinates, selected = builder.coordinates, candidates[:1]
    box = Box.from_coordinates(coordinates[candidates])
    for candidate in candidates[1:]:
        gaps = np.hypot(*(coordinates[selected] - coordinates[candidate]).T)
        if gaps.min() > 2 * MIN_SEPARATION * max(box.width, box.height):
            selected.append(candidate)
    return sorted(selected, key=lambda point: tuple(coordinates[point]))


def _ask_minimal_core(context: VisitContext) -> Question | None:
    """Ask about a point that is core only because it counts itself."""
    return ask_role(context) if len(context.visit.neighbors) == context.result.min_samples else None


def _ask_boundary_count(context: VisitContext) -> Question | None:
    """Ask about a neighbourhood that has a point at exactly eps."""
    question = ask_count(context)
    return question if question and any(map(context.is_on_boundary, context.visit.neighbors)) else None


def build_practice(trace: ScheduledTrace[DbscanResult], view: View) -> Iterator[Question]:
    """For each topic, yield the question at its first candidate step that has one and is not yet used."""
    if trace.parameters["method"] != "queue":
        raise InputError(
            Message("Practice follows DBSCAN one visit at a time. Under More options, set Method to “Point by point”.")
        )
    result, create_context = trace.result, _bind_context(trace, view)
    steps = np.arange(1, len(result) + 1)
    is_core, join_steps = result.is_core[result.visit_order], result.join_steps[result.visit_order]
    was_queued, is_late = join_steps < steps, steps > len(result) // 2
    # In dense data, only the non-core points have few enough neighbours to click.
    early_steps = np.append(steps[:MAX_ATTEMPTS], steps[~is_core][:MAX_ATTEMPTS])
    topics: list[tuple[QuestionFactory, Ints]] = [
        (ask_relabeling, np.unique(join_steps[(join_steps > steps) & (join_steps <= len(result))])),
        (ask_neighbors, early_steps),
        (ask_role, steps[~is_core & was_queued]),
        (ask_role, steps[join_steps > steps]),
        (_ask_boundary_count, steps),
        (_ask_minimal_core, steps[is_core]),
        (ask_next_point, steps[was_queued]),
        (ask_count, early_steps),
        (ask_role, result.cluster_start_steps),
        (ask_next_point, steps[~was_queued]),
        (ask_neighbors, steps[is_late & is_core]),
        (ask_count, steps[is_late]),
    ]
    used_steps: set[int | None] = set()
    for ask, candidates in topics:
        attempts = (
            ask(create_context(step)) for step in candidates[: 2 * MAX_ATTEMPTS].tolist() if step not in used_steps
        )
        if question := next(filter(None, attempts), None):
            used_steps.add(question.step)
            yield question


def _bind_context(trace: ScheduledTrace[DbscanResult], view: View) -> Callable[[int], VisitContext]:
    builder = SceneBuilder(SceneCache(trace.result, trace.space), view)
    return partial(VisitContext, builder, is_shuffled=trace.parameters["order"] != "rows")


def _ask_at_step(ask: QuestionFactory, trace: ScheduledTrace[DbscanResult], step: int, view: View) -> Question | None:
    return None if trace.get_point_at_step(step) is None else ask(_bind_context(trace, view)(step))


_KINDS: dict[str, QuestionFactory] = {
    "neighbors": ask_neighbors,
    "count": ask_count,
    "role": ask_role,
    "rescue": ask_relabeling,
    "next": ask_next_point,
}
QUESTIONS = QuestionProvider({kind: partial(_ask_at_step, ask) for kind, ask in _KINDS.items()}, build_practice)
