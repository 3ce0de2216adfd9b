"""The set-up that only the test command needs for the web page: Node.js packages, and Chromium."""

import json
import shutil
import subprocess

from environment import ROOT, acquire_setup_lock
from system_packages import ensure_chromium, print_status, run_command

MANIFEST = ROOT / "package.json"
NODE_MODULES = ROOT / "node_modules"
NODE_STAMP = NODE_MODULES / "set-up-node"

NODE_CHECKS = {
    "biome": [str(NODE_MODULES / "@biomejs/biome/bin/biome"), "check", "--error-on-warnings"],
    "tsc": [str(NODE_MODULES / "typescript/bin/tsc")],
}
"""The arguments of `node` for each check."""


def set_up_web_tools() -> str | None:
    """Install what is missing. Return the path of `node`, or None after printing why its checks cannot run."""
    with acquire_setup_lock():
        ensure_chromium()
        node = find_node()
        return node if node and install_node_packages() else None


def find_node() -> str | None:
    """Return the path of a `node` that satisfies `engines` in package.json, or None after printing the reason."""
    min_version = int(json.loads(MANIFEST.read_bytes())["engines"]["node"].removeprefix(">="))
    if node := shutil.which("node"):
        version = subprocess.run([node, "--version"], stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout
        major_version = version.removeprefix("v").partition(".")[0]
        if major_version.isdecimal() and int(major_version) >= min_version:
            return node
        reason = f"{node} is version {version.strip() or 'unknown'}"
    else:
        reason = "there is no node on PATH"
    print_status(
        f"The JavaScript checks need Node.js {min_version} or later, and {reason}. "
        "Install it from nodejs.org or your package manager, then run this again."
    )
    return None


def install_node_packages() -> bool:
    """Run `npm ci` unless node_modules matches package.json and its lock file. Return whether it matches now."""
    fingerprint = MANIFEST.read_bytes() + (ROOT / "package-lock.json").read_bytes()
    if NODE_STAMP.exists() and NODE_STAMP.read_bytes() == fingerprint:
        return True
    if not (npm := shutil.which("npm")):
        print_status("The JavaScript checks need npm, which is not on PATH. Install it, then run this again.")
        return False
    print_status("Installing the JavaScript checks with npm.")
    if not run_command(npm, "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", cwd=ROOT):
        print_status("npm failed, for the reason above. Set-up needs the network: check it, then run this again.")
        return False
    NODE_STAMP.write_bytes(fingerprint)
    return True
