"""The declaration of an algorithm: all that the other layers know about it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from visualizer.core.errors import InputError
from visualizer.core.input_kind import InputKind
from visualizer.core.messages import Message, Text
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress, ignore_progress
from visualizer.model.exercise import ExerciseProvider
from visualizer.model.glossary import GlossaryEntry
from visualizer.model.parameters import Effect, Parameter, ParameterValues, is_applicable
from visualizer.model.question import QuestionProvider
from visualizer.model.script import Script
from visualizer.model.sweep import ParameterSweep
from visualizer.model.trace import Trace


@dataclass(frozen=True)
class Tab:
    """A tab of the top bar."""

    name: str
    title: Text


@dataclass(frozen=True, eq=False, kw_only=True)
class Algorithm:
    name: str
    title: Text
    tab: Tab
    """Algorithms with the same tab are its modes."""
    category: Text = ""
    """Its heading in the picker of a tab that has many algorithms."""
    description: Text = ""
    """One line on what it is for."""
    finds_clusters: bool = True
    """Whether its trace has `labels` that it computed itself. The gallery runs every such algorithm."""
    input_kinds: frozenset[InputKind] = frozenset({InputKind.POINTS})
    dataset: str
    """The bundled dataset that it opens on."""
    parameters: tuple[Parameter, ...]
    compute: Callable[[PointSet, ParameterValues, Progress], Trace]
    """Receives at least one point and every run parameter, validated. Raises `InputError` to refuse them."""
    blank_canvas_parameters: ParameterValues = frozendict()
    """The values that suit the 0 to 10 grid of an empty canvas."""
    get_implied_changes: Callable[[ParameterValues, ParameterValues], ParameterValues] = lambda parameters, changes: {}
    """Maps (current values, the user's changes) to further changes: a new k needs a new initialization."""
    reference_library: str = "scikit-learn"
    """The library that `Trace.compare_with_reference` runs."""
    glossary: tuple[GlossaryEntry, ...] = ()
    """Its terms for Help ▸ Glossary, including those that it shares with other algorithms."""
    sweeps: tuple[ParameterSweep, ...] = ()
    exercises: ExerciseProvider | None = None
    questions: QuestionProvider | None = None
    build_script: Callable[[Any], Script] | None = None
    """Maps the algorithm's finished trace to the Python that reproduces it."""

    def get_parameter(self, name: str) -> Parameter:
        for parameter in self.parameters:
            if parameter.name == name:
                return parameter
        names = [parameter.name for parameter in self.parameters if parameter.on_command_line]
        raise InputError(
            Message(
                "{algorithm} has no parameter “{name}”. It takes {names}.", algorithm=self.title, name=name, names=names
            )
        )

    def validate_parameters(self, values: ParameterValues) -> dict[str, object]:
        return {name: self.get_parameter(name).parse_value(value) for name, value in values.items()}

    def check_input_kind(self, kind: InputKind) -> None:
        if kind in self.input_kinds:
            return
        if kind is InputKind.LABELS:
            raise InputError(
                Message("{algorithm} needs features, and this table has only labels.", algorithm=self.title)
            )
        if kind is InputKind.DISTANCES:
            message = Message(
                "{algorithm} needs coordinates, and this is a distance matrix. "
                "K-medoids (kmedoids) finds k clusters from distances alone.",
                algorithm=self.title,
            )
        elif kind is InputKind.COVARIANCE:
            message = Message("{algorithm} cannot use a covariance matrix. PCA (pca) can.", algorithm=self.title)
        else:
            message = Message("{algorithm} cannot use singular values. PCA (pca) can.", algorithm=self.title)
        raise InputError(message, "input", Message("If the rows are points, use “--input points”."))

    def run(self, points: PointSet, values: ParameterValues, progress: Progress = ignore_progress) -> Trace:
        validated = {n: value for n, value in self.validate_parameters(values).items() if is_applicable(n, points)}
        self.check_input_kind(points.input_kind)
        if not len(points):
            raise InputError(Message("{algorithm} needs at least one point.", algorithm=self.title))
        parameters = {p.name: validated.get(p.name, p.default) for p in self.parameters if p.effect is Effect.RUN}
        return self.compute(points, parameters, progress)
