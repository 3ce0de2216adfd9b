import pytest
from pypdf import PdfReader

from visualizer.algorithms.hierarchical import ALGORITHM
from visualizer.algorithms.hierarchical.questions import ask_cut, ask_merge, ask_update, build_practice
from visualizer.algorithms.hierarchical.worksheet import generate_exercise
from visualizer.cli.main import main
from visualizer.core.point_set import PointSet
from visualizer.model.exercise import DeterministicRandom
from visualizer.model.frame import View

LINE = PointSet.from_rows([0, 2, 5, 9, 30], "ABCDE")


def test_merge_question_recognizes_single_linkage():
    question = ask_merge(ALGORITHM.run(LINE, {"linkage": "complete"}), 2, View())
    assert question.form.texts[question.form.answer[0]] == "C and D"
    assert "single linkage" in question.get_feedback((question.form.texts.index("{A, B} and C"),)).reason


def test_tied_merge_has_no_question():
    assert ask_merge(ALGORITHM.run(PointSet.from_rows([0, 1, 2, 9]), {}), 1, View()) is None


@pytest.mark.parametrize(("response", "expected"), [(5, "single"), (8, "complete"), (6.5, "weighted")])
def test_update_question_recognizes_other_linkages(response, expected):
    question = ask_update(ALGORITHM.run(PointSet.from_rows([0, 1, 3.5, 8.5]), {"linkage": "average"}), 2, View())
    assert question.form.is_correct((7,))
    assert expected in question.get_feedback((response,)).reason


def test_cut_question_recognizes_a_count_of_merges():
    question = ask_cut(ALGORITHM.run(LINE, {"linkage": "single", "k": 3}), 5, View())
    assert "height 3.5" in question.prompt
    assert question.form.answer == (3,)
    assert "merges above" in question.get_feedback((2,)).reason
    assert "single point" in question.get_feedback((1,)).reason


@pytest.mark.parametrize("seed", range(12))
def test_exercise_is_tie_free_depends_on_the_linkage_and_has_practice(seed):
    exercise = generate_exercise(DeterministicRandom(str(seed)))
    points, parameters = PointSet.from_rows(exercise.points), exercise.parameters
    trace = ALGORITHM.run(points, parameters)
    other = ALGORITHM.run(
        points, parameters | {"linkage": "complete" if parameters["linkage"] == "single" else "single"}
    )
    assert not any(merge.tied_pair for merge in trace.result.tree.merges)
    assert trace.summary()["children"] != other.summary()["children"]
    assert len(list(filter(None, build_practice(trace, View())))) >= 4


def test_worksheet_has_its_tasks_and_a_solution(qapp, tmp_path):
    assert main(["hierarchical", "--exercise", "1", "--worksheet", "--export", str(tmp_path / "sheet.pdf")]) == 0
    pages = [page for path in tmp_path.glob("*.pdf") for page in PdfReader(path).pages]
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert [text.count(title) for title in ("The distance matrix", "2. The merges", "The dendrogram")] == [2, 2, 2]
    assert "Step 5" in text
