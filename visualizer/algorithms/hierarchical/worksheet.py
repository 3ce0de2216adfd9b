"""Exercises that are small enough to solve by hand, and the worksheet with its solution."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

from visualizer.algorithms.common.schedule import ScheduledTrace
from visualizer.algorithms.common.worksheet import build_table_task, describe_metric
from visualizer.algorithms.hierarchical.algorithm import MAX_FULL_MATRIX_SIZE
from visualizer.algorithms.hierarchical.calculation import MergeMatrix, build_cluster_table, build_merge_table
from visualizer.algorithms.hierarchical.dendrogram import Dendrogram
from visualizer.algorithms.hierarchical.narration import describe_cut, describe_rules
from visualizer.algorithms.hierarchical.result import HierarchicalResult
from visualizer.core.formatting import format_number
from visualizer.core.messages import gettext, join_sentences
from visualizer.model.calculation import Note
from visualizer.model.charts import ChartAxis
from visualizer.model.exercise import (
    DeterministicRandom,
    Exercise,
    ExerciseProvider,
    GridPoint,
    compute_manhattan_distance,
    compute_squared_distance,
)
from visualizer.model.frame import View
from visualizer.model.worksheet import RuledLines, Task, Worksheet, WorksheetItem, WorksheetTable

POINT_COUNT = 6
VARIANTS = (("single", "euclidean"), ("complete", "euclidean"), ("complete", "manhattan"), ("average", "manhattan"))
"""Each is exact in integers: squaring keeps the order of Euclidean distances, and Manhattan means are fractions."""

type Cluster = tuple[GridPoint, ...]


def _merge_exactly(points: Sequence[GridPoint], linkage: str, metric: str) -> list[tuple[Cluster, Cluster]]:
    """Return the merges, or an empty list if any of them ties."""
    compute_distance = compute_squared_distance if metric == "euclidean" else compute_manhattan_distance

    def measure_clusters(pair: tuple[Cluster, Cluster]) -> Fraction:
        values = [compute_distance(p, q) for p, q in product(*pair)]
        if linkage == "average":
            return Fraction(sum(values), len(values))
        return Fraction(min(values) if linkage == "single" else max(values))

    clusters: list[Cluster] = [(point,) for point in points]
    merges = []
    while len(clusters) > 1:
        closest, *others = sorted(combinations(clusters, 2), key=measure_clusters)
        if others and measure_clusters(others[0]) == measure_clusters(closest):
            return []
        merges.append(closest)
        clusters = [*(cluster for cluster in clusters if cluster not in closest), closest[0] + closest[1]]
    return merges


def generate_exercise(rng: DeterministicRandom) -> Exercise:
    """Classes share exercises by number, so the sequence of calls to `rng` must never change."""
    (linkage, metric), k = rng.choose_item(VARIANTS), rng.choose_item((2, 3))
    while True:
        points = [rng.generate_point() for _ in range(POINT_COUNT)]
        merges = _merge_exactly(points, linkage, metric)
        other_merges = _merge_exactly(points, "complete" if linkage == "single" else "single", metric)
        # The linkage must decide the outcome, and the tree must not be one chain.
        is_branched = any(len(first) > 1 < len(second) for first, second in merges)
        differs = {frozenset(a + b) for a, b in merges} != {frozenset(a + b) for a, b in other_merges}
        if len(set(points)) == POINT_COUNT and other_merges and is_branched and differs:
            return Exercise(points, {"linkage": linkage, "metric": metric, "k": k})


def build_worksheet(trace: ScheduledTrace[HierarchicalResult], view: View) -> Worksheet:
    result = trace.result
    count, metric = result.tree.count, result.tree.distances.metric
    rules = join_sentences(
        gettext("Merge the two closest clusters until one cluster remains."),
        describe_rules(result),
        describe_metric(metric) if metric else "",
        gettext("A cluster is known by its first row. In a tie, the pair with the first rows merges."),
    )
    matrices, tasks = [MergeMatrix(result, step) for step in range(1, count)], []
    if matrices and (metric or result.shows_sse):
        table = WorksheetTable.from_table(matrices[0].build_table_before("", is_marked=False))
        question = gettext("Calculate the distance between each two points.")
        if result.shows_sse:
            question = gettext("For each two points, calculate the increase in SSE if they merge.")
        tasks.append(build_table_task(gettext("The distance matrix"), question, table))
    if matrices:
        working = list[WorksheetItem]()
        for matrix in matrices:
            working.append(WorksheetTable.from_table(matrix.build_table_before(gettext("Step {n}", n=matrix.step))))
            working += map(Note, matrix.list_updates(MAX_FULL_MATRIX_SIZE))
        table = replace(WorksheetTable.from_table(build_merge_table(result, MAX_FULL_MATRIX_SIZE)), title="")
        question = gettext("At each step, give the two clusters that merge and their height. Then update the matrix.")
        tasks.append(build_table_task(gettext("The merges"), question, table, *working, line_count=6))
    chart = Dendrogram(result).build_level_plot(count, result.cut_height).chart
    ruled_axis = ChartAxis(0, 10, chart.y.title, tuple((float(level), "") for level in range(11)))
    blank = replace(chart, x=replace(chart.x, ticks=()), y=ruled_axis, marks=())
    if result.threshold is not None:
        cut = gettext("Cut it at height {height}.", height=format_number(result.threshold, 12))
    elif result.requested_k is None:
        cut = gettext("Cut it in the largest gap between two consecutive heights.")
    else:
        cut = gettext("Cut it so that k = {k}.", k=result.k)
    question = join_sentences(gettext("Draw the dendrogram."), cut, gettext("List the points of each cluster."))
    solution = chart, Note(describe_cut(result)), WorksheetTable.from_table(build_cluster_table(result))
    return Worksheet(rules, [*tasks, Task(gettext("The dendrogram"), question, [blank, RuledLines(2)], solution)])


EXERCISES = ExerciseProvider(generate_exercise=generate_exercise, build_worksheet=build_worksheet)
