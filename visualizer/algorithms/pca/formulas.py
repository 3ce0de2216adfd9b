"""The formulas of PCA, in lines that fit the side panel. Most are for one or two dimensions."""

import re
from string import Template

import numpy as np

from visualizer.algorithms.pca.algorithm import Eigendecomposition, PcaResult, make_unit_vector
from visualizer.algorithms.pca.formatting import (
    CALCULATION_DIGITS,
    count_mean_digits,
    format_angle,
    format_component,
    format_divisor_symbol,
    format_vector_result,
)
from visualizer.core.formatting import MINUS, format_number, format_parameter, format_percent, get_equality_sign
from visualizer.core.messages import gettext, join_sentences, pgettext
from visualizer.model.calculation import Calculation, Formula, Note

SQUARABLE_RANGE = (1e-140, 1e140)
"""The variances whose squares neither underflow nor overflow."""
COVARIANCE_ENTRIES = {1: [(0, 0)], 2: [(0, 0), (1, 1), (0, 1)]}
"""The row and the column of each distinct entry of Σ, by dimension."""


def _make_formula(latex: str, text: str, **fields: str | float) -> Formula:
    """Substitute `fields` for the `$` placeholders of both templates."""
    plain = {name: field if isinstance(field, str) else _format_value(field) for name, field in fields.items()}
    typeset = {name: _convert_to_latex(field) for name, field in plain.items()}
    return Formula(Template(latex).substitute(typeset), Template(text).substitute(plain))


def _convert_to_latex(text: str) -> str:
    for symbol, command in ((MINUS, "-"), ("≈", r"\approx"), ("°", "^{\\circ}"), ("%", r"\%"), (", ", r",\,")):
        text = text.replace(symbol, command)
    text = re.sub(r"(?<=\d)e(-?\d+)", r"{\\times}10^{\1}", text)
    return re.sub(r"-[\d.]+", r"{\g<0>}", text)  # the braces make the minus sign unary


def _format_value(value: float) -> str:
    return format_parameter(value, CALCULATION_DIGITS)


def _format_factor(value: float) -> str:
    text = _format_value(value)
    return f"({text})" if value < 0 or "e" in text else text


def _format_term(value: float) -> str:
    return f"{MINUS if value < 0 else '+'} {_format_value(abs(value))}"


def _format_result(value: float, digits: int = CALCULATION_DIGITS) -> str:
    return f"{get_equality_sign([value], digits)} {format_parameter(value, digits)}"


def derive_means(pca: PcaResult) -> Calculation:
    count, digits = len(pca.centered), count_mean_digits(pca, CALCULATION_DIGITS)
    return tuple(
        _make_formula(
            r"\bar{$x} = \frac{\sum $x}{n} = \frac{$sum}{$n} $mean",
            "$label = $sum / $n $mean",
            label=gettext("mean of {symbol}", symbol=symbol),
            x=symbol,
            sum=format_parameter(mean * count, digits + 2),
            n=str(count),
            mean=_format_result(mean, digits),
        )
        for symbol, mean in zip("xy", pca.mean, strict=False)
    )


def derive_covariance(pca: PcaResult) -> Calculation:
    symbol, divisor = format_divisor_symbol(pca), pca.divisor
    if pca.dimension > 2:
        latex = r"\Sigma = \frac{X^{\mathrm{T}} X}{$symbol} = \frac{X^{\mathrm{T}} X}{$divisor}"
        return (_make_formula(latex, "Σ = XᵀX / $divisor", symbol=symbol, divisor=divisor),)
    return tuple(
        _make_formula(
            r"s_{$x$y} = \frac{\sum $x'$y'}{$symbol} = \frac{$sum}{$divisor} $entry",
            "s_$x$y = ($label) / $divisor = $sum / $divisor $entry",
            label=gettext("sum of {product}", product=f"{'xy'[row]}′{'xy'[column]}′"),
            x="xy"[row],
            y="xy"[column],
            symbol=symbol,
            sum=pca.covariance[row, column] * divisor,
            divisor=divisor,
            entry=_format_result(pca.covariance[row, column]),
        )
        for row, column in COVARIANCE_ENTRIES[pca.dimension]
    )


def build_matrix_formula(eigen: Eigendecomposition) -> Formula:
    (a, b, _, d), sign = eigen.covariance.flat, get_equality_sign(eigen.covariance.flat, CALCULATION_DIGITS)
    latex = r"\Sigma $sign \begin{pmatrix} $a & \; $b \\ $b & \; $d \end{pmatrix}"
    return _make_formula(latex, "Σ $sign [[$a, $b], [$b, $d]]", sign=sign, a=a, b=b, d=d)


