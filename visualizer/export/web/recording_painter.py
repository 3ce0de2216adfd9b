"""An object with the part of QPainter's interface that render/ uses. It stores commands instead of painting."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal

from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainterPath, QPen, QPolygonF, QTextLayout

from visualizer.core.arrays import Floats
from visualizer.export.web.schema import Command, Rect, ShapeKind, Style
from visualizer.export.web.tables import TableBuilder
from visualizer.render.lines import draw_lines
from visualizer.render.theme import get_shared_font

PATH_VERBS = "MLCD"
"""By the value of `QPainterPath.ElementType`."""
ELLIPSE_VERBS = "M" + "CDD" * 4


@dataclass(slots=True)
class PainterState:
    opacity: float = 1.0
    fill: int | None = None
    stroke: int | None = None
    stroke_width: float = 1.0
    dashes: tuple[float, ...] = ()
    clip: Rect | None = None
    font: tuple[int, bool] = (13, False)
    """The pixel size, and whether it is bold."""
    rotation: float = 0.0
    layer: int = 0


@dataclass
class RecordingPainter:
    tables: TableBuilder
    commands: list[Command] = field(default_factory=list)
    state: PainterState = field(default_factory=PainterState)
    _saved_states: list[PainterState] = field(default_factory=list)

    def add_command(self, style: Style, geometry: ArrayLike, parameters: ArrayLike | None = None) -> None:
        tables, state = self.tables, self.state
        parameter_index = tables.empty_array if parameters is None else tables.add_array(parameters, decimals=2)
        geometry_index = tables.add_tuple(geometry) if isinstance(geometry, tuple) else tables.add_array(geometry)
        indices = geometry_index, parameter_index, state.layer
        self.commands.append(Command(tables.styles[style], round(state.opacity, 2), *indices))

    def add_shape(
        self, kind: ShapeKind, geometry: ArrayLike, parameters: ArrayLike | None = None, verbs: str = ""
    ) -> None:
        """Add a shape with the current pen, and the current brush unless `kind` is a kind of line."""
        state = self.state
        fill = None if kind in ("lines", "polyline") else state.fill
        width, dashes = (0, ()) if state.stroke is None else (state.stroke_width, state.dashes)
        self.add_command(Style(kind, fill, state.stroke, width, dashes, state.clip, verbs), geometry, parameters)

    def _add_color(self, color: QColor, is_fill: bool) -> int:
        return self.tables.add_color(color.name(), color.alphaF(), is_fill)

    def _add_text(self, text: str, x: float, baseline: float, align: Literal["left", "center", "right"]) -> None:
        state, (size, is_bold) = self.state, self.state.font
        font: dict[str, Any] = {"font_size": size, "is_bold": is_bold, "align": align, "rotation": state.rotation}
        style = Style("text", state.stroke, clip=state.clip, text=str(text), **font)
        self.add_command(style, (x, baseline, self.fontMetrics().horizontalAdvance(text)))

    # QPainter's interface.

    def save(self) -> None:
        self._saved_states.append(replace(self.state))

    def restore(self) -> None:
        self.state = self._saved_states.pop()

    def opacity(self) -> float:
        return self.state.opacity

    def setOpacity(self, opacity: float) -> None:
        self.state.opacity = opacity

    def setRenderHint(self, hint: object, is_enabled: bool = True) -> None:
        """A browser always antialiases."""

    def rotate(self, degrees: float) -> None:
        self.state.rotation += degrees

    def setClipRect(self, rect: QRect | QRectF, operation: Qt.ClipOperation) -> None:
        """Intersect the clip with `rect`, which is the only `operation` that the painters use."""
        clip = QRectF(rect) if self.state.clip is None else QRectF(rect).intersected(QRectF(*self.state.clip))
        self.state.clip = clip.x(), clip.y(), clip.width(), clip.height()

    def setBrush(self, brush: QBrush | QColor | Qt.BrushStyle) -> None:
        brush = QBrush(brush)
        self.state.fill = None if brush.style() is Qt.BrushStyle.NoBrush else self._add_color(brush.color(), True)

    def setPen(self, pen: QPen | QColor | Qt.PenStyle) -> None:
        pen, state = QPen(pen), self.state
        state.stroke = None if pen.style() is Qt.PenStyle.NoPen else self._add_color(pen.color(), False)
        state.stroke_width = round(pen.widthF(), 2)
        state.dashes = tuple(round(length * state.stroke_width, 2) for length in pen.dashPattern())

    def setFont(self, font: QFont) -> None:
        self.state.font = font.pixelSize(), font.bold()

    def fontMetrics(self) -> QFontMetricsF:
        return _get_font_metrics(*self.state.font)

    def fillRect(self, rect: QRectF, color: QColor) -> None:
        self.add_command(Style("rects", self._add_color(color, True), clip=self.state.clip), _to_tuple(rect))

    def fillPath(self, path: QPainterPath, color: QColor) -> None:
        self.save()
        self.state.fill, self.state.stroke = self._add_color(color, True), None
        self.drawPath(path)
        self.restore()

    def drawPath(self, path: QPainterPath) -> None:
        elements: list[Any] = [path.elementAt(index) for index in range(path.elementCount())]
        verbs = "".join(PATH_VERBS[element.type.value] for element in elements)
        if verbs == ELLIPSE_VERBS:
            self.drawEllipse(path.boundingRect())
        else:
            self.add_shape("path", [(element.x, element.y) for element in elements], verbs=verbs)

    def drawEllipse(self, target: QRectF | QPointF, x_radius: float = 0, y_radius: float = 0) -> None:
        if isinstance(target, QPointF):
            target = QRectF(target.x() - x_radius, target.y() - y_radius, 2 * x_radius, 2 * y_radius)
        self.add_shape("ellipses", _to_tuple(target))

    def drawRects(self, rects: Sequence[QRectF]) -> None:
        self.add_shape("rects", list(map(_to_tuple, rects)))

    def drawRoundedRect(self, rect: QRectF, x_radius: float, y_radius: float) -> None:
        self.add_shape("rects", _to_tuple(rect), [min(x_radius, y_radius)])

    def drawLine(self, start: QLineF | QPointF, end: QPointF | None = None) -> None:
        line = start if isinstance(start, QLineF) else QLineF(start, start if end is None else end)
        self.add_shape("lines", (line.x1(), line.y1(), line.x2(), line.y2()))

    def drawPolyline(self, polygon: QPolygonF) -> None:
        self.add_shape("polyline", [(vertex.x(), vertex.y()) for vertex in polygon.toList()])

    def drawPolygon(self, polygon: QPolygonF | list[QPointF]) -> None:
        if vertices := polygon if isinstance(polygon, list) else polygon.toList():
            verbs = "M".ljust(len(vertices), "L")
            self.add_shape("path", [(vertex.x(), vertex.y()) for vertex in vertices], verbs=verbs)

    def drawText(self, target: QPointF | QRectF, flags_or_text: Any, text: str = "") -> None:
        """Text in a rectangle is centred vertically, as the painters always request."""
        if isinstance(target, QPointF):
            self._add_text(flags_or_text, target.x(), target.y(), "left")
            return
        flags, metrics = int(flags_or_text), self.fontMetrics()
        lines = _wrap_text(text, target.width(), *self.state.font) if flags & Qt.TextFlag.TextWordWrap else [text]
        top = target.center().y() - len(lines) * metrics.height() / 2
        for index, line in enumerate(filter(None, lines)):
            baseline = top + index * metrics.height() + metrics.ascent()
            if flags & Qt.AlignmentFlag.AlignHCenter:
                self._add_text(line, target.center().x(), baseline, "center")
            elif flags & Qt.AlignmentFlag.AlignRight:
                self._add_text(line, target.right(), baseline, "right")
            else:
                self._add_text(line, target.left(), baseline, "left")


@draw_lines.register(RecordingPainter)
def _record_lines(painter: RecordingPainter, lines: Floats) -> None:
    if len(lines):
        painter.add_shape("lines", lines)


def _to_tuple(rect: QRectF) -> Rect:
    return rect.x(), rect.y(), rect.width(), rect.height()


@lru_cache(maxsize=32)
def _get_font_metrics(pixel_size: int, is_bold: bool) -> QFontMetricsF:
    return QFontMetricsF(get_shared_font(pixel_size, is_bold))


@lru_cache(maxsize=32)
def _wrap_text(text: str, width: float, pixel_size: int, is_bold: bool) -> list[str]:
    layout, lines = QTextLayout(text, get_shared_font(pixel_size, is_bold)), []
    code_units = text.encode("utf-16-le")  # Qt's indices count UTF-16 code units
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        start, end = line.textStart(), line.textStart() + line.textLength()
        lines.append(code_units[2 * start : 2 * end].decode("utf-16-le").rstrip())
    layout.endLayout()
    return lines
