"""The dialog that lists and searches the terms of all algorithms."""

from html import escape

from PySide6.QtCore import QCollator, QLocale, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QTextBrowser, QWidget

from visualizer.algorithms.common.glossary import GENERAL_TERMS
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.core.messages import gettext, ngettext
from visualizer.gui.appearance import Appearance
from visualizer.gui.widgets.basic import make_button, make_card, make_hbox, make_label, make_vbox, set_accessible_name
from visualizer.model.glossary import GlossaryEntry

DIALOG_SIZE = (640, 680)
SCROLL_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def search_glossary(query: str) -> list[GlossaryEntry]:
    """Return the entries that contain every word of `query`, in alphabetical order within each rank.

    The ranks are: an exact term or synonym, part of one, the exact title of an algorithm, any other match.
    """
    tokens = query.casefold().split()
    phrase = " ".join(tokens)

    def get_rank(entry: GlossaryEntry) -> int | None:
        names = [name.strip() for name in f"{entry.term},{entry.synonyms}".casefold().split(",") if name]
        titles = [title.casefold() for title in _get_algorithm_titles(entry)]
        full_text = " ".join([*names, *titles, str(entry.definition).casefold()])
        if not all(token in full_text for token in tokens):
            return None
        return [phrase in names, any(phrase in name for name in names), phrase in titles, True].index(True)

    entries = set(GENERAL_TERMS).union(*(algorithm.glossary for algorithm in ALGORITHMS.values()))
    ranks = {entry: rank for entry in entries if (rank := get_rank(entry)) is not None}
    collator = QCollator(QLocale(QLocale.Language.English))  # the C locale would sort by code point
    return sorted(ranks, key=lambda entry: (ranks[entry], collator.sortKey(str(entry.term))))


def _get_algorithm_titles(entry: GlossaryEntry) -> list[str]:
    return [str(algorithm.title) for algorithm in ALGORITHMS.values() if entry in algorithm.glossary]


class GlossaryDialog(QDialog):
    def __init__(self, parent: QWidget, appearance: Appearance) -> None:
        super().__init__(parent)
        self.setWindowTitle(gettext("Glossary"))
        self.finished.connect(self.deleteLater)
        prompt = gettext("Search for a term or an algorithm")
        search_field = set_accessible_name(prompt, QLineEdit(placeholderText=prompt, clearButtonEnabled=True))
        search_field.textChanged.connect(self._show_matches)
        self._browser = set_accessible_name(gettext("Definitions"), QTextBrowser())
        self._browser.setStyleSheet("QTextBrowser { background: transparent; border: none; }")
        self._browser.document().setDefaultStyleSheet(
            f"p {{ margin: 2px 0; }} .note {{ color: {appearance.theme.muted_text}; }}"
            f".term {{ margin-top: 14px; font-weight: 600; font-size: {appearance.scale_pixels(15)}px; }}"
        )
        self._count_label = make_label(object_name="muted")
        close_button = make_button(gettext("Close"), self.reject)
        close_button.setAutoDefault(False)  # Enter after a search must not close the dialog
        card, footer = make_card(make_vbox(self._browser, margin=10)), make_hbox(self._count_label, None, close_button)
        self.setLayout(make_vbox(search_field, card, footer, spacing=12, margin=18))
        self.resize(QSize(*map(appearance.scale_pixels, DIALOG_SIZE)).boundedTo(parent.size() - QSize(30, 30)))
        self._show_matches("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Scroll the definitions while the search field has the focus."""
        if event.key() in SCROLL_KEYS:
            self._browser.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _show_matches(self, query: str) -> None:
        entries = search_glossary(query)
        self._browser.setHtml("".join(map(_format_entry, entries)) or escape(gettext("No term matches this search.")))
        self._count_label.setText(ngettext("{count} term", "{count} terms", len(entries)))


def _format_entry(entry: GlossaryEntry) -> str:
    """Return `entry` as HTML paragraphs."""
    paragraphs = [("term", str(entry.term)), ("definition", str(entry.definition))]
    if entry.synonyms:
        paragraphs.append(("note", gettext("Also called: {synonyms}", synonyms=entry.synonyms)))
    if titles := _get_algorithm_titles(entry):
        paragraphs.append(("note", gettext("Used in: {algorithms}", algorithms=" · ".join(titles))))
    return "".join(f'<p class="{name}">{escape(text)}</p>' for name, text in paragraphs)
