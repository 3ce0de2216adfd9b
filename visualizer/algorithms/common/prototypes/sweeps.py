"""The sweeps that repeat a run for each k, and from ten random initializations."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from visualizer.algorithms.common.objective import Objective, draw_vertical_line, make_count_axis, make_objective_axis
from visualizer.algorithms.common.prototypes.grammar import KMEANS_PLUS_PLUS, RANDOM
from visualizer.algorithms.common.prototypes.initialization import count_distinct_points
from visualizer.algorithms.common.prototypes.parameters import START_PARAMETERS, make_seeded_parameters
from visualizer.algorithms.common.prototypes.placement import INITIALIZATION_STEP
from visualizer.algorithms.common.scores import SILHOUETTE_SAMPLE, Silhouette, compute_silhouette
from visualizer.core.arrays import Ints
from visualizer.core.distances import create_distances
from visualizer.core.formatting import count_distinguishing_digits, format_fixed, format_number
from visualizer.core.messages import Message, Text, gettext, join_sentences, ngettext
from visualizer.core.metric import Metric
from visualizer.core.progress import Progress, scale_progress
from visualizer.model.charts import Chart, ChartAxis
from visualizer.model.marks import Curve, LineStyle, Mark, Markers, MarkerStyle
from visualizer.model.parameters import ParameterAction, ParameterChange, ParameterValues
from visualizer.model.sweep import ParameterSweep, SweepReport
from visualizer.model.trace import Trace

MAX_SWEPT_K = 10
RESTART_COUNT = 10


@dataclass(frozen=True)
class Trial:
    """The outcome of one run in a sweep."""

    objective_value: float
    iteration_count: int
    converged: bool
    last_step: int


type TrialRunner = Callable[[Trace, ParameterValues, Progress], tuple[Trial, Ints]]
"""Runs the algorithm on a trace's points with other parameters, and also returns the final labels."""
type StartFactory = Callable[[int, int], ParameterValues]
"""Maps (k, seed) to the parameters that initialize a run of the k sweep."""


def build_k_sweep(run_trial: TrialRunner, objective: Objective, make_start: StartFactory, note: Text) -> ParameterSweep:
    """`note` ends the report, and names the initialization."""
    functions = partial(_run_k_sweep, run_trial, make_start), partial(_report_k_sweep, objective, make_start, note)
    return ParameterSweep("choosing-k", Message("Choosing k"), START_PARAMETERS | {"k"}, *functions)


def build_sweeps(run_trial: TrialRunner, objective: Objective) -> tuple[ParameterSweep, ...]:
    note = Message("Each k is one run from k-means++. Click a value of k to see its run.")
    restarts = partial(_run_restarts, run_trial), partial(_report_restarts, objective)
    return (
        build_k_sweep(run_trial, objective, lambda k, seed: make_seeded_parameters(k, KMEANS_PLUS_PLUS, seed), note),
        ParameterSweep("ten-initializations", Message("Ten initializations"), START_PARAMETERS | {"seed"}, *restarts),
    )


def _run_k_sweep(
    run_trial: TrialRunner, make_start: StartFactory, trace: Trace, progress: Progress
) -> Iterator[dict[int, tuple[Trial, Silhouette]]]:
    """Yield the cumulative trials, by k, after each run."""
    trials: dict[int, tuple[Trial, Silhouette]] = {}
    max_k = count_distinct_points(trace.space, MAX_SWEPT_K, trace.points.distance_matrix)
    for k in range(1, max_k + 1):
        parameters = {**trace.parameters, **make_start(k, trace.parameters["seed"])}
        trial, labels = run_trial(trace, parameters, scale_progress(progress, (k - 1) / max_k, k / max_k))
        distances = create_distances(trace.points, trace.space, Metric(parameters["metric"]))
        trials[k] = trial, compute_silhouette(distances, labels)
        yield trials.copy()


