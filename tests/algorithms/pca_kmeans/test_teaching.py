import pytest
from pypdf import PdfReader

import visualizer
from visualizer.cli.main import main
from visualizer.model.frame import View


@pytest.mark.parametrize("components", [1, 2])
def test_practice_asks_about_both_stages_in_step_order(components):
    run = visualizer.trace(algorithm="pca-kmeans", dataset="eight-points", components=components)
    trace, provider = run.traces[0], run.runs[0].algorithm.questions
    questions = list(filter(None, provider.build_practice(trace, View())))
    assert [question.step for question in questions] == sorted(question.step for question in questions)
    assert questions[0].prompt.startswith("Where is the mean")
    nearest = next(question for question in questions if question.prompt.startswith("To which centroid"))
    assert trace.get_step_name(nearest.step) == "Assign the points"
    assert nearest.scene.axis_titles[0] == "PC1"
    assert provider.kinds["nearest"](trace, nearest.step, View()).prompt == nearest.prompt
    assert provider.kinds["nearest"](trace, 1, View()) is None


def test_worksheet_has_the_tasks_of_both_stages(qapp, tmp_path):
    path = tmp_path / "sheet.pdf"
    assert main(["pca-kmeans", "--exercise", "7", "--components", "1", "--worksheet", "--export", str(path)]) == 0
    text = " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())
    assert text.index("Eigenvalues") < text.index("each point is its scores on PC1.") < text.index("The clusters")
