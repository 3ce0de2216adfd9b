"""A thin progress bar that is visible while a worker reports progress."""

from PySide6.QtWidgets import QProgressBar

from visualizer.gui.worker import Worker

PROGRESS_RESOLUTION = 1000


class WorkerProgressBar(QProgressBar):
    """Retains its size while hidden, so that showing it does not change the layout."""

    def __init__(self, name: str, worker: Worker) -> None:
        super().__init__(maximum=PROGRESS_RESOLUTION, textVisible=False)
        self.setAccessibleName(name)
        self.setStyleSheet("max-height: 3px; border-radius: 1px")
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.hide()
        worker.progress_changed.connect(self.show_progress)
        worker.finished.connect(self.hide)

    def show_progress(self, fraction: float) -> None:
        self.setValue(round(PROGRESS_RESOLUTION * fraction))
        self.show()
