"""The terms of cluster evaluation. The silhouette and the adjusted Rand index are among the general terms."""

from visualizer.algorithms.common.glossary import CENTROID
from visualizer.core.messages import Message
from visualizer.model.glossary import GlossaryEntry

GLOSSARY = (
    CENTROID,
    GlossaryEntry(
        Message("Simplified silhouette"),
        Message("A silhouette that uses the distances to the centroids instead of the mean distances to the points."),
    ),
    GlossaryEntry(
        Message("Contingency table"),
        Message(
            "A table with a row for each cluster and a column for each class. Each cell counts their common points."
        ),
    ),
    GlossaryEntry(
        Message("Purity"),
        Message("The fraction of the points that have the most frequent class of their cluster."),
    ),
    GlossaryEntry(
        Message("Rand index"),
        Message("The fraction of the pairs of points that are together in both groupings, or separate in both."),
        Message("simple matching coefficient"),
    ),
    GlossaryEntry(
        Message("Jaccard coefficient"),
        Message("Of the pairs of points that are together in either grouping, the fraction that are together in both."),
        Message("Jaccard index"),
    ),
    GlossaryEntry(
        Message("B-cubed"),
        Message(
            "Two means over the points. Precision is the fraction of a point's cluster that has its class. Recall is "
            "the fraction of its class that is in its cluster."
        ),
    ),
)
