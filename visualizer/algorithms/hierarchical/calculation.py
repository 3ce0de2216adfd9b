"""The working: the distance matrix before and after each merge, and each updated entry."""

from collections.abc import Callable
from functools import partial

import numpy as np

from visualizer.algorithms.common.calculation import format_distance
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.hierarchical.algorithm import MAX_FULL_MATRIX_SIZE, Linkage
from visualizer.algorithms.hierarchical.result import HierarchicalResult
from visualizer.core.arrays import Floats
from visualizer.core.formatting import count_distinguishing_digits, format_integer, format_number, format_result
from visualizer.core.messages import gettext, pgettext
from visualizer.model.calculation import Calculation, Cell, Note, Row, Table
from visualizer.model.frame import View
from visualizer.model.worksheet import UNUSED

UPDATE_FORMULAS = {
    Linkage.SINGLE: "min({ac}, {bc})",
    Linkage.COMPLETE: "max({ac}, {bc})",
    Linkage.AVERAGE: "({a}×{ac} + {b}×{bc}) / {size}",
    Linkage.WEIGHTED: "({ac} + {bc}) / 2",
    Linkage.CENTROID: "√(({a}×{ac}² + {b}×{bc}²)/{size} − {a}×{b}×{ab}²/{size}²)",
    Linkage.MEDIAN: "√({ac}²/2 + {bc}²/2 − {ab}²/4)",
    Linkage.WARD: "√(({a_c}×{ac}² + {b_c}×{bc}² − {c}×{ab}²) / {total})",
}
SSE_FORMULA = "({a_c}×{ac} + {b_c}×{bc} − {c}×{ab}) / {total}"


class MergeMatrix:
    """The recorded part of the distance matrix at merge `step`. Clusters are addressed by their index in `nodes`."""

    def __init__(self, result: HierarchicalResult, step: int) -> None:
        self.result, self.step, merge = result, step, result.tree.merges[step - 1]
        self.nodes: list[int] = result.tree.get_point_nodes(step - 1)[merge.window_rows].tolist()
        self.first, self.second = map(merge.window_rows.index, (merge.first, merge.second))
        self.others = [index for index in range(len(self.nodes)) if index not in (self.first, self.second)]
        self.new_node, self._sizes = result.tree.count + step - 1, result.tree.sizes[self.nodes]
        self._stored = np.triu(merge.window, 1) + np.triu(merge.window, 1).T
        self.values = result.to_height(self._stored)
        minimum = self.values[self.first, self.second]
        larger = self.values[self.values > minimum * (1 + 1e-11)]
        self.digits = count_distinguishing_digits(minimum, larger.min()) if len(larger) else 4

    def compute_update(self, linkage: Linkage) -> Floats:
        """Return the distance from the new cluster to each of `nodes`, if the update followed `linkage`."""
        is_own = linkage is self.result.tree.linkage
        matrix, a, b = self._stored if is_own else self.values, self.first, self.second
        updated: Floats = linkage.update_distance(
            matrix[a], matrix[b], matrix[a, b], self._sizes[a], self._sizes[b], self._sizes
        )
        return self.result.to_height(updated) if is_own else updated

    def format_formula(self, other: int) -> str:
        """Return "min(3, 5)", the distance from the new cluster to `other`."""
        a, b, c = self._sizes[[self.first, self.second, other]].tolist()
        sizes = {"a": a, "b": b, "c": c, "size": a + b, "a_c": a + c, "b_c": b + c, "total": a + b + c}
        entries = {"ac": (self.first, other), "bc": (self.second, other), "ab": (self.first, self.second)}
        return (SSE_FORMULA if self.result.shows_sse else UPDATE_FORMULAS[self.result.tree.linkage]).format(
            **{name: format_integer(size) for name, size in sizes.items()},
            **{name: format_number(self.values[entry], self.digits) for name, entry in entries.items()},
        )

    def format_update(self, other: int) -> str:
        value = self.compute_update(self.result.tree.linkage)[other]
        return f"{self.format_formula(other)} {format_result(value, self.digits)}"

    def build_table_before(self, title: str, is_marked: bool = True) -> Table:
        def get_cell(row: int, column: int) -> Cell:
            value = self.values[row, column]
            derive = partial(_derive_entry, self.result, self.nodes[row], self.nodes[column])
            is_minimum = is_marked and (column, row) == (self.first, self.second)
            return Cell(format_number(value, self.digits), is_minimum, derive, float(value))

        return _build_triangle(self.result, title, self.nodes, get_cell)

    def build_table_after(self, title: str) -> Table:
        kept, values = sorted([self.first, *self.others]), self.values.copy()
        values[self.first] = values[:, self.first] = self.compute_update(self.result.tree.linkage)
        nodes = [self.new_node if index == self.first else self.nodes[index] for index in kept]

        def get_cell(row: int, column: int) -> Cell:
            value = values[kept[row], kept[column]]
            derive = partial(_derive_entry, self.result, nodes[row], nodes[column])
            return Cell(format_number(value, self.digits), False, derive, float(value))

        return _build_triangle(self.result, title, nodes, get_cell)

    def list_updates(self, max_count: int) -> list[str]:
        """Return "d({A, B}, C) = min(3, 5) = 3" for each of `others`, with up to `max_count` names in a cluster."""
        new, *names = (self.result.format_cluster(node, max_count) for node in (self.new_node, *self.nodes))
        return [f"d({new}, {names[other]}) = {self.format_update(other)}" for other in self.others]


