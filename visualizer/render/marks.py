"""Paints marks in order, each with the painter for its type. Labels are painted last."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QRectF

from visualizer.core.arrays import Floats
from visualizer.model import marks as mark_types
from visualizer.model.marks import CachedLayer, Labels, Mark, Markers, MarkerStyle
from visualizer.render.areas import paint_bars, paint_discs, paint_polygon
from visualizer.render.context import PRINT_PIXEL_RATIO, RenderContext
from visualizer.render.disc_union import paint_disc_union
from visualizer.render.labels import paint_labels
from visualizer.render.lines import paint_curve, paint_segments
from visualizer.render.markers import get_marker_rects, paint_blended_markers, paint_markers
from visualizer.render.theme import make_neutral_theme
from visualizer.render.voronoi_regions import paint_regions

LABEL_OBSTACLE_STYLES = frozenset({MarkerStyle.CENTROID, MarkerStyle.MEAN, MarkerStyle.HANDLE, MarkerStyle.FOCUS})
MAX_VECTOR_POINTS = 20_000
"""With more points, vector output holds the marks as one image."""


def paint_marks(
    context: RenderContext,
    marks: Sequence[Mark],
    obstacles: Sequence[QRectF] = (),
    points: Floats | None = None,
    gray_marks: Sequence[Mark] = (),
) -> None:
    """Labels avoid `obstacles`, and `points` where possible. Marks in `gray_marks` lose their group colours."""
    if context.is_vector and context.point_count > MAX_VECTOR_POINTS:
        raster = replace(context, is_vector=False, pixel_ratio=PRINT_PIXEL_RATIO)
        raster.draw_layer(raster.render_image(lambda layer: paint_marks(layer, marks, obstacles, points, gray_marks)))
        return
    visible_marks = [mark for mark in marks if mark.opacity > 0]
    for mark in visible_marks:
        if not isinstance(mark, Labels):
            with context.apply_opacity(mark.opacity):
                themed = replace(context, theme=make_neutral_theme(context.theme)) if mark in gray_marks else context
                themed.paint_mark(mark, PAINTERS_BY_MARK_TYPE[type(mark)])
    if labels := [mark for mark in visible_marks if isinstance(mark, Labels)]:
        markers = [mark for mark in visible_marks if isinstance(mark, Markers) and mark.style in LABEL_OBSTACLE_STYLES]
        marker_rects = [rect for mark in markers for rect in get_marker_rects(context, mark)]
        paint_labels(context, labels, [*obstacles, *marker_rects], points)


def _paint_cached_layer(context: RenderContext, mark: CachedLayer) -> None:
    if context.is_vector:
        paint_marks(context, mark.build_marks())
    else:
        context.draw_layer(context.get_cached_layer(mark.key, lambda layer: paint_marks(layer, mark.build_marks())))


PAINTERS_BY_MARK_TYPE: dict[type, Callable[[RenderContext, Any], None]] = {
    Markers: paint_markers,
    mark_types.BlendedMarkers: paint_blended_markers,
    mark_types.FilledPolygon: paint_polygon,
    mark_types.Discs: paint_discs,
    mark_types.DiscUnion: paint_disc_union,
    mark_types.VoronoiRegions: paint_regions,
    mark_types.Segments: paint_segments,
    mark_types.Curve: paint_curve,
    mark_types.Bars: paint_bars,
    CachedLayer: _paint_cached_layer,
}
