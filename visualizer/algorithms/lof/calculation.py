"""The calculation of each stage, as it would be written on paper."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from visualizer.algorithms.common.calculation import (
    MAX_TERMS,
    build_distance_cell,
    build_point_table,
    find_row,
    format_series,
)
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.lof import narration
from visualizer.algorithms.lof.algorithm import LofResult, Stage
from visualizer.core.arrays import Floats, Ints
from visualizer.core.formatting import count_distinguishing_digits, format_integer, format_number, format_result
from visualizer.core.messages import gettext, join_sentences
from visualizer.core.metric import Metric
from visualizer.model.calculation import Calculation, Cell, Note, Row, Table
from visualizer.model.frame import View


def describe_rules(result: LofResult) -> str:
    metric_rules = {
        Metric.EUCLIDEAN: gettext("Distances are Euclidean."),
        Metric.MANHATTAN: gettext("Distances are Manhattan distances."),
        None: gettext("Distances come from the matrix."),
    }
    return join_sentences(
        metric_rules[result.distances.metric],
        gettext("Distances use the standardized features.") if result.space.standardized else "",
        gettext(
            "A point's k-distance is the distance to its k-th nearest other point, with k = {k}.",
            k=str(result.scoring.k),
        ),
        gettext("Its neighbours are all the other points within that distance, including ties."),
    )


def _format_mean(values: Floats) -> str:
    return f"({format_series(map(format_number, values[:MAX_TERMS]), len(values))}) / {format_integer(len(values))}"


def format_formula(result: LofResult, stage: Stage, point: int) -> str:
    """Return the density or the score of `point` with its terms: "lrd(A) = 1 / ((2 + 3) / 2) = 0.4"."""
    scoring, neighborhood, name = result.scoring, result.get_neighborhood(point), result.points.get_name(point)
    density = scoring.densities[point]
    if stage is Stage.DENSITY:
        mean = (
            _format_mean(neighborhood.used_distances) if scoring.mean_distances[point] else format_number(1 / density)
        )
        return f"{narration.get_density_symbol(result)}({name}) = 1 / ({mean}) {format_result(density)}"
    terms = f"({_format_mean(scoring.densities[neighborhood.indices])})", format_number(density)
    value = format_result(scoring.scores[point], narration.count_score_digits(result, point))
    return (
        f"{narration.get_score_symbol(result)}({name}) = {' / '.join(terms if scoring.is_lof else terms[::-1])} {value}"
    )


def _build_neighbor_table(
    result: LofResult,
    title: str,
    header: Iterable[str],
    others: Ints,
    get_cells: Callable[[int, int], Iterable[Cell]],
    neighbor_count: int,
) -> Table:
    """`get_cells` maps (row index, point) to the cells after the name. Rows past `neighbor_count` are faint."""

    def get_row(index: int) -> Row:
        other = int(others[index])
        return Row((Cell(result.points.get_name(other)), *get_cells(index, other)), other, index >= neighbor_count)

    return Table(title, (gettext("Point"), *header), len(others), get_row, partial(find_row, others))


def _build_distance_table(result: LofResult, point: int) -> Table:
    """List the neighbours of `point` and then, in a small set, the other points. The k-distance is marked."""
    others, distances, *_ = result.get_neighborhood(point)
    count, digits = len(others), 4
    if result.is_stepped and len(outside := np.setdiff1d(np.arange(len(result.points)), [point, *others])):
        outside_distances = result.distances.compute_row(point, outside)
        order = outside_distances.argsort(kind="stable")
        others, distances = np.append(others, outside[order]), np.append(distances, outside_distances[order])
        digits = count_distinguishing_digits(distances[count - 1], distances[count])

    def get_cells(index: int, other: int) -> tuple[Cell, ...]:
        distance = build_distance_cell(
            result.space, result.distances, point, other, digits, index == result.scoring.k - 1
        )
        return distance, Cell(gettext("yes") if index < count else gettext("no"))

    title = gettext("Distances from point {name}", name=result.points.get_name(point))
    return _build_neighbor_table(result, title, (gettext("Distance"), gettext("Neighbour?")), others, get_cells, count)


def _build_term_table(result: LofResult, stage: Stage, point: int) -> Table:
    """List the value that each neighbour contributes to the density or the score of `point`."""
    scoring, (others, distances, used, is_replaced) = result.scoring, result.get_neighborhood(point)
    header = [gettext("Distance"), gettext("Its k-distance"), gettext("Reach")][: 3 if scoring.is_lof else 1]

    def get_cells(index: int, other: int) -> list[Cell]:
        if stage is Stage.SCORE:
            return [_build_value_cell(result, Stage.DENSITY, other)]
        distance, k_distance, replaces = distances[index], scoring.k_distances[other], bool(is_replaced[index])
        digits = count_distinguishing_digits(distance, k_distance) if replaces else 4
        formula = f"max({format_number(k_distance, digits)}, {format_number(distance, digits)})"
        return [
            build_distance_cell(result.space, result.distances, point, other, digits, scoring.is_lof and not replaces),
            Cell(format_number(k_distance, digits), replaces),
            Cell(format_number(used[index], digits), False, lambda: f"{formula} {format_result(used[index], digits)}"),
        ][: len(header)]

    title = gettext("Neighbours of point {name}", name=result.points.get_name(point))
    columns = [narration.get_density_symbol(result)] if stage is Stage.SCORE else header
    return _build_neighbor_table(result, title, columns, others, get_cells, len(others))


def _build_value_cell(result: LofResult, stage: Stage, point: int) -> Cell:
    scoring = result.scoring
    if stage is Stage.K_DISTANCE:
        return build_distance_cell(result.space, result.distances, point, scoring.kth_neighbors[point])
    derivation = partial(format_formula, result, stage, point)
    if stage is Stage.DENSITY:
        return Cell(format_number(scoring.densities[point]), False, derivation, float(scoring.densities[point]))
    text = format_number(scoring.scores[point], narration.count_score_digits(result, point))
    return Cell(text, bool(result.is_outlier[point]), derivation, float(scoring.scores[point]))


def build_summary_table(result: LofResult, step: Step, current_row: int | None = None) -> Table:
    """List each point's k-distance, density and score, as far as they are known after `step`."""

    def get_cells(point: int) -> Iterable[Cell]:
        done = narration.list_done_stages(result, step, point)
        return (_build_value_cell(result, stage, point) if stage in done else Cell("") for stage in narration.STAGES)

    header = gettext("k-distance"), narration.get_density_symbol(result), narration.get_score_symbol(result)
    return build_point_table(result.points, gettext("Every point"), header, get_cells, current_row)


def calculate_overview(result: LofResult, step: Step, view: View) -> Calculation:
    return (Note(describe_rules(result)),) if step.phase is Stage.POINTS else (build_summary_table(result, step),)


def calculate_stage(result: LofResult, step: Step, view: View) -> Calculation:
    stage, point = Stage(step.phase), result.get_current_point(step.phase, step.index, view)
    summary = build_summary_table(result, step, point if result.is_stepped else None)
    if stage is Stage.K_DISTANCE:
        return _build_distance_table(result, point), summary
    return Note(format_formula(result, stage, point)), _build_term_table(result, stage, point), summary
