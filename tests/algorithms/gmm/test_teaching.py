"""The scenes, the working, the questions and the worksheet of the Gaussian mixture, and its window."""

import numpy as np
import pytest
from PySide6.QtWidgets import QToolTip
from scipy.stats import multivariate_normal, norm

from tests.gui.conftest import start  # noqa: F401
from visualizer.algorithms.gmm import ALGORITHM
from visualizer.algorithms.gmm.mixture import Mixture
from visualizer.algorithms.gmm.scene import interpolate_mixture
from visualizer.core.point_set import PointSet
from visualizer.model.calculation import Table
from visualizer.model.exercise import POINT_NAMES, DeterministicRandom
from visualizer.model.frame import View
from visualizer.model.marks import Curve
from visualizer.model.worksheet import WorksheetTable


@pytest.fixture
def line_trace():
    options = {"start": "1;4", "start_covariances": "2", "start_weights": "3,1", "max_iter": 1}
    return ALGORITHM.run(PointSet.from_rows([0, 1, 3, 4, 6], "ABCDE"), options)


def get_curves(scene):
    return [mark.coordinates for mark in scene.background[0].build_marks() if isinstance(mark, Curve)]


def make_ellipse(degrees, radii):
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    axes = np.array([[cosine, -sine], [sine, cosine]]) * radii
    return Mixture(np.ones(1), np.zeros((1, 2)), (axes @ axes.T)[None])


@pytest.mark.parametrize(
    ("first", "middle", "last"),
    [
        ((10, (4, 1)), (40, (4, 1)), (70, (4, 1))),
        ((80, (4, 1)), (90, (4, 1)), (100, (4, 1))),
        ((0, (1, 1)), (60, (2, 1)), (60, (3, 1))),
    ],
)
def test_ellipse_turns_through_the_smaller_angle_and_keeps_its_shape(first, middle, last):
    actual = interpolate_mixture(make_ellipse(*first), make_ellipse(*last), 0.5)
    np.testing.assert_allclose(actual.covariances, make_ellipse(*middle).covariances, atol=1e-9)


def test_ellipses_and_tooltip_use_the_marginal_on_the_visible_features():
    trace = ALGORITHM.run(PointSet.from_rows(np.random.default_rng(0).normal(size=(60, 4))), {"k": 2})
    scene, mixture = trace.get_scene(trace.last_step, View(columns=(3, 1))), trace.result.mixtures[-1]
    means, covariances = mixture.means[:, [3, 1]], mixture.covariances[:, [3, 1]][:, :, [3, 1]]
    for outline, mean, covariance in zip(get_curves(scene), means, covariances, strict=True):
        assert np.vecdot((outline - mean) @ np.linalg.inv(covariance), outline - mean) == pytest.approx(4)
    products = mixture.weights * [
        multivariate_normal(*pair).pdf([0, 0]) for pair in zip(means, covariances, strict=True)
    ]
    assert f"Component 1: {products[0] / products.sum():.3f}" in scene.describe_position(np.zeros(2))


def test_mixture_curve_is_proportional_to_the_density(line_trace):
    x, y = get_curves(line_trace.get_scene(1, View()))[-1].T
    ratios = y / (0.75 * norm(1, 2**0.5).pdf(x) + 0.25 * norm(4, 2**0.5).pdf(x))
    assert ratios == pytest.approx(ratios[0])


def test_colors_change_at_the_e_step_only(line_trace):
    first, after_update, second = (line_trace.get_scene(step, View()).points[0].build_marks()[0] for step in (2, 3, 4))
    assert np.array_equal(first.memberships, after_update.memberships)
    assert not np.allclose(first.memberships, second.memberships)
    assert second.groups.tolist() == line_trace.labels.tolist()


def test_working_derives_each_figure(line_trace):
    responsibilities, densities, _ = (
        block for block in line_trace.get_calculation(2, View()) if isinstance(block, Table)
    )
    assert densities.get_row(2).cells[1].get_derivation() == "D² = (3 − 1)² / 2 = 2;  f = exp(−2 / 2) / 3.545 ≈ 0.1038"
    assert (
        responsibilities.get_row(2).cells[1].get_derivation()
        == "0.75 × 0.1038 / (0.75 × 0.1038 + 0.25 × 0.2197) ≈ 0.5863"
    )
    updated = next(block for block in line_trace.get_calculation(3, View()) if isinstance(block, Table))
    assert "0.5863 × 3" in updated.get_row(1).cells[1].get_derivation()
    assert "density 0.1038 there, which gives responsibility 0.586" in line_trace.explain_point(2, 2).text


