"""Tables that go on past their first rows, and the limits."""

import io
import sys

import numpy as np
import pytest

from tests.data.tables.helpers import read_content
from visualizer.core.errors import InputError
from visualizer.core.limits import MAX_FEATURES, MAX_FILE_BYTES, MAX_POINTS
from visualizer.core.progress import Cancelled
from visualizer.data.tables import InputSource, read_table


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), (" ", ".")])
def test_every_number_is_the_nearest_double(separator, mark):
    random = np.random.default_rng(0)
    points = random.normal(size=(3000, 2)) * 10.0 ** random.integers(-30, 30, (3000, 2))
    text = "\n".join(f"{x!r}{separator}{y:.25e}".replace(".", mark) for x, y in points.tolist())
    assert np.array_equal(read_content(text).points.values, points)


def test_decimal_mark_after_head_applies_to_all_rows():
    result = read_content("x;y\n" + "1.395;2\n" * 500 + "0.5;3\n")
    assert result.points.values[[0, -1], 0].tolist() == [1.395, 0.5]
    assert not result.overview.decimal_assumed


def test_ambiguous_number_after_head_marks_decimal_as_assumed():
    assert read_content("x;y\n" + "1;2\n" * 500 + "1,395;3\n").overview.decimal_assumed


def test_column_role_depends_on_all_rows():
    points = read_content("x,y\n" + "1,\n" * 500 + "1,2\n" * 600).points
    assert (points.columns, len(points), points.rows_left_out) == (("x", "y"), 600, 500)


def test_duplicate_after_head_prevents_names():
    rows = "".join(f"P{row},1\n" for row in range(500))
    assert read_content(f"who,x\n{rows}").points.names[-1] == "P499"
    assert read_content(f"who,x\n{rows}P0,1\n").points.names is None


def test_non_ascii_text_after_head_is_decoded():
    assert read_content(("name,x\n" + "a,1\n" * 60_000 + "Zoé,2\n").encode()).points.names[-1] == "Zoé"


def test_long_preamble_of_comments_is_skipped():
    assert read_content("# a remark\n" * 1000 + "x;y\n1,5;2\n").points.values.tolist() == [[1.5, 2]]


def test_progress_is_monotonic_and_can_cancel():
    source, fractions = InputSource("points.csv", "1.25,2.25\n" * 500_000), []
    read_table(source, progress=fractions.append)
    assert fractions == sorted(fractions)
    assert 0 < fractions[-3] < fractions[-1] == 1

    def cancel_import(fraction):
        if fraction > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_table(source, progress=cancel_import)


def test_limit_on_points_is_exact():
    assert len(read_content("x\n" + "1\n" * MAX_POINTS).points) == MAX_POINTS
    with pytest.raises(InputError, match="1,000,000"):
        read_content("x\n" + "1\n" * (MAX_POINTS + 1))


def test_limit_on_columns_counts_only_coordinates():
    assert read_content("A," + "1," * MAX_FEATURES).points.values.shape == (1, MAX_FEATURES)
    for count in (MAX_FEATURES + 1, 100 * MAX_FEATURES, 1000 * MAX_FEATURES):
        with pytest.raises(InputError, match=r"limit (is|of) 1,000"):
            read_content("1," * count)


def test_oversized_file_is_rejected_before_reading(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match=r"huge\.csv.*250 MB"):
        InputSource.from_path(tmp_path / "huge.csv")


def test_oversized_stream_is_not_read_to_end(monkeypatch):
    monkeypatch.setattr("visualizer.data.tables.source.MAX_FILE_BYTES", 1000)
    stream = io.BytesIO(bytes(5_000_000))
    with pytest.raises(InputError, match="standard input is larger"):
        InputSource.from_stream("standard input", stream)
    assert stream.read(1)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows can spell any name.")
def test_unencodable_path_is_rejected():
    with pytest.raises(InputError, match="cannot spell"):
        InputSource.from_path("\ud800.csv")


def test_file_name_appears_in_title_or_error(tmp_path):
    with pytest.raises(InputError, match=r"no file .*lab 3\.csv"):
        InputSource.from_path(tmp_path / "lab 3.csv")
    with pytest.raises(InputError, match="is a folder"):
        InputSource.from_path(tmp_path)
    (tmp_path / "lab 3.csv").write_text("1,2\n")
    assert read_table(InputSource.from_path(tmp_path / "lab 3.csv")).points.title == "lab 3"
