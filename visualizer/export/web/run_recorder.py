"""Records the steps of a timeline, within a budget that bounds the page's size and the export's time."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, Self

import numpy as np

from visualizer.core.messages import gettext, ngettext
from visualizer.core.progress import Progress, ignore_progress
from visualizer.document.document import Document
from visualizer.document.timeline import Timeline
from visualizer.export.formats import check_page_point_count
from visualizer.export.slide import describe_run
from visualizer.export.timing import INITIAL_STEP_COUNT, get_event_steps
from visualizer.export.web.calculation import record_block
from visualizer.export.web.frame_recorder import FrameRecorder, Viewport
from visualizer.export.web.schema import PaneStep, RecordedChart, RecordedFrame, RecordedPane, RecordedRun, RecordedStep
from visualizer.export.web.tables import RECORDING_THEME
from visualizer.model.frame import Frame
from visualizer.model.point_description import describe_point

MIN_STEP_LIMIT, MAX_STEP_LIMIT = 16, 800
POINT_STEP_BUDGET = 300_000
"""The limit on the product of the point count and the number of recorded steps."""
FRAME_BUDGET, POINT_FRAME_BUDGET = 400, 50_000
MIN_FRAMES_PER_STEP, MAX_FRAMES_PER_STEP = 2, 7
FIRST_FRAME_FRACTION = 0.02
"""A transition's first frame is after its start, so that it has the marks of its own step."""
ROW_BUDGET, MIN_TABLE_ROWS, MAX_TABLE_ROWS = 2500, 8, 60

type FrameFilter = Callable[[Frame], Frame]


