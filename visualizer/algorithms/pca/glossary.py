"""PCA's terms."""

from visualizer.algorithms.common.glossary import RECONSTRUCTION_ERROR
from visualizer.core.messages import Message
from visualizer.model.glossary import GlossaryEntry

GLOSSARY = (
    RECONSTRUCTION_ERROR,
    GlossaryEntry(
        Message("Principal component"),
        Message(
            "One of the new axes that PCA finds. PC1 is the direction of the largest variance. Each further "
            "component has the largest variance among the directions that are orthogonal to the earlier ones."
        ),
        Message("PC, principal axis"),
    ),
    GlossaryEntry(
        Message("Centring"),
        Message("Subtracting the mean from every point, so that the mean is at the origin."),
        Message("mean centring"),
    ),
    GlossaryEntry(
        Message("Projection"),
        Message("The position on a line or a plane that is nearest to a point."),
        Message("orthogonal projection"),
    ),
    GlossaryEntry(
        Message("Orthogonal"),
        Message("At an angle of 90°. The dot product of two orthogonal vectors is 0."),
        Message("perpendicular"),
    ),
    GlossaryEntry(
        Message("Covariance matrix"),
        Message(
            "A table with the covariance of each pair of features, and their variances on its diagonal. A "
            "covariance is positive if two features increase together, and negative if one decreases when the "
            "other increases."
        ),
    ),
    GlossaryEntry(
        Message("Eigenvector"),
        Message(
            "A non-zero vector v for which C·v = λ·v: the matrix C only multiplies it by a number λ. The "
            "eigenvectors of the covariance matrix are the principal components."
        ),
    ),
    GlossaryEntry(
        Message("Eigenvalue"),
        Message("The number λ in C·v = λ·v. In PCA, it is the variance of the points along the principal component v."),
        Message("λ"),
    ),
    GlossaryEntry(
        Message("Explained variance"),
        Message("The variance along a principal component, usually given as a percentage of the total variance."),
        Message("explained variance ratio"),
    ),
    GlossaryEntry(Message("Score"), Message("A point's coordinate along a principal component.")),
    GlossaryEntry(
        Message("Loading"),
        Message(
            "The weight of one feature in a principal component. Some books multiply it by the square root of the "
            "eigenvalue."
        ),
    ),
    GlossaryEntry(
        Message("Reconstruction"),
        Message(
            "The approximation of a point from the components that are kept: the mean, plus each component "
            "multiplied by its score."
        ),
    ),
    GlossaryEntry(
        Message("Scree plot"),
        Message("A chart of the variance that each principal component explains, from the largest to the smallest."),
    ),
    GlossaryEntry(
        Message("Dimensionality reduction"),
        Message("Describing each point with fewer features, while losing as little information as possible."),
    ),
)
