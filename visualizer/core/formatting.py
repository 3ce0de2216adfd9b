"""Formats numbers for display. No other module chooses a decimal mark, a separator or a minus sign."""

import math
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

MINUS = "−"
TRUSTED_DIGITS = 15


class NumberText(str):
    """A formatted number that also has a locale-independent form, so that display text is never parsed back."""

    plain: str
    """With an ASCII minus and no thousands separators, as a spreadsheet reads it: "-1234.5"."""


def _localize_number(grouped: str) -> NumberText:
    """Convert `grouped`, as Python's "," format specification writes it, to display text."""
    text = NumberText(grouped.replace("-", MINUS))
    text.plain = grouped.replace(",", "")
    return text


def _round_half_up(value: float, exponent: int) -> Decimal:
    # Reading 15 digits first makes 2.675 round up, as on a calculator, though its double is just below.
    decimal = Decimal(f"{value:.{TRUSTED_DIGITS}g}")
    return decimal.quantize(Decimal(1).scaleb(exponent), ROUND_HALF_UP, Context(prec=1000)) or Decimal(0)


def _get_last_digit_exponent(value: float, digits: int) -> int:
    return math.floor(math.log10(abs(value))) - digits + 1


def round_fixed(value: float, decimals: int) -> Decimal:
    """Return the number that `format_fixed` displays."""
    return _round_half_up(value, -decimals)


def round_number(value: float, digits: int = 4) -> Decimal:
    """Return the number that `format_number` displays."""
    exponent = _get_last_digit_exponent(value or 1, digits)
    return _round_half_up(value, min(exponent, 0) if _is_positional(value) else exponent).normalize()


def _is_positional(value: float) -> bool:
    return 1e-5 <= abs(value) < 1e15


def format_integer(value: int) -> str:
    """Format with thousands separators: "19,812"."""
    return _localize_number(f"{value:,}")


def format_fixed(value: float, decimals: int) -> str:
    """Format with exactly `decimals` decimals, for a table column: "0.1800"."""
    return _localize_number(f"{round_fixed(value, decimals):,.{decimals}f}")


@lru_cache(maxsize=4096, typed=True)
def format_number(value: float, digits: int = 4) -> str:
    """Round to `digits` significant digits, keeping every integer digit and no trailing zero: "3.667", "19,812"."""
    if value == 0:
        return "0"
    rounded = round_number(value, digits)
    return _localize_number(f"{rounded:,f}" if _is_positional(value) else f"{rounded:e}".replace("+", ""))


def format_fraction(value: Fraction) -> str:
    """Format as "11/3", or as an integer. Its plain form is a decimal, since a spreadsheet reads 11/3 as a date."""
    if value.is_integer():
        return format_integer(value.numerator)
    text = _localize_number(f"{value:,}")
    text.plain = repr(float(value))
    return text


def format_parameter(value: float, digits: int = 4) -> str:
    """Format as `format_number` does, without thousands separators, so that the text is valid input: "1500"."""
    return format_number(value, digits).replace(",", "")


def format_editable(value: float) -> str:
    """Format as it would be typed, for an editable field or cell: "-1234.5"."""
    return f"{value + 0.0:.{TRUSTED_DIGITS}g}"


def format_result(value: float, digits: int = 4) -> str:
    """Format the end of a calculation: "= 2.5" if the digits are exact, "≈ 1.414" if they are rounded."""
    return f"{get_equality_sign([value], digits)} {format_number(value, digits)}"


def get_equality_sign(values: Iterable[float], digits: int = 4) -> str:
    """Return "≈" if any of `values` is rounded when shown with `digits` digits, and "=" otherwise."""
    # A sum accumulates rounding error, so a small value is compared with 12 digits of itself, not all 15.
    exact = (format_number(v, digits) == format_number(v, 12 if abs(v) < 1e9 else TRUSTED_DIGITS) for v in values)
    return "=" if all(exact) else "≈"


def count_distinguishing_digits(first: float, second: float, min_digits: int = 4) -> int:
    """Return how many digits make `first` and `second` print differently, so that a comparison can be verified."""
    sufficient = (d for d in range(min_digits, TRUSTED_DIGITS) if format_number(first, d) != format_number(second, d))
    return next(sufficient, TRUSTED_DIGITS)


def format_percent(fraction: float, decimals: int = 0) -> str:
    """Format with `decimals` decimals, or with more if a `fraction` other than 0 or 1 would read 0% or 100%."""
    while decimals < 6 and 1e-12 < fraction < 1 - 1e-12 and _round_half_up(100 * fraction, -decimals) in (0, 100):
        decimals += 1
    return _localize_number(f"{_round_half_up(100 * fraction, -decimals):,.{decimals}f}%")


def format_coordinates(values: Iterable[float], digits: int = 4, max_count: int = 6) -> str:
    """Format a point or a vector: "(3.667, 9)". Thousands are not grouped, since commas separate the values."""
    numbers = list(values)
    text = [format_parameter(value, digits) for value in numbers[:max_count]]
    return f"({', '.join(text)}{', …' if len(numbers) > max_count else ''})"
