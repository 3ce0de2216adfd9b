"""Asks one question at a time, and takes the answer from its card, the canvas or the keyboard."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from visualizer.core.arrays import Floats
from visualizer.core.messages import pgettext
from visualizer.gui.appearance import Appearance
from visualizer.gui.controllers.playback import PlaybackController
from visualizer.gui.panels.canvas_area import CanvasArea
from visualizer.gui.panels.question_card import OptionButton, QuestionCard
from visualizer.gui.session import Session
from visualizer.gui.tools.gestures import ClickOrDragGesture, Gesture, PanGesture
from visualizer.gui.tools.picking import ScenePicker
from visualizer.gui.tools.tool_manager import ToolManager
from visualizer.gui.widgets.basic import ENTER_KEYS
from visualizer.model.answers import ChoiceForm, DraggableForm, NumberForm, Response
from visualizer.model.frame import Frame
from visualizer.model.question import Question
from visualizer.teaching.grading import Attempt
from visualizer.teaching.question_frame import build_question_frame, remove_controls

Key = Qt.Key
ARROW_KEY_DIRECTIONS: dict[int, tuple[int, int]] = {
    Key.Key_Right: (1, 0),
    Key.Key_Left: (-1, 0),
    Key.Key_Up: (0, 1),
    Key.Key_Down: (0, -1),
}
SHIFT_STEP_MULTIPLIER = 5
OPTION_HIT_RADIUS = 18


class PositionGesture(Gesture):
    """Calls `on_moved` with the pointer's scene coordinates, starting at the press."""

    def __init__(self, picker: ScenePicker, pixel: QPointF, on_moved: Callable[[Floats], None]) -> None:
        super().__init__(picker, pixel)
        self._on_moved = on_moved
        self.on_move(pixel)

    def on_move(self, pixel: QPointF) -> None:
        self._on_moved(self.canvas.to_coordinates(pixel))


