"""Practice questions on k-medoids: a point's medoid, the cost, the best swap, and the choice of a medoid."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from visualizer.algorithms.common.questions import add_point_names, ask_number
from visualizer.algorithms.common.schedule import ScheduledTrace
from visualizer.algorithms.common.worksheet import describe_metric
from visualizer.algorithms.kmedoids.algorithm import KMedoidsResult, MedoidPhase
from visualizer.algorithms.kmedoids.calculation import count_cost_digits, format_sum, measure_point
from visualizer.algorithms.kmedoids.scene import draw_distances, draw_medoids
from visualizer.core.formatting import format_number
from visualizer.core.messages import gettext
from visualizer.model.answers import LANDMARK_RING_SCALE, ChoiceForm, Response
from visualizer.model.frame import View
from visualizer.model.marks import Markers, MarkerStyle
from visualizer.model.question import AnswerFeedback, Question, QuestionProvider, draw_point_names
from visualizer.model.scene import Scene

MAX_SUMMED_POINTS = 8
"""With more points, the student is not asked to add up their distances."""
COST_TOLERANCE = 0.01
TARGET_RATIO = 0.7
"""With this ratio of its two smallest distances, a point's nearest medoid is visible but not obvious."""
ASSIGNING_PHASES = (MedoidPhase.START, MedoidPhase.SWAP, MedoidPhase.ASSIGN)

type MedoidTrace = ScheduledTrace[KMedoidsResult]


def _draw_new_medoids(trace: MedoidTrace, step: int, view: View, *indices: int) -> Scene:
    """Return the unassigned points with the medoids of `step`, and a ring on each of `indices`."""
    scene, medoids = trace.get_scene(0, view), trace.result.states[step].clustering.medoids
    rings = Markers(scene.coordinates[list(indices)], MarkerStyle.FOCUS)
    names = draw_point_names(trace.points, scene.coordinates, indices)
    return replace(scene, foreground=(draw_medoids(scene.coordinates[list(medoids)]), rings, *names))


def _make_point_choices(texts: list[str], correct_index: int, scene: Scene, indices: list[int]) -> ChoiceForm:
    return ChoiceForm.from_texts(texts, correct_index, scene.coordinates[indices], LANDMARK_RING_SCALE)


def ask_nearest(trace: MedoidTrace, step: int, view: View) -> Question | None:
    result = trace.result
    before, after = (state.clustering for state in result.states[step - 1 : step + 1])
    others = np.setdiff1d(np.arange(len(trace.points)), [*after.medoids, *after.tied_indices])
    if result.states[step].phase not in ASSIGNING_PHASES or len(after.medoids) < 2 or not len(others):
        return None
    ratio_errors = np.abs(after.nearest / np.where(after.second, after.second, 1) - TARGET_RATIO)
    point = int(min(others, key=lambda index: (before.labels[index] == after.labels[index], ratio_errors[index])))
    distances = dict(zip(*measure_point(result, after, point), strict=True))
    clusters, label, scene = sorted(distances), int(after.labels[point]), _draw_new_medoids(trace, step, view, point)
    is_visible = result.distances.planar_metric and (
        len(trace.points) <= MAX_SUMMED_POINTS or after.second[point] > 1.25 * after.nearest[point]
    )
    texts = [
        gettext("Medoid {n}", n=cluster + 1)
        if is_visible
        else gettext("Medoid {n} · {distance} away", n=cluster + 1, distance=distances[cluster])
        for cluster in clusters
    ]

    def get_feedback(response: Response) -> AnswerFeedback:
        if (chosen := clusters[response[0]]) == before.labels[point]:
            return AnswerFeedback(gettext("That was its cluster, but the medoids have changed. Measure again."))
        return AnswerFeedback(
            gettext("Medoid {n} is {distance} away, and another is nearer.", n=chosen + 1, distance=distances[chosen])
        )

    return Question(
        step=step,
        prompt=gettext("To which of these medoids is point {name} assigned?", name=trace.points.get_name(point)),
        given=describe_metric(result.distances.metric),
        form=_make_point_choices(texts, clusters.index(label), scene, [after.medoids[c] for c in clusters]),
        get_feedback=get_feedback,
        hint=gettext("Only the distance to each medoid matters."),
        solution=gettext("Medoid {n} is the nearest, at {distance}.", n=label + 1, distance=distances[label]),
        review=gettext("Each point is assigned to its nearest medoid."),
        scene=scene,
        solution_marks=tuple(draw_distances(result, after, point, scene.coordinates)),
    )


def ask_cost(trace: MedoidTrace, step: int, view: View) -> Question | None:
    result, count = trace.result, len(trace.points)
    before, after = (state.clustering for state in result.states[step - 1 : step + 1])
    if result.states[step].phase not in ASSIGNING_PHASES or count > MAX_SUMMED_POINTS or not after.cost:
        return None
    table = result.distances.compute_block(np.arange(count), np.array(after.medoids))
    mistakes = [
        ((after.nearest**2).sum(), gettext("That is the sum of the squared distances. The cost does not square them.")),
        (after.cost / count, gettext("That is the mean distance. The cost is the sum.")),
        (table.sum(), gettext("That adds the distances to every medoid. Each point counts only its nearest one.")),
    ]
    if before.medoids:
        stale_cost = table[np.arange(count), before.labels].sum()
        mistakes.append((stale_cost, gettext("That keeps the old clusters. Assign each point again first.")))
    given = describe_metric(result.distances.metric)
    if result.distances.planar_metric is None or not np.array_equal(result.space.values, result.space.values.round()):
        rows = (f"{trace.points.get_name(i)} ({'; '.join(map(format_number, row))})" for i, row in enumerate(table))
        given = gettext("The distances to the medoids are {distances}.", distances=list(rows))
    return ask_number(
        gettext("Cost"),
        after.cost,
        mistakes,
        rel_tol=COST_TOLERANCE,
        is_exact=np.array_equal(after.nearest, after.nearest.round()),
        default_feedback=gettext("Add one distance for each point: that to its nearest medoid."),
        step=step,
        prompt=gettext(
            "What is the cost with these medoids: {names}?", names=[*map(trace.points.get_name, after.medoids)]
        ),
        given=given,
        hint=gettext("A medoid adds 0. Every other point adds its distance to the nearest medoid."),
        solution=gettext("Cost: {sum}", sum=format_sum(after.nearest)),
        review=gettext("The cost is the sum of the distances to the nearest medoid."),
        scene=_draw_new_medoids(trace, step, view),
    )


