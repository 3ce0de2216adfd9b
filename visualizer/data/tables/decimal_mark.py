"""The decimal mark, which is decided once for the whole table."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from visualizer.core.errors import InputError
from visualizer.core.messages import Message
from visualizer.data.tables.cells import OTHER_MARK, join_text, parse_number, quote_cell
from visualizer.data.tables.grid import Block, Cells, Layout

_THREE_DIGITS = re.compile(r"(?m)^[^\d\n.,]*[1-9]\d\d[^\d\n.,]*$")


class DecimalMarkDetector:
    """Collects evidence from the blocks of a table, until some number is valid with only one mark."""

    def __init__(self, given_mark: str | None, separator: str | None) -> None:
        self._given_mark = given_mark
        self._default_mark = "," if separator == ";" else "."
        self._votes: Counter[str] = Counter()
        # Ambiguous numbers such as 1,395: whether one has the default mark, and by column, one with the other mark.
        self._has_default_mark = False
        self._examples: dict[int, str] = {}
        self._three_digit_columns: set[int] = set()

    @property
    def mark(self) -> str:
        return self._given_mark or max(self._default_mark, OTHER_MARK[self._default_mark], key=self._votes.__getitem__)

    @property
    def is_assumed(self) -> bool:
        return (self._has_default_mark or bool(self._examples)) and len(self._votes) != 1

    def add_block(self, block: Block, layout: Layout) -> None:
        if not self._given_mark and not self._votes:
            for index, cells in enumerate(block.columns):
                if layout.numeric[index]:
                    self._add_column(index, cells)

    def check_unambiguous(self, column_indices: Iterable[int]) -> None:
        """In a `;` file, 1.395 groups thousands only if its column also has numbers such as 950."""
        has_evidence = self._votes or self._has_default_mark or self._three_digit_columns & self._examples.keys()
        example = next(filter(None, map(self._examples.get, column_indices)), None)
        if example and self._default_mark == "," and not has_evidence:
            raise InputError(
                Message("In {cell} the point can be a decimal mark or can group thousands.", cell=quote_cell(example)),
                "decimal",
                Message("If it is a decimal mark, use “--decimal .”. If it groups thousands, use “--decimal ,”."),
            )

    def _add_column(self, index: int, cells: Cells) -> None:
        if isinstance(cells, np.ndarray):  # already parsed with the default mark
            self._has_default_mark |= bool(np.any(cells > np.floor(cells)))
            if self._default_mark == "," and np.any((np.abs(cells) >= 100) & (np.abs(cells) < 1000)):
                self._three_digit_columns.add(index)
            return
        if self._default_mark == "," and _THREE_DIGITS.search(join_text(cells)):
            self._three_digit_columns.add(index)
        for cell in cells:
            if isinstance(cell, str) and ("." in cell or "," in cell):
                marks = [mark for mark in OTHER_MARK if parse_number(cell, mark)]
                if len(marks) < 2:
                    self._votes.update(marks)
                elif self._default_mark in cell:
                    self._has_default_mark = True
                else:
                    self._examples.setdefault(index, cell)
