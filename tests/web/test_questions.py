import json
import math
from dataclasses import replace
from functools import cache

import pytest

from tests.web.teaching_helpers import (
    PHONE,
    assert_feedback,
    compute_run,
    export_page,
    get_client_position,
    open_ready_page,
)
from visualizer.model.answers import AxisForm, ChoiceForm, LocationForm, NumberForm
from visualizer.teaching.grading import Attempt, list_review_topics
from visualizer.teaching.lessons.reader import read_lesson
from visualizer.teaching.practice import build_practice_questions

MARKUP = "</script><img src=x onerror=alert(1)>"
LESSON = f"""
title = {json.dumps(MARKUP)}
[[page]]
title = {json.dumps(MARKUP)}
text = {json.dumps(f"**Bold** {MARKUP}")}
dataset = "ten-points"
step = 2
show = ["flowchart"]
[[page]]
title = "A larger eps"
text = "Predict."
step = "end"
tab = "k-distance"
[page.question]
prompt = "What happens?"
then = {{ parameters = {{ eps = 100 }} }}
options = [{{ text = {json.dumps(MARKUP)}, wrong = "No." }}, {{ text = "They merge", right = "Now {{clusters}}." }}]
[[page]]
title = "The centroid"
text = "Place it."
mode = "kmeans"
step = 2
question = {{ kind = "move" }}
[[page]]
title = "Restarts"
text = "Choose one."
tab = "ten-initializations"
[[flowchart]]
name = "only"
text = {json.dumps(MARKUP)}
row = 1
"""


@pytest.fixture(scope="module")
def export_practice(tmp_path_factory):
    @cache
    def export_practice(algorithm):
        path = tmp_path_factory.mktemp("practice") / "page.html"
        document, timeline = compute_run(algorithm=algorithm, dataset="ten-points")
        export_page(path, algorithm, "--dataset", "ten-points", "--practice")
        return path, build_practice_questions(timeline, document.view)

    return export_practice


@pytest.fixture
def open_question(open_page, export_practice):
    def open_question(algorithm, form_type, accepts=lambda form: True, **context_options):
        """Open the practice of `algorithm` at its first question with such a form."""
        path, questions = export_practice(algorithm)
        page = open_ready_page(open_page, path, **context_options)
        question = next(q for q in questions if isinstance(q.form, form_type) and accepts(q.form))
        for _ in range(2 * questions.index(question)):
            page.keyboard.press("PageDown")
        assert page.text_content("#prompt") == question.prompt
        return page, Attempt.from_question(question)

    return open_question


@pytest.fixture(scope="module")
def lesson_export(tmp_path_factory):
    source = tmp_path_factory.mktemp("lesson") / "lesson.toml"
    source.write_text(LESSON, encoding="utf-8")
    return export_page(source.with_suffix(".html"), str(source)), read_lesson(source)


def grade_guess(attempt, *guess):
    return replace(attempt, guess=guess).grade_guess()


def read_fields(page):
    return [float(field.input_value()) for field in page.locator(".fields input").all()]


def test_choice_has_second_try_and_hides_answer_while_open(open_question):
    page, attempt = open_question("dbscan", ChoiceForm, lambda form: form.keys)
    question, form = attempt.question, attempt.question.form
    wrong = next(index for index in range(len(form.texts)) if index not in form.answer)
    page.keyboard.press(form.keys[wrong])
    assert_feedback(page, attempt := grade_guess(attempt, wrong))
    page.keyboard.press(form.keys[wrong])  # a rejected guess uses no try
    page.keyboard.press("h")
    assert page.inner_text(".hint") == question.hint
    assert question.solution not in page.text_content("main")
    assert not any(page.is_visible(selector) for selector in (".controls", ".pseudocode", ".working"))
    page.locator(".option").nth(form.answer[0]).click()
    assert_feedback(page, grade_guess(attempt, *form.answer))


def test_several_points_are_picked_by_touch(open_question):
    page, attempt = open_question("dbscan", ChoiceForm, lambda form: form.multiple, **PHONE)
    form = attempt.question.form
    page.tap("#submit")
    assert_feedback(page, attempt := grade_guess(attempt))
    for index in form.answer:
        page.touchscreen.tap(*get_client_position(page, form.coordinates[index]))
    page.tap("#submit")
    assert_feedback(page, grade_guess(attempt, *form.answer))
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_one_point_is_picked_on_canvas(open_question):
    page, attempt = open_question("kmeans", ChoiceForm, lambda form: form.coordinates is not None)
    form = attempt.question.form
    for index in (int(form.answer[0] == 0), form.answer[0]):
        page.mouse.click(*get_client_position(page, form.coordinates[index]))
        assert_feedback(page, attempt := grade_guess(attempt, index))


