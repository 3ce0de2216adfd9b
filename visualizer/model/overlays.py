"""The marks that every scene gets, whichever algorithm drew it: names, the selection and known classes."""

from dataclasses import replace

import numpy as np

from visualizer.core.arrays import Floats
from visualizer.core.messages import gettext
from visualizer.core.point_set import NO_CLASS, KnownClasses, PointSet
from visualizer.model.charts import LinkedPlot
from visualizer.model.frame import View
from visualizer.model.marks import FAINT_POINT, Labels, LabelStyle, Markers, MarkerStyle
from visualizer.model.scene import LegendEntry, Scene, take_rows
from visualizer.model.scene_3d import draw_depth_cued_markers

MAX_NAMED_POINTS = 30
MAX_RINGED_POINTS = 12
MAX_POINTS_OVER_HIGHLIGHT = 5000
"""More points would hide a highlight, so it is drawn over them."""


def add_overlays(scene: Scene, points: PointSet, view: View) -> Scene:
    if view.colors_by_class and points.classes:
        scene = _color_by_class(scene, points.classes)
    if view.selection:
        scene = _add_selection(scene, take_rows(scene.coordinates, view.selected_indices))
    if 0 < len(points) <= MAX_NAMED_POINTS:
        names = Labels(scene.coordinates, tuple(map(points.get_name, range(len(points)))), LabelStyle.NAME)
        scene = replace(scene, foreground=(*scene.foreground, names))
    return scene


def add_linked_selection(plot: LinkedPlot | None, view: View) -> LinkedPlot | None:
    """Return `plot` with the selected points marked."""
    if plot is None or not view.selection:
        return plot
    selected = take_rows(plot.coordinates, view.selected_indices)
    selected = selected[~np.isnan(selected[:, 0])]
    few = len(selected) <= MAX_RINGED_POINTS
    markers = Markers(selected, MarkerStyle.SELECTED) if few else Markers(selected, MarkerStyle.HIGHLIGHT, opacity=0.5)
    return replace(plot, chart=replace(plot.chart, marks=(*plot.chart.marks, markers)))


def _add_selection(scene: Scene, coordinates: Floats) -> Scene:
    """A large selection is highlighted, because many rings would overlap and hide their points."""
    if len(coordinates) <= MAX_RINGED_POINTS:
        coordinates = coordinates[~np.isnan(coordinates[:, 0])]  # hidden points
        return replace(scene, foreground=(*scene.foreground, Markers(coordinates, MarkerStyle.SELECTED)))
    if len(scene.coordinates) > MAX_POINTS_OVER_HIGHLIGHT:
        return replace(scene, foreground=(Markers(coordinates, MarkerStyle.HIGHLIGHT, opacity=0.3), *scene.foreground))
    return replace(scene, background=(*scene.background, Markers(coordinates, MarkerStyle.HIGHLIGHT)))


def _color_by_class(scene: Scene, classes: KnownClasses) -> Scene:
    classified = np.flatnonzero(classes.codes != NO_CLASS)
    codes = classes.codes[classified]
    counts = np.bincount(codes, minlength=len(classes.names))
    depths = None if scene.depths is None else scene.depths[classified]
    return replace(
        scene,
        colors_by_class=True,
        points=(
            Markers(take_rows(scene.coordinates, np.flatnonzero(classes.codes == NO_CLASS)), FAINT_POINT),
            *draw_depth_cued_markers(take_rows(scene.coordinates, classified), depths, MarkerStyle.MEMBER, codes),
        ),
        legend=tuple(
            LegendEntry(gettext("{name} · {count}", name=name, count=counts[code]), MarkerStyle.MEMBER, code)
            for code, name in enumerate(classes.names)
        ),
    )
