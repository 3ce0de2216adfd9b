"""Pan and zoom, stored relative to the scene's extent, so that the view follows an animated extent."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from visualizer.core.limits import MAX_COORDINATE
from visualizer.model.scene import Box
from visualizer.render.view_transform import Pair, ViewTransform

PADDING_FRACTION = 0.06
"""The padding on each side of a fitted view, as a fraction of the plot's shorter side."""
MIN_RELATIVE_PIXEL_SIZE = 1e-14
"""A pixel smaller than this fraction of its coordinates would show only rounding error."""
MIN_PIXEL_SIZE = 1e-300


@dataclass(frozen=True)
class Camera:
    """The view that the user chose, and the scene's extent at that time."""

    transform: ViewTransform
    extent: Box


def get_camera_transform(camera: Camera | None, extent: Box, rect: QRectF) -> ViewTransform:
    """Adapt `camera` to the current `extent` and `rect`. Without a camera, fit `extent`."""
    fitted = fit_transform(extent, rect)
    if camera is None:
        return fitted
    center, fitted_size = camera.transform.center, fitted.units_per_pixel[0]
    if extent != camera.extent:
        growth = fitted_size / fit_transform(camera.extent, rect).units_per_pixel[0]
        center = (np.subtract(center, camera.extent.center) * growth + extent.center).tolist()
    factor = fitted_size / fit_transform(camera.extent, camera.transform.rect).units_per_pixel[0]
    return _make_equal_scale_transform(fitted, center, camera.transform.units_per_pixel[0] * factor)


def fit_transform(box: Box, rect: QRectF, padding: float = PADDING_FRACTION) -> ViewTransform:
    """Return the largest view of `box` in `rect` with equal scale on both axes."""
    margin = 2 * padding * min(rect.width(), rect.height())
    pixel_size = max(box.width / (rect.width() - margin), box.height / (rect.height() - margin))
    return _make_equal_scale_transform(ViewTransform.from_box(box, rect), box.center, pixel_size or 1 / rect.height())


def pan_transform(transform: ViewTransform, dx_pixels: float, dy_pixels: float) -> ViewTransform:
    x, y = transform.to_coordinates(transform.pixel_center[0] - dx_pixels, transform.pixel_center[1] - dy_pixels)
    return _make_equal_scale_transform(transform, (x, y), transform.units_per_pixel[0])


def zoom_transform(transform: ViewTransform, factor: float, anchor: Pair) -> ViewTransform:
    """Magnify by `factor`, and keep the coordinates at the pixel `anchor` fixed."""
    zoomed = _make_equal_scale_transform(transform, transform.center, transform.units_per_pixel[0] / factor)
    x, y = transform.to_coordinates(*anchor) - zoomed.to_coordinates(*anchor) + transform.center
    return _make_equal_scale_transform(transform, (x, y), zoomed.units_per_pixel[0])


def _make_equal_scale_transform(transform: ViewTransform, center: Pair, pixel_size: float) -> ViewTransform:
    x, y = map(float, center)
    pixel_size = min(max(pixel_size, MIN_RELATIVE_PIXEL_SIZE * max(abs(x), abs(y)), MIN_PIXEL_SIZE), MAX_COORDINATE)
    return ViewTransform(transform.bounds, (x, y), (pixel_size, pixel_size))
