"""What pip cannot install: the system libraries that Qt needs on Linux, Debian's venv module, and Chromium."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
lazy import ctypes

QT_LIBRARIES = {
    # To load Qt at all. Each file is given with its Debian package.
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
    # To open a window.
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
FONTS = Path("/usr/share/fonts")

CHROMIUM_VARIABLE = "CLUSTER_STEPS_CHROMIUM"
CHROMIUM_COMMANDS = ("chromium", "chromium-browser", "google-chrome", "chrome")
MISSING_CHROMIUM_MESSAGE = (
    f"The tests in tests/web need Chromium or Chrome. Put it on PATH, or set {CHROMIUM_VARIABLE} to its executable."
)


def print_status(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run_command(*command: str, cwd: Path | None = None) -> bool:
    """Run a set-up command away from standard input and output. sudo asks for a password on the terminal."""
    return subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, cwd=cwd) == 0


def ensure_qt_libraries() -> bool:
    """Install those that are missing, or else name them. True when none is missing any more."""
    missing = find_missing_libraries() if sys.platform == "linux" else {}
    if not missing or install_packages(list(missing.values())):
        return True
    print_status(
        f"The window needs these, which could not be installed: {', '.join(missing)}.\n"
        f"Their Debian and Ubuntu packages are: {' '.join(missing.values())}\n"
        "--json and --explain work without them."
    )
    return False


def find_missing_libraries() -> dict[str, str]:
    missing = {library: package for library, package in QT_LIBRARIES.items() if not can_load_library(library)}
    if not any(FONTS.rglob("*.[ot]t[fc]")):
        missing["a font"] = "fonts-dejavu-core"
    return missing


def can_load_library(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def find_chromium() -> str | None:
    """Return the path of the executable that `CHROMIUM_VARIABLE` names or, if that is unset, of the first on PATH."""
    configured = os.environ.get(CHROMIUM_VARIABLE)
    return next(filter(None, map(shutil.which, [configured] if configured else CHROMIUM_COMMANDS)), None)


def ensure_chromium() -> None:
    """Install Debian's Chromium if no browser is found or configured, or else print how to provide one."""
    if not find_chromium() and (os.environ.get(CHROMIUM_VARIABLE) or not install_packages(["chromium"])):
        print_status(MISSING_CHROMIUM_MESSAGE)


def install_packages(packages: list[str]) -> bool:
    """Install Debian packages, saying so first. False where that is not possible, or fails."""
    if sys.platform == "linux" and shutil.which("apt-get"):
        as_root = [] if os.geteuid() == 0 else ["sudo"]
        if all(map(shutil.which, as_root)):
            print_status(f"Installing system packages with {' '.join([*as_root, 'apt-get'])}: {' '.join(packages)}")
            apt = [*as_root, "apt-get", "-o", "DPkg::Lock::Timeout=60"]
            run_command(*apt, "update")  # one unreachable source fails this, and the rest may still serve
            return run_command(*apt, "install", "--yes", "--no-install-recommends", *packages)
    return False
