from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.decomposition import PCA

from tests.algorithms.pca.samples import SIX_POINTS, SQUARE, TEN_POINTS, make_correlated_rows, run_pca_on
from visualizer.algorithms.pca import ALGORITHM
from visualizer.core import principal_components
from visualizer.core.errors import InputError
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Cancelled, ignore_progress

integer_matrices = arrays(int, st.tuples(st.integers(2, 8), st.integers(1, 4)), elements=st.integers(-9, 9))
seeds = st.integers(0, 10_000)


def test_ten_points_match_tutorial():
    result = run_pca_on(TEN_POINTS).summary()
    assert result["mean"] == pytest.approx([1.81, 1.91])
    assert np.ravel(result["covariance"]) == pytest.approx([0.616555556, 0.615444444, 0.615444444, 0.716555556])
    assert result["eigenvalues"] == pytest.approx([1.28402771, 0.0490833989])
    assert result["components"][0] == pytest.approx([0.677873399, 0.735178656])


@pytest.mark.parametrize(("divisor", "eigenvalues"), [("n", [8.2077, 0.3756]), ("n-1", [9.849, 0.451])])
def test_divisor_scales_eigenvalues(divisor, eigenvalues):
    assert run_pca_on(SIX_POINTS, divisor=divisor).summary()["eigenvalues"] == pytest.approx(eigenvalues, abs=5e-4)


def test_collinear_points_with_large_offset_are_exact():
    result = run_pca_on(np.array([[1, 2], [2, 4], [3, 6]]) + 1e9).summary()
    assert result["eigenvalues"] == [pytest.approx(5, rel=1e-14), 0]
    assert result["components"][0] == pytest.approx([0.4472136, 0.8944272])


def test_collinear_decimals_have_zero_second_eigenvalue():
    assert run_pca_on([[1000.1, 0.3], [1000.2, 0.6], [1000.4, 1.2]]).summary()["eigenvalues"][1] == 0


def test_small_eigenvalue_is_accurate_when_ill_conditioned():
    rows = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]) * [1e6, 1e-4] @ [[0.6, 0.8], [-0.8, 0.6]]
    assert run_pca_on(rows, divisor="n").summary()["eigenvalues"] == pytest.approx([1e12, 1e-8], rel=1e-4, abs=0)


def test_first_of_tied_loadings_is_positive():
    assert run_pca_on([[1, 3], [2, 2], [3, 1]]).summary()["components"][0] == pytest.approx([0.7071068, -0.7071068])


def test_equal_eigenvalues_give_standard_basis():
    assert run_pca_on(SQUARE).summary()["components"] == [[1, 0], [0, 1]]


def test_standardized_constant_column_has_no_variance():
    assert run_pca_on([[1, 0.1], [2, 0.1], [6, 0.1]], standardize=True).summary()["eigenvalues"] == [
        pytest.approx(1),
        0,
    ]


@pytest.mark.parametrize("divisor", ["n", "n-1"])
def test_standardizing_gives_correlation_matrix(divisor):
    rows = make_correlated_rows(20, 4) * [1, 10, 1e3, 1e-3]
    covariance = run_pca_on(rows, standardize=True, divisor=divisor).summary()["covariance"]
    np.testing.assert_allclose(covariance, np.corrcoef(rows.T))


def test_one_column_has_one_component():
    result = run_pca_on([1, 2, 6]).summary()
    assert (result["components"], result["eigenvalues"]) == ([[1]], [pytest.approx(7)])


@pytest.mark.parametrize(
    ("rows", "settings", "expected_text"),
    [
        ([[1, 2]], {}, "at least two points"),
        ([[1, 2]], {"components": 2, "standardize": True}, "at least two points"),
        ([[2, 2]] * 3, {}, "no variance"),
        ([[0.1, 0.7]] * 3, {"standardize": True}, "no variance"),
        ([[0, 0], [1e-200, 0]], {}, "too small"),
        (SIX_POINTS, {"components": 3}, "keep 3 components.*feature.*2"),
        (make_correlated_rows(3, 6), {"components": 4}, "keep 4 components.*point.*3"),
    ],
)
def test_input_error_names_cause(rows, settings, expected_text):
    with pytest.raises(InputError, match=expected_text):
        run_pca_on(rows, **settings)


