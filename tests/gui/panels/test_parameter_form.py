import numpy as np
import pytest

from visualizer.algorithms.registry import ALGORITHMS
from visualizer.data.catalog import find_dataset


def test_entered_eps_changes_result_and_position_stays_at_end(start):
    user = start(dataset="eight-points", eps=2, min_samples=2, step="end")
    assert user.trace.summary()["noise"] == 3
    user.enter_text("eps", "sqrt(10)")
    assert user.trace.summary()["noise"] == 0
    assert user.session.step == user.trace.last_step


def test_dbscan_parameter_change_keeps_visited_point(start):
    user = start(dataset="eight-points", eps=2, min_samples=2, step=3)
    point = user.trace.get_point_at_step(3)
    user.enter_text("eps", "3,2")
    assert user.session.step != 3
    assert user.trace.get_point_at_step(user.session.step) == point


def test_invalid_value_shows_error_and_changes_nothing(user):
    user.enter_text("eps", "-1")
    assert "eps must be a number above 0" in user.notification_text
    assert user.find_widget("eps").text() == "1"
    user.enter_text("eps", "2")
    assert user.notification_text == ""


def test_ambiguous_number_is_rejected_and_field_is_reset(start):
    user = start(dataset="eight-points", eps=1.5)
    user.enter_text("eps", "1,500")
    assert "1.5 or 1500" in user.notification_text
    assert user.find_widget("eps").text() == "1.5"
    user.enter_text("min_samples", "1,000")
    assert "1 or 1000" in user.notification_text


def test_k_above_point_count_is_reverted(start):
    user = start("kmeans", dataset="eight-points", k=2)
    user.enter_text("k", "9")
    assert "9" in user.notification_text
    assert "8" in user.notification_text
    assert user.find_widget("k").text() == "2"
    assert user.trace.last_step > 0
    assert not user.window.action_registry["undo"].isEnabled()


def test_slider_handles_up_and_down_keys(user):
    user.find_widget("min_samples slider").setFocus()
    user.press_keys("Up", "Up", "Down")
    assert user.trace.parameters["min_samples"] == 5


def test_dragging_eps_circle_changes_eps_as_one_undo_entry(start):
    user = start(step=1)
    center = user.points.values[0]
    user.drag_through(center + np.array([1, 0]), center + np.array([1.3, 0]), center + np.array([1.5, 0]))
    assert user.trace.parameters["eps"] == pytest.approx(1.5, abs=0.03)
    user.press_keys("Ctrl+Z")
    assert user.trace.parameters["eps"] == 1


def test_start_here_sets_first_visited_point(start):
    user = start(dataset="eight-points")
    user.trigger_context_action((6, 4), "Start here")
    assert user.trace.summary()["visit_order"][0] == 5


def test_dragging_centroid_restarts_from_new_position(start):
    user = start("kmeans", dataset="eight-points", step=1)
    user.drag_through((1, 2), (3, 3), (4, 3))
    start_now = np.array(user.trace.summary()["centroids_by_round"][0])
    assert start_now == pytest.approx(np.array([[2, 10], [5, 8], [4, 3]]), abs=0.05)


def test_initial_centroids_can_be_set_by_clicking(start):
    user = start("kmeans", dataset="eight-points", k=2)
    user.select_item("Initialization", "Placed by hand")
    user.click_at((3, 7), (6, 6))
    assert len(user.points) == 8
    start_now = np.array(user.trace.summary()["centroids_by_round"][0])
    assert start_now == pytest.approx(np.array([[3, 7], [6, 6]]), abs=0.05)


def test_initial_centroids_can_be_entered_as_point_names(start):
    user = start("kmeans", dataset="eight-points", k=3)
    user.select_item("Initialization", "Typed")
    user.enter_text("Initialization, typed", "A2,A3")
    assert user.trace.summary()["centroids_by_round"][0] == [[2, 5], [8, 4]]
    assert user.find_widget("k").text() == "2"


def test_new_initialization_draws_other_centroids(start):
    user = start("kmeans")
    before = user.trace.summary()["centroids_by_round"][0]
    user.click_widget("New initialization")
    assert user.trace.summary()["centroids_by_round"][0] != before


def test_dragged_pca_axis_is_released_at_next_step(start):
    user = start("pca", step=4)
    user.drag_through(user.session.frames[0].scene.handles[0].coordinates, (10, 5), (10, 10))
    assert "45°" in user.headline
    user.press_keys("Right")
    assert "10°" in user.headline


def test_canvas_shows_selected_columns_and_explains_disabled_adding(start):
    user = start(dataset="iris")
    user.select_item("Feature on the y axis", "petal length")
    scene = user.session.frames[0].scene
    assert np.array_equal(scene.coordinates, user.points.values[:, [0, 2]])
    user.click_at((7.5, 2))
    assert len(user.points) == 150
    assert "cannot be added" in user.notification_text


def test_progress_row_does_not_move_canvas(user):
    before = user.canvas.geometry(), user.canvas.visible_box
    user.session.run_worker.progress_changed.emit(0.5)
    user.wait_until_idle()
    assert user.find_widget("Cancel").isEnabled()
    assert (user.canvas.geometry(), user.canvas.visible_box) == before


def test_collapsed_non_default_options_are_listed(start):
    user = start(dataset="eight-points")
    non_default_label = user.find_widget("Changed options")
    assert non_default_label.text() == ""
    user.click_widget("More options")
    user.select_item("Distance", "Manhattan")
    assert non_default_label.text() == ""
    user.click_widget("More options")
    assert non_default_label.text() == "Distance: Manhattan"


def test_failed_run_shows_its_parameter_values(start):
    user = start("kmeans")
    user.press_keys("Ctrl+N")
    user.click_at((5, 5))
    assert (user.find_widget("k").text(), user.find_widget("Initialization").currentText()) == ("3", "k-means++")


@pytest.mark.parametrize("dataset", ["eight-points", "iris"])
@pytest.mark.parametrize("algorithm", ALGORITHMS.values(), ids=list(ALGORITHMS))
def test_predicted_value_matches_value_used_by_run(algorithm, dataset):
    points = find_dataset(dataset).load_points()
    expected = {p.name: p.predict_value({}, len(points.columns)) for p in algorithm.parameters}
    taken = algorithm.run(points, {}).parameters
    assert all(value in (None, taken.get(name)) for name, value in expected.items())


def test_entered_expression_is_kept_while_it_equals_value(user):
    user.enter_text("eps", "sqrt(2)")
    user.press_keys("End")
    assert user.find_widget("eps").text() == "sqrt(2)"
    user.press_keys("Ctrl+Z")
    assert user.find_widget("eps").text() == "1"


@pytest.mark.parametrize(("keys", "first", "last"), [((), "Method", "Seed"), (("Ctrl+2",), "Divisor", "Divisor")])
def test_tab_key_moves_from_more_options_to_its_editors(user, keys, first, last):
    user.press_keys(*keys)
    user.click_widget("More options")
    user.find_widget("More options").setFocus()
    reached = []
    while len(reached) < 20 and not any(name.startswith("Standardize") for name in reached):
        user.press_keys("Tab")
        reached.append(user.window.focusWidget().accessibleName())
    assert (reached[0], reached[-2]) == (first, last)


def test_action_button_does_not_elide_the_changed_options(start):
    user = start("kmeans", size=(1024, 640), standardize=True)
    label, button = user.find_widget("Changed options"), user.find_widget("New initialization")
    assert label.text().endswith("Standardize the features")
    assert label.geometry().top() > button.geometry().bottom()
