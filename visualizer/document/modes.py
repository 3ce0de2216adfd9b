"""The modes: each algorithm alone, or two side by side. Also the routing of parameter values to their runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from visualizer.algorithms.common.parameters import SEED
from visualizer.algorithms.common.tabs import CATEGORIES
from visualizer.algorithms.registry import ALGORITHMS, DEFAULT_PAIR, PIPELINE_STAGES
from visualizer.core.errors import InputError
from visualizer.core.input_kind import InputKind
from visualizer.core.messages import Message, Text
from visualizer.core.point_set import PointSet
from visualizer.data.catalog import Dataset, find_dataset
from visualizer.document.document import SIDE_NAMES, Document
from visualizer.document.run_config import RunConfig
from visualizer.model.algorithm import Algorithm, Tab
from visualizer.model.frame import View
from visualizer.model.labels_parameter import LabelsParameter
from visualizer.model.parameters import FloatParameter, ParameterChange, ParameterValues

COMPARE_MODE = "compare"
COMPARE_TAB = Tab(COMPARE_MODE, Message("Side by side"))


@dataclass(frozen=True)
class Mode:
    name: str
    title: Text
    tab: Tab
    default_dataset: str
    algorithms: tuple[Algorithm, ...]

    @property
    def input_kinds(self) -> frozenset[InputKind]:
        return frozenset.intersection(*(algorithm.input_kinds for algorithm in self.algorithms))

    @property
    def accepts_covariance(self) -> bool:
        return InputKind.COVARIANCE in self.input_kinds

    def create_document(
        self, source: PointSet | Dataset | None = None, parameters: ParameterValues = frozendict()
    ) -> Document:
        """Create a document from `source`, or from `default_dataset` if it is None."""
        source = find_dataset(self.default_dataset) if source is None else source
        if isinstance(source, PointSet):
            points, runs = source, tuple(map(RunConfig, self.algorithms))
        else:
            points, runs = source.load_points(), tuple(create_run_config(source, a) for a in self.algorithms)
        return apply_parameters(Document(points, runs, View.from_points(points)), parameters)


def get_modes() -> dict[str, Mode]:
    modes = {a.name: Mode(a.name, a.title, a.tab, a.dataset, (a,)) for a in ALGORITHMS.values()}
    return modes | {COMPARE_MODE: Mode(COMPARE_MODE, COMPARE_TAB.title, COMPARE_TAB, "two-moons", DEFAULT_PAIR)}


def get_tab_modes(tab: str) -> list[Mode]:
    return [mode for mode in get_modes().values() if mode.tab.name == tab]


def group_by_category(modes: Iterable[Mode]) -> list[tuple[str, list[Mode]]]:
    """Return each category with its modes, in the order of `CATEGORIES`. Modes without one come first, under ""."""
    groups: dict[str, list[Mode]] = {str(category): [] for category in ("", *CATEGORIES)}
    for mode in modes:
        groups.setdefault(str(mode.algorithms[0].category), []).append(mode)
    return [(category, members) for category, members in groups.items() if members]


def get_default_mode() -> Mode:
    return next(iter(get_modes().values()))


def get_document_mode(document: Document) -> Mode:
    return get_modes()[COMPARE_MODE if len(document.runs) > 1 else document.runs[0].algorithm.name]


def find_mode(name: str) -> Mode:
    if name not in (modes := get_modes()):
        raise InputError(Message("There is no algorithm “{name}”. The choices are {names}.", name=name, names=[*modes]))
    return modes[name]


def find_side_algorithm(name: str) -> Algorithm:
    if name.lower() not in ALGORITHMS:
        raise InputError(
            Message("“{name}” cannot be one side. The choices are {names}.", name=name[:40], names=[*ALGORITHMS])
        )
    return ALGORITHMS[name.lower()]


def create_run_config(dataset: Dataset, algorithm: Algorithm) -> RunConfig:
    stages = *PIPELINE_STAGES.get(algorithm, ()), algorithm
    values = {name: value for stage in stages for name, value in dataset.parameters.get(stage.name, {}).items()}
    return RunConfig(algorithm, suggested_parameters=algorithm.validate_parameters(values))


def apply_parameters(document: Document, parameters: ParameterValues, from_file: bool = False) -> Document:
    """Give each value to the runs that accept it, and raise `InputError` if none does.

    A key is a name, or is qualified by an algorithm or a side: "kmeans.k", "left.k". The more specific key wins.
    `from_file` applies `normalize_decimal_mark`.
    """
    algorithms = [run.algorithm for run in document.runs]
    changes: list[dict[str, Any]] = [{} for _ in algorithms]
    for key in sorted(parameters, key=lambda key: ("." in key, key.partition(".")[0] in SIDE_NAMES)):
        qualifier, _, name = key.rpartition(".")
        sides, errors = _find_sides(algorithms, qualifier, key), []
        if declaring_sides := [side for side in sides if name in get_parameter_names(algorithms[side])]:
            sides = declaring_sides
        elif key == SEED.name:  # it also seeds the generators, so every mode takes it
            continue
        for side in sides:
            value = normalize_decimal_mark(algorithms[side], name, parameters[key]) if from_file else parameters[key]
            try:
                algorithms[side].get_parameter(name).parse_value(value)
                changes[side][name] = value
            except InputError as error:
                errors.append(error)
        if len(errors) == len(sides):
            raise errors[0]
    for side, values in enumerate(changes):
        if values:
            document = document.apply_change(ParameterChange(values), side)
    return document


def _find_sides(algorithms: Sequence[Algorithm], qualifier: str, key: str) -> list[int]:
    side_names = SIDE_NAMES if len(algorithms) > 1 else ()
    qualifiers = [(algorithm.name, *side_names[side : side + 1]) for side, algorithm in enumerate(algorithms)]
    if sides := [side for side, names in enumerate(qualifiers) if qualifier.replace("_", "-") in ("", *names)]:
        return sides
    names = [*dict.fromkeys(name for names in qualifiers for name in names)]
    raise InputError(Message("“{key}” names no run. The runs are called {names}.", key=key[:60], names=names))


def normalize_decimal_mark(algorithm: Algorithm, name: str, value: object) -> object:
    """Return a file's `value` with a decimal point. In a lesson or a demo, the text "1,500" is 1.5."""
    is_float = any(isinstance(p, FloatParameter) and p.name == name for p in algorithm.parameters)
    return value.replace(",", ".") if is_float and isinstance(value, str) else value


def list_label_titles(algorithms: Sequence[Algorithm], parameters: ParameterValues) -> tuple[str, ...] | None:
    """Return the texts in `parameters` that may name a column of labels, or None if no algorithm takes labels."""
    names = {p.name for algorithm in algorithms for p in algorithm.parameters if isinstance(p, LabelsParameter)}
    values = (value for key, value in parameters.items() if key.rpartition(".")[2] in names)
    return tuple(value for value in values if isinstance(value, str)) if names else None


def get_parameter_names(algorithm: Algorithm) -> set[str]:
    return {parameter.name for parameter in algorithm.parameters}


def get_shared_names(first: Algorithm, second: Algorithm) -> set[str]:
    """Return the names of the parameters that mean the same to both. An equal name is not sufficient."""
    return {a.name for a in first.parameters for b in second.parameters if a.name == b.name and a.is_equivalent(b)}
