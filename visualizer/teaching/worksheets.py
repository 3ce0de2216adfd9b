"""The content of a document's worksheet, and its limits."""

from dataclasses import dataclass, replace

from visualizer.algorithms.registry import ALGORITHMS
from visualizer.core.errors import InputError
from visualizer.core.formatting import TRUSTED_DIGITS, format_number
from visualizer.core.messages import Message, gettext, join_sentences, pgettext
from visualizer.core.point_set import PointSet
from visualizer.document.document import Document
from visualizer.document.timeline import Timeline
from visualizer.model.exercise import POINT_NAMES
from visualizer.model.frame import View
from visualizer.model.marks import Markers, MarkerStyle
from visualizer.model.overlays import add_overlays
from visualizer.model.projection import build_base_scene
from visualizer.model.scene import Scene
from visualizer.model.trace import Trace
from visualizer.model.worksheet import Worksheet, WorksheetTable

MAX_POINTS, MAX_FEATURES = 20, 6
MAX_LABEL_LENGTH, MAX_NAME_LENGTH = 8, 300
STANDARDIZED_DIGITS = 6


@dataclass(frozen=True)
class RunWorksheet:
    """One run's questions, with the points that they are about."""

    title: str
    points_table: WorksheetTable
    scene: Scene
    notes: str
    worksheet: Worksheet


def check_worksheet_supported(document: Document) -> None:
    """Raise `InputError` if `document` has no worksheet. This needs no computed run."""
    for algorithm in (run.algorithm for run in document.runs if run.algorithm.exercises is None):
        titles = [other.title for other in ALGORITHMS.values() if other.exercises]
        raise InputError(
            Message(
                "{title} has no worksheet. There are worksheets for {titles}.", title=algorithm.title, titles=titles
            )
        )
    point_count, feature_count = document.points.values.shape
    if point_count > MAX_POINTS:
        message = Message("A worksheet's limit is {max} points, and there are {n}.", max=MAX_POINTS, n=point_count)
    elif feature_count > MAX_FEATURES:
        message = Message(
            "A worksheet's limit is {max} features, and there are {n}.", max=MAX_FEATURES, n=feature_count
        )
    else:
        return
    raise InputError(join_sentences(message, Message("It is solved by hand, so use fewer, or an exercise.")))


def build_worksheets(document: Document, timeline: Timeline) -> list[RunWorksheet]:
    check_worksheet_supported(document)
    points, worksheets = timeline.points, []
    if (renamed := _assign_short_names(points)) is not points:
        timeline = Timeline.from_document(replace(document, points=points, runs=timeline.runs).replace_points(renamed))
    for side, (title, run, trace) in enumerate(zip(timeline.run_titles, timeline.runs, timeline.traces, strict=True)):
        assert run.algorithm.exercises
        # The selection, the known classes and a dragged axis are not printed.
        view = View(columns=document.view.columns, options=document.seek_to(0).view.get_options(side))
        title = _truncate_name(points.title if f"{title} " in points.title else f"{title}: {points.title}")
        scene = build_base_scene(trace.space, view)
        scene = add_overlays(
            replace(scene, points=(Markers(scene.coordinates, MarkerStyle.POINT),)), trace.points, view
        )
        scaling = gettext("The values in the table are already standardized.") if trace.space.standardized else ""
        worksheet = run.algorithm.exercises.build_worksheet(trace, view)
        notes = join_sentences(scaling, scene.caption)
        worksheets.append(RunWorksheet(title, _build_points_table(trace, points), scene, notes, worksheet))
    return worksheets


def _assign_short_names(points: PointSet) -> PointSet:
    """Replace the names with letters if any is long, repeated, unprintable or contains a comma."""
    names = [points.get_name(index) for index in range(len(points))]
    are_short = all(len(name) <= MAX_LABEL_LENGTH and "," not in name and name.isprintable() for name in names)
    if are_short and len({" ".join(name.split()) for name in names} - {""}) == len(names):
        return points
    return replace(points, names=tuple(POINT_NAMES[: len(points)]))


def _build_points_table(trace: Trace, original: PointSet) -> WorksheetTable:
    digits = STANDARDIZED_DIGITS if trace.space.standardized else TRUSTED_DIGITS
    is_renamed = trace.points is not original
    table_values = trace.space.values if original.distance_matrix is None else original.distance_matrix
    rows = (
        (
            trace.points.get_name(index),
            *[_truncate_name(original.get_name(index))] * is_renamed,
            *(format_number(value, digits) for value in values),
        )
        for index, values in enumerate(table_values.tolist())
    )
    header = gettext("Point"), *[pgettext("of a point", "Name")] * is_renamed, *trace.points.table_titles
    return WorksheetTable.from_rows(header, rows, stretch_column=1 if is_renamed else None)


def _truncate_name(name: str) -> str:
    return name if len(name) <= MAX_NAME_LENGTH else f"{name[:MAX_NAME_LENGTH]}…"