def derive_variance_at(eigen: Eigendecomposition, angle: float) -> Calculation:
    direction, (explained, residual) = make_unit_vector(angle), eigen.split_variance_at(angle)
    a, b, _, d, x, y = map(_format_factor, (*eigen.covariance.flat, *direction))
    return (
        _make_formula(r"e = (\cos $t,\; \sin $t)", "e = (cos $t, sin $t)", t=format_angle(angle)),
        _make_formula("e $e", "e $e", e=format_vector_result(direction, CALCULATION_DIGITS)),
        Formula(
            r"e^{\mathrm{T}}\Sigma e = s_{xx}e_x^2 + 2s_{xy}e_x e_y + s_{yy}e_y^2",
            "eᵀΣe = s_xx·e_x² + 2·s_xy·e_x·e_y + s_yy·e_y²",
        ),
        _make_formula(r"= $a \cdot $x^2", "= $a × $x²", a=a, x=x),
        _make_formula(r"+\; 2 \cdot $b \cdot $x \cdot $y", "+ 2 × $b × $x × $y", b=b, x=x, y=y),
        _make_formula(r"+\; $d \cdot $y^2 $result", "+ $d × $y² $result", d=d, y=y, result=_format_result(explained)),
        _make_formula(
            r"\text{$label} = $total - $explained $result",
            "$label = $total − $explained $result",
            label=pgettext("variance", "unexplained"),
            total=eigen.total_variance,
            explained=explained,
            result=_format_result(residual),
        ),
    )


def derive_eigenvalues(eigen: Eigendecomposition) -> Calculation:
    """Solve the characteristic equation of a 2 × 2 matrix."""
    first, second = map(float, eigen.eigenvalues)
    roots = _make_formula(
        r"\lambda_1 $a,\quad \lambda_2 $b", "λ₁ $a, λ₂ $b", a=_format_result(first), b=_format_result(second)
    )
    equation = (build_matrix_formula(eigen), Formula(r"\det(\Sigma - \lambda I) = 0", "det(Σ − λI) = 0"))
    if not SQUARABLE_RANGE[0] < first < SQUARABLE_RANGE[1]:
        return *equation, roots
    a, b, _, d = eigen.covariance.flat
    entries = {"b": _format_factor(b), "eq": get_equality_sign([a, b, d], CALCULATION_DIGITS)}
    # The coefficients come from the roots, because ad − b² loses digits by cancellation.
    values = {"t": first + second, "p": first * second, "D": 0.0 if eigen.is_tied(0) else (first - second) ** 2}
    fields: dict[str, str | float] = {**values, "eq": get_equality_sign(values.values(), CALCULATION_DIGITS)}
    base = _format_factor(first + second)
    return (
        *equation,
        _make_formula(
            r"($a - \lambda)($d - \lambda) - $b^2 $eq 0", "($a − λ)($d − λ) − $b² $eq 0", a=a, d=d, **entries
        ),
        _make_formula(r"\lambda^2 - $t\,\lambda + $p $eq 0", "λ² − $t·λ + $p $eq 0", **fields),
        _make_formula(r"D = $base^2 - 4 \cdot $p $eq $D", "D = $base² − 4 × $p $eq $D", base=base, **fields),
        _make_formula(r"\lambda $eq \frac{$t \pm \sqrt{$D}}{2}", "λ $eq ($t ± √$D) / 2", **fields),
        roots,
    )


def derive_eigenvector(eigen: Eigendecomposition, index: int) -> Calculation:
    """Solve (Σ − λI)e = 0 for component `index` of a 2 × 2 matrix."""
    component, subscript, (a, b, _, _) = eigen.components[index], "₁₂"[index], eigen.covariance.flat
    answer = _make_formula(
        f"e_{index + 1} $e", f"e{subscript} $e", e=format_vector_result(component, CALCULATION_DIGITS)
    )
    if eigen.is_tied(index):
        text = gettext("The eigenvalues are equal, so every direction solves Σe = λe. The feature axes are used.")
        return Note(text), answer
    if not b or not component.all():
        return Note(gettext("The covariance is 0, so the eigenvectors lie along the feature axes.")), answer
    unnormalized, root = component * b / component[0], eigen.eigenvalues[index]
    length = format_number(float(np.hypot(*unnormalized)), CALCULATION_DIGITS)
    normalization = gettext("The vector v is a solution. Divide it by its length, {length}.", length=length)
    sign_change = gettext("Then reverse its signs, so that the largest loading is positive.")
    return (
        Note(gettext("Substitute {eigenvalue} into the first row of (Σ − λI)e = 0.", eigenvalue=f"λ{subscript}")),
        _make_formula(r"($a - $r)\,e_x $b\,e_y = 0", "($a − $r)·e_x $b·e_y = 0", a=a, r=root, b=_format_term(b)),
        _make_formula("v $v", "v $v", v=format_vector_result(unnormalized, CALCULATION_DIGITS)),
        Note(join_sentences(normalization, sign_change if unnormalized @ component < 0 else "")),
        answer,
    )


def derive_scores(eigen: Eigendecomposition) -> Calculation:
    latex, text = r"\text{$name} = $x\,x' $y\,y'", "$name = $x·x′ $y·y′"
    return tuple(
        _make_formula(latex, text, name=format_component(index), x=x, y=_format_term(y))
        for index, (x, y) in enumerate(eigen.components)
    )


def derive_explained_ratio(eigen: Eigendecomposition, count: int) -> Formula:
    ratio = eigen.get_cumulative_ratio(count)
    return _make_formula(
        r"\text{$label} = \frac{$explained}{$total} $result",
        "$label = $explained / $total $result",
        label=pgettext("variance", "explained"),
        explained=eigen.split_variance_after(count)[0],
        total=eigen.total_variance,
        result=f"{'=' if abs(ratio - round(ratio, 4)) < 1e-12 else '≈'} {format_percent(ratio, 2)}",
    )
