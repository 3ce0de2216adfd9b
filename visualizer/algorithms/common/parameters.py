"""Parameters that mean the same to every algorithm that takes them."""

import math

from visualizer.core.distances import Distances, create_distances
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.messages import Message
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet
from visualizer.model.parameters import BooleanParameter, ChoiceParameter, IntegerParameter, ParameterValues

METRIC = ChoiceParameter(
    name="metric",
    label=Message("Distance"),
    help=Message("Euclidean distance is the straight line. Manhattan distance sums the features' differences."),
    default=Metric.EUCLIDEAN.value,
    options={Metric.EUCLIDEAN.value: Message("Euclidean"), Metric.MANHATTAN.value: Message("Manhattan")},
)

SEED = IntegerParameter(
    name="seed",
    label=Message("Seed"),
    help=Message("The same seed gives the same random choices."),
    default=0,
    minimum=0,
    maximum=2**32 - 1,
)

STANDARDIZE = BooleanParameter(
    name="standardize",
    label=Message("Standardize the features"),
    help=Message("Give every feature mean 0 and standard deviation 1, so that no feature's units dominate."),
    data_dependent=True,
)


def create_space_and_distances(points: PointSet, values: ParameterValues) -> tuple[FeatureSpace, Distances]:
    """Return what is drawn and what is measured, for the `values` of `STANDARDIZE` and `METRIC`."""
    space = FeatureSpace.from_points(points, values[STANDARDIZE.name])
    return space, create_distances(points, space, Metric(values[METRIC.name]))


def round_eps(eps: float) -> float:
    """Round a dragged `eps` by at most 2.5%: 0.37, 1.25."""
    eps = max(float(eps), math.ulp(0))
    return round(eps, 1 - math.floor(math.log10(eps) - math.log10(2)))
