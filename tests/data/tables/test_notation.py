"""Encodings, and the notations of numbers."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.data.tables.helpers import read_content, read_points, read_values
from visualizer.core.errors import InputError
from visualizer.data.tables import InputSource, preview_table

DIGIT_ROWS = "".join(f"{row}.5;{row % 9}.25\n" for row in range(60))


@pytest.mark.parametrize(
    ("encoding", "titles"),
    [
        ("cp1252", ("Mètres", "Débit")),
        ("cp1252", ("Größe", "Höhe")),
        ("cp1251", ("Рост", "Вес")),
        ("cp949", ("가로", "세로")),
        ("cp932", ("身長", "体重")),
        ("gb18030", ("身高", "体重")),
        ("utf-8", ("é", "y")),
    ],
)
def test_digits_do_not_mislead_encoding_detection(encoding, titles):
    result = read_content(f"{';'.join(titles)}\n{DIGIT_ROWS}".encode(encoding))
    assert (result.points.columns, result.overview.encoding) == (titles, encoding)


@given(
    st.text(st.characters(categories=["Lo", "Ll"]), min_size=1, max_size=6),
    st.sampled_from(["utf-8", "utf-16-le", "utf-16-be"]),
)
def test_byte_order_mark_decides_encoding(name, encoding):
    assert read_points(f"\ufeffname,x\n{name},1\n".encode(encoding)).names == (name,)


@pytest.mark.parametrize("encoding", ["cp1250", "mac-roman", "utf-16-be", "utf-32"])
def test_encoding_option_overrides_detection(encoding):
    result = read_content("Größe;y\n1;2\n".encode(encoding), encoding=encoding.upper())
    assert (result.points.columns, result.overview.encoding) == (("Größe", "y"), encoding)


@pytest.mark.parametrize(
    ("encoding", "message"),
    [("klingon", "no encoding"), ("base64", "no encoding"), ("", "no encoding"), ("utf-8", "not valid")],
)
def test_wrong_encoding_is_error(encoding, message):
    with pytest.raises(InputError, match=message) as error:
        read_content(("x,y\n" + "1,2\n" * 9000 + "é,3\n").encode("cp1252"), encoding=encoding)
    assert error.value.diagnostic.option == "encoding"


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("(5)", -5),
        ("5.5-", -5.5),
        ("(1,234.50)", -1234.5),
        ("($5.5)", -5.5),
        ("$ (5)", -5),
        ("8.4 p", 8.4),
        ("950 ep", 950),
    ],
)
@pytest.mark.parametrize("row_count", [2, 400])
def test_accounting_negatives_and_status_letters(cell, expected, row_count):
    first = "$1.5" if "$" in cell else "1.5"
    result = read_content("x\ty\n" + f"1\t{first}\n" * row_count + f"2\t{cell}\n")
    assert result.points.values[-1].tolist() == [2, expected]
    assert ("Status letters" in " ".join(map(str, result.warnings))) == cell[-1].isalpha()


@pytest.mark.parametrize("cell", ["5 k", "2 bn", "3 km", "4 Feb", "1 bcde", "8p", "(-5)", ": c", "1/2"])
def test_other_suffixes_are_not_dropped(cell):
    assert read_values(f"x\ty\n1\t2\n3\t4\n5\t{cell}\n") == [[1, 2], [3, 4]]


def test_grouped_negatives_are_no_point_list():
    assert read_values('x,y\n1,"(1,234)"\n2,"(2,500.5)"\n') == [[1, -1234], [2, -2500.5]]


def test_fractions_in_point_list():
    assert read_values("A(1/2, 3), B(-3/4, 5/2), C(−½, 1)") == [[0.5, 3], [-0.75, 2.5], [-0.5, 1]]
    assert read_values("A(1/2; 1,5), B(1/0; 2), C(3; 4)") == [[0.5, 1.5], [3, 4]]
    assert read_values("P(2/3), Q(4/5)") == [[2, 3], [4, 5]]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("x;y\n1.250;7\n950;8\n", {}, 1250),
        ("x;y\n1.250;7\n" + "2.500;8\n" * 400 + "950;8\n", {}, 1250),
        ("x;y\n1.250;7\n0.950;8\n", {}, 1.25),
        ("x;y\n1.250;7\n1.250.000;8\n", {}, 1250),
        ("x;y\n1.250;7\n", {"decimal": "."}, 1.25),
        ("x;y\n1.250;7\n", {"decimal": ","}, 1250),
        ("x;y\n1.250;7\n", {"columns": "y"}, 7),
        ("A(1.250; 7), B(2.500; 8)", {}, 1.25),
    ],
)
def test_point_before_three_digits_is_resolved(text, options, expected):
    assert read_values(text, **options)[0][0] == expected


@pytest.mark.parametrize("text", ["x;y\n1.250;950\n2.500;8\n", "x;y\n" + "1;2\n" * 400 + "1.250;7\n"])
def test_ambiguous_semicolon_file_is_rejected(text):
    failure = preview_table(InputSource("points.csv", text))
    assert (failure.diagnostic.option, "--decimal" in str(failure.diagnostic)) == ("decimal", True)
    assert len(failure.overview.columns) == 2
