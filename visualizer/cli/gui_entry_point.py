"""The `cluster-steps-gui` command, for a shortcut or a double click: on Windows it opens no console.

There it has no standard streams either, so errors are shown in a message box.
"""

import gc
import io
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout

lazy from PySide6.QtCore import Qt
lazy from PySide6.QtWidgets import QMessageBox

from visualizer.cli import main as command_line
from visualizer.core.errors import DisplayError
from visualizer.core.messages import Message, Text, gettext
lazy from visualizer.gui.app import create_app
lazy from visualizer.gui.preferences import APP_NAME

NO_CONSOLE_MESSAGE = Message("This command has no console. Run cluster-steps in a terminal with the same options.")


def main() -> int:
    gc.disable()  # the imports make no garbage, and `create_app` collects from a timer afterwards
    try:
        create_app()  # before an export creates an offscreen one
    except DisplayError as error:
        print(error, file=sys.stderr)
        return command_line.EXIT_BAD_INPUT
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())
    stdout, stderr = io.StringIO(), io.StringIO()
    try:
        with redirect_stdout(sys.stdout or stdout), redirect_stderr(stderr):
            status = command_line.main()
    except SystemExit:  # raised by --help
        status = 0
    except Exception:
        _show_message_box(gettext("An internal error occurred in {app}.", app=APP_NAME), details=traceback.format_exc())
        return 1
    if status == command_line.EXIT_BAD_INPUT:
        _show_message_box(stderr.getvalue().rpartition("\r")[2].strip())  # the text after the last progress bar
    elif stdout.tell():
        _show_message_box(NO_CONSOLE_MESSAGE)
        return command_line.EXIT_BAD_INPUT
    return status


def _show_message_box(text: Text, details: str = "") -> None:
    box = QMessageBox(QMessageBox.Icon.Warning, APP_NAME, "")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(str(text))
    box.setDetailedText(details)
    box.exec()
