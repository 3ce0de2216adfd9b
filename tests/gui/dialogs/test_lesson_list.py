"""The lesson list with more lessons than fit in the dialog."""

from dataclasses import replace

from msgspec import structs
from PySide6.QtWidgets import QLabel

from visualizer.gui.dialogs import lesson_list


def test_long_list_groups_by_topic_wraps_and_scrolls_to_first_unread_lesson(qtbot, start, monkeypatch):
    first = lesson_list.list_bundled_lessons()[0]
    entries = [
        replace(first, number=n, name=str(n), outline=structs.replace(first.outline, title=f"L{n}", topic="AB"[n % 2]))
        for n in range(1, 31)
    ]
    monkeypatch.setattr(lesson_list, "list_bundled_lessons", lambda: entries)
    window = start(size=(1024, 640)).window
    dialog = lesson_list.LessonListDialog(window, window.appearance, {entry.name for entry in entries[:-1]})
    dialog.open()
    assert [label.text() for label in dialog.findChildren(QLabel, "heading")] == ["B", "A"]
    tiles = dialog.findChildren(lesson_list.LessonButton)
    assert len(tiles) == len(entries)
    assert min(tile.width() for tile in tiles) > 200
    assert dialog.focusWidget().accessibleName() == "L30"
    qtbot.waitUntil(lambda: dialog.focusWidget().visibleRegion().boundingRect() == dialog.focusWidget().rect())
