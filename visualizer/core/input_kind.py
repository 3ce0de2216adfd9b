"""What a table holds."""

from enum import StrEnum

from visualizer.core.messages import Message


class InputKind(StrEnum):
    """Each value is a choice of `--input`. Similarities are converted to `DISTANCES` when they are read."""

    POINTS = "points"
    DISTANCES = "distances"
    COVARIANCE = "covariance"
    SINGULAR_VALUES = "singular-values"
    LABELS = "labels"
    """A table with label columns and no feature. It is detected, not chosen. Its `values` are the row numbers."""


READ_ONLY_KINDS = frozenset({InputKind.COVARIANCE, InputKind.SINGULAR_VALUES})
"""Their rows are not points, so an edit of one row could make the table invalid."""
SIMILARITIES = "similarities"
INPUT_CHOICES = frozendict[str, Message](
    {
        InputKind.POINTS: Message("Points"),
        InputKind.DISTANCES: Message("Distances"),
        SIMILARITIES: Message("Similarities"),
        InputKind.COVARIANCE: Message("Covariances"),
        InputKind.SINGULAR_VALUES: Message("Singular values"),
    }
)
"""Each choice of `--input`, and its label in the window."""
