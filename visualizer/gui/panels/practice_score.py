"""The running score of a practice session, and its final summary."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from visualizer.core.messages import gettext
from visualizer.gui.appearance import Appearance
from visualizer.gui.panels.question_card import make_outcome_pixmap
from visualizer.gui.widgets.basic import (
    SPACING,
    clear_layout,
    make_button,
    make_hbox,
    make_heading,
    make_label,
    make_vbox,
)
from visualizer.teaching.grading import (
    MAX_REVIEW_RULES,
    Attempt,
    count_correct,
    describe_help,
    describe_result,
    describe_score,
    filter_attempts_to_review,
    list_review_topics,
)


class ScoreBar(QWidget):
    """An icon for each answer so far. The number of questions is not shown: it would reveal the run's length."""

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._attempts: Sequence[Attempt] = ()
        self._icon_layout, self.score_label = make_hbox(spacing=0), make_label(object_name="muted")
        self.setLayout(make_hbox(self._icon_layout, None, self.score_label, spacing=0))
        appearance.watch_theme(self, lambda _: self.show_attempts(self._attempts))

    def show_attempts(self, attempts: Sequence[Attempt]) -> None:
        self._attempts = attempts
        clear_layout(self._icon_layout)
        for outcome in filter(None, (attempt.outcome for attempt in attempts)):
            self._icon_layout.addWidget(make_label(pixmap=make_outcome_pixmap(outcome, self._appearance)))
        self.score_label.setText(describe_score(count_correct(attempts), len(attempts)))


class PracticeSummary(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.headline_label = make_label("", "title", wrap=True)
        self.detail_label = make_label("", "muted", wrap=True)
        self.rules_label = make_label(wrap=True)
        self.retry_button = make_button(gettext("Try those again"), object_name="primary")
        self.restart_button, self.done_button = make_button(gettext("Start again")), make_button(gettext("Done"))
        self._review_widgets = (make_heading(gettext("To review")), self.rules_label, self.retry_button)
        footer = make_hbox(self.restart_button, self.done_button)
        self.setLayout(
            make_vbox(self.headline_label, self.detail_label, *self._review_widgets, footer, spacing=SPACING)
        )

    def show_attempts(self, attempts: Sequence[Attempt]) -> None:
        correct, total = count_correct(attempts), len(attempts)
        review_count = len(filter_attempts_to_review(attempts))
        self.headline_label.setText(describe_result(correct, total))
        if review_count:
            detail = describe_help(review_count - (total - correct))
        else:
            detail = gettext(
                "Every answer was correct at the first attempt, with no hints. For new questions, open other points."
            )
        self.detail_label.setText(detail)
        self.rules_label.setText("\n\n".join(map(str, list_review_topics(attempts)[:MAX_REVIEW_RULES])))
        for widget in self._review_widgets:
            widget.setVisible(bool(review_count))
