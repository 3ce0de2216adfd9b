from tests.gui.conftest import start  # noqa: F401
from tests.gui.test_linked_plot import drag_through


def test_dragging_the_line_cuts_the_plot_and_the_button_returns_to_xi(start):  # noqa: F811
    user = start("optics")
    user.click_widget("Visit point 1")
    assert user.headline == "Point 1 is first, so its reachability stays ∞"
    user.press_keys("End")
    assert user.headline == "OPTICS finds 3 clusters"
    ordering = user.trace.result.ordering
    drag_through(user, user.find_widget("Reachability plot"), (250, 0.68), (250, 0.55), (250, 0.45))
    assert (user.trace.parameters["eps"], user.headline) == (0.45, "OPTICS finds 2 clusters")
    assert user.trace.result.ordering is ordering
    user.click_widget("Use xi")
    assert (user.trace.parameters["eps"], user.headline) == (None, "OPTICS finds 3 clusters")
    user.enter_text("eps", "0.1")
    assert user.trace.summary()["noise"] >= 100  # the whole sparse group
    user.enter_text("xi", "0.15")
    assert (user.trace.parameters["eps"], user.trace.summary()["noise"]) == (None, 0)
