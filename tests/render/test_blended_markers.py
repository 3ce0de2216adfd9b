"""Blended markers and filled polygons, on every painting path."""

import numpy as np
import pytest

from visualizer.model.marks import AreaStyle, BlendedMarkers, FilledPolygon, Markers, MarkerStyle
from visualizer.render.theme import LIGHT

PALETTE = np.array([list(bytes.fromhex(color[1:])) for color in LIGHT.group_colors])


def get_color_at(pixels, canvas, position):
    x, y = canvas.to_pixels(np.array([position], dtype=float))[0].astype(int)
    return pixels[y, x]


@pytest.mark.parametrize(("count", "vector"), [(2, False), (100, False), (100, True), (30_000, False)])
def test_color_is_the_weighted_mean_of_the_group_colors(canvas, make_scene, render_pixels, count, vector):
    coordinates = np.array([[3.0, 5], [7, 5]] + [[1, 1]] * (count - 2))
    memberships = np.array([[0.2, 0.5, 0.3], [0, 0.25, 0.75]] + [[1, 0, 0]] * (count - 2)).T
    markers = BlendedMarkers(coordinates, memberships.argmax(axis=0), memberships)
    canvas.show_scene(make_scene(markers, coordinates=coordinates))
    pixels = render_pixels(canvas, vector=vector)
    for point in (0, 1):
        expected = memberships[:, point] @ PALETTE[:3]
        assert get_color_at(pixels, canvas, coordinates[point]) == pytest.approx(expected, abs=3)


@pytest.mark.parametrize("count", [10, 40])
def test_full_membership_matches_the_member_marker_in_shape_and_color(canvas, make_scene, render_pixels, count):
    coordinates, groups = np.random.default_rng(0).uniform(0, 10, (count, 2)), np.arange(count) % 10
    images = []
    for mark in (
        BlendedMarkers(coordinates, groups, np.eye(10)[:, groups]),
        Markers(coordinates, MarkerStyle.MEMBER, groups),
    ):
        canvas.show_scene(make_scene(mark, coordinates=coordinates))
        images.append(render_pixels(canvas))
    assert np.abs(images[0] - images[1]).max() <= 1


def test_polygon_far_larger_than_the_plot_is_filled_up_to_its_edge(canvas, make_scene, render_pixels):
    polygon = FilledPolygon(np.array([[5, -1e9], [5, 1e9], [1e9, 0]]), AreaStyle.EXPLAINED, 1)
    canvas.show_scene(make_scene(polygon, grid_opacity=0))
    pixels = render_pixels(canvas)
    assert get_color_at(pixels, canvas, (6, 5)).tolist() == PALETTE[1].tolist()
    assert get_color_at(pixels, canvas, (4, 5)).tolist() == [255, 255, 255]
