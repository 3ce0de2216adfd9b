"""EM against hand examples and scikit-learn, with its refusals and its degenerate cases."""

import tracemalloc

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from visualizer.algorithms.gmm import ALGORITHM
from visualizer.algorithms.gmm.reference import fit_sklearn
from visualizer.algorithms.gmm.sweeps import BIC_SWEEP
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.core.errors import InputError
from visualizer.core.point_set import PointSet
from visualizer.core.progress import ignore_progress
from visualizer.document.run_config import RunConfig
from visualizer.model.reference import Verdict

pytestmark = pytest.mark.filterwarnings("ignore:Best performing initialization")
LINE = [1, 1.3, 2.2, 2.6, 2.8, 5, 7.3, 7.4, 7.5, 7.7, 7.9]
SQUARE = [[0, 0], [0, 2], [3, 0], [3, 2], [1, 1]]


def run_gmm(rows, **options):
    return ALGORITHM.run(PointSet.from_rows(rows), options)


def make_rows(seed, count, dimension):
    random = np.random.default_rng(seed)
    clusters = random.uniform(-4, 4, (3, dimension))[random.integers(3, size=count)]
    return (clusters + random.normal(size=(count, dimension))) @ random.normal(size=(dimension, dimension)) + 50


def test_five_iterations_on_a_line_match_the_hand_calculation():
    options = {"start": "6.63;7.57", "start_covariances": "1;1", "start_weights": "1/2,1/2", "max_iter": 5, "tol": 0}
    summary = run_gmm(LINE, **options).summary()
    assert np.ravel(summary["means"]) == pytest.approx([2.484293, 7.560024], abs=1e-4)
    assert np.ravel(summary["covariances"]) == pytest.approx([1.692511, 0.0464], abs=1e-4)
    assert summary["weights"] == pytest.approx([0.54556, 0.45444], abs=1e-4)
    assert (summary["steps"], summary["converged"]) == (12, False)


def test_max_iter_zero_gives_the_posterior_of_one_point():
    options = {"start": "2,2;5,3;1,4", "start_covariances": "3;2,1,1,4;16,0,0,4", "start_weights": "3,2,5"}
    trace = run_gmm([[2.5, 3]], max_iter=0, **options)
    assert trace.summary()["responsibilities"][0] == pytest.approx([0.558877, 0.087247, 0.353876], abs=1e-6)
    assert trace.compare_with_reference(ignore_progress).verdict is Verdict.SKIPPED


@pytest.mark.parametrize("covariance_type", ["full", "diag", "spherical"])
@pytest.mark.parametrize(("count", "dimension"), [(40, 1), (60, 2), (90, 4), (1500, 1), (5000, 3)])
def test_run_matches_scikit_learn(covariance_type, count, dimension):
    rows = make_rows(count, count, dimension)
    trace = run_gmm(rows, covariance_type=covariance_type, start="random" if dimension % 2 else None)
    summary, model = trace.summary(), fit_sklearn(trace.result)
    assert (summary["iterations"], summary["converged"]) == (model.n_iter_, model.converged_)
    np.testing.assert_allclose(summary["means"], model.means_, atol=1e-7)
    np.testing.assert_allclose(summary["responsibilities"], model.predict_proba(rows), atol=1e-7)
    assert summary["bic"] == pytest.approx(model.bic(rows))
    assert np.diff(summary["log_likelihood_by_iteration"]).min() > -1e-6
    assert trace.compare_with_reference(ignore_progress).verdict is Verdict.IDENTICAL


def test_default_initialization_is_the_kmeans_result_for_the_same_seed():
    points = PointSet.from_rows(make_rows(0, 80, 2))
    mixture, kmeans = ALGORITHM.run(points, {"seed": 7, "max_iter": 0}), ALGORITHMS["kmeans"].run(points, {"seed": 7})
    np.testing.assert_allclose(mixture.summary()["means"], kmeans.summary()["centroids"])


def test_narrow_distant_components_keep_their_precision_among_many_points():
    random = np.random.default_rng(0)
    clusters = [random.normal(center, 0.01, (1000, 2)) for center in (-1e7, 1e7)]
    summary = run_gmm(np.vstack(clusters), start="-1e7,-1e7;1e7,1e7", start_covariances="1e13").summary()
    expected = [np.cov(cluster.T, bias=True) + 1e-6 * np.eye(2) for cluster in clusters]
    np.testing.assert_allclose(summary["covariances"], expected, atol=1e-10)


