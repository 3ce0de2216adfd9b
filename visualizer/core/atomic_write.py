"""Atomic file replacement: a file is either complete and new, or unchanged."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from visualizer.core.errors import InputError
from visualizer.core.messages import Message, Text

DIGEST_ALGORITHM = "sha256"


class WriteConflictError(InputError):
    """The file to replace does not have the expected content."""


def compute_file_digest(path: Path) -> str | None:
    """Return the hex digest of the file's content, or None if `path` is not a regular file."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, DIGEST_ALGORITHM).hexdigest()


@contextmanager
def replace_atomically(path: Path, expected_digest: str | None = None) -> Iterator[Path]:
    """Yield an empty temporary file beside `path`, with the same suffix, and rename it to `path` on success.

    Raises `WriteConflictError` if `expected_digest` is given and `path` has another just before the rename.
    """
    target = Path(os.path.realpath(path))  # replace the target of a symbolic link, not the link
    temporary_path = target.parent / f".draft-{uuid.uuid4().hex[:12]}{path.suffix}"
    try:
        _check_replaceable(target, path)
        temporary_path.touch(exist_ok=False)
        with suppress(OSError):  # the file may be new, or on a file system without permissions
            shutil.copymode(target, temporary_path)
        yield temporary_path
        with temporary_path.open("rb+") as file:
            os.fsync(file.fileno())
        if expected_digest and compute_file_digest(target) not in (None, expected_digest):
            raise WriteConflictError(
                Message("Nothing was saved, because “{name}” has changed on disk.", name=path.name)
            )
        temporary_path.replace(target)
    except OSError as error:
        raise _make_write_error(path, error.strerror or str(error)) from None
    finally:
        with suppress(OSError):
            temporary_path.unlink()
    _sync_directory(target.parent)


def _make_write_error(path: Path, cause: Text) -> InputError:
    return InputError(
        Message(
            "“{name}” could not be written: {cause}. Nothing was changed. Try another folder.",
            name=path.name,
            cause=cause,
        )
    )


def _check_replaceable(target: Path, path: Path) -> None:
    """Refuse a device, a pipe or a read-only file, which a rename would replace although a write must not."""
    if not target.exists():
        return
    if not target.is_file():
        raise _make_write_error(path, Message("It is not an ordinary file"))
    if not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise _make_write_error(path, Message("It is read-only"))


def _sync_directory(directory: Path) -> None:
    """Flush `directory`, so that the rename survives a power failure. Windows cannot open a directory."""
    with suppress(OSError):
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
