"""Turn the options of the command line or of Python into a document."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

from visualizer.algorithms.common.parameters import SEED
from visualizer.core.arrays import Floats
from visualizer.core.errors import Diagnostic, InputError
from visualizer.core.input_kind import InputKind
from visualizer.core.messages import Message, PluralMessage
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress, ignore_progress
from visualizer.data.catalog import Dataset, find_dataset
from visualizer.data.generators import DEFAULT_POINT_COUNT, generate_points
from visualizer.data.python_objects import read_python_object
from visualizer.data.tables import InputSource, ReadOptions, read_table
from visualizer.data.tables.columns import find_columns
from visualizer.document import modes, parameter_transfer
from visualizer.document.document import END_POSITION, SIDE_NAMES, Document
from visualizer.document.exercises import generate_exercise
from visualizer.document.storage import DOCUMENT_SUFFIX, open_demo_with_digest
from visualizer.model.algorithm import Algorithm
from visualizer.model.parameters import ChoiceParameter, IntegerParameter, ParameterValues, is_applicable

STEP = IntegerParameter(
    name="step", label=Message("Step"), help=Message("The step to open at or to draw: a number, or end."), minimum=0
)
HEADER = ChoiceParameter(
    name="header",
    label=Message("Header"),
    help=Message("Whether the first row holds titles. By default it is detected."),
    options={"yes": Message("Yes"), "no": Message("No")},
)


@dataclass(frozen=True)
class TableSource:
    """A file or pasted text, and its read options."""

    location: Path | InputSource
    options: ReadOptions

    def load_source(self) -> InputSource:
        return InputSource.from_path(self.location) if isinstance(self.location, Path) else self.location


@dataclass(frozen=True)
class LoadResult:
    document: Document
    diagnostics: tuple[Diagnostic, ...] = ()
    """How the points were read, and which parameters were dropped."""
    dataset: Dataset | None = None
    has_explicit_points: bool = True
    """False if the points are the mode's default dataset."""
    source: TableSource | Path | None = None
    """The table or the `.steps` file that was read."""
    source_digest: str | None = None
    """The digest of the `.steps` file when it was read."""
    warnings: tuple[Diagnostic, ...] = ()
    """The subset of `diagnostics` that Python callers receive as `InputWarning`."""
    initial_centroids: Floats | None = None
    """Centroids that the table gives apart from its points, for the window to offer."""

    def add_warnings(self, warnings: Iterable[Diagnostic]) -> Self:
        added = tuple(dict.fromkeys(warnings))
        return replace(self, diagnostics=self.diagnostics + added, warnings=self.warnings + added)


