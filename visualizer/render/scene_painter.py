"""Paints a `Scene`: its grid, legend, marks and captions, with equal scale on both axes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt

from visualizer.model.marks import Mark, Markers, MarkerStyle
from visualizer.model.overlays import MAX_NAMED_POINTS
from visualizer.model.scene import Scene
from visualizer.render import axes
from visualizer.render.camera import Camera, get_camera_transform
from visualizer.render.captions import lay_out_captions, paint_captions
from visualizer.render.context import RenderContext
from visualizer.render.legend import paint_legend
from visualizer.render.markers import get_marker_rects
from visualizer.render.marks import paint_marks
from visualizer.render.theme import Theme

# The margins are independent of the scene, so that the plot does not move between frames.
MARGINS = LEFT_MARGIN, TOP_MARGIN, RIGHT_MARGIN, BOTTOM_MARGIN = 46, 42, 10, 28
MAX_TICK_LABEL_WIDTH = 150
MAX_POINTS_AVOIDED_BY_LABELS = 600


def get_plot_rect(size: QSize, theme: Theme) -> QRectF:
    """Return the area inside the margins of a canvas of `size`."""
    left, top, right, bottom = (round(margin * theme.scale) for margin in MARGINS)
    return QRectF(left, top, max(size.width() - left - right, 1), max(size.height() - top - bottom, 1))


def paint_scene(
    context: RenderContext,
    scene: Scene,
    camera: Camera | None,
    overlay: Sequence[Mark] = (),
    legend_margin: float = 0,
    tick_margin: float = 0,
) -> None:
    """Fill a context from `open_render_context`.

    The legend leaves `legend_margin` pixels free on its right, and the x tick labels leave `tick_margin`.
    """
    size = context.transform.rect.size().toSize()
    plot_rect, point_count = get_plot_rect(size, context.theme), len(scene.coordinates) - scene.hidden_count
    transform = get_camera_transform(camera, scene.extent, plot_rect)
    context = replace(context, transform=transform, point_count=point_count)
    if scene.grid_opacity:
        with context.apply_opacity(scene.grid_opacity):
            _paint_axes(context, size, scene.number_line, size.width() - tick_margin)
    legend_rect = QRectF(plot_rect.left(), 0, max(plot_rect.width() - legend_margin, 1), plot_rect.top())
    context.paint_cached(scene.legend, legend_rect, lambda layer: paint_legend(layer, scene.legend, legend_rect))
    x_title, y_title = scene.axis_titles[0], "" if scene.number_line else scene.axis_titles[1]
    captions = lay_out_captions(x_title, y_title, scene.caption, transform.bounds, context.theme)
    obstacles = [rect for _, rect in captions]
    if point_count <= MAX_NAMED_POINTS:
        obstacles += get_marker_rects(context, Markers(scene.coordinates, MarkerStyle.POINT))
    avoided_points = scene.coordinates if point_count <= MAX_POINTS_AVOIDED_BY_LABELS else None
    marks = (*scene.background, *scene.points, *scene.foreground, *overlay)
    gray_marks = (*scene.background, *scene.foreground) if scene.colors_by_class else ()
    context.painter.setClipRect(plot_rect, Qt.ClipOperation.IntersectClip)
    paint_marks(context, marks, obstacles, avoided_points, gray_marks)
    paint_captions(context, captions)


def _paint_axes(context: RenderContext, size: QSize, is_number_line: bool, right_edge: float) -> None:
    transform, scale = context.transform, context.theme.scale
    box, min_step = transform.visible_box, axes.TICK_SPACING * scale * transform.units_per_pixel[0]
    x_ticks = axes.compute_ticks(box.left, box.right, min_step)
    y_ticks = () if is_number_line else axes.compute_ticks(box.bottom, box.top, min_step)
    axes.paint_grid(context, x_ticks, y_ticks)
    if is_number_line:
        axes.paint_number_line(context, x_ticks)
    x_label_rect = QRectF(0, transform.rect.bottom(), size.width(), BOTTOM_MARGIN * scale)
    y_label_rect = QRectF(0, 0, MAX_TICK_LABEL_WIDTH * scale, size.height())
    for rect, ticks in ((x_label_rect, (x_ticks, ())), (y_label_rect, ((), y_ticks))):
        paint_labels = partial(axes.paint_tick_labels, x_ticks=ticks[0], y_ticks=ticks[1], right_edge=right_edge)
        context.paint_cached((ticks, transform, right_edge), rect, paint_labels)
