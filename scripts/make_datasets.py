"""Write the generated files of datasets/ again: `.venv/bin/python scripts/make_datasets.py [OUTPUT_DIRECTORY]`.

Everything is seeded, so the files change only when this script does. The exercises are typed, not generated.
"""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from visualizer.core.arrays import Floats
from visualizer.core.point_set import KnownClasses, PointSet, make_default_titles
from visualizer.data.generators import RandomState, generate_points

DECIMALS = 3

COUNT_AND_SEED = {
    "two-moons": (250, 0),
    "circles": (300, 0),
    "blobs": (300, 0),
    "blobs-with-outliers": (250, 0),
    "varied-density": (300, 0),
    "stretched-blobs": (300, 0),
    "unequal-sizes": (360, 0),
    "uniform-noise": (300, 0),
    "smiley": (360, 0),
}


def make_first_look(seed: int = 60) -> PointSet:
    """A round cluster, an arc and a small group, for eps 1 and min_samples 4."""
    random = RandomState(seed)
    # The first rows show each case: true noise, then noise for now, then the core point that reaches it.
    first_rows = [(0.9, 6.1), (0.8, 3.5), (1.6, 3.2), (2.1, 3.7), (2.0, 2.6)]
    outliers = [(3.6, 6.4), (11.4, 6.3), (11.5, 1.2), (5.2, 0.9)]
    coordinates = np.array(first_rows + outliers)

    angles = np.radians(np.linspace(175, 5, 19))
    arc = np.column_stack([8.2 + 2.6 * np.cos(angles), 3.6 + 2.3 * np.sin(angles)])
    for center, radius in [((2.7, 2.9), 1.25)] * 8 + [(point, 0.5) for point in arc] + [((8.3, 1.6), 0.8)] * 6:
        candidates = (center + random.uniform(-radius, radius, (500, 2))).round(1)
        inside = candidates[np.linalg.norm(candidates - center, axis=1) <= radius]
        coordinates = np.vstack([coordinates, next(point for point in inside if is_easy_to_read(point, coordinates))])
    # Spread the outliers through the rows, so that no long sequence of noise visits delays the clusters.
    clustered = np.delete(coordinates, np.s_[len(first_rows) : len(first_rows) + len(outliers)], axis=0)
    return PointSet.from_rows(np.insert(clustered, [13, 32, 32, 38], outliers, axis=0))


def is_easy_to_read(point: Floats, others: Floats) -> bool:
    """It touches no other point, and is plainly inside or outside each one's circle of radius 1."""
    distances = np.linalg.norm(others - point, axis=1)
    return bool(distances.min() >= 0.48 and np.abs(distances - 1).min() >= 0.06)


def make_correlated_cloud(seed: int = 3334) -> PointSet:
    """The seed leaves the mean far enough from the origin for PCA's centring to be seen."""
    random = RandomState(seed)
    x = random.normal(0, 8, 200)
    return PointSet.from_rows(np.column_stack([x, x + random.normal(0, 3, 200)]))


def make_pancake(seed: int = 0) -> PointSet:
    """A flat oval, tilted so that no two columns show it face on or edge on."""
    random = RandomState(seed)
    radii, angles = np.sqrt(random.uniform(size=300)), random.uniform(0, 2 * np.pi, 300)
    flat = np.column_stack([6 * radii * np.cos(angles), 3.5 * radii * np.sin(angles), random.normal(0, 0.3, 300)])
    axes = np.array([[2, 1, 2], [-2, 2, 1], [-1, -2, 2]]) / 3
    return PointSet.from_rows(flat @ axes + (4, 3, 5))


def make_hidden_clusters(seed: int = 0) -> PointSet:
    """Three clusters whose differences are spread thinly over 30 columns, each of them mostly noise."""
    random, dimension = RandomState(seed), 30
    codes = random.permutation(np.arange(300) % 3)
    # Each column sets the three means at three points of a wave, so all columns tell equally little.
    centers = 1.1 * np.cos(2 * np.pi * (np.arange(3)[:, None] / 3 + np.arange(dimension) / dimension))
    classes = KnownClasses("class", ("A", "B", "C"), codes)
    return PointSet(random.normal(centers[codes]), make_default_titles(dimension), classes=classes)


def make_local_outliers(seed: int = 4) -> PointSet:
    """A dense and a sparse cluster. Row 1 is as near to the dense one as the sparse points are to each other."""
    random = RandomState(seed)

    def make_disc(center: tuple[float, float], radius: float, count: int) -> Floats:
        """Return a sunflower spiral with jitter, which is irregular but has no gaps."""
        angles, radii = np.arange(count) * np.pi * (3 - 5**0.5), radius * np.sqrt((np.arange(count) + 0.5) / count)
        spiral = center + radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
        return spiral + random.normal(0, 0.2 * radius / count**0.5, (count, 2))

    outliers = [(3.1, 2.9), (3.6, 8.0)]
    return PointSet.from_rows(np.vstack([outliers, make_disc((2, 2), 0.65, 22), make_disc((9, 4.6), 3.6, 26)]))


def make_overlapping_ellipses(seed: int = 4) -> PointSet:
    """Two long Gaussians that cross, and a small round one. K-means cuts them, and EM recovers them."""
    random = RandomState(seed)
    codes = random.permutation(np.repeat([0, 1, 2], [130, 110, 60]))
    centers, angles = np.array([4 + 4j, 7.4 + 4.2j, 11.2 + 5.4j]), np.radians([28, -48, 0])
    offsets = random.normal(0, np.array([[2.0, 0.4], [1.6, 0.4], [0.65, 0.65]])[codes]) @ np.array([1, 1j])
    values = centers[codes] + offsets * np.exp(1j * angles[codes])
    classes = KnownClasses("class", ("A", "B", "C"), codes)
    return PointSet(np.column_stack([values.real, values.imag]), make_default_titles(2), classes=classes)


def iter_datasets() -> Iterator[tuple[str, PointSet]]:
    yield "first-look", make_first_look()
    for shape, (count, seed) in COUNT_AND_SEED.items():
        yield shape, generate_points(shape, count, seed=seed)
    yield "overlapping-ellipses", make_overlapping_ellipses()
    yield "correlated-cloud", make_correlated_cloud()
    yield "local-outliers", make_local_outliers()
    yield "pancake", make_pancake()
    yield "hidden-clusters", make_hidden_clusters()


def write_dataset(points: PointSet, path: Path) -> None:
    table = dict(zip(points.columns, (points.values.round(DECIMALS) + 0.0).T.tolist(), strict=True))
    if points.classes:
        table["class"] = [points.classes.names[code] for code in points.classes.codes]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([table, *zip(*table.values(), strict=True)])


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the generated datasets again.")
    parser.add_argument("output_directory", nargs="?", type=Path, default=Path(__file__).parents[1] / "datasets")
    output_directory = parser.parse_args().output_directory
    for name, points in iter_datasets():
        write_dataset(points, output_directory / f"{name}.csv")


if __name__ == "__main__":
    main()
