"""Practice, answered through the window with real clicks and keys."""

import math

import numpy as np
import pytest

from visualizer.model.answers import AxisForm, ChoiceForm, LocationForm, NumberForm
from visualizer.model.marks import Labels, VoronoiRegions
from visualizer.model.parameters import ParameterChange
from visualizer.teaching.grading import Outcome
from visualizer.teaching.practice import build_multiple_choice_question, build_step_question

RUNS = {
    "dbscan": ("ten-points", {"Which points", "How many", "Is point", "What happens", "Which point"}),
    "kmeans": ("eight-points", {"To which", "Where is", "Has K-means"}),
    "pca": ("correlated-cloud", {"Where is", "What is", "Rotate the", "Now rotate", "How much"}),
}


@pytest.fixture
def start_practice(start):
    def open_practice(algorithm="dbscan", **options):
        user = start(algorithm, **{"dataset": RUNS[algorithm][0], "size": (1024, 640), **options})
        user.click_widget("Practice")
        return user

    return open_practice


def get_attempt(user):
    return user.window.practice_controller.question_controller.attempt


def make_wrong_guess(form):
    if isinstance(form, ChoiceForm):
        return next((index,) for index in range(len(form.texts)) if not form.is_correct((index,)))
    if isinstance(form, LocationForm):
        return tuple(np.add(form.answer, 1.5 * form.tolerance))
    return (form.answer[0] - 30 if isinstance(form, AxisForm) else form.answer[0] + 3,)


def answer_by_mouse(user, guess):
    form = get_attempt(user).question.form
    if isinstance(form, NumberForm):
        user.enter_text(form.field_labels[0], str(round(guess[0])))
        return
    if isinstance(form, LocationForm):
        user.drag_through(get_attempt(user).guess, guess)
    elif isinstance(form, AxisForm):
        ends = np.radians([get_attempt(user).guess[0], guess[0]])
        user.drag_through(*0.5 * form.handle_distance * np.column_stack([np.cos(ends), np.sin(ends)]))
    elif form.coordinates is None:
        user.click_widget(form.texts[guess[0]])
    else:
        user.click_at(*form.coordinates[list(set(guess) ^ set(get_attempt(user).guess) if form.multiple else guess)])
    if not isinstance(form, ChoiceForm) or form.multiple:
        user.click_widget("Check")


