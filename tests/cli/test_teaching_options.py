import pytest

import visualizer
from visualizer.cli.main import main
from visualizer.teaching.lessons.catalog import find_lesson_path, list_bundled_lessons


@pytest.fixture
def launch_calls(monkeypatch):
    """The `practice` and lesson title of each call to `launch_window`."""
    calls = []
    for module in ("visualizer", "visualizer.cli.main"):
        monkeypatch.setattr(
            f"{module}.launch_window",
            lambda load_result, present, practice, lesson: calls.append((practice, lesson and lesson.title)),
        )
    return calls


def test_lesson_is_found_by_number_name_title_or_file(launch_calls):
    title, path = "Core, border and noise", find_lesson_path("1")
    for arguments in (["--lesson", "1"], ["--lesson", "core-border-noise"], ["--lesson", title], [str(path)]):
        assert main(arguments) == 0
    visualizer.show(lesson=1)
    visualizer.show(lesson=path)
    visualizer.show(path)
    assert launch_calls == [(False, title)] * 7


def test_practice_can_be_asked_for(launch_calls):
    assert main(["kmeans", "--practice"]) == 0
    visualizer.show([1, 2, 9], practice=True)
    assert launch_calls == [(True, None)] * 2


def test_list_names_every_lesson(capsys):
    main(["--list"])
    output = capsys.readouterr().out
    assert "core-border-noise" in output
    assert [entry.name for entry in list_bundled_lessons() if entry.name not in output] == []


def test_explain_prints_a_lessons_pages_and_answers(capsys):
    assert main(["--lesson", "1", "--explain"]) == 0
    output = capsys.readouterr().out
    assert "Page 3 of 8. Is P core?\nA point is core if" in output
    assert "Answer: P1, P2, P3 and P itself make 4" in output


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("--lesson unknown", "The lessons are core-border-noise, "),
        ("missing.toml", "There is no file missing.toml"),
        ("--lesson 1 --json", "Print it with --explain"),
        ("--lesson 1 --export a.png", "Print it with --explain"),
        ("--lesson 1 --eps 2", "sets its own"),
        ("kmeans a.toml", "sets its own"),
        ("a.csv --lesson 1", "sets its own"),
        ("--lesson 1 --practice", "either the lesson or the practice"),
        ("--practice --explain", "--worksheet"),
    ],
)
def test_options_that_do_not_go_together_are_rejected(capsys, line, expected):
    assert main(line.split()) == 2
    output = capsys.readouterr()
    assert (output.out, expected in output.err) == ("", True)


def test_trace_points_to_show_for_a_lesson():
    with pytest.raises(visualizer.InputError, match=r"visualizer\.show"):
        visualizer.trace(lesson=1)
