"""The main window. It creates the session, the panels and the controllers, and connects them."""

import traceback
from dataclasses import replace
from functools import partial
from types import TracebackType

from PySide6.QtCore import QEvent, QMargins, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QLineEdit, QMainWindow

from visualizer.core.messages import gettext, pgettext
from visualizer.document.document import Document
from visualizer.document.loading import LoadResult
from visualizer.document.modes import get_default_mode
from visualizer.gui.actions import ActionRegistry, ActionSpec
from visualizer.gui.appearance import TEXT_SIZE_CHOICES, THEME_CHOICES, Appearance
from visualizer.gui.controllers.embedding import EmbeddingController
from visualizer.gui.controllers.evaluation import EvaluationController
from visualizer.gui.controllers.export import ExportController
from visualizer.gui.controllers.file_menu import FileMenuController
from visualizer.gui.controllers.lesson_launcher import LessonLauncher
from visualizer.gui.controllers.methods import MethodsController
from visualizer.gui.controllers.playback import PlaybackController
from visualizer.gui.controllers.practice import PracticeController
from visualizer.gui.controllers.presentation import PresentationController
from visualizer.gui.controllers.question import QuestionController
from visualizer.gui.dialogs.help import add_help_actions
from visualizer.gui.layout import WindowContent
from visualizer.gui.panels.canvas_area import CanvasArea
from visualizer.gui.panels.exercise_bar import ExerciseBar
from visualizer.gui.panels.points_table.panel import PointsTablePanel
from visualizer.gui.panels.side_panel import SidePanel
from visualizer.gui.panels.tool_bar import ToolBar
from visualizer.gui.panels.top_bar import TopBar
from visualizer.gui.pending_edits import commit_pending_edit
from visualizer.gui.preferences import APP_NAME
from visualizer.gui.session import Session
from visualizer.gui.tools.mouse_handler import CanvasMouseHandler
from visualizer.gui.tools.orbit import add_orbit_actions
from visualizer.gui.tools.tool_manager import ToolManager
from visualizer.gui.widgets.basic import ENTER_KEYS
from visualizer.gui.widgets.notification_banner import Notification
from visualizer.gui.worker import Worker
from visualizer.session.workspace import Workspace
from visualizer.teaching.lessons.lesson import Lesson
lazy from visualizer.gui.controllers.lesson import LessonController
lazy from visualizer.gui.panels.lesson_panel import LessonPanel

DEFAULT_WINDOW_SIZE = (1440, 860)
MIN_WINDOW_SIZE = (1000, 600)
WINDOW_FRAME_MARGINS = QMargins(8, 36, 8, 8)
"""An estimate of the title bar and the borders, whose size is unknown until the window is shown."""
SHORTCUT_MODIFIERS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


