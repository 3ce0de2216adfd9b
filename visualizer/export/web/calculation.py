"""Converts the calculation of a step to the page's text, MathML and tables."""

from functools import lru_cache

lazy from ziamath.tex import tex2mml

from visualizer.core.messages import gettext
from visualizer.export.web.schema import FormulaBlock, NoteBlock, TableBlock, TableRow
from visualizer.model.calculation import Block, Formula, Note, Table


def record_block(block: Block, max_row_count: int) -> NoteBlock | FormulaBlock | TableBlock:
    match block:
        case Note():
            return NoteBlock(str(block.text))
        case Formula():
            return FormulaBlock(_convert_to_mathml(block.latex), str(block.text))
        case Table():
            indices, footnote = block.select_printed_rows(max_row_count), ""
            if len(indices) < block.row_count:
                first, last = indices[0] + 1, indices[-1] + 1
                footnote = gettext("(rows {first} to {last} of {count})", first=first, last=last, count=block.row_count)
            rows = [_record_row(block, index) for index in indices]
            return TableBlock(str(block.title), tuple(map(str, block.header)), rows, footnote)


@lru_cache(maxsize=256)
def _convert_to_mathml(latex: str) -> str:
    return str(tex2mml(latex))


def _record_row(table: Table, index: int) -> TableRow:
    row = table.get_row(index)
    return TableRow(
        cells=[str(cell.text) for cell in row.cells],
        derivations={
            column: str(cell.get_derivation()) for column, cell in enumerate(row.cells) if cell.get_derivation
        },
        marked_columns=[column for column, cell in enumerate(row.cells) if cell.marked],
        point=None if row.point is None else int(row.point),
        is_faint=bool(row.faint),
        is_current=bool(index == table.current_row),
    )
