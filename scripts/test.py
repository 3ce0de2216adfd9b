#!/usr/bin/env python3
"""Set up if needed, then lint, check types and run the tests: `python3 scripts/test.py [ARGUMENTS]`.

ARGUMENTS go to pytest, which runs in the project's root: `tests/data -k catalog`.
"""

import subprocess
import sys

from environment import ROOT, VENV_PYTHON, set_up
from web_tools import NODE_CHECKS, set_up_web_tools

# Each is started through Python, since the launchers in .venv break when the checkout moves.
PYTHON_CHECKS = {
    "ruff check": ["-m", "ruff", "check"],
    "ruff format": ["-m", "ruff", "format", "--check"],
    "mypy": ["-m", "mypy"],
    "lint-imports": ["-c", "from importlinter import cli; cli.lint_imports_command()", "--no-logo"],
    "pytest": ["-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", *sys.argv[1:]],
}


def main() -> None:
    set_up(for_tests=True)
    node = set_up_web_tools()
    commands = {name: [node, *arguments] for name, arguments in NODE_CHECKS.items()} if node else {}
    commands.update({name: [*VENV_PYTHON, *arguments] for name, arguments in PYTHON_CHECKS.items()})
    failed = [] if node else ["the set-up of the JavaScript checks (see the first lines)"]
    for name, command in commands.items():
        print(f"\n== {name}", flush=True)
        if subprocess.call(command, cwd=ROOT):
            failed.append(name)
    if failed:
        sys.exit(f"\nFailed: {', '.join(failed)}.")
    print("\nEvery check passed.")


if __name__ == "__main__":
    main()
