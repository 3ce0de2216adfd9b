"""How long a million-row CSV takes to read, beside pandas.read_csv. The goal is at most twice its time."""

import io

import numpy as np
import pandas as pd

from tests.benchmarks.harness import Result, measure_best_time
from visualizer.data.tables import InputSource, read_table

ROWS = 1_000_000
REPEATS = 5


def iter_tables():
    points = (np.random.default_rng(0).normal(size=(ROWS, 2)) * 10).tolist()
    yield "two columns", "x,y\n" + "".join(f"{x!r},{y!r}\n" for x, y in points)
    yield "four decimals", "x,y\n" + "".join(f"{x:.4f},{y:.4f}\n" for x, y in points)
    rows = (f"P{row},{x!r},{y!r},{'left' if x < 0 else 'right'}\n" for row, (x, y) in enumerate(points))
    yield "names and classes", "name,x,y,class\n" + "".join(rows)


def run_benchmarks(orange_environment):
    for label, text in iter_tables():
        data = text.encode()
        ours = measure_best_time(REPEATS, lambda data=data: read_table(InputSource("points.csv", data)))
        peer = measure_best_time(REPEATS, lambda data=data: pd.read_csv(io.BytesIO(data)))
        yield Result(f"Read a million-row CSV, {label}", ours, "pandas.read_csv", peer, goal=1 / 2)
