"""Synthetic point sets.

Every shape is two to three units wide, like scikit-learn's two moons, and `noise` is the standard deviation
of the scatter around it. So the same noise blurs each shape by about as much.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
lazy from sklearn.datasets import make_blobs, make_circles, make_moons

from visualizer.core.arrays import Floats, Ints
from visualizer.core.errors import InputError
from visualizer.core.formatting import format_editable
from visualizer.core.limits import MAX_POINTS
from visualizer.core.messages import Message
from visualizer.core.point_set import KnownClasses, PointSet, make_default_titles
from visualizer.data.catalog import matches_name
from visualizer.model.parameters import FloatParameter, IntegerParameter

MAX_NOISE = 10
DEFAULT_POINT_COUNT = 300

POINT_COUNT = IntegerParameter(
    name="points",
    label=Message("Points"),
    help=Message("The number of points to generate."),
    default=DEFAULT_POINT_COUNT,
    minimum=1,
    maximum=MAX_POINTS,
)
NOISE = FloatParameter(
    name="noise",
    label=Message("Noise"),
    help=Message("The standard deviation of the noise. Every shape is two to three units wide."),
    slider_range=(0, 0.5),
)
SEED = IntegerParameter(
    name="seed",
    label=Message("Seed"),
    help=Message("The same seed gives the same points."),
    default=0,
    minimum=0,
    maximum=2**32 - 1,
)

RandomState = np.random.RandomState  # scikit-learn takes this generator, and NumPy never changes its stream
Sample = tuple[Floats, Ints]
"""The coordinates, and the class index of each point."""


@dataclass(frozen=True)
class Shape:
    title: Message
    description: Message
    generate: Callable[[int, float, RandomState], Sample]
    default_noise: float
    class_names: tuple[str, ...] = ()


def generate_points(shape: str, count: int, noise: float | None = None, seed: int = 0) -> PointSet:
    """Return `count` points of one of the `SHAPES`, in a random order."""
    selected = find_shape(shape)
    count, random = POINT_COUNT.parse_value(count), RandomState(SEED.parse_value(seed))
    deviation = selected.default_noise if noise is None else NOISE.parse_value(noise)
    if not 0 <= deviation <= MAX_NOISE:
        raise InputError(
            Message("noise must be from 0 to {limit}, not {value}.", limit=MAX_NOISE, value=format_editable(deviation))
        )
    values, labels = selected.generate(count, deviation, random)
    order = random.permutation(count)
    classes = KnownClasses("class", selected.class_names, labels[order]) if selected.class_names else None
    return PointSet(values[order], make_default_titles(2), classes=classes, title=str(selected.title))


def find_shape(name: str) -> Shape:
    for key, shape in SHAPES.items():
        if matches_name(name, key, shape.title):
            return shape
    raise InputError(Message("There is no shape “{name}”. The shapes are {names}.", name=name[:40], names=[*SHAPES]))


def _split_count(count: int, weights: Sequence[int]) -> list[int]:
    """Return integers in proportion to `weights` that add up to `count`."""
    return [int(size) for size in np.diff(np.cumsum([0, *weights]) * count // sum(weights))]


def _make_blobs_at(
    centers: Sequence[tuple[float, float]], sizes: list[int], spread: float | Floats, random: RandomState
) -> Sample:
    return cast(Sample, make_blobs(sizes, centers=centers, cluster_std=spread, random_state=random))


def _make_moons(count: int, noise: float, random: RandomState) -> Sample:
    return cast(Sample, make_moons(count, noise=noise, random_state=random))


def _make_circles(count: int, noise: float, random: RandomState) -> Sample:
    sizes = tuple(_split_count(count, [2, 1]))  # so that both rings are about as dense
    return cast(Sample, make_circles(sizes, noise=noise, factor=0.45, random_state=random))


def _make_four_blobs(count: int, noise: float, random: RandomState) -> Sample:
    centers = [(-1.25, -0.1), (-0.2, 0.6), (0.15, -0.55), (1.25, 0.15)]
    return _make_blobs_at(centers, _split_count(count, [1, 1, 1, 1]), noise, random)


def _make_blobs_with_outliers(count: int, noise: float, random: RandomState) -> Sample:
    *sizes, outlier_count = _split_count(count, [3, 3, 3, 1])
    values, labels = _make_blobs_at([(-1, -0.3), (0, 0.5), (1, -0.3)], sizes, noise, random)
    outliers = random.uniform((-1.8, -1.1), (1.8, 1.1), (outlier_count, 2))
    return np.vstack([values, outliers]), np.append(labels, np.full(outlier_count, len(sizes)))


def _make_varied_density(count: int, noise: float, random: RandomState) -> Sample:
    spreads = noise * np.array([0.5, 0.5, 2.2])
    return _make_blobs_at([(-1.1, 0.22), (-1, -0.22), (0.6, 0)], _split_count(count, [1, 1, 1]), spreads, random)


def _make_stretched_blobs(count: int, noise: float, random: RandomState) -> Sample:
    values, labels = _make_blobs_at([(-0.8, 0), (0, 0), (0.8, 0)], _split_count(count, [1, 1, 1]), noise, random)
    return values + random.uniform(-0.8, 0.8, (count, 1)) * (0.9, 1), labels


def _make_unequal_sizes(count: int, noise: float, random: RandomState) -> Sample:
    spreads = noise * np.array([2, 0.6, 0.6])
    return _make_blobs_at([(-0.5, 0), (0.9, 0.36), (0.9, -0.36)], _split_count(count, [10, 1, 1]), spreads, random)


def _make_uniform_noise(count: int, noise: float, random: RandomState) -> Sample:
    values = random.uniform((-1.5, -1), (1.5, 1), (count, 2))
    return random.normal(values, noise), np.zeros(count, dtype=int)


def _make_smiley(count: int, noise: float, random: RandomState) -> Sample:
    *eye_sizes, mouth_count, face_count = sizes = _split_count(count, [1, 1, 2, 8])
    eyes, _ = _make_blobs_at([(-0.42, 0.38), (0.42, 0.38)], eye_sizes, 1.6 * noise, random)
    smile = 0.68 * np.exp(1j * np.radians(np.linspace(205, 335, mouth_count)))
    outline = 1.2 * np.exp(1j * np.linspace(0, 2 * np.pi, face_count, endpoint=False))
    curves = np.append(smile, outline)
    lines = random.normal(np.column_stack([curves.real, curves.imag]), noise)
    return np.vstack([eyes, lines]), np.repeat(np.arange(len(sizes)), sizes)


def _make_correlated_cloud(count: int, noise: float, random: RandomState) -> Sample:
    return random.normal(random.normal(0, 0.45, (count, 1)) * (1, 0.6), noise), np.zeros(count, dtype=int)


SHAPES = {
    "two-moons": Shape(
        Message("Two moons"), Message("Two interleaved half circles."), _make_moons, 0.06, ("upper moon", "lower moon")
    ),
    "circles": Shape(
        Message("Circles"), Message("One ring inside another."), _make_circles, 0.045, ("outer ring", "inner ring")
    ),
    "blobs": Shape(
        Message("Four blobs"),
        Message("Four round clusters of equal size."),
        _make_four_blobs,
        0.19,
        ("left", "top", "bottom", "right"),
    ),
    "blobs-with-outliers": Shape(
        Message("Blobs with outliers"),
        Message("Three round clusters. A tenth of the points are uniform outliers."),
        _make_blobs_with_outliers,
        0.14,
        ("left", "middle", "right", "strewn"),
    ),
    "varied-density": Shape(
        Message("Varied density"),
        Message("Two dense clusters close together, and a sparse one."),
        _make_varied_density,
        0.16,
        ("upper tight", "lower tight", "loose"),
    ),
    "stretched-blobs": Shape(
        Message("Stretched blobs"),
        Message("Three parallel elongated clusters."),
        _make_stretched_blobs,
        0.07,
        ("left", "middle", "right"),
    ),
    "unequal-sizes": Shape(
        Message("Unequal sizes"),
        Message("One large cluster and two small ones."),
        _make_unequal_sizes,
        0.16,
        ("large", "upper small", "lower small"),
    ),
    "uniform-noise": Shape(
        Message("Uniform noise"), Message("Uniform points, with no clusters."), _make_uniform_noise, 0.0
    ),
    "smiley": Shape(
        Message("Smiley"),
        Message("Two eyes and a mouth in a ring."),
        _make_smiley,
        0.04,
        ("left eye", "right eye", "mouth", "face"),
    ),
    "correlated-cloud": Shape(
        Message("Correlated cloud"), Message("Two correlated features."), _make_correlated_cloud, 0.12
    ),
}
