"""Exercises are generated in integer arithmetic. These tests verify their properties with the real algorithms."""

import json
from functools import cache
from hashlib import sha256
from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import visualizer
from visualizer.algorithms.dbscan.algorithm import Role
from visualizer.document.loading import LoadRequest
from visualizer.document.modes import get_modes
from visualizer.document.timeline import Timeline
from visualizer.session.workspace import Workspace

ALGORITHMS = ("dbscan", "kmeans", "pca")


def run_exercise(algorithm, number, **options):
    return visualizer.trace(None, algorithm, exercise=number, **options).traces[0]


@cache
def run_first_exercises(algorithm):
    return [run_exercise(algorithm, number) for number in range(1, 201)]


def is_integral(values):
    return np.allclose(values, np.round(values), rtol=0, atol=1e-9)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_exercises_are_small_named_grid_point_sets_and_distinct(algorithm):
    shapes = set()
    for trace in run_first_exercises(algorithm):
        values = trace.points.values
        assert 6 <= len(np.unique(values, axis=0)) == len(values) <= 10
        assert trace.points.names == tuple("ABCDEFGHIJ"[: len(values)])
        assert set(values.flat) <= set(range(11))
        shapes.add(frozenset(map(tuple, values - values.min(axis=0))))
    assert len(shapes) >= 198


def test_dbscan_exercises_have_every_role_a_relabelled_noise_point_and_no_ties():
    for trace in run_first_exercises("dbscan"):
        visits, eps, values = trace.result, trace.parameters["eps"], trace.points.values
        final = visits.get_roles(len(visits))
        assert set(final) == {Role.CORE, Role.BORDER, Role.NOISE}
        border = np.flatnonzero(final == Role.BORDER)
        assert any(visits.get_role(visits.visit_steps[point], point) is Role.NOISE for point in border)
        distances = cdist(values, values)
        assert np.abs(distances - eps).min() > 0.05
        for point in border:
            assert len(set(visits.labels[(distances[point] <= eps) & visits.is_core])) == 1


def test_kmeans_exercises_have_a_reassignment_and_converge_without_ties():
    for trace in run_first_exercises("kmeans"):
        result, groupings = trace.summary(), []
        assert result["converged"]
        assert len(result["centroids_by_round"]) in (3, 4)
        for centroids in np.array(result["centroids_by_round"]):
            assert is_integral(2 * centroids)
            distances = cdist(trace.points.values, centroids, "sqeuclidean")
            assert np.diff(np.sort(distances)[:, :2]).min() >= 0.25
            groupings.append(distances.argmin(axis=1))
            assert len(set(groupings[-1])) == trace.result.k
        assert any((before != after).any() for before, after in pairwise(groupings))


def test_pca_exercises_have_integer_results_and_rotated_components():
    for trace in run_first_exercises("pca"):
        result = trace.summary()
        assert all(is_integral(result[key]) for key in ("mean", "covariance", "eigenvalues"))
        first, second = np.round(result["eigenvalues"])
        assert first >= 3 * second > 0
        assert np.abs(result["components"]).min() > 0.2


@pytest.mark.parametrize(
    ("algorithm", "digest"), [("dbscan", "4ac7f9f547ac"), ("kmeans", "df930a850a9b"), ("pca", "aa60321845be")]
)
def test_number_gives_the_same_exercise_in_every_version(algorithm, digest):
    """If this fails, sheets that teachers have printed no longer match. Undo the change; keep the digest."""
    pinned = [
        [trace.points.values.tolist(), *map(trace.parameters.get, ("eps", "min_samples", "start"))]
        for trace in run_first_exercises(algorithm)
    ]
    assert sha256(json.dumps(pinned).encode()).hexdigest()[:12] == digest


@pytest.mark.parametrize(
    ("algorithm", "digest"),
    [
        ("hierarchical", "217133f2151f"),
        ("gmm", "e634315c8016"),
        ("kmedoids", "561e0fb7d33b"),
        ("lof", "0a59b44f7079"),
        ("optics", "8e406588a7a3"),
        ("evaluate", "182fe814682a"),
    ],
)
def test_number_gives_the_same_points_and_parameters_in_every_version(algorithm, digest):
    """As above, with every parameter of the run, so that a changed default is caught too."""
    traces = (run_exercise(algorithm, number) for number in range(1, 41))
    pinned = [[trace.points.values.tolist(), dict(trace.parameters)] for trace in traces]
    assert sha256(json.dumps(pinned, sort_keys=True).encode()).hexdigest()[:12] == digest


def test_exercise_seven_is_the_one_in_the_manual():
    trace = run_exercise("dbscan", 7)
    assert trace.points.values.tolist() == [[4, 4], [5, 5], [7, 7], [3, 8], [5, 6], [7, 10], [6, 7]]
    assert (trace.parameters["eps"], trace.parameters["min_samples"]) == (2, 3)


@pytest.mark.parametrize("algorithm", ["dbscan", "kmeans", "pca-kmeans", "compare"])
def test_further_algorithms_do_not_change_the_parameters_of_an_exercise(algorithm):
    parameters = visualizer.trace(None, algorithm, exercise=7).summary()["parameters"]
    assert (parameters["metric"], parameters["standardize"], parameters["seed"]) == ("euclidean", False, 0)


def test_options_override_an_exercises_parameters():
    assert run_exercise("dbscan", 7, eps=5).labels.tolist() == [0] * 7
    with pytest.warns(visualizer.InputWarning, match="start = B,C"):
        assert run_exercise("kmeans", 7, k=3).result.k == 3
    with pytest.warns(visualizer.InputWarning, match="k = 2"):
        assert run_exercise("kmeans", 7, start="A,D,F").result.initialization.point_indices == (0, 3, 5)
    with pytest.warns(visualizer.InputWarning, match="start = B,C"):
        assert run_exercise("kmeans", 7, start_labels="1,1,2,2,3,3,3").result.k == 3


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("number", range(5))
def test_every_mode_gets_parameters_for_an_exercise(algorithm, number):
    workspace = Workspace.from_load_result(LoadRequest(algorithm=algorithm, exercise=number).load_document())
    results = {name: Timeline.from_document(document).summary() for name, document in workspace.documents.items()}
    assert "core" in results["dbscan"]["roles"]
    assert results["kmeans"]["parameters"]["start"][0] in workspace.document.points.names
    assert results["compare"]["kmeans"]["labels"] == results["kmeans"]["labels"]
    assert results["sparse"]["parameters"]["k"] == results["kmeans"]["parameters"]["k"]


def test_mode_without_exercises_uses_the_closest_algorithm():
    titles = {name: run_exercise(name, 3).points.title for name in get_modes()}
    assert titles["pca-kmeans"] == titles["sparse"] == "K-means exercise 3"
    assert titles["compare"] == "DBSCAN exercise 3"


@pytest.mark.parametrize("number", ["seven", -1, 1.5, 10**9, ""])
def test_bad_number_is_rejected(number):
    with pytest.raises(visualizer.InputError, match="exercise must be a whole number from 0 to 999999999"):
        run_exercise("dbscan", number)


def test_exercise_and_a_dataset_are_rejected_together():
    with pytest.raises(visualizer.InputError, match="one place only"):
        run_exercise("dbscan", 1, dataset="blobs")
