"""The narration of each phase, with the run's own numbers."""

from dataclasses import replace

import numpy as np

from visualizer.algorithms.common.narration import build_narration
from visualizer.algorithms.pca.algorithm import PcaResult
from visualizer.algorithms.pca.animation import AnimationState
from visualizer.algorithms.pca.formatting import (
    count_mean_digits,
    format_angle,
    format_component,
    format_divisor_symbol,
    format_variance_ratio,
    format_vector_result,
    truncate_name,
)
from visualizer.algorithms.pca.schedule import SWEEP_ANGLES, TILT_STEP_COUNT
from visualizer.core.formatting import format_coordinates, format_integer, format_number, format_percent, format_result
from visualizer.core.messages import format_list, gettext, ngettext
from visualizer.model.frame import Narration


def format_divisor(pca: PcaResult) -> str:
    return f"{format_divisor_symbol(pca)} = {format_integer(pca.divisor)}"


def _format_mean(pca: PcaResult) -> str:
    return format_coordinates(pca.mean, count_mean_digits(pca), max_count=4)


def _describe_eigenvalue(pca: PcaResult, index: int) -> str:
    return gettext(
        "Its eigenvalue λ {variance} is the variance along it. The standard deviation is √λ {std}.",
        variance=format_result(pca.eigenvalues[index]),
        std=format_result(pca.component_stds[index]),
    )


def _describe_loadings(pca: PcaResult, index: int) -> str:
    if not pca.eigenvalues[index]:
        return gettext("The points do not vary along it at all.")
    if pca.is_tied(index):
        return gettext("Another component has the same λ, so its direction is not unique.")
    feature = int(np.argmax(pca.components[index]))
    loading, name = format_number(pca.components[index, feature], 3), truncate_name(pca.space.columns[feature])
    return gettext("Its largest loading, or weight, is {loading} on {feature}.", loading=loading, feature=name)


def _describe_added_component(pca: PcaResult, index: int, first_sentence: str) -> Narration:
    headline = gettext(
        "{component} explains {percent} of the variance, for a total of {total}",
        component=format_component(index),
        percent=format_percent(pca.variance_ratios[index], 2),
        total=format_percent(pca.get_cumulative_ratio(index + 1), 2),
    )
    return build_narration(headline, first_sentence, _describe_eigenvalue(pca, index), _describe_loadings(pca, index))


def describe_points(state: AnimationState) -> Narration:
    space, point_count = state.pca.space, len(state.pca.points)
    sentences = [
        ngettext(
            "{point_count} points with {count} feature",
            "{point_count} points with {count} features",
            space.dimension,
            point_count=point_count,
        ),
        gettext("PCA finds the directions in which the points vary most, so that fewer numbers can describe them."),
    ]
    if space.standardized:
        sentences.append(gettext("Each feature has been standardized."))
        if constant := [truncate_name(space.columns[index]) for index in np.flatnonzero(space.constant_features)]:
            names = format_list(constant[:2], len(constant))
            sentences.append(
                ngettext(
                    "{names} is constant, so it became 0.",
                    "{names} are constant, so they became 0.",
                    len(constant),
                    names=names,
                )
            )
    return build_narration(*sentences)


def describe_mean(state: AnimationState) -> Narration:
    return build_narration(
        gettext("The mean is {mean}", mean=_format_mean(state.pca)),
        gettext("Sum each feature and divide by the number of points, {count}.", count=len(state.pca.points)),
        gettext("The mean is the centre of the points, and PCA measures all variation from it."),
    )


def describe_centering(state: AnimationState) -> Narration:
    if not state.pca.mean.any():
        return build_narration(
            gettext("The points are already centred"),
            gettext("Centring subtracts the mean from every point. Here the mean is at the origin, so nothing moves."),
        )
    return build_narration(
        gettext("Centre the points, so that their mean is at the origin"),
        gettext("Subtract the mean {mean} from every point.", mean=_format_mean(state.pca)),
        gettext("This is called centring. The distances between the points do not change."),
    )


