"""The algorithms' own scenes, as the canvas paints them."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from tests.algorithms.pca.samples import SIX_POINTS, make_correlated_rows
from tests.render.test_canvas import render_svg
from visualizer.algorithms import dbscan, kmeans, pca
from visualizer.core.point_set import PointSet
from visualizer.document.loading import LoadRequest
from visualizer.model.frame import View
from visualizer.model.marks import Labels, LabelStyle, MarkerStyle
from visualizer.model.scene import Box
from visualizer.render.captions import lay_out_captions
from visualizer.render.context import LayerCache, RenderContext, create_transparent_image
from visualizer.render.labels import lay_out_labels
from visualizer.render.theme import LIGHT
from visualizer.render.view_transform import ViewTransform
from visualizer.session.workspace import Workspace


def run_algorithm(package, rows, **parameters):
    return package.ALGORITHM.run(PointSet.from_rows(rows), parameters)


def get_last_scene(trace, **view):
    return trace.get_frame(trace.last_step, View(**view)).scene


def find_marks(scene, style):
    return [mark for mark in scene.background + scene.foreground if getattr(mark, "style", None) is style]


def count_pixels(image, color):
    return (image == QColor(color).getRgb()[:3]).all(axis=2).sum()


@pytest.mark.parametrize("width", [300, 1400])
def test_legend_counts_omitted_clusters(canvas, width):
    canvas.resize(width, 400)
    canvas.show_scene(get_last_scene(run_algorithm(dbscan, range(0, 726, 3), eps=1, min_samples=1)))
    svg = render_svg(canvas)
    assert f"+ {242 - svg.count('>Cluster ')} more" in svg


@pytest.mark.parametrize(("columns", "blue"), [(2, True), (4, False)])
def test_legend_marker_is_blue_only_if_points_are_blue(canvas, render_pixels, columns, blue):
    canvas.show_scene(get_last_scene(run_algorithm(dbscan, make_correlated_rows(20, columns), eps=100, min_samples=2)))
    image = render_pixels(canvas)
    assert [count_pixels(part, LIGHT.blue) > 0 for part in (image[:42], image[42:])] == [blue, blue]


@pytest.mark.parametrize(("package", "parameters"), [(kmeans, {"k": 4}), (dbscan, {"eps": 0.2})])
def test_clusters_are_gray_when_colored_by_class(canvas, render_pixels, package, parameters):
    points = Workspace.from_load_result(
        LoadRequest.from_options({"dataset": "two-moons"}).load_document()
    ).document.points
    trace, colored = package.ALGORITHM.run(points, parameters), {}
    for by_class in (False, True):
        scene = get_last_scene(trace, colors_by_class=by_class)
        canvas.show_scene(replace(scene, points=(), legend=()))
        red, green, blue = render_pixels(canvas).transpose(2, 0, 1)
        colored[by_class] = ((red > green + 3) | (green > blue + 3)).any()  # every grey has a blue tint
    assert colored == {False: True, True: False}
    canvas.show_scene(scene)
    assert count_pixels(render_pixels(canvas)[42:], LIGHT.group_colors[1])


@pytest.mark.parametrize("size", [(100, 50), (220, 120), (900, 500)])
def test_ambiguous_name_has_leader_line(qapp, size):
    coordinates, image = np.array([[x, 0.0] for x in (1, 2, 3, 10, 11)]), create_transparent_image(1, 1)
    transform = ViewTransform.from_box(Box(-2, -1, 14, 1), QRectF(0, 0, *size))
    with QPainter(image) as painter:
        context = RenderContext(painter, transform, LIGHT, LayerCache(), point_count=5)
        labels = lay_out_labels(context, [Labels(coordinates, tuple("ABCDE"), LabelStyle.NAME)])
    pixels = transform.to_pixels(coordinates)
    for index, label in enumerate(labels):
        nearest = np.linalg.norm(pixels - label.rect.center().toTuple(), axis=1).argmin()
        assert nearest == index or label.leader_anchor == QPointF(*pixels[index])


def test_large_eps_does_not_enlarge_extent():
    assert run_algorithm(dbscan, SIX_POINTS, eps=5).get_scene(0, View()).extent.height < 1.5 * np.ptp(SIX_POINTS)


@pytest.mark.parametrize("size", [(700, 330), (1100, 620), (300, 500)])
@pytest.mark.parametrize("rows", [SIX_POINTS, make_correlated_rows(200, 2), [[0, 0], [4, 1], [8, 3], [11, 3]]])
def test_projections_and_handle_stay_inside_plot(canvas, rows, size):
    canvas.resize(*size)
    trace = run_algorithm(pca, rows)
    for step in range(4, 23):
        canvas.show_scene(scene := trace.get_scene(step, View()))
        for markers in find_marks(scene, MarkerStyle.PROJECTION) + find_marks(scene, MarkerStyle.HANDLE):
            assert all(canvas.plot_rect.contains(*pixel) for pixel in canvas.to_pixels(markers.coordinates).tolist())


def test_caption_wraps_and_keeps_first_two_sentences(qapp):
    warning = "Showing 29% of the variance. The algorithm uses all 64 features."
    caption, narrow = f"{warning} Lines lead to the true neighbours.", (0, 0, 230, 200)
    (_, title), (text, rect) = lay_out_captions("PC1", "", caption, narrow, LIGHT)
    assert text == warning
    assert QRectF(*narrow).contains(rect)
    assert not rect.intersects(title)
    assert lay_out_captions("", "", caption, (0, 0, 900, 200), LIGHT)[0][0] == caption


def test_caption_of_a_short_plot_keeps_only_its_first_sentence(qapp):
    caption = "Showing 2 of 4 features. The algorithm uses them all."
    assert lay_out_captions("", "", caption, (0, 0, 230, 90), LIGHT)[0][0] == "Showing 2 of 4 features."


def test_large_selection_is_highlighted_without_covering_points(canvas, render_pixels):
    trace, images = run_algorithm(dbscan, make_correlated_rows(300, 2), eps=1), []
    for selection in ((), tuple(range(200))):
        canvas.show_scene(get_last_scene(trace, selection=selection))
        images.append(render_pixels(canvas))
    plain, selected = images
    assert count_pixels(selected, LIGHT.blue) >= count_pixels(plain, LIGHT.blue) > 0
    assert count_pixels(selected, LIGHT.selection_fill) > count_pixels(plain, LIGHT.selection_fill)


def test_short_centroid_updates_leave_no_waypoints():
    trace = run_algorithm(kmeans, np.arange(200.0), start="0;1")
    (waypoints,) = find_marks(get_last_scene(trace), MarkerStyle.WAYPOINT)
    assert 2 < len(waypoints.coordinates) < len(trace.result.updates) * 2
