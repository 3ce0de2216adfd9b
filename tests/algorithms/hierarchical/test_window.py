import json

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from tests.gui.conftest import start  # noqa: F401 (a fixture)
from tests.gui.simulated_user import LEFT_BUTTON
from visualizer.cli.main import main


def test_stepping_dragging_the_cut_and_changing_parameters(start):  # noqa: F811
    user = start("hierarchical")
    user.click_widget("Merge D and E")
    assert user.headline == "D and E merge at height 0.9434"
    user.press_keys("End")
    assert user.headline == "The cut gives 4 clusters"
    view, tree = user.find_widget("Dendrogram"), user.trace.result.tree
    press, release = (QPointF(*pixel) for pixel in view.to_pixels(np.array([[5, 3.5], [5, 8.5]])))
    QTest.mousePress(view.viewport(), LEFT_BUTTON, pos=press.toPoint())
    user.move_mouse(view.viewport(), release, LEFT_BUTTON)
    user.wait_until_idle()
    assert user.headline == "The cut gives 2 clusters"
    QTest.mouseRelease(view.viewport(), LEFT_BUTTON, pos=release.toPoint())
    assert user.trace.result.tree is tree
    user.enter_text("k", "3")
    user.select_item("Linkage", "Ward")
    assert (user.headline, user.trace.parameters["distance_threshold"]) == ("The cut gives 3 clusters", None)
    user.click_widget("More options")
    user.select_item("Distance", "Manhattan")
    assert user.trace.parameters["linkage"] == "average"


def test_saved_run_opens_with_either_cut(tmp_path, capsys):
    path = str(tmp_path / "run.steps")
    for options in ([], ["--distance-threshold", "6"]):
        assert main(["hierarchical", *options, "--force", "--export", path]) == 0
        capsys.readouterr()
        assert main([path, "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["cluster_sizes"] == ([6, 3, 3] if options else [3, 3, 3, 3])
    assert main([path, "-k", "2", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["cluster_sizes"] == [6, 6]
    assert main([path, "--linkage", "ward", "--metric", "manhattan", "--json"]) == 2
