"""Practice questions, whose feedback recognizes the usual mistakes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from visualizer.algorithms.common.narration import format_point_names
from visualizer.algorithms.common.questions import Mistake, ask_number, highlight_point
from visualizer.algorithms.common.schedule import ScheduledTrace
from visualizer.algorithms.lof import calculation, narration
from visualizer.algorithms.lof.algorithm import LofResult, Stage
from visualizer.algorithms.lof.scene import Scenes
from visualizer.core.arrays import Floats, Ints
from visualizer.core.formatting import format_number
from visualizer.core.messages import Message, gettext, join_sentences
from visualizer.model.answers import ChoiceForm, Response
from visualizer.model.frame import View
from visualizer.model.marks import LineStyle
from visualizer.model.question import AnswerFeedback, Question, QuestionProvider, compute_focus_box
from visualizer.model.scene import Box, Scene

type LofTrace = ScheduledTrace[LofResult]

MAX_LISTED_VALUES = 6
ANSWER_TOLERANCE = 0.015
"""The relative error that is accepted. It allows for intermediate values with three digits."""

NEIGHBOR_RULE = Message("The neighbours are the k nearest other points, and any point that ties with the k-th.")
REACH_RULE = Message("The reachability distance is the larger of the true distance and the neighbour's k-distance.")
DENSITY_RULE = Message("A density is 1 divided by a mean distance to the neighbours.")
LOF_RULE = Message("LOF is the mean density of the neighbours, divided by the point's own density.")
ARD_RULE = Message("ARD is the point's own density, divided by the mean density of its neighbours.")


class QuestionContext:
    """The point that `step` processes, and what all questions about it share."""

    def __init__(self, trace: LofTrace, step: int, view: View) -> None:
        self.result, self.scoring, self.step = trace.result, trace.result.scoring, step
        located = trace.schedule.locate_step(step)
        self.point = self.result.get_current_point(located.phase, located.index, view)
        self.name, self.neighborhood = trace.points.get_name(self.point), self.result.get_neighborhood(self.point)
        self.builder = Scenes(self.result).create_builder(view)

    def list_values(self, rows: Ints, values: Floats) -> list[str]:
        return [
            f"{format_number(value)}\u00a0({self.result.points.get_name(row)})"
            for row, value in zip(rows, values, strict=True)
        ]

    def list_nearest(self) -> tuple[Ints, Floats] | None:
        """Return the neighbours and the next two points in index order, unless four digits cannot separate them."""
        if (count := len(self.neighborhood.indices)) > MAX_LISTED_VALUES:
            return None
        rows, distances = self.result.search.query_point(self.point, min(count + 2, len(self.result.points) - 1))
        if len(rows) > count and format_number(distances[count]) == format_number(distances[count - 1]):
            return None
        order = rows[: count + 2].argsort()
        return rows[order], distances[order]

    def draw_scene(self, rows: Ints) -> tuple[Scene, Box | None]:
        """Return the scene of the point with links to `rows`, and the box to zoom in on."""
        scene = self.builder.draw_points()
        links = self.builder.draw_links(self.point, scene.coordinates[rows[:100]], LineStyle.GUIDE)
        scene = replace(scene, background=(links,))
        scene = highlight_point(scene, self.result.points, self.point, rows[: MAX_LISTED_VALUES + 2].tolist())
        return scene, compute_focus_box(scene, scene.coordinates[[self.point, *rows]])

    def ask_value(
        self,
        rows: Ints,
        rule: Message,
        answer: float,
        mistakes: Sequence[Mistake],
        prompt: str,
        given: str,
        solution: str,
    ) -> Question:
        scene, focus = self.draw_scene(rows)
        return ask_number(
            gettext("Value"),
            answer,
            mistakes,
            rel_tol=ANSWER_TOLERANCE,
            step=self.step,
            prompt=prompt,
            given=given,
            hint=str(rule),
            solution=solution,
            review=str(rule),
            scene=scene,
            focus=focus,
        )


def _describe_distances(context: QuestionContext, rows: Ints, distances: Floats) -> str:
    values = context.list_values(rows, distances)
    return gettext("k = {k}. The distances to nearby points are {values}.", k=str(context.scoring.k), values=values)


def ask_neighbors(context: QuestionContext) -> Question | None:
    if (nearest := context.list_nearest()) is None:
        return None
    options, neighbors = np.sort([context.point, *nearest[0]]), set(context.neighborhood.indices.tolist())

    def get_feedback(response: Response) -> AnswerFeedback:
        chosen = set(options[list(response)].tolist())
        if context.point in chosen:
            return AnswerFeedback(gettext("A point is not its own neighbour."))
        if chosen - neighbors:
            names = format_point_names(context.result.points, sorted(chosen - neighbors), MAX_LISTED_VALUES)
            return AnswerFeedback(gettext("Beyond the k-distance: {names}.", names=names))
        if len(chosen) >= context.scoring.k:
            return AnswerFeedback(gettext("There is a tie. Every point at exactly the k-distance is a neighbour."))
        return AnswerFeedback(gettext("There are at least k neighbours. The point itself is not one of them."))

    scene, focus = context.draw_scene(nearest[0])
    form = ChoiceForm(
        texts=tuple(map(context.result.points.get_name, options)),
        answer=tuple(index for index, option in enumerate(options) if option in neighbors),
        coordinates=scene.coordinates[options],
        multiple=True,
    )
    return Question(
        step=context.step,
        prompt=gettext("Which points are the neighbours of point {name}?", name=context.name),
        given=_describe_distances(context, *nearest),
        form=form,
        get_feedback=get_feedback,
        hint=str(NEIGHBOR_RULE),
        solution=narration.describe_neighbors(context.result, context.point),
        review=str(NEIGHBOR_RULE),
        scene=scene,
        focus=focus,
    )


def ask_k_distance(context: QuestionContext) -> Question | None:
    if (nearest := context.list_nearest()) is None:
        return None
    k, distances = context.scoring.k, np.sort([0, *nearest[1]])
    mistakes = [
        (distances[k - 1], gettext("That counts the point itself. Count only the other points.")),
        (distances[1 : k + 1].mean(), gettext("That is the mean distance. Take only the k-th smallest distance.")),
        *(
            (value, gettext("That point is too far. Sort the distances, and take the k-th."))
            for value in distances[k + 1 :]
        ),
    ]
    prompt = gettext("What is the k-distance of point {name}?", name=context.name)
    given = _describe_distances(context, *nearest)
    solution = narration.describe_neighbors(context.result, context.point)
    return context.ask_value(nearest[0], NEIGHBOR_RULE, distances[k], mistakes, prompt, given, solution)


def ask_reachability(context: QuestionContext) -> Question | None:
    if not context.scoring.is_lof:
        return None
    rows, distances, used, is_replaced = context.neighborhood
    index = int(is_replaced.argmax())
    own, theirs = context.scoring.k_distances[[context.point, rows[index]]]
    names = {"name": context.name, "other": context.result.points.get_name(rows[index])}
    mistakes = [
        (
            distances[index],
            gettext("That is the true distance. The neighbour's k-distance is larger, and replaces it."),
        ),
        (theirs, gettext("The neighbour's k-distance is used only if it is larger than the true distance.")),
        (own, gettext("That is the point's own k-distance. Use the neighbour's k-distance.")),
    ]
    given = gettext(
        "Their distance is {distance}. The k-distance of {name} is {own}, and that of {other} is {theirs}.",
        distance=distances[index],
        own=own,
        theirs=theirs,
        **names,
    )
    prompt = gettext("What is the reachability distance from point {name} to its neighbour {other}?", **names)
    formula = f"max({format_number(theirs)}, {format_number(distances[index])}) = {format_number(used[index])}."
    solution = join_sentences(REACH_RULE, formula)
    return context.ask_value(rows[[index]], REACH_RULE, used[index], mistakes, prompt, given, solution)


def ask_density(context: QuestionContext) -> Question | None:
    rows, distances, used, _ = context.neighborhood
    if len(rows) > MAX_LISTED_VALUES or not distances.any():
        return None
    given = gettext("The distances to its neighbours are {values}.", values=context.list_values(rows, distances))
    prompt = gettext("What is the density of point {name}?", name=context.name)
    if context.scoring.is_lof:
        values = context.list_values(rows, context.scoring.k_distances[rows])
        given = join_sentences(given, gettext("Their k-distances are {values}.", values=values))
        prompt = gettext("What is the local reachability density of point {name}?", name=context.name)
    mistakes = [
        (used.mean(), gettext("That is the mean distance. The density is 1 divided by it.")),
        (1 / distances.mean(), gettext("That uses the true distances. Use the reachability distances.")),
        (1 / used.sum(), gettext("That is 1 divided by the sum. Use the mean.")),
        (context.scoring.k / used.sum(), gettext("There are more than k neighbours. Divide the sum by their number.")),
    ]
    solution = calculation.format_formula(context.result, Stage.DENSITY, context.point)
    return context.ask_value(rows, DENSITY_RULE, 1 / used.mean(), mistakes, prompt, given, solution)


def ask_score(context: QuestionContext) -> Question:
    result, scoring, point, rows = context.result, context.scoring, context.point, context.neighborhood.indices
    score, count = scoring.scores[point], len(rows)
    given = join_sentences(
        gettext("Its density is {density}.", density=scoring.densities[point]),
        gettext(
            "The densities of its neighbours are {values}.", values=context.list_values(rows, scoring.densities[rows])
        )
        if count <= MAX_LISTED_VALUES
        else gettext("The mean density of its neighbours is {mean}.", mean=scoring.neighbor_densities[point]),
    )
    mistakes = [
        (1 / score, gettext("That is the inverse. Exchange the numerator and the denominator.")),
        (
            score * count if scoring.is_lof else score / count,
            gettext("That uses the sum of the densities. Use their mean."),
        ),
    ]
    prompt = gettext(
        "What is the {score} of point {name}?", score=narration.get_score_symbol(result), name=context.name
    )
    rule, solution = LOF_RULE if scoring.is_lof else ARD_RULE, narration.describe_score(result, point)
    return context.ask_value(rows, rule, score, mistakes, prompt, given, solution)


_KINDS: dict[str, tuple[Stage, Callable[[QuestionContext], Question | None]]] = {
    "neighbors": (Stage.K_DISTANCE, ask_neighbors),
    "k-distance": (Stage.K_DISTANCE, ask_k_distance),
    "reachability": (Stage.DENSITY, ask_reachability),
    "density": (Stage.DENSITY, ask_density),
    "score": (Stage.SCORE, ask_score),
}


def _ask_at_step(kind: str, trace: LofTrace, step: int, view: View) -> Question | None:
    stage, ask = _KINDS[kind]
    return ask(QuestionContext(trace, step, view)) if trace.schedule.locate_step(step).phase is stage else None


def build_practice(trace: LofTrace, view: View) -> Iterator[Question | None]:
    """Ask each kind once, at the step where a mistake is likeliest. No step is used twice: it shows its answers."""
    result, used_steps = trace.result, set[int]()
    indices = range(trace.schedule.count_steps(Stage.SCORE))
    priorities: dict[str, Callable[[int], float]] = {
        "neighbors": lambda index: result.scoring.neighbor_counts[index],
        "reachability": lambda index: bool(result.get_neighborhood(index).is_replaced.any()),
        "density": lambda index: bool(result.get_neighborhood(index).is_replaced.any()),
        "score": lambda index: result.scoring.factors[index],
    }
    for kind, (stage, _) in _KINDS.items():
        ranked = sorted(indices, key=priorities.get(kind, lambda index: 0), reverse=True)
        steps = (step for index in ranked if (step := trace.schedule.find_step(stage, index)) not in used_steps)
        if question := next(filter(None, (_ask_at_step(kind, trace, step, view) for step in steps)), None):
            used_steps.add(question.step or 0)
            yield question


QUESTIONS = QuestionProvider({kind: partial(_ask_at_step, kind) for kind in _KINDS}, build_practice)
