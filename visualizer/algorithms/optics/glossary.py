"""The terms of OPTICS."""

from visualizer.core.messages import Message
from visualizer.model.glossary import GlossaryEntry

GLOSSARY = (
    GlossaryEntry(
        Message("Core distance"),
        Message(
            "The distance from a point to its min_samples-th nearest point, counting itself. It is the smallest eps "
            "at which the point is a core point."
        ),
    ),
    GlossaryEntry(
        Message("Reachability (OPTICS)"),
        Message(
            "The reachability of q from p is the larger of their distance and the core distance of p. A point keeps "
            "the smallest value that it gets from the points visited before it."
        ),
        Message("reachability distance"),
    ),
    GlossaryEntry(Message("Predecessor"), Message("In OPTICS, the visited point that gave a point its reachability.")),
    GlossaryEntry(
        Message("Seed list"),
        Message("In OPTICS, the unvisited points sorted by their current reachability. The first is visited next."),
        Message("priority queue, OrderSeeds"),
    ),
    GlossaryEntry(
        Message("Reachability plot"),
        Message(
            "One bar for each point, in the order of the visits, as high as its reachability. A valley (a sequence "
            "of low bars) is a cluster, and a deeper valley is a denser cluster."
        ),
        Message("cluster ordering, valley"),
    ),
    GlossaryEntry(
        Message("xi"),
        Message(
            "Two consecutive bars of a reachability plot are steep if the lower is at most 1 − xi times the higher. "
            "A cluster begins with a steep fall and ends with a steep rise."
        ),
        Message("ξ, steepness"),
    ),
)
