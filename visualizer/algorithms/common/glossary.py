"""The general terms of the glossary, and the terms that several algorithms list as their own."""

from visualizer.core.messages import Message
from visualizer.model.glossary import GlossaryEntry

SSE = GlossaryEntry(
    Message("SSE"),
    Message(
        "The sum of the squared distances from each point to the centroid of its cluster. For the same k, a lower "
        "SSE means more compact clusters."
    ),
    Message("sum of squared errors, inertia, WCSS (within-cluster sum of squares)"),
)
CENTROID = GlossaryEntry(
    Message("Centroid"),
    Message("The point that represents a cluster. After an update, it is the mean of the points of that cluster."),
    Message("cluster centre, prototype"),
)
RECONSTRUCTION_ERROR = GlossaryEntry(
    Message("Reconstruction error"),
    Message(
        "The squared distance from a point to its reconstruction, summed or averaged over all points. It measures "
        "the information that is lost."
    ),
)
ITERATION_TERMS = (
    GlossaryEntry(
        Message("Iteration"),
        Message(
            "One repetition of an algorithm's main steps. In K-means: assign the points, then update the centroids."
        ),
    ),
    GlossaryEntry(
        Message("Convergence"),
        Message("The state in which another iteration would not change the result. The algorithm then stops."),
    ),
    GlossaryEntry(
        Message("Initialization"),
        Message(
            "The choice of the values that an algorithm begins with, such as the initial centroids. Another "
            "initialization can give another result."
        ),
        Message("initial centroids, seeding"),
    ),
    GlossaryEntry(
        Message("Local minimum"),
        Message(
            "A result that the algorithm cannot improve with more iterations, although a better result may exist. "
            "The best of all results is the global minimum."
        ),
        Message("local optimum"),
    ),
)

GENERAL_TERMS = (
    GlossaryEntry(
        Message("Point"),
        Message("One row of the data. It has one value for each feature."),
        Message("sample, observation, instance"),
    ),
    GlossaryEntry(
        Message("Feature"),
        Message("One measured quantity, such as height. It is a column of the data, and one coordinate of each point."),
        Message("variable, attribute"),
    ),
    GlossaryEntry(
        Message("Dimension"),
        Message("The number of features. Points with three features are in three dimensions."),
        Message("dimensionality"),
    ),
    GlossaryEntry(
        Message("Cluster"),
        Message(
            "A group of points that are similar to each other. A clustering algorithm finds the groups without "
            "known classes."
        ),
    ),
    GlossaryEntry(
        Message("Label"), Message("The number of the cluster that a point belongs to."), Message("cluster assignment")
    ),
    GlossaryEntry(Message("Outlier"), Message("A point that is far from most other points."), Message("anomaly")),
    GlossaryEntry(
        Message("Parameter"),
        Message("A value that you choose before the algorithm runs, such as eps or k."),
        Message("hyperparameter"),
    ),
    GlossaryEntry(
        Message("Seed"),
        Message("The number that determines all random choices. The same seed gives the same result."),
        Message("random_state"),
    ),
    GlossaryEntry(
        Message("Mean"),
        Message(
            "The sum of the values, divided by their number. The mean of several points is calculated separately "
            "for each feature."
        ),
        Message("average"),
    ),
    GlossaryEntry(
        Message("Variance"),
        Message(
            "The mean of the squared differences between the values and their mean. The sample variance divides by "
            "n − 1 instead of n. Its square root is the standard deviation."
        ),
    ),
    GlossaryEntry(
        Message("Standardization"),
        Message(
            "Subtracting each feature's mean, and dividing by its standard deviation. Every feature then has "
            "variance 1, so its unit no longer affects the result."
        ),
        Message("standardize, z-score"),
    ),
    GlossaryEntry(
        Message("Euclidean distance"),
        Message(
            "The length of the straight line between two points: the square root of the sum of the squared "
            "differences of their features."
        ),
        Message("L2 distance"),
    ),
    GlossaryEntry(
        Message("Manhattan distance"),
        Message("The sum of the absolute differences between the features of two points."),
        Message("L1 distance, city-block distance"),
    ),
    GlossaryEntry(
        Message("Silhouette"),
        Message(
            "A score from −1 to 1. It compares a point's mean distance to its own cluster with its mean distance "
            "to the nearest other cluster. A mean score near 1 indicates compact, well-separated clusters."
        ),
        Message("silhouette coefficient"),
    ),
    GlossaryEntry(
        Message("Adjusted Rand index"),
        Message(
            "A score for the agreement between two groupings of the same points. It is 1 if they are identical, "
            "and near 0 if they agree only by chance."
        ),
        Message("ARI"),
    ),
    GlossaryEntry(
        Message("t-SNE"),
        Message(
            "A method that draws points with many features in two dimensions, so that near points stay near. Large "
            "distances and cluster sizes in its picture are not reliable."
        ),
    ),
)
