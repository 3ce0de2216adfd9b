import zipfile

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from tests.gui.file_helpers import click_dialog_button, find_open_dialog, open_file, paste_text, write_text_file
from tests.gui.simulated_user import LEFT_BUTTON

BIRDS = "id,kind,bill,wing,mass\n1,a,39,181,3750\n2,a,40,186,NA\n3,b,46,211,4500\n4,b,50,230,5700\n"


@pytest.fixture
def birds_dialog(user, tmp_path):
    open_file(user, write_text_file(tmp_path, "birds.csv", BIRDS))
    return find_open_dialog(user)


def get_item_texts(view):
    return [view.item(index).text() for index in range(view.count())]


def toggle_column(user, title):
    columns = find_open_dialog(user).column_list
    item = columns.findItems(title, Qt.MatchFlag.MatchStartsWith)[0]
    box = columns.visualItemRect(item)
    QTest.mouseClick(columns.viewport(), LEFT_BUTTON, pos=QPoint(box.left() + 10, box.center().y()))
    user.wait_until_idle()


def write_workbook(path, sheets):
    """Write a minimal OpenDocument spreadsheet."""

    def format_cells(row):
        return "".join(
            f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>'
            for cell in row.split(",")
        )

    tables = "".join(
        f'<table:table table:name="{name}">'
        + "".join(f"<table:table-row>{format_cells(row)}</table:table-row>" for row in rows)
        + "</table:table>"
        for name, rows in sheets.items()
    )
    with zipfile.ZipFile(path, "w") as workbook:
        workbook.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        workbook.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        workbook.writestr("content.xml", f"<office:document-content>{tables}</office:document-content>")
    return path


def test_preview_shows_used_columns_and_skipped_rows(user, birds_dialog):
    assert get_item_texts(birds_dialog.column_list) == [
        "id · It identifies the rows.",
        "kind · known classes",
        "bill",
        "wing",
        "mass",
    ]
    assert get_item_texts(birds_dialog.skipped_row_list)[0].startswith("Line 3: “mass”")
    assert birds_dialog.row_table.model().index(1, 4).data() == "NA"
    assert birds_dialog.summary_label.text() == "3 of 4 rows, 3 columns"
    assert not user.find_widget("Standardize the features").isChecked()
    click_dialog_button(user, "Open")
    assert (user.points.columns, user.trace.space.standardized) == (("bill", "wing", "mass"), False)


def test_cancel_keeps_current_points(user, birds_dialog):
    before = user.points
    click_dialog_button(user, "Cancel")
    assert (user.points, find_open_dialog(user)) == (before, None)


def test_unchecking_columns_restores_skipped_rows(user, birds_dialog):
    toggle_column(user, "mass")
    toggle_column(user, "id")
    toggle_column(user, "kind")
    assert birds_dialog.summary_label.text() == "4 rows, 3 columns"
    assert not birds_dialog.skipped_row_list.isVisible()
    click_dialog_button(user, "Open")
    assert user.points.columns == ("id", "bill", "wing")


def test_open_is_disabled_without_checked_columns(user, birds_dialog):
    for title in ("bill", "wing", "mass"):
        toggle_column(user, title)
    assert not user.find_widget("Open").isEnabled()
    toggle_column(user, "wing")
    click_dialog_button(user, "Open")
    assert user.points.columns == ("wing",)


def test_options_can_be_reopened_and_import_is_one_undo_entry(user, birds_dialog):
    before = user.points
    toggle_column(user, "bill")
    user.click_widget("Standardize the features")
    click_dialog_button(user, "Open")
    assert user.window.top_bar.status_label.text() == "3 of 4 rows, 2 features, standardized"
    user.window.action_registry["reread"].trigger()
    user.wait_until_idle()
    assert find_open_dialog(user).summary_label.text() == "3 of 4 rows, 2 columns"
    assert user.find_widget("Standardize the features").isChecked()
    click_dialog_button(user, "Cancel")
    user.press_keys("Ctrl+Z")
    assert user.points is before
    assert not user.window.action_registry["reread"].isEnabled()


