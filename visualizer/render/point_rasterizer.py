"""Rasterizes very many small markers with NumPy.

Each marker sets one pixel, and then the image is dilated with the marker's shape, so the cost of the shape is
independent of the marker count. A pixel is one byte: two bits of opacity and six bits of glyph index.
"""

import math
from functools import lru_cache

import numpy as np
from pyqtgraph.functions import ndarray_from_qimage
from PySide6.QtGui import QImage, QPainter

from visualizer.core.arrays import Floats, Ints
from visualizer.core.point_set import split_into_chunks
from visualizer.render.context import RenderContext, create_transparent_image
from visualizer.render.glyphs import Glyph, get_glyph_radius, paint_glyph
from visualizer.render.theme import make_translucent

OPACITY_LEVELS = 4
GLYPH_BITS = 6
FULL_OPACITY_BITS = (OPACITY_LEVELS - 1) << GLYPH_BITS


def rasterize_points(
    context: RenderContext, coordinates: Floats, glyphs: tuple[Glyph, ...], glyph_indices: Ints, scale: float
) -> None:
    codes = glyph_indices.astype(np.uint8) + (FULL_OPACITY_BITS + 1)
    pixels, left, top = _rasterize_codes(context, coordinates, _make_kernel(glyphs[0], scale), codes)
    image = QImage(pixels.data, pixels.shape[1], len(pixels), pixels.strides[0], QImage.Format.Format_Indexed8)
    image.setColorTable(_make_color_table(glyphs))
    context.draw_image(image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied), left, top)


def rasterize_colored_points(
    context: RenderContext, coordinates: Floats, glyph: Glyph, colors: Ints, scale: float
) -> None:
    """Give each marker its own of `colors`, as 0xRRGGBB. A pixel is then four bytes of ARGB."""
    codes = colors.astype(np.uint32) | 0xFF000000
    pixels, left, top = _rasterize_codes(context, coordinates, _make_kernel(glyph, scale), codes)
    image = QImage(pixels.data, pixels.shape[1], len(pixels), pixels.strides[0], QImage.Format.Format_ARGB32)
    context.draw_image(image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied), left, top)


def _rasterize_codes(context: RenderContext, coordinates: Floats, kernel: Ints, codes: Ints) -> tuple[Ints, int, int]:
    """Return the pixels, and their left and top edges. The two highest bits of each of `codes` are its opacity."""
    half, transform = len(kernel) // 2, context.transform.scale_resolution(context.pixel_ratio)
    # Markers outside the plot are clamped to a margin that is wider than the kernel's radius.
    rect = context.device_rect.adjusted(-half - 1, -half - 1, half + 1, half + 1)
    x, y = cells = np.empty((2, len(coordinates)), dtype=np.int32)
    for chunk in split_into_chunks(len(coordinates)):
        pixel_x, pixel_y = transform.to_pixels(coordinates[chunk]).T
        x[chunk] = pixel_x.clip(rect.left(), rect.right(), out=pixel_x)
        y[chunk] = pixel_y.clip(rect.top(), rect.bottom(), out=pixel_y)
    left, top = (cells.min(axis=1) - half).tolist()
    width, height = (cells.max(axis=1) + half + 1 - (left, top)).tolist()
    centers = np.zeros((height, width), dtype=codes.dtype)
    for chunk in split_into_chunks(len(coordinates)):
        flat_indices = (y[chunk] * width + x[chunk] - (top * width + left)).astype(np.intp)
        centers.ravel()[flat_indices] = codes[chunk]
    return _dilate_centers(centers, kernel), left, top


def _dilate_centers(centers: Ints, kernel: Ints) -> Ints:
    width, half = centers.shape[1], len(kernel) // 2
    margin = half * width + half
    source = centers.ravel()[margin : centers.size - margin]
    dilated, opacity_shift = np.zeros_like(centers), 8 * centers.itemsize - 2
    for level in set(kernel.ravel().tolist()) - {0}:
        attenuated = source & ((level << opacity_shift) - 1)
        for row, column in np.argwhere(kernel == level):
            target = dilated.ravel()[row * width + column :][: len(source)]
            np.maximum(target, attenuated, out=target)
    return dilated


@lru_cache(maxsize=32)
def _make_kernel(glyph: Glyph, scale: float) -> Ints:
    """Return the opacity of each pixel of a marker, from 0 to `OPACITY_LEVELS`."""
    half = math.ceil(get_glyph_radius(glyph) * scale - 0.5)
    image = create_transparent_image(2 * half + 1, 2 * half + 1)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_glyph(painter, glyph[-1:], half + 0.5, half + 0.5, scale)
    opacity = ndarray_from_qimage(image).view(np.uint32)[..., 0] >> 24
    kernel: Ints = np.rint(opacity / max(opacity.max(), 1) * OPACITY_LEVELS).astype(np.intp)
    return kernel


@lru_cache(maxsize=32)
def _make_color_table(glyphs: tuple[Glyph, ...]) -> list[int]:
    table = [0] * (OPACITY_LEVELS << GLYPH_BITS)
    for code, glyph in enumerate(glyphs, start=1):
        for level in range(OPACITY_LEVELS):
            color = make_translucent(glyph[-1].stroke or glyph[-1].fill or "", (level + 1) / OPACITY_LEVELS)
            table[level << GLYPH_BITS | code] = color.rgba()
    return table
