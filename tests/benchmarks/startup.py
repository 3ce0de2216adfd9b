"""From starting Python to the first painted window, and on to the first that shows the run."""

from functools import partial

from tests.benchmarks.frames import run_orange
from tests.benchmarks.harness import Result, measure_best_time, run_python

FIRST_PAINT = """
import gc, os, sys
gc.disable()  # as `main` does before it imports Canvas
from visualizer.cli.main import main
from visualizer.gui.widgets.canvas import Canvas

def paint_and_exit(canvas, event, paint=Canvas.paintEvent):
    paint(canvas, event)
    if "run" not in sys.argv or not canvas.window().session.timeline.is_pending:
        os._exit(0)

Canvas.paintEvent = paint_and_exit
main([])
"""


def run_benchmarks(orange_environment):
    window, run = (measure_best_time(7, partial(run_python, "-c", FIRST_PAINT, until)) for until in ("window", "run"))
    peers = [("import pyqtgraph", measure_best_time(7, partial(run_python, "-c", "import pyqtgraph")), 1 / 2.5)]
    if orange_environment:
        peers.append(("Orange", measure_best_time(3, partial(run_orange, orange_environment, 0)), 2))
    for name, peer, goal in peers:
        yield Result("Start to the first painted window", window, name, peer, goal)
        yield Result("Start to the first painted run", run, name, peer, goal=0)
