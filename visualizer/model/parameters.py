"""Parameter declarations. The form, the command-line option, the keyword and the saved value all follow from one."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

import numpy as np

from visualizer.core.errors import InputError
from visualizer.core.formatting import MINUS, format_editable
from visualizer.core.messages import Message, Text
from visualizer.core.point_set import PointSet

ParameterValues = Mapping[str, Any]
"""Values by parameter name: None, booleans, numbers, text, and tuples of those, so that JSON holds them."""

MAX_QUOTED_LENGTH = 40
COORDINATE_PARAMETERS = frozenset({"metric", "standardize"})
"""They define distances from coordinates."""


def is_applicable(name: str, points: PointSet) -> bool:
    """Return whether the parameter `name` has a meaning for `points`. If not, a run gets its default."""
    return points.distance_matrix is None or name not in COORDINATE_PARAMETERS


class Section(Enum):
    """Where the window shows a parameter."""

    MAIN = auto()
    MORE = auto()
    CALCULATION = auto()
    HIDDEN = auto()


class Effect(Enum):
    RUN = auto()
    """It changes the result, so the run is computed again."""
    VIEW = auto()
    """It changes only the display, and is stored in `View.options`."""
    STEP = auto()
    """As VIEW, but it is dropped at the next step, like a freely dragged axis."""


@dataclass(frozen=True)
class ParameterChange:
    """What a drag or a click requests: new parameter values, and optionally a step to go to."""

    values: ParameterValues = frozendict()
    step: int | None = None
    dataset: str | None = None
    """The name of a bundled dataset to open in place of the points."""


@dataclass(frozen=True)
class ParameterAction:
    """A labelled change, for a button or a menu."""

    label: Text
    change: ParameterChange


@dataclass(frozen=True, kw_only=True)
class Parameter(ABC):
    name: str
    label: Text
    help: Text
    default: Any = None
    """None leaves the value to the run, which reports its choice in `Trace.parameters`."""
    predict_value: Callable[[ParameterValues, int], Any] = lambda values, columns: None
    """Predicts that choice from the other values and the dimension, for when there is no trace."""
    section: Section = Section.MORE
    effect: Effect = Effect.RUN
    on_command_line: bool = True
    data_dependent: bool = False
    """The value is meaningless for other points (a length, a name), so opening them resets it."""
    project: Callable[[Any, ParameterValues, PointSet, Sequence[int]], Any] = lambda value, *_: value
    """Maps (value, all values, points, column indices) to the value for those columns, or to None."""
    remap: Callable[[Any, ParameterValues, PointSet, PointSet], Any] = lambda value, *_: value
    """Maps (value, all values, points, edited points) to a value that refers to the same points, or to None."""

    def is_equivalent(self, other: Parameter) -> bool:
        """Return whether a value means the same for both: they differ at most in `help` and `predict_value`."""
        return replace(self, help=other.help, predict_value=other.predict_value) == other

    def parse_value(self, given: object) -> Any:
        """Return the validated value for `given`, which is typed text or a Python value."""
        return self.default if given is None else self._parse_value(given)

    def format_value(self, value: Any) -> str:
        """Return the text that `parse_value` converts back to `value`."""
        return "" if value is None else str(value)

    @abstractmethod
    def _parse_value(self, given: object) -> Any: ...

    def _get_error_fields(self, given: object) -> dict[str, str]:
        return {"name": self.name, "value": str(given)[:MAX_QUOTED_LENGTH]}

    def _check_unambiguous(self, given: object) -> None:
        if match := AMBIGUOUS_NUMBER.search(str(given)):
            decimal, grouped = format_editable(parse_number(match[0])), match[0].replace(",", "")
            raise InputError(
                Message(
                    "{name} is ambiguous: “{value}” can mean {decimal} or {grouped}. Write it without the comma.",
                    **self._get_error_fields(match[0]),
                    decimal=decimal,
                    grouped=grouped,
                )
            )


AMBIGUOUS_NUMBER = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?![\d.,])")
"""A number whose comma is either a decimal mark or a thousands separator: 1,500, but not 0,125."""
_ROOT = re.compile(r"(?:(?<![\w./])(\d+) ?\*? ?)?(?:(?:sqrt|√)\s*\(([^()]*)\)|√([^()/]*))", re.IGNORECASE)


def parse_number(given: object) -> float:
    """Parse `given` as people type numbers (0.5, 0,5, 1/3, sqrt(10) or 2√2), or return NaN. No code is evaluated."""
    text = str(given).strip().replace(MINUS, "-").replace(",", ".")
    try:
        return _parse_fraction(_ROOT.sub(_evaluate_root, text))
    except ValueError, ZeroDivisionError:
        return math.nan


def _evaluate_root(root: re.Match[str]) -> str:
    return f" {float(root[1] or 1) * math.sqrt(_parse_fraction(root[2] or root[3] or ''))} "


def _parse_fraction(text: str) -> float:
    numerator, slash, denominator = text.partition("/")
    return float(numerator) / float(denominator) if slash else float(numerator)


@dataclass(frozen=True, kw_only=True)
class FloatParameter(Parameter):
    slider_range: tuple[float, float]
    """The slider's range, unless `Trace.slider_ranges` has a better one. Typing can go beyond it."""
    positive: bool = False
    """Only values above 0 are valid, and the slider is logarithmic."""
    unit: str = ""
    bounds: tuple[float, float] | None = None
    """The minimum and the maximum, both inclusive."""

    def _parse_value(self, given: object) -> float:
        self._check_unambiguous(given)
        value = parse_number(str(given).strip().removesuffix(self.unit))
        fields = self._get_error_fields(given)
        if self.bounds and not self.bounds[0] <= value <= self.bounds[1]:
            low, high = map(format_editable, self.bounds)
            raise InputError(
                Message("{name} must be a number from {low} to {high}, not “{value}”.", **fields, low=low, high=high)
            )
        if self.positive and not 0 < value < math.inf:
            raise InputError(
                Message("{name} must be a number above 0, such as 0.5 or sqrt(10), not “{value}”.", **fields)
            )
        if not math.isfinite(value):
            raise InputError(Message("{name} must be a number, not “{value}”.", **fields))
        return value

    def format_value(self, value: float | None) -> str:
        return "" if value is None else format_editable(value) + self.unit


