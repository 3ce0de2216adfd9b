import numpy as np
import pytest
from pyqtgraph.functions import ndarray_from_qimage
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from visualizer.gui.widgets.canvas import Canvas
from visualizer.model.scene import Box, Scene
from visualizer.render.theme import LIGHT


@pytest.fixture(scope="session")
def make_scene():
    def build_scene(*marks, coordinates=(), extent=(0, 0, 10, 10), **fields):
        return Scene(
            points=marks, coordinates=np.reshape(coordinates, (-1, 2)).astype(float), extent=Box(*extent), **fields
        )

    return build_scene


@pytest.fixture
def canvas(qtbot):
    widget = Canvas(LIGHT)
    widget.resize(500, 400)
    qtbot.addWidget(widget)
    return widget


@pytest.fixture(scope="session")
def render_pixels():
    """A function that returns a widget's RGB pixels, with the shape (height, width, 3)."""

    def render_widget(widget, zoom=1, vector=False):
        image = QImage(widget.size() * zoom, QImage.Format.Format_RGBX8888)
        with QPainter(image) as painter:
            widget.paint_to(painter, QRectF(image.rect()), vector)
        return ndarray_from_qimage(image)[..., :3].astype(int)

    return render_widget
