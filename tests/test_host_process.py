"""Using the package leaves the calling process running, with its settings. Each test has its own process."""

import os
import subprocess
import sys

import pytest

PRELUDE = """
import gc, locale, signal, sys, threading

def get_state():
    return dict(
        collector=(gc.isenabled(), gc.get_freeze_count() > 0, gc.get_threshold()),
        switch_interval=sys.getswitchinterval(),
        signals=[signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
        hooks=(sys.excepthook, sys.unraisablehook, threading.excepthook),
        finders=[finder for finder in sys.meta_path if finder.__module__.startswith("visualizer")],
        locale=locale.setlocale(locale.LC_ALL),
    )

def assert_state(expected):
    assert get_state() == expected, (get_state(), expected)
"""

WINDOW_PRELUDE = """
import visualizer
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from visualizer.gui.main_window import MainWindow

def get_windows():
    return [widget for widget in QApplication.topLevelWidgets() if isinstance(widget, MainWindow)]

def close_after_opening(window, *arguments, finish_startup=MainWindow.finish_startup):
    finish_startup(window, *arguments)
    assert not gc.isenabled()
    QTimer.singleShot(0, window.close)
"""

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Windows and macOS always have a display.")
DISPLAY_VARIABLES = {"DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "QT_QPA_PLATFORM"}


def run_python(*arguments, environment=None):
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


def assert_runs(code, environment=None):
    """An exception in a Qt slot is only printed, so standard error is checked too."""
    result = run_python("-c", f"{PRELUDE}{code}\nprint('finished')", environment=environment)
    assert (result.returncode, result.stdout.split()[-1:]) == (0, ["finished"]), result.stderr
    assert "Traceback" not in result.stderr, result.stderr


def get_headless_environment(**variables):
    return {name: value for name, value in os.environ.items() if name not in DISPLAY_VARIABLES} | variables


def test_importing_tracing_and_the_command_line_change_no_setting():
    assert_runs("""
import importlib, pkgutil
expected = get_state()
import visualizer
for algorithm in ("dbscan", "kmeans", "pca"):
    visualizer.trace([[0, 0], [1, 1], [5, 4], [6, 7]], algorithm).summary()
for module in pkgutil.walk_packages(visualizer.__path__, "visualizer."):
    importlib.import_module(module.name)
assert_state(expected)
for set_collector in (gc.enable, gc.disable):
    set_collector()
    expected = get_state()
    for arguments in (["--version"], ["--json"], ["--eps", "0"]):
        visualizer.cli.main.main(arguments)
        assert_state(expected)
""")


@pytest.mark.parametrize(
    "host_setup",
    ["", "gc.disable(); gc.freeze(); sys.setswitchinterval(0.0000195); signal.signal(signal.SIGINT, print)"],
    ids=["defaults", "customized"],
)
def test_show_restores_the_settings_each_time_and_after_an_exception(host_setup):
    assert_runs(f"""{WINDOW_PRELUDE}
{host_setup}
expected, frozen_count = get_state(), gc.get_freeze_count()
MainWindow.finish_startup = close_after_opening
for _ in range(2):
    visualizer.show()
    assert_state(expected)
    assert not any(type(value) is MainWindow for value in gc.get_objects())
MainWindow.finish_startup = lambda *arguments: 1 / 0
try:
    visualizer.show()
except ZeroDivisionError:
    assert_state(expected)
else:
    raise AssertionError("show did not raise")
assert not get_windows()
assert gc.get_freeze_count() <= frozen_count
""")


def test_in_a_host_event_loop_the_settings_are_restored_when_the_last_window_closes():
    assert_runs(f"""{WINDOW_PRELUDE}
app = QApplication([])
expected = get_state()
collecting_threads, collector_states = set(), []

def open_windows():
    visualizer.show()
    visualizer.show()
    gc.callbacks.append(lambda *_: collecting_threads.add(threading.current_thread()))
    thread = threading.Thread(target=lambda: garbage.extend([] for _ in range(100_000)))
    thread.start()
    thread.join()
    get_windows()[0].close()
    timer.start(50)

def close_last_window_after_a_collection():
    if collecting_threads and len(get_windows()) == 1:
        timer.stop()
        collector_states.append(gc.isenabled())
        get_windows()[0].close()

garbage, timer = [], QTimer()
timer.timeout.connect(close_last_window_after_a_collection)
QTimer.singleShot(0, open_windows)
app.exec()
assert (collecting_threads, collector_states) == ({{threading.main_thread()}}, [False])
assert_state(expected)
""")


@linux_only
@pytest.mark.parametrize(
    "variables",
    [{}, {"DISPLAY": "no-such-display"}, {"QT_QPA_PLATFORM": "no-such-plugin"}],
    ids=["no display", "invalid display", "missing plugin"],
)
def test_show_raises_without_a_display_and_works_once_there_is_one(variables):
    code = f"""{WINDOW_PRELUDE}
import os
expected = get_state()
for _ in range(2):
    try:
        visualizer.show()
    except visualizer.DisplayError as error:
        assert "no display" in str(error) and "Qt says: " in str(error), error
    else:
        raise AssertionError("show did not raise")
    assert_state(expected)
os.environ["QT_QPA_PLATFORM"] = "offscreen"
MainWindow.finish_startup = close_after_opening
visualizer.show()
"""
    assert_runs(code, get_headless_environment(**variables))


@linux_only
@pytest.mark.parametrize("module", ["main", "gui_entry_point"])
def test_both_commands_exit_with_status_2_without_a_display(module):
    code = f"from visualizer.cli.{module} import main; raise SystemExit(main())"
    result = run_python("-c", code, environment=get_headless_environment())
    assert result.returncode == 2
    assert result.stderr.startswith("The window cannot open, because Qt found no display")


def test_k_can_change_while_the_first_long_table_is_importing_pandas(tmp_path):
    table = tmp_path / "long.csv"
    table.write_text("x,y\n" + "".join(f"{index % 977},{index % 313}\n" for index in range(200_000)))
    assert_runs(f"""
import time
from pathlib import Path
from PySide6.QtTest import QTest
from PySide6.QtCore import Qt
from tests.gui.simulated_user import User
from visualizer.document.loading import LoadRequest
from visualizer.gui.app import create_app
from visualizer.gui.worker import Worker
from visualizer.gui.main_window import MainWindow
from visualizer.session.workspace import Workspace

importing_pandas, k_changed = threading.Event(), threading.Event()

def delay_pandas_import(event, arguments):
    if event == "import" and "pandas" in sys.modules and not importing_pandas.is_set():
        importing_pandas.set()
        k_changed.wait(30)
        time.sleep(0.5)

def wait_for_workers():
    app.processEvents()
    while any(worker.is_busy for worker in window.findChildren(Worker)):
        app.processEvents()
        time.sleep(0.01)

app = create_app()
request = LoadRequest.from_options(dict(algorithm="kmeans", dataset="blobs", start="k-means++"))
window = MainWindow(Workspace.from_load_result(request.load_document()))
window.show()
wait_for_workers()
sys.addaudithook(delay_pandas_import)
window.file_menu_controller.open_controller.open_file(Path({str(table)!r}))
assert importing_pandas.wait(30)
field = User(None, window).find_widget("k")
field.selectAll()
QTest.keyClicks(field, "5")
QTest.keyClick(field, Qt.Key.Key_Return)
k_changed.set()
wait_for_workers()
assert len(window.session.document.points) == 200_000
assert type(sys.modules["pandas"]) is type(sys)
window.close()
""")
