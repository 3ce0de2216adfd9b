"""The schema of a lesson file, and its validation errors. docs/writing-lessons.md describes the keys."""

import re
from difflib import get_close_matches
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta

from visualizer.algorithms.registry import ALGORITHMS
from visualizer.core.messages import Message, join_sentences
from visualizer.data.generators import DEFAULT_POINT_COUNT
from visualizer.teaching.lessons.errors import LessonError

MAX_MATRIX_TEXT_LENGTH = 100_000
MAX_PAGES = 50
MAX_POINTS = 10_000
"""Every page is run when the lesson opens, so each must be quick."""

LongText = Annotated[str, Meta(pattern=r"\S", max_length=3000)]
ShortText = Annotated[str, Meta(pattern=r"\S", max_length=300)]
Step = Annotated[int, Meta(ge=0)] | Literal["end"]
Coordinates = Annotated[list[float], Meta(min_length=1)] | float
ShowFlag = Literal["parameters", "classes", "components", "why", "flowchart"]


class TomlTable(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class GenerateSpec(TomlTable, frozen=True):
    shape: str
    points: Annotated[int, Meta(ge=1, le=MAX_POINTS)] = DEFAULT_POINT_COUNT
    noise: float | None = None
    seed: int = 0


class OptionSpec(TomlTable, frozen=True):
    text: ShortText
    right: LongText | None = None
    wrong: LongText | None = None


class FollowUpSpec(TomlTable, frozen=True):
    parameters: dict[str, Any] = {}
    step: Step | None = None


class QuestionSpec(TomlTable, frozen=True):
    kind: str | None = None
    prompt: ShortText | None = None
    options: Annotated[tuple[OptionSpec, ...], Meta(max_length=9)] = ()
    hint: LongText | None = None
    then: FollowUpSpec | None = None


class PageSpec(TomlTable, frozen=True):
    title: ShortText
    text: LongText
    mode: str | None = None
    dataset: str | None = None
    generate: GenerateSpec | None = None
    exercise: int | None = None
    points: (
        Annotated[list[Coordinates], Meta(min_length=1, max_length=MAX_POINTS)]
        | Annotated[dict[ShortText, Coordinates], Meta(min_length=1, max_length=MAX_POINTS)]
        | None
    ) = None
    distances: Annotated[str, Meta(max_length=MAX_MATRIX_TEXT_LENGTH)] | None = None
    columns: tuple[ShortText, ...] | None = None
    classes: tuple[ShortText, ...] | None = None
    parameters: dict[str, Any] = {}
    left: dict[str, Any] = {}
    right: dict[str, Any] = {}
    step: Step = 0
    tab: str | None = None
    select: tuple[str | int, ...] = ()
    show: frozenset[ShowFlag] = frozenset()
    question: QuestionSpec | None = None


class FlowchartNode(TomlTable, frozen=True):
    name: str
    text: ShortText
    row: Annotated[int, Meta(ge=1, le=12)]
    column: Annotated[int, Meta(ge=1, le=3)] = 1
    lines: frozenset[str] = frozenset()
    next: str | None = None
    yes: str | None = None
    no: str | None = None

    @property
    def arrows(self) -> dict[str, str]:
        """The name of the target node of each outgoing arrow."""
        return {key: target for key in ("next", "yes", "no") if (target := getattr(self, key)) is not None}


class LessonSpec(TomlTable, frozen=True):
    """Pages and nodes are converted one at a time, so that an error has their number."""

    title: ShortText
    page: Annotated[tuple[dict[str, Any], ...], Meta(min_length=1, max_length=MAX_PAGES)]
    about: str = ""
    topic: str = ""
    flowchart: tuple[dict[str, Any], ...] = ()


NESTED_TABLE_TYPES: dict[str, type[TomlTable]] = {
    "generate": GenerateSpec,
    "question": QuestionSpec,
    "options": OptionSpec,
    "then": FollowUpSpec,
}
_INTEGER = Message("The value must be a whole number, without quotes.")
_SHORT_TEXT = Message("The value must be 1 to 300 characters in quotes.")
REQUIREMENT_BY_KEY = {
    "title": _SHORT_TEXT,
    "prompt": _SHORT_TEXT,
    "seed": _INTEGER,
    "exercise": _INTEGER,
    "text": Message("The value must be in quotes: up to 3,000 characters for a page, and 300 for an option or a box."),
    "hint": Message("The value must be 1 to 3,000 characters in quotes."),
    "wrong": Message("The value must be the reason, in quotes."),
    "right": Message('The value must be the reason in quotes, or for a page, a table such as {{ mode = "pca" }}.'),
    "page": Message("There must be 1 to {max} pages, each beginning with the line [[page]].", max=MAX_PAGES),
    "flowchart": Message("Each box must begin with the line [[flowchart]]."),
    "question": Message("There must be one question, beginning with the line [page.question]."),
    "points": Message("Give up to {max} points, as [[1, 2], [3, 4]] or {{ A = [1, 2], B = [3, 4] }}.", max=MAX_POINTS),
    "generate.points": Message("The value must be a whole number from 1 to {max}.", max=MAX_POINTS),
    "step": Message('The value must be a whole number without quotes, or "end".'),
    "show": Message("The value must be a list of names among {names}.", names=get_args(ShowFlag)),
    "options": Message('The value must be a list of up to 9 tables such as {{ text = "Yes", wrong = "The reason." }}.'),
    "row": Message("The value must be a whole number from 1 to {max}.", max=12),
    "column": Message("The value must be a whole number from 1 to {max}.", max=3),
}
EXAMPLE_BY_KEY = {
    "left": '{ mode = "dbscan", eps = 0.5 }',
    "generate": '{ shape = "two-moons", points = 200 }',
    "noise": "0.1",
    "columns": '["height", "weight"]',
    "classes": '["cat", "cat", "dog"]',
    "parameters": "{ eps = 0.5, min_samples = 4 }",
    "select": '["A", 7]',
    "then": '{ parameters = { k = 2 }, step = "end" }',
    "lines": '["count"]',
}
"""A key in neither table takes any string."""


def convert_table[TableT: TomlTable](content: object, table_type: type[TableT]) -> TableT:
    try:
        return msgspec.convert(content, table_type)
    except msgspec.ValidationError as error:
        raise _convert_validation_error(str(error), table_type) from None


def _convert_validation_error(message: str, table_type: type[TomlTable]) -> LessonError:
    """Convert a `message` of msgspec, such as "Expected `int`, got `str` - at `$.question.options[0].text`"."""
    match = re.fullmatch(r"(.*?)(?: - at (?:`key` in )?`\$([^`]*)`)?", message, re.DOTALL)
    reason, path = (match[1], match[2] or "") if match else (message, "")
    keys = re.findall(r"\.(\w+)", path)
    location = re.sub(r"\[(\d+)\]", lambda index: f" {int(index[1]) + 1}", path).replace("[...]", "").split(".")[1:]
    field = re.fullmatch(r"Object (contains unknown|missing required) field `(.*)`", reason, re.DOTALL)
    if not field:
        return LessonError(_get_requirement(keys), *location)
    if field[1] == "missing required":
        sentences = Message("“{key}” is missing.", key=field[2]), _get_requirement([*keys, field[2]])
    else:
        valid_keys = (NESTED_TABLE_TYPES[keys[-1]] if keys else table_type).__struct_fields__
        sentences = Message("There is no key “{key}” here.", key=field[2][:40]), _suggest_key(field[2], valid_keys)
    return LessonError(join_sentences(*sentences), *location)


def _get_requirement(keys: list[str]) -> Message:
    key = "".join(keys[-1:])
    if key in EXAMPLE_BY_KEY:
        return Message("The value must have the form of this example: {example}.", example=EXAMPLE_BY_KEY[key])
    default = REQUIREMENT_BY_KEY.get(key, Message("The value must be text in quotes."))
    return REQUIREMENT_BY_KEY.get(".".join(keys), default)


def _suggest_key(key: str, valid_keys: tuple[str, ...]) -> Message:
    if key in PageSpec.__struct_fields__:
        return Message("It belongs to a page: put it below [[page]], and above any [page.question].")
    if any(key == parameter.name for algorithm in ALGORITHMS.values() for parameter in algorithm.parameters):
        return Message("A parameter goes in a table: parameters = {{ {key} = … }}.", key=key)
    if matches := get_close_matches(key.lower(), valid_keys, n=1, cutoff=0.75):
        return Message("Did you mean “{key}”?", key=matches[0])
    return Message("The keys are {keys}.", keys=valid_keys)
