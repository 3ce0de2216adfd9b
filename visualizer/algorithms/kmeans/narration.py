"""The pseudocode, the labels and the narration of each phase of K-means."""

import numpy as np

from visualizer.algorithms.common.narration import format_point_names
from visualizer.algorithms.common.objective import Objective
from visualizer.algorithms.common.prototypes.initialization import Initialization, InitializationMethod
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.kmeans.algorithm import KMeansResult, StopReason
from visualizer.algorithms.kmeans.notation import count_coordinate_digits
from visualizer.core.arrays import Floats
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.formatting import count_distinguishing_digits, format_coordinates, format_number
from visualizer.core.messages import Message, format_list, gettext, join_sentences, ngettext
from visualizer.core.metric import Metric
from visualizer.model.frame import Narration, View
from visualizer.model.trace import PseudocodeLine

MAX_LISTED_ITEMS = 4
MAX_LISTED_SIZES = 6
PSEUDOCODE = (
    PseudocodeLine("start", Message("choose k initial centroids")),
    PseudocodeLine("repeat", Message("repeat:")),
    PseudocodeLine("assign", Message("assign each point to its nearest centroid"), 1),
    PseudocodeLine("stop", Message("if no point changed cluster: stop"), 1),
    PseudocodeLine("move", Message("update each centroid to the mean of its points"), 1),
)
SSE = Objective(
    chart_name="sse-by-iteration",
    iteration_title=Message("SSE by iteration"),
    k_title=Message("SSE by k"),
    axis_title=Message("SSE (sum of squared distances)"),
    elbow_note=Message("The SSE usually decreases as k increases. Look for the elbow, where the decrease slows."),
    format_value=lambda value: gettext("SSE = {value}", value=value),
)


def format_drag_hint(number: int) -> str:
    return gettext("Drag centroid {number} to restart from its new position", number=number)


def format_action_label(number: int) -> str:
    return gettext("Use as centroid {number}", number=number)


def format_centroid_numbers(indices: list[int]) -> str:
    return format_list([str(index + 1) for index in indices[:MAX_LISTED_ITEMS]], len(indices))


def get_initialization_label(result: KMeansResult, step: Step) -> str:
    if result.initialization.is_incremental:
        return gettext("Choose centroid {number}", number=step.index + 1)
    return ngettext("Place the centroid", "Place the centroids", result.k)


def narrate_placement(initial: Initialization, space: FeatureSpace) -> Narration:
    headline = gettext("Click to place centroid {number} of {k}", number=len(initial.prototypes) + 1, k=initial.k)
    if space.dimension <= 2:
        instruction = gettext("Click its initial position, on a point or anywhere else.")
    else:
        instruction = gettext("Click the point to use as its initial position.")
    body = join_sentences(instruction, gettext("K-means can run once every centroid is placed."))
    return Narration(headline, body, frozenset({"start"}))


def narrate_points(result: KMeansResult, step: Step, view: View) -> Narration:
    space, count = result.space, len(result.points)
    if result.k == 1:
        headline = ngettext(
            "K-means will put {count} point in one cluster", "K-means will put {count} points in one cluster", count
        )
    else:
        headline = gettext("K-means will partition {count} points into {k} clusters", count=count, k=result.k)
    body = [gettext("Each cluster has a centre, its centroid, and each point is assigned to the nearest one.")]
    if space.standardized:
        body.append(gettext("The features are standardized."))
        if constant := [space.columns[index] for index in np.flatnonzero(space.constant_features)]:
            body.append(
                ngettext(
                    "{names} is constant, so it becomes 0.",
                    "{names} are constant, so they become 0.",
                    len(constant),
                    names=format_list(constant[:2], len(constant)),
                )
            )
    if result.metric is Metric.MANHATTAN:
        body.append(gettext("Distances are Manhattan, but centroids are means, unlike in k-medians."))
    return Narration(headline, join_sentences(*body))


def narrate_initialization(result: KMeansResult, step: Step, view: View) -> Narration:
    initial, k = result.initialization, result.k
    remark = gettext("Another initialization can give other clusters.") if k > 1 else ""
    match initial.method:
        case _ if initial.is_incremental:
            return _narrate_next_centroid(result, step.index)
        case InitializationMethod.RANDOM:
            headline = ngettext(
                "The initial centroid is a random point", "The {count} initial centroids are random points", k
            )
            if not initial.point_indices:
                remark = gettext("This choice was made before the points were edited, and is kept.")
        case InitializationMethod.LABELS:
            headline = ngettext(
                "The initial centroid is the mean of the given cluster",
                "The {count} initial centroids are the means of the given clusters",
                k,
            )
        case InitializationMethod.MANUAL:
            headline = ngettext(
                "The initial centroid is placed by hand", "The {count} initial centroids are placed by hand", k
            )
        case _:
            headline = ngettext("The initial centroid is given", "The {count} initial centroids are given", k)
    centroids = result.centroid_history[0]
    if initial.point_indices:
        names = format_point_names(result.points, initial.point_indices, MAX_LISTED_ITEMS)
        location = ngettext("It starts on point {names}.", "They start on points {names}.", k, names=names)
    elif k > 1 and centroids.size > 2 * MAX_LISTED_ITEMS:
        location = gettext("The first starts at {coordinates}.", coordinates=_format_row(result, centroids[0]))
    else:
        rows = [_format_row(result, centroid) for centroid in centroids]
        location = ngettext("It starts at {coordinates}.", "They start at {coordinates}.", k, coordinates=rows)
    return Narration(headline, join_sentences(location, remark))


