"""PCA from a covariance matrix, and from singular values."""

import json
import runpy
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import visualizer
from tests.gui.conftest import start  # noqa: F401 (a fixture)
from visualizer.algorithms.pca import ALGORITHM
from visualizer.cli.main import main
from visualizer.core.input_kind import InputKind
from visualizer.core.point_set import PointSet
from visualizer.model.frame import View
from visualizer.model.reference import Verdict

TABLES = {"covariance": "2,3\n3,7\n", "singular-values": "4\n12\n3\n"}


def run_on(rows, kind=InputKind.COVARIANCE, **parameters):
    return ALGORITHM.run(replace(PointSet.from_rows(rows), input_kind=kind), parameters)


@given(arrays(np.int8, st.tuples(st.just(8), st.integers(1, 5)), elements=st.integers(-9, 9)), st.booleans())
def test_covariance_gives_the_eigenvalues_of_its_points(rows, standardize):
    assume(np.ptp(rows, axis=0).any())
    expected = ALGORITHM.run(PointSet.from_rows(rows), {"standardize": standardize}).summary()
    trace = run_on(np.atleast_2d(np.cov(rows.T)), standardize=standardize)
    np.testing.assert_allclose(trace.summary()["eigenvalues"], expected["eigenvalues"], atol=1e-9)
    assert trace.compare_with_reference(lambda fraction: None).verdict is Verdict.IDENTICAL
    for step in range(1, trace.last_step + 1):
        frame = trace.get_frame(step - 0.4, View())
        assert np.isfinite(frame.scene.background[0].coordinates).all()
        assert frame.charts[0].name == "scree"
        assert trace.explain(step)


def test_ellipse_is_at_two_standard_deviations():
    covariance = np.array([[2.0, 3.0], [3.0, 7.0]])
    outline = run_on(covariance).get_scene(0, View()).background[0].coordinates
    np.testing.assert_allclose(np.einsum("ij,jk,ik->i", outline, np.linalg.inv(covariance), outline), 4)


def test_singular_values_give_ratios_of_their_squares_in_descending_order():
    trace = run_on([4, 12, 3], InputKind.SINGULAR_VALUES)
    assert trace.summary()["explained_variance_ratio"] == pytest.approx([144 / 169, 16 / 169, 9 / 169])
    assert trace.summary()["eigenvalues"] is None
    assert "The squares are 144, 16 and 9" in trace.explain(1)
    assert "explain 94.67% of the variance" in trace.explain(2)


@pytest.mark.parametrize(
    ("rows", "parameters", "message"),
    [([0, 0], {}, "no variance"), ([2, 1], {"components": 3}, "only 2"), ([2, 1], {"standardize": True}, "cannot be")],
)
def test_unusable_singular_values_are_refused(rows, parameters, message):
    with pytest.raises(visualizer.InputError, match=message):
        run_on(rows, InputKind.SINGULAR_VALUES, **parameters)


@pytest.mark.parametrize("kind", TABLES)
def test_exports_reproduce_the_result(kind, qapp, tmp_path, capsys):
    (table := tmp_path / "table.csv").write_text(TABLES[kind])
    for name in ("run.py", "run.steps", "run.csv", "run.svg"):
        assert main(["pca", str(table), "--input", kind, "--export", str(tmp_path / name)]) == 0
    ratios = runpy.run_path(str(tmp_path / "run.py"))["ratios"]
    capsys.readouterr()
    assert main([str(tmp_path / "run.steps"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["explained_variance_ratio"] == pytest.approx(ratios)


def test_window_steps_through_a_covariance_matrix_and_asks_about_it(start, tmp_path):  # noqa: F811
    (table := tmp_path / "table.csv").write_text(TABLES["covariance"])
    user = start("pca", source=table, input="covariance")
    user.click_widget("Solve for the eigenvalues")
    assert user.headline == "The eigenvalues are 8.405 and 0.5949"
    user.click_at((1, 1))
    assert len(user.points) == 2
    user.click_widget("Practice")
    assert user.find_widget("Explained variance").isVisible()
