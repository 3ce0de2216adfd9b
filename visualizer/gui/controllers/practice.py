"""Practice mode: the run pauses at selected steps, and the student predicts each one."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QKeyEvent

from visualizer.core.messages import gettext, pgettext
from visualizer.document.document import END_POSITION
from visualizer.gui.actions import ActionRegistry, ActionSpec
from visualizer.gui.appearance import Appearance
from visualizer.gui.controllers.playback import PlaybackController
from visualizer.gui.controllers.question import QuestionController, click_focused_button
from visualizer.gui.panels.practice_score import PracticeSummary, ScoreBar
from visualizer.gui.panels.side_panel import MARGIN
from visualizer.gui.pending_edits import commit_pending_edit
from visualizer.gui.session import Session
from visualizer.gui.widgets.basic import make_button, make_card, make_hbox, make_label, make_scroll_area, make_vbox
from visualizer.gui.widgets.notification_banner import NotificationBanner
from visualizer.gui.worker import Worker
from visualizer.model.question import Question
from visualizer.teaching.grading import Attempt, filter_attempts_to_review
from visualizer.teaching.practice import build_practice_questions


class PracticeController(QObject):
    about_to_start = Signal()

    def __init__(
        self,
        session: Session,
        actions: ActionRegistry,
        banner: NotificationBanner,
        appearance: Appearance,
        playback: PlaybackController,
        question_controller: QuestionController,
    ) -> None:
        super().__init__(session)
        self._session, self._playback, self._banner = session, playback, banner
        self.question_controller = question_controller
        self._all_questions: Sequence[Question] = ()
        self._questions: Sequence[Question] = ()
        self._attempts: list[Attempt] = []
        self._is_requested = False
        self._source_key: object = None  # the value of `_get_source_key` for which the questions were built
        self._saved_position = 0.0
        self._worker = Worker(self)
        self._worker.failed.connect(self._on_worker_failed)
        question_controller.question_answered.connect(self._record_attempt)
        question_controller.continue_requested.connect(self._ask_next_question)
        text = pgettext("command", "Practice")
        actions.add_actions(ActionSpec("practice", text, "practice", self._on_toggled, ("Ctrl+R",), checked=False))
        self._action = actions["practice"]
        self._build_panel(appearance)
        session.state_changed.connect(self._on_state_changed)
        session.about_to_open.connect(self.stop_practice)

    def start_practice(self) -> None:
        """Start as soon as the run has been computed."""
        self.stop_practice()
        self.about_to_start.emit()
        self._is_requested = True
        self._action.setChecked(True)
        self._on_state_changed()

    def stop_practice(self) -> None:
        """Stop without a summary. If the run is unchanged, return to the position before the practice."""
        is_same_run = self._source_key == self._get_source_key()
        self._is_requested, self._source_key = False, None
        self._worker.cancel_task()
        self._action.setChecked(False)
        if self._session.ui_state.is_practicing:
            self._session.update_ui_state(is_practicing=False)
            self.question_controller.close_question()
            if is_same_run:
                self._playback.seek_to(self._saved_position)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return isinstance(event, QKeyEvent) and click_focused_button(self.panel, event)

    def _build_panel(self, appearance: Appearance) -> None:
        self.heading_label, self.score_bar = make_label(object_name="heading"), ScoreBar(appearance)
        self.summary = PracticeSummary()
        self.summary.retry_button.clicked.connect(self._retry_questions)
        self.summary.restart_button.clicked.connect(lambda: self._start_questions(self._all_questions))
        self.summary.done_button.clicked.connect(self.stop_practice)
        self._end_button = make_button(pgettext("command", "End"), self._on_end_requested, "link")
        self._end_button.setAccessibleName(gettext("End the practice"))
        self._end_button.setToolTip(gettext("End the practice ({shortcut})", shortcut="Ctrl+R"))
        header = make_hbox(self.heading_label, None, self._end_button)
        page = make_scroll_area(make_vbox(self.question_controller.card, self.summary, None))
        self.panel = make_card(make_vbox(header, self.score_bar, page, spacing=8, margin=MARGIN))
        self.panel.setAccessibleName(gettext("Practice questions"))
        self.panel.installEventFilter(self)

    def _on_toggled(self, is_checked: bool) -> None:
        self.start_practice() if is_checked else self._on_end_requested()

    def _get_source_key(self) -> object:
        """Return everything that the questions depend on."""
        document, mode = self._session.document, self._session.workspace.mode
        return mode, document.points.cache_key, document.runs, document.view.columns, document.view.shows_components

    def _on_state_changed(self) -> None:
        if self._source_key is not None:
            if self._source_key != self._get_source_key():
                self.stop_practice()
        elif self._is_requested and self._session.is_up_to_date:
            self._source_key, self._saved_position = self._get_source_key(), self._playback.target_step
            timeline, view = self._session.timeline, self._session.view
            self._worker.run_task(lambda _: build_practice_questions(timeline, view), self._on_questions_built)

    def _on_worker_failed(self, message: str) -> None:
        self.stop_practice()
        self._session.report_error(message)

    def _on_questions_built(self, questions: Sequence[Question]) -> None:
        commit_pending_edit(self.panel.window())  # typed while the questions were being built
        if self._is_requested:  # unless that edit changed the run, which stopped the practice
            self._all_questions = questions
            self._banner.remove_notification(self._banner.ERROR_TOPIC)
            self._start_questions(questions)

    def _retry_questions(self) -> None:
        self._start_questions([attempt.question for attempt in filter_attempts_to_review(self._attempts)])

    def _start_questions(self, questions: Sequence[Question]) -> None:
        self._questions, self._attempts = questions, []
        self.score_bar.show_attempts(())
        self.summary.hide()
        self._end_button.show()
        self._session.update_ui_state(is_practicing=True)
        self._ask_next_question()

    def _ask_next_question(self) -> None:
        answered_count = len(self._attempts)
        if answered_count == len(self._questions):
            self._show_summary()
            return
        question, *remaining = self._questions[answered_count:]
        self.heading_label.setText(gettext("PRACTICE · QUESTION {number}", number=answered_count + 1))
        continue_text = gettext("Next question") if remaining else gettext("Show your results")
        plays_step = not remaining or remaining[0].step != question.step
        self.question_controller.ask_question(question, continue_text, plays_step)

    def _record_attempt(self, attempt: Attempt) -> None:
        self._attempts.append(attempt)
        self.score_bar.show_attempts(self._attempts)

    def _on_end_requested(self) -> None:
        if self._attempts and self.question_controller.attempt:
            self._show_summary()
        else:
            self.stop_practice()

    def _show_summary(self) -> None:
        self.question_controller.hide_question()
        self._playback.seek_to(END_POSITION)
        self._action.setChecked(True)
        self.heading_label.setText(gettext("PRACTICE · SUMMARY"))
        self._end_button.hide()
        self.summary.show_attempts(self._attempts)
        self.summary.show()
        needs_review = filter_attempts_to_review(self._attempts)
        (self.summary.retry_button if needs_review else self.summary.done_button).setFocus()
