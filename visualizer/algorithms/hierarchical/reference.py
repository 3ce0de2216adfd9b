"""The same run in SciPy: a comparison that explains any difference, and a script to export."""

from functools import partial

import numpy as np
lazy from scipy.cluster import hierarchy
lazy from scipy.spatial import distance

from visualizer.algorithms.hierarchical.algorithm import Linkage
from visualizer.algorithms.hierarchical.result import HierarchicalResult, Tree
from visualizer.core.arrays import Floats
from visualizer.core.messages import Message
from visualizer.core.metric import Metric
from visualizer.core.progress import Progress
from visualizer.core.subprocess_runner import run_in_subprocess
from visualizer.model.reference import ReferenceCheck, Verdict
from visualizer.model.script import Script, format_comment, format_standardization

MAX_IN_PROCESS_POINTS = 1000
"""With more points, SciPy would hold the GIL long enough to block the window."""

UPDATE_CODE = {
    Linkage.SINGLE: "np.minimum(D[a], D[b])",
    Linkage.COMPLETE: "np.maximum(D[a], D[b])",
    Linkage.AVERAGE: "(na * D[a] + nb * D[b]) / (na + nb)",
    Linkage.WEIGHTED: "(D[a] + D[b]) / 2",
    Linkage.CENTROID: "np.sqrt((na * D[a] ** 2 + nb * D[b] ** 2 - na * nb * h**2 / (na + nb)) / (na + nb))",
    Linkage.MEDIAN: "np.sqrt(D[a] ** 2 / 2 + D[b] ** 2 / 2 - h**2 / 4)",
    Linkage.WARD: "np.sqrt(((na + sizes) * D[a] ** 2 + (nb + sizes) * D[b] ** 2 - sizes * h**2) / (na + nb + sizes))",
}
TEXTBOOK_CODE = """\
D, sizes, nodes, Z = squareform(distances), np.ones(n), list(range(n)), np.zeros((n - 1, 4))
np.fill_diagonal(D, np.inf)
minima = D.min(axis=1)
for step in range(n - 1):
    limit = minima.min() + min({slope:.3g} * minima.min() + {offset:.3g}, minima.min() / 1e4)  # rounding error
    a = np.argmax(minima <= limit)
    b = np.argmax(D[a] <= limit)
    h, na, nb = D[a, b], sizes[a], sizes[b]
    Z[step] = *sorted([nodes[a], nodes[b]]), h, na + nb
    row = {update}
    row[[a, b]] = np.inf
    stale = (np.minimum(D[a], D[b]) == minima) & (row > minima)
    stale[[a, b]] = True
    D[a] = D[:, a] = row
    D[b] = D[:, b] = np.inf
    minima = np.minimum(minima, row)
    minima[stale] = D[stale].min(axis=1)
    sizes[a], nodes[a] = na + nb, n + step
"""
CUT_CODE = """\
members = {i: [i] for i in range(n)}
for step, (left, right) in enumerate(children[:merge_count]):
    members[n + step] = members.pop(left) + members.pop(right)
labels = np.zeros(n, dtype=int)
for label, rows in enumerate(sorted(members.values(), key=min)):
    labels[rows] = label
"""


def _compute_linkage(values: Floats, metric: Metric | None, method: str, progress: Progress) -> Floats:
    condensed = distance.pdist(values, metric.scipy_name) if metric else distance.squareform(values, checks=False)
    merges: Floats = hierarchy.linkage(condensed, method)
    return merges


def _hash_clusters(children: list[list[int]]) -> list[int]:
    """Return, for each merge, a hash of its set of points: the sum of a random number for each."""
    keys: list[int] = np.random.default_rng(0).integers(2**62, size=len(children) + 1).tolist()
    for left, right in children:
        keys.append(keys[left] + keys[right])
    return keys[len(children) + 1 :]


def compare_with_scipy(result: HierarchicalResult, progress: Progress) -> ReferenceCheck:
    tree, matrix = result.tree, result.points.distance_matrix
    if tree.count == 1:
        return ReferenceCheck(Verdict.SKIPPED, (Message("SciPy was not run: it needs at least two points."),))
    values = result.space.values if matrix is None else matrix
    fit = partial(_compute_linkage, values, tree.distances.metric, tree.linkage.value)
    reference = fit(progress) if tree.count <= MAX_IN_PROCESS_POINTS else run_in_subprocess(fit, progress)
    keys, reference_keys = (_hash_clusters(pairs.tolist()) for pairs in (tree.children, reference[:, :2].astype(int)))
    heights = dict(zip(reference_keys, reference[:, 2].tolist(), strict=True))
    is_equal = np.isclose([heights.get(key, np.nan) for key in keys], tree.heights, rtol=1e-9, atol=0)
    notes = [Message("Its heights are √(2 × the increase in SSE).")] * result.shows_sse
    if is_equal.all() and keys == reference_keys:
        return ReferenceCheck(Verdict.IDENTICAL, (Message("SciPy gives the same merges, in the same order."), *notes))
    if is_equal.all():
        cause = Message("SciPy gives the same dendrogram, but lists merges of equal height in another order.")
        return ReferenceCheck(Verdict.EQUIVALENT, (cause, *notes))
    step = int(is_equal.argmin()) + 1
    if any(merge.tied_pair for merge in tree.merges[:step]):
        cause = Message(
            "SciPy differs from step {step}, because it breaks a tie in another way. Both are valid.", step=step
        )
    else:
        cause = Message("SciPy differs from step {step}, and no tie explains it.", step=step)
    return ReferenceCheck(Verdict.DIFFERENT, (cause,))


def _format_merges(tree: Tree) -> str:
    call = f'linkage(distances, "{tree.linkage}")'
    if not any(merge.tied_pair for merge in tree.merges):
        return f"Z = {call}\n" if tree.merges else "Z = np.zeros((0, 4))  # SciPy needs two points\n"
    top = float(tree.heights.max()) or 1.0
    low, high = map(tree.distances.get_tolerance, (top, 2 * top))
    comment = f"Some distances tie, and SciPy's {call} breaks ties in another way. Here the first rows merge."
    slope, offset = (high - low) / top, max(2 * low - high, 0)
    if high >= 2 * top / 1e4:  # the cap applies at every height
        slope, offset = 1e-4, 0
    return format_comment(comment) + TEXTBOOK_CODE.format(slope=slope, offset=offset, update=UPDATE_CODE[tree.linkage])


def build_script(result: HierarchicalResult) -> Script:
    metric = result.tree.distances.metric
    source = f'pdist(X, "{metric.scipy_name}")' if metric else "squareform(distance_matrix, checks=False)"
    code = format_standardization(result.space) + f"n, distances = len(X), {source}\n" + _format_merges(result.tree)
    code += f"children, heights = Z[:, :2].astype(int), Z[:, 2]{' ** 2 / 2' * result.shows_sse}\n"
    if result.threshold is None:
        code += f"merge_count = n - {result.k}  # k = {result.k}\n"
    else:
        threshold = max([result.threshold, *result.levels[: result.cut_step][-1:].tolist()])
        code += f"merge_count = np.sum(np.maximum.accumulate(heights) <= {threshold!r} * (1 + 1e-14))\n"
    return Script(
        imports=("from scipy.cluster.hierarchy import linkage", "from scipy.spatial.distance import pdist, squareform"),
        code=code + CUT_CODE,
        outputs={
            "heights": "heights",
            "children": "children",
            "labels": "labels",
            "cluster_sizes": "np.bincount(labels)",
        },
        axis_titles=result.space.columns,
        labels_array="labels",
    )
