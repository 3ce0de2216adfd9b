"""The statistics that compare two runs side by side."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from visualizer.algorithms.common.parameters import METRIC
from visualizer.algorithms.common.scores import (
    SILHOUETTE_SAMPLE,
    compare_with_classes,
    compute_adjusted_rand,
    compute_silhouette,
    count_clusters,
)
from visualizer.core.distances import create_distances
from visualizer.core.formatting import format_fixed, format_integer
from visualizer.core.messages import Message, gettext, join_sentences
from visualizer.core.metric import Metric
from visualizer.core.progress import Progress
from visualizer.model.trace import NOISE, Trace

MISSING_VALUE = "–"
RAND_INDEX_DESCRIPTION = Message(
    "The adjusted Rand index: 1 means the same clusters, and 0 is chance level. Noise counts as one cluster."
)


@dataclass(frozen=True)
class Statistic:
    title: str
    value: str
    description: str


@dataclass(frozen=True)
class Comparison:
    sides: tuple[tuple[Statistic, ...], ...]
    agreement: Statistic


def compare_traces(traces: tuple[Trace, ...], progress: Progress) -> Iterator[Comparison]:
    """Yield the counts immediately, and then the counts with the slower scores."""
    shared_outliers = _count_shared_outliers(traces)
    agreement = shared_outliers or Statistic(gettext("Agreement"), "…", str(RAND_INDEX_DESCRIPTION))
    sides = [tuple(_iter_counts(trace)) for trace in traces]
    yield Comparison(tuple(sides), agreement)
    for side, trace in enumerate(traces):
        progress(side / len(traces))
        sides[side] += tuple(_iter_scores(trace))
    progress(1)
    first, second = (trace.labels for trace in traces)
    value = MISSING_VALUE if first is None or second is None else format_fixed(compute_adjusted_rand(first, second), 2)
    yield Comparison(tuple(sides), shared_outliers or replace(agreement, value=value))


def _count_shared_outliers(traces: tuple[Trace, ...]) -> Statistic | None:
    """Return the statistic that replaces the agreement when a run finds outliers but no clusters."""
    first, second = (trace.is_outlier for trace in traces)
    if first is None or second is None or all(trace.labels is not None for trace in traces):
        return None
    description = gettext("The number of points that are outliers in both runs.")
    return Statistic(gettext("Shared outliers"), format_integer(int((first & second).sum())), description)


def _iter_counts(trace: Trace) -> Iterator[Statistic]:
    if trace.labels is None:
        yield Statistic(gettext("Clusters"), MISSING_VALUE, gettext("This run makes no clusters."))
        if trace.is_outlier is not None:
            description = gettext("The number of points whose score passes the threshold.")
            yield Statistic(gettext("Outliers"), format_integer(int(trace.is_outlier.sum())), description)
        return
    clusters, outliers = map(format_integer, (count_clusters(trace.labels), int((trace.labels == NOISE).sum())))
    yield Statistic(gettext("Clusters"), clusters, gettext("The number of clusters at the last step."))
    yield Statistic(gettext("Outliers"), outliers, gettext("The number of points that are in no cluster."))


def _iter_scores(trace: Trace) -> Iterator[Statistic]:
    if trace.labels is None:
        return
    metric = Metric(trace.parameters.get(METRIC.name, METRIC.default))
    silhouette = compute_silhouette(create_distances(trace.points, trace.space, metric), trace.labels)
    title = gettext("Silhouette (sample)") if silhouette.sampled else gettext("Silhouette")
    description = join_sentences(
        gettext(
            "From −1 to 1: how much nearer points are to their own cluster than to the nearest other one. "
            "It favours round clusters, and leaves noise out."
        ),
        gettext("It is computed on a sample of {count} points.", count=SILHOUETTE_SAMPLE) if silhouette.sampled else "",
    )
    score = silhouette.score
    yield Statistic(title, MISSING_VALUE if score is None else format_fixed(score, 2), description)
    if (score := compare_with_classes(trace.labels, trace.points.classes)) is not None:
        description = join_sentences(gettext("Agreement with the known classes."), RAND_INDEX_DESCRIPTION)
        yield Statistic(gettext("With classes"), format_fixed(score, 2), description)
