"""Records a lesson. Pages that show the same run share its recording."""

from dataclasses import dataclass, field, replace
from typing import Any

from visualizer.core.errors import InputError
from visualizer.core.messages import gettext, join_sentences
from visualizer.core.progress import Progress, ignore_progress, scale_progress
from visualizer.document.document import Document
from visualizer.document.timeline import Timeline
from visualizer.export.formats import check_page_point_count
from visualizer.export.variation import compute_variants, find_parameter, suggest_variations
from visualizer.export.web import schema
from visualizer.export.web.frame_recorder import FrameRecorder
from visualizer.export.web.questions import record_question
from visualizer.export.web.run_recorder import RunRecorder
from visualizer.model.parameters import FloatParameter, IntegerParameter
from visualizer.model.sweep import ParameterSweep, SweepReport
from visualizer.teaching.lessons.lesson import BOLD_PATTERN, Lesson, LessonPage
from visualizer.teaching.lessons.schema import FlowchartNode

MAX_SHORT_RUN_STEPS = 50
SECONDARY_BUDGET_DIVISOR = 40


@dataclass(eq=False)
class _SharedRun:
    document: Document
    timeline: Timeline
    required_steps: set[int] = field(default_factory=set)
    """The steps that pages show, which thinning must keep."""

    @property
    def is_secondary(self) -> bool:
        """Whether only a slider or a button shows it, or it is long and pages show only its result."""
        last_step = self.timeline.last_step
        return not self.required_steps or (self.required_steps == {last_step} and last_step > MAX_SHORT_RUN_STEPS)


