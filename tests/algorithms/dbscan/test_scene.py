from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from visualizer.algorithms.dbscan import ALGORITHM
from visualizer.algorithms.dbscan.algorithm import Role
from visualizer.algorithms.dbscan.scene_builder import CORE_STYLE, ROLE_STYLES
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet
from visualizer.model.frame import View
from visualizer.model.marks import (
    AreaStyle,
    CachedLayer,
    Discs,
    DiscUnion,
    Labels,
    LabelStyle,
    LineStyle,
    Markers,
    MarkerStyle,
    Segments,
)

LINE = [0, 1, 1.5, 2, 2.9, 9]


def run_trace(rows=LINE, **values):
    return ALGORITHM.run(PointSet.from_rows(rows), {"eps": 1, "min_samples": 3} | values)


def flatten_layers(marks):
    return [
        inner
        for mark in marks
        for inner in (flatten_layers(mark.build_marks()) if isinstance(mark, CachedLayer) else [mark])
    ]


def find_marks(scene, mark_type, style=None):
    marks = flatten_layers([*scene.background, *scene.points, *scene.foreground])
    return [mark for mark in marks if isinstance(mark, mark_type) and (style is None or mark.style is style)]


def count_markers(marks):
    return Counter(
        (markers.style, *coordinates)
        for markers in flatten_layers(marks)
        for coordinates in markers.coordinates.tolist()
    )


def test_visit_animates_circle_then_count_then_role():
    early, highlighted, final = (run_trace().get_scene(position, View()) for position in (1.2, 1.6, 2))
    assert 0 < find_marks(early, Discs)[0].radius < find_marks(highlighted, Discs)[0].radius == 1
    assert not find_marks(early, Labels)
    assert find_marks(highlighted, Labels, LabelStyle.BADGE)[0].texts == ("4 ≥ 3",)
    assert len(find_marks(highlighted, Markers, MarkerStyle.LIT)[0].coordinates) == 3
    assert not find_marks(highlighted, Markers, CORE_STYLE)
    assert find_marks(final, Markers, CORE_STYLE)[0].coordinates.tolist() == [[1, 0]]
    assert (
        0
        < find_marks(run_trace().get_scene(1.8, View()), DiscUnion)[0].growth
        < find_marks(final, DiscUnion)[0].growth
        == 1
    )


def test_relabeling_noise_as_border_has_callout():
    assert find_marks(run_trace().get_scene(1, View()), Labels, LabelStyle.MUTED_BADGE)[0].texts == ("2 < 3",)
    relabeling = run_trace().get_scene(2, View())
    assert find_marks(relabeling, Labels, LabelStyle.CALLOUT)[0].texts == ("noise → border",)
    assert find_marks(relabeling, Markers, MarkerStyle.CHANGED)[0].coordinates.tolist() == [[0, 0]]
    assert not find_marks(run_trace().get_scene(3, View()), Labels, LabelStyle.CALLOUT)


def test_legend_counts_each_role():
    midway, end = ([entry.text for entry in run_trace().get_scene(step, View()).legend] for step in (2, 7))
    assert midway == ["Core 1", "Border 1", "Noise so far 0", "Queued 2", "Unvisited 2", "Cluster 1"]
    assert end == ["Core 3", "Border 2", "Noise 1", "Cluster 1"]


def test_legend_truncates_many_clusters():
    trace = run_trace(range(0, 300, 3), min_samples=1)
    legend = trace.get_scene(60, View()).legend
    assert len(legend) < 15
    assert "Cluster 60" in [entry.text for entry in legend]


@given(st.sampled_from([0.02, 0.05, 0.5]), st.integers(0, 2501), st.integers(-3, 3))
def test_each_point_is_drawn_once_and_equal_cache_keys_mean_equal_layers(eps, step, offset):
    trace = run_trace(np.random.default_rng(0).random((2500, 2)), eps=eps)
    scene, roles = trace.get_scene(step, View()), trace.result.get_roles(step)
    coordinates = scene.coordinates.tolist()
    assert count_markers(scene.points) == Counter(
        (ROLE_STYLES[r], *xy) for r, xy in zip(roles, coordinates, strict=True)
    )
    assert trace.result.count_roles(step) == {role: (roles == role).sum() for role in Role}
    assert sum(len(mark.coordinates) for mark in scene.points if isinstance(mark, Markers)) < 1300
    layer, other_layer = scene.points[0], trace.get_scene(np.clip(step + offset, 0, 2501), View()).points[0]
    assert layer.key != other_layer.key or count_markers([layer]) == count_markers([other_layer])


