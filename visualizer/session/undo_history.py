"""Undo and redo, as two stacks of immutable workspaces."""

from collections.abc import Hashable
from dataclasses import dataclass

from visualizer.core.messages import Message
from visualizer.session.undo_labels import UndoLabel
from visualizer.session.workspace import Workspace

MAX_HISTORY_BYTES = 400_000_000
"""The oldest entries are dropped while the points that the undo stack retains exceed this size."""


@dataclass(frozen=True)
class UndoEntry:
    label: UndoLabel
    workspace: Workspace


class UndoHistory:
    def __init__(self) -> None:
        self.undo_stack: list[UndoEntry] = []
        self.redo_stack: list[UndoEntry] = []
        self._merge_key: Hashable = None

    @property
    def undo_text(self) -> Message | None:
        return self.undo_stack[-1].label.undo_text if self.undo_stack else None

    @property
    def redo_text(self) -> Message | None:
        return self.redo_stack[-1].label.redo_text if self.redo_stack else None

    def record_change(self, label: UndoLabel, before: Workspace, merge_key: Hashable = None) -> None:
        """Consecutive changes with the same `merge_key`, such as those of one drag, form one entry."""
        if merge_key is None or merge_key != self._merge_key:
            self.undo_stack.append(UndoEntry(label, before))
            while len(self.undo_stack) > 2 and self._count_retained_bytes() > MAX_HISTORY_BYTES:
                del self.undo_stack[0]
        self._merge_key = merge_key
        self.redo_stack.clear()

    def discard_last_change(self) -> None:
        self._merge_key = None
        self.undo_stack.pop()

    def undo_change(self, current: Workspace) -> Workspace:
        return self._move_entry(self.undo_stack, self.redo_stack, current)

    def redo_change(self, current: Workspace) -> Workspace:
        return self._move_entry(self.redo_stack, self.undo_stack, current)

    def _move_entry(self, source: list[UndoEntry], target: list[UndoEntry], current: Workspace) -> Workspace:
        self._merge_key = None
        entry = source.pop()
        target.append(UndoEntry(entry.label, current))
        return entry.workspace.copy_views_from(current)

    def _count_retained_bytes(self) -> int:
        point_sets = {entry.workspace.document.points for entry in self.undo_stack}
        return sum(points.table_values.nbytes + points.ids.nbytes for points in point_sets)