def test_results_list_every_component_unless_number_is_given():
    rows = make_correlated_rows(30, 5)
    assert len(run_pca_on(rows).summary()["components"]) == 5
    result, reference = run_pca_on(rows, components=3).summary(), PCA(3, svd_solver="full").fit(rows)
    np.testing.assert_allclose(result["components"], reference.components_)
    np.testing.assert_allclose(result["eigenvalues"], reference.explained_variance_)
    np.testing.assert_allclose(result["explained_variance_ratio"], reference.explained_variance_ratio_)


@given(st.integers(2, 30), st.integers(1, 12), seeds)
def test_any_shape_agrees_with_scikit_learn(count, dimension, seed):
    rows = make_correlated_rows(count, dimension, seed)
    pca, reference = run_pca_on(rows).result, PCA(svd_solver="full").fit(rows)
    np.testing.assert_allclose(pca.eigenvalues, reference.explained_variance_, atol=1e-10)
    np.testing.assert_allclose(pca.components[: count - 1], reference.components_[: count - 1], atol=1e-7)


@given(integer_matrices, st.sampled_from([0, 10**9, -(10**14)]))
def test_integers_match_exact_arithmetic_at_any_offset(rows, offset):
    assume(np.ptp(rows, axis=0).any())
    exact = np.array([[Fraction(int(value) + offset) for value in row] for row in rows])
    mean = exact.sum(axis=0) / len(rows)
    covariance = ((exact - mean).T @ (exact - mean) / (len(rows) - 1)).astype(float)
    pca = run_pca_on(rows + offset).result
    np.testing.assert_allclose(pca.mean, mean.astype(float), rtol=1e-14)
    np.testing.assert_allclose(pca.covariance, covariance, rtol=1e-12)
    np.testing.assert_allclose(pca.components @ covariance, pca.eigenvalues[:, None] * pca.components, atol=1e-7)
    np.testing.assert_allclose(pca.components @ pca.components.T, np.eye(len(pca.components)), atol=1e-12)
    assert (pca.eigenvalues >= 0).all()
    assert (pca.components.max(axis=1) >= -pca.components.min(axis=1) - 1e-9).all()


@given(seeds, st.floats(0, 180))
def test_axis_variance_equals_projection_variance_and_is_at_most_pc1(seed, angle):
    rows = make_correlated_rows(12, 2, seed)
    pca = run_pca_on(rows).result
    explained, residual = pca.split_variance_at(angle)
    assert explained == pytest.approx((rows @ [np.cos(np.radians(angle)), np.sin(np.radians(angle))]).var(ddof=1))
    assert explained + residual == pytest.approx(rows.var(axis=0, ddof=1).sum())
    assert explained <= pca.split_variance_at(pca.pc1_angle)[0] + 1e-12


@pytest.mark.parametrize("load", [load_iris, load_wine, load_digits])
def test_real_data_agrees_with_scikit_learn(load):
    rows = load().data
    trace = run_pca_on(rows, components=4)
    np.testing.assert_allclose(trace.result.scores, PCA(4, svd_solver="full").fit_transform(rows), atol=1e-8)
    assert "same" in str(trace.compare_with_reference(ignore_progress))


def test_iris_has_known_variance_ratios():
    assert run_pca_on(load_iris().data).result.variance_ratios[:2] == pytest.approx([0.9246, 0.0531], abs=5e-5)


def test_blocked_qr_reports_monotonic_progress(monkeypatch):
    monkeypatch.setattr(principal_components, "QR_BLOCK_SIZE", 100)
    rows, fractions = make_correlated_rows(205, 5), []
    trace = ALGORITHM.run(PointSet.from_rows(rows), {}, fractions.append)
    np.testing.assert_allclose(trace.result.eigenvalues, PCA(svd_solver="full").fit(rows).explained_variance_)
    assert len(fractions) > 10
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


def test_progress_can_cancel_run():
    def cancel_run(fraction):
        raise Cancelled

    with pytest.raises(Cancelled):
        ALGORITHM.run(PointSet.from_rows(SIX_POINTS), {}, cancel_run)
