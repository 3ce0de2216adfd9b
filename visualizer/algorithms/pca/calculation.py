"""The calculation of each phase, and its tables. A table computes a row only when it is shown."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from visualizer.algorithms.common.calculation import MAX_TERMS, build_point_table, format_operand, format_series
from visualizer.algorithms.pca import formulas
from visualizer.algorithms.pca.algorithm import Eigendecomposition, PcaResult, make_unit_vector
from visualizer.algorithms.pca.animation import AnimationState
from visualizer.algorithms.pca.formatting import (
    CALCULATION_DIGITS,
    count_mean_digits,
    format_component,
    format_divisor_symbol,
)
from visualizer.core.arrays import Floats
from visualizer.core.formatting import MINUS, format_integer, format_number, format_percent, format_result
from visualizer.core.messages import gettext, pgettext
from visualizer.core.principal_components import zero_rounding_error
from visualizer.model.calculation import Calculation, Cell, Note, Row, Table

MAX_COLUMNS = 20


def build_points(state: AnimationState) -> Calculation:
    pca, space, digits = state.pca, state.pca.space, count_mean_digits(state.pca, CALCULATION_DIGITS)
    title = _format_title(gettext("Standardized values") if space.standardized else gettext("Values"), pca.dimension)
    values = build_point_table(
        pca.points,
        title,
        space.columns[:MAX_COLUMNS],
        lambda point: (_make_cell(value, digits=digits) for value in _get_values(pca, point)),
    )
    if not space.standardized:
        return (values,)
    text = gettext(
        "Subtract the feature's mean from each value, and divide by the feature's standard deviation (with divisor "
        "{divisor}). Σ is then the correlation matrix.",
        divisor=format_divisor_symbol(pca),
    )
    stds = np.where(space.constant_features, 0.0, space.scale / space.prescale)
    rows = np.column_stack([zero_rounding_error(space.shift / space.prescale, stds), stds])
    header = (pgettext("average", "Mean"), gettext("Standard deviation"))
    table = _build_feature_table(
        pca.space.columns, gettext("Standardization"), header, lambda row: map(_make_cell, rows[row])
    )
    return Note(text), table, values


def build_mean(state: AnimationState) -> Calculation:
    derivation = (*_define_symbols(state.pca), *formulas.derive_means(state.pca)) if state.pca.dimension <= 2 else ()
    return *derivation, build_mean_table(state.pca)


def build_centering(state: AnimationState) -> Calculation:
    return Note(gettext("Subtract each feature's mean from its values.")), build_centered_table(state.pca)


def build_covariance(state: AnimationState) -> Calculation:
    pca, derivation = state.pca, formulas.derive_covariance(state.pca)
    if pca.dimension > 2:
        note = Note(gettext("X is the matrix of centred values. The diagonal of Σ holds each feature's variance."))
        return *derivation, note, build_covariance_table(pca)
    note = Note(gettext("x′ stands for a centred value: x minus its mean."))
    matrix = [formulas.build_matrix_formula(pca)] if pca.dimension == 2 else []
    return *_define_symbols(pca), note, *derivation, *matrix, build_product_table(pca)


def build_sweep(state: AnimationState) -> Calculation:
    pca, angle = state.pca, state.axis_angle
    axis, normal = make_unit_vector(angle)[None], make_unit_vector(angle + 90)[None]

    def get_cells(point: int) -> Iterable[Cell]:
        return *_make_score_cells(pca, point, axis), _make_cell(abs(pca.project_point(point, normal)[0]))

    header = (gettext("Along the axis"), gettext("Distance to the axis"))
    table = build_point_table(pca.points, gettext("Projections"), header, get_cells)
    return *formulas.derive_variance_at(pca, angle), table


def build_first_axis(state: AnimationState) -> Calculation:
    note = Note(gettext("The variance along a feature is its entry on the diagonal of Σ."))
    return note, build_covariance_table(state.pca)


def build_components(state: AnimationState) -> Calculation:
    return build_variance_table(state.pca, state.found_count), build_loading_table(state.pca, state.found_count)


def build_pc1(state: AnimationState) -> Calculation:
    if state.pca.dimension > 2:
        return build_components(state)
    return *formulas.derive_eigenvalues(state.pca), *formulas.derive_eigenvector(state.pca, 0)


def build_pc2(state: AnimationState) -> Calculation:
    if state.pca.dimension > 2:
        return build_components(state)
    return *formulas.derive_eigenvector(state.pca, 1), build_variance_table(state.pca, 2)


def build_scores(state: AnimationState) -> Calculation:
    scores = build_score_table(state.pca, state.found_count)
    if state.pca.dimension == 2:
        return *formulas.derive_scores(state.pca), scores
    note = Note(gettext("For a score, multiply each centred value by its feature's loading, and sum the products."))
    return note, scores, build_loading_table(state.pca, state.found_count)


def build_result(state: AnimationState) -> Calculation:
    pca, count = state.pca, state.pca.kept_count
    return (
        formulas.derive_explained_ratio(pca, count),
        build_variance_table(pca, len(pca.components), count),
        build_loading_table(pca, count),
        build_score_table(pca, count, includes_error=count < len(pca.components)),
    )


def build_mean_table(pca: PcaResult) -> Table:
    count, digits = len(pca.points), count_mean_digits(pca, CALCULATION_DIGITS)

    def get_cells(feature: int) -> tuple[Cell, Cell]:
        terms = [format_operand(value, digits) for value in pca.space.values[:MAX_TERMS, feature]]
        total = _make_cell(pca.mean[feature] * count, partial(format_series, terms, count), digits + 2)
        return total, _make_cell(pca.mean[feature], lambda: f"{total.text} / {format_integer(count)}", digits)

    header = (pgettext("total", "Sum"), pgettext("average", "Mean"))
    return _build_feature_table(pca.space.columns, pgettext("average", "Means"), header, get_cells)


def build_centered_table(pca: PcaResult) -> Table:
    digits = count_mean_digits(pca, CALCULATION_DIGITS)

    def format_difference(value: float, mean: float) -> str:
        return f"{format_number(value, digits)} {MINUS} {format_operand(mean, digits)}"

    def get_cells(point: int) -> Iterable[Cell]:
        features = zip(pca.get_centered_point(point), _get_values(pca, point), pca.mean, strict=False)
        return (_make_cell(centered, partial(format_difference, value, mean)) for centered, value, mean in features)

    header = ("x′", "y′")[: pca.dimension] if pca.dimension <= 2 else pca.space.columns[:MAX_COLUMNS]
    return build_point_table(pca.points, _format_title(gettext("Centred values"), pca.dimension), header, get_cells)


def build_product_table(pca: PcaResult) -> Table:
    """Return each point's terms of the sums in Σ, in one or two dimensions."""
    entries = formulas.COVARIANCE_ENTRIES[pca.dimension]

    def get_cells(point: int) -> Iterable[Cell]:
        row = pca.get_centered_point(point)
        return (_make_cell(row[i] * row[j], partial(_format_dot_product, row[[i]], row[[j]])) for i, j in entries)

    header = ("x′x′", "y′y′", "x′y′")[: len(entries)]
    return build_point_table(pca.points, gettext("Products of the centred values"), header, get_cells)


