"""The bundled datasets, as `datasets/catalog.toml` describes them."""

import csv
import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib import resources
from typing import Any, BinaryIO

import msgspec
import numpy as np
lazy import sklearn.datasets

from visualizer.core.errors import InputError
from visualizer.core.messages import Message, Text
from visualizer.core.point_set import KnownClasses, PointSet

DATASET_DIRECTORY = resources.files("visualizer.datasets")


TRANSLATED_KEYS = ("title", "about", "origin", "group")


class Dataset(msgspec.Struct, frozen=True, eq=False):
    name: str
    title: Text
    about: Text
    origin: Text
    size: int
    """The number of points, known without loading them."""
    group: Text
    """Its heading in a list of datasets."""
    parameters: dict[str, dict[str, Any]]
    """The suggested values, by algorithm."""
    class_title: str = "class"
    from_scikit_learn: bool = False
    """Otherwise its points are in the CSV file of its name."""
    is_distance_matrix: bool = False

    def load_points(self) -> PointSet:
        points = self._load_from_scikit_learn() if self.from_scikit_learn else self._load_from_csv()
        return replace(points, title=str(self.title))

    def _load_from_csv(self) -> PointSet:
        # The table reader would import pandas, which would delay the first window.
        header, *rows = csv.reader((DATASET_DIRECTORY / f"{self.name}.csv").read_text(encoding="utf-8").splitlines())
        cells = dict(zip(header, zip(*rows, strict=True), strict=True))
        names, labels = cells.pop("name", None), cells.pop("class", None)
        classes = encode_classes(self.class_title, labels) if labels else None
        clusters = (encode_classes("cluster", cells.pop("cluster")),) if "cluster" in cells else ()
        values = np.column_stack([np.array(column, dtype=np.float64) for column in cells.values()])
        if self.is_distance_matrix:
            return replace(PointSet.from_distance_matrix(values, names), classes=classes)
        return PointSet(values, tuple(cells), names, classes, label_columns=clusters)

    def _load_from_scikit_learn(self) -> PointSet:
        bunch = getattr(sklearn.datasets, f"load_{self.name}")()
        classes = KnownClasses(self.class_title, tuple(map(str, bunch.target_names)), bunch.target)
        return PointSet(np.ascontiguousarray(bunch.data), tuple(bunch.feature_names), classes=classes)


@cache
def list_datasets() -> tuple[Dataset, ...]:
    """Return every dataset in display order, with each group together."""
    entries = tomllib.loads((DATASET_DIRECTORY / "catalog.toml").read_text(encoding="utf-8"))["dataset"]
    for entry in entries:
        entry.update(zip(TRANSLATED_KEYS, map(Message, map(entry.get, TRANSLATED_KEYS)), strict=True))
    return tuple(Dataset(**entry) for entry in entries)


def extract_messages(file: BinaryIO, *_: object, **__: object) -> Iterator[tuple[int, None, str, list[str]]]:
    """Yield the translatable text of catalog.toml. This is an extraction method for Babel."""
    for entry in tomllib.load(file)["dataset"]:
        yield from ((0, None, entry[key], [f"The {key} of the dataset {entry['name']}"]) for key in TRANSLATED_KEYS)


def find_dataset(name: str) -> Dataset:
    """Return the dataset with this name or title, ignoring letter case, spaces and punctuation."""
    for dataset in list_datasets():
        if matches_name(name, dataset.name, dataset.title):
            return dataset
    names = [dataset.name for dataset in list_datasets()]
    raise InputError(Message("There is no dataset “{name}”. The datasets are {names}.", name=name[:40], names=names))


def matches_name(text: str, name: str, title: Text) -> bool:
    """Return whether `text` is `name`, or `title` in English or in the current language."""
    english = title.template if isinstance(title, Message) else title
    return normalize_name(text) in map(normalize_name, (name, english, str(title)))


def encode_classes(title: str, labels: tuple[str, ...]) -> KnownClasses:
    """`labels` has one item for each point. The classes are sorted by name."""
    names, codes = np.unique(labels, return_inverse=True)
    return KnownClasses(title, tuple(names.tolist()), codes)


def normalize_name(name: str) -> str:
    """Return a key that is the same for "Two moons" and "two-moons"."""
    return re.sub(r"[\W_]", "", name).casefold()
