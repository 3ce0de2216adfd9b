"""A label that is limited to `MAX_LINES` lines until it is expanded."""

from bisect import bisect_left

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

MAX_LINES = 2


class ElidingLabel(QLabel):
    """Shows plain text, elided after the last word that fits."""

    overflow_changed = Signal(bool)
    """Whether the full text needs more than `MAX_LINES` lines."""

    def __init__(self, text: str = "") -> None:
        self._full_text, self._is_expanded = text, False
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        policy = self.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)  # or elision and width would depend on each other
        self.setSizePolicy(policy)

    def set_full_text(self, text: str) -> None:
        if text != self._full_text:
            self._full_text = text
            self._update_elision()

    def set_expanded(self, expanded: bool) -> None:
        self._is_expanded = expanded
        self._update_elision()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_elision()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._update_elision()

    def _update_elision(self) -> None:
        text, is_overflowing = self._full_text, self._is_overflowing(self._full_text)
        if is_overflowing and not self._is_expanded:
            tokens = text.split(" ")
            counts = range(1, len(tokens))
            token_count = bisect_left(
                counts, True, key=lambda count: self._is_overflowing(_truncate_tokens(tokens, count))
            )
            text = _truncate_tokens(tokens, max(token_count, 1))
        self.setText(text)
        self.overflow_changed.emit(is_overflowing)

    def _is_overflowing(self, text: str) -> bool:
        metrics = self.fontMetrics()
        bounds = metrics.boundingRect(0, 0, self.contentsRect().width(), 0, Qt.TextFlag.TextWordWrap, text)
        return bounds.height() > (MAX_LINES + 0.5) * metrics.lineSpacing()


def _truncate_tokens(tokens: list[str], count: int) -> str:
    return " ".join(tokens[:count]).rstrip(".,:;") + "…"
