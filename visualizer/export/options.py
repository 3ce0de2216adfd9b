"""The export options. The command line and the dialog are both generated from them."""

import re
from dataclasses import dataclass

from visualizer.core.errors import InputError
from visualizer.core.messages import Message
from visualizer.export.variation import MAX_VALUE_COUNT, Variation, format_variation, parse_variation
from visualizer.model.parameters import BooleanParameter, ChoiceParameter, FloatParameter, Parameter, TextParameter

DEFAULT_DURATION_SECONDS = 20
MIN_DURATION_SECONDS, MAX_DURATION_SECONDS = 1, 600
MIN_SPEED, MAX_SPEED = 0.001, 1_000_000
MIN_SIDE_PIXELS, MAX_SIDE_PIXELS = 180, 4096
_SIZE_BOUNDS = {"min": str(MIN_SIDE_PIXELS), "max": str(MAX_SIDE_PIXELS)}


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    steps: str | None = None
    """Such as "3-7" or "end". None leaves the choice to the format."""
    size: tuple[int, int] | None = None
    length: float | None = None
    speed: float | None = None
    no_captions: bool = False
    pseudocode: bool = False
    working: bool = False
    theme: str = "light"
    practice: bool = False
    vary: Variation | None = None
    worksheet: bool = False
    force: bool = False
    """Whether to replace an existing .csv, .py or .steps file whose content would change."""

    def __post_init__(self) -> None:
        if self.length is not None and self.speed is not None:
            raise InputError(Message("The length and the speed both set the duration. Give one of them."))
        if self.practice and self.vary:
            raise InputError(Message("Practice asks about one run, and vary gives several. Give one of them."))
        if self.steps is not None and (self.practice or self.vary):
            raise InputError(Message("A page with practice or vary holds whole runs. Leave out the steps."))
        LENGTH.parse_value(self.length)
        SPEED.parse_value(self.speed)


def parse_size(value: object) -> tuple[int, int]:
    """Parse "1280x720", (1280, 720), or a width alone, which implies 16:9."""
    if isinstance(value, tuple | list):
        value = "x".join(map(str, value))
    if match := re.fullmatch(r"(\d{1,6})(?:[x×](\d{1,6}))?", str(value).replace(" ", "").lower()):
        size = int(match[1]), int(match[2] or round(int(match[1]) * 9 / 16))
        if MIN_SIDE_PIXELS <= min(size) <= max(size) <= min(MAX_SIDE_PIXELS, 3 * min(size)):
            return size
    message = Message(
        "The size must be such as 1280x720, not “{value}”. "
        "Each side has {min} to {max} pixels, and is at most three times the other.",
        value=str(value)[:40],
        **_SIZE_BOUNDS,
    )
    raise InputError(message)


SIZE = TextParameter(
    name="size",
    label=Message("Size"),
    help=Message("The width and height, such as 1280x720, each from {min} to {max} pixels.", **_SIZE_BOUNDS),
    parse=parse_size,
    format=lambda size: f"{size[0]}x{size[1]}",
    example="1280x720",
)
LENGTH = FloatParameter(
    name="length",
    label=Message("Length in seconds"),
    help=Message(
        "The duration in seconds, from {min} to {max}. By default a long run is fitted to {default}.",
        min=MIN_DURATION_SECONDS,
        max=MAX_DURATION_SECONDS,
        default=DEFAULT_DURATION_SECONDS,
    ),
    slider_range=(MIN_DURATION_SECONDS, MAX_DURATION_SECONDS),
    bounds=(MIN_DURATION_SECONDS, MAX_DURATION_SECONDS),
    positive=True,
    unit="s",
)
SPEED = FloatParameter(
    name="speed",
    label=Message("Speed"),
    help=Message(
        "Give every step the same duration: 1 is 1.5 seconds, and 2 is twice as fast. The range is {min} to {max}.",
        min=MIN_SPEED,
        max=str(MAX_SPEED),
    ),
    slider_range=(0.25, 30),
    bounds=(MIN_SPEED, MAX_SPEED),
    positive=True,
    unit="×",
)
NO_CAPTIONS = BooleanParameter(
    name="no_captions", label=Message("Leave out the captions"), help=Message("Leave out the narration.")
)
PSEUDOCODE = BooleanParameter(
    name="pseudocode",
    label=Message("Pseudocode and chart"),
    help=Message("Put the pseudocode and the chart beside a single run, as slides do."),
)
WORKING = BooleanParameter(
    name="working", label=Message("Show the working"), help=Message("Put each step's working on its slide.")
)
THEME = ChoiceParameter(
    name="theme",
    label=Message("Theme"),
    help=Message("The picture's colours."),
    default="light",
    options={"light": Message("Light"), "dark": Message("Dark"), "high-contrast": Message("High contrast")},
)
PRACTICE = BooleanParameter(
    name="practice",
    label=Message("With practice questions"),
    help=Message("The page asks the student to predict the main steps, and marks the answers."),
)
VARY = TextParameter(
    name="vary",
    label=Message("Slider"),
    help=Message("Add a slider over up to {max} values of one parameter, such as eps=0.1,0.2.", max=MAX_VALUE_COUNT),
    parse=parse_variation,
    format=format_variation,
    example="eps=0.1,0.2,0.3",
)

EXPORT_OPTIONS: tuple[Parameter, ...] = (SIZE, LENGTH, SPEED, THEME, NO_CAPTIONS, PSEUDOCODE, WORKING, PRACTICE, VARY)