def test_options_of_command_line_file_can_be_reopened(start, tmp_path):
    path = write_text_file(tmp_path, "birds.csv", BIRDS)
    user = start(source=path, columns="bill,wing")
    user.window.action_registry["reread"].trigger()
    user.wait_until_idle()
    assert find_open_dialog(user).summary_label.text() == "4 rows, 2 columns"


def test_header_and_decimal_mark_can_be_changed(user):
    paste_text(user, "1,395\t2,500\n3,125\t4,750\n5,125\t7,250\n")
    diagnostic = find_open_dialog(user).banner.notifications["problem"].text
    assert "decimal mark was taken to be" in diagnostic
    assert "--decimal" not in diagnostic
    user.select_item("Decimal mark", "Comma")
    user.select_item("First row", "Column titles")
    click_dialog_button(user, "Open")
    assert user.points.values.tolist() == [[3.125, 4.75], [5.125, 7.25]]


def test_options_that_yield_no_points_can_be_changed(user):
    paste_text(user, "a,b,c\nNA,1,2\nNA,3,4\n1,NA,5\n2,NA,6\n")
    assert "Every row was left out" in find_open_dialog(user).banner.notifications["problem"].text
    assert not user.find_widget("Open").isEnabled()
    toggle_column(user, "a")
    click_dialog_button(user, "Open")
    assert user.points.values.tolist() == [[1, 2], [3, 4]]


def test_another_sheet_can_be_selected(user, tmp_path):
    sheets = {"First": ["x,y", "1,2", "3,5"], "R&amp;D": ["u,v", "7,8", "9,11"]}
    open_file(user, write_workbook(tmp_path / "book.ods", sheets))
    user.select_item("Sheet", "R&D")
    click_dialog_button(user, "Open")
    assert (user.points.columns, user.points.values.tolist()) == (("u", "v"), [[7, 8], [9, 11]])


def test_names_are_shown_as_plain_text(user):
    paste_text(user, "<b>x</b>,a&b,z\n1,2000,3\n2,9000,4\n<i>,1,1\n")
    preview = find_open_dialog(user)
    assert get_item_texts(preview.column_list) == ["<b>x</b>", "a&b", "z"]
    assert "&lt;b&gt;x" in preview.column_list.item(0).toolTip()
    assert "&lt;i&gt;" in preview.row_table.model().index(2, 0).data(Qt.ItemDataRole.ToolTipRole)
    labels = [found for found in preview.findChildren(QLabel) if "<b>x</b>" in found.text()]
    assert {found.textFormat() for found in labels} == {Qt.TextFormat.PlainText}


def test_first_sheet_without_numbers_is_skipped(user, tmp_path):
    sheets = {"Notes": ["Read me", "See the next sheet"], "Data": ["u,v", "7,8", "9,11"]}
    open_file(user, write_workbook(tmp_path / "book.ods", sheets))
    (notification,) = find_open_dialog(user).banner.notifications.values()
    assert notification.text == "The first sheet, “Notes”, gives no points. The sheet “Data” was read."
    user.select_item("Sheet", "Notes")
    (notification,) = find_open_dialog(user).banner.notifications.values()
    assert "no column of numbers" in notification.text
    assert "--" not in notification.text
    user.select_item("Sheet", "Data")
    click_dialog_button(user, "Open")
    assert user.points.values.tolist() == [[7, 8], [9, 11]]


def test_notification_names_menu_action_and_no_cli_option(start, tmp_path):
    user = start(source=write_text_file(tmp_path, "mixed.csv", "x,2\n1,2\n3,5\n4,1\n"))
    assert "--" not in user.notification_text
    assert "Change how the table is read" in user.notification_text


def test_pasted_text_without_numbers_shows_singular_error(user):
    paste_text(user, "Dear reader\nhello there\n")
    assert user.notification_text.startswith("Pasted text cannot be used. It has")
