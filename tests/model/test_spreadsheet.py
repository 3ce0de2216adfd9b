import csv
import io
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from visualizer.core.formatting import format_fraction, format_number
from visualizer.model.calculation import Cell, Row, Table
from visualizer.model.spreadsheet import format_for_spreadsheet


def copy_cell(*texts):
    table = Table("", texts, 1, lambda index: Row(tuple(map(Cell, texts))))
    text = format_for_spreadsheet(table, [0], range(len(texts)))
    return list(csv.reader(io.StringIO(text), dialect="excel-tab"))


@given(st.floats(-1e100, 1e100, allow_subnormal=False))
def test_figures_arrive_as_numbers(value):
    assert float(copy_cell("A", format_number(value, 6))[1][1]) == pytest.approx(value, rel=1e-5)


def test_fraction_is_copied_as_a_decimal_so_that_it_is_not_read_as_a_date():
    assert copy_cell("1/2", format_fraction(Fraction(-1001, 4)))[1] == ["1/2", "-250.25"]


@given(st.text('=+-@ \t\r\n"a1', min_size=1))
@example("a\r=1")
def test_text_stays_in_its_cell_and_is_never_a_formula(text):
    cells = [cell for line in copy_cell(text, text) for cell in line]
    assert [cell.removeprefix("'") for cell in cells] == [text] * 4
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
