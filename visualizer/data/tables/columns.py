"""The role of each column: feature, names, known classes, or left out."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from visualizer.core.errors import InputError
from visualizer.core.limits import MAX_COORDINATE
from visualizer.core.messages import Message, gettext
from visualizer.core.point_set import make_default_titles
from visualizer.data.tables import titles as patterns
from visualizer.data.tables.cells import is_number, quote_cell, quote_cells
from visualizer.data.tables.grid import ColumnKind, Layout
from visualizer.data.tables.results import ColumnInfo, ColumnReason, ColumnRole
from visualizer.data.tables.table import Column, Table

MAX_CLASSES = 50
SAMPLE_ROW_COUNT = 200

_DATE_OR_TIME = re.compile(
    r"(?:\d{1,4}([-/.]) ?(?:\d{1,2}|[^\W\d]{3,9})\1 ?\d{1,4}|\d{4}-\d\d|\d{1,2}:\d\d|\d+ days?,"
    r"|\d{1,2} [^\W\d]{3,9}\.? \d{4}|[^\W\d]{3,9}\.? \d{1,2}, \d{4})(?:[T :.].*)?"
)
_NUMBER_WITH_TEXT = re.compile(r"[-−]?\d[\d.,]*(?: ?[^\d.,]{1,4})|.{0,30}[=:\[({<>~≈] ?[-−]?\d[\d.,]*")
_RESULT_TITLE = re.compile(r"(?:left |right )?(?:cluster|role)")
"""The result columns of an exported table, which must not displace its known classes."""
_RESULT_SCORE_TITLE = re.compile(
    r"(?:left |right )?(?:silhouette|visit|reachability|core_distance"
    r"|k_distance|local_density|lof|ard|responsibility_\d+)"
)
"""The numeric columns that follow the cluster in an exported table."""
_RANGE = re.compile(r"(\d{1,9})(?:\s*[-–]\s*(\d{1,9}))?")

type Use = ColumnRole | ColumnReason
"""A column's role, or the reason why it has none."""


@dataclass(frozen=True)
class ColumnRoles:
    """The description of every column, and the indices of those that are read."""

    columns: tuple[ColumnInfo, ...]
    features: tuple[int, ...]
    names: int | None
    classes: int | None
    identifiers: int | None
    labels: tuple[int, ...]
    """The columns of labels, `classes` included."""

    @property
    def measurements(self) -> list[int]:
        """The features, and the columns that would be features if others had not been chosen."""
        is_unchosen = [column.reason is ColumnReason.NOT_CHOSEN for column in self.columns]
        return sorted([*self.features, *np.flatnonzero(is_unchosen).tolist()])


def assign_roles(
    table: Table, features: tuple[int, ...] | None = None, label_titles: Sequence[str] | None = None
) -> ColumnRoles:
    """`features` and `label_titles` override the rules. Rows with an error or no number, like footers, do not count."""
    layout = table.layout
    is_counted = np.logical_or.reduce([~np.isnan(column.values) for column in table.columns]) | (layout.width == 1)
    is_counted |= label_titles is not None and not is_counted.any()
    is_counted[list(table.errors)] = False
    rows = np.flatnonzero(is_counted)
    columns = [column.select_rows(rows) for column in table.columns]
    row_count = max(column.filled_count for column in columns)
    uses = [_classify_column(layout, index, column, row_count) for index, column in enumerate(columns)]
    for index in _find_side_table(layout, columns, uses):
        uses[index] = ColumnReason.SECOND_TABLE
    for index in _find_result_columns(layout.titles):
        uses[index] = ColumnReason.SCORES
    for index in _find_score_columns(layout, columns, uses):
        uses[index] = ColumnReason.SCORES
    for index in (index for title in label_titles or () for index in _find_title(title, layout.titles)):
        uses[index] = ColumnRole.CLASS if uses[index] is ColumnRole.CLASS else ColumnReason.LABELS
    default_features = _find_use(uses, ColumnRole.COORDINATE)
    titles = _make_titles(layout, default_features)
    features = tuple(default_features) if features is None else features
    for index in (*default_features, *features):
        uses[index] = ColumnRole.COORDINATE if index in features else ColumnReason.NOT_CHOSEN
    label_columns = _choose_label_columns(layout, uses)
    label_uses = [ColumnRole.CLASS, ColumnReason.OTHER_CLASSES, ColumnReason.LABELS]
    if label_titles is not None:
        uses = [ColumnReason.LABELS if use is ColumnReason.OTHER_CLASSES else use for use in uses]
        label_uses.append(ColumnReason.NOT_CHOSEN)
    labels = tuple(index for index, use in enumerate(uses) if use in label_uses)
    infos = tuple(
        ColumnInfo(title, use, None, column.is_numeric)
        if isinstance(use, ColumnRole)
        else ColumnInfo(title, ColumnRole.LEFT_OUT, use, column.is_numeric)
        for title, use, column in zip(titles, uses, columns, strict=True)
    )
    return ColumnRoles(infos, features, *label_columns, labels)


