"""A tab bar that reduces its padding, then its font size, and then wraps. `QTabBar` can only elide or scroll."""

from PySide6.QtGui import QFontMetrics, QResizeEvent

from visualizer.gui.appearance import Appearance
from visualizer.gui.widgets.basic import SegmentedControl

TAB_HEIGHT = 28
TAB_PADDING_RANGE = (10, 20)
"""The minimum and maximum difference between the width of a tab and that of its title."""
FONT_SIZES = (13, 12, 11)


class WrappingTabBar(SegmentedControl):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        appearance.watch_theme(self, lambda _: self._arrange_buttons())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange_buttons()

    def _arrange_buttons(self) -> None:
        scale_pixels, available_width = self._appearance.scale_pixels, self.width()
        min_padding, max_padding, height = map(scale_pixels, (*TAB_PADDING_RANGE, TAB_HEIGHT))
        for font_size in FONT_SIZES:
            metrics = QFontMetrics(self._appearance.theme.get_font(font_size, bold=True))
            widths = [metrics.horizontalAdvance(str(title)) for title in self._options.values()]
            spare_width = (available_width - sum(widths)) // max(len(widths), 1)
            if spare_width >= min_padding:
                break
        style_sheet = f"QPushButton#tab {{ padding: 0; font-size: {scale_pixels(font_size)}px; }}"
        if style_sheet != self.styleSheet():
            self.setStyleSheet(style_sheet)
        padding = spare_width if min_padding <= spare_width <= max_padding else max_padding
        x = y = 0
        for button, width in zip(self.buttons.values(), widths, strict=True):
            if x and x + width + padding > available_width:
                x, y = 0, y + height
            button.setGeometry(x, y, width + padding, height)
            x += width + padding
        self.setFixedHeight(y + height)
