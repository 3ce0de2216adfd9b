from tests.gui.conftest import start  # noqa: F401


def test_one_click_evaluates_a_clustering_and_returns(start):  # noqa: F811
    user = start("dbscan")
    user.click_widget("More options")
    user.select_item("Distance", "Manhattan")
    user.press_keys("End")
    clustering = user.trace
    user.click_widget("Evaluate the clusters")
    assert (user.trace.algorithm, user.trace.parameters["metric"]) == ("evaluate", "manhattan")
    assert user.trace.labels.tolist() == clustering.labels.tolist()
    assert "ilhouette" in user.headline
    user.click_widget("Back to DBSCAN")
    assert user.trace.algorithm == "dbscan"
    user.click_widget("Evaluate the clusters")
    user.press_keys("Ctrl+Z")
    assert (user.trace.algorithm, user.session.step) == ("dbscan", clustering.last_step)


def test_point_moves_to_another_cluster_from_its_menu(start):  # noqa: F811
    user = start("evaluate")
    user.press_keys("End")
    user.trigger_context_action((7, 6), "Move to cluster 2")
    assert user.find_widget("Clusters").text() == "1,1,1,2,2,2,3,3,3"
    assert user.trace.summary()["adjusted_rand"] == 1
    user.enter_text("Clusters", "1,2")
    assert "one label for each point" in user.notification_text
    user.press_keys("Ctrl+Z")
    assert user.find_widget("Clusters").text() == "cluster"