def describe_covariance(state: AnimationState) -> Narration:
    pca, divisor = state.pca, format_divisor(state.pca)
    if pca.dimension == 1:
        return build_narration(
            gettext("The variance is {variance}", variance=pca.covariance[0, 0]),
            gettext("Square each centred value, sum the squares and divide by {divisor}.", divisor=divisor),
            gettext("The square root of the variance, {std}, is the standard deviation.", std=pca.component_stds[0]),
        )
    if (value := pca.covariance[state.view.columns if pca.dimension > 2 else (0, 1)]) > 0:
        headline = gettext("The two features tend to increase together: their covariance is {value}", value=value)
    elif value < 0:
        headline = gettext("One feature tends to decrease as the other increases: covariance {value}", value=value)
    else:
        headline = gettext("The two features are uncorrelated: their covariance is 0")
    return build_narration(
        headline,
        gettext("Each point makes a rectangle with the mean."),
        gettext("Add the blue areas, subtract the orange ones and divide by {divisor}.", divisor=divisor),
        gettext("The {size} × {size} covariance matrix Σ holds this for every pair of features.", size=pca.dimension)
        if pca.dimension > 2
        else gettext(
            "The covariance matrix Σ holds this value and the two variances, {variances}.",
            variances=list(pca.covariance.diagonal()),
        ),
    )


def describe_sweep(state: AnimationState) -> Narration:
    angle, is_swept = state.axis_angle, state.dragged_angle is None
    explained, residual = state.pca.split_variance_at(angle)
    percent = format_variance_ratio(state.pca, explained, 0)
    headline = gettext(
        "At {angle} the axis explains {percent} of the variance", angle=format_angle(angle), percent=percent
    )
    variances = gettext(
        "The projections have variance {explained}, and the reconstruction errors (orange) have {residual}.",
        explained=explained,
        residual=residual,
    )
    if is_swept and angle == SWEEP_ANGLES[0]:
        definition = gettext("A point's projection is the nearest position on the axis.")
        return build_narration(headline, definition, variances, gettext("Which angle explains the most variance?"))
    if state.pca.is_tied(0):
        remark = gettext("These points vary equally in every direction, so no angle is better than another.")
    elif is_swept and angle == SWEEP_ANGLES[-1]:
        remark = gettext("At 180° the axis is the same as at 0°. The best angle is at the maximum of the curve.")
    else:
        remark = gettext(
            "Their sum is the same at every angle, so the maximum variance gives the minimum error. Drag the handle "
            "to try an angle."
        )
    return build_narration(headline, variances, remark)


def describe_pc1(state: AnimationState) -> Narration:
    pca = state.pca
    percent, eigenvalue = format_percent(pca.variance_ratios[0], 2), _describe_eigenvalue(pca, 0)
    if pca.dimension > 2:
        headline = gettext("PC1, the first principal component, explains {percent}", percent=percent)
        arrow = gettext("The arrow is its projection.")
        return build_narration(headline, gettext("It solves Σe = λe."), eigenvalue, _describe_loadings(pca, 0), arrow)
    if pca.is_tied(0):
        return build_narration(
            gettext("No direction is best: every axis explains 50% of the variance"),
            gettext(
                "Solving Σe = λe gives two equal eigenvalues, so every direction is an eigenvector. PC1 is set to 0°."
            ),
            eigenvalue,
        )
    return build_narration(
        gettext(
            "PC1 lies at {angle} and explains the most variance, {percent}",
            angle=format_angle(pca.pc1_angle),
            percent=percent,
        ),
        gettext(
            "PCA does not search the angles: it solves Σe = λe. The first principal component, PC1, is the "
            "eigenvector e {vector}.",
            vector=format_vector_result(pca.components[0]),
        ),
        eigenvalue,
    )


def describe_pc2(state: AnimationState) -> Narration:
    pca = state.pca
    if pca.dimension > 2:
        return _describe_added_component(pca, 1, gettext("It is the best direction orthogonal (at 90°) to PC1."))
    percent = format_percent(pca.variance_ratios[1], 2)
    return build_narration(
        gettext("PC2 is orthogonal (at 90°) to PC1 and explains the other {percent}", percent=percent)
        if pca.eigenvalues[1]
        else gettext("PC2 is orthogonal (at 90°) to PC1 and explains no variance"),
        gettext("PC2 is the other eigenvector, e {vector}.", vector=format_vector_result(pca.components[1])),
        _describe_eigenvalue(pca, 1),
        gettext("A component with all its signs reversed is the same answer."),
    )


def describe_tilt(state: AnimationState) -> Narration:
    initial_state = replace(state, position=state.step.number - state.step.index - 1)
    initial, current = (format_variance_ratio(state.pca, each.visible_variance) for each in (initial_state, state))
    comparison = gettext("The two features showed {percent}.", percent=initial)
    if state.step.index == TILT_STEP_COUNT - 1:
        headline = gettext("Facing PC1 and PC2, the view shows {percent} of the variance", percent=current)
        return build_narration(headline, comparison, gettext("No other 2-D projection shows more variance."))
    return build_narration(
        gettext("The view rotates, and now shows {percent} of the variance", percent=current),
        comparison,
        gettext("The points do not change. Only the view rotates, towards the plane of PC1 and PC2."),
        gettext("The blue arrows are the projections of the feature axes."),
    )


