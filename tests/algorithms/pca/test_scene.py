from dataclasses import astuple
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from tests.algorithms.pca.samples import EDGE_CASES, SIX_POINTS, make_correlated_rows, run_pca_on
from visualizer.algorithms.pca.schedule import PhaseName
from visualizer.model.frame import View
from visualizer.model.marks import MAX_LINE_COUNT, AreaStyle, LineStyle, MarkerStyle
from visualizer.model.parameters import ParameterChange

VIEW = View()
edge_cases = pytest.mark.parametrize("rows", EDGE_CASES.values(), ids=EDGE_CASES)


def filter_by_style(marks, style):
    return [mark for mark in marks if getattr(mark, "style", None) is style]


def get_chart(trace, name, position, view=VIEW):
    return next(chart for chart in trace.get_charts(position, view) if chart.name == name)


@edge_cases
def test_final_coordinates_equal_scores(rows):
    dimension = min(np.array(rows).ndim, 2)
    trace = run_pca_on(rows, components=dimension)
    coordinates = trace.get_scene(trace.last_step, VIEW).coordinates
    np.testing.assert_allclose(
        coordinates[:, :dimension], trace.result.scores[:, :dimension], atol=1e-12 * trace.result.radius
    )


def test_dropping_pc2_leaves_pc1_scores():
    trace = run_pca_on(SIX_POINTS)
    np.testing.assert_allclose(trace.get_scene(trace.last_step, VIEW).coordinates, trace.result.scores * [1, 0])


@edge_cases
def test_coordinates_and_extent_are_continuous(rows):
    trace = run_pca_on(rows)
    for step in range(trace.last_step):
        for position in (step, step + 0.5, step + 1 - 1e-7):
            before, after = trace.get_scene(position, VIEW), trace.get_scene(position + 1e-7, VIEW)
            size = max(before.extent.width, before.extent.height)
            corners = [np.reshape(astuple(scene.extent), (2, 2)) for scene in (before, after)]
            # Far from the origin the camera travels with the cloud, so measure from the camera.
            relative = [
                np.vstack([scene.coordinates, box]) - box[0]
                for scene, box in zip((before, after), corners, strict=True)
            ]
            assert np.abs(relative[1] - relative[0]).max() < 1e-4 * size, position


@edge_cases
def test_extent_contains_all_points(rows):
    trace = run_pca_on(rows)
    for position in np.arange(0, trace.last_step + 0.1, 0.5):
        scene = trace.get_frame(position, VIEW).scene
        low, high = np.reshape(astuple(scene.extent), (2, 2))
        tolerance = 1e-6 * (high - low).max()
        assert ((low - tolerance <= scene.coordinates) & (scene.coordinates <= high + tolerance)).all(), position


def test_extent_is_constant_during_centering():
    trace = run_pca_on(SIX_POINTS)
    before, midway, after = (trace.get_scene(position, VIEW) for position in (1, 1.5, 2))
    assert astuple(before.extent) == pytest.approx(astuple(midway.extent))
    assert astuple(before.extent) == pytest.approx(astuple(after.extent))
    np.testing.assert_allclose(before.coordinates - after.coordinates, [[4.5, 5]] * 6)


@given(st.integers(0, 1000), st.floats(0, 1))
def test_rotation_is_proper_and_reflection_has_separate_step(seed, progress):
    trace = run_pca_on(make_correlated_rows(5, 2, seed))
    coordinates = trace.get_scene(trace.schedule.find_step(PhaseName.ROTATE) - progress, VIEW).coordinates
    np.testing.assert_allclose(pdist(coordinates), pdist(trace.points.values))
    assert np.linalg.det(coordinates[:2]) == pytest.approx(np.linalg.det(trace.result.centered[:2]))
    assert trace.schedule.count_steps(PhaseName.REFLECT) == (np.linalg.det(trace.result.components) < 0)


@given(st.integers(4, 9), st.integers(0, 1000), st.permutations(range(3)))
def test_visible_variance_increases_to_first_two_eigenvalues(dimension, seed, columns):
    trace, view = run_pca_on(make_correlated_rows(15, dimension, seed)), View(columns=tuple(columns[:2]))
    positions = np.linspace(
        trace.schedule.find_step(PhaseName.SECOND), trace.schedule.find_step(PhaseName.ROTATE) - 1, 10
    )
    variances = [trace.get_scene(position, view).coordinates.var(axis=0, ddof=1).sum() for position in positions]
    assert all(later >= earlier - 1e-9 for earlier, later in pairwise(variances))
    assert get_chart(trace, "scree", positions[4], view).bar_segments[0].size == pytest.approx(variances[4])
    assert variances[0] == pytest.approx(trace.result.covariance.diagonal()[columns[:2]].sum())
    assert variances[-1] == pytest.approx(trace.result.eigenvalues[:2].sum())


