"""The working of each phase, as it would be written on paper."""

from functools import cache, partial

import numpy as np

from visualizer.algorithms.common.calculation import build_distance_cell, find_row
from visualizer.algorithms.common.narration import format_point_names
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.optics import narration
from visualizer.algorithms.optics.algorithm import OpticsResult, Visit
from visualizer.algorithms.optics.narration import count_digits, format_length
from visualizer.core.arrays import Ints
from visualizer.core.formatting import format_integer, format_number, format_result
from visualizer.core.messages import gettext, join_sentences, pgettext
from visualizer.core.metric import Metric
from visualizer.model.calculation import Calculation, Cell, Note, Row, Table
from visualizer.model.frame import View
from visualizer.model.trace import NOISE

MAX_EXHAUSTIVE_SEEDS = 12
"""Up to this many unvisited points, the update table also lists those that keep their reachability."""
MAX_LISTED_NAMES = 12


def describe_rules(result: OpticsResult) -> str:
    return join_sentences(
        gettext(
            "The core distance c(p) is the radius around p that contains {min_samples} points, p included.",
            min_samples=result.ordering.min_samples,
        ),
        gettext("Visiting p lowers the reachability r(q) of an unvisited q to max(c(p), d(p, q)), if that is lower."),
        gettext("The point of lowest reachability is next. A tie goes to the first row."),
        gettext("Distances are Manhattan distances.") if result.distances.metric is Metric.MANHATTAN else "",
        gettext("Distances use the standardized features.") if result.space.standardized else "",
    )


def build_introduction(result: OpticsResult, step: Step, view: View) -> Calculation:
    return (Note(describe_rules(result)),)


def build_visit(result: OpticsResult, step: Step, view: View) -> Calculation:
    visit = result.ordering.get_visit(step.number)
    tables = (
        _build_core_table(result, visit.point),
        _build_update_table(result, visit),
        _build_seed_table(result, visit),
    )
    return tuple(table for table in tables if table.row_count)


def build_result(result: OpticsResult, step: Step, view: View) -> Calculation:
    valleys = [_build_valley_table(result)] if len(result.valleys) else []
    return *valleys, build_ordering_table(result), Note(narration.describe_extraction(result))


def _build_core_table(result: OpticsResult, point: int) -> Table:
    count, get_name = result.ordering.min_samples, result.points.get_name
    get_points = cache(partial(result.find_nearest_points, point, count))

    def get_row(index: int) -> Row:
        other = int(get_points()[index])
        name = get_name(other) if index else gettext("{name} (itself)", name=get_name(point))
        distance = build_distance_cell(result.space, result.distances, point, other, marked=index == count - 1)
        return Row((Cell(name), Cell(format_integer(index + 1)), distance), other)

    title = gettext(
        "Core distance: c({name}) {result}", name=get_name(point), result=format_result(result.core_distances[point])
    )
    header = gettext("Point"), gettext("Count"), gettext("Distance")
    return Table(title, header, count, get_row, lambda other: find_row(get_points(), other))


def _build_update_table(result: OpticsResult, visit: Visit) -> Table:
    seeds, point = visit.seeds, visit.point
    entries = np.arange(len(seeds.points)) if len(seeds.points) <= MAX_EXHAUSTIVE_SEEDS else visit.updated_entries

    def get_row(index: int) -> Row:
        entry = entries[index]
        other, previous = int(seeds.points[entry]), visit.previous[entry] / result.scale
        core, distance = float(result.core_distances[point]), result.compute_distance(point, other)
        candidate, is_lower = max(core, distance), bool(seeds.predecessors[entry] == point)
        digits = count_digits(result, candidate, previous)
        cells = (
            Cell(result.points.get_name(other)),
            build_distance_cell(result.space, result.distances, point, other, digits),
            Cell(
                format_number(candidate, digits),
                is_lower,
                partial(narration.format_maximum, core, distance, digits),
                candidate,
            ),
            Cell(format_length(previous, digits)),
            Cell(gettext("yes") if is_lower else gettext("no")),
        )
        return Row(cells, other, faint=not is_lower)

    title = gettext("Updates from point {name}", name=result.points.get_name(point))
    header = gettext("Point"), "d", "max(c, d)", gettext("Old r"), gettext("Lower?")
    return Table(title, header, len(entries), get_row, lambda other: find_row(seeds.points[entries], other))


