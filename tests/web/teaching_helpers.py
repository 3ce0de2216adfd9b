"""Exports pages with questions, and reads and operates them."""

from visualizer.cli.main import main
from visualizer.document.loading import LoadRequest
from visualizer.document.timeline import Timeline
from visualizer.teaching.grading import OUTCOME_TEXTS, Outcome

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
# Each view renders when the colour scheme changes, which identifies the scene's.
TO_CLIENT_SCRIPT = """coordinates => {
  const { render } = PlotView.prototype;
  let position;
  PlotView.prototype.render = function () {
    if (this.element.matches(".scene")) position = this.toClient(coordinates);
  };
  darkSchemeQuery.dispatchEvent(new Event("change"));
  PlotView.prototype.render = render;
  return position;
}"""


def compute_run(**options):
    document = LoadRequest.from_options(options).load_document().document
    return document, Timeline.from_document(document)


def export_page(path, *arguments):
    assert main([*arguments, "--export", str(path)]) == 0
    return path


def open_ready_page(open_page, path, fragment="", **context_options):
    page = open_page(path, fragment, reduced_motion="reduce", **context_options)
    page.wait_for_selector("body[data-ready]")
    return page


def get_client_position(page, coordinates):
    page.locator(".scene canvas").scroll_into_view_if_needed()
    return page.evaluate(TO_CLIENT_SCRIPT, [float(value) for value in coordinates])


def assert_feedback(page, attempt):
    """The page shows what the window's card shows for `attempt`."""
    reasons = [] if attempt.outcome is Outcome.CORRECT_WITH_HELP else [item.reason for item in attempt.feedback[-1:]]
    expected = "\n\n".join([*reasons, *([attempt.question.solution] if attempt.outcome else [])])
    assert page.inner_text(".verdict") == str(OUTCOME_TEXTS[attempt.outcome])
    assert page.text_content(".explanation").split() == expected.split()
