"""Practice questions: the next merge, an updated distance, and the number of clusters at a cut."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from visualizer.algorithms.common.questions import ask_number
from visualizer.algorithms.common.schedule import ScheduledTrace
from visualizer.algorithms.hierarchical.algorithm import MAX_FULL_MATRIX_SIZE, Linkage
from visualizer.algorithms.hierarchical.calculation import MergeMatrix
from visualizer.algorithms.hierarchical.dendrogram import Dendrogram
from visualizer.algorithms.hierarchical.narration import describe_height, describe_rules
from visualizer.algorithms.hierarchical.result import HierarchicalResult
from visualizer.algorithms.hierarchical.scene import HierarchicalScenes
from visualizer.core.errors import InputError
from visualizer.core.formatting import format_number, round_number
from visualizer.core.messages import Message, gettext, join_sentences, ngettext
from visualizer.model.answers import ChoiceForm, Response
from visualizer.model.frame import View
from visualizer.model.marks import Labels, LabelStyle, LineStyle, Markers, MarkerStyle, Segments
from visualizer.model.question import AnswerFeedback, Question, QuestionProvider, draw_point_names

MAX_CHOICES = 4
MAX_EXAMINED_PAIRS = 10_000
MIN_VISIBLE_RATIO = 1.1
"""If the two smallest distances have a lower ratio, the question states the distances."""
RELATIVE_TOLERANCE = 0.005
UPDATE_MISTAKES = {
    Linkage.SINGLE: Message("That is the smaller of the two distances, as in single linkage."),
    Linkage.COMPLETE: Message("That is the larger of the two distances, as in complete linkage."),
    Linkage.WEIGHTED: Message("That is the plain mean of the two distances, as in weighted linkage."),
    Linkage.AVERAGE: Message("That is the mean weighted by the sizes of the parts, as in average linkage."),
}

type HierarchicalTrace = ScheduledTrace[HierarchicalResult]


def _is_close(value: float, expected: float) -> bool:
    return bool(abs(value - expected) <= RELATIVE_TOLERANCE * expected)


def ask_merge(trace: HierarchicalTrace, step: int, view: View) -> Question | None:
    result, tree = trace.result, trace.result.tree
    if not (step >= 1 and 3 <= tree.count - step + 1 <= MAX_FULL_MATRIX_SIZE) or tree.merges[step - 1].tied_pair:
        return None
    matrix, scene = MergeMatrix(result, step), HierarchicalScenes(result).draw_clusters(step - 1, view)
    pairs = sorted(sorted(combinations(range(len(matrix.nodes)), 2), key=matrix.values.__getitem__)[:MAX_CHOICES])
    names, members = [result.format_cluster(node) for node in matrix.nodes], list(map(tree.get_members, matrix.nodes))
    centers = np.array([tree.compute_center(node, scene.coordinates) for node in matrix.nodes])
    starts, ends = centers[np.array(pairs).T]
    distance_texts = tuple(format_number(matrix.values[pair], matrix.digits) for pair in pairs)
    hints = (f"d({names[a]}, {names[b]}) = {text}" for (a, b), text in zip(pairs, distance_texts, strict=True))

    def get_feedback(response: Response) -> AnswerFeedback:
        reason = gettext(
            "Their distance is {distance}, and another pair is closer.", distance=distance_texts[response[0]]
        )
        if max(len(members[a]) * len(members[b]) for a, b in pairs) <= MAX_EXAMINED_PAIRS:
            blocks = [tree.distances.compute_block(members[a], members[b]) for a, b in pairs]
            if np.argmin([block.min() for block in blocks]) == response[0]:
                reason = join_sentences(gettext("They have the nearest points, as single linkage measures."), reason)
            elif np.argmin([block.max() for block in blocks]) == response[0]:
                reason = join_sentences(gettext("Complete linkage would prefer that pair."), reason)
        return AnswerFeedback(reason)

    numbers = tuple(str(number + 1) for number in range(len(pairs)))
    options = (
        Segments(starts, ends, LineStyle.GUIDE),
        Markers((starts + ends) / 2, MarkerStyle.WAYPOINT),
        Labels((starts + ends) / 2, numbers, LabelStyle.MUTED_BADGE),
        *draw_point_names(result.points, scene.coordinates, {members[index][0] for pair in pairs for index in pair}),
    )
    texts = (gettext("{first} and {second}", first=names[a], second=names[b]) for a, b in pairs)
    form = ChoiceForm.from_texts(texts, pairs.index((matrix.first, matrix.second)), (starts + ends) / 2)
    smallest, runner_up, *_ = sorted(matrix.values[pair] for pair in pairs)
    hint, is_visible = "\n".join(hints), tree.distances.planar_metric and runner_up > MIN_VISIBLE_RATIO * smallest
    return Question(
        step=step,
        prompt=gettext("Which two clusters merge next?"),
        given="\n".join([describe_rules(result), *[hint] * (not is_visible)]),
        form=form,
        get_feedback=get_feedback,
        hint=hint if is_visible else gettext("The pair with the smallest distance merges."),
        solution=describe_height(result, step),
        review=describe_rules(result),
        scene=replace(scene, foreground=options),
        linked_plot=Dendrogram(result).build_plot(step - 1, has_labels=False),
    )


def ask_update(trace: HierarchicalTrace, step: int, view: View) -> Question | None:
    result, tree = trace.result, trace.result.tree
    if not 1 <= step < tree.count - 1:
        return None
    matrix = MergeMatrix(result, step)
    a, b, updated = matrix.first, matrix.second, matrix.compute_update(tree.linkage)
    candidates = [other for other in matrix.others if not _is_close(matrix.values[a, other], matrix.values[b, other])]
    if not candidates:
        return None
    c = min(candidates, key=updated.__getitem__)
    names = {index: result.format_cluster(matrix.nodes[index]) for index in (a, b, c)}
    entries = [(a, c), (b, c), *[(a, b)] * tree.linkage.is_squared]
    facts = [f"d({names[i]}, {names[j]}) = {format_number(matrix.values[i, j], matrix.digits)}" for i, j in entries]
    facts += [f"|{names[i]}| = {tree.sizes[matrix.nodes[i]]}" for i in names if tree.sizes[matrix.nodes[i]] > 5]
    scene = HierarchicalScenes(result).draw_clusters(step - 1, view)
    centers = np.array([tree.compute_center(matrix.nodes[index], scene.coordinates) for index in (a, b, c)])
    mistakes = [(matrix.compute_update(linkage)[c], str(text)) for linkage, text in UPDATE_MISTAKES.items()]
    if tree.linkage.is_squared and not result.shows_sse:
        mistakes.insert(0, (updated[c] ** 2, gettext("That is the squared distance. Take its square root.")))
    return ask_number(
        gettext("Distance"),
        updated[c],
        mistakes,
        rel_tol=RELATIVE_TOLERANCE,
        default_feedback=gettext("Calculate it from the distances to the two parts of the new cluster."),
        step=step,
        prompt=gettext(
            "{first} and {second} merge. What is the distance from the new cluster to {other}?",
            first=names[a],
            second=names[b],
            other=names[c],
        ),
        given="\n".join([describe_rules(result), *facts]),
        hint=gettext("Calculate {formula}.", formula=matrix.format_formula(c)),
        solution=matrix.list_updates(5)[matrix.others.index(c)],
        review=describe_rules(result),
        scene=replace(scene, foreground=(Segments(centers[:2], centers[[2, 2]], LineStyle.GUIDE),)),
    )


def ask_cut(trace: HierarchicalTrace, step: int, view: View) -> Question | None:
    result, count = trace.result, trace.result.tree.count
    height = result.threshold if result.threshold is not None else float(round_number(result.cut_height, 3))
    if step != count or not 1 < result.k <= MAX_FULL_MATRIX_SIZE or (result.levels < height).sum() != result.cut_step:
        return None
    merged_count = int((result.tree.sizes[result.cut_nodes] > 1).sum())
    mistakes = [
        (result.k - 1, gettext("That is the number of merges above the line. There is one more cluster.")),
        (merged_count, gettext("A single point that has not merged is a cluster too.")),
        (result.cut_step, gettext("That is the number of merges below the line, not of clusters.")),
    ]
    return ask_number(
        gettext("Clusters"),
        result.k,
        mistakes,
        default_feedback=gettext("Count the vertical branches that the line crosses."),
        step=step,
        prompt=gettext("The dendrogram is cut at height {height}. How many clusters are there?", height=height),
        hint=gettext("Each merge above the line is undone, which adds one cluster."),
        solution=ngettext("The cut gives {count} cluster.", "The cut gives {count} clusters.", result.k),
        review=gettext("Each branch that a cut crosses is one cluster."),
        scene=HierarchicalScenes(result).draw_clusters(count - 1, view),
        linked_plot=Dendrogram(result).build_level_plot(count - 1, height),
    )


def build_practice(trace: HierarchicalTrace, view: View) -> Iterator[Question | None]:
    """Ask about the last merges, where the linkage matters, and then about the cut."""
    if (count := trace.result.tree.count) < 3:
        raise InputError(Message("Practice on hierarchical clustering needs at least 3 points."))
    for step in range(max(count - 5, 1), count - 1):
        first, second = (ask_merge, ask_update) if (count - step) % 2 else (ask_update, ask_merge)
        yield first(trace, step, view) or second(trace, step, view)
    yield ask_cut(trace, count, view)


QUESTIONS = QuestionProvider({"merge": ask_merge, "update": ask_update, "cut": ask_cut}, build_practice)
