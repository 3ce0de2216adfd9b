"""The import dialog's encoding list, and its actions for tables that fail to import."""

import numpy as np
import pytest
from scipy.io import savemat

from tests.gui.file_helpers import (
    SAMPLE_ROWS,
    click_dialog_button,
    drop_mime_data,
    find_open_dialog,
    make_file_mime_data,
    open_file,
    paste_text,
    submit_file_dialog,
    write_text_file,
)

AMBIGUOUS = "x;y\n5.125;3.512\n4.931;3.004\n6.337;2.718\n"
DISTANCES = ",A,B,C,D\nA,0,2,6,9\nB,2,0,5,8\nC,6,5,0,4\nD,9,8,4,0\n"


@pytest.fixture(params=["open", "drop", "paste"])
def import_table(request, user, tmp_path):
    def import_table(text):
        match request.param:
            case "open":
                open_file(user, write_text_file(tmp_path, "table.csv", text))
            case "drop":
                drop_mime_data(user, make_file_mime_data(write_text_file(tmp_path, "table.csv", text)), user.canvas)
            case "paste":
                paste_text(user, text)

    return import_table


def get_dialog_notification_text(user):
    return " ".join(notification.text for notification in find_open_dialog(user).banner.notifications.values())


def reopen_preview(user):
    user.window.action_registry["reread"].trigger()
    user.wait_until_idle()


@pytest.mark.parametrize(
    ("button", "expected_row"), [("Point, as in 1.5", [5.125, 3.512]), ("Comma, as in 1,5", [5125, 3512])]
)
def test_ambiguous_table_asks_for_the_decimal_mark(user, import_table, button, expected_row):
    import_table(AMBIGUOUS)
    assert "Choose the decimal mark." in get_dialog_notification_text(user)
    assert "--" not in get_dialog_notification_text(user)
    assert (user.find_widget("Decimal mark").currentIndex(), user.find_widget("Open").isEnabled()) == (-1, False)
    user.click_widget(button)
    assert user.find_widget("Decimal mark").currentText() == button
    click_dialog_button(user, "Open")
    assert user.points.values[0].tolist() == expected_row


def test_decimal_mark_list_also_resolves_the_ambiguity(user):
    paste_text(user, AMBIGUOUS)
    user.select_item("Decimal mark", "Point")
    click_dialog_button(user, "Open")
    assert user.points.values[0].tolist() == [5.125, 3.512]


def test_asymmetric_matrix_can_be_read_as_points(user, import_table):
    import_table(DISTANCES.replace("9,8,4", "9,8,7"))
    assert "“C” to “D” is 4" in get_dialog_notification_text(user)
    assert "--" not in get_dialog_notification_text(user)
    assert not user.find_widget("Open").isEnabled()
    user.click_widget("Read as points")
    click_dialog_button(user, "Open")
    assert user.points.values[0].tolist() == [0, 2, 6, 9]
    reopen_preview(user)
    assert user.find_widget("Open").isEnabled()


def test_ambiguous_table_opens_once_its_kind_is_chosen(user):
    paste_text(user, "1,0.9,0.2\n0.9,1,0.4\n0.2,0.4,1\n")
    assert not user.find_widget("Open").isEnabled()
    user.select_item("The table holds", "Similarities")
    click_dialog_button(user, "Open")
    assert user.points.distance_matrix[0].tolist() == [0, 0.1, 0.8]
    reopen_preview(user)
    user.select_item("The table holds", "Points")
    click_dialog_button(user, "Open")
    assert user.points.values[0].tolist() == [1, 0.9, 0.2]


def test_detected_encoding_is_shown_and_can_be_overridden(user, tmp_path):
    path = tmp_path / "rivers.csv"
    path.write_bytes("Mètres,Débit\n1,2\n3,5\n4,9\n".encode("cp1252"))
    open_file(user, path)
    reopen_preview(user)
    assert user.find_widget("Encoding").currentText() == "Windows-1252 (detected)"
    assert get_dialog_notification_text(user) == ""
    user.select_item("Encoding", "Windows-1250")
    click_dialog_button(user, "Open")
    assert user.points.columns == ("Mčtres", "Débit")
    reopen_preview(user)
    assert user.find_widget("Encoding").currentText().startswith("Windows-1250")
    user.select_item("Encoding", "Automatic")
    click_dialog_button(user, "Open")
    assert user.points.columns == ("Mètres", "Débit")


def test_every_listed_encoding_gives_points_or_an_error_that_can_be_corrected(user, tmp_path):
    path = tmp_path / "rivers.csv"
    path.write_bytes("Mètres,Débit\n1,2\n3,5\n4,9\n".encode("cp1252"))
    open_file(user, path)
    reopen_preview(user)
    encodings = user.find_widget("Encoding")
    for index in reversed(range(encodings.count())):
        user.select_item("Encoding", encodings.itemText(index))
        assert (encodings.currentIndex(), encodings.isVisible()) == (index, True)
        assert user.find_widget("Open").isEnabled() or get_dialog_notification_text(user)
        assert "--" not in get_dialog_notification_text(user)
    assert user.find_widget("Open").isEnabled()


def test_unlisted_encoding_from_the_command_line_is_shown(start, tmp_path):
    user = start(source=write_text_file(tmp_path, "table.csv"), encoding="latin9")
    reopen_preview(user)
    assert user.find_widget("Encoding").currentText() == "ISO8859-15"


def test_pasted_text_has_no_encoding_list(user):
    paste_text(user, AMBIGUOUS)
    with pytest.raises(AssertionError, match="0 controls"):
        user.find_widget("Encoding")


@pytest.mark.parametrize(
    ("suffix", "save_array"), [(".npy", np.save), (".mat", lambda path, rows: savemat(path, {"X": rows}))]
)
def test_open_dialog_lists_array_files(user, tmp_path, suffix, save_array):
    save_array(tmp_path / f"points{suffix}", np.array(SAMPLE_ROWS, dtype=float))
    user.press_keys("Ctrl+O")
    assert f"*{suffix}" in find_open_dialog(user).selectedNameFilter()
    submit_file_dialog(user, tmp_path / f"points{suffix}")
    assert user.points.values.tolist() == SAMPLE_ROWS
