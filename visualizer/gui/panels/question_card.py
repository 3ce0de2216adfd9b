"""The card that shows a question, its answer controls and the feedback."""

import re
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from visualizer.core.formatting import format_editable
from visualizer.core.limits import MAX_COORDINATE
from visualizer.core.messages import gettext, pgettext
from visualizer.gui.appearance import Appearance
from visualizer.gui.widgets.basic import (
    LAYOUT_DELAY_MS,
    SPACING,
    WrappingButton,
    clear_layout,
    find_parent_scroll_area,
    make_button,
    make_card,
    make_hbox,
    make_label,
    make_vbox,
    set_accessible_name,
)
from visualizer.model.answers import ChoiceForm, NumberForm, Response
from visualizer.model.parameters import parse_number
from visualizer.render.theme import Theme, make_translucent
from visualizer.teaching.grading import OUTCOME_TEXTS, Attempt, Outcome

MAX_SINGLE_COLUMN_OPTIONS = 5
OUTCOME_ICONS = {
    None: "refresh",
    Outcome.CORRECT: "check-circle",
    Outcome.CORRECT_WITH_HELP: "check-circle-outline",
    Outcome.INCORRECT: "close-circle-outline",
}
"""None is an attempt that is still open after a wrong guess."""


def make_outcome_pixmap(outcome: Outcome | None, appearance: Appearance, icon_name: str = "") -> QPixmap:
    """Return the icon of `outcome`, or `icon_name` in the colour of `outcome`."""
    color = _get_outcome_color(outcome, appearance.theme)
    return appearance.make_icon(icon_name or OUTCOME_ICONS[outcome], color).pixmap(appearance.scale_pixels(16))


def _get_outcome_color(outcome: Outcome | None, theme: Theme) -> str:
    return theme.get_group_color(0) if outcome in (Outcome.CORRECT, Outcome.CORRECT_WITH_HELP) else theme.secondary_mark


def _insert_no_break_spaces(text: str) -> str:
    """Prevent line breaks inside coordinates such as "(2, 10)"."""
    return re.sub(r"\([^()]{,40}\d\)", lambda match: match[0].replace(" ", "\N{NO-BREAK SPACE}"), text)


class OptionButton(WrappingButton):
    def __init__(self, text: str, key: str) -> None:
        label, indicator_label = make_label(text, wrap=True), make_label(key, "caption")
        super().__init__(text, make_hbox(label, indicator_label, margin=(10, 7, 9, 7), stretch=label), "option")
        self.setCheckable(True)
        self.indicator_label = indicator_label
        """Shows the option's shortcut key, and later a tick or a cross."""


