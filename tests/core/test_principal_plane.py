import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.algorithms.pca.samples import make_correlated_rows, run_pca_on
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.point_set import PointSet
from visualizer.model.frame import View
from visualizer.model.projection import build_base_scene, move_row, project_rows
from visualizer.model.scene import Box

ON_COMPONENTS = View(shows_components=True)


@given(st.integers(3, 8), st.integers(0, 1000))
def test_component_coordinates_are_the_pca_scores(width, seed):
    trace = run_pca_on(make_correlated_rows(10, width, seed))
    space = FeatureSpace.from_points(trace.points)
    scene = build_base_scene(space, ON_COMPONENTS)
    np.testing.assert_allclose(scene.coordinates, trace.result.scores, atol=1e-8)
    np.testing.assert_allclose(project_rows(space, space.values[:3], ON_COMPONENTS), trace.result.scores[:3], atol=1e-8)
    assert space.principal_plane.variance_ratio == pytest.approx(trace.result.get_cumulative_ratio(2))
    assert scene.extent == Box.from_coordinates(scene.coordinates)


@pytest.mark.parametrize("width", [1, 5])
def test_coordinates_are_cached_between_frames(width):
    space = FeatureSpace.from_points(PointSet.from_rows(make_correlated_rows(10, width)))
    assert build_base_scene(space, ON_COMPONENTS).coordinates is build_base_scene(space, ON_COMPONENTS).coordinates


def test_plane_is_cached_until_the_points_or_the_units_change():
    points = PointSet.from_rows(make_correlated_rows(10, 4))
    plane = FeatureSpace.from_points(points).principal_plane
    assert FeatureSpace.from_points(points).principal_plane is plane
    assert FeatureSpace.from_points(points, standardize=True).principal_plane is not plane
    assert len(FeatureSpace.from_points(points.remove_points(np.array([0]))).principal_plane.scores) == 9


@pytest.mark.parametrize("rows", [np.empty((0, 3)), [[1, 2, 3]], [[1, 2, 3]] * 3, make_correlated_rows(5, 3) * 1e-200])
def test_points_with_little_or_no_variance_have_finite_coordinates(rows):
    scene = build_base_scene(FeatureSpace.from_points(PointSet.from_rows(rows)), ON_COMPONENTS)
    assert scene.coordinates.shape == (len(rows), 2)
    assert np.isfinite(scene.coordinates).all()


@pytest.mark.parametrize("view", [ON_COMPONENTS, View(columns=(3, 1))])
def test_row_moves_to_the_target_by_the_shortest_path(view):
    space, target = FeatureSpace.from_points(PointSet.from_rows(make_correlated_rows(10, 4))), np.array([1.0, 2.0])
    row = space.values[0]
    moved = move_row(space, row, target, view)
    before, after = project_rows(space, np.array([row, moved]), view)
    np.testing.assert_allclose(after, target)
    assert np.linalg.norm(moved - row) == pytest.approx(np.linalg.norm(after - before))


def test_a_first_view_passes_over_a_column_that_never_changes():
    assert View.from_points(PointSet.from_rows([[0, 1, 5], [1, 2, 50]])) == View()
    assert View.from_points(PointSet.from_rows([[0, 1, 5], [0, 2, 50]])) == View(columns=(2, 1))
