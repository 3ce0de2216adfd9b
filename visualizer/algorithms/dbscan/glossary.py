"""DBSCAN's terms."""

from visualizer.core.messages import Message
from visualizer.model.glossary import GlossaryEntry

GLOSSARY = (
    GlossaryEntry(
        Message("eps"),
        Message("The radius of a neighbourhood. Two points are neighbours if their distance is at most eps."),
        Message("ε, epsilon"),
    ),
    GlossaryEntry(
        Message("min_samples"),
        Message(
            "The smallest number of points that a neighbourhood must contain for its point to be a core point. The "
            "point itself is counted."
        ),
        Message("MinPts"),
    ),
    GlossaryEntry(
        Message("Neighbourhood"),
        Message("All points at a distance of at most eps from a point, including that point."),
        Message("ε-neighbourhood, neighbours"),
    ),
    GlossaryEntry(
        Message("Dense region"),
        Message("A part of the space where many points are close together. DBSCAN's clusters are dense regions."),
        Message("density"),
    ),
    GlossaryEntry(Message("Core point"), Message("A point with at least min_samples points in its neighbourhood.")),
    GlossaryEntry(
        Message("Border point"),
        Message(
            "A point that is not a core point, but is in the neighbourhood of a core point. It belongs to the "
            "first cluster that reaches it."
        ),
    ),
    GlossaryEntry(
        Message("Noise point"),
        Message("A point that is neither a core point nor a border point. It belongs to no cluster."),
    ),
    GlossaryEntry(
        Message("Directly density-reachable"),
        Message(
            "Point q is directly density-reachable from point p if p is a core point and q is in its neighbourhood."
        ),
    ),
    GlossaryEntry(
        Message("Density-reachable"),
        Message(
            "Point q is density-reachable from point p if a sequence of points leads from p to q, and each is in "
            "the neighbourhood of the previous one. All of them except q must be core points."
        ),
    ),
    GlossaryEntry(
        Message("Density-connected"),
        Message(
            "Two points are density-connected if both are density-reachable from the same core point. Any two "
            "points of a cluster are density-connected."
        ),
    ),
    GlossaryEntry(
        Message("Queue"),
        Message("The list of points that have joined the current cluster, but have not been visited yet."),
        Message("seed set"),
    ),
    GlossaryEntry(
        Message("k-distance plot"),
        Message(
            "Each point's distance to its k-th nearest point, sorted by size. The distance at which the curve "
            "bends sharply is a good first value for eps."
        ),
        Message("k-distance graph"),
    ),
)
