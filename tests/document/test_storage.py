import json
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from visualizer.algorithms.registry import ALGORITHMS
from visualizer.core.errors import InputError
from visualizer.core.point_set import IdentifierColumn, KnownClasses, PointSet
from visualizer.core.progress import Cancelled, ignore_progress
from visualizer.document import storage
from visualizer.document.document import END_POSITION, Document
from visualizer.document.modes import get_modes
from visualizer.document.storage import FORMAT_VERSION, read_document, save_document
from visualizer.document.timeline import Timeline
from visualizer.model.frame import View
from visualizer.model.scene import Box

SAMPLES = Path(__file__).parent / "samples"
SAMPLE = (SAMPLES / "format-1.steps").read_bytes()


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("demos") / "my demo.steps"


def read_content(path, content):
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return read_document(path)


def modify_sample(*changes):
    """The sample, with a new value at each key path."""
    content = json.loads(SAMPLE)
    for (*key_path, last), value in changes:
        container = content
        for key in key_path:
            container = container[key]
        container[last] = value
    return content


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_sample_of_each_format_opens_and_runs(version):
    document = read_document(SAMPLES / f"format-{version}.steps")
    points = document.points
    assert points.values.tolist() == [[1, 1], [2, 1], [1.5, 2], [8, 8], [9, 8.5]]
    assert (points.title, points.columns, points.get_name(2)) == ("Cafés", ("east", "north"), "<b>x</b>")
    assert (points.classes.names, points.classes.codes.tolist()) == (("old", "new"), [0, 0, 0, 1, -1])
    assert (document.position, document.camera, document.view.selection) == (3, Box(0, 0, 12, 10), (1,))
    assert [trace.labels.tolist() for trace in Timeline.from_document(document).traces] == [[0, 0, 0, 1, 1]] * 2


def test_comma_in_a_saved_number_is_a_decimal_mark(path):
    assert (
        read_content(path, modify_sample((["runs", 0, "chosen", "eps"], "1,414"))).runs[0].user_parameters["eps"]
        == 1.414
    )


def test_format_2_keeps_row_numbers_and_identifiers_through_a_save(path):
    save_document(read_document(SAMPLES / "format-2.steps"), path)
    points = read_document(path).points
    assert (points.row_numbers.tolist(), points.get_name(4)) == ([1, 2, 4, 5, 6], "6")
    assert points.identifiers == IdentifierColumn("café id", ("007", "012", "031", "044", ""))


def test_distance_matrix_survives_a_save(path):
    save_document(read_document(SAMPLES / "format-2-distances.steps"), path)
    points = read_document(path).points
    assert (points.input_kind, points.names) == ("distances", ("A", "B", "C"))
    assert points.distance_matrix.tolist() == [[0, 1, 4], [1, 0, 3.5], [4, 3.5, 0]]


@pytest.mark.parametrize(
    ("old", "new"),
    [("[4, 3.5]", "[4]"), ("[4, 3.5]", "[4, -1]"), (", [4, 3.5]", ""), ('"distances",', '"points",')],
)
def test_invalid_distance_matrix_is_reported_as_damage(path, old, new):
    path.write_text((SAMPLES / "format-2-distances.steps").read_text().replace(old, new))
    with pytest.raises(InputError, match="damaged"):
        read_document(path)


def test_rows_of_a_format_1_document_count_over_the_points_used_even_after_a_save(path):
    content = modify_sample(
        (["points", "names"], None),
        (["points", "lines"], [2, 4, 5, 6, 7]),
        (["runs", 0, "chosen", "first_point"], "2"),
        (["runs", 1, "chosen", "start"], ["2", "4"]),
    )
    migrated = read_content(path, content)
    save_document(migrated, path)
    assert json.loads(path.read_bytes())["format"] == 2
    for document in (migrated, read_document(path)):
        result = Timeline.from_document(document).summary()
        assert result["dbscan"]["visit_order"][0] == 1
        assert result["kmeans"]["centroids_by_round"][0] == [[2, 1], [8, 8]]
        assert document.points.get_name(1) == "2"


