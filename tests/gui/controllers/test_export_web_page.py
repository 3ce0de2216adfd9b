import base64
import gzip
import json
import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.controllers.test_export import get_visible_names, open_dialog, save_as
from visualizer.teaching.lessons.reader import read_lesson

LESSON = """
title = "Two pages"
[[page]]
title = "First"
text = "Before."
dataset = "eight-points"
[[page]]
title = "Second"
text = "After."
"""


@pytest.fixture
def user(start):
    return start(dataset="eight-points")


def export_page_data(user, path):
    save_as(user, path)
    user.qtbot.waitUntil(lambda: "Exported" in user.notification_text, timeout=60_000)
    encoded = re.search(r'id="page-data"[^>]*>([^<]*)<', path.read_text(encoding="utf-8"))[1]
    return json.loads(gzip.decompress(base64.b64decode(encoded)))


def replace_values(user, text):
    user.find_widget("Values on the slider").selectAll()
    QTest.keyClicks(user.find_widget("Values on the slider"), text)


def test_suggested_values_can_be_edited_and_reach_the_page(user, tmp_path):
    open_dialog(user, "Web page")
    assert not get_visible_names(user) & {"Values on the slider", "The whole lesson"}
    user.select_item("Vary a parameter", str(user.session.document.runs[0].algorithm.get_parameter("eps").label))
    suggested = [float(text) for text in user.find_widget("Values on the slider").text().split(",")]
    assert user.trace.parameters["eps"] in suggested
    assert 3 <= len(suggested) <= 12

    replace_values(user, "1, -2")
    user.qtbot.waitUntil(lambda: not user.find_widget("Export…").isEnabled())
    assert "eps must be a number above 0" in user.find_widget("Problem").text()
    replace_values(user, "0.5, 1.5")
    user.qtbot.waitUntil(user.find_widget("Export…").isEnabled)
    assert not user.find_widget("Steps").isEnabled()
    data = export_page_data(user, tmp_path / "page.html")
    assert (len(data["runs"]), data["variation"]["values"]) == (2, ["0.5", "1.5"])


def test_practice_excludes_the_other_options_and_reaches_the_page(user, tmp_path):
    open_dialog(user, "Web page")
    QTest.keyClick(user.find_widget("Vary a parameter"), Qt.Key.Key_Down)
    user.click_widget("With practice questions")
    assert not user.find_widget("Vary a parameter").isEnabled()
    data = export_page_data(user, tmp_path / "page.html")
    assert data["practice"]["questions"]
    assert not data.get("variation")


def test_open_lesson_is_exported_with_all_pages(user, tmp_path):
    (path := tmp_path / "two.toml").write_text(LESSON)
    user.window.lesson_launcher.start_lesson(read_lesson(path))
    user.wait_until_idle()
    open_dialog(user, "Web page")
    assert user.find_widget("The whole lesson").isChecked()
    data = export_page_data(user, tmp_path / "lesson.html")
    assert [page["title"] for page in data["lesson"]["pages"]] == ["First", "Second"]
