"""The working of each step of k-medoids. A row is computed when it is shown, from one row of distances."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

import numpy as np

from visualizer.algorithms.common.calculation import (
    build_distance_cell,
    build_point_table,
    format_series,
)
from visualizer.algorithms.kmedoids.algorithm import Clustering, KMedoidsResult, MedoidPhase, get_cost_tolerance
from visualizer.core.arrays import Floats
from visualizer.core.formatting import count_distinguishing_digits, format_integer, format_number, format_result
from visualizer.core.messages import gettext
from visualizer.model.calculation import Calculation, Cell, Note, Table

MAX_TERMS = 20
NO_VALUE = Cell("–")


def _count_digits(values: list[float], get_tolerance: Callable[[float], float]) -> int:
    """Return how many digits print the `values` differently, except those that tie."""
    pairs = (pair for pair in combinations(sorted(values), 2) if pair[1] - pair[0] > get_tolerance(pair[0]))
    return max((count_distinguishing_digits(*pair) for pair in pairs), default=4)


def count_cost_digits(result: KMedoidsResult, step: int) -> int:
    """Return the precision of every cost in `step`, which shows why its candidate wins."""
    groups = [[candidate.cost for candidate in ranking.candidates] for ranking in result.states[step].rankings]
    if step > 1:
        costs = [state.clustering.cost for state in result.states[step - 1 : step + 1]]
        groups.append(costs + (groups[0] if result.uses_pam else []))
    return max((_count_digits(group, partial(get_cost_tolerance, result.distances)) for group in groups), default=4)


def _measure_medoids(result: KMedoidsResult, clustering: Clustering, point: int) -> tuple[Floats, int]:
    """Return the distance from `point` to each medoid, and the digits that distinguish the nearest two."""
    row = result.distances.compute_row(point, np.array(clustering.medoids))
    return row, _count_digits(np.sort(row)[:2].tolist(), result.distances.get_tolerance)


def measure_point(
    result: KMedoidsResult, clustering: Clustering, point: int, max_count: int = 4
) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """Return up to `max_count` clusters, that of `point` first and then by distance, and their formatted distances."""
    row, digits = _measure_medoids(result, clustering, point)
    order = sorted(range(len(row)), key=lambda cluster: (cluster != clustering.labels[point], row[cluster]))
    clusters = order[:max_count]
    return tuple(clusters), tuple(format_number(row[cluster], digits) for cluster in clusters)


def format_sum(terms: Floats, digits: int = 4) -> str:
    """Return "0 + 2 + 3 = 5"."""
    series = format_series((format_number(term, digits) for term in terms[:MAX_TERMS]), len(terms))
    return f"{series} {format_result(float(terms.sum()), digits)}"


def _build_sum_cell(terms: Floats, digits: int, marked: bool) -> Cell:
    total = float(terms.sum())
    return Cell(format_number(total, digits), marked, partial(format_sum, terms, digits), total)


def build_assignment_table(result: KMedoidsResult, step: int) -> Table:
    clustering = result.states[step].clustering

    def get_cells(point: int) -> Iterator[Cell]:
        digits, label = _measure_medoids(result, clustering, point)[1], int(clustering.labels[point])
        for cluster, medoid in enumerate(clustering.medoids):
            yield build_distance_cell(result.space, result.distances, point, medoid, digits, cluster == label)
        yield Cell(format_integer(label + 1))

    header = (gettext("To {name}", name=result.points.get_name(medoid)) for medoid in clustering.medoids)
    return build_point_table(
        result.points, gettext("Distances to the medoids"), (*header, gettext("Cluster")), get_cells
    )


def build_candidate_table(result: KMedoidsResult, step: int) -> Table:
    """Return the costs that `step` compared, with a row for each point and the chosen candidates marked."""
    state, before, digits = result.states[step], result.states[step - 1].clustering, count_cost_digits(result, step)
    best = [ranking.candidates[0][:2] for ranking in state.rankings if ranking.candidates]

    def get_build_cells(point: int) -> Iterator[Cell]:
        terms = np.minimum(result.distances.compute_row(point, slice(None)), before.nearest)
        yield NO_VALUE if point in before.medoids else _build_sum_cell(terms, digits, point == best[0][0])

    def get_swap_cells(point: int) -> Iterator[Cell]:
        row = result.distances.compute_row(point, slice(None))
        for cluster in range(len(before.medoids)):
            terms = np.minimum(row, np.where(before.labels == cluster, before.second, before.nearest))
            yield NO_VALUE if point in before.medoids else _build_sum_cell(terms, digits, (point, cluster) in best)

    def get_member_cells(point: int) -> Iterator[Cell]:
        cluster = int(before.labels[point])
        terms = result.distances.compute_row(point, np.flatnonzero(before.labels == cluster))
        yield from (Cell(format_integer(cluster + 1)), _build_sum_cell(terms, digits, (point, cluster) in best))

    if state.phase is MedoidPhase.BUILD:
        title = gettext("Cost with each point as medoid {n}", n=step)
        header, get_cells = [gettext("Cost")], get_build_cells
    elif result.uses_pam:
        title = gettext("Cost after each swap (before: {cost})", cost=format_number(before.cost, digits))
        header = [gettext("Replaces {name}", name=result.points.get_name(medoid)) for medoid in before.medoids]
        get_cells = get_swap_cells
    else:
        title = gettext("Total distance within the cluster")
        header, get_cells = [gettext("Cluster"), gettext("Total distance")], get_member_cells
    current_row = next((point for point, _ in best if point not in before.medoids), None)
    return build_point_table(result.points, title, header, get_cells, current_row)


def build_cost_note(result: KMedoidsResult, step: int) -> Note:
    terms = result.states[step].clustering.nearest
    return Note(gettext("Cost: {sum}", sum=format_sum(terms, count_cost_digits(result, step))))


def build_calculation(result: KMedoidsResult, step: int) -> Calculation:
    if (state := result.states[step]).phase is MedoidPhase.POINTS:
        return (Note(gettext("From step 1, the working shows each cost and the distances that it adds up.")),)
    candidates = (build_candidate_table(result, step),) if state.rankings else ()
    assignment = () if state.phase is MedoidPhase.UPDATE else (build_assignment_table(result, step),)
    return *candidates, *assignment, build_cost_note(result, step)
