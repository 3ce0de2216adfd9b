"""The scene of each phase, and the linked plot."""

from dataclasses import replace

import numpy as np

from visualizer.core.messages import gettext
from visualizer.model.charts import Chart, ChartAxis, LinkedPlot
from visualizer.model.marks import LineStyle, Markers, MarkerStyle, Segments
from visualizer.model.parameters import ParameterChange
from visualizer.model.projection import build_base_scene


def draw_points(result, step, view):
    scene = build_base_scene(result.space, view)
    return replace(scene, points=(Markers(scene.coordinates, MarkerStyle.POINT),))


def draw_split(result, step, view):
    scene = draw_points(result, step, view)
    members = Markers(scene.coordinates, MarkerStyle.MEMBER, result.labels, opacity=step.progress)
    return replace(scene, points=(*scene.points, members))


def build_rank_plot(result):
    """Plot each point's first coordinate against its rank, with a draggable threshold line."""
    values, count = result.space.values[:, 0], len(result.points)
    coordinates = np.column_stack([values.argsort().argsort() + 1, values])
    line = Segments(np.array([[0, result.threshold]]), np.array([[count + 1, result.threshold]]), LineStyle.THRESHOLD)
    chart = Chart(
        gettext("Sorted coordinates"),
        ChartAxis(0, count + 1),
        ChartAxis(values.min() - 1, values.max() + 1),
        (line, Markers(coordinates, MarkerStyle.POINT)),
        on_pick=lambda x, y: ParameterChange({"threshold": round(y, 1)}),
    )
    return LinkedPlot(chart, coordinates)
