"""An algorithm is one package and one entry in the registry. `tests/toy_algorithm` gets every feature that way."""

import json

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.gui.conftest import start  # noqa: F401 (a fixture)
from tests.toy_algorithm import ALGORITHM
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.cli.main import main
from visualizer.teaching.grading import Outcome


@pytest.fixture(autouse=True)
def registration(monkeypatch):
    monkeypatch.setitem(ALGORITHMS, ALGORITHM.name, ALGORITHM)


@pytest.fixture
def user(start):  # noqa: F811
    user = start()
    user.click_widget("Split")
    return user


def test_algorithm_gets_a_tab_a_form_and_playback(user):
    user.click_widget("Split the points")
    assert user.headline == "2 points are on the right"
    user.enter_text("Threshold", "1,5")
    assert user.headline == "4 points are on the right"


def test_click_in_the_linked_plot_changes_the_parameter(user):
    user.press_keys("End")
    plot = user.find_widget("Sorted coordinates")
    QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(plot.width() // 3, 1))
    user.wait_until_idle()
    assert user.headline == "0 points are on the right"


def test_sweep_gets_a_tab_with_its_chart(user):
    user.click_widget("Thresholds")
    assert user.find_widget("Points on the right").isVisible()


def test_question_is_asked_and_graded(user):
    user.click_widget("Practice")
    user.enter_text("Count", "2")
    assert user.window.practice_controller.question_controller.attempt.outcome is Outcome.CORRECT


def test_exercise_gets_a_worksheet_with_its_solution(qapp, tmp_path):
    path = tmp_path / "sheet.pdf"
    assert main(["split", "--exercise", "3", "--worksheet", "--export", str(path)]) == 0
    text = " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())
    assert "Split at 4.5." in text
    assert text.count("The split") == 2


def test_algorithm_gets_options_json_saving_and_exports(qapp, capsys, tmp_path):
    for name in ("demo.steps", "step.svg", "labels.csv"):
        assert main(["split", "--threshold", "2.5", "--export", str(tmp_path / name)]) == 0
    svg = (tmp_path / "step.svg").read_text(encoding="utf-8")
    assert "3 points are on the right" in svg
    assert "Sorted coordinates" in svg
    capsys.readouterr()
    assert main([str(tmp_path / "demo.steps"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["labels"] == [0, 0, 1, 1, 1]
