"""What an algorithm supplies for exercises and worksheets.

A class shares an exercise by its number, so a number must always give the same points. Exercises are therefore
generated with `DeterministicRandom` and validated in integer arithmetic, never by the floating-point algorithms.
"""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from visualizer.model.frame import View
from visualizer.model.parameters import ParameterValues
from visualizer.model.worksheet import Worksheet

GRID_SIZE = 10
"""The maximum coordinate. The minimum is 0."""
POINT_NAMES = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

GridPoint = tuple[int, int]


class DeterministicRandom:
    """A generator that is stable across library versions: each value is a hash of `seed` and a counter."""

    def __init__(self, seed: str) -> None:
        self._seed, self._counter = seed, itertools.count()

    def generate_integer(self, low: int, high: int) -> int:
        """Return an integer from `low` to `high`, both inclusive."""
        digest = sha256(f"{self._seed}/{next(self._counter)}".encode()).digest()
        return low + int.from_bytes(digest[:8], "big") % (high - low + 1)

    def choose_item[T](self, choices: Sequence[T]) -> T:
        return choices[self.generate_integer(0, len(choices) - 1)]

    def shuffle_items[T](self, items: Sequence[T]) -> list[T]:
        remaining = list(items)
        return [remaining.pop(self.generate_integer(0, len(remaining) - 1)) for _ in items]

    def generate_point(self, center: GridPoint = (0, 0), max_offset: int = GRID_SIZE) -> GridPoint:
        """Return a grid point within `max_offset` of `center` on each axis. By default, any grid point."""
        x, y = (
            self.generate_integer(max(value - max_offset, 0), min(value + max_offset, GRID_SIZE)) for value in center
        )
        return x, y


def compute_squared_distance(first: GridPoint, second: GridPoint) -> int:
    return (first[0] - second[0]) ** 2 + (first[1] - second[1]) ** 2


def compute_manhattan_distance(first: GridPoint, second: GridPoint) -> int:
    return abs(first[0] - second[0]) + abs(first[1] - second[1])


@dataclass(frozen=True)
class Exercise:
    points: Sequence[GridPoint]
    """They are named A, B, C and so on."""
    parameters: ParameterValues = frozendict()


@dataclass(frozen=True, kw_only=True)
class ExerciseProvider:
    generate_exercise: Callable[[DeterministicRandom], Exercise] | None = None
    """None uses the exercises of the algorithm that shares the most parameters."""
    build_worksheet: Callable[[Any, View], Worksheet]
    """Receives the algorithm's finished trace of a few points."""
    suggest_parameters: Callable[[Sequence[GridPoint]], ParameterValues] = lambda points: {}
    """Returns parameters that suit the points of another algorithm's exercise."""
