"""The tooltip of a point: its name, coordinates, class, status and image."""

import numpy as np
from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage

from visualizer.core.arrays import Floats
from visualizer.gui.panels.run_pane import RunPane
from visualizer.gui.widgets.basic import format_tooltip
from visualizer.model.point_description import describe_point

THUMBNAIL_SIZE = 96


def format_point_tooltip(pane: RunPane, point_index: int | None, hint: str) -> str:
    """Return HTML that ends with `hint`, and has nothing else if `point_index` is None."""
    if point_index is None:
        return format_tooltip(hint)
    points = pane.trace.points
    lines, row = describe_point(points, point_index), points.values[point_index]
    text = format_tooltip("\n".join(filter(None, [*lines, pane.trace.get_point_status(point_index, pane.step), hint])))
    if points.image_shape:
        return f"<qt>{_render_thumbnail_html(points.to_image(row), pane.canvas.theme.scale)}<br>{text}</qt>"
    return text


def _render_thumbnail_html(intensities: Floats, scale: float) -> str:
    """Return an <img> in which intensity 1 is black, enlarged without smoothing."""
    gray_levels, side = np.rint(255 * (1 - intensities)).astype(np.uint8).tobytes(), round(THUMBNAIL_SIZE * scale)
    height, width = intensities.shape
    image, png = QImage(gray_levels, width, height, width, QImage.Format.Format_Grayscale8), QBuffer()
    image.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio).save(png, "PNG")  # type: ignore[call-overload]
    return f'<img src="data:image/png;base64,{png.data().toBase64().toStdString()}">'
