"""Practice questions, exercises that are small enough for paper, and the worksheet."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from visualizer.algorithms.common.calculation import build_distance_cell
from visualizer.algorithms.common.parameters import round_eps
from visualizer.algorithms.common.questions import ask_number, highlight_point
from visualizer.algorithms.common.schedule import ScheduledTrace
from visualizer.algorithms.common.worksheet import build_table_task
from visualizer.algorithms.optics import calculation, narration
from visualizer.algorithms.optics.algorithm import OpticsResult, extract_by_eps
from visualizer.algorithms.optics.scene import Scenes, build_reachability_plot, draw_cut_line
from visualizer.core.formatting import format_integer, format_number, format_parameter
from visualizer.core.messages import Message, format_list, gettext, join_sentences, ngettext, pgettext
from visualizer.model.answers import ChoiceForm, NumberForm, Response
from visualizer.model.calculation import Cell
from visualizer.model.exercise import (
    DeterministicRandom,
    Exercise,
    ExerciseProvider,
    GridPoint,
    compute_squared_distance,
)
from visualizer.model.frame import Narration, View
from visualizer.model.question import AnswerFeedback, Question, QuestionProvider, compute_focus_box
from visualizer.model.trace import NOISE
from visualizer.model.worksheet import Worksheet, WorksheetTable

type OpticsRun = ScheduledTrace[OpticsResult]

RELATIVE_TOLERANCE = 0.006
MAX_OPTIONS, MAX_LISTED_DISTANCES, MAX_COUNTED_CLUSTERS, MAX_SEARCHED_STEPS = 5, 12, 6, 40
EXERCISE_POINT_COUNT, EXERCISE_MIN_SAMPLES = 7, 3

CORE_RULE = Message("The core distance is the distance to the min_samples-th nearest point, counting the point itself.")
UPDATE_RULE = Message("Visiting p sets r(q) to max(c(p), d(p, q)), but only if that is lower than before.")
NEXT_RULE = Message("The next point is the unvisited point of lowest reachability. A tie goes to the first row.")
CUT_RULE = Message("At a cut, each valley below eps is one cluster, together with the bar just before it.")


def _add_scene(
    trace: OpticsRun, step: int, view: View, focused: int, others: Sequence[int], question: Question
) -> Question:
    """Add the scene before `step`, with a ring around `focused` and the names of `others`."""
    scene = highlight_point(Scenes(trace.result).draw_visited(step - 1, view), trace.points, focused, others)
    return replace(question, scene=scene, focus=compute_focus_box(scene, scene.coordinates[[focused, *others]]))


def ask_core_distance(trace: OpticsRun, step: int, view: View) -> Question | None:
    result, count = trace.result, trace.result.ordering.min_samples
    if (point := result.get_next_point(step - 1)) is None or count > MAX_LISTED_DISTANCES:
        return None
    others = result.find_nearest_points(point, count + 2)[1:].tolist()
    distances, name = {other: result.compute_distance(point, other) for other in others}, trace.points.get_name(point)
    mistakes = [
        (distances[other], gettext("The point itself is counted, so one neighbour fewer is needed."))
        for other in others[count - 1 : count]
    ]
    mistakes.append(
        (distances[others[0]], gettext("That is the nearest point. The circle must contain min_samples points."))
    )
    answer = float(result.core_distances[point])
    listed = [f"{trace.points.get_name(other)}: {format_number(distances[other])}" for other in sorted(others)]
    question = ask_number(
        gettext("Distance"),
        answer,
        mistakes,
        rel_tol=RELATIVE_TOLERANCE,
        default_feedback=gettext("Sort the distances, and include 0 for the point itself."),
        step=step,
        prompt=gettext("What is the core distance of point {name}?", name=name),
        given=gettext(
            "min_samples is {count}. The distances to its nearest points are {distances}.",
            count=count,
            distances=format_list(listed),
        ),
        hint=gettext("Find the smallest circle around it that contains min_samples points."),
        solution=gettext(
            "Counting the point itself, point {name} is number {count}, at distance {value}.",
            name=trace.points.get_name(others[count - 2]),
            count=count,
            value=answer,
        ),
        review=str(CORE_RULE),
    )
    return _add_scene(trace, step, view, point, others, question)


def ask_reachability(trace: OpticsRun, step: int, view: View) -> Question | None:
    """Ask about the nearest unvisited point, where the core distance most often decides."""
    result, get_name = trace.result, trace.points.get_name
    if step >= len(result):
        return None
    visit = result.ordering.get_visit(step)
    entry = int(result.ordering.distances.compute_row(visit.point, visit.seeds.points).argmin())
    point, other, previous = visit.point, int(visit.seeds.points[entry]), visit.previous[entry] / result.scale
    core, other_core = result.core_distances[[point, other]].tolist()
    distance, answer = result.compute_distance(point, other), float(visit.seeds.reachability[entry] / result.scale)
    mistakes = (
        (max(core, distance), gettext("That is higher than its current reachability, which never increases.")),
        (distance, gettext("That is the distance alone. A reachability from p is at least the core distance of p.")),
        (previous, gettext("The new value is lower, so it replaces the current one.")),
        (core, gettext("That is the core distance. Take the larger of it and the distance.")),
        (max(other_core, distance), gettext("Use the core distance of the visited point, not of the unvisited one.")),
    )
    p, q, old = get_name(point), get_name(other), narration.format_length(previous)
    facts = [
        f"c({p}) = {format_number(core)}",
        f"c({q}) = {format_number(other_core)}",
        f"d({p}, {q}) = {format_number(distance)}",
    ]
    question = ask_number(
        gettext("Distance"),
        answer,
        mistakes,
        rel_tol=RELATIVE_TOLERANCE,
        step=step,
        prompt=gettext(
            "Point {visited} is visited. What is the reachability of point {name} afterwards?", visited=p, name=q
        ),
        given=gettext(
            "Its reachability is now {old}. The core distances and the distance are {facts}.", old=old, facts=facts
        ),
        hint=gettext("Take a maximum first. Then compare it with the current reachability."),
        solution=gettext(
            "{formula}. The lower of that and {old} is {value}.",
            formula=narration.format_maximum(core, distance),
            old=old,
            value=answer,
        ),
        review=str(UPDATE_RULE),
    )
    return _add_scene(trace, step, view, point, [other], question)


def ask_next_point(trace: OpticsRun, step: int, view: View) -> Question | None:
    result, get_name = trace.result, trace.points.get_name
    if not 1 < step < len(result):
        return None
    visit, correct = result.ordering.get_visit(step - 1), int(result.ordering.order[step - 1])
    seeds, tied, digits = visit.seeds, result.find_tied_points(visit), narration.count_seed_digits(result, visit)
    nearest = int(seeds.points[result.ordering.distances.compute_row(visit.point, seeds.points).argmin()])
    options = sorted(
        {correct, nearest, *seeds.points[calculation.sort_seed_entries(result, visit)[: MAX_OPTIONS - 1]].tolist()}
    )
    values = (seeds.reachability[visit.find_entry(option)] / result.scale for option in options)
    listed = [
        f"{get_name(option)}: {format_number(value, digits)}" for option, value in zip(options, values, strict=True)
    ]

    def get_feedback(response: Response) -> AnswerFeedback:
        if options[response[0]] in tied:
            return AnswerFeedback(gettext("It ties for the lowest reachability, but a tie goes to the first row."))
        if options[response[0]] == nearest:
            return AnswerFeedback(gettext("It is nearest to the latest point, but only the reachability decides."))
        return AnswerFeedback(gettext("The seed list is not first in, first out. Another reachability is lower."))

    coordinates = trace.get_scene(0, view).coordinates[options]
    question = Question(
        step=step,
        prompt=gettext("Which point is visited next?"),
        given=gettext("In row order, the reachabilities of the candidates are {values}.", values=listed),
        form=ChoiceForm(texts=tuple(map(get_name, options)), coordinates=coordinates, answer=(options.index(correct),)),
        get_feedback=get_feedback,
        hint=gettext("Compare the reachabilities, not the distances on the canvas."),
        solution=narration.describe_next_point(result, visit),
        review=str(NEXT_RULE),
    )
    return _add_scene(trace, step, view, visit.point, options, question)


def ask_cluster_count(trace: OpticsRun, step: int, view: View) -> Question | None:
    """The cut is in the widest gap between the highest bars, so that the answer can be read from the plot."""
    result, ordering = trace.result, trace.result.ordering
    heights = np.sort(result.reachability)[:-1][-MAX_COUNTED_CLUSTERS:]
    if step != trace.last_step or len(heights) < 2 or np.diff(heights).max() < result.max_height / 10:
        return None
    eps = round_eps(heights[np.diff(heights).argmax() :][:2].mean())
    labels, is_above = extract_by_eps(ordering, eps * result.scale), result.reachability[ordering.order] > eps
    if (count := int(labels.max()) + 1) != np.count_nonzero(is_above[:-1] & ~is_above[1:]):
        return None  # a cluster of one point has no valley

    def get_feedback(response: Response) -> AnswerFeedback:
        if count < response[0] <= is_above.sum():
            return AnswerFeedback(gettext("A high bar with no low bar after it is noise here, not a cluster."))
        return AnswerFeedback(
            gettext("Count the separate sequences of bars below the line. Their depth does not matter.")
        )

    plot = build_reachability_plot(result, trace.schedule.locate_step(len(result)), hides_extraction=True)
    plot = replace(plot, chart=replace(plot.chart, marks=plot.chart.marks + draw_cut_line(result, eps)))
    scene = Scenes(result).draw_visited(0, view)
    solution = ngettext("There is {count} valley below the line.", "There are {count} valleys below the line.", count)
    answer_narration = Narration(gettext("The cut at eps = {eps}", eps=format_parameter(eps)), solution)
    return Question(
        step=step,
        prompt=gettext("How many clusters does a cut at eps = {eps} give?", eps=format_parameter(eps)),
        form=NumberForm(answer=(count,), field_labels=(gettext("Clusters"),)),
        get_feedback=get_feedback,
        hint=gettext("Look for the valleys below the line in the reachability plot."),
        solution=solution,
        review=str(CUT_RULE),
        scene=scene,
        linked_plot=plot,
        # The run's own clusters come from another cut, or from xi, and would contradict the answer.
        frame_filter=lambda frame: replace(frame, scene=scene, narration=answer_narration, linked_plot=plot),
    )


def build_practice(trace: OpticsRun, view: View) -> Iterator[Question | None]:
    """A step shows the next point, so at least one step separates a "next" question from the one before it."""
    ordering = trace.result.ordering
    yield ask_core_distance(trace, 1, view)
    yield ask_reachability(trace, 2, view)
    steps = range(4, min(len(trace.result), MAX_SEARCHED_STEPS))
    # The instructive case is a point that an earlier visit reached, not the latest one.
    step = next((s for s in steps if ordering.predecessors[ordering.order[s - 1]] != ordering.order[s - 2]), 4)
    yield ask_next_point(trace, step, view)
    yield ask_reachability(trace, step + 1, view)
    yield ask_core_distance(trace, step + 2, view)
    yield ask_cluster_count(trace, trace.last_step, view)


def generate_exercise(rng: DeterministicRandom) -> Exercise:
    """Classes share exercises by number, so the sequence of calls to `rng` must never change."""
    eps = rng.choose_item((2.5, 3.5))
    while True:
        points = [rng.generate_point() for _ in range(3)]  # one for each cluster, and an outlier
        points += [rng.generate_point(points[index % 2], 2) for index in range(EXERCISE_POINT_COUNT - len(points))]
        points = rng.shuffle_items(points)
        if len(set(points)) == len(points) and _is_instructive(points, int(eps**2)):
            return Exercise(points, {"min_samples": EXERCISE_MIN_SAMPLES, "eps": eps, "metric": "euclidean"})


def _is_instructive(points: Sequence[GridPoint], squared_eps: int) -> bool:
    """Run OPTICS on squared distances. Require two clusters, one noise point, and an ordering that is not the rows'.

    Points within one core distance always get equal reachabilities. Any other tie for the next visit is rejected.
    """
    squares = [[compute_squared_distance(point, other) for other in points] for point in points]
    cores = [sorted(row)[EXERCISE_MIN_SAMPLES - 1] for row in squares]
    seeds, order, starts = dict.fromkeys(range(len(points)), (math.inf, 0)), list[int](), []
    while seeds:
        point = min(seeds, key=lambda other: seeds[other][0])
        height, source = seeds.pop(point)
        if order and any(
            value == height and (other != source or value != cores[source]) for value, other in seeds.values()
        ):
            return False
        order.append(point)
        starts += [cores[point] <= squared_eps] if height > squared_eps else []
        for other, (value, _) in seeds.items():
            if (candidate := max(cores[point], squares[point][other])) < value:
                seeds[other] = candidate, point
    return sorted(starts) == [False, True, True] and order != sorted(order)


def build_worksheet(trace: OpticsRun, view: View) -> Worksheet:
    result, get_name, indices = trace.result, trace.points.get_name, range(len(trace.points))

    def build_visit_row(step: int) -> tuple[str, ...]:
        visit = result.ordering.get_visit(step)
        seeds, entries = visit.seeds, calculation.sort_seed_entries(result, visit)
        listed = (
            f"{get_name(seeds.points[e])}\N{NO-BREAK SPACE}{format_number(seeds.reachability[e] / result.scale)}"
            for e in entries
        )
        return (
            format_integer(step),
            get_name(visit.point),
            narration.format_length(result.reachability[visit.point]),
            "; ".join(listed) or "–",
        )

    def build_distance_row(point: int) -> tuple[Cell, ...]:
        cells = (build_distance_cell(result.space, result.distances, point, other) for other in indices)
        return Cell(get_name(point)), *cells, Cell(format_number(result.core_distances[point]), marked=True)

    distances = WorksheetTable.from_rows(
        (gettext("Point"), *map(get_name, indices), "c"), map(build_distance_row, indices)
    )
    header = pgettext("column header", "Visit"), gettext("Point"), "r", gettext("Seed list after the visit")
    visits = WorksheetTable.from_rows(header, (build_visit_row(index + 1) for index in indices), stretch_column=3)
    labels = (gettext("noise") if label == NOISE else format_integer(label + 1) for label in result.labels.tolist())
    clusters = WorksheetTable.from_rows((gettext("Point"), *map(get_name, indices)), [(gettext("Cluster"), *labels)])
    frame = trace.get_frame(trace.last_step, view)
    tasks = (
        build_table_task(
            gettext("Core distances"),
            gettext("Compute the distances, and then each point's core distance c."),
            distances,
        ),
        build_table_task(
            gettext("The ordering"),
            gettext(
                "Start with point {name}. For each visit, give the point, its reachability r, and the "
                "unvisited points with their reachabilities.",
                name=get_name(0),
            ),
            visits,
        ),
        build_table_task(
            gettext("The clusters"),
            join_sentences(
                gettext("Draw the reachability plot, and give each point's cluster."),
                narration.describe_extraction(result),
            ),
            clusters,
            WorksheetTable.from_table(calculation.build_ordering_table(result)),
            frame.scene,
        ),
    )
    return Worksheet(join_sentences(gettext("Run OPTICS."), calculation.describe_rules(result)), tasks)


QUESTIONS = QuestionProvider(
    {
        "core-distance": ask_core_distance,
        "reachability": ask_reachability,
        "next": ask_next_point,
        "cluster-count": ask_cluster_count,
    },
    build_practice,
)
EXERCISES = ExerciseProvider(
    generate_exercise=generate_exercise,
    build_worksheet=build_worksheet,
    suggest_parameters=lambda points: {"min_samples": EXERCISE_MIN_SAMPLES, "eps": 2.5},
)