class LessonRecorder:
    def __init__(self, recorder: FrameRecorder, lesson: Lesson) -> None:
        self._recorder, self._lesson = recorder, lesson
        self._runs: list[_SharedRun] = []
        self._sweep_results: list[tuple[object, Any]] = []

    def record_lesson(self, progress: Progress) -> tuple[schema.RecordedLesson, list[schema.RecordedRun]]:
        for page in self._lesson.pages:
            check_page_point_count(page.initial_state.document.points)
        pages, runs = [], []
        for index, page in enumerate(self._lesson.pages):
            progress(index / len(self._lesson.pages) / 3)
            pages.append(self._record_page(page, index))
        primary_run_count = sum(not run.is_secondary for run in self._runs)
        for index, run in enumerate(self._runs):
            start, end = ((1 + 2 * position / len(self._runs)) / 3 for position in (index, index + 1))
            run_count = SECONDARY_BUDGET_DIVISOR if run.is_secondary else primary_run_count
            run_recorder = RunRecorder(self._recorder, run.document, run.timeline)
            runs.append(
                run_recorder.record_run(None, scale_progress(progress, start, end), run_count, run.required_steps)
            )
        return schema.RecordedLesson(self._lesson.title, pages), runs

    def _record_page(self, page: LessonPage, index: int) -> schema.RecordedLessonPage:
        document, question = page.initial_state.document, None
        state = self._record_state(document, page)
        if page.question:
            run = self._runs[state.run]
            question = record_question(self._recorder, document, run.timeline, page.question)
            if page.question.step is not None:
                run.required_steps.add(page.question.step)
        return schema.RecordedLessonPage(
            title=page.title,
            counter=gettext("Page {number} of {count}", number=index + 1, count=len(self._lesson.pages)),
            paragraphs=[BOLD_PATTERN.split(paragraph) for paragraph in page.paragraphs],
            state=state,
            question=question,
            answered_state=self._record_state(page.answered_state.document, page) if page.answered_state else None,
        )

    def _record_state(self, document: Document, page: LessonPage) -> schema.LessonState:
        index = self._add_run(document)
        run = self._runs[index]
        step = round(min(document.position, run.timeline.last_step))
        run.required_steps.add(step)
        charts = run.timeline.longest_trace.get_charts(step, document.view)
        tab_indices = {chart.name: number for number, chart in enumerate(charts, 1)}
        sweep = next((sweep for sweep in document.runs[0].algorithm.sweeps if sweep.name == page.tab), None)
        actions = self._record_actions(run, sweep) if sweep else []
        has_slider = page.needs_parameters or (sweep is not None and not actions)
        variation = self._record_variation(document, run.timeline, sweep) if has_slider else None
        run_indices = {index, *(action.run for action in actions), *(variation.runs if variation else ())}
        return schema.LessonState(
            run=index,
            step=step,
            tab_index=None if page.tab is None else tab_indices.get(page.tab, 0),
            explanation=_explain_selected_point(document, run.timeline, step),
            reports={i: self._record_report(self._runs[i].timeline, sweep) for i in run_indices} if sweep else {},
            actions=actions,
            flowcharts=self._record_flowcharts(run.timeline, document, page.flowchart),
            variation=variation,
        )

    def _add_run(self, document: Document, timeline: Timeline | None = None) -> int:
        for index, run in enumerate(self._runs):
            if _get_run_key(run.document) == _get_run_key(document):
                return index
        self._runs.append(_SharedRun(document, timeline or Timeline.from_document(document)))
        return len(self._runs) - 1

    def _build_report(self, timeline: Timeline, sweep: ParameterSweep) -> SweepReport:
        trace = timeline.traces[0]
        key = sweep, sweep.get_cache_key(trace)
        if (results := next((results for other, results in self._sweep_results if other == key), None)) is None:
            *_, results = sweep.compute_results(trace, ignore_progress)
            self._sweep_results.append((key, results))
        return sweep.build_report(results, trace)

    def _record_report(self, timeline: Timeline, sweep: ParameterSweep) -> schema.RecordedReport:
        report = self._build_report(timeline, sweep)
        titled = [replace(chart, y=replace(chart.y, title=chart.title)) for chart in report.charts]
        charts = [schema.RecordedChart(str(chart.title), self._recorder.record_chart(chart)) for chart in titled]
        return schema.RecordedReport(str(sweep.title), charts, str(report.note))

    def _record_actions(self, run: _SharedRun, sweep: ParameterSweep) -> list[schema.RecordedAction]:
        """Record the run of each button of the report, except one that opens other points."""
        actions = []
        for action in self._build_report(run.timeline, sweep).actions:
            if action.change.dataset is None:
                index = self._add_run(run.document.apply_change(action.change, trace=run.timeline.traces[0]))
                step = self._runs[index].timeline.last_step if action.change.step is None else action.change.step
                actions.append(schema.RecordedAction(str(action.label), index, step))
        return actions

    def _record_flowcharts(
        self, timeline: Timeline, document: Document, nodes: tuple[FlowchartNode, ...]
    ) -> dict[str, schema.RecordedChart]:
        flowcharts: dict[str, schema.RecordedChart] = {}
        for step in range(timeline.last_step + 1) if nodes else ():
            lines = timeline.get_frames(step, document.view)[0].narration.active_lines
            key = ",".join(str(index) for index, line in enumerate(timeline.traces[0].pseudocode) if line.name in lines)
            if key not in flowcharts:
                active = [node for node in nodes if node.lines & lines]
                title = join_sentences(gettext("Flowchart."), *(node.text for node in active))
                drawing = self._recorder.record_flowchart(nodes, [node.name for node in active])
                flowcharts[key] = schema.RecordedChart(str(title), drawing)
        return flowcharts

    def _record_variation(
        self, document: Document, timeline: Timeline, sweep: ParameterSweep | None
    ) -> schema.RecordedVariation | None:
        """Record a slider for the first numeric parameter, of those that `sweep` varies if there is one."""
        for variation in suggest_variations(document, timeline):
            parameter = find_parameter(document, variation.key)[1]
            is_varied = sweep is None or parameter.name in sweep.varied_parameters
            if not (is_varied and isinstance(parameter, FloatParameter | IntegerParameter)):
                continue
            try:
                variants, initial_index = compute_variants(document, timeline, variation)
            except InputError:  # a suggested value does not suit this run
                continue
            runs = [self._add_run(variant.document, variant.timeline) for variant in variants]
            runs[initial_index] = self._add_run(document)
            return schema.RecordedVariation(str(parameter.label), [variant.label for variant in variants], runs)
        return None


def _explain_selected_point(document: Document, timeline: Timeline, step: int) -> str:
    point = document.view.explained_point
    explanation = None if point is None or len(timeline.traces) > 1 else timeline.traces[0].explain_point(point, step)
    return str(explanation.text) if explanation else ""


def _get_run_key(document: Document) -> object:
    runs = [(run.algorithm, run.parameters) for run in document.runs]
    points = document.points
    return points.cache_key, points.title, points.columns, runs, document.view


def translate_lesson_labels() -> dict[str, str]:
    return {
        "lesson": gettext("Lesson"),
        "recordedOnly": gettext(
            "This page plays recorded runs. To drag points or lines, to click a chart, or to use “Why?”, "
            "open the lesson in Cluster Steps."
        ),
        "pages": gettext("Pages"),
        "previousPage": gettext("Previous page"),
        "nextPage": gettext("Next page"),
        "explore": gettext("Step through it yourself"),
    }
