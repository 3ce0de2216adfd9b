"""Splitting lines of text into cells, and detecting their separator."""

import csv
import re
from _csv import Reader
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from visualizer.core.errors import InputError
from visualizer.core.messages import Message, Paragraph
from visualizer.data.tables.cells import format_cell, is_number, parse_number, quote_cell
from visualizer.data.tables.grid import MAX_WIDTH, TOO_WIDE, Row, drop_comments
from visualizer.data.tables.results import ImportNote

SPACES = " "
GAPS = "  "
"""Two spaces or more, so that a cell can hold single ones."""
WHITESPACE_SEPARATORS = (SPACES, GAPS)
ONE_COLUMN = "\x1f"
SEPARATORS = ("\t", ";", "|", ",", SPACES, GAPS)
"""In order of preference: a comma or a space is often inside a cell, and the others seldom are."""

LABEL = re.compile(r"^ *([^\W\d]\w{0,30}) *[:=] *(?=[-−]?\d)", re.MULTILINE)
_RULE = re.compile(r"[-=+:|\s]*(?:---|===|-\s?\|\s?:?-|:-+:)[-=+:|\s]*")
_SEVERAL_NUMBERS = re.compile(r"(?=.*\d)(?=.*[,;|\s])[-+−\d.,;|\seE]+")
_TRAILING_COMMENT = re.compile(r"^([-+\d.,;\seE]*\d) +# .*")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\x1a]")


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None
    has_labels: bool = False
    """Each line starts like `A: 1` or `x = 1`."""
    ignored: re.Pattern[str] | None = None
    """Each match in a line is replaced by its first group."""

    def iter_rows(self, text: str, first_line: int = 1) -> Iterator[Row]:
        """Blank lines, and Markdown's rules and code fences, are not rows."""
        lines = [self._normalize_line(line) + "\n" for line in _INVISIBLE.sub("", text).split("\n")]
        for index, record in self._iter_records(lines):
            cells = [cell.strip() for cell in record]
            if any(cells):
                row = Row(first_line + index, cells)
                if len(cells) > MAX_WIDTH and row.extent > MAX_WIDTH:
                    raise InputError(TOO_WIDE)
                yield row

    def is_blank(self, line: str) -> bool:
        return not line or not (any(map(str.isalnum, line)) or any(self.iter_rows(line)))

    def _normalize_line(self, line: str) -> str:
        if line.startswith("```") or (line.strip("-=+:| \t") == "" and _RULE.fullmatch(line)):
            return ""
        if self.ignored:
            line = self.ignored.sub(r"\1", line)
        if " # " in line:
            line = _TRAILING_COMMENT.sub(r"\1", line)
        if self.has_labels:
            line = LABEL.sub(lambda label: label[1] + self.separator, line)
        if self.separator == SPACES:
            return line.replace("\t", " ").replace("\u00a0", " ").strip()
        if self.separator == GAPS:
            return re.sub(r"\s{2,}", "\t", line.strip())
        if self.separator == "|" and line.lstrip().startswith("|"):
            return line.strip()[1:].removesuffix("|")
        return line

    def _iter_records(self, lines: list[str]) -> Iterator[tuple[int, list[str]]]:
        """A quoted cell may span lines, but a stray quotation mark must not swallow the rows below it."""
        index = 0
        while index < len(lines):
            start = index
            try:
                reader = self._make_reader((lines[position] for position in range(index, len(lines))), strict=True)
                for record in reader:
                    yield index, record
                    index = start + reader.line_num
            except csv.Error:
                yield index, next(self._make_reader(iter([lines[index][: csv.field_size_limit()]]), strict=False))
                index += 1

    def _make_reader(self, lines: Iterator[str], strict: bool) -> Reader:
        return csv.reader(
            lines,
            delimiter="\t" if self.separator == GAPS else self.separator,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=True,
            strict=strict,
        )


