"""The parameters of the local outlier factor."""

from visualizer.algorithms.common.parameters import METRIC, STANDARDIZE
from visualizer.core.messages import Message
from visualizer.model.parameters import ChoiceParameter, FloatParameter, IntegerParameter, Section

DEFAULT_K, MAX_SLIDER_K = 20, 50
MAX_SLIDER_THRESHOLD = 5

N_NEIGHBORS = IntegerParameter(
    name="n_neighbors",
    label="n_neighbors",
    help=Message("k: the number of nearest neighbours that a point is compared with. The point itself is not counted."),
    minimum=1,
    slider_range=(1, MAX_SLIDER_K),
    section=Section.MAIN,
    data_dependent=True,
)
THRESHOLD = FloatParameter(
    name="threshold",
    label=Message("Threshold"),
    help=Message("A point is an outlier if its neighbours are more than this many times as dense. No score changes."),
    default=1.5,
    slider_range=(1, MAX_SLIDER_THRESHOLD),
    bounds=(1, 1_000_000),
    section=Section.MAIN,
)
SCORE = ChoiceParameter(
    name="score",
    label=Message("Score"),
    help=Message(
        "The local outlier factor (LOF) is high for an outlier. The average relative density (ARD) uses the true "
        "distances instead of reachability distances, and is low for an outlier."
    ),
    default="lof",
    options={"lof": Message("Local outlier factor"), "ard": Message("Average relative density")},
)
PARAMETERS = (N_NEIGHBORS, THRESHOLD, SCORE, METRIC, STANDARDIZE)
