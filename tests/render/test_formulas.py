import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter

from visualizer.render.formulas import typeset_formula
from visualizer.render.theme import DARK, LIGHT

LATEX = r"\lambda = \frac{1.333 \pm \sqrt{1.525}}{2}"


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_formula_uses_text_color_and_shrinks_to_fit(qapp, theme):
    image = QImage(400, 100, QImage.Format.Format_RGBA8888)
    image.setDevicePixelRatio(2)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        typeset_formula(LATEX).paint(painter, QPointF(), theme, available_width=100)
    pixels = np.array(image.constBits()).reshape(100, 400, 4)
    is_opaque = pixels[..., 3] == 255
    assert {"#" + bytes(pixel[:3]).hex().upper() for pixel in pixels[is_opaque]} == {theme.text}
    assert 190 < np.flatnonzero(is_opaque.any(axis=0)).max() < 200 < 2 * typeset_formula(LATEX).width
