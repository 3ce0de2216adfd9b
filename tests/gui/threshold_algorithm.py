"""A minimal algorithm with a linked plot: one bar for each point, and a threshold that divides them."""

from dataclasses import dataclass, replace

import numpy as np

from visualizer.core.feature_space import FeatureSpace
from visualizer.model.algorithm import Algorithm, Tab
from visualizer.model.charts import Chart, ChartAxis, LinkedPlot
from visualizer.model.frame import Narration
from visualizer.model.marks import AreaStyle, Bars, LineStyle, Markers, MarkerStyle, Segments
from visualizer.model.parameters import FloatParameter, ParameterChange, Section
from visualizer.model.projection import build_base_scene
from visualizer.model.trace import PseudocodeLine, Trace

PLOT_TITLE = "Height of each point"


@dataclass(frozen=True, eq=False)
class ThresholdTrace(Trace):
    """The bars grow during step 1, and are constant during step 2."""

    algorithm = "threshold"
    last_step = 2
    pseudocode = (PseudocodeLine("compare", "compare y with the threshold"),)

    @property
    def labels(self):
        return (self.space.values[:, 1] > self.parameters["threshold"]).astype(np.intp)

    def get_scene(self, position, view):
        scene = build_base_scene(self.space, view)
        return replace(scene, points=(Markers(scene.coordinates, MarkerStyle.MEMBER, self.labels),))

    def get_linked_plot(self, position, view):
        count, heights, threshold = len(self.points), self.space.values[:, 1], self.parameters["threshold"]
        tops = np.column_stack([np.arange(count), heights * min(position, 1)])
        marks = (
            Bars(tops * (1, 0) - (0.4, 0), tops + np.array([0.4, 0]), AreaStyle.EXPLAINED, self.labels),
            Segments(np.array([[0, threshold]]), np.array([[1, threshold]]), LineStyle.THRESHOLD, infinite=True),
        )
        ticks = tuple((index, self.points.get_name(index)) for index in range(count)) if count <= 30 else None
        chart = Chart(
            PLOT_TITLE,
            ChartAxis(-0.5, count - 0.5, "Point", ticks),
            ChartAxis(0, 1.2 * heights.max(), "Height"),
            marks,
            on_pick=lambda x, y: ParameterChange({"threshold": y}),
            pick_position=(0, threshold),
        )
        return LinkedPlot(chart, tops)

    def get_narration(self, step, view):
        return Narration(f"Step {step}", "Points above the threshold are in cluster 2.")

    def get_step_name(self, step):
        return "Next"

    def get_results(self):
        return {"labels": self.labels.tolist()}


THRESHOLD = Algorithm(
    name="threshold",
    title="Threshold",
    tab=Tab("threshold", "Threshold"),
    dataset="eight-points",
    parameters=(
        FloatParameter(
            name="threshold",
            label="Threshold",
            help="A y value.",
            default=3,
            slider_range=(0, 12),
            section=Section.MAIN,
        ),
    ),
    compute=lambda points, parameters, progress: ThresholdTrace(points, FeatureSpace.from_points(points), parameters),
)