def build_covariance_table(pca: PcaResult) -> Table:
    names = pca.space.columns[:MAX_COLUMNS]

    def format_entry(i: int, j: int) -> str:
        return f"({_format_dot_product(pca.centered[:, i], pca.centered[:, j])}) / {format_integer(pca.divisor)}"

    def get_cells(i: int) -> Iterable[Cell]:
        return (_make_cell(pca.covariance[i, j], partial(format_entry, i, j)) for j in range(len(names)))

    return _build_feature_table(
        pca.space.columns, _format_title(gettext("Covariance matrix Σ"), pca.dimension), names, get_cells
    )


def build_score_table(pca: PcaResult, count: int, includes_error: bool = False) -> Table:
    components = pca.components[: min(count, MAX_COLUMNS)]

    def get_cells(point: int) -> Iterable[Cell]:
        error = [_make_cell(pca.compute_reconstruction_error(point, count))] if includes_error else []
        return _make_score_cells(pca, point, components) + error

    header = [*map(format_component, range(len(components))), *[gettext("Reconstruction error")] * includes_error]
    return build_point_table(pca.points, _format_title(pgettext("PCA", "Scores"), count), header, get_cells)


def build_loading_table(pca: PcaResult, count: int) -> Table:
    return build_eigenvector_table(pca, pca.space.columns, count)


