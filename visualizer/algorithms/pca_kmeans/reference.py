"""The same pipeline in scikit-learn: as a check, and as an exported script."""

from dataclasses import replace

import numpy as np
lazy from sklearn.decomposition import PCA
lazy from sklearn.pipeline import make_pipeline
lazy from sklearn.preprocessing import StandardScaler

from visualizer.algorithms.common.label_comparison import match_labels
from visualizer.algorithms.kmeans.algorithm import KMeansResult
from visualizer.algorithms.kmeans.reference import build_clustering_script, fit_sklearn
from visualizer.algorithms.pca.algorithm import PcaResult
from visualizer.algorithms.pca.reference import build_script as build_pca_script
from visualizer.algorithms.pca_kmeans.algorithm import PipelineResult
from visualizer.core.arrays import Ints
from visualizer.core.messages import Message
from visualizer.core.metric import Metric
from visualizer.core.progress import Progress, scale_progress
from visualizer.model.reference import ReferenceCheck, Verdict
from visualizer.model.script import Script


def compare_with_sklearn(result: PipelineResult, progress: Progress) -> ReferenceCheck:
    """Check the whole pipeline, and then each stage alone if that fails or is impossible."""
    clustering = result.get_finished_clustering()
    pca, kmeans = result.reduction.result, clustering.result
    if kmeans.metric is Metric.MANHATTAN:
        verdict, sentences = Verdict.SKIPPED, [Message("Only the PCA stage can be checked.")]
    else:
        labels, sse = _fit_pipeline(pca, kmeans, scale_progress(progress, 0, 0.5))
        if np.array_equal(labels, kmeans.labels):
            return _report_agreement(pca, sse)
        if len(match_labels(kmeans.labels, labels, kmeans.k).differing_indices):
            verdict = Verdict.DIFFERENT
            sentences = [Message("scikit-learn's pipeline gives other clusters, so each stage was checked alone.")]
        else:
            verdict = Verdict.EQUIVALENT
            sentences = [Message("scikit-learn's pipeline gives the same clusters, but numbers them differently.")]
        if kmeans.has_tie:
            sentences.append(Message("This run has a tie, which rounding in its scores can break either way."))
    first = result.reduction.compare_with_reference(scale_progress(progress, 0.5, 0.8))
    second = clustering.compare_with_reference(scale_progress(progress, 0.8, 1))
    verdict = Verdict.DIFFERENT if first.verdict is Verdict.DIFFERENT else verdict
    return ReferenceCheck(verdict, (*sentences, *first.sentences, *second.sentences))


def _fit_pipeline(pca: PcaResult, kmeans: KMeansResult, progress: Progress) -> tuple[Ints, float]:
    progress(0)
    scaler = StandardScaler() if pca.space.standardized else "passthrough"
    reducer = make_pipeline(scaler, PCA(pca.kept_count, svd_solver="full"))
    with np.errstate(all="ignore"):
        scores = reducer.fit_transform(pca.points.values)
        progress(0.7)
        return fit_sklearn(scores, reducer.transform(kmeans.initialization.prototypes))


def _report_agreement(pca: PcaResult, sse: float) -> ReferenceCheck:
    summary = Message("scikit-learn's pipeline gives the same clusters, with SSE {sse}.", sse=sse)
    text = Message(
        "From the same initialization, scikit-learn's pipeline of PCA and KMeans gives the same clusters, "
        "with SSE {sse}.",
        sse=sse,
    )
    if not pca.space.standardized or pca.divisor == (count := len(pca.points)):
        return ReferenceCheck(Verdict.IDENTICAL, (text,), summary)
    cause = Message(
        "That is {n}/{divisor} times the SSE here, because StandardScaler divides by n.", n=count, divisor=pca.divisor
    )
    return ReferenceCheck(Verdict.EQUIVALENT, (text, cause), summary)


def build_script(result: PipelineResult) -> Script:
    first = build_pca_script(result.reduction.result)
    second = build_clustering_script(result.get_finished_clustering().result)
    code = f"{first.code}\nX = scores  # K-means uses only these\n{second.code}"
    return replace(second, imports=first.imports + second.imports, code=code, outputs=first.outputs | second.outputs)
