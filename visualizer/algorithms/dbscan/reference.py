"""The same run in scikit-learn: a comparison that explains any difference, and a script to export."""

from functools import partial

import numpy as np
lazy from sklearn.cluster import DBSCAN

from visualizer.algorithms.common.first_point import find_first_points
from visualizer.algorithms.common.neighbors.kd_tree import MAX_TREE_DIMENSION
from visualizer.algorithms.dbscan.algorithm import DbscanResult
from visualizer.core.arrays import Floats, Ints
from visualizer.core.distances import MAX_RADIUS, CoordinateDistances
from visualizer.core.messages import Message, PluralMessage
from visualizer.core.progress import Progress
from visualizer.core.subprocess_runner import run_in_subprocess
from visualizer.model.parameters import ParameterValues
from visualizer.model.reference import ReferenceCheck, Verdict
from visualizer.model.script import Script, format_comment, format_standardization
from visualizer.model.trace import NOISE

MAX_NEIGHBOR_TOTAL = 25_000_000
"""scikit-learn stores every neighbourhood, at 8 bytes for each neighbour."""
MAX_HIGH_DIMENSIONAL_POINTS = 20_000
"""In high dimensions it compares every pair of points."""
MAX_IN_PROCESS_POINTS = 20_000
"""With more points, it would hold the GIL long enough to block the window."""
MAX_EXAMINED_POINTS = 2000
"""With more points, the script adds the tolerance without checking whether any pair needs it."""


def compare_with_sklearn(result: DbscanResult, progress: Progress) -> ReferenceCheck:
    if reason := _get_skip_reason(result):
        return ReferenceCheck(Verdict.SKIPPED, (reason,))
    distances, row_order = result.neighborhoods.distances, np.arange(len(result))
    eps, is_reordered = min(result.neighborhoods.eps, MAX_RADIUS), not np.array_equal(result.seed_order, row_order)
    order = result.visit_order if is_reordered else row_order
    # Far from the origin, its brute-force search can take every point for a neighbour and exhaust the memory.
    is_far = isinstance(distances, CoordinateDistances) and distances.max_magnitude > 1e6 * eps
    needs_tree = is_far and len(result) ** 2 > MAX_NEIGHBOR_TOTAL
    default_search = "kd_tree" if needs_tree else "auto"

    def compute_labels(eps: float, order: Ints, search: str) -> Ints:
        progress(0.5)
        if isinstance(distances, CoordinateDistances):
            values, options = distances.scaled_values[order], {"metric": distances.metric.value, "algorithm": search}
        else:
            values, options = distances.compute_block(order, order), {"metric": "precomputed"}
        fit = partial(_fit_labels, values, {"eps": eps, "min_samples": result.min_samples, **options})
        labels = np.empty_like(order)
        labels[order] = fit(progress) if len(result) <= MAX_IN_PROCESS_POINTS else run_in_subprocess(fit, progress)
        return labels

    reference_labels = compute_labels(eps, row_order, default_search)
    if np.array_equal(reference_labels, result.labels):
        return ReferenceCheck(Verdict.IDENTICAL, (Message("scikit-learn gives the same answer, label for label."),))
    if is_reordered and np.array_equal(compute_labels(eps, order, default_search), result.labels):
        return _explain_order_difference(result, reference_labels)
    if not np.array_equal(compute_labels(result.neighborhoods.radius, order, "kd_tree"), result.labels):
        cause = Message("scikit-learn gives a different answer, and neither rounding nor the visit order explains it.")
    elif np.array_equal(compute_labels(eps, order, "kd_tree"), result.labels):
        cause = Message(
            "scikit-learn differs, because its default search has large rounding errors on these points. "
            "With algorithm='kd_tree' and this visit order it gives the same answer."
        )
    else:
        cause = Message(
            "scikit-learn differs, because a distance of exactly eps becomes slightly larger in floating "
            "point, so it omits that neighbour. With a slightly larger eps and this visit order it agrees."
        )
    return ReferenceCheck(Verdict.DIFFERENT, (cause,))


def _fit_labels(values: Floats, options: ParameterValues, progress: Progress) -> Ints:
    labels: Ints = DBSCAN(**options).fit_predict(values)
    return labels


