"""PAM with every step, beside the `kmedoids` package. That peer is optional, and without it there are no rows."""

from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import islice

from scipy.spatial.distance import cdist

from tests.benchmarks.harness import Result, measure_best_time
from tests.benchmarks.runs import measure_trace
from tests.benchmarks.shapes import iter_shapes

COUNT = 2000


def run_benchmarks(orange_environment):
    if not find_spec("kmedoids"):
        return
    for name, points, _, k in islice(iter_shapes(COUNT), 2):
        # Our time includes the distance matrix, and the peer's does not.
        peer = measure_best_time(2, partial(import_module("kmedoids").pam, cdist(points, points), k, init="build"))
        ours = measure_trace(points, "kmedoids", k=k)
        yield Result(f"PAM, 2,000, {name}, k = {k}", ours, "kmedoids.pam", peer, goal=2)
