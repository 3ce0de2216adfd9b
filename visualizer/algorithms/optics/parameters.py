"""The parameters of OPTICS."""

from visualizer.algorithms.common.parameters import METRIC, STANDARDIZE
from visualizer.core.messages import Message
from visualizer.model.parameters import FloatParameter, IntegerParameter, Section

MIN_SAMPLES = IntegerParameter(
    name="min_samples",
    label="min_samples",
    help=Message("MinPts: a core distance is the radius that contains this many points, the point itself included."),
    default=5,
    minimum=2,
    slider_range=(2, 30),
    section=Section.MAIN,
)
XI = FloatParameter(
    name="xi",
    label="xi",
    help=Message("The relative fall or rise between two bars that is steep enough to bound a cluster."),
    default=0.05,
    slider_range=(0.01, 0.5),
    bounds=(0, 0.999),
    section=Section.MAIN,
)
EPS = FloatParameter(
    name="eps",
    label="eps",
    help=Message("The height of a horizontal cut through the reachability plot. Without it, xi finds the clusters."),
    slider_range=(0.1, 10),
    positive=True,
    section=Section.MAIN,
    data_dependent=True,
)
PARAMETERS = (MIN_SAMPLES, XI, EPS, METRIC, STANDARDIZE)
