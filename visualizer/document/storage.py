"""Read and write `.steps` files. `schema` defines their content."""

import hashlib
import json
import math
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from visualizer.algorithms.registry import ALGORITHMS
from visualizer.core.arrays import Floats
from visualizer.core.atomic_write import DIGEST_ALGORITHM, compute_file_digest, replace_atomically
from visualizer.core.errors import InputError
from visualizer.core.input_kind import InputKind
from visualizer.core.limits import check_size
from visualizer.core.messages import Message
from visualizer.core.point_set import NO_CLASS, IdentifierColumn, KnownClasses, PointSet
from visualizer.core.progress import Progress, ignore_progress
from visualizer.data.tables.matrices import find_negative_eigenvalue
from visualizer.document import schema
from visualizer.document.document import END_POSITION, Document
from visualizer.document.modes import normalize_decimal_mark
from visualizer.document.run_config import RunConfig
from visualizer.model.algorithm import Algorithm
from visualizer.model.frame import Embedding, View
from visualizer.model.parameters import Effect, ParameterValues
from visualizer.model.scene import Box
from visualizer.model.selection import Selection

DOCUMENT_SUFFIX = ".steps"
APP_ID = "cluster-steps"
FORMAT_VERSION = 2
MAX_DOCUMENT_BYTES = 800_000_000
"""Above the limit on tables, so that the largest permitted point set opens after it is saved."""
VALUES_PER_CHUNK, BYTES_PER_CHUNK = 20_000, 400_000
"""msgspec holds the GIL during a call, so long lists are encoded and decoded in chunks."""
VALUES_PLACEHOLDER = b"\0"
"""Marks where a column's values are inserted. JSON never contains this byte."""


def save_document(
    document: Document, path: Path, progress: Progress = ignore_progress, expected_digest: str | None = None
) -> str | None:
    """Return the digest of the written file. `expected_digest` is passed to `replace_atomically`."""
    with replace_atomically(path, expected_digest) as temporary_path:
        with temporary_path.open("wb") as file:
            file.writelines(encode_document(document, progress))
        return compute_file_digest(temporary_path)


def encode_document(document: Document, progress: Progress = ignore_progress) -> Iterator[bytes]:
    """Yield the content of the document's file, in chunks."""
    saved = schema.SavedDocument(
        app=APP_ID,
        format=FORMAT_VERSION,
        runs=[_serialize_run(run) for run in document.runs],
        step="end" if document.position == END_POSITION else math.ceil(document.position),
        view=_serialize_view(document),
        points=_serialize_points(document.points),
    )
    # The hook converts NumPy scalars. Sorted dict keys make the content independent of the option order.
    content = msgspec.json.encode(saved, enc_hook=lambda number: number.tolist(), order="deterministic")
    prefix, *suffixes = content.split(VALUES_PLACEHOLDER)
    yield prefix
    matrix = () if document.points.distance_matrix is None else document.points.distance_matrix
    lists = *document.points.values.T, *(row[:index] for index, row in enumerate(matrix))
    for index, (values, suffix) in enumerate(zip(lists, suffixes, strict=True)):
        progress(index / len(suffixes))
        yield b"["
        for start in range(0, len(values), VALUES_PER_CHUNK):
            yield b"," * bool(start) + msgspec.json.encode(values[start : start + VALUES_PER_CHUNK].tolist())[1:-1]
        yield b"]" + suffix
    progress(1)


def _serialize_run(run: RunConfig) -> schema.SavedRun:
    # The defaults are written too, so that the result stays the same if a later version changes them.
    unset = (p for p in run.algorithm.parameters if p.effect is Effect.RUN and p.name not in run.parameters)
    defaults = {parameter.name: parameter.default for parameter in unset if parameter.default is not None}
    return schema.SavedRun(run.algorithm.name, dict(run.user_parameters), {**defaults, **run.suggested_parameters})


def _serialize_view(document: Document) -> schema.SavedView:
    view, box = document.view, document.camera
    merged = {**view.right_options, **view.options}
    can_merge = all(
        _select_view_options(run.algorithm, merged) == view.get_options(side) for side, run in enumerate(document.runs)
    )
    return schema.SavedView(
        view.columns,
        view.shows_components,
        view.orbit,
        view.colors_by_class,
        tuple(view.selection),
        view.shows_explanation,
        merged if can_merge else dict(view.options),
        (box.left, box.bottom, box.right, box.top) if box else None,
        [schema.SavedEmbedding(e.digest, e.coordinates.tolist()) for e in view.embeddings or ()] or None,
        msgspec.UNSET if can_merge else dict(view.right_options),
    )


def _select_view_options(algorithm: Algorithm, options: ParameterValues) -> dict[str, Any]:
    return {p.name: options[p.name] for p in algorithm.parameters if p.effect is not Effect.RUN and p.name in options}


