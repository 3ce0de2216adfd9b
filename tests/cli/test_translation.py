"""The command line's own text is translated, and its machine-readable output is not."""

import pytest

from tests.pseudo_locale import find_untranslated_tokens, use_pseudo_locale
from visualizer.cli.main import main


@pytest.mark.parametrize(
    ("line", "identifiers"),
    [
        ("--steps 1", set()),
        ("--step 999 --json", set()),
        ("--dataset blobs --exercise 1", set()),
        ("--force", set()),
        ("--lesson 1 --json", set()),
        ("--dataset iris --worksheet --export sheet.pdf", set()),
        ("--theme dark --export table.csv", {"theme", "gif", "pdf", "png", "svg"}),
        ("lesson.toml --explain", {"lesson", "toml", "step"}),
    ],
)
def test_errors_are_translated(capsys, tmp_path, monkeypatch, line, identifiers):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lesson.toml").write_text('title = "T"\n[[page]]\ntitle = "T"\ntext = "T"\nstep = "last"\n')
    with use_pseudo_locale():
        assert main(line.split()) == 2
    assert find_untranslated_tokens(capsys.readouterr().err) == identifiers


def test_json_and_exercise_points_do_not_depend_on_the_language(capsys):
    arguments = ["compare", "--exercise", "7", "--json"]
    assert main(arguments) == 0
    expected = capsys.readouterr().out
    with use_pseudo_locale():
        assert main(arguments) == 0
    assert capsys.readouterr().out == expected


@pytest.mark.parametrize("name", ["script.py", "table.csv"])
def test_exported_data_does_not_depend_on_the_language(tmp_path, name):
    (tmp_path / "points.csv").write_text("x,y\n0,0\n1,1\n5,5\n")
    arguments = [str(tmp_path / "points.csv"), "--right", "dbscan", "--export", str(tmp_path / name)]
    assert main(arguments) == 0
    with use_pseudo_locale():
        assert main(arguments) == 0  # an export that would change the file fails


def test_explanation_of_both_sides_is_translated(capsys):
    with use_pseudo_locale():
        assert main(["--left", "kmeans", "--exercise", "7", "--explain"]) == 0
    assert find_untranslated_tokens(capsys.readouterr().out) == set()
