"""A lesson whose pages have all been computed and validated, so that showing one cannot fail."""

import re
from dataclasses import dataclass
from pathlib import Path

from visualizer.document.loading import LoadResult
from visualizer.model.question import Question
from visualizer.teaching.lessons.schema import FlowchartNode

BOLD_PATTERN = re.compile(r"\*\*(\S(?:.*?\S)??)\*\*")


@dataclass(frozen=True, eq=False)
class LessonPage:
    title: str
    paragraphs: tuple[str, ...]
    """With their placeholders substituted. `BOLD_PATTERN` matches the bold spans."""
    initial_state: LoadResult
    tab: str | None
    """The stable name of the inspector tab to open."""
    needs_parameters: bool
    """Whether the side panel is visible even in a small window."""
    flowchart: tuple[FlowchartNode, ...]
    question: Question | None
    answered_state: LoadResult | None
    """The state to show once the question has been answered."""


@dataclass(frozen=True, eq=False)
class Lesson:
    path: Path
    title: str
    description: str
    pages: tuple[LessonPage, ...]
