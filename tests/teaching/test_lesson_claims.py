"""What the bundled lessons say is true of the runs that they show."""

import re
import tomllib
from importlib import import_module

import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score

from visualizer.document.modes import apply_parameters
from visualizer.document.timeline import Timeline
from visualizer.teaching.lessons.catalog import list_bundled_lessons
from visualizer.teaching.lessons.placeholders import PLACEHOLDER_PATTERN
from visualizer.teaching.lessons.reader import read_lesson

CLAIMS_PACKAGE = "tests.teaching.lesson_claims"
NAMES_AND_FORMULAS = re.compile(r"\b(PC|P|[Cc]luster |centroid )\d|[nk] − 1|(length|single) 1|e (is|=) 1")

pytest.register_assert_rewrite(CLAIMS_PACKAGE)


class PageRun:
    """A run of a page, and the page's text that no check has verified yet."""

    def __init__(self, document, unchecked):
        self.document, self.unchecked, self.timeline = document, unchecked, Timeline.from_document(document)
        self.points, self.values, self.result = document.points, document.points.values, self.timeline.summary()
        self.labels = self.timeline.traces[0].labels
        self.classes = document.points.classes and document.points.classes.codes

    def __getitem__(self, key):
        return self.result[key]

    def assert_text(self, *phrases):
        for phrase in phrases:
            assert any(phrase in text for text in self.unchecked), phrase
            self.unchecked[:] = [text.replace(phrase, "") for text in self.unchecked]

    def run_variant(self, **settings):
        return PageRun(apply_parameters(self.document, settings), self.unchecked)

    def get_names(self, role):
        return "".join(n for n, own in zip(self.points.names, self["roles"], strict=True) if own == role)

    def get_label(self, name, side=0):
        return self.timeline.traces[side].labels[self.points.find_point(name)]

    def compute_agreement(self, side=0):
        return adjusted_rand_score(self.classes, self.timeline.traces[side].labels)

    def select_class(self, name):
        return self.classes == self.points.classes.names.index(name)

    def get_headline(self, step_offset=0):
        step = min(self.document.position + step_offset, self.timeline.last_step)
        return self.timeline.get_frames(step, self.document.view)[0].narration.headline

    def compute_silhouettes(self):
        return {k: silhouette_score(self.values, self.run_variant(k=k).labels) for k in range(2, 11)}


def collect_texts(page):
    question = page.get("question", {})
    texts = [page["title"], page["text"], question.get("prompt", ""), question.get("hint", "")]
    texts += [text for option in question.get("options", ()) for text in option.values()]
    return [" ".join(text.split()) for text in texts]


@pytest.mark.parametrize("entry", list_bundled_lessons(), ids=lambda entry: entry.name)
def test_every_number_and_claim_holds_in_the_displayed_run(entry):
    claims = import_module(f"{CLAIMS_PACKAGE}.{entry.name.replace('-', '_')}")
    page_texts = [collect_texts(page) for page in tomllib.loads(entry.path.read_text("utf-8"))["page"]]
    pages, answered = {}, {}
    for number, (page, texts) in enumerate(zip(read_lesson(entry.path).pages, page_texts, strict=True), start=1):
        pages[number] = PageRun(page.initial_state.document, texts)
        if page.answered_state:
            answered[number] = PageRun(page.answered_state.document, texts)
    claims.check_claims(pages, answered)
    unchecked = [text for texts in page_texts for text in texts]
    for pattern in (PLACEHOLDER_PATTERN, NAMES_AND_FORMULAS, getattr(claims, "NON_NUMERIC_PATTERN", "")):
        unchecked = [re.sub(pattern, "", text) for text in unchecked]
    assert [text for text in unchecked if re.search(r"[0-9]", text)] == []


def test_lesson_numbers_and_names_are_unique():
    entries = list_bundled_lessons()
    assert len({entry.number for entry in entries}) == len({entry.name for entry in entries}) == len(entries)
