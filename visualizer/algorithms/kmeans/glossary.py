"""The terms of K-means."""

from visualizer.algorithms.common.glossary import CENTROID, ITERATION_TERMS, SSE
from visualizer.core.messages import Message
from visualizer.model.glossary import GlossaryEntry

GLOSSARY = (
    CENTROID,
    SSE,
    *ITERATION_TERMS,
    GlossaryEntry(
        Message("k"), Message("The number of clusters. You choose it before the algorithm runs."), Message("n_clusters")
    ),
    GlossaryEntry(
        Message("Assignment step"),
        Message("The first step of an iteration: each point is assigned to its nearest centroid."),
    ),
    GlossaryEntry(
        Message("Update step"),
        Message(
            "The second step of an iteration: each centroid becomes the mean of the points that are assigned to it."
        ),
    ),
    GlossaryEntry(
        Message("k-means++"),
        Message(
            "An initialization that chooses the centroids from the points, one at a time. A point that is far from "
            "the centroids already chosen is more likely to be chosen next."
        ),
    ),
    GlossaryEntry(
        Message("Voronoi region"),
        Message(
            "The part of the space that is nearer to one centroid than to any other. The boundaries between the "
            "regions are straight."
        ),
        Message("Voronoi cell"),
    ),
    GlossaryEntry(
        Message("Elbow method"),
        Message(
            "A way to choose k. Plot the SSE for each k, and take the k after which the SSE decreases only slowly."
        ),
    ),
)
