"""The union of many discs, in one uniform colour for each group.

The union up to the last checkpoint is one image, and later discs are drawn under it individually. Checkpoints
depend only on the count and the view, so the pixels do not depend on the order in which steps are shown.
"""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from visualizer.core.arrays import Floats, Ints
from visualizer.core.metric import Metric
from visualizer.model.marks import DiscUnion
from visualizer.render.areas import find_discs_intersecting, make_disc_path
from visualizer.render.clipping import contains_all, to_pairs
from visualizer.render.context import RenderContext
from visualizer.render.disc_rasterizer import rasterize_disc_union
from visualizer.render.theme import Theme

MAX_RANK = 255
# The cost of a disc is its radius in pixels plus `DISC_OVERHEAD`. The budgets are in the same unit.
DISC_OVERHEAD = 25
BUDGET_BETWEEN_CHECKPOINTS = 12_000
ANTIALIASING_BUDGET = 50_000


@dataclass(frozen=True)
class _PrefixKey:
    """The cache key of the image of the first `count` discs."""

    union_key: object
    count: int


def paint_disc_union(context: RenderContext, union: DiscUnion) -> None:
    radius = union.radius / context.transform.units_per_pixel[0]
    if union.count <= 0 or radius <= 0:
        return
    with context.apply_opacity(context.theme.area_opacity):
        if context.is_vector:
            _paint_paths(context, union, radius)
            return
        complete_count = union.count - (union.growth < 1)
        image = _get_prefix_image(context, union, complete_count, radius)
        if 0 < union.growth < 1:
            paint_last_disc = partial(_draw_discs, union, slice(complete_count, union.count), radius * union.growth)
            image = context.render_image(paint_last_disc, image)
        context.draw_layer(image)


def _get_prefix_image(context: RenderContext, union: DiscUnion, count: int, radius: float) -> QImage:
    cost = DISC_OVERHEAD + min(radius, context.transform.rect.width()) * context.pixel_ratio
    checkpoint = count - count % max(1, int(BUDGET_BETWEEN_CHECKPOINTS / cost))
    if count == len(union.centers):  # the final union is redrawn for each frame of a drag of the radius
        checkpoint = count

    def paint_checkpoint(layer: RenderContext) -> None:
        centers, groups = _get_visible_discs(layer, union, slice(checkpoint), radius)
        if len(centers) * cost <= ANTIALIASING_BUDGET:
            _draw_discs(union, slice(checkpoint), radius, layer)
        else:
            _rasterize_discs(layer, centers, groups, radius, union.metric)

    # Continuing from any cached image gives the same pixels as restarting from the checkpoint.
    keys = context.get_cached_keys()
    cached_counts = [key.count for key in keys if isinstance(key, _PrefixKey) and key.union_key == union.key]
    start = max((cached for cached in cached_counts if checkpoint <= cached <= count), default=checkpoint)
    if checkpoint in cached_counts:  # mark it as recently used, because stepping back needs it
        context.get_cached_layer(_PrefixKey(union.key, checkpoint), paint_checkpoint)
    image = context.get_cached_layer(_PrefixKey(union.key, start), paint_checkpoint)
    paint_remainder = partial(_draw_discs, union, slice(start, count), radius)
    return context.get_cached_layer(_PrefixKey(union.key, count), paint_remainder, image)


def _get_visible_discs(context: RenderContext, union: DiscUnion, discs: slice, radius: float) -> tuple[Floats, Ints]:
    """Return the centres, in pixels, and the groups of those `discs` that intersect the plot."""
    centers, groups = context.transform.to_pixels(union.centers[discs]), union.groups[discs]
    if contains_all(context.transform.rect, centers):
        return centers, groups
    is_visible = find_discs_intersecting(centers, radius, union.metric, context.transform.rect)
    return centers.T.compress(is_visible, axis=1).T, groups[is_visible]


def _draw_discs(union: DiscUnion, discs: slice, radius: float, context: RenderContext) -> None:
    context.painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOver)
    centers, groups = _get_visible_discs(context, union, discs, radius)
    colors = list(map(QColor, context.theme.group_colors))
    for center, group in zip(to_pairs(centers), groups.tolist(), strict=True):
        context.painter.fillPath(make_disc_path(context, center, radius, union.metric), colors[group % len(colors)])


def _rasterize_discs(context: RenderContext, centers: Floats, groups: Ints, radius: float, metric: Metric) -> None:
    """The lowest group wins where groups overlap. The fill is pale, so half the device resolution suffices."""
    plot_rect, resolution = context.transform.rect, max(1.0, context.pixel_ratio / 2)
    size = round(plot_rect.width() * resolution), round(plot_rect.height() * resolution)
    for coordinate, origin in zip(centers.T, (plot_rect.left(), plot_rect.top()), strict=True):
        coordinate *= resolution
        coordinate -= origin * resolution + 0.5
    # A rank is one byte, so the highest groups share the ranks of the last cycle of colours.
    color_count = len(context.theme.group_colors)
    last_cycle = (MAX_RANK // color_count - 1) * color_count
    indices = np.arange(groups.max(initial=0) + 1)
    ranks = (MAX_RANK - np.minimum(indices, last_cycle + indices % color_count)).astype(np.uint8).take(groups)
    pixels = np.ascontiguousarray(rasterize_disc_union(centers, ranks, radius * resolution, metric, size))
    image = QImage(pixels.data, *size, size[0], QImage.Format.Format_Indexed8)
    image.setColorTable(_make_color_table(context.theme))
    context.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    context.painter.drawImage(plot_rect, image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied))


def _paint_paths(context: RenderContext, union: DiscUnion, radius: float) -> None:
    """Fill one path for each colour, so that overlapping discs are not darker."""
    paths: dict[str, QPainterPath] = {}
    last_index = union.count - 1
    for discs, disc_radius in ((slice(last_index), radius), (slice(last_index, union.count), radius * union.growth)):
        centers, groups = _get_visible_discs(context, union, discs, disc_radius)
        for center, group in zip(to_pairs(centers), groups.tolist(), strict=True):
            path = paths.setdefault(context.theme.get_group_color(group), QPainterPath())
            path.addPath(make_disc_path(context, center, disc_radius, union.metric))
    for color, path in paths.items():
        path.setFillRule(Qt.FillRule.WindingFill)
        context.painter.fillPath(path, QColor(color))


@cache
def _make_color_table(theme: Theme) -> list[int]:
    return [0, *(QColor(theme.get_group_color(group)).rgba() for group in range(MAX_RANK)[::-1])]
