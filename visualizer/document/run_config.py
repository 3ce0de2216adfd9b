"""An algorithm and its parameter values, before anything is computed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from visualizer.algorithms.common.parameters import STANDARDIZE
from visualizer.core.formatting import format_parameter
from visualizer.core.point_set import PointSet
from visualizer.model.algorithm import Algorithm
from visualizer.model.parameters import Effect, FloatParameter, Parameter, ParameterValues, Section
from visualizer.model.trace import Trace

MAX_PARAMETER_TEXT_LENGTH = 30


@dataclass(frozen=True)
class RunConfig:
    algorithm: Algorithm
    user_parameters: ParameterValues = frozendict()
    """The values that the user set. They take precedence."""
    suggested_parameters: ParameterValues = frozendict()
    """The values from a dataset, and those that the algorithm estimated when the points were opened."""

    @property
    def parameters(self) -> ParameterValues:
        return {**self.suggested_parameters, **self.user_parameters}

    @property
    def standardized(self) -> bool:
        return bool(self.parameters.get(STANDARDIZE.name))

    def apply_change(self, values: ParameterValues, trace: Trace | None = None) -> Self:
        """Set `values` and the changes that they imply. `trace` is this run's, if it has been computed."""
        values = self.algorithm.validate_parameters(values)
        current = {parameter.name: parameter.default for parameter in self.algorithm.parameters}
        current |= {**self.algorithm.validate_parameters(self.parameters), **(trace.parameters if trace else {})}
        run = self.override_parameters({**self.algorithm.get_implied_changes(current, values), **values})
        return run if run.standardized == self.standardized else run.drop_suggested_lengths()

    def override_parameters(self, values: ParameterValues) -> Self:
        """Set exactly `values`. None unsets a parameter."""
        merged = {name: value for name, value in {**self.user_parameters, **values}.items() if value is not None}
        suggested = {name: value for name, value in self.suggested_parameters.items() if name not in values}
        return replace(self, user_parameters=merged, suggested_parameters=suggested)

    def drop_suggested_lengths(self) -> Self:
        """Unset the suggested lengths, such as eps, so that they are estimated again in new units."""
        suggested = {name: value for name, value in self.suggested_parameters.items() if not self._is_length(name)}
        return replace(self, suggested_parameters=suggested)

    def store_suggested_lengths(self, trace: Trace) -> Self:
        """Keep the lengths that `trace` estimated, so that they stay constant while the points are edited."""
        lengths = {n: v for n, v in trace.parameters.items() if self._is_length(n) and v is not None}
        estimated = {name: value for name, value in lengths.items() if name not in self.parameters}
        return replace(self, suggested_parameters={**self.suggested_parameters, **estimated})

    def remap_references(self, points: PointSet, edited: PointSet) -> Self:
        """Return the run with its references to `points` updated for an edit, which may renumber rows."""
        values = self.parameters
        remapped = {n: self.algorithm.get_parameter(n).remap(v, values, points, edited) for n, v in values.items()}
        return self.override_parameters({name: value for name, value in remapped.items() if value != values[name]})

    def drop_data_dependent_parameters(self) -> Self:
        values = {n: v for n, v in self.user_parameters.items() if not self.algorithm.get_parameter(n).data_dependent}
        return replace(self, user_parameters=values, suggested_parameters={})

    def _is_length(self, name: str) -> bool:
        parameter = self.algorithm.get_parameter(name)
        return isinstance(parameter, FloatParameter) and parameter.data_dependent


def iter_notable_parameters(run: RunConfig, trace: Trace) -> Iterator[tuple[Parameter, str]]:
    """Yield the main parameters and those that differ from their default, each with its value if that is short."""
    for parameter in run.algorithm.parameters:
        value = trace.parameters.get(parameter.name)
        is_relevant = parameter.section is Section.MAIN or value != parameter.default
        if value is None or not is_relevant or parameter.effect is not Effect.RUN:
            continue
        text = format_parameter(value, 10) if isinstance(parameter, FloatParameter) else parameter.format_value(value)
        if parameter.section is not Section.HIDDEN and len(text) <= MAX_PARAMETER_TEXT_LENGTH:
            yield parameter, text
