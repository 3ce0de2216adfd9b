"""The theme, text size and motion settings, applied to one window."""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template

import qtawesome
from PySide6.QtCore import QDir, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QColor, QFontMetrics, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QAbstractButton, QWidget

from visualizer.core.messages import Message
from visualizer.gui.preferences import open_settings, read_choice_setting
from visualizer.render.theme import THEMES, Theme

THEME_CHOICES = {
    "system": Message("Same as the system"),
    "light": Message("Light"),
    "dark": Message("Dark"),
    "high-contrast": Message("High contrast"),
}
TEXT_SIZE_CHOICES = {"1": Message("Normal"), "1.15": Message("Large"), "1.3": Message("Larger")}


class Appearance(QObject):
    theme_changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.theme_choice = read_choice_setting("theme", list(THEME_CHOICES))
        self.text_size = read_choice_setting("text_size", list(TEXT_SIZE_CHOICES))
        self.reduced_motion = read_choice_setting("reduced_motion", ["false", "true"]) == "true"
        self._magnification = 1.0
        self._repaint_timer = QTimer(self, interval=2, singleShot=True)
        self._repaint_timer.timeout.connect(self._resume_updates)
        QDir.setSearchPaths("assets", [str(files("visualizer.assets"))])
        self.theme = self._resolve_theme()
        self._apply_window_style()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._update_theme)

    def set_theme_choice(self, choice: str) -> None:
        self.theme_choice = choice
        open_settings().setValue("theme", choice)
        self._update_theme()

    def set_text_size(self, size: str) -> None:
        self.text_size = size
        open_settings().setValue("text_size", size)
        self._update_theme()

    def set_reduced_motion(self, reduced: bool) -> None:
        self.reduced_motion = reduced
        open_settings().setValue("reduced_motion", "true" if reduced else "false")

    def set_magnification(self, factor: float) -> None:
        """Scale the theme by `factor`, without saving it. The window is restyled in a later event."""
        if factor != self._magnification:
            self._magnification = factor
            self._disable_updates()

    def watch_theme(self, owner: QObject, apply_theme: Callable[[Theme], object]) -> None:
        """Call `apply_theme` now, and after every change of theme for as long as `owner` lives."""
        apply_theme(self.theme)
        self.theme_changed.connect(_CallbackReceiver(owner, lambda: apply_theme(self.theme)).invoke_callback)

    def make_icon(self, name: str, color: str | None = None) -> QIcon:
        """Return the Material Design icon `name`."""
        theme = self.theme
        icon: QIcon = _load_icon_font().icon(
            f"mdi6.{name}",
            color=color or theme.muted_text,
            color_on=color or theme.accent,
            color_disabled=theme.light_gray,
        )
        return icon

    def bind_icon(self, target: QAction | QAbstractButton, name: str) -> None:
        self.watch_theme(target, lambda theme: target.setIcon(self.make_icon(name)))

    def scale_pixels(self, size: float) -> int:
        return round(size * self.theme.scale)

    def measure_text_width(self, text: str) -> int:
        """Measure `text` in the font of labels and fields."""
        return QFontMetrics(self.theme.get_font(13)).horizontalAdvance(text)

    def _resolve_theme(self) -> Theme:
        hints = QGuiApplication.styleHints()
        system_theme = "dark" if hints.colorScheme() == Qt.ColorScheme.Dark else "light"
        if hints.accessibility().contrastPreference() == Qt.ContrastPreference.HighContrast:
            system_theme = "high-contrast"
        theme = THEMES[system_theme if self.theme_choice == "system" else self.theme_choice]
        return theme.scale_by(float(self.text_size) * self._magnification)

    def _update_theme(self) -> None:
        theme = self._resolve_theme()
        if theme != self.theme:
            self.theme = theme
            self._apply_window_style()
            self.theme_changed.emit()
            self._disable_updates()

    def _disable_updates(self) -> None:
        """Layout, restyling and painting are each slow, so key events are processed between them."""
        self._window.setUpdatesEnabled(False)
        self._repaint_timer.start()

    def _resume_updates(self) -> None:
        self._update_theme()  # a pending magnification restarts `_repaint_timer`
        if not self._repaint_timer.isActive():
            self._window.setUpdatesEnabled(True)
            self._window.repaint()  # if it was resized meanwhile, Qt would never act on `update` again

    def _apply_window_style(self) -> None:
        theme = self.theme
        palette = QPalette(QColor(theme.surface), QColor(theme.window))
        palette.setColor(QPalette.ColorRole.Highlight, QColor(theme.accent))
        palette.setColor(QPalette.ColorRole.HighlightedText, QColor(theme.on_accent))
        palette.setColor(QPalette.ColorRole.PlaceholderText, QColor(theme.faint_text))
        palette.setColor(QPalette.ColorRole.Link, QColor(theme.accent))
        self._window.setPalette(palette)
        sheet = Template((files("visualizer.assets") / "style.qss").read_text("utf-8")).substitute(vars(theme))
        scaled_sheet = re.sub(r"\b(?!1px)(\d+)px", lambda match: f"{self.scale_pixels(int(match[1]))}px", sheet)
        self._window.setStyleSheet(scaled_sheet)


@cache
def _load_icon_font() -> qtawesome.IconicFont:
    """`qtawesome.icon` would load all twelve of its fonts, which slows startup."""
    directory = Path(qtawesome.get_fonts_info()[0])
    font_file, charmap_file = (
        next(directory.glob(f"materialdesignicons6-*.{suffix}")).name for suffix in ("ttf", "json")
    )
    return qtawesome.IconicFont(("mdi6", font_file, charmap_file))


class _CallbackReceiver(QObject):
    """Ties a connection to the lifetime of `owner`, which Qt cannot do for a plain function."""

    def __init__(self, owner: QObject, callback: Callable[[], object]) -> None:
        super().__init__(owner)
        self._callback = callback

    def invoke_callback(self) -> None:
        self._callback()
