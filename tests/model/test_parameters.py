import math
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from visualizer.core.errors import InputError
from visualizer.model.parameters import (
    BooleanParameter,
    ChoiceParameter,
    FloatParameter,
    IntegerParameter,
    TextParameter,
    parse_number,
)

LABELS = {"label": "Label", "help": "Help."}
EPS = FloatParameter(name="eps", slider_range=(0.1, 1), positive=True, **LABELS)
ANGLE = FloatParameter(name="angle", slider_range=(0, 180), unit="°", **LABELS)
K = IntegerParameter(name="k", minimum=1, maximum=50, default=3, **LABELS)
MIN_SAMPLES = IntegerParameter(name="min_samples", minimum=1, **LABELS)
DIVISOR = ChoiceParameter(name="divisor", options={"n-1": "n − 1", "n": "n"}, default="n-1", **LABELS)
STANDARDIZE = BooleanParameter(name="standardize", **LABELS)
NAMES = TextParameter(name="names", parse=lambda text: tuple(text.split(",")), format=",".join, example="A,B", **LABELS)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        (" 0.5 ", 0.5),
        ("0,5", 0.5),
        ("−2", -2),
        ("1e-3", 0.001),
        ("1/4", 0.25),
        ("sqrt(10)", math.sqrt(10)),
        ("2√2", math.sqrt(8)),
        ("2*sqrt(2)", math.sqrt(8)),
        ("SQRT(1/4)", 0.5),
        ("√9", 3),
        ("√(2,25)", 1.5),
        (np.float64(0.25), 0.25),
    ],
)
def test_numbers_are_read_as_people_type_them(typed, value):
    assert parse_number(typed) == value


@pytest.mark.parametrize(
    "typed", ["", "1+1", "2**3", "abs(1)", "1/0", "1/2/3", "1/2√2", "sqrt(-1)", "sqrt()", "√", True]
)
def test_nothing_is_evaluated(typed):
    assert math.isnan(parse_number(typed))


@pytest.mark.parametrize(
    ("parameter", "typed", "value"),
    [
        (EPS, "250", 250),
        (ANGLE, "-20°", -20),
        (K, "1", 1),
        (K, 50.0, 50),
        (K, np.int64(4), 4),
        (K, None, 3),
        (MIN_SAMPLES, " 5000 ", 5000),
        (DIVISOR, "N − 1", "n-1"),
        (STANDARDIZE, np.True_, True),
        (STANDARDIZE, None, False),
        (NAMES, "A,B", ("A", "B")),
    ],
)
def test_good_values_are_taken(parameter, typed, value):
    assert parameter.parse_value(typed) == value


@pytest.mark.parametrize(
    ("parameter", "values", "expected"),
    [
        (EPS, [0, -1, "nan", "inf", "1e999", "wide"], "a number above 0"),
        (ANGLE, ["°", math.inf], "a number"),
        (K, [0, 51, 2.5, "1.000", "three", True, "9" * 5000], "a whole number from 1 to 50"),
        (MIN_SAMPLES, [0, math.inf, math.nan], "a whole number of 1 or more"),
        (DIVISOR, ["n-2", ""], "n-1 or n"),
        (STANDARDIZE, ["no", 1], "True or False"),
    ],
)
def test_error_is_short_and_names_the_expected_value(parameter, values, expected):
    for value in values:
        with pytest.raises(InputError, match=f"^{parameter.name} must be {expected}") as error:
            parameter.parse_value(value)
        assert len(str(error.value)) < 130


@given(st.text("0123456789.,/-+e√()sqrt ") | st.text() | st.floats() | st.integers())
def test_any_text_gives_a_value_in_range_or_an_error(typed):
    with suppress(InputError):
        assert 0 < EPS.parse_value(typed) < math.inf
    with suppress(InputError):
        assert K.parse_value(typed) in range(1, 51)


@given(st.floats(-1e100, 1e100, allow_subnormal=False))
def test_a_written_number_reads_back(value):
    assert ANGLE.parse_value(ANGLE.format_value(value)) == pytest.approx(value, rel=1e-14, abs=0)


@pytest.mark.parametrize(("parameter", "value"), [(K, 7), (DIVISOR, "n"), (NAMES, ("A", "B"))])
def test_other_written_values_read_back(parameter, value):
    assert parameter.parse_value(parameter.format_value(value)) == value


@pytest.mark.parametrize("parameter", [ANGLE, K, NAMES])
def test_no_value_is_an_empty_field(parameter):
    assert parameter.format_value(None) == ""


@pytest.mark.parametrize(
    ("parameter", "text", "readings"),
    [
        (EPS, "1,500", "1.5 or 1500"),
        (EPS, "sqrt(12,250)", "12.25 or 12250"),
        (ANGLE, "−100,125°", "100.125 or 100125"),
        (MIN_SAMPLES, "1,000", "1 or 1000"),
    ],
)
def test_an_ambiguous_comma_is_refused_with_both_readings(parameter, text, readings):
    with pytest.raises(InputError, match=f"^{parameter.name} is ambiguous.*{readings}"):
        parameter.parse_value(text)


@pytest.mark.parametrize("text", ["0,125", "1,5", "1,50", "1,5000", "1234,500", "1.500"])
def test_an_unambiguous_decimal_mark_is_accepted(text):
    assert EPS.parse_value(text) == float(text.replace(",", "."))
