"""Two algorithms may declare different parameters with one name, or with the name of a built-in option."""

import json
from dataclasses import dataclass, replace

import pytest

import visualizer
from visualizer.algorithms.common.parameters import SEED
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.cli.main import main
from visualizer.core.feature_space import FeatureSpace
from visualizer.document.placeholder_trace import PlaceholderTrace
from visualizer.document.storage import read_document
from visualizer.model.algorithm import Algorithm, Tab
from visualizer.model.frame import Narration
from visualizer.model.parameters import BooleanParameter, ChoiceParameter, Effect, FloatParameter, IntegerParameter
from visualizer.teaching.lessons.reader import read_lesson


def make_choice(name, *values, **fields):
    options = {value: value for value in values}
    return ChoiceParameter(
        name=name, label=name, help=f"Try {values[0]}.", default=values[0], options=options, **fields
    )


def make_algorithm(name, *parameters):
    @dataclass(frozen=True, eq=False)
    class EchoTrace(PlaceholderTrace):
        algorithm = name

        def get_narration(self, step, view):
            return replace(self.narration, headline=f"style={view.options.get('style')}")

    def compute_trace(points, values, progress):
        return EchoTrace(points, FeatureSpace.from_points(points), values, Narration("", ""))

    tab = Tab(name, name)
    return Algorithm(
        name=name, title=name, tab=tab, dataset="five-points", parameters=parameters, compute=compute_trace
    )


ALPHA = make_algorithm(
    "alpha",
    make_choice("method", "pam", "alternate", "auto"),
    make_choice("style", "thin", "thick", effect=Effect.VIEW),
    FloatParameter(name="noise", label="noise", help="A fraction.", default=0.0, slider_range=(0, 1)),
    IntegerParameter(name="step", label="step", help="A stride.", default=1, minimum=1),
    BooleanParameter(name="labels", label="labels", help="A switch."),
    SEED,
)
BETA = make_algorithm(
    "beta-two",
    make_choice("method", "single", "ward", "auto"),
    make_choice("style", "plain", "dotted", effect=Effect.VIEW),
    make_choice("labels", "none", "all"),
    make_choice("eps", "cut", "whole"),
    SEED,
)
PAIR = "compare --left alpha --right beta-two"


@pytest.fixture(autouse=True)
def registry(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for algorithm in (ALPHA, BETA):
        monkeypatch.setitem(ALGORITHMS, algorithm.name, algorithm)


@pytest.fixture
def run_json(capsys):
    def run_json(line):
        assert main([*line.split(), "--json"]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return run_json


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("alpha --method alternate", {"method": "alternate"}),
        ("--method ward beta-two", {"method": "ward"}),
        ("--method definition", {"method": "definition"}),
        ("--labels alpha", {"labels": True}),
        ("beta-two --labels all", {"labels": "all"}),
        ("alpha --noise 0.25", {"noise": 0.25}),
        ("alpha --generate blobs --noise 0.1", {"noise": 0}),
        ("alpha --generate blobs --noise 0.1 --alpha.noise=0.5", {"noise": 0.5}),
        ("alpha --step 0 --alpha.step 4", {"step": 4}),
        (f"{PAIR} --method ward", {"alpha.method": "pam", "beta-two.method": "ward", "seed": 0}),
        (f"{PAIR} --method auto", {"alpha.method": "auto", "beta-two.method": "auto"}),
        (f"{PAIR} --right.method ward --method auto", {"alpha.method": "auto", "beta-two.method": "ward"}),
        (f"{PAIR} --beta-two.labels all --labels", {"alpha.labels": True, "beta-two.labels": "all"}),
    ],
)
def test_option_reaches_the_algorithm_that_accepts_it(run_json, line, expected):
    assert expected.items() <= run_json(line)["parameters"].items()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("alpha --method ward", "pam"),
        (f"{PAIR} --method queue", "queue"),
        (f"{PAIR} --left.method ward", "ward"),
        ("beta-two --noise 1", "--generate"),
        ("alpha --left.seed 1", "names no run"),
        ("compare --alpha.seed 1", "names no run"),
        ("compare --left compare", "cannot be one side"),
        ("kmeans --right pca", "go with compare"),
    ],
)
def test_value_that_no_run_accepts_is_rejected(capsys, line, expected):
    assert main([*line.split(), "--json"]) == 2
    assert expected in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "included", "excluded"),
    [
        ("alpha", ["--method pam|alternate|auto", "--alpha.noise", "Try pam."], ["ward", "--min-samples"]),
        (PAIR, ["--method pam|alternate|auto", "--beta-two.method single|ward|auto"], ["queue"]),
        ("compare --left alpha", ["Try pam.", "--start"], ["queue"]),
        ("", ["--min-samples", "--alpha.step", "ALGORITHM --help"], ["Try pam."]),
    ],
)
def test_help_describes_the_named_algorithms(capsys, line, included, excluded):
    with pytest.raises(SystemExit):
        main([*line.split(), "--help"])
    output = capsys.readouterr().out
    assert [text for text in included + excluded if text in output] == included


def test_python_keywords_select_sides_and_qualify_parameters():
    result = visualizer.trace(
        [1, 2], left="alpha", right="beta-two", noise=0.5, alpha__step=3, beta_two__seed=7
    ).summary()
    left, right = (result[name]["parameters"] for name in ("alpha", "beta-two"))
    assert (left["noise"], left["step"], left["seed"], right["seed"]) == (0.5, 3, 0, 7)


def test_repeated_algorithm_has_left_and_right_parameters(run_json):
    parameters = run_json("compare --right dbscan --eps 0.3 --right.eps 0.5")["parameters"]
    assert (parameters["left"]["eps"], parameters["right"]["eps"]) == (0.3, 0.5)


@pytest.mark.parametrize(
    ("options", "expected"), [("--style dotted", [None, "dotted"]), ("--style thick", ["thick", None])]
)
def test_saved_document_keeps_the_view_options_of_each_side(run_json, tmp_path, options, expected):
    original = run_json(f"{PAIR} --method ward --noise 0.5 {options} --export saved.steps")
    assert run_json("saved.steps") == original
    frames = visualizer.trace("saved.steps").get_frames(0, read_document(tmp_path / "saved.steps").view)
    assert [frame.narration.headline for frame in frames] == [f"style={value}" for value in expected]


def test_replacing_one_side_keeps_the_other_and_drops_homonyms(run_json):
    run_json("--left alpha --right alpha --left.method alternate --right.method auto --export saved.steps")
    with pytest.warns(visualizer.InputWarning, match="method = alternate"):
        parameters = visualizer.trace("saved.steps", left="beta-two").summary()["parameters"]
    assert (parameters["beta-two.method"], parameters["alpha.method"]) == ("single", "auto")


def test_exercise_gives_no_value_to_a_homonym(run_json):
    assert run_json("--right beta-two --exercise 7")["beta-two"]["parameters"]["eps"] == "cut"


def test_lesson_routes_parameters_to_each_side(tmp_path):
    (tmp_path / "lesson.toml").write_text(
        'title = "T"\n[[page]]\ntitle = "T"\nmode = "compare"\ntext = "{left.noise} {left.step} {right.method}"\n'
        'parameters = { method = "ward", noise = "1,500" }\n'
        'left = { mode = "alpha", step = 2 }\nright = { mode = "beta-two" }\n'
    )
    assert read_lesson(tmp_path / "lesson.toml").pages[0].paragraphs == ("1.5 2 ward",)
