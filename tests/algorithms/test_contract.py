"""What the rest of the app relies on, for every algorithm in the registry."""

import dataclasses
import gc
import json
import re
import weakref

import numpy as np
import pytest

from visualizer.algorithms.common.tabs import EVALUATION_CATEGORY
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.core.point_set import PointSet
from visualizer.core.progress import ignore_progress
from visualizer.document.document import Document
from visualizer.document.modes import get_modes
from visualizer.document.run_config import RunConfig
from visualizer.document.timeline import Timeline
from visualizer.model.frame import Frame, View
from visualizer.model.marks import CachedLayer

random = np.random.default_rng(0)
ORDINARY = {
    "two columns": random.normal(size=(12, 2)),
    "one column": random.normal(size=(9, 1)),
    "three columns": random.normal(size=(12, 3)),
    "more columns than points": random.normal(size=(6, 9)),
    "a line": np.outer(np.arange(7), [1, 2]),
    "a constant column": np.column_stack([np.arange(7), np.full(7, 0.1)]),
    "copies": np.repeat(random.normal(size=(4, 2)), 3, axis=0),
    "enormous": random.uniform(-1e100, 1e100, size=(8, 2)),
    "tiny": random.normal(size=(8, 2)) * 1e-60,
}
DEGENERATE = {"one point": [[3, 4]], "identical points": [[2, 2]] * 4, "two points": [[0, 0], [1, 1]]}


def flatten_marks(value):
    """Every number and word in a frame, in order."""
    if isinstance(value, CachedLayer):
        yield from flatten_marks((value.opacity, value.build_marks()))
    elif isinstance(value, Frame):
        yield from flatten_marks((value.step, value.scene, value.narration, value.charts))
    elif dataclasses.is_dataclass(value):
        yield from flatten_marks([getattr(value, field.name) for field in dataclasses.fields(value)])
    elif isinstance(value, np.ndarray):
        yield from value.ravel().tolist()
    elif isinstance(value, tuple | list):
        for item in value:
            yield from flatten_marks(item)
    elif isinstance(value, int | float | str):
        yield value


def check_frame(trace):
    view, lines = View(), {line.name for line in trace.pseudocode}
    positions = [step - part for step in range(trace.last_step + 1) for part in (0.4, 0) if step >= part]
    forward = [list(flatten_marks(trace.get_frame(position, view))) for position in positions]
    backward = [list(flatten_marks(trace.get_frame(position, view))) for position in reversed(positions)]
    assert forward == backward[::-1]
    assert np.isfinite([value for frame in forward for value in frame if isinstance(value, float)]).all()
    for step in range(trace.last_step + 1):
        narration = trace.get_narration(step, view)
        assert narration.headline
        assert narration.body
        assert narration.active_lines <= lines
        assert step == 0 or trace.get_step_name(step)
        assert not re.search(r"\b(nan|inf|None)\b", trace.explain(step))
    assert json.loads(json.dumps(trace.summary(), allow_nan=False))["steps"] == trace.last_step


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("points", ORDINARY)
@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_step_has_narration_and_a_finite_path_independent_scene(name, points, standardize):
    check_frame(ALGORITHMS[name].run(PointSet.from_rows(ORDINARY[points]), {"standardize": standardize}))


@pytest.mark.parametrize("points", DEGENERATE)
@pytest.mark.parametrize("name", ALGORITHMS)
def test_degenerate_points_get_a_run_or_a_sentence(name, points):
    demo = Document(PointSet.from_rows(DEGENERATE[points]), (RunConfig(ALGORITHMS[name]),))
    timeline = Timeline.try_compute(demo, ignore_progress)
    if timeline.error:
        assert re.fullmatch(r"\S.{20,250}\.", str(timeline.error))
    else:
        check_frame(timeline.longest_trace)


@pytest.mark.parametrize("algorithm", ALGORITHMS.values(), ids=ALGORITHMS)
def test_a_run_is_freed_without_the_collector_of_cycles(algorithm):
    trace = algorithm.run(PointSet.from_rows(ORDINARY["three columns"]), {}, ignore_progress)
    gc.disable()
    try:
        check_frame(trace)
        left = weakref.ref(trace)
        del trace
        assert left() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_finds_clusters_is_true_if_the_run_computes_labels(algorithm):
    timeline = Timeline.from_document(get_modes()[algorithm].create_document())
    is_evaluation = ALGORITHMS[algorithm].category == EVALUATION_CATEGORY
    assert ALGORITHMS[algorithm].finds_clusters == (timeline.traces[0].labels is not None and not is_evaluation)
