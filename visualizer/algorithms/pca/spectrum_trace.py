"""The steps of PCA from a covariance matrix or from singular values."""

from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any, Self

import numpy as np

from visualizer.algorithms.common.schedule import Phase, Schedule, ScheduledTrace, Step
from visualizer.algorithms.pca import calculation, charts, formulas
from visualizer.algorithms.pca.formatting import format_component, format_vector_result
from visualizer.algorithms.pca.layers import make_label
from visualizer.algorithms.pca.spectrum import Spectrum, compare_with_scipy, compute_spectrum
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.formatting import format_number, format_percent, format_result
from visualizer.core.messages import Message, format_list, gettext, join_sentences, ngettext
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress
from visualizer.model.animation import ease_progress
from visualizer.model.calculation import Calculation, Cell, Row, Table
from visualizer.model.charts import Chart
from visualizer.model.frame import Narration, View
from visualizer.model.marks import AreaStyle, Bars, Curve, LabelStyle, LineStyle, Mark, Segments
from visualizer.model.parameters import ParameterValues
from visualizer.model.reference import ReferenceCheck
from visualizer.model.scene import Box, LegendEntry, Scene
from visualizer.model.trace import PseudocodeLine

MAX_LISTED_VALUES = 6
STD_COUNT = 2
"""The ellipse and the components are drawn to this many standard deviations."""
SOLVE_LINES = (
    PseudocodeLine("covariance", Message("start from the covariance matrix Σ")),
    PseudocodeLine("eigenvalues", Message("solve det(Σ − λI) = 0 for the eigenvalues")),
    PseudocodeLine("components", Message("for each λ, solve (Σ − λI)e = 0")),
)
SQUARE_LINE = PseudocodeLine("eigenvalues", Message("square each singular value σ"))
KEEP_LINE = PseudocodeLine("keep", Message("divide each by their sum; keep the first M"))


class SpectrumPhase(Enum):
    INPUT = auto()
    EIGENVALUES = auto()
    COMPONENT = auto()
    KEEP = auto()


def _build_scene(spectrum: Spectrum, marks: list[Mark], extent: Box, **fields: Any) -> Scene:
    """The rows of the table are not points, so none is drawn."""
    return Scene(
        background=tuple(marks),
        points=(),
        coordinates=np.full((spectrum.dimension, 2), np.nan),
        hidden_count=spectrum.dimension,
        extent=extent,
        lock_reason=gettext("The table does not hold points."),
        **fields,
    )


def _draw_ellipse(spectrum: Spectrum, schedule: Schedule, step: Step, view: View) -> Scene:
    """Draw the ellipse of Σ and the components found so far, projected on the two visible features."""
    features = list(view.columns if spectrum.dimension > 2 else range(spectrum.dimension))
    axes = np.zeros((spectrum.dimension, 2))
    axes[:, : len(features)] = STD_COUNT * spectrum.component_stds[:, None] * spectrum.components[:, features]
    angles = np.linspace(0, 2 * np.pi, 121)
    factor = np.linalg.qr(np.vstack([axes, [0, 0]]), mode="r")  # the same quadratic form in two rows
    outline = np.column_stack([np.cos(angles), np.sin(angles)]) @ factor
    marks: list[Mark] = [Curve(outline, LineStyle.CURVE)]
    step_count = schedule.count_steps(SpectrumPhase.COMPONENT)
    found_count = step_count * schedule.get_progress(SpectrumPhase.COMPONENT, step.position)
    for index in range(step_count):
        if (growth := min(found_count - index, 1.0)) > 0 and (tip := axes[index] * growth).any():
            marks.append(Segments(-tip[None], tip[None], LineStyle.COMPONENT, arrow=True))
            marks.append(
                make_label(tip, format_component(index), LabelStyle.BADGE, (np.sign(tip[0]), np.sign(tip[1])), growth)
            )
    x_title, y_title = (*(spectrum.names[feature] for feature in features), "")[:2]
    caption = gettext("Showing 2 of {count} features.", count=spectrum.dimension) if spectrum.dimension > 2 else ""
    return _build_scene(
        spectrum,
        marks,
        Box.from_coordinates(1.15 * outline),
        legend=(LegendEntry(gettext("{count} standard deviations", count=STD_COUNT), LineStyle.CURVE),),
        axis_titles=(x_title, y_title),
        follows_columns=spectrum.dimension > 2,
        caption=caption,
    )


