"""Shows the pages of a lesson in a temporary workspace, and then restores the student's own."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent

from visualizer.document.document import Document
from visualizer.document.loading import LoadResult
from visualizer.gui.controllers.question import QuestionController, click_focused_button, is_enter_press
from visualizer.gui.panels.canvas_area import CanvasArea
from visualizer.gui.panels.inspector.inspector import Inspector
from visualizer.gui.panels.lesson_panel import LessonPanel
from visualizer.gui.session import Session
from visualizer.gui.tools.tool_manager import Tool, ToolManager
from visualizer.model.scene import Box
from visualizer.session.ui_state import LessonState
from visualizer.session.workspace import Workspace
from visualizer.teaching.lessons.lesson import Lesson, LessonPage


class LessonController(QObject):
    page_changed = Signal()

    def __init__(
        self,
        session: Session,
        panel: LessonPanel,
        question_controller: QuestionController,
        canvas_area: CanvasArea,
        inspector: Inspector,
        tool_manager: ToolManager,
    ) -> None:
        super().__init__(session)
        self._session, self.panel, self.question_controller = session, panel, question_controller
        self._canvas_area, self._inspector, self._tool_manager = canvas_area, inspector, tool_manager
        self.lesson: Lesson | None = None
        self.page_index = 0
        self._page_document = session.document
        self._is_page_setup_pending = False
        self._saved_camera: Box | None = None
        self._saved_tool = tool_manager.active_tool
        question_controller.question_answered.connect(self._on_question_answered)
        question_controller.continue_requested.connect(self.go_to_next_page)
        panel.back_button.clicked.connect(self.go_to_previous_page)
        panel.next_button.clicked.connect(self.go_to_next_page)
        panel.close_button.clicked.connect(self.close_lesson)
        panel.reset_button.clicked.connect(lambda: self.go_to_page(self.page_index))
        panel.explore_button.clicked.connect(self._on_explore_clicked)
        panel.side_panel_requested.connect(lambda is_shown: self._update_lesson_state(side_panel_request=is_shown))
        canvas_area.window().installEventFilter(self)
        session.state_changed.connect(self._on_state_changed)
        session.frames_changed.connect(self._highlight_flowchart)
        session.about_to_open.connect(self.close_lesson)

    @property
    def page(self) -> LessonPage:
        assert self.lesson
        return self.lesson.pages[self.page_index]

    def start_lesson(self, lesson: Lesson) -> None:
        """Reopening the current lesson keeps its page, so that its author sees an edit at once."""
        index = self.page_index if self.lesson and self.lesson.path == lesson.path else 0
        self._session.prepare_to_open()
        self._saved_camera, self._saved_tool = self._canvas_area.camera, self._tool_manager.active_tool
        self._tool_manager.set_active_tool(Tool.MOVE)  # so that a click selects a point
        self.lesson, self.page_index = lesson, min(index, len(lesson.pages) - 1)
        self.go_to_page(self.page_index)

    def close_lesson(self) -> None:
        if not self.lesson:
            return
        self.lesson = None
        self.question_controller.close_question()
        self._tool_manager.set_active_tool(self._saved_tool)
        self._session.update_ui_state(lesson=None)
        self._session.pop_workspace()
        if self._saved_camera:
            self._canvas_area.canvas.show_box(self._saved_camera)
        self._canvas_area.canvas.setFocus()

    def go_to_previous_page(self) -> None:
        if self.lesson and self.page_index:
            self.go_to_page(self.page_index - 1)

    def go_to_next_page(self) -> None:
        if self.lesson and self.page_index + 1 < len(self.lesson.pages):
            self.go_to_page(self.page_index + 1)
        else:
            self.close_lesson()

    def go_to_page(self, index: int) -> None:
        assert self.lesson
        self._is_page_setup_pending = False
        self.question_controller.close_question()
        self.page_index, page = index, self.lesson.pages[index]
        self.panel.show_page(self.lesson, index)
        # The comparison describes the last step, which would answer the page's question.
        state = LessonState(bool(page.tab), page.needs_parameters, bool(page.flowchart), bool(page.answered_state))
        self._session.update_ui_state(lesson=state)
        self._load_page_workspace(page.initial_state, needs_setup=True)
        self._canvas_area.canvas.setFocus()
        self.page_changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Handle the keys that no widget accepted: Enter turns the page, and Up and Down scroll it."""
        if not (self.lesson and isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        if not any(pane.canvas is self.panel.window().focusWidget() for pane in self._canvas_area.panes):
            return click_focused_button(self.panel, event)
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.panel.scroll_by(1 if event.key() == Qt.Key.Key_Down else -1)
        elif is_enter_press(event):
            self.go_to_next_page()
        else:
            return False
        return True

    def _update_lesson_state(self, **changes: bool) -> None:
        if state := self._session.ui_state.lesson:
            self._session.update_ui_state(lesson=replace(state, **changes))

    def _load_page_workspace(self, load_result: LoadResult, needs_setup: bool) -> None:
        self._page_document, self._is_page_setup_pending = load_result.document, needs_setup
        self._session.push_workspace(Workspace.from_load_result(load_result))

    def _on_question_answered(self) -> None:
        if self.page.answered_state:
            self._load_page_workspace(self.page.answered_state, needs_setup=False)
            self._update_lesson_state(hides_comparison=False)
        self.panel.scroll_to_end()
        self._on_state_changed()

    def _on_explore_clicked(self) -> None:
        """End the question, which restores the controls, but keep its feedback visible."""
        self.question_controller.close_question()
        self.question_controller.card.show()

    def _on_state_changed(self) -> None:
        if not self.lesson:
            return
        questions = self.question_controller
        matches_page = _get_run_settings(self._session.document) == _get_run_settings(self._page_document)
        if questions.is_asking and not matches_page:
            questions.close_question()
        elif self._is_page_setup_pending and self._session.is_up_to_date and matches_page:
            self._is_page_setup_pending = False
            if self.page.tab:
                self._inspector.open_tab(self.page.tab)
            if self.page.question:
                questions.ask_question(self.page.question, continue_text="")
        self.panel.explore_button.setVisible(questions.is_asking and questions.open_attempt is None)
        self.panel.reset_button.setVisible(not matches_page)

    def _highlight_flowchart(self) -> None:
        if self.lesson:
            self.panel.flowchart.highlight_lines(self._session.frames[0].narration.active_lines)


def _get_run_settings(document: Document) -> object:
    return [(run.algorithm, run.user_parameters) for run in document.runs]
