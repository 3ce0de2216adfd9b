import csv
import io
from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from visualizer.data.tables import ImportFailure, InputSource, ReadOptions, preview_table, read_table

TABLES = [
    "name,x,y,class\nA,1.5,2,a\nB,2.5,4,a\nC,5,9,b\n",
    'Title\n\n;x;y\n1;"1,5";2 000\n2;−2,5;4\nTotal;4;6\n',
    "# x y\n1e0 2\n3 4\n",
    "| x | y |\n|---|---|\n| 1 | 2 |\n",
    "x\t1\t2\t3\ny\t4\t5\t6\n",
    "A1=(2, 10), A2=(2, 5)\n[3; 4,5]",
    "@relation r\n@attribute x real\n@attribute c {a,b}\n@data\n1,a\n2,'b'\n",
]
FRAGMENTS = [*"\n\r\t ,;|\"'#%()[]{}=:.-e\\\0\xa0\ufeff019x٣²", "NA", "inf", "1e999", "9" * 400, "name", "sep=;\n"]
OPTIONS = st.builds(
    ReadOptions,
    columns=st.sampled_from([None, None, None, "x,y", "2-3", "0", "3-1", (0,), (-1,)]),
    header=st.sampled_from([None, True, False]),
    decimal=st.sampled_from([None, ".", ","]),
)


@st.composite
def generate_corrupted_tables(draw):
    text = draw(st.sampled_from(TABLES))
    for _ in range(draw(st.integers(1, 6))):
        index = draw(st.integers(0, len(text)))
        text = text[:index] + draw(st.sampled_from(FRAGMENTS)) + text[index + draw(st.integers(0, 8)) :]
    text *= draw(st.sampled_from([1, 1, 1, 1, 1, 1, 1, 90]))
    data = text.encode(draw(st.sampled_from(["utf-8", "utf-16", "cp1252"])), errors="replace")
    return draw(st.sampled_from([text, data, data[:-1]]))


@settings(max_examples=300)
@given(generate_corrupted_tables() | st.binary(max_size=40), OPTIONS)
def test_corrupted_table_gives_result_or_failure(content, options):
    result = preview_table(InputSource("points.csv", content), options)
    if isinstance(result, ImportFailure):
        assert str(result.diagnostic).startswith("points.csv")
    else:
        points = result.points
        assert np.isfinite(points.values).all()
        assert points.values.shape == (result.overview.rows_used, len(points.columns))
        assert points.names is None or len(points.names) == len(points)
        assert points.classes is None or len(points.classes.codes) == len(points)
    assert all(len(row.cells) == len(result.overview.columns) for row in result.overview.rows)


NUMBERS = st.floats(-1e100, 1e100)
NAMES = st.text('ab ,;"\n#é<>', max_size=5).map(str.strip)


@settings(max_examples=150)
@given(st.lists(st.tuples(NAMES, NUMBERS, NUMBERS), min_size=1, max_size=8), st.sampled_from(",;\t"))
def test_csv_writer_output_round_trips(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("name", "x", "y"), *rows])
    points = read_table(InputSource("points.csv", text.getvalue()), ReadOptions(decimal=".")).points
    assert points.values.tolist() == [[x, y] for _, x, y in rows]
    assert list(points.names or [""] * len(rows)) == [name for name, _, _ in rows]


CELLS = ["1", "2.5", "-3e2", " 4 ", "", "NA", "inf", "1O", "True", "1,5", '"7"', '"a', "a", "−1", "#", "---", "1_0"]


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=4), min_size=1, max_size=3), st.sampled_from(",;\t "))
def test_head_and_tail_parse_rows_alike(extra_rows, separator):
    """pandas splits the tail, and the csv module splits the head."""
    rows = [["name", "x", "y"], *[[f"P{row}", "0.5", "2"] for row in range(9)], *extra_rows]
    source = InputSource("points.csv", "\n".join(map(separator.join, rows)))
    early = read_table(source)
    with patch("visualizer.data.tables.delimited.HEAD_ROWS", 10):
        late = read_table(source)
    assert late.points.values.tolist() == early.points.values.tolist()
    assert late.points.names == early.points.names
    assert [row.line for row in late.overview.skipped_rows] == [row.line for row in early.overview.skipped_rows]
