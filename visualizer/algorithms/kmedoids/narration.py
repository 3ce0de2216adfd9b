"""The pseudocode and the narration of k-medoids, and the explanation of one point."""

from collections.abc import Iterator

import numpy as np

from visualizer.algorithms.common.narration import build_narration, format_point_names
from visualizer.algorithms.common.objective import Objective
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.kmedoids.algorithm import KMedoidsResult, MedoidPhase
from visualizer.algorithms.kmedoids.calculation import count_cost_digits, measure_point
from visualizer.core.formatting import format_number
from visualizer.core.messages import Message, gettext, join_sentences, ngettext, truncate_list
from visualizer.model.frame import Narration, View
from visualizer.model.trace import PointExplanation, PseudocodeLine

MAX_NAMES = 4

COST = Objective(
    chart_name="cost-by-iteration",
    iteration_title=Message("Cost by iteration"),
    k_title=Message("Cost by k"),
    axis_title=Message("Cost"),
    elbow_note=Message("The cost decreases as k grows. Look for the k after which it decreases only slowly."),
    format_value=lambda value: gettext("cost = {value}", value=value),
)
_INITIALIZATION_LINES = (
    PseudocodeLine("start", Message("choose k points as the medoids")),
    PseudocodeLine("assign", Message("assign each point to its nearest medoid")),
    PseudocodeLine("repeat", Message("repeat:")),
)
PAM_PSEUDOCODE = (
    *_INITIALIZATION_LINES,
    PseudocodeLine("compare", Message("find the cost of every swap"), 1),
    PseudocodeLine("stop", Message("if no swap lowers the cost: stop"), 1),
    PseudocodeLine("update", Message("make the best swap"), 1),
    PseudocodeLine("reassign", Message("assign the points again"), 1),
)
ALTERNATE_PSEUDOCODE = (
    *_INITIALIZATION_LINES,
    PseudocodeLine("compare", Message("total each point's distances in its cluster"), 1),
    PseudocodeLine("update", Message("the lowest total gives the medoid"), 1),
    PseudocodeLine("stop", Message("if no medoid changed: stop"), 1),
    PAM_PSEUDOCODE[-1],
)


def _get_fields(result: KMedoidsResult, step: int) -> dict[str, object]:
    """Return the placeholders that the sentences of `step` share."""
    state, digits, points = result.states[step], count_cost_digits(result, step), result.points
    fields: dict[str, object] = {
        "cost": format_number(state.clustering.cost, digits),
        "medoids": format_point_names(points, state.clustering.medoids, MAX_NAMES + 1),
        "iteration": (step - result.start_step - 1) // result.steps_per_iteration + 1,
    }
    if step > 1:
        fields["old_cost"] = format_number(result.states[step - 1].clustering.cost, digits)
    if state.rankings and state.rankings[0].candidates:
        point, cluster, cost = state.rankings[0].candidates[0]
        old = result.states[step - 1].clustering.medoids[cluster : cluster + 1]
        fields |= {"new": points.get_name(point), "old": format_point_names(points, old, 1), "n": cluster + 1}
        fields["best"] = format_number(cost, digits)
    return fields


def _describe_ties(result: KMedoidsResult, step: int) -> Iterator[str]:
    state = result.states[step]
    if count := sum(ranking.tie_count for ranking in state.rankings):
        yield ngettext(
            "There is a tie with {count} other choice. A tie goes to the first row.",
            "There is a tie with {count} other choices. A tie goes to the first row.",
            count,
        )
    if len(tied := state.clustering.tied_indices):
        yield gettext(
            "There is a tie between medoids for {names}. It goes to the medoid in the first row.",
            names=format_point_names(result.points, tied, MAX_NAMES),
        )


def _describe_changes(result: KMedoidsResult, step: int) -> str:
    changed = np.flatnonzero(result.states[step - 1].clustering.labels != result.states[step].clustering.labels)
    if not len(changed):
        return gettext("No point changes cluster.")
    names = format_point_names(result.points, changed, MAX_NAMES)
    return ngettext(
        "The cluster changes for {count} point: {names}.",
        "The cluster changes for {count} points: {names}.",
        len(changed),
        names=names,
    )


def narrate_points(result: KMedoidsResult, step: Step, view: View) -> Narration:
    return build_narration(
        ngettext(
            "{count} point, and k = {k}", "{count} points, and k = {k}", len(result.points), k=result.parameters["k"]
        ),
        gettext(
            "K-medoids chooses k of the points as medoids, one for each cluster. The cost is the sum of the "
            "distances from each point to its nearest medoid. A lower cost is better."
        ),
    )


def narrate_build(result: KMedoidsResult, step: Step, view: View) -> Narration:
    fields = _get_fields(result, step.number)
    return build_narration(
        gettext("BUILD: point {new} becomes medoid {n}", **fields),
        gettext("Adding it lowers the cost the most: from {old_cost} to {cost}. The earlier medoids stay.", **fields)
        if step.index
        else gettext("It has the lowest total distance to all the points: {cost}.", **fields),
        *_describe_ties(result, step.number),
    )


