"""The calculation of each phase, as it would be done on paper."""

import math
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from visualizer.algorithms.common.calculation import MAX_TERMS, build_point_table, format_operand, format_series
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.gmm.algorithm import GmmResult
from visualizer.algorithms.gmm.mixture import MIN_WEIGHT, Mixture, compute_labels
from visualizer.core.arrays import Floats
from visualizer.core.formatting import format_coordinates, format_fixed, format_number, format_result
from visualizer.core.messages import gettext, pgettext
from visualizer.model.calculation import Calculation, Cell, Formula, Note, Row, Table
from visualizer.model.frame import View

MAX_DERIVATION_TERMS = 12
MAX_EXPONENT = 700
DENSITY = Formula(r"f_j(x) = \frac{\exp(-D^2/2)}{\sqrt{|2\pi\Sigma_j|}}", "fⱼ(x) = exp(−D²/2) / √|2πΣⱼ|")
MAHALANOBIS = Formula(r"D^2 = (x-\mu_j)^T\,\Sigma_j^{-1}\,(x-\mu_j)", "D² = (x − μⱼ)ᵀ Σⱼ⁻¹ (x − μⱼ)")
BAYES_RULE = Formula(r"r_{ij} = \frac{w_j\,f_j(x_i)}{\sum_l w_l\,f_l(x_i)}", "rᵢⱼ = wⱼ fⱼ(xᵢ) / ∑ₗ wₗ fₗ(xᵢ)")
UPDATES = (
    Formula(r"N_j = \sum_i r_{ij},\quad w_j = N_j / n", "Nⱼ = ∑ᵢ rᵢⱼ, wⱼ = Nⱼ / n"),
    Formula(r"\mu_j = \sum_i r_{ij}\,x_i \,/\, N_j", "μⱼ = ∑ᵢ rᵢⱼ xᵢ / Nⱼ"),
    Formula(r"\Sigma_j = \sum_i r_{ij}(x_i-\mu_j)(x_i-\mu_j)^T / N_j", "Σⱼ = ∑ᵢ rᵢⱼ (xᵢ − μⱼ)(xᵢ − μⱼ)ᵀ / Nⱼ"),
)


def format_density(log_density: float) -> str:
    """A density that floating point cannot hold is written with its logarithm."""
    return (
        format_number(math.exp(log_density))
        if abs(log_density) < MAX_EXPONENT
        else f"exp({format_number(log_density)})"
    )


def _get_component_titles(k: int) -> list[str]:
    return [f"j = {number}" for number in range(1, k + 1)]


def build_points(result: GmmResult, step: Step, view: View) -> Calculation:
    def build_cells(point: int) -> list[Cell]:
        return [Cell(format_coordinates(result.space.values[point], 6))]

    title = gettext("The standardized points") if result.space.standardized else gettext("The points")
    return (build_point_table(result.points, title, (gettext("Coordinates"),), build_cells),)


def build_initialization(result: GmmResult, step: Step, view: View) -> Calculation:
    return (build_component_table(result, 0, gettext("Initial components")),)


def build_expectation(result: GmmResult, step: Step, view: View) -> Calculation:
    mixture, titles = result.mixtures[step.index], _get_component_titles(result.k)

    def compute_logs(point: int) -> Floats:
        return mixture.compute_log_densities(result.columns[:, [point]])[:, 0]

    def build_density_cells(point: int) -> Iterable[Cell]:
        for component, log in enumerate(compute_logs(point).tolist()):
            yield Cell(
                format_density(log),
                get_derivation=partial(_derive_density, mixture, component, result.space.values[point]),
            )

    def derive_responsibility(point: int, component: int, value: float) -> str:
        pairs = zip(mixture.weights.tolist(), compute_logs(point).tolist(), strict=True)
        terms = [f"{format_number(weight)} × {format_density(log)}" for weight, log in pairs]
        return f"{terms[component]} / ({format_series(terms[:MAX_TERMS], len(terms))}) {format_result(value)}"

    def build_responsibility_cells(point: int) -> Iterable[Cell]:
        values = result.get_responsibilities(step.index)[:, point]
        label = int(compute_labels(values[:, None])[0])
        for component, value in enumerate(values.tolist()):
            yield Cell(
                format_fixed(value, 4),
                component == label,
                partial(derive_responsibility, point, component, value),
                value,
            )

    count = len(result.points)
    logs = (np.logaddexp.reduce(compute_logs(point) + mixture.log_weights) for point in range(min(count, MAX_TERMS)))
    series = format_series((f"ln {format_density(float(log))}" for log in logs), count)
    likelihood = f"{series} {format_result(float(result.log_likelihoods[step.index]))}"
    return (
        BAYES_RULE,
        build_point_table(result.points, gettext("Responsibilities r"), titles, build_responsibility_cells),
        DENSITY,
        MAHALANOBIS,
        build_point_table(result.points, gettext("Densities f"), titles, build_density_cells),
        build_component_table(result, step.index, gettext("Components")),
        Note(gettext("Log-likelihood, from the mixture density at each point: {formula}", formula=likelihood)),
    )


