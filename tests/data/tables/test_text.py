"""Tables as text, in the notations that people use."""

import subprocess
import sys

import numpy as np
import pytest

from tests.data.tables.helpers import read_content, read_values
from visualizer.core.errors import InputError
from visualizer.data.tables import ColumnRole, ImportFailure, InputSource, ReadOptions, preview_table

POINTS = [[1.5, 2], [2.5, 4], [5, 9]]


def join_notes(result):
    return " ".join(map(str, result.diagnostics))


PLAIN_TABLES = {
    "no header": "1.5,2\n2.5,4\n5,9",
    "semicolons and decimal commas": "x;y\r\n1,5;2\r\n2,5;4\r\n5;9\r\n",
    "quoted decimal commas": 'x,y\n"1,5",2\n"2,5",4\n5,9\n',
    "spaces and decimal commas": "1,5 2,0\n2,5 4,0\n5,0 9,0\n",
    "a spreadsheet range": "x\ty\n1.5\t2\n2.5\t4\n5\t9\n",
    "Excel's separator line": "sep=;\nx;y\n1.5;2\n2.5;4\n5;9\n",
    "carriage returns alone": "x,y\r1.5,2\r2.5,4\r5,9\r",
    "non-breaking spaces": "x,y\n\xa01.5,2\xa0\n2.5, 4\n5 ,9\n",
    "blank rows and columns": ",,,\n,x,y,\n,1.5,2,\n\n,2.5,4,\n,5,9,\n,,,\n",
    "savetxt": "# x y\n1.5e+00 2.0e+00\n2.5e+00 4.0e+00\n# half way\n5.0e+00 9.0e+00\n",
    "a row that is commented out": "x,y\n1.5,2\n#7,7\n2.5,4\n5,9\n",
    "a comment after a row": "1.5 2  # the first\n2.5 4\n5 9\n",
    "Markdown": "| point | x | y |\n|---|--:|:-:|\n| A | 1.5 | 2 |\n| B | 2.5 | 4 |\n| C | 5 | 9 |\n",
    "aligned, with spaces in names": "City  Mean rain  Sun\nNew York  1.5  2\nSan Jose  2.5  4\nRome  5  9\n",
    "tabs that line up": "name\tx\ty\nAlexandra\t1.5\t2\nBo\t\t2.5\t4\nAl\t\t5\t9\n",
    "labelled lines": "A: 1.5, 2\nB: 2.5, 4\nC: 5, 9\n",
    "shared signs": "rate,price\n1.5%,$2\n2.5 %,4\n5%,$9.00\n",
    "years for titles": "country,2019,2020\nChile,1.5,2\nGhana,2.5,4\nNepal,5,9\n",
    "a list with names": "A1=(1.5, 2), A2=(2.5, 4), A3=(5, 9)",
    "a tight list": "A1(1.5,2) A2(2.5,4) A3(5,9)",
    "a list in a sentence": "Put these 3 points into 2 clusters: (1.5, 2), (2.5, 4)\nand (5, 9).",
    "a list with decimal commas": "A(1,5; 2) B(2,5; 4) C(5; 9)",
    "a Python list": "X = np.array([[1.5, 2],\n    [2.5, 4], [5, 9]])",
}


@pytest.mark.parametrize("text", PLAIN_TABLES.values(), ids=PLAIN_TABLES)
def test_plain_table_is_unambiguous(text):
    result = read_content(text)
    assert result.points.values.tolist() == POINTS
    assert result.is_unambiguous


