"""Points as an exercise sheet lists them: `A1=(2, 10), A2=(2, 5)`, `A1(2,10)` or `(2, 10), (2, 5)`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from visualizer.core.errors import InputError
from visualizer.core.limits import check_size
from visualizer.core.messages import Message
from visualizer.data.tables.cells import Cell, format_cell, is_number, quote_cell
from visualizer.data.tables.grid import MAX_WIDTH, Grid, Row, make_row_grid
from visualizer.data.tables.results import ImportNote
from visualizer.data.tables.source import EncodedText

SAMPLE_SIZE = 20_000
MAX_NAME_LENGTH = 60

_CONTENT = r"([^(){}\[\]（）]{1,100000})"
_BRACKETS = re.compile(rf"\({_CONTENT}\)|\[{_CONTENT}\]|\{{{_CONTENT}\}}|（{_CONTENT}）")
_NAME = re.compile(r"(?<![\w'′.])(\w[\w'′]*)( ?[=:] ?|[ \t]*|[,;]\"?)$")
_CONJUNCTIONS = frozenset({"and", "or", "et", "und", "y", "e", "array"})
_TWO_NUMBERS = re.compile(r"(?<!\w)\d[\d.]{0,30}(?:\s?[,;]\s?|[ \t]+)[-−]?\d[\d.]*|\([-−]?\d[\d.]*[,;]")
_COMMENT = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_NUMBER = r"[-−]?\d[\d.]{0,30}"
_TABLE_CELL = re.compile(rf'[,;\t|\n] ?"?{_NUMBER}(?="? ?(?:[,;\t|\n]|$))|(?<!\S){_NUMBER} +{_NUMBER}(?!\S)')
_GROUPED_NEGATIVE = re.compile(r'[";\t|][^\w\s]? ?\([^\w\s-]?\d{1,3}(?:,\d{3})+(?:\.\d+)?\)')
_FRACTION = re.compile(r"([-+−]?) ?(\d{1,15}(?:\.\d{1,15})?) ?[/⁄] ?([1-9]\d{0,15})")

CENTROID_TERMS = (
    r"centro[iï]de?s?|(?:bary)?cent(?:re|er)s?(?: points?)?|centros|zentr(?:um|en)|центр\w*"
    r"|(?:초기 ?)?중심점?|(?:initial|starting) (?:means?|points|prototypes?|medoids?)|seeds|seed points"
)
_CENTROID = rf"(?:\b(?:{CENTROID_TERMS})(?![a-z])|(?<!\w)(?:[μµ]|mu)_?[\d₀-₉])"
_SUBJECT = re.compile(
    rf"({_CENTROID})|[.?!]\s|\n\s*\n|\bcluster(?= the|:?\s*\w*$)|\bof\s*\w*$"
    r"|(?<!are the )(?<!at the )(?<!at )\b(?:points?|data\w*|données|observations|objects|samples)\b",
    re.IGNORECASE,
)
_AS_CENTROIDS = re.compile(
    rf"\s*(?:as|be|comme|als|como) (?:[\w-]+ ){{0,4}}{_CENTROID}|\s*are (?:[\w-]+ ){{0,4}}{_CENTROID}", re.IGNORECASE
)


class _Point(NamedTuple):
    line: int
    name: str
    coordinates: list[Cell]
    before: str
    """The text between the last point and this one's name."""
    end: int