class Detail(NamedTuple):
    """How much is recorded of each step."""

    frame_count: int = MAX_FRAMES_PER_STEP
    max_row_count: int = MAX_TABLE_ROWS

    @classmethod
    def from_budget(cls, timeline: Timeline, step_count: int) -> Self:
        """Divide the budgets among `step_count` steps of `timeline`."""
        pane_step_count = step_count * len(timeline.traces)
        frame_count = min(FRAME_BUDGET, POINT_FRAME_BUDGET // max(len(timeline.points), 1)) // pane_step_count
        return cls(
            min(max(frame_count, MIN_FRAMES_PER_STEP), MAX_FRAMES_PER_STEP),
            min(max(ROW_BUDGET // pane_step_count, MIN_TABLE_ROWS), MAX_TABLE_ROWS),
        )


def select_steps(timeline: Timeline, steps: range, run_count: int = 1) -> list[int]:
    """Return `steps` or, if they exceed a run's part of the budget, the first few, events and evenly spaced others."""
    limit = min(POINT_STEP_BUDGET // max(len(timeline.points), 1), MAX_STEP_LIMIT) // len(timeline.traces) // run_count
    if len(steps) <= (limit := max(limit, MIN_STEP_LIMIT)):
        return list(steps)
    events = [step for step in get_event_steps(timeline).tolist() if step in steps]
    selected = {*steps[: min(INITIAL_STEP_COUNT + 1, limit // 3)], *_sample_evenly(events, limit // 3)}
    return sorted(selected.union(_sample_evenly(steps, limit - len(selected))))


def _sample_evenly(steps: Sequence[int], max_count: int) -> list[int]:
    return [steps[round(index)] for index in np.linspace(0, len(steps) - 1, min(max_count, len(steps)))]


class RunRecorder:
    def __init__(self, frame_recorder: FrameRecorder, document: Document, timeline: Timeline) -> None:
        check_page_point_count(timeline.points)
        self._recorder, self._timeline, self._view = frame_recorder, timeline, document.get_view_for(timeline.points)
        self._viewports: list[Viewport | None] = [None] * len(timeline.traces)
        if box := document.camera:
            frames = timeline.get_frames(document.position, self._view)
            self._viewports = [Viewport(box, frame.scene.extent) for frame in frames]
        self._latest_charts: dict[tuple[int, int], tuple[object, RecordedChart]] = {}
        self._latest_statuses: dict[int, tuple[int, int]] = {}

    def record_run(
        self,
        steps: range | None = None,
        progress: Progress = ignore_progress,
        run_count: int = 1,
        required_steps: Collection[int] = (),
    ) -> RecordedRun:
        """Record `steps`, by default all, for a page whose budget is shared by `run_count` runs."""
        timeline, points = self._timeline, self._timeline.points
        steps = range(timeline.last_step + 1) if steps is None else steps
        selected, recorded_steps = sorted({*select_steps(timeline, steps, run_count), *required_steps}), []
        detail = Detail.from_budget(timeline, len(selected) * run_count)
        for index, step in enumerate(selected):
            progress(index / len(selected))
            recorded_steps.append(self.record_step(step, detail if index else detail._replace(frame_count=1)))
        notes = []
        if len(selected) < len(steps):
            note = gettext(
                "This page shows {count} of the {total} steps: the first few, marked events and evenly spaced others.",
                count=len(selected),
                total=len(steps),
            )
            notes.append(note)
        panes = [
            RecordedPane(describe_run(run, trace), [(str(line.text), line.indent) for line in trace.pseudocode])
            for run, trace in zip(timeline.runs, timeline.traces, strict=True)
        ]
        title = ngettext("{title}, {count} point", "{title}, {count} points", len(points), title=points.title)
        descriptions = ["\n".join(describe_point(points, index)) for index in range(len(points))]
        return RecordedRun(title, panes, recorded_steps, self._record_events(selected), descriptions, notes)

    def record_step(self, step: int, detail: Detail, frame_filter: FrameFilter = lambda frame: frame) -> RecordedStep:
        """Record `step` and the transition to it. Each frame passes through `frame_filter`."""
        timeline = self._timeline
        fractions = np.linspace(1, FIRST_FRAME_FRACTION, detail.frame_count if step else 1)[::-1].tolist()
        keyframes = [timeline.get_frames(step - 1 + fraction, self._view) for fraction in fractions]
        panes = []
        for side, viewport in enumerate(self._viewports):
            frames = [frame_filter(side_frames[side]) for side_frames in keyframes]
            recorded = [self._recorder.record_frame(frame, len(timeline.traces), viewport) for frame in frames]
            panes.append(self._record_pane(side, frames[-1], recorded, detail))
        counter = gettext("Step {step} of {last_step}", step=step, last_step=timeline.last_step)
        return RecordedStep(step, str(timeline.get_step_name(step)) if step else "", counter, panes)

    def _record_pane(self, side: int, frame: Frame, recorded: list[RecordedFrame], detail: Detail) -> PaneStep:
        trace, narration = self._timeline.traces[side], frame.narration
        calculation = trace.get_calculation(frame.step, self._view.side_views[side])
        return PaneStep(
            frames=recorded,
            headline=str(narration.headline),
            body=str(narration.body),
            active_lines=[index for index, line in enumerate(trace.pseudocode) if line.name in narration.active_lines],
            calculation=[record_block(block, detail.max_row_count) for block in calculation],
            charts=self._record_charts(side, frame),
            statuses=self._record_statuses(side, frame.step),
        )

    def _record_charts(self, side: int, frame: Frame) -> list[RecordedChart]:
        charts = []
        for index, chart in enumerate(frame.charts):
            key, latest = (chart.title, chart.cache_key), self._latest_charts.get((side, index))
            if latest is None or latest[0] != key:
                latest = key, RecordedChart(str(chart.title), self._recorder.record_chart(chart))
                self._latest_charts[side, index] = latest
            charts.append(latest[1])
        return charts

    def _record_statuses(self, side: int, step: int) -> int:
        trace, tables, latest = self._timeline.traces[side], self._recorder.tables, self._latest_statuses.get(side)
        if latest is None or latest[0] != step:
            indices = [tables.strings[str(trace.get_point_status(point, step))] for point in range(len(trace.points))]
            latest = self._latest_statuses[side] = step, tables.add_array(indices)
        return latest[1]

    def _record_events(self, steps: list[int]) -> list[tuple[int, int]]:
        events, theme, recorded_steps = self._timeline.longest_trace.events, RECORDING_THEME, set(steps)
        groups = [None] * len(events.steps) if events.groups is None else events.groups.tolist()
        return [
            (step, self._recorder.tables.add_color(theme.get_optional_group_color(group) or theme.faint_text))
            for step, group in zip(events.steps.tolist(), groups, strict=True)
            if step in recorded_steps
        ]
