"""The sweep that fits a mixture for each k, and compares their BIC."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from visualizer.algorithms.common.objective import draw_vertical_line, make_count_axis, make_value_axis
from visualizer.algorithms.common.prototypes.grammar import KMEANS_PLUS_PLUS
from visualizer.algorithms.common.prototypes.initialization import count_distinct_points
from visualizer.algorithms.common.prototypes.parameters import START_PARAMETERS, make_seeded_parameters
from visualizer.algorithms.common.prototypes.sweeps import MAX_SWEPT_K
from visualizer.algorithms.gmm.algorithm import run_em
from visualizer.algorithms.gmm.parameters import UNSET_COMPONENTS, check_limits, choose_means
from visualizer.core.errors import InputError
from visualizer.core.messages import Message, gettext, join_sentences
from visualizer.core.progress import Progress, scale_progress
from visualizer.model.charts import Chart
from visualizer.model.marks import Curve, LineStyle, Markers, MarkerStyle
from visualizer.model.parameters import ParameterChange, ParameterValues
from visualizer.model.sweep import ParameterSweep, SweepReport
from visualizer.model.trace import Trace


class BicTrial(NamedTuple):
    k: int
    bic: float
    is_singular: bool
    last_step: int


def _make_parameters(trace: Trace, k: int) -> ParameterValues:
    return {**make_seeded_parameters(k, KMEANS_PLUS_PLUS, trace.parameters["seed"]), **UNSET_COMPONENTS}


def _run_trials(trace: Trace, progress: Progress) -> Iterator[tuple[BicTrial, ...]]:
    """Yield the cumulative trials after each k, up to the largest k that is within the limits."""
    trials: tuple[BicTrial, ...] = ()
    for k in range(1, count_distinct_points(trace.space, MAX_SWEPT_K) + 1):
        parameters = {**trace.parameters, **_make_parameters(trace, k)}
        try:
            check_limits(trace.points, k, parameters["max_iter"])
        except InputError:
            return
        initial = choose_means(trace.points, trace.space, parameters)
        stage = scale_progress(progress, (k - 1) / MAX_SWEPT_K, k / MAX_SWEPT_K)
        result = run_em(trace.points, trace.space, parameters, initial, stage)
        trials += (BicTrial(k, result.bic, bool(result.find_singular(-1).any()), 2 * len(result.mixtures)),)
        yield trials


def _build_report(trials: tuple[BicTrial, ...], trace: Trace) -> SweepReport:
    def select_k(x: float, y: float) -> ParameterChange:
        trial = min(trials, key=lambda trial: abs(trial.k - x))
        return ParameterChange(_make_parameters(trace, trial.k), trial.last_step)

    curve, k = np.array([(trial.k, trial.bic) for trial in trials]), trace.parameters["k"]
    y, notes = make_value_axis(curve[:, 1], gettext("BIC")), []
    marks = draw_vertical_line(k, y), Curve(curve, LineStyle.CURVE), Markers(curve, MarkerStyle.READING)
    if best := min((trial for trial in trials if not trial.is_singular), key=lambda trial: trial.bic, default=None):
        notes.append(gettext("Lower is better. The best is k = {k}, with BIC {bic}.", k=best.k, bic=best.bic))
    if singular := [trial.k for trial in trials if trial.is_singular]:
        notes.append(
            gettext("Ignore k = {values}: a component with too few points makes the BIC misleading.", values=singular)
        )
    notes.append(gettext("Each k is one run from K-means. Click a value of k to see its run."))
    chart = Chart(gettext("BIC by k"), make_count_axis(MAX_SWEPT_K, "k"), y, marks, on_pick=select_k)
    return SweepReport((chart,), join_sentences(*notes))


BIC_SWEEP = ParameterSweep(
    "choosing-k", Message("Choosing k"), START_PARAMETERS | {"k", *UNSET_COMPONENTS}, _run_trials, _build_report
)
