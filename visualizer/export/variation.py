"""One parameter with several values. A web page holds a run for each, and a slider selects among them."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from visualizer.core.errors import InputError
from visualizer.core.messages import Message, gettext, join_sentences
from visualizer.core.progress import Progress, ignore_progress, scale_progress
from visualizer.document.document import SIDE_NAMES, Document
from visualizer.document.modes import apply_parameters
from visualizer.document.timeline import Timeline
from visualizer.model.parameters import (
    BooleanParameter,
    ChoiceParameter,
    Effect,
    FloatParameter,
    IntegerParameter,
    Parameter,
    Section,
    is_applicable,
)

MIN_VALUE_COUNT, MAX_VALUE_COUNT = 2, 12
SUGGESTED_VALUE_COUNT = 7
BOOLEANS = {"no": False, "yes": True, "false": False, "true": True}


class Variation(NamedTuple):
    key: str
    """A parameter's name, optionally qualified by a side or an algorithm: "eps" or "left.eps"."""
    values: tuple[str, ...]
    """As typed. Only the run's parameter can validate them."""


class Variant(NamedTuple):
    label: str
    document: Document
    timeline: Timeline


def parse_variation(given: object) -> Variation:
    """Parse "eps=0.1,0.2", or {"eps": [0.1, 0.2]}. Semicolons separate values that contain commas."""
    if isinstance(given, Mapping) and len(given) == 1:
        given = next(iter(given.items()))
    match given:
        case (str(key), Iterable() as items) if not isinstance(items, str):
            values = [str(item) for item in items]
        case _:
            key, _, text = str(given).partition("=")
            values = text.split(";" if ";" in text else ",")
    variation = Variation(key.strip().lstrip("-").replace("-", "_"), tuple(value.strip() for value in values))
    if not (variation.key and all(variation.values) and MIN_VALUE_COUNT <= len(values) <= MAX_VALUE_COUNT):
        message = Message(
            "vary must be a parameter and {min} to {max} values, such as eps=0.1,0.2,0.3, not “{value}”.",
            min=MIN_VALUE_COUNT,
            max=MAX_VALUE_COUNT,
            value=str(given)[:60],
        )
        raise InputError(message)
    return variation


def format_variation(variation: Variation) -> str:
    separator = ";" if any("," in value for value in variation.values) else ","
    return f"{variation.key}={separator.join(variation.values)}"


def find_parameter(document: Document, key: str) -> tuple[int, Parameter]:
    """Return the first side that has the parameter `key`, and the parameter."""
    qualifier, _, name = key.rpartition(".")
    for side, run in enumerate(document.runs):
        if qualifier in ("", run.algorithm.name, SIDE_NAMES[side]):
            for parameter in run.algorithm.parameters:
                if parameter.name == name and parameter.on_command_line and is_applicable(name, document.points):
                    return side, parameter
    message = Message(
        "This run has no parameter “{name}” to vary. Choose one of {names}.",
        name=key[:40],
        names=list_variable_keys(document),
    )
    raise InputError(message)


def parse_values(document: Document, variation: Variation) -> list[Any]:
    """Return the validated values, with numbers in ascending order. No run is computed."""
    parameter = find_parameter(document, variation.key)[1]
    is_boolean = isinstance(parameter, BooleanParameter)
    values = [parameter.parse_value(BOOLEANS.get(v.lower(), v) if is_boolean else v) for v in variation.values]
    if repeated := [text for text, value in zip(variation.values, values, strict=True) if values.count(value) > 1]:
        raise InputError(Message("vary repeats the value “{value}”. Give each value once.", value=repeated[0][:40]))
    return sorted(values) if isinstance(parameter, FloatParameter | IntegerParameter) else values


def compute_variants(
    document: Document, timeline: Timeline, variation: Variation, progress: Progress = ignore_progress
) -> tuple[list[Variant], int]:
    """Return a variant for each value, and the index of the one that has, or is nearest to, the value of `timeline`."""
    side, parameter = find_parameter(document, variation.key)
    values, variants = parse_values(document, variation), []
    for index, value in enumerate(values):
        label, varied = _format_label(parameter, value), apply_parameters(document, {variation.key: value})
        try:
            run_progress = scale_progress(progress, index / len(values), (index + 1) / len(values))
            varied_timeline = Timeline.from_document(varied, run_progress)
            for trace in varied_timeline.traces:
                trace.check_finished()
        except InputError as error:
            context = Message("The run with {name} = {value} failed.", name=variation.key, value=label)
            raise InputError(join_sentences(context, error.diagnostic.message)) from None
        variants.append(Variant(label, varied, varied_timeline))
    current = _get_current_value(document, timeline, side, parameter)
    if isinstance(parameter, FloatParameter | IntegerParameter) and current is not None:
        current = min(values, key=lambda value: abs(value - current))
    return variants, values.index(current) if current in values else 0


