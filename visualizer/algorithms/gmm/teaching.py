"""Practice questions, and exercises with their worksheet. Any change to `generate_exercise` renumbers exercises."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from visualizer.algorithms.common.questions import ask_number, highlight_point
from visualizer.algorithms.common.schedule import ScheduledTrace
from visualizer.algorithms.gmm.algorithm import GmmPhase, GmmResult
from visualizer.algorithms.gmm.calculation import (
    BAYES_RULE,
    DENSITY,
    MAHALANOBIS,
    UPDATES,
    build_component_table,
    format_density,
)
from visualizer.algorithms.gmm.narration import format_probability
from visualizer.core.errors import InputError
from visualizer.core.formatting import format_coordinates, format_number
from visualizer.core.messages import Message, gettext, join_sentences
from visualizer.model.answers import LANDMARK_RING_SCALE, ChoiceForm, LocationForm, Response
from visualizer.model.calculation import Note
from visualizer.model.exercise import (
    POINT_NAMES,
    DeterministicRandom,
    Exercise,
    ExerciseProvider,
    compute_squared_distance,
)
from visualizer.model.frame import View
from visualizer.model.marks import LineStyle, Segments, sample_lines
from visualizer.model.projection import project_rows
from visualizer.model.question import AnswerFeedback, Question, QuestionProvider
from visualizer.model.scene import Scene
from visualizer.model.trace import Trace
from visualizer.model.worksheet import RuledLines, Task, Worksheet, WorksheetTable, to_worksheet_items

MAX_QUESTION_COMPONENTS = 5
PROBABILITY_TOLERANCE = 0.01
EXERCISE_VARIANCE = 4

type GmmQuestion = Callable[[GmmResult, int, int, Scene, View], Question | None]
"""Receives the result, the step, the index of its E-step, and the scene before the step."""


def _restrict_to_phase(phase: GmmPhase, ask: GmmQuestion) -> Callable[[Trace, int, View], Question | None]:
    def ask_at_step(trace: Trace, step: int, view: View) -> Question | None:
        if not isinstance(trace, ScheduledTrace) or (located := trace.schedule.locate_step(step)).phase is not phase:
            return None
        if trace.result.k == 1:
            return None
        return ask(trace.result, step, located.index, trace.get_scene(step - 1, view), view)

    return ask_at_step


def _ask_component(result: GmmResult, step: int, index: int, scene: Scene, view: View) -> Question | None:
    """Prefer a point whose most probable component is clear, but does not have the nearest mean."""
    mixture, sample = result.mixtures[index], np.arange(len(result.points))[sample_lines(len(result.points))]
    values = result.get_responsibilities(index)[:, sample]
    nearest = np.array(
        [np.hypot.reduce(result.space.values[sample] - mean, axis=1, initial=0) for mean in mixture.means]
    ).argmin(axis=0)
    largest, labels = values.max(axis=0), values.argmax(axis=0)
    chosen = int(np.where(largest > 0.7, np.where(nearest != labels, -largest, largest), 2).argmin())
    if largest[chosen] <= 0.7 or result.k > MAX_QUESTION_COMPONENTS:
        return None
    point, label = int(sample[chosen]), int(labels[chosen])
    densest = mixture.compute_log_densities(result.columns[:, [point]]).argmax()

    def get_feedback(response: Response) -> AnswerFeedback:
        if response[0] == densest:
            return AnswerFeedback(gettext("Its density is the highest there, but its weight is too small."))
        if response[0] == nearest[chosen]:
            return AnswerFeedback(
                gettext("Its mean is the nearest, which is the rule of K-means. Here the covariance matters too.")
            )
        return AnswerFeedback(
            gettext("Its responsibility is only {value}.", value=format_probability(values[response[0], chosen]))
        )

    texts = (gettext("Component {n}", n=n + 1) for n in range(result.k))
    means = np.array([handle.coordinates for handle in scene.handles])
    return Question(
        step=step,
        prompt=gettext("Which component is the most probable for point {name}?", name=result.points.get_name(point)),
        given=_describe_densities(result, index, point) if result.space.dimension > 2 else "",
        form=ChoiceForm.from_texts(texts, label, means, LANDMARK_RING_SCALE),
        get_feedback=get_feedback,
        hint=gettext("Measure the distance to each mean in that component's own standard deviations."),
        solution=gettext(
            "Component {n} has the largest responsibility, {value}.",
            n=label + 1,
            value=format_probability(largest[chosen]),
        ),
        review=gettext(
            "The most probable component has the largest weight × density. Its mean need not be the nearest."
        ),
        scene=highlight_point(scene, result.points, point),
    )


def _describe_densities(result: GmmResult, index: int, point: int) -> str:
    mixture = result.mixtures[index]
    densities = [format_density(log) for log in mixture.compute_log_densities(result.columns[:, [point]])[:, 0]]
    return gettext(
        "The weights are {weights}. The densities at this point are {densities}.",
        weights=mixture.weights.tolist(),
        densities=densities,
    )


def _ask_responsibility(result: GmmResult, step: int, index: int, scene: Scene, view: View) -> Question | None:
    responsibilities, mixture = result.get_responsibilities(index), result.mixtures[index]
    point = int(np.abs(responsibilities.max(axis=0) - 0.7).argmin())
    component = int(responsibilities[:, point].argmax())
    logs = mixture.compute_log_densities(result.columns[:, [point]])[:, 0]
    answer = float(responsibilities[component, point])
    if answer > 0.97 or abs(logs.max()) > 600 or result.k > MAX_QUESTION_COMPONENTS:
        return None
    densities = np.exp(logs)
    products = mixture.weights * densities
    mistakes = (
        (
            densities[component] / densities.sum(),
            gettext("That ignores the weights. Multiply each density by its weight first."),
        ),
        (products[component], gettext("That is weight × density. Now divide it by the sum over all components.")),
        (
            densities[component],
            gettext("That is the density. Multiply by the weight, and divide by the sum over all components."),
        ),
        (1 - answer, gettext("That is the responsibility of the other components.")),
        (1, gettext("K-means would assign the whole point. A mixture divides it between the components.")),
    )
    return ask_number(
        gettext("Responsibility"),
        answer,
        mistakes,
        abs_tol=PROBABILITY_TOLERANCE,
        step=step,
        prompt=gettext(
            "What is the responsibility of component {n} for point {name}?",
            n=component + 1,
            name=result.points.get_name(point),
        ),
        given=_describe_densities(result, index, point),
        hint=gettext("Use Bayes' rule, with the weights as the prior probabilities."),
        solution=gettext(
            "Its weight × density is {product}, and the sum is {total}. Their ratio is {value}.",
            product=float(products[component]),
            total=float(products.sum()),
            value=answer,
        ),
        review=gettext("A responsibility is weight × density, divided by the sum of that product over all components."),
        scene=highlight_point(scene, result.points, point),
    )


def _ask_weight(result: GmmResult, step: int, index: int, scene: Scene, view: View) -> Question:
    (old, new), count = result.mixtures[index : index + 2], len(result.points)
    component = int((new.weights - old.weights).argmax())
    answer = float(new.weights[component])
    member_count = np.count_nonzero(result.get_responsibilities(index).argmax(axis=0) == component)
    mistakes = (
        (answer * count, gettext("That is the sum of the responsibilities. Divide it by the number of points.")),
        (member_count / count, gettext("That counts whole points. Each point counts only with its responsibility.")),
        (old.weights[component], gettext("That is its old weight. The M-step updates the weights too.")),
    )
    return ask_number(
        gettext("New weight"),
        answer,
        mistakes,
        abs_tol=PROBABILITY_TOLERANCE,
        step=step,
        prompt=gettext("What is the weight of component {n} after the M-step?", n=component + 1),
        given=gettext(
            "Its responsibilities sum to {total}. The number of points is {count}.",
            total=format_number(answer * count, len(str(count)) + 2),
            count=count,
        ),
        hint=gettext("The weights of all the components must sum to 1."),
        solution=gettext(
            "The new weight is {total} / {count} ≈ {value}.", total=answer * count, count=count, value=answer
        ),
        review=gettext("A new weight is the sum of the component's responsibilities, divided by the number of points."),
    )


def _ask_mean(result: GmmResult, step: int, index: int, scene: Scene, view: View) -> Question | None:
    old, new = (project_rows(result.space, each.means, view) for each in result.mixtures[index : index + 2])
    shifts, dimension = np.hypot(*(new - old).T), min(result.space.dimension, 2)
    component, tolerance = int(shifts.argmax()), 0.03 * max(scene.extent.width, scene.extent.height)
    if shifts[component] <= 1.2 * tolerance:
        return None
    start, mean, responsibilities = old[component], new[component], result.get_responsibilities(index)
    form = LocationForm(
        answer=tuple(mean[:dimension].tolist()),
        initial_response=tuple(start[:dimension].tolist()),
        tolerance=tolerance,
        field_labels=("x", "y")[:dimension],
    )
    members = scene.coordinates[responsibilities.argmax(axis=0) == component]
    mistakes = (
        (start, gettext("It does not stay there: that position is not the weighted mean of the points.")),
        (
            members.mean(axis=0) if len(members) else start,
            gettext("That is the update of K-means. Here every point counts, with its responsibility."),
        ),
        (scene.coordinates.mean(axis=0), gettext("That is the unweighted mean of all the points.")),
        (
            mean * responsibilities[component].mean(),
            gettext("Divide by the sum of the responsibilities, not by the number of points."),
        ),
    )
    rule = gettext("A new mean is the average of all the points, weighted by the component's responsibilities.")
    return Question(
        step=step,
        prompt=gettext("Where is mean {n} after the M-step?", n=component + 1),
        form=form,
        get_feedback=lambda response: AnswerFeedback(
            next((text for location, text in mistakes if form.is_near(response, location)), rule)
        ),
        hint=gettext("A point counts more when its colour is nearer to the colour of this component."),
        solution=gettext(
            "It moves to the weighted mean of the points, {mean}.", mean=format_coordinates(mean[:dimension])
        ),
        solution_marks=(Segments(start[None], mean[None], LineStyle.TRAIL),),
        review=rule,
    )


KINDS = {
    "component": _restrict_to_phase(GmmPhase.EXPECT, _ask_component),
    "responsibility": _restrict_to_phase(GmmPhase.EXPECT, _ask_responsibility),
    "mean": _restrict_to_phase(GmmPhase.MAXIMIZE, _ask_mean),
    "weight": _restrict_to_phase(GmmPhase.MAXIMIZE, _ask_weight),
}


def build_practice(trace: Trace, view: View) -> Iterator[Question | None]:
    """Yield one question for each step of the first three iterations, and one for the last step."""
    if not isinstance(trace, ScheduledTrace) or trace.result.k == 1:
        raise InputError(Message("Practice needs a mixture of at least two components, with every mean placed."))
    order = [("responsibility", "component"), ("mean", "weight"), ("component", "responsibility"), ("weight", "mean")]
    for step in sorted({*range(2, min(8, trace.last_step)), trace.last_step}):
        kinds = order[2 if step == trace.last_step > 2 else (step - 2) % 4]
        yield next(filter(None, (KINDS[kind](trace, step, view) for kind in kinds)), None)


def generate_exercise(random: DeterministicRandom) -> Exercise:
    """Return five points and two equal components. Their densities' log-ratio is a difference of squared distances."""
    while True:
        points = [random.generate_point((4, 4), max_offset=3) for _ in range(5)]
        gaps = [
            compute_squared_distance(point, points[0]) - compute_squared_distance(point, points[-1]) for point in points
        ]
        uncertain_count = sum(abs(gap) <= 4 * EXERCISE_VARIANCE for gap in gaps[1:-1])  # responsibilities below 0.89
        is_balanced = sum(gap > 0 for gap in gaps) in (2, 3)
        if len(set(points)) == 5 and 0 not in gaps and uncertain_count >= 2 and is_balanced and 16 <= gaps[-1] <= 40:
            start = {"start": (POINT_NAMES[0], POINT_NAMES[4]), "start_covariances": ((EXERCISE_VARIANCE,),) * 2}
            return Exercise(points, {"k": 2, **start, "covariance_type": "spherical", "max_iter": 1})


