"""The output of the command line."""

import json
import re
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TextIO

lazy from tqdm import tqdm

from visualizer.core.messages import gettext, join_sentences
from visualizer.core.progress import Progress
from visualizer.data.catalog import list_datasets
from visualizer.data.generators import SHAPES
from visualizer.document.timeline import Timeline
from visualizer.model.answers import ChoiceForm
from visualizer.model.frame import View
from visualizer.model.question import Question
from visualizer.teaching.lessons.catalog import list_bundled_lessons
from visualizer.teaching.lessons.lesson import BOLD_PATTERN, Lesson

PROGRESS_DELAY_SECONDS = 1.0
LOG_INTERVAL_SECONDS = 4.0
"""The delay and the refresh interval of the progress bar if standard error is a log, which keeps every line."""
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_text(text: str, file: TextIO | None = None) -> None:
    """Print `text` with its control characters replaced, since it may contain names from a file."""
    print(CONTROL_CHARACTERS.sub("\ufffd", text), file=file)


def print_diagnostics(*diagnostics: object) -> None:
    for diagnostic in diagnostics:
        print_text(str(diagnostic), sys.stderr)


@contextmanager
def show_progress_bar(text: str) -> Iterator[Progress]:
    """Show a bar on standard error if the work outlasts the delay."""
    start_time = time.monotonic()
    delay, interval = (
        (PROGRESS_DELAY_SECONDS, 0.1) if sys.stderr.isatty() else (LOG_INTERVAL_SECONDS, LOG_INTERVAL_SECONDS)
    )
    bars: list[Any] = []
    with ExitStack() as stack:

        def report_progress(fraction: float) -> None:
            if not bars and time.monotonic() - start_time > delay:
                template = "{desc}: {percentage:3.0f}% |{bar}|"
                bar = tqdm(total=1.0, desc=text, bar_format=template, leave=False, mininterval=interval, miniters=0)
                bars.append(stack.enter_context(bar))
            for bar in bars:
                bar.update(min(fraction, 1) - bar.n)

        yield report_progress


def print_json(timeline: Timeline) -> None:
    print(json.dumps(timeline.summary(), allow_nan=False))


def print_explanation(timeline: Timeline, steps: range, view: View) -> None:
    for step in steps:
        counter = gettext("Step {step} of {last}.", step=step, last=timeline.last_step)
        print_text(f"{counter} {timeline.explain(step, view)}\n")


def print_lesson(lesson: Lesson) -> None:
    print_text(f"{lesson.title}\n{lesson.description}".strip())
    for number, page in enumerate(lesson.pages, start=1):
        heading = gettext("Page {number} of {count}. {title}", number=number, count=len(lesson.pages), title=page.title)
        print_text(f"\n{heading}")
        print_text("\n".join(BOLD_PATTERN.sub(r"\1", paragraph) for paragraph in page.paragraphs))
        if page.question:
            _print_question(page.question)


def _print_question(question: Question) -> None:
    print_text(gettext("Question: {text}", text=join_sentences(question.prompt, question.given)))
    if isinstance(form := question.form, ChoiceForm):
        for index, text in enumerate(form.texts):
            if not form.multiple and not form.is_correct((index,)):
                text = gettext("{option} (Wrong. {reason})", option=text, reason=question.get_feedback((index,)).reason)
            print_text(f"  - {text}")
    print_text(gettext("Answer: {text}", text=question.solution))


def print_catalogs() -> None:
    catalogs = {
        gettext("Datasets (--dataset NAME)"): {dataset.name: str(dataset.about) for dataset in list_datasets()},
        gettext("Shapes (--generate SHAPE --points N)"): {
            name: str(shape.description) for name, shape in SHAPES.items()
        },
        gettext("Lessons (--lesson NAME)"): {entry.name: entry.outline.about for entry in list_bundled_lessons()},
    }
    for heading, entries in catalogs.items():
        print_text("\n".join([heading, *(f"  {name:<21}{description}" for name, description in entries.items()), ""]))
