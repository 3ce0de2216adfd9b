"""The tab of further methods, its picker, and the gallery."""

import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QMenu

from tests.toy_algorithm import ALGORITHM as TOY
from visualizer.algorithms.common.tabs import CLUSTERING_CATEGORY, DENSITY_CATEGORY, MORE_TAB
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.core.errors import InputError
from visualizer.core.point_set import PointSet
from visualizer.render.theme import DARK

SMALL_SIZE = (1024, 640)


@pytest.fixture(autouse=True)
def register():
    """A function that registers a variant of the toy algorithm. Three replace the real ones of `MORE_TAB`."""
    original = dict(ALGORITHMS)

    def register_variant(name, **changes):
        fields = {"tab": MORE_TAB, "category": CLUSTERING_CATEGORY, "description": f"About {name}.", **changes}
        ALGORITHMS[name] = replace(TOY, name=name, title=name.title(), **fields)

    for name in original.keys() - {"dbscan", "pca", "kmeans"}:
        del ALGORITHMS[name]
    register_variant("score", category=DENSITY_CATEGORY, finds_clusters=False)
    register_variant("split")
    register_variant("halve")
    yield register_variant
    ALGORITHMS.clear()
    ALGORITHMS.update(original)


def get_dialog(user):
    return next((dialog for dialog in user.window.findChildren(QDialog) if dialog.isVisible()), None)


def open_dialog(user, key, wait=True):
    user.press_keys(key, wait=wait)
    dialog = get_dialog(user)
    dialog.activateWindow()
    user.qtbot.waitUntil(dialog.isActiveWindow)
    return dialog


def get_captions(dialog):
    return {name: tile.accessibleDescription() for name, tile in dialog.tiles.items()}


def test_tab_opens_the_picker_and_then_names_the_method(user):
    tabs = user.window.top_bar.tab_bar.buttons
    user.click_widget("More methods")
    picker = get_dialog(user)
    assert get_captions(picker) == {name: f"About {name}." for name in ("split", "halve", "score")}
    user.qtbot.waitUntil(lambda: not any(tile.thumbnail_view.image.isNull() for tile in picker.tiles.values()))
    image_key = picker.tiles["split"].thumbnail_view.image.cacheKey()
    user.click_widget("Close")
    assert (user.session.workspace.mode, tabs["dbscan"].isChecked()) == ("dbscan", True)
    user.click_widget("More methods")
    user.click_widget("Halve")
    assert (user.session.workspace.mode, tabs["more"].isChecked(), tabs["more"].text()) == ("halve", True, "Halve ▾")
    user.click_widget("More methods")
    assert picker.focusWidget() is picker.tiles["halve"]
    assert picker.tiles["split"].thumbnail_view.image.cacheKey() == image_key


def test_keys_reach_every_tab_and_method(user):
    for key, mode in (("Ctrl+3", "compare"), ("Ctrl+2", "pca"), ("Ctrl+1", "dbscan")):
        user.press_keys(key)
        assert user.session.workspace.mode == mode
    open_dialog(user, "Ctrl+4")
    user.press_keys("Right", "Right", "Right", "Left", "Return")
    assert (user.session.workspace.mode, get_dialog(user)) == ("halve", None)


def test_mode_menu_and_side_lists_are_grouped(start):
    user = start("compare")
    grouped = ["Clustering", "Split", "Halve", "Density and outliers", "Score"]
    menu = next(menu for menu in user.window.findChildren(QMenu) if menu.title() == "Mode")
    assert [action.text() for action in menu.actions() if action.text()][-5:] == grouped
    combo_box = user.find_widget("Algorithm on the left")
    assert [combo_box.itemText(row) for row in range(combo_box.count())] == ["DBSCAN", "PCA", "K-means", *grouped]
    user.select_item("Algorithm on the left", "Halve")
    assert user.session.document.runs[0].algorithm.name == "halve"


def test_dataset_is_loaded_only_when_its_mode_is_shown(register, start):
    register("broken", dataset="no-such-dataset")
    user = start()
    user.press_keys("Ctrl+2", "Ctrl+1")
    user.click_at(user.points.values.max(axis=0) + 0.4)
    assert user.session.workspace.has_shared_points


def test_undo_keeps_the_step_of_a_mode_that_was_first_shown_later(user):
    user.enter_text("min_samples", "7")
    user.press_keys("Ctrl+2", "Right", "Right", "Ctrl+Z", "Ctrl+2")
    assert (user.session.workspace.mode, user.session.step) == ("pca", 2)