def _draw_squares(spectrum: Spectrum, schedule: Schedule, step: Step, view: View) -> Scene:
    """Draw a bar of length σ for each singular value, which grows into a square of area σ²."""
    sides, count = spectrum.component_stds, spectrum.kept_count
    growth, alpha = (
        schedule.get_progress(phase, step.position) for phase in (SpectrumPhase.EIGENVALUES, SpectrumPhase.KEEP)
    )
    gap = sides[0] / 20
    lows = np.column_stack([np.cumsum(sides + gap) - sides - gap, 0 * sides])
    highs = lows + np.column_stack([sides, np.maximum(growth * sides, np.minimum(sides, gap))])
    marks: list[Mark] = [
        Bars(lows[:count], highs[:count], AreaStyle.EXPLAINED),
        Bars(lows[count:], highs[count:], AreaStyle.EXPLAINED, opacity=1 - alpha),
        Bars(lows[count:], highs[count:], AreaStyle.RESIDUAL, opacity=alpha),
    ]
    for index, side in enumerate(sides[:MAX_LISTED_VALUES]):
        text = f"σ² {format_result(side**2)}" if step.number else f"σ = {format_number(side, 6)}"
        text = format_percent(spectrum.variance_ratios[index], 2) if alpha else text
        marks.append(make_label(highs[index] - (side / 2, 0), text, LabelStyle.NOTE, (0, 1)))
    extent = Box.from_coordinates(np.array([lows[0], (highs[-1, 0], sides[0])]), 2 * gap)
    caption = gettext("Each square has the side σ and the area σ².") if step.number else ""
    return _build_scene(spectrum, marks, extent, grid_opacity=0.0, caption=caption)


def _format_values(values: Any) -> str:
    return format_list([format_number(value) for value in values[:MAX_LISTED_VALUES]], len(values))


def _narrate_input(spectrum: Spectrum, step: Step, view: View) -> Narration:
    if spectrum.singular_values is not None:
        body = gettext("Each σ belongs to one principal component of the centred data, the largest to PC1.")
        return Narration(
            gettext("The singular values are {values}", values=_format_values(spectrum.singular_values)), body
        )
    body = gettext(
        "Its diagonal holds the variances, and their sum is {total}. The ellipse shows the shape of data with this Σ.",
        total=spectrum.total_variance,
    )
    if spectrum.is_standardized:
        return Narration(gettext("Standardizing turns Σ into the correlation matrix"), body, frozenset({"covariance"}))
    return Narration(gettext("The covariance matrix Σ is given"), body, frozenset({"covariance"}))


def _narrate_eigenvalues(spectrum: Spectrum, step: Step, view: View) -> Narration:
    fields = {"values": _format_values(spectrum.eigenvalues), "total": spectrum.total_variance}
    if spectrum.singular_values is not None:
        body = gettext("The variance along a component is proportional to σ². The squares sum to {total}.", **fields)
        return Narration(gettext("The squares are {values}", **fields), body)
    body = gettext("Each eigenvalue λ is the variance along one component. They sum to {total}.", **fields)
    headline = ngettext("The eigenvalue is {values}", "The eigenvalues are {values}", spectrum.dimension, **fields)
    return Narration(headline, body)


def _narrate_component(spectrum: Spectrum, step: Step, view: View) -> Narration:
    index, name = step.index, format_component(step.index)
    body = gettext(
        "It is an axis of the ellipse. Its variance is {variance}, so its standard deviation is {std}.",
        variance=spectrum.eigenvalues[index],
        std=spectrum.component_stds[index],
    )
    if spectrum.is_tied(index):
        remark = gettext("Another eigenvalue is equal, so no direction is best.")
    else:
        remark = gettext("With all its signs reversed, it is the same answer.")
    return Narration(f"{name} {format_vector_result(spectrum.components[index])}", join_sentences(body, remark))