def narrate_start(result: KMedoidsResult, step: Step, view: View) -> Narration:
    fields = _get_fields(result, step.number)
    return build_narration(
        gettext("Initial medoids: {medoids}", **fields),
        gettext("They were chosen at random.") if isinstance(result.parameters["start"], str) else "",
        gettext("Each point is assigned to its nearest medoid. These distances add up to the cost, {cost}.", **fields),
        *_describe_ties(result, step.number),
    )


def narrate_swap(result: KMedoidsResult, step: Step, view: View) -> Narration:
    fields, k = _get_fields(result, step.number), result.parameters["k"]
    return build_narration(
        gettext("Iteration {iteration}: point {new} replaces point {old} as medoid {n}", **fields),
        ngettext(
            "PAM tried {count} swap. This one lowers the cost the most: from {old_cost} to {cost}.",
            "PAM tried {count} swaps. This one lowers the cost the most: from {old_cost} to {cost}.",
            k * (len(result.points) - k),
            **fields,
        ),
        _describe_changes(result, step.number),
        *_describe_ties(result, step.number),
    )


def narrate_update(result: KMedoidsResult, step: Step, view: View) -> Narration:
    fields, name = _get_fields(result, step.number), result.points.get_name
    pairs = zip(*(state.clustering.medoids for state in result.states[step.number - 1 : step.number + 1]), strict=True)
    changes = [f"{name(old)} → {name(new)}" for old, new in pairs if old != new]
    return build_narration(
        ngettext(
            "Iteration {iteration} changes {count} medoid",
            "Iteration {iteration} changes {count} medoids",
            len(changes),
            **fields,
        ),
        gettext(
            "Each cluster takes the member with the lowest total distance to the others: {changes}.",
            changes=truncate_list(changes[:MAX_NAMES], len(changes)),
        ),
        gettext("The cost was {old_cost}, and is now {cost}.", **fields),
        *_describe_ties(result, step.number),
    )


def narrate_assignment(result: KMedoidsResult, step: Step, view: View) -> Narration:
    fields = _get_fields(result, step.number)
    return build_narration(
        gettext("Iteration {iteration}: each point is assigned to its nearest medoid", **fields),
        _describe_changes(result, step.number),
        gettext("The cost was {old_cost}, and is now {cost}.", **fields),
        *_describe_ties(result, step.number),
    )


def narrate_stop(result: KMedoidsResult, step: Step, view: View) -> Narration:
    fields = _get_fields(result, step.number)
    if not result.uses_pam:
        reason = gettext("No medoid changes: each has the lowest total distance in its cluster.")
    elif "best" in fields:
        reason = gettext(
            "No swap lowers the cost. The best one, point {new} in place of point {old}, would cost {best}.", **fields
        )
    else:
        reason = gettext("Every point is a medoid, so there is no swap to try.")
    return build_narration(
        gettext("Converged, with cost {cost}", **fields), reason, gettext("Final medoids: {medoids}.", **fields)
    )


def describe_point(result: KMedoidsResult, step: Step, point: int) -> str:
    clustering = result.states[step.number].clustering
    if not clustering.medoids:
        return gettext("not assigned yet")
    if point in clustering.medoids:
        return gettext("medoid of cluster {cluster}", cluster=clustering.labels[point] + 1)
    return gettext("in cluster {cluster}", cluster=clustering.labels[point] + 1)


def explain_point(result: KMedoidsResult, step: Step, point: int) -> PointExplanation:
    name, clustering = result.points.get_name(point), result.states[step.number].clustering
    if not clustering.medoids:
        return PointExplanation(gettext("Point {name} has no cluster yet, since there is no medoid.", name=name), 1)
    roles = [
        (state.clustering.labels[point], point in state.clustering.medoids)
        for state in result.states[: step.number + 1]
    ]
    since = max(number for number in range(1, len(roles)) if roles[number] != roles[number - 1])
    clusters, texts = measure_point(result, clustering, point)
    names = [result.points.get_name(clustering.medoids[cluster]) for cluster in clusters[:2]]
    fields = {"name": name, "n": clusters[0] + 1, "medoid": names[0], "distance": texts[0]}
    if point in clustering.medoids:
        reasons = {
            MedoidPhase.START: gettext("It is one of the initial medoids."),
            MedoidPhase.UPDATE: gettext("It had the lowest total distance to the points of its cluster."),
        }
        reason = reasons.get(result.states[since].phase, gettext("Choosing it gave the lowest cost at that step."))
        return PointExplanation(join_sentences(gettext("Point {name} is medoid {n}.", **fields), reason), since)
    sentences = [
        gettext(
            "Point {name} is in cluster {n}. It adds {distance} to the cost: its distance to medoid {medoid}.", **fields
        )
    ]
    if len(names) > 1:
        sentences.append(
            gettext("The nearest other medoid, {name}, is {distance} away.", name=names[1], distance=texts[1])
        )
    if step.phase is MedoidPhase.UPDATE:
        sentences.append(gettext("The next step assigns the points again."))
    elif point in clustering.tied_indices:
        sentences.append(gettext("A tie goes to the medoid in the first row."))
    return PointExplanation(join_sentences(*sentences), since)
