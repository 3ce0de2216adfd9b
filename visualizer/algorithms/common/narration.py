"""Narration helpers that several algorithms share."""

from collections.abc import Iterable, Sequence

from visualizer.core.arrays import Ints
from visualizer.core.messages import Text, format_list, join_sentences
from visualizer.core.point_set import PointSet
from visualizer.model.frame import Narration


def build_narration(headline: Text, *sentences: Text, active_lines: Iterable[str] = ()) -> Narration:
    """Return a narration whose body is the non-empty `sentences`."""
    return Narration(str(headline), join_sentences(*sentences), frozenset(active_lines))


def format_point_names(points: PointSet, rows: Ints | Sequence[int], max_count: int) -> str:
    """Return "A, B and C", or "A, B and 12 more" if there are more than `max_count` of `rows`."""
    return format_list([points.get_name(int(row)) for row in rows[:max_count]], len(rows))
