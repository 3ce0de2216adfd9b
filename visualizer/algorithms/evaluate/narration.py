"""The pseudocode, the narration of each phase, and the explanation of a point."""

import numpy as np

from visualizer.algorithms.common.narration import build_narration, format_point_names
from visualizer.algorithms.common.scores import SILHOUETTE_SAMPLE
from visualizer.algorithms.evaluate.algorithm import MAX_STEPPED_POINTS, Evaluation
from visualizer.algorithms.evaluate.calculation import (
    PAIR_NAMES,
    compute_chance_terms,
    format_score,
    format_silhouette,
    get_score,
)
from visualizer.core.formatting import count_distinguishing_digits, format_fixed, format_number
from visualizer.core.messages import Message, gettext, join_sentences, ngettext
from visualizer.model.frame import Narration
from visualizer.model.trace import NOISE, PseudocodeLine

SILHOUETTE_LINES = (
    PseudocodeLine("each", Message("for each point that is in a cluster:")),
    PseudocodeLine("a", Message("a = mean distance within its cluster"), 1),
    PseudocodeLine("b", Message("b = least mean distance to another"), 1),
    PseudocodeLine("s", "s = (b − a) / max(a, b)", 1),
    PseudocodeLine("mean", Message("silhouette = mean of all s")),
    PseudocodeLine("simplified", Message("simplified: measure to the centroids")),
)
CLASS_LINES = (
    PseudocodeLine("table", Message("count the points by cluster and class")),
    PseudocodeLine("purity", Message("purity = sum of the row maxima / n")),
    PseudocodeLine("pairs", Message("pairs: Rand, Jaccard, adjusted Rand")),
    PseudocodeLine("bcubed", Message("B-cubed: mean precision and recall")),
)


def _format_scores(result: Evaluation, *keys: str) -> dict[str, str]:
    """Use enough decimals that only a perfect score reads as 1.0000."""
    scores = {key: get_score(result, key) or 0.0 for key in keys}
    return {key: format_fixed(x, next((d for d in range(4, 9) if round(x, d) < 1), 4)) for key, x in scores.items()}


def _describe_source(result: Evaluation) -> str:
    if result.is_fallback:
        return gettext("No labels were given, so K-means made these clusters.")
    return (
        gettext("The clusters are the column “{title}”.", title=result.clusters.title) if result.clusters.title else ""
    )


def _describe_limits(result: Evaluation) -> str:
    if not result.has_distances:
        return gettext("The table has no features, so there is no silhouette.")
    if result.silhouette is None:
        return gettext("A silhouette needs at least two clusters.")
    if result.silhouette.sampled:
        return gettext("Silhouettes use a seeded sample of {count} points.", count=SILHOUETTE_SAMPLE)
    return ""


def narrate_points(result: Evaluation) -> Narration:
    return build_narration(
        ngettext("{count} point", "{count} points", len(result.points)),
        gettext("The silhouette scores a clustering by its distances.") if result.silhouette else "",
        gettext("External scores compare the clusters with known classes.") if result.table else "",
        _describe_limits(result),
    )


def narrate_clusters(result: Evaluation) -> Narration:
    noise_count = int(result.sizes[-1])
    noise = ngettext("{count} point is noise.", "{count} points are noise.", noise_count)
    return build_narration(
        ngettext("The clustering has {count} cluster", "The clustering has {count} clusters", len(result.sizes) - 1),
        _describe_source(result),
        join_sentences(noise, gettext("Noise has no silhouette, and is one more cluster against the classes."))
        if noise_count
        else "",
        gettext("Right-click a point to move it to another cluster."),
    )


def _describe_silhouette(result: Evaluation, point: int) -> str:
    (a, b, s, nearest), own = result.get_scores(point), result.labels[point]
    if not len(result.get_members(own, point)):
        return gettext("It is alone in cluster {own}, so s is 0 by definition.", own=result.get_row_name(own))
    digits = count_distinguishing_digits(a, b) if s else 4
    ties = [c for c, mean in result.compute_mean_distances(point).items() if mean <= result.distances.pad_radius(b)]
    return join_sentences(
        gettext(
            "Its mean distance is a = {a} within cluster {own}, and b = {b} to cluster {nearest}, the nearest other.",
            a=format_number(a, digits),
            b=format_number(b, digits),
            own=result.get_row_name(own),
            nearest=result.get_row_name(nearest),
        ),
        gettext("Another cluster is as near, and gives the same b.") if len(ties) > 1 else "",
        gettext("So s = {formula}.", formula=format_silhouette(a, b, s)),
        gettext("It is nearer to the other cluster than to its own.") if s < 0 else "",
    )


def narrate_point(result: Evaluation, index: int) -> Narration:
    assert result.silhouette
    point = result.stepped_points[index]
    fields = {"name": result.points.get_name(point), "s": result.get_scores(point)[2]}
    headline = gettext("Point {name} has silhouette {s}", **fields)
    if len(result.silhouette.values) > MAX_STEPPED_POINTS:
        headline = (
            gettext("Point {name} has the highest silhouette, {s}", **fields),
            gettext("Point {name} has the median silhouette, {s}", **fields),
            gettext("Point {name} has the lowest silhouette, {s}", **fields),
        )[index]
    return build_narration(headline, _describe_silhouette(result, point))


