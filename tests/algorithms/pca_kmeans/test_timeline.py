from dataclasses import astuple

import numpy as np
import pytest

from tests.algorithms.kmeans.examples import make_blobs
from visualizer.algorithms.pca_kmeans import ALGORITHM
from visualizer.core.point_set import PointSet
from visualizer.core.progress import ignore_progress
from visualizer.model.frame import View

SHAPES = {
    "one column": (make_blobs(12, 1), {}),
    "two columns": (make_blobs(40), {}),
    "one component of two": (make_blobs(40), {"components": 1}),
    "three columns": (make_blobs(40, 3), {}),
    "three of three": (make_blobs(40, 3), {"components": 3}),
    "one of three": (make_blobs(40, 3), {"components": 1}),
    "four components": (make_blobs(40, 6), {"components": 4, "metric": "manhattan"}),
    "constant columns": (make_blobs(20, 3) * [0, 1, 0], {"standardize": True}),
    "more columns than points": (make_blobs(3, 9), {"k": 2}),
}


def compute_trace(rows, **parameters):
    return ALGORITHM.run(PointSet.from_rows(rows), parameters)


def apply_change(trace, change):
    return ALGORITHM.run(trace.points, {**trace.parameters, **change.values})


@pytest.fixture(params=SHAPES)
def trace(request):
    rows, parameters = SHAPES[request.param]
    return compute_trace(rows, **parameters)


def test_every_step_has_narration_known_lines_and_same_charts(trace):
    lines, titles = {line.name for line in trace.pseudocode}, set()
    assert len(lines) <= 10
    for position in np.arange(0, trace.last_step + 0.1, 0.5):
        frame = trace.get_frame(float(position), View(selection=(1,), shows_explanation=True))
        titles.add(tuple(chart.title for chart in frame.charts))
        assert np.isfinite(frame.scene.coordinates).all()
        assert frame.narration.active_lines <= lines
        assert frame.narration.headline in trace.explain(frame.step)
        assert trace.get_step_name(frame.step)
        assert trace.explain_point(1, frame.step).text
    assert len(titles) == 1


@pytest.mark.parametrize("view", [View(), View(orbit=(40, 20))])
def test_scene_is_continuous_at_transition(trace, view):
    for step in (trace.result.transition_step - 1, trace.result.transition_step, trace.last_step - 1):
        at_rest = trace.get_scene(step, view)
        for nearby in (trace.get_scene(step - 1e-5, view), trace.get_scene(step + 1e-5, view)):
            assert nearby.coordinates == pytest.approx(at_rest.coordinates, abs=1e-3)
            assert astuple(nearby.extent) == pytest.approx(astuple(at_rest.extent), abs=1e-3)
            assert nearby.number_line == at_rest.number_line


def test_dragged_centroid_restarts_at_drop_position():
    trace = compute_trace(make_blobs(60, 5), standardize=True)
    change = trace.get_scene(trace.last_step, View(columns=(3, 4))).handles[1].on_drag(np.array([1.0, -2.0]))
    dragged = apply_change(trace, change)
    assert dragged.get_scene(change.step, View()).handles[1].coordinates == pytest.approx([1, -2])
    assert dragged.get_narration(change.step, View()).headline.startswith("Iteration 1")
    assert dragged.result.reduction is trace.result.reduction


def test_centroids_can_be_placed_in_score_space():
    trace = compute_trace(make_blobs(60, 5), start="hand", k=2)
    for coordinates in ([-3.0, 0.0], [3.0, 1.0]):
        change = trace.get_frame(trace.last_step, View()).scene.on_click(np.array(coordinates))
        trace = apply_change(trace, change)
    assert change.step == trace.result.transition_step + 1
    assert trace.result.clustering.result.centroid_history[0] == pytest.approx(np.array([[-3, 0], [3, 1]]))


def test_initialization_survives_edit_until_reinitialized():
    trace = compute_trace(make_blobs(60, 4))
    edited = trace.points.add_points(np.full((1, 4), 30.0))
    preserved = ALGORITHM.run(edited, {**trace.parameters, **trace.get_changes_after_edit(edited)})
    assert np.array_equal(
        preserved.result.clustering.result.initialization.prototypes,
        trace.result.clustering.result.initialization.prototypes,
    )
    assert apply_change(preserved, preserved.actions[0].change).result.clustering.result.initialization.point_indices


def test_charts_explanations_and_sweeps_use_pipeline_step_numbers():
    trace = compute_trace(make_blobs(60, 4))
    first_assignment = trace.get_charts(0, View())[-1].on_pick(1, 0).step
    assert trace.get_narration(first_assignment, View()).headline.startswith("Iteration 1: each point")
    assert "assign" in trace.get_narration(trace.explain_point(0, trace.last_step).step, View()).active_lines
    sweep = ALGORITHM.sweeps[0]
    *_, results = sweep.compute_results(trace, ignore_progress)
    change = sweep.build_report(results, trace).charts[0].on_pick(4, 0)
    assert apply_change(trace, change).get_narration(change.step, View()).headline.startswith("Converged")


def test_adding_points_requires_all_components():
    complete, reduced = compute_trace(make_blobs(40)), compute_trace(make_blobs(40), components=1)
    scene = complete.get_scene(complete.last_step, View())
    assert scene.to_data(scene.coordinates) == pytest.approx(complete.points.values)
    assert reduced.get_scene(reduced.last_step, View()).to_data is None
