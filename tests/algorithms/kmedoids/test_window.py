"""k-medoids in the window, with real clicks and keys."""

import numpy as np

from tests.gui.conftest import start as start


def test_keys_step_through_pam_and_a_dragged_medoid_restarts_it(start):
    user = start("kmedoids")
    user.press_keys("Right", "Right", "Right")
    assert user.headline == "Iteration 1: point K replaces point H as medoid 1"
    user.drag_through((12, 4), (13, 3), (13.3, 1.9))
    assert user.headline == "Initial medoids: M and D"
    user.press_keys("End")
    assert user.headline == "Converged, with cost 39.52"


def test_dragged_outlier_moves_the_centroid_but_not_the_medoid(start):
    user = start("compare", left="kmeans", right="kmedoids", dataset="one-outlier", step="end")
    before = user.session.timeline.summary()
    user.drag_through((20, 12), (19, 6), (19, 1))
    after = user.session.timeline.summary()
    assert after["kmedoids"]["medoids"] == before["kmedoids"]["medoids"]
    assert np.abs(np.subtract(after["kmeans"]["centroids"], before["kmeans"]["centroids"])).max() > 1
