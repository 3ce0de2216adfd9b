"""The same run in scikit-learn: as a check, and as an exported script."""

import math
import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
lazy from sklearn.cluster import KMeans
lazy from sklearn.exceptions import ConvergenceWarning

from visualizer.algorithms.common.label_comparison import match_labels
from visualizer.algorithms.common.prototypes.initialization import InitializationMethod
from visualizer.algorithms.kmeans.algorithm import MAX_ITERATIONS, KMeansResult
from visualizer.algorithms.kmeans.distances import compute_distances, scale_tiny_space
from visualizer.core.arrays import Floats, Ints
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.formatting import count_distinguishing_digits, format_number
from visualizer.core.limits import MIN_SQUARABLE
from visualizer.core.messages import Message, PluralMessage
from visualizer.core.metric import Metric
from visualizer.core.progress import Progress
from visualizer.model.reference import ReferenceCheck, Verdict
from visualizer.model.script import Script, format_array, format_comment, format_standardization

MIN_RELATIVE_GAP = 1e-6
"""scikit-learn computes |x|² − 2x·c + |c|², which confuses centroids closer than this times the diameter."""

SKLEARN_TEMPLATE = """\
model = KMeans({k}, init=centroids, n_init=1, tol=0).fit(X)  # the default tol can stop early
labels, centroids = model.labels_, model.cluster_centers_
"""
LOOP_TEMPLATE = """\


def assign(centroids):
    distances = np.array([{distance} for centroid in centroids])
    tied = distances <= distances.min(axis=0) + {tolerance}  # allows for rounding
    return tied.argmax(axis=0)  # a tie goes to the lower number


labels = assign(centroids)
for _ in range({iteration_count}):
{empty_cluster_code}\
    for cluster in np.unique({members}):
        centroids[cluster] = X[{members} == cluster].mean(axis=0)
    previous, labels = labels, assign(centroids)
    if (labels == previous).all():
        break
"""
RELOCATION_TEMPLATE = """\
    members, distances = labels.copy(), {distance}
    for empty in np.setdiff1d(range(len(centroids)), labels):  # relocate to the farthest point
        farthest = np.argmax(distances >= distances.max() - {tolerance})
        members[farthest], distances[farthest] = empty, -np.inf
"""
REMOVAL_CODE = """\
    kept, labels = np.unique(labels, return_inverse=True)  # remove the centroids that have no points
    centroids = centroids[kept]
"""
SCALING_TEMPLATE = """\
scale = 2.0**{exponent}  # without this exact factor, the squared distances would underflow
X, centroids = X * scale, centroids * scale
{code}\
X, centroids = X / scale, centroids / scale
"""


def fit_sklearn(values: Floats, centroids: Floats) -> tuple[Ints, float]:
    """Return the labels and the SSE of scikit-learn's KMeans, run until no point changes cluster."""
    model = KMeans(len(centroids), init=centroids, n_init=1, max_iter=MAX_ITERATIONS, tol=0, algorithm="lloyd")
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # about empty clusters
        return model.fit(values).labels_, float(model.inertia_)


def compare_with_sklearn(result: KMeansResult, progress: Progress) -> ReferenceCheck:
    if result.metric is Metric.MANHATTAN:
        reason = Message("scikit-learn's KMeans has no Manhattan distance, so it cannot check this run.")
        return ReferenceCheck(Verdict.SKIPPED, (reason,))
    progress(0)
    space, scale = scale_tiny_space(result.space, result.centroid_history[0])
    labels, sse = fit_sklearn(space.values, result.centroid_history[0] * scale)
    sse = sse / scale / scale
    progress(1)
    if not (count := int(np.count_nonzero(labels != result.labels))):
        text = Message("From the same initialization, scikit-learn gives the same clusters, with SSE {sse}.", sse=sse)
        summary = Message("scikit-learn gives the same clusters, with SSE {sse}.", sse=sse)
        return ReferenceCheck(Verdict.IDENTICAL, (text,), summary)
    causes = tuple(_list_causes(result)) or (
        Message("There was no tie or empty cluster, but its faster formula for distances keeps fewer digits."),
    )
    if not len(match_labels(result.labels, labels, result.k).differing_indices):
        text = Message(
            "From the same initialization, scikit-learn gives the same clusters, but numbers them differently."
        )
        summary = Message("scikit-learn gives the same clusters, but numbers them differently.")
        return ReferenceCheck(Verdict.EQUIVALENT, (text, *causes), summary)
    digits = 4 if math.isclose(sse, result.sse) else count_distinguishing_digits(sse, result.sse)
    text = PluralMessage(
        "From the same initialization, scikit-learn puts {count} point in another cluster.",
        "From the same initialization, scikit-learn puts {count} points in other clusters.",
        count,
    )
    summary = PluralMessage(
        "scikit-learn puts {count} point in another cluster.",
        "scikit-learn puts {count} points in other clusters.",
        count,
    )
    values = {"other": format_number(sse, digits), "own": format_number(result.sse, digits)}
    comparison = Message("Its SSE is {other}, and the SSE here is {own}.", **values)
    return ReferenceCheck(Verdict.DIFFERENT, (text, comparison, *causes), summary)


