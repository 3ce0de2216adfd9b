"""The terms of hierarchical clustering."""

from visualizer.algorithms.common.glossary import CENTROID, SSE
from visualizer.core.messages import Message
from visualizer.model.glossary import GlossaryEntry

GLOSSARY = (
    CENTROID,
    SSE,
    GlossaryEntry(
        Message("Agglomerative clustering"),
        Message("Each point starts as its own cluster. The two closest clusters merge, until one cluster remains."),
        Message("hierarchical clustering, HAC, AGNES"),
    ),
    GlossaryEntry(
        Message("Linkage"),
        Message(
            "The rule for the distance between two clusters: their nearest pair of points (single), their farthest "
            "pair (complete), the mean over all pairs (average), their centroids, or the increase in SSE (Ward)."
        ),
        Message("single link (MIN), complete link (MAX), group average, Ward's method"),
    ),
    GlossaryEntry(
        Message("Dendrogram"),
        Message(
            "A tree that shows every merge. The height of a merge is the distance between its two clusters. A "
            "horizontal cut divides the tree into clusters."
        ),
    ),
    GlossaryEntry(
        Message("Inversion"),
        Message("A merge that is lower than the merge before it. It occurs only in centroid and median linkage."),
        Message("reversal"),
    ),
    GlossaryEntry(
        Message("Chaining"),
        Message("In single linkage, a line of near points can connect two groups that are far from each other."),
    ),
)
