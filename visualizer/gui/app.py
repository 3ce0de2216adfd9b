"""Creates and styles the Qt application."""

import atexit
import os
import sys
from contextlib import ExitStack
from importlib.resources import files

from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from visualizer.core.errors import DisplayError
from visualizer.core.messages import Message, gettext
from visualizer.gui.interpreter import configure_interpreter
from visualizer.gui.preferences import APP_NAME
from visualizer.render.theme import LIGHT

NO_DISPLAY_MESSAGE = Message(
    "The window cannot open, because Qt found no display or lacks a system library. "
    "--explain, --json, --export and visualizer.trace work without one."
)
FALLBACK_PLATFORM = "minimal"
"""Qt aborts the process if no platform plugin starts. This one always starts, and displays nothing."""


def create_app() -> QApplication:
    """Return the application, and configure the interpreter for windows until the process exits.

    This is for programs that own their process. `launch` restores the interpreter's settings instead.
    """
    is_new = QApplication.instance() is None
    app = ensure_application()
    settings = ExitStack()
    settings.enter_context(configure_interpreter(may_freeze=is_new))
    atexit.register(settings.close)
    return app


def ensure_application() -> QApplication:
    """Return the running application, as in IPython, or start one. Raises `DisplayError` if that fails."""
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = _create_qt_application()
        app.setApplicationName(APP_NAME)
    if not app.property("is_styled"):
        app.setStyle("Fusion")
        app.setFont(LIGHT.get_font(13))
        app.setWindowIcon(QIcon(str(files("visualizer.assets") / "icon.svg")))
        app.setProperty("is_styled", True)
    return app


def _create_qt_application() -> QApplication:
    messages: list[str] = []
    previous_handler = qInstallMessageHandler(lambda message_type, context, message: messages.append(message))
    try:
        program = sys.argv[0] if sys.argv else APP_NAME
        app = QApplication([program, "-platform", f"{_get_platforms()};{FALLBACK_PLATFORM}"])
    finally:
        qInstallMessageHandler(previous_handler)
    if app.platformName() == FALLBACK_PLATFORM:
        app.shutdown()  # so that a later call can start again, with a display
        details = [gettext("Qt says: {message}", message=message) for message in messages[:1]]
        raise DisplayError("\n".join([str(NO_DISPLAY_MESSAGE), *details]))
    return app


def _get_platforms() -> str:
    """Return the platform plugins that Qt would try by default, in its order, separated by semicolons."""
    if requested := os.environ.get("QT_QPA_PLATFORM"):
        return requested
    is_wayland = "WAYLAND_DISPLAY" in os.environ or os.environ.get("XDG_SESSION_TYPE") == "wayland"
    return {"win32": "windows", "darwin": "cocoa"}.get(sys.platform, "wayland;xcb" if is_wayland else "xcb")
