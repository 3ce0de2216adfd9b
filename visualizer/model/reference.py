"""The outcome of comparing a run with a reference library."""

from dataclasses import dataclass
from enum import Enum, auto

from visualizer.core.messages import Text, join_sentences


class Verdict(Enum):
    IDENTICAL = auto()
    EQUIVALENT = auto()
    """The same answer in another form, such as renumbered clusters or flipped signs."""
    DIFFERENT = auto()
    SKIPPED = auto()
    """The library cannot run this configuration, or would need too much time or memory."""


@dataclass(frozen=True)
class ReferenceCheck:
    verdict: Verdict
    sentences: tuple[Text, ...]
    """The verdict, and then its causes."""
    summary: Text = ""
    """A shorter form of the verdict, for a display of one line."""

    def __str__(self) -> str:
        return join_sentences(*self.sentences)