def build_worksheet(trace: ScheduledTrace[GmmResult], view: View) -> Worksheet:
    """The sheet covers the first iteration, since each further one repeats the same arithmetic."""
    result = replace(trace.result, points=trace.points)
    _, responsibilities, _, _, densities, _, likelihood = to_worksheet_items(trace.get_calculation(2, view))
    assert isinstance(responsibilities, WorksheetTable)
    assert isinstance(densities, WorksheetTable)
    initial = WorksheetTable.from_table(build_component_table(result, 0, gettext("Initial components")))
    tasks = [
        Task(
            gettext("The densities"),
            gettext("Compute the Gaussian density of each component at each point."),
            [initial, densities.clear_answers()],
            [MAHALANOBIS, DENSITY, densities],
        ),
        Task(
            gettext("The E-step"),
            gettext("Compute the responsibilities, and the log-likelihood of the initial mixture."),
            [responsibilities.clear_answers(), RuledLines(2)],
            [BAYES_RULE, responsibilities, likelihood],
        ),
    ]
    if result.iteration_count:
        table = build_component_table(result, 1, gettext("Updated components"))
        updated = WorksheetTable.from_table(table)
        rows = (table.get_row(row).cells for row in (0, 1, 1 + result.space.dimension))
        examples = [
            Note(f"{name.text}, j = 1: {cell.get_derivation()}") for name, cell, *_ in rows if cell.get_derivation
        ]
        question = gettext("Compute the new weights, means and covariances. Mark the new means on the grid.")
        tasks.append(
            Task(
                gettext("The M-step"),
                question,
                [updated.clear_answers(), RuledLines(4)],
                [*UPDATES, updated, *examples, trace.get_frame(3, view).scene],
            )
        )
    rules = join_sentences(
        gettext("Start EM for a Gaussian mixture with k = {k} from the initial components below.", k=result.k),
        gettext("Each covariance is one variance times the identity: the mean of the features' variances.")
        if result.model.covariance_type == "spherical"
        else "",
        gettext(
            "Use natural logarithms and four significant digits. "
            "A variance divides by the sum of the responsibilities, and uses the new mean."
        ),
    )
    return Worksheet(rules, tasks)


QUESTIONS = QuestionProvider(KINDS, build_practice)
EXERCISES = ExerciseProvider(generate_exercise=generate_exercise, build_worksheet=build_worksheet)
