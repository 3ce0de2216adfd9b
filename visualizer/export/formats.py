"""The formats that can be exported, and the options that each takes. Nothing here needs Qt."""

import subprocess
import sys
from dataclasses import dataclass
from enum import Enum, auto
from importlib.util import find_spec
from pathlib import Path

from visualizer.core.errors import InputError
from visualizer.core.messages import Message, Text
from visualizer.core.point_set import PointSet
from visualizer.export.options import LENGTH, NO_CAPTIONS, PRACTICE, PSEUDOCODE, SIZE, SPEED, THEME, VARY, WORKING
from visualizer.model.parameters import Parameter

MAX_PAGE_POINTS = 20_000
"""At most `render.marks.MAX_VECTOR_POINTS`, because a page cannot record an image."""


class FormatKind(Enum):
    ANIMATION = auto()
    SLIDES = auto()
    IMAGE = auto()
    PAGE = auto()
    DATA = auto()
    WORKSHEET = auto()


_OPTIONS_BY_KIND: dict[FormatKind, tuple[Parameter, ...]] = {
    FormatKind.ANIMATION: (SIZE, LENGTH, SPEED, THEME, NO_CAPTIONS, PSEUDOCODE),
    FormatKind.SLIDES: (THEME, NO_CAPTIONS, WORKING),
    FormatKind.IMAGE: (SIZE, THEME, NO_CAPTIONS, PSEUDOCODE),
    FormatKind.PAGE: (PRACTICE, VARY),
    FormatKind.DATA: (),
    FormatKind.WORKSHEET: (),
}


@dataclass(frozen=True)
class ExportFormat:
    suffix: str
    title: Text
    kind: FormatKind
    default_size: tuple[int, int] = (1280, 720)
    optional_dependency: str | None = None
    description: Text = ""

    @property
    def options(self) -> tuple[Parameter, ...]:
        return _OPTIONS_BY_KIND[self.kind]

    def check_installed(self) -> None:
        if self.optional_dependency and not find_spec(self.optional_dependency):
            message = Message(
                "{suffix} files need an optional library. Choose another format, or install it: {command}",
                suffix=self.suffix,
                command=subprocess.list2cmdline([sys.executable, "-m", "pip", "install", self.optional_dependency]),
            )
            raise InputError(message)


FORMATS = {
    format.suffix: format
    for format in (
        ExportFormat(".gif", Message("Animation (GIF)"), FormatKind.ANIMATION, (960, 600)),
        ExportFormat(".mp4", Message("Video (MP4)"), FormatKind.ANIMATION, optional_dependency="av"),
        ExportFormat(".pdf", Message("Slides (PDF)"), FormatKind.SLIDES),
        ExportFormat(".png", Message("Picture (PNG)"), FormatKind.IMAGE, (1920, 1200)),
        ExportFormat(".svg", Message("Drawing (SVG)"), FormatKind.IMAGE, (960, 600)),
        ExportFormat(
            ".html",
            Message("Web page (HTML)"),
            FormatKind.PAGE,
            description=Message("One file that plays the steps in a web browser, also offline and on a phone."),
        ),
        ExportFormat(
            ".csv",
            Message("Table of results (CSV)"),
            FormatKind.DATA,
            description=Message("Each point with its result, for a spreadsheet."),
        ),
        ExportFormat(
            ".py",
            Message("Python script"),
            FormatKind.DATA,
            description=Message("It repeats the run with NumPy and scikit-learn."),
        ),
        ExportFormat(
            ".steps",
            Message("Demo (.steps)"),
            FormatKind.DATA,
            description=Message("The points, parameters, view and step, to open again in Cluster Steps."),
        ),
    )
}
WORKSHEET_FORMAT = ExportFormat(".pdf", Message("Worksheet (PDF)"), FormatKind.WORKSHEET)
"""It shares its suffix with the slides, so it is not in `FORMATS`."""


def check_page_point_count(points: PointSet) -> None:
    if len(points) > MAX_PAGE_POINTS:
        message = Message(
            "A web page holds at most {max} points, and there are {count}. Export an animation, or use fewer points.",
            max=MAX_PAGE_POINTS,
            count=len(points),
        )
        raise InputError(message)


def list_suffixes(option: Parameter) -> list[str]:
    """Return the suffixes of the formats that take `option`."""
    return [suffix for suffix, format in FORMATS.items() if option in format.options]


def resolve_format(path: Path, worksheet: bool = False) -> ExportFormat:
    """Return the format of `path`, or raise `InputError` if it cannot be exported."""
    name, suffix = path.name, path.suffix.lower()
    if worksheet and suffix != WORKSHEET_FORMAT.suffix:
        raise InputError(
            Message("A worksheet is a PDF, and “{name}” is not. Give a name such as sheet.pdf.", name=name)
        )
    if (format := WORKSHEET_FORMAT if worksheet else FORMATS.get(suffix)) is None:
        raise InputError(Message("“{name}” has no known extension. The formats are {all}.", name=name, all=[*FORMATS]))
    try:
        if not path.parent.is_dir():
            raise InputError(Message("There is no folder {path}. Make it first, or choose another.", path=path.parent))
        if path.exists() and not path.is_file():
            raise InputError(Message("“{name}” is not an ordinary file. Choose another name.", name=name))
    except OSError as error:
        raise InputError(
            Message("“{name}” cannot be written: {reason}. Try another name.", name=name, reason=error.strerror)
        ) from None
    format.check_installed()
    return format
