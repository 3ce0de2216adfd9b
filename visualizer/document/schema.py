"""The schema of a `.steps` file, which docs/saved-demos.md describes. Its keys are released."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Raw, Struct

from visualizer.core.input_kind import InputKind
from visualizer.core.limits import MAX_COORDINATE, MAX_FEATURES, MAX_MATRIX_SIZE
from visualizer.core.point_set import NO_CLASS

Index = Annotated[int, Meta(ge=0, le=2**31)]
CameraBound = Annotated[float, Meta(ge=-1e50 * MAX_COORDINATE, le=1e50 * MAX_COORDINATE)]
Distance = Annotated[float, Meta(ge=0, le=MAX_COORDINATE)]
Degrees = Annotated[float, Meta(ge=-1e9, le=1e9)]
NormalizedCoordinate = Annotated[float, Meta(ge=-1, le=1)]


class FileHeader(Struct):
    app: str = ""
    format: int = 0


class SavedColumn(Struct):
    name: str
    values: Raw
    """Decoded one column at a time, since Python's floats take four times the memory of NumPy's."""


class SavedClasses(Struct):
    title: str
    names: tuple[str, ...]
    codes: list[Annotated[int, Meta(ge=NO_CLASS, le=2**31)]]


class SavedIdentifiers(Struct):
    title: str
    values: tuple[str, ...]


class SavedPoints(Struct, kw_only=True):
    title: str
    rows_left_out: Index = 0
    columns: Annotated[list[SavedColumn], Meta(min_length=1, max_length=MAX_FEATURES)]
    names: tuple[str, ...] | None = None
    classes: SavedClasses | None = None
    lines: list[Index] | None = None
    row_numbers: list[Annotated[int, Meta(ge=1, le=2**31)]] | None = None
    max_row_number: Index = 0
    identifiers: SavedIdentifiers | None = None
    label_columns: tuple[SavedClasses, ...] = ()
    input_kind: InputKind = InputKind.POINTS
    distances: Annotated[list[Raw], Meta(max_length=MAX_MATRIX_SIZE)] | None = None
    """For each point of a distance matrix, its distances to the points before it. `columns` are then only drawn."""


class SavedRun(Struct):
    algorithm: str
    chosen: dict[str, Any] = {}
    suggested: dict[str, Any] = {}


class SavedEmbedding(Struct):
    digest: bytes
    coordinates: list[tuple[NormalizedCoordinate, NormalizedCoordinate, NormalizedCoordinate]]


class SavedView(Struct):
    columns: tuple[Index, Index] = (0, 1)
    on_components: bool = False
    orbit: tuple[Degrees, Degrees] = (0.0, 0.0)
    by_class: bool = False
    selection: tuple[Index, ...] = ()
    asking_why: bool = False
    options: dict[str, Any] = {}
    camera: tuple[CameraBound, CameraBound, CameraBound, CameraBound] | None = None
    embeddings: list[SavedEmbedding] | None = None
    right_options: dict[str, Any] | msgspec.UnsetType = msgspec.UNSET
    """If unset, `options` applies to both runs."""


class SavedDocument(FileHeader, kw_only=True):
    runs: Annotated[list[SavedRun], Meta(min_length=1, max_length=2)]
    step: Index | Literal["end"] = 0
    view: SavedView = msgspec.field(default_factory=SavedView)
    points: SavedPoints
