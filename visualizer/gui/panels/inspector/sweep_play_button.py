"""The button that applies a sweep's parameter changes in sequence."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QPushButton

from visualizer.core.messages import gettext, pgettext
from visualizer.gui.appearance import Appearance
from visualizer.gui.session import Session
from visualizer.model.parameters import ParameterChange

CHANGE_INTERVAL_MS = 350


class SweepPlayButton(QPushButton):
    """The sequence is one undo entry. Any change by the user stops it."""

    def __init__(self, session: Session, appearance: Appearance) -> None:
        super().__init__()
        self._session, self._appearance = session, appearance
        self._changes: tuple[ParameterChange, ...] = ()
        self._remaining_changes: list[ParameterChange] = []
        self._gesture = object()
        self._is_applying = False
        self._timer = QTimer(self, interval=CHANGE_INTERVAL_MS)
        self._timer.timeout.connect(self._apply_next_change)
        self.setStyleSheet("padding: 2px 8px")
        self.clicked.connect(self._toggle_playback)
        session.about_to_change.connect(self._stop_on_user_change)
        appearance.watch_theme(self, lambda _: self._update_text_and_icon())

    def set_changes(self, changes: tuple[ParameterChange, ...]) -> None:
        self._changes = changes
        self.setVisible(bool(changes))

    def stop_playback(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self._update_text_and_icon()

    def hideEvent(self, event: QHideEvent) -> None:
        self.stop_playback()

    def _toggle_playback(self) -> None:
        if self._timer.isActive():
            self.stop_playback()
            return
        self._remaining_changes, self._gesture = list(self._changes), object()
        self._timer.start()
        self._update_text_and_icon()
        self._apply_next_change()

    def _apply_next_change(self) -> None:
        if self._session.is_up_to_date:  # wait for a slow run, so that every change is displayed
            self._is_applying = True
            self._session.apply_change(self._remaining_changes.pop(0), gesture=self._gesture)
            self._is_applying = False
        if not self._remaining_changes:
            self.stop_playback()

    def _stop_on_user_change(self) -> None:
        if not self._is_applying:
            self.stop_playback()

    def _update_text_and_icon(self) -> None:
        is_playing = self._timer.isActive()
        self.setText(pgettext("button", "Stop") if is_playing else pgettext("button", "Play"))
        self.setAccessibleName(gettext("Stop the sweep") if is_playing else gettext("Play the sweep"))
        self.setIcon(self._appearance.make_icon("stop" if is_playing else "play"))
