"""Typesets LaTeX as vector outlines, for the screen, PDF and SVG."""

from dataclasses import dataclass
from functools import lru_cache
from xml.etree.ElementTree import tostring

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer
lazy from ziamath.config import config
lazy from ziamath.zmath import Latex

from visualizer.render.theme import Theme

FONT_SIZE = 15
COLOR_PLACEHOLDER = "currentColor"


@dataclass(frozen=True)
class TypesetFormula:
    svg: str
    width: float
    height: float

    def get_size(self, theme: Theme, available_width: float) -> QSizeF:
        """Return the size at `theme.scale`, reduced if necessary to fit `available_width`."""
        return QSizeF(self.width, self.height) * min(theme.scale, available_width / self.width)

    def paint(self, painter: QPainter, top_left: QPointF, theme: Theme, available_width: float) -> None:
        _get_svg_renderer(self.svg, theme.text).render(painter, QRectF(top_left, self.get_size(theme, available_width)))


@lru_cache(maxsize=256)
def typeset_formula(latex: str) -> TypesetFormula:
    """The first call is slow. It creates no Qt object, so a worker thread may call it."""
    config.svg2 = False  # Qt does not draw the symbols of SVG 2
    svg = Latex(latex, size=FONT_SIZE, color=COLOR_PLACEHOLDER).svgxml()
    svg.set("stroke-width", "0")  # Qt's PDF engine otherwise strokes every shape, which looks bold
    width, height = (float(svg.attrib[attribute]) for attribute in ("width", "height"))
    return TypesetFormula(tostring(svg, "unicode"), width, height)


@lru_cache(maxsize=64)
def _get_svg_renderer(svg: str, color: str) -> QSvgRenderer:
    return QSvgRenderer(svg.replace(COLOR_PLACEHOLDER, color).encode())
