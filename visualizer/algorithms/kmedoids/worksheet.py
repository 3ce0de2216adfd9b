"""Exercises to work by hand, and their worksheet. Any change to `generate_exercise` changes numbered exercises."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from visualizer.algorithms.common.worksheet import (
    build_distance_matrix,
    build_narration_note,
    build_table_task,
    describe_metric,
)
from visualizer.algorithms.kmedoids import calculation
from visualizer.algorithms.kmedoids.algorithm import MedoidPhase
from visualizer.algorithms.kmedoids.questions import MedoidTrace
from visualizer.core.messages import gettext, join_sentences
from visualizer.model.calculation import Cell, Table
from visualizer.model.exercise import POINT_NAMES, DeterministicRandom, Exercise, ExerciseProvider, GridPoint
from visualizer.model.frame import View
from visualizer.model.worksheet import RuledLines, Task, Worksheet, WorksheetItem, WorksheetTable

EXERCISE_SIZE = 6
SWAP_COUNTS = (1, 2)
BLANK_TABLE_COUNT = 4
"""Constant, so that it does not reveal the iteration count."""


def generate_exercise(random: DeterministicRandom) -> Exercise:
    """Return points for PAM with two given medoids and Manhattan distance, so that every cost is an integer."""
    swap_count = random.choose_item(SWAP_COUNTS)
    while True:
        points = [random.generate_point() for _ in range(EXERCISE_SIZE)]
        medoids = sorted(random.shuffle_items(range(EXERCISE_SIZE))[:2])
        if len(set(points)) == EXERCISE_SIZE and _count_swaps(points, medoids) == swap_count:
            start = tuple(POINT_NAMES[medoid] for medoid in medoids)
            return Exercise(points, {"k": 2, "start": start, "metric": "manhattan"})


def _count_swaps(points: Sequence[GridPoint], medoids: list[int]) -> int | None:
    """Run PAM in integers. Return None after any tie, or if a final cluster has one point."""
    matrix = np.abs(np.array(points)[:, None] - np.array(points)).sum(axis=2)
    count = 0
    while (matrix[medoids[0]] != matrix[medoids[1]]).all():
        others = [point for point in range(len(points)) if point not in medoids]
        costs = sorted((matrix[[kept, new]].min(axis=0).sum(), kept, new) for kept, new in product(medoids, others))
        if costs[0][0] > (cost := matrix[medoids].min(axis=0).sum()):
            return count if np.bincount(matrix[medoids].argmin(axis=0)).min() > 1 else None
        if costs[0][0] in (cost, costs[1][0]):
            break
        medoids, count = list(costs[0][1:]), count + 1
    return None


def _transpose_table(table: Table) -> WorksheetTable:
    """Return `table` with a column for each point, so that several iterations fit on a page."""
    source = WorksheetTable.from_table(table)
    rows = ((Cell(title), *source.get_column(index)) for index, title in enumerate(source.header) if index)
    return replace(
        WorksheetTable.from_rows(("", *(cell.text for cell in source.get_column(0))), rows), title=table.title
    )


def build_worksheet(trace: MedoidTrace, view: View) -> Worksheet:
    result, indices = trace.result, range(len(trace.points))
    names, k, final = [*map(trace.points.get_name, indices)], trace.parameters["k"], result.history[-1]

    def solve_step(step: int) -> list[WorksheetItem]:
        blocks = calculation.build_calculation(result, step)[: 1 if step == trace.last_step else None]
        items: list[WorksheetItem] = [_transpose_table(b) if isinstance(b, Table) else b for b in blocks]
        if result.states[step].rankings:
            items.insert(1, build_narration_note(trace.get_narration(step, view)))
        return items

    def make_blank_table(title: str, labels: Sequence[str]) -> WorksheetTable:
        return replace(
            WorksheetTable.from_rows(("", *names), ((label, *names) for label in labels)).clear_answers(), title=title
        )

    tasks = []
    if result.distances.metric is not None:
        matrix = build_distance_matrix(result.space, result.distances, names)
        question = gettext("Write down the distance between each two points.")
        tasks.append(build_table_task(gettext("The distances"), question, matrix))

    if result.states[1].phase is MedoidPhase.BUILD:
        question = gettext("Add one medoid at a time. Write down the cost with each point, and take the lowest.")
        labels = [gettext("Medoid {n}", n=n + 1) for n in range(k)]
    else:
        question = gettext(
            "Initial medoids: {names}. Assign each point to its nearest medoid, and find the cost.",
            names=[names[medoid] for medoid in result.history[0].medoids],
        )
        labels = [*(gettext("To {name}", name=names[m]) for m in result.history[0].medoids), gettext("Cluster")]
    solution = [item for step in range(1, result.start_step + 1) for item in solve_step(step)]
    tasks.append(Task(gettext("The initialization"), question, [make_blank_table("", labels), RuledLines(1)], solution))

    if result.uses_pam:
        question = gettext(
            "Write down the cost after each point replaces each medoid. Make the best swap if it lowers the cost, "
            "and repeat. You may need fewer tables than these, or more."
        )
        labels = [gettext("Replaces medoid {n}", n=n + 1) for n in range(k)]
    else:
        question = gettext(
            "Write down each point's total distance within its cluster. The lowest gives the new medoid. Assign the "
            "points again, and repeat until no medoid changes. You may need fewer tables than these, or more."
        )
        labels = [gettext("Cluster"), gettext("Total distance")]
    blanks = [make_blank_table(gettext("Iteration {n}", n=n + 1), labels) for n in range(BLANK_TABLE_COUNT)]
    solution = [item for step in range(result.start_step + 1, trace.last_step + 1) for item in solve_step(step)]
    tasks.append(Task(gettext("The iterations"), question, blanks, solution))

    members = (", ".join(names[i] for i in indices if final.labels[i] == cluster) for cluster in range(k))
    cells = ((str(n + 1), names[final.medoids[n]], text) for n, text in enumerate(members))
    answers = WorksheetTable.from_rows((gettext("Cluster"), gettext("Medoid"), gettext("Points")), cells, 2)
    scene = trace.get_frame(trace.last_step, view).scene
    solution = [scene, answers, calculation.build_cost_note(result, trace.last_step)]
    question = gettext("Give the final medoids, their clusters and the cost.")
    tasks.append(Task(gettext("The clusters"), question, [answers.clear_answers(), RuledLines(1)], solution))
    rules = join_sentences(
        gettext("Run PAM with k = {k}.", k=k) if result.uses_pam else gettext("Run k-medoids with k = {k}.", k=k),
        describe_metric(result.distances.metric),
        gettext("The cost is the sum of the distances to the nearest medoid."),
        gettext("A new medoid takes the number of the old one. A tie goes to the first row."),
    )
    return Worksheet(rules, tasks)


EXERCISES = ExerciseProvider(generate_exercise=generate_exercise, build_worksheet=build_worksheet)
