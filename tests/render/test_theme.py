import pytest
from PySide6.QtGui import QFontInfo

from visualizer.model.marks import MarkerStyle
from visualizer.render.glyphs import make_glyph
from visualizer.render.theme import (
    FONT_FAMILY,
    LIGHT,
    THEMES,
    choose_text_color,
    compute_contrast_ratio,
    darken_for_contrast,
)

BACKGROUNDS_BY_TEXT_COLOR = {
    "text": ("window", "surface", "hover", "highlight", "accent_soft", "warning_soft"),
    "muted_text": ("window", "surface", "hover", "highlight", "accent_soft"),
    "faint_text": ("window", "surface", "hover"),
    "accent": ("window", "surface", "hover", "accent_soft"),
    "on_accent": ("accent",),
    "warning_text": ("warning_soft", "surface"),
}
every_theme = pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)


def test_contrast_ratio_matches_published_values():
    assert compute_contrast_ratio("#000000", "#FFFFFF") == pytest.approx(21)
    assert compute_contrast_ratio("#FFFFFF", "#767676") == pytest.approx(4.54, abs=0.01)


@every_theme
def test_text_meets_minimum_contrast(theme):
    pairs = [
        (getattr(theme, foreground), getattr(theme, background))
        for foreground in BACKGROUNDS_BY_TEXT_COLOR
        for background in BACKGROUNDS_BY_TEXT_COLOR[foreground]
    ]
    pairs += [(choose_text_color(color), color) for color in theme.group_colors]
    pairs += [
        (theme.surface, darken_for_contrast(color, theme.surface))
        for color in (theme.primary_mark, theme.secondary_mark)
    ]
    assert [pair for pair in pairs if compute_contrast_ratio(*pair) < 4.5] == []


@every_theme
def test_fifty_groups_have_distinct_glyphs(theme):
    assert len({make_glyph(MarkerStyle.MEMBER, group, 5.0, theme) for group in range(50)}) == 50


def test_bundled_font_scales_with_theme(qapp):
    font = QFontInfo(LIGHT.scale_by(2).scale_by(1.5).get_font(10, bold=True))
    assert (font.family(), font.pixelSize(), font.weight()) == (FONT_FAMILY, 30, 600)