@st.composite
def generate_documents(draw):
    count, width = draw(st.integers(0, 6)), draw(st.integers(1, 4))

    def draw_list(elements, size):
        return tuple(draw(st.lists(elements, min_size=size, max_size=size)))

    values = draw(arrays(float, (count, width), elements=st.floats(-1e100, 1e100)))
    names = draw_list(st.text(), count) or None if draw(st.booleans()) else None
    codes = np.array(draw_list(st.integers(-1, 1), count), dtype=int)
    classes = KnownClasses(draw(st.text()), draw_list(st.text(), 2), codes) if draw(st.booleans()) else None
    points = PointSet(values, draw_list(st.text(), width), names, classes, draw(st.text()), count % 3)
    mode = draw(st.sampled_from(list(get_modes().values())))
    candidates = {"standardize": True, "eps": 0.1 + 0.2, "start": "1,2;3,4", "divisor": "n", "fractions": True}
    declared_names = {parameter.name for algorithm in mode.algorithms for parameter in algorithm.parameters}
    document = mode.create_document(
        points, {n: v for n, v in candidates.items() if n in declared_names and draw(st.booleans())}
    )
    view = View(
        columns=draw_list(st.integers(0, max(width, 2) - 1), 2),
        shows_components=draw(st.booleans()),
        orbit=draw_list(st.floats(-720, 720), 2),
        colors_by_class=draw(st.booleans()),
        selection=tuple(np.arange(count)[::2]),
        shows_explanation=draw(st.booleans()),
        options=document.view.options,
        right_options=document.view.right_options,
    )
    camera = draw(st.sampled_from([None, Box(-0.1, 2, 3e50, 4)]))
    return replace(document, view=view, position=draw(st.sampled_from([0, 2, END_POSITION])), camera=camera)


def collect_state(document):
    points, known = document.points, document.points.classes
    return (
        (points.values.shape, points.values.tobytes(), points.columns, points.names),
        (points.title, points.rows_left_out, known and (known.title, known.names, known.codes.tolist())),
        [(run.algorithm, run.user_parameters) for run in document.runs],
        [[run.parameters.get(p.name, p.default) for p in run.algorithm.parameters] for run in document.runs],
        (document.view, document.position, document.camera),
    )


@given(generate_documents())
def test_document_round_trips(path, document):
    save_document(document, path)
    assert collect_state(read_document(path)) == collect_state(document)


@pytest.mark.parametrize("mode", get_modes().values(), ids=list(get_modes()))
def test_saved_document_gives_the_same_result(path, mode):
    document = mode.create_document()
    save_document(document, path)
    assert Timeline.from_document(read_document(path)).summary() == Timeline.from_document(document).summary()


def test_title_from_a_file_name_that_is_not_unicode_is_saved(path):
    document = read_content(path, SAMPLE)
    save_document(replace(document, points=replace(document.points, title="caf\udce9")), path)
    assert read_document(path).points.title == "caf?"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_demo_that_an_editor_saved_again_still_opens(path, encoding):
    content = SAMPLE.decode().replace("\n", "\r\n").encode(encoding)
    assert read_content(path, content).points.title == "Cafés"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"x,y\n1,2\n", "is not a Cluster Steps demo"),
        ({"cells": []}, "is not a Cluster Steps demo"),
        (b"[" * 100_000, "is not a Cluster Steps demo"),
        ({"app": "cluster-steps", "format": FORMAT_VERSION + 1, "runs": "of a new kind"}, "saved by a newer"),
        (SAMPLE[:-40], "is damaged"),
        (modify_sample((["format"], 0)), "“format” is not valid"),
        (modify_sample((["runs", 0, "algorithm"], "unknown")), "no algorithm “unknown”"),
        (modify_sample((["runs", 0, "chosen", "eps"], -1)), "eps must be"),
        (modify_sample((["points", "names"], ["A"])), "differ in length"),
        (modify_sample((["format"], 2), (["points", "row_numbers"], [1, 2])), "differ in length"),
        (modify_sample((["format"], 2), (["points", "row_numbers"], [1, 2, 2, 4, 5])), "points.row_numbers"),
        (modify_sample((["format"], 2), (["points", "identifiers"], {"title": "id", "values": []})), "in length"),
        (modify_sample((["points", "classes", "codes", 0], 2)), "points.classes.codes"),
        (modify_sample((["points", "columns", 0, "values", 0], 1e101)), "1e100"),
        (modify_sample((["view", "selection"], [5])), "view.selection"),
        (modify_sample((["view", "camera"], [1, 1, 1, 1])), "view.camera"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_file_that_cannot_be_opened_is_rejected_by_name(path, content, cause):
    with pytest.raises(InputError, match=f"“my demo.steps” .*{cause}"):
        read_content(path, content)


def test_missing_file_directory_and_oversized_file_are_rejected(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="could not be read"):
        read_document(tmp_path / "gone.steps")
    with pytest.raises(InputError, match="not an ordinary file"):
        read_document(tmp_path)
    monkeypatch.setattr(storage, "MAX_DOCUMENT_BYTES", len(SAMPLE) - 1)
    with pytest.raises(InputError, match="larger than the limit"):
        read_document(SAMPLES / "format-1.steps")


def iter_key_paths(value, key_path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*key_path, key)
            yield from iter_key_paths(value[key], (*key_path, key))


NUMBERS = st.sampled_from([-1, 0, 1, 2, 5, 51, 2**31, 10**30, 0.5, 1e-320, 1e100, 1e308])
STRINGS = st.sampled_from(["", "end", "A", "A,B", "1,1,2,2,1", "hand", "random", "manhattan", *ALGORITHMS])
INVALID_VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | STRINGS,
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(STRINGS, inner, max_size=1),
    max_leaves=6,
)
PARAMETERS = [(name, p.name) for name, algorithm in ALGORITHMS.items() for p in algorithm.parameters]


