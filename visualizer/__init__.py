"""Clustering and PCA, one step at a time."""

import os
import warnings
from pathlib import Path
from typing import Any

from visualizer.core.errors import DisplayError, InputError, InputWarning
from visualizer.core.messages import Message
lazy from visualizer.document.loading import LoadRequest, LoadResult
lazy from visualizer.export.trace_result import TraceResult
lazy from visualizer.gui.launch import launch_window
lazy from visualizer.teaching.lessons.catalog import is_lesson_path, load_requested_lesson

__all__ = ["DisplayError", "InputError", "InputWarning", "show", "trace"]


def trace(X: object = None, algorithm: str | None = None, **options: Any) -> TraceResult:
    """Compute every step, with no window. The result has `summary()`, `explain(step)` and `export(path)`.

    As the result of a notebook's cell, it is shown as an interactive page.
    `X` is an array, a list of rows, a DataFrame or a file's path. `algorithm` is "dbscan" unless given.
    The options are those of the command line, with underscores: `--left.min-samples` is `left__min_samples`.
    Bad input raises `InputError`. Left-out rows, guessed columns and dropped parameters give an `InputWarning`.
    """
    request = _create_request(X, algorithm, options)
    if is_lesson_path(request.source) or {"lesson", "practice"} & set(request.parameters):
        raise InputError(Message("Lessons and practice need the window. Use visualizer.show."))
    return TraceResult.from_load_result(_load_request(request), request.step)


def show(
    X: object = None,
    algorithm: str | None = None,
    *,
    present: bool = False,
    practice: bool = False,
    lesson: str | int | os.PathLike[str] | None = None,
    **options: Any,
) -> None:
    """Open the window, with the same arguments as `trace`.

    `lesson` is a bundled lesson's name or number, or a lesson file's path, and takes no points or parameters.
    It returns when the window closes, or at once where Qt's event loop already runs, as after `%gui qt`.
    With no display it raises `DisplayError`.
    """
    request = _create_request(X, algorithm, options)
    loaded_lesson = load_requested_lesson(request, lesson, practice)
    result = _load_request(LoadRequest() if loaded_lesson else request)
    launch_window(result, present, practice, loaded_lesson)


def _load_request(request: LoadRequest) -> LoadResult:
    result = request.load_document()
    for diagnostic in result.warnings:
        warnings.warn(str(diagnostic), InputWarning, stacklevel=3)  # the caller of `trace` or `show`
    return result


def _create_request(X: object, algorithm: str | None, options: dict[str, Any]) -> LoadRequest:
    source = Path(X) if isinstance(X, str | os.PathLike) else X
    return LoadRequest.from_options({**options, "source": source, "algorithm": algorithm})
