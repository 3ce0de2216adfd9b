"""The content of the method picker and the gallery: a finished run, reduced to a thumbnail and a caption."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from visualizer.algorithms.common.scene import NOISE_STYLE
from visualizer.algorithms.common.scores import compare_with_classes, count_clusters
from visualizer.core.errors import InputError
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.formatting import format_fixed
from visualizer.core.messages import gettext, ngettext
from visualizer.core.progress import Progress, scale_progress
from visualizer.document.document import Document
from visualizer.document.modes import Mode, get_modes
from visualizer.document.run_config import RunConfig, iter_notable_parameters
from visualizer.document.timeline import Timeline
from visualizer.model.charts import Chart
from visualizer.model.frame import View
from visualizer.model.marks import Markers, MarkerStyle
from visualizer.model.parameters import BooleanParameter, ChoiceParameter, Parameter, TextParameter
from visualizer.model.projection import build_base_scene
from visualizer.model.scene import Scene
from visualizer.model.trace import NOISE


@dataclass(frozen=True, eq=False)
class Preview:
    mode: str
    scene: Scene | None
    """None if the run has no result. `summary` then holds the reason."""
    chart: Chart | None = None
    summary: str = ""
    parameters: str = ""


def iter_default_previews(modes: Sequence[Mode], progress: Progress) -> Iterator[Preview]:
    """Yield the last step of each mode on its own dataset."""
    for index, mode in enumerate(modes):
        document = mode.create_document()
        timeline = Timeline.from_document(document, _scale_to_item(progress, index, len(modes)))
        frame = timeline.get_frames(timeline.last_step, document.view)[0]
        yield Preview(mode.name, frame.scene, frame.linked_plot.chart if frame.linked_plot else None)


def list_clustering_modes(document: Document) -> list[Mode]:
    """Return the modes of the gallery. Those that cannot take the input kind of `document` are last."""
    modes = [mode for mode in get_modes().values() if len(mode.algorithms) == 1 and mode.algorithms[0].finds_clusters]
    return sorted(modes, key=lambda mode: document.points.input_kind not in mode.algorithms[0].input_kinds)


def iter_clustering_previews(
    runs: Sequence[RunConfig], timeline: Timeline, document: Document, progress: Progress
) -> Iterator[Preview]:
    """Yield the clusters of each run on the points of `document`, reusing the traces that `timeline` has.

    No trace is retained, since several at their size limits would not fit in memory together.
    """
    for index, run in enumerate(runs):
        progress(index / len(runs))
        try:
            yield _preview_clustering(run, timeline, document, _scale_to_item(progress, index, len(runs)))
        except InputError as error:
            yield Preview(run.algorithm.name, None, summary=str(error.diagnostic.message))


def _preview_clustering(run: RunConfig, timeline: Timeline, document: Document, progress: Progress) -> Preview:
    """Every run is drawn in the same way and on the same axes, so that only the clusters differ."""
    points = document.points
    trace = timeline.find_trace(run, points) or run.algorithm.run(points, run.parameters, progress)
    trace.check_finished()
    parameters = " · ".join(_format_labeled_value(*item) for item in iter_notable_parameters(run, trace))
    labels = trace.labels
    if labels is None:
        return Preview(run.algorithm.name, None, None, gettext("This run makes no clusters."), parameters)
    view = View(document.view.columns, document.view.shows_components)
    scene = build_base_scene(FeatureSpace.from_points(points, document.runs[0].standardized), view)
    is_noise = labels == NOISE
    marks = (
        Markers(scene.coordinates[is_noise], NOISE_STYLE),
        Markers(scene.coordinates[~is_noise], MarkerStyle.MEMBER, labels[~is_noise]),
    )
    items = [ngettext("{count} cluster", "{count} clusters", count_clusters(labels))]
    if noise_count := int(is_noise.sum()):
        items.append(ngettext("{count} noise point", "{count} noise points", noise_count))
    else:
        items.append(gettext("no noise"))
    lines = [" · ".join(items)]
    if (score := compare_with_classes(labels, points.classes)) is not None:
        lines.append(gettext("Agreement with classes: {score}", score=format_fixed(score, 2)))
    return Preview(run.algorithm.name, replace(scene, points=marks), None, "\n".join(lines), parameters)


def _format_labeled_value(parameter: Parameter, text: str) -> str:
    """Use the same labels as the parameter form."""
    match parameter:
        case BooleanParameter():
            return str(parameter.label)
        case ChoiceParameter(options=labels) | TextParameter(presets=labels):
            text = str(labels.get(text, text))
    return gettext("{label}: {value}", label=parameter.label, value=text)


def _scale_to_item(progress: Progress, index: int, count: int) -> Progress:
    return scale_progress(progress, index / count, (index + 1) / count)
