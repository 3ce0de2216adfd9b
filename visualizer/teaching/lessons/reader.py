"""Read a lesson file and compute every page, so that any error is raised before the lesson begins.

The file is only data: no key names another file, and nothing in it is evaluated.
"""

import re
import unicodedata
from dataclasses import replace
from pathlib import Path

import msgspec

from visualizer.core.errors import InputError
from visualizer.core.messages import Message, join_sentences
from visualizer.core.progress import Progress, ignore_progress, scale_progress
from visualizer.data.tables.source import EncodedText, InputSource
from visualizer.document.loading import LoadResult
from visualizer.document.modes import apply_parameters
from visualizer.document.timeline import Timeline
from visualizer.model.calculation import CALCULATION_TAB
from visualizer.model.question import Question
from visualizer.teaching.lessons import schema
from visualizer.teaching.lessons.errors import LessonError, locate_errors
from visualizer.teaching.lessons.lesson import Lesson, LessonPage
from visualizer.teaching.lessons.page_setup import build_page_state, seek_to_step
from visualizer.teaching.lessons.placeholders import PlaceholderResolver
from visualizer.teaching.practice import build_multiple_choice_question, build_step_question

MAX_LESSON_BYTES = 500_000
SYNTAX_HINT = Message("Text goes in straight quotes, each quote and bracket must close, and a key appears once.")
TAB_NAME_BY_RELEASED_TITLE = {
    "working": CALCULATION_TAB,
    "k-distance": "k-distance",
    "eps sweep": "eps-sweep",
    "error by round": "sse-by-iteration",
    "choosing k": "choosing-k",
    "ten starts": "ten-initializations",
    "variance by angle": "variance-by-angle",
    "scree": "scree",
    "loadings": "loadings",
    "both errors by k": "errors-by-k",
}
"""Part of the lesson format: the case-folded English titles that `tab` accepts as well as the stable names."""


def read_lesson(path: Path, progress: Progress = ignore_progress) -> Lesson:
    content = InputSource.from_path(path).content
    with locate_errors(path.name):
        spec = schema.convert_table(_parse_toml(content), schema.LessonSpec)
        flowchart = _read_flowchart(spec)
        pages: list[LessonPage] = []
        previous, page_count = None, len(spec.page)
        for index, table in enumerate(spec.page):
            page_progress = scale_progress(progress, index / page_count, (index + 1) / page_count)
            page_progress(0)
            with locate_errors(Message("page {number}", number=index + 1)):
                pages.append(
                    _build_page(schema.convert_table(table, schema.PageSpec), previous, flowchart, page_progress)
                )
            previous = pages[-1].answered_state or pages[-1].initial_state
    return Lesson(path.absolute(), spec.title, spec.about, tuple(pages))


def _parse_toml(content: bytes | str) -> object:
    if len(content) > MAX_LESSON_BYTES:
        limit = MAX_LESSON_BYTES // 1000
        raise InputError(Message("A lesson can be up to {limit} kB. Split it, or type fewer points.", limit=limit))
    try:
        text = EncodedText.from_content(content).read_prefix(MAX_LESSON_BYTES)
    except InputError:
        raise InputError(Message("This is not text. Save the lesson as plain text, in UTF-8.")) from None
    try:
        return msgspec.toml.decode(text)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise _make_syntax_error(str(error), text.split("\n")) from None


