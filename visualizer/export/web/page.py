"""Assembles a page: one HTML file with its style, its player and its compressed data."""

import gzip
import hashlib
import html
from base64 import b64encode
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from visualizer.core.formatting import format_number
from visualizer.core.messages import gettext, pgettext
from visualizer.core.progress import Progress, ignore_progress, scale_progress
from visualizer.export.formats import check_page_point_count
from visualizer.export.job import ExportJob, open_atomic_output
from visualizer.export.variation import compute_variants, find_parameter
from visualizer.export.web.frame_recorder import FrameRecorder
from visualizer.export.web.lesson import LessonRecorder, translate_lesson_labels
from visualizer.export.web.questions import record_practice, translate_question_labels
from visualizer.export.web.run_recorder import RunRecorder
from visualizer.export.web.schema import PageData, RecordedRun, RecordedVariation
from visualizer.export.web.tables import COLOR_FIELDS
from visualizer.render.theme import DARK, LIGHT
from visualizer.teaching.lessons.lesson import Lesson
from visualizer.teaching.practice import build_practice_questions

SCRIPT_NAMES = (
    *("dom.js", "painter.js", "plot.js", "calculation.js", "panes.js", "controls.js", "player.js"),
    *("marking.js", "responses.js", "question_card.js", "questions.js", "practice.js", "variation.js", "lesson.js"),
    "main.js",
)
"""The files of assets/web, in the order of execution. They share one scope."""
STYLE_NAMES = ("player.css", "teaching.css")
SPEEDS = (0.25, 0.5, 1, 2, 4, 10, 30)
FULL_RUN_SECONDS = 5


def write_page(job: ExportJob, path: Path, progress: Progress) -> list[str]:
    data = record_page(job, progress)
    with open_atomic_output(path) as file:
        file.write(render_page(data).encode())
    return list(dict.fromkeys(note for run in data.runs for note in run.notes))


def record_page(job: ExportJob, progress: Progress) -> PageData:
    document, timeline, recorder = job.document, job.timeline, FrameRecorder()
    check_page_point_count(timeline.points)
    extras: dict[str, Any] = {}
    if variation := job.options.vary:
        variants, extras["initial_run"] = compute_variants(
            document, timeline, variation, scale_progress(progress, 0, 0.1)
        )
        runs = []
        for index, variant in enumerate(variants):
            start, end = (0.1 + 0.9 * position / len(variants) for position in (index, index + 1))
            run_recorder = RunRecorder(recorder, variant.document, variant.timeline)
            runs.append(run_recorder.record_run(None, scale_progress(progress, start, end), len(variants)))
        label = str(find_parameter(document, variation.key)[1].label)
        extras["variation"] = RecordedVariation(label, [variant.label for variant in variants], [*range(len(runs))])
    else:
        if job.options.practice:
            questions, practice_progress = (
                build_practice_questions(timeline, document.view),
                scale_progress(progress, 0, 0.3),
            )
            extras["practice"] = record_practice(recorder, document, timeline, questions, practice_progress)
            progress = scale_progress(progress, 0.3, 1)
        runs = [RunRecorder(recorder, document, timeline).record_run(job.steps, progress)]
    return replace(build_page_data(" · ".join([*timeline.run_titles, runs[0].title]), runs, recorder), **extras)


def write_lesson_page(lesson: Lesson, path: Path, progress: Progress = ignore_progress) -> None:
    recorder = FrameRecorder()
    recorded, runs = LessonRecorder(recorder, lesson).record_lesson(progress)
    data = replace(build_page_data(lesson.title, runs, recorder), lesson=recorded)
    with open_atomic_output(path) as file:
        file.write(render_page(data).encode())


def build_page_data(title: str, runs: list[RecordedRun], recorder: FrameRecorder) -> PageData:
    """Call this last, because it copies the tables of `recorder`."""
    speeds = [(speed, f"{format_number(speed)}×") for speed in SPEEDS]
    speeds.append((0, gettext("All in {seconds} s", seconds=FULL_RUN_SECONDS)))
    return PageData(title, runs, recorder.tables.build(), _translate_labels(), speeds)


def render_page(data: PageData) -> str:
    """Return the HTML. Its content security policy allows only its own script and style, and no request."""
    script = '"use strict";\n' + "\n".join(map(_read_asset, SCRIPT_NAMES))
    style = "\n".join([format_theme_variables(), *map(_read_asset, STYLE_NAMES)])
    content = msgspec.json.encode(data, enc_hook=_encode_subclass)
    return Template(_read_asset("page.html")).substitute(
        language=html.escape(pgettext("the BCP 47 tag of this language", "en")),
        title=html.escape(data.title),
        no_script=html.escape(gettext("This page needs JavaScript.")),
        script=script,
        script_hash=_compute_hash(script),
        style=style,
        style_hash=_compute_hash(style),
        data=b64encode(gzip.compress(content, compresslevel=6, mtime=0)).decode(),
    )


def _encode_subclass(value: object) -> str | float:
    """Convert NumPy's scalars and subclasses of str, which msgspec does not encode."""
    if isinstance(value, str):
        return "".join(value)
    if isinstance(value, np.generic):
        return float(value.item())
    raise NotImplementedError(type(value))


def _read_asset(name: str) -> str:
    return (files("visualizer.assets") / "web" / name).read_text(encoding="utf-8")


def _compute_hash(source: str) -> str:
    return "sha256-" + b64encode(hashlib.sha256(source.encode()).digest()).decode()


def format_theme_variables() -> str:
    """Return CSS that defines each colour of the theme as a variable, such as --muted-text."""
    light, dark = (
        "".join(f"--{name.replace('_', '-')}:{getattr(theme, name)};" for name in COLOR_FIELDS)
        for theme in (LIGHT, DARK)
    )
    return f":root{{{light}}}@media screen and (prefers-color-scheme:dark){{:root{{{dark}}}}}"


def _translate_labels() -> dict[str, str]:
    return {
        **translate_question_labels(),
        **translate_lesson_labels(),
        "first": gettext("First step"),
        "back": gettext("Previous step"),
        "play": gettext("Play or pause"),
        "next": gettext("Next step"),
        "last": gettext("Last step"),
        "finished": gettext("Finished"),
        "timeline": gettext("Timeline"),
        "speed": gettext("Speed"),
        "algorithm": pgettext("heading of the pseudocode", "Algorithm"),
        "working": pgettext("the calculation of a step", "Working"),
        "noWorking": gettext("This step has no calculation."),
        "plot": gettext("The points. Press Up or Down to read each one."),
        "linkedPlot": gettext("The linked plot. Press Up or Down to read each point."),
    }