def _report_k_sweep(
    objective: Objective,
    make_start: StartFactory,
    note: Text,
    trials: Mapping[int, tuple[Trial, Silhouette]],
    trace: Trace,
) -> SweepReport:
    values = {k: trial.objective_value for k, (trial, _) in trials.items()}
    scores = {k: silhouette.score for k, (_, silhouette) in trials.items() if silhouette.score is not None}
    current_k, seed = trace.parameters["k"], trace.parameters["seed"]

    def select_k(x: float, y: float) -> ParameterChange:
        k = min(trials, key=lambda k: abs(k - x))
        return ParameterChange(make_start(k, seed), trials[k][0].last_step)

    def build_chart(title: str, y: ChartAxis, values_by_k: dict[int, float]) -> Chart:
        marks: list[Mark] = [draw_vertical_line(current_k, y)] if current_k <= MAX_SWEPT_K else []
        if values_by_k:
            curve = np.array(list(values_by_k.items()), dtype=np.float64)
            marks += Curve(curve, LineStyle.CURVE), Markers(curve, MarkerStyle.READING)
        return Chart(title, make_count_axis(MAX_SWEPT_K, "k"), y, tuple(marks), on_pick=select_k)

    notes = [objective.elbow_note]
    if scores:
        best_k = max(scores, key=scores.__getitem__)
        score = format_fixed(scores[best_k], 2)
        notes.append(
            gettext("The silhouette is highest at k = {k} ({score}). Higher is better.", k=best_k, score=score)
        )
    if any(silhouette.sampled for _, silhouette in trials.values()):
        notes.append(gettext("It is computed on a sample of {count} points.", count=SILHOUETTE_SAMPLE))
    charts = (
        build_chart(str(objective.k_title), make_objective_axis(max(values.values()), objective.axis_title), values),
        build_chart(
            gettext("Silhouette by k"), ChartAxis(min([0, *scores.values()]), 1, gettext("Silhouette")), scores
        ),
    )
    return SweepReport(charts, join_sentences(*notes, note))


def _run_restarts(run_trial: TrialRunner, trace: Trace, progress: Progress) -> Iterator[dict[int, Trial]]:
    """Yield the cumulative trials, by seed, after each run."""
    trials: dict[int, Trial] = {}
    for seed in range(1, RESTART_COUNT + 1):
        parameters = {**trace.parameters, **make_seeded_parameters(trace.parameters["k"], RANDOM, seed)}
        stage = scale_progress(progress, (seed - 1) / RESTART_COUNT, seed / RESTART_COUNT)
        trials[seed], _ = run_trial(trace, parameters, stage)
        yield trials.copy()


def _report_restarts(objective: Objective, trials: Mapping[int, Trial], trace: Trace) -> SweepReport:
    values = [trial.objective_value for trial in trials.values()]
    worse = [value for value in values if not math.isclose(value, min(values), rel_tol=1e-9)]
    digits = count_distinguishing_digits(min(values), min(worse)) if worse else 4

    def build_action(seed: int, trial: Trial) -> ParameterAction:
        fields = {"seed": seed, "value": objective.format_value(format_number(trial.objective_value, digits))}
        if not trial.converged:
            label = gettext("Seed {seed}: {value}, not converged", **fields)
        elif worse and trial.objective_value not in worse:
            label = gettext("Seed {seed}: {value} in iteration {n} (lowest)", n=trial.iteration_count, **fields)
        else:
            label = gettext("Seed {seed}: {value} in iteration {n}", n=trial.iteration_count, **fields)
        changes = make_seeded_parameters(trace.parameters["k"], RANDOM, seed)
        return ParameterAction(label, ParameterChange(changes, INITIALIZATION_STEP))

    best = objective.format_value(format_number(min(values), digits))
    if worse:
        note = ngettext(
            "{count} of {total} random initializations ends above the lowest value, {best}.",
            "{count} of {total} random initializations end above the lowest value, {best}.",
            len(worse),
            total=len(trials),
            best=best,
        )
        note = join_sentences(note, gettext("A run can converge to a local minimum."))
    else:
        note = gettext("Every initialization tried ends with {best}. With another k they may differ.", best=best)
    actions = tuple(build_action(seed, trial) for seed, trial in trials.items())
    return SweepReport(note=join_sentences(note, gettext("Click one to replay it.")), actions=actions)
