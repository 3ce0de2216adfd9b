"""What is asked, how it is marked, and why an answer is wrong."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from visualizer.algorithms.kmeans.schedule import count_updates
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.core.errors import InputError
from visualizer.core.point_set import PointSet
from visualizer.document.document import Document
from visualizer.document.run_config import RunConfig
from visualizer.document.timeline import Timeline
from visualizer.model.answers import AxisForm, ChoiceForm, DraggableForm
from visualizer.model.frame import View
from visualizer.teaching.grading import Attempt, Outcome, count_correct, list_review_topics
from visualizer.teaching.practice import build_multiple_choice_question, build_practice_questions, build_step_question


def compute_timeline(name, rows, **settings):
    return Timeline.try_compute(
        Document(PointSet.from_rows(rows), (RunConfig(ALGORITHMS[name], settings),)), lambda _: None
    )


def build_question(timeline, kind, step):
    return build_step_question(timeline, View(), kind, step)


def build_all_questions(timeline):
    for kind in timeline.runs[0].algorithm.questions.kinds:
        for step in range(1, timeline.last_step + 1):
            try:
                yield kind, build_question(timeline, kind, step)
            except InputError:
                continue


def generate_grid_points(min_count=1, max_count=4):
    rows = lambda width: st.lists(st.tuples(*[st.integers(-5, 5)] * width), min_size=3, max_size=14)  # noqa: E731
    return st.integers(min_count, max_count).flatmap(rows).map(np.array)


def find_option(question, start):
    return tuple(i for i, text in enumerate(question.form.texts) if text.startswith(start))


@given(generate_grid_points(), st.integers(1, 4), st.integers(1, 5))
def test_dbscan_answers_from_integer_arithmetic_are_correct(rows, eps, min_samples):
    timeline = compute_timeline("dbscan", rows / 10, eps=eps / 10, min_samples=min_samples)
    near = ((rows[:, None] - rows) ** 2).sum(axis=2) <= eps**2
    order, core = timeline.summary()["visit_order"], near.sum(axis=1) >= min_samples
    for kind, question in build_all_questions(timeline):
        point, earlier = order[question.step - 1], order[: question.step - 1]
        if kind in ("neighbors", "next"):
            numbers = [int(text.split()[1]) - 1 for text in question.form.texts]
            expected = np.flatnonzero(near[point]) if kind == "neighbors" else [point]
            guess = tuple(map(numbers.index, expected))
        elif kind == "count":
            guess = (near[point].sum(),)
        elif kind == "role":
            reached = (near[point] & core)[earlier].any()
            guess = find_option(question, "Core" if core[point] else "Border" if reached else "Noise")
        else:
            guess = find_option(question, "It becomes border")
        assert question.form.is_correct(guess), question.prompt


@given(generate_grid_points(), st.integers(1, 3), st.sampled_from(["euclidean", "manhattan"]))
def test_kmeans_answers_found_by_brute_force_are_marked_right(rows, k, metric):
    timeline = compute_timeline("kmeans", rows, k=k, start="random", metric=metric)
    trace = timeline.longest_trace

    def find_nearest(step):
        table = np.linalg.norm(
            rows[:, None] - trace.result.centroid_history[count_updates(trace.schedule.locate_step(step))],
            2 if metric == "euclidean" else 1,
            2,
        )
        return table.round(9).argmin(axis=1)

    for kind, question in build_all_questions(timeline):
        labels, tokens = find_nearest(question.step - 1), question.prompt.rstrip("?").split()
        if kind == "nearest":
            guess = find_option(question, f"Centroid {labels[int(tokens[-2]) - 1] + 1}")
        elif kind == "move":
            guess = tuple(rows[labels == int(tokens[3]) - 1].mean(axis=0)[:2])
        else:
            guess = find_option(question, "Yes" if (labels == find_nearest(question.step - 2)).all() else "No")
        assert question.form.is_correct(guess), question.prompt


@given(generate_grid_points())
def test_pca_answers_found_with_numpy_are_marked_right(rows):
    timeline, covariance = compute_timeline("pca", rows), np.atleast_2d(np.cov(rows.T))
    values, vectors = np.linalg.eigh(covariance)
    for kind, question in build_all_questions(timeline):
        if kind == "mean":
            guess = tuple(rows.mean(axis=0)[:2])
        elif kind == "covariance":
            guess = find_option(
                question, ["It is zero", "Positive", "Negative"][int(np.sign(covariance[0, 1].round(9)))]
            )
        elif kind == "share":
            guess = (round(100 * values[-1 if "PC1" in question.prompt else -2 :].sum() / values.sum()),)
        else:
            x, y = vectors[:, 1 if kind == "pc1" else 0]
            guess = (math.degrees(math.atan2(y, x)),)
        assert question.form.is_correct(guess), question.prompt


@given(generate_grid_points(), st.sampled_from(["dbscan", "kmeans", "pca"]), st.sampled_from([1e-80, 1, 1e80]))
def test_every_wrong_option_has_a_reason_and_the_keys_can_reach_every_answer(rows, name, unit):
    for _, question in build_all_questions(compute_timeline(name, rows * unit)):
        form = question.form
        assert form.is_correct(form.answer)
        if isinstance(form, ChoiceForm):
            wrong = [(index,) for index in range(len(form.texts)) if not form.is_correct((index,))]
            assert all(question.get_feedback(guess).reason.endswith(".") for guess in wrong)
        elif isinstance(form, DraggableForm):
            guess = form.initial_response
            for _ in range(200):
                way = [0, 1] if isinstance(form, AxisForm) else [*np.sign(np.subtract(form.answer, guess)), 0][:2]
                guess = guess if form.is_correct(guess) else form.move_response(guess, *way)
            assert form.is_correct(guess)


@pytest.mark.parametrize(
    ("kind", "step", "guess", "tokens"),
    [
        ("count", 1, (3,), "Did you count the point itself"),
        ("count", 1, (2,), "not < eps"),
        ("neighbors", 1, (2,), "exactly eps away"),
        ("role", 1, (2,), "Count the point itself"),
        ("role", 2, (2,), "A non-core point is not always noise"),
    ],
)
def test_common_dbscan_errors_get_specific_feedback(kind, step, guess, tokens):
    timeline = compute_timeline("dbscan", [[0.5, 0], [0.8, 0], [0.5, 0.1], [0.2, 0], [2, 2]], eps=0.3, min_samples=4)
    assert tokens in build_question(timeline, kind, step).get_feedback(guess).reason


def test_regression_line_is_not_taken_for_pc1():
    rows = np.random.default_rng(0).multivariate_normal([0, 0], [[4, 2.5], [2.5, 4]], 200)
    question = build_question(compute_timeline("pca", rows), "pc1", 22)
    regression = (math.degrees(math.atan(np.polyfit(*rows.T, 1)[0])),)
    assert not question.form.is_correct(regression)
    assert "regression line" in question.get_feedback(regression).reason


def test_ratio_of_standard_deviations_gets_specific_feedback():
    timeline = compute_timeline("pca", [[-3, 0], [3, 0], [0, 1], [0, -1]])
    question = build_question(timeline, "share", timeline.last_step)
    assert question.form.is_correct((90,))
    assert "standard deviations" in question.get_feedback((75,)).reason
    assert "not explained" in question.get_feedback((10,)).reason


def test_tie_is_asked_about_and_explained():
    question = build_question(compute_timeline("kmeans", [[0, 0], [1, 0], [2, 0]], start="0,0;2,0"), "nearest", 2)
    assert "point 2" in question.prompt
    assert "lower number" in question.get_feedback(find_option(question, "Centroid 2")).reason


@pytest.mark.parametrize("name", ["dbscan", "kmeans", "pca"])
def test_large_point_set_gets_few_questions_and_options(name):
    rows = np.random.default_rng(1).normal(size=(20_000, 2)) * [3, 1]
    questions = build_practice_questions(
        compute_timeline(name, rows, **({"eps": 0.5} if name == "dbscan" else {})), View()
    )
    assert 4 <= len(questions) <= 12
    assert all(len(q.form.texts) <= 10 for q in questions if isinstance(q.form, ChoiceForm))


def test_points_that_overlap_are_never_to_be_clicked():
    with pytest.raises(InputError, match="does not suit step 1"):
        build_question(compute_timeline("dbscan", [[0, 0], [0.5, 0], [0.5, 0.001]], eps=1), "neighbors", 1)


def test_with_more_columns_every_distance_is_given():
    question = build_question(compute_timeline("dbscan", [[0, 0, 0], [0, 0, 3], [1, 0, 0]], eps=1.5), "neighbors", 1)
    assert question.form.texts[1:] == ("Point 2\n3 away", "Point 3\n1 away")


def test_unknown_kind_is_rejected_with_the_known_ones():
    with pytest.raises(InputError, match="nearest, move and converged"):
        build_question(compute_timeline("kmeans", [[0, 0], [1, 0], [2, 0]]), "role", 2)


def test_score_and_the_review_follow_the_attempts():
    count = build_question(compute_timeline("dbscan", [[0, 0], [0.5, 0], [3, 3]], eps=1), "count", 1)
    first_try = Attempt(count, (1,)).grade_guess()
    assert first_try.outcome is None
    second_try = Attempt(count, (2,), feedback=first_try.feedback).grade_guess()
    right = Attempt(build_multiple_choice_question("Which?", ["This", "That"], 1), (1,)).grade_guess()
    failed = first_try.grade_guess()
    assert [a.outcome for a in (right, second_try, failed)] == [
        Outcome.CORRECT,
        Outcome.CORRECT_WITH_HELP,
        Outcome.INCORRECT,
    ]
    assert count_correct([right, second_try, failed]) == 2
    assert ["itself" in rule for rule in list_review_topics([right, second_try, failed])] == [True]
