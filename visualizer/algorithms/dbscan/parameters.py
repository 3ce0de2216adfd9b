"""DBSCAN's parameters, and the functions that interpret their values."""

import numpy as np

from visualizer.algorithms.common.first_point import declare_first_point, find_first_points
from visualizer.algorithms.common.parameters import METRIC, SEED, STANDARDIZE, round_eps
from visualizer.core.arrays import Ints, freeze_array
from visualizer.core.messages import Message
from visualizer.core.point_set import PointSet
from visualizer.model.parameters import (
    BooleanParameter,
    ChoiceParameter,
    Effect,
    FloatParameter,
    IntegerParameter,
    ParameterValues,
    Section,
)


def get_slider_ranges(
    point_count: int, dimension: int, eps_range: tuple[float, float] | None
) -> dict[str, tuple[float, float]]:
    max_min_samples = min(max(20, 4 * dimension, min(point_count // 200, 100)), max(point_count, 10))
    eps_ranges = {"eps": (round_eps(eps_range[0]), round_eps(eps_range[1]))} if eps_range else {}
    return {"min_samples": (1, max_min_samples), **eps_ranges}


def build_seed_order(points: PointSet, values: ParameterValues) -> Ints:
    """Return the order in which points are taken when the queue is empty."""
    order = np.arange(len(points))
    if values["order"] == "shuffled":
        np.random.default_rng(values["seed"]).shuffle(order)
    if values["first_point"] is None:
        return freeze_array(order)
    first = find_first_points(points, values["first_point"])
    return freeze_array(np.append(first, order[~np.isin(order, first)]))


EPS = FloatParameter(
    name="eps",
    label="eps",
    help=Message("The radius (ε) of a neighbourhood. Two points are neighbours if their distance is at most eps."),
    slider_range=(0.1, 10),
    positive=True,
    section=Section.MAIN,
    data_dependent=True,
)
MIN_SAMPLES = IntegerParameter(
    name="min_samples",
    label="min_samples",
    help=Message("MinPts: the minimum number of points in the neighbourhood of a core point, itself included."),
    default=5,
    minimum=1,
    slider_range=(1, 20),
    section=Section.MAIN,
)
COLOR_BY_CLUSTER = BooleanParameter(
    name="color_by_cluster",
    label=Message("Colour by cluster"),
    help=Message("Give each point the colour of its cluster. Its shape still shows its role."),
    section=Section.MAIN,
    effect=Effect.VIEW,
    on_command_line=False,
)
METHOD = ChoiceParameter(
    name="method",
    label=Message("Method"),
    help=Message(
        "Visit the points one at a time with a queue, or apply the definition in three stages, "
        "as on paper. The result is the same."
    ),
    default="queue",
    options={"queue": Message("Point by point"), "definition": Message("By definition")},
)
ORDER = ChoiceParameter(
    name="order",
    label=Message("Visit order"),
    help=Message(
        "Decides which point is next when the queue is empty. It can change the numbering of the clusters, "
        "and the cluster of a border point that is density-reachable from two."
    ),
    default="rows",
    options={"rows": Message("By rows"), "shuffled": Message("Shuffled")},
)
FIRST_POINT = declare_first_point(
    help=Message(
        "The name or the row number of the point to visit first, or a list of them. "
        "Whenever the queue is empty, the first unvisited point of the list is next."
    ),
    example=Message("a point, or a list: 1,5,3"),
)
SAMPLE_CIRCLE = BooleanParameter(
    name="sample_circle",
    label=Message("Show a sample circle"),
    help=Message("At the first and last steps, draw one neighbourhood to show how large eps is."),
    section=Section.HIDDEN,
    effect=Effect.STEP,
    on_command_line=False,
)
PARAMETERS = (EPS, MIN_SAMPLES, COLOR_BY_CLUSTER, METHOD, METRIC, ORDER, FIRST_POINT, SEED, STANDARDIZE, SAMPLE_CIRCLE)
