import re

import numpy as np
import pytest
from sklearn.decomposition import PCA
lazy import ziamath

from tests.algorithms.pca.samples import EDGE_CASES, SIX_POINTS, SQUARE, TEN_POINTS, make_correlated_rows, run_pca_on
from visualizer.core.progress import ignore_progress
from visualizer.model.calculation import Formula, Table
from visualizer.model.frame import View
from visualizer.model.reference import Verdict

VIEW = View()


def get_formulas(trace, step):
    return [block.text for block in trace.get_calculation(step, VIEW) if isinstance(block, Formula)]


def get_table(trace, step, title):
    return next(b for b in trace.get_calculation(step, VIEW) if isinstance(b, Table) and b.title.startswith(title))


def get_cell_texts(row):
    return [cell.text for cell in row.cells]


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("rows", EDGE_CASES.values(), ids=EDGE_CASES)
def test_step_text_is_within_length_limits_and_finite(rows, standardize):
    trace = run_pca_on(rows, standardize=standardize)
    names = {line.name for line in trace.pseudocode}
    for step in range(trace.last_step + 1):
        narration = trace.get_narration(step, VIEW)
        assert 0 < len(narration.headline) <= 80
        assert 0 < len(narration.body) <= 230
        assert narration.active_lines <= names
        texts = [
            narration.headline,
            narration.body,
            trace.get_step_name(step),
            trace.get_point_status(0, step),
            trace.explain_point(0, step).text,
        ]
        for block in trace.get_calculation(step, VIEW):
            cells = block.get_row(block.row_count - 1).cells if isinstance(block, Table) else [block]
            texts += [cell.text for cell in cells]
            texts += [cell.get_derivation() for cell in cells if getattr(cell, "get_derivation", None)]
        assert not re.search(r"\b(nan|inf)\b|[{}$]", " ".join(texts), re.IGNORECASE)


def test_six_point_calculation_shows_each_intermediate_value():
    trace = run_pca_on(SIX_POINTS)
    assert get_formulas(trace, 1) == ["mean of x = 27 / 6 = 4.5", "mean of y = 30 / 6 = 5"]
    centered = get_table(trace, 2, "Centred").get_row(0)
    assert get_cell_texts(centered) == ["1", "−2.5", "−4"]
    assert centered.cells[1].get_derivation() == "2 − 4.5 = −2.5"
    assert get_cell_texts(get_table(trace, 3, "Products").get_row(0)) == ["1", "6.25", "16", "10"]
    assert get_formulas(trace, 3)[2:] == ["s_xy = (sum of x′y′) / 5 = 22 / 5 = 4.4", "Σ = [[3.5, 4.4], [4.4, 6.8]]"]
    assert get_formulas(trace, 7)[3:] == [
        "= 3.5 × 0.866025²",
        "+ 2 × 4.4 × 0.866025 × 0.5",
        "+ 6.8 × 0.5² ≈ 8.13551",
        "unexplained = 10.3 − 8.13551 ≈ 2.16449",
    ]
    assert get_formulas(trace, 22)[2:] == [
        "(3.5 − λ)(6.8 − λ) − 4.4² = 0",
        "λ² − 10.3·λ + 4.44 = 0",
        "D = 10.3² − 4 × 4.44 = 88.33",
        "λ = (10.3 ± √88.33) / 2",
        "λ₁ ≈ 9.8492, λ₂ ≈ 0.450798",
        "(3.5 − 9.8492)·e_x + 4.4·e_y = 0",
        "v ≈ (4.4, 6.3492)",
        "e₁ ≈ (0.569595, 0.821926)",
    ]
    score = get_table(trace, 25, "Scores").get_row(0).cells[1]
    assert score.get_derivation() == "(−2.5) × 0.569595 + (−4) × 0.821926 ≈ −4.71169"
    assert get_formulas(trace, 26) == ["explained = 9.8492 / 10.3 ≈ 95.62%"]


def test_calculation_uses_requested_divisor():
    trace = run_pca_on(SIX_POINTS, divisor="n")
    assert "divide by n = 6" in trace.get_narration(3, VIEW).body
    assert get_formulas(trace, 3)[0] == "s_xx = (sum of x′x′) / 6 = 17.5 / 6 ≈ 2.91667"
    assert "λ₁ ≈ 8.20767, λ₂ ≈ 0.375665" in get_formulas(trace, 22)


