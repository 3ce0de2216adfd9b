"""Markers and discs that each have their own size."""

import numpy as np
import pytest
from pyqtgraph.functions import ndarray_from_qimage
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from visualizer.model.marks import AreaStyle, Discs, Markers, PaletteColor, PointShape, PointStyle
from visualizer.model.scene import Box
from visualizer.render.context import LayerCache, RenderContext, create_transparent_image
from visualizer.render.marks import paint_marks
from visualizer.render.theme import LIGHT
from visualizer.render.view_transform import ViewTransform

CENTERS = np.array([[100.0, 100.0], [300.0, 100.0]])


def measure_widths(mark, point_count):
    """Return the painted width in each half of the image."""
    image = create_transparent_image(400, 200)
    transform = ViewTransform.from_box(Box(0, 0, 400, 200), QRectF(0, 0, 400, 200))
    with QPainter(image) as painter:
        paint_marks(RenderContext(painter, transform, LIGHT, LayerCache(), point_count=point_count), [mark])
    is_painted = ndarray_from_qimage(image)[..., 3].any(axis=0)
    return [np.ptp(np.flatnonzero(half)) for half in np.split(is_painted, 2)]


@pytest.mark.parametrize("repeats", [1, 100, 15_000], ids=["shapes", "sprites", "raster"])
def test_marker_radius_is_proportional_to_its_size(qapp, repeats):
    style, sizes = PointStyle(PointShape.OUTLINE, PaletteColor.BLUE), np.tile([8.0, 4.0], repeats)
    large, small = measure_widths(Markers(np.tile(CENTERS, (repeats, 1)), style, sizes=sizes), 2 * repeats)
    assert large / small == pytest.approx(2, abs=0.2)


def test_each_disc_has_its_own_radius(qapp):
    widths = measure_widths(Discs(CENTERS, np.array([20.0, 50.0]), AreaStyle.NEIGHBORHOOD), 2)
    assert widths == pytest.approx([40, 100], abs=3)
