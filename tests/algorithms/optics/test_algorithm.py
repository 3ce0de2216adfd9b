import ast
import runpy
import sys

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import OPTICS

from visualizer.algorithms.optics import ALGORITHM, MAX_POINTS
from visualizer.core.errors import InputError
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Cancelled, ignore_progress
from visualizer.document.document import Document
from visualizer.document.run_config import RunConfig
from visualizer.document.timeline import Timeline
from visualizer.export.options import ExportOptions
from visualizer.export.writers import export_document
from visualizer.model.reference import Verdict

LINE = [1, 2, 4, 12, 14, 17]


def run_optics(rows, **parameters):
    return ALGORITHM.run(PointSet.from_rows(rows), parameters)


def fit_sklearn(values, eps=None, **options):
    with np.errstate(divide="ignore"):
        return OPTICS(cluster_method="dbscan" if eps else "xi", eps=eps, **options).fit(values)


def assert_matches_model(trace, model, unit=1):
    result = trace.result
    assert result.ordering.order.tolist() == model.ordering_.tolist()
    assert result.ordering.predecessors.tolist() == model.predecessor_.tolist()
    assert result.labels.tolist() == model.labels_.tolist()
    np.testing.assert_allclose(result.reachability, model.reachability_ * unit, rtol=1e-9)
    np.testing.assert_allclose(result.core_distances, model.core_distances_ * unit, rtol=1e-9)


def test_hand_example():
    summary = run_optics(LINE, min_samples=3, eps=5).summary()
    assert summary["ordering"] == [0, 1, 2, 3, 4, 5]
    assert summary["core_distances"] == [3, 2, 3, 5, 3, 5]
    assert summary["reachability"] == [None, 3, 2, 8, 5, 3]
    assert summary["labels"] == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize("seed", range(16))
def test_continuous_points_match_sklearn(seed):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(70, [1, 2, 3, 12][seed % 4])) * random.choice([0.2, 1], (70, 1))
    options = {"min_samples": int(random.integers(2, 8)), "xi": random.choice([0.02, 0.05, 0.2]).item()}
    options |= {"eps": 0.6} if seed % 3 == 0 else {}
    is_manhattan = seed >= 12
    trace = run_optics(rows, metric="manhattan" if is_manhattan else "euclidean", **options)
    matrix = cdist(rows, rows, "cityblock" if is_manhattan else "euclidean")
    assert_matches_model(trace, fit_sklearn(matrix, metric="precomputed", **options))


@pytest.mark.parametrize("seed", range(24))
def test_ties_in_decimal_data_match_sklearn_on_integers(seed):
    random = np.random.default_rng(seed)
    integers = random.integers(0, 25, (45, 1 + seed % 2))
    matrix, eps = cdist(integers, integers, "cityblock"), [None, None, 3][seed % 3]
    options = {"min_samples": int(random.integers(2, 6)), "xi": random.choice([0.05, 0.25, 0.5]).item()}
    model = fit_sklearn(matrix, eps, metric="precomputed", **options)
    options["eps"] = eps and eps / 10
    assert_matches_model(run_optics(integers / 10 + 7.3, metric="manhattan", **options), model, 0.1)
    assert_matches_model(ALGORITHM.run(PointSet.from_distance_matrix(matrix / 10), options), model, 0.1)


def test_seed_list_of_any_step_matches_its_definition():
    random = np.random.default_rng(0)
    rows = random.normal(size=(100, 2))
    ordering = run_optics(rows).result.ordering
    candidates = np.maximum(cdist(rows, rows), ordering.core_distances[:, None])
    for step in [*random.permutation(100) + 1, *range(1, 101)]:
        visit, unvisited = ordering.get_visit(step), np.sort(ordering.order[step:])
        assert (visit.point, visit.seeds.points.tolist()) == (ordering.order[step - 1], unvisited.tolist())
        for actual, count in ((visit.seeds.reachability, step), (visit.previous, step - 1)):
            np.testing.assert_allclose(actual, candidates[ordering.order[:count]].min(0, initial=np.inf)[unvisited])


def test_tiny_distances_beside_an_outlier_do_not_underflow():
    summary = run_optics([0, 5e-200, 1e-200, 1], min_samples=2).summary()
    assert summary["ordering"] == [0, 2, 1, 3]
    assert summary["reachability"][2] == 1e-200


def test_extraction_reuses_the_ordering():
    points = PointSet.from_rows(LINE)
    first, cut, other = (ALGORITHM.run(points, values) for values in ({}, {"eps": 2}, {"min_samples": 2}))
    assert first.result.ordering is cut.result.ordering
    assert other.result.core_distances.tolist() == [1, 1, 2, 2, 2, 3]


@pytest.mark.parametrize(("count", "message"), [(4, "min_samples = 5 is more"), (MAX_POINTS + 1, "at most 50,000")])
def test_point_count_outside_the_limits_is_refused(count, message):
    with pytest.raises(InputError, match=message):
        run_optics(np.arange(count))


def test_progress_cancels_the_ordering():
    def cancel_midway(fraction):
        if fraction > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        ALGORITHM.run(PointSet.from_rows(LINE), {}, cancel_midway)


@pytest.mark.parametrize(
    ("rows", "parameters", "verdict", "phrase"),
    [
        (np.random.default_rng(0).normal(size=(40, 2)), {}, Verdict.IDENTICAL, "same ordering"),
        ([100.2, 100.1, 100.3], {"min_samples": 2}, Verdict.DIFFERENT, "Points 2 and 3 tie"),
        ([100.1, 100.4, 100.7], {"min_samples": 2, "eps": 0.3}, Verdict.DIFFERENT, "same plot but other labels"),
        (np.array(LINE) * 1e-14, {}, Verdict.SKIPPED, "15 decimals"),
    ],
)
def test_comparison_names_the_cause(rows, parameters, verdict, phrase):
    check = run_optics(rows, **parameters).compare_with_reference(ignore_progress)
    assert (check.verdict, phrase in str(check)) == (verdict, True)


@pytest.mark.parametrize("eps", [None, 0.3])
@pytest.mark.parametrize("is_matrix", [False, True])
def test_script_reproduces_the_results(is_matrix, eps, tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    rows = np.random.default_rng(3).integers(0, 12, (16, 2)) / 10 + 50
    points = PointSet.from_distance_matrix(cdist(rows, rows).round(6)) if is_matrix else PointSet.from_rows(rows)
    document = Document(points, (RunConfig(ALGORITHM, {"min_samples": 3, "eps": eps}),))
    timeline = Timeline.from_document(document)
    export_document(document, timeline, tmp_path / "run.py", ExportOptions())
    runpy.run_path(str(tmp_path / "run.py"))
    printed = dict(line.split(": ") for line in capsys.readouterr().out.splitlines()[1:])
    assert len(printed) == 4
    for key, text in printed.items():
        assert ast.literal_eval(text) == pytest.approx(timeline.summary()[key])
