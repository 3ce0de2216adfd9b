"""A result that arrives after a newer request changes nothing."""

import pytest

from visualizer.gui import worker
from visualizer.model.parameters import ParameterChange


@pytest.fixture
def delayed_results(monkeypatch):
    """Deliver every result in a later event."""
    monkeypatch.setattr(worker, "WAIT_SECONDS", 0)


def test_pending_projection_is_dropped_on_mode_change(start, delayed_results):
    user = start("pca-kmeans")
    user.session.update_view(columns=(2, 3))
    user.session.set_mode("dbscan")
    user.wait_until_idle()
    assert user.session.view.columns == (0, 1)


def test_last_requested_projection_wins(start, delayed_results):
    user = start(dataset="iris")
    before = user.session.view.columns
    user.session.update_view(columns=(2, 3))
    user.session.update_view(columns=before)
    user.wait_until_idle()
    assert user.session.view.columns == before


def test_requested_step_is_dropped_on_mode_change(start, delayed_results):
    user = start("compare")
    user.session.apply_change(ParameterChange({"k": 4}, step=1), side=1)
    user.session.set_mode("dbscan")
    user.wait_until_idle()
    assert user.session.step == 0


def test_cancelling_the_run_of_a_new_tab_keeps_the_last_edit(start, delayed_results):
    user = start(dataset="eight-points")
    user.click_at((3, 7))
    user.session.set_mode("kmeans")
    user.session.cancel_run()
    user.wait_until_idle()
    assert len(user.points) == 9
    assert "cancelled" in str(user.session.timeline.error)