IRREGULAR_TABLES = {
    "a title": ("Lab 3 results\nx,y\n1.5,2\n2.5,4\n5,9\n", "Line 1 was skipped"),
    "details above": ("Year:,2020,\nn,x,y\na,1.5,2\nb,2.5,4\nc,5,9\n", "Line 1 was skipped"),
    "a line of counts": ("3 2 0\n1.5 2\n2.5 4\n5 9\n", "Line 1 was skipped"),
    "units": ("x,y\ncm,kg\n1.5,2\n2.5,4\n5,9\n", "Lines 1 and 2 were read as one header"),
    "a repeated header": ("x,y\n1.5,2\nx,y\n2.5,4\n5,9\n", "Line 3"),
    "repeated years": ("n,2019,2020\na,1.5,2\nn,2019,2020\nb,2.5,4\nc,5,9\n", "repeats the header"),
    "footers": ("n,x,y\na,1.5,2\nb,2.5,4\nc,5,9\nTotal,9,15\nSource: a survey\n", "2 rows were left out"),
    "gaps and slips": ("x,y\n1.5,2\nNA,7\n2.5,4\n3,\n5,9\n4,1O\n?,1\ninf,1\n", "5 rows were left out"),
    "words for gaps": ("x,y\nnone,none\n1.5,2\n2.5,4\n5,9\n", "Line 2: “x” holds “none”"),
    "a total on top": ("n,x,y\nTotal,9,15\na,1.5,2\nb,2.5,4\nc,5,9\n", "sums up"),
    "numbered samples": ("sample,x,y\n1,1.5,2\n2,2.5,4\n3,5,9\n", "identifies the rows"),
    "months as decimals": ("date,x,y\n2024.01,1.5,2\n2024.02,2.5,4\n2024.03,5,9\n", "dates or times"),
    "a long row": ("x,y\n1.5,2\n1,5,2\n2.5,4\n5,9\n", "Line 3: The table is 2 cells wide"),
    "a short row among spaces": ("x y\n1.5 2\n7\n2.5 4\n5 9\n", "Line 3"),
    "a stray quotation mark": ('n,x,y\n"a,1,1\nb,1.5,2\nc,2.5,4\nd,5,9\n', "Line 2"),
    "a quoted line break": ('n,x,y\n"a\nb",1.5,2\nc,,1\nd,2.5,4\ne,5,9\n', "Line 4"),
    "the odd unit out": ("x,y\n1.5%,2\n0.07,1\n2.5%,4\n5%,9\n", "Line 3"),
    "R's row names": ('"x" "y"\n"1" 1.5 2\n"2" 2.5 4\n"3" 5 9\n', "identifies the rows"),
    "a description above row names": (
        "x  numeric  in minutes\ny  numeric  in metres\n\n   x y\n1  1.5  2\n2  2.5  4\n3  5.0  9\n",
        "identifies the rows",
    ),
    "pandas' own titles": (",0,1\n0,1.5,2\n1,2.5,4\n2,5,9\n", "identifies the rows"),
    "an identifier": ("CustomerID,x,y\n3,1.5,2\n7,2.5,4\n9,5,9\n", "identifies the rows"),
    "dates": ("d,x,y\n01.02.2024,1.5,2\n02.02.2024,2.5,4\n2024-02-03,5,9\n", "dates or times"),
    "times": ("t,x,y\n9:30,1.5,2\n9:45,2.5,4\n10:00,5,9\n", "dates or times"),
    "booleans": ("x,y,ok\n1.5,2,TRUE\n2.5,4,FALSE\n5,9,TRUE\n", "known classes"),
    "numbers with units": ("x,y,h\n1.5,2,3 cm\n2.5,4,4 cm\n5,9,5 cm\n", "mixed with text"),
    "x over y": ("Point,A,B,C\nx,1.5,2.5,5\ny,2,4,9\n", "each column was read as a point"),
}


@pytest.mark.parametrize(("text", "note"), IRREGULAR_TABLES.values(), ids=IRREGULAR_TABLES)
def test_every_omission_has_a_note(text, note):
    result = read_content(text)
    assert result.points.values.tolist() == POINTS
    assert note in join_notes(result)
    assert not result.is_unambiguous


