"""The parameters of an evaluation."""

from visualizer.algorithms.common.parameters import METRIC, STANDARDIZE
from visualizer.core.messages import Message
from visualizer.model.labels_parameter import LabelsParameter
from visualizer.model.parameters import Section

LABELS = LabelsParameter(
    name="labels",
    label=Message("Clusters"),
    help=Message(
        "Each point's cluster, as numbers or words such as 1,1,2, or the title of a column. -1 is noise. The default "
        "is the column “cluster”, or else the known classes, or else the result of K-means."
    ),
    section=Section.MAIN,
)
CLASSES = LabelsParameter(
    name="classes",
    label=Message("Classes"),
    help=Message(
        "Each point's true class, as numbers or words such as a,a,b, or the title of a column. -1 is unknown. The "
        "default is the known classes of the points."
    ),
    example="a,a,b",
    section=Section.MAIN,
)
PARAMETERS = (LABELS, CLASSES, METRIC, STANDARDIZE)
