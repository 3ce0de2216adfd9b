"""Each output from start to finish, in a process of its own, beside `--json`, which only runs and prints."""

import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from tests.benchmarks.harness import Result, make_blobs, measure_time, run_python
from visualizer.export.formats import FORMATS, MAX_PAGE_POINTS

COUNTS = (300, 10_000, 100_000)
ALGORITHMS = ("dbscan", "pca", "kmeans")
TRACE = "import sys, numpy, visualizer; visualizer.trace(numpy.load(sys.argv[1]), sys.argv[2]).summary()"
FIRST_STEPS = ("--steps", "0-5")
"""A DBSCAN run has a step for each point, and nobody wants 100,000 pages."""


def iter_outputs(directory, point_count):
    yield f"--explain {' '.join(FIRST_STEPS)}", ("--explain", *FIRST_STEPS)
    for suffix, format in FORMATS.items():
        if suffix == ".html" and point_count > MAX_PAGE_POINTS:
            continue
        if not format.optional_dependency or find_spec(format.optional_dependency):
            yield f"--export {suffix}", ("--export", directory / f"output{suffix}")


def measure_command(*arguments):
    return measure_time(partial(run_python, *arguments))


def run_benchmarks(orange_environment):
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        table, array = directory / "points.csv", directory / "points.npy"
        run_python("-m", "visualizer", "--json")  # so that nothing is compiled on the clock
        for count in COUNTS:
            np.savetxt(table, make_blobs(count), delimiter=",")
            np.save(array, make_blobs(count))
            for algorithm in ALGORITHMS:
                command, case = ("-m", "visualizer", algorithm, table), f"{algorithm}, {count:,}"
                peer = ("--json", measure_command(*command, "--json"), 0)
                yield Result(f"--json, {case}", peer[1])
                yield Result(f"visualizer.trace, {case}", measure_command("-c", TRACE, array, algorithm), *peer)
                for output, options in iter_outputs(directory, count):
                    yield Result(f"{output}, {case}", measure_command(*command, *options), *peer)
