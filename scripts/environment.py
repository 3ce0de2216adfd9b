"""The set-up that run.py and test.py share: a `.venv` with the project in it, and Qt's system libraries.

It uses the standard library only. Its output goes to standard error, and it never reads standard
input, since both of the others belong to the app.
"""

import sys

# Keep this check first. ruff holds this file to Python 3.7's syntax, so that an old Python gets here.
if sys.version_info < (3, 15):
    sys.exit(
        f"Cluster Steps needs Python 3.15 or later, and this is Python {sys.version.split()[0]}. "
        "Install it from python.org or your package manager, and run this again with it."
    )

import importlib.util
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import system_packages
from system_packages import print_status, run_command

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
VENV_PYTHON = (str(PYTHON), "-P")
"""With -P, a directory called `visualizer` or `pip` in the working directory is not mistaken for ours."""

CONSTRAINTS = ROOT / "constraints.txt"
"""The exact version of every library and of the build backend."""

LOCK = ROOT / "build" / "set-up.lock"  # outside .venv, which may have to be made again under the lock

# Each stamp is written once its work is done, so an interrupted set-up is never taken for a finished one.
APP_STAMP = VENV / "set-up-app"
TESTS_STAMP = VENV / "set-up-tests"
QT_STAMP = VENV / "set-up-qt"
INSTALL_IN_PROGRESS = VENV / "set-up-unfinished"


def set_up(*, for_tests: bool = False, needs_qt: bool = True) -> None:
    """Do whatever is still to do, or exit with the reason why it cannot be done."""
    stamp = TESTS_STAMP if for_tests else APP_STAMP
    try:
        if is_current(stamp) and (not needs_qt or is_current(QT_STAMP)):
            return
        with acquire_setup_lock():
            if not is_current(stamp):  # whoever held the lock may have done it
                make_venv()
                install_project(for_tests)
            if not is_current(QT_STAMP) and system_packages.ensure_qt_libraries():
                QT_STAMP.write_bytes(compute_fingerprint())
    except KeyboardInterrupt:
        sys.exit("\nSet-up was interrupted. Run the same command again to finish it.")
    except OSError as error:
        sys.exit(f"Set-up stopped: {error}. It needs free space in {ROOT}, and the right to write there.")


def compute_fingerprint() -> bytes:
    """Return the inputs whose change makes a set-up stale: the checkout's path, the interpreter, the requirements."""
    paths = os.fsencode(f"{ROOT}\n{os.path.realpath(PYTHON)}\n")
    return paths + (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes()


def is_current(stamp: Path) -> bool:
    try:
        return PYTHON.exists() and stamp.read_bytes() == compute_fingerprint()
    except FileNotFoundError:
        return False


@contextmanager
def acquire_setup_lock() -> Iterator[None]:
    """The OS releases the lock when its process ends, so a killed set-up blocks no other."""
    LOCK.parent.mkdir(exist_ok=True)
    with LOCK.open("ab") as file:
        if sys.platform == "win32":
            import msvcrt

            while True:
                try:
                    msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)  # gives up after ten seconds
                    break
                except OSError:
                    print_status("Waiting for another set-up to finish.")
        else:
            import fcntl

            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                print_status("Waiting for another set-up to finish.")
                fcntl.flock(file, fcntl.LOCK_EX)
        yield


def is_venv_usable() -> bool:
    """Return whether its Python starts, is 3.15 or later, and has pip."""
    checks = (["-c", "import sys; sys.exit(sys.version_info < (3, 15))"], ["-m", "pip", "--version"])
    with suppress(OSError):
        return not any(
            subprocess.run([*VENV_PYTHON, *check], stdin=subprocess.DEVNULL, capture_output=True).returncode
            for check in checks
        )
    return False


def make_venv() -> None:
    if is_venv_usable():
        return
    package = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"  # Debian ships it apart
    if not importlib.util.find_spec("ensurepip") and not system_packages.install_packages([package]):
        sys.exit(f"This Python cannot make virtual environments. Install {package}, then run this again.")
    print_status(f"Making a virtual environment in {VENV}.")
    if not run_command(sys.executable, "-P", "-m", "venv", "--clear", str(VENV)):
        sys.exit(f"Python could not make {VENV}, for the reason above. Mend that, then run this again.")


def install_project(for_tests: bool) -> None:
    print_status("Installing Cluster Steps and its libraries. The first time, this takes a few minutes.")
    installed = compute_fingerprint()  # taken first, so that an edit made while pip works is noticed next time
    for stamp in (APP_STAMP, TESTS_STAMP):
        stamp.unlink(missing_ok=True)
    options = ["--disable-pip-version-check", "--no-input"]
    options += ["--constraint", CONSTRAINTS.name, "--build-constraint", CONSTRAINTS.name]
    repairing = INSTALL_IN_PROGRESS.exists()
    if repairing:
        options.append("--ignore-installed")  # pip may take a half-copied library for a whole one
    INSTALL_IN_PROGRESS.touch()
    target = ".[test]" if for_tests else "."
    succeeded = run_command(*VENV_PYTHON, "-m", "pip", "install", *options, "--editable", target, cwd=ROOT)
    if succeeded or not repairing:
        INSTALL_IN_PROGRESS.unlink()
    if not succeeded:
        sys.exit("pip failed, for the reason above. Set-up needs the network: check it, then run this again.")
    APP_STAMP.write_bytes(installed)
    if for_tests:
        TESTS_STAMP.write_bytes(installed)
