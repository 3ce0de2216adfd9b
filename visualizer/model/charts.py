"""Charts and linked plots, made of the same marks as a scene."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from visualizer.core.arrays import Floats
from visualizer.model.marks import AreaStyle, CachedLayer, Mark
from visualizer.model.parameters import ParameterChange


@dataclass(frozen=True)
class ChartAxis:
    low: float
    high: float
    title: str = ""
    ticks: tuple[tuple[float, str], ...] | None = None
    """Values and their labels. None picks round numbers."""


@dataclass(frozen=True)
class BarSegment:
    """One segment of a stacked bar under a chart."""

    text: str
    size: float
    style: AreaStyle


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: ChartAxis
    y: ChartAxis
    marks: tuple[Mark, ...]
    bar_segments: tuple[BarSegment, ...] = ()
    on_pick: Callable[[float, float], ParameterChange] | None = None
    """Maps a click or a drag at (x, y) to the change that it requests."""
    name: str = ""
    """The stable identifier of its tab, for a chart of `Trace.get_charts`."""
    pick_position: tuple[float, float] | None = None
    """The (x, y) that stands for the current value, such as a point on a cut line. The arrow keys start there."""

    @cached_property
    def cache_key(self) -> object:
        """Charts with equal keys render identically."""
        return self.x, self.y, self.bar_segments, [_get_cache_key(mark) for mark in self.marks]


@dataclass(frozen=True, eq=False)
class LinkedPlot:
    """A chart beside the scene, as large as it, that shares its selection."""

    chart: Chart
    coordinates: Floats
    """The position of each point in the chart, or NaN for a point that it does not show."""


def _get_cache_key(mark: Mark) -> object:
    if isinstance(mark, CachedLayer):
        return mark.key, mark.opacity
    return type(mark), [part.tobytes() if isinstance(part, np.ndarray) else part for part in vars(mark).values()]
