"""The parameters of hierarchical clustering."""

from visualizer.algorithms.common.parameters import METRIC, STANDARDIZE
from visualizer.algorithms.hierarchical.algorithm import Linkage
from visualizer.core.errors import InputError
from visualizer.core.messages import Message
from visualizer.core.metric import Metric
from visualizer.model.parameters import ChoiceParameter, FloatParameter, IntegerParameter, ParameterValues, Section

LINKAGE = ChoiceParameter(
    name="linkage",
    label=Message("Linkage"),
    help=Message(
        "How the distance between two clusters is measured. The default is ward for Euclidean distances between "
        "points, and otherwise average."
    ),
    options={
        "single": Message("Single (nearest pair)"),
        "complete": Message("Complete (farthest pair)"),
        "average": Message("Average (UPGMA)"),
        "weighted": Message("Weighted (WPGMA)"),
        "centroid": Message("Centroid (UPGMC)"),
        "median": Message("Median (WPGMC)"),
        "ward": Message("Ward (increase in SSE)"),
    },
    predict_value=lambda values, columns: "ward",
    section=Section.MAIN,
)
K = IntegerParameter(
    name="k",
    label=Message("k"),
    help=Message("Cut the dendrogram into this many clusters. By default, the cut is in the largest gap of heights."),
    minimum=1,
    slider_range=(1, 12),
    section=Section.MAIN,
)
DISTANCE_THRESHOLD = FloatParameter(
    name="distance_threshold",
    label=Message("Cut height"),
    help=Message("Cut the dendrogram at this height, instead of by k. A merge at exactly this height happens."),
    slider_range=(0, 10),
    bounds=(0, 1e300),
    data_dependent=True,
)
WARD_HEIGHT = ChoiceParameter(
    name="ward_height",
    label=Message("Ward's height"),
    help=Message("The height of a merge in Ward's linkage: SciPy's distance, or the increase in SSE (distance² / 2)."),
    default="distance",
    options={"distance": Message("Distance"), "sse": Message("Increase in SSE")},
)
PARAMETERS = (LINKAGE, K, DISTANCE_THRESHOLD, WARD_HEIGHT, METRIC, STANDARDIZE)


def choose_linkage(name: str | None, metric: Metric | None) -> Linkage:
    """`metric` is None for a distance matrix."""
    linkage = Linkage(name or ("ward" if metric is Metric.EUCLIDEAN else "average"))
    if linkage.is_squared and metric is Metric.MANHATTAN:
        message = Message(
            "linkage = {name} needs Euclidean distance. With Manhattan distance, use single, complete, average or "
            "weighted.",
            name=linkage.value,
        )
        raise InputError(message)
    return linkage


def get_implied_changes(parameters: ParameterValues, changes: ParameterValues) -> ParameterValues:
    """`k` and `distance_threshold` clear each other, and Manhattan distance clears a linkage that cannot use it."""
    implied = dict[str, object]()
    if changes.get("k") is not None or changes.get("distance_threshold") is not None:
        implied |= {"k": None, "distance_threshold": None}
    if changes.get("metric") == Metric.MANHATTAN and Linkage(parameters["linkage"] or "single").is_squared:
        implied["linkage"] = None
    return implied
