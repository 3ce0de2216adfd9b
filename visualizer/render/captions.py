"""The axis titles and the caption, each in a corner of the plot."""

from functools import lru_cache

from PySide6.QtCore import QRectF, Qt, QTextBoundaryFinder
from PySide6.QtGui import QColor, QFontMetricsF

from visualizer.render.context import RenderContext
from visualizer.render.theme import Theme, make_translucent

FONT_SIZE = 12
GAP = 4
MAX_CAPTION_HEIGHT_FRACTION = 0.25
WRAP_FLAGS = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextDontClip

Caption = tuple[str, QRectF]


@lru_cache(maxsize=4)
def lay_out_captions(
    x_title: str, y_title: str, caption: str, bounds: tuple[float, float, float, float], theme: Theme
) -> tuple[Caption, ...]:
    plot_rect, metrics, gap = QRectF(*bounds), QFontMetricsF(theme.get_font(FONT_SIZE)), GAP * theme.scale
    inner_rect = plot_rect.adjusted(gap, gap, -gap, -gap)

    def make_title(template: str, title: str, max_width: float) -> Caption:
        text = template.format(metrics.elidedText(title, Qt.TextElideMode.ElideRight, max_width)) if title else ""
        return text, QRectF(0, 0, metrics.horizontalAdvance(text) + 2 * gap, metrics.height() + gap)

    x_caption = make_title("{} →", x_title, plot_rect.width() / 3)
    y_caption = make_title("↑ {}", y_title, plot_rect.width() / 2)
    footnote = _wrap_caption(caption, metrics, inner_rect, gap)
    x_caption[1].moveBottomRight(inner_rect.bottomRight())
    y_caption[1].moveTopLeft(inner_rect.topLeft())
    footnote[1].moveBottomLeft(inner_rect.bottomLeft())
    if caption and footnote[1].intersects(x_caption[1]):
        x_caption[1].moveBottom(footnote[1].top())
    return tuple((text, rect) for text, rect in (x_caption, y_caption, footnote) if text)


def _wrap_caption(caption: str, metrics: QFontMetricsF, rect: QRectF, gap: float) -> Caption:
    """Omit trailing sentences that would need a third line. The first two, which state what is hidden, stay.

    If those exceed `MAX_CAPTION_HEIGHT_FRACTION` of `rect`, they would cover the points, so only the first stays.
    """
    finder = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Sentence, caption)
    boundaries = list(iter(finder.toNextBoundary, -1)) or [0]
    while True:
        text = caption[: boundaries[-1]].rstrip()
        size = metrics.boundingRect(QRectF(0, 0, max(rect.width() - 2 * gap, 1), 0), WRAP_FLAGS, text).size()
        is_short = len(boundaries) <= 2 or size.height() < 2.5 * metrics.height()
        if len(boundaries) == 1 or (is_short and size.height() <= MAX_CAPTION_HEIGHT_FRACTION * rect.height()):
            return text, QRectF(0, 0, size.width() + 2 * gap, size.height() + gap)
        boundaries.pop()


def paint_captions(context: RenderContext, captions: tuple[Caption, ...]) -> None:
    painter, theme, gap = context.painter, context.theme, GAP * context.theme.scale
    painter.setFont(theme.get_font(FONT_SIZE))
    painter.setBrush(make_translucent(theme.surface, 0.8))
    for text, rect in captions:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.drawRoundedRect(rect, gap, gap)
        painter.setPen(QColor(theme.faint_text))
        painter.drawText(rect.adjusted(gap, 0, 1 - gap, 0), WRAP_FLAGS, text)  # 1 extra pixel for rounding