def read_point_list_grid(text: EncodedText, decimal: str | None) -> Grid | None:
    """Return None if `text` lists no points, or is a table that has brackets in its cells."""
    with text.open() as stream:
        start = stream.read(SAMPLE_SIZE)
        sample = _COMMENT.sub("", start)
        points = list(_iter_points(sample, decimal))
        if not points or _is_table(sample, points):
            return None
        content = start + stream.read()
    width = Counter(len(point.coordinates) for point in points).most_common(1)[0][0]
    check_size(max(map(content.count, ")]}）")) - 1, width)  # one pair of brackets may enclose the list
    content = _COMMENT.sub("", content)
    data: list[_Point] = []
    centroids: list[_Point] = []
    if re.search(_CENTROID, sample + content[-SAMPLE_SIZE:], re.IGNORECASE):
        data, centroids = _split_centroids(list(_iter_points(content, decimal)), content)
    if len(data or points) == 1 and len((data or points)[0].coordinates) > 3:  # {1, 2, 4, 8} is points on a line
        return _add_centroids(Grid(_flatten_points(data or points), titles=("",)), _flatten_points(centroids))
    has_names = any(point.name for point in data or points)
    centroid_ends = {point.end for point in centroids} - {point.end for point in data}

    def iter_rows() -> Iterator[Row]:
        for point in _iter_checked_points(content, decimal, width):
            if point.end not in centroid_ends:
                yield Row(point.line, [point.name, *point.coordinates] if has_names else point.coordinates)

    grid = make_row_grid(iter_rows, width, content.count("\n") + 1)
    # In a list, 1.250 is a decimal whatever the separator.
    has_decimal_commas = re.search(r"\d ?; ?[-−]?\d", sample) and not re.search(r"\d\.\d", sample)
    grid = replace(grid, titles=("name",) * has_names + ("",) * width, separator=";" if has_decimal_commas else ",")
    return _add_centroids(grid, [Row(point.line, point.coordinates) for point in centroids])


def _add_centroids(grid: Grid, rows: list[Row]) -> Grid:
    note = ImportNote(Message("The centroids that the text names are not counted as further points."))
    return replace(grid, second_table=rows, notes=(note,)) if rows else grid


def _flatten_points(points: list[_Point]) -> list[Row]:
    return [Row(point.line, [cell]) for point in points for cell in point.coordinates]


def _split_centroids(points: list[_Point], text: str) -> tuple[list[_Point], list[_Point]]:
    """Separate the data from the centroids, by the subject of the words before or after each point."""
    is_centroid: list[bool] = []
    run_start, state = 0, False
    for index, point in enumerate(points):
        has_prose = not _CONJUNCTIONS.issuperset(re.findall(r"[^\W\d]+", point.before))
        if has_prose:
            run_start = index
        # Among North(0, 5) and South(0, -5), Center(0, 0) is a name.
        for subject in _SUBJECT.finditer(point.before + (point.name if has_prose or not point.name.isalpha() else "")):
            state = bool(subject[1]) and not _AS_CENTROIDS.match(point.before)
        is_centroid.append(state)
        if _AS_CENTROIDS.match(text, point.end):
            is_centroid[run_start:] = [True] * (index + 1 - run_start)
    if all(is_centroid) and len({point.line for point in points}) < len(points):
        # No word introduces the data, so the centroids end with their line, unless each point has a line of its own.
        is_centroid = [point.line == points[0].line for point in points]
    data = [point for point, flag in zip(points, is_centroid, strict=True) if not flag]
    centroids = [point for point, flag in zip(points, is_centroid, strict=True) if flag]
    if data and centroids:
        return data, centroids
    return points, list(_find_named_centroids(points, text))


def _find_named_centroids(points: Iterable[_Point], text: str) -> Iterator[_Point]:
    """Yield the points named in a sentence such as "The initial centres are A1 and A4."."""
    by_name = {point.name: point for point in points}
    for sentence in re.split(r"[.?!]\s|\n|[)\]]", text):
        if re.search(_CENTROID, sentence, re.IGNORECASE) and not re.search(r"[(\[]", sentence):
            yield from (by_name[word] for word in re.findall(r"\w[\w'′]*", sentence) if word in by_name)


def _is_table(sample: str, points: list[_Point]) -> bool:
    gaps = [*(point.before for point in points), sample[points[-1].end :]]
    cell_count = sum(len(_TABLE_CELL.findall(text)) for text in gaps)
    are_negatives = len(_GROUPED_NEGATIVE.findall(sample)) == len(points)
    return 2 * cell_count >= len(points) + 2 or (are_negatives and bool(_TABLE_CELL.search(_BRACKETS.sub("", sample))))


