"""A check of the result from its definition, since scikit-learn and SciPy have no k-medoids. Also the script."""

import numpy as np
lazy from scipy.spatial.distance import cdist

from visualizer.algorithms.kmedoids.algorithm import KMedoidsResult, get_cost_tolerance, split_rows
from visualizer.algorithms.kmedoids.parameters import BUILD
from visualizer.core.arrays import Floats, Ints
from visualizer.core.messages import Message
from visualizer.core.progress import Progress
from visualizer.model.reference import ReferenceCheck, Verdict
from visualizer.model.script import Script, format_standardization

MAX_OPERATIONS = 2_000_000_000

FUNCTIONS_CODE = '''

def find_lowest(values):
    """Return the first index whose value is the lowest, apart from rounding errors."""
    return int(np.argmax(np.asarray(values) <= np.min(values) + tolerance))


def assign_points(medoids):
    order = np.argsort(medoids)  # a tie goes to the medoid in the first row
    labels = order[[find_lowest(row) for row in D[:, np.sort(medoids)]]]
    labels[medoids] = range(len(medoids))
    return labels


def compute_cost(medoids):
    return D[medoids].min(axis=0).sum()


'''
BUILD_CODE = """medoids = []
for _ in range({k}):  # BUILD
    others = [p for p in range(len(D)) if p not in medoids]
    medoids.append(others[find_lowest([compute_cost([*medoids, p]) for p in others])])
"""
PAM_CODE = """while len(medoids) < len(D):
    others = [p for p in range(len(D)) if p not in medoids]
    swaps = [[p if m == old else m for m in medoids] for p in others for old in sorted(medoids)]
    best = swaps[find_lowest([compute_cost(swap) for swap in swaps])]
    if compute_cost(best) >= compute_cost(medoids) - tolerance:
        break
    medoids = best
"""
ALTERNATE_CODE = """visited = []
while medoids not in visited:
    visited.append(medoids)
    labels = assign_points(medoids)
    clusters = [np.flatnonzero(labels == cluster) for cluster in range(len(medoids))]
    medoids = [int(rows[find_lowest(D[np.ix_(rows, rows)].sum(axis=1))]) for rows in clusters]
medoids = visited[-1]
"""


def verify_result(result: KMedoidsResult, progress: Progress) -> ReferenceCheck:
    """Recompute the cost and the stopping condition directly, without the shortcuts of `run_kmedoids`."""
    final, values, matrix = result.history[-1], result.space.values, result.points.distance_matrix
    indices, k = np.arange(len(values)), len(final.medoids)
    if len(values) ** 2 * (k + values.shape[1]) > MAX_OPERATIONS:
        return ReferenceCheck(
            Verdict.SKIPPED, (Message("The result was not checked: trying every swap again would take too long."),)
        )

    def compute_rows(rows: Ints) -> Floats:
        metric = result.distances.metric
        return (
            cdist(values[rows], values, metric.scipy_name) if metric else result.distances.compute_block(rows, indices)
        )

    table = compute_rows(np.array(final.medoids))
    cost, assigned_cost = float(table.min(axis=0).sum()), float(table[final.labels, indices].sum())
    remaining = [np.delete(table, cluster, axis=0).min(axis=0, initial=np.inf) for cluster in range(k)]
    best_swap_cost, totals = cost, np.empty(len(values))
    for rows in split_rows(len(values)):
        progress(rows.start / len(values))
        block = compute_rows(indices[rows])
        best_swap_cost = min(best_swap_cost, *(np.minimum(block, others).sum(axis=1).min() for others in remaining))
        totals[rows] = block.sum(axis=1, where=final.labels[rows, None] == final.labels)
    best_member_cost = sum(totals[final.labels == cluster].min() for cluster in range(k))
    tolerance = 3 * get_cost_tolerance(result.distances, cost)
    scope = (
        Message(
            "scikit-learn and SciPy have no k-medoids, so this checks the result with SciPy's distances. It does not "
            "repeat the steps."
        )
        if matrix is None
        else Message(
            "scikit-learn and SciPy have no k-medoids, so this checks the result directly against the matrix. It "
            "does not repeat the steps."
        )
    )
    lowest = float(best_swap_cost if result.uses_pam else best_member_cost)
    if max(assigned_cost, final.cost) - min(lowest, final.cost) > tolerance:
        verdict = Message(
            "The check failed: these clusters cost {cost}, and {lowest} is possible.", cost=assigned_cost, lowest=lowest
        )
        return ReferenceCheck(Verdict.DIFFERENT, (verdict, scope))
    if best_swap_cost >= cost - tolerance:
        verdict = Message("Checked: no swap lowers the cost.")
        caveat = Message("Changing several medoids at once might still lower it.")
    else:
        verdict = Message("Checked: each medoid is the best in its cluster.")
        caveat = Message("One swap of PAM would lower the cost to {cost}.", cost=float(best_swap_cost))
    agreement = Message("The recomputed cost is the same, {cost}.", cost=cost)
    return ReferenceCheck(Verdict.IDENTICAL, (verdict, caveat, agreement, scope), verdict)


def build_script(result: KMedoidsResult) -> Script:
    metric, start = result.distances.metric, result.history[0]
    code = (
        format_standardization(result.space) + f'D = cdist(X, X, "{metric.scipy_name}")\n'
        if metric
        else "X, D = points, distance_matrix\n"
    )
    code += f"tolerance = {get_cost_tolerance(result.distances, start.cost):.3g}\n{FUNCTIONS_CODE}"
    is_built = result.parameters["start"] == BUILD
    code += BUILD_CODE.format(k=len(start.medoids)) if is_built else f"medoids = {list(start.medoids)}\n"
    code += PAM_CODE if result.uses_pam else ALTERNATE_CODE
    return Script(
        imports=("from scipy.spatial.distance import cdist",) if metric else (),
        code=code + "labels, centers = assign_points(medoids), X[medoids]\n",
        outputs={"medoids": "np.array(medoids)", "labels": "labels", "cost": "compute_cost(medoids)"},
        axis_titles=result.space.columns,
        labels_array="labels",
        centers_array="centers",
    )
