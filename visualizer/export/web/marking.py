"""Precomputes the marking of every response to a question, by calling its `is_correct` and `get_feedback`.

A verdict is `CORRECT`, or an index into the question's distinct feedback. assets/web/marking.js looks it up.
"""

import math
from collections.abc import Callable
from functools import cache
from itertools import pairwise

import numpy as np
from msgspec import Struct

from visualizer.core.limits import MAX_COORDINATE
from visualizer.model.answers import AxisForm, ChoiceForm, LocationForm, NumberForm, Response
from visualizer.model.question import AnswerFeedback, Question
from visualizer.model.scene import Box

CORRECT = -1
LINEAR_SAMPLE_COUNT = 300
"""On each side of the answer, one tolerance apart. As many integers are sampled."""
SAMPLES_PER_DECADE, DECADE_COUNT = 200, 3
"""A misconception gives a multiple of the answer, within 1% or more. These samples find such intervals."""
MAX_GRID_RADIUS, QUADTREE_DEPTH = 32, 4

type Quadtree = int | list[Quadtree]
"""A verdict, or the bottom left, bottom right, top left and top right quadrants."""


class TableMarking(Struct, frozen=True, tag="table"):
    verdicts: list[int]
    """By the chosen index or, if several can be chosen, by the bit mask of the chosen indices."""


class IntervalMarking(Struct, frozen=True, tag="intervals"):
    starts: list[float]
    """The smallest number of each interval, in ascending order."""
    verdicts: list[int]
    period: float
    """Unless it is 0, a number is first reduced modulo this."""


class GridMarking(Struct, frozen=True, rename="camel", tag="grid"):
    """A location is correct within `tolerance` of `center`. Elsewhere a square grid around it has the feedback."""

    center: tuple[float, float]
    tolerance: float
    cell_size: float
    rows: list[list[Quadtree]]
    """From the bottom. A location beyond them is moved towards `center`, which preserves its direction."""


type Marking = TableMarking | IntervalMarking | GridMarking


def compute_marking(question: Question, extent: Box) -> tuple[Marking, list[AnswerFeedback]]:
    """Return the marking, and the feedback that its verdicts refer to. `extent` is that of the question's scene."""
    form = question.form
    feedback_indices: dict[AnswerFeedback, int] = {}

    def get_feedback_index(response: Response) -> int:
        return feedback_indices.setdefault(question.get_feedback(response), len(feedback_indices))

    def get_verdict(*response: float) -> int:
        return CORRECT if form.is_correct(response) else get_feedback_index(response)

    marking: Marking
    match form:
        case ChoiceForm(multiple=True):
            indices = range(len(form.texts))
            subsets = ([index for index in indices if mask >> index & 1] for mask in range(2 ** len(indices)))
            marking = TableMarking([get_verdict(*subset) for subset in subsets])
        case ChoiceForm():
            marking = TableMarking([get_verdict(index) for index in range(len(form.texts))])
        case AxisForm():
            marking = _find_intervals(get_verdict, np.linspace(0, 180, 361).tolist(), period=180)
        case LocationForm(answer=(_, _)):
            marking = _build_grid(get_feedback_index, form, extent)
        case NumberForm() | LocationForm():
            marking = _find_intervals(get_verdict, _list_samples(form.answer[0], form.tolerance))
        case _:
            raise TypeError(f"The form {type(form).__name__} has no precomputed marking.")
    return marking, list(feedback_indices)


def _list_samples(answer: float, tolerance: float) -> list[float]:
    offsets = np.arange(-LINEAR_SAMPLE_COUNT, LINEAR_SAMPLE_COUNT + 1.0)
    multiples = (answer or 1) * np.logspace(-DECADE_COUNT, DECADE_COUNT, 2 * DECADE_COUNT * SAMPLES_PER_DECADE + 1)
    groups = answer + tolerance * offsets, round(answer) + offsets, offsets, multiples, -multiples[::2]
    return sorted({-MAX_COORDINATE, MAX_COORDINATE, *np.concatenate(groups).tolist()})


def _find_intervals(get_verdict: Callable[[float], int], samples: list[float], period: float = 0) -> IntervalMarking:
    """Bisect between consecutive `samples` whose verdicts differ, down to adjacent floats."""
    get_verdict = cache(get_verdict)
    starts = [samples[0]]
    for low, sample in pairwise(samples):
        while get_verdict(low) != get_verdict(sample):
            high = sample
            while low < (middle := _get_midpoint(low, high)) < high:
                low, high = (middle, high) if get_verdict(middle) == get_verdict(low) else (low, middle)
            starts.append(low := high)
    return IntervalMarking(starts, [get_verdict(start) for start in starts], period)


def _get_midpoint(low: float, high: float) -> float:
    """Bisect the bit patterns, which takes at most 64 iterations even next to 0."""
    if low < 0 < high:
        return 0.0
    patterns = np.abs([low, high]).view(np.uint64)
    return math.copysign((patterns.sum() // 2).view(np.float64), low + high)


def _build_grid(get_feedback_index: Callable[[Response], int], form: LocationForm, extent: Box) -> GridMarking:
    """Any disc of radius `tolerance` contains a cell's corner. A cell is split if its corners' feedback differs."""
    x, y = map(float, form.answer)
    distance = max(x - extent.left, extent.right - x, y - extent.bottom, extent.top - y) + 2 * form.tolerance
    cell_size = max(math.sqrt(2) * form.tolerance, distance / MAX_GRID_RADIUS)
    radius = math.ceil(distance / cell_size)

    @cache
    def sample_feedback(column: float, row: float) -> int:
        return get_feedback_index((x + column * cell_size, y + row * cell_size))

    def build_quadtree(column: float, row: float, depth: int) -> Quadtree:
        size = 2.0**-depth
        corners = {sample_feedback(column + dx, row + dy) for dy in (0, size) for dx in (0, size)}
        if len(corners) == 1:
            return corners.pop()
        if depth == QUADTREE_DEPTH:
            return sample_feedback(column + size / 2, row + size / 2)
        return [build_quadtree(column + dx, row + dy, depth + 1) for dy in (0, size / 2) for dx in (0, size / 2)]

    offsets = range(-radius, radius)
    rows = [[build_quadtree(column, row, 0) for column in offsets] for row in offsets]
    return GridMarking((x, y), float(form.tolerance), float(cell_size), rows)