def _find_use(uses: Sequence[Use], use: Use) -> list[int]:
    return [index for index, other in enumerate(uses) if other is use]


def _make_titles(layout: Layout, features: Sequence[int]) -> list[str]:
    """Return a distinct title for every column."""
    defaults = {} if layout.has_header else dict(zip(features, make_default_titles(len(features)), strict=True))
    titles, counts = [], Counter[str]()
    for index, title in enumerate(layout.titles):
        number = str(index + 1)
        title = defaults.get(index) or title or gettext("column {number}", number=number)
        counts[title] += 1
        titles.append(title if counts[title] == 1 else gettext("{title} (column {number})", title=title, number=number))
    return titles


def _classify_column(layout: Layout, index: int, column: Column, row_count: int) -> Use:
    """The kind that the format declares decides first, then the title, then the cells."""
    title, kind = layout.titles[index], layout.kinds[index]
    if patterns.is_name_title(title) and kind not in (ColumnKind.NUMERIC, ColumnKind.CLASS, ColumnKind.IGNORED):
        return ColumnRole.NAMES
    if not column.filled_count:
        return ColumnReason.EMPTY
    if kind is ColumnKind.NUMERIC and len(column.numbers):
        return ColumnRole.COORDINATE
    if kind is ColumnKind.IGNORED:
        return ColumnReason.DECLARED
    if kind is ColumnKind.DATE or (column.is_numeric and patterns.is_date_title(title)):
        return ColumnReason.DATES
    is_class = kind in (ColumnKind.NOMINAL, ColumnKind.CLASS) or patterns.is_target_title(title)
    if column.is_numeric:
        is_class = is_class or (patterns.is_class_title(title) and _has_class_codes(column))
        return ColumnRole.CLASS if is_class else _classify_numbers(layout, index, column)
    if (is_class or patterns.is_class_title(title)) and len(column.distinct_strings) <= MAX_CLASSES:
        return ColumnRole.NAMES if len(column.strings) > 3 and column.is_distinct else ColumnRole.CLASS
    return _classify_text(column, row_count, layout.has_header and patterns.is_identifier_title(title))


def _has_class_codes(column: Column) -> bool:
    """Return whether `column` holds small integers, or a few integers that repeat."""
    sample = column.values[:SAMPLE_ROW_COUNT]
    is_small = np.abs(column.numbers).max() <= MAX_CLASSES
    return column.is_integer and bool(is_small or len(np.unique(sample)) <= min(len(sample) / 2, 10))


def _classify_numbers(layout: Layout, index: int, column: Column) -> Use:
    """Distinguish identifiers and codes from measurements."""
    title, kind = layout.titles[index], layout.kinds[index]
    if index in layout.key_columns and column.is_integer:
        has_key_title = layout.has_header and patterns.is_identifier_title(title)
        if kind or (has_key_title and (column.strings or patterns.is_id_title(title) or column.is_distinct)):
            return ColumnReason.IDENTIFIER if column.is_distinct else ColumnReason.CODES
        is_consecutive = column.numbers.max() == column.numbers.min() + len(column.numbers) - 1 and column.is_distinct
        if layout.width > 1 and patterns.is_counter_title(title) and is_consecutive:
            return ColumnReason.IDENTIFIER
    return ColumnReason.DECLARED if kind is ColumnKind.TEXT else ColumnRole.COORDINATE


def _classify_text(column: Column, row_count: int, has_identifier_title: bool) -> Use:
    sample = column.distinct_strings[: MAX_CLASSES + 1]
    reason = ColumnReason.TEXT
    if 2 * sum(_DATE_OR_TIME.fullmatch(text) is not None for text in sample) > len(sample):
        return ColumnReason.DATES
    if 2 * sum(map(is_number, sample)) > len(sample):
        reason = ColumnReason.OTHER_FORMAT
    elif all(map(_NUMBER_WITH_TEXT.fullmatch, sample)):
        reason = ColumnReason.MIXED_TEXT
    elif 2 * len(column.strings) > row_count and len(column.distinct_strings) == len(column.strings):
        return ColumnRole.NAMES
    elif 2 * len(column.strings) > row_count and len(sample) <= MAX_CLASSES and not len(column.numbers):
        return ColumnRole.CLASS
    return ColumnReason.IDENTIFIER if has_identifier_title and column.is_distinct else reason


def _find_side_table(layout: Layout, columns: Sequence[Column], uses: Sequence[Use]) -> list[int]:
    """Return the columns to the right of an empty one, if they have at most half as many rows."""
    counts = [column.filled_count for column in columns]
    first = min(_find_use(uses, ColumnRole.COORDINATE), default=len(columns))
    for gap in range(first + 1, len(columns) - 1):
        if not counts[gap] and not layout.titles[gap] and 2 * max(counts[gap:]) <= counts[first]:
            return [index for index in range(gap, len(columns)) if counts[index]]
    return []


def _find_result_columns(titles: Sequence[str]) -> list[int]:
    start = next((index for index, title in enumerate(titles) if _RESULT_TITLE.fullmatch(title)), len(titles))
    return [index for index in range(start, len(titles)) if _RESULT_SCORE_TITLE.fullmatch(titles[index])]


