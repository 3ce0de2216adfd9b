"""The calculation of each phase, as it would be written on paper."""

from functools import cache, lru_cache, partial

import numpy as np

from visualizer.algorithms.common.calculation import format_distance, format_series
from visualizer.algorithms.common.narration import format_point_names
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.dbscan.algorithm import DbscanResult, Role
from visualizer.algorithms.dbscan.narration import ROLE_LABELS, format_core_test, format_eps
from visualizer.core import formatting
from visualizer.core.arrays import Ints
from visualizer.core.distances import CoordinateDistances
from visualizer.core.messages import gettext, join_sentences, ngettext
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet
from visualizer.model.calculation import MAX_TEXT_ROWS, Calculation, Cell, Note, Row, Table
from visualizer.model.frame import View
from visualizer.model.trace import NOISE

MAX_EXHAUSTIVE_POINTS = 12
"""Up to this many points, the tables list every point and every distance, as a student would."""
MAX_OUTSIDE_ROWS, MAX_QUEUE_NAMES, MAX_OUTLIER_NAMES = 3, 8, 12
MAX_SET_WIDTH = 16


def format_compared_distance(distance: float, eps: float, eps_digits: int, is_within: bool) -> tuple[str, int]:
    """Return `distance` with enough digits for `is_within` to follow from the displayed eps, and that digit count."""
    displayed_eps = formatting.round_number(eps, eps_digits)
    decimals = 3 - displayed_eps.adjusted()
    is_aligned = 0 <= decimals <= 7 and distance < 1e4 * float(displayed_eps)  # with the same decimals as eps
    for digits in range(4, formatting.TRUSTED_DIGITS + 1):
        if is_aligned and (formatting.round_fixed(distance, decimals + digits - 4) <= displayed_eps) == is_within:
            return formatting.format_fixed(distance, decimals + digits - 4), digits
        if not is_aligned and (formatting.round_number(distance, digits) <= displayed_eps) == is_within:
            return formatting.format_number(distance, digits), digits
    return formatting.format_parameter(eps, eps_digits) if is_within else repr(distance), formatting.TRUSTED_DIGITS


def describe_rules(result: DbscanResult) -> str:
    distances, eps = result.neighborhoods.distances, format_eps(result)
    is_standardized = isinstance(distances, CoordinateDistances) and distances.space.standardized
    return join_sentences(
        gettext("A neighbourhood contains every point at Manhattan distance ≤ {eps}.", eps=eps)
        if distances.metric is Metric.MANHATTAN
        else gettext("A neighbourhood contains every point whose distance in the matrix is ≤ {eps}.", eps=eps)
        if distances.metric is None
        else gettext("A neighbourhood contains every point at Euclidean distance ≤ {eps}.", eps=eps),
        gettext("A point is core when its count is ≥ {min_samples}.", min_samples=str(result.min_samples)),
        gettext("Distances use the standardized features.") if is_standardized else "",
    )


def _format_set(points: PointSet, members: Ints) -> str:
    """Return "{A, B, C}", truncated to about `MAX_SET_WIDTH` characters."""
    names = [points.get_name(point) for point in members[:MAX_SET_WIDTH]]
    while len(names) > 2 and len(", ".join(names)) > MAX_SET_WIDTH:
        names.pop()
    return "{" + format_series(names, len(members), ", ") + "}"


def _build_neighborhood_cells(result: DbscanResult, point: int) -> tuple[Cell, Cell]:
    points, neighbors = result.points, result.neighborhoods.get_neighbors(point)
    first, count = neighbors[:MAX_TEXT_ROWS].copy(), len(neighbors)  # a view would keep all of them in the cache
    names = Cell(_format_set(points, neighbors), False, lambda: format_series(map(points.get_name, first), count, ", "))
    return names, Cell(formatting.format_integer(count))