def detect_separator(sample: str, decimal: str | None) -> tuple[str, tuple[ImportNote, ...]]:
    """Return the separator that leaves the numbers intact, and a note if it was in doubt.

    A general sniffer counts characters only, and so splits `1,5 2,5` at its commas.
    """
    tables = {separator: _split_sample(sample, separator) for separator in SEPARATORS}
    scores = {separator: _score_separator(rows, separator) for separator, rows in tables.items()}
    best = max(SEPARATORS, key=scores.__getitem__)
    lines = _split_sample(sample, ONE_COLUMN)
    numbers = [row for row in lines if is_number(row.cells[0])]
    split_count = sum(len(row.cells) > 1 and row.has_number for row in tables[best])
    if not split_count:
        return (ONE_COLUMN if numbers else best), ()
    if len(numbers) > 2 * split_count:
        return ONE_COLUMN, ()
    unsplit = [text for row in numbers if best in (text := format_cell(row.cells[0]))]
    if 2 * len(unsplit) <= split_count:
        return best, ()
    # Rows such as 1,52 or 1 000 are one number or two, and only the header can tell.
    above = [row for row in tables[best] if row.line < numbers[0].line]
    if best == "," == decimal and all(parse_number(text, ",") for text in unsplit):
        return ONE_COLUMN, ()
    if above and len(above[-1].cells) == 1 and (best, decimal) != (",", "."):
        message = Message("There is one title, so {cell} was read as one number.", cell=quote_cell(unsplit[0]))
        return ONE_COLUMN, (ImportNote(Paragraph(message, Message("For two columns, give each a title."))),)
    return best, ()


def _split_sample(sample: str, separator: str) -> list[Row]:
    return drop_comments(list(Dialect(separator).iter_rows(sample)))


def _score_separator(rows: Sequence[Row], separator: str) -> tuple[int, int]:
    """Count the numeric rows of the typical width, twice if no cell has several numbers; then all rows that wide."""
    with_numbers = [row for row in rows if len(row.cells) > 1 and row.has_number]
    if not with_numbers:  # a table of words alone, whose rows must then all be split alike
        widths = {len(row.cells) for row in rows}
        return 0, len(rows) * (len(widths) == 1 and widths != {1})
    if separator == GAPS and _is_ragged(rows):
        return 0, 0
    width = Counter(len(row.cells) for row in with_numbers).most_common(1)[0][0]
    numeric = [row for row in rows if row.has_number]
    # A matrix with a blank diagonal can have lost its last tab.
    has_blank_diagonal = all("" in row.cells for row in numeric[:-1]) and len(numeric[-1].cells) == width - 1 > 1
    widths = {len(row.cells) for row in numeric} if has_blank_diagonal or _is_triangle(numeric) else {width}
    typical = [row for row in numeric if len(row.cells) in widths]
    start = max(rows.index(typical[0]) - 1, 0)  # prose above the header may be as wide by chance
    same_width_count = sum(len(row.cells) in widths for row in rows[start:])
    # Split at its commas, 1,5 200,5 has "5 200" in it. Only a header as wide shows that to be one number.
    may_group = separator != "," or same_width_count > len(typical)
    clean_count = sum(
        not any(_has_several_numbers(format_cell(cell), may_group) for cell in row.cells) for row in typical
    )
    return len(typical) + clean_count, same_width_count


def _is_triangle(rows: Sequence[Row]) -> bool:
    """Return whether the widths of `rows` change by 1 in one direction, except at a header or omitted lines."""
    steps = [len(below.cells) - len(above.cells) for above, below in pairwise(rows)]
    exception_count = (len(steps) > 2) + (len(steps) > 10)
    return max(steps.count(1), steps.count(-1)) >= max(len(steps) - exception_count, 1)


def _is_ragged(rows: Sequence[Row]) -> bool:
    """Return whether gaps only indent numbers, as in a triangle: a row has no gap, and no other has spaced text."""
    texts = [format_cell(cell) for row in rows if len(row.cells) > 1 for cell in row.cells]
    spaced = [text for text in texts if " " in text]
    return len(rows[0].cells) == 1 and bool(spaced) and all(_has_several_numbers(text, True) for text in spaced)


def _has_several_numbers(text: str, may_group: bool) -> bool:
    if len(text) > 200 or not _SEVERAL_NUMBERS.fullmatch(text):
        return False
    return not is_number(text) or (" " in text and not may_group)
