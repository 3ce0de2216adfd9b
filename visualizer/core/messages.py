"""Translatable text: whole sentences with named placeholders, looked up through gettext.

`gettext`, `ngettext` and `pgettext` translate immediately. `Message` and `PluralMessage` defer the lookup until
`str()`, for text that is declared or stored before it is shown. Templates must be string literals, so that
Babel can extract them, and their placeholders have no format specification: see `_format_field`.
"""

from collections.abc import Mapping, Sequence
from gettext import NullTranslations
from numbers import Integral

from visualizer.core.formatting import format_integer, format_number

_translations = NullTranslations()


def set_translations(translations: NullTranslations) -> None:
    """Use `translations` for all text that is formatted from now on, on every thread."""
    global _translations
    _translations = translations


def gettext(template: str, /, **fields: object) -> str:
    """Translate `template`, and substitute `fields` for its placeholders."""
    return _substitute_fields(_translations.gettext(template), fields)


def ngettext(singular: str, plural: str, count: int, /, **fields: object) -> str:
    """Translate the plural form for `count`, which is also the placeholder `{count}`.

    Both forms must have the same meaning, because some languages have only one.
    """
    return _substitute_fields(_translations.ngettext(singular, plural, int(count)), {"count": count, **fields})


def pgettext(context: str, template: str, /, **fields: object) -> str:
    """As `gettext`, for a short `template` whose translation depends on `context`."""
    return _substitute_fields(_translations.pgettext(context, template), fields)


class Message:
    """A deferred `gettext` call. It is a value: it can be compared and pickled."""

    def __init__(self, template: str, /, **fields: object) -> None:
        self.template, self.fields = template, fields

    def __str__(self) -> str:
        return gettext(self.template, **self.fields)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self.template)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"


class PluralMessage(Message):
    """A deferred `ngettext` call."""

    def __init__(self, singular: str, plural: str, count: int, /, **fields: object) -> None:
        super().__init__(singular, **fields)
        self.plural, self.count = plural, count

    def __str__(self) -> str:
        return ngettext(self.template, self.plural, self.count, **self.fields)

    def with_count(self, count: int) -> PluralMessage:
        return type(self)(self.template, self.plural, count, **self.fields)


class Paragraph(Message):
    """A deferred `join_sentences` call."""

    def __init__(self, *sentences: Text) -> None:
        super().__init__("")
        self.sentences = sentences

    def __str__(self) -> str:
        return join_sentences(*self.sentences)


type Text = str | Message
"""Anything that `str()` turns into display text. A `str` is already translated, or is never translated."""


def truncate_list(items: Sequence[Text], total_count: int) -> tuple[Text, ...]:
    """Return `items`, followed by "12 more" if they are only the first of `total_count`."""
    omitted_count = total_count - len(items)
    return (*items, PluralMessage("{count} more", "{count} more", omitted_count))[: len(items) + (omitted_count > 0)]


def format_list(items: Sequence[Text], total: int | None = None) -> str:
    """Return "A, B and C", or "A, B and 12 more" if `items` are only the first of `total`."""
    *first, last = [str(item) for item in truncate_list(items, total or 0)] or [""]
    return gettext("{items} and {last}", items=", ".join(first), last=last) if first else last


def join_sentences(*sentences: Text) -> str:
    """Return one paragraph made of the non-empty `sentences`."""
    return " ".join(filter(None, map(str, sentences)))


def _substitute_fields(template: str, fields: Mapping[str, object]) -> str:
    return template.format_map({name: _format_field(value) for name, value in fields.items()})


def _format_field(value: object) -> str:
    """Group the thousands of an integer, round a float to four digits, and join a list or tuple with "and"."""
    match value:
        case str():
            return value
        case Integral():
            return format_integer(int(value))
        case float():
            return format_number(value)
        case list() | tuple():
            return format_list([_format_field(item) for item in value])
    return str(value)