def _narrate_result(spectrum: Spectrum, step: Step, view: View) -> Narration:
    count = spectrum.kept_count
    percent = format_percent(spectrum.get_cumulative_ratio(count), 2)
    if count == 1:
        headline = gettext("PC1 explains {percent} of the variance", percent=percent)
    else:
        headline = gettext(
            "The first {count} components explain {percent} of the variance", count=count, percent=percent
        )
    explained, total = spectrum.split_variance_after(count)[0], spectrum.total_variance
    ratios = format_list(
        [format_percent(ratio, 2) for ratio in spectrum.variance_ratios[:MAX_LISTED_VALUES]], spectrum.dimension
    )
    body = gettext(
        "That is {explained} out of {total}. The explained variance ratios are {ratios}.",
        explained=explained,
        total=total,
        ratios=ratios,
    )
    return Narration(headline, body)


def _build_value_table(spectrum: Spectrum, step: Step, view: View) -> Calculation:
    """Return the singular values, with the columns that the steps so far have computed."""

    def get_row(index: int) -> Row:
        value, square, total = (
            format_number(each, 6)
            for each in (spectrum.component_stds[index], spectrum.eigenvalues[index], spectrum.total_variance)
        )
        percent = format_percent(spectrum.variance_ratios[index], 2)
        cells = (
            Cell(format_component(index)),
            Cell(value),
            Cell(square, get_derivation=lambda: f"{value}² {format_result(spectrum.eigenvalues[index], 6)}"),
            Cell(percent, get_derivation=lambda: f"{square} / {total} ≈ {percent}"),
            Cell(format_percent(spectrum.get_cumulative_ratio(index + 1), 2)),
        )
        return Row(cells[:column_count], faint=step.phase is SpectrumPhase.KEEP and index >= spectrum.kept_count)

    header = gettext("Component"), "σ", "σ²", "σ² / Σσ²", gettext("Cumulative ratio")
    column_count = (2, 3, 5)[step.number]
    ratio = [formulas.derive_explained_ratio(spectrum, spectrum.kept_count)] if step.phase is SpectrumPhase.KEEP else []
    return *ratio, Table(gettext("Singular values"), header[:column_count], spectrum.dimension, get_row)


def _build_matrix_table(spectrum: Spectrum, step: Step, view: View) -> Calculation:
    names = spectrum.names[: calculation.MAX_COLUMNS]

    def get_row(index: int) -> Row:
        values = spectrum.covariance[index, : len(names)]
        return Row((Cell(spectrum.names[index]), *(Cell(format_number(value, 6)) for value in values)))

    return (Table(gettext("Covariance matrix Σ"), (gettext("Feature"), *names), spectrum.dimension, get_row),)


def _build_eigenvalues(spectrum: Spectrum, step: Step, view: View) -> Calculation:
    derivation = formulas.derive_eigenvalues(spectrum) if spectrum.dimension == 2 else ()
    return *derivation, calculation.build_variance_table(spectrum, spectrum.dimension)


def _build_component(spectrum: Spectrum, step: Step, view: View) -> Calculation:
    derivation = formulas.derive_eigenvector(spectrum, step.index) if spectrum.dimension == 2 else ()
    return *derivation, calculation.build_eigenvector_table(spectrum, spectrum.names, step.index + 1)


def _build_result(spectrum: Spectrum, step: Step, view: View) -> Calculation:
    return (
        formulas.derive_explained_ratio(spectrum, spectrum.kept_count),
        calculation.build_variance_table(spectrum, spectrum.dimension, spectrum.kept_count),
        calculation.build_eigenvector_table(spectrum, spectrum.names, spectrum.reported_count),
    )


