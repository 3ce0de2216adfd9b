import numpy as np
import pytest

from tests.algorithms.kmeans.examples import EIGHT_POINTS, SEVEN_POINTS, compute_trace, make_blobs
from visualizer.model.frame import View
from visualizer.model.marks import (
    CachedLayer,
    Labels,
    LabelStyle,
    LineStyle,
    Markers,
    MarkerStyle,
    Segments,
    VoronoiRegions,
)


def find_marks(marks, kind, style=None):
    found = []
    for mark in marks:
        if isinstance(mark, CachedLayer):
            found += find_marks(mark.build_marks(), kind, style)
        elif isinstance(mark, kind) and (style is None or mark.style is style):
            found.append(mark)
    return found


def get_centroids(scene):
    return [
        coordinates
        for markers in find_marks(scene.foreground, Markers, MarkerStyle.CENTROID)
        for coordinates in markers.coordinates.tolist()
    ]


def test_kmeans_plus_plus_adds_one_centroid_per_step():
    assert [len(get_centroids(compute_trace(EIGHT_POINTS).get_scene(step, View()))) for step in range(5)] == [
        0,
        1,
        2,
        3,
        3,
    ]


def test_regions_follow_interpolated_centroids():
    scene = compute_trace(EIGHT_POINTS, start="A1,A4,A7").get_scene(2.5, View())
    assert get_centroids(scene) == [[2, 10], [5.5, 7], [1.25, 2.75]]
    assert find_marks(scene.background, VoronoiRegions)[0].sites.tolist() == get_centroids(scene)
    assert find_marks(scene.background, Segments, LineStyle.TRAIL)[-1].ends.tolist() == get_centroids(scene)


def test_only_changed_points_have_rings_and_links():
    trace = compute_trace(EIGHT_POINTS, start="A1,A4,A7")
    scene = trace.get_scene(4, View())
    (rings,), (links,) = (
        find_marks(scene.foreground, Markers, MarkerStyle.CHANGED),
        find_marks(scene.background, Segments, LineStyle.LINK),
    )
    assert rings.coordinates.tolist() == links.starts.tolist() == [[4, 9]]
    assert links.ends.tolist() == [[2, 10]]
    assert not any(
        find_marks(trace.get_scene(step, View()).foreground, Markers, MarkerStyle.CHANGED) for step in (2, 5, 8)
    )


@pytest.mark.parametrize("parameters", [{"k": 6}, {"start_labels": np.arange(500) % 3 + 1}])
def test_points_are_drawn_once_and_match_legend_and_tooltip(parameters):
    trace = compute_trace(make_blobs(500), **parameters)
    for step in range(trace.last_step + 1):
        scene = trace.get_scene(step, View())
        assert sum(len(markers.coordinates) for markers in find_marks(scene.points, Markers)) == 500
        members = find_marks(scene.points, Markers, MarkerStyle.MEMBER)
        groups = {tuple(p): g for markers in members for p, g in zip(markers.coordinates, markers.groups, strict=True)}
        if groups:
            sizes = np.bincount(list(groups.values()))
            assert [entry.text for entry in scene.legend] == [f"Cluster {j + 1} · {n}" for j, n in enumerate(sizes)]
            assert trace.get_point_status(7, step).startswith(f"in cluster {groups[tuple(scene.coordinates[7])] + 1}")


def test_equal_cache_keys_imply_equal_marks():
    trace, seen = compute_trace(make_blobs(3000, dimension=3), k=9, start="random"), {}
    for view in (View(), View(columns=(2, 1))):
        for position in np.arange(0, trace.last_step, 0.5):
            scene = trace.get_scene(position, view)
            for layer in (
                m for m in (*scene.background, *scene.points, *scene.foreground) if isinstance(m, CachedLayer)
            ):
                content = [np.asarray(field).tolist() for field in vars(layer.build_marks()[0]).values()]
                assert seen.setdefault(layer.key, content) == content


def test_extent_is_constant_and_contains_initial_centroids():
    trace = compute_trace(SEVEN_POINTS, start="-5;100")
    (extent,) = {trace.get_scene(step / 2, View()).extent for step in range(2 * trace.last_step + 1)}
    assert (extent.left, extent.right) == (-5, 100)


def test_lines_replace_regions_above_two_dimensions():
    trace = compute_trace(make_blobs(40, dimension=5))
    scene = trace.get_scene(trace.last_step, View(columns=(1, 3)))
    assert not find_marks(scene.background, VoronoiRegions)
    (lines,) = find_marks(scene.background, Segments, LineStyle.LINK)
    assert lines.ends.tolist() == trace.result.centroid_history[-1][trace.labels][:, [1, 3]].tolist()
    assert "to its centroid" in scene.caption


def test_explained_point_shows_distances():
    scene = compute_trace(EIGHT_POINTS, start="A1,A4,A7").get_scene(2, View(selection=(7,), shows_explanation=True))
    assert find_marks(scene.foreground, Labels, LabelStyle.BADGE)[0].texts == ("1.414",)
    assert find_marks(scene.foreground, Labels, LabelStyle.MUTED_BADGE)[0].texts == ("2.236", "7.616")


def test_sse_chart_grows_and_picking_selects_step():
    trace = compute_trace(EIGHT_POINTS, start="A1,A4,A7")
    (chart,) = trace.get_charts(4, View())
    assert chart.marks[0].coordinates.tolist() == [[1, 67], [1.5, 37], [2, 29]]
    assert [chart.on_pick(x, 0).step for x in (-9, 1.4, 2.1, 99)] == [2, 3, 4, 8]


def test_timeline_events_mark_initialization_and_iterations():
    assert compute_trace(EIGHT_POINTS, start="A1,A4,A7").events.steps.tolist() == [1, 3, 5, 7, 8]
