"""The terms of K-means as PCA."""

from visualizer.algorithms.common.glossary import CENTROID, RECONSTRUCTION_ERROR, SSE
from visualizer.core.messages import Message
from visualizer.model.glossary import GlossaryEntry

GLOSSARY = (
    CENTROID,
    RECONSTRUCTION_ERROR,
    SSE,
    GlossaryEntry(
        Message("Matrix factorization"),
        Message(
            "Writing the data X approximately as a product W·B. The rows of B are basis vectors, and each row of W "
            "holds the weights of one point."
        ),
    ),
    GlossaryEntry(
        Message("Sparse"),
        Message(
            "Consisting mostly of zeros. In K-means, a point has the weight 1 for its own centroid and 0 for all "
            "others."
        ),
    ),
    GlossaryEntry(
        Message("Lower bound"),
        Message(
            "A value that a result can never be below. The SSE of PCA with k − 1 components is a lower bound for "
            "the SSE of K-means with k clusters."
        ),
    ),
)
