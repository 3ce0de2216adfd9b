"""The transform between axis coordinates and pixels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from PySide6.QtCore import QRectF

from visualizer.core.arrays import Floats
from visualizer.model.scene import Box

Pair = tuple[float, float]


@dataclass(frozen=True)
class ViewTransform:
    """Maps the plane around `center` to a rectangle of pixels.

    QTransform treats tiny scales as zero and loses precision far from the origin, so QPainter only gets pixels.
    """

    bounds: tuple[float, float, float, float]
    """Left, top, width and height, in pixels."""
    center: Pair
    units_per_pixel: Pair

    @classmethod
    def from_box(cls, box: Box, rect: QRectF) -> Self:
        """Return the transform that maps `box` onto `rect`."""
        bounds = (rect.x(), rect.y(), rect.width(), rect.height())
        return cls(bounds, box.center, (box.width / rect.width(), box.height / rect.height()))

    @property
    def rect(self) -> QRectF:
        return QRectF(*self.bounds)

    @property
    def pixel_center(self) -> Pair:
        left, top, width, height = self.bounds
        return left + width / 2, top + height / 2

    @property
    def visible_box(self) -> Box:
        x, y = self.center
        dx, dy = self.bounds[2] * self.units_per_pixel[0] / 2, self.bounds[3] * self.units_per_pixel[1] / 2
        return Box(x - dx, y - dy, x + dx, y + dy)

    def scale_resolution(self, factor: float) -> Self:
        """Return the same view with `factor` times as many pixels along each axis."""
        if factor == 1:
            return self
        (left, top, width, height), (x_size, y_size) = self.bounds, self.units_per_pixel
        bounds = left * factor, top * factor, width * factor, height * factor
        return type(self)(bounds, self.center, (x_size / factor, y_size / factor))

    def to_pixels(self, coordinates: Floats) -> Floats:
        center, zoom, pixel_center = self._coefficients
        # Use the shape (2, n), because NumPy is several times slower on rows of length 2.
        pixels: Floats = np.subtract(coordinates.T, center, order="C")
        pixels *= zoom
        pixels += pixel_center
        return pixels.T

    @cached_property
    def _coefficients(self) -> tuple[Floats, ...]:
        zoom = 1 / self.units_per_pixel[0], -1 / self.units_per_pixel[1]
        return tuple(np.array([self.center, zoom, self.pixel_center], dtype=float)[:, :, None])

    def to_coordinates(self, x: float, y: float) -> Floats:
        offset = np.subtract((x, y), self.pixel_center) * self.units_per_pixel * (1, -1)
        coordinates: Floats = offset + self.center
        return coordinates
