import pytest

from tests.gui.simulated_user import User
from visualizer.document.loading import LoadRequest
from visualizer.gui.app import create_app
from visualizer.gui.main_window import MainWindow
from visualizer.session.workspace import Workspace


@pytest.fixture
def start(qtbot):
    """A function that opens a window from command-line options. Animation is off unless `motion` is true."""
    create_app()

    def open_window(algorithm=None, motion=False, size=(1440, 860), **options):
        load_result = LoadRequest.from_options({"algorithm": algorithm, **options}).load_document()
        window = MainWindow(Workspace.from_load_result(load_result))
        qtbot.addWidget(window)
        window.appearance.reduced_motion = not motion
        window.resize(*size)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        window.finish_startup(load_result)
        user = User(qtbot, window)
        user.wait_until_idle()
        return user

    return open_window


@pytest.fixture
def user(start):
    return start()
