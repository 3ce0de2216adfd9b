from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from visualizer.core.metric import Metric
from visualizer.model.marks import (
    AreaStyle,
    Bars,
    CachedLayer,
    Curve,
    Discs,
    DiscUnion,
    Labels,
    LabelStyle,
    LineStyle,
    Markers,
    MarkerStyle,
    PaletteColor,
    PointShape,
    PointStyle,
    Segments,
    VoronoiRegions,
)
from visualizer.model.scene import Box, LegendEntry
from visualizer.render.context import MAX_CACHED_LAYERS, LayerCache, RenderContext, create_transparent_image
from visualizer.render.labels import lay_out_labels
from visualizer.render.theme import LIGHT
from visualizer.render.view_transform import ViewTransform


def make_every_mark(coordinates, radius):
    groups, ends = np.arange(len(coordinates)) * 9973, coordinates[::-1]
    return [
        *(Markers(coordinates, style, colors) for style in MarkerStyle for colors in (None, groups)),
        *(Segments(coordinates, ends, style) for style in LineStyle),
        Segments(coordinates, ends, LineStyle.AXIS, groups, infinite=True),
        Segments(coordinates, ends, LineStyle.CHAIN, 2, arrow=True),
        Curve(coordinates, LineStyle.GUIDE),
        *(Discs(coordinates[:2], radius, style, metric) for style in AreaStyle for metric in Metric),
        *(DiscUnion(metric, coordinates, groups, len(coordinates), radius, metric, 0.5) for metric in Metric),
        *(VoronoiRegions(coordinates, metric) for metric in Metric),
        Bars(coordinates, ends, AreaStyle.EXPLAINED, groups),
        *(Labels(coordinates[:2], ("A", "B")[: len(coordinates)], style, radius) for style in LabelStyle),
    ]


def get_painted_mask(canvas, make_scene, render_pixels, *marks, zoom=1, **fields):
    """Return the mask of the pixels that `marks` change."""
    canvas.show_scene(make_scene(**fields))
    baseline = render_pixels(canvas, zoom)
    canvas.show_scene(make_scene(*marks, **fields))
    return (render_pixels(canvas, zoom) != baseline).any(axis=2)


def test_every_mark_is_clipped_to_plot(canvas, make_scene, render_pixels):
    left, top, right, bottom = map(int, canvas.plot_rect.getCoords())
    for mark in make_every_mark(np.random.default_rng(0).uniform(-2, 12, (20, 2)), radius=5):
        painted = get_painted_mask(canvas, make_scene, render_pixels, mark)
        assert painted.sum() == painted[top:bottom, left:right].sum() > 0, mark


@pytest.mark.parametrize("zoom", [1, 2])
def test_centroid_sprites_match_vector_output(canvas, make_scene, render_pixels, zoom):
    def render_marks(groups, vector):
        coordinates = np.mgrid[1:10:2, 1:10:2].reshape(2, -1).T.astype(float)
        canvas.show_scene(make_scene(Markers(coordinates, MarkerStyle.CENTROID, groups)))
        return render_pixels(canvas, zoom, vector)

    groups = np.arange(25)
    on_screen, renumbered = render_marks(groups, False), render_marks(groups + len(LIGHT.group_colors), False)
    mismatches = np.abs(on_screen - render_marks(groups, True)) > 150
    assert mismatches.sum() < (np.abs(on_screen - renumbered) > 150).sum() / 4


def test_empty_marks_paint_nothing(canvas, make_scene, render_pixels):
    assert not get_painted_mask(canvas, make_scene, render_pixels, *make_every_mark(np.empty((0, 2)), radius=1)).any()


@pytest.mark.parametrize("unit", [1e99, 1e-100])
def test_image_is_independent_of_unit(canvas, make_scene, render_pixels, unit):
    def render_marks(unit):
        coordinates = np.random.default_rng(0).uniform(0, 10, (15, 2)) * unit
        marks = [mark for mark in make_every_mark(coordinates, unit) if not isinstance(mark, Bars)]
        canvas.show_scene(make_scene(*marks, extent=(0, 0, 10 * unit, 10 * unit)))
        return render_pixels(canvas)[42:370, 60:]

    assert (np.abs(render_marks(unit) - render_marks(1)) > 30).mean() < 0.01


@pytest.mark.parametrize("vector", [False, True])
@pytest.mark.parametrize(("radius", "zoom"), [(1e300, 1), (1e-300, 1), (1, 1e30), (1, 1e-200), (1e100, 1e6)])
def test_extreme_radii_and_zooms_are_painted(canvas, make_scene, render_pixels, radius, zoom, vector):
    coordinates = np.vstack([[[5, 5], [1e100, -1e100], [5, 5]], np.random.default_rng(0).uniform(0, 10, (12, 2))])
    legend = tuple(LegendEntry("", style) for kind in (MarkerStyle, LineStyle, AreaStyle) for style in kind)
    canvas.show_scene(
        make_scene(
            *make_every_mark(coordinates, radius),
            Markers(coordinates[:1], PointStyle(PointShape.DISC, PaletteColor.BLUE)),
            legend=legend,
        )
    )
    canvas.zoom_by(zoom)
    assert 0 < canvas.pixel_size < np.inf
    assert (render_pixels(canvas, vector=vector)[60:350, 60:480] != 255).any()


