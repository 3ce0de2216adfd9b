"""What is printed on a worksheet: the questions, and then their solution."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from visualizer.model.calculation import Calculation, Cell, Formula, Note, Table
from visualizer.model.charts import Chart
from visualizer.model.scene import Scene

BLANK = Cell("")
UNUSED = Cell(" ")
"""A cell that takes no answer, so it is shaded."""


@dataclass(frozen=True)
class WorksheetTable:
    """A ruled table. Its first column labels the rows, and a `BLANK` cell is for an answer."""

    header: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    title: str = ""
    stretch_column: int | None = None
    """The index of the column that takes most of the spare width."""

    @classmethod
    def from_rows(
        cls, header: Iterable[str], rows: Iterable[Iterable[str | Cell]], stretch_column: int | None = None
    ) -> Self:
        cells = (tuple(Cell(cell) if isinstance(cell, str) else cell for cell in row) for row in rows)
        return cls(tuple(header), tuple(cells), stretch_column=stretch_column)

    @classmethod
    def from_table(cls, table: Table) -> Self:
        rows = (tuple(table.get_row(index).cells) for index in range(table.row_count))
        return cls(table.header, tuple(rows), table.title)

    def get_column(self, index: int) -> tuple[Cell, ...]:
        return tuple(row[index] for row in self.rows)

    def clear_answers(self) -> Self:
        """Return the table with only its header and row labels."""
        rows = ((name, *(cell if cell is UNUSED else BLANK for cell in rest)) for name, *rest in self.rows)
        return replace(self, rows=tuple(rows))


@dataclass(frozen=True)
class RuledLines:
    """Ruled lines to write on."""

    count: int


WorksheetItem = Note | Formula | WorksheetTable | RuledLines | Scene | Chart


@dataclass(frozen=True)
class Task:
    title: str
    question: str
    answer_area: Sequence[WorksheetItem]
    """Neither its content nor its size may depend on the answer."""
    solution: Sequence[WorksheetItem]


@dataclass(frozen=True)
class Worksheet:
    rules: str
    """The parameters, and every convention that changes the answer."""
    tasks: Sequence[Task]


def to_worksheet_items(calculation: Calculation) -> list[WorksheetItem]:
    return [WorksheetTable.from_table(block) if isinstance(block, Table) else block for block in calculation]
