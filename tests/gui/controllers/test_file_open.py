import threading

import pytest
from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.gui.file_helpers import (
    SAMPLE_CSV,
    SAMPLE_ROWS,
    click_dialog_button,
    draw_points,
    drop_mime_data,
    find_open_dialog,
    get_submenu_actions,
    make_file_mime_data,
    open_file,
    paste_text,
    write_text_file,
)
from visualizer.data.generators import generate_points
from visualizer.gui.preferences import open_settings

UNEQUAL_SCALE_CSV = "age,income\n20,1000\n30,5000\n40,9000\n"


def test_unambiguous_table_opens_without_dialog_and_is_undoable(user, tmp_path):
    drawn = draw_points(user, (2, 2), (7, 7))
    open_file(user, write_text_file(tmp_path, "mes données.csv"))
    assert (user.points.values.tolist(), find_open_dialog(user), user.notification_text) == (SAMPLE_ROWS, None, "")
    assert user.window.windowTitle().startswith("mes données")
    user.press_keys("Ctrl+Z")
    assert user.points.values.tolist() == drawn


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [("essay.txt", "Dear reader\nhello there\n", "essay.txt cannot be used"), ("a.steps", "{}", "is not a")],
)
def test_invalid_input_shows_error_and_keeps_points(user, tmp_path, name, text, cause):
    before = user.points
    open_file(user, write_text_file(tmp_path, name, text))
    assert cause in user.notification_text
    assert user.points is before
    assert not find_open_dialog(user)


def test_paste_accepts_cell_range_list_and_file(user, tmp_path):
    paste_text(user, "1,5\t2\r\n3\t4,25\r\n")
    assert user.points.values.tolist() == [[1.5, 2], [3, 4.25]]
    paste_text(user, "A1=(2, 10), A2=(2, 5)")
    assert (user.points.names, user.points.values.tolist()) == (("A1", "A2"), [[2, 10], [2, 5]])
    QApplication.clipboard().setMimeData(make_file_mime_data(write_text_file(tmp_path, "copied.csv")))
    user.press_keys("Ctrl+V")
    assert user.points.title == "copied"
    QApplication.clipboard().clear()
    user.press_keys("Ctrl+V")
    assert "nothing to paste" in user.notification_text


def test_paste_in_line_edit_does_not_open_points(user):
    before, field = user.points, user.find_widget("eps", QLineEdit)
    field.setFocus()
    field.selectAll()
    paste_text(user, "0.75")
    assert (field.text(), user.points) == ("0.75", before)


def test_drop_is_accepted_on_any_widget(user, tmp_path):
    for name, target in {"canvas": user.canvas, "field": user.find_widget("eps", QLineEdit)}.items():
        drop_mime_data(user, make_file_mime_data(write_text_file(tmp_path, f"{name}.csv")), target)
        assert user.points.title == name
    text = QMimeData()
    text.setText("(1, 2), (3, 5)")
    drop_mime_data(user, text, user.window.top_bar)
    assert user.points.values.tolist() == [[1, 2], [3, 5]]


def test_multiple_files_or_remote_url_show_error(user, tmp_path):
    drop_mime_data(
        user, make_file_mime_data(write_text_file(tmp_path, "a.csv"), write_text_file(tmp_path, "b.csv")), user.canvas
    )
    assert "Only one file" in user.notification_text
    link = QMimeData()
    link.setUrls([QUrl("https://example.invalid/points.csv")])
    drop_mime_data(user, link, user.canvas)
    assert "Download the file" in user.notification_text


def test_recent_file_reopens_and_missing_file_is_removed(user, tmp_path):
    open_settings().setValue("recent_files", ["damaged", "["])
    first, second = write_text_file(tmp_path, "a&b.csv"), write_text_file(tmp_path, "gone.csv")
    open_file(user, first)
    open_file(user, second)
    second.unlink()
    assert list(get_submenu_actions(user, "Open recent")) == ["gone.csv", "a&&b.csv", "Clear this list"]
    get_submenu_actions(user, "Open recent")["gone.csv"].trigger()
    user.wait_until_idle()
    assert "“gone.csv” is no longer in" in user.notification_text
    assert "gone.csv" not in get_submenu_actions(user, "Open recent")
    get_submenu_actions(user, "Open recent")["a&&b.csv"].trigger()
    user.wait_until_idle()
    assert (user.points.title, user.notification_text) == ("a&b", "")


