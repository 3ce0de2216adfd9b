"""The parameters of K-means."""

from visualizer.algorithms.common.first_point import declare_first_point
from visualizer.algorithms.common.parameters import METRIC, SEED, STANDARDIZE
from visualizer.algorithms.common.prototypes import grammar
from visualizer.algorithms.common.prototypes import parameters as shared
from visualizer.core.messages import Message
from visualizer.model.parameters import BooleanParameter, ChoiceParameter, Effect, Section

K = shared.declare_k(help=Message("The number of clusters. It is 3 unless the initial centroids or clusters set it."))
START = shared.declare_start(
    help=Message(
        "The initial centroids: k-means++ (the default), farthest-first, random, coordinates such as 2,10;5,8, "
        "or points such as A1,A4."
    ),
    presets={
        grammar.KMEANS_PLUS_PLUS: "k-means++",
        grammar.FARTHEST_FIRST: Message("Farthest first"),
        grammar.RANDOM: Message("Random"),
        grammar.MANUAL: Message("Placed by hand"),
    },
)
FIRST_POINT = declare_first_point(
    help=Message("The point at which farthest-first begins. By default the seed chooses it."),
    example=Message("for farthest-first"),
)
START_LABELS = shared.declare_start_labels(
    help=Message("A cluster number for each point, from 1. The initial centroids are the means of these clusters.")
)
PLACED = shared.declare_placed(
    label=Message("Initial centroids"),
    help=Message("The initial centroids that were placed by hand, or kept when the points were edited."),
)
EMPTY = ChoiceParameter(
    name="empty",
    label=Message("Empty cluster"),
    help=Message("A centroid with no points can stay, move to the point farthest from its centroid, or be removed."),
    default="keep",
    options={
        "keep": Message("Keep its centroid"),
        "relocate": Message("Relocate its centroid"),
        "drop": Message("Remove its centroid"),
    },
)
FRACTIONS = BooleanParameter(
    name="fractions",
    label=Message("Squared distances and fractions"),
    help=Message("Write the working without square roots, and with fractions such as 11/3."),
    section=Section.CALCULATION,
    effect=Effect.VIEW,
)
PARAMETERS = (K, START, FIRST_POINT, START_LABELS, PLACED, METRIC, EMPTY, SEED, STANDARDIZE, FRACTIONS)
