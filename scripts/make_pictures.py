"""Remakes the pictures in docs/pictures from the real app. Run it with the Python in .venv."""

import os
import tempfile
import time
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from visualizer.cli.main import main
from visualizer.document.loading import LoadRequest
from visualizer.gui.app import create_app
from visualizer.gui.main_window import MainWindow
from visualizer.gui.worker import Worker
from visualizer.session.workspace import Workspace

OUTPUT_DIRECTORY = Path(__file__).resolve().parent.parent / "docs" / "pictures"
IDLE_SECONDS = 0.5


def wait_until_idle(window: MainWindow) -> None:
    idle_since = time.monotonic()
    while time.monotonic() - idle_since < IDLE_SECONDS:
        QApplication.processEvents()
        time.sleep(0.01)
        if any(worker.is_busy for worker in window.findChildren(Worker)):
            idle_since = time.monotonic()


def save_screenshot(name: str, tab: str = "", present: bool = False, gallery: bool = False, **options: Any) -> None:
    window = MainWindow(Workspace.from_load_result(LoadRequest.from_options(options).load_document()))
    window.resize(1440, 860)
    window.show()
    wait_until_idle(window)
    if tab:
        window.side_panel.inspector.open_tab(tab)
    if present:
        window.presentation_controller.set_presenting(True)
    if gallery:
        window.methods_controller.show_gallery()
    wait_until_idle(window)
    (QApplication.activeModalWidget() or window).grab().save(str(OUTPUT_DIRECTORY / f"{name}.png"))
    window.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


if __name__ == "__main__":
    OUTPUT_DIRECTORY.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        screen = Path(home, "screen.json")
        screen.write_text('{"screens": [{"name": "projector", "width": 1440, "height": 860}]}', encoding="utf-8")
        os.environ |= {"QT_QPA_PLATFORM": f"offscreen:configfile={screen}", "CLUSTER_STEPS_HOME": home}
        create_app()
        save_screenshot("dbscan", dataset="two-moons", step=169)
        save_screenshot("kmeans", "working", algorithm="kmeans", dataset="eight-points", step=4)
        save_screenshot("pca", algorithm="pca", step=6)
        save_screenshot("presenting", present=True, algorithm="compare", step="end")
        save_screenshot("hierarchical", algorithm="hierarchical", step=9)
        save_screenshot("gallery", gallery=True, dataset="two-moons")
        main(["--dataset", "two-moons", "--export", str(OUTPUT_DIRECTORY / "two-moons.gif")])
