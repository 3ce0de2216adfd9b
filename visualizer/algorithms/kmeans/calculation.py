"""The calculation of each phase of K-means, as it would be done on paper."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from visualizer.algorithms.common.calculation import MAX_TERMS, build_point_table
from visualizer.algorithms.common.prototypes.initialization import InitializationMethod
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.kmeans.algorithm import UNASSIGNED, KMeansResult
from visualizer.algorithms.kmeans.notation import Notation, count_coordinate_digits
from visualizer.core.arrays import Floats, Ints
from visualizer.core.formatting import format_coordinates, format_number, format_result
from visualizer.core.messages import format_list, gettext, pgettext
from visualizer.core.metric import Metric
from visualizer.model.calculation import Calculation, Cell, Note, Row, Table
from visualizer.model.frame import View

MAX_DERIVATION_TERMS = 20


def build_points(result: KMeansResult, step: Step, view: View) -> Calculation:
    space, digits = result.space, count_coordinate_digits(result.space) + 2

    def build_cells(point_index: int) -> list[Cell]:
        return [Cell(format_coordinates(space.values[point_index], digits))]

    title = gettext("The standardized points") if space.standardized else gettext("The points")
    return (build_point_table(result.points, title, (gettext("Coordinates"),), build_cells),)


def build_initialization(result: KMeansResult, step: Step, view: View) -> Calculation:
    initial, notation, centroids = result.initialization, Notation.from_view(result, view), result.centroid_history[0]
    if initial.labels is not None:
        return _build_mean_tables(result, notation, initial.labels, centroids)
    table = _build_centroid_table(gettext("Initial centroids"), notation, centroids[: initial.count_placed(step.index)])
    if not (step.index and initial.point_indices):
        return (table,)
    return table, _build_candidate_table(result, notation, step.index)


def build_assignment(result: KMeansResult, step: Step, view: View) -> Calculation:
    notation, iteration, centroids = (
        Notation.from_view(result, view),
        step.index + 1,
        result.centroid_history[step.index],
    )

    def build_cells(point_index: int) -> list[Cell]:
        measured, row = result.measure_point(point_index, iteration), result.space.values[point_index]
        nearest, digits = measured.ranking[0], measured.count_digits(notation.power)
        cells = [
            Cell(
                notation.format_distance(row, centroid, measured.distances[index], digits),
                marked=index == nearest,
                get_derivation=partial(notation.derive_distance, row, centroid, digits),
            )
            for index, centroid in enumerate(centroids)
        ]
        cluster = gettext("{cluster} (tie)", cluster=nearest + 1) if measured.tied_indices else str(nearest + 1)
        previous = result.get_updated_labels(iteration - 1)[point_index]
        return [*cells, Cell(cluster if previous in (UNASSIGNED, nearest) else f"{previous + 1} → {cluster}")]

    if result.metric is Metric.MANHATTAN:
        title = gettext("Manhattan distance to each centroid")
    elif notation.fractions:
        title = gettext("Squared distance to each centroid")
    else:
        title = gettext("Distance to each centroid")
    header = (*(gettext("To {centroid}", centroid=index + 1) for index in range(len(centroids))), gettext("Cluster"))
    return (
        _build_centroid_table(gettext("Centroids"), notation, centroids),
        build_point_table(result.points, title, header, build_cells),
        _derive_sse(result, notation, result.get_labels(iteration), centroids, result.sse_history[2 * step.index]),
    )


def build_update(result: KMeansResult, step: Step, view: View) -> Calculation:
    notation, update = Notation.from_view(result, view), result.updates[step.index]
    labels = result.get_updated_labels(step.index + 1).copy()
    labels[list(update.relocations.values())] = list(update.relocations)
    sse = _derive_sse(result, notation, labels, update.centroids, update.sse)
    return (*_build_mean_tables(result, notation, labels, update.centroids), sse)


def _build_centroid_table(title: str, notation: Notation, centroids: Floats) -> Table:
    def build_row(index: int) -> Row:
        return Row((Cell(str(index + 1)), Cell(notation.format_centroid(centroids[index]))))

    return Table(title, (gettext("Centroid"), gettext("Coordinates")), len(centroids), build_row)


def _build_candidate_table(result: KMeansResult, notation: Notation, centroid_index: int) -> Table:
    """Return each point's distance to the earlier centroids. k-means++ squares the Euclidean one for any metric."""
    if result.initialization.method is InitializationMethod.KMEANS_PLUS_PLUS:
        notation = replace(notation, metric=Metric.EUCLIDEAN, fractions=True)
        title, heading = gettext("Sampling weight: squared distance"), gettext("Weight")
    else:
        notation = replace(notation, fractions=False)
        title, heading = gettext("Distance to the nearest centroid"), gettext("Distance")
    earlier, chosen = result.centroid_history[0][:centroid_index], result.initialization.point_indices[centroid_index]

    def build_cells(point_index: int) -> list[Cell]:
        row = result.space.values[point_index]
        distances = notation.metric.compute_norm(earlier - row)
        nearest = int(distances.argmin())
        derivation = partial(notation.derive_distance, row, earlier[nearest], notation.digits)
        return [
            Cell(str(nearest + 1)),
            Cell(format_number(distances[nearest] ** notation.power), point_index == chosen, derivation),
        ]

    header = gettext("Nearest centroid"), heading
    return build_point_table(result.points, title, header, build_cells, current_row=chosen)


def _build_mean_tables(result: KMeansResult, notation: Notation, labels: Ints, means: Floats) -> tuple[Table, Table]:
    space = result.space

    @cache
    def find_members(cluster: int) -> tuple[list[int], int]:
        """Return the first `MAX_DERIVATION_TERMS` points of `cluster`, and its size."""
        members = np.flatnonzero(labels == cluster)
        return members[:MAX_DERIVATION_TERMS].tolist(), len(members)

    def build_member_row(cluster: int) -> Row:
        members, size = find_members(cluster)
        names = [result.points.get_name(index) for index in members]
        cell = Cell(format_list(names[:MAX_TERMS], size), get_derivation=partial(format_list, names, size))
        return Row((Cell(str(cluster + 1)), cell if size else Cell(pgettext("points of a cluster", "none"))))

    def build_mean_row(index: int) -> Row:
        cluster, feature = divmod(index, space.dimension)
        (members, size), mean = find_members(cluster), float(means[cluster, feature])
        name = Cell(gettext("{feature} of {centroid}", feature=space.columns[feature], centroid=cluster + 1))
        if not size:
            return Row(
                (name, Cell(gettext("stays at {value}", value=format_number(mean, notation.digits)))), faint=True
            )
        terms = space.values[members, feature]
        text = notation.derive_mean(terms if size <= MAX_TERMS else terms[:0], size, mean)
        return Row((name, Cell(text, get_derivation=partial(notation.derive_mean, terms, size, mean))))

    member_header, mean_header = (gettext("Cluster"), gettext("Points")), (gettext("Centroid"), gettext("Sum / count"))
    return (
        Table(gettext("The points of each cluster"), member_header, len(means), build_member_row),
        Table(gettext("Each centroid is a mean"), mean_header, means.size, build_mean_row),
    )


def _derive_sse(result: KMeansResult, notation: Notation, labels: Ints, centroids: Floats, sse: float) -> Note:
    if max(result.space.values.shape) > MAX_DERIVATION_TERMS:
        return Note(gettext("SSE (the sum of squared Euclidean distances) {result}", result=format_result(sse)))
    formula = notation.derive_sse(result.space.values, centroids[labels], sse)
    return Note(gettext("SSE, the sum of squared Euclidean distances: {formula}", formula=formula))