def test_number_accepts_decimal_comma_and_fraction(open_question):
    page, attempt = open_question("pca", NumberForm)
    answer = round(attempt.question.form.answer[0], 1)
    page.keyboard.type("abc\n")
    assert page.is_hidden(".feedback")
    for text, value in ((f"{answer}/100", answer / 100), (f"{answer} %".replace(".", ","), answer)):
        page.fill(".fields input", text)
        page.keyboard.press("Enter")
        assert_feedback(page, attempt := grade_guess(attempt, value))
    assert attempt.outcome


def test_location_is_moved_by_keys_and_dragged(open_question):
    page, attempt = open_question("pca", LocationForm)
    form = attempt.question.form
    page.keyboard.press("Shift+ArrowLeft")
    guess = form.move_response(form.initial_response, -5, 0)
    assert read_fields(page) == list(guess)
    page.keyboard.press("Enter")
    assert_feedback(page, attempt := grade_guess(attempt, *guess))
    page.mouse.move(*get_client_position(page, form.initial_response))
    page.mouse.down()
    page.mouse.move(*get_client_position(page, form.answer))
    page.mouse.up()
    page.click("#submit")
    assert_feedback(page, grade_guess(attempt, *form.answer))


@pytest.mark.parametrize("offset", [0, 45])
def test_axis_is_turned_by_touch(open_question, offset):
    page, attempt = open_question("pca", AxisForm, **PHONE)
    form = attempt.question.form
    for angle in (form.answer[0] + 90, form.answer[0] + offset):
        direction = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        page.touchscreen.tap(*get_client_position(page, [0.7 * form.handle_distance * value for value in direction]))
        guess = read_fields(page)
        assert form.is_near(guess, angle)
        page.tap("#submit")
        assert_feedback(page, attempt := grade_guess(attempt, *guess))


def test_summary_is_copied_and_repeats_missed_questions(open_page, export_practice):
    path, questions = export_practice("dbscan")
    page = open_ready_page(open_page, path, permissions=["clipboard-read", "clipboard-write"])
    for _ in range(2 * len(questions)):
        page.keyboard.press("PageDown")
    page.click("#copy")
    page.get_by_text("The summary was copied.").wait_for()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith(f"You answered 0 of {len(questions)} correctly\n")
    rules = list_review_topics([Attempt.from_question(question).reveal_answer() for question in questions])
    assert page.locator("#summary ul li").all_text_contents() == rules[:5]
    assert rules[0] in copied
    page.click("#retry")
    assert page.text_content("#prompt") == questions[0].prompt


def test_lesson_markup_stays_text(open_page, lesson_export):
    page = open_ready_page(open_page, lesson_export[0])
    assert page.title() == page.inner_text("#page-title") == MARKUP
    assert page.inner_text("#page-body") == f"Bold {MARKUP}"
    assert page.inner_text("#page-body strong") == "Bold"
    assert page.inner_text("#counter").startswith("Step 2 of")
    assert page.is_visible(".flowchart canvas")
    page.keyboard.press("Enter")
    assert page.locator(".option span").first.inner_text() == MARKUP
    assert page.locator("img").count() == 0


def test_lesson_link_opens_page_and_answer_shows_follow_up_run(open_page, lesson_export):
    path, lesson = lesson_export
    page = open_ready_page(open_page, path, "#page=2")
    attempt = Attempt.from_question(lesson.pages[1].question)
    assert "100" not in page.inner_text("h1")
    for index in (0, 1):
        page.locator(".option").nth(index).click()
        assert_feedback(page, attempt := grade_guess(attempt, index))
    assert "100" in page.inner_text("h1")
    page.get_by_role("link", name="The centroid").click()
    assert "#page=3" in page.url
    question = lesson.pages[2].question
    for field, value in zip(page.locator(".fields input").all(), question.form.answer, strict=True):
        field.fill(str(value))
    page.keyboard.press("Enter")
    assert_feedback(page, grade_guess(Attempt.from_question(question), *question.form.answer))
    page.get_by_role("button", name="Step through it yourself").click()
    assert page.inner_text("#counter").startswith("Step 3 of")


def test_lesson_report_button_shows_its_run(open_page, lesson_export):
    page = open_ready_page(open_page, lesson_export[0], "#page=4")
    title, button = page.inner_text("h1"), page.locator(".report button").last
    button.click()
    assert button.get_attribute("aria-pressed") == "true"
    assert page.inner_text("h1") != title
