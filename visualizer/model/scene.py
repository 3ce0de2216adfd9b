"""What the canvas shows at one position, and the mapping from the canvas back to the data."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from visualizer.core.arrays import Floats, Ints
from visualizer.core.metric import Metric
from visualizer.model.marks import AreaStyle, LineStyle, Mark, MarkerStyle, PointStyle
from visualizer.model.parameters import ParameterChange


def take_rows(coordinates: Floats, rows: Ints) -> Floats:
    """Return `coordinates[rows]`, several times faster, in either memory order."""
    if coordinates.flags.c_contiguous:
        return coordinates.take(rows, axis=0)
    return np.array([coordinates[:, 0][rows], coordinates[:, 1][rows]]).T


@dataclass(frozen=True)
class Box:
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def from_coordinates(cls, coordinates: Floats, margin: float = 0.0) -> Self:
        """Return the bounding box of `coordinates` plus `margin`, or the 0 to 10 grid if there are none."""
        if not len(coordinates):
            return cls(0, 0, 10, 10)
        (left, right), (bottom, top) = ((float(values.min()), float(values.max())) for values in coordinates.T)
        if left == right and bottom == top:
            margin = max(margin, 1.0, 1e-6 * max(abs(left), abs(bottom)))
        return cls(left - margin, bottom - margin, right + margin, top + margin)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def center(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def interpolate_to(self, other: Box, fraction: float) -> Box:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Box(*(start * (1 - fraction) + end * fraction for start, end in pairs))


@dataclass(frozen=True, eq=False)
class Handle:
    """A draggable target: the point at `coordinates` or, with a `radius`, the outline around it."""

    coordinates: Floats
    on_drag: Callable[[Floats], ParameterChange]
    """Maps the pointer's coordinates to a change. A drag keeps calling the handle that it started on."""
    hint: str
    radius: float = 0.0
    metric: Metric = Metric.EUCLIDEAN


@dataclass(frozen=True)
class LegendEntry:
    text: str
    style: MarkerStyle | PointStyle | LineStyle | AreaStyle
    group: int | None = None
    neutral: bool = False
    """Only its shape is meaningful, since the marks take their groups' colours."""
    omitted_count: int = 0
    """How many more of its kind have no entry."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Scene:
    background: tuple[Mark, ...] = ()
    points: tuple[Mark, ...]
    """The marks that represent the points. Colouring by known class replaces them."""
    foreground: tuple[Mark, ...] = ()
    colors_by_class: bool = False
    """Colour shows the known classes, so clusters in `background` and `foreground` are drawn grey."""
    legend: tuple[LegendEntry, ...] = ()
    """If space is short, the last entries are omitted."""
    coordinates: Floats
    """Where each point is drawn, or NaN for a hidden point."""
    hidden_count: int = 0
    depths: Floats | None = None
    """In a 3-D scene, the depth of each point, from −1 (far) to 1 (near)."""
    extent: Box
    """The box that "fit" shows. If it changes with the position, the camera follows it."""
    axis_titles: tuple[str, str] = ("", "")
    grid_opacity: float = 1.0
    """Of the grid and its tick labels, which would mislead in a 3-D scene."""
    follows_columns: bool = False
    """Whether the scene depends on `View.columns`."""
    follows_components: bool = False
    """Whether the scene depends on `View.shows_components`."""
    number_line: bool = False
    """There is one feature, so the vertical axis has no meaning."""
    caption: str = ""
    """What the scene omits, such as the features that are not shown."""
    handles: tuple[Handle, ...] = ()
    describe_position: Callable[[Floats], str] | None = None
    """Maps canvas coordinates to the tooltip that is shown there when the pointer is on no point or handle."""
    to_data: Callable[[Floats], Floats] | None = None
    """Maps canvas coordinates to rows in the file's units, if the projection is invertible."""
    lock_reason: str = ""
    """Why points cannot be added or moved here, when `to_data` is None."""
    on_click: Callable[[Floats], ParameterChange] | None = None
    """Handles a click instead of the pointer tool, as while centroids are being placed."""