def _get_max_names(result: HierarchicalResult) -> int:
    """Return how many members a cluster's name lists in a table. More clusters need narrower columns."""
    return 6 if result.tree.count <= 10 else 3


def _build_triangle(
    result: HierarchicalResult, title: str, nodes: list[int], get_cell: Callable[[int, int], Cell]
) -> Table:
    """Return the part of a distance matrix below its diagonal."""
    names = [result.format_cluster(node, _get_max_names(result)) for node in nodes]

    def get_row(index: int) -> Row:
        cells = (get_cell(index + 1, column) if column <= index else UNUSED for column in range(len(nodes) - 1))
        return Row((Cell(names[index + 1]), *cells), nodes[index + 1] if nodes[index + 1] < result.tree.count else None)

    return Table(title, ("", *names[:-1]), len(nodes) - 1, get_row)


def _derive_entry(result: HierarchicalResult, first: int, second: int) -> str:
    """Explain the distance between two nodes: from their coordinates, or by the update that produced it."""
    tree, (older, newer) = result.tree, sorted((first, second))
    if newer >= tree.count:
        matrix = MergeMatrix(result, newer - tree.count + 1)
        update = matrix.format_update(matrix.nodes.index(older)) if older in matrix.nodes else ""
        return gettext("Updated at step {step}. {update}", step=matrix.step, update=update).strip()
    distance = float(tree.distances.compute_row(older, np.array([newer]))[0])
    if tree.distances.metric is None:
        text = gettext("The given distance is {distance}.", distance=distance)
    else:
        text = format_distance(result.space.values[older], result.space.values[newer], tree.distances.metric)
    return f"{text}\n{format_number(distance)}²/2 {format_result(distance**2 / 2)}" if result.shows_sse else text


def _describe_window(result: HierarchicalResult, matrix: MergeMatrix) -> list[Note]:
    count = result.tree.count - matrix.step + 1
    text = gettext("Of the {count} clusters, only the first rows and the closest pair are shown.", count=count)
    return [Note(text)] * (count > MAX_FULL_MATRIX_SIZE)


def build_points(result: HierarchicalResult, step: Step, view: View) -> Calculation:
    if result.tree.count == 1:
        return ()
    matrix, title = MergeMatrix(result, 1), gettext("Increase in SSE") if result.shows_sse else gettext("Distances")
    return matrix.build_table_before(title, is_marked=False), *_describe_window(result, matrix)


def build_merge(result: HierarchicalResult, step: Step, view: View) -> Calculation:
    matrix = MergeMatrix(result, step.number)
    before = matrix.build_table_before(gettext("Before the merge"))
    first, second = (result.format_cluster(node, _get_max_names(result)) for node in result.tree.parts[step.index])
    entry = f"d({first}, {second}) {format_result(result.heights[step.index], matrix.digits)}"
    minimum = Note(gettext("The minimum is {entry}.", entry=entry))
    if not matrix.others:
        return minimum, before
    after = matrix.build_table_after(gettext("After the merge"))
    return (
        minimum,
        before,
        *_describe_window(result, matrix),
        Note("\n".join(matrix.list_updates(_get_max_names(result)))),
        after,
    )


def build_merge_table(result: HierarchicalResult, max_count: int) -> Table:
    """List the merges. Those that the cut undoes are faint."""

    def get_row(index: int) -> Row:
        names = (Cell(result.format_cluster(node, max_count)) for node in result.tree.parts[index])
        height = Cell(format_number(result.heights[index]), value=float(result.heights[index]))
        return Row((Cell(format_integer(index + 1)), *names, height), faint=index >= result.cut_step)

    header = gettext("Step"), gettext("Cluster"), gettext("Merges with"), pgettext("of a merge", "Height")
    count = len(result.heights)
    return Table(
        gettext("Merges"), header, count, get_row, current_row=min(result.cut_step, count - 1) if count else None
    )


def build_cluster_table(result: HierarchicalResult, max_count: int = MAX_FULL_MATRIX_SIZE) -> Table:
    def get_row(label: int) -> Row:
        node = result.cut_nodes[label]
        texts = (
            format_integer(label + 1),
            format_integer(result.tree.sizes[node]),
            result.format_cluster(node, max_count),
        )
        return Row(tuple(map(Cell, texts)))

    return Table(gettext("Clusters"), (gettext("Cluster"), gettext("Size"), gettext("Points")), result.k, get_row)


def build_cut(result: HierarchicalResult, step: Step, view: View) -> Calculation:
    max_count = MAX_FULL_MATRIX_SIZE if result.tree.count <= MAX_FULL_MATRIX_SIZE else 5
    merges = [build_merge_table(result, _get_max_names(result))] if result.tree.count > 1 else []
    return build_cluster_table(result, max_count), *merges
