"""The pipeline from an `InputSource` to points, with a record of every decision."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from visualizer.core.arrays import Floats, Ints
from visualizer.core.errors import InputError
from visualizer.core.input_kind import SIMILARITIES, InputKind
from visualizer.core.limits import check_size
from visualizer.core.messages import Message, Paragraph, Text
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress, ignore_progress
from visualizer.data.tables import diagnostics, matrix_builder
from visualizer.data.tables.arff import read_arff_grid
from visualizer.data.tables.arrays import NPY_SIGNATURE, MatFile, is_mat_file, read_npy_grid
from visualizer.data.tables.cells import format_cell, quote_cell
from visualizer.data.tables.columns import ColumnRoles, assign_roles, find_columns
from visualizer.data.tables.decimal_mark import DecimalMarkDetector
from visualizer.data.tables.delimited import read_delimited_grid
from visualizer.data.tables.grid import Grid, Row, pad_cells
from visualizer.data.tables.header import find_header, find_repeated_headers, infer_layout
from visualizer.data.tables.matrices import find_matrix_table, has_named_zero_diagonal
from visualizer.data.tables.orange import apply_orange_header
from visualizer.data.tables.point_builder import build_points, select_rows
from visualizer.data.tables.point_lists import read_point_list_grid
from visualizer.data.tables.results import (
    ColumnInfo,
    ColumnRole,
    ImportFailure,
    ImportNote,
    ImportResult,
    NoteKind,
    ReadOptions,
    ShownRow,
    TableOverview,
)
from visualizer.data.tables.second_tables import MAX_SECOND_ROWS, get_side_table, split_head, split_table
from visualizer.data.tables.source import EncodedText, InputSource
from visualizer.data.tables.summaries import confirm_summaries, find_summary_candidates
from visualizer.data.tables.table import Table, load_table
from visualizer.data.tables.workbooks import Workbook, describe_sheets, find_sheet, is_workbook

PREVIEW_ROW_COUNT = 200
PREVIEW_MATRIX_SIZE = 40
DEFAULT_OPTIONS = ReadOptions()

_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')


def read_table(
    source: InputSource, options: ReadOptions = DEFAULT_OPTIONS, progress: Progress = ignore_progress
) -> ImportResult:
    result = preview_table(source, options, progress)
    if isinstance(result, ImportFailure):
        raise InputError(**vars(result.diagnostic))
    return result


def preview_table(
    source: InputSource, options: ReadOptions = DEFAULT_OPTIONS, progress: Progress = ignore_progress
) -> ImportResult | ImportFailure:
    """As `read_table`, but invalid input gives an `ImportFailure`, with as much of the overview as is known."""
    reader = TableReader(options, progress)
    try:
        progress(0)
        return reader.read_grid(reader.open_grid(source.content), PurePath(source.name).stem or source.name)
    except InputError as error:
        message = Paragraph(Message("{name} cannot be used.", name=source.name), error.diagnostic.message)
        return ImportFailure(replace(error.diagnostic, message=message), reader.overview)


class TableReader:
    """One import. `overview` is filled in stage by stage, and stays valid after an error."""

    def __init__(self, options: ReadOptions, progress: Progress = ignore_progress) -> None:
        self.options, self.progress = options, progress
        self.overview = TableOverview()

    def open_grid(self, content: bytes | str) -> Grid:
        if isinstance(content, bytes) and (is_workbook(content) or is_mat_file(content)):
            book = Workbook(content) if is_workbook(content) else MatFile(content)
            self.overview = TableOverview(book.sheets)
            sheet = find_sheet(book.sheets, self.options.sheet)
            self.overview = TableOverview(book.sheets, sheet)
            return book.read_grid(sheet)
        if self.options.sheet is not None:
            raise InputError(Message("It is not a workbook, so it has no sheets."), "sheet", Message("Omit --sheet."))
        if isinstance(content, bytes) and content.startswith(NPY_SIGNATURE):
            return read_npy_grid(content)
        text, decimal = EncodedText.from_content(content, self.options.encoding), self.options.decimal
        self.overview = TableOverview(encoding=text.encoding if isinstance(content, bytes) else None)
        if _JSON_START.match(text.read_prefix(100)):
            raise InputError(Message("It is JSON, not a table. Save the points as CSV or xlsx."))
        return read_arff_grid(text) or read_point_list_grid(text, decimal) or read_delimited_grid(text, decimal)

    def read_grid(self, grid: Grid, title: str = PointSet.title) -> ImportResult:
        grid = split_head(grid if self.options.header is False else apply_orange_header(grid))
        self._update_overview(input=self.options.input or InputKind.POINTS)
        if self.options.input == InputKind.SINGULAR_VALUES:
            result = self._read_points(grid, title)
            points = matrix_builder.convert_singular_values(result.points)
            return ImportResult(points, result.overview, result.warnings, result.warnings, None)
        matrix = None if self.options.input == InputKind.POINTS else self._read_matrix(grid, title)
        return matrix or self._read_points(grid, title)

    def _read_matrix(self, grid: Grid, title: str) -> ImportResult | None:
        """Return None if the rows of `grid` are points."""
        options, grid = self.options, matrix_builder.move_names_first(grid)
        head = find_matrix_table(grid.head, grid.titles, options.header)
        kind = options.input or (head.detect_kind() if head else None)
        if kind is None and has_named_zero_diagonal(grid.head, grid.titles):
            self._preview_matrix(grid.titles or (), grid.head)
            raise matrix_builder.create_matrix_error(
                Message("It looks like a distance matrix. Keep only the matrix, with its names in the first column.")
            )
        if not options.input and kind in (None, None if options.accepts_covariance else InputKind.COVARIANCE):
            return None
        self._preview_matrix(grid.titles or (), grid.head)
        self._update_overview(header=bool(head and any(head.header)))
        if not options.input and kind != InputKind.DISTANCES:
            self._update_overview(input=None)
            raise matrix_builder.create_matrix_error(
                Message(
                    "It is symmetric with ones on its diagonal, so it can hold similarities, correlations or points."
                )
                if kind == SIMILARITIES
                else Message("It is symmetric, so it can be a covariance matrix or a table of points.")
            )
        self._update_overview(input=kind)
        if head is None or kind is None:
            raise matrix_builder.create_matrix_error(matrix_builder.NOT_SQUARE)
        if options.columns not in (None, tuple(range(len(grid.head[0].cells)))):
            message = Message("It is a matrix, so it has no features to choose.")
            raise InputError(message, "columns", Message("Omit --columns, or use “--input points”."))
        detector = DecimalMarkDetector(options.decimal or grid.decimal, grid.separator)
        table = matrix_builder.load_matrix_table(head, grid, detector, self.progress)
        self._update_overview(decimal=detector.mark, decimal_assumed=detector.is_assumed)
        points, notes = matrix_builder.build_matrix_points(table, kind, title)
        rows = enumerate(points.table_values[:PREVIEW_MATRIX_SIZE, :PREVIEW_MATRIX_SIZE].tolist())
        self._preview_matrix(("", *points.table_titles), [Row(i + 1, [points.get_name(i), *row]) for i, row in rows])
        self._update_overview(rows_used=len(points))
        notes += *grid.notes, *self._describe_read_options()
        notes += diagnostics.describe_encoding(None if options.encoding else self.overview.encoding)
        warnings = tuple(note for note in notes if note.kind not in (NoteKind.PLAIN, NoteKind.ENCODING))
        self.progress(1)
        return ImportResult(points, self.overview, tuple(notes), warnings, None)

    def _preview_matrix(self, titles: Sequence[str], rows: list[Row]) -> None:
        width = min(max((row.extent for row in rows), default=0), PREVIEW_MATRIX_SIZE + 1)
        self._update_overview(
            columns=tuple(ColumnInfo(title, ColumnRole.COORDINATE, None, True) for title in pad_cells(titles, width)),
            rows=tuple(
                ShownRow(line, tuple(map(format_cell, pad_cells(cells, width))), None)
                for line, cells in rows[:PREVIEW_MATRIX_SIZE]
            ),
        )

    def _read_points(self, grid: Grid, title: str) -> ImportResult:
        has_header = self.options.header
        if has_header is None and self.options.label_titles is not None:
            has_header = None if any(row.has_number for row in grid.head) else True  # words do not reveal a header
        header = find_header(grid, has_header)
        if not header.body or not header.titles:
            raise InputError(Message("It has no rows of data. Give one point a row."), None, self._sheet_hint)
        layout = infer_layout(grid, header)
        detector = DecimalMarkDetector(self.options.decimal or grid.decimal, grid.separator)

        # The first rows alone give the preview, and show most errors before a long read.
        table = load_table(Grid(header.body), layout, detector)
        preview = layout.make_block(header.body).get_rows(PREVIEW_ROW_COUNT)
        shown_rows = [ShownRow(line, tuple(map(format_cell, cells)), None) for line, cells in preview]
        self._update_overview(header=header.is_present, decimal=detector.mark, rows=tuple(shown_rows))
        feature_count = len(self._assign_roles(table).features)
        check_size(0, feature_count)

        table = load_table(replace(grid, head=header.body), layout, detector, feature_count, self.progress)
        table, second_table = split_table(table)
        table, roles = self._mark_non_data_rows(table)
        rows, skipped_rows = select_rows(table, roles)
        reasons = {} if header.is_transposed else {row.line: row.reason for row in skipped_rows}
        self._update_overview(
            decimal=detector.mark,
            decimal_assumed=detector.is_assumed,
            rows=tuple(replace(row, reason=reasons.get(row.line)) for row in shown_rows[: len(table.lines)]),
            skipped_rows=skipped_rows,
            rows_used=len(rows) if roles.features or (roles.labels and self.options.label_titles is not None) else 0,
            rows_left_out=len(table.lines) - len(rows),
        )
        detector.check_unambiguous(roles.features)
        diagnostics.check_has_points(table, roles, self.overview, self._sheet_hint)
        points = build_points(table, roles, rows, title)

        notes = (
            *diagnostics.describe_columns(points, roles.columns, header.titles),
            *diagnostics.describe_skipped_rows(self.overview),
            *grid.notes,
            *diagnostics.describe_second_table(second_table),
            *header.notes,
            *self._describe_assumptions(table, roles, rows),
            *diagnostics.describe_doubts(points, header.is_present if grid.titles is None else None, table.lines[rows]),
            *diagnostics.describe_encoding(None if self.options.encoding else self.overview.encoding),
        )
        warning_kinds = {NoteKind.SKIPPED_ROWS, NoteKind.ASSUMPTION}
        if self.options.columns is None:  # otherwise no column was guessed
            warning_kinds.add(NoteKind.SKIPPED_COLUMNS)
        second_table = [*grid.second_table] or second_table or get_side_table(table, roles)
        centroids = self._read_centroids(second_table, grid.separator, points, roles)
        self.progress(1)
        return ImportResult(points, self.overview, notes, tuple(n for n in notes if n.kind in warning_kinds), centroids)

    @property
    def _sheet_hint(self) -> Text:
        return describe_sheets(self.overview.sheets) if len(self.overview.sheets) > 1 else ""

    def _update_overview(self, **changes: Any) -> None:
        self.overview = replace(self.overview, **changes)

    def _assign_roles(self, table: Table) -> ColumnRoles:
        roles = assign_roles(table, None, self.options.label_titles)
        self._update_overview(columns=roles.columns)
        if self.options.columns is not None:
            features = find_columns(self.options.columns, [column.title for column in roles.columns])
            roles = assign_roles(table, features, self.options.label_titles)
            self._update_overview(columns=roles.columns)
        return roles

    def _mark_non_data_rows(self, table: Table) -> tuple[Table, ColumnRoles]:
        """Mark repeated headers and summaries as errors. Neither may influence the roles of the columns."""

        def mark_summaries(rows: Iterable[int]) -> Table:
            return replace(table, errors=dict.fromkeys(rows, Message("It sums up other rows.")) | errors)

        errors = dict.fromkeys(find_repeated_headers(table), Message("It repeats the header.")) | table.errors
        candidates = find_summary_candidates(table)
        roles = self._assign_roles(mark_summaries(candidates))
        summaries = confirm_summaries(candidates, [table.columns[index].values for index in roles.measurements])
        table = mark_summaries(summaries)
        return table, roles if len(summaries) == len(candidates) else self._assign_roles(table)

    def _describe_assumptions(self, table: Table, roles: ColumnRoles, rows: Ints) -> Iterator[ImportNote]:
        yield from diagnostics.describe_status_letters(table.columns[i].select_rows(rows) for i in roles.features)
        if self.options.columns is None:
            yield from diagnostics.describe_doubtful_features(table, roles)
        yield from self._describe_read_options()

    def _describe_read_options(self) -> Iterator[ImportNote]:
        if self.overview.decimal_assumed:
            yield diagnostics.describe_decimal_mark(self.overview.decimal)
        if hint := self._sheet_hint:
            sheet = quote_cell(self.overview.sheet or "")
            yield ImportNote(Message("The sheet {sheet} was read.", sheet=sheet), "sheet", hint)

    def _read_centroids(
        self, rows: Sequence[Row], separator: str | None, points: PointSet, roles: ColumnRoles
    ) -> Floats | None:
        """Return the second table `rows` in the columns of `points`, or None if it lacks them."""
        if not 0 < len(rows) < MAX_SECOND_ROWS:
            return None
        text = EncodedText.from_content("\n".join((separator or " ").join(map(format_cell, row.cells)) for row in rows))
        options = ReadOptions(decimal=self.overview.decimal, input="points")
        try:
            grid = read_point_list_grid(text, options.decimal) or Grid(list(rows), separator=separator)
            centroids = TableReader(options).read_grid(replace(grid, second_table=())).points
        except InputError:
            return None
        if set(points.columns) <= set(centroids.columns):
            indices = [centroids.columns.index(title) for title in points.columns]
        elif len(centroids.columns) == len(roles.measurements):
            indices = [roles.measurements.index(index) for index in roles.features]
        else:
            return None
        return centroids.values.take(indices, axis=1) if len(centroids) <= len(points) else None