def _iter_checked_points(text: str, decimal: str | None, width: int) -> Iterator[_Point]:
    """A point with a bracket or a coordinate missing is refused, as skipping it would change the answer."""

    def check_no_numbers(between: str) -> None:
        if match := _TWO_NUMBERS.search(between):
            raise InputError(Message("{text} is not between brackets. Add them.", text=quote_cell(match[0])))

    end = 0
    for point in _iter_points(text, decimal):
        check_no_numbers(point.before if end else point.before[-MAX_NAME_LENGTH:].rpartition("\n")[2])
        if len(point.coordinates) != width:
            raise InputError(
                Message(
                    "The point {point} on line {line} has another number of coordinates than the others ({width}).",
                    point=quote_cell(f"({', '.join(map(format_cell, point.coordinates))})"),
                    line=point.line,
                    width=width,
                )
            )
        end = point.end
        yield point
    check_no_numbers(text[end:].partition("\n")[0])


def _iter_points(text: str, decimal: str | None) -> Iterator[_Point]:
    line, end = 1, 0
    for brackets in _BRACKETS.finditer(text):
        inside = brackets[brackets.lastindex or 0]
        cells = _split_coordinates(inside.strip(), decimal)
        if len(cells) > 1 and 2 * sum(map(is_number, cells)) >= len(cells):
            before = text[end : brackets.start()]
            name, remainder = _split_name(before, is_first=end == 0)
            line += before.count("\n")
            end = brackets.end()
            yield _Point(line, name, cells, remainder, end)
            line += inside.count("\n")


def _split_coordinates(inside: str, decimal: str | None) -> list[Cell]:
    """With decimal commas, the coordinates have another separator: (1,5; 2), (1,5 | 2) or (1,5, 2)."""
    commas_are_decimal = decimal == "," or (decimal is None and "." not in inside)
    separators = [";", r"\|", *([r",\s", r"(?<=\d)\s+(?=[-−]?\d)"] if commas_are_decimal else []), ","]
    for separator in (*separators, "/", r"(?<=[\d.])\s+(?=[-−]?\d)"):
        if len(cells := re.split(separator, inside, maxsplit=MAX_WIDTH)) > 1:
            return [_read_fraction(cell.strip()) for cell in cells]
    return [inside]


def _read_fraction(text: str) -> Cell:
    """Return the value of `1/2` or `½`, and any other text unchanged."""
    is_glyph = not text.isascii() and len(text.lstrip("-−")) == 1
    if fraction := _FRACTION.fullmatch(unicodedata.normalize("NFKC", text) if is_glyph else text):
        return float(fraction[1].replace("−", "-") + fraction[2]) / int(fraction[3])
    return text


def _split_name(before: str, is_first: bool) -> tuple[str, str]:
    """Return the name that ends `before`, and the remainder. In "the points (1, 2) and (3, 4)" there are no names."""
    match = _NAME.search(before, max(len(before) - MAX_NAME_LENGTH, 0))
    if match is None:
        return "", before
    (name, link), remainder = match.groups(), before[: match.start()]
    prefix = remainder.rstrip(" \t-•*")
    starts_line = prefix.endswith("\n") or (is_first and not prefix)
    is_word = name.isalpha() and len(name) > 1 and not name.isupper()
    if name.casefold().endswith(("s", "data")) and _SUBJECT.fullmatch(name):  # "Points:" or "Centroids:"
        return "", before
    if "=" in link or (starts_line and name not in _CONJUNCTIONS):
        return name, remainder
    is_prose = name in _CONJUNCTIONS or name.isdecimal() or (is_word and link) or link.startswith((",", ";"))
    return ("", before) if is_prose else (name, remainder)
