"""A pseudo-locale that brackets every translated template, so that untranslated text stands out."""

import re
from contextlib import contextmanager
from gettext import NullTranslations

from visualizer.core.messages import set_translations

TRANSLATED = re.compile("⟦[^⟦⟧]*(?:⟧|…$)")
"""Elided text has lost its closing bracket."""
WORD = re.compile(r"(?<![A-Za-z_])[A-Za-z]{2}[A-Za-z_]+")
"""It does not match a symbol with a subscript, such as s_xx."""


class PseudoTranslations(NullTranslations):
    """Brackets the literal parts of a template. The text substituted for a placeholder stays outside."""

    def gettext(self, message):
        return re.sub(r"(\{\w+\})|(?:\{\{|\}\}|[^{}])+", lambda part: part[1] or f"⟦{part[0]}⟧", message)

    def ngettext(self, singular, plural, count):
        return self.gettext(plural)  # one form, as in Korean

    def pgettext(self, context, message):
        return self.gettext(message)


@contextmanager
def use_pseudo_locale():
    set_translations(PseudoTranslations())
    try:
        yield
    finally:
        set_translations(NullTranslations())


def find_untranslated_tokens(text):
    """Return the words of three letters or more that are outside the brackets."""
    return set(WORD.findall(TRANSLATED.sub(" ", text)))