class QuestionController(QObject):
    """`card` must not be in the side panel, which is hidden during a question about a step."""

    question_answered = Signal(object)
    """Emitted with the `Attempt`, once it has an outcome."""
    continue_requested = Signal()

    def __init__(
        self,
        session: Session,
        playback: PlaybackController,
        canvas_area: CanvasArea,
        tool_manager: ToolManager,
        appearance: Appearance,
    ) -> None:
        super().__init__(session)
        self._session, self._playback, self._tool_manager = session, playback, tool_manager
        self._canvas = canvas_area.canvas
        self.attempt: Attempt | None = None
        self.is_asking = False  # whether this controller has set `UiState.is_asking`
        self._points = self._session.timeline.points
        self._plays_step, self._continue_text = True, ""
        self._rejected_guesses: set[Response] = set()
        self._focused_option_index: int | None = None
        self.card = card = QuestionCard(appearance)
        card.hide()
        card.option_clicked.connect(self._select_option)
        card.guess_edited.connect(self._set_guess)
        card.primary_button.clicked.connect(self._submit_or_continue)
        card.hint_button.clicked.connect(self._show_hint)
        card.reveal_button.clicked.connect(self._reveal_answer)
        for widget in (self._canvas, card.primary_button, card.hint_button, card.reveal_button):
            widget.installEventFilter(self)

    @property
    def open_attempt(self) -> Attempt | None:
        return self.attempt if self.attempt and self.attempt.outcome is None else None

    def ask_question(self, question: Question, continue_text: str = "", plays_step: bool = True) -> None:
        """After the answer, show a button with `continue_text` if any, and animate the step if `plays_step`."""
        if question.step is None:
            self.close_question()
        self.attempt, self._points = Attempt.from_question(question), self._session.timeline.points
        self._plays_step, self._continue_text = plays_step, continue_text
        self._rejected_guesses, self._focused_option_index = set(), None
        self._canvas.setFocus()
        if question.step is not None:
            self._enter_question_state()
            self._playback.seek_to(question.step - 1)
        self._zoom_to_question(question)
        self._set_attempt(self.attempt)
        self.card.show()
        for widget in (*self.card.option_buttons, *self.card.answer_fields):
            widget.installEventFilter(self)
        if isinstance(question.form, NumberForm):
            self.card.answer_fields[0].setFocus()

    def hide_question(self) -> None:
        """Hide the card, but keep `UiState.is_asking` set."""
        self.attempt = None
        self.card.hide()
        self._canvas.fit_view()

    def close_question(self) -> None:
        """Hide the card and clear `UiState.is_asking`. The position does not change."""
        self.attempt = None
        self.card.hide()
        if self.is_asking:
            self.is_asking, self._tool_manager.gesture_override = False, None
            self._session.update_ui_state(is_asking=False)
            self._session.set_frame_filter(None)
            self._canvas.fit_view()
            self._canvas.setFocus()

    def _enter_question_state(self) -> None:
        session = self._session
        if not self.is_asking:
            if session.ui_state.is_tracking:
                self._canvas.fit_view()
            self.is_asking, self._tool_manager.gesture_override = True, self._begin_gesture
            self._playback.pause_playback()
            session.update_ui_state(is_asking=True, is_tracking=False, is_narration_concealed=False)
            if session.view.embeddings is not None:
                session.update_view(embeddings=None)
            session.select_points([])
        session.set_frame_filter(self._filter_frame)

    def _set_guess(self, guess: Response) -> None:
        if attempt := self.open_attempt:
            self._set_attempt(replace(attempt, guess=guess))

    def _select_option(self, index: int) -> None:
        if (attempt := self.open_attempt) and isinstance(form := attempt.question.form, ChoiceForm):
            self._set_guess(tuple(sorted(set(attempt.guess) ^ {index})) if form.multiple else (index,))
            if not form.multiple:
                self._submit_answer()
        elif self.attempt:
            self._set_attempt(self.attempt)

    def _can_submit(self, attempt: Attempt) -> bool:
        """Require a guess that has not been rejected, so that an accidental Enter uses no attempt."""
        form = attempt.question.form
        has_guess = (isinstance(form, ChoiceForm) and form.multiple) or attempt.guess not in ((), form.initial_response)
        return has_guess and attempt.guess not in self._rejected_guesses

    def _submit_answer(self) -> None:
        if (attempt := self.open_attempt) and self._can_submit(attempt):
            self._rejected_guesses.add(attempt.guess)
            self._apply_graded_attempt(attempt.grade_guess())

    def _show_hint(self) -> None:
        if (attempt := self.open_attempt) and attempt.question.hint:
            if self.card.hint_button.hasFocus():
                self._canvas.setFocus()
            self._set_attempt(replace(attempt, used_hint=True))

    def _reveal_answer(self) -> None:
        if attempt := self.open_attempt:
            self._apply_graded_attempt(attempt.reveal_answer())

    def _submit_or_continue(self) -> None:
        if self.open_attempt:
            self._submit_answer()
        else:
            self.continue_requested.emit()

    def _apply_graded_attempt(self, attempt: Attempt) -> None:
        if attempt.outcome:
            self._canvas.setFocus()
        self._set_attempt(attempt)
        if attempt.outcome:
            if self._plays_step and attempt.question.step is not None:
                self._playback.animate_to(attempt.question.step)
            self.question_answered.emit(attempt)

    def _set_attempt(self, attempt: Attempt) -> None:
        self.attempt, form = attempt, attempt.question.form
        submit_text = "" if isinstance(form, ChoiceForm) and not form.multiple else pgettext("command", "Check")
        self.card.show_attempt(attempt, self._continue_text if attempt.outcome else submit_text)
        self.card.primary_button.setEnabled(bool(attempt.outcome) or self._can_submit(attempt))
        if attempt.question.step is not None:
            self._session.set_position(self._session.position)  # filters the frames again

    def _zoom_to_question(self, question: Question) -> None:
        if question.focus:
            self._canvas.show_box(question.focus)
        elif question.scene:
            self._canvas.fit_view()

    def _filter_frame(self, frame: Frame) -> Frame:
        if self.attempt is None or self._session.timeline.points is not self._points:
            return remove_controls(frame)
        return build_question_frame(frame, self.attempt, self._points, self._plays_step, self._focused_option_index)

    def _begin_gesture(self, picker: ScenePicker, pixel: QPointF) -> Gesture:
        form = self.open_attempt and self.open_attempt.question.form
        if isinstance(form, DraggableForm):
            return PositionGesture(
                picker, pixel, lambda coordinates: self._set_guess(form.get_response_at(coordinates))
            )

        def select_nearest_option() -> None:
            if isinstance(form, ChoiceForm) and form.coordinates is not None:
                distances = np.hypot(*(form.coordinates - self._canvas.to_coordinates(pixel)).T)
                if distances.min() <= picker.to_scene_distance(OPTION_HIT_RADIUS):
                    self._select_option(int(distances.argmin()))

        return ClickOrDragGesture(picker, pixel, select_nearest_option, lambda: PanGesture(picker, pixel))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self.attempt is None:
            return False
        if event.type() == QEvent.Type.Resize and watched is self._canvas:
            self._zoom_to_question(self.attempt.question)
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut) and watched in self.card.option_buttons:
            assert isinstance(watched, OptionButton)
            has_focus = event.type() == QEvent.Type.FocusIn
            self._focused_option_index = self.card.option_buttons.index(watched) if has_focus else None
            self._set_attempt(self.attempt)
        is_key_press = event.type() == QEvent.Type.KeyPress
        return is_key_press and isinstance(event, QKeyEvent) and self._handle_key_press(watched, event)

    def _handle_key_press(self, focus_widget: QObject, event: QKeyEvent) -> bool:
        key, attempt = event.key(), self.open_attempt
        if key in (*ENTER_KEYS, Key.Key_PageDown):
            if not event.isAutoRepeat():
                self._reveal_answer() if attempt and key == Key.Key_PageDown else self._handle_enter_key(focus_widget)
        elif not attempt:
            return False
        elif key == Key.Key_H:
            self._show_hint()
        elif key in ARROW_KEY_DIRECTIONS and not isinstance(focus_widget, QLineEdit):
            has_shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._handle_arrow_key(attempt, *ARROW_KEY_DIRECTIONS[key], SHIFT_STEP_MULTIPLIER if has_shift else 1)
        elif isinstance(form := attempt.question.form, ChoiceForm) and event.text() in form.keys:
            self._select_option(form.keys.index(event.text()))
        else:
            return False
        return True

    def _handle_enter_key(self, focus_widget: QObject) -> None:
        form = self.open_attempt and self.open_attempt.question.form
        is_toggle = isinstance(focus_widget, OptionButton) and (not isinstance(form, ChoiceForm) or form.multiple)
        if isinstance(focus_widget, QPushButton) and not is_toggle:
            focus_widget.click()
        else:
            self._submit_or_continue()

    def _handle_arrow_key(self, attempt: Attempt, dx: int, dy: int, multiplier: int) -> None:
        form, options = attempt.question.form, self.card.option_buttons
        if isinstance(form, DraggableForm):
            guess = attempt.guess or form.initial_response
            self._set_guess(form.move_response(guess, dx * multiplier, dy * multiplier))
        elif options:
            index = min(0, dx - dy) if self._focused_option_index is None else self._focused_option_index + dx - dy
            options[index % len(options)].setFocus()


def is_enter_press(event: QKeyEvent) -> bool:
    return event.type() == QEvent.Type.KeyPress and event.key() in ENTER_KEYS and not event.isAutoRepeat()


def click_focused_button(panel: QWidget, event: QKeyEvent) -> bool:
    """Make Enter click the focused button of `panel`, as it would in a dialog. Return whether it did."""
    button = panel.window().focusWidget()
    if is_enter_press(event) and isinstance(button, QPushButton) and panel.isAncestorOf(button):
        button.click()
        return True
    return False
