"""The pseudocode, the narration of each phase, and what is said about one point."""

from typing import NamedTuple

from visualizer.algorithms.common.narration import build_narration
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.hierarchical.algorithm import Linkage
from visualizer.algorithms.hierarchical.result import HierarchicalResult
from visualizer.core.formatting import count_distinguishing_digits, format_number
from visualizer.core.messages import Message, gettext, join_sentences, ngettext
from visualizer.model.frame import Narration, View
from visualizer.model.trace import PointExplanation, PseudocodeLine

MAX_LABEL_NAMES_LENGTH = 8
"""Longer names do not fit on the button."""

PSEUDOCODE = (
    PseudocodeLine("start", Message("make each point a cluster")),
    PseudocodeLine("loop", Message("while there are two clusters or more:")),
    PseudocodeLine("find", Message("find the two closest clusters"), 1),
    PseudocodeLine("merge", Message("merge them; their distance is the height"), 1),
    PseudocodeLine("update", Message("update the distances to the new cluster"), 1),
    PseudocodeLine("cut", Message("cut the dendrogram")),
)


class LinkageText(NamedTuple):
    legend: Message
    rule: Message


LINKAGE_TEXTS = {
    Linkage.SINGLE: LinkageText(
        Message("Nearest pair"),
        Message("In single linkage, the distance between two clusters is that of their nearest pair of points."),
    ),
    Linkage.COMPLETE: LinkageText(
        Message("Farthest pair"),
        Message("In complete linkage, the distance between two clusters is that of their farthest pair of points."),
    ),
    Linkage.AVERAGE: LinkageText(
        Message("Pairs of points"),
        Message("In average linkage, the distance between two clusters is the mean over all their pairs of points."),
    ),
    Linkage.WEIGHTED: LinkageText(
        Message("Pairs of points"),
        Message(
            "In weighted linkage, the distance to a merged cluster is the mean of the distances to its two parts, "
            "whatever their sizes."
        ),
    ),
    Linkage.CENTROID: LinkageText(
        Message("Between centroids"),
        Message("In centroid linkage, the distance between two clusters is the distance between their centroids."),
    ),
    Linkage.MEDIAN: LinkageText(
        Message("Between centres"),
        Message(
            "In median linkage, clusters are measured between their centres. A merged cluster's centre is the "
            "midpoint of the centres of its two parts."
        ),
    ),
    Linkage.WARD: LinkageText(
        Message("Between centroids"),
        Message("In Ward's linkage, the closest clusters are those whose merge increases the SSE the least."),
    ),
}


def describe_rules(result: HierarchicalResult) -> str:
    linkage, sentences = result.tree.linkage, []
    if result.shows_sse:
        sentences.append(gettext("The height is that increase."))
    elif linkage is Linkage.WARD:
        sentences.append(gettext("The height is √(2 × that increase)."))
    if linkage.is_squared and result.tree.distances.metric is None:
        sentences.append(gettext("This linkage treats the given distances as Euclidean."))
    return join_sentences(LINKAGE_TEXTS[linkage].rule, *sentences)


def get_merge_label(result: HierarchicalResult, step: Step) -> str:
    first, second = (result.format_cluster(node, 3) for node in result.tree.parts[step.index])
    if len(first + second) > MAX_LABEL_NAMES_LENGTH:
        return gettext("Merge two clusters")
    return gettext("Merge {first} and {second}", first=first, second=second)


def narrate_points(result: HierarchicalResult, step: Step, view: View) -> Narration:
    headline = ngettext(
        "{count} point, in its own cluster", "{count} points, each in its own cluster", len(result.points)
    )
    return build_narration(headline, gettext("Each step merges the two closest clusters."), describe_rules(result))


def describe_height(result: HierarchicalResult, step: int) -> str:
    tree, height = result.tree, float(result.heights[step - 1])
    pair_count = int(tree.sizes[tree.children[step - 1]].prod())
    if tree.linkage is Linkage.WARD:
        sse = tree.merges[step - 1].distance / 2
        return join_sentences(
            gettext("This merge increases the SSE by {sse}, and no other merge increases it less.", sse=sse),
            "" if result.shows_sse else gettext("Its height is √(2 × {sse}).", sse=sse),
        )
    if pair_count == 1:
        sentence = gettext("The two points are {height} apart.", height=height)
    elif tree.linkage in (Linkage.SINGLE, Linkage.COMPLETE):
        names = [result.points.get_name(point) for point in tree.find_deciding_pair(step)]
        if tree.linkage is Linkage.SINGLE:
            sentence = gettext("Their nearest points, {names}, are {height} apart.", names=names, height=height)
        else:
            sentence = gettext("Their farthest points, {names}, are {height} apart.", names=names, height=height)
    elif tree.linkage is Linkage.CENTROID:
        sentence = gettext("Their centroids are {height} apart.", height=height)
    elif tree.linkage is Linkage.MEDIAN:
        sentence = gettext("Their centres are {height} apart.", height=height)
    elif tree.linkage is Linkage.AVERAGE:
        sentence = gettext("The mean distance over their {n} pairs of points is {height}.", n=pair_count, height=height)
    else:
        sentence = gettext("The weighted mean distance over their {n} pairs is {height}.", n=pair_count, height=height)
    return join_sentences(sentence, gettext("No two clusters are closer.") if step < tree.count - 1 else "")


