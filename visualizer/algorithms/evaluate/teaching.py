"""Practice questions, and exercises with their worksheet. A change to `generate_exercise` renumbers the exercises."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from visualizer.algorithms.common.questions import Mistake, ask_number, highlight_point
from visualizer.algorithms.common.schedule import ScheduledTrace
from visualizer.algorithms.common.worksheet import build_table_task, describe_metric
from visualizer.algorithms.evaluate import calculation
from visualizer.algorithms.evaluate.algorithm import Evaluation
from visualizer.algorithms.evaluate.algorithm import EvaluationPhase as Kind
from visualizer.core.formatting import format_number
from visualizer.core.messages import gettext, join_sentences
from visualizer.core.metric import Metric
from visualizer.model.answers import ChoiceForm, Response
from visualizer.model.calculation import Note
from visualizer.model.exercise import (
    DeterministicRandom,
    Exercise,
    ExerciseProvider,
    GridPoint,
    compute_manhattan_distance,
)
from visualizer.model.frame import View
from visualizer.model.question import AnswerFeedback, Question, QuestionProvider
from visualizer.model.scene import Scene
from visualizer.model.worksheet import UNUSED, RuledLines, Task, Worksheet, WorksheetTable, to_worksheet_items

type EvaluationTrace = ScheduledTrace[Evaluation]

MAX_HAND_TERMS, MAX_HAND_POINTS = 6, 30
SCORE_TOLERANCE = 0.006
"""It accepts two decimals."""
GROUP_SIZES = ((3, 3), (3, 4), (2, 2, 3))


def _ask_score(
    trace: EvaluationTrace,
    step: int,
    prompt: str,
    answer: float,
    tolerance: float,
    rule: str,
    given: str,
    mistakes: Sequence[Mistake],
) -> Question:
    """The narration of `step` is the solution, and `rule` is the hint."""
    solution = trace.get_narration(step, View()).body
    return ask_number(
        gettext("Answer"),
        answer,
        mistakes,
        abs_tol=tolerance,
        step=step,
        prompt=prompt,
        given=given,
        hint=rule,
        solution=solution,
        review=rule,
    )


def _find_point(trace: EvaluationTrace, step: int) -> int | None:
    """Return the point of `step`, unless it is alone in its cluster or has a silhouette of 0."""
    point = trace.get_point_at_step(step)
    return point if point is not None and trace.result.get_scores(point)[2] else None


def _draw_question_scene(trace: EvaluationTrace, point: int, view: View) -> Scene:
    return highlight_point(trace.get_scene(trace.schedule.find_step(Kind.CLUSTERS), view), trace.points, point)


def ask_a(trace: EvaluationTrace, step: int, view: View) -> Question | None:
    result = trace.result
    if (point := _find_point(trace, step)) is None:
        return None
    distances = result.distances.compute_row(point, result.get_members(result.labels[point], point))
    if not 1 < len(distances) <= MAX_HAND_TERMS:
        return None
    a, total = result.get_scores(point)[0], float(distances.sum())
    mistakes = [
        (total / (len(distances) + 1), gettext("You counted the point itself. Divide by the number of other points.")),
        (total, gettext("That is the sum. a is the mean of the distances.")),
        (float(distances.min()), gettext("That is the nearest point only. a is the mean over the whole cluster.")),
    ]
    prompt = gettext("What is a for point {name}?", name=trace.points.get_name(point))
    rule = gettext("a is the mean distance to the other points of the same cluster.")
    given = gettext("Its distances to the other points of its cluster are {values}.", values=distances.tolist())
    question = _ask_score(trace, step, prompt, a, 0.01 * a, rule, given, mistakes)
    return replace(question, scene=_draw_question_scene(trace, point, view))


def ask_nearest(trace: EvaluationTrace, step: int, view: View) -> Question | None:
    result = trace.result
    if (point := _find_point(trace, step)) is None:
        return None
    means, (_, b, _, nearest) = result.compute_mean_distances(point), result.get_scores(point)
    if not 1 < len(means) <= MAX_HAND_TERMS or sorted(means.values())[1] < 1.1 * b:
        return None
    clusters, scene = sorted([*means, int(result.labels[point])]), _draw_question_scene(trace, point, view)
    rule = gettext("b is the least mean distance to a cluster other than the point's own.")

    def get_feedback(response: Response) -> AnswerFeedback:
        if (chosen := clusters[response[0]]) not in means:
            return AnswerFeedback(gettext("That is the point's own cluster, which gives a."))
        return AnswerFeedback(
            gettext("Its mean distance is {mean}. Another cluster has a smaller one.", mean=means[chosen])
        )

    texts = (gettext("Cluster {name}", name=result.get_row_name(cluster)) for cluster in clusters)
    centers = np.array([scene.coordinates[result.get_members(cluster)].mean(axis=0) for cluster in clusters])
    return Question(
        step=step,
        prompt=gettext("Which cluster gives b for point {name}?", name=trace.points.get_name(point)),
        given=""
        if result.distances.planar_metric
        else gettext("Its mean distances to the other clusters, in order, are {values}.", values=[*means.values()]),
        form=ChoiceForm.from_texts(texts, clusters.index(nearest), centers, ring_scale=3),
        get_feedback=get_feedback,
        hint=rule,
        solution=trace.get_narration(step, view).body,
        review=rule,
        scene=scene,
    )


def ask_silhouette(trace: EvaluationTrace, step: int, view: View) -> Question | None:
    if (point := _find_point(trace, step)) is None:
        return None
    a, b, s, _ = trace.result.get_scores(point)
    mistakes = [
        (-s, gettext("The sign is reversed. Subtract a from b.")),
        ((b - a) / (min(a, b) or 1), gettext("You divided by the smaller of a and b. Divide by the larger.")),
        (b - a, gettext("That is b − a. Divide it by the larger of a and b.")),
    ]
    prompt = gettext("What is the silhouette of point {name}?", name=trace.points.get_name(point))
    given, rule = gettext("It has a = {a} and b = {b}.", a=a, b=b), gettext("The silhouette is (b − a) / max(a, b).")
    question = _ask_score(trace, step, prompt, s, SCORE_TOLERANCE, rule, given, mistakes)
    return replace(question, scene=_draw_question_scene(trace, point, view))


def ask_purity(trace: EvaluationTrace, step: int, view: View) -> Question | None:
    table = trace.result.table
    if not table or trace.schedule.locate_step(step).phase is not Kind.PURITY:
        return None
    if max(len(table.row_totals), len(table.column_totals)) > MAX_HAND_TERMS:
        return None
    counts = np.array([table.get_row_counts(row) for row in np.flatnonzero(table.row_totals).tolist()])
    mistakes = [
        (
            float(np.mean(counts.max(axis=1) / counts.sum(axis=1))),
            gettext("You gave each cluster the same weight. Add the counts first, and then divide."),
        ),
        (
            float(counts.max(axis=0).sum() / table.point_count),
            gettext("You used the maximum of each class. Use the maximum of each cluster."),
        ),
    ]
    rule = gettext("Add the largest count of each cluster, and divide by the number of points.")
    return _ask_score(trace, step, gettext("What is the purity?"), table.purity, SCORE_TOLERANCE, rule, "", mistakes)


def ask_pairs(trace: EvaluationTrace, step: int, view: View) -> Question | None:
    table = trace.result.table
    if not table or trace.schedule.locate_step(step).phase is not Kind.PAIRS or table.point_count > MAX_HAND_POINTS:
        return None
    tp, fp, fn, _ = table.pair_counts
    mistakes = [
        (2 * tp, gettext("You counted each pair twice, once in each order.")),
        (tp + fp, gettext("Those are all the pairs in the same cluster. They must also have the same class.")),
        (tp + fn, gettext("Those are all the pairs of the same class. They must also be in the same cluster.")),
    ]
    prompt = gettext("How many pairs of points have the same cluster and the same class?")
    return _ask_score(
        trace, step, prompt, tp, 0, gettext("A cell of n points holds n(n − 1)/2 such pairs."), "", mistakes
    )


def ask_rand(trace: EvaluationTrace, step: int, view: View) -> Question | None:
    table = trace.result.table
    if not table or trace.schedule.locate_step(step).phase is not Kind.RAND or not any(table.pair_counts):
        return None
    tp, fp, fn, tn = table.pair_counts
    mistakes = [
        (table.jaccard, gettext("That is the Jaccard coefficient. The Rand index also counts TN.")),
        (tp / (tp + fp + fn + tn), gettext("The TN pairs agree too: they are separate in both groupings.")),
    ]
    given = gettext("TP = {tp}, FP = {fp}, FN = {fn} and TN = {tn}.", tp=tp, fp=fp, fn=fn, tn=tn)
    prompt, rule = gettext("What is the Rand index?"), gettext("The Rand index is TP + TN, divided by all the pairs.")
    return _ask_score(trace, step, prompt, table.rand, SCORE_TOLERANCE, rule, given, mistakes)


KINDS = {
    "a": ask_a,
    "nearest": ask_nearest,
    "silhouette": ask_silhouette,
    "purity": ask_purity,
    "pairs": ask_pairs,
    "rand": ask_rand,
}


def build_practice(trace: EvaluationTrace, view: View) -> Iterator[Question]:
    """Ask each kind once, each at a step of its own. The silhouette is asked for the point where it is lowest."""
    steps = list(range(1, trace.last_step + 1))
    if points := trace.result.stepped_points:
        lowest_step = trace.get_step_of_point(min(points, key=lambda point: trace.result.get_scores(point)[2]))
        if lowest_step and (question := ask_silhouette(trace, lowest_step, view)):
            steps.remove(lowest_step)
            yield question
    for ask in (ask for ask in KINDS.values() if ask is not ask_silhouette):
        if question := next(filter(None, (ask(trace, step, view) for step in steps)), None):
            steps.remove(question.step or 0)
            yield question


def generate_exercise(random: DeterministicRandom) -> Exercise:
    """Manhattan distances are integers, so that the exercise needs no square root."""
    sizes = random.choose_item(GROUP_SIZES)
    while True:
        centers = [random.generate_point() for _ in sizes]
        labels = random.shuffle_items([group for group, size in enumerate(sizes) for _ in range(size)])
        points = [random.generate_point(centers[group], 3) for group in labels]
        classes = [group if random.generate_integer(0, 3) else random.generate_integer(0, 1) for group in labels]
        cells, rows = Counter(zip(labels, classes, strict=True)), range(len(sizes))
        is_mixed = len(cells) > len(sizes) and len(set(classes)) > 1
        is_tie_free = len({(group, count) for (group, _), count in cells.items()}) == len(cells) and all(
            any(cells[row, column] > 1 for column in rows) for row in rows
        )
        if is_mixed and is_tie_free and len(set(points)) == len(points) and _has_one_misplaced_point(points, labels):
            names = dict(zip(dict.fromkeys(classes), "pqr", strict=False))
            values = {"labels": tuple(group + 1 for group in labels), "classes": tuple(map(names.get, classes))}
            return Exercise(points, {**values, "metric": Metric.MANHATTAN.value})


def _has_one_misplaced_point(points: list[GridPoint], labels: list[int]) -> bool:
    """Return whether exactly one silhouette is negative, and no point has two equal mean distances."""
    negative_count, sizes = 0, Counter(labels)
    for point, own in zip(points, labels, strict=True):
        means = dict.fromkeys(sizes, Fraction(0))
        for other, group in zip(points, labels, strict=True):
            means[group] += Fraction(compute_manhattan_distance(point, other), sizes[group] - (group == own))
        if len(set(means.values())) < len(means):
            return False
        negative_count += means[own] > min(means.values())
    return negative_count == 1


def build_worksheet(trace: EvaluationTrace, view: View) -> Worksheet:
    result = replace(trace.result, points=trace.points)
    names = [result.points.get_name(point) for point in range(len(result.points))]

    def format_members(codes: Iterable[int], group: int) -> str:
        return "{" + ", ".join(name for name, code in zip(names, codes, strict=True) if code == group) + "}"

    rules = [
        gettext("Cluster {name} is {members}.", name=name, members=format_members(result.labels, group))
        for group, name in enumerate(result.clusters.names)
    ]
    rules += [
        gettext("Class {name} is {members}.", name=name, members=format_members(result.classes.codes, group))
        for group, name in enumerate(result.classes.names if result.classes else ())
        if result.classes
    ]
    if result.sizes[-1]:
        rules.append(
            gettext(
                "The other points are noise: they have no silhouette, and are one more cluster against the classes."
            )
        )
    tasks: list[Task] = []
    if result.silhouette:
        if metric := result.distances.metric:
            rules.append(describe_metric(metric))
            indices = np.arange(len(names))
            rows = (
                (names[i], *(format_number(d) if j > i else UNUSED for j, d in enumerate(row) if j))
                for i, row in enumerate(result.distances.compute_block(indices[:-1], indices).tolist())
            )
            matrix = WorksheetTable.from_rows(("", *names[1:]), rows)
            question = gettext("Write down the distance between each pair of points.")
            tasks.append(build_table_task(gettext("Distances"), question, matrix))
        question = gettext(
            "For each point, find a, the mean distance to the other points of its cluster, and b, the least mean "
            "distance to another cluster. Then find s = (b − a) / max(a, b), which is 0 in a cluster of one, and the "
            "mean of s."
        )
        table = WorksheetTable.from_table(calculation.build_silhouette_table(result))
        mean = calculation.build_score_notes(result, "silhouette")
        tasks.append(build_table_task(gettext("Silhouette"), question, table, *mean, line_count=1))
    if result.table:
        question = gettext(
            "Fill in the contingency table, and count the pairs of points. Then find the purity, the Rand index, the "
            "Jaccard coefficient, and the B-cubed precision and recall, which count the point itself."
        )
        tables = calculation.build_contingency_table(result), calculation.build_pair_table(result.table)
        blanks = [WorksheetTable.from_table(table).clear_answers() for table in tables]
        scores = calculation.build_score_notes(
            result, *(key for key in calculation.CLASS_SCORES if key != "adjusted_rand")
        )
        solution = to_worksheet_items((tables[0], *calculation.calculate_pairs(result), *scores))
        tasks.append(Task(gettext("Against the classes"), question, [*blanks, RuledLines(5)], solution))
    if not tasks:
        answer = Note(gettext("A silhouette needs at least two clusters."))
        tasks.append(Task(gettext("Silhouette"), gettext("Why is there no silhouette?"), [RuledLines(1)], [answer]))
    return Worksheet(join_sentences(*rules), tasks)


QUESTIONS = QuestionProvider(KINDS, build_practice)
EXERCISES = ExerciseProvider(generate_exercise=generate_exercise, build_worksheet=build_worksheet)
