"""Static checks that every translatable message in the source can be extracted and formatted."""

import ast
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract_from_dir

SOURCE = Path(__file__).parents[1] / "visualizer"
TEMPLATE_ARGUMENTS = {"gettext": [0], "Message": [0], "pgettext": [1], "ngettext": [0, 1], "PluralMessage": [0, 1]}
BABEL_KEYWORDS = {
    "gettext": None,
    "Message": None,
    "pgettext": ((1, "c"), 2),
    "ngettext": (1, 2),
    "PluralMessage": (1, 2),
}


def is_message_call(node):
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) in TEMPLATE_ARGUMENTS


@pytest.fixture(scope="module")
def modules():
    paths = (path for path in SOURCE.rglob("*.py") if path != SOURCE / "core" / "messages.py")
    return {path.relative_to(SOURCE): ast.parse(path.read_bytes()) for path in paths}


@pytest.fixture(scope="module")
def calls(modules):
    return [
        (f"{path}:{node.lineno}", node)
        for path, tree in modules.items()
        for node in ast.walk(tree)
        if is_message_call(node)
    ]


def get_templates(call):
    return [call.args[index] for index in TEMPLATE_ARGUMENTS[call.func.id]]


def iter_import_time_nodes(node):
    yield node
    if not isinstance(node, ast.FunctionDef | ast.Lambda):
        for child in ast.iter_child_nodes(node):
            yield from iter_import_time_nodes(child)


def has_matching_fields(call):
    parts = [part for template in get_templates(call) for part in Formatter().parse(template.value)]
    implicit = {"count"} if len(get_templates(call)) == 2 else set()
    placeholders = {name for _, name, _, _ in parts if name is not None} | implicit
    fields = {keyword.arg for keyword in call.keywords} | implicit
    has_format = any(specification or conversion for _, _, specification, conversion in parts)
    return not has_format and all(map(str.isidentifier, placeholders)) and (None in fields or placeholders == fields)


def test_templates_are_literals_that_babel_extracts(calls):
    assert [where for where, call in calls if not all(isinstance(t, ast.Constant) for t in get_templates(call))] == []
    extracted = {
        message if isinstance(message, str) else message[0]
        for _, _, message, _, _ in extract_from_dir(SOURCE, keywords=BABEL_KEYWORDS)
    }
    assert [where for where, call in calls if get_templates(call)[0].value not in extracted] == []


def test_placeholders_match_fields_and_have_no_format_specification(calls):
    assert [where for where, call in calls if not has_matching_fields(call)] == []


def test_nothing_is_translated_at_import_time(modules):
    assert [
        f"{path}:{node.lineno}"
        for path, tree in modules.items()
        for node in iter_import_time_nodes(tree)
        if is_message_call(node) and node.func.id.endswith("gettext")
    ] == []