def narrate_merge(result: HierarchicalResult, step: Step, view: View) -> Narration:
    tree, height, remaining_count = result.tree, float(result.heights[step.index]), result.tree.count - step.number
    first, second = map(result.format_cluster, tree.parts[step.index])
    sentences = [describe_height(result, step.number)]
    if tied_pair := tree.merges[step.index].tied_pair:
        names = [result.format_cluster(node) for node in tree.get_point_nodes(step.index)[list(tied_pair)]]
        sentences.append(gettext("{names} tie with them, and the pair with the first rows merges.", names=names))
    if tree.is_inversion[step.index]:
        previous = result.heights[step.index - 1]
        digits = count_distinguishing_digits(height, previous)
        inversion = gettext(
            "This is an inversion: {height} is below the previous height, {previous}. The previous merge made a new "
            "centre, which is closer to the other cluster than either old centre was.",
            height=format_number(height, digits),
            previous=format_number(previous, digits),
        )
        sentences.append(inversion)
    sentences.append(ngettext("{count} cluster remains.", "{count} clusters remain.", remaining_count))
    headline = gettext("{first} and {second} merge at height {height}", first=first, second=second, height=height)
    return build_narration(headline, *sentences, active_lines=["update"] if remaining_count > 1 else [])


def describe_cut(result: HierarchicalResult) -> str:
    step, k = result.cut_step, result.k
    if result.threshold is not None:
        threshold = format_number(result.threshold, 12)
        nearest = min(
            result.levels[max(step - 1, 0) : step + 1].tolist(), key=lambda h: abs(h - result.cut_height), default=0
        )
        is_blocked = bool((result.heights[step:] < result.threshold).any())
        return join_sentences(
            gettext("The merges at a height of at most {threshold} are kept.", threshold=threshold),
            gettext(
                "The nearest merge is at {height}.",
                height=format_number(nearest, min(count_distinguishing_digits(nearest, result.threshold), 12)),
            )
            if len(result.heights)
            else "",
            gettext("An inversion below the cut is undone too, because it needs a merge above the cut.") * is_blocked,
        )
    if k == 1:
        is_requested = result.requested_k is not None
        return gettext("Every merge is kept.") if is_requested else gettext("The heights have no gap to cut in.")
    undone = ngettext("The cut undoes the last {count} merge.", "The cut undoes the last {count} merges.", k - 1)
    undone = gettext("The cut undoes the last merge.") if k == 2 else undone
    low, high = result.levels[step - 1] if step else 0, result.levels[step]
    if high - low <= 1e-12 * high:
        return join_sentences(undone, gettext("No horizontal line gives exactly k = {k} on this dendrogram.", k=k))
    digits = count_distinguishing_digits(low, high)
    fields = {"low": format_number(low, digits), "high": format_number(high, digits)}
    if result.requested_k is None:
        return join_sentences(gettext("The largest gap between heights is from {low} to {high}.", **fields), undone)
    return join_sentences(undone, gettext("Any height between {low} and {high} gives this cut.", **fields))


def narrate_cut(result: HierarchicalResult, step: Step, view: View) -> Narration:
    return build_narration(
        ngettext("The cut gives {count} cluster", "The cut gives {count} clusters", result.k),
        describe_cut(result),
        gettext("Drag the cut line to change it."),
    )


def describe_point(result: HierarchicalResult, point: int, step: int) -> str:
    if step == result.tree.count:
        return gettext("in cluster {number}", number=int(result.labels[point]) + 1)
    if (size := result.tree.sizes[result.tree.get_point_nodes(step)[point]]) == 1:
        return gettext("not merged yet")
    return ngettext("in a cluster of {count} point", "in a cluster of {count} points", size)


def explain_point(result: HierarchicalResult, point: int, step: int) -> PointExplanation:
    tree, is_cut = result.tree, step == result.tree.count
    node = tree.get_point_nodes(result.cut_step if is_cut else step)[point]
    first_step, next_step = tree.parent_steps[[point, node]].tolist()
    fields = {"name": result.points.get_name(point), "cluster": result.format_cluster(node)}
    sentences = [gettext("Point {name} is in a cluster by itself.", name=fields["name"])]
    if node != point:
        partner = result.format_cluster(sum(tree.parts[first_step - 1]) - point)
        sentences = [
            gettext(
                "Point {name} first merged at step {step}, with {partner}, at height {height}.",
                name=fields["name"],
                step=first_step,
                partner=partner,
                height=float(result.heights[first_step - 1]),
            ),
            gettext(
                "Its cluster {cluster} was completed at height {height}.",
                cluster=fields["cluster"],
                height=float(result.heights[node - tree.count]),
            ),
        ]
    if is_cut and next_step < tree.count:
        height = float(result.heights[next_step - 1])
        sentences.append(gettext("The cut undoes its next merge, at height {height}.", height=height))
    elif node == point and tree.count > 1:
        sentences.append(gettext("It stays so until it is one of the two closest clusters."))
    return PointExplanation(join_sentences(*sentences), None if node == point else first_step)
