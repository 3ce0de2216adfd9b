"""The document: what the window shows, the command line builds and a `.steps` file saves."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from visualizer.core.point_set import PointSet
from visualizer.document.run_config import RunConfig
from visualizer.model.frame import View
from visualizer.model.parameters import Effect, ParameterChange
from visualizer.model.scene import Box
from visualizer.model.selection import Selection
from visualizer.model.trace import Trace

END_POSITION = math.inf
"""The position of the last step, for any step count."""
SIDE_NAMES = ("left", "right")


@dataclass(frozen=True, eq=False)
class Document:
    points: PointSet
    runs: tuple[RunConfig, ...]
    """One, or two side by side."""
    view: View = field(default_factory=View)
    position: float = 0.0
    camera: Box | None = None
    """The visible region. None fits the points."""

    def replace_run(self, side: int, run: RunConfig) -> Self:
        """Replace the run at `side`. Another algorithm starts without view options."""
        view = self.view if run.algorithm is self.runs[side].algorithm else self.view.replace_options(side, {})
        return replace(self, runs=(*self.runs[:side], run, *self.runs[side + 1 :]), view=view)

    def apply_change(self, change: ParameterChange, side: int = 0, trace: Trace | None = None) -> Self:
        """Store each value in the run at `side` or in its view options, according to the parameter's `effect`."""
        run = self.runs[side].apply_change(change.values, trace)
        values = dict(run.user_parameters)
        view_names = [p.name for p in run.algorithm.parameters if p.effect is not Effect.RUN and p.name in values]
        options = {**self.view.get_options(side), **{name: values.pop(name) for name in view_names}}
        document = self.replace_run(side, replace(run, user_parameters=values))
        return replace(document, view=self.view.replace_options(side, options))

    def seek_to(self, position: float) -> Self:
        return replace(self, position=position, view=drop_step_options(self.view, self.runs))

    def get_view_for(self, points: PointSet) -> View:
        """Return the view, with its selection mapped to `points`, which are an edit of the document's."""
        if points is self.points or not self.view.selection:
            return self.view
        indices = self.points.map_surviving_indices(points, self.view.selected_indices)
        return replace(self.view, selection=Selection.from_indices(indices))

    def replace_points(self, points: PointSet, traces: tuple[Trace, ...] = ()) -> Self:
        """Apply an edit. `traces` are the runs' latest, which supply the parameter changes that it requires."""
        runs = [run.remap_references(self.points, points) for run in self.runs]
        for side, trace in enumerate(traces):
            runs[side] = runs[side].override_parameters(trace.get_changes_after_edit(points))
        return replace(self, points=points, runs=tuple(runs), view=self.get_view_for(points))


def drop_step_options(view: View, runs: Sequence[RunConfig], excluded_names: Collection[str] = ()) -> View:
    """Remove the `Effect.STEP` options of `runs`, such as a dragged axis, other than `excluded_names`."""
    for side, run in enumerate(runs):
        names = {p.name for p in run.algorithm.parameters if p.effect is Effect.STEP}.difference(excluded_names)
        if not names.isdisjoint(options := view.get_options(side)):
            view = view.replace_options(side, {name: value for name, value in options.items() if name not in names})
    return view
