"""The widget that shows the thumbnail of a `Preview`, or a message in its absence."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from visualizer.document.previews import Preview
from visualizer.gui.appearance import Appearance
from visualizer.gui.widgets.basic import LAYOUT_DELAY_MS, make_label, make_vbox
from visualizer.render.thumbnail import render_thumbnail

MIN_HEIGHT = 90


class ThumbnailView(QWidget):
    """Renders once for each preview, size and theme. During a resize it scales the previous image."""

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self.preview: Preview | None = None
        self.image = QImage()
        self._image_key: object = None
        self.message_label = make_label(object_name="muted", wrap=True, alignment=Qt.AlignmentFlag.AlignCenter)
        self.setLayout(make_vbox(self.message_label, margin=4))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.MinimumExpanding)
        self.render_timer = QTimer(self, interval=LAYOUT_DELAY_MS, singleShot=True)
        self.render_timer.timeout.connect(self._update_image)
        appearance.watch_theme(self, lambda _: self._apply_theme())

    def show_preview(self, preview: Preview) -> None:
        self.preview = preview
        self.message_label.setText("" if preview.scene else preview.summary)
        self.render_timer.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.render_timer.start()

    def showEvent(self, event: QShowEvent) -> None:
        self.render_timer.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        rect = self.rect()
        rect.setSize(self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        with QPainter(self) as painter:
            painter.drawImage(rect, self.image)

    def _apply_theme(self) -> None:
        self.message_label.setMinimumSize(QSize(0, self._appearance.scale_pixels(MIN_HEIGHT)))
        self.render_timer.start()

    def _update_image(self) -> None:
        settings = (self.size(), self.devicePixelRatioF(), self._appearance.theme)
        if self.isVisible() and self.preview and self.preview.scene and (self.preview, settings) != self._image_key:
            self._image_key = self.preview, settings
            self.image = render_thumbnail(self.preview.scene, self.preview.chart, *settings)
            self.update()
