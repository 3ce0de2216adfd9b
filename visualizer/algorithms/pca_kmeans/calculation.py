"""The contingency tables of the last step: against the clusters without PCA, and against the known classes."""

from visualizer.algorithms.common.label_comparison import build_contingency_table, format_adjusted_rand
from visualizer.algorithms.pca_kmeans.algorithm import Comparison
from visualizer.core.messages import gettext
from visualizer.model.calculation import Calculation, Note


def build_comparison(comparison: Comparison) -> Calculation:
    counts, score = comparison.matching.counts, format_adjusted_rand(comparison.adjusted_rand)
    names = [gettext("Cluster {number}", number=index + 1) for index in range(len(counts))]
    title = gettext("Points in each cluster, by their cluster without PCA")
    blocks: Calculation = (
        build_contingency_table(title, gettext("Without PCA"), names, counts),
        Note(gettext("The adjusted Rand index of the two clusterings is {score}.", score=score)),
    )
    if classes := comparison.classes:
        title = gettext("Points in each cluster, by known class")
        note = gettext(
            "The adjusted Rand index with the classes is {with_pca} with PCA, and {without_pca} without.",
            with_pca=format_adjusted_rand(classes.with_pca),
            without_pca=format_adjusted_rand(classes.without_pca),
        )
        blocks += build_contingency_table(title, gettext("Class"), classes.names, classes.counts), Note(note)
    return blocks
