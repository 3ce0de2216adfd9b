"""Exercises to work by hand, and their worksheet. Any change to `generate_exercise` changes released exercises."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import batched, combinations

import numpy as np

from visualizer.algorithms.common.schedule import ScheduledTrace
from visualizer.algorithms.kmeans.algorithm import KMeansResult
from visualizer.algorithms.kmeans.notation import Notation
from visualizer.algorithms.kmeans.schedule import KMeansPhase
from visualizer.core.arrays import Ints
from visualizer.core.messages import Message, gettext, join_sentences, pgettext
from visualizer.core.metric import Metric
from visualizer.model.calculation import Calculation, Cell, Note, Table
from visualizer.model.exercise import (
    POINT_NAMES,
    DeterministicRandom,
    Exercise,
    ExerciseProvider,
    GridPoint,
    compute_squared_distance,
)
from visualizer.model.frame import View
from visualizer.model.parameters import ParameterValues
from visualizer.model.worksheet import (
    UNUSED,
    RuledLines,
    Task,
    Worksheet,
    WorksheetItem,
    WorksheetTable,
    to_worksheet_items,
)

ITERATION_COUNTS = (3, 4)
"""A point changes cluster in the second iteration, and the last changes nothing."""
GROUP_SIZES = ((2, 4), (3, 3), (3, 4), (4, 4), (3, 5), (2, 2, 3), (2, 3, 3), (2, 3, 4))
BLANK_TABLE_COUNT = 5
"""Constant, so that it does not reveal the iteration count, and above `ITERATION_COUNTS`."""
EMPTY_CLUSTER_RULES = {
    "keep": Message("A centroid with no points stays where it is."),
    "relocate": Message("A centroid with no points moves to the point that is farthest from its own centroid."),
    "drop": Message("A centroid with no points is removed, and the others are renumbered in order."),
}


def generate_exercise(random: DeterministicRandom) -> Exercise:
    sizes = random.choose_item(GROUP_SIZES)
    while True:
        centers = [random.generate_point() for _ in sizes]
        if any(compute_squared_distance(*pair) < 4**2 for pair in combinations(centers, 2)):
            continue
        groups = [_generate_group(center, size, random) for center, size in zip(centers, sizes, strict=True)]
        points = random.shuffle_items([point for group in groups for point in group])
        if len(set(points)) < len(points):
            continue
        candidates = combinations(range(len(points)), len(sizes))
        if suitable := [indices for indices in candidates if _is_suitable(points, indices)]:
            return Exercise(points, _make_parameters(random.choose_item(suitable)))


def _generate_group(center: GridPoint, size: int, random: DeterministicRandom) -> list[GridPoint]:
    """Return `size` distinct points near `center`, whose mean is a multiple of 0.5."""
    while True:
        points = [random.generate_point(center, max_offset=2) for _ in range(size)]
        if len(set(points)) == size and not any(2 * sum(column) % size for column in zip(*points, strict=True)):
            return points


def _is_suitable(points: Sequence[GridPoint], initial_indices: Sequence[int]) -> bool:
    """Return whether the run takes `ITERATION_COUNTS`, with no tie or empty cluster, and means in steps of 0.5."""
    doubled = [(2 * x, 2 * y) for x, y in points]  # so that halves are integers
    centroids = [doubled[index] for index in initial_indices]
    previous: list[list[GridPoint]] = []
    for iteration in range(1, max(ITERATION_COUNTS) + 1):
        clusters: list[list[GridPoint]] = [[] for _ in centroids]
        for point in doubled:
            distances = [compute_squared_distance(point, centroid) for centroid in centroids]
            if distances.count(min(distances)) > 1:
                return False
            clusters[distances.index(min(distances))].append(point)
        if clusters == previous:
            return iteration in ITERATION_COUNTS and min(map(len, clusters)) > 1
        sums = [(sum(x for x, _ in cluster), sum(y for _, y in cluster), len(cluster)) for cluster in clusters]
        if any(not size or x % size or y % size for x, y, size in sums):
            return False
        previous, centroids = clusters, [(x // size, y // size) for x, y, size in sums]
    return False


def _make_parameters(initial_indices: Sequence[int]) -> ParameterValues:
    return {"k": len(initial_indices), "start": tuple(POINT_NAMES[index] for index in initial_indices)}


def suggest_parameters(points: Sequence[GridPoint]) -> ParameterValues:
    """Return two initial centroids, on the points that are farthest apart."""
    pairs = combinations(range(len(points)), 2)
    return _make_parameters(max(pairs, key=lambda pair: compute_squared_distance(points[pair[0]], points[pair[1]])))


def build_worksheet(trace: ScheduledTrace[KMeansResult], view: View) -> Worksheet:
    # Integer coordinates need no calculator as long as no root is taken.
    are_integers = np.array_equal(trace.space.values, trace.space.values.round())
    view = replace(view, options={"fractions": are_integers, **view.options})
    notation = Notation.from_view(trace.result, view)
    tasks = _build_iteration_task(trace, notation, view), _build_result_task(trace, notation, view)
    return Worksheet(_describe_rules(trace.result, notation), tasks)


def _format_members(result: KMeansResult, labels: Ints, cluster: int) -> str:
    names = map(result.points.get_name, np.flatnonzero(labels == cluster).tolist())
    return ", ".join(names) or pgettext("points of a cluster", "none")


def _describe_rules(result: KMeansResult, notation: Notation) -> str:
    initial = result.initialization

    def describe_centroid(index: int) -> str:
        if initial.labels is not None:
            members = f"{{{_format_members(result, initial.labels, index)}}}"
            return gettext("Initial centroid {n} is the mean of {members}.", n=index + 1, members=members)
        location = notation.format_centroid(result.centroid_history[0][index])
        if initial.point_indices:
            location = f"{result.points.get_name(initial.point_indices[index])} {location}"
        return gettext("Initial centroid {n} is {location}.", n=index + 1, location=location)

    return join_sentences(
        gettext("Run K-means with k = {k} and Manhattan distance.", k=result.k)
        if result.metric is Metric.MANHATTAN
        else gettext("Run K-means with k = {k} and Euclidean distance.", k=result.k),
        *map(describe_centroid, range(result.k)),
        gettext("A tie goes to the lower-numbered centroid."),
        EMPTY_CLUSTER_RULES[result.parameters["empty"]],
    )


def _build_iteration_task(trace: ScheduledTrace[KMeansResult], notation: Notation, view: View) -> Task:
    question = join_sentences(
        gettext("In each iteration, write down the centroids and each point's squared distance to each of them.")
        if notation.power == 2
        else gettext("In each iteration, write down the centroids and each point's distance to each of them."),
        gettext(
            "Assign the point to the nearest centroid. Then update each centroid to the mean of its points. "
            "Stop when no point changes cluster. You may need fewer tables than these, or more."
        ),
    )
    solution: list[WorksheetItem] = []
    tables: list[WorksheetTable] = []
    for index in range(trace.result.iteration_count):
        step = trace.schedule.find_step(KMeansPhase.ASSIGN, index)
        tables.append(_merge_assignment_tables(trace.get_calculation(step, view), index + 1))
        solution += [tables[-1], Note(gettext("{headline}.", headline=trace.get_narration(step, view).headline))]
        if step < trace.last_step:
            solution.append(_merge_update_tables(trace.get_calculation(step + 1, view), trace.space.columns))
    blanks = [
        replace(tables[0].clear_answers(), title=gettext("Iteration {n}", n=n + 1)) for n in range(BLANK_TABLE_COUNT)
    ]
    return Task(gettext("Assign and update"), question, blanks, solution)


def _extract_tables(calculation: Calculation) -> list[WorksheetTable]:
    return [WorksheetTable.from_table(block) for block in calculation if isinstance(block, Table)]


def _merge_assignment_tables(calculation: Calculation, iteration: int) -> WorksheetTable:
    """Return one table with a column for each point, so that several iterations fit on a page."""
    centroids, distances = _extract_tables(calculation)
    rows: list[tuple[str | Cell, ...]] = [
        (gettext("Centroid {n}", n=number), coordinates, *distances.get_column(number))
        for number, coordinates in enumerate(centroids.get_column(1), start=1)
    ]
    rows.append((gettext("Cluster"), UNUSED, *distances.get_column(-1)))
    header = ("", gettext("Coordinates"), *(name.text for name in distances.get_column(0)))
    title = gettext("Iteration {n}. {title}", n=iteration, title=distances.title)
    return replace(WorksheetTable.from_rows(header, rows, stretch_column=1), title=title)


def _merge_update_tables(calculation: Calculation, features: Sequence[str]) -> WorksheetTable:
    def expand_cell(cell: Cell) -> str:
        return cell.get_derivation() if cell.get_derivation else cell.text

    members, means = _extract_tables(calculation)
    sums = batched(map(expand_cell, means.get_column(1)), len(features), strict=True)
    rows = ((*map(expand_cell, cells), *row) for cells, row in zip(members.rows, sums, strict=True))
    return WorksheetTable.from_rows(
        (*members.header, *(gettext("Mean of {name}", name=name) for name in features)), rows
    )


def _build_result_task(trace: ScheduledTrace[KMeansResult], notation: Notation, view: View) -> Task:
    rows = (
        (str(cluster + 1), _format_members(trace.result, trace.result.labels, cluster), notation.format_centroid(row))
        for cluster, row in enumerate(trace.result.centroid_history[-1])
    )
    answers = WorksheetTable.from_rows((gettext("Cluster"), gettext("Points"), gettext("Centroid")), rows, 1)
    blank = WorksheetTable.from_rows(
        answers.header, ((str(n + 1), "", "") for n in range(trace.result.k)), 1
    ).clear_answers()
    sse = to_worksheet_items(trace.get_calculation(trace.last_step, view))[-1]
    question = gettext(
        "Give the final clusters, and mark their centroids on the grid. Then find the SSE: the sum of the "
        "squared Euclidean distances from the points to their centroids."
    )
    solution: list[WorksheetItem] = [trace.get_frame(trace.last_step, view).scene, answers, sse]
    return Task(gettext("The clusters"), question, [blank, RuledLines(2)], solution)


EXERCISES = ExerciseProvider(
    generate_exercise=generate_exercise, build_worksheet=build_worksheet, suggest_parameters=suggest_parameters
)
