import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from visualizer.core import formatting
from visualizer.core.messages import format_list, ngettext

figures = st.floats(-1e200, 1e200, allow_subnormal=False)


def parse_text(text):
    return float(text.replace(formatting.MINUS, "-").replace(",", "").removesuffix("%"))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (-0.0, "0"),
        (11 / 3, "3.667"),
        (2.5, "2.5"),
        (-2.5, "−2.5"),
        (100, "100"),
        (19812.4, "19,812"),
        (9.99996, "10"),
        (1.0005, "1.001"),
        (0.00001234, "0.00001234"),
        (1.234e-7, "1.234e−7"),
        (1e100, "1e100"),
    ],
)
def test_number_keeps_four_significant_and_all_integer_digits(value, text):
    assert formatting.format_number(value) == text


@given(figures, st.integers(1, 14))
def test_a_number_is_within_half_of_its_last_digit(value, digits):
    assert abs(parse_text(formatting.format_number(value, digits)) - value) <= abs(value) * (5 * 10**-digits + 1e-14)


@given(figures, figures)
def test_rounding_never_turns_an_order_round(first, second):
    low, high = sorted([first, second])
    assert parse_text(formatting.format_number(low)) <= parse_text(formatting.format_number(high))


@pytest.mark.parametrize(
    ("value", "decimals", "text"),
    [(0.18, 4, "0.1800"), (2.675, 2, "2.68"), (0.5, 0, "1"), (-0.001, 2, "0.00"), (-1234.5, 1, "−1,234.5")],
)
def test_fixed_decimals_round_as_a_calculator_does(value, decimals, text):
    assert formatting.format_fixed(value, decimals) == text


@pytest.mark.parametrize(("value", "text"), [(0.1 + 0.2, "0.3"), (-0.0, "0"), (-1234.5, "-1234.5")])
def test_editable_numbers_have_no_rounding_error_or_typography(value, text):
    assert formatting.format_editable(value) == text


@pytest.mark.parametrize(
    ("value", "text"), [(2.5, "= 2.5"), (0.1 + 0.2, "= 0.3"), (2**0.5, "≈ 1.414"), (19812.4, "≈ 19,812")]
)
def test_only_exact_digits_get_an_equals_sign(value, text):
    assert formatting.format_result(value) == text


@given(st.floats(1e-9, 1e9), st.integers(1, 12))
def test_close_figures_get_just_enough_digits_to_differ(low, closeness):
    high = low * (1 + 10**-closeness)
    digits = formatting.count_distinguishing_digits(low, high)
    assert parse_text(formatting.format_number(low, digits)) < parse_text(formatting.format_number(high, digits))
    assert digits == 4 or formatting.format_number(low, digits - 1) == formatting.format_number(high, digits - 1)


@pytest.mark.parametrize(
    ("fraction", "text"),
    [(0, "0%"), (1, "100%"), (1 - 1e-15, "100%"), (0.755, "76%"), (0.9996, "99.96%"), (0.0004, "0.04%")],
)
def test_percentages(fraction, text):
    assert formatting.format_percent(fraction) == text


@given(st.integers(1, 10**6), st.integers(2, 10**6))
def test_some_of_the_points_never_reads_as_none_or_all(part, total):
    assume(part < total)
    assert 0 < parse_text(formatting.format_percent(part / total)) < 100


def test_coordinates_have_no_grouping_commas_and_stop_after_a_few():
    assert formatting.format_coordinates([12345, -11 / 3]) == "(12345, −3.667)"
    assert formatting.format_coordinates(range(3), max_count=3) == "(0, 1, 2)"
    assert formatting.format_coordinates(range(4), max_count=3) == "(0, 1, 2, …)"


@pytest.mark.parametrize(
    ("count", "text"), [(0, "0 points join {A}."), (1, "One point joins {A}."), (1200, "1,200 points join {A}.")]
)
def test_plural_picks_the_sentence_and_leaves_names_as_typed(count, text):
    assert ngettext("One point joins {name}.", "{count} points join {name}.", count, name="{A}") == text


@pytest.mark.parametrize(
    ("items", "total", "text"),
    [
        ("", None, ""),
        ("A", None, "A"),
        ("AB", 2, "A and B"),
        ("ABC", None, "A, B and C"),
        ("AB", 1202, "A, B and 1,200 more"),
    ],
)
def test_listings(items, total, text):
    assert format_list(list(items), total) == text
