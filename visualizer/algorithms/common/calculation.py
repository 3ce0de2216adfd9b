"""Elements of a calculation that several algorithms share."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from visualizer.core.arrays import Floats, Ints
from visualizer.core.distances import Distances
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.formatting import MINUS, format_number, format_result
from visualizer.core.messages import gettext
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet
from visualizer.model.calculation import Cell, Row, Table

MAX_TERMS = 6


def format_operand(value: float, digits: int = 6) -> str:
    """Format `value` as a term of a sum, in brackets if it is negative."""
    return f"({format_number(value, digits)})" if value < 0 else format_number(value, digits)


def format_series(first_terms: Iterable[str], total: int, separator: str = " + ") -> str:
    """Return "1 + 2 + 3", or "1 + 2 + …" if `total` exceeds the number of `first_terms`."""
    terms = list(first_terms)
    return separator.join([*terms, "…"] if len(terms) < total else terms)


def format_distance_terms(differences: Iterable[str], dimension: int, metric: Metric) -> str:
    """Return "(8−7)² + (4−5)²", or "|8−7| + |4−5|"."""
    term = "({})²" if metric is Metric.EUCLIDEAN else "|{}|"
    return format_series(map(term.format, differences), dimension)


def format_distance(first: Floats, second: Floats, metric: Metric, digits: int = 4) -> str:
    """Return "√((8−7)² + (4−5)²) ≈ 1.414", or "|8−7| + |4−5| = 2"."""
    operand_digits = max(digits, 6)
    pairs = zip(first[:MAX_TERMS], second[:MAX_TERMS], strict=True)
    terms = format_distance_terms(
        (f"{format_number(a, operand_digits)}{MINUS}{format_operand(b, operand_digits)}" for a, b in pairs),
        len(first),
        metric,
    )
    result = format_result(float(metric.compute_norm(first - second)), digits)
    return f"√({terms}) {result}" if metric is Metric.EUCLIDEAN else f"{terms} {result}"


def build_distance_cell(
    space: FeatureSpace, distances: Distances, point: int, other: int, digits: int = 4, marked: bool = False
) -> Cell:
    """Return the distance from `point` to `other`. Unless it comes from a matrix, the cell has its derivation."""
    distance, metric = float(distances.compute_row(point, np.array([other]))[0]), distances.metric
    derive = partial(format_distance, space.values[point], space.values[other], metric, digits) if metric else None
    return Cell(format_number(distance, digits), marked, derive, distance)


def find_row(row_points: Ints, point: int) -> int | None:
    """Return the index of `point` in `row_points`, for `Table.find_row`."""
    return next(map(int, np.flatnonzero(row_points == point)), None)


def build_point_table(
    points: PointSet,
    title: str,
    header: Iterable[str],
    get_cells: Callable[[int], Iterable[Cell]],
    current_row: int | None = None,
) -> Table:
    """Return a table with a row for each point: its name, and then `get_cells(point)`."""

    def get_row(point: int) -> Row:
        return Row((Cell(points.get_name(point)), *get_cells(point)), point)

    return Table(title, (gettext("Point"), *header), len(points), get_row, lambda point: point, current_row)
