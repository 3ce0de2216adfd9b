"""The practice questions: the mean, the sign of the covariance, PC1, PC2 and the explained variance."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from visualizer.algorithms.common.schedule import ScheduledTrace
from visualizer.algorithms.pca.algorithm import PcaResult
from visualizer.algorithms.pca.formatting import count_mean_digits, format_angle, format_component
from visualizer.algorithms.pca.schedule import PhaseName
from visualizer.core.formatting import format_coordinates, format_number, format_percent
from visualizer.core.messages import format_list, gettext, join_sentences, pgettext
from visualizer.model.answers import AxisForm, ChoiceForm, LocationForm, NumberForm, Response, compute_angle_between
from visualizer.model.frame import Frame, View
from visualizer.model.marks import LineStyle, Markers, MarkerStyle, Segments, sample_lines
from visualizer.model.projection import project_rows
from visualizer.model.question import AnswerFeedback, Question, QuestionProvider, remove_value_labels
from visualizer.model.scene import LegendEntry

MAX_LISTED_VALUES = 10
MEAN_TOLERANCE_IN_STDS = 0.15
MIN_VISIBLE_CORRELATION = 0.3
MAX_EIGENVALUE_RATIO = 0.8
"""If λ₂ / λ₁ is larger, PC1 cannot be estimated from the plot."""
MIN_RELATIVE_VARIANCE = 0.99
"""An axis is accepted as PC1 if it explains this fraction of λ₁."""
MIN_ANGLE_TOLERANCE = 4.0
PERCENT_TOLERANCE = 1.0


def ask_mean(trace: ScheduledTrace[PcaResult], step: int, view: View) -> Question | None:
    pca = trace.result
    if step != trace.schedule.find_step(PhaseName.MEAN) or pca.dimension == 3:  # a 3-D scene has no inverse projection
        return None
    scene, dimension, digits = trace.get_scene(0, view), min(pca.dimension, 2), count_mean_digits(pca)
    coordinates = scene.coordinates[:, :dimension]
    mean = project_rows(pca.space, pca.mean[None], replace(view, shows_components=False))[0, :dimension]
    if not (std := float(np.sqrt(coordinates.var(axis=0).sum()))):
        return None
    low, high = coordinates.min(axis=0), coordinates.max(axis=0)
    form = LocationForm(
        answer=tuple(mean.tolist()),
        initial_response=tuple(low.tolist()),
        tolerance=MEAN_TOLERANCE_IN_STDS * std,
        field_labels=("x", "y")[:dimension],
    )

    def get_feedback(response: Response) -> AnswerFeedback:
        if form.is_near(response, (low + high) / 2):
            return AnswerFeedback(gettext("That is halfway between the extremes. The mean depends on every point."))
        if form.is_near(response, np.median(coordinates, axis=0)):
            return AnswerFeedback(
                gettext("That is near the median. Distant points affect the mean more than the median.")
            )
        error = mean - response
        axis = int(np.abs(error).argmax())
        reasons = (
            gettext("The mean is further to the left."),
            gettext("The mean is further to the right."),
            gettext("The mean is further down."),
            gettext("The mean is further up."),
        )
        return AnswerFeedback(reasons[2 * axis + int(error[axis] > 0)])

    given = gettext("Estimate it from the plot. An approximate answer is accepted.")
    if len(coordinates) <= MAX_LISTED_VALUES:
        given = gettext("They are at {positions}.", positions=[format_coordinates(row, digits) for row in coordinates])
    return Question(
        step=step,
        prompt=gettext("Where is the mean of the points?"),
        given=given,
        form=form,
        get_feedback=get_feedback,
        hint=gettext("Estimate the average of each feature separately. Every point counts equally."),
        solution=gettext("The mean is at {mean}.", mean=format_coordinates(mean, digits)),
        review=gettext("The mean is the average of each feature: the sum of its values divided by their number."),
        scene=scene,
    )


def ask_covariance(trace: ScheduledTrace[PcaResult], step: int, view: View) -> Question | None:
    if step != trace.schedule.find_step(PhaseName.COVARIANCE) or trace.result.dimension != 2:
        return None
    covariance = trace.result.covariance[0, 1]
    if 0 < abs(covariance) < MIN_VISIBLE_CORRELATION * trace.result.feature_stds.prod():
        return None
    options = (pgettext("sign", "Positive"), pgettext("sign", "Negative"), gettext("It is zero"))
    reasons = (
        gettext("A positive covariance needs y to increase as x increases."),
        gettext("A negative covariance needs y to decrease as x increases."),
        gettext("Centring makes the means zero, but not the covariance. These features are correlated."),
    )
    return Question(
        step=step,
        prompt=gettext("What is the sign of the covariance of the two features?"),
        given=gettext("The points have been centred, so their mean is at the origin."),
        form=ChoiceForm.from_texts(options, 0 if covariance > 0 else 1 if covariance < 0 else 2),
        get_feedback=lambda response: AnswerFeedback(reasons[response[0]]),
        hint=gettext("Each point adds x·y: positive at the top right and bottom left, and negative elsewhere."),
        solution=gettext("The covariance is {covariance}.", covariance=covariance),
        review=gettext(
            "The covariance is positive when two features increase together, and negative when one decreases as the "
            "other increases."
        ),
        scene=remove_value_labels(trace.get_scene(step - 1, view)),
    )


def ask_pc1(trace: ScheduledTrace[PcaResult], step: int, view: View) -> Question | None:
    if not _is_elongated(pca := trace.result) or step != trace.schedule.find_step(PhaseName.FIRST):
        return None
    angle, eigenvalue_ratio = pca.pc1_angle, pca.eigenvalues[1] / pca.eigenvalues[0]
    regression_angle = math.degrees(math.atan2(pca.covariance[0, 1], pca.covariance[0, 0])) % 180
    tolerance = math.degrees(math.asin(math.sqrt((1 - MIN_RELATIVE_VARIANCE) / (1 - eigenvalue_ratio))))
    if (gap := compute_angle_between(regression_angle, angle)) > MIN_ANGLE_TOLERANCE:
        tolerance = max(min(tolerance, 0.75 * gap), MIN_ANGLE_TOLERANCE)  # rejects the regression line
    form = _build_axis_form(pca, angle, tolerance)

    def get_feedback(response: Response) -> AnswerFeedback:
        if form.is_near(response, regression_angle) and gap > tolerance:
            return AnswerFeedback(
                gettext(
                    "That is the regression line, which minimizes the vertical errors. PC1 minimizes the orthogonal "
                    "errors, so it is steeper."
                ),
                gettext("PC1 is not the regression line: its errors are orthogonal to the line, not vertical."),
            )
        if form.is_near(response, angle + 90):
            return AnswerFeedback(gettext("That is the direction of minimum variance. PC1 has the maximum."))
        if form.is_near(response, -angle):
            return AnswerFeedback(gettext("That is the mirror image: the slope of PC1 has the opposite sign."))
        if (angle - response[0]) % 180 < 90:
            return AnswerFeedback(
                gettext("The variance of the projections increases if you rotate the axis anticlockwise.")
            )
        return AnswerFeedback(gettext("The variance of the projections increases if you rotate the axis clockwise."))

    solution = gettext("PC1 lies at {angle}, where the projections have the most variance.", angle=format_angle(angle))
    scene = remove_value_labels(trace.get_scene(trace.schedule.find_step(PhaseName.CENTER), view))
    legend = (scene.legend[0], LegendEntry(gettext("Projection on your axis"), MarkerStyle.PROJECTION))
    return Question(
        step=step,
        prompt=gettext("Rotate the axis to PC1."),
        given=gettext("The axis goes through the mean, and each point is projected onto it."),
        form=form,
        get_feedback=get_feedback,
        hint=gettext("Choose the direction in which the projections have the largest variance."),
        solution=solution,
        review=gettext("PC1 is the direction along which the points have the most variance."),
        scene=replace(scene, background=(), legend=legend, extent=trace.get_scene(step - 1, view).extent),
        frame_filter=partial(_hide_percentages, gettext("PC1 is the axis that explains the most variance"), solution),
    )


def ask_pc2(trace: ScheduledTrace[PcaResult], step: int, view: View) -> Question | None:
    if not _is_elongated(pca := trace.result) or step != trace.schedule.find_step(PhaseName.SECOND):
        return None
    form = _build_axis_form(pca, (pca.pc1_angle + 90) % 180, 1.5 * MIN_ANGLE_TOLERANCE)
    solution = gettext("PC2 lies at {angle}, orthogonal to PC1.", angle=format_angle(form.answer[0]))
    scene, tip = trace.get_scene(step - 1, view), pca.components[:1] * pca.radius
    marks = (Segments(-tip, tip, LineStyle.COMPONENT), Markers(tip * 0, MarkerStyle.MEAN))
    legend = (scene.legend[0], LegendEntry(format_component(0), LineStyle.COMPONENT))

    def get_feedback(response: Response) -> AnswerFeedback:
        gap = format_angle(round(compute_angle_between(response[0], pca.pc1_angle)))
        return AnswerFeedback(
            gettext("Your axis is only {gap} from PC1, so it repeats variance that PC1 already explains.", gap=gap)
        )

    return Question(
        step=step,
        prompt=gettext("Now rotate the axis to PC2."),
        given=gettext("PC1 lies at {angle}.", angle=format_angle(pca.pc1_angle)),
        form=form,
        get_feedback=get_feedback,
        hint=gettext("PC2 explains only the variance that PC1 does not, so no part of it lies along PC1."),
        solution=solution,
        review=gettext("PC2 is orthogonal (at 90°) to PC1."),
        scene=replace(scene, background=(), foreground=marks, legend=legend),
        frame_filter=partial(_hide_percentages, gettext("PC2 explains the remaining variance"), solution),
    )


def ask_explained_variance(trace: ScheduledTrace[PcaResult], step: int, view: View) -> Question | None:
    pca, eigenvalues = trace.result, trace.result.eigenvalues
    if step != trace.last_step or pca.dimension == 1:
        return None
    count = pca.kept_count if pca.kept_count < min(len(eigenvalues), MAX_LISTED_VALUES) else 1
    (explained, residual), ratio = pca.split_variance_after(count), pca.get_cumulative_ratio(count)
    listed = format_list([format_number(value) for value in eigenvalues[:MAX_LISTED_VALUES]], len(eigenvalues))
    total = gettext("Their sum is {total}.", total=pca.total_variance) if len(eigenvalues) > 3 else ""

    def get_feedback(response: Response) -> AnswerFeedback:
        percent, std_ratio = response[0], pca.component_stds[:count].sum() / pca.component_stds.sum()
        if abs(100 * percent - 100 * ratio) <= PERCENT_TOLERANCE:
            return AnswerFeedback(gettext("That is the ratio as a fraction of 1. Give it as a percentage."))
        for wrong_ratio, reason in (
            (1 - ratio, gettext("That is the percentage that is not explained.")),
            (std_ratio, gettext("That compares standard deviations. Use the variances, with no square root.")),
            (
                1 - residual / explained,
                gettext("Divide by the sum of all the eigenvalues, not by the kept ones alone."),
            ),
            (
                count / len(eigenvalues),
                gettext("The components are not equal: the variance of each is its eigenvalue."),
            ),
        ):
            if abs(percent - 100 * wrong_ratio) <= PERCENT_TOLERANCE:
                return AnswerFeedback(reason)
        verdict = gettext("That is too high.") if percent > 100 * ratio else gettext("That is too low.")
        return AnswerFeedback(join_sentences(verdict, gettext("Divide the explained variance by the total variance.")))

    label = gettext("Explained variance")
    return Question(
        step=step,
        prompt=gettext("How much of the variance does PC1 explain?")
        if count == 1
        else gettext("How much of the variance do the first {count} components explain?", count=count),
        given=join_sentences(gettext("The eigenvalues are {eigenvalues}.", eigenvalues=listed), total),
        form=NumberForm(answer=(100 * ratio,), tolerance=PERCENT_TOLERANCE, field_labels=(label,), unit="%"),
        get_feedback=get_feedback,
        hint=gettext("Each eigenvalue is the variance along its component, and their sum is the total variance."),
        solution=gettext(
            "That is {explained} out of {total}, or {percent}.",
            explained=explained,
            total=pca.total_variance,
            percent=format_percent(ratio, 1),
        ),
        review=gettext(
            "Divide the sum of the kept eigenvalues by the sum of all. They are variances, not standard deviations."
        ),
        scene=remove_value_labels(trace.get_scene(step - 1, view)),
    )


def _is_elongated(pca: PcaResult) -> bool:
    return pca.dimension == 2 and bool(pca.eigenvalues[1] <= MAX_EIGENVALUE_RATIO * pca.eigenvalues[0])


def _build_axis_form(pca: PcaResult, angle: float, tolerance: float) -> AxisForm:
    return AxisForm(
        answer=(angle,),
        initial_response=(0 if compute_angle_between(0, angle) > 2 * tolerance else 45,),
        field_labels=(gettext("Angle"),),
        tolerance=tolerance,
        handle_distance=0.6 * pca.radius,
        point_coordinates=pca.centered[sample_lines(len(pca.centered))],
    )


def _hide_percentages(headline: str, body: str, frame: Frame) -> Frame:
    """Remove the explained variance from `frame`, because a later question asks for it."""
    narration = replace(frame.narration, headline=headline, body=body)
    return replace(frame, scene=remove_value_labels(frame.scene), narration=narration)


def build_practice(trace: ScheduledTrace[PcaResult], view: View) -> Iterator[Question | None]:
    """Without points, only the explained variance can be asked."""
    kinds = QUESTIONS.kinds.values() if isinstance(trace.result, PcaResult) else (ask_explained_variance,)
    return (ask(trace, step, view) for step in range(1, trace.last_step + 1) for ask in kinds)


QUESTIONS = QuestionProvider(
    {"mean": ask_mean, "covariance": ask_covariance, "pc1": ask_pc1, "pc2": ask_pc2, "share": ask_explained_variance},
    build_practice,
)