class MainWindow(QMainWindow):
    about_to_close = Signal()

    def __init__(self, workspace: Workspace | None = None) -> None:
        super().__init__()
        self.setWindowTitle(APP_NAME)
        self.appearance = Appearance(self)
        self.action_registry = ActionRegistry(self, self.appearance)
        self.session = Session(workspace or Workspace.from_mode(get_default_mode().name), self)
        self.session.about_to_open.connect(lambda: commit_pending_edit(self))  # it belongs to the outgoing points
        self.playback = PlaybackController(self.session, self.appearance)
        self.tool_manager = ToolManager(self)
        self.setMinimumSize(*MIN_WINDOW_SIZE)  # explicit, so that the layout never enlarges the window
        self.resize(QSize(*DEFAULT_WINDOW_SIZE).boundedTo(self.screen().availableSize().shrunkBy(WINDOW_FRAME_MARGINS)))
        self._create_panels()
        self._add_actions()
        self._create_features()
        self.content.connect_session(self.action_registry, self.practice_controller.panel, self.points_panel)
        self.session.publish_initial_state()
        self.canvas_area.canvas.setFocus()

    def finish_startup(
        self, load_result: LoadResult, present: bool = False, practice: bool = False, lesson: Lesson | None = None
    ) -> None:
        """Call this once the window has been shown."""
        self.canvas_area.apply_saved_camera()
        self.file_menu_controller.register_initial_document(load_result)
        if lesson:
            self.lesson_launcher.start_lesson(lesson)
        if practice:
            self.practice_controller.start_practice()
        if present:
            self.presentation_controller.set_presenting(True)

    def report_error(
        self, error_type: type[BaseException], error: BaseException, error_traceback: TracebackType | None
    ) -> None:
        """Show an unhandled exception in the banner. This is the window's `sys.excepthook`."""
        details = "".join(traceback.format_exception(error_type, error, error_traceback))
        self.playback.pause_playback()
        text = gettext("Something went wrong inside Cluster Steps. Your points are safe.")
        if "error" not in self.banner.notifications:  # an exception while painting would otherwise repeat forever
            buttons = [(gettext("Copy the details"), lambda: QApplication.clipboard().setText(details))]
            self.banner.show_notification("error", Notification(text, buttons, is_error=True))

    def create_question_controller(self) -> QuestionController:
        return QuestionController(self.session, self.playback, self.canvas_area, self.tool_manager, self.appearance)

    def event(self, event: QEvent) -> bool:
        is_override = event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and self._should_override_shortcut(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_field_committed = event.key() in ENTER_KEYS and isinstance(self.focusWidget(), QLineEdit)
        if is_field_committed or event.key() == Qt.Key.Key_Escape:
            if self.canvas_area.canvas.hasFocus():
                self.session.select_points([])
            self.canvas_area.canvas.setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.playback.pause_playback()
        self.about_to_close.emit()
        for worker in self.findChildren(Worker):
            worker.stop_thread()

    def _create_panels(self) -> None:
        session, actions, appearance = self.session, self.action_registry, self.appearance
        self.top_bar = TopBar(session, actions, appearance)
        self.canvas_area = CanvasArea(session, self.playback, actions, appearance)
        self.banner = self.canvas_area.banner
        self.tool_bar = ToolBar(session, self.tool_manager, actions, appearance)
        self.side_panel = SidePanel(session, appearance)
        for pane in self.canvas_area.panes:
            CanvasMouseHandler(pane, self.tool_manager)
        panels = (self.top_bar, self.tool_bar, self.canvas_area, self.side_panel)
        self.content = WindowContent(session, appearance, self.menuBar(), *panels)
        self.setCentralWidget(self.content)

    def _add_actions(self) -> None:
        actions, appearance = self.action_registry, self.appearance
        add_choices = partial(actions.add_choice_submenu, "appearance")
        add_choices(gettext("Theme"), THEME_CHOICES, appearance.theme_choice, appearance.set_theme_choice)
        add_choices(gettext("Text size"), TEXT_SIZE_CHOICES, appearance.text_size, appearance.set_text_size)
        text, is_reduced = gettext("Reduce motion"), appearance.reduced_motion
        actions.add_actions(
            ActionSpec("reduce_motion", text, "appearance", appearance.set_reduced_motion, checked=is_reduced),
            ActionSpec("quit", gettext("Quit"), "quit", self.close, (QKeySequence.StandardKey.Quit,)),
        )
        add_orbit_actions(self.session, actions)

    def _create_features(self) -> None:
        session, actions, banner, appearance = self.session, self.action_registry, self.banner, self.appearance
        services = (session, actions, banner, appearance)
        self.file_menu_controller = files = FileMenuController(self, *services, self._capture_document)
        self.about_to_close.connect(files.autosave_controller.release_store)

        self.presentation_controller = PresentationController(self, session, actions, self.canvas_area)
        self.top_bar.add_button(pgettext("command", "Present"), actions["present"], "presentation")

        self.points_panel = PointsTablePanel(*services, self.canvas_area.canvas)
        self.tool_bar.add_button(actions["table"])

        self.export_controller = ExportController(
            self,
            *services,
            files.document_registry,
            self._capture_document,
            lambda: self.lesson_launcher.current_lesson,
        )
        self.export_controller.dialog_opened.connect(self.playback.pause_playback)
        self.top_bar.add_button(pgettext("command", "Export"), actions["export"], "export-variant")

        self.methods_controller = MethodsController(self, session, actions, appearance, self.playback)
        self.top_bar.picker_requested.connect(self.methods_controller.show_picker)

        self.embedding_controller = EmbeddingController(session, self.playback, actions, banner)

        self.evaluation_controller = EvaluationController(session, actions, self.canvas_area.panes)

        self.practice_controller = PracticeController(*services, self.playback, self.create_question_controller())
        self.top_bar.add_button(pgettext("command", "Practice"), actions["practice"], "head-question-outline")

        self.lesson_launcher = LessonLauncher(self, *services, files.open_controller, self._create_lesson_controller)
        self.practice_controller.about_to_start.connect(self.lesson_launcher.close_lesson)
        self.top_bar.add_button(gettext("Lessons"), actions["lessons"], "school-outline")

        self.exercise_bar = ExerciseBar(*services)
        self.canvas_area.content_layout.insertWidget(1, self.exercise_bar)

        add_help_actions(self, actions, appearance)

    def _create_lesson_controller(self) -> LessonController:
        questions, inspector = self.create_question_controller(), self.side_panel.inspector
        panel = LessonPanel(self.appearance, questions.card)
        self.content.add_lesson_panel(panel)
        return LessonController(self.session, panel, questions, self.canvas_area, inspector, self.tool_manager)

    def _capture_document(self) -> Document:
        return replace(self.session.document, camera=self.canvas_area.camera)

    def _should_override_shortcut(self, event: QKeyEvent) -> bool:
        """A focused table receives unmodified keys, and a focused button Space. Line edits override by themselves."""
        focus_widget, is_function_key = self.focusWidget(), Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F12
        if isinstance(focus_widget, QAbstractButton):
            return event.key() == Qt.Key.Key_Space
        is_unmodified = not (event.modifiers() & SHORTCUT_MODIFIERS or is_function_key)
        return isinstance(focus_widget, QAbstractItemView) and is_unmodified
