"""The same run in scikit-learn: a comparison that explains any difference, and a script to export."""

from functools import partial

import numpy as np
lazy from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors

from visualizer.algorithms.common.neighbors.kd_tree import MAX_TREE_DIMENSION
from visualizer.algorithms.lof.algorithm import SCORE_TOLERANCE, ZERO_DISTANCE_FRACTION, LofResult
from visualizer.core.arrays import Bools, Floats, Ints
from visualizer.core.distances import CoordinateDistances
from visualizer.core.limits import MIN_SQUARABLE
from visualizer.core.messages import Message, PluralMessage
from visualizer.core.progress import Progress
from visualizer.core.subprocess_runner import run_in_subprocess
from visualizer.model.reference import ReferenceCheck, Verdict
from visualizer.model.script import Script, format_standardization

MAX_NEIGHBOR_TOTAL, MAX_HIGH_DIMENSIONAL_VALUES = 5_000_000, 200_000
MAX_IN_PROCESS_POINTS = 5_000
"""With more points, scikit-learn would hold the GIL long enough to block the window."""
SKLEARN_OFFSET = 1e-10
"""scikit-learn adds this to every mean reachability distance, whatever the data's units."""
RELATIVE_TOLERANCE = 1e-6
MAX_COMPARED_FACTOR = 1e6


def _fit_scores(values: Floats, k: int, metric: str, is_lof: bool, progress: Progress) -> tuple[Floats, Ints]:
    """Return the scores and each point's k neighbours. The brute-force search is imprecise far from the origin."""
    search = "brute" if metric == "precomputed" else "kd_tree"
    model = (LocalOutlierFactor if is_lof else NearestNeighbors)(n_neighbors=k, metric=metric, algorithm=search)
    distances, neighbors = model.fit(values).kneighbors()
    if is_lof:
        return -model.negative_outlier_factor_, neighbors
    densities = 1 / distances.mean(axis=1)
    return densities / densities[neighbors].mean(axis=1), neighbors


def _get_skip_reason(result: LofResult) -> Message | None:
    scoring, values = result.scoring, result.space.values
    if not scoring.mean_distances.all():
        return Message(
            "scikit-learn was not run: some points have k or more duplicates. Their density would be infinite, and "
            "each program limits it differently."
        )
    if scoring.mean_distances.min() < MIN_SQUARABLE or scoring.sorted_factors[-1] > MAX_COMPARED_FACTOR:
        return Message("scikit-learn was not run: it treats such small distances as duplicates.")
    is_wide = result.space.dimension > MAX_TREE_DIMENSION
    if len(values) * scoring.k > MAX_NEIGHBOR_TOTAL or (is_wide and values.size > MAX_HIGH_DIMENSIONAL_VALUES):
        return Message("scikit-learn was not run: with so many points it would take too long.")
    return None


def compare_with_sklearn(result: LofResult, progress: Progress) -> ReferenceCheck:
    if reason := _get_skip_reason(result):
        return ReferenceCheck(Verdict.SKIPPED, (reason,))
    scoring, matrix = result.scoring, result.points.distance_matrix
    values, metric = result.space.values if matrix is None else matrix, result.distances.metric or "precomputed"
    fit = partial(_fit_scores, values, scoring.k, str(metric), scoring.is_lof)
    scores, neighbors = fit(progress) if len(values) <= MAX_IN_PROCESS_POINTS else run_in_subprocess(fit, progress)
    source = () if scoring.is_lof else (Message("It has no ARD, so that was computed from its nearest neighbours."),)
    differs = ~np.isclose(scores, scoring.scores, rtol=RELATIVE_TOLERANCE, atol=0)
    if not (count := int(differs.sum())):
        return ReferenceCheck(Verdict.IDENTICAL, (Message("scikit-learn gives the same scores."), *source))

    def find_affected(has_other_density: Bools) -> Bools:
        affected: Bools = differs & (has_other_density | has_other_density[neighbors].any(axis=1))
        return affected

    by_ties = find_affected(scoring.neighbor_counts > scoring.k)
    by_offset = find_affected(scoring.is_lof & (SKLEARN_OFFSET * scoring.densities > RELATIVE_TOLERANCE / 2))
    causes = (
        (
            by_ties,
            Message(
                "It takes exactly k neighbours. Here, as in the definition, all points tied at the k-distance count."
            ),
        ),
        (
            by_offset & ~by_ties,
            Message("It adds 1e-10 to every mean distance, which matters for distances this small."),
        ),
        (differs & ~by_ties & ~by_offset, Message("Ties do not explain all of the difference.")),
    )
    verdict = PluralMessage(
        "scikit-learn gives another score for {count} point.",
        "scikit-learn gives other scores for {count} points.",
        count,
    )
    return ReferenceCheck(
        Verdict.DIFFERENT, (verdict, *(cause for mask, cause in causes if mask.any()), *source), verdict
    )


