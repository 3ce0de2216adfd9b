"""The narration of the phases that exist only in three dimensions, or that look different there."""

from visualizer.algorithms.common.narration import build_narration
from visualizer.algorithms.pca.algorithm import Eigendecomposition
from visualizer.algorithms.pca.animation import AnimationState
from visualizer.algorithms.pca.formatting import format_variance_ratio, format_vector_result, truncate_name
from visualizer.algorithms.pca.narration import format_divisor
from visualizer.core.formatting import format_percent, format_result
from visualizer.core.messages import gettext, join_sentences
from visualizer.model.frame import Narration


def _describe_eigenpair(eigen: Eigendecomposition, index: int) -> str:
    vector, variance = format_vector_result(eigen.components[index], 3), format_result(eigen.eigenvalues[index])
    text = gettext(
        "Its eigenvector is e {vector}, and its eigenvalue (variance) is λ {variance}.",
        vector=vector,
        variance=variance,
    )
    if not eigen.eigenvalues[index]:
        return join_sentences(text, gettext("The points do not vary along it at all."))
    tie = gettext("Another component has the same λ, so its direction is not unique.")
    return join_sentences(text, tie if eigen.is_tied(index) else "")


def describe_covariance(state: AnimationState) -> Narration:
    return build_narration(
        gettext("The 3 × 3 covariance matrix Σ describes the shape of the data"),
        gettext(
            "For each pair of features, sum the products of the centred values and divide by {divisor}.",
            divisor=format_divisor(state.pca),
        ),
        gettext("The diagonal holds the variances, {variances}.", variances=list(state.pca.covariance.diagonal())),
        gettext("The ellipses show the shape."),
    )


def describe_first_axis(state: AnimationState) -> Narration:
    name = truncate_name(state.pca.space.columns[state.layout_3d.initial_feature])
    variance = state.pca.compute_variance_along(state.axes_3d[0])
    percent = format_variance_ratio(state.pca, variance)
    return build_narration(
        gettext("An axis along {feature} explains {percent} of the variance", feature=name, percent=percent),
        gettext("A point's projection is the nearest position on the axis."),
        gettext(
            "The projections have variance {variance}, and the orange lines are the reconstruction errors.",
            variance=variance,
        ),
        gettext("Which direction explains the most variance?"),
    )


def describe_pc1(state: AnimationState) -> Narration:
    percent = format_percent(state.pca.variance_ratios[0], 2)
    return build_narration(
        gettext("The axis rotates to PC1, which explains the most variance, {percent}", percent=percent),
        gettext("PCA does not search: it solves Σe = λe for the first principal component."),
        _describe_eigenpair(state.pca, 0),
    )


def describe_second_axis(state: AnimationState) -> Narration:
    percent = format_variance_ratio(state.pca, state.pca.compute_variance_along(state.axes_3d[1]))
    return build_narration(
        gettext("A second axis, orthogonal (at 90°) to PC1, explains another {percent}", percent=percent),
        gettext("The two axes span a plane, and each point is now projected onto that plane."),
        gettext("The second axis can still rotate about PC1."),
    )


def describe_pc2(state: AnimationState) -> Narration:
    percent, total = (
        format_percent(state.pca.variance_ratios[1], 2),
        format_percent(state.pca.get_cumulative_ratio(2), 2),
    )
    return build_narration(
        gettext("It rotates to PC2, which explains {percent}, for a total of {total}", percent=percent, total=total),
        gettext("No other plane lies closer to the points."),
        _describe_eigenpair(state.pca, 1),
    )


def describe_projection(state: AnimationState) -> Narration:
    if not (residual := state.pca.split_variance_after(2)[1]):
        body = gettext("No variance is left for a third direction, so nothing moves.")
        return build_narration(gettext("The points already lie on the plane"), body)
    percent = format_variance_ratio(state.pca, residual)
    if state.pca.kept_count == 3:
        headline = gettext("The projection onto the plane hides {percent} of the variance", percent=percent)
        remark = gettext("All 3 components are kept, so each point's coordinate along PC3 remains as its third score.")
    else:
        headline = gettext("The projection leaves {percent} of the variance unexplained", percent=percent)
        remark = gettext("Two numbers now describe each point.")
    motion = gettext("The points move along PC3, which is orthogonal to the plane.")
    return build_narration(
        headline, motion, gettext("Its variance is λ {variance}.", variance=format_result(residual)), remark
    )


def describe_facing(state: AnimationState) -> Narration:
    return build_narration(
        gettext("The view rotates to face the plane"),
        gettext("The points do not change."),
        gettext("PC1 is now horizontal and PC2 is vertical, so each point's coordinates are its scores."),
        gettext("A component with all its signs reversed is the same answer."),
    )
