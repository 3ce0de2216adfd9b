from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from tests.algorithms.pca.samples import make_correlated_rows, run_pca_on
from visualizer.algorithms.pca.scene_3d import AnimationState3D
from visualizer.algorithms.pca.schedule import PhaseName
from visualizer.model.frame import View

seeds = st.integers(0, 1000)
views = st.builds(View, orbit=st.tuples(st.floats(-180, 180), st.floats(-70, 110)))


def sample_states(trace, phase, view=None, count=6):
    end = trace.schedule.find_step(phase)
    return [
        AnimationState3D(trace.result, trace.schedule, position, view or View())
        for position in np.linspace(end - 1, end, count)
    ]


@given(seeds)
def test_axis_variance_increases_until_axis_equals_component(seed):
    trace = run_pca_on(make_correlated_rows(12, 3, seed))
    first_axes = [state.axes_3d[0] for state in sample_states(trace, PhaseName.FIRST)]
    second_axes = [state.axes_3d[1] for state in sample_states(trace, PhaseName.SECOND)]
    for axes, component in zip((first_axes, second_axes), trace.result.components, strict=False):
        np.testing.assert_allclose(np.linalg.norm(axes, axis=1), 1)
        np.testing.assert_allclose(axes[-1], component, atol=1e-12)
        assert all(a < b for a, b in pairwise(map(trace.result.compute_variance_along, axes)))
    np.testing.assert_allclose(np.array(second_axes) @ first_axes[-1], 0, atol=1e-12)


@given(seeds)
def test_points_move_to_plane_projections(seed):
    trace = run_pca_on(make_correlated_rows(12, 3, seed))
    dropped = sample_states(trace, PhaseName.PROJECT)[-1].centered_3d
    np.testing.assert_allclose(dropped, trace.result.scores @ trace.result.components[:2], atol=1e-9)


@given(seeds, views)
def test_camera_rotates_rigidly_to_scores_from_any_orbit(seed, view):
    trace = run_pca_on(make_correlated_rows(8, 3, seed))
    for state in sample_states(trace, PhaseName.FACE, view):
        np.testing.assert_allclose(
            pdist(state.centered_3d @ state.camera.basis.T), pdist(trace.result.scores), atol=1e-9
        )
        assert np.linalg.det(state.camera.basis) == pytest.approx(1)
    for position in (trace.last_step - 1 - 1e-6, trace.last_step):
        np.testing.assert_allclose(trace.get_scene(position, view).coordinates, trace.result.scores, atol=1e-6)


def test_grid_appears_only_when_camera_faces_plane():
    trace = run_pca_on(make_correlated_rows(8, 3))
    scenes = [trace.get_scene(step, View()) for step in range(trace.last_step + 1)]
    assert [scene.grid_opacity for scene in scenes] == [0] * 9 + [1, 1]
    assert [scene.depths is None for scene in scenes] == [False] * 9 + [True, True]


def test_near_points_are_larger_and_drawn_last():
    scene = run_pca_on(make_correlated_rows(200, 3)).get_scene(0, View())
    layers = [markers for markers in scene.points if len(markers.coordinates)]
    assert sum(len(markers.coordinates) for markers in layers) == 200
    assert all(far.scale < near.scale for far, near in pairwise(layers))
    assert scene.coordinates[scene.depths.argmax()].tolist() in layers[-1].coordinates.tolist()


def test_keeping_one_component_projects_plane_onto_pc1():
    trace = run_pca_on(make_correlated_rows(8, 3), components=1)
    np.testing.assert_allclose(trace.get_scene(trace.last_step, View()).coordinates, trace.result.scores * [1, 0])
