"""Placeholders in a lesson's text, such as {noise}, are looked up in the page's run. Nothing is evaluated."""

import re
from functools import cached_property
from typing import Any

from visualizer.algorithms.common.scores import compare_with_classes, count_clusters
from visualizer.core.errors import InputError
from visualizer.core.formatting import format_fixed, format_number, format_percent
from visualizer.core.messages import Message, format_list, join_sentences
from visualizer.document.timeline import Timeline
from visualizer.model.trace import Trace

PLACEHOLDER_PATTERN = re.compile(r"\{\{|\}\}|\{([a-z_][a-z0-9_.]*)(?::([^{}\s]*))?\}")
MAX_LIST_LENGTH = 12
MAX_FIXED_POINT_VALUE = 1e15


class PlaceholderResolver:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline

    def substitute_placeholders(self, text: str) -> str:
        return PLACEHOLDER_PATTERN.sub(
            lambda match: self._resolve_placeholder(*match.groups()) if match[1] else match[0][0], text
        )

    @cached_property
    def _values(self) -> dict[str, Any]:
        sides = [_collect_trace_values(trace) for trace in self._timeline.traces]
        if len(sides) == 1:
            return sides[0]
        common = {k: v for k, v in self._timeline.summary().items() if not isinstance(v, dict)}
        return {**common, "left": sides[0], "right": sides[1]}

    def _resolve_placeholder(self, path: str, format_spec: str | None) -> str:
        value: Any = self._values
        for key in path.split("."):
            children = _get_children(value)
            if key not in children:
                reason = Message("The run has no value {{{path}}}. To show a brace, write it twice.", path=path[:60])
                raise InputError(join_sentences(reason, _describe_available_keys(value)))
            value = children[key]
        items = value if isinstance(value, list | tuple) else [value]
        if not 0 < len(items) <= MAX_LIST_LENGTH or not all(isinstance(i, int | float | str) for i in items):
            reason = Message("{{{path}}} is not a number, a text or a short list.", path=path)
            raise InputError(join_sentences(reason, _describe_available_keys(value)))
        texts = [_format_value(item, format_spec) for item in items]
        parameter_names = {name for trace in self._timeline.traces for name in trace.parameters}
        if parameter_names.intersection(path.split(".")) and not any(isinstance(i, str) for i in items):
            texts = [text.replace(",", "") for text in texts]  # as a parameter, 1,500 is ambiguous
        return format_list(texts)


def _collect_trace_values(trace: Trace) -> dict[str, Any]:
    values, labels, classes = {**trace.parameters, **trace.summary()}, trace.labels, trace.points.classes
    if labels is not None:
        values["clusters"] = count_clusters(labels)
        if (score := compare_with_classes(labels, classes)) is not None:
            values["with_classes"] = score
    return values


def _get_children(value: object) -> dict[str, Any]:
    if isinstance(value, list | tuple):
        return {str(position): item for position, item in enumerate(value, start=1)}
    return value if isinstance(value, dict) else {}


def _describe_available_keys(value: object) -> Message:
    children = _get_children(value)
    if isinstance(value, dict):
        return Message("The names there are {names}.", names=list(children))
    return Message("It has items 1 to {last}.", last=len(children)) if children else Message("It has no items.")


def _format_value(value: float | str, format_spec: str | None) -> str:
    if isinstance(value, str | bool):
        return str(value)
    if format_spec is None or abs(value) > MAX_FIXED_POINT_VALUE:
        return format_number(value)
    if match := re.fullmatch(r"([0-9]?)%", format_spec):
        return format_percent(value, int(match[1] or 0))
    if re.fullmatch("[0-9]", format_spec):
        return format_fixed(value, int(format_spec))
    raise InputError(Message("“:{spec}” is not a format. Use :2 for two decimals, :% or :1%.", spec=format_spec[:20]))
