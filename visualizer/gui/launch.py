"""Opens the window for the command line or for Python, and runs it until it closes."""

import atexit
import locale
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from visualizer.document.loading import LoadResult
from visualizer.gui.app import ensure_application
from visualizer.gui.interpreter import configure_interpreter
from visualizer.gui.main_window import MainWindow
from visualizer.session.workspace import Workspace
from visualizer.teaching.lessons.lesson import Lesson


def launch_window(
    load_result: LoadResult, present: bool = False, practice: bool = False, lesson: Lesson | None = None
) -> None:
    """Open a window. Block until it closes, unless the caller runs a Qt event loop of its own.

    Every process-wide setting that this changes is restored when the window closes, or on an exception.
    """

    def open_window(cleanup: ExitStack) -> MainWindow:
        window = MainWindow(Workspace.from_load_result(load_result))
        cleanup.callback(_destroy_window, window)
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        window.show()
        window.finish_startup(load_result, present, practice, lesson)
        return window

    with ExitStack() as cleanup:
        if QApplication.instance() is None:  # starting Qt sets the C locale from the environment
            cleanup.callback(locale.setlocale, locale.LC_ALL, locale.setlocale(locale.LC_ALL))
        app = ensure_application()
        is_blocking = not (app.thread().loopLevel() or _is_ipython_qt_loop_active())
        cleanup.enter_context(configure_interpreter(may_freeze=is_blocking))
        # No variable holds the window, so that it is garbage by the time the collector is restored.
        if is_blocking:
            _run_event_loop(open_window(cleanup))
        else:
            _call_after_close(open_window(cleanup), cleanup.pop_all().close)


def _run_event_loop(window: MainWindow) -> None:
    loop = QEventLoop()
    window.destroyed.connect(loop.quit)
    with ExitStack() as hooks:
        hooks.callback(setattr, sys, "excepthook", sys.excepthook)
        sys.excepthook = window.report_error
        previous_handler = signal.getsignal(signal.SIGINT)  # None if set from C, and then not restorable
        if previous_handler is not None and threading.current_thread() is threading.main_thread():
            hooks.callback(signal.signal, signal.SIGINT, previous_handler)
            signal.signal(signal.SIGINT, lambda *_: window.close())
        loop.exec()


def _call_after_close(window: MainWindow, callback: Callable[[], None]) -> None:
    """Call `callback` once `window` has been deleted, or at exit if Python ends first."""
    # `window.destroyed` is emitted before the window's children are deleted. Deferred deletions run in
    # order, so this object's signal comes after them, even if the event loop ends with the last window.
    marker = QObject(QApplication.instance())
    window.about_to_close.connect(window.deleteLater)
    window.about_to_close.connect(marker.deleteLater)
    marker.destroyed.connect(lambda: atexit.unregister(callback))
    marker.destroyed.connect(lambda: callback())  # without the signal's argument
    atexit.register(callback)


def _destroy_window(window: MainWindow) -> None:
    """Delete `window` if it still exists. Closing it keeps unsaved points and stops the workers."""
    if isValid(window):
        window.close()
        window.deleteLater()
        QApplication.sendPostedEvents(window, QEvent.Type.DeferredDelete)


def _is_ipython_qt_loop_active() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return str(getattr(shell, "active_eventloop", "")).startswith("qt")
