"""The whole window's cost for one frame, beside plain pyqtgraph and, if it is installed, Orange."""

import statistics
import sys
from pathlib import Path

import numpy as np
import pyqtgraph as pg

from tests.benchmarks.harness import (
    WINDOW_SIZE,
    Result,
    make_blobs,
    measure_frame_times,
    measure_median_frame,
    open_window,
    run_python,
    wait_until_idle,
)
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.gui.app import create_app

ORANGE_GOALS = {1_000: 3, 10_000: 20, 100_000: 100}
PYQTGRAPH_GOALS = {10_000: 4, 100_000: 25}
FRAMES_PER_STEP = 24
MAX_STEPS = 30


def measure_pyqtgraph_frame(points):
    create_app()
    plot, scatter = pg.PlotWidget(), pg.ScatterPlotItem(size=5, pen=None)
    plot.addItem(scatter)
    plot.resize(*WINDOW_SIZE)
    plot.show()
    brushes = np.array([pg.mkBrush(color) for color in "rgbcm"])[np.arange(len(points)) % 5]
    time = measure_median_frame(lambda shift: scatter.setData(pos=points + shift, brush=brushes), np.arange(7) / 100)
    plot.close()
    return time


def run_orange(environment, count):
    interpreter = Path(environment, "Scripts" if sys.platform == "win32" else "bin", "python")
    return run_python(Path(__file__).with_name("orange_peer.py"), str(count), interpreter=interpreter)


def measure_step_frames(window):
    """The mean frame of each step, or in a long run of steps spread all through it."""
    session, means = window.session, []
    for step in np.unique(np.linspace(1, session.timeline.last_step, MAX_STEPS).round()):
        session.set_position(step - 1)
        wait_until_idle(window)
        positions = np.linspace(step - 1, step, FRAMES_PER_STEP + 1)[1:]
        means.append(statistics.mean(measure_frame_times(session.set_position, positions.tolist())))
    return means


def measure_slowest_tab(window):
    inspector, times = window.side_panel.inspector, []
    for tab in list(inspector.tab_bar.buttons):
        inspector.open_tab(tab)
        times.append(measure_step_frames(window))
    return max(times, key=statistics.mean)


def iter_expensive_scenes(count):
    yield "PCA in 3-D", make_blobs(count, columns=3), "pca", {}
    yield "PCA of 64 columns", make_blobs(count, columns=64), "pca", {}
    yield "K-means, k = 50", make_blobs(count), "kmeans", {"k": 50}
    yield "K-means, k = 50, Manhattan", make_blobs(count), "kmeans", {"k": 50, "metric": "manhattan"}


def measure_gestures(window):
    session, canvas = window.session, window.canvas_area.canvas
    steps = np.random.default_rng(0).integers(session.timeline.last_step, size=15).tolist()
    yield "Jump", measure_median_frame(session.set_position, steps)
    session.set_position(session.timeline.last_step - 1)
    yield "Pan", measure_median_frame(lambda right: canvas.pan_by(right, 2), [7] * 15)
    yield "Zoom", measure_median_frame(canvas.zoom_by, [1.03] * 15)


def run_benchmarks(orange_environment):
    for count, orange_goal in ORANGE_GOALS.items():
        points = make_blobs(count)
        peers = [("plain pyqtgraph", measure_pyqtgraph_frame(points), PYQTGRAPH_GOALS.get(count, 0))]
        if orange_environment:
            peers.append(("Orange", float(run_orange(orange_environment, count)), orange_goal))
        scenes = [(algorithm.title, points, name, {}) for name, algorithm in ALGORITHMS.items()]
        small = count == min(ORANGE_GOALS)  # where the side panel and the landmarks weigh most
        for title, rows, name, options in (*scenes, *iter_expensive_scenes(count)):
            with open_window(rows, name, **options) as window:
                steps = measure_slowest_tab(window) if small else measure_step_frames(window)
                label = f"Frame, {title}, {count:,}"
                yield from (Result(label, statistics.mean(steps), *peer) for peer in peers)
                yield Result(f"{label}: its slowest step", max(steps), *peers[-1][:2], goal=0)
                if count == max(ORANGE_GOALS):
                    for gesture, ours in measure_gestures(window):
                        yield Result(f"{gesture}, {title}, {count:,}", ours, *peers[0][:2], goal=10)