def describe_rotation(state: AnimationState) -> Narration:
    angle = format_angle(abs(state.rotation_angle))
    if not round(state.rotation_angle, 1):
        headline = gettext("PC1 is already horizontal")
    elif state.rotation_angle > 0:
        headline = gettext("Rotate the points {angle} clockwise, so that PC1 is horizontal", angle=angle)
    else:
        headline = gettext("Rotate the points {angle} anticlockwise, so that PC1 is horizontal", angle=angle)
    scores = gettext("Each point's new coordinates are its scores on PC1 and PC2.")
    if state.pca.dimension > 2:
        reflection = gettext("A reflection then makes PC2 point up, since its sign is arbitrary.")
        loadings = gettext("Each blue arrow gives one feature's loadings on PC1 and PC2.")
        return build_narration(headline, reflection if state.needs_reflection else "", scores, loadings)
    distances = gettext("A rotation changes no distance between points.")
    if state.needs_reflection:
        pc1_score = gettext("Each point's horizontal coordinate is now its score on PC1.")
        return build_narration(headline, distances, pc1_score, gettext("PC2 points down, so a reflection is next."))
    return build_narration(headline, distances, scores, gettext("The scores have covariance 0."))


def describe_reflection(state: AnimationState) -> Narration:
    return build_narration(
        gettext("Reflect the points, so that PC2 points up"),
        gettext("A component's sign is arbitrary. Here its largest loading, or weight, is made positive."),
        gettext("The opposite sign is the same answer. Each point's coordinates are now its scores on PC1 and PC2."),
    )


def describe_further(state: AnimationState) -> Narration:
    pca, index = state.pca, state.step.index + 2
    if state.found_count == index + 1:
        sentence = gettext("It is orthogonal to all earlier PCs, so it is not visible here.")
        return _describe_added_component(pca, index, sentence)
    first, last = format_component(index), format_component(state.found_count - 1)
    percent = format_variance_ratio(pca, pca.split_variance_after(index)[1])
    needed_count = int(np.searchsorted(np.cumsum(pca.variance_ratios), 0.95 - 1e-12)) + 1
    return build_narration(
        gettext(
            "{first} to {last} explain the remaining {percent} of the variance", first=first, last=last, percent=percent
        ),
        gettext("None explains more than the one before it."),
        gettext("PC1 alone explains at least 95% of the variance.")
        if needed_count == 1
        else gettext("The first {count} components are needed to explain 95% of the variance.", count=needed_count),
        gettext("The scree plot shows them all, with the cumulative explained variance."),
    )


def describe_result(state: AnimationState) -> Narration:
    pca, count, dimension = state.pca, state.pca.kept_count, state.pca.dimension
    if dimension == 1:
        return build_narration(
            gettext("One feature has one principal component, and needs no rotation"),
            gettext("PC1 is the feature itself, and the scores are the centred values."),
            _describe_eigenvalue(pca, 0),
        )
    explained, residual = pca.split_variance_after(count)
    percent = format_variance_ratio(pca, explained)
    if count == 1:
        headline = gettext("PC1 alone explains {percent} of the variance", percent=percent)
        reduction = gettext("Each point is now one number, its score on PC1, instead of {total}.", total=dimension)
    else:
        headline = gettext("{count} components explain {percent} of the variance", count=count, percent=percent)
        reduction = gettext(
            "Each point is now {count} scores instead of {total} coordinates.", count=count, total=dimension
        )
    if not residual:
        remark = gettext("The reconstruction error is 0: the scores reconstruct every point exactly.")
        return build_narration(headline, reduction, remark)
    if pca.points.image_shape:
        remark = gettext("The images show one point's reconstruction from its scores. Click another point to see it.")
    elif pca.is_tie_split(count):
        remark = gettext("Equal eigenvalues mean that other directions explain the same variance.")
    elif count == 1:
        remark = gettext("No other line has a smaller reconstruction error.")
    else:
        remark = gettext("The circled point is the farthest from its reconstruction from the scores.")
    variances = gettext(
        "The explained variance is {explained}, and {residual} is unexplained.", explained=explained, residual=residual
    )
    return build_narration(headline, reduction, variances, remark)
