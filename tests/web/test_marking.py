"""The page's lookup of the precomputed marking agrees with the app's `is_correct` and `get_feedback`."""

import math
from pathlib import Path

import msgspec
import numpy as np
import pytest

from tests.web.teaching_helpers import compute_run
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.export.web.marking import CORRECT, QUADTREE_DEPTH, compute_marking
from visualizer.model.answers import AxisForm, ChoiceForm, LocationForm
from visualizer.model.parameters import parse_number
from visualizer.teaching.practice import build_practice_questions

SCRIPT_PATH = Path(__file__).parents[2] / "assets" / "web" / "marking.js"
LOOKUP_SCRIPT = """(json) => {
  const { question, responses } = JSON.parse(json);
  return responses.map((response) => getVerdict(question, response)).join();
}"""
RESPONSE_COUNT = 120


@pytest.fixture(scope="module")
def script_page(browser):
    with browser.new_context() as context:
        page = context.new_page()
        page.add_script_tag(path=SCRIPT_PATH)
        yield page


def generate_responses(form, random):
    if isinstance(form, ChoiceForm):
        if not form.multiple:
            return [[index] for index in range(len(form.texts))]
        return [np.flatnonzero(row).tolist() for row in random.random((RESPONSE_COUNT, len(form.texts))) < 0.5]
    if isinstance(form, AxisForm):
        return [[angle / 4] for angle in random.integers(-1000, 1000, RESPONSE_COUNT).tolist()]
    answer = np.array(form.answer, float)
    nearby = answer + form.tolerance * random.normal(size=(RESPONSE_COUNT, len(answer))) * 3
    if isinstance(form, LocationForm):
        return nearby.tolist()
    multiples = answer * random.lognormal(size=(RESPONSE_COUNT, 1))
    edges = [answer + form.tolerance, answer - form.tolerance, -answer, answer**2, answer / 100]
    return np.vstack([nearby, multiples, np.arange(-2, 30)[:, None], *edges]).tolist()


@pytest.mark.parametrize("algorithm", [name for name, algorithm in ALGORITHMS.items() if algorithm.questions])
def test_precomputed_marking_agrees_with_app(script_page, algorithm):
    (document, timeline), random = compute_run(algorithm=algorithm), np.random.default_rng(0)
    for question in build_practice_questions(timeline, document.view):
        form, scene = question.form, question.scene or timeline.get_frames(question.step, document.view)[0].scene
        marking, feedback = compute_marking(question, scene.extent)
        responses = [[float(value) for value in form.answer], *generate_responses(form, random)]
        is_multiple = isinstance(form, ChoiceForm) and form.multiple
        data = {"form": {"type": "choice", "isMultiple": is_multiple}, "marking": marking}
        argument = msgspec.json.encode({"question": data, "responses": responses}).decode()
        verdicts = list(map(int, script_page.evaluate(LOOKUP_SCRIPT, argument).split(",")))
        assert verdicts[0] == CORRECT
        for response, verdict in zip(responses[1:], verdicts[1:], strict=True):
            assert (verdict == CORRECT) == form.is_correct(tuple(response)), (question.prompt, response)
            if verdict == CORRECT:
                continue
            candidates = [response]
            if isinstance(form, LocationForm):  # the grid locates a boundary between two reasons within one leaf
                offsets = np.linspace(-1, 1, 5) * marking.cell_size / 2**QUADTREE_DEPTH
                candidates += [(response[0] + x, response[1] + y) for x in offsets for y in offsets]
            is_expected = any(feedback[verdict] == question.get_feedback(tuple(other)) for other in candidates)
            assert is_expected, (question.prompt, response)


def test_typed_numbers_are_parsed_as_in_app(script_page):
    random, tokens = np.random.default_rng(0), [*"0123456789", *",./-−+e ()*√", "sqrt("]
    texts = ["0,5", "1/3", "2√2", "sqrt(10)", "−1.5", "1/0", "", "0x10", "1/2/3", "√(1/2)"]
    texts += ["".join(random.choice(tokens, random.integers(1, 7))) for _ in range(2000)]
    for text, actual in zip(texts, script_page.evaluate("texts => texts.map(parseNumber)", texts), strict=True):
        expected = parse_number(text)
        assert actual == expected if math.isfinite(expected) else not math.isfinite(actual), text
