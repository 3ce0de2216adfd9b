"""Errors in a lesson file. Each collects its location as it propagates: the key, the page, and then the file."""

from collections.abc import Iterator
from contextlib import contextmanager

from visualizer.core.errors import InputError
from visualizer.core.messages import Message, Text


class LessonError(InputError):
    """`location` is the path to the invalid value, outermost first. `reason` is whole sentences."""

    def __init__(self, reason: Text, *location: Text) -> None:
        super().__init__(Message("{location}: {reason}", location=", ".join(map(str, location)), reason=reason))
        self.reason, self.location = reason, location


@contextmanager
def locate_errors(location: Text) -> Iterator[None]:
    """Prepend `location` to the location of any `InputError` that the block raises."""
    try:
        yield
    except LessonError as error:
        raise LessonError(error.reason, location, *error.location) from None
    except InputError as error:
        raise LessonError(error.diagnostic.message, location) from None
