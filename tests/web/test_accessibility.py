"""An axe-core audit of exported pages and of the site's index, in both colour schemes."""

from pathlib import Path

import pytest

from visualizer.cli.main import main

AXE_SCRIPT = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
PHONE_VIEWPORT = {"width": 360, "height": 740}
RUN_AUDIT = """async () => {
  const { violations } = await axe.run({ preload: false, rules: { "target-size": { enabled: true } } });
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`));
}"""


def list_violations(page):
    page.evaluate(AXE_SCRIPT.read_text(encoding="utf-8"))  # unlike a script element, this is exempt from the CSP
    return page.evaluate(RUN_AUDIT)


@pytest.fixture(scope="module")
def export_page(qapp, tmp_path_factory):
    def export_page(*arguments):
        path = tmp_path_factory.mktemp("page") / "page.html"
        assert main([*arguments, "--export", str(path)]) == 0
        return path

    return export_page


@pytest.fixture(scope="module")
def run_path(export_page):
    return export_page("--dataset", "eight-points", "--vary", "eps=2,3")


@pytest.fixture(
    params=[{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": PHONE_VIEWPORT}], ids=["light", "dark"]
)
def context_options(request):
    return {**request.param, "reduced_motion": "reduce"}


def test_run_has_no_violation(open_page, run_path, context_options):
    page = open_page(run_path, "#step=3", **context_options)
    page.get_by_text("Step 3 of").first.wait_for(state="attached")
    assert list_violations(page) == []


@pytest.fixture(scope="module")
def practice_path(export_page):
    return export_page("--dataset", "eight-points", "--practice")


def test_open_and_answered_question_have_no_violation(open_page, practice_path, context_options):
    page = open_page(practice_path, **context_options)
    page.locator("#prompt").wait_for()
    assert list_violations(page) == []
    page.locator(".question .button-row button").last.click()  # shows the answer
    page.locator(".explanation:not(:empty)").wait_for()
    assert list_violations(page) == []