def test_dragging_circle_sets_rounded_eps():
    (handle,) = run_trace(metric="manhattan").get_scene(2, View()).handles
    assert (handle.radius, handle.metric) == (1, Metric.MANHATTAN)
    assert handle.on_drag(np.array([1.3012, 0.0707])).values == {"eps": 0.37}
    assert handle.on_drag(np.array([1.0, 0.0])).values == {}


@pytest.mark.parametrize("method", ["queue", "definition"])
def test_changing_eps_shows_sample_circle_at_first_and_last_step(method):
    trace, view = run_trace(method=method), View(options=ALGORITHM.get_implied_changes({}, {"eps": 1}))
    for step in (0, trace.last_step):
        assert not find_marks(trace.get_scene(step, View()), Discs)
        assert find_marks(trace.get_scene(step, view), Discs, AreaStyle.SAMPLE)
        assert trace.get_scene(step, view).handles


def test_color_by_cluster_groups_markers_by_label():
    trace = run_trace([0, 1, 5, 6], min_samples=2)
    assert find_marks(trace.get_scene(5, View()), Markers, CORE_STYLE)[0].groups is None
    colored = trace.get_scene(5, View(options={"color_by_cluster": True}))
    assert find_marks(colored, Markers, CORE_STYLE)[0].groups.tolist() == [0, 0, 1, 1]


def test_three_dimensions_draw_neighbor_lines_without_circle():
    scene = run_trace([(0, 0, 0), (0.1, 0, 9), (0.5, 0, 0)], min_samples=2).get_scene(1, View())
    assert not find_marks(scene, Discs) + find_marks(scene, DiscUnion) + list(scene.handles)
    assert find_marks(scene, Segments)[0].ends.tolist() == [[0.5, 0]]
    assert "true neighbours" in scene.caption


def test_explanation_draws_reachability_chain():
    view = View(selection=(4,), shows_explanation=True)
    (chain,) = find_marks(run_trace().get_scene(7, view), Segments, LineStyle.CHAIN)
    assert (chain.starts[:, 0].tolist(), chain.ends[:, 0].tolist()) == ([1, 2], [2, 2.9])
    assert not find_marks(run_trace().get_scene(2, view), Segments, LineStyle.CHAIN)


def test_definition_method_draws_circles_then_roles_then_links():
    trace = run_trace(method="definition")
    circles, roles, links = (trace.get_scene(step, View()) for step in (1, 2, 3))
    assert len(find_marks(circles, Discs, AreaStyle.OUTLINE)[0].centers) == 6
    assert not find_marks(circles, Markers, CORE_STYLE)
    assert len(find_marks(roles, Markers, CORE_STYLE)[0].coordinates) == 3
    assert not find_marks(roles, DiscUnion)
    assert [len(lines.ends) for lines in find_marks(links, Segments)] == [3, 2]


@pytest.mark.parametrize("method", ["queue", "definition"])
@pytest.mark.parametrize("rows", [LINE, [(3, 4)], [(1, 1)] * 4, np.eye(3), np.eye(12)[:4] * 1e-200])
def test_every_position_has_same_extent_and_narration(rows, method):
    trace = run_trace(rows, method=method, eps=None)
    view = View(selection=(0,), shows_explanation=True, options={"sample_circle": True})
    frames = [trace.get_frame(position, view) for position in np.arange(0, trace.last_step + 0.1, 0.25)]
    assert len({frame.scene.extent for frame in frames}) == 1
    for frame in frames:
        assert sum(count_markers(frame.scene.points).values()) >= len(rows)
        assert frame.narration.active_lines <= {line.name for line in trace.pseudocode}
        assert trace.explain(frame.step).startswith(frame.narration.headline[:5])
        assert trace.explain_point(0, frame.step).text
