"""Runs a task that cannot be interrupted in a subprocess, which can be killed at any time.

The subprocess is a new interpreter that runs this module, so the user's own script is never imported again.
It exits when its standard input closes, which happens however the parent ends.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import IO, Any

from visualizer.core.errors import InputError
from visualizer.core.progress import Cancelled, Progress

POLL_SECONDS = 0.03
# With few cores, the subprocess must have a lower priority than the GUI.
NICENESS = 10
WINDOWS_FLAGS = sum(getattr(subprocess, flag, 0) for flag in ("CREATE_NO_WINDOW", "BELOW_NORMAL_PRIORITY_CLASS"))


class SubprocessStoppedError(Exception):
    """The subprocess ended without a result."""


def run_in_subprocess[Result](
    task: Callable[[Progress], Result], progress: Progress, grace_seconds: float = 0
) -> Result:
    """Return the result of `task`, which must be picklable. An `InputError` that it raises is raised here.

    If `progress` raises, so does the task's callback, and the task has `grace_seconds` to clean up before it is killed.
    """
    fractions = [0.0]
    # One thread leaves a core for the GUI, and OpenMP is very slow when its threads share a core.
    environment = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OMP_NUM_THREADS": "1"}
    with (
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if sys.__stderr__ is None else None,
            bufsize=0,
            env=os.environ | environment,
            creationflags=WINDOWS_FLAGS,
        ) as child,
        ThreadPoolExecutor(max_workers=1) as thread,
    ):
        exchange = thread.submit(_exchange_messages, child, (task, grace_seconds), fractions.append)
        try:
            while not wait([exchange], POLL_SECONDS).done:
                progress(fractions[-1])
            result: Result = exchange.result()
            return result
        finally:
            assert child.stdin
            if grace_seconds:
                child.stdin.close()
                with suppress(subprocess.TimeoutExpired):
                    child.wait(grace_seconds)
            child.kill()


def _exchange_messages(child: subprocess.Popen[bytes], request: object, on_progress: Progress) -> Any:
    """Send `request`, then receive progress fractions until the result arrives, wrapped in a tuple."""
    assert child.stdin
    assert child.stdout
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        with _open_buffered(child.stdin, "wb") as requests:
            pickle.dump(request, requests)
        with _open_buffered(child.stdout, "rb") as responses:
            while not isinstance(response := pickle.load(responses), tuple):
                on_progress(response)
        if isinstance(response[0], InputError):
            raise response[0]
        return response[0]
    raise SubprocessStoppedError


def _open_buffered(pipe: IO[bytes], mode: str) -> IO[bytes]:
    """Return a buffered wrapper whose `close` leaves `pipe` open."""
    return open(pipe.fileno(), mode, closefd=False)


def _run_task() -> None:
    if sys.platform != "win32":
        os.nice(NICENESS)
    # The pipes get handles of their own: a library may print, and on Windows some cannot be loaded
    # while a thread waits on the standard input itself.
    with os.fdopen(os.dup(0), "rb") as requests, os.fdopen(os.dup(1), "wb") as responses:
        null_descriptor = os.open(os.devnull, os.O_RDWR)
        os.dup2(null_descriptor, 0)
        os.dup2(null_descriptor, 1)
        task, grace_seconds = pickle.load(requests)
        cancelled = threading.Event()

        def exit_with_parent() -> None:
            os.read(requests.fileno(), 1)
            cancelled.set()
            time.sleep(grace_seconds)
            os._exit(0)

        def send_response(response: object) -> None:
            if cancelled.is_set():
                raise Cancelled
            pickle.dump(response, responses)
            responses.flush()

        threading.Thread(target=exit_with_parent, daemon=True).start()
        try:
            send_response((task(send_response),))
        except InputError as error:
            send_response((error,))


if __name__ == "__main__":
    with suppress(Cancelled, EOFError, BrokenPipeError, KeyboardInterrupt):
        _run_task()