@pytest.mark.parametrize(
    ("encoding", "titles"),
    [
        ("utf-8", ("Durée", "größe")),
        ("utf-8-sig", ("x", "y")),
        ("utf-16", ("가로", "세로")),
        ("cp1252", ("Durée", "Température")),
        ("cp1251", ("Высота дерева", "Ширина кроны")),
    ],
)
def test_titles_are_decoded(encoding, titles):
    assert read_content(f"{';'.join(titles)}\n1;2\n3;4\n".encode(encoding)).points.columns == titles


@pytest.mark.parametrize(
    ("text", "options", "expected", "assumed"),
    [
        ('x,y\n"1,395",2\n7,3\n', {}, [[1395, 2], [7, 3]], True),
        ("x;y\n1,395;2\n7;3\n", {}, [[1.395, 2], [7, 3]], True),
        ("x;y\n1,395;2\n7;3\n", {"decimal": "."}, [[1395, 2], [7, 3]], False),
        ("x;y\n1.395;2,5\n", {}, [[1395, 2.5]], False),
        ("x\ty\n1,395\t-0,125\n", {}, [[1.395, -0.125]], False),
        ("x;y\n−1 000,5;1.234,5\n", {}, [[-1000.5, 1234.5]], False),
        ("x,y\n1 000,2\n3 000,4\n", {}, [[1000, 2], [3000, 4]], False),
        ("1,5 200,5\n2,5 300,5\n", {}, [[1.5, 200.5], [2.5, 300.5]], False),
        ("height\n1,52\n1,9\n", {}, [[1.52], [1.9]], False),
        ("1,52\n1,9\n", {}, [[1, 52], [1, 9]], False),
        ("1,52\n1,9\n", {"decimal": ","}, [[1.52], [1.9]], False),
    ],
)
def test_decimal_mark_is_per_table_and_assumption_has_a_note(text, options, expected, assumed):
    result = read_content(text, **options)
    assert result.points.values.tolist() == expected
    assert ("--decimal" in join_notes(result)) == assumed


def test_header_option_overrides_detection():
    assert read_content("1,2\n3,4\n", header=True).points.columns == ("1", "2")
    assert read_values("2019,2020\n3,4\n") == [[3, 4]]
    assert read_values("2019,2020\n3,4\n", header=False) == [[2019, 2020], [3, 4]]
    assert read_values("1990,2000\n1985,2003\n") == [[1990, 2000], [1985, 2003]]


def test_only_consecutive_years_are_header_over_year_like_data():
    assert read_values("1850,1900\n1950,2000\n") == [[1850, 1900], [1950, 2000]]
    assert read_values("town,2019,2020\nAyr,1900,2000\n") == [[1900, 2000]]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (",b,c\n5.5,1,2\n1,2,4\n", ("column 1", "b", "c")),
        ("NO,mass\n5.5,2\n1,4\n", ("NO", "mass")),
        ("atomic number,sales to date\n1,2\n6,12\n", ("atomic number", "sales to date")),
        ("point\n1\n2\n", ("point",)),
        ("# of rooms,price\n3,2\n1,4\n", ("# of rooms", "price")),
        ("name,a,b,c\nx,1,1,2\ny,3,2,4\n", ("a", "b", "c")),
        ("item,a,b,c\nx,1,1,2\ny,3,2,4\nz,5,3,9\n", ("a", "b", "c")),
    ],
)
def test_title_alone_does_not_exclude_feature(text, columns):
    assert read_content(text).points.columns == columns


@pytest.mark.parametrize(
    ("columns", "expected"),
    [("B,a", [3, 2]), ("2-4", [2, 3, 4]), ("2020", [5]), ("c, in cm,a", [4, 2]), ("id", [1]), ((4, 1), [5, 2])],
)
def test_columns_are_chosen_by_title_or_position(columns, expected):
    assert read_values('id,a,b,"c, in cm",2020\n1,2,3,4,5\n', columns=columns) == [expected]


def test_missing_value_in_unused_column_keeps_row():
    assert read_values("x,y,z\n1,2,\n3,4,5\n", columns="x,y") == [[1, 2], [3, 4]]


