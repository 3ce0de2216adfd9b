"""The points with their results, as a CSV file that spreadsheets and this app both read."""

import codecs
import csv
import io
import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress
from visualizer.data.tables.cells import is_number
from visualizer.data.tables.titles import is_class_title, is_identifier_title
from visualizer.document.document import SIDE_NAMES
from visualizer.export.job import ExportJob, check_finished, write_chunks
from visualizer.model.spreadsheet import escape_formula
from visualizer.model.trace import NOISE, Trace

CELLS_PER_CHUNK = 50_000

CsvColumn = tuple[str, NDArray[Any]]


def write_table(job: ExportJob, path: Path, progress: Progress) -> None:
    write_csv(path, iter_table_chunks(job, progress), job.options.force)


def iter_table_chunks(job: ExportJob, progress: Progress) -> Iterator[str]:
    check_finished(job.timeline)
    points, results = job.timeline.points, _collect_result_columns(job.timeline.traces)
    yield from iter_csv_chunks([*_iter_input_columns(points, [title for title, _ in results]), *results], progress)


def write_csv(path: Path, texts: Iterable[str], force: bool = False) -> None:
    chunks = (text.encode(errors="replace") for text in texts)
    write_chunks(path, itertools.chain([codecs.BOM_UTF8], chunks), force)  # Excel needs the BOM for accents


def iter_csv_chunks(columns: list[CsvColumn], progress: Progress) -> Iterator[str]:
    """Yield the header, and then the rows in chunks of about `CELLS_PER_CHUNK` cells."""
    yield _format_csv_rows([[escape_formula(title) for title, _ in columns]])
    row_count, chunk_size = len(columns[0][1]), max(CELLS_PER_CHUNK // len(columns), 1)
    for start in range(0, row_count, chunk_size):
        progress(start / row_count)
        yield _format_csv_rows(zip(*(cells[start : start + chunk_size].tolist() for _, cells in columns), strict=True))


def _format_csv_rows(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(row for row in rows)  # a generator lets the GIL switch between rows
    return text.getvalue()


def _escape_texts(texts: tuple[str, ...]) -> NDArray[Any]:
    return np.array([escape_formula(text) for text in texts], dtype=object)


def _get_key_columns(points: PointSet) -> list[CsvColumn]:
    """Return the columns that join the results to the source table, under titles that are not coordinates."""
    columns: dict[str, NDArray[Any]] = {}
    if points.line_numbers is not None:
        columns["line no"] = np.where(points.line_numbers, points.line_numbers.astype(object), "")
    if points.row_numbers is not None:
        columns["row no"] = points.row_numbers
    identifiers = points.identifiers
    if identifiers is None or identifiers.title in points.columns:
        return list(columns.items())
    title = identifiers.title
    if not title or not is_identifier_title(title):
        title = f"{title} id".strip()
    if title in columns:
        title = f"source {title}"
    return [(title, _escape_texts(identifiers.values)), *columns.items()]


def _iter_input_columns(points: PointSet, reserved_titles: list[str]) -> Iterator[CsvColumn]:
    yield from _get_key_columns(points)
    if names := points.names if points.distance_matrix is None else points.table_titles:
        yield "name", _escape_texts(names)
    yield from zip(points.table_titles, points.table_values.T, strict=True)
    if classes := points.classes:
        resembles_coordinates = any(map(is_number, classes.names)) and not is_class_title(classes.title)
        is_ambiguous = resembles_coordinates or classes.title.casefold() in ("", *reserved_titles)
        yield ("known class" if is_ambiguous else classes.title, _escape_texts((*classes.names, ""))[classes.codes])


def _collect_result_columns(traces: tuple[Trace, ...]) -> list[CsvColumn]:
    """Side by side, each title has its side as a prefix."""
    if len(traces) == 1:
        return list(_iter_trace_columns(traces[0]))
    return [
        (f"{side} {title}", cells)
        for side, trace in zip(SIDE_NAMES, traces, strict=True)
        for title, cells in _iter_trace_columns(trace)
    ]


def _iter_trace_columns(trace: Trace) -> Iterator[CsvColumn]:
    """Yield the clusters, numbered from 1, and then `Trace.get_point_results`."""
    if trace.labels is not None:
        yield "cluster", np.where(trace.labels == NOISE, "", (trace.labels + 1).astype(object))
    yield from trace.get_point_results().items()
