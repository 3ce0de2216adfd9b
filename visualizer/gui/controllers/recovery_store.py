"""The directory that stores unsaved points. docs/saved-demos.md describes its layout."""

import os
import re
import shutil
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile

from visualizer.core.atomic_write import replace_atomically
from visualizer.core.errors import InputError
from visualizer.core.messages import Message
from visualizer.core.progress import Progress, ignore_progress
from visualizer.document.document import Document
from visualizer.document.storage import DOCUMENT_SUFFIX, read_document, save_document

MAX_ENTRIES = 50
MAX_TOTAL_BYTES = 1_000_000_000


@dataclass(frozen=True)
class RecoveryEntry:
    entry_id: str
    title: str
    point_count: int
    modified_time: float


def generate_entry_id() -> str:
    return uuid.uuid4().hex


def _copy_file(source: Path, target: Path) -> None:
    with replace_atomically(target) as temporary_path:
        shutil.copyfile(source, temporary_path)


class RecoveryStore:
    """Manages the entries whose lock files this window holds. It is thread-safe."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self._lock_files: dict[str, QLockFile] = {}
        self._mutex = threading.Lock()

    def get_entry_path(self, entry_id: str) -> Path:
        return self.directory / entry_id / f"points{DOCUMENT_SUFFIX}"

    def lock_orphaned_entries(self, progress: Progress = ignore_progress) -> list[RecoveryEntry]:
        """Lock the entries that no running window holds, and return them newest first."""
        with self._mutex:
            locked_ids = set(filter(self._try_lock_entry, self._list_entry_ids() - self._lock_files.keys()))
            for entry_id in locked_ids:
                self._remove_partial_files(entry_id)
            self._prune_entries()
            entry_ids = [entry_id for entry_id in self._get_stats_newest_first() if entry_id in locked_ids]
            return list(self._read_entries(entry_ids, progress))

    def apply_changes(self, changes: Mapping[str, Document | None], progress: Progress = ignore_progress) -> None:
        """Write each document in `changes`, and remove each entry that maps to None. Raises `InputError`."""
        with self._mutex:
            progress(0)  # a job that was cancelled while it waited must not undo a later one
            for entry_id, document in changes.items():
                if document is None:
                    self._remove_entry(entry_id)
            for entry_id, document in changes.items():
                if document:
                    self._write_entry(entry_id, partial(save_document, document, progress=progress))
            self._prune_entries()

    def add_file_copy(self, source: Path, progress: Progress = ignore_progress) -> RecoveryEntry | None:
        """Copy `source` into a new entry. Return None if the copy is not a readable document."""
        entry_id = generate_entry_id()
        with self._mutex:
            self._write_entry(entry_id, partial(_copy_file, source))
            self._prune_entries()
            return next(self._read_entries([entry_id], progress), None)

    def release_locks(self) -> None:
        with self._mutex:
            while self._lock_files:
                self._lock_files.popitem()[1].unlock()

    def _list_entry_ids(self) -> set[str]:
        try:
            return {path.stem for path in self.directory.iterdir() if re.fullmatch("[0-9a-f]{32}", path.stem)}
        except OSError:
            return set()

    def _try_lock_entry(self, entry_id: str) -> bool:
        lock = QLockFile(str(self.directory / f"{entry_id}.lock"))
        lock.setStaleLockTime(0)  # a lock is stale once its process has ended, however old it is
        if not lock.tryLock(0):
            # A power cut can leave a lock that names no process, which Qt never treats as stale.
            has_no_owner = not lock.getLockInfo()[0]
            if not (has_no_owner and lock.removeStaleLockFile() and lock.tryLock(0)):
                return False
        self._lock_files[entry_id] = lock
        return True

    def _write_entry(self, entry_id: str, write_file: Callable[[Path], object]) -> None:
        path = self.get_entry_path(entry_id)
        try:
            self.directory.mkdir(parents=True, exist_ok=True)
            if entry_id not in self._lock_files and not self._try_lock_entry(entry_id):
                raise InputError(Message("No lock file could be created in {directory}.", directory=self.directory))
            path.parent.mkdir(exist_ok=True)
            write_file(path)
            os.utime(path, ns=(time.time_ns(),) * 2)  # a file system's own clock is too coarse to order them
        except OSError as error:
            raise InputError(str(error)) from error

    def _remove_partial_files(self, entry_id: str) -> None:
        """Remove the temporary files of a process that was killed during a write."""
        with suppress(OSError):
            if not self.get_entry_path(entry_id).exists():
                self._remove_entry(entry_id)
            for leftover in set(self.get_entry_path(entry_id).parent.iterdir()) - {self.get_entry_path(entry_id)}:
                leftover.unlink()

    def _remove_entry(self, entry_id: str) -> None:
        if lock := self._lock_files.pop(entry_id, None):
            shutil.rmtree(self.get_entry_path(entry_id).parent, ignore_errors=True)
            lock.unlock()

    def _get_stats_newest_first(self) -> dict[str, os.stat_result]:
        stats = {}
        for entry_id in self._lock_files:
            with suppress(OSError):
                stats[entry_id] = self.get_entry_path(entry_id).stat()
        return dict(sorted(stats.items(), key=lambda entry: -entry[1].st_mtime_ns))

    def _prune_entries(self) -> None:
        total_bytes = 0
        for index, (entry_id, stat) in enumerate(self._get_stats_newest_first().items()):
            total_bytes += stat.st_size
            if index >= MAX_ENTRIES or (index and total_bytes > MAX_TOTAL_BYTES):
                self._remove_entry(entry_id)

    def _read_entries(self, entry_ids: list[str], progress: Progress) -> Iterator[RecoveryEntry]:
        for entry_id in entry_ids:
            with suppress(InputError, OSError):  # a damaged or newer file is skipped, and not deleted
                points = read_document(self.get_entry_path(entry_id), progress).points
                yield RecoveryEntry(entry_id, points.title, len(points), self.get_entry_path(entry_id).stat().st_mtime)
