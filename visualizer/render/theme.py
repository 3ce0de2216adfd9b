"""Every colour and the font. Marks use the Okabe–Ito palette, which is safe for colour-blind users."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files
from typing import Self

from PySide6.QtGui import QColor, QFont, QFontDatabase

FONT_FAMILY = "Inter"

BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
PINK = "#CC79A7"
VERMILION = "#D55E00"
SKY = "#56B4E9"
YELLOW = "#F0E442"

WHITE = "#FFFFFF"
BLACK = "#000000"

MIN_TEXT_CONTRAST = 4.5
"""The minimum contrast ratio of text to its background (WCAG AA)."""


@dataclass(frozen=True, kw_only=True)
class Theme:
    # The window.
    window: str
    surface: str
    outline: str
    control_outline: str
    text: str
    muted_text: str
    faint_text: str
    accent: str
    on_accent: str
    accent_soft: str
    hover: str
    highlight: str
    highlight_bar: str
    warning_soft: str
    warning_text: str
    # The plots.
    grid: str
    point: str
    light_gray: str
    diamond_fill: str
    yellow: str
    """For diamonds that are too small to have a stroke."""
    selection_fill: str
    """The background of the points of a large selection."""
    blue: str
    orange: str
    gray: str
    primary_mark: str
    secondary_mark: str
    group_colors: tuple[str, ...]
    """Green and pink are first, so that the first clusters differ from `blue` and `orange` points."""
    area_opacity: float
    """The opacity of a cluster's area."""
    scale: float = 1.0
    """Multiplies the size of markers, lines and fonts."""

    def __hash__(self) -> int:
        """Hash only two fields, because each frame looks up many caches by theme."""
        return hash((self.text, self.scale))

    def scale_by(self, factor: float) -> Self:
        return replace(self, scale=self.scale * factor)

    def get_group_color(self, group: int) -> str:
        """Return the colour of a cluster or class, for its markers, its area and its timeline events."""
        return self.group_colors[group % len(self.group_colors)]

    def get_optional_group_color(self, group: int | None) -> str | None:
        return None if group is None else self.get_group_color(group)

    def get_font(self, pixel_size: float, bold: bool = False) -> QFont:
        return QFont(get_shared_font(pixel_size * self.scale, bold))


LIGHT = Theme(
    window="#F4F6F9",
    surface=WHITE,
    outline="#DFE4EB",
    control_outline="#C5CDD8",
    text="#1A2230",
    muted_text="#475467",
    faint_text="#5D6B80",
    accent="#0B62D0",
    on_accent=WHITE,
    accent_soft="#E3EEFD",
    hover="#EEF1F6",
    highlight="#FFF2CC",
    highlight_bar=ORANGE,
    warning_soft="#FFF1E0",
    warning_text="#7A3A00",
    grid="#EDF0F4",
    point="#566478",
    light_gray="#B0B9C7",
    diamond_fill="#FFE9A8",
    yellow="#DCC62A",
    selection_fill="#FFDF70",
    blue=BLUE,
    orange=ORANGE,
    gray="#667085",
    primary_mark=BLUE,
    secondary_mark=VERMILION,
    group_colors=(GREEN, PINK, BLUE, ORANGE, SKY, VERMILION, "#A89C00"),  # yellow, darkened for contrast
    area_opacity=0.18,
)

DARK = Theme(
    window="#11151C",
    surface="#1A202A",
    outline="#2C3543",
    control_outline="#465266",
    text="#E9EDF3",
    muted_text="#B8C2D1",
    faint_text="#9AA6B8",
    accent="#74B2FF",
    on_accent="#0A1626",
    accent_soft="#1D3352",
    hover="#252D3A",
    highlight="#3D3416",
    highlight_bar=ORANGE,
    warning_soft="#402A12",
    warning_text="#FFD3A1",
    grid="#252D39",
    point="#AEB9C9",
    light_gray="#5B677A",
    diamond_fill="#7A6420",
    yellow=YELLOW,
    selection_fill="#80691F",
    blue=SKY,
    orange=ORANGE,
    gray="#A3AEBF",
    primary_mark=SKY,
    secondary_mark="#F0802B",
    group_colors=("#14B88A", PINK, "#2F8FE0", ORANGE, "#9AD6F7", "#E8691A", YELLOW),  # lightened for contrast
    area_opacity=0.26,
)

HIGH_CONTRAST = replace(
    LIGHT,
    window=WHITE,
    outline=BLACK,
    control_outline=BLACK,
    text=BLACK,
    muted_text=BLACK,
    faint_text="#303030",
    accent="#003C99",
    accent_soft="#D6E6FF",
    hover="#E4E4E4",
    highlight="#FFE97A",
    highlight_bar=BLACK,
    warning_text="#4D2200",
    grid="#D2D2D2",
    point="#202020",
    light_gray="#858585",
    diamond_fill=YELLOW,
    yellow="#A89C00",
    blue="#00568A",
    orange="#B87400",
    gray=BLACK,
    area_opacity=0.3,
)

THEMES: dict[str, Theme] = {"light": LIGHT, "dark": DARK, "high-contrast": HIGH_CONTRAST}


@cache
def make_neutral_theme(theme: Theme) -> Theme:
    """Return `theme` with every group in the grey of `theme.point`."""
    return replace(theme, group_colors=(theme.point,))


def compute_contrast_ratio(first: str, second: str) -> float:
    """Return the WCAG contrast ratio, from 1 to 21."""
    darker, lighter = sorted([_compute_luminance(first), _compute_luminance(second)])
    return (lighter + 0.05) / (darker + 0.05)


@cache
def choose_text_color(background: str) -> str:
    """Return white if it reaches `MIN_TEXT_CONTRAST` on `background`, and otherwise black."""
    return WHITE if compute_contrast_ratio(WHITE, background) >= MIN_TEXT_CONTRAST else BLACK


@cache
def darken_for_contrast(color: str, text_color: str) -> str:
    """Darken `color` until `text_color` reaches `MIN_TEXT_CONTRAST` on it."""
    shades = (QColor(color).darker(percent).name() for percent in range(100, 300, 5))
    return next((shade for shade in shades if compute_contrast_ratio(shade, text_color) >= MIN_TEXT_CONTRAST), color)


def make_translucent(color: str, opacity: float) -> QColor:
    result = QColor(color)
    result.setAlphaF(opacity)
    return result


def _compute_luminance(color: str) -> float:
    rgb = QColor(color)
    red, green, blue = (
        channel / 12.92 if channel <= 0.04045 else ((channel + 0.055) / 1.055) ** 2.4
        for channel in (rgb.redF(), rgb.greenF(), rgb.blueF())
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


@cache
def load_fonts() -> None:
    """Register the bundled font. A QGuiApplication must exist."""
    for weight in ("Regular", "SemiBold"):
        font_file = files("visualizer.assets") / "fonts" / f"{FONT_FAMILY}-{weight}.otf"
        QFontDatabase.addApplicationFontFromData(font_file.read_bytes())


@lru_cache(maxsize=64)
def get_shared_font(pixel_size: float, bold: bool) -> QFont:
    """The result is cached, so the caller must not modify it."""
    load_fonts()
    font = QFont(FONT_FAMILY)
    font.setPixelSize(max(1, round(pixel_size)))
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # the same metrics on screen and in print
    return font
