"""The points as an editable table, with a blank last row for a new point."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from visualizer.core.errors import InputError
from visualizer.core.formatting import format_parameter
from visualizer.core.input_kind import READ_ONLY_KINDS
from visualizer.core.limits import MAX_COORDINATE
from visualizer.core.messages import Message, gettext, pgettext
from visualizer.core.point_set import PointSet
from visualizer.gui.session import Session
from visualizer.gui.widgets.table_model import ROOT_INDEX, ModelIndex, Role, TableModel
from visualizer.model.calculation import Cell, Row, Table
from visualizer.model.parameters import parse_number
from visualizer.session import undo_labels

NAME_COLUMN = 0
"""The coordinate columns follow it."""
DISPLAY_DIGITS = 6
EDITABLE_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


def parse_distance(text: str) -> float:
    if not 0 <= (value := parse_number(text)) <= MAX_COORDINATE:
        raise InputError(
            Message(
                "A distance must be a number from 0 to 1e100, such as 2.5 or sqrt(2), not “{text}”.", text=text[:40]
            )
        )
    return abs(value)  # turns −0 into 0


@dataclass(frozen=True)
class _LazyCells(Sequence[Cell]):
    """Builds cells on demand, because few of up to 1,000 columns are visible. NaN gives an empty cell."""

    name: str
    values: Sequence[float]

    def __len__(self) -> int:
        return 1 + len(self.values)

    def __getitem__(self, column: Any) -> Any:
        if column == NAME_COLUMN:
            return Cell(self.name)
        value = float(self.values[column - 1])
        if math.isnan(value):
            return Cell("")
        # Thousands are not grouped, because a typed comma is a decimal mark.
        return Cell(format_parameter(value, DISPLAY_DIGITS), value=value)


class PointsTableModel(TableModel):
    """A new point is a draft until it has every coordinate, so that no coordinate gets a default value.

    A distance matrix has a column for each point, and a draft needs its distance to each of them.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.points = session.document.points
        self.clear_draft()

    @property
    def copyable_table(self) -> Table:
        return replace(self.table, row_count=len(self.points))

    @property
    def is_editable(self) -> bool:
        return self.points.input_kind not in READ_ONLY_KINDS

    @property
    def missing_columns(self) -> list[int]:
        """The indices of the draft's empty coordinate columns. Empty until the user has entered a value."""
        columns = [column for column, value in enumerate(self._draft_values, start=1) if math.isnan(value)]
        return columns if self._draft_name or len(columns) < len(self._draft_values) else []

    def clear_draft(self) -> None:
        self._draft_name, self._draft_values = "", [math.nan] * self.points.table_values.shape[1]

    def build_table(self, points: PointSet) -> Table:
        previous, self.points = self.points, points
        if points.table_titles != previous.table_titles:
            self.clear_draft()
        draft = Row(_LazyCells(self._draft_name or gettext("New…"), tuple(self._draft_values)), faint=True)

        def get_row(point: int) -> Row:
            if point >= len(points):
                return draft
            return Row(_LazyCells(points.get_name(point), points.table_values[point]), point)

        header = (pgettext("of a point", "Name"), *points.table_titles)
        return Table(gettext("The points"), header, len(points) + self.is_editable, get_row, lambda point: point)

    def set_table(self, table: Table) -> None:
        """A matrix gains or renames a column while its editor is open, which a reset of the model would destroy."""
        old_width, width = len(self.table.header), len(table.header)
        if self.points.distance_matrix is not None and old_width and width - old_width in (0, 1):
            if width > old_width:
                self.beginInsertColumns(ROOT_INDEX, old_width, old_width)
            self._store_table(replace(table, row_count=self.table.row_count))
            if width > old_width:
                self.endInsertColumns()
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, width - 1)
        super().set_table(table)

    def flags(self, index: ModelIndex) -> Qt.ItemFlag:
        is_diagonal = self.points.distance_matrix is not None and index.column() == index.row() + 1
        return EDITABLE_FLAGS if self.is_editable and not is_diagonal else EDITABLE_FLAGS & ~Qt.ItemFlag.ItemIsEditable

    def data(self, index: ModelIndex, role: int = Role.DisplayRole) -> object:
        if role == Role.EditRole and (index.row(), index.column()) == (len(self.points), NAME_COLUMN):
            return self._draft_name
        return super().data(index, role)

    def setData(self, index: ModelIndex, value: Any, role: int = Role.EditRole) -> bool:
        if value == self.data(index, Role.EditRole):
            return False
        point, column, text = index.row(), index.column(), str(value).strip()
        try:
            if self._session.lock_reason:
                raise InputError(self._session.lock_reason)
            if point == len(self.points):
                self._set_draft_cell(column, text)
            elif column == NAME_COLUMN:
                name = self._validate_name(text, point)
                self._session.edit_points(lambda points: points.rename_point(point, name), undo_labels.RENAME_POINT)
            elif self.points.distance_matrix is None:
                self._set_coordinate(point, column, text)
            else:
                self._set_distance(point, column - 1, text)
        except InputError as error:
            self._session.report_error(str(error))
            return False
        return True

    def _set_coordinate(self, point: int, column: int, text: str) -> None:
        values = self.points.values[point].copy()
        values[column - 1] = self._parse_coordinate(text, column)
        self._session.edit_points(lambda points: points.move_points(np.array([point]), values), undo_labels.MOVE_POINT)

    def _set_distance(self, first: int, second: int, text: str) -> None:
        matrix = self.points.table_values.copy()
        matrix[first, second] = matrix[second, first] = parse_distance(text)
        self._session.edit_points(lambda points: points.replace_distances(matrix), undo_labels.CHANGE_DISTANCE)

    def _set_draft_cell(self, column: int, text: str) -> None:
        if column == NAME_COLUMN:
            self._draft_name = self._validate_name(text, len(self.points))
        else:
            self._draft_values[column - 1] = self._parse_coordinate(text, column) if text else math.nan
        name, values = self._draft_name, np.array([self._draft_values])
        if np.isnan(values).any():
            return

        def add_point(points: PointSet) -> PointSet:
            if points.distance_matrix is None:
                extended = points.add_points(values)
            else:
                extended = points.replace_distances(
                    np.block([[points.distance_matrix, values.T], [values, np.zeros(1)]])
                )
            return extended.rename_point(len(points), name) if name else extended

        self.clear_draft()
        self._session.edit_points(add_point, undo_labels.ADD_POINT)

    def _parse_coordinate(self, text: str, column: int) -> float:
        if self.points.distance_matrix is not None:
            return parse_distance(text)
        value, fields = parse_number(text), {"column": self.table.header[column], "text": text[:40]}
        if math.isnan(value):
            raise InputError(Message("{column} must be a number, such as 2.5, 1/3 or sqrt(2), not “{text}”.", **fields))
        if abs(value) > MAX_COORDINATE:
            raise InputError(Message("{column} must be between −1e100 and 1e100, not “{text}”.", **fields))
        return value

    def _validate_name(self, name: str, point: int) -> str:
        names = self.points.names or ()
        if name and name in names and names.index(name) != point:
            raise InputError(Message("Another point is already called “{name}”. Choose another name.", name=name[:40]))
        return name
