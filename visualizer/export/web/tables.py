"""Stores each distinct part of a page's drawings once, and maps recorded colours to the light and the dark theme."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cache
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from visualizer.export.web.schema import Command, GlyphLayer, Style, Tables
from visualizer.render.glyphs import NUMBER_FONT_SIZE, Glyph
from visualizer.render.theme import DARK, LIGHT, Theme, choose_text_color, darken_for_contrast

COLOR_FIELDS = tuple(name for name, value in vars(LIGHT).items() if isinstance(value, str))
MAX_PIXEL_MAGNITUDE = 1e6


def _iter_colors(theme: Theme) -> Iterator[str]:
    yield from (getattr(theme, name) for name in COLOR_FIELDS)
    yield from theme.group_colors


def _make_recording_theme() -> Theme:
    """Return `LIGHT` with the last bits of repeated colours changed, so that a colour identifies its field."""
    colors: list[str] = []
    for color in _iter_colors(LIGHT):
        variants = (f"#{int(color[1:], 16) ^ bits:06x}" for bits in count())
        colors.append(next(variant for variant in variants if variant not in colors))
    fields: dict[str, Any] = dict(zip(COLOR_FIELDS, colors, strict=False))
    return replace(LIGHT, group_colors=tuple(colors[len(COLOR_FIELDS) :]), **fields)


RECORDING_THEME = _make_recording_theme()


class IndexTable[T: Hashable](dict[T, int]):
    """Looking up a new key gives it the next index."""

    def __missing__(self, key: T) -> int:
        self[key] = index = len(self)
        return index


class TableBuilder:
    def __init__(self) -> None:
        self.colors = IndexTable[tuple[str, str]]()
        self.styles = IndexTable[Style]()
        self.commands = IndexTable[Command]()
        self.strings = IndexTable[str]()
        self._glyphs = IndexTable[tuple[GlyphLayer, ...]]()
        self._glyph_indices: dict[Glyph, int] = {}
        self._arrays = IndexTable[bytes]()
        self.add_color = cache(self._add_color)
        self.add_tuple = cache(self.add_array)
        """`add_array` for hashable values, which legends and grids repeat in every frame."""
        self.empty_array = self.add_array(())
        pairs = zip(_iter_colors(LIGHT), _iter_colors(DARK), strict=True)
        self._theme_colors = dict(zip(_iter_colors(RECORDING_THEME), pairs, strict=True))
        for color in (RECORDING_THEME.primary_mark, RECORDING_THEME.secondary_mark, RECORDING_THEME.light_gray):
            light, dark = self._theme_colors[color]  # a proportion bar darkens these
            pair = darken_for_contrast(light, LIGHT.surface), darken_for_contrast(dark, DARK.surface)
            self._theme_colors.setdefault(darken_for_contrast(color, RECORDING_THEME.surface), pair)

    def _add_color(self, color: str, opacity: float = 1.0, is_fill: bool = False) -> int:
        """`color` is the lower-case #rrggbb of a colour of `RECORDING_THEME`. Any other is the same in both themes."""
        light, dark = self._theme_colors.get(color, (color, color))
        is_area = is_fill and color in RECORDING_THEME.group_colors
        dark_opacity = min(opacity * DARK.area_opacity / LIGHT.area_opacity, 1) if is_area else opacity
        return self.colors[f"{light}{round(255 * opacity):02x}", f"{dark}{round(255 * dark_opacity):02x}"]

    def add_array(self, values: ArrayLike, decimals: int = 1) -> int:
        clipped = np.asarray(values, np.float64).clip(-MAX_PIXEL_MAGNITUDE, MAX_PIXEL_MAGNITUDE)
        return self._arrays[clipped.round(decimals).tobytes()]

    def add_glyph(self, glyph: Glyph) -> int:
        if glyph not in self._glyph_indices:
            self._glyph_indices[glyph] = self._glyphs[tuple(self._convert_layers(glyph))]
        return self._glyph_indices[glyph]

    def _convert_layers(self, glyph: Glyph) -> Iterator[GlyphLayer]:
        for layer in glyph:
            vertices = tuple(round(value, 3) for vertex in layer.shape for value in vertex)
            fill, stroke = (self.add_color(color) if color else None for color in (layer.fill, layer.stroke))
            shape = vertices, round(layer.radius, 2), fill, stroke, round(layer.stroke_width, 2)
            if layer.number and layer.fill:
                light, dark = (f"{choose_text_color(color)}ff" for color in self._theme_colors[layer.fill])
                yield GlyphLayer(*shape, layer.number, self.colors[light, dark], NUMBER_FONT_SIZE)
            else:
                yield GlyphLayer(*shape)

    def build(self) -> Tables:
        arrays = [np.frombuffer(array).tolist() for array in self._arrays]
        return Tables([*self.colors], [*self._glyphs], [*self.styles], arrays, [*self.commands], [*self.strings])
