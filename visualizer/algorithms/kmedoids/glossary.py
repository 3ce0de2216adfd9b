"""The terms of k-medoids."""

from visualizer.algorithms.common.glossary import ITERATION_TERMS
from visualizer.core.messages import Message
from visualizer.model.glossary import GlossaryEntry

GLOSSARY = (
    *ITERATION_TERMS,
    GlossaryEntry(
        Message("Medoid"),
        Message("The point that represents a cluster in k-medoids. Unlike a centroid, it is a point of the data."),
    ),
    GlossaryEntry(
        Message("Cost"),
        Message("In k-medoids, the sum of the distances from each point to its nearest medoid. They are not squared."),
        Message("total deviation, absolute error"),
    ),
    GlossaryEntry(
        Message("PAM"),
        Message("A k-medoids method. It makes the swap that lowers the cost the most, until no swap lowers it."),
        Message("partitioning around medoids"),
    ),
    GlossaryEntry(
        Message("BUILD"),
        Message("PAM's initialization. It adds one medoid at a time: the point that gives the lowest cost."),
    ),
    GlossaryEntry(Message("Swap"), Message("In PAM, replacing one medoid by a point that is not a medoid.")),
)
