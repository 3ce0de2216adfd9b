"""CSV, TSV, Markdown and space-aligned text."""

import io
import re
from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, TextIO

import numpy as np
lazy import pandas as pd

from visualizer.core.errors import InputError
from visualizer.data.tables.cells import COMMENT_MARKS, MAX_EXACT_INTEGER
from visualizer.data.tables.dialects import GAPS, LABEL, SPACES, Dialect, detect_separator
from visualizer.data.tables.grid import TOO_WIDE, Block, Cells, Grid, Layout, iter_batches
from visualizer.data.tables.source import EncodedText

HEAD_ROWS = 220
HEAD_SIZE = 300_000
SAMPLE_LINE_COUNT = 20
CHUNK_SIZE = 2_000_000
CHUNK_SIZE_PER_COLUMN = 10_000
"""pandas has a cost for each column of each chunk, so a wide table has larger chunks."""
MAX_LINE_LENGTH = 1_000_000
MAX_CELL_LINE_COUNT = 100

_DECLARED_SEPARATOR = re.compile(r'(?i)"?sep=([^"\w\n])"?[,;\t ]*\n')


@dataclass(frozen=True)
class _Chunk:
    """Whole lines, as text and as UTF-8."""

    text: str
    data: bytes
    first_line: int
    line_count: int
    fraction_read: float


def read_delimited_grid(text: EncodedText, decimal: str | None) -> Grid:
    head = next(_iter_chunks(text)).text
    if declared := _DECLARED_SEPARATOR.match(head):
        return make_text_grid(text, Dialect(declared[1]), skipped_line_count=1)
    lines = head.split("\n")
    del lines[SAMPLE_LINE_COUNT:-SAMPLE_LINE_COUNT]  # the last lines count too, as comments may fill the first
    has_labels = {LABEL.match(line) is not None for line in lines if line.strip() and "(" not in line} == {True}
    sample = "\n".join(lines)
    separator, notes = detect_separator(LABEL.sub("", sample) if has_labels else sample, decimal)
    return replace(make_text_grid(text, Dialect(separator, has_labels=has_labels)), notes=notes)


def make_text_grid(text: EncodedText, dialect: Dialect, skipped_line_count: int = 0) -> Grid:
    def read_tail(layout: Layout) -> Iterator[Block]:
        for chunk in islice(_iter_chunks(text, skipped_line_count, layout.width), 1, None):
            if block := _read_regular_chunk(chunk, dialect, layout):
                yield block
            else:
                for rows in iter_batches(dialect.iter_rows(chunk.text, chunk.first_line), layout.width):
                    yield layout.make_block(rows, chunk.fraction_read)

    head = next(_iter_chunks(text, skipped_line_count))
    return Grid(list(dialect.iter_rows(head.text, head.first_line)), read_tail, dialect.separator)


def _iter_chunks(source: EncodedText, skipped_line_count: int = 0, width: int = 0) -> Iterator[_Chunk]:
    """Yield a small first chunk, which may be empty, then large ones. None ends inside a quoted cell."""
    with source.open() as stream:
        lines = _iter_lines(stream)
        first_line = 1 + sum(1 for _ in islice(lines, skipped_line_count))
        text = _read_head(lines)
        while True:
            for line in islice(lines, MAX_CELL_LINE_COUNT if '"' in text and text.count('"') % 2 else 0):
                text += line
                if line.count('"') % 2:
                    break
            data = text.encode()
            count = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
            yield _Chunk(text, data, first_line, count + (not text.endswith("\n")), source.get_fraction_read(stream))
            first_line += count
            if not (text := stream.read(CHUNK_SIZE + CHUNK_SIZE_PER_COLUMN * width) + next(lines, "")):
                return


def _iter_lines(stream: TextIO) -> Iterator[str]:
    while line := stream.readline(MAX_LINE_LENGTH):
        if len(line) == MAX_LINE_LENGTH:
            raise InputError(TOO_WIDE)
        yield line


def _read_head(lines: Iterator[str]) -> str:
    head, row_count, size = [], 0, 0
    for line in lines:
        head.append(line)
        row_count += line.lstrip(" \t,;")[:1] not in "#%\n"
        size += len(line)
        if row_count >= HEAD_ROWS or size >= (HEAD_SIZE if row_count > 10 else CHUNK_SIZE):
            break
    return "".join(head)