def build_eigenvector_table(eigen: Eigendecomposition, names: tuple[str, ...], count: int) -> Table:
    """The largest loading of each component is marked, because it determines the sign."""
    loadings = zero_rounding_error(eigen.components[: min(count, MAX_COLUMNS)], 1.0)

    def get_cells(feature: int) -> Iterable[Cell]:
        return (Cell(format_number(row[feature], CALCULATION_DIGITS), int(row.argmax()) == feature) for row in loadings)

    header = map(format_component, range(len(loadings)))
    return _build_feature_table(names, _format_title(gettext("Loadings"), count), header, get_cells)


def build_variance_table(eigen: Eigendecomposition, count: int, kept_count: int | None = None) -> Table:
    """Return a row for each of the first `count` components. The rows after `kept_count` are faint."""

    def get_row(index: int) -> Row:
        variance, percent = eigen.eigenvalues[index], format_percent(eigen.variance_ratios[index], 2)
        cells = (
            Cell(format_component(index)),
            _make_cell(variance),
            _make_cell(eigen.component_stds[index], lambda: f"√{format_operand(variance)}", digits=4),
            Cell(
                percent,
                False,
                lambda: f"{format_operand(variance)} / {format_operand(eigen.total_variance)} ≈ {percent}",
            ),
            Cell(format_percent(eigen.get_cumulative_ratio(index + 1), 2)),
        )
        return Row(cells, faint=kept_count is not None and index >= kept_count)

    header = (pgettext("principal component", "PC"), gettext("Variance λ"), gettext("SD √λ"))
    ratio_header = (pgettext("explained variance", "Ratio"), pgettext("explained variance", "Cumulative"))
    return Table(gettext("Explained variance"), header + ratio_header, count, get_row)


def _define_symbols(pca: PcaResult) -> Calculation:
    """Return a note that maps the x and y of the formulas to the feature names, if they differ."""
    names = pca.space.columns
    if names == ("x", "y")[: len(names)]:
        return ()
    if len(names) == 1:
        return (Note(gettext("Here x is “{x}”.", x=names[0])),)
    return (Note(gettext("Here x is “{x}” and y is “{y}”.", x=names[0], y=names[1])),)


def _make_cell(value: float, get_expression: Callable[[], str] | None = None, digits: int = CALCULATION_DIGITS) -> Cell:
    get_derivation = None if get_expression is None else lambda: f"{get_expression()} {format_result(value, digits)}"
    return Cell(format_number(value, digits), get_derivation=get_derivation)


def _make_score_cells(pca: PcaResult, point: int, directions: Floats) -> list[Cell]:
    centered, scores = pca.get_centered_point(point), zip(pca.project_point(point, directions), directions, strict=True)
    return [_make_cell(score, partial(_format_dot_product, centered, direction)) for score, direction in scores]


def _format_dot_product(first: Floats, second: Floats) -> str:
    pairs = zip(first[:MAX_TERMS], second[:MAX_TERMS], strict=True)
    return format_series((f"{format_operand(a)} × {format_operand(b)}" for a, b in pairs), len(first))


def _format_title(title: str, column_count: int) -> str:
    if column_count <= MAX_COLUMNS:
        return title
    return gettext("{title} (the first {count} of {total})", title=title, count=MAX_COLUMNS, total=column_count)


def _get_values(pca: PcaResult, point: int) -> Floats:
    values = pca.space.values[point, :MAX_COLUMNS]
    return zero_rounding_error(values, 1.0) if pca.space.standardized else values


def _build_feature_table(
    names: tuple[str, ...], title: str, header: Iterable[str], get_cells: Callable[[int], Iterable[Cell]]
) -> Table:
    header = gettext("Feature"), *header
    return Table(title, header, len(names), lambda feature: Row((Cell(names[feature]), *get_cells(feature))))