def test_step_count_is_bounded_in_high_dimensions():
    assert run_pca_on(make_correlated_rows(300, 200)).last_step == run_pca_on(make_correlated_rows(20, 7)).last_step


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("name", ["six points", "no reflection", "one column"])
def test_inverse_projection_holds_until_pc2_is_dropped(name, standardize):
    trace = run_pca_on(EDGE_CASES[name], standardize=standardize)
    for step in range(trace.last_step):
        scene = trace.get_scene(step, VIEW)
        np.testing.assert_allclose(scene.to_data(scene.coordinates), trace.points.values, atol=1e-12)


@pytest.mark.parametrize(("name", "expected_text"), [("six points", "dropped"), ("three columns", "only 2")])
def test_locked_scene_has_lock_reason(name, expected_text):
    trace = run_pca_on(EDGE_CASES[name])
    scene = trace.get_scene(trace.last_step, VIEW)
    assert scene.to_data is None
    assert expected_text in scene.lock_reason


def test_axis_titles_match_transformation():
    trace = run_pca_on(SIX_POINTS)
    assert [trace.get_scene(position, VIEW).axis_titles for position in (0, 2, 23.5, 24, 25, 26)] == [
        ("x", "y"),
        ("x − mean", "y − mean"),
        ("", ""),
        ("PC1", "−PC2"),
        ("PC1", "PC2"),
        ("PC1", "PC2 (dropped)"),
    ]


def test_signed_rectangle_areas_sum_to_covariance():
    trace = run_pca_on(make_correlated_rows(30, 2))
    background = trace.get_scene(trace.schedule.find_step(PhaseName.COVARIANCE), VIEW).background
    blue, orange = (
        (bars.highs - bars.lows).prod(axis=1).sum()
        for bars in filter_by_style(background, AreaStyle.EXPLAINED) + filter_by_style(background, AreaStyle.RESIDUAL)
    )
    assert (blue - orange) / 29 == pytest.approx(trace.result.covariance[0, 1])


def test_axis_sweeps_by_10_degrees_and_ends_at_pc1():
    trace = run_pca_on(SIX_POINTS)
    assert [trace.get_control_values(step, VIEW)["angle"] for step in range(4, 23)] == [*range(0, 180, 10), 55.3]
    assert run_pca_on(EDGE_CASES["three columns"]).get_control_values(4, VIEW) == {}


@pytest.mark.parametrize("step", [0, 2, 8, 23, 24, 25, 26])
def test_axis_is_draggable_at_any_step(step):
    trace, view = run_pca_on(SIX_POINTS), View(options={"angle": 90.0})
    frame = trace.get_frame(step, view)
    (projections,), (handle,) = filter_by_style(frame.scene.foreground, MarkerStyle.PROJECTION), frame.scene.handles
    assert projections.coordinates.var(axis=0, ddof=1).sum() == pytest.approx(6.8)
    assert frame.narration.headline == "At 90° the axis explains 66% of the variance"
    assert [segment.text for segment in frame.charts[0].bar_segments] == ["explained 6.8", "unexplained 3.5"]
    assert handle.on_drag(handle.coordinates) == ParameterChange({"angle": 90})


def test_component_arrows_span_three_standard_deviations():
    trace = run_pca_on(SIX_POINTS)
    scene = trace.get_scene(trace.schedule.find_step(PhaseName.REFLECT), VIEW)
    tips = np.vstack(
        [arrow.ends for arrow in filter_by_style(scene.background + scene.foreground, LineStyle.COMPONENT)]
    )
    np.testing.assert_allclose(tips, np.diag(3 * scene.coordinates.std(axis=0, ddof=1)), atol=1e-12)


def test_large_set_draws_all_projections_and_samples_residuals():
    trace = run_pca_on(make_correlated_rows(5000, 2))
    scene = trace.get_scene(7.5, VIEW)
    assert len(filter_by_style(scene.foreground, MarkerStyle.PROJECTION)[0].coordinates) == 5000
    assert len(filter_by_style(scene.background, LineStyle.RESIDUAL)[0].starts) <= MAX_LINE_COUNT


