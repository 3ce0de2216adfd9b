"""At any magnitude, every output agrees with the same run at magnitude 1, or the run is refused."""

import ast
import contextlib
import io
import json
import re
import runpy
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import visualizer
from tests.algorithms.test_contract import flatten_marks
from visualizer.algorithms.common.scores import compute_silhouette
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.core.distances import CoordinateDistances
from visualizer.core.errors import InputError
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet
from visualizer.core.progress import ignore_progress
from visualizer.document.document import Document
from visualizer.document.run_config import RunConfig
from visualizer.document.scale_diagnostics import iter_scale_diagnostics
from visualizer.document.timeline import Timeline
from visualizer.export.options import ExportOptions
from visualizer.export.writers import export_document
from visualizer.model.calculation import Table
from visualizer.model.frame import View
from visualizer.teaching.worksheets import build_worksheets

# Powers of two scale small integers exactly: about 5e-324, 1e-320, 1e-160, 1e-140, 1e-60 and 5e98.
SCALES = [2.0**exponent for exponent in (-1074, -1063, -532, -465, -200, 328)]
UNDERFLOW_TOLERANCE = 1e-322  # the rounding error of a sum of subnormal squares
EIGHT_POINTS = np.array([[2, 10], [2, 5], [8, 4], [5, 8], [7, 5], [6, 4], [1, 2], [4, 9]], dtype=float)
INVARIANT_KEYS = ("labels", "roles", "visit_order", "cluster_sizes", "explained_variance_ratio")
INVARIANT_KEYS += ("silhouette", "silhouette_values", "simplified_silhouette")
INVARIANT_KEYS += ("scores",)
UNIT_POWERS = {"sse": 2, "eigenvalues": 2, "covariances": 2, "weights": 0, "responsibilities": 0, "log_likelihood": 0}
"""The power of the coordinates' unit that each result has, if it is not 1."""
VARIANTS = {
    "dbscan": [{}, {"metric": "manhattan"}, {"method": "definition"}],
    "kmeans": [{}, {"metric": "manhattan"}, {"start": "random", "empty": "relocate"}],
}


@pytest.fixture(autouse=True)
def no_matplotlib(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)


def make_demo(name, rows, scale, options):
    if name == "dbscan":
        options = options | {"eps": 1.1 if options["standardize"] else 3 * scale, "min_samples": 3}
    return Document(PointSet.from_rows(rows * scale), (RunConfig(ALGORITHMS[name], options),))


def get_results(trace):
    results = trace.get_results()
    return results | results.get("pca", {}) | results.get("kmeans", {})


def assert_finite(output):
    """Every float in `output` is finite, and no string in it shows a value that is not."""
    for value in flatten_marks(output):
        if isinstance(value, str):
            assert not re.search(r"\b(nan|inf|infinity)\b", value, re.IGNORECASE)
        else:
            assert np.isfinite(value)


def check_steps(trace):
    json.dumps(trace.summary(), allow_nan=False)
    for step in range(trace.last_step + 1):
        assert_finite((trace.get_frame(step, View()), trace.get_frame(max(step - 0.4, 0), View())))
        assert_finite((trace.explain(step), trace.explain_point(0, step), trace.get_point_status(0, step)))
        for table in trace.get_calculation(step, View(options={"fractions": step % 2})):
            rows = map(table.get_row, range(table.row_count)) if isinstance(table, Table) else ()
            assert_finite([cell.get_derivation() for row in rows for cell in row.cells if cell.get_derivation])
    assert_finite(str(trace.compare_with_reference(ignore_progress)))


def check_questions(algorithm, trace):
    try:
        questions = list(algorithm.questions.build_practice(trace, View()))
    except InputError:
        questions = []
    for ask in algorithm.questions.kinds.values():
        questions += (ask(trace, step, View()) for step in range(1, trace.last_step + 1))
    for question in filter(None, questions):
        assert_finite(question)
        assert question.form.is_correct(question.form.answer)


def check_script(demo, timeline, path):
    export_document(demo, timeline, path, ExportOptions(force=True))
    with contextlib.redirect_stdout(io.StringIO()) as output:
        runpy.run_path(str(path))
    results = get_results(timeline.longest_trace)
    for key, _, text in (line.partition(": ") for line in output.getvalue().splitlines()[1:]):
        actual, expected = ast.literal_eval(text), results[key]
        if key == "roles":
            assert actual == expected
        elif key != "components":  # directions with equal eigenvalues are arbitrary
            magnitude = np.abs(timeline.longest_trace.space.values).max() ** UNIT_POWERS.get(key, 1)
            actual, expected = np.array(actual, dtype=float), np.array(expected, dtype=float)  # None becomes NaN
            tolerance = 1e-9 * (1 if key in (*INVARIANT_KEYS, "noise") else magnitude)
            if key == "log_likelihood":  # the determinant of a singular covariance keeps about four digits
                tolerance = 1e-2
            np.testing.assert_allclose(
                actual, expected, rtol=0, atol=max(tolerance, UNDERFLOW_TOLERANCE * (key == "sse")), err_msg=key
            )


