"""Practice questions on K-means: a point's nearest centroid, a centroid's update, and convergence."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from visualizer.algorithms.common.prototypes.placement import PlacementTrace
from visualizer.algorithms.common.schedule import ScheduledTrace
from visualizer.algorithms.kmeans.algorithm import KMeansResult
from visualizer.algorithms.kmeans.distances import compute_distances
from visualizer.algorithms.kmeans.notation import count_coordinate_digits
from visualizer.algorithms.kmeans.schedule import KMeansPhase
from visualizer.core.errors import InputError
from visualizer.core.formatting import format_coordinates
from visualizer.core.limits import MIN_SQUARABLE
from visualizer.core.messages import Message, gettext, ngettext
from visualizer.core.metric import Metric
from visualizer.core.point_set import split_into_chunks
from visualizer.core.principal_components import EPSILON
from visualizer.model.answers import LANDMARK_RING_SCALE, ChoiceForm, LocationForm, Response
from visualizer.model.frame import View
from visualizer.model.marks import (
    Labels,
    LabelStyle,
    LineStyle,
    Mark,
    Markers,
    MarkerStyle,
    Segments,
    VoronoiRegions,
    sample_lines,
)
from visualizer.model.projection import project_rows
from visualizer.model.question import AnswerFeedback, Question, QuestionProvider, compute_focus_box, draw_point_names
from visualizer.model.scene import Scene

MAX_CHOICES = 5
MAX_LISTED_POINTS = 6
MAX_RINGED_POINTS = 150
MIN_VISIBLE_RATIO = 1.25
"""If the two smallest distances have a lower ratio, the choices state the distances."""
SPREAD_TOLERANCE, EXTENT_TOLERANCE = 0.25, 0.02
"""The allowed error of a dragged centroid, as fractions of its cluster's spread and of the scene's extent."""

type CompletedTrace = ScheduledTrace[KMeansResult]


def _get_iteration(trace: CompletedTrace, step: int, phase: KMeansPhase) -> int:
    """Return the iteration of `step`, or 0 if `step` does not belong to `phase`."""
    located = trace.schedule.locate_step(step)
    return located.index + 1 if located.phase is phase else 0


def _remove_regions(scene: Scene, *foreground: Mark) -> Scene:
    """Voronoi regions follow the centroids, so after an update they would reveal the next assignment."""
    background = tuple(mark for mark in scene.background if not isinstance(mark, VoronoiRegions))
    return replace(scene, background=background, foreground=(*scene.foreground, *foreground))


def _highlight_point(result: KMeansResult, scene: Scene, index: int) -> tuple[Mark, ...]:
    ring = Markers(scene.coordinates[[index]], MarkerStyle.FOCUS)
    return ring, *draw_point_names(result.points, scene.coordinates, [index])


def ask_nearest(trace: CompletedTrace | PlacementTrace, step: int, view: View, rank: int = 0) -> Question | None:
    if isinstance(trace, PlacementTrace) or not (iteration := _get_iteration(trace, step, KMeansPhase.ASSIGN)):
        return None
    result = trace.result
    if len(result.centroid_history[iteration - 1]) == 1 or rank >= len(
        candidates := _rank_question_points(result, iteration)
    ):
        return None
    point_index, scene = candidates[rank], trace.get_scene(step - 1, view)
    measured, highlight = result.measure_point(point_index, iteration), _highlight_point(result, scene, point_index)
    choices, nearest = sorted(measured.ranking[:MAX_CHOICES]), measured.ranking[0]
    sites, point = project_rows(result.space, measured.centroids, view), scene.coordinates[point_index]
    starts, distance_texts = np.tile(point, (len(choices), 1)), tuple(map(measured.format_distance, choices))
    first, second = measured.distances[measured.ranking[:2]]
    is_visible = result.space.dimension <= 2 and second > MIN_VISIBLE_RATIO * first

    def get_feedback(response: Response) -> AnswerFeedback:
        chosen = choices[response[0]]
        looks_nearest = chosen == np.hypot(*(sites - point).T).argmin()
        if chosen in measured.tied_indices:
            rule = gettext("In a tie, the point is assigned to the centroid with the lower number.")
            return AnswerFeedback(gettext("It is a tie, and a tie goes to the centroid with the lower number."), rule)
        if chosen == result.get_updated_labels(iteration - 1)[point_index]:
            reason = gettext("That is its current cluster, but only the new distances matter. Compare them.")
        elif looks_nearest and result.space.dimension > 2:
            reason = gettext("That one looks nearest, but the distance uses every feature, not only those shown.")
        elif looks_nearest and result.metric is Metric.MANHATTAN:
            reason = gettext("That one is nearest by Euclidean distance. Manhattan distance is |Δx| + |Δy|.")
        else:
            reason = gettext("Centroid {n} is {distance} away, and another is nearer.", **get_fields(chosen))
        return AnswerFeedback(reason)

    def get_fields(index: int) -> dict[str, object]:
        return {"n": index + 1, "distance": measured.format_distance(index)}

    texts = (
        gettext("Centroid {n}", n=index + 1)
        if is_visible
        else gettext("Centroid {n} · {distance} away", **get_fields(index))
        for index in choices
    )
    return Question(
        step=step,
        prompt=gettext("To which centroid is point {name} assigned?", name=result.points.get_name(point_index)),
        given=gettext("Iteration {n} assigns the points by Manhattan distance.", n=iteration)
        if result.metric is Metric.MANHATTAN
        else gettext("Iteration {n} assigns the points by Euclidean distance.", n=iteration),
        form=ChoiceForm(
            texts=tuple(texts),
            keys=tuple(str(index + 1) for index in choices),
            answer=(choices.index(nearest),),
            coordinates=sites[choices],
            ring_scale=LANDMARK_RING_SCALE,
        ),
        get_feedback=get_feedback,
        hint=gettext("Only the distance to each centroid matters. A tie goes to the lower number."),
        hint_marks=(
            Segments(starts, sites[choices], LineStyle.GUIDE),
            Labels((starts + sites[choices]) / 2, distance_texts, LabelStyle.NOTE),
        ),
        solution=gettext(
            "The tie goes to the lower number, centroid {n}: it is {distance} away.", **get_fields(nearest)
        )
        if measured.tied_indices
        else gettext("Centroid {n} is the nearest: it is {distance} away.", **get_fields(nearest)),
        solution_marks=(Segments(starts[:1], sites[[nearest]], LineStyle.CHAIN, nearest), *highlight),
        review=gettext("In every iteration, each point is assigned to the centroid that is nearest now."),
        scene=_remove_regions(scene, *highlight),
        focus=compute_focus_box(scene, np.vstack([point, sites[choices]])),
    )


def _rank_question_points(result: KMeansResult, iteration: int) -> list[int]:
    """Return a tied point, and then points that change cluster with a distance ratio just above the visible one."""
    assignment = result.assignments[iteration - 1]
    indices = assignment.changed_indices if len(assignment.changed_indices) else np.arange(len(result.points))
    indices = indices[sample_lines(len(indices))]
    distances = compute_distances(result.centroid_history[iteration - 1], result.space.values[indices], result.metric)
    first, second = np.sort(distances, axis=0)[:2]
    ratios = np.divide(second, first, out=np.full(len(indices), np.inf), where=first > second * EPSILON)
    order = np.lexsort((np.abs(ratios - MIN_VISIBLE_RATIO), ratios <= MIN_VISIBLE_RATIO))
    return list(dict.fromkeys([*assignment.tied_indices[:1], *indices[order[:2]].tolist()]))


def ask_update(trace: CompletedTrace | PlacementTrace, step: int, view: View, rank: int = 0) -> Question | None:
    if isinstance(trace, PlacementTrace) or not (iteration := _get_iteration(trace, step, KMeansPhase.UPDATE)):
        return None
    result, scene, dimension = trace.result, trace.get_scene(step - 1, view), min(trace.space.dimension, 2)
    update = result.updates[iteration - 1]
    if rank >= len(update.centroids) or update.relocations or update.removed:
        return None
    old, new = (project_rows(result.space, each, view) for each in result.centroid_history[iteration - 1 :][:2])
    shifts = np.hypot(*(new - old).T)
    cluster = int(np.argsort(-shifts, kind="stable")[rank])
    if not len(members := scene.coordinates[result.get_labels(iteration) == cluster]):
        return None
    spread = float(np.sqrt(members.var(axis=0).sum()))
    tolerance = max(SPREAD_TOLERANCE * spread, EXTENT_TOLERANCE * max(scene.extent.width, scene.extent.height))
    if tolerance < MIN_SQUARABLE or shifts[cluster] <= 1.2 * tolerance:
        return None
    start, mean, digits = old[cluster], new[cluster], count_coordinate_digits(result.space)
    form = LocationForm(
        answer=tuple(mean[:dimension].tolist()),
        initial_response=tuple(start[:dimension].tolist()),
        tolerance=tolerance,
        field_labels=("x", "y")[:dimension],
    )

    def get_feedback(response: Response) -> AnswerFeedback:
        overall_mean, midrange = scene.coordinates.mean(axis=0), (members.min(axis=0) + members.max(axis=0)) / 2
        mistakes = (
            (start, gettext("It does not stay there: that position is not the mean of its points.")),
            (overall_mean, gettext("That is the mean of all the points. Use only the points of this cluster.")),
            ((start + mean) / 2, gettext("The direction is right, but one update moves it the whole distance.")),
            (np.median(members, 0), gettext("That is near the median. Distant points affect the mean more.")),
            (midrange, gettext("That is halfway between the extremes, but the mean uses every point.")),
        )
        default = gettext("That is not the mean of its points. Average each coordinate separately.")
        return AnswerFeedback(next((text for location, text in mistakes if form.is_near(response, location)), default))

    given = ngettext("Its cluster has {count} point.", "Its cluster has {count} points.", len(members))
    if len(members) <= MAX_LISTED_POINTS:
        given = gettext(
            "Its cluster contains {rows}.", rows=[format_coordinates(row[:dimension], digits) for row in members]
        )
    rings = (Markers(members, MarkerStyle.LIT, cluster),) if len(members) <= MAX_RINGED_POINTS else ()
    centroids = (mark for mark in scene.foreground if isinstance(mark, Markers) and mark.style is MarkerStyle.CENTROID)
    answer_text = format_coordinates(mean[:dimension], digits)
    return Question(
        step=step,
        prompt=gettext("Where is centroid {n} after the update?", n=cluster + 1),
        given=given,
        form=form,
        get_feedback=get_feedback,
        hint=gettext("Estimate the mean of each coordinate over the points of its cluster."),
        solution=gettext("It moves to the mean of its points, {mean}.", mean=answer_text),
        solution_marks=(
            Segments(start[None], mean[None], LineStyle.TRAIL),
            Markers(mean[None], MarkerStyle.MEAN, cluster),
        ),
        review=gettext("An update sets a centroid to the mean of its points, which need not be one of them."),
        scene=replace(scene, foreground=(*rings, *centroids)),
        focus=compute_focus_box(scene, np.vstack([members, start])),
        frame_filter=lambda frame: replace(frame, scene=_remove_regions(frame.scene)),
    )


def ask_converged(trace: CompletedTrace | PlacementTrace, step: int, view: View) -> Question | None:
    if isinstance(trace, PlacementTrace) or not (iteration := _get_iteration(trace, step, KMeansPhase.ASSIGN)):
        return None
    result, scene = trace.result, trace.get_scene(step - 1, view)
    if iteration == 1 and result.initialization.labels is None:
        return None
    given, highlight = gettext("There is only one centroid."), tuple[Mark, ...]()
    if len(result.centroid_history[iteration - 1]) > 1:
        point_index = _find_marginal_point(result, iteration)
        measured, own = (
            result.measure_point(point_index, iteration),
            int(result.get_updated_labels(iteration - 1)[point_index]),
        )
        other = next(index for index in measured.ranking if index != own)
        highlight = _highlight_point(result, scene, point_index)
        given = gettext(
            "Point {name}, in cluster {own}, is the most likely to change cluster. "
            "It is {own_distance} from its own centroid, and {other_distance} from centroid {other}.",
            name=result.points.get_name(point_index),
            own=own + 1,
            own_distance=measured.format_distance(own),
            other=other + 1,
            other_distance=measured.format_distance(other),
        )
    if count := len(result.assignments[iteration - 1].changed_indices):
        reason = gettext("If even one point changes cluster, K-means needs another iteration.")
        solution = ngettext(
            "{count} point changes cluster, so K-means has not converged.",
            "{count} points change cluster, so K-means has not converged.",
            count,
        )
    else:
        reason = gettext("The centroids moved, but another iteration is needed only if a point changes cluster.")
        solution = gettext("No point changes cluster, so no centroid will move again. K-means has converged.")
    choices = gettext("Yes, no point will change cluster"), gettext("No, it needs another iteration")
    return Question(
        step=step,
        prompt=gettext("Has K-means converged?"),
        given=given,
        form=ChoiceForm.from_texts(choices, int(count > 0)),
        get_feedback=lambda response: AnswerFeedback(reason),
        hint=gettext("Is any point now nearer to another centroid than to its own? A tie goes to the lower number."),
        solution=solution,
        review=gettext("K-means has converged when no point changes cluster in an assignment."),
        scene=_remove_regions(scene, *highlight),
        solution_marks=highlight,
    )


def _find_marginal_point(result: KMeansResult, iteration: int) -> int:
    """Return the point whose distance would decrease most, or increase least, with another centroid."""
    changed, labels = result.assignments[iteration - 1].changed_indices, result.get_updated_labels(iteration - 1)
    indices = changed if len(changed) else np.arange(len(labels))
    centroids, decreases = result.centroid_history[iteration - 1], np.empty(len(indices))
    for chunk in split_into_chunks(len(indices), max(centroids.shape)):
        distances = compute_distances(centroids, result.space.values[indices[chunk]], result.metric)
        own_cells = labels[indices[chunk]], np.arange(distances.shape[1])
        own_distances, distances[own_cells] = distances[own_cells], np.inf
        decreases[chunk] = own_distances - distances.min(axis=0)
    return int(indices[decreases.argmax()])


def build_practice(trace: CompletedTrace | PlacementTrace, view: View) -> Iterator[Question | None]:
    """Yield questions on the first three iterations, which change most, and on the last two."""
    if isinstance(trace, PlacementTrace):
        raise InputError(Message("Practice needs every centroid. Click the canvas to place the rest, and try again."))
    last = trace.result.iteration_count
    for iteration in sorted({1, 2, 3, last - 1, last} & set(range(1, last + 1))):
        step, ranks = trace.schedule.find_step(KMeansPhase.ASSIGN, iteration - 1), range(2 if iteration == 1 else 1)
        if iteration == last or iteration == last - 1 > 1:
            yield ask_converged(trace, step, view)
        else:
            yield from (ask_nearest(trace, step, view, rank) for rank in ranks)
        if iteration < last:
            yield from (ask_update(trace, step + 1, view, rank) for rank in ranks)


QUESTIONS = QuestionProvider({"nearest": ask_nearest, "move": ask_update, "converged": ask_converged}, build_practice)
