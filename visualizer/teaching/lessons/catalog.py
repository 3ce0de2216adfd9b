"""The bundled lessons, and which lesson the command line or Python asks for."""

from dataclasses import dataclass, replace
from functools import cache
from importlib import resources
from pathlib import Path

import msgspec

from visualizer.core.errors import InputError
from visualizer.core.messages import Message
from visualizer.core.progress import Progress, ignore_progress
from visualizer.data.catalog import normalize_name
from visualizer.document.loading import LoadRequest
from visualizer.teaching.lessons.lesson import Lesson
from visualizer.teaching.lessons.reader import read_lesson
from visualizer.teaching.lessons.schema import LessonSpec

LESSON_SUFFIX = ".toml"


@dataclass(frozen=True)
class LessonEntry:
    """The metadata of a lesson, read without running it. Its file is named NUMBER-NAME.toml."""

    number: int
    name: str
    path: Path
    outline: LessonSpec


@cache
def list_bundled_lessons() -> tuple[LessonEntry, ...]:
    entries = []
    for path in Path(str(resources.files("visualizer.assets") / "lessons")).glob(f"*{LESSON_SUFFIX}"):
        number, _, name = path.stem.partition("-")
        entries.append(LessonEntry(int(number), name, path, msgspec.toml.decode(path.read_bytes(), type=LessonSpec)))
    return tuple(sorted(entries, key=lambda entry: entry.number))


def find_lesson_path(name: str) -> Path:
    """Resolve the name, number or title of a bundled lesson, or the path of a lesson file."""
    if name.lower().endswith(LESSON_SUFFIX):
        return Path(name).expanduser()
    for entry in list_bundled_lessons():
        if normalize_name(name) in map(normalize_name, (entry.name, str(entry.number), entry.outline.title)):
            return entry.path
    names = [entry.name for entry in list_bundled_lessons()]
    raise InputError(Message("There is no lesson “{name}”. The lessons are {names}.", name=name[:40], names=names))


def is_lesson_path(source: object) -> bool:
    return isinstance(source, Path) and source.suffix.lower() == LESSON_SUFFIX


def load_requested_lesson(
    request: LoadRequest, name: object, practice: bool, progress: Progress = ignore_progress
) -> Lesson | None:
    """Read the lesson `name` or `request.source`, if any. Raise `InputError` for options that it would ignore."""
    if name is None and is_lesson_path(request.source):
        name, request = request.source, replace(request, source=None)
    if name is None:
        return None
    if request.source is not None or request != LoadRequest():
        raise InputError(Message("A lesson sets its own algorithm, points, parameters and steps. Leave those out."))
    if practice:
        raise InputError(Message("A lesson asks its own questions. Ask for either the lesson or the practice."))
    return read_lesson(find_lesson_path(str(name)), progress)
