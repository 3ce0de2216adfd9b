"""A view says how to display a run, and a frame is what is displayed at one position."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from visualizer.core.arrays import Floats, Ints
from visualizer.core.point_set import PointSet
from visualizer.model.charts import Chart, LinkedPlot
from visualizer.model.parameters import ParameterValues
from visualizer.model.scene import Scene
from visualizer.model.selection import Selection

VARIANCE_SAMPLE_SIZE = 2000


@dataclass(frozen=True, eq=False)
class Embedding:
    """A low-dimensional map of a run's points."""

    digest: bytes
    """The digest of its input. A run shows only the embedding of its own input, so a stale one cannot appear."""
    coordinates: Floats
    """Three for each embedded point, within 1 of the origin."""


@dataclass(frozen=True)
class View:
    """All that changes the display but not the result."""

    columns: tuple[int, int] = (0, 1)
    """The indices of the two features on the canvas, when there are more than two."""
    shows_components: bool = False
    """Whether points with more than two features are projected on PC1 and PC2 instead."""
    orbit: tuple[float, float] = (0.0, 0.0)
    """The user's rotation of a 3-D scene, as azimuth and elevation in degrees."""
    colors_by_class: bool = False
    """Whether the points are coloured by their known classes."""
    selection: Sequence[int] = ()
    shows_explanation: bool = False
    """Whether the explanation of the first selected point is drawn."""
    options: ParameterValues = frozendict()
    """The view parameters of the only or the left run, where they differ from the default."""
    embeddings: tuple[Embedding, ...] | None = None
    """Unless None, the last step shows a t-SNE map of the clustering, once its own is among these."""
    right_options: ParameterValues = frozendict()
    """Side by side, the view parameters of the right run."""

    @classmethod
    def from_points(cls, points: PointSet) -> Self:
        """Show the first two features or, if one is constant like a digit's corner, the two of largest variance."""
        rows = points.values[:: 1 + len(points) // VARIANCE_SAMPLE_SIZE]
        if len(points.columns) <= 2 or len(rows) < 2 or np.ptp(rows[:, :2], axis=0).all():
            return cls()
        x, y = np.argsort(-rows.var(axis=0), kind="stable")[:2].tolist()
        return cls(columns=(x, y), shows_components=points.image_shape is not None)

    def get_options(self, side: int) -> ParameterValues:
        return self.right_options if side else self.options

    def replace_options(self, side: int, options: ParameterValues) -> Self:
        return replace(self, right_options=options) if side else replace(self, options=options)

    def replace_all_options(self, options: Sequence[ParameterValues]) -> Self:
        """Set `options`, which has one mapping for each run."""
        return replace(self, options=options[0], right_options=options[1] if len(options) > 1 else {})

    @property
    def side_views(self) -> tuple[View, View]:
        """The views for the left and the right trace, each of which reads only `options`."""
        return self, replace(self, options=self.right_options)

    @property
    def projection_key(self) -> object:
        """Changes whenever the points' canvas coordinates do, so that the canvas fits them again."""
        return self.columns, self.shows_components, bool(self.embeddings)

    @property
    def selected_indices(self) -> Ints:
        return Selection.from_indices(self.selection).indices

    @property
    def explained_point(self) -> int | None:
        return self.selection[0] if self.shows_explanation and self.selection else None


@dataclass(frozen=True)
class Narration:
    headline: str
    body: str
    active_lines: frozenset[str] = frozenset()
    """The names of the pseudocode lines that ran."""


@dataclass(frozen=True, eq=False)
class Frame:
    step: int
    scene: Scene
    narration: Narration
    make_charts: Callable[[], tuple[Chart, ...]] = tuple
    linked_plot: LinkedPlot | None = None

    @cached_property
    def charts(self) -> tuple[Chart, ...]:
        """Built on demand, since often no chart is visible."""
        return self.make_charts()