@dataclass(frozen=True, kw_only=True)
class LoadRequest:
    algorithm: str | None = None
    left: str | None = None
    right: str | None = None
    source: object = None
    """A path, a table's `InputSource`, or a Python object that holds points."""
    dataset: str | None = None
    generate: str | None = None
    exercise: Any = None
    points: Any = None
    noise: Any = None
    columns: Any = None
    sheet: str | None = None
    header: str | bool | None = None
    decimal: str | None = None
    encoding: str | None = None
    input: str | None = None
    step: Any = None
    parameters: ParameterValues = frozendict()
    """The algorithms' parameters, with the keys of `apply_parameters`."""

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        """Options that are not fields are parameters. A keyword writes the key "left.eps" as `left__eps`."""
        given = {name.replace("__", "."): value for name, value in options.items() if value is not None}
        values = {f.name: given.pop(f.name) for f in fields(cls) if f.name in given and f.name != "parameters"}
        text_fields = {"algorithm", *SIDE_NAMES, "dataset", "generate", "sheet", "encoding", "input", "columns"}
        if isinstance(columns := values.get("columns"), Iterable) and not isinstance(columns, str):
            values["columns"] = ",".join(map(str, columns))  # as in --columns 2,age, positions count from 1
        values |= {name: str(values[name]) for name in text_fields & values.keys()}
        if values.keys() & SIDE_NAMES:
            values.setdefault("algorithm", modes.COMPARE_MODE)
        return cls(**values, parameters=given)

    def load_document(self, progress: Progress = ignore_progress) -> LoadResult:
        self._check_options()
        mode = modes.get_default_mode() if self.algorithm is None else modes.find_mode(self.algorithm)
        mode = replace(mode, algorithms=self._override_sides(mode.algorithms))
        if not self._is_saved_document or self.algorithm not in (None, modes.COMPARE_MODE):
            self._apply_parameters(mode.create_document(PointSet.from_rows([0])))  # fail before a long read
        result = self._load_source(mode, progress)
        document = self._apply_parameters(result.document)
        if self._has_saved_parameters and (values := self._list_dropped_values(result.document, document)):
            message = PluralMessage(
                "The saved parameter {values} is not used with the given {names}.",
                "The saved parameters {values} are not used with the given {names}.",
                len(values),
                values=values,
                names=list(self.parameters),
            )
            result = result.add_warnings([Diagnostic(message)])
        if names := sorted(name for name in self._overridden_names if not is_applicable(name, document.points)):
            message = PluralMessage(
                "The parameter {names} does not apply to a distance matrix, so it is not used.",
                "The parameters {names} do not apply to a distance matrix, so they are not used.",
                len(names),
                names=names,
            )
            result = result.add_warnings([Diagnostic(message)])
        if self.step is not None:
            document = replace(document, position=END_POSITION if self.step == "end" else STEP.parse_value(self.step))
        return replace(result, document=document)

    @property
    def _is_saved_document(self) -> bool:
        return isinstance(self.source, Path) and self.source.suffix.lower() == DOCUMENT_SUFFIX

    @property
    def _has_saved_parameters(self) -> bool:
        """A saved document's or an exercise's parameters are part of it, while a dataset's are only suggestions."""
        return self._is_saved_document or self.exercise is not None

    @property
    def _overridden_names(self) -> set[str]:
        return {key.rpartition(".")[2] for key in (*self.parameters, *self._unused_generator_options)}

    @property
    def _unused_generator_options(self) -> ParameterValues:
        options = {"points": self.points, "noise": self.noise}
        return {name: value for name, value in options.items() if value is not None and self.generate is None}

    def _check_options(self) -> None:
        if sum(source is not None for source in (self.source, self.dataset, self.generate, self.exercise)) > 1:
            raise InputError(
                Message("The points can come from one place only: a file, --dataset, --generate or --exercise.")
            )
        if (self.left, self.right) != (None, None) and self.algorithm != modes.COMPARE_MODE:
            raise InputError(Message("--left and --right go with compare, not with {name}.", name=self.algorithm))
        is_table = isinstance(self.source, Path | InputSource) and not self._is_saved_document
        if not is_table and (self.sheet, self.header, self.decimal, self.encoding) != (None,) * 4:
            raise InputError(
                Message("--sheet, --header, --decimal and --encoding say how to read a table, and there is none.")
            )
        if self.input is not None and (self.source is None or self._is_saved_document):
            raise InputError(Message("--input says what a table or an array holds, and there is none."))

    def _override_sides(self, algorithms: Iterable[Algorithm]) -> tuple[Algorithm, ...]:
        pairs = zip(algorithms, (self.left, self.right), strict=False)
        return tuple(algorithm if name is None else modes.find_side_algorithm(name) for algorithm, name in pairs)

    def _apply_parameters(self, document: Document) -> Document:
        """Without `generate`, `points` and `noise` can only be parameters of an algorithm."""
        options = self._unused_generator_options
        if options.keys() - {parameter.name for run in document.runs for parameter in run.algorithm.parameters}:
            raise InputError(Message("--points and --noise go with --generate SHAPE."))
        return modes.apply_parameters(document, {**options, **self.parameters})

    def _list_dropped_values(self, before: Document, after: Document) -> list[str]:
        return parameter_transfer.list_dropped_values(before, after, self._overridden_names)

    def _load_source(self, mode: modes.Mode, progress: Progress) -> LoadResult:
        if isinstance(self.source, Path) and self._is_saved_document:
            return self._select_columns(self._load_saved_document(self.source, mode, progress))
        header = self.header if isinstance(self.header, bool | None) else HEADER.parse_value(self.header) == "yes"
        options = ReadOptions(self.columns, self.sheet, header, self.decimal, self.encoding, self.input)
        options = replace(
            options,
            label_titles=modes.list_label_titles(mode.algorithms, self.parameters),
            accepts_covariance=mode.accepts_covariance,
        )
        if isinstance(self.source, Path | InputSource):
            table = TableSource(self.source, options)
            imported = read_table(table.load_source(), options, progress)
            return LoadResult(
                mode.create_document(imported.points),
                imported.diagnostics,
                source=table,
                warnings=imported.warnings,
                initial_centroids=imported.initial_centroids,
            )
        if self.source is not None:
            imported = read_python_object(
                self.source, self.columns, options.input, options.label_titles, options.accepts_covariance
            )
            return LoadResult(mode.create_document(imported.points)).add_warnings(imported.warnings)
        if self.generate is not None:
            count = DEFAULT_POINT_COUNT if self.points is None else self.points
            points = generate_points(self.generate, count, self.noise, SEED.parse_value(self.parameters.get(SEED.name)))
            return self._select_columns(LoadResult(mode.create_document(points)))
        if self.exercise is not None:
            dataset: Dataset = generate_exercise(mode, self.exercise)
        else:
            dataset = find_dataset(mode.default_dataset if self.dataset is None else self.dataset)
        is_explicit = (self.dataset, self.exercise) != (None, None)
        return self._select_columns(LoadResult(mode.create_document(dataset), (), dataset, is_explicit))

    def _load_saved_document(self, path: Path, mode: modes.Mode, progress: Progress) -> LoadResult:
        saved, digest = open_demo_with_digest(path, progress)
        saved_algorithms = tuple(run.algorithm for run in saved.runs)
        has_same_mode = self.algorithm in (None, modes.get_document_mode(saved).name)
        algorithms = self._override_sides(saved_algorithms) if has_same_mode else mode.algorithms
        if algorithms == saved_algorithms:
            return LoadResult(saved, source=path, source_digest=digest)
        document = parameter_transfer.replace_algorithms(saved, algorithms)
        values = self._list_dropped_values(saved, document)
        message = PluralMessage(
            "The saved parameter {values} is not used with {algorithms}.",
            "The saved parameters {values} are not used with {algorithms}.",
            len(values),
            values=values,
            algorithms=[algorithm.name for algorithm in algorithms],
        )
        return LoadResult(document).add_warnings([Diagnostic(message)] if values else [])

    def _select_columns(self, result: LoadResult) -> LoadResult:
        """Apply `columns`. The result has no `source`, so that Save cannot replace the full document."""
        if self.columns is None:
            return result
        if result.document.points.input_kind is not InputKind.POINTS:
            raise InputError(Message("--columns chooses features of points, and this input is a matrix."))
        titles = result.document.points.columns
        indices = find_columns(self.columns, titles)
        if indices == tuple(range(len(titles))):
            return result
        document = parameter_transfer.select_columns(result.document, indices)
        if len(indices) < len(titles) and not self._has_saved_parameters:
            # A dataset's eps is tuned to distances over all of its columns.
            document = replace(document, runs=tuple(run.drop_suggested_lengths() for run in document.runs))
        messages = parameter_transfer.describe_projected_values(result.document, document, self._overridden_names)
        return LoadResult(document).add_warnings((*result.warnings, *map(Diagnostic, messages)))
