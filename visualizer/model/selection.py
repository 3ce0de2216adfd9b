"""The points that the user has selected."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from visualizer.core.arrays import Ints, freeze_array


class Selection(Sequence[int]):
    """Point indices. It behaves like a tuple but is stored as an array, since there may be a million."""

    def __init__(self, points: Ints | Sequence[int] = ()) -> None:
        self.indices: Ints = freeze_array(np.array(points, dtype=np.intp))

    @staticmethod
    def from_indices(points: Ints | Sequence[int]) -> Selection:
        return points if isinstance(points, Selection) else Selection(points)

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, index: Any) -> Any:
        return Selection(self.indices[index]) if isinstance(index, slice) else int(self.indices[index])

    def __iter__(self) -> Iterator[int]:
        return iter(self.indices.data)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Selection | tuple):
            return NotImplemented
        return other is self or np.array_equal(self.indices, Selection.from_indices(other).indices)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return f"Selection({self.indices.tolist()})"
