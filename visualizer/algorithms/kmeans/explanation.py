"""The tooltip and the "Why?" text of one point."""

import numpy as np

from visualizer.algorithms.common.schedule import Schedule, Step
from visualizer.algorithms.kmeans.algorithm import UNASSIGNED, KMeansResult
from visualizer.algorithms.kmeans.narration import format_centroid_numbers
from visualizer.algorithms.kmeans.schedule import KMeansPhase, get_iteration
from visualizer.core.messages import gettext, join_sentences, ngettext
from visualizer.model.trace import PointExplanation


def describe_point(result: KMeansResult, point_index: int, step: Step) -> str:
    iteration = get_iteration(step)
    label = result.get_labels(iteration)[point_index] if step.number else UNASSIGNED
    if label == UNASSIGNED:
        return gettext("not assigned yet")
    if step.phase is KMeansPhase.UPDATE and result.updates[step.index].removed:
        return gettext("in cluster {cluster}", cluster=result.get_updated_labels(iteration)[point_index] + 1)
    previous = result.get_updated_labels(max(iteration - 1, 0))[point_index]
    if previous in (label, UNASSIGNED):
        return gettext("in cluster {cluster}", cluster=label + 1)
    return gettext("in cluster {cluster}, previously in cluster {old}", cluster=label + 1, old=previous + 1)


def explain_point(result: KMeansResult, schedule: Schedule, point_index: int, step: int) -> PointExplanation:
    name, labels = result.points.get_name(point_index), result.initialization.labels
    if iteration := get_iteration(located := schedule.locate_step(step)):
        history, last_change = _describe_changes(result, point_index, iteration)
        if located.phase is KMeansPhase.UPDATE and result.updates[located.index].removed:
            number = result.get_updated_labels(iteration)[point_index] + 1
            history = gettext("After the empty clusters are removed, its cluster has the number {n}.", n=number)
        text = join_sentences(*_describe_distances(result, point_index, iteration), history)
        return PointExplanation(text, schedule.find_step(KMeansPhase.ASSIGN, last_change - 1))
    if step and labels is not None:
        cluster = labels[point_index] + 1
        text = gettext(
            "Point {name} is in cluster {n} because the initial clusters put it there.", name=name, n=cluster
        )
        return PointExplanation(text, step)
    text = gettext("Point {name} has no cluster yet. Iteration 1 assigns it to its nearest centroid.", name=name)
    return PointExplanation(text, schedule.find_step(KMeansPhase.ASSIGN))


def _describe_distances(result: KMeansResult, point_index: int, iteration: int) -> tuple[str, str]:
    measured = result.measure_point(point_index, iteration)
    nearest, *others = measured.ranking
    fields = {"iteration": iteration, "distance": measured.format_distance(nearest)}
    if not others:
        reason = gettext("In iteration {iteration} it was {distance} from the only centroid.", **fields)
    elif measured.tied_indices:
        reason = gettext(
            "In iteration {iteration} it was {distance} from centroids {tied}. A tie goes to the lower number.",
            tied=format_centroid_numbers(measured.tied_indices),
            **fields,
        )
    else:
        reason = gettext(
            "In iteration {iteration} it was {distance} from centroid {nearest}, "
            "and {second_distance} from the next nearest, centroid {second}.",
            nearest=nearest + 1,
            second=others[0] + 1,
            second_distance=measured.format_distance(others[0]),
            **fields,
        )
    return gettext("Point {name} is in cluster {n}.", name=result.points.get_name(point_index), n=nearest + 1), reason


def _describe_changes(result: KMeansResult, point_index: int, last_iteration: int) -> tuple[str, int]:
    """Return a sentence on the point's changes of cluster, and the iteration in which it joined its present one."""
    changes = []
    for iteration, assignment in enumerate(result.assignments[:last_iteration], start=1):
        changed = assignment.changed_indices
        offset = changed.searchsorted(np.int32(point_index))  # another dtype would convert the array
        if offset < len(changed) and changed[offset] == point_index and assignment.old_labels[offset] != UNASSIGNED:
            changes.append((iteration, int(assignment.old_labels[offset]) + 1))
    if not changes:
        return gettext("It has never changed cluster."), 1
    iteration, old = changes[-1]
    if len(changes) == 1:
        return gettext("It left cluster {old} in iteration {n}.", old=old, n=iteration), iteration
    text = ngettext(
        "It has changed cluster {count} time. It last left cluster {old} in iteration {n}.",
        "It has changed cluster {count} times. It last left cluster {old} in iteration {n}.",
        len(changes),
        old=old,
        n=iteration,
    )
    return text, iteration
