"""Importing a table of points. `reader` runs the stages in this order:

1. A format (`delimited`, `point_lists`, `workbooks`, `arrays`, `arff`, `orange`) yields a `Grid` of raw cells.
2. `header` finds the titles in its first rows, and `matrices` checks that they are no distance matrix.
3. `table` parses all rows into columns, with one `decimal_mark`. `second_tables` cuts off what follows the table.
4. `columns` gives each column a role, and `summaries` finds the rows of totals.
5. `point_builder` makes points of the complete rows, and `diagnostics` says what was left out or assumed.
"""

from visualizer.data.tables.reader import preview_table as preview_table
from visualizer.data.tables.reader import read_table as read_table
from visualizer.data.tables.results import ColumnInfo as ColumnInfo
from visualizer.data.tables.results import ColumnRole as ColumnRole
from visualizer.data.tables.results import ImportFailure as ImportFailure
from visualizer.data.tables.results import ImportNote as ImportNote
from visualizer.data.tables.results import ImportResult as ImportResult
from visualizer.data.tables.results import NoteKind as NoteKind
from visualizer.data.tables.results import ReadOptions as ReadOptions
from visualizer.data.tables.results import TableOverview as TableOverview
from visualizer.data.tables.source import InputSource as InputSource
