"""Identifiers, codes and classes, and the column kinds that formats declare."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.data.tables.helpers import read_content, read_points


def make_table(title, cells):
    return f"{title},x,y\n" + "".join(f"{cell},{row}.5,{row % 7}\n" for row, cell in enumerate(cells))


@given(
    st.sampled_from(["", "ID", "PassengerId", "#", "Sl. No.", "code_insee", "Numéro", "학번", "zip"]),
    st.lists(st.integers(0, 10**20), min_size=2, max_size=8, unique_by=float),
)
def test_distinct_integers_under_identifier_title_are_identifiers_in_any_order(title, numbers):
    points = read_points(make_table(title, numbers))
    assert points.columns == ("x", "y")
    assert (points.identifiers.title, points.identifiers.values) == (title or "id", tuple(map(str, numbers)))


@pytest.mark.parametrize(
    ("title", "cells"),
    [
        ("area", ["007", "120", "033"]),
        ("month", ["01", "01", "12"]),
        ("code", ["21", "2A", "22", "19"]),
        ("subject_id", ["4", "4", "9"]),
        ("sample", ["3", "1", "2"]),
        ("item", ["(1)", "(2)", "(3)"]),
        *(("id", [*map(str, range(900, 1400)), last]) for last in ["0042", "42", "+42", "42.0", "", "9" * 17, "4B"]),
    ],
)
def test_codes_keep_their_text_and_rows(title, cells):
    points = read_points(make_table(title, cells))
    assert (points.columns, points.identifiers.values) == (("x", "y"), tuple(cells))


@pytest.mark.parametrize(
    ("title", "cells"),
    [
        ("age", ["05", "7", "12"]),
        ("age", ["0", "10", "12"]),
        ("lines of code", ["120", "45", "300"]),
        ("sample", ["3", "10", "2"]),
        ("outcome", ["1.5", "2.25", "3"]),
        ("type", ["1200", "3400", "560"]),
        ("index", [*map(str, range(500)), "3"]),
    ],
)
def test_measurements_stay_coordinates(title, cells):
    assert read_points(make_table(title, cells)).columns == (title, "x", "y")


def test_letter_in_measurement_is_typo():
    assert read_points(make_table("age", ["21", "1O", "22"])).rows_left_out == 1


@pytest.mark.parametrize(
    "title", ["Diagnosis", "Outcome", "Survived", "Type", "cultivar", "glass_type", "Groupe", "espèce", "품종"]
)
def test_small_integers_under_class_title_are_classes(title):
    points = read_points(make_table(title, [2, 1, 2, 3]))
    assert (points.columns, points.classes.names) == (("x", "y"), ("1", "2", "3"))


def test_target_title_wins_over_other_class_titles():
    assert read_points("type,x,class\n1,1.5,0\n2,2.5,1\n").classes.title == "class"


def test_text_identifier_is_kept_beside_names():
    points = read_points("id,name,x\nK7,Ann,1\nK2,Bo,2\n")
    assert (points.names, points.identifiers.values) == (("Ann", "Bo"), ("K7", "K2"))


@given(st.lists(st.booleans(), min_size=1, max_size=6), st.sampled_from([1, 120]))
def test_row_numbers_and_identifiers_skip_left_out_rows(pattern, repeat_count):
    is_complete = [True, *pattern * repeat_count, False]
    rows = [f"{row:04},{row},{'2.5' if complete else ''}\n" for row, complete in enumerate(is_complete, 1)]
    points = read_points("# a comment\nid,x,y\n\n" + "".join(rows))
    expected = [row for row, complete in enumerate(is_complete, 1) if complete]
    assert points.row_numbers.tolist() == points.values[:, 0].tolist() == expected
    assert points.identifiers.values == tuple(f"{row:04}" for row in expected)


@pytest.mark.parametrize(
    "header",
    [
        "a\tx\ttype\tb\tk\nc\tc\tc\td\td\nignore\t\t\t\tclass\n",
        "a\tx\ttype\tb\tk\nstring\tcontinuous\tcontinuous\t5 6\t0 1\nmeta\tunit=cm\t\t\tc\n",
        "a\tx\ttype\tb\tk\ntime\tc\tc\ts\td\n\t\t\t\t\n",
        "i#a\tx\tC#type\tmC#b\tcD#k\n",
    ],
)
def test_orange_header_declares_columns(header):
    points = read_points(header + "7\t1.5\t1\t5\t0\n9\t2.5\t2\t6\t1\n")
    assert (points.columns, points.classes.title, points.rows_left_out) == (("x", "type"), "k", 0)


def test_arff_declarations_win_and_weights_and_comments_are_dropped():
    result = read_content(
        "@relation r\n@attribute zip string\n@attribute day date yyyyMMdd\n@attribute group integer\n"
        "@attribute 'it\\'s' real\n@attribute who string\n@data % rows\n"
        "'10115',20200101,1,2,'5% {1}',{5}\n'20095',20200102,2,4,b % it's checked\n"
        "'80331',20200105,6,9,c, {0.5} % x\n"
    )
    points = result.points
    assert (points.columns, points.values.tolist()) == (("group", "it's"), [[1, 2], [2, 4], [6, 9]])
    assert (points.names[0], points.identifiers.title) == ("5% {1}", "zip")
    assert "weights were ignored" in " ".join(map(str, result.warnings))


def test_chosen_columns_are_no_warning():
    assert list(map(str, read_content("id,x,y\n1,2,3\n2,4,5\n").warnings)) == [
        "“id” was left out. It identifies the rows."
    ]
    assert read_content("id,x,y\n1,2,3\n2,4,5\n", columns="x").warnings == ()