def _read_regular_chunk(chunk: _Chunk, dialect: Dialect, layout: Layout) -> Block | None:
    """Split `chunk` with pandas, which is ten times as fast. Return None unless every line is simply one row."""
    text, separator = chunk.text, dialect.separator
    has_comment = any(mark[0] in text and re.search(f"(?m)^[ \t]*{mark}| # ", text) for mark in COMMENT_MARKS)
    has_terminator = any(character in text for character in "\0\ufeff\x1a")  # pandas would truncate the cell
    if dialect != Dialect(separator) or separator in (GAPS, "|") or has_comment or has_terminator:
        return None
    text_columns = {index for index in range(layout.width) if layout.units[index] or not layout.numeric[index]}
    keys = layout.key_columns - text_columns
    try:
        # Identifiers are far faster as integers, which keep their text unless it is padded or too long.
        frame = (
            None if keys and _has_padded_number(chunk, separator) else _read_csv(chunk, separator, layout, text_columns)
        )
        if frame is None or not all(
            frame[key].dtype.kind == "i" and frame[key].abs().max() < MAX_EXACT_INTEGER for key in keys
        ):
            frame = _read_csv(chunk, separator, layout, text_columns := text_columns | keys)
    except ValueError, OverflowError, KeyError:
        return None
    if len(frame) != chunk.line_count or frame.shape[1] < layout.width:
        return None
    # pandas leaves the spaces around text, and stripping a million cells is worth avoiding.
    has_spaces = not text.isascii() or any(space in text for space in ' "\t'.replace(separator, ""))
    columns: list[Cells] = []
    for index, (_, column) in enumerate(frame.items()):
        if column.dtype.kind in "if":
            columns.append(column.to_numpy(np.float64))
        elif index in text_columns or isinstance(column.dtype, pd.StringDtype):
            cells = (column if index in text_columns else column.fillna("")).tolist()
            columns.append(list(map(str.strip, cells)) if has_spaces else cells)
        else:
            return None
    return _drop_blank_rows(chunk, dialect, layout, columns)


def _read_csv(chunk: _Chunk, separator: str, layout: Layout, text_columns: Set[int]) -> pd.DataFrame:
    missing: dict[Any, list[str]] = {i: ["", "NA", "NaN"] for i in range(layout.width) if i not in text_columns}
    return pd.read_csv(
        io.BytesIO(chunk.data),
        sep=r"\s+" if separator == SPACES else separator,
        header=None,
        decimal=layout.decimal,
        dtype=dict.fromkeys(text_columns, object),
        na_values=missing,  # other missing values arrive as text
        keep_default_na=False,
        skipinitialspace=" " in chunk.text,
        skip_blank_lines=False,
        low_memory=False,
        engine="c",
    )


def _has_padded_number(chunk: _Chunk, separator: str) -> bool:
    """Return whether a cell may start like 007 or +7."""
    codes = np.frombuffer(b"\n" + chunk.data + b"\n", np.uint8)
    previous, first, second = codes[:-2], codes[1:-1], codes[2:]
    is_cell_start = (previous <= ord('"')) | (previous == separator.encode()[-1])  # whitespace, or a quotation mark
    return bool(np.any(is_cell_start & ((first == ord("+")) | (first == ord("0")) & (second - ord("0") < 10))))


def _drop_blank_rows(chunk: _Chunk, dialect: Dialect, layout: Layout, columns: list[Cells]) -> Block | None:
    """pandas pads short rows and blank lines alike, so the line of a row with an empty last cell is checked."""
    if any(len(_find_empty_cells(cells)) < chunk.line_count for cells in columns[layout.width :]):
        return None
    rows, columns = np.arange(chunk.line_count), columns[: layout.width]
    padded_rows = set(_find_empty_cells(columns[-1]))
    lines = chunk.text.split("\n") if padded_rows else []
    blank_rows = {row for row in padded_rows if dialect.is_blank(lines[row])}
    if layout.is_space_separated and any(len(lines[row].split()) != layout.width for row in padded_rows - blank_rows):
        return None
    if blank_rows:
        rows = np.delete(rows, list(blank_rows))
        kept = rows.tolist()
        columns = [cells[rows] if isinstance(cells, np.ndarray) else [cells[row] for row in kept] for cells in columns]
    return Block(rows + chunk.first_line, columns, fraction_read=chunk.fraction_read)


def _find_empty_cells(cells: Cells) -> list[int]:
    if isinstance(cells, np.ndarray):
        return [*map(int, np.flatnonzero(np.isnan(cells)))]
    return [row for row, cell in enumerate(cells) if cell == ""] if "" in cells else []
