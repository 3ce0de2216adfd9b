"""The content of one cell: a number in one of its notations, a missing value, or text."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import cast

import numpy as np

from visualizer.core.arrays import Floats
from visualizer.core.messages import Text, truncate_list

type Cell = str | float
"""Stripped text, or a number that the format stores as one."""

STATUS_LETTERS = "bcdefinprsuz"
"""The flags that statistical offices put after a value: p for provisional, e for estimated, and so on."""
STATUS_SUFFIX = re.compile(rf"(?m)(?<=[\d%)])[ \u00a0](?!bn$|in$|sec$)(?:[{STATUS_LETTERS}]{{1,3}}|[EP])$")
MISSING = frozenset(
    {"", "?", "-", "--", "–", "—", ".", "..", "...", "…", "NA", "na", "N/A", "n/a", "n.a.", "<NA>", "NaT"}
    | {"NaN", "nan", "NAN", "null", "NULL", "None", "#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?"}
    | {":", *(f": {letter}" for letter in STATUS_LETTERS)}
)
MAX_EXACT_INTEGER = 1e15
COMMENT_MARKS = ("#", "%", "//")
OTHER_MARK = {".": ",", ",": "."}

_UNIT = r"(?:%|[A-Z]{0,2}\$|[€£¥₩₹₽₺₪฿￦￥])"
_TO_ASCII = str.maketrans("−–‐‑－．，％", "-----.,%")
_ACCOUNTING_NEGATIVE = re.compile(rf"({_UNIT}?) ?\( ?([^-+−()]+?) ?\)( ?{_UNIT}?)")
_INFINITY = re.compile(r"(?i)[-+−]?(?:inf|infinity|∞)")
_NUMBER_START = re.compile(r"\n[\W\d](?<!\n)")


def _compile_number_pattern(mark: str) -> re.Pattern[str]:
    group = f"[ \u00a0\u202f\u2009'’{OTHER_MARK[mark]}]"
    integer = rf"\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"  # the last is in lakhs
    return re.compile(
        rf"(?P<sign>[-+]?)\s?(?:(?P<prefix>{_UNIT})\s?(?P<inner_sign>-?))?(?=[{mark}]?\d)"
        rf"(?P<integer>{integer})?(?:[{mark}](?P<fraction>\d*))?(?P<exponent>[eE][-+]?\d+)?\s?(?P<suffix>{_UNIT})?"
    )


_NUMBER = {mark: _compile_number_pattern(mark) for mark in OTHER_MARK}
_PLAIN_NUMBER = {mark: re.compile(rf"-?\d+(?:[{mark}]\d+)?(?:[eE][-+]?\d+)?") for mark in OTHER_MARK}


def parse_number(cell: Cell, mark: str | None = None) -> tuple[float, str] | None:
    """Return the value of `cell` and its % or currency sign. If `mark` is None, try both decimal marks."""
    if not isinstance(cell, str):
        return cell, ""
    if mark is None:
        return parse_number(cell, ".") or parse_number(cell, ",")
    if _PLAIN_NUMBER[mark].fullmatch(cell):
        return float(cell.replace(",", ".")), ""
    text = STATUS_SUFFIX.sub("", cell)
    if match := _ACCOUNTING_NEGATIVE.fullmatch(text):
        text = "-" + "".join(match.groups())
    elif text.endswith("-") and text[0].isdecimal():
        text = "-" + text[:-1]
    if not (match := _NUMBER[mark].fullmatch(text.translate(_TO_ASCII))):
        return (math.inf, "") if _INFINITY.fullmatch(text) else None
    sign, digits = match["inner_sign"] or match["sign"], re.sub(r"\D", "", match["integer"] or "0")
    value = float(f"{sign}{digits}.{match['fraction'] or 0}{match['exponent'] or ''}")
    return value, match["prefix"] or match["suffix"] or ""


def parse_numbers(cells: Sequence[Cell], mark: str, column_unit: str) -> Floats:
    """Return NaN for text and for another unit, such as euros among dollars, or 0.5 among percentages."""

    def parse_cell(cell: Cell) -> float:
        value, unit = parse_number(cell, mark) or (math.nan, "")
        may_omit_unit = column_unit != "%" or value == 0 or not isinstance(cell, str)
        return value if unit == column_unit or (not unit and may_omit_unit) else math.nan

    if (text := _join_lines(cells)) is not None:  # a million names or integers need not be parsed one by one
        if "$" not in text and not _NUMBER_START.search(f"\n{text}"):
            return np.full(len(cells), np.nan)
        if not column_unit and all(map(str.isdecimal, cast(Sequence[str], cells))):
            return np.fromiter(map(float, cells), np.float64, len(cells))
    values = {cell: parse_cell(cell) for cell in set(cells)}
    return np.fromiter(map(values.__getitem__, cells), np.float64, len(cells))


def detect_unit(cells: Iterable[Cell]) -> str:
    """Return the % or currency sign that a column shares, or the empty string."""
    units = Counter(number[1] for cell in cells if isinstance(cell, str) and (number := parse_number(cell)))
    if "%" not in units:
        del units[""]  # accountants write the currency on the first row only
    return max(units, key=units.__getitem__, default="")


def is_number(cell: Cell) -> bool:
    return not isinstance(cell, str) or bool(_PLAIN_NUMBER["."].fullmatch(cell) or parse_number(cell))


def is_text(cell: Cell) -> bool:
    return cell not in MISSING and not is_number(cell)


def is_mostly_numeric(cells: Sequence[Cell]) -> bool:
    return 2 * sum(map(is_number, cells)) >= max(sum(cell not in MISSING for cell in cells), 1)


def join_text(cells: Iterable[Cell]) -> str:
    """Return the text cells, one a line, so that one search covers them all."""
    return _join_lines(cells) or "\n".join(cell for cell in cells if isinstance(cell, str))


def _join_lines(cells: Iterable[Cell]) -> str | None:
    try:
        return "\n".join(cast(Iterable[str], cells))
    except TypeError:  # a cell is a stored number
        return None


def make_cell(value: object) -> Cell:
    """Convert a value from a workbook or from Python. Booleans, dates and times become text, and NaN is empty."""
    if isinstance(value, float) or (isinstance(value, Real) and not isinstance(value, bool)):
        return "" if value != value else float(value)
    return "" if value is None else str(value).strip()


def format_cell(cell: Cell) -> str:
    return cell if isinstance(cell, str) else repr(float(cell)).removesuffix(".0")


def format_labels(cells: Sequence[Cell]) -> tuple[str, ...]:
    """Return names or titles, without the apostrophe that keeps a spreadsheet from running one as a formula."""
    if "'" not in (_join_lines(cells) or "'"):
        return tuple(cast(Sequence[str], cells))
    return tuple(text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text for text in map(format_cell, cells))


def quote_cell(cell: Cell, max_length: int = 40) -> str:
    """Return `cell` for a message: truncated, on one line, and without control characters."""
    text = format_cell(cell)
    printable = "".join(character if character.isprintable() else " " for character in text[:max_length])
    return f"“{printable}{'…' if len(text) > max_length else ''}”"


def quote_cells(cells: Sequence[Cell], max_count: int = 30) -> tuple[Text, ...]:
    return truncate_list([quote_cell(cell) for cell in cells[:max_count]], len(cells))
