"""A run as a schedule of phases, and the `Trace` that dispatches each step to its phase."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum

from visualizer.model.animation import ease_progress, split_position
from visualizer.model.calculation import Calculation
from visualizer.model.frame import Narration, View
from visualizer.model.scene import Scene
from visualizer.model.trace import PointExplanation, Trace


@dataclass(frozen=True)
class Step:
    """A position in a run, resolved to its phase."""

    number: int
    phase: Enum
    index: int
    """How many earlier steps belong to the same phase."""
    progress: float = 1.0
    """The completed fraction of the step's animation."""

    @property
    def position(self) -> float:
        return self.number - (1 - self.progress)


class Schedule:
    """The phase of each step. Each algorithm names its phases in an enum."""

    def __init__(self, segments: Iterable[tuple[Enum, int]]) -> None:
        """Each of `segments` is a phase and its number of consecutive steps. A phase may recur."""
        self._segment_starts: list[Step] = []
        self._step_counts = Counter[Enum]()
        self._first_steps: dict[Enum, int] = {}
        self.last_step = -1
        for phase, step_count in segments:
            if step_count:
                self._segment_starts.append(Step(self.last_step + 1, phase, self._step_counts[phase]))
                self._first_steps.setdefault(phase, self.last_step + 1)
                self._step_counts[phase] += step_count
                self.last_step += step_count

    def locate_step(self, position: float) -> Step:
        number, progress = split_position(position)
        start = self._segment_starts[bisect_right(self._segment_starts, number, key=_get_number) - 1]
        return Step(number, start.phase, start.index + number - start.number, progress)

    def count_steps(self, phase: Enum) -> int:
        return self._step_counts[phase]

    def find_step(self, phase: Enum, index: int = 0) -> int:
        """Return the number of the step that has this `index` within `phase`."""
        start = next(s for s in reversed(self._segment_starts) if s.phase is phase and s.index <= index)
        return start.number + index - start.index

    def get_progress(self, phase: Enum, position: float) -> float:
        """Return the eased fraction of a non-recurring `phase` played at `position`, or 0 if it is absent."""
        if (first_step := self._first_steps.get(phase)) is None or position <= first_step - 1:
            return 0.0
        if position >= first_step - 1 + (step_count := self._step_counts[phase]):
            return 1.0
        number, progress = split_position(position)
        return (number - first_step + ease_progress(progress)) / step_count


def _get_number(step: Step) -> int:
    return step.number


@dataclass(frozen=True, kw_only=True)
class Phase:
    """All that one kind of step shows. The functions are bound to the algorithm's result."""

    get_label: Callable[[Step], str]
    """Returns the text of the button that leads to the step."""
    draw_scene: Callable[[Step, View], Scene]
    narrate_step: Callable[[Step, View], Narration]
    build_calculation: Callable[[Step, View], Calculation] = lambda step, view: ()
    pseudocode_lines: tuple[str, ...] = ()
    """The names of the lines that every such step runs. A narration may add others."""
    get_point_status: Callable[[Step, int], str] = lambda step, point: ""
    explain_point: Callable[[Step, int], PointExplanation | None] = lambda step, point: None


@dataclass(frozen=True, eq=False)
class ScheduledTrace[ResultT](Trace):
    """Subclasses add the JSON results, the pseudocode and any optional features of `Trace`."""

    result: ResultT
    schedule: Schedule
    phases: Mapping[Enum, Phase]

    @property
    def last_step(self) -> int:
        return self.schedule.last_step

    def get_step_name(self, step: int) -> str:
        located = self.schedule.locate_step(step)
        return self.phases[located.phase].get_label(located)

    def get_scene(self, position: float, view: View) -> Scene:
        located = self.schedule.locate_step(position)
        return self.phases[located.phase].draw_scene(located, view)

    def get_described_phase(self, step: Step, view: View) -> Phase:
        """Return the phase that supplies the narration and the calculation. A subclass may let `view` change it."""
        return self.phases[step.phase]

    def get_narration(self, step: int, view: View) -> Narration:
        located = self.schedule.locate_step(step)
        phase = self.get_described_phase(located, view)
        narration = phase.narrate_step(located, view)
        return replace(narration, active_lines=narration.active_lines.union(phase.pseudocode_lines))

    def get_calculation(self, step: int, view: View) -> Calculation:
        located = self.schedule.locate_step(step)
        return self.get_described_phase(located, view).build_calculation(located, view)

    def get_point_status(self, point: int, step: int) -> str:
        located = self.schedule.locate_step(step)
        return self.phases[located.phase].get_point_status(located, point)

    def explain_point(self, point: int, step: int) -> PointExplanation | None:
        located = self.schedule.locate_step(step)
        return self.phases[located.phase].explain_point(located, point)
