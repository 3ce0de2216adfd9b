"""Opens lessons from the Lessons button, the Learn menu and lesson files, and records their completion."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from visualizer.core.messages import gettext
from visualizer.gui import recent_files
from visualizer.gui.actions import ActionRegistry, ActionSpec
from visualizer.gui.appearance import Appearance
from visualizer.gui.controllers.file_open import OpenController
from visualizer.gui.preferences import open_settings
from visualizer.gui.session import Session
from visualizer.gui.widgets.notification_banner import NotificationBanner
from visualizer.gui.worker import Worker
from visualizer.teaching.lessons.catalog import LESSON_SUFFIX, LessonEntry, list_bundled_lessons
from visualizer.teaching.lessons.lesson import Lesson
from visualizer.teaching.lessons.reader import read_lesson
lazy from visualizer.gui.controllers.lesson import LessonController
lazy from visualizer.gui.dialogs.lesson_list import LessonListDialog


class LessonLauncher(QObject):
    """Calls `create_controller` when the first lesson opens, which keeps its widgets out of the startup time."""

    def __init__(
        self,
        window: QWidget,
        session: Session,
        actions: ActionRegistry,
        banner: NotificationBanner,
        appearance: Appearance,
        open_controller: OpenController,
        create_controller: Callable[[], LessonController],
    ) -> None:
        super().__init__(session)
        self._session, self._actions, self._open_controller = session, actions, open_controller
        self._window, self._appearance, self._create_controller = window, appearance, create_controller
        self._next_entry: LessonEntry | None = None
        self._worker = Worker(self)
        banner.watch_worker(self._worker, gettext("Preparing the lesson…"))
        session.about_to_open.connect(self._worker.cancel_task)
        open_controller.register_file_type(LESSON_SUFFIX, read_lesson, lambda _, lesson: self.start_lesson(lesson))
        for name, text, callback, key in (
            ("lessons", gettext("Lessons…"), self.show_lesson_list, "Ctrl+L"),
            ("next_page", gettext("Next page"), lambda: self.lesson_controller.go_to_next_page(), "Ctrl+Right"),
            ("previous_page", gettext("Previous page"), self._go_to_previous_page, "Ctrl+Left"),
            ("close_lesson", gettext("Close the lesson"), self.close_lesson, "Ctrl+W"),
        ):
            actions.add_actions(ActionSpec(name, text, "lessons", callback, (key,)))

    @cached_property
    def lesson_controller(self) -> LessonController:
        controller = self._create_controller()
        controller.page_changed.connect(self._on_page_changed)
        panel = controller.panel
        panel.next_lesson_button.clicked.connect(self._open_next_lesson)
        panel.next_button.setToolTip(self._actions["next_page"].toolTip())
        panel.back_button.setToolTip(self._actions["previous_page"].toolTip())
        panel.close_button.setToolTip(self._actions["close_lesson"].toolTip())
        return controller

    @property
    def current_lesson(self) -> Lesson | None:
        return self.lesson_controller.lesson if self._session.ui_state.lesson else None

    def show_lesson_list(self) -> None:
        entries, settings = list_bundled_lessons(), open_settings()
        completed_names = {entry.name for entry in entries if settings.contains(_get_completion_key(entry))}
        dialog = LessonListDialog(self._window, self._appearance, completed_names)
        dialog.lesson_selected.connect(self.open_lesson)
        dialog.file_open_requested.connect(self._open_controller.show_open_dialog)
        dialog.open()

    def open_lesson(self, path: Path) -> None:
        self._worker.run_task(partial(read_lesson, path), self.start_lesson)

    def start_lesson(self, lesson: Lesson) -> None:
        if all(lesson.path != entry.path for entry in list_bundled_lessons()):
            recent_files.add_path(lesson.path)
        self.lesson_controller.start_lesson(lesson)

    def close_lesson(self) -> None:
        if self._session.ui_state.lesson:
            self.lesson_controller.close_lesson()

    def _go_to_previous_page(self) -> None:
        self.lesson_controller.go_to_previous_page()

    def _open_next_lesson(self) -> None:
        if self._next_entry:
            self.open_lesson(self._next_entry.path)

    def _on_page_changed(self) -> None:
        """On the last page of a bundled lesson, record its completion and offer the next one."""
        controller, entries = self.lesson_controller, iter(list_bundled_lessons())
        lesson, self._next_entry = controller.lesson, None
        if lesson and controller.page is lesson.pages[-1]:
            for entry in entries:
                if entry.path == lesson.path:
                    open_settings().setValue(_get_completion_key(entry), "true")
                    self._next_entry = next(entries, None)
        controller.panel.next_lesson_button.setVisible(self._next_entry is not None)


def _get_completion_key(entry: LessonEntry) -> str:
    return f"lessons_read/{entry.name}"