def narrate_mean(result: Evaluation) -> Narration:
    assert result.silhouette
    negative = result.silhouette.point_indices[result.silhouette.values < 0]
    return build_narration(
        gettext("The mean silhouette is {silhouette}", **_format_scores(result, "silhouette")),
        gettext("Each bar is one point. Near 1, the clusters are compact and well separated."),
        ngettext(
            "{count} point is nearer to another cluster: {names}.",
            "{count} points are nearer to another cluster: {names}.",
            len(negative),
            names=format_point_names(result.points, negative, 3),
        )
        if len(negative)
        else gettext("No point is nearer to another cluster."),
        _describe_limits(result),
    )


def narrate_simplified(result: Evaluation) -> Narration:
    scores = _format_scores(result, "simplified_silhouette", "silhouette")
    return build_narration(
        gettext("The simplified silhouette is {simplified_silhouette}", **scores),
        gettext("Here a is the distance to the point's own centroid, and b to the nearest other centroid."),
        gettext("It needs far fewer distances than the silhouette, which is {silhouette}.", **scores),
    )


def narrate_table(result: Evaluation) -> Narration:
    assert result.table
    unknown_count = len(result.points) - result.table.point_count
    return build_narration(
        gettext("The contingency table compares the clusters with the classes"),
        gettext("The colours now show the known classes. Each cell counts the points of one cluster and one class."),
        ngettext(
            "{count} point has no class and is left out.",
            "{count} points have no class and are left out.",
            unknown_count,
        )
        if unknown_count
        else "",
    )


def narrate_purity(result: Evaluation) -> Narration:
    return build_narration(
        gettext("The purity is {purity}", **_format_scores(result, "purity")),
        gettext("Each cluster counts only its most frequent class: {formula}.", formula=format_score(result, "purity")),
        gettext("Rings mark the other points.") if get_score(result, "purity") != 1 else "",
    )


def narrate_pairs(result: Evaluation) -> Narration:
    assert result.table
    counts = dict(zip(PAIR_NAMES, result.table.pair_counts, strict=True))
    return build_narration(
        ngettext("The points form {count} pair", "The points form {count} pairs", sum(counts.values())),
        gettext(
            "Same cluster and same class: TP = {TP}. Only the same cluster: FP = {FP}. "
            "Only the same class: FN = {FN}. Neither: TN = {TN}.",
            **counts,
        ),
    )


def narrate_rand(result: Evaluation) -> Narration:
    return build_narration(
        gettext("The Rand index is {rand}, and Jaccard is {jaccard}", **_format_scores(result, "rand", "jaccard")),
        gettext(
            "Rand is the fraction of pairs that agree, TP and TN: {formula}.", formula=format_score(result, "rand")
        ),
        gettext("Jaccard leaves TN out: {formula}.", formula=format_score(result, "jaccard")),
    )


def narrate_adjusted(result: Evaluation) -> Narration:
    assert result.table
    return build_narration(
        gettext("The adjusted Rand index is {adjusted_rand}", **_format_scores(result, "adjusted_rand")),
        gettext(
            "Random clusters of these sizes would give TP = {expected} on average. "
            "The index is 0 there, and 1 for identical groups: {formula}.",
            expected=format_number(compute_chance_terms(result.table)[0], 6),
            formula=format_score(result, "adjusted_rand"),
        ),
    )


def narrate_bcubed(result: Evaluation) -> Narration:
    scores = _format_scores(result, "bcubed_precision", "bcubed_recall")
    return build_narration(
        gettext("B-cubed precision is {bcubed_precision}, and recall is {bcubed_recall}", **scores),
        gettext(
            "A point's precision is the fraction of its cluster that has its class. Its recall is the fraction of its "
            "class that is in its cluster. Both count the point itself, and are averaged."
        ),
    )


def narrate_result(result: Evaluation) -> Narration:
    scores = _format_scores(result, "silhouette", "adjusted_rand", "purity", "rand")
    headline = gettext("There is no score for these clusters")
    if result.silhouette and result.table:
        headline = gettext("Silhouette {silhouette}, adjusted Rand index {adjusted_rand}", **scores)
    elif result.silhouette:
        headline = gettext("The clustering has silhouette {silhouette}", **scores)
    elif result.table:
        headline = gettext("The clustering has adjusted Rand index {adjusted_rand}", **scores)
    return build_narration(
        headline,
        _describe_source(result),
        gettext("The silhouette favours round clusters.") if result.silhouette else "",
        gettext("Noise is left out of it.") if result.silhouette and result.sizes[-1] else "",
        _describe_limits(result),
        gettext("Against the classes, the purity is {purity} and the Rand index is {rand}.", **scores)
        if result.table
        else gettext("Give known classes for the purity and the Rand index."),
    )


def describe_point(result: Evaluation, point: int, shows_score: bool) -> str:
    if (cluster := result.labels[point]) == NOISE:
        return gettext("noise")
    if not shows_score or result.find_score_index(point) is None:
        return gettext("in cluster {name}", name=result.get_row_name(cluster))
    s = result.get_scores(point)[2]
    return gettext("in cluster {name}, silhouette {s}", name=result.get_row_name(cluster), s=s)


def explain_point(result: Evaluation, point: int, shows_classes: bool) -> str:
    if result.labels[point] == NOISE:
        text = gettext("It is in no cluster, so it has no silhouette.")
    elif result.find_score_index(point) is None:
        text = join_sentences(gettext("It has no silhouette."), _describe_limits(result))
    else:
        text = _describe_silhouette(result, point)
    if shows_classes and result.classes and (counts := result.get_cell_counts(point)):
        fields = dict(zip(("cell", "row", "column"), np.array(counts), strict=True))
        return join_sentences(
            gettext("Its class is {name}.", name=result.classes.names[result.classes.codes[point]]),
            gettext("Its B-cubed precision is {cell}/{row}, and its recall is {cell}/{column}.", **fields),
            text,
        )
    return text
