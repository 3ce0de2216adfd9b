"""The text that the pipeline adds to that of PCA and of K-means."""

from dataclasses import replace

from visualizer.algorithms.common.label_comparison import format_adjusted_rand
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.pca_kmeans.algorithm import Comparison, PipelineResult
from visualizer.core.formatting import format_coordinates, format_percent
from visualizer.core.messages import Message, gettext, join_sentences, ngettext
from visualizer.core.metric import Metric
from visualizer.model.frame import Narration, View
from visualizer.model.trace import PointExplanation, PseudocodeLine

PCA_LINES = (
    PseudocodeLine("center", Message("centre the points: subtract the mean")),
    PseudocodeLine("components", Message("find the principal components")),
    PseudocodeLine("keep", Message("keep the scores on the first components")),
)
COMPARE_LINE = PseudocodeLine("compare", Message("compare with K-means on the original features"))


def narrate_reduction(result: PipelineResult, step: Step, view: View) -> Narration:
    narration = result.reduction.get_narration(step.number, view)
    if step.number == 0 and not narration.active_lines:
        return _narrate_overview(result)
    lines = (name if name in ("center", "keep") else "components" for name in narration.active_lines)
    return replace(narration, active_lines=frozenset(lines))


def _narrate_overview(result: PipelineResult) -> Narration:
    pca, k = result.reduction.result, result.clustering.parameters["k"]
    if pca.dimension == 1:
        reduction = gettext("With one feature, PCA can only centre the points.")
    elif pca.kept_count == pca.dimension:
        reduction = gettext(
            "PCA transforms the {n} features into {n} principal components, and keeps them all.", n=pca.dimension
        )
    else:
        reduction = ngettext(
            "PCA reduces the {n} features to the principal component with the largest variance.",
            "PCA reduces the {n} features to the {count} principal components with the largest variance.",
            pca.kept_count,
            n=pca.dimension,
        )
    clustering = gettext("K-means then finds {k} clusters in the scores (the coordinates on these components).", k=k)
    body = join_sentences(
        reduction,
        clustering if k > 1 else gettext("K-means then puts the points in one cluster."),
        gettext("The features are standardized.") if pca.space.standardized else "",
    )
    return Narration(gettext("First PCA, then K-means on its scores"), body)


def narrate_transition(result: PipelineResult, step: Step, view: View) -> Narration:
    narration, pca = result.clustering.get_narration(0, view), result.reduction.result
    if not result.comparison:
        return narration
    if pca.kept_count == 1:
        body = [gettext("K-means uses only each point's score on PC1.")]
    else:
        body = [gettext("K-means uses only each point's scores on {count} components.", count=pca.kept_count)]
    if pca.kept_count < len(pca.components):
        percent = format_percent(1 - pca.get_cumulative_ratio(pca.kept_count), 2)
        body.append(gettext("The other {percent} of the variance is ignored.", percent=percent))
    return Narration(narration.headline, join_sentences(*body, narration.body), frozenset({"keep"}))


def narrate_comparison(result: PipelineResult, comparison: Comparison) -> Narration:
    pca = result.reduction.result
    if count := len(comparison.matching.differing_indices):
        headline = ngettext(
            "Without PCA, {count} of {total} points ends in another cluster",
            "Without PCA, {count} of {total} points end in another cluster",
            count,
            total=len(pca.points),
        )
        body = [
            ngettext(
                "A ring marks where K-means on the original features, with the same initialization, differs.",
                "Rings mark where K-means on the original features, with the same initialization, differs.",
                count,
            )
        ]
    else:
        headline = gettext("Without PCA, K-means finds the same clusters")
        body = [gettext("This second run used the original features, with the same initialization.")]
        if pca.kept_count < len(pca.components):
            body.append(gettext("The dropped components do not change the result."))
        elif result.clustering.parameters["metric"] == Metric.EUCLIDEAN:
            body.append(gettext("No component was dropped, and a rotation changes no distance."))
    if classes := comparison.classes:
        body.append(
            gettext(
                "Agreement with the known classes is {with_pca} with PCA and {without_pca} without "
                "(1 is perfect, 0 is chance).",
                with_pca=format_adjusted_rand(classes.with_pca),
                without_pca=format_adjusted_rand(classes.without_pca),
            )
        )
    return Narration(headline, join_sentences(*body))


def describe_compared_point(result: PipelineResult, comparison: Comparison, index: int) -> str:
    clustering = result.get_finished_clustering()
    label, other = clustering.labels[index], comparison.matching.aligned_labels[index]
    if label == other:
        return clustering.get_point_status(index, clustering.last_step)
    return gettext("in cluster {cluster}, but in cluster {other} without PCA", cluster=label + 1, other=other + 1)


def explain_point(
    result: PipelineResult, index: int, kmeans_step: int, comparison: Comparison | None = None
) -> PointExplanation | None:
    if not (explanation := result.clustering.explain_point(index, kmeans_step)):
        return None
    scores = result.clustering.space.values[index]
    shown = scores[0] if len(scores) == 1 else format_coordinates(scores, max_count=4)
    sentences = [
        ngettext(
            "K-means uses only its score, {scores}.",
            "K-means uses only its scores, {scores}.",
            len(scores),
            scores=shown,
        )
    ]
    if comparison and index in comparison.matching.differing_indices:
        other = comparison.matching.aligned_labels[index] + 1
        sentences.append(gettext("Without PCA it ends in cluster {other}.", other=other))
    step = None if explanation.step is None else result.transition_step + explanation.step
    return PointExplanation(join_sentences(explanation.text, *sentences), step)