def check_runs_or_is_rejected(path, content):
    message = None
    try:
        document = read_content(path, content)
    except InputError as error:
        message = str(error)
    if message is not None:
        assert message.startswith("“my demo.steps” ")
        return
    timeline = Timeline.try_compute(document, ignore_progress)
    for position in (0, 0.5, 1, timeline.last_step / 2, document.position, END_POSITION):
        for frame in timeline.get_frames(position, document.view):
            assert frame.narration.headline
            assert np.isfinite(frame.scene.coordinates).all()


@settings(max_examples=200)
@given(st.sampled_from(list(iter_key_paths(json.loads(SAMPLE)))), NUMBERS | INVALID_VALUES)
def test_corrupt_value_runs_or_is_rejected(path, key_path, value):
    check_runs_or_is_rejected(path, modify_sample((key_path, value)))


@settings(max_examples=300)
@given(st.sampled_from(PARAMETERS), NUMBERS | INVALID_VALUES, st.booleans(), st.booleans())
@example(("dbscan", "eps"), None, False, False)
def test_corrupt_parameter_runs_or_is_rejected(path, parameter, value, in_view, flag):
    algorithm, name = parameter
    run = {"algorithm": algorithm, "chosen": {} if in_view else {name: value}}
    view = {"options": {name: value} if in_view else {}, "selection": [4, 4], "asking_why": True}
    view |= {"by_class": flag, "on_components": flag, "columns": [1, 1]}
    check_runs_or_is_rejected(path, modify_sample((["runs"], [run]), (["view"], view)))


@settings(max_examples=150)
@given(st.integers(0, len(SAMPLE)), st.integers(0, 30), st.binary(max_size=3))
def test_corrupt_bytes_run_or_are_rejected(path, start, length, patch):
    check_runs_or_is_rejected(path, SAMPLE[:start] + patch + SAMPLE[start + length :])


def test_cancelled_save_leaves_the_old_file(path):
    def cancel_at_the_end(fraction):
        if fraction == 1:
            raise Cancelled

    runs = read_content(path, SAMPLE).runs
    with pytest.raises(Cancelled):
        save_document(Document(PointSet.from_rows([1, 2]), runs), path, cancel_at_the_end)
    assert path.read_bytes() == SAMPLE


def test_kill_during_save_preserves_the_old_file(tmp_path):
    script = """
import os, pathlib, sys, time
from visualizer.document.modes import get_default_mode
from visualizer.document.storage import save_document
os.fsync = lambda descriptor: time.sleep(60)  # a slow disk
save_document(get_default_mode().create_document(), pathlib.Path(sys.argv[1]))
"""
    path = tmp_path / "demo.steps"
    path.write_bytes(SAMPLE)
    with subprocess.Popen([sys.executable, "-c", script, path]) as child:
        while child.poll() is None and not any(draft.stat().st_size for draft in tmp_path.glob(".draft-*")):
            time.sleep(0.01)
        assert child.poll() is None
        child.kill()
    assert path.read_bytes() == SAMPLE


def test_example_in_the_manual_opens_and_runs(path):
    manual = (Path(__file__).parents[2] / "docs" / "saved-demos.md").read_text("utf-8")
    document = read_content(path, manual.split("```json")[1].split("```")[0].encode())
    assert Timeline.from_document(document).traces[0].labels.tolist() == [0, 0, -1]


def test_chunked_points_round_trip(path):
    values = np.random.default_rng(0).normal(size=(2 * storage.VALUES_PER_CHUNK + 1, 2))
    points = replace(PointSet.from_rows(values), columns=("a\0b", "y"))
    save_document(get_modes()["dbscan"].create_document(points), path)
    reloaded = read_document(path).points
    assert np.array_equal(reloaded.values, values)
    assert reloaded.columns == points.columns