def _derive_density(mixture: Mixture, component: int, row: Floats) -> str:
    deviation, whitening = row - mixture.means[component], mixture.whitening_matrices[component]
    squared = float(mixture.compute_squared_distances(row[:, None])[component, 0])
    log_normalizer = float(mixture.log_normalizers[component])
    if len(row) == 1:
        difference = f"{format_number(row[0], 6)} − {format_operand(mixture.means[component, 0])}"
        distance = f"({difference})² / {format_number(mixture.variances[component, 0])}"
    else:
        with np.errstate(over="ignore", invalid="ignore"):
            product = np.nan_to_num(whitening.T @ (whitening @ deviation))
        distance = f"(x − μ) · Σ⁻¹(x − μ) = {format_coordinates(deviation)} · {format_coordinates(product)}"
    density = f"exp(−{format_number(squared)} / 2) / {format_density(log_normalizer)}"
    return f"D² = {distance} {format_result(squared)};  f = {density} ≈ {format_density(-squared / 2 - log_normalizer)}"


def build_maximization(result: GmmResult, step: Step, view: View) -> Calculation:
    table = build_component_table(result, step.index + 1, gettext("Updated components"))
    note = gettext("Each variance is increased by {value}, so that it cannot be 0.", value=result.model.regularization)
    return table, *UPDATES, Note(note)


def build_component_table(result: GmmResult, index: int, title: str) -> Table:
    """Return the table of `result.mixtures[index]`. After an M-step, each cell has its derivation."""
    mixture, (dimension, count), names = result.mixtures[index], result.columns.shape, result.space.columns
    is_spherical = result.model.covariance_type == "spherical" and dimension > 1
    if result.model.covariance_type == "full":
        pairs = np.column_stack(np.triu_indices(dimension))
    else:
        pairs = np.arange(1 if is_spherical else dimension).repeat(2).reshape(-1, 2)

    def format_deviation(point: int, component: int, feature: int) -> str:
        value, mean = result.columns[feature, point], mixture.means[component, feature]
        return f"({format_number(value, 6)} − {format_operand(mean, 4)})"

    def format_product(a: int, b: int, point: int, component: int) -> str:
        if is_spherical:
            squares = (f"{format_deviation(point, component, feature)}²" for feature in range(min(dimension, 3)))
            return f" × ({format_series(squares, dimension)}) / {dimension}"
        return f" × {format_deviation(point, component, a)}{'²' if a == b else format_deviation(point, component, b)}"

    def derive_value(component: int, value: float, format_factor: Callable[[int, int], str] | None) -> str:
        responsibilities = result.get_responsibilities(index - 1)[component, :MAX_DERIVATION_TERMS].tolist()
        terms = (
            format_fixed(r, 4) + (format_factor(i, component) if format_factor else "")
            for i, r in enumerate(responsibilities)
        )
        total = format_number(float(mixture.weights[component]) * count)
        division = total if format_factor else f"{format_number(count)} ≈ {total} / {format_number(count)}"
        return f"({format_series(terms, count)}) / {division} {format_result(value)}"

    def build_row(row: int) -> Row:
        format_factor: Callable[[int, int], str] | None = None
        if row == 0:
            name, values = pgettext("of a mixture component", "Weight"), mixture.weights
        elif row <= dimension:
            name, values = gettext("Mean of {name}", name=names[row - 1]), mixture.means[:, row - 1]
            format_factor = lambda point, _: f" × {format_operand(result.columns[row - 1, point])}"  # noqa: E731
        else:
            a, b = pairs[row - dimension - 1].tolist()
            name = gettext("var({a})", a=names[a]) if a == b else gettext("cov({a}, {b})", a=names[a], b=names[b])
            name, values = gettext("Variance") if is_spherical else name, mixture.covariances[:, a, b]
            format_factor = partial(format_product, a, b)
        cells = (
            Cell(
                format_number(value),
                False,
                partial(derive_value, component, value, format_factor)
                if index and mixture.weights[component] >= MIN_WEIGHT
                else None,
                value,
            )
            for component, value in enumerate(values.tolist())
        )
        return Row((Cell(name), *cells))

    return Table(title, (gettext("Component"), *_get_component_titles(result.k)), 1 + dimension + len(pairs), build_row)
