"""Helpers that drive file dialogs, menus, the clipboard and drag and drop."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit

from tests.gui.simulated_user import LEFT_BUTTON

SAMPLE_CSV = "x,y\n1,2\n3,4\n5,7\n"
SAMPLE_ROWS = [[1, 2], [3, 4], [5, 7]]


def write_text_file(directory, name, text=SAMPLE_CSV):
    path = directory / name
    path.write_text(text, encoding="utf-8")
    return path


def find_open_dialog(user):
    return next((dialog for dialog in user.window.findChildren(QDialog) if dialog.isVisible()), None)


def submit_file_dialog(user, path):
    dialog = find_open_dialog(user)
    assert isinstance(dialog, QFileDialog)
    field = dialog.findChild(QLineEdit, "fileNameEdit")
    field.setText(str(path))
    QTest.keyClick(field, Qt.Key.Key_Return)
    restore_window_focus(user)


def restore_window_focus(user):
    user.wait_until_idle()
    if not find_open_dialog(user):
        with user.qtbot.waitActive(user.window):
            user.window.activateWindow()
        user.wait_until_idle()


def click_dialog_button(user, name):
    user.click_widget(name)
    restore_window_focus(user)


def open_file(user, path):
    user.press_keys("Ctrl+O")
    submit_file_dialog(user, path)


def save_as(user, path):
    user.press_keys("Ctrl+Shift+S")
    submit_file_dialog(user, path)


def paste_text(user, text):
    QApplication.clipboard().setText(text)
    user.press_keys("Ctrl+V")


def make_file_mime_data(*paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    return data


def drop_mime_data(user, data, target_widget):
    """Send the events to the native window, which selects the target widget of a real drop."""
    position = target_widget.mapTo(user.window, QPointF(5, 5))
    event_arguments = (
        Qt.DropAction.CopyAction | Qt.DropAction.MoveAction,
        data,
        LEFT_BUTTON,
        Qt.KeyboardModifier.NoModifier,
    )
    for event in (QDragEnterEvent(position, *event_arguments), QDropEvent(position, *event_arguments)):
        QApplication.sendEvent(user.window.windowHandle(), event)
    user.wait_until_idle()


def get_submenu_actions(user, title):
    """Return the actions of the File menu's submenu `title`, by their text."""
    menu = next(action for action in user.window.action_registry.menus["file"].actions() if action.text() == title)
    menu.menu().aboutToShow.emit()
    return {action.text(): action for action in menu.menu().actions() if action.text()}


def draw_points(user, *positions):
    user.press_keys("Ctrl+N")
    user.click_at(*positions)
    return user.points.values.tolist()