@pytest.mark.parametrize(
    ("response", "expected"),
    [(0.32, "ignores the weights"), (0.078, "weight × density. Now"), (0.41, "other components"), (1, "K-means")],
)
def test_responsibility_question_recognizes_mistakes(response, expected):
    options = {"start": "1;4", "start_covariances": "2", "start_weights": "3,1", "max_iter": 0}
    question = ALGORITHM.questions.kinds["responsibility"](ALGORITHM.run(PointSet.from_rows([3]), options), 2, View())
    assert question.form.is_correct((0.59,))
    assert not question.form.is_correct((response,))
    assert expected in question.get_feedback((response,)).reason


def test_density_is_distinguished_from_a_product_within_the_same_tolerance():
    options = {"start": "0;30", "start_covariances": "900", "start_weights": "1,1", "max_iter": 0}
    question = ALGORITHM.questions.kinds["responsibility"](ALGORITHM.run(PointSet.from_rows([0]), options), 2, View())
    density = norm.pdf(0, scale=30)
    assert question.get_feedback((density,)).reason.startswith("That is the density.")
    assert question.get_feedback((density / 2,)).reason.startswith("That is weight × density.")


@pytest.mark.parametrize(
    ("method", "expected"), [("farthest-first", "farthest-first"), ("random", "random"), ("1;4", "given")]
)
def test_narration_names_the_initialization_method(method, expected):
    trace = ALGORITHM.run(PointSet.from_rows([0, 1, 3, 4, 6]), {"k": 2, "start": method})
    assert expected in trace.get_narration(1, View()).headline


def test_component_question_picks_a_point_whose_nearest_mean_misleads():
    trace = ALGORITHM.run(PointSet.from_rows([0, 3, 5]), {"start": "0;5", "start_covariances": "9;0.1"})
    question = ALGORITHM.questions.kinds["component"](trace, 2, View())
    assert (question.prompt[-2], question.form.answer) == ("2", (0,))
    assert "nearest" in question.get_feedback((1,)).reason


def test_m_step_questions_recognize_mistakes(line_trace):
    weight, mean = (ALGORITHM.questions.kinds[kind](line_trace, 3, View()) for kind in ("weight", "mean"))
    responsibilities = line_trace.result.get_responsibilities(0)
    assert weight.form.is_correct((responsibilities[1].mean(),))
    assert "Divide it by the number" in weight.get_feedback((responsibilities[1].sum(),)).reason
    assert mean.form.is_correct((np.average([0, 1, 3, 4, 6], weights=responsibilities[1]),))
    assert "does not stay" in mean.get_feedback((4,)).reason


@pytest.mark.parametrize("number", range(12))
def test_exercise_has_uncertain_points_without_ties_and_a_worksheet(number):
    exercise = ALGORITHM.exercises.generate_exercise(DeterministicRandom(f"gmm/{number}"))
    trace = ALGORITHM.run(PointSet.from_rows(exercise.points, POINT_NAMES[:5]), exercise.parameters)
    largest = trace.result.get_responsibilities(0).max(axis=0)
    assert largest.min() > 0.52
    assert (largest < 0.89).sum() >= 2
    task = ALGORITHM.exercises.build_worksheet(trace, View()).tasks[-1]
    solution = next(item for item in task.solution if isinstance(item, WorksheetTable))
    assert [cell.value for cell in solution.rows[0][1:]] == trace.summary()["weights"]
    assert {cell.text for row in task.answer_area[0].rows for cell in row[1:]} == {""}


def test_window_steps_shows_the_posterior_and_restarts_from_a_dragged_mean(start):  # noqa: F811
    user = start("gmm", dataset="overlapping-ellipses")
    user.press_keys("Right", "Right", "Right")
    assert user.headline == "Iteration 1, M-step: update the components"
    user.hover_at((2, 6.5))
    assert "Posterior at" in QToolTip.text()
    before = user.trace.result.mixtures[1]
    user.drag_through(before.means[0], (9, 7), (3, 6))
    after = user.trace.result.mixtures[0]
    np.testing.assert_allclose(after.means, [(3, 6), *before.means[1:]], atol=0.05)
    np.testing.assert_allclose(after.covariances, before.covariances)
    assert user.headline.startswith("Iteration 1, E-step")
    user.enter_text("k", "2")
    assert (user.trace.result.k, user.notification_text) == (2, "")
