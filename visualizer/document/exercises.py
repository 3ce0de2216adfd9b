"""Numbered exercises. Each is a dataset that is generated on demand."""

from dataclasses import replace
from typing import Any

from visualizer.algorithms.registry import ALGORITHMS
from visualizer.core.messages import Message, gettext
from visualizer.core.point_set import PointSet
from visualizer.data.catalog import Dataset
from visualizer.document.modes import Mode, get_shared_names
from visualizer.model.algorithm import Algorithm
from visualizer.model.exercise import POINT_NAMES, DeterministicRandom, ExerciseProvider, GridPoint
from visualizer.model.parameters import IntegerParameter

EXERCISE = IntegerParameter(
    name="exercise",
    label=Message("Exercise number"),
    help=Message("A few points to solve by hand. A number gives the same exercise on every computer."),
    minimum=0,
    maximum=999_999_999,
)


class ExerciseDataset(Dataset, frozen=True, eq=False, kw_only=True):
    setter: str
    """The name of the algorithm that generated it."""
    number: int
    grid_points: tuple[GridPoint, ...]

    def load_points(self) -> PointSet:
        return replace(PointSet.from_rows(self.grid_points, POINT_NAMES[: self.size]), title=str(self.title))


def _find_generator(target: Algorithm) -> tuple[Algorithm, ExerciseProvider]:
    """Return `target` if it generates exercises, or else the first one that shares the most parameters with it."""
    providers = {
        each: each.exercises for each in ALGORITHMS.values() if each.exercises and each.exercises.generate_exercise
    }
    owner = target if target in providers else max(providers, key=lambda other: len(get_shared_names(other, target)))
    return owner, providers[owner]


def generate_exercise(mode: Mode, requested_number: object) -> ExerciseDataset:
    """Generate an exercise for the first algorithm of `mode`, with parameter values for every algorithm."""
    number = EXERCISE.parse_value(requested_number)
    owner, provider = _find_generator(mode.algorithms[0])
    assert provider.generate_exercise
    # The seed is released: it must never contain a title or other translated text.
    exercise = provider.generate_exercise(DeterministicRandom(f"{owner.name}/{number}"))
    parameters: dict[str, dict[str, Any]] = {name: {} for name in ALGORITHMS}
    for algorithm in ALGORITHMS.values():
        advisor, provider = _find_generator(algorithm)
        for source, values in ((advisor, provider.suggest_parameters(exercise.points)), (owner, exercise.parameters)):
            shared_names = get_shared_names(source, algorithm)
            parameters[algorithm.name] |= {name: value for name, value in values.items() if name in shared_names}
    return ExerciseDataset(
        name=f"{owner.name}-exercise-{number}",
        title=gettext("{algorithm} exercise {number}", algorithm=owner.title, number=str(number)),
        about=str(EXERCISE.help),
        origin=gettext("Made by Cluster Steps from its number."),
        size=len(exercise.points),
        group=gettext("Exercises"),
        parameters=parameters,
        setter=owner.name,
        number=number,
        grid_points=tuple(exercise.points),
    )