def _list_causes(result: KMeansResult) -> Iterator[Message]:
    """Yield the first occurrence of each case in which the two implementations can diverge."""
    iterations = list(enumerate(result.assignments, start=1))
    if tie := next((iteration for iteration, assignment in iterations if assignment.tie_count), None):
        yield Message("Iteration {n} has a tie. Here the lower number wins; in scikit-learn, rounding decides.", n=tie)
    if empty := next((iteration for iteration, assignment in iterations if assignment.empty_clusters), None):
        yield Message("Iteration {n} has an empty cluster.", n=empty)
        if result.parameters["empty"] == "relocate":
            yield Message("Both relocate it, but scikit-learn can choose the farthest points in another order.")
        elif result.parameters["empty"] == "drop":
            yield Message("Here its centroid is removed, and scikit-learn relocates it.")
        else:
            yield Message("Here its centroid stays, and scikit-learn relocates it.")


def build_script(result: KMeansResult) -> Script:
    script = build_clustering_script(result)
    return replace(script, code=format_standardization(result.space) + script.code)


def build_clustering_script(result: KMeansResult) -> Script:
    """Return the part of the script that follows the definition of `X`."""
    space, scale = scale_tiny_space(result.space, result.centroid_history[0])
    diameter = float(Metric.EUCLIDEAN.compute_norm(np.ptp(space.bounds, axis=0)))
    min_gap = max(MIN_RELATIVE_GAP * diameter, MIN_SQUARABLE)
    all_gaps = (compute_distances(each * scale, each * scale, Metric.EUCLIDEAN) for each in result.centroid_history)
    has_close_centroids = any(((gaps > 0) & (gaps < min_gap)).any() for gaps in all_gaps)
    conditions = {
        "it has no Manhattan distance": result.metric is Metric.MANHATTAN,
        "it lets rounding break a tie": result.has_tie,
        "it has its own way to refill an empty cluster": any(each.empty_clusters for each in result.assignments),
        "it may stop elsewhere in a run that does not converge": not result.converged,
        "its formula for distances keeps too few digits to tell these centroids apart": has_close_centroids,
    }
    if differences := [difference for difference, applies in conditions.items() if applies]:
        comment = f"scikit-learn's KMeans would differ: {'; '.join(differences)}. So the iterations are written out."
        code = format_comment(comment) + _format_loop(result, space, has_close_centroids)
    else:
        code = SKLEARN_TEMPLATE.format(k=result.k)
    if scale != 1:
        code = SCALING_TEMPLATE.format(exponent=int(math.log2(scale)), code=code)
    return Script(
        imports=() if differences else ("from sklearn.cluster import KMeans",),
        code=_format_initialization(result) + code,
        outputs={
            "labels": "labels",
            "cluster_sizes": f"np.bincount(labels, minlength={len(result.centroid_history[-1])})",
            "centroids": "centroids",
            "sse": "np.sum((X - centroids[labels]) ** 2)",
        },
        axis_titles=space.columns,
        labels_array="labels",
        centers_array="centroids",
    )


def _format_initialization(result: KMeansResult) -> str:
    if not (indices := list(result.initialization.point_indices)):
        return (
            f"centroids = {format_array(result.centroid_history[0])}  # the initial centroids, in the same units as X\n"
        )
    if result.initialization.method is InitializationMethod.KMEANS_PLUS_PLUS:
        return f"centroids = X[{indices}]  # the rows that k-means++ chooses with seed {result.parameters['seed']}\n"
    return f"centroids = X[{indices}]  # the initial centroids\n"


def _format_loop(result: KMeansResult, space: FeatureSpace, has_close_centroids: bool) -> str:
    tolerance = float(space.get_tolerance(result.metric.compute_norm(np.ptp(space.bounds, axis=0)), result.metric))
    has_relocation = any(update.relocations for update in result.updates)

    def format_distance(centroid: str, metric: Metric) -> str:
        if has_close_centroids and metric is Metric.EUCLIDEAN:  # hypot's squares do not underflow
            return f"np.hypot.reduce(X - {centroid}, axis=1, initial=0)"
        return f"np.linalg.norm(X - {centroid}, ord={metric.minkowski_p}, axis=1)"

    def format_tolerance(distance: str) -> str:
        return f"np.minimum({tolerance:.3g}, {distance} / 1e4)" if has_close_centroids else f"{tolerance:.3g}"

    relocation = RELOCATION_TEMPLATE.format(
        distance=format_distance("centroids[labels]", Metric.EUCLIDEAN), tolerance=format_tolerance("distances.max()")
    )
    return LOOP_TEMPLATE.format(
        distance=format_distance("centroid", result.metric),
        tolerance=format_tolerance("distances.min(axis=0)"),
        iteration_count=MAX_ITERATIONS if result.converged else len(result.updates),
        empty_cluster_code=relocation
        if has_relocation
        else REMOVAL_CODE * any(each.removed for each in result.updates),
        members="members" if has_relocation else "labels",
    )
