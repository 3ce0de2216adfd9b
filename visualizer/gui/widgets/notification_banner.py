"""The banner that shows errors, notices with their actions, and the progress of long tasks."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QProgressBar, QWidget

from visualizer.core.messages import Text, gettext
from visualizer.gui.widgets.basic import (
    SPACING,
    delete_widgets,
    make_button,
    make_card,
    make_hbox,
    make_label,
    make_vbox,
)
from visualizer.gui.widgets.eliding_label import ElidingLabel
from visualizer.gui.widgets.worker_progress_bar import PROGRESS_RESOLUTION
from visualizer.gui.worker import Worker

MAX_VISIBLE_NOTIFICATIONS = 2
"""With more rows than this, deferrable notifications are hidden, to leave a small window enough canvas."""

type NotificationAction = tuple[str, Callable[[], object]]
"""The label of a button, and its callback. Clicking the button also removes the notification."""


@dataclass(frozen=True)
class Notification:
    text: str
    actions: Sequence[NotificationAction] = ()
    is_error: bool = False
    on_dismissed: Callable[[], object] | None = None
    """Called when the user clicks Dismiss."""
    is_deferrable: bool = False
    """Hidden during a presentation, and while there are more than `MAX_VISIBLE_NOTIFICATIONS` rows."""


class NotificationBanner(QWidget):
    """Holds at most one notification for each topic. It is hidden while it has none."""

    ERROR_TOPIC = "problem"

    def __init__(self, progress_layout: QBoxLayout | None = None) -> None:
        """Progress rows go to `progress_layout`, if given, so that they do not move the canvas during a drag."""
        super().__init__()
        self._layout = make_vbox()
        self.setLayout(self._layout)
        self._progress_layout = self._layout if progress_layout is None else progress_layout
        self._rows: dict[Hashable, QFrame] = {}
        self.notifications: dict[Hashable, Notification] = {}
        self._is_deferring = False
        self.hide()

    def show_error(self, text: Text, *actions: NotificationAction, topic: str = ERROR_TOPIC) -> None:
        """Show an error. With the default `topic`, it lasts until the next change."""
        self.show_notification(topic, Notification(str(text), actions, is_error=True))

    def clear_error(self) -> None:
        self.remove_notification(self.ERROR_TOPIC)

    def show_notification(self, topic: str, notification: Notification) -> None:
        def run_action(callback: Callable[[], object] | None) -> None:
            self.remove_notification(topic)
            if callback:
                callback()

        label = ElidingLabel(notification.text)
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        details_button = make_button(gettext("Details"), None, "flat", checkable=True, visible=False)
        details_button.toggled.connect(label.set_expanded)
        label.overflow_changed.connect(details_button.setVisible)
        buttons = [make_button(text, partial(run_action, callback)) for text, callback in notification.actions]
        dismiss_button = make_button(gettext("Dismiss"), partial(run_action, notification.on_dismissed), "flat")
        self._add_row(self._layout, topic, notification, label, details_button, *buttons, dismiss_button)

    def set_deferring(self, deferring: bool) -> None:
        self._is_deferring = deferring
        self._update_visibility()

    def remove_notification(self, topic: Hashable) -> None:
        if topic in self._rows:
            del self.notifications[topic]
            delete_widgets([self._rows.pop(topic)])
            self._update_visibility()

    def watch_worker(self, worker: Worker, text: Text, on_cancel: Callable[[], object] | None = None) -> None:
        """Show `text`, a progress bar and a Cancel button while `worker` reports progress, and show its errors."""

        def show_progress(fraction: float) -> None:
            if worker not in self._rows:
                bar = QProgressBar(maximum=PROGRESS_RESOLUTION, textVisible=False)
                bar.setAccessibleName(str(text))
                bar.setMinimumWidth(1)  # in a narrow row, the bar shrinks before the label does
                cancel_button = make_button(gettext("Cancel"), on_cancel or worker.cancel_task)
                self._add_row(
                    self._progress_layout, worker, Notification(str(text)), make_label(text), bar, cancel_button
                )
            for bar in self._rows[worker].findChildren(QProgressBar):
                bar.setValue(round(PROGRESS_RESOLUTION * fraction))

        worker.progress_changed.connect(show_progress)
        worker.finished.connect(lambda: self.remove_notification(worker))
        worker.failed.connect(self.show_error)

    def _add_row(self, layout: QBoxLayout, topic: Hashable, notification: Notification, *widgets: QWidget) -> None:
        self.remove_notification(topic)
        row = make_card(make_hbox(*widgets, spacing=SPACING, margin=(14, 6, 8, 6), stretch=widgets[0]), "banner")
        row.setAccessibleName(notification.text)
        row.setProperty("problem", notification.is_error)
        self._rows[topic], self.notifications[topic] = row, notification
        layout.addWidget(row)
        self._update_visibility()

    def _update_visibility(self) -> None:
        own_rows = [row for row in self._rows.values() if self.isAncestorOf(row)]
        should_defer = self._is_deferring or len(own_rows) > MAX_VISIBLE_NOTIFICATIONS
        for topic, row in self._rows.items():
            row.setHidden(should_defer and self.notifications[topic].is_deferrable)
        self.setVisible(not all(row.isHidden() for row in own_rows))