def test_registered_file_type_loads_in_background_and_is_cancellable(user, tmp_path):
    loaded, pause = [], threading.Event()

    def read_file(path, progress):
        while path.stem == "slow":
            progress(0.5)
            pause.wait(0.01)
        return path.read_text()

    user.window.file_menu_controller.open_controller.register_file_type(
        ".note", read_file, lambda path, text: loaded.append(text)
    )
    user.window.file_menu_controller.open_controller.open_file(write_text_file(tmp_path, "slow.note"))
    user.qtbot.waitUntil(lambda: "Reading" in user.notification_text)
    user.press_keys("Right", wait=False)
    user.click_widget("Cancel")
    assert (loaded, user.notification_text, user.session.step) == ([], "", 1)
    open_file(user, write_text_file(tmp_path, "quick.NOTE"))
    assert loaded == [SAMPLE_CSV]


def test_standardization_hint_is_shown_and_removed_with_its_points(user):
    paste_text(user, UNEQUAL_SCALE_CSV)
    assert "“income” is about 400 times that of “age”" in user.notification_text
    assert not user.trace.space.standardized
    user.click_widget("Standardize")
    assert (user.trace.space.standardized, user.notification_text) == (True, "")
    user.press_keys("Ctrl+Z")
    assert "“income”" in user.notification_text
    paste_text(user, SAMPLE_CSV)
    assert user.notification_text == ""


def test_dismissed_standardization_hint_does_not_return(user):
    paste_text(user, UNEQUAL_SCALE_CSV)
    user.click_widget("Dismiss")
    user.press_keys("Ctrl+Z", "Ctrl+Shift+Z")
    assert (user.points.columns, user.notification_text) == (("age", "income"), "")


def test_bundled_dataset_gets_standardization_hint(user):
    user.select_item("Dataset", "Wine")
    assert "standard deviation of" in user.notification_text


def test_constant_columns_are_reported_after_standardizing(start, tmp_path):
    user = start(source=write_text_file(tmp_path, "t.csv", "age,income,legs\n20,1000,2\n30,5000,2\n40,9000,2\n"))
    assert "constant" not in user.notification_text
    user.click_widget("Standardize")
    assert user.notification_text == "Feature “legs” is constant, so it is 0 after standardization."


def test_command_line_import_notes_omit_plain_notes(start, tmp_path):
    assert start(source=write_text_file(tmp_path, "named.csv", "name,x,y\nA,1,2\nB,3,5\n")).notification_text == ""
    user = start(source=write_text_file(tmp_path, "gap.csv", SAMPLE_CSV + "6,NA\n"))
    assert user.notification_text.startswith("1 row was left out. Line 5")
    paste_text(user, SAMPLE_CSV)
    assert user.notification_text == ""


def test_generate_dialog_uses_selected_parameters(user):
    user.press_keys("Ctrl+G")
    before = find_open_dialog(user).canvas.grab().toImage()
    user.select_item("Shape", "Circles")
    assert find_open_dialog(user).canvas.grab().toImage() != before
    user.click_widget("Next seed")
    user.find_widget("Noise", QLineEdit).setFocus()
    user.enter_text("Points", "0")
    assert "whole number from 1" in find_open_dialog(user).banner.notifications["problem"].text
    user.enter_text("Points", "40")
    assert not find_open_dialog(user)
    assert user.points.values.tolist() == generate_points("circles", 40, seed=1).values.tolist()


def test_generate_dialog_commits_pending_edit(user, qtbot):
    user.press_keys("Ctrl+G")
    field = user.find_widget("Noise", QLineEdit)
    field.setFocus()
    field.selectAll()
    qtbot.keyClicks(field, "0,25")
    click_dialog_button(user, "Generate")
    assert user.points.values.tolist() == generate_points("two-moons", 300, 0.25).values.tolist()