@pytest.mark.parametrize("metric", Metric)
@pytest.mark.parametrize("zoom", [1, 30, 1e9])
def test_disc_boundary_is_accurate_at_any_zoom(canvas, make_scene, render_pixels, metric, zoom):
    boundary_point = np.array([[0.6, 0.8]]) / metric.compute_norm(np.array([0.6, 0.8])) * 4 + 5
    canvas.zoom_by(zoom, QPointF(*canvas.to_pixels(boundary_point)[0]))
    painted = get_painted_mask(
        canvas, make_scene, render_pixels, Discs(np.array([[5.0, 5.0]]), 4, AreaStyle.EXPLAINED, metric)
    )
    column, row = canvas.to_pixels(boundary_point)[0].astype(int)
    assert painted[row + 2, column - 2]
    assert not painted[row - 2, column + 2]


@pytest.mark.parametrize("zoom", [1, 1.5, 2])
@pytest.mark.parametrize("count", [8, 500, 30_000])
def test_markers_are_painted_only_at_their_coordinates(canvas, make_scene, render_pixels, count, zoom):
    coordinates = np.random.default_rng(0).normal(5, 1, (count, 2))
    coordinates[0] = 50, 5
    painted = get_painted_mask(
        canvas,
        make_scene,
        render_pixels,
        Markers(coordinates, MarkerStyle.PROJECTION),
        coordinates=coordinates,
        zoom=zoom,
    )
    pixels = canvas.to_pixels(coordinates[1:]) * zoom
    columns, rows = pixels.astype(int).T
    assert painted[rows, columns].all()
    painted_pixels = np.argwhere(painted)[:, ::-1] + 0.5
    before, after = pixels.min(axis=0) - painted_pixels.min(axis=0), painted_pixels.max(axis=0) - pixels.max(axis=0)
    assert np.abs(before - after).max() <= 2
    assert after.max() < (9 if count < 1000 else 3) * zoom


@pytest.mark.parametrize("count", [8, 500, 30_000])
def test_markers_use_group_color(canvas, make_scene, render_pixels, count):
    coordinates = np.resize([[2.0, 2.0], [8.0, 8.0]], (count, 2))
    canvas.show_scene(
        make_scene(Markers(coordinates, MarkerStyle.MEMBER, np.resize([1, 40_002], count)), coordinates=coordinates)
    )
    columns, rows = (canvas.to_pixels(coordinates[:2]) * 2).astype(int).T
    expected = [list(QColor(LIGHT.get_group_color(group)).getRgb()[:3]) for group in (1, 40_002)]
    assert render_pixels(canvas, 2)[rows, columns].tolist() == expected


def test_cached_layer_is_built_once_per_key_and_view_until_evicted(canvas, make_scene, render_pixels):
    built_keys = []

    def show_layer(key):
        canvas.show_scene(make_scene(CachedLayer(key, lambda: built_keys.append(key) or ())))
        render_pixels(canvas)

    for key in ("a", "b", "a"):
        show_layer(key)
    canvas.pan_by(1, 0)
    for key in ("a", *range(MAX_CACHED_LAYERS), "a"):
        show_layer(key)
    assert built_keys == ["a", "b", "a", *range(MAX_CACHED_LAYERS), "a"]


@pytest.mark.parametrize("position", [(5, 5), (0, 0), (10, 10)])
def test_labels_of_coincident_points_are_disjoint_and_inside_plot(qapp, position):
    coordinates, plot_rect, image = (
        np.full((12, 2), position, dtype=float),
        QRectF(0, 0, 400, 400),
        create_transparent_image(1, 1),
    )
    marks = [
        Labels(coordinates, tuple(f"P{index}" for index in range(12)), LabelStyle.NAME),
        Labels(coordinates[:1], ("12 ≥ 5",), LabelStyle.BADGE, clearance=1e50),
        Labels(coordinates[:1], ("long " * 100,), LabelStyle.CALLOUT),
    ]
    with QPainter(image) as painter:
        labels = lay_out_labels(
            RenderContext(painter, ViewTransform.from_box(Box(0, 0, 10, 10), plot_rect), LIGHT, LayerCache()), marks
        )
    assert len(labels) == 14
    assert all(plot_rect.contains(label.rect) for label in labels)
    assert not any(a.rect.intersects(b.rect) for a, b in combinations(labels, 2))


def test_names_are_omitted_rather_than_overlapped_in_small_plot(qapp):
    coordinates, image = np.random.default_rng(0).uniform(0, 10, (30, 2)), create_transparent_image(1, 1)
    transform = ViewTransform.from_box(Box(0, 0, 10, 10), QRectF(0, 0, 240, 100))
    names = Labels(coordinates, tuple(f"Point {index}" for index in range(30)), LabelStyle.NAME)
    with QPainter(image) as painter:
        labels = lay_out_labels(RenderContext(painter, transform, LIGHT, LayerCache()), [names])
    assert 5 < len(labels) < 30
    assert not any(first.rect.intersects(second.rect) for first, second in combinations(labels, 2))


def test_layer_cache_evicts_above_byte_limit(monkeypatch):
    monkeypatch.setattr("visualizer.render.context.MAX_CACHE_BYTES", 100_000)
    layers = LayerCache()
    for key in "abac":
        layers.get_or_create((key, None), lambda: create_transparent_image(100, 100))
    assert [key for key, _ in layers] == ["a", "c"]