def test_ten_point_calculation_matches_tutorial():
    trace = run_pca_on(TEN_POINTS)
    assert get_formulas(trace, 3)[-1] == "Σ ≈ [[0.616556, 0.615444], [0.615444, 0.716556]]"
    assert "λ₁ ≈ 1.28403, λ₂ ≈ 0.0490834" in get_formulas(trace, 22)
    assert get_cell_texts(get_table(trace, 25, "Scores").get_row(0)) == ["1", "0.82797", "0.175115"]


@pytest.mark.parametrize(
    "rows", [TEN_POINTS * [1, -1], make_correlated_rows(5, 3)], ids=["two columns", "three columns"]
)
def test_formulas_are_typeset_within_panel(rows):
    trace = run_pca_on(rows)
    steps = {*trace.events.steps.tolist(), 7} - {4}
    for latex in {b.latex for step in steps for b in trace.get_calculation(step, VIEW) if isinstance(b, Formula)}:
        assert 0 < ziamath.Latex(latex, size=15).getsize()[0] <= 330, latex  # the panel may shrink it by a tenth


def test_mean_far_from_origin_shows_its_fraction():
    assert run_pca_on([[2019, 1], [2020, 2]]).get_narration(1, VIEW).headline == "The mean is (2019.5, 1.5)"


def test_rounding_errors_are_shown_as_zero():
    trace = run_pca_on([[0.1, -0.3], [0.2, 0.1], [0.3, 0.2]])
    assert trace.get_narration(1, VIEW).headline == "The mean is (0.2, 0)"
    assert get_cell_texts(get_table(trace, 2, "Centred").get_row(1)) == ["2", "0", "0.1"]


@pytest.mark.parametrize(
    ("rows", "settings", "step", "expected_text"),
    [
        (SQUARE, {}, 22, "No direction is best"),
        (SIX_POINTS, {}, 22, "does not search"),
        (SIX_POINTS, {}, 25, "opposite sign is the same answer"),
        (EDGE_CASES["no reflection"], {}, 23, "signs reversed is the same answer"),
        (EDGE_CASES["one column"], {}, 4, "needs no rotation"),
        (EDGE_CASES["a constant column"], {"standardize": True}, 0, "x is constant, so it became 0"),
        (SIX_POINTS, {"components": 2}, 26, "The reconstruction error is 0"),
    ],
)
def test_narration_describes_special_cases(rows, settings, step, expected_text):
    assert expected_text in run_pca_on(rows, **settings).explain(step)


def test_timeline_marks_first_step_of_each_phase():
    assert run_pca_on(SIX_POINTS).events.steps.tolist() == [1, 2, 3, 4, 22, 23, 24, 25, 26]


def test_point_explanation_covers_centering_score_and_error():
    trace = run_pca_on(SIX_POINTS)
    assert trace.get_point_status(0, 4) == "−2.5 along the axis, 4 away from it"
    assert re.search(r"\(2, 1\).*\(−2.5, −4\).*score.* is −4.712.*error is 0.2236", trace.explain_point(0, 26).text)


@pytest.mark.parametrize(
    ("rows", "settings", "verdict", "expected_text"),
    [
        (SIX_POINTS, {}, Verdict.IDENTICAL, "the same variances and the same components"),
        (SIX_POINTS, {"divisor": "n"}, Verdict.EQUIVALENT, "6/5 times these, because it divides by n − 1"),
        (SIX_POINTS, {"standardize": True}, Verdict.EQUIVALENT, "6/5 times these, because StandardScaler"),
        ([[3, 4], [-4, 3], [-3, -4], [4, -3]], {}, Verdict.EQUIVALENT, "among equal eigenvalues"),
        (np.array([[0, 0], [1, 3], [1, 1]]) + 4e15, {}, Verdict.DIFFERENT, "differs"),
    ],
)
def test_reference_check_gives_verdict_and_cause(rows, settings, verdict, expected_text):
    check = run_pca_on(rows, **settings).compare_with_reference(ignore_progress)
    assert check.verdict is verdict
    assert expected_text in str(check)


def test_reference_check_names_negated_component():
    # The second loading is larger by less than a tie, so the two sign rules choose differently.
    rows = np.outer([0, 1, 3], [1, -1 - 1e-11])
    assert PCA(svd_solver="full").fit(rows).components_[0, 0] < 0
    assert "reverses the sign of PC1" in str(run_pca_on(rows).compare_with_reference(ignore_progress))