@dataclass(frozen=True, kw_only=True)
class IntegerParameter(Parameter):
    minimum: int
    maximum: int | None = None
    slider_range: tuple[float, float] | None = None
    """The slider's range. Without one there is only a field."""

    def _parse_value(self, given: object) -> int:
        self._check_unambiguous(given)
        text = str(given).strip()
        value = float(text) if re.fullmatch(r"[+-]?\d+(\.0{1,2})?", text) else math.inf
        if math.isfinite(value) and self.minimum <= value <= (self.maximum or math.inf):
            return int(value)
        fields = self._get_error_fields(given) | {"low": str(self.minimum), "high": str(self.maximum)}
        if self.maximum:
            raise InputError(Message("{name} must be a whole number from {low} to {high}, not “{value}”.", **fields))
        raise InputError(Message("{name} must be a whole number of {low} or more, not “{value}”.", **fields))


@dataclass(frozen=True, kw_only=True)
class ChoiceParameter(Parameter):
    options: Mapping[str, Text]
    """Each value, and its label in the window."""

    def _parse_value(self, given: object) -> str:
        value = str(given).replace(" ", "").replace(MINUS, "-").lower()
        if value not in self.options:
            *first, last = self.options
            fields = self._get_error_fields(given) | {"first": ", ".join(first), "last": last}
            raise InputError(Message("{name} must be {first} or {last}, not “{value}”.", **fields))
        return value


@dataclass(frozen=True, kw_only=True)
class BooleanParameter(Parameter):
    default: bool = False

    def _parse_value(self, given: object) -> bool:
        if not isinstance(given, bool | np.bool_):
            raise InputError(Message("{name} must be True or False, not “{value}”.", **self._get_error_fields(given)))
        return bool(given)


@dataclass(frozen=True, kw_only=True)
class TextParameter(Parameter):
    """A value with a grammar of its own, such as a list of centroids."""

    parse: Callable[[object], Any]
    """Accepts text, a Python value, or its own result after a JSON round trip. Raises `InputError`."""
    format: Callable[[Any], str] = str
    example: Text
    presets: Mapping[str, Text] = frozendict()
    """Values that the window offers in a list, with their labels. Others are typed."""

    def _parse_value(self, given: object) -> Any:
        return self.parse(given)

    def format_value(self, value: Any) -> str:
        return "" if value is None else self.format(value)
