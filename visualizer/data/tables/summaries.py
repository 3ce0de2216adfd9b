"""Rows of totals and means. A label makes a row a candidate, and its values must confirm the statistic."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cache

import numpy as np

from visualizer.core.arrays import Floats
from visualizer.core.limits import MAX_COORDINATE
from visualizer.data.tables.grid import ColumnKind
from visualizer.data.tables.table import Table

LABEL_COLUMN_COUNT = 3
SAMPLE_ROW_COUNT = 50

_LABELS = {
    "sum": "total|totals|totale|totaux|subtotal|sum|somme|summe|zwischensumme|gesamt|insgesamt|suma"
    "|итого|всего|합계|총계|소계|合計|合计|总计|小計|小计",
    "mean": "mean|means|average|avg|moyenne|mittelwert|durchschnitt|promedio|media|média|среднее|평균|平均",
    "median": "median|médiane|mediana|медиана|중앙값|中央値|中位数",
    "std": "std|stdev|stddev|std dev|st dev|sd|std deviation|standard deviation|écart type|ecart type"
    "|standardabweichung|desviación estándar|표준편차|標準偏差|标准差",
}
_STATISTICS = {word: statistic for statistic, tokens in _LABELS.items() for word in tokens.split("|")}
_STEMS = ("tota", "écart", "ecart", "dev", *(word for word in _STATISTICS if "tota" not in word))
_STEM_LETTERS = frozenset("".join(_STEMS))
_QUALIFIER = re.compile(r"\(.*\)|\b(?:overall|grand|group|class|column|générale)\b|[\W_]")


def _get_statistic(label: str) -> str | None:
    """Any word can name a sum ("North total"). Other statistics match by chance too often for that."""
    tokens = _QUALIFIER.sub(" ", label.casefold()).split()
    return "sum" if "sum" in map(_STATISTICS.get, tokens) else _STATISTICS.get(" ".join(tokens))


def find_summary_candidates(table: Table) -> dict[int, str]:
    """Return the statistic that each labelled row names, by row index."""
    candidates: dict[int, str] = {}
    for index, column in enumerate(table.columns):
        if index < LABEL_COLUMN_COUNT or table.layout.kinds[index] is ColumnKind.NAMES:
            letters = {letter for letter in _STEM_LETTERS if letter in column.search_text}  # far faster than a regex
            if stems := [stem for stem in _STEMS if letters.issuperset(stem) and stem in column.search_text]:
                labels = filter(re.compile("|".join(stems), re.IGNORECASE).search, column.distinct_strings)
                statistics = {label: statistic for label in labels if (statistic := _get_statistic(label))}
                candidates |= {row: statistics[str(column.get_cell(row))] for row in column.find_rows(statistics)}
    return candidates


def confirm_summaries(candidates: dict[int, str], columns: Sequence[Floats]) -> list[int]:
    """Return the rows of `candidates` in which one of `columns` agrees with the statistic."""
    if not candidates or not columns:
        return []
    values = np.column_stack(columns)
    rows = sorted(candidates)
    data = np.delete(values, rows, axis=0)
    positions = np.array(rows) - np.arange(len(rows))  # the number of data rows above each candidate
    bounds = np.unique([0, *positions, len(data)])
    get_overall_matcher = cache(lambda statistic: _make_matcher(data, statistic))

    def is_summary(index: int, is_repeated: bool) -> bool:
        row, position = rows[index], positions[index]
        statistic, bound = candidates[row], int(np.searchsorted(bounds, position))
        groups = [data[bounds[max(bound - 1, 0)] : position], data[position : bounds[bound : bound + 2][-1]]]
        if row == rows[-1] and statistic == "sum":  # a firm named Total counts towards the total
            groups.append(values[:row])
        matchers = [get_overall_matcher(statistic), *(_make_matcher(group, statistic) for group in groups)]
        is_unusual = statistic != "sum" and not is_repeated and 0 < position < len(data)
        return max(matcher(values[row]) for matcher in matchers) > (len(columns) // 2 if is_unusual else 0)

    by_statistic = defaultdict(list)
    for index, row in enumerate(rows):
        by_statistic[candidates[row]].append(index)
    confirmed: list[int] = []
    for statistic, indices in by_statistic.items():
        # A frequent label that seldom agrees is a category, such as the grade "Average".
        sample = indices[:SAMPLE_ROW_COUNT]
        if 2 * sum(is_summary(index, len(indices) > 1) for index in sample) < len(sample):
            indices = indices[-1:] if statistic == "sum" else []
        confirmed += [rows[index] for index in indices if is_summary(index, len(sample) > 1)]
    return confirmed


def _make_matcher(group: Floats, statistic: str) -> Callable[[Floats], int]:
    """Return a function that counts the columns in which a row agrees with this statistic of `group`."""
    expected = []
    for index, column in enumerate(group.T):
        column = column[np.abs(column) <= MAX_COORDINATE]
        step = min(map(_get_resolution, column[:SAMPLE_ROW_COUNT].tolist()), default=1)
        if statistic == "sum" and column.any():  # a total may have been computed before its terms were rounded
            expected.append((index, [column.sum()], step, min(len(column) * step / 2, abs(column.sum()) / 50)))
        elif statistic != "sum" and len(column) and np.ptp(column):
            results = {"mean": [column.mean()], "median": [np.median(column)]}.get(statistic)
            expected.append((index, results or [column.std(), column.std(ddof=1)], step, 0))

    def count_agreements(row: Floats) -> int:
        count = 0
        for index, results, step, rounding_error in expected:
            if np.isfinite(value := row[index]):
                tolerance = min(_get_resolution(value), 1 if step == 1 else 0.1) / 2 + rounding_error
                count += any(abs(result - value) <= tolerance + 1e-9 * abs(result) for result in results)
        return count

    return count_agreements


def _get_resolution(value: float) -> float:
    """Return the value of the last decimal digit: 0.01 for 2.25, and 1 for an integer."""
    return 1.0 if value.is_integer() else 10.0 ** int(Decimal(str(value)).as_tuple().exponent)
