"""Build the document that a lesson page shows from the page's keys."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from visualizer.core.errors import InputError
from visualizer.core.input_kind import InputKind
from visualizer.core.messages import Message, gettext
from visualizer.core.point_set import PointSet
from visualizer.data.catalog import Dataset, encode_classes, find_dataset
from visualizer.data.generators import generate_points
from visualizer.data.tables import InputSource, ReadOptions, read_table
from visualizer.document import modes
from visualizer.document.document import END_POSITION, SIDE_NAMES, Document, drop_step_options
from visualizer.document.exercises import generate_exercise
from visualizer.document.loading import LoadResult
from visualizer.document.run_config import RunConfig
from visualizer.document.timeline import Timeline
from visualizer.model.frame import View
from visualizer.teaching.lessons.errors import LessonError, locate_errors
from visualizer.teaching.lessons.schema import PageSpec

SOURCE_KEYS = ("dataset", "generate", "exercise", "points", "distances")


def build_page_state(page: PageSpec, previous: LoadResult | None) -> LoadResult:
    """A page that names no points and no other mode keeps the parameters of `previous`."""
    previous_mode = modes.get_document_mode(previous.document) if previous else modes.get_default_mode()
    with locate_errors("mode"):
        mode = previous_mode if page.mode is None else modes.find_mode(page.mode.lower())
    source = _resolve_source(page, mode)
    if source is None and previous and mode == previous_mode:
        document = Document(previous.document.points, previous.document.runs, _reset_view(previous.document))
        dataset = previous.dataset
    else:
        if source is None:
            source = previous.dataset or previous.document.points if previous else find_dataset(mode.default_dataset)
        document, dataset = mode.create_document(source), source if isinstance(source, Dataset) else None
    sides = dict(zip(SIDE_NAMES, (page.left, page.right), strict=True))
    for side, (key, values) in enumerate(sides.items()):
        if values and len(document.runs) == 1:
            raise LessonError(
                Message('There are two sides only with mode = "compare". Set that, or use “parameters”.'), key
            )
        if "mode" in values:
            with locate_errors(key), locate_errors("mode"):
                algorithm = modes.find_side_algorithm(str(values["mode"]))
            run = modes.create_run_config(dataset, algorithm) if dataset else RunConfig(algorithm)
            document = document.replace_run(side, run)
    with locate_errors("parameters"):
        document = modes.apply_parameters(document, page.parameters, from_file=True)
    for key, values in sides.items():
        with locate_errors(key):
            qualified = {f"{key}.{name}": value for name, value in values.items() if name != "mode"}
            document = modes.apply_parameters(document, qualified, from_file=True)
    return LoadResult(replace(document, view=_build_view(page, document)), dataset=dataset)


def seek_to_step(state: LoadResult, timeline: Timeline, step: int | str) -> LoadResult:
    last = timeline.last_step
    if isinstance(step, int) and step > last:
        raise LessonError(Message('This run has steps 0 to {last}. Give one of them, or "end".', last=last), "step")
    position = step if isinstance(step, int) and step < last else END_POSITION
    return replace(state, document=replace(state.document, position=position))


def _reset_view(document: Document, page_names: Collection[str] = ()) -> View:
    """Return the default view with the document's options. Of its `Effect.STEP` options, only `page_names` stay."""
    view = drop_step_options(document.view, document.runs, page_names)
    return replace(View.from_points(document.points), options=view.options, right_options=view.right_options)


def _resolve_source(page: PageSpec, mode: modes.Mode) -> Dataset | PointSet | None:
    keys = [key for key in SOURCE_KEYS if getattr(page, key) is not None]
    if len(keys) > 1:
        raise InputError(Message("The points come from one place, and this page has {keys}. Keep one.", keys=keys))
    if page.points is not None:
        return _build_inline_points(page)
    if (page.columns, page.classes) != (None, None):
        raise InputError(Message("“columns” and “classes” describe typed points. Add “points”, or leave them out."))
    with locate_errors("".join(keys)):
        if page.dataset is not None:
            return find_dataset(page.dataset)
        if page.distances is not None:
            source = InputSource(gettext("The lesson's matrix"), page.distances)
            return read_table(source, ReadOptions(input=InputKind.DISTANCES)).points
        if spec := page.generate:
            return generate_points(spec.shape, spec.points, spec.noise, spec.seed)
        return None if page.exercise is None else generate_exercise(mode, page.exercise)


def _build_inline_points(page: PageSpec) -> PointSet:
    names = list(page.points) if isinstance(page.points, dict) else None
    rows = [
        np.atleast_1d(row) for row in (page.points.values() if isinstance(page.points, dict) else page.points or ())
    ]
    dimension = len(rows[0])
    with locate_errors("points"):
        if index := next((index for index, row in enumerate(rows) if len(row) != dimension), None):
            message = Message(
                "Point {name} must have as many coordinates as the first, which has {count}.",
                name=names[index] if names else index + 1,
                count=dimension,
            )
            raise InputError(message)
        points = replace(PointSet.from_rows(rows, names), title=gettext("The lesson's points"))
    if page.columns is not None:
        if len(page.columns) != dimension:
            raise LessonError(Message("Give one name for each feature: {count} in all.", count=dimension), "columns")
        points = replace(points, columns=page.columns)
    if page.classes is not None:
        if len(page.classes) != len(rows):
            raise LessonError(Message("Give one class for each point: {count} in all.", count=len(rows)), "classes")
        points = replace(points, classes=encode_classes("class", page.classes))
    return points


def _build_view(page: PageSpec, document: Document) -> View:
    points, selection = document.points, []
    for name in map(str, page.select):
        if (index := points.find_point(name)) is None:
            reason = Message(
                "There is no point “{name}”. Give a name, or a row from 1 to {last}.", name=name[:40], last=len(points)
            )
            raise LessonError(reason, "select")
        selection.append(index)
    with locate_errors("show"):
        if "classes" in page.show and points.classes is None:
            raise InputError(Message("“classes” needs points with known classes. Use such points, or leave it out."))
        if "components" in page.show and len(points.columns) < 3:
            raise InputError(Message("“components” needs three or more features. Use such points, or leave it out."))
        if "why" in page.show and not selection:
            raise InputError(Message("“why” needs a point under “select”. Add one, or leave it out."))
    return replace(
        _reset_view(document, {key.rpartition(".")[2] for key in (*page.parameters, *page.left, *page.right)}),
        colors_by_class="classes" in page.show,
        shows_components=document.view.shows_components or "components" in page.show,
        selection=tuple(selection),
        shows_explanation="why" in page.show,
    )
