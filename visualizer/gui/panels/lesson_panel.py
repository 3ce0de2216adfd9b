"""The panel that shows one page of a lesson. `LessonController` connects its buttons."""

import html
import re

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy, QWidget

from visualizer.core.messages import gettext, pgettext
from visualizer.gui.appearance import Appearance
from visualizer.gui.panels.side_panel import MARGIN
from visualizer.gui.widgets.basic import (
    LAYOUT_DELAY_MS,
    make_button,
    make_hbox,
    make_label,
    make_scroll_area,
    make_vbox,
    set_accessible_name,
)
from visualizer.gui.widgets.flowchart_view import FlowchartView
from visualizer.render.theme import Theme
from visualizer.teaching.lessons.lesson import BOLD_PATTERN, Lesson


def _insert_no_break_spaces(text: str) -> str:
    """Prevent line breaks inside "k = 4" or "n − 1"."""
    return re.sub(r"\b\w [=−] \d", lambda match: match[0].replace(" ", "\N{NO-BREAK SPACE}"), text)


class LessonPanel(QFrame):
    side_panel_requested = Signal(bool)

    def __init__(self, appearance: Appearance, question_card: QWidget) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName(gettext("Lesson"))
        self._appearance = appearance
        self.heading_label = make_label(object_name="heading", wrap=True)
        heading_font = QFont()
        heading_font.setCapitalization(QFont.Capitalization.AllUppercase)
        self.heading_label.setFont(heading_font)
        self.close_button = make_button(pgettext("command", "Close"), object_name="link")
        self.close_button.setAccessibleName(gettext("Close the lesson"))
        self._progress_bar = set_accessible_name(gettext("Progress"), QProgressBar(textVisible=False))
        self.title_label = make_label(object_name="pageTitle", wrap=True)
        self.body_label = make_label(object_name="pageBody", wrap=True)
        self.body_label.setTextFormat(Qt.TextFormat.RichText)
        for label in (self.heading_label, self.title_label, self.body_label):  # one long word must not widen the page
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            label.setWordWrap(True)  # restores the policy's height-for-width flag
        self.flowchart = FlowchartView(appearance)
        self.next_lesson_button = make_button(gettext("Open the next lesson"))
        self.explore_button = make_button(gettext("Step through it yourself"), object_name="link")
        self.reset_button = make_button(gettext("Reset this page"), object_name="link")
        self._is_side_panel_shown = False
        self.parameters_button = make_button(
            "", lambda: self.side_panel_requested.emit(not self._is_side_panel_shown), "link"
        )
        self.back_button = set_accessible_name(gettext("Previous page"), make_button(pgettext("page", "Back")))
        self.next_button = set_accessible_name(gettext("Next page"), make_button("", object_name="primary"))
        self.page_number_label = make_label(object_name="muted")
        page = make_vbox(
            self.title_label, self.body_label, self.flowchart, question_card, self.next_lesson_button, None, spacing=10
        )
        page.setStretchFactor(self.flowchart, 1)
        self._scroll_area = make_scroll_area(page)
        scroll_bar = self._scroll_area.verticalScrollBar()
        self._scroll_timer = QTimer(self, singleShot=True, interval=2 * LAYOUT_DELAY_MS)
        self._scroll_timer.timeout.connect(lambda: scroll_bar.setValue(scroll_bar.maximum()))
        header = make_hbox(self.heading_label, self.close_button)
        header.setStretch(0, 1)
        links = make_hbox(self.explore_button, self.parameters_button, None, self.reset_button)
        footer = make_hbox(self.back_button, None, self.page_number_label, None, self.next_button)
        self.setLayout(
            make_vbox(header, self._progress_bar, self._scroll_area, links, footer, spacing=8, margin=MARGIN)
        )
        appearance.watch_theme(self, self._apply_theme)

    def show_page(self, lesson: Lesson, index: int) -> None:
        page, count = lesson.pages[index], len(lesson.pages)
        self.heading_label.setText(lesson.title)
        self._progress_bar.setMaximum(count)
        self._progress_bar.setValue(index + 1)
        self.title_label.setText(page.title)
        paragraphs = (
            BOLD_PATTERN.sub(r"<b>\1</b>", html.escape(_insert_no_break_spaces(text))) for text in page.paragraphs
        )
        self.body_label.setText("".join(f'<p style="line-height: 115%">{text}</p>' for text in paragraphs))
        self.flowchart.set_boxes(page.flowchart)
        self.page_number_label.setText(gettext("Page {number} of {count}", number=index + 1, count=count))
        self.back_button.setEnabled(index > 0)
        self.next_button.setText(pgettext("page", "Finish") if index + 1 == count else pgettext("page", "Next"))
        self._scroll_timer.stop()
        self._scroll_area.verticalScrollBar().setValue(0)

    def update_side_panel_toggle(self, is_visible: bool, is_side_panel_shown: bool) -> None:
        self._is_side_panel_shown = is_side_panel_shown
        text = gettext("Hide the parameters") if is_side_panel_shown else gettext("Show the parameters")
        set_accessible_name(text, self.parameters_button).setText(text)
        self.parameters_button.setVisible(is_visible)

    def scroll_by(self, half_page_count: int) -> None:
        scroll_bar = self._scroll_area.verticalScrollBar()
        scroll_bar.setValue(scroll_bar.value() + half_page_count * scroll_bar.pageStep() // 2)

    def scroll_to_end(self) -> None:
        """Scroll after a delay, in which the question's feedback is laid out."""
        self._scroll_timer.start()

    def _apply_theme(self, theme: Theme) -> None:
        scale_pixels = self._appearance.scale_pixels
        self.next_button.setMinimumWidth(scale_pixels(84))
        self.setStyleSheet(
            f"#pageTitle {{ font-size: {scale_pixels(18)}px; font-weight: 600; }}"
            f"#pageBody {{ font-size: {scale_pixels(14)}px; }}"
            f"#title {{ font-size: {scale_pixels(14)}px; }}"
        )
