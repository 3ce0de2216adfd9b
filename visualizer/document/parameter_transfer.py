"""Transfer a document's parameters to another mode or to a subset of its columns, and report the losses."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from visualizer.core.messages import Message
from visualizer.document.document import END_POSITION, Document
from visualizer.document.modes import get_parameter_names, get_shared_names
from visualizer.document.run_config import RunConfig
from visualizer.model.algorithm import Algorithm
from visualizer.model.frame import View
from visualizer.model.parameters import BooleanParameter, Effect, Parameter, ParameterValues, Section

MAX_VALUE_LENGTH = 40


def replace_algorithms(document: Document, algorithms: Sequence[Algorithm]) -> Document:
    """Return the document for `algorithms`, with every parameter that they share with its runs."""
    runs, options = zip(*(_transfer_run(document, side, a) for side, a in enumerate(algorithms)), strict=True)
    view = replace(document.view, embeddings=None).replace_all_options(options)
    return Document(document.points, runs, view, END_POSITION if document.position == END_POSITION else 0)


def _transfer_run(document: Document, side: int, algorithm: Algorithm) -> tuple[RunConfig, ParameterValues]:
    """Return the run and its view options, each value from the most similar run. On a tie, `side` wins."""
    user_values, suggested, options = dict[str, Any](), dict[str, Any](), dict[str, Any]()
    remaining_names = get_parameter_names(algorithm)
    shared_names = [get_shared_names(run.algorithm, algorithm) for run in document.runs]
    ranks = [(run.algorithm is algorithm, len(shared_names[i]), i == side) for i, run in enumerate(document.runs)]
    for index in sorted(range(len(ranks)), key=ranks.__getitem__, reverse=True):
        source, names = document.runs[index], shared_names[index] & remaining_names
        remaining_names -= names
        user_values |= _select_values(source.user_parameters, names)
        suggested |= _get_implied_values(source, names, len(document.points.columns))
        suggested |= _select_values(source.suggested_parameters, names)
        options |= _select_values(document.view.get_options(index), names)
    return RunConfig(algorithm, user_values, suggested), options


def _select_values(values: ParameterValues, names: Collection[str]) -> ParameterValues:
    return {name: value for name, value in values.items() if name in names}


def _get_implied_values(run: RunConfig, names: Collection[str], column_count: int) -> ParameterValues:
    """Return the values among `names` that follow from parameters outside `names`, as k does from start."""
    transferred = _select_values(run.parameters, names)
    return {
        parameter.name: value
        for parameter in run.algorithm.parameters
        if parameter.name in names and parameter.name not in transferred
        if (value := parameter.predict_value(run.parameters, column_count))
        != parameter.predict_value(transferred, column_count)
    }


def select_columns(document: Document, column_indices: Sequence[int]) -> Document:
    """Return the document on these columns, with each parameter passed through its `Parameter.project`."""

    def project_values(run: RunConfig, values: ParameterValues) -> ParameterValues:
        projected = {
            name: run.algorithm.get_parameter(name).project(value, run.parameters, document.points, column_indices)
            for name, value in values.items()
        }
        return {name: value for name, value in projected.items() if value is not None}

    points, view = document.points.select_columns(column_indices), document.view
    runs = tuple(
        RunConfig(r.algorithm, project_values(r, r.user_parameters), project_values(r, r.suggested_parameters))
        for r in document.runs
    )
    view = replace(
        View.from_points(points),
        colors_by_class=view.colors_by_class,
        selection=view.selection,
        shows_explanation=view.shows_explanation,
    ).replace_all_options([project_values(run, view.get_options(side)) for side, run in enumerate(document.runs)])
    return Document(points, runs, view, document.position)


def list_dropped_values(before: Document, after: Document, overridden: Collection[str]) -> list[str]:
    """Format the non-default values of `before` that `after` lacks, except those named in `overridden`."""
    remaining = [item for side in range(len(after.runs)) for item in _iter_values(after, side)]
    dropped = (
        _format_value(parameter, value)
        for side in range(len(before.runs))
        for parameter, value in _iter_values(before, side)
        if parameter.name not in overridden
        and not any(parameter.is_equivalent(other) and value == other_value for other, other_value in remaining)
    )
    return list(dict.fromkeys(dropped))


def describe_projected_values(before: Document, after: Document, overridden: Collection[str]) -> Iterator[Message]:
    """Yield a message for each value that `select_columns` changed or dropped, unless it is in `overridden`."""
    is_reordering = len(before.points.columns) == len(after.points.columns)
    for side, run in enumerate(after.runs):
        new_values = {**after.view.get_options(side), **run.parameters}
        for parameter, value in _iter_values(before, side):
            new_value = new_values.get(parameter.name)
            if parameter.name in overridden or new_value == value:
                continue
            old = _format_value(parameter, value)
            if new_value is None:
                yield Message("The parameter {old} does not apply to the chosen columns, so it is not used.", old=old)
            elif not is_reordering:
                new = _format_value(parameter, new_value)
                yield Message("The parameter {old} was projected on the chosen columns: {new}.", old=old, new=new)


def _iter_values(document: Document, side: int) -> Iterator[tuple[Parameter, Any]]:
    """Yield each parameter of the run at `side` that has a value other than its default, with that value."""
    values = {**document.view.get_options(side), **document.runs[side].parameters}
    for parameter in document.runs[side].algorithm.parameters:
        is_transient = parameter.effect is Effect.STEP and parameter.section is Section.HIDDEN
        if not is_transient and values.get(parameter.name) not in (None, parameter.default):
            yield parameter, values[parameter.name]


def _format_value(parameter: Parameter, value: Any) -> str:
    name = parameter.name if parameter.on_command_line else f"“{parameter.label}”"
    if isinstance(parameter, BooleanParameter):
        return name
    text = parameter.format_value(value)
    return f"{name} = {text[:MAX_VALUE_LENGTH]}{'…' * (len(text) > MAX_VALUE_LENGTH)}"
