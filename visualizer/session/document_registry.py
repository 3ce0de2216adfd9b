"""Records the source and the saved file of each document, to tell whether it has unsaved changes."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from pathlib import Path

from visualizer.document.loading import TableSource
from visualizer.session.workspace import Workspace


def get_document_id(workspace: Workspace) -> Hashable:
    """Return an id that edits and undo preserve. Until the modes share their points, each dataset has its own."""
    dataset = workspace.active_dataset
    return workspace.origin_id, dataset and dataset.name


@dataclass(frozen=True)
class SavedState:
    """The state at the time a .steps file was saved or opened. It holds no reference to the points."""

    path: Path
    points_key: object
    run_parameters: object
    digest: str | None
    """The digest of the file's content. None skips the check for changes by other programs."""

    @classmethod
    def from_workspace(cls, workspace: Workspace, path: Path, digest: str | None = None) -> SavedState:
        documents = workspace.documents.values() if workspace.has_shared_points else [workspace.document]
        parameters = [(run.algorithm, run.user_parameters) for document in documents for run in document.runs]
        return cls(path, workspace.document.points.cache_key, parameters, digest)


@dataclass(frozen=True)
class DocumentRecord:
    table_source: TableSource | None = None
    saved_state: SavedState | None = None
    is_memory_only: bool = False
    """Whether no file holds even the unedited points, as when they were pasted."""


class DocumentRegistry:
    def __init__(self) -> None:
        self._records: dict[Hashable, DocumentRecord] = {}

    def __getitem__(self, workspace: Workspace) -> DocumentRecord:
        return self._records.get(get_document_id(workspace), DocumentRecord())

    def __setitem__(self, workspace: Workspace, record: DocumentRecord) -> None:
        self._records[get_document_id(workspace)] = record

    def record_save(self, workspace: Workspace, path: Path, digest: str | None) -> None:
        """Any other document that was saved in `path` becomes unsaved."""
        for document_id, record in self._records.items():
            if record.saved_state and record.saved_state.path == path:
                self._records[document_id] = replace(record, saved_state=None, is_memory_only=True)
        self[workspace] = replace(self[workspace], saved_state=SavedState.from_workspace(workspace, path, digest))

    def mark_unsaved(self, workspace: Workspace) -> None:
        """The file no longer holds this document's points. Its path and expected digest are kept."""
        record = self[workspace]
        if record.saved_state:
            self[workspace] = replace(record, saved_state=replace(record.saved_state, points_key=None))

    def has_unsaved_points(self, workspace: Workspace) -> bool:
        record, points = self[workspace], workspace.document.points
        if not len(points):
            return False
        if record.saved_state:
            return record.saved_state.points_key is not points.cache_key
        return record.is_memory_only or workspace.has_edited_points

    def is_modified(self, workspace: Workspace) -> bool:
        """Changes of position, view or mode do not count."""
        if saved := self[workspace].saved_state:
            return saved != SavedState.from_workspace(workspace, saved.path, saved.digest)
        return self.has_unsaved_points(workspace)
