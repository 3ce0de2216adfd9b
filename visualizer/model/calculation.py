"""The calculation behind a step, as notes, formulas and tables."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from visualizer.core.messages import gettext

CALCULATION_TAB = "working"
"""The stable name of the inspector tab that every run has."""


@dataclass(frozen=True)
class Note:
    text: str


@dataclass(frozen=True)
class Formula:
    latex: str
    """Holds numbers and symbols only, never a name from a file."""
    text: str
    """The same in plain text, for the terminal, the clipboard and screen readers."""


@dataclass(frozen=True)
class Cell:
    text: str
    marked: bool = False
    """Whether the value decides the step, like the minimum distance in a row."""
    get_derivation: Callable[[], str] | None = None
    """Returns how the value is computed: "√((8−7)² + (4−5)²) ≈ 1.414"."""
    value: float | None = None
    """The unrounded number, when that is what should be copied or edited."""

    @property
    def unrounded_text(self) -> str:
        return self.text if self.value is None else repr(self.value + 0.0).removesuffix(".0")


@dataclass(frozen=True)
class Row:
    cells: Sequence[Cell]
    """The first cell is the row's label."""
    point: int | None = None
    """The index of the point that the row describes, so that selecting one highlights the other."""
    faint: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    """Rows are built on demand, so a table costs the same for any number of points."""

    title: str
    header: tuple[str, ...]
    row_count: int
    get_row: Callable[[int], Row]
    find_row: Callable[[int], int | None] | None = None
    """Maps the index of a point to the index of its row."""
    current_row: int | None = None
    """The row that this step changed, which is kept in view."""

    def select_printed_rows(self, max_count: int) -> range:
        """Return up to `max_count` indices: the first rows, or those that end at `current_row` if it is later."""
        first = max(0, (self.current_row or 0) + 1 - max_count)
        return range(first, min(self.row_count, first + max_count))


Block = Note | Formula | Table
Calculation = tuple[Block, ...]

MAX_TEXT_ROWS = 40


def format_calculation(calculation: Calculation) -> str:
    return "\n\n".join(
        "\n".join(_format_table(block)) if isinstance(block, Table) else block.text for block in calculation
    )


def _format_table(table: Table) -> Iterator[str]:
    row_indices = table.select_printed_rows(MAX_TEXT_ROWS)
    rows = [
        [f"{cell.text} *" if cell.marked else cell.text for cell in table.get_row(index).cells] for index in row_indices
    ]
    widths = [max(map(len, column)) for column in zip(table.header, *rows, strict=True)]
    yield table.title
    for texts in [table.header, *rows]:
        yield "  " + "  ".join(map(str.ljust, texts, widths, strict=False)).rstrip()
    if len(row_indices) < table.row_count:
        yield "  " + gettext(
            "(rows {first} to {last} of {count})",
            first=row_indices[0] + 1,
            last=row_indices[-1] + 1,
            count=table.row_count,
        )