def test_gallery_runs_the_current_parameters_and_opens_a_result(start):
    user = start("kmeans")
    user.enter_text("k", "5")
    kmeans_points = user.points
    user.press_keys("Ctrl+1")
    points = user.points
    user.click_widget("More methods")
    user.click_widget("Gallery…")
    gallery = get_dialog(user)
    assert list(gallery.tiles) == ["dbscan", "kmeans", "split", "halve"]
    assert get_captions(gallery)["kmeans"].startswith("5 clusters · no noise")
    assert f"{(user.trace.labels < 0).sum()} noise points" in get_captions(gallery)["dbscan"]
    shown_labels = gallery.tiles["kmeans"].thumbnail_view.preview.scene.points[-1].groups
    user.click_widget("K-means")
    assert (user.session.workspace.mode, user.session.step) == ("kmeans", user.trace.last_step)
    assert user.points is points
    assert user.trace.labels.tolist() == shown_labels.tolist()
    user.focus_window()
    user.press_keys("Ctrl+Z")
    assert user.session.workspace.get_document("kmeans").points is kmeans_points


def test_gallery_scores_known_classes_and_follows_the_theme_while_presenting(start):
    user = start(dataset="two-moons", size=SMALL_SIZE)
    user.press_keys("F5")
    gallery = open_dialog(user, "Ctrl+5")
    assert "Agreement with classes: " in get_captions(gallery)["kmeans"]
    assert all(gallery.rect().contains(tile.geometry()) for tile in gallery.tiles.values())
    user.window.appearance.set_theme_choice("dark")
    view = gallery.tiles["dbscan"].thumbnail_view
    user.qtbot.waitUntil(lambda: not view.image.isNull() and view.image.pixelColor(0, 0) == QColor(DARK.surface))
    user.press_keys("Esc")
    assert (get_dialog(user), user.session.ui_state.is_presenting) == (None, True)


def test_gallery_shows_why_a_method_refuses(register, start):
    def raise_input_error(points, parameters, progress):
        raise InputError("There are too many points.")

    register("split", compute=raise_input_error)
    user = start()
    captions = get_captions(open_dialog(user, "Ctrl+5"))
    assert captions["split"] == "There are too many points."
    assert "cluster" in captions["halve"]
    user.press_keys("Esc")
    user.focus_window()
    user.session.open_points(PointSet.from_distance_matrix([[0, 1, 5], [1, 0, 5], [5, 5, 0]]))
    assert "needs coordinates" in get_captions(open_dialog(user, "Ctrl+5"))["kmeans"]


@pytest.mark.parametrize("button", ["Stop", "Close"])
def test_gallery_shows_results_as_they_arrive_and_cancels(button, register, start):
    has_stopped = threading.Event()

    def run_until_cancelled(points, parameters, progress):
        try:
            while not has_stopped.wait(0.005):
                progress(0.5)
        finally:
            has_stopped.set()

    register("split", compute=run_until_cancelled)
    user = start()
    gallery = open_dialog(user, "Ctrl+5", wait=False)
    user.qtbot.waitUntil(lambda: get_captions(gallery)["split"] == "Computing…", timeout=60_000)
    assert "clusters" in get_captions(gallery)["kmeans"]
    assert get_captions(gallery)["halve"] == "Waiting…"
    QTest.mouseClick(user.find_widget(button), Qt.MouseButton.LeftButton)
    assert has_stopped.wait(30)
    assert get_captions(gallery)["halve"].startswith("Not computed")
    assert gallery.isVisible() == (button == "Stop")


def test_gallery_is_disabled_during_a_question(user):
    user.press_keys("Ctrl+R")
    user.press_keys("Ctrl+5")
    assert get_dialog(user) is None
    user.click_widget("More methods")
    assert not user.find_widget("Gallery…").isEnabled()


def test_top_bar_fits_a_long_method_title(register, start):
    name = "a method with a very long title indeed"
    register(name)
    user = start(size=SMALL_SIZE, dataset="wine", standardize=True)
    user.session.set_mode(name)
    for text_size in ("1", "1.3"):
        user.window.appearance.set_text_size(text_size)
        user.wait_until_idle()
        QApplication.processEvents()
        assert user.window.top_bar.minimumSizeHint().width() <= SMALL_SIZE[0]
        assert user.find_widget("More methods").text().startswith("A M")