def check_scaled_run(name, rows, scale, options, path):
    demo = make_demo(name, rows, scale, options)
    timeline = Timeline.try_compute(demo, ignore_progress)
    if timeline.error:
        assert name not in ("dbscan", "kmeans")
        assert scale < 1e-150
        assert not options["standardize"]
        assert "too small to be squared" in str(timeline.error)
        return
    trace, reference = (
        timeline.longest_trace,
        Timeline.from_document(make_demo(name, rows, 1.0, options)).longest_trace,
    )
    actual, expected = get_results(trace), get_results(reference)
    for key in INVARIANT_KEYS:
        assert actual.get(key) == pytest.approx(expected.get(key), abs=1e-9), key
    for key in {"sse", "eigenvalues"} & actual.keys():
        unit = 1 if options["standardize"] else scale
        tolerance = max(1e-9 * unit**2, UNDERFLOW_TOLERANCE)
        assert actual[key] == pytest.approx(np.multiply(expected[key], unit) * unit, rel=1e-6, abs=tolerance), key
    check_outputs(demo, timeline, path)


def check_outputs(demo, timeline, path):
    trace, algorithm = timeline.longest_trace, demo.runs[0].algorithm
    check_steps(trace)
    for study in algorithm.sweeps:
        *_, result = study.compute_results(trace, ignore_progress)
        assert_finite(study.build_report(result, trace))
    if algorithm.questions:
        check_questions(algorithm, trace)
    if algorithm.exercises:
        assert_finite(build_worksheets(demo, timeline))
    if algorithm.build_script:
        check_script(demo, timeline, path)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("scale", SCALES, ids="{:.0e}".format)
@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_output_is_right_or_refused(name, scale, standardize, tmp_path):
    check_scaled_run(name, EIGHT_POINTS, scale, {"standardize": standardize}, tmp_path / "run.py")


@st.composite
def draw_rows(draw):
    row = st.tuples(*[st.integers(-9, 9)] * draw(st.integers(1, 4)))
    return np.array(draw(st.lists(row, min_size=5, max_size=8, unique=True)), dtype=float)


@pytest.mark.parametrize("name", ALGORITHMS)
@settings(max_examples=12)
@given(rows=draw_rows(), scale=st.sampled_from(SCALES), standardize=st.booleans(), data=st.data())
def test_random_points_give_right_outputs_or_are_refused(name, tmp_path, rows, scale, standardize, data):
    options = {"standardize": standardize} | data.draw(st.sampled_from(VARIANTS.get(name, [{}])))
    check_scaled_run(name, rows, scale, options, tmp_path / "run.py")


@pytest.mark.parametrize("scale", SCALES, ids="{:.0e}".format)
def test_lengths_scores_and_notes_scale_with_the_coordinates(scale):
    assert Metric.EUCLIDEAN.compute_norm(np.array([[3, 4], [0, 0]]) * scale).tolist() == [5 * scale, 0]
    assert Metric.EUCLIDEAN.compute_norm(np.array([3, 4]) * scale) == 5 * scale
    labels = np.array([0, 2, 1, 0, 1, 1, 2, 0])
    spaces = (FeatureSpace.from_points(PointSet.from_rows(EIGHT_POINTS * each)) for each in (scale, 1))
    actual, expected = (compute_silhouette(CoordinateDistances(space, Metric.EUCLIDEAN), labels) for space in spaces)
    assert actual.score == pytest.approx(expected.score)
    space = FeatureSpace.from_points(PointSet.from_rows(np.array([[0, 0], [1, 15]]) * scale))
    assert "15 times" in str(*iter_scale_diagnostics(space))


@pytest.mark.parametrize("name", ALGORITHMS)
@settings(max_examples=15)
@given(rows=draw_rows(), standardize=st.booleans(), data=st.data())
def test_mixed_magnitudes_give_finite_outputs_or_are_refused(name, tmp_path, rows, standardize, data):
    scales = [data.draw(st.sampled_from([1e-320, 1e-160, 1.0, 1e100 / 9])) for _ in rows.T]
    points = PointSet.from_rows((rows * scales).clip(-1e100, 1e100))
    demo = Document(points, (RunConfig(ALGORITHMS[name], {"standardize": standardize}),))
    timeline = Timeline.try_compute(demo, ignore_progress)
    if timeline.error:
        assert re.search("too small to be squared|distinct point", str(timeline.error))
    else:
        check_outputs(demo, timeline, tmp_path / "run.py")


def test_kmeans_separates_tiny_distances_beside_an_outlier():
    run = visualizer.trace([0, 1e-200, 8e-200, 9e-200, 1], "kmeans", start="0;9e-200;1")
    assert run.summary()["labels"] == [0, 0, 1, 1, 2]


def test_dbscan_refuses_only_an_eps_that_it_cannot_resolve():
    rows, options = [0, 1e-200, 5e-200, 1], {"eps": 1e-200, "min_samples": 2}
    with pytest.raises(InputError, match="eps = 1e−200 is too small"):
        visualizer.trace(rows, **options)
    assert visualizer.trace(rows, metric="manhattan", **options).summary()["labels"] == [0, 0, -1, -1]
    assert visualizer.trace([0, 0, 1], **options).summary()["labels"] == [0, 0, -1]


@pytest.mark.parametrize("exponent", [-160, -200, -315, 90])
def test_a_distance_of_exactly_eps_counts_at_any_magnitude(exponent):
    rows = [float(f"{tenths}e{exponent}") for tenths in range(1000, 1060, 3)]
    run = visualizer.trace(rows, eps=float(f"3e{exponent}"), min_samples=3)
    assert run.summary()["roles"] == ["border", *["core"] * 18, "border"]