def test_start_covariances_are_in_file_units_when_standardizing():
    options = {"start": "0,0;3,2", "start_covariances": "2,1,1,4;3", "max_iter": 0}
    densities = [multivariate_normal([0, 0], [[2, 1], [1, 4]]).pdf(SQUARE), multivariate_normal([3, 2], 3).pdf(SQUARE)]
    actual = run_gmm(SQUARE, standardize=True, **options).result.responsibilities
    np.testing.assert_allclose(actual, densities / np.sum(densities, axis=0))


def test_collapsed_component_is_named_with_its_point():
    trace = run_gmm([1, 2, 3, 4, 5, 9], start="3;8", start_covariances="2")
    assert trace.summary()["covariances"][1] == [[pytest.approx(1e-6)]]
    assert "Component 2 has collapsed on point 6" in trace.explain(trace.last_step)


def test_empty_component_stays_and_the_comparison_explains_the_difference():
    trace = run_gmm([-1, 0, 1, 2], start="0;1000", start_covariances="1")
    assert (trace.summary()["means"][1], trace.summary()["weights"]) == ([1000], [1, 0])
    assert "Component 2 is responsible for no point" in trace.explain(3)
    check = trace.compare_with_reference(ignore_progress)
    assert check.verdict is Verdict.DIFFERENT
    assert "towards the origin" in str(check)


def test_tie_goes_to_the_lower_component_despite_rounding():
    trace = run_gmm([0.4], start="0.7;0.1", start_covariances="0.01", max_iter=0)
    assert trace.labels.tolist() == [0]
    assert "tied between components 1 and 2" in trace.explain(2)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"start_covariances": "1;2,1,0,2"}, "Matrix 2 of start_covariances is not symmetric"),
        ({"start_covariances": "1,2,2,1;1"}, "Matrix 1 of start_covariances is not positive definite"),
        ({"start_covariances": "1;1,1,1,1"}, "Matrix 2 of start_covariances is not positive definite"),
        ({"start_covariances": "0"}, "Matrix 1 of start_covariances is not positive definite"),
        ({"start_covariances": "-1"}, "Matrix 1 of start_covariances is not positive definite"),
        ({"start_covariances": "1,1"}, "one number or 2 × 2 numbers, not 2"),
        ({"start_covariances": "1;1;1"}, "one matrix for each component: 2, not 3"),
        ({"start_covariances": "1;x"}, "start_covariances must be numbers"),
        ({"start_covariances": "1e-300"}, "density 0 in every component"),
        ({"start_covariances": "2,1,1,2", "covariance_type": "diag"}, "covariance_type = diag"),
        ({"start_weights": "1,0"}, "start_weights must be numbers above 0"),
        ({"start_weights": "1,1,1"}, "one weight for each component: 2, not 3"),
        ({"k": 3, "max_iter": 0}, "k is 3, but the initialization gives 2"),
        ({"k": 6, "start": None}, "only 5 distinct points"),
    ],
)
def test_invalid_parameter_is_refused_by_name(options, expected):
    with pytest.raises(InputError, match=expected):
        run_gmm(SQUARE, **{"start": "0,0;3,2", **options})


@pytest.mark.parametrize(
    ("shape", "options", "expected"),
    [
        ((5, 101), {}, "up to 100 features"),
        ((2001, 100), {"k": 50}, "up to 2,000 points"),
        ((60, 100), {"k": 50}, "the limit of max_iter is 60"),
    ],
)
def test_run_past_a_limit_is_refused(shape, options, expected):
    with pytest.raises(InputError, match=expected):
        run_gmm(np.zeros(shape), **options)


def test_memory_does_not_grow_with_iterations_times_points():
    rows, peaks = make_rows(0, 20_000, 2), []
    for max_iter in (2, 60):
        tracemalloc.start()
        run_gmm(rows, start=rows[:3], max_iter=max_iter, tol=0)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < rows.nbytes


def test_new_k_unsets_the_initial_covariances_and_weights():
    config = RunConfig(ALGORITHM, {"start": "0,0;3,2", "start_covariances": "1;2", "start_weights": "1,2"})
    assert config.apply_change({"k": 3}).parameters == {"k": 3, "start": "k-means++"}


def test_bic_sweep_recommends_the_number_of_clusters_and_opens_its_run():
    rows = np.random.default_rng(0).normal(np.repeat([0, 10, 20], 40))
    trace = run_gmm(rows, k=2)
    *_, trials = BIC_SWEEP.compute_results(trace, ignore_progress)
    report = BIC_SWEEP.build_report(trials, trace)
    assert "The best is k = 3" in report.note
    change = report.charts[0].on_pick(3.2, 0)
    picked = run_gmm(rows, **change.values)
    assert (picked.summary()["bic"], picked.last_step) == (trials[2].bic, change.step)
