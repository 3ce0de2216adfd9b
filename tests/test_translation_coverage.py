"""Runs `--explain` and the window under a pseudo-locale, and fails on text that did not go through gettext."""

import re
from dataclasses import fields, is_dataclass

import pytest
from PySide6.QtGui import QAction, QKeySequence, QTextDocumentFragment
from PySide6.QtWidgets import QAbstractButton, QComboBox, QDialog, QLabel, QLineEdit, QMenu, QWidget

from tests.gui.conftest import start  # noqa: F401 (a fixture)
from tests.pseudo_locale import find_untranslated_tokens, use_pseudo_locale
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.cli.main import main
from visualizer.document.modes import get_modes
from visualizer.model.parameters import ChoiceParameter

PARAMETERS = [parameter for algorithm in ALGORITHMS.values() for parameter in algorithm.parameters]
LANGUAGE_INDEPENDENT_TOKENS = {
    *(parameter.name for parameter in PARAMETERS),
    *("Ctrl", "Shift", "Alt"),
    *("cos", "sin", "det", "exp", "log", "min", "max"),
}
PROPER_NAMES = re.compile(r"Cluster Steps|scikit-learn|SciPy|k-means\+\+")
IDENTIFIER_FIELDS = {"name", "key", "latex", "active_lines"}
TABLES = {
    "one feature": "x\n1\n2\n4\n10\n11\n25\n",
    "two features": "x,y\n1,1\n1,2\n2,1\n2,2\n7,7\n8,7\n7,8\n4,4\n12,1\n",
    "three features": "x,y,z\n1,1,0\n1,2,1\n2,1,5\n7,7,2\n8,7,3\n7,8,9\n",
    "five features": "a,b,c,d,e\n1,1,0,3,1\n1,2,1,2,0\n2,1,5,3,7\n7,7,2,0,1\n8,7,3,1,4\n7,8,9,0,2\n",
}


@pytest.fixture(autouse=True)
def pseudo_locale():
    with use_pseudo_locale():
        yield


def find_untranslated(texts):
    """Return the texts that have an untranslated word, with those words."""
    tokens = {text: find_untranslated_tokens(PROPER_NAMES.sub("", text)) for text in texts}
    return {
        text: found - LANGUAGE_INDEPENDENT_TOKENS
        for text, found in tokens.items()
        if found - LANGUAGE_INDEPENDENT_TOKENS
    }


def iter_variants(algorithm):
    """Yield the default options, and then each other value of each choice."""
    yield []
    for parameter in algorithm.parameters:
        if isinstance(parameter, ChoiceParameter) and parameter.on_command_line:
            option = f"--{parameter.name.replace('_', '-')}"
            yield from ([option, value] for value in parameter.options if value != parameter.default)


def iter_value_texts(value):
    """Yield the display text inside a frame, or inside any part of one."""
    if type(value) is str:
        yield value
    elif isinstance(value, tuple | list):
        for item in value:
            yield from iter_value_texts(item)
    elif is_dataclass(value):
        for field in fields(value):
            if field.name not in IDENTIFIER_FIELDS:
                yield from iter_value_texts(getattr(value, field.name))


def iter_widget_texts(window):
    for widget in window.findChildren(QWidget):
        yield from (widget.accessibleName(), QTextDocumentFragment.fromHtml(widget.toolTip()).toPlainText())
        match widget:
            case QLabel():
                yield QTextDocumentFragment.fromHtml(widget.text()).toPlainText()
            case QAbstractButton():
                yield widget.text()
            case QComboBox():
                yield from (widget.placeholderText(), *map(widget.itemText, range(widget.count())))
            case QLineEdit():
                yield widget.placeholderText()
            case QMenu() | QDialog():
                yield widget.windowTitle()
    yield from (action.text() for action in window.findChildren(QAction) if action.associatedObjects())


def collect_window_texts(user):
    """Return the text of every widget and of the frames, without the names of the keys."""
    actions = user.window.findChildren(QAction)
    keys = {key.toString(QKeySequence.SequenceFormat.NativeText) for action in actions for key in action.shortcuts()}
    key_pattern = "|".join(map(re.escape, sorted(keys, key=len, reverse=True)))
    frames = [(frame, frame.charts) for frame in user.session.frames]
    widget_texts = (re.sub(rf"(?<![\w+])(?:{key_pattern})(?!\w)", "", text) for text in iter_widget_texts(user.window))
    return {*widget_texts, *iter_value_texts(frames)}


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_explain_prints_only_translated_text(algorithm, table, tmp_path, capsys):
    path = tmp_path / "1.csv"
    path.write_text(TABLES[table])
    for options in iter_variants(ALGORITHMS[algorithm]):
        status = main([algorithm, str(path), "--explain", *options])
        output = capsys.readouterr()
        assert "⟦" in (output.err if status else output.out)
        assert find_untranslated(re.findall(r"(?:⟦[^⟧]*⟧|.)+", output.out)) == {}


@pytest.mark.parametrize("mode", get_modes())
def test_window_shows_only_translated_text(mode, start):  # noqa: F811
    user = start(mode, dataset="eight-points")
    texts = collect_window_texts(user)
    for keys in (["Right", "Right"], ["End"], ["F5"], ["Esc", "Ctrl+R"]):
        user.press_keys(*keys)
        texts |= collect_window_texts(user)
    assert len(texts) > 100
    assert find_untranslated(texts) == {}


@pytest.mark.parametrize("key", ["Ctrl+4", "Ctrl+5"], ids=["picker", "gallery"])
def test_method_dialogs_show_only_translated_text(key, start):  # noqa: F811
    user = start(dataset="two-moons")
    window_texts = collect_window_texts(user)
    user.press_keys(key)
    dialog_texts = collect_window_texts(user) - window_texts
    assert len(dialog_texts) > 5
    assert find_untranslated(dialog_texts) == {}


def test_untranslated_text_is_detected():
    assert find_untranslated(["⟦Visit point ⟧7", "⟦Visit ⟧point 7"]) == {"⟦Visit ⟧point 7": {"point"}}
