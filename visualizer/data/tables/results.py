"""The options of a table import, and its results."""

from dataclasses import dataclass, field
from enum import Enum, auto

from visualizer.core.arrays import Floats
from visualizer.core.errors import Diagnostic, InputError
from visualizer.core.input_kind import INPUT_CHOICES, InputKind
from visualizer.core.messages import Message, PluralMessage
from visualizer.core.point_set import PointSet


@dataclass(frozen=True)
class ReadOptions:
    """None means detection. `columns` is text such as "x,y" or "2-14", or indices from 0."""

    columns: str | tuple[int, ...] | None = None
    sheet: str | None = None
    header: bool | None = None
    decimal: str | None = None
    encoding: str | None = None
    input: str | None = None
    label_titles: tuple[str, ...] | None = None
    """Unless None, the table needs no feature, and any column with one of these titles is read as labels."""
    accepts_covariance: bool = False
    """Whether the algorithm takes a covariance matrix, which makes a valid one ambiguous without `input`."""

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(Message("--decimal must be a point or a comma, not “{value}”.", value=self.decimal))
        if self.input not in (None, *INPUT_CHOICES):
            message = Message(
                "--input cannot be “{value}”. The choices are {names}.", value=self.input, names=[*INPUT_CHOICES]
            )
            raise InputError(message)


class ColumnRole(Enum):
    COORDINATE = auto()
    NAMES = auto()
    CLASS = auto()
    LEFT_OUT = auto()


class ColumnReason(Enum):
    """Why a column is left out. `str()` gives the sentence for one column."""

    EMPTY = PluralMessage("It is empty.", "They are empty.", 1)
    NOT_CHOSEN = PluralMessage("It was not chosen.", "They were not chosen.", 1)
    IDENTIFIER = PluralMessage("It identifies the rows.", "They identify the rows.", 1)
    CODES = PluralMessage("It holds codes.", "They hold codes.", 1)
    DATES = PluralMessage("It holds dates or times.", "They hold dates or times.", 1)
    TEXT = PluralMessage("It holds text.", "They hold text.", 1)
    MIXED_TEXT = PluralMessage("Its numbers are mixed with text.", "Their numbers are mixed with text.", 1)
    OTHER_FORMAT = PluralMessage("It has another decimal mark or unit.", "They have another decimal mark or unit.", 1)
    DECLARED = PluralMessage("It is not declared as a feature.", "They are not declared as features.", 1)
    SECOND_TABLE = PluralMessage("It belongs to a second table.", "They belong to a second table.", 1)
    SCORES = PluralMessage("It holds scores made from the others.", "They hold scores made from the others.", 1)
    OTHER_NAMES = PluralMessage("Another column names the points.", "Another column names the points.", 1)
    LABELS = PluralMessage("It holds labels.", "They hold labels.", 1)
    OTHER_CLASSES = PluralMessage("Another column holds the classes.", "Another column holds the classes.", 1)

    def __str__(self) -> str:
        return str(self.value)


@dataclass(frozen=True)
class ColumnInfo:
    """Only a column that is left out has a `reason`. A `numeric` column can be a coordinate."""

    title: str
    role: ColumnRole
    reason: ColumnReason | None
    numeric: bool


@dataclass(frozen=True)
class ShownRow:
    line: int
    cells: tuple[str, ...]
    reason: Message | None
    """Why the row is left out, if it is."""


@dataclass(frozen=True)
class LeftOutRow:
    line: int
    reason: Message


@dataclass(frozen=True)
class TableOverview:
    """The table and each decision about it. `rows` and `skipped_rows` hold only the first few hundred."""

    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    header: bool = False
    decimal: str = "."
    decimal_assumed: bool = False
    columns: tuple[ColumnInfo, ...] = ()
    rows: tuple[ShownRow, ...] = ()
    skipped_rows: tuple[LeftOutRow, ...] = ()
    rows_used: int = 0
    rows_left_out: int = 0
    encoding: str | None = None
    """The codec that decoded the file. None for pasted text and for binary formats."""
    input: str | None = InputKind.POINTS
    """The choice of `--input` that was given or detected. None if the table is ambiguous."""


class NoteKind(Enum):
    """`PLAIN` says only which columns are used. `DOUBT` is input read as written, but perhaps not as meant."""

    PLAIN = auto()
    SKIPPED_COLUMNS = auto()
    SKIPPED_ROWS = auto()
    ASSUMPTION = auto()
    DOUBT = auto()
    ENCODING = auto()


@dataclass(frozen=True)
class ImportNote(Diagnostic):
    kind: NoteKind = field(default=NoteKind.ASSUMPTION, kw_only=True)


@dataclass(frozen=True)
class ImportResult:
    points: PointSet
    overview: TableOverview
    diagnostics: tuple[ImportNote, ...]
    warnings: tuple[ImportNote, ...]
    """The subset of `diagnostics` that reports left-out rows, guessed columns or other assumptions."""
    initial_centroids: Floats | None
    """Centroids that the input gives apart from the points, one a row, in the columns of `points`."""

    @property
    def is_unambiguous(self) -> bool:
        """Whether there are at most two features, and nothing was left out, assumed or doubted."""
        kinds = {note.kind for note in self.diagnostics}
        return len(self.points.columns) <= 2 and kinds <= {NoteKind.PLAIN, NoteKind.ENCODING}


@dataclass(frozen=True)
class ImportFailure:
    """The options yield no points. `diagnostic.option` is the field of `ReadOptions` that may resolve it."""

    diagnostic: Diagnostic
    overview: TableOverview
