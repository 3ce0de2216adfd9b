"""Help ▸ Glossary, operated from the keyboard."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QTextBrowser

from tests.pseudo_locale import find_untranslated_tokens, use_pseudo_locale
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.gui.dialogs.glossary import GlossaryDialog, search_glossary
from visualizer.model.glossary import GlossaryEntry


def open_glossary(qtbot, user):
    qtbot.keyClick(user.window, Qt.Key.Key_F1, Qt.KeyboardModifier.ShiftModifier)
    dialog = user.window.findChild(GlossaryDialog)
    qtbot.waitUntil(dialog.isActiveWindow)
    return dialog


def type_query(qtbot, dialog, query):
    """Replace the search text, and return the lines that the dialog then shows."""
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClicks(QApplication.focusWidget(), query)
    return dialog.findChild(QTextBrowser).toPlainText().splitlines()


def test_search_ranks_terms_and_synonyms_before_definitions(qtbot, user):
    dialog = open_glossary(qtbot, user)
    for query, expected in {"inertia": "SSE", "wcss": "SSE", "MINPTS": "min_samples", " k ": "k"}.items():
        assert type_query(qtbot, dialog, query)[0] == expected
    lines = type_query(qtbot, dialog, "sse")
    assert lines[2].startswith("Also called: sum of squared errors, inertia")
    assert lines[3].startswith("Used in: K-means · PCA then K-means")
    assert lines.count("SSE") == 1
    assert "Elbow method" in lines
    assert type_query(qtbot, dialog, "pca")[0] == "Centring"
    assert "Core point" in type_query(qtbot, dialog, "dbscan")
    assert type_query(qtbot, dialog, "<b>(") == ["No term matches this search."]


def test_keys_scroll_from_the_search_field_and_only_escape_closes(qtbot, user):
    dialog = open_glossary(qtbot, user)
    search_field, scroll_bar = QApplication.focusWidget(), dialog.findChild(QTextBrowser).verticalScrollBar()
    offsets = []
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageDown, Qt.Key.Key_PageUp, Qt.Key.Key_Return):
        qtbot.keyClick(search_field, key)
        offsets.append(scroll_bar.value())
    assert 0 == offsets[0] < offsets[1] == offsets[3] < offsets[2]
    assert dialog.isVisible()
    with qtbot.waitSignal(dialog.finished):
        qtbot.keyClick(search_field, Qt.Key.Key_Escape)


def test_new_algorithm_adds_its_terms_as_plain_text(qtbot, user, monkeypatch):
    entry = GlossaryEntry("Threshold", "It holds if a <b and b> c.")
    monkeypatch.setitem(ALGORITHMS, "new", replace(ALGORITHMS["dbscan"], name="new", title="New", glossary=(entry,)))
    lines = type_query(qtbot, open_glossary(qtbot, user), "threshold")
    assert lines[:3] == ["Threshold", "It holds if a <b and b> c.", "Used in: New"]


def test_all_text_is_translated(qtbot, user):
    with use_pseudo_locale():
        text = open_glossary(qtbot, user).findChild(QTextBrowser).toPlainText()
    assert "⟦Core point⟧" in text
    assert find_untranslated_tokens(text) == set()


def test_terms_are_unique_and_sorted_without_regard_to_case():
    terms = [str(entry.term).casefold() for entry in search_glossary("")]
    assert len(set(terms)) == len(terms)
    assert [term[0] for term in terms] == sorted(term[0] for term in terms)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_algorithm_declares_terms(name):
    assert ALGORITHMS[name].glossary
