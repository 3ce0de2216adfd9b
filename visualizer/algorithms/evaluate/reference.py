"""The same scores from scikit-learn: a comparison, and a script to export."""

import textwrap

import numpy as np
lazy from sklearn import metrics

from visualizer.algorithms.common.scores import MAX_DIRECT_TERMS, SILHOUETTE_SAMPLE
from visualizer.algorithms.evaluate.algorithm import Evaluation
from visualizer.algorithms.evaluate.calculation import CLASS_SCORES
from visualizer.core.arrays import Ints
from visualizer.core.messages import Message
from visualizer.core.metric import Metric
from visualizer.core.progress import Progress
from visualizer.model.reference import ReferenceCheck, Verdict
from visualizer.model.script import LINE_LENGTH, Script, format_standardization

TOLERANCE = 1e-4
"""The largest silhouette that a tie between a and b can set to 0."""

SILHOUETTE_CODE = """\
scored = np.flatnonzero(labels >= 0)  # noise has no silhouette
if len(scored) > {sample}:
    scored = np.sort(np.random.default_rng(0).choice(scored, {sample}, replace=False))
codes = np.unique(labels[scored], return_inverse=True)[1]
{distances}
s = np.zeros(len(scored))  # scikit-learn refuses a clustering in which every point is alone
if codes.max() + 1 < len(scored):
    s = metrics.silhouette_samples(D, codes, metric="precomputed")
silhouette_values = np.full(len(labels), None)
silhouette_values[scored] = s.tolist()
"""
DISTANCE_CODE = """\
Z = X[scored] - X[scored[0]]
Z = np.ldexp(Z, -np.frexp(np.abs(Z).max())[1])  # the scores have no unit, and this avoids underflow
D = cdist(Z, Z, "{metric}")"""
SIMPLIFIED_CODE = """\
to_centroids = cdist(Z, [Z[codes == code].mean(axis=0) for code in range(codes.max() + 1)], "{metric}")
is_own = codes[:, None] == np.arange(codes.max() + 1)
a, b = to_centroids[is_own], np.where(is_own, np.inf, to_centroids).min(axis=1)
simplified = (b - a) / np.where(a + b > 0, np.maximum(a, b), 1)
"""
CLASS_CODE = """\
truth, found = classes[classes >= 0], labels[classes >= 0]  # noise is one more cluster
table = metrics.cluster.contingency_matrix(found, truth)
(tn, fp), (fn, tp) = metrics.pair_confusion_matrix(truth, found) // 2
"""
CLASS_OUTPUTS = (
    "(table.max(axis=1).sum() / len(truth))",
    "np.float64(metrics.rand_score(truth, found))",
    "np.float64(tp / (tp + fp + fn) if fp or fn else 1)",
    "np.float64(metrics.adjusted_rand_score(truth, found))",
    "((table**2 / table.sum(axis=1, keepdims=True)).sum() / len(truth))",
    "((table**2 / table.sum(axis=0)).sum() / len(truth))",
)


def compare_with_sklearn(result: Evaluation, progress: Progress) -> ReferenceCheck:
    errors, sentences, scores = [], [], result.silhouette
    if scores and scores.has_cluster_mates and len(scores.values) ** 2 * result.space.dimension <= MAX_DIRECT_TERMS:
        indices = scores.point_indices
        matrix = result.distances.compute_block(indices, indices)
        progress(0.5)
        if not 0 < matrix.max() < np.finfo(float).tiny / TOLERANCE:  # subnormal distances have too few digits
            expected = metrics.silhouette_samples(matrix, result.labels[indices], metric="precomputed")
            errors.append(np.abs(expected - scores.values).max())
            sentences.append(Message("The silhouette of each point was compared, from the same distances."))
    if result.table and result.classes:
        is_known = result.classes.codes >= 0
        pair = result.classes.codes[is_known], result.labels[is_known]
        errors.append(abs(metrics.rand_score(*pair) - result.table.rand))
        errors.append(abs(metrics.adjusted_rand_score(*pair) - result.table.adjusted_rand))
        sentences.append(Message("The Rand index and the adjusted Rand index were compared."))
    if not errors:
        reason = Message("scikit-learn was not run: its silhouette is undefined, too slow or imprecise here.")
        return ReferenceCheck(Verdict.SKIPPED, (reason,))
    if max(errors) <= TOLERANCE:
        summary = Message("scikit-learn gives the same scores.")
        return ReferenceCheck(Verdict.IDENTICAL, (summary, *sentences), summary)
    summary = Message("scikit-learn's scores differ by up to {error}.", error=float(max(errors)))
    return ReferenceCheck(Verdict.DIFFERENT, (summary, *sentences), summary)


def _format_codes(name: str, codes: Ints) -> str:
    lines = textwrap.wrap(", ".join(map(str, codes.tolist())), LINE_LENGTH - 4)
    return "\n    ".join([f"{name} = np.array([", *lines]) + "\n])\n"


def build_script(result: Evaluation) -> Script:
    code = format_standardization(result.space) + _format_codes("labels", result.labels)
    outputs = {"labels": "labels", "cluster_sizes": "np.bincount(labels[labels >= 0])"}
    metric = (result.distances.metric or Metric.EUCLIDEAN).scipy_name
    if result.silhouette:
        distances = DISTANCE_CODE.format(metric=metric)
        if not result.simplified:
            distances = "D = distance_matrix[np.ix_(scored, scored)]"
        code += SILHOUETTE_CODE.format(sample=SILHOUETTE_SAMPLE, distances=distances)
        outputs |= {"silhouette_values": "silhouette_values", "silhouette": "s.mean()"}
    if result.simplified:
        code += SIMPLIFIED_CODE.format(metric=metric)
        outputs["simplified_silhouette"] = "simplified.mean()"
    if result.classes:
        code += _format_codes("classes", result.classes.codes) + CLASS_CODE
        outputs |= dict(zip(CLASS_SCORES, CLASS_OUTPUTS, strict=True))
    imports = "from scipy.spatial.distance import cdist", "from sklearn import metrics"
    return Script(imports=imports, code=code, outputs=outputs, axis_titles=result.space.columns, labels_array="labels")
