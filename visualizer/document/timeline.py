"""A computed document: its traces under one playhead."""

import math
import re
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from visualizer.algorithms.common.scores import compute_adjusted_rand
from visualizer.algorithms.common.tsne.scene import build_embedding_frame
from visualizer.core.errors import Diagnostic, InputError
from visualizer.core.messages import Message, gettext
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress, ignore_progress, scale_progress
from visualizer.document.document import END_POSITION, SIDE_NAMES, Document
from visualizer.document.modes import COMPARE_MODE, get_shared_names
from visualizer.document.placeholder_trace import PlaceholderTrace
from visualizer.document.run_config import RunConfig
from visualizer.document.scale_diagnostics import iter_scale_diagnostics
from visualizer.model.animation import split_position
from visualizer.model.frame import Frame, View
from visualizer.model.scene import Box
from visualizer.model.trace import Trace


@dataclass(frozen=True, eq=False)
class Timeline:
    """It has the steps of its longest trace. A shorter trace advances proportionally."""

    runs: tuple[RunConfig, ...]
    traces: tuple[Trace, ...]
    error: Diagnostic | None = None
    """Why a run failed, if one did. Its trace is then a `PlaceholderTrace`."""
    is_pending: bool = False

    @classmethod
    def from_document(cls, document: Document, progress: Progress = ignore_progress) -> Self:
        """Compute every run. Raise `InputError` if one fails."""
        timeline = cls.try_compute(document, progress)
        if timeline.error:
            raise InputError(**vars(timeline.error))
        return timeline

    @classmethod
    def try_compute(cls, document: Document, progress: Progress, previous: Timeline | None = None) -> Self:
        """Compute the runs that `previous` lacks. A failure is stored in `error`."""
        traces, diagnostic, side_count = [], None, len(document.runs)
        for side, run in enumerate(document.runs):
            run_progress = scale_progress(progress, side / side_count, (side + 1) / side_count)
            try:
                cached = previous and previous.find_trace(run, document.points)
                traces.append(cached or run.algorithm.run(document.points, run.parameters, run_progress))
            except InputError as error:
                diagnostic = error.diagnostic
                traces.append(PlaceholderTrace.from_error(document.points, run, diagnostic.message))
        runs = tuple(run.store_suggested_lengths(trace) for run, trace in zip(document.runs, traces, strict=True))
        return cls(runs, tuple(traces), diagnostic)

    @classmethod
    def from_pending_document(cls, document: Document) -> Self:
        traces = tuple(PlaceholderTrace.from_pending_run(document.points, run) for run in document.runs)
        return cls(document.runs, traces, is_pending=True)

    @classmethod
    def from_cancelled_document(cls, document: Document) -> Self:
        reason = Message("The run was cancelled. Change a parameter to run it again.")
        traces = tuple(PlaceholderTrace.from_error(document.points, run, reason) for run in document.runs)
        return cls(document.runs, traces, Diagnostic(reason))

    @property
    def points(self) -> PointSet:
        return self.traces[0].points

    @property
    def longest_trace(self) -> Trace:
        return max(self.traces, key=lambda trace: trace.last_step)

    @property
    def last_step(self) -> int:
        return self.longest_trace.last_step

    @property
    def has_shared_axes(self) -> bool:
        """Whether there are two runs in the same units, which then show the same region."""
        return len(self.traces) > 1 and len({trace.space.standardized for trace in self.traces}) == 1

    @property
    def repeats_algorithm(self) -> bool:
        """Whether both sides run the same algorithm, so that its name does not identify a run."""
        return len({run.algorithm.name for run in self.runs}) < len(self.runs)

    @property
    def run_titles(self) -> tuple[str, ...]:
        """A distinct title for each run: "DBSCAN", or "DBSCAN (left)" if the algorithm is repeated."""
        if not self.repeats_algorithm:
            return tuple(str(run.algorithm.title) for run in self.runs)
        title = self.runs[0].algorithm.title
        return gettext("{algorithm} (left)", algorithm=title), gettext("{algorithm} (right)", algorithm=title)

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return tuple(dict.fromkeys(item for trace in self.traces for item in iter_scale_diagnostics(trace.space)))

    def parse_step_range(self, requested: str | None) -> range:
        """Parse text such as "3-7", "3-end" or "5". None means every step."""
        match = re.fullmatch(r"(\d{1,9}|end)(?:[-–](\d{1,9}|end))?", (requested or "0-end").replace(" ", ""))
        bounds = [self.last_step if end == "end" else int(end) for end in match.groups() if end] if match else []
        if not bounds or not bounds[0] <= bounds[-1] <= self.last_step:
            message = Message(
                "“{requested}” is not among the steps, which go from 0 to {last}. "
                "Give a step such as 1, or a range such as 0-end.",
                requested=requested,
                last=str(self.last_step),
            )
            raise InputError(message)
        return range(bounds[0], bounds[-1] + 1)

    def matches_document(self, document: Document) -> bool:
        return not self.is_pending and document.points is self.points and document.runs == self.runs

    def find_trace(self, run: RunConfig, points: PointSet) -> Trace | None:
        matches = (t for r, t in zip(self.runs, self.traces, strict=True) if r == run and t.points is points)
        return next((trace for trace in matches if not isinstance(trace, PlaceholderTrace)), None)

    def get_trace_positions(self, position: float) -> tuple[float, ...]:
        """Return the position of each trace. All are integers if `position` is an integer."""
        step, fraction = split_position(min(position, self.last_step))
        if step <= 0:
            return (0.0,) * len(self.traces)
        spans = [[s * t.last_step // self.last_step for s in (step - 1, step)] for t in self.traces]
        return tuple(start + fraction * (end - start) for start, end in spans)

    def to_timeline_step(self, side: int, step: int) -> int:
        """Return the first timeline step at which the trace at `side` has reached its own `step`."""
        return math.ceil(step * self.last_step / max(self.traces[side].last_step, 1))

    def get_step_name(self, step: int) -> str:
        """Return the label of the button that advances to `step`."""
        return self.longest_trace.get_step_name(step)

    def get_frames(self, position: float, view: View) -> tuple[Frame, ...]:
        sides = zip(self.traces, self.get_trace_positions(position), view.side_views, strict=False)
        frames = tuple(build_embedding_frame(t, p, v) or t.get_frame(p, v) for t, p, v in sides)
        if not self.has_shared_axes:
            return frames
        boxes = [frame.scene.extent for frame in frames]
        extent = Box.from_coordinates(np.array([[b.left, b.bottom, b.right, b.top] for b in boxes]).reshape(-1, 2))
        return tuple(replace(frame, scene=replace(frame.scene, extent=extent)) for frame in frames)

    def map_position_from(self, previous: Timeline, position: float) -> float:
        """Map `position` in `previous` to the step about the same point, or else to the same step."""
        if position == END_POSITION or not 0 < position < previous.last_step:
            return position
        point_index = previous.longest_trace.get_point_at_step(math.ceil(position))
        if point_index is not None:
            indices = previous.points.map_surviving_indices(self.points, [point_index])
            step = self.longest_trace.get_step_of_point(int(indices[0])) if len(indices) else None
            if step is not None:
                return step
        return math.ceil(position)

    def summary(self) -> dict[str, Any]:
        """Return the result, as `--json` prints it."""
        if len(self.traces) == 1:
            return self.traces[0].summary()
        left, right = self.traces
        keys = SIDE_NAMES if self.repeats_algorithm else (left.algorithm, right.algorithm)
        sides = {key: trace.summary() for key, trace in zip(keys, self.traces, strict=True)}
        parameters = {key: side["parameters"].copy() for key, side in sides.items()}
        if not self.repeats_algorithm:
            homonyms = left.parameters.keys() & right.parameters.keys()
            homonyms -= get_shared_names(*(run.algorithm for run in self.runs))
            parameters = {f"{k}.{n}" if n in homonyms else n: v for k in keys for n, v in parameters[k].items()}
        common = {key: sides[keys[0]][key] for key in ("columns", "points_used", "rows_left_out")}
        result = {"algorithm": COMPARE_MODE, "parameters": parameters, **common, "steps": self.last_step, **sides}
        if left.labels is not None and right.labels is not None:
            result["agreement"] = compute_adjusted_rand(left.labels, right.labels)
        return result

    def explain(self, step: int, view: View | None = None) -> str:
        """Return the narration and the calculation of `step`, for each trace in turn."""
        if len(self.traces) == 1 or step not in range(self.last_step + 1):
            return self.longest_trace.explain(step, view)
        views = (view or View()).side_views
        sides = zip(self.run_titles, self.traces, self.get_trace_positions(step), views, strict=True)
        return "\n\n".join(f"{title}: {trace.explain(int(p), v)}" for title, trace, p, v in sides)
