"""Paints markers: as shapes if there are few, as sprites if there are thousands, and otherwise by rasterizing."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPixmap

from visualizer.core.arrays import Floats, Ints
from visualizer.model.marks import BlendedMarkers, Markers, MarkerStyle, PointStyle
from visualizer.model.scene import take_rows
from visualizer.render.clipping import contains_all, is_inside_rect, to_pairs
from visualizer.render.context import RenderContext, create_transparent_image
from visualizer.render.glyphs import (
    GROUP_GLYPH_COUNT,
    Glyph,
    get_glyph_radius,
    get_member_glyph_indices,
    make_glyph,
    paint_glyph,
)
from visualizer.render.point_rasterizer import rasterize_colored_points, rasterize_points
from visualizer.render.theme import Theme

MAX_VECTOR_MARKERS = 12
MAX_MARKER_DIAMETER = 26
MAX_SPRITES = 20_000
MAX_EXACT_SIZES = 64
SIZE_LEVELS_PER_OCTAVE = 8
"""With more than `MAX_EXACT_SIZES` markers, `Markers.sizes` are quantized, so that many share a sprite."""
MIN_VISIBLE_MEMBERSHIP = 0.004
"""A smaller fraction changes a mixed colour by about one level of 255, or less."""
SUBPIXEL_PHASES = 3
"""The atlas holds each sprite at this many subpixel offsets along each axis, so that motion is smooth."""


def paint_markers(context: RenderContext, markers: Markers) -> None:
    if not len(markers.coordinates) or markers.scale <= 0:
        return
    glyphs, glyph_indices = resolve_glyphs(context, markers)
    if (sizes := markers.sizes) is None:
        _paint_glyphs(context, markers, glyphs, glyph_indices)
        return
    levels = np.log2(sizes) * SIZE_LEVELS_PER_OCTAVE
    if len(sizes) > MAX_EXACT_SIZES:
        levels = np.rint(levels).astype(np.int16)
    order = levels.argsort(kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(levels[order])) + 1):
        size = 2 ** (float(levels[rows[0]]) / SIZE_LEVELS_PER_OCTAVE)
        resized = tuple(tuple(layer._replace(radius=layer.radius * size) for layer in glyph) for glyph in glyphs)
        subset = replace(markers, coordinates=take_rows(markers.coordinates, rows))
        _paint_glyphs(context, subset, resized, glyph_indices[rows])


def _paint_glyphs(context: RenderContext, markers: Markers, glyphs: tuple[Glyph, ...], glyph_indices: Ints) -> None:
    scale = markers.scale * context.theme.scale
    is_growing = markers.style is MarkerStyle.CENTROID and markers.scale != 1  # each size would need an atlas
    if context.is_vector or len(markers.coordinates) <= MAX_VECTOR_MARKERS or is_growing:
        _paint_shapes(context, markers.coordinates, glyphs, glyph_indices, scale)
        return
    scale = round(scale * context.pixel_ratio * 16) / 16  # quantized, so that animations reuse atlases
    is_dense = context.point_count > MAX_SPRITES and len(markers.coordinates) > MAX_SPRITES // 4
    (rasterize_points if is_dense else _paint_sprites)(context, markers.coordinates, glyphs, glyph_indices, scale)


def paint_blended_markers(context: RenderContext, markers: BlendedMarkers) -> None:
    if not (count := len(markers.coordinates)):
        return
    glyphs = _make_group_glyphs(MarkerStyle.MEMBER, GROUP_GLYPH_COUNT, context.marker_radius, context.theme)
    scale = round(context.theme.scale * context.pixel_ratio * 16) / 16
    if context.is_vector or count <= MAX_VECTOR_MARKERS:
        own_glyphs = (glyphs[group % GROUP_GLYPH_COUNT] for group in markers.groups.tolist())
        colors = _mix_colors(context.theme, markers.memberships).tolist()
        mixed = tuple(
            (*halo, body._replace(fill=f"#{color:06x}"))
            for (*halo, body), color in zip(own_glyphs, colors, strict=True)
        )
        _paint_shapes(context, markers.coordinates, mixed, np.arange(count), context.theme.scale)
    elif count > MAX_SPRITES:
        colors = _mix_colors(context.theme, markers.memberships)
        rasterize_colored_points(context, markers.coordinates, glyphs[0], colors, scale)
    else:
        # Each group's colour is painted over those before it, with its fraction of their total as the opacity.
        memberships = np.where(markers.memberships >= MIN_VISIBLE_MEMBERSHIP, markers.memberships, 0).T
        points, groups = np.nonzero(memberships)
        opacities = memberships[points, groups] / memberships.cumsum(axis=1)[points, groups]
        indices = get_member_glyph_indices(markers.groups[points], groups)
        _paint_sprites(context, markers.coordinates[points], glyphs, indices, scale, opacities)


def _mix_colors(theme: Theme, memberships: Floats) -> Ints:
    """Return the weighted mean of the group colours for each column of `memberships`, as 0xRRGGBB."""
    palette = np.array([list(bytes.fromhex(theme.get_group_color(group)[1:])) for group in range(len(memberships))])
    red, green, blue = (palette.T.astype(np.float64) @ memberships + 0.5).astype(np.uint32)
    colors: Ints = red << 16 | green << 8 | blue
    return colors


def get_marker_rects(context: RenderContext, markers: Markers) -> list[QRectF]:
    """Return the bounding squares that labels must avoid."""
    glyph = make_glyph(markers.style, None, context.marker_radius, context.theme)
    half = 0.85 * get_glyph_radius(glyph) * context.theme.scale
    pixels = dict.fromkeys(to_pairs(context.transform.to_pixels(markers.coordinates)))
    return [QRectF(x - half, y - half, 2 * half, 2 * half) for x, y in pixels]


def resolve_glyphs(context: RenderContext, markers: Markers) -> tuple[tuple[Glyph, ...], Ints]:
    """Return the distinct glyphs, and the glyph index of each marker."""
    radius, groups = context.marker_radius, markers.groups
    if not isinstance(groups, np.ndarray):
        return (make_glyph(markers.style, groups, radius, context.theme),), np.zeros(len(markers.coordinates), np.uint8)
    indices = groups if groups.min() >= 0 and groups.max() < GROUP_GLYPH_COUNT else groups % GROUP_GLYPH_COUNT
    return _make_group_glyphs(markers.style, int(indices.max()) + 1, radius, context.theme), indices


@lru_cache(maxsize=64)
def _make_group_glyphs(style: MarkerStyle | PointStyle, count: int, radius: float, theme: Theme) -> tuple[Glyph, ...]:
    return tuple(make_glyph(style, glyph_index, radius, theme) for glyph_index in range(count))


def _paint_shapes(
    context: RenderContext, coordinates: Floats, glyphs: tuple[Glyph, ...], glyph_indices: Ints, scale: float
) -> None:
    padded_rect = context.get_padded_rect(max(MAX_MARKER_DIAMETER, glyphs[0][0].radius))
    for (x, y), index in zip(context.transform.to_pixels(coordinates).tolist(), glyph_indices.tolist(), strict=True):
        if padded_rect.contains(x, y):
            paint_glyph(context.painter, glyphs[index], x, y, scale)


def _paint_sprites(
    context: RenderContext,
    coordinates: Floats,
    glyphs: tuple[Glyph, ...],
    glyph_indices: Ints,
    scale: float,
    opacities: Floats | None = None,
) -> None:
    pixels = context.transform.scale_resolution(context.pixel_ratio).to_pixels(coordinates)
    atlas, sprite_size = _build_sprite_atlas(glyphs, scale)
    padded_rect = QRectF(context.device_rect).adjusted(-sprite_size, -sprite_size, sprite_size, sprite_size)
    xy = pixels.T
    if not contains_all(padded_rect, pixels):
        is_visible = is_inside_rect(pixels, padded_rect)
        xy, glyph_indices = xy.compress(is_visible, axis=1), glyph_indices[is_visible]
        opacities = None if opacities is None else opacities[is_visible]
    if not len(glyph_indices):
        return
    floored = np.floor(xy)
    x_phase, y_phase = np.floor((xy - floored) * SUBPIXEL_PHASES)
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(glyph_indices))
    fields = fragments.ndarray().T
    fields[:2] = floored / context.pixel_ratio  # the centre of the target
    fields[2] = (x_phase + SUBPIXEL_PHASES * y_phase) * sprite_size  # the position in the atlas
    fields[3] = glyph_indices * float(sprite_size)
    zoom = 1 / context.pixel_ratio
    fields[4:].T[:] = sprite_size, sprite_size, zoom, zoom, 0, 1  # size, scale, rotation, opacity
    if opacities is not None:
        fields[9] = opacities
    context.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    context.painter.drawPixmapFragments(*fragments.drawargs(), atlas)  # type: ignore[call-arg]


@lru_cache(maxsize=48)
def _build_sprite_atlas(glyphs: tuple[Glyph, ...], scale: float) -> tuple[QPixmap, int]:
    """Return a pixmap with one row of square sprites for each glyph, and the side of a sprite."""
    half = math.ceil(max(map(get_glyph_radius, glyphs)) * scale + 1 - 0.5 / SUBPIXEL_PHASES)
    image = create_transparent_image(2 * half * SUBPIXEL_PHASES**2, 2 * half * len(glyphs))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for row, glyph in enumerate(glyphs):
            for phase in range(SUBPIXEL_PHASES**2):
                y_phase, x_phase = ((part + 0.5) / SUBPIXEL_PHASES for part in divmod(phase, SUBPIXEL_PHASES))
                paint_glyph(painter, glyph, (2 * phase + 1) * half + x_phase, (2 * row + 1) * half + y_phase, scale)
    return QPixmap.fromImage(image), 2 * half
