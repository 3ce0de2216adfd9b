"""Rasterizes a union of discs, in a time that depends on the pixel count and hardly on the disc count."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from visualizer.core.arrays import Bools, Floats, Ints
from visualizer.core.metric import Metric
from visualizer.core.point_set import split_into_chunks

ByteArray = NDArray[np.uint8]

MAX_DILATION_RADIUS = 48
"""Up to this radius, dilating the centres is faster than a distance transform."""
COLUMNS_PER_RADIUS = 400
"""The resolution of the x coordinates of centres that are outside the image."""


def rasterize_disc_union(
    centers: Floats, ranks: ByteArray, radius: float, metric: Metric, size: tuple[int, int]
) -> ByteArray:
    """Return the highest of `ranks` among the discs that cover each pixel, or 0.

    Every disc must intersect the image. The centre of the pixel in row r and column c is (c, r).
    """
    width, height = size
    if radius <= MAX_DILATION_RADIUS:
        return _dilate_centers(centers, ranks, radius, metric, width, height)
    image = np.zeros((height, width), dtype=np.uint8)
    for rank in np.flatnonzero(np.bincount(ranks)).tolist():
        x, y = (coordinate[ranks == rank] for coordinate in centers.T)
        dx, dy = np.maximum(x, width - x), np.maximum(y, height - y)  # to the farthest corner
        if (dx**metric.minkowski_p + dy**metric.minkowski_p).min() <= np.float64(radius) ** metric.minkowski_p:
            image[:] = rank
            continue
        (left, right), (top, bottom) = _get_pixel_range(x, radius, width), _get_pixel_range(y, radius, height)
        if left < right and top < bottom:
            covered = _compute_coverage_mask(x - left, y - top, radius, metric, right - left, bottom - top)
            image[top:bottom, left:right][covered] = rank
    return image


def _get_pixel_range(values: Floats, radius: float, size: int) -> tuple[int, int]:
    return math.floor(max(values.min() - radius, 0)), math.ceil(min(values.max() + radius + 1, size))


def _compute_half_widths(vertical_distances: NDArray[np.float32], radius: float, metric: Metric) -> NDArray[np.float32]:
    """Return the half-width of a disc at each vertical distance from its centre; negative outside the disc."""
    slack = radius - vertical_distances
    if metric is Metric.MANHATTAN:
        return slack
    widths: NDArray[np.float32] = np.copysign(np.sqrt(np.abs(slack * (radius + vertical_distances))), slack)
    return widths


def _dilate_centers(
    centers: Floats, ranks: ByteArray, radius: float, metric: Metric, width: int, height: int
) -> ByteArray:
    """Mark the centres, dilate them horizontally, and copy each width to the rows of a disc that have it."""
    margin = math.ceil(radius) + 1
    stride = width + 2 * margin
    dilated = np.zeros((height + 2 * margin) * stride, dtype=np.uint8)
    for chunk in split_into_chunks(len(centers)):
        column, row = np.rint(centers[chunk].T) + margin
        np.maximum.at(dilated, (row * stride + column).astype(np.intp), ranks[chunk])
    image, buffer, dilated_width = np.zeros(height * stride, dtype=np.uint8), np.zeros_like(dilated), 0
    dys = np.arange(math.floor(radius), -1, -1, dtype=np.float32)
    for dy, half_width in zip(dys.tolist(), _compute_half_widths(dys, radius, metric).tolist(), strict=True):
        while step := min(math.floor(half_width) - dilated_width, max(dilated_width, 1)):
            # The two shifted copies overlap, except in the first iteration, which leaves a gap of one pixel.
            np.maximum(dilated[: -2 * step], dilated[2 * step :], out=buffer[step:-step])
            if not dilated_width:
                np.maximum(buffer, dilated, out=buffer)
            dilated, buffer, dilated_width = buffer, dilated, dilated_width + step
        for first_row in {margin - int(dy), margin + int(dy)}:
            np.maximum(image, dilated[first_row * stride :][: len(image)], out=image)
    return image.reshape(height, stride)[:, margin:-margin]


def _compute_coverage_mask(x: Floats, y: Floats, radius: float, metric: Metric, width: int, height: int) -> Bools:
    """Among the centres in one column, the nearest to a row covers the widest span of it, so only that is used."""
    margin = min(math.ceil(radius), COLUMNS_PER_RADIUS)
    edge_columns, edge_xs = [0, margin, margin + width, 2 * margin + width], [-radius, 0, width, width + radius]
    column = np.rint(np.interp(x, edge_xs, edge_columns)).astype(np.intp)
    first, last = min(int(column.min()), margin), max(int(column.max()) + 1, margin + width)
    column_x = np.interp(np.arange(first, last), edge_columns, edge_xs).astype(np.float32)[:, None]

    dys = np.ascontiguousarray(_compute_vertical_distances(column - first, y, last - first, height, 2 * radius).T)
    half_widths = _compute_half_widths(dys, radius, metric)
    is_covered_from_left = _compute_running_maximum(column_x + half_widths) >= column_x
    is_covered_from_right = _compute_running_maximum((half_widths - column_x)[::-1])[::-1] >= -column_x
    covered: Bools = (is_covered_from_left | is_covered_from_right)[margin - first :][:width].T
    return covered


def _compute_vertical_distances(
    column: Ints, y: Floats, column_count: int, height: int, max_distance: float
) -> NDArray[np.float32]:
    """Return the vertical distance from each pixel to the nearest centre in its column."""
    rows = np.arange(height, dtype=np.float32)[:, None]

    def measure_distances_above(y: Floats) -> NDArray[np.float32]:
        above = np.full((height + 1, column_count), -max_distance, dtype=np.float32)
        row = np.clip(np.ceil(y), 0, height).astype(np.intp)
        np.maximum.at(above.ravel(), row * column_count + column, y.astype(np.float32))
        return rows - _compute_running_maximum(above[:height])

    return np.minimum(measure_distances_above(y), measure_distances_above(height - 1 - y)[::-1])


def _compute_running_maximum(table: NDArray[np.float32]) -> NDArray[np.float32]:
    """Accumulate along axis 0, in place. This loop is several times faster than `np.maximum.accumulate`."""
    for previous_row, row in pairwise(table):
        np.maximum(previous_row, row, out=row)
    return table
