"""The same run in scikit-learn: a comparison that explains any difference, and a script to export."""

from functools import partial
from typing import Any

import numpy as np
lazy from sklearn.cluster import OPTICS

from visualizer.algorithms.optics.algorithm import XI_MARGIN, OpticsResult
from visualizer.core.arrays import Floats, Ints
from visualizer.core.distances import MAX_RADIUS
from visualizer.core.messages import Message
from visualizer.core.metric import Metric
from visualizer.core.progress import Progress
from visualizer.core.subprocess_runner import run_in_subprocess
from visualizer.model.reference import ReferenceCheck, Verdict
from visualizer.model.script import Script, format_comment, format_standardization

MAX_COMPARED_POINTS, MAX_COMPARED_TERMS = 10_000, 2e9
"""scikit-learn takes about ten seconds for this many points, or for this value of n² × dimension."""
MAX_IN_PROCESS_POINTS = 500
"""A larger fit runs in a subprocess, so that it can be cancelled."""
SKLEARN_RESOLUTION = 1e-15
"""scikit-learn rounds every distance to a multiple of this."""


def _fit_model(values: Floats, options: dict[str, Any], progress: Progress) -> tuple[Ints, Floats, Floats, Ints]:
    with np.errstate(divide="ignore", over="ignore"):
        model = OPTICS(**options).fit(values)
    return model.ordering_, model.reachability_, model.core_distances_, model.labels_


def compare_with_sklearn(result: OpticsResult, progress: Progress) -> ReferenceCheck:
    count, metric, ordering = len(result), result.distances.metric, result.ordering
    if count > MAX_COMPARED_POINTS or count**2 * result.space.dimension > MAX_COMPARED_TERMS:
        return ReferenceCheck(Verdict.SKIPPED, (Message("scikit-learn was not run: it would take too long."),))
    if result.reachability[result.reachability > 0].min() < 1e6 * SKLEARN_RESOLUTION:
        reason = Message("scikit-learn was not run: it rounds to 15 decimals, and these distances are too small.")
        return ReferenceCheck(Verdict.SKIPPED, (reason,))
    options: dict[str, Any] = {"min_samples": ordering.min_samples, "xi": result.xi}
    options |= {"metric": "precomputed"} if metric is None else {"p": metric.minkowski_p, "algorithm": "kd_tree"}
    options |= {} if result.eps is None else {"cluster_method": "dbscan", "eps": result.eps}
    matrix = result.points.distance_matrix
    fit = partial(_fit_model, result.space.values if matrix is None else matrix.copy(), options)
    order, reachability, core_distances, labels = (
        fit(progress) if count <= MAX_IN_PROCESS_POINTS else run_in_subprocess(fit, progress)
    )
    # Until the orderings diverge, and at that visit too if a tie is the cause, the two plots have the same heights.
    agreed_count = int(np.append(order != ordering.order, True).argmax())
    slope, offset = result.distances.tolerance_terms
    is_close = partial(np.allclose, rtol=2 * slope, atol=2 * (offset + SKLEARN_RESOLUTION))
    heights = reachability[order[: agreed_count + 1]]
    own_heights = result.reachability[ordering.order[: agreed_count + 1]]
    if not is_close(heights, own_heights) or not is_close(core_distances, result.core_distances):
        cause = Message("scikit-learn gives different distances, and rounding does not explain it.")
    elif agreed_count < count:
        cause = Message(
            "scikit-learn's ordering differs from visit {step}. Points {first} and {second} tie there, and a rounding "
            "error makes it choose the later row.",
            step=agreed_count + 1,
            first=result.points.get_name(ordering.order[agreed_count]),
            second=result.points.get_name(order[agreed_count]),
        )
    elif np.array_equal(labels, result.labels):
        agreement = Message("scikit-learn gives the same ordering, distances and labels.")
        return ReferenceCheck(Verdict.IDENTICAL, (agreement,))
    else:
        cause = Message(
            "scikit-learn gives the same plot but other labels, because rounding errors separate values that are "
            "equal on paper."
        )
    return ReferenceCheck(Verdict.DIFFERENT, (cause,))


ORDERING_CODE = """

def get_distances(p):
    return {row}


def get_tolerance(distance):  # values that differ by less than this rounding error are tied
    return np.minimum({slope!r} * distance + {offset!r}, distance / 1e4)


n, min_samples = len(X), {min_samples}
core, reach, predecessor = np.zeros(n), np.full(n, np.inf), np.full(n, -1)
threshold, unvisited, ordering = reach.copy(), np.ones(n, dtype=bool), np.zeros(n, dtype=int)
for step in range(n):
    p = ordering[step] = np.argmax(unvisited & (threshold <= reach[unvisited].min()))
    unvisited[p], row = False, get_distances(p)
    core[p] = np.partition(row, min_samples - 1)[min_samples - 1]
    candidate = np.maximum(core[p], row)
    lower = unvisited & (candidate < threshold)
    reach[lower], predecessor[lower] = candidate[lower], p
    threshold[lower] = reach[lower] - get_tolerance(reach[lower])

"""
XI_CODE = """\
values = np.sort(reach)
levels = values[np.append(True, np.diff(values) > get_tolerance(values[:-1]))]
with np.errstate(divide="ignore", over="ignore"):
    labels, _ = cluster_optics_xi(
        reachability=levels[levels.searchsorted(reach, "right") - 1],  # tied values become equal
        predecessor=predecessor, ordering=ordering, min_samples=min_samples,
        xi={xi},
    )
"""
CUT_CODE = """\
eps = {eps!r}
labels = cluster_optics_dbscan(
    reachability=reach, core_distances=core, ordering=ordering, eps=eps + get_tolerance(eps)
)
"""
ROW_EXPRESSIONS = {
    Metric.EUCLIDEAN: "np.hypot.reduce(np.abs(X - X[p]), axis=1)",
    Metric.MANHATTAN: "np.abs(X - X[p]).sum(axis=1)",
    None: "distance_matrix[p]",
}


def build_script(result: OpticsResult) -> Script:
    distances, scale = result.ordering.distances, result.scale
    code, unscale = format_standardization(result.space), "" if scale == 1 else f" / {scale!r}"
    if scale != 1:
        code += f"X = X * {scale!r}  # an exact factor that keeps the precision of tiny distances\n"
    code += format_comment(
        "The loop below is sklearn.cluster.OPTICS, except for ties. There a rounding error decides them, and here "
        "the first row does, as on paper."
    )
    slope, offset = map(float, distances.tolerance_terms)
    row = ROW_EXPRESSIONS[distances.metric]
    code += ORDERING_CODE.format(row=row, slope=slope, offset=offset, min_samples=result.ordering.min_samples)
    if result.eps is None:
        code += XI_CODE.format(xi=f"{result.xi!r} - {min(XI_MARGIN, result.xi)!r}")
    else:
        code += CUT_CODE.format(eps=min(result.eps * scale, MAX_RADIUS))
    return Script(
        imports=(f"from sklearn.cluster import cluster_optics_{'xi' if result.eps is None else 'dbscan'}",),
        code=code,
        outputs={
            "ordering": "ordering",
            "reachability": f"np.where(np.isinf(reach), None, reach{unscale})",
            "core_distances": f"(core{unscale})" if unscale else "core",
            "labels": "labels",
        },
        axis_titles=result.space.columns,
        labels_array="labels",
    )
