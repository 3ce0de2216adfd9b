import sys
from dataclasses import replace

import msgspec
import pytest
from playwright.sync_api import expect

from scripts import build_site
from tests.web.test_accessibility import list_violations
from visualizer.document.modes import find_mode
from visualizer.teaching.lessons.catalog import LessonEntry
from visualizer.teaching.lessons.schema import LessonSpec

LESSON = """
title = "<b>One</b> & only"
topic = "Clusters"
[[page]]
title = "First"
text = "Eight points."
dataset = "eight-points"
"""


def test_index_links_to_working_pages_and_has_no_violation(qapp, open_page, browser_errors, tmp_path):
    (lesson_path := tmp_path / "1-short.toml").write_text(LESSON)
    lesson = LessonEntry(1, "short", lesson_path, msgspec.toml.decode(LESSON, type=LessonSpec))
    build_site.build_site(tmp_path, [replace(find_mode("kmeans"), default_dataset="eight-points")], [lesson])
    for color_scheme in ("dark", "light"):
        page = open_page(tmp_path / "index.html", color_scheme=color_scheme)
        assert list_violations(page) == []
        assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")
    links = page.locator("main a").evaluate_all("links => links.map((link) => link.getAttribute('href'))")
    assert sorted(tmp_path / link for link in links) == sorted(tmp_path.glob("*/*.html"))
    page.get_by_role("link", name=lesson.outline.title).click()
    expect(page.locator("body")).to_contain_text("Page 1 of")
    # Unlike an exported page, the index loads its own images.
    browser_errors[:] = [error for error in browser_errors if not error.startswith(f"request: {tmp_path.as_uri()}/")]


def test_directory_with_files_is_refused(tmp_path, monkeypatch, capsys):
    (tmp_path / "index.html").write_text("mine")
    monkeypatch.setattr(sys, "argv", ["build_site.py", str(tmp_path)])
    with pytest.raises(SystemExit):
        build_site.main()
    assert "new or empty directory" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "mine"