def _narrate_next_centroid(result: KMeansResult, index: int) -> Narration:
    centroids, point_indices = result.centroid_history[0], result.initialization.point_indices
    coordinates = _format_row(result, centroids[index])
    if not point_indices:
        body = gettext(
            "This position was chosen before the points were edited. It is kept, so that you can see what "
            "the edit changes. “New initialization” chooses again."
        )
        return Narration(gettext("Centroid {n} starts at {coordinates}", n=index + 1, coordinates=coordinates), body)
    is_farthest_first = result.initialization.method is InitializationMethod.FARTHEST_FIRST
    if is_farthest_first and index == 0:
        body = gettext("Farthest-first begins at one point, here {point}. The rest follows from it.", point=coordinates)
    elif is_farthest_first:
        distances = result.metric.compute_norm(centroids[:index] - centroids[index])
        body = gettext(
            "Of all the points it is the farthest from its nearest centroid: {distance} from centroid {nearest}. "
            "A tie goes to the first row.",
            distance=distances.min(),
            nearest=distances.argmin() + 1,
        )
    elif index == 0:
        body = gettext("k-means++ chooses the first centroid at random from the points: {point}.", point=coordinates)
    else:
        distances = Metric.EUCLIDEAN.compute_norm(centroids[:index] - centroids[index])
        body = gettext(
            "k-means++ samples a few points, preferring those far from the earlier centroids, and keeps the one that "
            "gives the lowest sum of squared distances. This one is {distance} from the nearest, centroid {nearest}.",
            distance=distances.min(),
            nearest=distances.argmin() + 1,
        )
    name = result.points.get_name(point_indices[index])
    return Narration(gettext("Centroid {n} starts on point {name}", n=index + 1, name=name), body)


def narrate_assignment(result: KMeansResult, step: Step, view: View) -> Narration:
    iteration, assignment = step.index + 1, result.assignments[step.index]
    remarks = join_sentences(_describe_ties(result, iteration), _describe_empty_clusters(assignment.empty_clusters))
    if iteration == result.iteration_count:
        return _narrate_result(result, remarks)
    if iteration == 1 and result.initialization.labels is None:
        if result.metric is Metric.MANHATTAN:
            headline = gettext("Iteration 1: the points are assigned by Manhattan distance")
            sse = gettext("The SSE (inertia, WCSS) still sums squared Euclidean distances: {sse}.", sse=assignment.sse)
        else:
            headline = gettext("Iteration 1: each point is assigned to its nearest centroid")
            sse = gettext(
                "The SSE (inertia, WCSS) is {sse}: the sum of squared distances to the centroids.",
                sse=assignment.sse,
            )
        return Narration(headline, join_sentences(remarks, sse))
    count = len(assignment.changed_indices)
    headline = ngettext(
        "Iteration {n}: {count} point changes cluster",
        "Iteration {n}: {count} points change cluster",
        count,
        n=iteration,
    )
    rule = ngettext(
        "Each point is assigned to its nearest centroid. A ring marks the one that changed.",
        "Each point is assigned to its nearest centroid. Rings mark those that changed.",
        count,
    )
    return Narration(headline, join_sentences(remarks or rule, _describe_sse_change(result, 2 * step.index)))


def narrate_update(result: KMeansResult, step: Step, view: View) -> Narration:
    iteration, update = step.index + 1, result.updates[step.index]
    sse_change = _describe_sse_change(result, 2 * step.index + 1)
    if update.relocations:
        relocation = ngettext(
            "Centroid {centroids} has no points, so it moves to the point farthest from its own centroid: "
            "point {points}, which is left out of its old mean.",
            "Centroids {centroids} have no points, so they move to the points farthest from their own "
            "centroids: {points}, which are left out of their old means.",
            len(update.relocations),
            centroids=format_centroid_numbers(list(update.relocations)),
            points=format_point_names(result.points, list(update.relocations.values()), MAX_LISTED_ITEMS),
        )
        return Narration(
            gettext("Iteration {n}: the centroids are updated", n=iteration), join_sentences(relocation, sse_change)
        )
    shifts = Metric.EUCLIDEAN.compute_norm(
        update.centroids - result.centroid_history[step.index][update.previous_indices]
    )
    target = _format_row(result, update.centroids[shifts.argmax()])
    if not shifts.any():
        headline = gettext("Iteration {n}: the update changes no centroid", n=iteration)
        body = [gettext("No mean differs from its centroid.")]
    elif len(update.centroids) == 1:
        headline = gettext("Iteration {n}: the centroid is updated to the mean of its points", n=iteration)
        body = [gettext("It moves to {target}.", target=target)]
    else:
        headline = gettext("Iteration {n}: each centroid is updated to its cluster's mean", n=iteration)
        body = [gettext("Centroid {n} moves farthest, to {target}.", n=shifts.argmax() + 1, target=target)]
    if update.removed:
        removal = ngettext(
            "Centroid {centroids} has no points, so it is removed, and the others are renumbered.",
            "Centroids {centroids} have no points, so they are removed, and the others are renumbered.",
            len(update.removed),
            centroids=format_centroid_numbers(list(update.removed)),
        )
        body = [removal]
    elif empty := result.assignments[step.index].empty_clusters:
        body.append(
            ngettext(
                "Centroid {centroids} has no points, so it stays where it is.",
                "Centroids {centroids} have no points, so they stay where they are.",
                len(empty),
                centroids=format_centroid_numbers(empty),
            )
        )
    return Narration(headline, join_sentences(*body, sse_change))


