"""The notification about initial centroids that the input gives separately from its points."""

import pytest

from tests.gui.file_helpers import click_dialog_button, find_open_dialog, open_file, paste_text, write_text_file

QUESTION = "Cluster A1(2,10), A2(2,5), A3(8,4), A4(5,8) with initial centres (2,10) and (5,8)."
TWO_TABLES = "x,y\n2,10\n2,5\n8,4\n5,8\n\ncentroids\nx,y\n2,10\n5,8\n"
NOTIFICATION = "2 initial centroids for K-means"


def accept_preview(user):
    if find_open_dialog(user):
        click_dialog_button(user, "Open")


@pytest.fixture(params=["paste", "open", "command line"])
def notified_user(request, start, tmp_path):
    path = write_text_file(tmp_path, "exercise.csv", TWO_TABLES)
    user = start(source=path) if request.param == "command line" else start()
    if request.param == "paste":
        paste_text(user, QUESTION)
    elif request.param == "open":
        open_file(user, path)
    accept_preview(user)
    assert NOTIFICATION in user.notification_text
    return user


def test_one_click_starts_kmeans_from_the_centroids_and_is_undoable(notified_user):
    user, points = notified_user, notified_user.points
    user.click_widget("Use in K-means")
    assert (user.session.workspace.mode, user.find_widget("k").text()) == ("kmeans", "2")
    assert (user.find_widget("Initialization, typed").text(), len(user.points)) == ("2,10; 5,8", 4)
    assert NOTIFICATION not in user.notification_text
    user.press_keys("Ctrl+Z")
    assert (user.session.workspace.mode, user.points) == ("dbscan", points)
    assert "start" not in user.session.workspace.documents["kmeans"].runs[0].user_parameters


def test_centroids_replace_an_earlier_k(start):
    user = start("kmeans", k=4)
    paste_text(user, QUESTION)
    accept_preview(user)
    user.click_widget("Use in K-means")
    assert (user.find_widget("k").text(), user.trace.parameters["k"]) == ("2", 2)


def test_notification_survives_mode_change_but_not_new_points(notified_user):
    notified_user.press_keys("Ctrl+2")
    assert NOTIFICATION in notified_user.notification_text
    notified_user.press_keys("Ctrl+N")
    assert NOTIFICATION not in notified_user.notification_text
