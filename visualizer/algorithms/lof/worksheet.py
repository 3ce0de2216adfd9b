"""Exercises that are small enough for paper, and the worksheet with its solution."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from visualizer.algorithms.common.worksheet import build_distance_matrix, build_narration_note
from visualizer.algorithms.lof import calculation, narration
from visualizer.algorithms.lof.questions import ARD_RULE, DENSITY_RULE, LOF_RULE, REACH_RULE, LofTrace
from visualizer.core.formatting import format_number
from visualizer.core.messages import gettext, join_sentences
from visualizer.model.exercise import (
    DeterministicRandom,
    Exercise,
    ExerciseProvider,
    GridPoint,
    compute_manhattan_distance,
)
from visualizer.model.frame import View
from visualizer.model.worksheet import RuledLines, Task, Worksheet, WorksheetTable

EXERCISE_PARAMETERS = frozendict(n_neighbors=2, metric="manhattan")


def generate_exercise(rng: DeterministicRandom) -> Exercise:
    """Classes share exercises by number, so the sequence of calls to `rng` must never change."""
    point_count = rng.choose_item((5, 6))
    while True:
        center = rng.generate_point()
        points = [rng.generate_point(center, max_offset=3) for _ in range(point_count - 1)]
        points = rng.shuffle_items([*points, rng.generate_point()])
        if _is_instructive(points):
            return Exercise(points, EXERCISE_PARAMETERS)


def _is_instructive(points: Sequence[GridPoint]) -> bool:
    """Require distinct points, no tie at a k-distance, varied scores, and exactly one clear outlier."""
    ranked = [sorted((compute_manhattan_distance(p, q), other) for other, q in enumerate(points)) for p in points]
    if any(row[1][0] == 0 or row[2][0] == row[3][0] for row in ranked):
        return False
    densities = [Fraction(2, sum(max(distance, ranked[other][2][0]) for distance, other in row[1:3])) for row in ranked]
    factors = sorted(
        sum(densities[other] for _, other in row[1:3]) / (2 * own) for row, own in zip(ranked, densities, strict=True)
    )
    return len(set(factors)) >= 4 and factors[-2] <= Fraction(7, 5) and factors[-1] >= Fraction(9, 5)


def build_worksheet(trace: LofTrace, view: View) -> Worksheet:
    result, last_step = trace.result, trace.schedule.locate_step(trace.last_step)
    scoring, indices, is_lof = result.scoring, range(len(trace.points)), result.scoring.is_lof
    names = [trace.points.get_name(point) for point in indices]

    def build_task(title: str, question: str, columns: dict[str, Iterable[str]], *extras: WorksheetTable) -> Task:
        table = WorksheetTable.from_rows((gettext("Point"), *columns), zip(names, *columns.values(), strict=True), 1)
        return Task(title, question, [table.clear_answers()], [*extras, table])

    neighborhoods = list(map(result.get_neighborhood, indices))
    neighbor_columns: dict[str, Iterable[str]] = {
        gettext("Neighbours"): (", ".join(names[other] for other in each.indices) for each in neighborhoods),
        gettext("k-distance"): map(format_number, scoring.k_distances),
    }
    density_columns: dict[str, Iterable[str]] = {
        gettext("Reachability distances") if is_lof else gettext("Distances"): (
            "; ".join(map(format_number, each.used_distances)) for each in neighborhoods
        ),
        gettext("Mean"): map(format_number, scoring.mean_distances),
        narration.get_density_symbol(result): map(format_number, scoring.densities),
    }
    score_columns: dict[str, Iterable[str]] = {
        gettext("Mean density of the neighbours"): map(format_number, scoring.neighbor_densities),
        narration.get_score_symbol(result): (
            format_number(scoring.scores[point], narration.count_score_digits(result, point)) for point in indices
        ),
    }
    conclusion, limit = narration.narrate_result(result, last_step, view), result.score_limit
    tasks = (
        build_task(
            gettext("Neighbours"),
            gettext("List each point's neighbours, and give its k-distance."),
            neighbor_columns,
            build_distance_matrix(result.space, result.distances, names, gettext("Distance")),
        ),
        build_task(
            gettext("Densities"),
            join_sentences(
                gettext("Compute each point's density."),
                DENSITY_RULE,
                join_sentences(gettext("Use the reachability distances."), REACH_RULE) if is_lof else "",
            ),
            density_columns,
        ),
        build_task(
            gettext("Scores"),
            join_sentences(gettext("Compute each point's score."), LOF_RULE if is_lof else ARD_RULE),
            score_columns,
        ),
        Task(
            gettext("Outliers"),
            gettext("Which points have a score above {limit}?", limit=limit)
            if is_lof
            else gettext("Which points have a score below {limit}?", limit=limit),
            [RuledLines(2)],
            [trace.get_frame(trace.last_step, view).scene, build_narration_note(conclusion)],
        ),
    )
    return Worksheet(calculation.describe_rules(result), tasks)


EXERCISES = ExerciseProvider(
    generate_exercise=generate_exercise,
    build_worksheet=build_worksheet,
    suggest_parameters=lambda points: EXERCISE_PARAMETERS,
)