def _narrate_result(result: KMeansResult, remarks: str) -> Narration:
    iteration, assignment = result.iteration_count, result.assignments[-1]
    if result.stop_reason is StopReason.CYCLE:
        headline = gettext("Stopped in iteration {n}: an earlier assignment is repeated", n=iteration)
        outcome = gettext("The iterations could repeat for ever, so K-means stops without converging.")
        is_manhattan = result.metric is Metric.MANHATTAN
        remarks = gettext("It may converge with Euclidean distance or another initialization.") if is_manhattan else ""
    elif result.stop_reason is StopReason.ITERATION_LIMIT:
        headline, remarks = gettext("Stopped at the limit of {count} iterations", count=iteration - 1), ""
        outcome = ngettext(
            "In one last assignment {count} point still changed cluster, so K-means has not converged.",
            "In one last assignment {count} points still changed cluster, so K-means has not converged.",
            len(assignment.changed_indices),
        )
    else:
        headline = gettext("Converged in iteration {n}: no point changes cluster", n=iteration)
        outcome = _describe_sizes(assignment.sizes.tolist())
        if result.k > 1 and not remarks:
            remarks = gettext("This may be a local minimum: another initialization may give a lower SSE.")
    return Narration(headline, join_sentences(outcome, _describe_sse(result.sse), remarks))


def _describe_sizes(sizes: list[int]) -> str:
    if len(sizes) == 1:
        return gettext("The only cluster contains every point.")
    if len(sizes) <= MAX_LISTED_SIZES:
        return gettext("The cluster sizes are {sizes}.", sizes=sizes)
    return gettext("The {k} clusters have from {min} to {max} points.", k=len(sizes), min=min(sizes), max=max(sizes))


def _describe_sse(sse: float) -> str:
    return gettext("The SSE (the sum of squared distances) is {sse}.", sse=sse)


def _describe_sse_change(result: KMeansResult, history_index: int) -> str:
    if history_index == 0:
        return _describe_sse(result.sse_history[0])
    old, new = result.sse_history[history_index - 1 : history_index + 1]
    if abs(new - old) <= 1e-11 * old:
        return gettext("The SSE stays at {sse}.", sse=new)
    digits = count_distinguishing_digits(old, new)
    fields = {"old": format_number(old, digits), "new": format_number(new, digits)}
    if new < old:
        return gettext("The SSE decreases from {old} to {new}.", **fields)
    if result.metric is Metric.MANHATTAN:
        return gettext("The SSE increases from {old} to {new}: it uses Euclidean distance, not Manhattan.", **fields)
    return gettext("The SSE stays at about {sse}.", sse=new)


def _describe_ties(result: KMeansResult, iteration: int) -> str:
    assignment = result.assignments[iteration - 1]
    if not assignment.tie_count:
        return ""
    point_index = assignment.tied_indices[0]
    tied = format_centroid_numbers(result.measure_point(point_index, iteration).tied_indices)
    fields = {"name": result.points.get_name(point_index), "tied": tied}
    if assignment.tie_count == 1:
        return gettext("Point {name} is equally near centroids {tied}, and a tie goes to the lower number.", **fields)
    return gettext(
        "{count} points tie (point {name} between centroids {tied}). Ties go to the lower number.",
        count=assignment.tie_count,
        **fields,
    )


def _describe_empty_clusters(empty: list[int]) -> str:
    if not empty:
        return ""
    numbers = format_centroid_numbers(empty)
    return ngettext(
        "Centroid {numbers} has no points.", "Centroids {numbers} have no points.", len(empty), numbers=numbers
    )


def _format_row(result: KMeansResult, row: Floats) -> str:
    digits = count_coordinate_digits(result.space)
    return format_number(row[0], digits) if len(row) == 1 else format_coordinates(row, digits, MAX_LISTED_ITEMS)