def _make_syntax_error(message: str, lines: list[str]) -> InputError:
    match = re.fullmatch(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", message, re.DOTALL)
    if not match:
        return InputError(Message("A number is too long, or brackets are too deep. Write it more simply."))
    location, hint = Message("line {line} (the end)", line=len(lines)), SYNTAX_HINT
    if match[2]:
        line, column = int(match[2]), int(match[3])
        location, character = Message("line {line}, column {n}", line=line, n=column), lines[line - 1][column - 1 :][:1]
        if not character.isascii():  # a word processor's quotes and spaces resemble the ASCII ones
            name = unicodedata.name(character, character)
            hint = Message("Replace the character there ({name}) with a plain one.", name=name)
    return LessonError(join_sentences(Message("This is not TOML ({reason}).", reason=match[1][:100]), hint), location)


def _read_flowchart(spec: schema.LessonSpec) -> tuple[schema.FlowchartNode, ...]:
    nodes: list[schema.FlowchartNode] = []
    names = [table.get("name") for table in spec.flowchart]
    for index, table in enumerate(spec.flowchart):
        with locate_errors(Message("flowchart box {number}", number=index + 1)):
            node = schema.convert_table(table, schema.FlowchartNode)
            if any(node.name == b.name or (node.row, node.column) == (b.row, b.column) for b in nodes):
                raise InputError(Message("An earlier box has the same name or the same position. Give each its own."))
            for key, target in node.arrows.items():
                if target not in names or target == node.name:
                    raise LessonError(Message("No other box is named “{name}”.", name=target[:40]), key)
        nodes.append(node)
    return tuple(nodes)


def _build_page(
    page: schema.PageSpec, previous: LoadResult | None, flowchart: tuple[schema.FlowchartNode, ...], progress: Progress
) -> LessonPage:
    state = build_page_state(page, previous)
    with locate_errors("parameters"):
        timeline = Timeline.from_document(state.document, progress)
    state, resolver = seek_to_step(state, timeline, page.step), PlaceholderResolver(timeline)
    with locate_errors("title"):
        title = _render_text(page.title, resolver)
    with locate_errors("text"):
        text = resolver.substitute_placeholders(page.text).strip()
        paragraphs = tuple(map(_collapse_whitespace, re.split(r"\n\s*\n", text)))
    with locate_errors("tab"):
        tab = None if page.tab is None else _resolve_tab(page.tab, state, timeline)
    with locate_errors("show"):
        nodes = _validate_flowchart_lines(timeline, flowchart) if "flowchart" in page.show else ()
    question = answered_state = None
    with locate_errors("question"):
        if page.question and page.question.kind is not None:
            question = _build_practice_question(page.question, state, timeline)
        elif page.question:
            answered_state, answered_timeline = _build_answered_state(page, state, timeline, progress)
            question = _build_custom_question(page.question, resolver, PlaceholderResolver(answered_timeline))
    return LessonPage(title, paragraphs, state, tab, "parameters" in page.show, nodes, question, answered_state)


def _render_text(text: str, resolver: PlaceholderResolver) -> str:
    return _collapse_whitespace(resolver.substitute_placeholders(text))


def _collapse_whitespace(text: str) -> str:
    return re.sub(r"[ \t\n]+", " ", text).strip()


def _resolve_tab(requested: str, state: LoadResult, timeline: Timeline) -> str:
    if len(timeline.traces) > 1:
        raise InputError(Message("There are no tabs side by side. Leave this out, or show one algorithm."))
    charts = timeline.longest_trace.get_charts(0, state.document.view)
    sweeps = timeline.runs[0].algorithm.sweeps
    names = [CALCULATION_TAB, *(chart.name for chart in charts), *(sweep.name for sweep in sweeps)]
    name = TAB_NAME_BY_RELEASED_TITLE.get(requested.casefold(), requested)
    if name not in names:
        raise InputError(
            Message("This run has no tab “{name}”. Its tabs are {names}.", name=requested[:40], names=names)
        )
    return name


def _validate_flowchart_lines(
    timeline: Timeline, nodes: tuple[schema.FlowchartNode, ...]
) -> tuple[schema.FlowchartNode, ...]:
    if not nodes:
        raise InputError(Message("The lesson has no flowchart. Add its boxes, each under [[flowchart]]."))
    names = [line.name for line in timeline.traces[0].pseudocode]
    for node in nodes:
        if unknown := sorted(node.lines - set(names)):
            message = Message(
                "Box “{box}” names the line “{line}”, which this page's pseudocode lacks. Its lines are {names}.",
                box=node.name[:40],
                line=unknown[0][:40],
                names=names,
            )
            raise InputError(message)
    return nodes


def _build_practice_question(spec: schema.QuestionSpec, state: LoadResult, timeline: Timeline) -> Question:
    if spec != schema.QuestionSpec(kind=spec.kind):
        raise InputError(Message("A question with a “kind” is generated. Leave out either that or the other keys."))
    if state.document.position >= timeline.last_step:
        raise InputError(Message("It asks about the next step, and there is none. Give the page an earlier step."))
    with locate_errors("kind"):
        return build_step_question(timeline, state.document.view, str(spec.kind), int(state.document.position) + 1)


def _build_answered_state(
    page: schema.PageSpec, state: LoadResult, timeline: Timeline, progress: Progress
) -> tuple[LoadResult | None, Timeline]:
    follow_up = page.question and page.question.then
    if not follow_up:
        return None, timeline
    with locate_errors("then"):
        with locate_errors("parameters"):
            document = apply_parameters(state.document, follow_up.parameters, from_file=True)
            answered_timeline = (
                timeline if document.runs == state.document.runs else Timeline.from_document(document, progress)
            )
        step = page.step if follow_up.step is None else follow_up.step
        return seek_to_step(replace(state, document=document), answered_timeline, step), answered_timeline


def _build_custom_question(
    spec: schema.QuestionSpec, before: PlaceholderResolver, after: PlaceholderResolver
) -> Question:
    """The reasons are resolved by `after`, from the run that is shown once the question is answered."""
    if spec.prompt is None or len(spec.options) < 2:
        raise InputError(Message("Give it a “prompt” and at least two “options”, or else a “kind”."))
    texts, reasons = [], []
    for index, option in enumerate(spec.options):
        with locate_errors(f"options {index + 1}"):
            if (option.right is None) == (option.wrong is None):
                raise InputError(Message('Give it one reason: either right = "…" or wrong = "…".'))
            texts.append(_render_text(option.text, before))
            reasons.append(_render_text(option.right or option.wrong or "", after))
    correct_indices = [index for index, option in enumerate(spec.options) if option.right]
    if len(correct_indices) != 1:
        reason = Message("Exactly one option must have “right”, not {count}.", count=len(correct_indices))
        raise LessonError(reason, "options")
    with locate_errors("prompt"):
        prompt = _render_text(spec.prompt, before)
    with locate_errors("hint"):
        hint = _render_text(spec.hint or "", before)
    index = correct_indices[0]
    return build_multiple_choice_question(prompt, texts, index, reasons[index], reasons, hint)
