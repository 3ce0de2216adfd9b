import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from visualizer.core.progress import Cancelled, ignore_progress
from visualizer.core.subprocess_runner import SubprocessStoppedError, run_in_subprocess

ROOT = Path(__file__).parents[2]


def print_and_report(text, progress):
    print("a library may print")
    return text.upper()


def run_slowly(progress):
    progress(0.5)
    time.sleep(30)


def exit_abruptly(progress):
    os._exit(1)


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent)


def test_a_large_result_comes_back_whatever_the_child_prints():
    assert run_in_subprocess(partial(print_and_report, "ab" * 200_000), ignore_progress) == "AB" * 200_000


def test_cancelling_ends_work_that_never_looks_up():
    def cancel_halfway(fraction):
        if fraction == 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        run_in_subprocess(run_slowly, cancel_halfway)


def test_crash_raises_subprocess_stopped_error():
    with pytest.raises(SubprocessStoppedError):
        run_in_subprocess(exit_abruptly, ignore_progress)


def test_the_child_of_an_unguarded_script_leaves_when_the_script_is_killed(tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text(
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "from tests.core.test_subprocess_runner import run_slowly, run_in_subprocess\n"
        "run_in_subprocess(run_slowly, lambda fraction: fraction and print('working', flush=True))\n"
    )
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as parent:
        assert parent.stdout.readline().strip() == b"working"
        parent.kill()
        # The child shares the standard error, which therefore closes only when it has left too.
        assert parent.communicate(timeout=15)[1] == b""
