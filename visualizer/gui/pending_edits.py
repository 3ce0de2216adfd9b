"""Text that was typed into a parameter field or a table cell, but not yet committed.

Qt commits it on focus loss. A state change that moves the focus or hides the field would then be re-entered
by a second state change. So commands commit it before they run, and a field never commits inside another
state change.
"""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QLineEdit, QWidget


class ParameterField(QLineEdit):
    """Emits `committed` on Enter, or when it loses the focus with modified text."""

    committed = Signal()
    discarded = Signal()
    """The field was hidden with modified text, so its parameter may no longer apply."""

    def __init__(self) -> None:
        super().__init__()
        self.returnPressed.connect(self.commit_text)

    def commit_text(self) -> None:
        if self.isModified():
            self.setModified(False)
            (self.committed if self.isVisible() else self.discarded).emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() == Qt.FocusReason.OtherFocusReason:  # `setFocus`: its caller must return first
            QTimer.singleShot(0, self, self.commit_text)
        elif event.reason() != Qt.FocusReason.PopupFocusReason:  # the focus returns when a popup closes
            self.commit_text()


def commit_pending_edit(window: QWidget) -> None:
    """Commit the parameter field or the cell editor that has the focus in `window`, if any."""
    editor = window.focusWidget()
    if isinstance(editor, ParameterField):
        editor.commit_text()
    elif (
        isinstance(editor, QLineEdit)
        and (viewport := editor.parentWidget())
        and isinstance(view := viewport.parentWidget(), QAbstractItemView)
    ):
        view.commitData(editor)
        view.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)