def test_point_cache_key_changes_only_when_points_move():
    trace = run_pca_on(SIX_POINTS)
    start, sweeping, swept, turned = (trace.get_scene(at, VIEW).points[0].key for at in (0, 4.5, 21, 24))
    assert sweeping == swept
    assert len({start, swept, turned}) == 3


def test_chart_clicks_set_angle_and_components():
    assert get_chart(run_pca_on(SIX_POINTS), "variance-by-angle", 0).on_pick(33.4, 0.2) == ParameterChange(
        {"angle": 33}
    )
    trace = run_pca_on(make_correlated_rows(20, 5))
    assert get_chart(trace, "scree", 0).on_pick(3.3, 0.5) == ParameterChange({"components": 3}, trace.last_step)


def test_scree_chart_adds_bars_then_marks_dropped_components():
    trace = run_pca_on(make_correlated_rows(30, 9), components=3)
    bars = [
        sum(len(mark.lows) for mark in filter_by_style(get_chart(trace, "scree", step).marks, AreaStyle.EXPLAINED))
        for step in range(3, trace.last_step)
    ]
    assert sorted(set(bars)) == [0, 1, 2, 3, 4, 5, 9]
    last = get_chart(trace, "scree", trace.last_step)
    np.testing.assert_allclose(
        filter_by_style(last.marks, AreaStyle.RESIDUAL)[0].highs[:, 1], trace.result.variance_ratios[3:]
    )
    assert last.bar_segments[1].size == pytest.approx(trace.result.eigenvalues[3:].sum())


def test_focused_point_has_maximum_reconstruction_error():
    trace = run_pca_on(make_correlated_rows(30, 6), components=3)
    errors = np.linalg.norm(trace.result.centered - trace.result.scores @ trace.result.components[:3], axis=1)
    scene = trace.get_scene(trace.last_step, VIEW)
    np.testing.assert_array_equal(
        filter_by_style(scene.foreground, MarkerStyle.FOCUS)[0].coordinates[0], scene.coordinates[errors.argmax()]
    )
    assert trace.result.compute_reconstruction_error(errors.argmax(), 3) == pytest.approx(errors.max())


@pytest.mark.parametrize(("components", "label"), [(2, "unexplained"), (3, "hidden")])
def test_variance_bar_shows_residual_of_plane_projection(components, label):
    trace = run_pca_on(make_correlated_rows(40, 3), components=components)
    _, residual = get_chart(trace, "scree", trace.schedule.find_step(PhaseName.PROJECT)).bar_segments
    assert residual.text.startswith(label)
    assert residual.size == pytest.approx(trace.result.eigenvalues[2])


def test_variance_bar_names_component_ranges_before_last_step():
    trace = run_pca_on(make_correlated_rows(30, 9))
    before, last = get_chart(trace, "scree", trace.last_step - 1).bar_segments
    assert trace.get_narration(trace.last_step - 1, VIEW).headline.startswith("PC6 to PC9 explain")
    assert [segment.text.split(":")[0] for segment in (before, last)] == ["PC1 to PC5", "PC6 to PC9"]
    assert last.size == pytest.approx(trace.result.eigenvalues[5:].sum())


@edge_cases
def test_variance_bar_sums_to_total_variance(rows):
    trace = run_pca_on(rows)
    for position in np.arange(0, trace.last_step + 0.1, 0.5):
        segments = get_chart(trace, "scree", position).bar_segments
        assert sum(segment.size for segment in segments) / trace.result.total_variance == pytest.approx(1)


@pytest.mark.parametrize("seed", range(5))
def test_loadings_chart_includes_feature_named_in_narration(seed):
    trace = run_pca_on(make_correlated_rows(60, 30, seed))
    bodies = {step: trace.get_narration(step, VIEW).body for step in range(trace.last_step)}
    loading_bodies = {step: body for step, body in bodies.items() if "largest loading" in body}
    assert len(loading_bodies) == 5
    for step, body in loading_bodies.items():
        assert any(f" on {name}." in body for _, name in get_chart(trace, "loadings", step).y.ticks)
    assert [name for _, name in get_chart(trace, "loadings", trace.last_step).x.ticks] == ["PC1", "PC2"]