def _get_skip_reason(result: DbscanResult) -> Message | None:
    distances, neighborhoods = result.neighborhoods.distances, result.neighborhoods
    if not isinstance(distances, CoordinateDistances):
        return None
    if distances.scale != 1:
        return Message("scikit-learn was not run: the squares of such small numbers underflow to 0.")
    if distances.space.dimension > MAX_TREE_DIMENSION and len(result) > MAX_HIGH_DIMENSIONAL_POINTS:
        return Message("scikit-learn was not run: with so many points and features it would take too long.")
    if not neighborhoods.index.is_mean_count_at_most(neighborhoods.radius, MAX_NEIGHBOR_TOTAL / len(result)):
        return Message("scikit-learn was not run: it stores every neighbourhood, which here needs too much memory.")
    return None


def _explain_order_difference(result: DbscanResult, reference_labels: Ints) -> ReferenceCheck:
    renumbering = np.full(len(result.cluster_sizes) + 1, NOISE)  # `NOISE` indexes the last entry
    renumbering[result.labels[result.is_core]] = reference_labels[result.is_core]
    if not (count := int((renumbering[result.labels] != reference_labels).sum())):
        cause = Message("scikit-learn finds the same clusters. It visits in row order, so it numbers them differently.")
        return ReferenceCheck(Verdict.EQUIVALENT, (cause,))
    cause = PluralMessage(
        "scikit-learn visits in row order, so {count} border point shared by two clusters is in the other one.",
        "scikit-learn visits in row order, so {count} border points shared by two clusters are in the other one.",
        count,
    )
    return ReferenceCheck(Verdict.DIFFERENT, (cause, Message("In this visit order it gives the same answer.")))


def build_script(result: DbscanResult, values: ParameterValues) -> Script:
    distances, eps, radius = result.neighborhoods.distances, result.neighborhoods.eps, result.neighborhoods.radius
    if isinstance(distances, CoordinateDistances):
        code, options = format_standardization(distances.space), f'metric="{distances.metric}", algorithm="kd_tree"'
    else:
        code, options = "X = distance_matrix\n", 'metric="precomputed"'
    code += f"eps = {eps!r}\n"
    if len(result) > MAX_EXAMINED_POINTS or _has_pair_at_eps(result):
        code += format_comment(
            "scikit-learn can differ where two points are exactly eps apart: in floating point, "
            "0.8 - 0.5 > 0.3. This margin keeps them neighbours, as they are on paper."
        )
        code += f"eps += {radius - eps:.3g}\n"
    if isinstance(distances, CoordinateDistances) and distances.scale != 1:
        code += format_comment("The squares of such small numbers underflow in scikit-learn, so they are scaled up.")
        code += f"X, eps = X * {distances.scale!r}, {distances.scale_radius(radius)!r}\n"
    code += f"model = DBSCAN(eps, min_samples={result.min_samples}, {options})\n"
    code += _format_fit(result, values) + 'roles = np.select([core, labels >= 0], ["core", "border"], "noise")\n'
    return Script(
        imports=("from sklearn.cluster import DBSCAN",),
        code=code,
        outputs={
            "labels": "labels",
            "cluster_sizes": "np.bincount(labels[labels >= 0])",
            "noise": "np.sum(labels == -1)",
            "roles": "roles",
        },
        plotted_array="X" if distances.metric else "points",
        axis_titles=result.points.columns,
        labels_array="labels",
    )


def _has_pair_at_eps(result: DbscanResult) -> bool:
    points = np.arange(len(result))
    return bool(result.neighborhoods.is_on_boundary(result.neighborhoods.distances.compute_block(points, points)).any())


def _format_fit(result: DbscanResult, values: ParameterValues) -> str:
    if values["order"] == "rows" and values["first_point"] is None:
        return "labels = model.fit_predict(X)\ncore = np.isin(np.arange(len(X)), model.core_sample_indices_)\n"
    code = format_comment(
        "scikit-learn visits in row order, so it can number the clusters differently and give a shared border "
        "point to another cluster. It therefore gets the points in this run's order."
    )
    code += "order = np.arange(len(X))\n"
    if values["order"] == "shuffled":
        code += f"np.random.default_rng({values['seed']}).shuffle(order)\n"
    if values["first_point"] is not None:
        code += f"first = {find_first_points(result.points, values['first_point'])}\n"
        code += "order = np.append(first, order[~np.isin(order, first)])\n"
    reordered = "X[order]" if result.points.distance_matrix is None else "X[np.ix_(order, order)]"
    return code + (
        f"labels = model.fit_predict({reordered})[np.argsort(order)]\n"
        "core = np.isin(np.arange(len(X)), order[model.core_sample_indices_])\n"
    )
