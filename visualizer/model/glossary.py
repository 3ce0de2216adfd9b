"""An entry of the glossary."""

from dataclasses import dataclass

from visualizer.core.messages import Text


@dataclass(frozen=True)
class GlossaryEntry:
    """Algorithms that share a term list the same entry, and the glossary shows it once."""

    term: Text
    definition: Text
    synonyms: Text = ""
    """One comma-separated message, because the number of synonyms depends on the language."""
