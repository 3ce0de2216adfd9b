"""Opens the method picker and the gallery, and computes their previews in the background."""

from functools import cached_property, partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from visualizer.core.messages import gettext
from visualizer.document.modes import get_modes
from visualizer.gui.actions import ActionRegistry, ActionSpec
from visualizer.gui.appearance import Appearance
from visualizer.gui.controllers.playback import PlaybackController
from visualizer.gui.session import Session
from visualizer.gui.worker import Worker
lazy from visualizer.document.previews import iter_clustering_previews, iter_default_previews, list_clustering_modes
lazy from visualizer.gui.dialogs.gallery import GalleryDialog
lazy from visualizer.gui.dialogs.method_picker import MethodPickerDialog


class MethodsController(QObject):
    def __init__(
        self,
        window: QWidget,
        session: Session,
        actions: ActionRegistry,
        appearance: Appearance,
        playback: PlaybackController,
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._actions = window, session, actions
        self._appearance, self._playback = appearance, playback
        self._picker_worker, self._gallery_worker = Worker(self), Worker(self)
        self._last_picked_mode = ""
        actions.add_actions(ActionSpec("gallery", gettext("Gallery…"), "tabs", self.show_gallery, ("Ctrl+5",)))

    @cached_property
    def picker(self) -> MethodPickerDialog:
        """It is created on first use and then kept, with its thumbnails."""
        picker = MethodPickerDialog(self._window, self._appearance, self._actions["gallery"])
        picker.mode_selected.connect(self._open_picked_mode)
        picker.finished.connect(self._picker_worker.cancel_task)
        return picker

    def show_picker(self) -> None:
        self._playback.pause_playback()
        picker, mode = self.picker, self._session.workspace.mode
        picker.open_at_mode(mode if mode in picker.tiles else self._last_picked_mode)
        modes = [get_modes()[name] for name, tile in picker.tiles.items() if tile.thumbnail_view.preview is None]
        self._picker_worker.stream_task(partial(iter_default_previews, modes), picker.show_preview)

    def show_gallery(self) -> None:
        self._playback.pause_playback()
        workspace, worker = self._session.workspace.propagate_points(), self._gallery_worker
        document = workspace.document
        modes = list_clustering_modes(document)
        runs = [workspace.get_document(mode.name).runs[0] for mode in modes]
        dialog = GalleryDialog(self._window, self._appearance, modes, document.points, worker)
        dialog.mode_selected.connect(self._session.open_result)
        dialog.open()
        dialog.focus_tile(workspace.mode)
        task = partial(iter_clustering_previews, runs, self._session.timeline, document)
        worker.stream_task(task, dialog.show_preview)

    def _open_picked_mode(self, mode: str) -> None:
        self._last_picked_mode = mode
        self._session.set_mode(mode)
