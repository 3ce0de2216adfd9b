import numpy as np
import pytest

from tests.algorithms.kmeans.examples import EIGHT_POINTS, compute_trace, make_blobs
from visualizer.algorithms.kmeans import ALGORITHM
from visualizer.core.point_set import PointSet
from visualizer.model.frame import View

STARTS = [
    {},
    {"start": "random"},
    {"start": "A1,A4,A7"},
    {"start": "2,4,7"},
    {"start": "0,0;5,5;9,9"},
    {"start_labels": "1,1,2,2,3,3,1,2"},
    {"start": "hand", "placed": "0,0;5,5;9,9"},
]


class FakeSession:
    """Stores only the parameters that the user set, as `Session` does."""

    def __init__(self, points=EIGHT_POINTS, **parameters):
        self.points, self.parameters = points, parameters

    @property
    def trace(self):
        return compute_trace(self.points, **self.parameters)

    def apply_changes(self, values):
        self.parameters = self.parameters | ALGORITHM.get_implied_changes(self.trace.parameters, values) | values

    def edit_points(self, edited):
        self.parameters = self.parameters | self.trace.get_changes_after_edit(edited)
        self.points = edited

    def click_canvas(self, *coordinates):
        self.apply_changes(self.trace.get_scene(1, View()).on_click(np.array(coordinates, dtype=float)).values)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("parameters", STARTS)
def test_edits_preserve_initial_centroids_and_step_numbers(parameters, standardize):
    session = FakeSession(**parameters, standardize=standardize)
    before = session.trace
    session.edit_points(session.points.add_points(np.array([[40.0, 40.0]])))
    session.edit_points(session.points.move_points(np.array([3]), np.array([[0.0, 0.0]])))
    session.edit_points(session.points.remove_points(np.array([0])))
    assert session.trace.result.initialization.prototypes.tolist() == before.result.initialization.prototypes.tolist()
    assert session.trace.events.steps[0] == before.events.steps[0]


@pytest.mark.parametrize("start", ["k-means++", "random", "A1,A4,A7"])
def test_adding_point_preserves_start_value(start):
    session = FakeSession(start=start)
    before = session.trace.parameters["start"]
    session.edit_points(EIGHT_POINTS.add_points(np.array([[40.0, 40.0]])))
    assert session.trace.parameters["start"] == before


@pytest.mark.parametrize("parameters", STARTS)
@pytest.mark.parametrize("values", [{"k": 2}, {"seed": 5}])
def test_changing_k_or_seed_reinitializes(parameters, values):
    session = FakeSession(**parameters)
    session.edit_points(EIGHT_POINTS.add_points(np.array([[40.0, 40.0]])))
    session.apply_changes(values)
    method = "random" if parameters.get("start") == "random" else None
    assert (
        session.trace.result.initialization.point_indices
        == compute_trace(session.points, start=method, **values).result.initialization.point_indices
    )


@pytest.mark.parametrize("parameters", STARTS)
@pytest.mark.parametrize(
    ("values", "k"), [({"start": "A1,A2"}, 2), ({"start_labels": "1,2,3,4,1,2,3,4"}, 4), ({"start": "random"}, 3)]
)
def test_new_start_value_replaces_previous_initialization(parameters, values, k):
    session = FakeSession(k=3, **parameters)
    session.apply_changes(values)
    assert session.trace.result.k == k
    assert (
        session.trace.result.centroid_history[0].tolist()
        == compute_trace(EIGHT_POINTS, **values).result.centroid_history[0].tolist()
    )


def test_reinitialize_action_keeps_k_and_changes_points():
    session, seen = FakeSession(PointSet.from_rows(make_blobs(200)), start="0,0;1,1"), set()
    for _ in range(4):
        session.apply_changes(session.trace.actions[0].change.values)
        seen.add(session.trace.result.initialization.point_indices)
    assert [len(rows) for rows in seen] == [2] * 4


def test_manual_placement_takes_k_clicks():
    session = FakeSession()
    session.apply_changes({"start": "hand"})
    session.apply_changes({"k": 2})
    session.click_canvas(1, 1)
    assert session.trace.get_narration(1, View()).headline == "Click to place centroid 2 of 2"
    session.apply_changes(session.trace.get_point_actions(3, 1)[0].change.values)
    assert session.trace.result.centroid_history[0].tolist() == [[1, 1], [5, 8]]
    assert session.trace.get_scene(1, View()).on_click is None


def test_high_dimensional_click_selects_nearest_point():
    session = FakeSession(PointSet.from_rows([[0, 0, 7], [5, 5, 9]]), start="hand", k=1)
    session.click_canvas(4, 4)
    assert session.trace.result.centroid_history[0].tolist() == [[5, 5, 9]]


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("step", [3, 5])
def test_dragging_centroid_restarts_from_current_centroids(standardize, step):
    session = FakeSession(standardize=standardize)
    handles = session.trace.get_scene(step, View()).handles
    change = handles[1].on_drag(np.array([0.5, 0.25]))
    session.apply_changes(change.values)
    coordinates = [handle.coordinates for handle in session.trace.get_scene(change.step, View()).handles]
    np.testing.assert_allclose(coordinates, [handles[0].coordinates, [0.5, 0.25], handles[2].coordinates])


def test_dragging_preserves_hidden_features():
    handle = compute_trace([[0, 1, 2], [5, 6, 7]], start="0,1,2;").get_scene(1, View(columns=(2, 0))).handles[0]
    assert handle.on_drag(np.array([8.0, 9.0])).values["placed"] == ((9, 1, 8),)


def test_point_action_replaces_centroid():
    session = FakeSession(start="A1,A4,A7")
    session.apply_changes(session.trace.get_point_actions(1, 0)[2].change.values)
    assert session.trace.result.centroid_history[0].tolist() == [[2, 10], [5, 8], [2, 5]]


def test_dragged_centroid_follows_pointer_on_principal_plane():
    trace, view = compute_trace(make_blobs(60, 5)), View(shows_components=True)
    scene = trace.get_scene(trace.last_step, view)
    change = scene.handles[0].on_drag(np.array([1.0, -2.0]))
    dragged = compute_trace(trace.points, **change.values).get_scene(change.step, view)
    assert dragged.handles[0].coordinates == pytest.approx([1, -2])
    assert scene.extent.left == pytest.approx(scene.coordinates[:, 0].min())
