"""The forms of an answer: a choice, a number, a location or an axis."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from visualizer.core.arrays import Floats
from visualizer.core.messages import gettext
from visualizer.model.marks import Labels, LabelStyle, LineStyle, Mark, Markers, MarkerStyle, Segments

Response = tuple[Any, ...]
"""The indices of the chosen options, or the numbers given. It is empty until the student answers."""

LANDMARK_RING_SCALE = 1.8
"""The scale at which a selection ring encloses a centroid."""


@dataclass(frozen=True, eq=False, kw_only=True)
class AnswerForm(ABC):
    """How a question is answered, and which responses are correct."""

    answer: Response
    initial_response: Response = ()
    field_labels: tuple[str, ...] = ()
    """A label for each number that can be typed."""

    @abstractmethod
    def is_correct(self, response: Response) -> bool: ...

    def draw_response(self, response: Response) -> tuple[Mark, ...]:
        """Return the marks that show `response` on the canvas."""
        return ()


@dataclass(frozen=True, eq=False, kw_only=True)
class ChoiceForm(AnswerForm):
    texts: tuple[str, ...]
    keys: tuple[str, ...] = ()
    """The digit that chooses each option, if any does."""
    coordinates: Floats | None = None
    """Where each option can be clicked on the canvas."""
    multiple: bool = False
    optional: frozenset[int] = frozenset()
    """The indices of options that are correct whether chosen or not."""
    ring_scale: float = 1.0
    """The scale of the ring drawn around a chosen option."""

    @classmethod
    def from_texts(
        cls, texts: Iterable[str], correct_index: int, coordinates: Floats | None = None, ring_scale: float = 1.0
    ) -> ChoiceForm:
        texts = tuple(texts)
        keys = tuple(str(n + 1) for n in range(len(texts)))
        return cls(texts=texts, answer=(correct_index,), keys=keys, coordinates=coordinates, ring_scale=ring_scale)

    def is_correct(self, response: Response) -> bool:
        return set(response) - self.optional == set(self.answer) - self.optional

    def draw_response(self, response: Response) -> tuple[Mark, ...]:
        return (
            ()
            if self.coordinates is None
            else (Markers(self.coordinates[list(response)], MarkerStyle.SELECTED, scale=self.ring_scale),)
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class NumberForm(AnswerForm):
    """One number."""

    tolerance: float = 0.0
    unit: str = ""

    def is_correct(self, response: Response) -> bool:
        return bool(abs(response[0] - self.answer[0]) <= self.tolerance)


@dataclass(frozen=True, eq=False, kw_only=True)
class DraggableForm(AnswerForm):
    """A response that is dragged on the canvas, or moved with the arrow keys."""

    tolerance: float

    @abstractmethod
    def get_response_at(self, coordinates: Floats) -> Response: ...

    @abstractmethod
    def move_response(self, response: Response, x_steps: int, y_steps: int) -> Response:
        """A step is smaller than `tolerance`, so that the keys can always reach a correct response."""


@dataclass(frozen=True, eq=False, kw_only=True)
class LocationForm(DraggableForm):
    """Two coordinates, or one on a number line."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "initial_response", self.get_response_at(np.array(self.initial_response)))

    @property
    def decimals(self) -> int:
        """A dragged response is rounded to this many decimals."""
        return 1 - math.floor(math.log10(self.tolerance))

    @property
    def key_step(self) -> float:
        return self.tolerance / 2

    def is_correct(self, response: Response) -> bool:
        return self.is_near(response, self.answer)

    def is_near(self, response: Response, coordinates: Iterable[float]) -> bool:
        return math.dist(response, tuple(coordinates)[: len(response)]) <= self.tolerance

    def get_response_at(self, coordinates: Floats) -> Response:
        return tuple(round(value, self.decimals) for value in coordinates[: len(self.answer)].tolist())

    def move_response(self, response: Response, x_steps: int, y_steps: int) -> Response:
        return self.get_response_at(_to_canvas_coordinates(response)[0] + np.array([x_steps, y_steps]) * self.key_step)

    def draw_response(self, response: Response) -> tuple[Mark, ...]:
        coordinates = _to_canvas_coordinates(response)
        if response == self.initial_response:  # an open ring, so that the marker under it stays visible
            ring = Markers(coordinates, MarkerStyle.SELECTED, scale=LANDMARK_RING_SCALE)
            return ring, Labels(coordinates, (gettext("Drag this"),), LabelStyle.BADGE)
        return Markers(coordinates, MarkerStyle.HANDLE), Labels(
            coordinates, (gettext("Your answer"),), LabelStyle.NOTE, preferred_direction=(0, 1)
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class AxisForm(DraggableForm):
    """The angle in degrees of a line through the origin."""

    handle_distance: float
    """The distance from the origin to the drag handle."""
    point_coordinates: Floats
    """The points that are projected on the axis."""

    def is_correct(self, response: Response) -> bool:
        return self.is_near(response, self.answer[0])

    def is_near(self, response: Response, angle: float) -> bool:
        return compute_angle_between(response[0], angle) <= self.tolerance

    def get_response_at(self, coordinates: Floats) -> Response:
        return (round(math.degrees(math.atan2(coordinates[1], coordinates[0]))) % 180,)

    def move_response(self, response: Response, x_steps: int, y_steps: int) -> Response:
        return ((response[0] + 2 * (y_steps - x_steps)) % 180,)

    def draw_response(self, response: Response) -> tuple[Mark, ...]:
        direction = np.array([[math.cos(math.radians(response[0])), math.sin(math.radians(response[0]))]])
        handle = direction * self.handle_distance
        return (
            Segments(-handle, handle, LineStyle.CURVE, infinite=True),
            Markers(self.point_coordinates @ direction.T * direction, MarkerStyle.PROJECTION, opacity=0.6),
            Markers(handle, MarkerStyle.HANDLE),
            Labels(
                handle,
                (gettext("Your axis"),),
                LabelStyle.NOTE,
                preferred_direction=(-direction[0, 1], direction[0, 0]),
            ),
        )


def compute_angle_between(first: float, second: float) -> float:
    """Return the angle between two lines, in degrees. Angles that differ by 180° are the same line."""
    return abs((first - second + 90) % 180 - 90)


def _to_canvas_coordinates(response: Response) -> Floats:
    return np.array([(*response, 0.0)[:2]], dtype=float)
