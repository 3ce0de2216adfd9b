"""The comparison of two labelings of the same points, whose cluster numbers need not correspond."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import linear_sum_assignment

from visualizer.core.arrays import Ints
from visualizer.core.formatting import format_fixed, format_integer
from visualizer.core.messages import gettext
from visualizer.model.calculation import Cell, Row, Table


@dataclass(frozen=True, eq=False)
class LabelMatching:
    aligned_labels: Ints
    """The other labeling, renumbered one-to-one so that it agrees on as many points as possible."""
    differing_indices: Ints
    counts: Ints
    """The contingency matrix, with a row for each of `aligned_labels`."""


def match_labels(labels: Ints, other_labels: Ints, k: int) -> LabelMatching:
    """Match the clusters of `other_labels` with those of `labels`. Both have values from 0 to `k` − 1."""
    counts = count_label_pairs(other_labels, labels, (k, k))
    _, permutation = linear_sum_assignment(counts, maximize=True)
    aligned = permutation.astype(other_labels.dtype)[other_labels]
    return LabelMatching(aligned, np.flatnonzero(aligned != labels), counts[np.argsort(permutation)])


def count_label_pairs(row_labels: Ints, column_labels: Ints, shape: tuple[int, int]) -> Ints:
    """Return the contingency matrix of two labelings."""
    cells = row_labels.astype(np.intp) * shape[1] + column_labels
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def build_contingency_table(title: str, row_header: str, row_names: Sequence[str], counts: Ints) -> Table:
    """Return `counts` as a table with a column for each cluster. The maximum of each row is marked."""

    def build_row(index: int) -> Row:
        cells = (Cell(format_integer(count), bool(0 < count == counts[index].max())) for count in counts[index])
        return Row((Cell(row_names[index]), *cells))

    header = (gettext("In {cluster}", cluster=index + 1) for index in range(counts.shape[1]))
    return Table(title, (row_header, *header), len(row_names), build_row)


def format_adjusted_rand(score: float) -> str:
    """Format with enough decimals that only perfect agreement reads as 1.000."""
    return format_fixed(score, next((decimals for decimals in range(3, 9) if round(score, decimals) < 1), 3))
