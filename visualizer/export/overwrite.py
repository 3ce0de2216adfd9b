"""The guard that keeps an export from replacing a file that may hold the user's own work."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from visualizer.core.errors import InputError
from visualizer.core.messages import Message

SIGNATURES = {
    ".csv": re.compile(re.escape(codecs.BOM_UTF8)),
    ".py": re.compile(rb'""".*Cluster Steps'),
    ".steps": re.compile(rb'\{"app":"cluster-steps"'),
}
"""How every export of each protected format begins."""
SIGNATURE_BYTE_COUNT = 200


def check_signature(path: Path) -> None:
    """Raise `InputError` if `path` is an existing file that no export of its format could equal."""
    if (signature := SIGNATURES.get(path.suffix.lower())) and path.exists():
        with _open_existing(path) as file:
            if not signature.match(file.read(SIGNATURE_BYTE_COUNT)):
                raise _create_error(path)


def check_source_not_overwritten(path: Path, source: Path | int) -> None:
    """Raise `InputError` if `path` is the same file as `source`, a path or a file descriptor."""
    with suppress(OSError, UnicodeEncodeError):  # a missing file cannot be overwritten
        if os.path.samestat(os.fstat(source) if isinstance(source, int) else source.stat(), path.stat()):
            raise InputError(
                Message("“{name}” is the table that is being read. Export under another name.", name=path.name)
            )


def check_unchanged(path: Path, chunks: Iterable[bytes]) -> None:
    """Raise `InputError` at the first of `chunks` that differs from the existing file at `path`."""
    with _open_existing(path) as file:
        if any(file.read(len(chunk)) != chunk for chunk in chunks) or file.read(1):
            raise _create_error(path)


@contextmanager
def _open_existing(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        name, reason = path.name, error.strerror
        raise InputError(
            Message(
                "“{name}” exists and could not be read: {reason}. Export under another name.", name=name, reason=reason
            )
        ) from None


def _create_error(path: Path) -> InputError:
    message = Message("“{name}” already exists, and the export would change it.", name=path.name)
    return InputError(message, "force", Message("Export under another name, or add --force to replace it."))
