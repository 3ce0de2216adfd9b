"""The New exercise action, and the bar that shows and edits the exercise number."""

import secrets

from PySide6.QtWidgets import QFrame, QLineEdit

from visualizer.core.errors import InputError
from visualizer.core.messages import gettext
from visualizer.document.exercises import EXERCISE, ExerciseDataset, generate_exercise
from visualizer.document.modes import get_modes
from visualizer.gui.actions import ActionRegistry, ActionSpec
from visualizer.gui.appearance import Appearance
from visualizer.gui.session import Session
from visualizer.gui.widgets.basic import (
    SPACING,
    format_tooltip,
    make_action_button,
    make_button,
    make_hbox,
    make_label,
    set_accessible_name,
)
from visualizer.gui.widgets.notification_banner import NotificationBanner

RANDOM_EXERCISE_NUMBERS = range(1, 10_000)
"""At most four digits, so that a number is easy to read out to a class."""


class ExerciseBar(QFrame):
    """Visible while the current points are an unedited exercise."""

    def __init__(
        self, session: Session, actions: ActionRegistry, banner: NotificationBanner, appearance: Appearance
    ) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName(gettext("Exercise"))
        self._session, self._banner = session, banner
        self._current_exercise: ExerciseDataset | None = None
        self._title_label = make_label()
        self._number_field = field = set_accessible_name(EXERCISE.label, QLineEdit())
        field.setToolTip(format_tooltip(EXERCISE.help))
        field.returnPressed.connect(self._on_number_entered)
        appearance.watch_theme(field, lambda _: field.setFixedWidth(appearance.scale_pixels(96)))
        label = gettext("New exercise")
        actions.add_actions(ActionSpec("new_exercise", label, "practice", self.open_random_exercise, ("Ctrl+Shift+N",)))
        new_button = make_button(label, self.open_random_exercise, "flat")
        worksheet_button = make_action_button(gettext("Worksheet…"), actions["worksheet"])
        widgets = (self._title_label, field, None, new_button, worksheet_button)
        self.setLayout(make_hbox(*widgets, spacing=SPACING, margin=(14, 4, 8, 4)))
        session.state_changed.connect(self._sync_with_session)

    def open_random_exercise(self) -> None:
        current_number = self._current_exercise and self._current_exercise.number
        number = secrets.choice([number for number in RANDOM_EXERCISE_NUMBERS if number != current_number])
        self._open_exercise(self._session.workspace.mode, number)

    def _on_number_entered(self) -> None:
        """The number refers to the algorithm that the bar names, which may differ from the current mode."""
        if self._current_exercise:
            self._open_exercise(self._current_exercise.setter, self._number_field.text())

    def _open_exercise(self, mode: str, number: object) -> None:
        try:
            exercise = generate_exercise(get_modes()[mode], number)
        except InputError as error:
            self._banner.show_error(error.diagnostic.message)
            self._number_field.setText(EXERCISE.format_value(self._current_exercise and self._current_exercise.number))
        else:
            self._session.open_points(exercise.load_points(), exercise)

    def _sync_with_session(self) -> None:
        """Edited points no longer match the exercise number."""
        workspace = self._session.workspace
        dataset = None if workspace.has_edited_points else workspace.dataset
        exercise = dataset if isinstance(dataset, ExerciseDataset) else None
        if exercise and exercise is not self._current_exercise:
            self._title_label.setText(gettext("{algorithm} exercise", algorithm=get_modes()[exercise.setter].title))
            self._number_field.setText(EXERCISE.format_value(exercise.number))
        self._current_exercise = exercise
        self.setVisible(exercise is not None)