def sort_seed_entries(result: OpticsResult, visit: Visit) -> Ints:
    """Return the entries by increasing reachability. Tied ones are in row order."""
    entries = visit.seeds.reachability.argsort()
    values = visit.seeds.reachability[entries]
    ranks = np.cumsum(np.diff(values, prepend=0) > result.ordering.distances.get_tolerances(values))
    return entries[np.argsort(ranks * len(entries) + entries, kind="stable")]


def _build_seed_table(result: OpticsResult, visit: Visit) -> Table:
    seeds, get_name = visit.seeds, result.points.get_name
    get_entries, digits = cache(partial(sort_seed_entries, result, visit)), narration.count_seed_digits(result, visit)

    def get_row(index: int) -> Row:
        entry = get_entries()[index]
        point, predecessor = int(seeds.points[entry]), int(seeds.predecessors[entry])
        value = float(seeds.reachability[entry] / result.scale)
        describe = partial(narration.describe_reachability, result, point, predecessor)
        cell = Cell(format_number(value, digits), not index, describe, value)
        return Row((Cell(get_name(point)), cell, Cell(get_name(predecessor))), point)

    header = gettext("Point"), gettext("Reachability"), gettext("Predecessor")
    return Table(
        gettext("Seed list"),
        header,
        len(seeds.points),
        get_row,
        lambda point: find_row(seeds.points[get_entries()], point),
    )


def build_ordering_table(result: OpticsResult) -> Table:
    """With a cut, the reachabilities above eps are marked."""
    ordering = result.ordering

    def get_row(index: int) -> Row:
        point = int(ordering.order[index])
        height = float(result.reachability[point])
        core = float(result.core_distances[point])
        label = result.labels[point]
        cells = (
            Cell(result.points.get_name(point)),
            Cell(format_integer(index + 1)),
            Cell(
                format_length(height, count_digits(result, height, result.eps)),
                result.eps is not None and not result.is_within_eps(ordering.reachability[point]),
                partial(narration.describe_reachability, result, point, int(ordering.predecessors[point])),
                height if index else None,
            ),
            Cell(format_length(core, count_digits(result, core, result.eps)), value=core),
            Cell(gettext("noise") if label == NOISE else format_integer(label + 1)),
        )
        return Row(cells, point)

    header = gettext("Point"), pgettext("column header", "Visit"), "r", "c", gettext("Cluster")
    title = gettext("Reachability r and core distance c")
    return Table(title, header, len(result), get_row, lambda point: int(ordering.visit_steps[point]) - 1)


def _build_valley_table(result: OpticsResult) -> Table:
    def get_row(index: int) -> Row:
        first, last = result.valleys[index].tolist()
        members = result.ordering.order[first : last + 1]
        label = int(result.labels[members[0]])
        is_cluster = bool(
            label != NOISE and result.cluster_sizes[label] == len(members) and np.ptp(result.labels[members]) == 0
        )
        cells = (
            Cell(gettext("{first} to {last}", first=first + 1, last=last + 1)),
            Cell(
                format_integer(len(members)),
                False,
                partial(format_point_names, result.points, members, MAX_LISTED_NAMES),
            ),
            Cell(format_integer(label + 1) if is_cluster else gettext("not innermost")),
        )
        return Row(cells, faint=not is_cluster)

    return Table(
        gettext("Valleys"), (gettext("Visits"), gettext("Size"), gettext("Cluster")), len(result.valleys), get_row
    )