class QuestionCard(QWidget):
    """Displays an `Attempt`. `QuestionController` handles the controls."""

    option_clicked = Signal(int)
    guess_edited = Signal(object)

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._displayed_state: tuple[Attempt, str] | None = None
        self.prompt_label, self.given_label = make_label("", "title", wrap=True), make_label("", "muted", wrap=True)
        self.option_buttons: list[OptionButton] = []
        self.answer_fields: list[QLineEdit] = []
        self._answer_layout = QGridLayout()
        self._answer_layout.setSpacing(5)
        self.hint_label, self.explanation_label = make_label("", "hint", wrap=True), make_label(wrap=True)
        self._outcome_icon_label, self.outcome_label = make_label(), make_label("", "verdict")
        outcome_row = make_hbox(self._outcome_icon_label, self.outcome_label, None)
        feedback_layout = make_vbox(outcome_row, self.explanation_label, spacing=3, margin=SPACING)
        self._feedback_frame = make_card(feedback_layout, "feedback")
        self.primary_button = make_button(gettext("Check"), None, "primary")
        self.hint_button = make_button(gettext("Hint"), None, "flat", toolTip=gettext("Hint (H)"))
        self.reveal_button = make_button(gettext("Show the answer"), None, "flat")
        self.reveal_button.setToolTip(gettext("Show the answer (Page Down)"))
        appearance.bind_icon(self.hint_button, "lightbulb-on-outline")
        appearance.bind_icon(self.reveal_button, "eye-outline")
        question_items = (self.prompt_label, self.given_label, self._answer_layout, self.hint_label)
        footer = make_hbox(self.hint_button, None, self.reveal_button, spacing=0)
        self.setLayout(make_vbox(*question_items, self._feedback_frame, self.primary_button, footer, spacing=8))
        appearance.watch_theme(self, self._apply_theme)

    def show_attempt(self, attempt: Attempt, primary_text: str) -> None:
        """`primary_text` is the label of the primary button, which is hidden if the label is empty."""
        previous, self._displayed_state = (self._displayed_state and self._displayed_state[0], (attempt, primary_text))
        question, is_open = attempt.question, attempt.outcome is None
        if not previous or previous.question is not question:
            self._build_answer_controls(attempt)
        self._update_answer_controls(attempt)
        self.hint_label.setText(question.hint)
        self.hint_label.setVisible(attempt.used_hint and is_open)
        self.hint_button.setVisible(is_open and bool(question.hint))
        self.hint_button.setEnabled(not attempt.used_hint)
        self.reveal_button.setVisible(is_open)
        self.primary_button.setText(primary_text)
        self.primary_button.setAccessibleName(primary_text)
        self.primary_button.setVisible(bool(primary_text))
        state = (attempt.question, attempt.feedback, attempt.outcome, attempt.used_hint)
        if not previous or state != (previous.question, previous.feedback, previous.outcome, previous.used_hint):
            self._update_feedback(attempt)
            is_untouched = is_open and not (attempt.feedback or attempt.used_hint)
            QTimer.singleShot(LAYOUT_DELAY_MS, self, lambda: self._scroll_into_view(to_end=not is_untouched))

    def _build_answer_controls(self, attempt: Attempt) -> None:
        question, form = attempt.question, attempt.question.form
        self.prompt_label.setText(question.prompt)
        self.given_label.setText(_insert_no_break_spaces(question.given))
        self.given_label.setVisible(bool(question.given))
        clear_layout(self._answer_layout)
        self.option_buttons, self.answer_fields = [], []
        if isinstance(form, ChoiceForm):
            column_count = 2 if form.multiple and len(form.texts) > MAX_SINGLE_COLUMN_OPTIONS else 1
            for index, text in enumerate(form.texts):
                key = form.keys[index] if form.keys else ""
                self.option_buttons.append(option := OptionButton(text, key if len(key) == 1 else ""))
                option.clicked.connect(lambda _=False, index=index: self.option_clicked.emit(index))
                self._answer_layout.addWidget(option, *divmod(index, column_count))
        else:
            row = make_hbox()
            for name in form.field_labels:
                self.answer_fields.append(field := set_accessible_name(name, QLineEdit(maxLength=40)))
                field.textEdited.connect(lambda: self.guess_edited.emit(self._parse_guess()))
                row.addWidget(make_label(name, "muted"))
                row.addWidget(field)
            if isinstance(form, NumberForm) and form.unit:
                row.addWidget(make_label(form.unit, "muted"))
            self._answer_layout.addLayout(row, 0, 0)
        order = [*self.option_buttons, *self.answer_fields, self.primary_button, self.hint_button, self.reveal_button]
        for control in (*self.option_buttons, *self.answer_fields):
            control.show()
        for first, second in pairwise(order):
            self.setTabOrder(first, second)

    def _parse_guess(self) -> Response:
        numbers = tuple(parse_number(field.text().strip().rstrip("%°")) for field in self.answer_fields)
        return numbers if all(abs(number) <= MAX_COORDINATE for number in numbers) else ()

    def _update_answer_controls(self, attempt: Attempt) -> None:
        form, is_open = attempt.question.form, attempt.outcome is None
        if attempt.guess != self._parse_guess():
            for field, value in zip(self.answer_fields, attempt.guess, strict=False):
                field.setText(format_editable(value))
        for field in self.answer_fields:
            field.setReadOnly(not is_open)
        for index, option in enumerate(self.option_buttons):
            assert isinstance(form, ChoiceForm)
            is_selected, is_correct = index in attempt.guess, index in form.answer
            option.setChecked(is_selected)
            option.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not is_open)
            is_rejected = is_selected and attempt.feedback and not is_correct and not form.multiple
            if is_rejected or (not is_open and (is_selected or is_correct) and index not in form.optional):
                outcome, icon_name = (Outcome.CORRECT, "check-bold") if is_correct else (None, "close-thick")
                option.indicator_label.setPixmap(make_outcome_pixmap(outcome, self._appearance, icon_name))
                option.setAccessibleDescription(
                    pgettext("answer", "Correct") if is_correct else pgettext("answer", "Incorrect")
                )

    def _update_feedback(self, attempt: Attempt) -> None:
        outcome = attempt.outcome
        verdict = str(OUTCOME_TEXTS[outcome])
        paragraphs = [feedback.reason for feedback in attempt.feedback[-1:] if outcome is not Outcome.CORRECT_WITH_HELP]
        paragraphs += [attempt.question.solution] if outcome else []
        explanation = _insert_no_break_spaces("\n\n".join(paragraphs))
        self.outcome_label.setText(verdict)
        self.explanation_label.setText(explanation)
        self._outcome_icon_label.setPixmap(make_outcome_pixmap(outcome, self._appearance))
        color = make_translucent(_get_outcome_color(outcome, self._appearance.theme), 0.14)
        self._feedback_frame.setStyleSheet(f"#feedback {{ background: {color.name(QColor.NameFormat.HexArgb)}; }}")
        self._feedback_frame.setAccessibleName(f"{verdict}. {explanation}")
        self._feedback_frame.setVisible(bool(outcome or attempt.feedback))

    def _scroll_into_view(self, to_end: bool) -> None:
        """In a small window the card may be taller than the viewport."""
        last_button = self.reveal_button if self.reveal_button.isVisible() else self.primary_button
        if area := find_parent_scroll_area(self):
            area.ensureWidgetVisible(last_button if to_end else self.prompt_label)

    def _apply_theme(self, theme: Theme) -> None:
        radius, padding = self._appearance.scale_pixels(8), self._appearance.scale_pixels(SPACING)
        self.setStyleSheet(
            f"#option:checked {{ background: {theme.accent_soft}; border-color: {theme.accent}; }}"
            f"#option:focus {{ border: 2px solid {theme.text}; }}"
            f"#hint {{ background: {theme.highlight}; border-radius: {radius}px; padding: {padding}px; }}"
            f"#feedback {{ border-radius: {radius}px; }}"
            "#verdict { font-weight: 600; }"
        )
        if self._displayed_state:
            self._update_answer_controls(self._displayed_state[0])
            self._update_feedback(self._displayed_state[0])