def test_titles_are_non_empty_and_distinct():
    assert read_content("x,x,\n1,2,3.5\n").points.columns == ("x", "x (column 2)", "column 3")


def test_exported_table_round_trips():
    rows = ["name,'-x,y,cluster,role", "'=1+1,1,2,2,core", "#2,3,4,,noise", "NA,5,6,1,border", "7,1,1,2,core"]
    points = read_content("\r\n".join([*rows, "<b>x</b>,0,0,1,core", ",2,2,1,core"]).encode("utf-8-sig")).points
    assert points.columns == ("-x", "y")
    assert points.names == ("=1+1", "#2", "NA", "7", "<b>x</b>", "")
    assert points.classes.names == ("1", "2")
    assert points.classes.codes.tolist() == [1, -1, 0, 1, 0, 0]


def test_scores_are_coordinates_unless_made_from_the_other_columns():
    assert read_content("x,y,PC1\n0,0,-2\n5,0,1\n0,5,2\n5,5,5\n7,,\n").points.columns == ("x", "y")
    assert read_content("x,y,PC1\n0,0,-2\n5,0,1\n0,5,2\n5,5,9\n").points.columns == ("x", "y", "PC1")
    assert read_content("PC1,PC2\n3,4\n").points.columns == ("PC1", "PC2")


def test_point_list_keeps_names_and_ignores_prose():
    assert read_content("the points A1(2, 10), B = (2, 5) and C' (8, 4)").points.names == ("A1", "B", "C'")
    assert read_content("the points (2, 10) and (2, 5)").points.names is None


def test_lists_of_x_and_y_are_transposed():
    assert read_values("x = [1, 2, 3, 4]\ny = [5, 6, 7, 8]") == [[1, 5], [2, 6], [3, 7], [4, 8]]


def test_code_fence_is_not_a_header():
    assert read_values("```csv\n2,10\n8,4\n```\n") == [[2, 10], [8, 4]]


def test_set_of_numbers_is_points_on_a_line():
    assert read_values("{2, 4, 10, 12, 3}") == [[2], [4], [10], [12], [3]]


@pytest.mark.parametrize(
    "text", ['bin,x\n"(0, 5)",1\n"(5, 10)",2\n', 'who,"score (1, 10)"\nAl,1\nBo,2\n', "# range: [0 5]\n1 oak\n2 oak\n"]
)
def test_brackets_in_a_table_do_not_make_it_a_list(text):
    assert read_values(text) == [[1], [2]]


@pytest.mark.parametrize(
    "text",
    [
        "grade,x\nAverage,1\nGood,2\nAverage,3\n",
        "x,grade\n1,Good\n2,Good\n3,Average\n",
        "firm,x\nShell,1\nTotal,2\nBP,3\n",
    ],
)
def test_name_or_class_is_not_a_summary(text):
    assert read_values(text) == [[1], [2], [3]]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("1,2\n3,4\n5,7\n9,13\n", "Line 4 is the sum"),
        ("1, 2, 4, 8, 9", "transpose"),
        ("#1,1,2\nB,3,4\n", "“#1” was read as a name"),
        ("index,x\n7,1\n3,2\n7,4\n", "“index” was read as a feature"),
        ("town,2019\nAyr,1\nEly,3\n", "header of years"),
        ("1850,1900\n1750,2200\n", "--header no"),
        ("4,1O\n1,2\n3,4\n", "--header no"),
        ("0,1\n1.5,2.5\n3.5,4.5\n", "--header no"),
        ("A(1, 2), B(3, 4). Start from A(1, 2).", "More than one point is named “A”"),
    ],
)
def test_doubtful_table_is_read_unchanged_with_a_note(text, note):
    assert note in join_notes(read_content(text))


