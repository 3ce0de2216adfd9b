"""Exercises that are small enough to solve by hand, and the worksheet with its solution."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations

import numpy as np

from visualizer.algorithms.common.schedule import ScheduledTrace
from visualizer.algorithms.dbscan.algorithm import DbscanResult
from visualizer.algorithms.dbscan.calculation import describe_rules, format_compared_distance
from visualizer.algorithms.dbscan.narration import ROLE_LABELS, format_eps
from visualizer.core.arrays import Ints
from visualizer.core.formatting import format_integer
from visualizer.core.messages import gettext, join_sentences, pgettext
from visualizer.model.calculation import Cell, Note
from visualizer.model.exercise import (
    DeterministicRandom,
    Exercise,
    ExerciseProvider,
    GridPoint,
    compute_squared_distance,
)
from visualizer.model.frame import View
from visualizer.model.parameters import ParameterValues
from visualizer.model.trace import NOISE
from visualizer.model.worksheet import RuledLines, Task, Worksheet, WorksheetTable

EPS_CHOICES = (Fraction(3, 2), Fraction(2), Fraction(5, 2), Fraction(3))
MAX_NOISE_COUNT = 2


def generate_exercise(rng: DeterministicRandom) -> Exercise:
    """Classes share exercises by number, so the sequence of calls to `rng` must never change."""
    eps, min_samples = rng.choose_item(EPS_CHOICES), rng.choose_item((3, 3, 4))
    cluster_count = rng.choose_item((1, 2, 2, 2))
    point_count = rng.generate_integer(max(6, cluster_count * min_samples + 2), 8 if cluster_count == 1 else 10)
    while True:
        points = [rng.generate_point() for _ in range(cluster_count + 1)]  # one for each cluster, and an outlier
        groups = [[point] for point in points[:cluster_count]]
        while len(points) < point_count:
            group = groups[len(points) % cluster_count]
            point = rng.generate_point(rng.choose_item(group), max_offset=min(int(eps), 2))
            if point not in points:
                group.append(point)
                points.append(point)
        points = rng.shuffle_items(points)
        if _is_instructive(points, eps, min_samples, cluster_count):
            return Exercise(points, {"eps": float(eps), "min_samples": min_samples})


def _is_instructive(points: Sequence[GridPoint], eps: Fraction, min_samples: int, cluster_count: int) -> bool:
    """Require all three roles, a noise point that becomes border, and no case that a convention decides."""
    if {0, eps**2} & {compute_squared_distance(*pair) for pair in combinations(points, 2)}:
        return False
    neighborhoods = _list_neighborhoods(points, eps)
    core = {point for point, neighbors in enumerate(neighborhoods) if len(neighbors) >= min_samples}

    def find_reachable(reached: frozenset[int]) -> frozenset[int]:
        expanded = reached.union(*(neighborhoods[point] for point in reached & core))
        return reached if expanded == reached else find_reachable(expanded)

    clusters = {find_reachable(frozenset({point})) for point in core}
    members = [point for cluster in clusters for point in cluster]
    return (
        len(clusters) == cluster_count
        and len(members) == len(set(members))
        and 1 <= len(points) - len(members) <= MAX_NOISE_COUNT
        # A border point that precedes all the core points of its cluster is noise at first.
        and any(min(cluster) not in core for cluster in clusters)
    )


def _list_neighborhoods(points: Sequence[GridPoint], eps: Fraction) -> list[set[int]]:
    limit = int(eps**2)
    return [
        {i for i, other in enumerate(points) if compute_squared_distance(point, other) <= limit} for point in points
    ]


def suggest_parameters(points: Sequence[GridPoint]) -> ParameterValues:
    """Take the first eps of 1.5, 2.5, 3.5… that leaves at most `MAX_NOISE_COUNT` noise. No distance equals it."""
    eps, min_samples = EPS_CHOICES[0], 3
    while True:
        members = set().union(*(found for found in _list_neighborhoods(points, eps) if len(found) >= min_samples))
        if len(points) - len(members) <= MAX_NOISE_COUNT:
            return {"eps": float(eps), "min_samples": min_samples}
        eps += 1


def build_worksheet(trace: ScheduledTrace[DbscanResult], view: View) -> Worksheet:
    result = trace.result
    rules = join_sentences(
        gettext(
            "Run DBSCAN with eps = {eps} and min_samples = {min_samples}.",
            eps=format_eps(result),
            min_samples=str(result.min_samples),
        ),
        describe_rules(result),
        gettext("The count includes the point itself."),
    )
    return Worksheet(rules, (_build_role_task(result), _build_visit_task(result), _build_cluster_task(trace, view)))


def _format_names(result: DbscanResult, points: Ints) -> str:
    return ", ".join(map(result.points.get_name, points)) or "–"


def _build_role_task(result: DbscanResult) -> Task:
    neighborhoods, names = result.neighborhoods, list(map(result.points.get_name, range(len(result))))
    distance_rows, role_rows = [], []
    for point, name in enumerate(names):
        neighbors, role = neighborhoods.get_neighbors(point), result.get_role(len(result), point)
        role_rows.append(
            (name, _format_names(result, neighbors), format_integer(len(neighbors)), str(ROLE_LABELS[role]))
        )
        cells = [Cell(name)]
        for other, distance in enumerate(neighborhoods.distances.compute_row(point, slice(None)).tolist()):
            text, _ = format_compared_distance(distance, neighborhoods.eps, 6, other in neighbors)
            cells.append(Cell(text, marked=other in neighbors))
        distance_rows.append(cells)
    distances = WorksheetTable.from_rows((gettext("Point"), *names), distance_rows)
    header = gettext("Point"), gettext("Neighbours"), gettext("Count"), gettext("Role")
    answers = WorksheetTable.from_rows(header, role_rows, stretch_column=1)
    return Task(
        gettext("Neighbourhoods and roles"),
        gettext("List each point's neighbours and count them. Then give its role: core, border or noise."),
        [answers.clear_answers()],
        [Note(gettext("Distances of at most eps are in bold.")), distances, answers],
    )


def _build_visit_task(result: DbscanResult) -> Task:
    def build_row(step: int) -> tuple[str, ...]:
        visit = result.get_visit(step)
        queue, relabeled = _format_names(result, result.get_queue(step)), _format_names(result, visit.relabeled)
        return str(step), result.points.get_name(visit.point), str(ROLE_LABELS[visit.role]), queue, relabeled

    header = (
        pgettext("column header", "Visit"),
        gettext("Point"),
        gettext("Role for now"),
        gettext("Queue after the visit"),
        gettext("Noise → border"),
    )
    answers = WorksheetTable.from_rows(header, map(build_row, range(1, len(result) + 1)), stretch_column=3)
    question = gettext(
        "Visit each point once. Take the front of the queue or, if it is empty, the first unvisited point in "
        "this order: {order}. If it is core, its neighbours that are in no cluster join its cluster. The unvisited "
        "ones go to the back of the queue, in the table's order, and any that were noise become border.",
        order=_format_names(result, result.seed_order),
    )
    return Task(gettext("The visits"), question, [answers.clear_answers()], [answers])


def _build_cluster_task(trace: ScheduledTrace[DbscanResult], view: View) -> Task:
    result, frame = trace.result, trace.get_frame(trace.last_step, view)
    groups = [(gettext("Cluster {number}", number=label + 1), label) for label in range(len(result.cluster_sizes))]
    groups.append((gettext("Noise"), NOISE))
    rows = ((title, _format_names(result, np.flatnonzero(result.labels == label))) for title, label in groups)
    table = WorksheetTable.from_rows((gettext("Group"), gettext("Points")), rows, stretch_column=1)
    return Task(
        gettext("The clusters"),
        gettext("List the points of each cluster, and the noise. On the grid, draw a line around each cluster."),
        [RuledLines(4)],
        [frame.scene, table, Note(f"{frame.narration.headline}. {frame.narration.body}")],
    )


EXERCISES = ExerciseProvider(
    generate_exercise=generate_exercise, build_worksheet=build_worksheet, suggest_parameters=suggest_parameters
)
