"""Diagnostics, and the exceptions and the warning that carry them to users."""

from dataclasses import dataclass
from typing import Any

from visualizer.core.messages import Text, join_sentences


@dataclass(frozen=True)
class Diagnostic:
    """A statement about the input. `message` holds its kind (the template) and its fields.

    `str()` gives the wording of the command line and of Python. The window shows `message` alone, and offers
    its own control for `option`.
    """

    message: Text
    option: str | None = None
    """The name of the option that resolves or overrides it, such as "decimal"."""
    option_hint: Text = ""
    """The sentence that says how to use `option` on the command line."""

    def __str__(self) -> str:
        return join_sentences(self.message, self.option_hint)


class InputError(ValueError):
    """Invalid input. The message names the parameter, its value and the remedy."""

    def __init__(self, message: Text, option: str | None = None, option_hint: Text = "") -> None:
        self.diagnostic = Diagnostic(message, option, option_hint)
        super().__init__(self.diagnostic)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as a plain `InputError`, to cross a process boundary."""
        return InputError, tuple(vars(self.diagnostic).values())


class DisplayError(RuntimeError):
    """No window can open: there is no display, or Qt lacks a system library."""


class InputWarning(UserWarning):
    """The input was not used as given: rows were left out, columns guessed or parameters dropped."""
