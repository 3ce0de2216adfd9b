"""The terms of the local outlier factor."""

from visualizer.core.messages import Message
from visualizer.model.glossary import GlossaryEntry

GLOSSARY = (
    GlossaryEntry(
        Message("k-distance"),
        Message("The distance from a point to its k-th nearest neighbour. In LOF, the point itself is not counted."),
    ),
    GlossaryEntry(
        Message("Reachability distance (LOF)"),
        Message(
            "From a point p to its neighbour o: the distance between them, or the k-distance of o if that is larger."
        ),
        Message("reach, reach-dist"),
    ),
    GlossaryEntry(
        Message("Local reachability density"),
        Message("1 divided by the mean reachability distance from a point to its neighbours."),
        Message("lrd"),
    ),
    GlossaryEntry(
        Message("Local outlier factor"),
        Message(
            "The mean local reachability density of a point's neighbours, divided by the point's own. It is near 1 "
            "inside a cluster, and much larger for an outlier."
        ),
        Message("LOF"),
    ),
    GlossaryEntry(
        Message("Average relative density"),
        Message(
            "A point's density divided by the mean density of its neighbours, where a density is 1 divided by the "
            "mean distance to the neighbours. It is much less than 1 for an outlier."
        ),
        Message("ARD"),
    ),
    GlossaryEntry(Message("Inlier"), Message("A point that is not an outlier.")),
)