def list_variable_keys(document: Document) -> list[str]:
    """Return the keys of the parameters for which values can be suggested, the main ones first."""
    sections = {
        parameter.name if len(document.runs) == 1 else f"{SIDE_NAMES[side]}.{parameter.name}": parameter.section
        for side, run in enumerate(document.runs)
        for parameter in run.algorithm.parameters
        if isinstance(parameter, FloatParameter | IntegerParameter | ChoiceParameter | BooleanParameter)
        and parameter.on_command_line
        and parameter.effect is not Effect.STEP
        and is_applicable(parameter.name, document.points)
    }
    return sorted(sections, key=lambda key: sections[key] is not Section.MAIN)


def suggest_variations(document: Document, timeline: Timeline) -> list[Variation]:
    """Return a variation for each parameter that has several sensible values, the main parameters first."""
    variations = (suggest_variation(document, timeline, key) for key in list_variable_keys(document))
    return [variation for variation in variations if len(variation.values) >= MIN_VALUE_COUNT]


def suggest_variation(document: Document, timeline: Timeline, key: str) -> Variation:
    """Return values around the current value of the parameter `key`, which is among them."""
    side, parameter = find_parameter(document, key)
    current = _get_current_value(document, timeline, side, parameter)
    data_range = timeline.traces[side].slider_ranges.get(parameter.name)
    values: Iterable[object]
    match parameter:
        case ChoiceParameter():
            values = list(parameter.options)[:MAX_VALUE_COUNT]
        case BooleanParameter():
            values = ("no", "yes")
        case IntegerParameter():
            values = _suggest_integers(parameter, current, data_range, len(document.points))
        case FloatParameter():
            values = map(parameter.format_value, _suggest_floats(parameter, current, data_range))
        case _:
            values = ()
    return Variation(key, tuple(map(str, values)))


def _suggest_integers(
    parameter: IntegerParameter, current: int | None, data_range: tuple[float, float] | None, point_count: int
) -> list[int]:
    """Return consecutive integers or, around a large value, evenly spaced ones."""
    current = parameter.minimum if current is None else current
    high, stride = parameter.maximum or np.inf, 1
    if slider_range := data_range or parameter.slider_range:
        high, stride = max(min(high, slider_range[1], point_count or high), current), max(current // 5, 1)
    offsets = sorted(range(-SUGGESTED_VALUE_COUNT, SUGGESTED_VALUE_COUNT + 1), key=abs)
    candidates = (current + offset * stride for offset in offsets)
    return sorted([value for value in candidates if parameter.minimum <= value <= high][:SUGGESTED_VALUE_COUNT])


def _suggest_floats(
    parameter: FloatParameter, current: float | None, data_range: tuple[float, float] | None
) -> list[float]:
    """Return values from half to twice `current` or, without a positive one, across the slider's range."""
    if current and 0 < current < np.inf:
        samples = np.delete(current * np.geomspace(0.5, 2, SUGGESTED_VALUE_COUNT), SUGGESTED_VALUE_COUNT // 2)
        values = {current}
    else:
        spacing, values = (*(data_range or parameter.slider_range), SUGGESTED_VALUE_COUNT), set()
        samples = np.geomspace(*spacing) if parameter.positive else np.linspace(*spacing)
    low, high = parameter.bounds or (-np.inf, np.inf)
    values.update(float(f"{sample:.2g}") for sample in samples)
    return sorted(value for value in values if low <= value <= high)


def _get_current_value(document: Document, timeline: Timeline, side: int, parameter: Parameter) -> Any:
    values = {**timeline.traces[side].parameters, **document.view.get_options(side)}
    return values.get(parameter.name, parameter.default)


def _format_label(parameter: Parameter, value: Any) -> str:
    if isinstance(parameter, BooleanParameter):
        return gettext("Yes") if value else gettext("No")
    return str(parameter.options[value]) if isinstance(parameter, ChoiceParameter) else parameter.format_value(value)
