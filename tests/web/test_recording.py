"""The recorded data of a page, without a browser."""

import msgspec
import pytest

from visualizer.algorithms.registry import ALGORITHMS
from visualizer.cli.main import main
from visualizer.document.loading import LoadRequest
from visualizer.document.timeline import Timeline
from visualizer.export.formats import MAX_PAGE_POINTS
from visualizer.export.web.frame_recorder import FrameRecorder
from visualizer.export.web.page import build_page_data, render_page
from visualizer.export.web.run_recorder import Detail, RunRecorder, select_steps


@pytest.mark.parametrize("algorithm", list(ALGORITHMS))
def test_every_algorithm_is_recorded_with_colors_for_both_themes(qapp, algorithm):
    document = LoadRequest.from_options({"algorithm": algorithm}).load_document().document
    timeline, recorder = Timeline.from_document(document), FrameRecorder()
    run_recorder, last_step = RunRecorder(recorder, document, timeline), timeline.last_step
    steps = [run_recorder.record_step(step, Detail(2, 3)) for step in (1, last_step // 2, last_step)]
    run = msgspec.structs.replace(run_recorder.record_run(range(1)), steps=steps)
    data = build_page_data("", [run], recorder)
    assert all(drawing.commands for step in steps for frame in step.panes[0].frames for drawing in frame.scene)
    # An unrecognized colour is recorded in lower case, and a theme's in upper case.
    assert [light for light, dark in data.tables.colors if light == dark and light[:7] != light[:7].upper()] == []
    assert render_page(data).startswith("<!doctype html>")


def test_large_run_keeps_its_first_and_last_steps():
    options = {"algorithm": "dbscan", "generate": "blobs", "points": 5000}
    timeline = Timeline.from_document(LoadRequest.from_options(options).load_document().document)
    steps = select_steps(timeline, range(timeline.last_step + 1))
    assert steps[:5] == [0, 1, 2, 3, 4]
    assert steps[-1] == timeline.last_step
    assert len(steps) <= 60


def test_too_many_points_are_refused_before_the_run(tmp_path, capsys, monkeypatch):
    monkeypatch.delattr(Timeline, "try_compute")
    arguments = ["dbscan", "--generate", "blobs", "--points", str(MAX_PAGE_POINTS + 1)]
    assert main([*arguments, "--export", str(tmp_path / "run.html")]) == 2
    assert "at most 20,000 points" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
