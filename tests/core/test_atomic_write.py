import errno
import os
import subprocess
import sys

import pytest

from visualizer.core.atomic_write import replace_atomically
from visualizer.core.errors import InputError

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and limits")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "my démo.txt"
    path.write_text("old")
    return path


def write_atomically(path, text="new"):
    with replace_atomically(path) as temporary_path:
        temporary_path.write_text(text)


def is_untouched(path):
    return path.read_text() == "old" and list(path.parent.iterdir()) == [path]


def test_old_file_remains_until_the_new_one_is_complete(old):
    with replace_atomically(old) as temporary_path:
        temporary_path.write_text("new")
        assert (old.read_text(), temporary_path.suffix) == ("old", ".txt")
    assert old.read_text() == "new"
    assert list(old.parent.iterdir()) == [old]


def test_an_interrupted_write_leaves_nothing_behind(old):
    def write_and_interrupt():
        with replace_atomically(old) as temporary_path:
            temporary_path.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_and_interrupt()
    assert is_untouched(old)


def test_a_disk_that_turns_out_to_be_full_is_named(old, monkeypatch):
    def raise_disk_full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(InputError, match=r"“my démo.txt” could not be written: No space left"):
        write_atomically(old)
    assert is_untouched(old)


@posix_only
def test_a_write_that_the_system_stops_halfway_leaves_the_old_file(old):
    script = """
import pathlib, resource, sys
from visualizer.core.atomic_write import replace_atomically
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
with replace_atomically(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("new" * 1000)
"""
    child = subprocess.run([sys.executable, "-B", "-Xutf8", "-c", script, old], capture_output=True, encoding="utf-8")
    assert "could not be written: File too large" in child.stderr
    assert is_untouched(old)


def test_a_read_only_file_is_refused(old):
    old.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        write_atomically(old)
    assert is_untouched(old)


@posix_only
def test_read_only_directory_is_refused(old):
    script = """
import os, pathlib, sys
from visualizer.core.atomic_write import replace_atomically
os.chdir(sys.argv[1])
if os.getuid() == 0:
    os.setuid(65534)  # root may write anywhere
with replace_atomically(pathlib.Path("new.txt")) as draft:
    draft.write_text("new")
"""
    old.parent.chmod(0o555)
    child = subprocess.run([sys.executable, "-Xutf8", "-c", script, old.parent], capture_output=True, encoding="utf-8")
    old.parent.chmod(0o700)
    assert "“new.txt” could not be written: Permission denied" in child.stderr
    assert is_untouched(old)


@pytest.mark.parametrize("name", ["missing/file.txt", ".", "x" * 300])
def test_path_that_cannot_hold_a_file_is_refused(old, name):
    with pytest.raises(InputError, match="could not be written"):
        write_atomically(old.parent / name)
    assert is_untouched(old)


@posix_only
def test_a_pipe_is_not_replaced_by_a_file(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="not an ordinary file"):
        write_atomically(tmp_path / "pipe")
    assert (tmp_path / "pipe").is_fifo()


@posix_only
def test_a_link_stays_a_link_and_a_private_file_stays_private(old):
    old.chmod(0o600)
    link = old.with_name("link.txt")
    link.symlink_to(old)
    write_atomically(link)
    assert (link.is_symlink(), old.read_text(), old.stat().st_mode & 0o777) == (True, "new", 0o600)
