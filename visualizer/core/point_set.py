"""The immutable set of points that an algorithm runs on. Each edit returns a new set."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from visualizer.core.arrays import Floats, Ints, freeze_array
from visualizer.core.errors import InputError
from visualizer.core.input_kind import InputKind
from visualizer.core.limits import MAX_COORDINATE, check_matrix_size, check_size
from visualizer.core.mds import compute_mds
from visualizer.core.messages import Message, gettext
from visualizer.core.pixel_features import infer_image_shape

NO_CLASS = -1
REMOVED = -1
CHUNK_SIZE = 2**16
MIN_CHUNK_ROWS = 256

_id_offsets = itertools.count(step=2**32)


@dataclass(frozen=True, eq=False)
class KnownClasses:
    """The ground-truth classes of the data. Each of `codes` is an index into `names`, or `NO_CLASS`."""

    title: str
    names: tuple[str, ...]
    codes: Ints

    def add_points(self, count: int) -> Self:
        return replace(self, codes=np.append(self.codes, np.full(count, NO_CLASS)))


@dataclass(frozen=True, eq=False)
class IdentifierColumn:
    """The table's identifier column, as text. A point added by an edit has the empty value."""

    title: str
    cells: tuple[str, ...] | Ints
    """Plain integers stay an array until `values` is read, because formatting them doubles the time of an import."""

    @cached_property
    def values(self) -> tuple[str, ...]:
        return self.cells if isinstance(self.cells, tuple) else tuple(map(str, self.cells.tolist()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, IdentifierColumn) and (self.title, self.values) == (other.title, other.values)


@dataclass(frozen=True, eq=False)
class PointSet:
    """One row of `values` for each point, in the file's own units. A point may have the empty name."""

    values: Floats
    columns: tuple[str, ...]
    names: tuple[str, ...] | None = None
    classes: KnownClasses | None = None
    title: str = ""
    """If empty, it becomes "Your points"."""
    rows_left_out: int = 0
    line_numbers: Ints | None = None
    """Each point's line in its table, or 0 for one added since. Kept only when rows were left out."""
    row_numbers: Ints | None = None
    """Each point's 1-based data-row number in its table, strictly increasing. Set when rows were left out."""
    max_row_number: int = 0
    """The highest row number so far, left-out and removed rows included. Added points continue from it."""
    identifiers: IdentifierColumn | None = None
    label_columns: tuple[KnownClasses, ...] = field(default=(), kw_only=True)
    """The table's columns of labels other than `classes`, such as an exported clustering."""
    input_kind: InputKind = InputKind.POINTS
    distance_matrix: Floats | None = None
    """For `InputKind.DISTANCES`, the source of every distance. `values` are then only the coordinates to draw."""
    ids: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64), repr=False)
    """Increasing identifiers that are stable across edits. Added points get new ones."""
    cache_key: object = field(default_factory=object, init=False, repr=False)
    """Identifies this set in a cache without keeping its arrays alive."""
    cache: dict[object, Any] = field(default_factory=dict, init=False, repr=False)
    """Expensive values derived from `values`, shared by every run on this set."""

    def __post_init__(self) -> None:
        check_size(*self.values.shape)
        if not np.abs(self.bounds).max(initial=0) <= MAX_COORDINATE:
            raise InputError(Message("Every coordinate must be a number no larger than the limit of 1e100 in size."))
        freeze_array(self.values)
        if self.distance_matrix is not None:
            freeze_array(self.distance_matrix)
        object.__setattr__(self, "title", self.title or gettext("Your points"))
        new_ids = next(_id_offsets) + np.arange(len(self) - len(self.ids), dtype=np.int64)
        object.__setattr__(self, "ids", freeze_array(np.concatenate([self.ids, new_ids])))
        if self.row_numbers is not None:
            row_count = self.max_row_number or len(self) + self.rows_left_out
            object.__setattr__(self, "max_row_number", int(self.row_numbers.max(initial=row_count)))

    @classmethod
    def from_rows(cls, rows: ArrayLike, names: Sequence[str] | None = None) -> Self:
        """Create points with default titles. A flat list of `rows` is one feature."""
        values = np.array(rows, dtype=np.float64)
        values = values[:, None] if values.ndim == 1 else values
        return cls(values, make_default_titles(values.shape[1]), None if names is None else tuple(names))

    @classmethod
    def from_distance_matrix(cls, matrix: ArrayLike, names: Sequence[str] | None = None) -> Self:
        """Create points from a valid, complete distance `matrix`."""
        distances = np.array(matrix, dtype=np.float64)
        points = cls.from_rows(np.zeros((len(distances), 2)), names)
        return replace(points, columns=("MDS 1", "MDS 2"), input_kind=InputKind.DISTANCES).replace_distances(distances)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def table_values(self) -> Floats:
        """The numbers that were given: the distance matrix, if there is one, and otherwise `values`."""
        return self.values if self.distance_matrix is None else self.distance_matrix

    @property
    def table_titles(self) -> tuple[str, ...]:
        """The title of each column of `table_values`."""
        return self.columns if self.distance_matrix is None else tuple(map(self.get_name, range(len(self))))

    @cached_property
    def image_shape(self) -> tuple[int, int] | None:
        """The height and width of each point's image, if the features are pixels."""
        return infer_image_shape(self.columns)

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        return compute_column_bounds(self.values)

    @property
    def value_range(self) -> tuple[float, float]:
        return float(self.bounds[0].min()), float(self.bounds[1].max())

    @property
    def all_label_columns(self) -> tuple[KnownClasses, ...]:
        return (self.classes, *self.label_columns) if self.classes else self.label_columns

    def find_label_column(self, title: str) -> KnownClasses | None:
        """Return the column of labels with this `title`, or else the first that has it in another letter case."""
        matches = [c for c in self.all_label_columns if c.title.casefold() == " ".join(title.split()).casefold()]
        return min(matches, key=lambda column: column.title != title, default=None)

    def to_image(self, row: Floats) -> Floats:
        """Return `row` as an image, scaled so that `value_range` maps to 0 to 1."""
        minimum, maximum = self.value_range
        return np.clip((row - minimum) / (maximum - minimum or 1.0), 0, 1).reshape(self.image_shape or (1, -1))

    def is_named(self, point: int) -> bool:
        return self.names is not None and self.names[point] != ""

    def get_row_number(self, point: int) -> int:
        """Return the 1-based row number of the point at this index. Left-out rows count too."""
        return point + 1 if self.row_numbers is None else int(self.row_numbers[point])

    def get_name(self, point: int) -> str:
        """Return the display name of `point`: its name, or else its row number."""
        return (self.names[point] if self.names else "") or str(self.get_row_number(point))

    def find_point(self, name: str) -> int | None:
        """Return the index of the point with this `name`, trying the exact name, another case, then the row number."""
        names = self.names if self.names and name else ()
        if name in names:
            return names.index(name)
        matches = [point for point, other in enumerate(names) if other.casefold() == name.casefold()]
        if len(matches) == 1:
            return matches[0]
        row_number = self._parse_row_number(name)
        if row_number is None:
            return None
        if self.row_numbers is None:
            return row_number - 1
        index = int(np.searchsorted(self.row_numbers, row_number))
        return index if index < len(self) and self.row_numbers[index] == row_number else None

    def is_missing_row(self, name: str) -> bool:
        """Return whether `name` is the number of a row that was left out of the table, or removed since."""
        return self._parse_row_number(name) is not None and self.find_point(name) is None

    def _parse_row_number(self, text: str) -> int | None:
        row_count = len(self) if self.row_numbers is None else self.max_row_number
        return int(text) if text.isdecimal() and len(text) < 10 and 1 <= int(text) <= row_count else None

    def map_indices(self, other: PointSet, points: Ints | slice = slice(None)) -> Ints:
        """Return the indices of `points` in `other`, an earlier or later edit of this set, or `REMOVED`."""
        ids = self.ids[points]
        rows = np.searchsorted(other.ids, ids)
        found = rows < len(other)
        found[found] = other.ids[rows[found]] == ids[found]
        return np.where(found, rows, REMOVED)

    def map_surviving_indices(self, other: PointSet, points: Ints | Sequence[int]) -> Ints:
        """As `map_indices`, omitting the points that `other` lacks."""
        rows = self.map_indices(other, np.asarray(points, dtype=np.intp))
        return np.extract(rows != REMOVED, rows)

    def add_points(self, rows: Floats) -> Self:
        classes = self.classes and self.classes.add_points(len(rows))
        names = self.names and self.names + ("",) * len(rows)
        lines = None if self.line_numbers is None else np.pad(self.line_numbers, (0, len(rows)))
        new_numbers = self.max_row_number + 1 + np.arange(len(rows))
        identifiers = self.identifiers and replace(self.identifiers, cells=self.identifiers.values + ("",) * len(rows))
        return replace(
            self,
            values=np.vstack([self.values, rows]),
            names=names or None,
            classes=classes,
            label_columns=tuple(column.add_points(len(rows)) for column in self.label_columns),
            line_numbers=lines,
            row_numbers=None if self.row_numbers is None else np.append(self.row_numbers, new_numbers),
            identifiers=identifiers,
        )

    def move_points(self, points: Ints, rows: Floats) -> Self:
        values = self.values.copy()
        values[points] = rows
        return replace(self, values=values)

    def replace_distances(self, matrix: Floats) -> Self:
        """Set the distance `matrix`, and compute the coordinates again. Its extra rows become new points."""
        check_matrix_size(len(matrix))
        points = self.add_points(np.zeros((len(matrix) - len(self), 2)))
        return replace(points, values=compute_mds(matrix), distance_matrix=matrix)

    def remove_points(self, removed: Ints) -> Self:
        """The other points of a distance matrix keep their coordinates, so that none moves under the eraser."""
        is_kept = np.ones(len(self), dtype=bool)
        is_kept[removed] = False
        points = np.flatnonzero(is_kept)
        classes = self.classes and replace(self.classes, codes=self.classes.codes[points])
        names = self.names and tuple(itertools.compress(self.names, is_kept.tobytes()))
        lines = None if self.line_numbers is None else self.line_numbers[points]
        identifiers = self.identifiers and replace(
            self.identifiers, cells=tuple(itertools.compress(self.identifiers.values, is_kept.tobytes()))
        )
        return replace(
            self,
            values=self.values.take(points, axis=0),
            distance_matrix=None if self.distance_matrix is None else self.distance_matrix[np.ix_(points, points)],
            ids=self.ids[points],
            names=names or None,
            classes=classes,
            label_columns=tuple(replace(column, codes=column.codes[points]) for column in self.label_columns),
            line_numbers=lines,
            row_numbers=None if self.row_numbers is None else self.row_numbers[points],
            identifiers=identifiers,
        )

    def select_columns(self, column_indices: Sequence[int]) -> Self:
        columns = tuple(self.columns[index] for index in column_indices)
        return replace(self, values=self.values.take(column_indices, axis=1), columns=columns)

    def rename_point(self, point: int, name: str) -> Self:
        names = self.names or ("",) * len(self)
        return replace(self, names=(*names[:point], name, *names[point + 1 :]))


def split_into_chunks(row_count: int, column_count: int = 2) -> list[slice]:
    """Return slices of about `CHUNK_SIZE` values, which fit the CPU cache and so are several times faster."""
    size = max(CHUNK_SIZE // column_count, MIN_CHUNK_ROWS)
    return [slice(start, start + size) for start in range(0, row_count, size)]


def compute_column_bounds(values: Floats) -> tuple[Floats, Floats]:
    """Return the minimum and the maximum of each column of `values`, or zeros if there are no rows."""
    if not values.size:
        return np.zeros(values.shape[1]), np.zeros(values.shape[1])
    # NumPy reduces slowly along the first axis of a narrow array.
    transposed = (values[chunk].T.copy() for chunk in split_into_chunks(*values.shape))
    extremes = np.array([(columns.min(axis=1), columns.max(axis=1)) for columns in transposed])
    return extremes[:, 0].min(axis=0), extremes[:, 1].max(axis=0)


def make_default_titles(count: int) -> tuple[str, ...]:
    return tuple("xyz"[:count]) if count <= 3 else tuple(f"x{number}" for number in range(1, count + 1))