def _serialize_points(points: PointSet) -> schema.SavedPoints:
    classes, identifiers = points.classes, points.identifiers
    return schema.SavedPoints(
        title=points.title.encode(errors="replace").decode(),  # a file name need not be valid Unicode
        rows_left_out=points.rows_left_out,
        columns=[schema.SavedColumn(name, msgspec.Raw(VALUES_PLACEHOLDER)) for name in points.columns],
        names=points.names,
        classes=schema.SavedClasses(classes.title, classes.names, classes.codes.tolist()) if classes else None,
        lines=None if points.line_numbers is None else points.line_numbers.tolist(),
        row_numbers=None if points.row_numbers is None else points.row_numbers.tolist(),
        max_row_number=points.max_row_number,
        identifiers=schema.SavedIdentifiers(identifiers.title, identifiers.values) if identifiers else None,
        label_columns=tuple(schema.SavedClasses(c.title, c.names, c.codes.tolist()) for c in points.label_columns),
        input_kind=points.input_kind,
        distances=None if points.distance_matrix is None else [msgspec.Raw(VALUES_PLACEHOLDER)] * len(points),
    )


def read_document(path: Path, progress: Progress = ignore_progress) -> Document:
    return _decode_document(_read_content(path), path.name, progress)


def open_demo_with_digest(path: Path, progress: Progress = ignore_progress) -> tuple[Document, str]:
    """Also return the digest of the bytes that were decoded, for `expected_digest` in `save_document`."""
    content = _read_content(path)
    return _decode_document(content, path.name, progress), hashlib.new(DIGEST_ALGORITHM, content).hexdigest()


def _read_content(path: Path) -> bytes:
    name = path.name
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(Message("“{name}” is not an ordinary file. Choose a saved demo.", name=name))
        if status.st_size > MAX_DOCUMENT_BYTES:
            limit = MAX_DOCUMENT_BYTES // 10**6
            raise InputError(Message("“{name}” is larger than the limit of {mb} MB for a demo.", name=name, mb=limit))
        content = path.read_bytes()
    except OSError as error:
        raise InputError(
            Message("“{name}” could not be read: {reason}. Check its path.", name=name, reason=error.strerror)
        ) from None
    if not content:
        raise InputError(Message("“{name}” is empty. Open another copy of it.", name=name))
    return content


def _decode_document(content: bytes, name: str, progress: Progress) -> Document:
    if (encoding := json.detect_encoding(content)) != "utf-8":  # an editor may have saved it again
        content = content.decode(encoding, errors="replace").encode()
    try:
        saved = msgspec.json.decode(content, type=schema.SavedDocument)
    except (ValueError, RecursionError) as error:
        _check_header(_decode_header(content), name)  # another app's file, or a later format, is not corrupt
        raise _create_corruption_error(name, error) from None
    _check_header(saved, name)
    try:
        _check_field("format", saved.format >= 1)
        if saved.format == 1:  # it numbers the points used from 1, in `start` and `first_point` too
            saved.points.row_numbers, saved.points.max_row_number, saved.points.identifiers = None, 0, None
            saved.points.input_kind, saved.points.distances = InputKind.POINTS, None
        points, runs = _deserialize_points(saved.points, progress), tuple(map(_deserialize_run, saved.runs))
        camera = saved.view.camera and Box(*saved.view.camera)
        _check_field("view.camera", not camera or min(camera.width, camera.height) > 0)
        position = END_POSITION if saved.step == "end" else saved.step
        return Document(points, runs, _deserialize_view(saved.view, points, runs), position, camera)
    except (ValueError, RecursionError) as error:
        raise _create_corruption_error(name, error) from None


def _decode_header(content: bytes) -> schema.FileHeader:
    try:
        return msgspec.json.decode(content, type=schema.FileHeader)
    except ValueError, RecursionError:
        is_truncated_document = APP_ID.encode() in content[:100]
        return schema.FileHeader(APP_ID if is_truncated_document else "")


def _check_header(header: schema.FileHeader, name: str) -> None:
    if header.app != APP_ID:
        raise InputError(
            Message("“{name}” is not a Cluster Steps demo. If it is a table, end its name with .csv.", name=name)
        )
    if (version := header.format) > FORMAT_VERSION:
        raise InputError(
            Message("“{name}” was saved by a newer Cluster Steps (format {n}). Update the app.", name=name, n=version)
        )


def _create_corruption_error(name: str, error: Exception) -> InputError:
    reason = error.diagnostic.message if isinstance(error, InputError) else str(error)
    return InputError(Message("“{name}” is damaged. Open another copy of it. ({reason})", name=name, reason=reason))


def _check_field(key: str, is_valid: bool) -> None:
    if not is_valid:
        raise InputError(Message("The value of “{key}” is not valid.", key=key))