class Calculator:
    def __init__(self, result: DbscanResult) -> None:
        self._result, self._points, self._final_step = result, result.points, len(result) + 1
        # A row stays visible for many steps, and a large neighbourhood is slow to query.
        self._get_neighborhood_cells = lru_cache(maxsize=256)(partial(_build_neighborhood_cells, result))

    def build_introduction(self, step: Step, view: View) -> Calculation:
        rules, table = Note(describe_rules(self._result)), self._build_point_table(0)
        return (rules, table) if table.row_count else (rules,)

    def build_visit(self, step: Step, view: View) -> Calculation:
        result, queue = self._result, self._result.get_queue(step.number)
        point = int(result.visit_order[step.index])
        test = format_core_test(len(result.neighborhoods.get_neighbors(point)), result.min_samples)
        note = join_sentences(
            gettext("Count {test}, so point {name} is core.", test=test, name=self._points.get_name(point))
            if result.is_core[point]
            else gettext("Count {test}, so point {name} is not core.", test=test, name=self._points.get_name(point)),
            gettext("Queue, front first: {names}.", names=format_point_names(self._points, queue, MAX_QUEUE_NAMES))
            if len(queue)
            else gettext("The queue is empty."),
        )
        return self._build_distance_table(point), Note(note), self._build_point_table(step.number)

    def build_neighborhoods(self, example: int) -> Calculation:
        return self._build_distance_table(example), self._build_point_table(self._final_step, shows_roles=False)

    def build_roles(self, step: Step, view: View) -> Calculation:
        return Note(describe_rules(self._result)), self._build_point_table(self._final_step)

    def build_result(self, step: Step, view: View) -> Calculation:
        result, sizes, ends = self._result, self._result.cluster_sizes, self._result.cluster_sizes.cumsum()

        def get_row(cluster: int) -> Row:
            members = np.sort(result.join_order[ends[cluster] - sizes[cluster] : ends[cluster]])
            number, size = map(formatting.format_integer, (cluster + 1, len(members)))
            return Row((Cell(number), Cell(_format_set(self._points, members)), Cell(size)))

        header = gettext("Cluster"), gettext("Points"), gettext("Size")
        tables = [Table(gettext("Clusters"), header, len(sizes), get_row)] if len(sizes) else []
        noise = np.flatnonzero(result.labels == NOISE)
        names = format_point_names(self._points, noise, MAX_OUTLIER_NAMES)
        note = ngettext(
            "The outlier is point {names}.", "The {count} outliers are points {names}.", len(noise), names=names
        )
        return (
            *tables,
            Note(note if len(noise) else gettext("There are no outliers.")),
            self._build_point_table(self._final_step),
        )

    def _build_distance_table(self, point: int) -> Table:
        """List the distances from `point` to its neighbours, and then to the nearest other points."""
        neighborhoods, get_name = self._result.neighborhoods, self._points.get_name
        distances, eps, neighbors = neighborhoods.distances, neighborhoods.eps, neighborhoods.get_neighbors(point)
        outside_count = len(distances) if len(distances) <= MAX_EXHAUSTIVE_POINTS else MAX_OUTSIDE_ROWS
        outside = neighborhoods.find_nearest_outside(point, outside_count)
        # An inexact eps, such as √10, is rounded as an equal distance would be.
        eps_digits = 6 if formatting.get_equality_sign([eps], 6) == "=" else 4
        if len(outside):
            nearest = distances.compute_row(point, outside[:1])[0]
            eps_digits = formatting.count_distinguishing_digits(eps, nearest, eps_digits)

        @cache
        def get_row_points() -> Ints:
            others = neighbors[neighbors != point]
            # In single precision, distances that differ only by a rounding error stay in index order.
            keys = (distances.compute_row(point, others) / neighborhoods.radius).astype(np.float32)
            return np.concatenate([[point], others[np.argsort(keys, kind="stable")], outside])

        def get_row(index: int) -> Row:
            other, is_within = int(get_row_points()[index]), index < len(neighbors)
            distance = float(distances.compute_row(point, slice(other, other + 1))[0])
            text, digits = format_compared_distance(distance, eps, eps_digits, is_within)
            get_formula = None
            if isinstance(distances, CoordinateDistances):
                first, second = distances.space.values[point], distances.space.values[other]
                get_formula = partial(format_distance, first, second, distances.metric, digits)
            name = gettext("{name} (itself)", name=get_name(other)) if other == point else get_name(other)
            verdict = gettext("yes") if is_within else gettext("no")
            return Row((Cell(name), Cell(text, get_derivation=get_formula), Cell(verdict)), other, faint=not is_within)

        def find_row(other: int) -> int | None:
            return next(map(int, np.flatnonzero(get_row_points() == other)), None)

        title = gettext("Distances from point {name}", name=get_name(point))
        header = gettext("Point"), gettext("Distance"), f"≤ {formatting.format_parameter(eps, eps_digits)}?"
        return Table(title, header, len(neighbors) + len(outside), get_row, find_row)

    def _build_point_table(self, step: int, shows_roles: bool = True) -> Table:
        """List each point's neighbours, count and role, as far as they are known after the visit at `step`."""
        result = self._result
        # A long table grows in visit order, so that its current row moves by one at each step.
        in_visit_order = step <= len(result) and len(result) > MAX_EXHAUSTIVE_POINTS
        row_count = step + len(result.get_queue(step)) if in_visit_order else len(result)
        header = (gettext("Point"), gettext("Neighbours"), gettext("Count"), gettext("Role"))[: 3 + shows_roles]

        def get_row(index: int) -> Row:
            point = int(result.visit_order[index]) if in_visit_order else index
            role, is_visited = result.get_role(step, point), result.visit_steps[point] <= step
            neighborhood = self._get_neighborhood_cells(point) if is_visited else (Cell(""), Cell(""))
            label = "" if role is Role.UNVISITED else str(ROLE_LABELS[role])
            cells = Cell(self._points.get_name(point)), *neighborhood, Cell(label)
            return Row(cells[: len(header)], point, faint=not is_visited)

        def find_row(point: int) -> int | None:
            index = int(result.visit_steps[point]) - 1 if in_visit_order else point
            return index if index < row_count else None

        title = gettext("Visited and queued points") if in_visit_order else gettext("Every point")
        current_row = find_row(int(result.visit_order[step - 1])) if 0 < step <= len(result) else None
        return Table(title, header, row_count, get_row, find_row, current_row)