def test_arff_declares_its_titles_and_classes():
    points = read_content(
        "% a comment\n@RELATION trees\n@ATTRIBUTE 'tree name' STRING\n@attribute höhe REAL\n"
        "@attribute kind {1,2}\n@DATA\n'O\\'Neil, oak',1.395,2\n% more\nash,?,1\nelm,3,1\n"
    ).points
    assert (points.columns, points.values.tolist()) == (("höhe",), [[1.395], [3]])
    assert (points.names, points.rows_left_out) == (("O'Neil, oak", "elm"), 1)
    assert (points.classes.names, points.classes.codes.tolist()) == (("1", "2"), [1, 0])


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", {}, "no rows"),
        ("Bring your own points.\nThe room has changed.\n", {}, "no column of numbers"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", {}, "neither text nor a workbook"),
        ('{"x": [1, 2, 3], "y": [4, 5, 6]}', {}, "JSON"),
        ("x,y\n1,5,2,5\n1,5,4,5\n", {}, "2 cells wide"),
        ("(1, 2), (3, 4, 5), (6, 7)", {}, r"\(3, 4, 5\)"),
        ("(1, 2), (3, 4, (6, 7)", {}, "not between brackets"),
        ("@relation r\n@attribute x real\n@data\n{0 1}\n", {}, "sparse"),
        ("x,y\n1,2\n3,1e101\n", {}, "Line 3.*1e100"),
        ("id\n1\n2\n", {}, "--columns"),
        ("height,weight\n1,2\n", {"columns": "height,age"}, "“age”.*“weight”"),
        ("x,y\n1,2\n", {"columns": "1-3"}, "no column"),
        ("x,y\n1,2\n", {"columns": ()}, "No column is chosen"),
        ("n,x\na,2\n", {"columns": "n"}, "“n” holds no numbers"),
        ("x,y\n1,2\n", {"sheet": "Data"}, "no sheets"),
    ],
)
def test_error_names_file_and_cause(content, options, cause):
    with pytest.raises(InputError, match=f"points.csv.*{cause}"):
        read_content(content, **options)


def test_overview_reports_each_decision():
    overview = read_content("id;n;x;kind\n1;a;1,5;oak\n\n2;b;;oak\n3;c;2;oak\n").overview
    assert (overview.header, overview.decimal, overview.rows_used) == (True, ",", 2)
    assert [column.role for column in overview.columns] == [
        ColumnRole.LEFT_OUT,
        ColumnRole.NAMES,
        ColumnRole.COORDINATE,
        ColumnRole.CLASS,
    ]
    assert [(row.line, row.reason and str(row.reason)) for row in overview.rows] == [
        (2, None),
        (4, "“x” has no value."),
        (5, None),
    ]
    assert overview.rows[0].cells == ("1", "a", "1,5", "oak")


def test_failure_has_overview():
    failure = preview_table(InputSource("points.csv", "x,y\n1,2\n"), ReadOptions(columns=()))
    assert isinstance(failure, ImportFailure)
    assert [column.title for column in failure.overview.columns] == ["x", "y"]
    assert failure.overview.rows[0].cells == ("1", "2")


def test_note_length_is_bounded():
    result = read_content("x,y\n" + "1,2\n3,\n" * 100)
    assert "100 rows were left out" in join_notes(result)
    assert len(join_notes(result)) < 500
    assert np.all(result.points.values == [1, 2])


def test_small_input_needs_no_slow_import():
    script = (
        "import sys; from visualizer.data import python_objects, tables;"
        "python_objects.read_python_object([[1, 2]]); tables.read_table(tables.InputSource('pasted', '1,2'));"
        "print(*{'pandas', 'chardet', 'python_calamine'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_notes_have_kinds_and_name_options_only_in_hints():
    notes = read_content("id;name;x\n1;a;1,395\n2;b;\n").diagnostics
    assert [note.kind.name for note in notes] == ["PLAIN", "PLAIN", "SKIPPED_COLUMNS", "SKIPPED_ROWS", "ASSUMPTION"]
    assert [note.option for note in notes if "--" in str(note)] == ["decimal"]
    assert not any("--" in str(note.message) for note in notes)
