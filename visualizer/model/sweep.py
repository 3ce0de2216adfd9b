"""Background computations that help to choose a parameter, such as trying every k."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from visualizer.core.messages import Text
from visualizer.core.progress import Progress
from visualizer.model.charts import Chart
from visualizer.model.parameters import ParameterAction, ParameterChange
from visualizer.model.trace import Trace


@dataclass(frozen=True, eq=False)
class SweepReport:
    charts: tuple[Chart, ...] = ()
    note: str = ""
    actions: tuple[ParameterAction, ...] = ()
    """Shown as a list of buttons."""
    playback_changes: tuple[ParameterChange, ...] = ()
    """Changes to play one after another."""


@dataclass(frozen=True)
class ParameterSweep:
    name: str
    """The stable identifier of its tab."""
    title: Text
    varied_parameters: frozenset[str]
    """The parameters that the results do not depend on. Changing one needs a new report only."""
    compute_results: Callable[[Any, Progress], Iterator[Any]]
    """Receives the algorithm's trace, and yields the cumulative results after each parameter value."""
    build_report: Callable[[Any, Any], SweepReport]
    """Maps (results, the current trace) to a report. It runs on the GUI thread, so it must be fast."""

    def get_cache_key(self, trace: Trace) -> object:
        """Return a key that is equal for all traces that give the same results."""
        fixed = {name: value for name, value in trace.parameters.items() if name not in self.varied_parameters}
        return trace.points.cache_key, fixed