def _build_phases(spectrum: Spectrum, schedule: Schedule) -> dict[Enum, Phase]:
    has_matrix = spectrum.singular_values is None
    solve_label = Message("Solve for the eigenvalues") if has_matrix else Message("Square the values")
    base = Phase(
        get_label=lambda step: gettext("Show the table"),
        draw_scene=partial(_draw_ellipse if has_matrix else _draw_squares, spectrum, schedule),
        narrate_step=partial(_narrate_input, spectrum),
        build_calculation=partial(_build_matrix_table if has_matrix else _build_value_table, spectrum),
    )
    return {
        SpectrumPhase.INPUT: base,
        SpectrumPhase.EIGENVALUES: replace(
            base,
            get_label=lambda step: str(solve_label),
            narrate_step=partial(_narrate_eigenvalues, spectrum),
            build_calculation=partial(_build_eigenvalues if has_matrix else _build_value_table, spectrum),
            pseudocode_lines=("eigenvalues",),
        ),
        SpectrumPhase.COMPONENT: replace(
            base,
            get_label=lambda step: gettext("Solve for {component}", component=format_component(step.index)),
            narrate_step=partial(_narrate_component, spectrum),
            build_calculation=partial(_build_component, spectrum),
            pseudocode_lines=("components",),
        ),
        SpectrumPhase.KEEP: replace(
            base,
            get_label=lambda step: gettext("Compute the ratios"),
            narrate_step=partial(_narrate_result, spectrum),
            build_calculation=partial(_build_result if has_matrix else _build_value_table, spectrum),
            pseudocode_lines=("keep",),
        ),
    }


class SpectrumTrace(ScheduledTrace[Spectrum]):
    algorithm = "pca"

    @classmethod
    def from_table(cls, table: PointSet, parameters: ParameterValues) -> Self:
        spectrum = compute_spectrum(table, parameters["components"], parameters["standardize"])
        component_count = min(spectrum.dimension, 3) if spectrum.singular_values is None else 0
        schedule = Schedule(zip(SpectrumPhase, (1, 1, component_count, 1), strict=True))
        parameters, space = {**parameters, "components": spectrum.kept_count}, FeatureSpace.from_points(table)
        return cls(table, space, parameters, spectrum, schedule, _build_phases(spectrum, schedule))

    @property
    def pseudocode(self) -> tuple[PseudocodeLine, ...]:
        return (*SOLVE_LINES, KEEP_LINE) if self.result.singular_values is None else (SQUARE_LINE, KEEP_LINE)

    @property
    def slider_ranges(self) -> dict[str, tuple[float, float]]:
        return {"components": (1, self.result.dimension)}

    def get_charts(self, position: float, view: View) -> tuple[Chart, ...]:
        spectrum, alpha = self.result, self.schedule.get_progress(SpectrumPhase.KEEP, position)
        heights = spectrum.variance_ratios * ease_progress(position)
        shown = heights if position else heights[:0]
        return (charts.build_scree_chart(shown, len(heights), spectrum.kept_count, alpha, -1, self.last_step),)

    def compare_with_reference(self, progress: Progress) -> ReferenceCheck | None:
        return compare_with_scipy(self.result)

    def get_results(self) -> dict[str, Any]:
        """A value that the input does not determine is None."""
        spectrum, count = self.result, self.result.reported_count
        results = dict.fromkeys(("mean", "covariance", "eigenvalues", "components"))
        results["explained_variance_ratio"] = spectrum.variance_ratios[:count].tolist()
        if spectrum.singular_values is not None:
            return results | {"singular_values": spectrum.singular_values[:count].tolist()}
        return results | {
            "covariance": spectrum.covariance.tolist(),
            "eigenvalues": spectrum.eigenvalues[:count].tolist(),
            "components": spectrum.components[:count].tolist(),
        }

    def get_point_results(self) -> dict[str, Any]:
        """Return each feature's loadings, or the ratio of each singular value in the table's order."""
        spectrum = self.result
        if spectrum.singular_values is not None:
            return {"explained_variance_ratio": self.points.values.ravel() ** 2 / spectrum.total_variance}
        return {f"PC{index + 1}": row for index, row in enumerate(spectrum.components[: spectrum.reported_count])}