def ask_swap(trace: MedoidTrace, step: int, view: View) -> Question | None:
    result, state, name = trace.result, trace.result.states[step], trace.points.get_name
    if not result.uses_pam or step <= result.start_step or not (ranking := state.rankings[0]).candidates:
        return None
    before, digits, stops = result.states[step - 1].clustering, count_cost_digits(result, step), step == trace.last_step
    candidates, cost = sorted(ranking.candidates), format_number(before.cost, digits)
    texts = [
        gettext(
            "{new} replaces {old} · cost {cost}",
            new=name(point),
            old=name(before.medoids[cluster]),
            cost=format_number(value, digits),
        )
        for point, cluster, value in candidates
    ]

    def get_feedback(response: Response) -> AnswerFeedback:
        if response[0] == len(candidates):
            return AnswerFeedback(gettext("PAM stops only when no swap costs less than {cost}.", cost=cost))
        if stops or candidates[response[0]].cost >= before.cost:
            return AnswerFeedback(gettext("That swap does not lower the cost, which is {cost}.", cost=cost))
        if candidates[response[0]] in ranking.candidates[: ranking.tie_count + 1]:
            return AnswerFeedback(gettext("That swap is equally good, but a tie goes to the first row."))
        return AnswerFeedback(gettext("That swap lowers the cost, but PAM takes the one that lowers it the most."))

    scene, narration = trace.get_scene(step - 1, view), trace.get_narration(step, view)
    return Question(
        step=step,
        prompt=gettext("What does PAM do next?"),
        given=gettext("The cost is {cost}. These are the swaps with the lowest costs.", cost=cost),
        form=ChoiceForm.from_texts(
            [*texts, gettext("It stops")], len(texts) if stops else candidates.index(ranking.candidates[0])
        ),
        get_feedback=get_feedback,
        hint=gettext("Find the lowest cost, and compare it with the current cost."),
        solution=narration.body,
        review=gettext("PAM makes the best swap, and only if it lowers the cost."),
        scene=add_point_names(scene, trace.points, {candidate.point for candidate in candidates}),
    )


def ask_medoid(trace: MedoidTrace, step: int, view: View) -> Question | None:
    result, state, name = trace.result, trace.result.states[step], trace.points.get_name
    before, is_build = result.states[step - 1].clustering, state.phase is MedoidPhase.BUILD
    rankings = [ranking for ranking in state.rankings if len(ranking.candidates) > 1 and not ranking.tie_count]
    if not rankings or (result.uses_pam and not is_build):
        return None
    ranking = max(rankings, key=lambda ranking: ranking.candidates[0].point not in before.medoids)
    best, candidates, digits = ranking.candidates[0], sorted(ranking.candidates), count_cost_digits(result, step)
    fields = [{"name": name(point), "cost": format_number(cost, digits)} for point, _, cost in candidates]
    is_visible = result.distances.planar_metric and len(trace.points) <= MAX_SUMMED_POINTS
    texts = [
        gettext("Point {name}", **f) if is_visible else gettext("Point {name} · total {cost}", **f) for f in fields
    ]
    scene, indices = trace.get_scene(step - 1, view), [candidate.point for candidate in candidates]
    rule = (
        gettext("BUILD adds the point that gives the lowest total distance from all points to their nearest medoids.")
        if is_build
        else gettext("The medoid is the member with the lowest total distance to the other points of its cluster.")
    )

    def get_feedback(response: Response) -> AnswerFeedback:
        if indices[response[0]] in before.medoids:
            return AnswerFeedback(gettext("That is the current medoid, but another member has a lower total."))
        return AnswerFeedback(
            gettext("Point {name} gives a total of {cost}, and another point gives less.", **fields[response[0]])
        )

    return Question(
        step=step,
        prompt=gettext("Which point becomes medoid {n}?", n=best.cluster + 1),
        given=describe_metric(result.distances.metric),
        form=_make_point_choices(texts, candidates.index(best), scene, indices),
        get_feedback=get_feedback,
        hint=rule,
        solution=gettext("Point {name} gives the lowest total, {cost}.", **fields[candidates.index(best)]),
        review=rule,
        scene=add_point_names(scene, trace.points, indices),
    )


def build_practice(trace: MedoidTrace, view: View) -> Iterator[Question | None]:
    """Yield one question for each of the first steps and the last, of the kind that has been asked least."""
    counts = dict.fromkeys((ask_medoid, ask_cost, ask_swap, ask_nearest), 0)
    first = max(trace.result.start_step - 1, 1)
    for step in sorted({*range(first, min(first + 5, trace.last_step)), trace.last_step}):
        for ask in sorted(counts, key=counts.__getitem__):
            if question := ask(trace, step, view):
                counts[ask] += 1
                yield question
                break


QUESTIONS = QuestionProvider(
    {"nearest": ask_nearest, "cost": ask_cost, "swap": ask_swap, "medoid": ask_medoid}, build_practice
)
