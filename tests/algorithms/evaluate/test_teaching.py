import pytest

import visualizer
from visualizer.algorithms.evaluate import ALGORITHM
from visualizer.model.frame import View
from visualizer.model.marks import Labels, LineStyle, Segments


@pytest.fixture(scope="module")
def trace():
    return visualizer.trace(algorithm="evaluate").traces[0]


def test_arrows_have_the_lengths_a_and_b(trace):
    scene = trace.get_scene(trace.get_step_of_point(3), View())
    arrows = [mark for mark in scene.foreground if isinstance(mark, Segments) and mark.style is LineStyle.CHAIN]
    assert [abs(complex(*(arrow.ends - arrow.starts)[0])) for arrow in arrows] == pytest.approx([5.128, 2.618], 1e-3)
    assert [mark.texts[0] for mark in scene.foreground if isinstance(mark, Labels)] == ["a = 5.128", "b = 2.618"]


def test_plot_gains_one_bar_for_each_point(trace):
    plots = (trace.get_linked_plot(step, View()).chart for step in range(12))
    assert [len(plot.marks[0].build_marks()[0].lows) for plot in plots] == [0, *range(10), 9]


@pytest.mark.parametrize(
    ("kind", "step", "response", "expected"),
    [
        ("a", 2, 2.56, "counted the point itself"),
        ("nearest", 5, 0, "own cluster"),
        ("silhouette", 5, 0.49, "sign is reversed"),
        ("purity", 14, 0.92, "same weight"),
        ("pairs", 15, 14, "each pair twice"),
        ("rand", 16, 0.58, "Jaccard"),
    ],
)
def test_feedback_recognizes_usual_mistake(trace, kind, step, response, expected):
    question = ALGORITHM.questions.kinds[kind](trace, step, View())
    assert not question.form.is_correct((response,))
    assert expected in question.get_feedback((response,)).reason


def test_practice_asks_each_kind_at_its_own_step(trace):
    assert len({question.step for question in ALGORITHM.questions.build_practice(trace, View())}) == 6


@pytest.mark.parametrize("number", range(12))
def test_exercise_has_one_negative_silhouette_and_imperfect_agreement(number):
    trace = visualizer.trace(algorithm="evaluate", exercise=number).traces[0]
    assert sum(value < 0 for value in trace.summary()["silhouette_values"]) == 1
    assert trace.summary()["purity"] < 1
    tasks = ALGORITHM.exercises.build_worksheet(trace, View()).tasks
    assert [task.title for task in tasks] == ["Distances", "Silhouette", "Against the classes"]
