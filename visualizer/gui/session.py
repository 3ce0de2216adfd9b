"""The window's state. Only `Session` changes it or emits its signals, and widgets display it."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from visualizer.core.arrays import Ints
from visualizer.core.errors import InputError
from visualizer.core.input_kind import READ_ONLY_KINDS
from visualizer.core.messages import Message, Text
from visualizer.core.point_set import PointSet
from visualizer.data.catalog import Dataset, find_dataset
from visualizer.document.document import END_POSITION, Document
from visualizer.document.timeline import Timeline
from visualizer.gui.worker import Worker
from visualizer.model.frame import Frame, View
from visualizer.model.parameters import ParameterChange
from visualizer.model.selection import Selection
from visualizer.session.run_scheduler import RunScheduler, TimelineCache, has_same_inputs
from visualizer.session.ui_state import UiState
from visualizer.session.undo_history import UndoHistory
from visualizer.session.undo_labels import CHANGE_PARAMETERS, CLEAR_CANVAS, OPEN_GALLERY_RUN, UndoLabel, make_open_label
from visualizer.session.workspace import Workspace


class Session(QObject):
    """While a run is being computed, `timeline` and `frames` lag behind `document`, and may hold older points."""

    state_changed = Signal()
    """The points, the parameters, the mode, the view or the timeline changed."""
    frames_changed = Signal()
    ui_state_changed = Signal()
    about_to_change = Signal()
    """The user is about to change the points, the parameters or the mode."""
    about_to_open = Signal()
    """Other points are about to be opened, so a lesson or a practice must end."""
    error_occurred = Signal(str)

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace, self.history, self._ui_state = workspace, UndoHistory(), UiState()
        self.timeline = Timeline.from_pending_document(self.document)
        self.frames: tuple[Frame, ...] = self.timeline.get_frames(0, self.view)
        self.run_worker, self._dataset_worker, self._projection_worker = Worker(self), Worker(self), Worker(self)
        self._scheduler = RunScheduler(self.run_worker, self._on_run_finished)
        self._cache = TimelineCache()
        self._suspended_state: tuple[Workspace, UndoHistory] | None = None
        self._frame_filter: Callable[[Frame], Frame] | None = None
        self._pending_view_fields: set[str] = set()  # the fields that `_projection_worker` will change
        self._requested_step: tuple[int, int] | None = None  # (side, step), applied once the run has finished

    @property
    def document(self) -> Document:
        return self.workspace.document

    @property
    def view(self) -> View:
        """The view of `frames`. The principal plane is slow to compute, so it waits for the run."""
        view = self.document.get_view_for(self.timeline.points)
        return replace(view, shows_components=False) if self.timeline.is_pending else view

    @property
    def position(self) -> float:
        return min(self.document.position, self.timeline.last_step)

    @property
    def step(self) -> int:
        return math.ceil(self.position)

    @property
    def is_up_to_date(self) -> bool:
        return self.timeline.matches_document(self.document)

    @property
    def user_workspace(self) -> Workspace:
        """The user's own workspace, even after `push_workspace`."""
        return self._suspended_state[0] if self._suspended_state else self.workspace

    @property
    def ui_state(self) -> UiState:
        is_explaining = self.document.view.explained_point is not None
        return replace(self._ui_state, run_count=len(self.document.runs), is_explaining_point=is_explaining)

    @property
    def lock_reason(self) -> str:
        """Why the points cannot be edited, or "" if they can."""
        return str(self._ui_state.lock_reason or "")

    def publish_initial_state(self) -> None:
        """Call this once the widgets exist. The first run is deferred, since its imports would delay the window."""
        self.state_changed.emit()
        QTimer.singleShot(0, self, self._start_initial_run)

    def update_ui_state(self, **changes: Any) -> None:
        self._ui_state = replace(self._ui_state, **changes)
        self.ui_state_changed.emit()

    def report_error(self, message: Text) -> None:
        self.error_occurred.emit(str(message))

    def push_workspace(self, workspace: Workspace) -> None:
        """Show `workspace`, with an undo history of its own, until `pop_workspace`."""
        self._suspended_state = self._suspended_state or (self.workspace, self.history)
        self.history = UndoHistory()
        self._replace_workspace(workspace)

    def pop_workspace(self) -> None:
        if self._suspended_state:
            (workspace, self.history), self._suspended_state = self._suspended_state, None
            self._replace_workspace(workspace)

    def set_frame_filter(self, frame_filter: Callable[[Frame], Frame] | None) -> None:
        """Pass every frame through `frame_filter` before it is shown, as a question does to hide its answer."""
        self._frame_filter = frame_filter
        self._publish_frames()

    def set_position(self, position: float) -> None:
        view = self.document.view
        self._requested_step = None
        self.workspace = self.workspace.replace_document(self.document.seek_to(self._normalize_position(position)))
        self._publish_frames(has_state_changed=view is not self.document.view)

    def update_view(self, **changes: Any) -> None:
        """Change fields of the view. The first frame of another projection is computed in the background."""

        def apply_changes(_: object = None) -> None:
            self._update_document(view=replace(self.document.view, **changes))
            self._publish_frames()

        timeline, position, view = self.timeline, self.position, replace(self.view, **changes)
        if view.projection_key != self.view.projection_key:
            self._pending_view_fields = set(changes)
            self._projection_worker.run_task(lambda _: timeline.get_frames(position, view), apply_changes, wait=True)
            return
        if changes.keys() & self._pending_view_fields:  # the user reverted before the projection was ready
            self._projection_worker.cancel_task()
        apply_changes()

    def clear_camera(self) -> None:
        self._update_document(camera=None)

    def select_points(self, points: Ints | Sequence[int], asking_why: bool = False) -> None:
        self.update_view(selection=Selection.from_indices(points), shows_explanation=asking_why)

    def set_mode(self, mode: str) -> None:
        self._replace_workspace(replace(self.workspace, mode=mode))

    def open_result(self, mode: str) -> None:
        """Show the last step of `mode` on the current points. Sharing them with the other modes is an undo entry."""
        if mode != self.workspace.mode and not self.workspace.has_shared_points:
            self.commit_workspace(self.workspace.propagate_points(), OPEN_GALLERY_RUN)
        workspace = replace(self.workspace, mode=mode)
        self._replace_workspace(workspace.replace_document(workspace.document.seek_to(END_POSITION)))

    def prepare_to_open(self) -> None:
        """End any lesson or practice. Call it before deriving a workspace with other points."""
        self._dataset_worker.cancel_task()
        self.about_to_open.emit()

    def open_points(self, points: PointSet, dataset: Dataset | None = None) -> None:
        self.prepare_to_open()
        self.commit_workspace(self.workspace.open_points(points, dataset), make_open_label(points.title))

    def open_dataset(self, name: str) -> None:
        dataset = find_dataset(name)
        self._dataset_worker.run_task(
            lambda _: dataset.load_points(), lambda points: self.open_points(points, dataset), wait=True
        )

    def clear_points(self) -> None:
        self.prepare_to_open()
        self.commit_workspace(self.workspace.clear_points(), CLEAR_CANVAS)

    def edit_points(
        self, transform: Callable[[PointSet], PointSet], label: UndoLabel, gesture: Hashable = None
    ) -> None:
        """Apply `transform` to the points. If they are locked or it raises `InputError`, emit `error_occurred`."""
        if self.lock_reason:
            self.report_error(self.lock_reason)
            return
        try:
            if self.document.points.input_kind in READ_ONLY_KINDS:
                raise InputError(Message("This table cannot be edited here. Paste or open the changed table."))
            points = transform(self.document.points)
        except InputError as error:
            self.report_error(error.diagnostic.message)
            return
        self.about_to_change.emit()
        self.history.record_change(label, self.workspace, gesture)
        self._activate_workspace(self.workspace.apply_point_edit(points, self._cache.get_current_traces()))

    def apply_change(self, change: ParameterChange, side: int = 0, gesture: Hashable = None) -> None:
        """Change the parameters of `side`. An invalid value changes nothing, and emits `error_occurred`."""
        if change.dataset:
            self.open_dataset(change.dataset)
            return
        trace = self.timeline.find_trace(self.document.runs[side], self.document.points)
        try:
            document = self.document.apply_change(change, side, trace)
        except InputError as error:
            self.report_error(error.diagnostic.message)
            return
        self._requested_step = None if change.step is None else (side, change.step)
        if document.runs == self.document.runs:
            self._activate_workspace(self.workspace.replace_document(document))
        else:
            self.commit_workspace(self.workspace.replace_document(document), CHANGE_PARAMETERS, gesture)

    def commit_workspace(self, workspace: Workspace, label: UndoLabel, gesture: Hashable = None) -> None:
        """Switch to `workspace`, as one undo entry."""
        self.history.record_change(label, self.workspace, gesture)
        self._replace_workspace(workspace)

    def undo_change(self) -> None:
        if self.history.undo_stack:
            self._requested_step = None
            self._replace_workspace(self.history.undo_change(self.workspace))

    def redo_change(self) -> None:
        if self.history.redo_stack:
            self._replace_workspace(self.history.redo_change(self.workspace))

    def cancel_run(self) -> None:
        """Cancel the current run, and undo the last change if it was made in this mode."""
        self._scheduler.cancel_run()
        if self.history.undo_stack and self.history.undo_stack[-1].workspace.mode == self.workspace.mode:
            self.undo_change()
        else:
            self._cache.timelines[self.workspace.mode] = self.timeline = Timeline.from_cancelled_document(self.document)
            self._publish_frames()

    def _start_initial_run(self) -> None:
        if self.timeline.is_pending and not self.run_worker.is_busy:
            self._scheduler.request_run(self.document, self.timeline)

    def _update_document(self, **changes: Any) -> None:
        self.workspace = self.workspace.replace_document(replace(self.document, **changes))

    def _replace_workspace(self, workspace: Workspace) -> None:
        self.about_to_change.emit()
        self._cache.mark_stale_modes(self.workspace, workspace)
        self._activate_workspace(workspace)

    def _activate_workspace(self, workspace: Workspace) -> None:
        before, self.workspace = self.workspace, workspace
        if (workspace.origin_id, workspace.mode) != (before.origin_id, before.mode):
            self._scheduler.cancel_run()
            self._projection_worker.cancel_task()
            self._requested_step = None
        self.timeline = timeline = self._cache.select_timeline(before, workspace)
        if self.is_up_to_date:
            self._scheduler.cancel_run()
            self._on_up_to_date()
        else:
            self._scheduler.request_run(self.document, timeline)
        if self.timeline is timeline:  # otherwise the run finished during the wait, and published its frames
            self._publish_frames()

    def _on_run_finished(self, requested: Document, timeline: Timeline) -> None:
        previous, is_latest = self.timeline, has_same_inputs(requested, self.document)
        was_valid = not (previous.error or previous.is_pending) and previous.points is timeline.points
        if timeline.error and was_valid:
            if is_latest:
                self._restore_valid_parameters(timeline.error.message)
            else:
                self._scheduler.start_run(self.document, previous)
            return
        position = timeline.map_position_from(previous, self.document.position)
        self._update_document(position=position, runs=timeline.runs if is_latest else self.document.runs)
        self._cache.timelines[self.workspace.mode] = self.timeline = timeline
        if is_latest:
            self._on_up_to_date()
        else:
            self._scheduler.start_run(self.document, timeline)
        self._publish_frames()

    def _restore_valid_parameters(self, error_message: Text) -> None:
        """Return to the parameters of `timeline`, because the run rejected the new ones."""
        self._requested_step = None
        if self.history.undo_stack and self.timeline.matches_document(self.history.undo_stack[-1].workspace.document):
            self.history.discard_last_change()
        self._activate_workspace(self.workspace.replace_document(replace(self.document, runs=self.timeline.runs)))
        self.report_error(error_message)

    def _on_up_to_date(self) -> None:
        self._cache.stale_modes.discard(self.workspace.mode)
        if self._requested_step:
            position, self._requested_step = self.timeline.to_timeline_step(*self._requested_step), None
            if position != self.position:
                self._update_document(position=self._normalize_position(position))

    def _normalize_position(self, position: float) -> float:
        return END_POSITION if position >= self.timeline.last_step > 0 else max(position, 0)

    def _publish_frames(self, has_state_changed: bool = True) -> None:
        frames = self.timeline.get_frames(self.position, self.view)
        self.frames = tuple(map(self._frame_filter, frames)) if self._frame_filter else frames
        if has_state_changed:
            self.state_changed.emit()
        self.frames_changed.emit()
