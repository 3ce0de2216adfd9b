import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from visualizer.algorithms.common.tsne.input import get_tsne_input
from visualizer.model.frame import Embedding
from visualizer.model.marks import LabelStyle
from visualizer.session import undo_labels

FEW = [[0, 0], [0, 1], [1, 0], [8, 8], [8, 9], [9, 8]]
EMBEDDING_LABEL = "t-SNE map in 3-D"
AXIS_LISTS = {"Axes", "Feature on the x axis", "Feature on the y axis"}


def get_scene(user):
    return user.session.frames[0].scene


def get_visible_names(user):
    return {widget.accessibleName() for widget in user.window.findChildren(QWidget) if widget.isVisible()}


def test_drag_and_keys_rotate_3d_view_without_editing_points(start):
    user = start("pca", dataset="pancake")
    points, initial = user.points, get_scene(user).coordinates
    user.drag_through(initial[0], initial[0] + np.array([2, 0]))
    azimuth, elevation = user.session.view.orbit
    assert azimuth > 10
    assert elevation == 0
    assert user.points is points
    user.press_keys("Alt+Left", "Alt+Up")
    assert user.session.view.orbit == pytest.approx((azimuth - 6, 6))
    assert not np.allclose(get_scene(user).coordinates, initial)
    user.press_keys("Alt+Home")
    np.testing.assert_array_equal(get_scene(user).coordinates, initial)


def test_rotation_keys_do_not_affect_2d_view(start):
    user = start("pca", dataset="pancake", step="end")
    user.press_keys("Alt+Left")
    assert user.session.view.orbit == (0, 0)


@pytest.mark.parametrize("algorithm", ["dbscan", "kmeans"])
def test_clustering_can_be_projected_on_principal_components(start, algorithm):
    user = start(algorithm, dataset="iris", step="end")
    on_columns = user.capture_canvas()
    assert get_visible_names(user) >= AXIS_LISTS
    user.select_item("Axes", "PC1")
    assert get_scene(user).axis_titles == ("PC1", "PC2")
    np.testing.assert_allclose(get_scene(user).coordinates[0], [-2.684, 0.319], atol=1e-3)
    assert get_visible_names(user) & AXIS_LISTS == {"Axes"}
    user.select_item("Axes", "Two")
    assert user.capture_canvas() == on_columns


def test_pca_shows_column_selectors_only_when_scene_uses_them(start):
    user = start("pca", dataset="iris")
    assert get_visible_names(user) & {*AXIS_LISTS, EMBEDDING_LABEL} == AXIS_LISTS - {"Axes"}
    user.press_keys("End")
    assert not get_visible_names(user) & AXIS_LISTS
    assert not get_visible_names(start("pca", dataset="pancake")) & AXIS_LISTS


def test_digit_shows_image_on_hover_and_reconstruction_on_click(start):
    user = start("pca", dataset="digits", step="end")
    point = int(get_scene(user).coordinates[:, 1].argmax())
    user.hover_at(get_scene(user).coordinates[point])
    tip = QTextDocument()
    tip.setHtml(QToolTip.text())
    assert f"Point {point + 1}" in tip.toPlainText()
    source = QToolTip.text().split('"')[1]
    image = tip.resource(QTextDocument.ResourceType.ImageResource, source).toImage()
    seen = [image.pixelColor(12 * x + 6, 12 * y + 6).red() for y in range(8) for x in range(8)]
    np.testing.assert_allclose(seen, 255 * (1 - user.points.values[point] / 16), atol=0.51)
    QToolTip.hideText()
    user.click_at(get_scene(user).coordinates[point])
    notes = [
        text
        for mark in get_scene(user).foreground
        if getattr(mark, "style", None) is LabelStyle.BADGE
        for text in mark.texts
    ]
    assert f"Point {point + 1}" in notes


def test_embedding_shows_final_clustering_and_follows_parameter_change(start):
    user = start("kmeans", source=FEW, k=2)
    user.press_keys("T")
    assert user.headline == "A t-SNE map of the 2 clusters"
    user.session.edit_points(lambda points: points.add_points(np.array([[4.0, 5.0]])), undo_labels.ADD_POINT)
    assert "t-SNE" not in user.headline
    user.wait_until_idle()
    assert "t-SNE" in user.headline
    assert np.isfinite(get_scene(user).coordinates[6]).all()
    user.press_keys("Left")
    assert "t-SNE" not in user.headline
    assert not user.window.action_registry["embedding"].isChecked()
    user.press_keys("T", wait=False)
    assert not user.window.embedding_controller.worker.is_busy
    user.wait_until_idle()
    assert "t-SNE" in user.headline


def test_embedding_shows_progress_and_is_cancellable(start, qtbot):
    user = start("kmeans", dataset="digits")
    user.press_keys("T", wait=False)
    qtbot.waitUntil(lambda: "Computing the t-SNE map" in user.notification_text)
    QApplication.processEvents()
    QTest.mouseClick(user.find_widget("Cancel"), Qt.MouseButton.LeftButton)
    assert not user.window.embedding_controller.worker.is_busy
    assert not user.window.action_registry["embedding"].isChecked()
    assert "t-SNE" not in user.notification_text + user.headline


def test_centroid_dragged_in_component_view_ends_under_pointer(start):
    user = start("kmeans", dataset="iris", step="end")
    user.select_item("Axes", "PC1")
    target = np.array([0.5, 1.0])
    user.drag_through(get_scene(user).handles[0].coordinates, target)
    np.testing.assert_allclose(get_scene(user).handles[0].coordinates, target, atol=2 * user.canvas.pixel_size)
    assert get_scene(user).extent.left == get_scene(user).coordinates[:, 0].min()


def test_kmeans_on_scores_has_no_axis_selectors(start):
    assert not get_visible_names(start("pca-kmeans", dataset="iris", components=3, step="end")) & AXIS_LISTS


def test_sampled_embedding_supports_rotation_hover_and_class_colors(start):
    user = start("kmeans", generate="blobs", points=2500, step="end")
    tsne_input = get_tsne_input(user.trace)
    embedding = Embedding(tsne_input.digest, np.random.default_rng(0).uniform(-0.5, 0.5, (2000, 3)))
    omitted = int(np.setdiff1d(np.arange(2500), tsne_input.rows)[0])
    user.session.update_view(embeddings=(embedding,), colors_by_class=True, selection=(omitted,))
    user.wait_until_idle()
    before = user.capture_canvas()
    user.drag_through((0, 0), (0.3, 0.1))
    assert user.capture_canvas() != before
    top = int(np.nanargmax(get_scene(user).coordinates[:, 1]))
    user.click_at(get_scene(user).coordinates[top])
    assert user.session.view.selection == (top,)


def test_saved_document_keeps_embedding_for_export(start, tmp_path):
    from visualizer.document.storage import read_document, save_document
    from visualizer.document.timeline import Timeline

    user = start("kmeans", source=FEW, k=2)
    user.press_keys("T")
    save_document(user.session.document, tmp_path / "map.steps")
    document = read_document(tmp_path / "map.steps")
    (frame,) = Timeline.from_document(document).get_frames(document.position, document.view)
    np.testing.assert_array_equal(frame.scene.coordinates, get_scene(user).coordinates)