def answer_by_keys(user, guess):
    form = get_attempt(user).question.form
    if isinstance(form, NumberForm):
        user.press_keys("Ctrl+A", *str(round(guess[0])), wait=False)
    elif isinstance(form, LocationForm):
        for axis, keys in enumerate([("Left", "Right"), ("Down", "Up")]):
            press_count = round((guess[axis] - get_attempt(user).guess[axis]) / (form.tolerance / 2))
            user.press_keys(*[keys[press_count > 0]] * abs(press_count), wait=False)
    elif isinstance(form, AxisForm):
        tens, rest = divmod(round(guess[0] - get_attempt(user).guess[0]) % 180, 10)
        user.press_keys(*["Shift+Up"] * tens, *["Up"] * (rest // 2), wait=False)
    elif form.keys:
        user.press_keys(form.keys[guess[0]])
        return
    else:
        for index in set(guess) ^ set(get_attempt(user).guess) if form.multiple else guess:
            for _ in form.texts:
                if not user.find_widget(form.texts[index]).hasFocus():
                    user.press_keys("Right", wait=False)
            user.press_keys(*["Space"] * form.multiple, wait=False)
    user.press_keys("Return")


@pytest.mark.parametrize("answer", [answer_by_mouse, answer_by_keys])
@pytest.mark.parametrize("algorithm", RUNS)
def test_every_question_type_explains_a_wrong_answer_and_accepts_the_correct_one(start_practice, algorithm, answer):
    user, prompt_prefixes, question_count = start_practice(algorithm), set(), 0
    card = user.window.practice_controller.question_controller.card
    while get_attempt(user):
        question = get_attempt(user).question
        prompt_prefixes.add(" ".join(question.prompt.split()[:2]))
        answer(user, make_wrong_guess(question.form))
        assert card.outcome_label.isVisible(), question.prompt
        assert card.outcome_label.text().startswith("Not correct")
        assert card.explanation_label.text().endswith((".", "?"))
        assert user.session.step == question.step - 1
        answer(user, question.form.answer)
        assert get_attempt(user).outcome is Outcome.CORRECT_WITH_HELP, question.prompt
        assert user.session.step == question.step or "One more question" in user.headline
        question_count += 1
        user.press_keys("Return")
    assert prompt_prefixes == RUNS[algorithm][1]
    assert (
        user.window.practice_controller.summary.headline_label.text()
        == f"You answered {question_count} of {question_count} correctly"
    )


def test_summary_lists_the_topics_to_review_and_retries_their_questions(start_practice):
    user = start_practice("pca")
    practice = user.window.practice_controller
    answer_by_mouse(user, get_attempt(user).question.form.answer)
    assert get_attempt(user).outcome is Outcome.CORRECT
    user.click_widget("Next question")
    user.press_keys("2", "3")
    assert get_attempt(user).outcome is Outcome.INCORRECT
    assert practice.score_bar.score_label.text() == "1 of 2 correct"
    user.click_widget("End the practice")
    assert practice.summary.rules_label.text().startswith("The covariance")
    user.press_keys("Return")
    assert get_attempt(user).question.prompt.startswith("What is the sign")
    user.press_keys("1", "Return", "Return")
    assert not practice.panel.isVisible()
    assert user.session.step == 0


def test_a_hint_draws_the_circle_and_counts_as_help(start_practice):
    user = start_practice()
    before = user.capture_canvas()
    user.press_keys("H")
    assert user.capture_canvas() != before
    answer_by_mouse(user, get_attempt(user).question.form.answer)
    assert get_attempt(user).outcome is Outcome.CORRECT_WITH_HELP


def test_open_question_disables_stepping_editing_and_export(start_practice):
    user = start_practice()
    window, points, image = user.window, user.points, user.capture_canvas()
    user.press_keys("End", "T", "W", "F", "Ctrl+E", "Ctrl+Shift+C", "]")
    user.click_at(points.values.mean(axis=0) + 1.5)
    assert (user.session.step, user.points, user.notification_text) == (0, points, "")
    assert user.capture_canvas() == image
    assert not window.canvas_area.playback_bar.isVisible()
    assert not window.side_panel.isVisible()
    assert not user.find_widget("Export").isEnabled()
    user.press_keys("Ctrl+R", "Right")
    assert user.session.step == 1
    assert window.side_panel.inspector.isVisible()
    assert not user.session.lock_reason


def test_regions_never_show_the_next_assignment(start_practice):
    user = start_practice("kmeans")
    while get_attempt(user):
        moving = isinstance(get_attempt(user).question.form, LocationForm)
        user.press_keys(*["PgDown"] * moving)
        if not moving or user.session.step == get_attempt(user).question.step:
            assert not any(isinstance(mark, VoronoiRegions) for mark in user.session.frames[0].scene.background)
        user.press_keys(*["PgDown"] * (2 - moving))


def test_explained_variance_is_hidden_until_its_question(start_practice):
    user = start_practice("pca", motion=True)
    shown = []
    user.session.frames_changed.connect(lambda: shown.append(user.session.frames[0]))
    user.window.playback.set_speed(math.inf)
    while not isinstance(get_attempt(user).question.form, NumberForm):
        user.press_keys("PgDown")
    for frame in shown:
        labels = [text for mark in frame.scene.foreground if isinstance(mark, Labels) for text in mark.texts]
        assert "%" not in " ".join([frame.narration.headline, frame.narration.body, *labels])


@pytest.mark.parametrize(
    "leave",
    [
        lambda user: user.press_keys("Ctrl+2"),
        lambda user: user.select_item("Dataset", "Two moons"),
        lambda user: user.session.apply_change(ParameterChange({"eps": 2.5})),
    ],
)
def test_another_run_ends_the_practice(start_practice, leave):
    user = start_practice()
    leave(user)
    user.wait_until_idle()
    assert not user.window.practice_controller.panel.isVisible()
    assert user.window.canvas_area.playback_bar.isVisible()
    assert user.window.tool_manager.gesture_override is None
    assert "Your turn" not in user.headline


@pytest.mark.parametrize(
    ("options", "expected_text"),
    [
        ({"algorithm": "compare"}, "one algorithm at a time"),
        ({"algorithm": "sparse"}, "has no practice questions"),
        ({"method": "definition"}, "Point by point"),
    ],
)
def test_run_without_questions_reports_the_remedy(start, options, expected_text):
    user = start(**options)
    user.click_widget("Practice")
    assert expected_text in user.notification_text
    assert not user.window.action_registry["practice"].isChecked()


def test_start_waits_for_the_run(start):
    user = start(generate="blobs", points=60_000)
    user.session.apply_change(ParameterChange({"min_samples": 7}))
    user.window.practice_controller.start_practice()
    assert get_attempt(user) is None
    user.wait_until_idle()
    assert "Your turn" in user.headline


def test_practice_continues_while_presenting(start_practice):
    user = start_practice()
    user.press_keys("F5")
    user.focus_window()
    user.press_keys("PgDown")
    assert user.session.step == 1
    assert user.window.practice_controller.panel.isVisible()
    user.press_keys("Esc")
    user.focus_window()
    assert not user.window.side_panel.isVisible()


def test_a_lesson_can_ask_one_question_through_the_same_card(user):
    controller, attempts = user.window.create_question_controller(), []
    controller.question_answered.connect(attempts.append)
    user.window.content.panel_layout.addWidget(controller.card)
    controller.ask_question(build_step_question(user.session.timeline, user.session.view, "role", 2))
    user.press_keys("3")
    assert user.session.step == 2
    controller.ask_question(
        build_multiple_choice_question("Is eps a cluster's width?", ["Yes", "No"], 1, reasons=["Chains go further."])
    )
    assert user.window.canvas_area.playback_bar.isVisible()
    user.click_widget("Yes")
    assert controller.card.explanation_label.text() == "Chains go further."
    user.click_widget("No")
    assert [a.outcome for a in attempts] == [Outcome.CORRECT, Outcome.CORRECT_WITH_HELP]
