"""The working of each score, as on paper."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from visualizer.algorithms.common.calculation import (
    MAX_TERMS,
    build_distance_cell,
    build_point_table,
    format_distance,
    format_operand,
    format_series,
)
from visualizer.algorithms.common.scores import Contingency
from visualizer.algorithms.evaluate.algorithm import Evaluation
from visualizer.core.arrays import Ints
from visualizer.core.formatting import format_fixed, format_integer, format_number, format_result, get_equality_sign
from visualizer.core.messages import Message, gettext
from visualizer.model.calculation import Block, Calculation, Cell, Note, Row, Table

MAX_CLASS_COLUMNS = 50
PAIR_NAMES = "TP", "FP", "FN", "TN"
SCORE_TITLES = {
    "silhouette": Message("Silhouette"),
    "simplified_silhouette": Message("Simplified silhouette"),
    "purity": Message("Purity"),
    "rand": Message("Rand index"),
    "jaccard": Message("Jaccard coefficient"),
    "adjusted_rand": Message("Adjusted Rand index"),
    "bcubed_precision": Message("B-cubed precision"),
    "bcubed_recall": Message("B-cubed recall"),
}
"""By JSON key. From "purity" on, each is also a property of `Contingency`."""
CLASS_SCORES = tuple(SCORE_TITLES)[2:]


def get_score(result: Evaluation, key: str) -> float | None:
    if key in CLASS_SCORES:
        return getattr(result.table, key, None)
    return getattr(result.silhouette if key == "silhouette" else result.simplified, "mean", None)


def format_mean(terms: Iterator[str], term_count: int, divisor: int, value: float) -> str:
    """Return "(1 + 2) / 2 = 1.5". Only the first `MAX_TERMS` of `terms` are consumed."""
    series = format_series((term for _, term in zip(range(MAX_TERMS), terms, strict=False)), term_count)
    return f"({series}) / {format_integer(divisor)} {format_result(value)}"


def format_mean_distance(result: Evaluation, point: int, cluster: int) -> str:
    if not len(members := result.get_members(cluster, point)):
        return "0"
    distances = result.distances.compute_row(point, members)
    if len(members) == 1:
        return format_number(distances[0])
    return format_mean(map(format_number, distances), len(members), len(members), float(distances.mean()))


def format_silhouette(a: float, b: float, s: float) -> str:
    """Return "(4 − 1) / 4 = 0.75"."""
    if not max(a, b) or (not s and not a):
        return "0"
    a_text, b_text, larger = map(format_number, (a, b, max(a, b)))
    return f"({b_text} − {a_text}) / {larger} {get_equality_sign([a, b, s])} {format_number(s)}"


def format_pair_sum(sizes: Ints) -> str:
    """Return "C(3, 2) + C(2, 2) = 4", for the groups of `sizes` that hold a pair."""
    sizes = sizes[sizes > 1]
    series = format_series((f"C({size}, 2)" for size in sizes[:MAX_TERMS].tolist()), len(sizes))
    return f"{series} = {format_integer(int((sizes * (sizes - 1) // 2).sum()))}" if len(sizes) else "0"


def compute_chance_terms(table: Contingency) -> tuple[float, float]:
    """Return the expected TP of random groups with the same sizes, and the upper bound of TP."""
    tp, fp, fn, tn = table.pair_counts
    return (tp + fp) * (tp + fn) / max(tp + fp + fn + tn, 1), tp + (fp + fn) / 2


def format_score(result: Evaluation, key: str) -> str:
    """Return the calculation of the score `key`, which must be defined."""
    value, table = get_score(result, key), result.table
    assert value is not None
    if scores := {"silhouette": result.silhouette, "simplified_silhouette": result.simplified}.get(key):
        terms = (format_operand(s, 4) for s in scores.values)
        return format_mean(terms, len(scores.values), len(scores.values), value)
    assert table
    if key == "purity":
        maxima = table.row_maxima[table.row_maxima > 0]
        return format_mean(map(format_integer, maxima), len(maxima), table.point_count, value)
    if key.startswith("bcubed"):
        totals = table.row_totals[table.rows] if key == "bcubed_precision" else table.column_totals[table.columns]
        terms = (f"{n} × {n}/{total}" for n, total in zip(table.counts, totals, strict=True))
        return format_mean(terms, len(totals), table.point_count, value)
    tp, fp, fn, tn = map(format_integer, table.pair_counts)
    expected, maximum = (format_number(term, 6) for term in compute_chance_terms(table))
    if not any(table.pair_counts[1:3]) and not all(table.pair_counts[::3]):
        return "1"  # identical groupings, for which a formula may give 0 / 0
    formulas = {
        "rand": f"({tp} + {tn}) / {format_integer(sum(table.pair_counts))}",
        "jaccard": f"{tp} / ({tp} + {fp} + {fn})",
        "adjusted_rand": f"({tp} − {expected}) / ({maximum} − {expected})",
    }
    return f"{formulas[key]} {format_result(value)}"


def build_score_notes(result: Evaluation, *keys: str) -> Iterator[Note]:
    return (Note(f"{SCORE_TITLES[key]} = {format_score(result, key)}") for key in keys)


def _make_table(title: str, header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> Table:
    return Table(title, tuple(header), len(rows), lambda index: Row(rows[index]))


def calculate_labels(result: Evaluation) -> Calculation:
    classes = result.classes

    def get_cells(point: int) -> Iterator[Cell]:
        yield Cell(result.get_row_name(result.rows[point]))
        if classes:
            yield Cell(classes.names[code] if (code := classes.codes[point]) >= 0 else "–")

    header = [gettext("Cluster"), gettext("Class")][: 1 + bool(classes)]
    return (build_point_table(result.points, gettext("The labels"), header, get_cells),)


def calculate_point(result: Evaluation, point: int) -> Calculation:
    (a, b, s, nearest), own, name = result.get_scores(point), int(result.labels[point]), result.points.get_name(point)
    means = result.compute_mean_distances(point)
    clusters = [own, *means]
    others = np.concatenate([result.get_members(own, point), result.get_members(nearest)]).tolist()

    def get_mean_row(index: int) -> Row:
        cluster = clusters[index]
        mean, role = means.get(cluster, a), {own: "a", nearest: "b"}.get(cluster, "")
        cell = Cell(
            format_number(mean), cluster == nearest, partial(format_mean_distance, result, point, cluster), mean
        )
        return Row((Cell(result.get_row_name(cluster)), cell, Cell(role)))

    def get_distance_row(index: int) -> Row:
        other = others[index]
        labels = Cell(result.points.get_name(other)), Cell(result.get_row_name(result.labels[other]))
        return Row((*labels, build_distance_cell(result.space, result.distances, point, other)), other)

    distance_header = gettext("Point"), gettext("Cluster"), gettext("Distance to {name}", name=name)
    return (
        Note(f"a = {format_mean_distance(result, point, own)}"),
        Note(f"b = {format_mean_distance(result, point, nearest)}"),
        Note(f"s = {format_silhouette(a, b, s)}"),
        Table(gettext("Mean distances"), (gettext("Cluster"), gettext("Mean"), ""), len(clusters), get_mean_row),
        Table(gettext("The distances in a and b"), distance_header, len(others), get_distance_row),
    )


def build_silhouette_table(result: Evaluation, simplified: bool = False) -> Table:
    assert result.silhouette
    indices = result.silhouette.point_indices

    def derive_distance(point: int, cluster: int) -> str:
        if simplified and result.distances.metric:
            return format_distance(
                result.space.values[point], result.compute_centroid(cluster), result.distances.metric
            )
        return format_mean_distance(result, point, cluster)

    def get_row(index: int) -> Row:
        point = int(indices[index])
        a, b, s, nearest = result.get_scores(point, simplified)
        cells = (
            Cell(result.points.get_name(point)),
            Cell(format_number(a), False, partial(derive_distance, point, result.labels[point]), a),
            Cell(format_number(b), False, partial(derive_distance, point, nearest), b),
            Cell(format_fixed(s, 4), s < 0, partial(format_silhouette, a, b, s), s),
        )
        return Row(cells, point)

    title = gettext("Distances to the centroids") if simplified else gettext("The silhouette of each point")
    return Table(title, (gettext("Point"), "a", "b", "s"), len(indices), get_row, result.find_score_index)


def calculate_mean(result: Evaluation) -> Calculation:
    return *build_score_notes(result, "silhouette"), build_silhouette_table(result)


def calculate_simplified(result: Evaluation) -> Calculation:
    return *build_score_notes(result, "simplified_silhouette"), build_silhouette_table(result, simplified=True)


def build_contingency_table(result: Evaluation, marks_maxima: bool = False) -> Table:
    table, classes = result.table, result.classes
    assert table
    assert classes

    def get_row(row: int) -> Row:
        is_total = row == len(table.row_totals)
        counts = table.column_totals if is_total else table.get_row_counts(row)
        marked = counts.argmax() if marks_maxima and counts.any() and not is_total else -1
        cells = (Cell(format_integer(n), bool(i == marked)) for i, n in enumerate(counts[:MAX_CLASS_COLUMNS].tolist()))
        name = gettext("Total") if is_total else result.get_row_name(row)
        return Row((Cell(name), *cells, Cell(format_integer(int(counts.sum())))))

    header = gettext("Cluster"), *classes.names[:MAX_CLASS_COLUMNS], gettext("Total")
    title = gettext("Contingency table")
    if len(classes.names) > MAX_CLASS_COLUMNS:
        title = gettext("Contingency table (the first {count} classes)", count=MAX_CLASS_COLUMNS)
    return Table(title, header, len(table.row_totals) + 1, get_row)


def calculate_table(result: Evaluation) -> Calculation:
    return (build_contingency_table(result),)


def calculate_purity(result: Evaluation) -> Calculation:
    return *build_score_notes(result, "purity"), build_contingency_table(result, marks_maxima=True)


def build_pair_table(table: Contingency) -> Table:
    tp, fp, fn, tn = (
        Cell(f"{name} = {format_integer(n)}") for name, n in zip(PAIR_NAMES, table.pair_counts, strict=True)
    )
    rows = (Cell(gettext("Same cluster")), tp, fp), (Cell(gettext("Other cluster")), fn, tn)
    return _make_table(gettext("Pairs of points"), ("", gettext("Same class"), gettext("Other class")), rows)


def calculate_pairs(result: Evaluation) -> tuple[Block, ...]:
    table = result.table
    assert table
    tp, fp, fn, tn = map(format_integer, table.pair_counts)
    return (
        build_pair_table(table),
        Note(gettext("A group of n points holds C(n, 2) = n(n − 1)/2 pairs.")),
        Note(gettext("From the cells: TP = {sum}", sum=format_pair_sum(table.counts))),
        Note(gettext("From the row totals: TP + FP = {sum}", sum=format_pair_sum(table.row_totals))),
        Note(gettext("From the column totals: TP + FN = {sum}", sum=format_pair_sum(table.column_totals))),
        Note(f"TN = C({table.point_count}, 2) − {tp} − {fp} − {fn} = {tn}"),
    )


def calculate_rand(result: Evaluation) -> Calculation:
    assert result.table
    return *build_score_notes(result, "rand", "jaccard"), build_pair_table(result.table)


def calculate_adjusted(result: Evaluation) -> Calculation:
    assert result.table
    (tp, fp, fn, _), (expected, maximum) = result.table.pair_counts, compute_chance_terms(result.table)
    fields = {"rows": tp + fp, "columns": tp + fn, "all": max(math.comb(result.table.point_count, 2), 1)}
    return (
        Note(gettext("Expected TP = {rows} × {columns} / {all} {result}", **fields, result=format_result(expected, 6))),
        Note(gettext("Maximum TP = ({rows} + {columns}) / 2 {result}", **fields, result=format_result(maximum, 6))),
        *build_score_notes(result, "adjusted_rand"),
        build_pair_table(result.table),
    )


def calculate_bcubed(result: Evaluation) -> Calculation:
    def get_cells(point: int) -> list[Cell]:
        counts = result.get_cell_counts(point)
        return [Cell(f"{counts[0]}/{n}", value=counts[0] / n) for n in counts[1:]] if counts else [Cell("–")] * 2

    table = build_point_table(
        result.points, gettext("Each point"), [gettext("Precision"), gettext("Recall")], get_cells
    )
    return *build_score_notes(result, "bcubed_precision", "bcubed_recall"), table


def build_score_table(result: Evaluation, keys: Sequence[str] = tuple(SCORE_TITLES)) -> Table:
    rows = [
        (Cell(str(SCORE_TITLES[key])), Cell(format_fixed(value, 4), False, partial(format_score, result, key), value))
        for key in keys
        if (value := get_score(result, key)) is not None
    ]
    return _make_table(gettext("The scores"), (gettext("Score"), gettext("Value")), rows)


def calculate_result(result: Evaluation) -> Calculation:
    return (table,) if (table := build_score_table(result)).row_count else calculate_labels(result)
