import argparse
import os
import tempfile
from importlib import import_module

# Endurance comes first, because a process does not give back all the memory that the other parts take.
PARTS = [
    "endurance",
    "frames",
    "runs",
    "gmm",
    "kmedoids",
    "hierarchical",
    "optics",
    "startup",
    "memory",
    "reading",
    "actions",
    "outputs",
    "lof",
    "evaluate",
    "web_page",
]

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
parser.add_argument("--orange", metavar="ENV", help="a virtual environment that has Orange3-Educational")
options = parser.parse_args()

# The screen is a projector's. Its path is relative, because Qt splits this setting at a drive's colon.
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen:configfile=tests/benchmarks/screen.json")
with tempfile.TemporaryDirectory() as home:
    os.environ["CLUSTER_STEPS_HOME"] = home
    for part in options.parts or PARTS:
        for result in import_module(f"tests.benchmarks.{part}").run_benchmarks(options.orange):
            print(result, flush=True)