def _deserialize_points(saved: schema.SavedPoints, progress: Progress) -> PointSet:
    check_size(max(bytes(column.values).count(b",") for column in saved.columns) + 1, len(saved.columns))
    columns: list[Floats] = []
    for column in saved.columns:
        progress(len(columns) / len(saved.columns))
        chunks = (msgspec.json.decode(chunk, type=list[float]) for chunk in _split_json_list(bytes(column.values)))
        columns.append(np.concatenate([np.array(chunk, dtype=np.float64) for chunk in chunks]))
    classes, identifiers = saved.classes, saved.identifiers
    lines, row_numbers = (None if v is None else np.array(v, np.intp) for v in (saved.lines, saved.row_numbers))
    codes, identifier_values = classes.codes if classes else None, identifiers.values if identifiers else None
    lists = *columns, saved.names or None, lines, row_numbers, codes, identifier_values
    lists += tuple(column.codes for column in saved.label_columns)
    if len({len(values) for values in lists if values is not None}) > 1:
        raise InputError(Message("The lists in “points” differ in length."))
    _check_field("points.row_numbers", row_numbers is None or bool((np.diff(row_numbers) > 0).all()))
    values = np.column_stack(columns)
    if saved.input_kind is InputKind.COVARIANCE:
        _check_field("points.columns", np.array_equal(values, values.T) and find_negative_eigenvalue(values) is None)
    elif saved.input_kind is InputKind.SINGULAR_VALUES:
        _check_field("points.columns", len(columns) == 1 and not (values < 0).any())
    return PointSet(
        values,
        tuple(column.name for column in saved.columns),
        saved.names or None,
        _deserialize_labels("points.classes.codes", classes) if classes else None,
        saved.title,
        saved.rows_left_out,
        lines,
        row_numbers,
        saved.max_row_number,
        IdentifierColumn(identifiers.title, identifiers.values) if identifiers else None,
        label_columns=tuple(_deserialize_labels("points.label_columns", column) for column in saved.label_columns),
        input_kind=saved.input_kind,
        distance_matrix=_deserialize_distances(saved, len(columns[0]), progress),
    )


def _deserialize_labels(key: str, saved: schema.SavedClasses) -> KnownClasses:
    _check_field(key, max(saved.codes, default=NO_CLASS) < len(saved.names))
    return KnownClasses(saved.title, saved.names, np.array(saved.codes, np.intp))


def _deserialize_distances(saved: schema.SavedPoints, point_count: int, progress: Progress) -> Floats | None:
    _check_field("points.input_kind", (saved.input_kind is InputKind.DISTANCES) == (saved.distances is not None))
    if saved.distances is None:
        return None
    _check_field("points.distances", len(saved.distances) == point_count and len(saved.columns) == 2)
    matrix = np.zeros((point_count, point_count))
    for index, encoded in enumerate(saved.distances):
        progress(index / point_count)
        row = msgspec.json.decode(encoded, type=list[schema.Distance])
        _check_field("points.distances", len(row) == index)
        matrix[index, :index] = row
    return matrix + matrix.T


def _split_json_list(json_list: bytes) -> Iterator[bytes]:
    """Split a JSON list of numbers into JSON lists of about `BYTES_PER_CHUNK` bytes."""
    prefix, start = b"", 0
    while (comma := json_list.find(b",", start + BYTES_PER_CHUNK)) >= 0:
        yield prefix + json_list[start:comma] + b"]"
        prefix, start = b"[", comma + 1
    yield prefix + json_list[start:]


def _parse_values(algorithm: Algorithm, values: ParameterValues) -> ParameterValues:
    normalized = {name: normalize_decimal_mark(algorithm, name, v) for name, v in values.items() if v is not None}
    return algorithm.validate_parameters(normalized)


def _deserialize_run(saved: schema.SavedRun) -> RunConfig:
    if (algorithm := ALGORITHMS.get(saved.algorithm)) is None:
        raise InputError(Message("There is no algorithm “{name}”.", name=saved.algorithm[:40]))
    return RunConfig(algorithm, _parse_values(algorithm, saved.chosen), _parse_values(algorithm, saved.suggested))


def _deserialize_view(saved: schema.SavedView, points: PointSet, runs: Sequence[RunConfig]) -> View:
    side_options = saved.options, saved.options if saved.right_options is msgspec.UNSET else saved.right_options
    # A file may keep the options of an algorithm that was replaced on one side. Those are ignored.
    known_names = {p.name for a in ALGORITHMS.values() for p in a.parameters if p.effect is not Effect.RUN}
    _check_field("view.options", known_names.issuperset(side_options[0] | side_options[1]))
    _check_field("view.columns", max(saved.columns) < max(len(points.columns), 2))
    _check_field("view.selection", max(saved.selection, default=-1) < len(points))
    pairs = zip((run.algorithm for run in runs), side_options, strict=False)
    return View(
        columns=saved.columns,
        shows_components=saved.on_components,
        orbit=saved.orbit,
        colors_by_class=saved.by_class,
        selection=Selection(saved.selection),
        shows_explanation=saved.asking_why,
        embeddings=tuple(Embedding(e.digest, np.array(e.coordinates)) for e in saved.embeddings or ()) or None,
    ).replace_all_options([_parse_values(a, _select_view_options(a, options)) for a, options in pairs])
