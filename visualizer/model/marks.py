"""The primitives that scenes and charts are made of.

Coordinates are arrays of shape (n, 2), in axis units. A mark's style is semantic, and the theme decides its
appearance. `groups` (one index, or one for each item) colours a mark by cluster or class instead.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from visualizer.core.arrays import Floats, Ints
from visualizer.core.metric import Metric

Groups = Ints | int | None


class PointShape(Enum):
    DISC = auto()
    DOT = auto()
    """A smaller disc."""
    RING = auto()
    OUTLINE = auto()
    """An unfilled circle around a point. With `Markers.sizes`, it shows a value."""
    DIAMOND = auto()
    CROSS = auto()


class PaletteColor(StrEnum):
    """Each value names a field of the theme."""

    BLUE = "blue"
    ORANGE = "orange"
    YELLOW = "yellow"
    GRAY = "gray"
    LIGHT_GRAY = "light_gray"


class PointStyle(NamedTuple):
    """A marker that an algorithm declares for a state of its points. A group's colour replaces `color`."""

    shape: PointShape
    color: PaletteColor


FAINT_POINT = PointStyle(PointShape.DOT, PaletteColor.LIGHT_GRAY)


class MarkerStyle(Enum):
    # These represent points, so they shrink as the point count grows.
    POINT = auto()
    MEMBER = auto()
    """Takes its shape as well as its colour from its group."""
    PROJECTION = auto()
    # Rings around a point.
    FOCUS = auto()
    LIT = auto()
    CHANGED = auto()
    SELECTED = auto()
    HIGHLIGHT = auto()
    """A filled disc behind each point of a large selection."""
    # Markers of a fixed size.
    CENTROID = auto()
    """Shows its group's number, counted from 1."""
    WAYPOINT = auto()
    MEAN = auto()
    HANDLE = auto()
    READING = auto()
    """A value on a chart."""


class LineStyle(Enum):
    LINK = auto()
    CHAIN = auto()
    TRAIL = auto()
    RESIDUAL = auto()
    AXIS = auto()
    COMPONENT = auto()
    GUIDE = auto()
    CURVE = auto()
    THRESHOLD = auto()
    BRANCH = auto()
    """A line of a tree, or the outline of one of its clusters."""


class AreaStyle(Enum):
    NEIGHBORHOOD = auto()
    """The current neighbourhood: filled, with a solid outline."""
    SAMPLE = auto()
    """An example of a neighbourhood: a dashed outline."""
    OUTLINE = auto()
    """One neighbourhood among many: a faint outline."""
    CLUSTER = auto()
    MUTED = auto()
    """Solid grey, for what belongs to no group."""
    EXPLAINED = auto()
    RESIDUAL = auto()


class LabelStyle(Enum):
    NAME = auto()
    NOTE = auto()
    BADGE = auto()
    """A condition that holds, or a key value."""
    MUTED_BADGE = auto()
    """A condition that fails."""
    CALLOUT = auto()
    """Points out something that is easy to miss."""


@dataclass(frozen=True, eq=False)
class Markers:
    coordinates: Floats
    style: MarkerStyle | PointStyle
    groups: Groups = None
    scale: float = 1.0
    opacity: float = 1.0
    sizes: Floats | None = None
    """A positive factor on the radius of each marker. Unlike `scale`, it leaves the stroke width unchanged."""


@dataclass(frozen=True, eq=False)
class BlendedMarkers:
    """Points that belong partly to several groups. Each mixes their colours, and has the shape of one of `groups`."""

    coordinates: Floats
    groups: Ints
    memberships: Floats
    """A row for each group and a column for each point. Each column sums to 1."""
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class FilledPolygon:
    coordinates: Floats
    style: AreaStyle
    groups: int | None = None
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Discs:
    """Everything within `radius` of each centre: circles, or diamonds for Manhattan distance."""

    centers: Floats
    radius: float | Floats
    """One for all the discs, or one for each."""
    style: AreaStyle
    metric: Metric = Metric.EUCLIDEAN
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class DiscUnion:
    """The union of the first `count` discs of a fixed sequence, with one flat colour for each group.

    `key` identifies the whole sequence, so that the union can be cached as it grows. The last disc counted is drawn
    at `growth` times the radius.
    """

    key: Hashable
    centers: Floats
    groups: Ints
    count: int
    radius: float
    metric: Metric
    growth: float = 1.0
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class VoronoiRegions:
    """The Voronoi cells of `sites`, each filled with its group's colour."""

    sites: Floats
    metric: Metric
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Segments:
    starts: Floats
    ends: Floats
    style: LineStyle
    groups: Groups = None
    opacity: float = 1.0
    infinite: bool = False
    """Whether each segment extends to the edges of the plot."""
    arrow: bool = False


@dataclass(frozen=True, eq=False)
class Curve:
    coordinates: Floats
    style: LineStyle
    groups: int | None = None
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Bars:
    """Rectangles between pairs of opposite corners."""

    lows: Floats
    highs: Floats
    style: AreaStyle
    groups: Groups = None
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Labels:
    """Plain text beside `coordinates`. The painter keeps it inside the plot and clear of other labels."""

    coordinates: Floats
    texts: tuple[str, ...]
    style: LabelStyle
    clearance: float = 0.0
    """The offset from each coordinate, in axis units, such as the radius of a circle around it."""
    preferred_direction: tuple[float, float] = (1.0, 1.0)
    """The preferred side, with y upwards."""
    opacity: float = 1.0
    avoids_points: bool = False
    """Whether to choose the side that hides the fewest points. On a moving coordinate, the label would jump."""


@dataclass(frozen=True, eq=False)
class CachedLayer:
    """Marks that last for many frames. Layers with equal keys render identically, so `build_marks` is rarely called."""

    key: Hashable
    build_marks: Callable[[], tuple[Mark, ...]]
    opacity: float = 1.0


Mark = (
    Markers
    | BlendedMarkers
    | FilledPolygon
    | Discs
    | DiscUnion
    | VoronoiRegions
    | Segments
    | Curve
    | Bars
    | Labels
    | CachedLayer
)

MAX_LINE_COUNT = 2000
MAX_SAMPLE_SIZE = 1000


def sample_lines(count: int, max_count: int = MAX_LINE_COUNT) -> slice:
    """Return the slice of `count` lines to draw. More than `max_count` only blur. Points are never sampled."""
    return slice(None, None, 1 if count <= max_count else math.ceil(count / min(max_count, MAX_SAMPLE_SIZE)))