SEARCH_CODE = """\
# Equal points have equal scores, so each distinct point is computed once, and counts as often as it occurs.
distinct, groups, counts = np.unique({values}, axis=0, return_inverse=True, return_counts=True)
k_distances = KDTree({values}, metric="{metric}").query(distinct, k + 1)[0][:, k]
radii = k_distances + np.minimum({tolerance:.3g}, k_distances / 1e4)  # a margin for rounding errors
neighbors, lengths = KDTree(distinct, metric="{metric}").query_radius(distinct, radii, return_distance=True)
"""
MATRIX_SEARCH_CODE = """\
groups, counts = np.arange(len(distance_matrix)), np.ones(len(distance_matrix))
k_distances = np.sort(distance_matrix, axis=1)[:, k]
radii = k_distances + np.minimum({tolerance:.3g}, k_distances / 1e4)  # a margin for rounding errors
neighbors = [np.flatnonzero(row <= radius) for row, radius in zip(distance_matrix, radii)]
lengths = [row[others] for row, others in zip(distance_matrix, neighbors)]
"""
SCORE_CODE = """\
weights = [counts[others] - (others == point) for point, others in enumerate(neighbors)]  # not itself
means = np.array([np.average({used}, weights=w) for others, d, w in zip(neighbors, lengths, weights)])
densities = 1 / np.where(means > 0, means, {min_distance!r})
factors = np.array([np.average(densities[others], weights=w) for others, w in zip(neighbors, weights)]) / densities
scores = {scores}[groups]
is_outlier = factors[groups] > {threshold!r} * (1 + {tolerance!r})
"""


def build_script(result: LofResult) -> Script:
    scoring, distances = result.scoring, result.distances
    scale = distances.scale if isinstance(distances, CoordinateDistances) else 1.0
    code = format_standardization(result.space) + f"k = {scoring.k}\n"
    code += "# scikit-learn's LocalOutlierFactor takes exactly k neighbours. Here, ties with the k-th count too.\n"
    code += (SEARCH_CODE if distances.metric else MATRIX_SEARCH_CODE).format(
        values="X" if scale == 1 else f"X * {scale!r}",  # the squares of tiny coordinates would underflow
        metric=distances.metric,
        tolerance=distances.get_tolerance(float(scoring.k_distances.max())) * scale,
    )
    code += SCORE_CODE.format(
        used="np.maximum(k_distances[others], d)" if scoring.is_lof else "d",
        min_distance=ZERO_DISTANCE_FRACTION * (result.search.extent * scale or 1),
        scores="factors" if scoring.is_lof else "1 / factors",
        threshold=result.threshold,
        tolerance=SCORE_TOLERANCE,
    )
    return Script(
        imports=("from sklearn.neighbors import KDTree",) if distances.metric else (),
        code=code,
        outputs={"scores": "scores", "outliers": "np.flatnonzero(is_outlier)"},
        axis_titles=result.space.columns,
        labels_array="is_outlier",
    )