def _find_score_columns(layout: Layout, columns: Sequence[Column], uses: Sequence[Use]) -> list[int]:
    """Return the columns PC1, PC2… if they are affine in the features before them, as in an exported table."""
    features = _find_use(uses, ColumnRole.COORDINATE)
    titles = [layout.titles[index] for index in features]
    start = titles.index("PC1") if "PC1" in titles else 0
    if not start or titles[start:] != [f"PC{index + 1}" for index in range(len(titles) - start)]:
        return []
    rows = np.column_stack([columns[index].values[:SAMPLE_ROW_COUNT] for index in features])
    rows = rows[np.all(np.abs(rows) <= MAX_COORDINATE, axis=1)]
    inputs, scores = np.hsplit(rows - rows[:1], [start])
    inputs /= np.abs(inputs).max(axis=0, initial=np.finfo(float).tiny)
    residuals = scores - inputs @ np.linalg.lstsq(inputs, scores, rcond=None)[0]
    return features[start:] if np.linalg.norm(residuals) <= 1e-6 * np.linalg.norm(scores) else []


def _choose_label_columns(layout: Layout, uses: list[Use]) -> tuple[int | None, int | None, int | None]:
    """Return the columns of names, classes and identifiers, and mark the other candidates in `uses` as left out."""

    def choose_column(role: ColumnRole, preferred: list[int], reason: ColumnReason) -> int | None:
        indices = _find_use(uses, role)
        kept = next((index for index in preferred + indices if index in indices), None)
        for index in set(indices) - {kept}:
            uses[index] = (
                ColumnReason.IDENTIFIER if role is ColumnRole.NAMES and index in layout.key_columns else reason
            )
        return kept

    def find_kind(kind: ColumnKind) -> list[int]:
        return [index for index, declared in enumerate(layout.kinds) if declared is kind]

    def find_titled(predicate: Callable[[str], bool]) -> list[int]:
        return [index for index, title in enumerate(layout.titles) if predicate(title)]

    preferred = find_kind(ColumnKind.NAMES) + find_titled(patterns.is_name_title)
    names = choose_column(ColumnRole.NAMES, preferred, ColumnReason.OTHER_NAMES)
    titled = find_titled(patterns.is_target_title) + find_titled(patterns.is_class_title)
    titled.sort(key=lambda index: bool(_RESULT_TITLE.fullmatch(layout.titles[index])))
    preferred = find_kind(ColumnKind.CLASS) + titled + find_kind(ColumnKind.NOMINAL)[::-1]
    classes = choose_column(ColumnRole.CLASS, preferred, ColumnReason.OTHER_CLASSES)
    keys = _find_use(uses, ColumnReason.IDENTIFIER) + _find_use(uses, ColumnReason.CODES)
    return names, classes, next((index for index in find_titled(patterns.is_id_title) + keys if index in keys), None)


def find_columns(requested: str | Sequence[str | int], titles: Sequence[str]) -> tuple[int, ...]:
    """Return the indices for text such as "x,y" or "2-14", or for a list of titles and indices from 0."""
    result: list[int] = []
    for item in _split_items(requested, titles) if isinstance(requested, str) else requested:
        indices = _resolve_item(item, titles) if isinstance(item, str) else range(item, item + 1)
        if not indices or indices[0] < 0 or indices[-1] >= len(titles):
            fields = {"title": quote_cell(str(item)), "titles": quote_cells(titles, 20)}
            raise InputError(Message("There is no column {title}. Choose among {titles}.", **fields))
        result += indices
    if not result:
        raise InputError(Message("No column is chosen. Choose at least one, by its title or its position."))
    return tuple(dict.fromkeys(result))


def _split_items(text: str, titles: Sequence[str]) -> list[str]:
    """Split `text` at the commas that are not inside a title."""
    parts, items = text.split(","), []
    while parts:
        counts = range(min(len(parts), 1 + max(title.count(",") for title in titles)), 1, -1)
        count = next((count for count in counts if _find_title(",".join(parts[:count]), titles)), 1)
        items.append(",".join(parts[:count]).strip())
        del parts[:count]
    return [item for item in items if item]


def _find_title(text: str, titles: Sequence[str]) -> list[int]:
    """Return the index of the exact match, or else of the first in any letter case, as a list that may be empty."""
    text = " ".join(text.split())
    matches = [index for index, title in enumerate(titles) if title.casefold() == text.casefold()]
    return [titles.index(text)] if text in titles else matches[:1]


def _resolve_item(item: str, titles: Sequence[str]) -> Sequence[int]:
    """A title takes precedence over a position, so that 2019 finds that year's column."""
    match = _RANGE.fullmatch(item)
    if (indices := _find_title(item, titles)) or match is None:
        return indices
    first, last = match[1], match[2] or match[1]
    if int(last) > len(titles) and first in titles and last in titles:
        return range(titles.index(first), titles.index(last) + 1)
    return range(int(first) - 1, int(last))
