"""The generator of exercises to solve by hand, and the worksheet with its solution."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from math import gcd, isqrt

from visualizer.algorithms.common.schedule import ScheduledTrace
from visualizer.algorithms.pca import calculation, formulas
from visualizer.algorithms.pca.algorithm import PcaResult
from visualizer.algorithms.pca.formatting import format_divisor_symbol
from visualizer.algorithms.pca.schedule import PhaseName
from visualizer.core.errors import InputError
from visualizer.core.input_kind import InputKind
from visualizer.core.messages import Message, gettext, join_sentences, pgettext
from visualizer.model.calculation import Calculation, Note, Table
from visualizer.model.exercise import GRID_SIZE, DeterministicRandom, Exercise, ExerciseProvider, GridPoint
from visualizer.model.frame import View
from visualizer.model.worksheet import RuledLines, Task, Worksheet, WorksheetItem, WorksheetTable, to_worksheet_items

type SymmetricMatrix = tuple[int, int, int]
"""The entries xx, yy and xy."""

VARIANCES = range(2, 13)
MAX_EIGENVECTOR_ENTRY = 4
"""The limit for an eigenvector in coprime integers, such as (3, 4)."""
OFFSETS = tuple(product((-1, 0, 1), repeat=2))
MAX_SEARCH_STEPS = 600
MAX_COST_INCREASE = 3
"""The search accepts a slightly higher cost, in order to leave a local minimum."""


def generate_exercise(random: DeterministicRandom) -> Exercise:
    """Choose a covariance matrix, then centred points that have it, and then the mean.

    Any change here, or in the functions that it calls, changes the points of released exercise numbers.
    """
    while True:
        count, (xx, yy, xy) = random.generate_integer(6, 9), random.choose_item(random.choose_item(_list_matrices()))
        centered = _search_points(((count - 1) * xx, (count - 1) * yy, (count - 1) * xy), count, random)
        ranges = [(min(feature), max(feature)) for feature in zip(*centered, strict=True)]
        if centered and all(high - low <= GRID_SIZE for low, high in ranges):
            mean_x, mean_y = (random.generate_integer(-low, GRID_SIZE - high) for low, high in ranges)
            return Exercise([(x + mean_x, y + mean_y) for x, y in centered])


@cache
def _list_matrices() -> list[list[SymmetricMatrix]]:
    """Return the matrices with integer eigenvalues λ₁ ≥ 3λ₂ > 0 and small eigenvectors that are not the axes.

    They are grouped by the direction of PC1, so that every direction is equally likely.
    """
    by_direction: dict[GridPoint, list[SymmetricMatrix]] = {}
    for xx, yy, xy in product(VARIANCES, VARIANCES, range(-max(VARIANCES), max(VARIANCES))):
        discriminant = (xx - yy) ** 2 + 4 * xy**2
        root = isqrt(discriminant)
        first, second = (xx + yy + root) // 2, (xx + yy - root) // 2
        if xy and root**2 == discriminant and 0 < 3 * second <= first:
            x, y = (entry // gcd(xy, first - xx) for entry in (xy, first - xx))
            if max(abs(x), y) <= MAX_EIGENVECTOR_ENTRY:
                by_direction.setdefault((x, y), []).append((xx, yy, xy))
    return list(by_direction.values())


def _search_points(scatter: SymmetricMatrix, count: int, random: DeterministicRandom) -> list[GridPoint]:
    """Return `count` distinct points with mean 0 and the matrix `scatter`, or [] if the local search fails."""
    points = [(0, 0)] * count
    cost = _compute_cost(points, scatter)
    for _ in range(MAX_SEARCH_STEPS):
        (dx, dy), candidate = random.choose_item(OFFSETS), list(points)
        for sign in (1, -1):  # opposite offsets keep the mean at 0
            index = random.generate_integer(0, count - 1)
            candidate[index] = candidate[index][0] + sign * dx, candidate[index][1] + sign * dy
        if (candidate_cost := _compute_cost(candidate, scatter)) <= cost + MAX_COST_INCREASE:
            points, cost = candidate, candidate_cost
        if not cost and len(set(points)) == count:
            return points
    return []


def _compute_cost(points: Sequence[GridPoint], scatter: SymmetricMatrix) -> int:
    xx, yy, xy = scatter
    for x, y in points:
        xx, yy, xy = xx - x * x, yy - y * y, xy - x * y
    return abs(xx) + abs(yy) + abs(xy)


def build_worksheet(trace: ScheduledTrace[PcaResult], view: View) -> Worksheet:
    if trace.points.input_kind is not InputKind.POINTS:
        raise InputError(Message("PCA's worksheet starts from points. Export this run as slides with the working."))
    pca, divisor = trace.result, format_divisor_symbol(trace.result)
    rules = join_sentences(
        gettext("Find the principal components of these points. Divide variances by {divisor}.", divisor=divisor),
        gettext(
            "Give each eigenvector length 1, and the sign that makes its largest entry positive (the first, if two "
            "are equally large)."
        ),
    )
    mean_question = gettext("Find each feature's mean, and mark the mean on the grid.")
    tasks = (
        _build_task(gettext("The mean"), mean_question, calculation.build_mean_table(pca)),
        _build_centering_task(pca),
        _build_task(
            gettext("The covariance matrix Σ"),
            gettext(
                "For each entry, sum the products of two centred features and divide by {divisor}.", divisor=divisor
            ),
            calculation.build_covariance_table(pca),
            formulas.derive_covariance(pca),
        ),
        _build_task(
            gettext("Eigenvalues"),
            gettext(
                "Solve det(Σ − λI) = 0, and put the largest λ first. Give the standard deviation (SD), the explained "
                "variance ratio and the cumulative ratio of each component."
            ),
            calculation.build_variance_table(pca, len(pca.components)),
            formulas.derive_eigenvalues(pca) if pca.dimension == 2 else (),
            line_count=6,
        ),
        _build_eigenvector_task(trace, view),
        _build_score_task(pca),
    )
    return Worksheet(rules, tasks)


def _build_task(title: str, question: str, table: Table, derivation: Calculation = (), line_count: int = 0) -> Task:
    """Return a task with `line_count` ruled lines and `table` to fill in. Its solution starts with `derivation`."""
    answers = replace(WorksheetTable.from_table(table), title="")
    lines = [RuledLines(line_count)] if line_count else []
    return Task(title, question, [*lines, answers.clear_answers()], [*to_worksheet_items(derivation), answers])


def _build_centering_task(pca: PcaResult) -> Task:
    answers = WorksheetTable.from_table(calculation.build_centered_table(pca))
    header, rows, question = answers.header, answers.rows, gettext("Subtract each feature's mean from its values.")
    if pca.dimension <= 2:
        products = WorksheetTable.from_table(calculation.build_product_table(pca))
        header += products.header[1:]
        rows = tuple(left + right[1:] for left, right in zip(rows, products.rows, strict=True))
        question = join_sentences(question, gettext("Then multiply the centred values as the headings say."))
    answers = WorksheetTable(header, rows)
    return Task(gettext("Centred values"), question, [answers.clear_answers()], [answers])


def _build_eigenvector_task(trace: ScheduledTrace[PcaResult], view: View) -> Task:
    pca, question = trace.result, gettext("For each λ, solve (Σ − λI)e = 0.")
    derivation: Calculation = ()
    ending: list[WorksheetItem] = [Note(gettext("An eigenvector with all its signs reversed is the same axis."))]
    if pca.dimension == 2:
        question = join_sentences(question, gettext("Draw the components through the mean on the grid."))
        derivation = formulas.derive_eigenvector(pca, 0) + formulas.derive_eigenvector(pca, 1)
        ending.append(trace.get_frame(trace.schedule.find_step(PhaseName.SECOND), view).scene)
    table = calculation.build_loading_table(pca, len(pca.components))
    task = _build_task(gettext("Eigenvectors"), question, table, derivation, line_count=8)
    return replace(task, solution=[*task.solution, *ending])


def _build_score_task(pca: PcaResult) -> Task:
    question = join_sentences(
        gettext("A score is the dot product of a centred point and a component. Find the scores."),
        gettext("What percentage of the variance does PC1 explain?")
        if pca.kept_count == 1
        else gettext("What percentage of the variance do the first {count} components explain?", count=pca.kept_count),
    )
    table = calculation.build_score_table(pca, pca.scores.shape[1])
    task = _build_task(
        pgettext("PCA", "Scores"), question, table, formulas.derive_scores(pca) if pca.dimension == 2 else ()
    )
    ratio = formulas.derive_explained_ratio(pca, pca.kept_count)
    return replace(task, answer_area=[*task.answer_area, RuledLines(1)], solution=[*task.solution, ratio])


EXERCISES = ExerciseProvider(generate_exercise=generate_exercise, build_worksheet=build_worksheet)
