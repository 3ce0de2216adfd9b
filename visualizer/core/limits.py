"""The limits past which input is refused. They bound memory, not time."""

from visualizer.core.errors import InputError
from visualizer.core.messages import Message

MAX_POINTS = 1_000_000
MAX_FEATURES = 1_000
MAX_NUMBERS = 20_000_000
MAX_MATRIX_SIZE = 3_000
MAX_FILE_BYTES = 250_000_000
MAX_COORDINATE = 1e100
MIN_SQUARABLE = 1e-145
"""The square of a smaller length is close to underflow, where it loses digits and then becomes 0."""


def check_squarable(spread: float) -> None:
    """Raise `InputError` if the square of `spread`, such as a variance or an SSE, could underflow."""
    if spread < MIN_SQUARABLE:
        raise InputError(
            Message("The spread is too small to be squared. Use smaller units, or standardize the features.")
        )


def check_matrix_size(row_count: int) -> None:
    if row_count > MAX_MATRIX_SIZE:
        raise InputError(
            Message("The matrix has more rows than the limit of {limit}. Use a sample of them.", limit=MAX_MATRIX_SIZE)
        )


def check_size(point_count: int, feature_count: int) -> None:
    if point_count > MAX_POINTS:
        raise InputError(
            Message("There are more points than the limit of {limit}. Use a sample of them.", limit=MAX_POINTS)
        )
    if feature_count > MAX_FEATURES:
        raise InputError(
            Message(
                "There are {count} features, and the limit is {limit}. Use fewer columns.",
                count=feature_count,
                limit=MAX_FEATURES,
            )
        )
    if point_count * feature_count > MAX_NUMBERS:
        raise InputError(
            Message(
                "There are more numbers than the limit of {limit}. Use fewer rows or fewer columns.", limit=MAX_NUMBERS
            )
        )
