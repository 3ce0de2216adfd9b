"""The pseudocode, the narration and the explanation of one point."""

import math

from visualizer.algorithms.common.narration import build_narration
from visualizer.algorithms.sparse.algorithm import SparseResult
from visualizer.algorithms.sparse.layout import PhaseName
from visualizer.core.formatting import count_distinguishing_digits, format_coordinates, format_number
from visualizer.core.messages import Message, gettext, join_sentences, pgettext
from visualizer.model.frame import Narration
from visualizer.model.trace import PointExplanation, PseudocodeLine

MAX_LISTED_WEIGHTS = 10
PSEUDOCODE = (
    PseudocodeLine("goal", Message("write the centred points as X ≈ W·B")),
    PseudocodeLine("pca", Message("PCA: B = k − 1 components"), 1),
    PseudocodeLine("free", Message("W = any numbers"), 2),
    PseudocodeLine("kmeans", Message("K-means: B = k centroids"), 1),
    PseudocodeLine("sparse", Message("W = a single 1 in each row"), 2),
    PseudocodeLine("error", Message("compare SSE = ‖X − W·B‖²")),
)


def describe_points(result: SparseResult) -> Narration:
    return build_narration(
        gettext("K-means is a very sparse PCA"),
        gettext("Both reconstruct each centred point as a weighted sum of a few basis vectors: X ≈ W·B."),
        gettext("They differ in which weights W they allow."),
        gettext("The features are standardized.") if result.pca.space.standardized else "",
    )


def describe_projection(result: SparseResult) -> Narration:
    sse = gettext(
        "The SSE (sum of squared errors) is the sum of the lines' squared lengths. It is {sse}.", sse=result.pca_sse
    )
    if not (count := len(result.components)):
        headline = gettext("With no components, PCA reconstructs every point as the mean")
        return build_narration(headline, gettext("k − 1 is 0."), sse)
    headline = gettext("PCA reconstructs each point as its projection on PC1")
    if count > 1:
        headline = gettext("PCA reconstructs each point as its projection on {count} components", count=count)
    if not result.pca_sse:
        return build_narration(
            headline, gettext("Each of these points equals its projection, so the SSE (sum of squared errors) is 0.")
        )
    return build_narration(
        headline, gettext("B holds the components, and W the scores, which can be any numbers."), sse
    )


def describe_clustering(result: SparseResult) -> Narration:
    return build_narration(
        gettext("K-means reconstructs each point as its centroid"),
        gettext("B holds the one centroid, and every row of W is a 1.")
        if result.k == 1
        else gettext(
            "B holds the {count} centroids. Each row of W has a single 1, which selects a centroid, and is 0 "
            "elsewhere.",
            count=result.k,
        ),
        gettext("The SSE is computed in the same way, and is {sse}.", sse=result.sse),
    )


def describe_weights(result: SparseResult, point: int, is_selected: bool) -> Narration:
    name, (pca, kmeans) = result.pca.points.get_name(point), format_weights(result, point)
    return build_narration(
        gettext("PCA allows any weights, and K-means allows only a single 1"),
        gettext(
            "Point {name} has the weights {pca} in PCA, and {kmeans} in K-means.", name=name, pca=pca, kmeans=kmeans
        ),
        gettext("A matrix that is mostly zeros is called sparse.")
        if result.k > 2
        else gettext("A matrix with many zeros is called sparse."),
        "" if is_selected else gettext("Select any point to see its weights."),
    )


def describe_bound(result: SparseResult) -> Narration:
    if math.isclose(result.pca_sse, result.sse, rel_tol=1e-9):
        headline = gettext("K-means reaches PCA's lower bound: both have SSE {sse}", sse=result.sse)
    else:
        digits = count_distinguishing_digits(result.pca_sse, result.sse)
        bound, sse = format_number(result.pca_sse, digits), format_number(result.sse, digits)
        headline = gettext("PCA's SSE, {bound}, is a lower bound on K-means' SSE, {sse}", bound=bound, sse=sse)
    reason = {
        1: Message("The best single centroid is the mean, which is also PCA's reconstruction with no components."),
        2: Message("Two centroids lie on a line, and no line is nearer the points than PCA's."),
        3: Message("Three centroids lie in a plane, and no plane is nearer the points than PCA's."),
    }.get(result.k) or Message(
        "{k} centroids lie in a subspace of {dimension} dimensions, and none is nearer the points than PCA's.",
        k=result.k,
        dimension=result.k - 1,
    )
    if result.pca.dimension <= 2 and not result.pca_sse:
        return build_narration(
            headline, reason, gettext("With so few features the lower bound is 0. Try the digits, which have 64.")
        )
    return build_narration(
        headline, reason, gettext("So K-means never has a lower SSE than PCA with k − 1 components.")
    )


def format_weights(result: SparseResult, point: int) -> tuple[str, str]:
    """Return the point's rows of W, in PCA and in K-means."""
    scores = result.get_pca_weights(point)
    pca = format_coordinates(scores, digits=3, max_count=3) if len(scores) else pgettext("weights", "(none)")
    if result.k > MAX_LISTED_WEIGHTS:
        return pca, gettext("(a 1 at position {number} of {k})", number=result.labels[point] + 1, k=result.k)
    return pca, format_coordinates(result.get_kmeans_weights(point), max_count=MAX_LISTED_WEIGHTS)


def format_projection_status(result: SparseResult, point: int) -> str:
    return gettext("{distance} from its projection", distance=result.compute_errors(point)[0])


def format_cluster_status(result: SparseResult, point: int) -> str:
    (pca, kmeans), number = result.compute_errors(point), result.labels[point] + 1
    return gettext("{pca} from its projection, {kmeans} from centroid {number}", pca=pca, kmeans=kmeans, number=number)


def explain_point(result: SparseResult, point: int) -> PointExplanation:
    (pca_row, kmeans_row), (pca_error, kmeans_error) = format_weights(result, point), result.compute_errors(point)
    name, number = result.pca.points.get_name(point), result.labels[point] + 1
    pca = gettext(
        "PCA gives point {name} the weights {row}, with reconstruction error {error}.",
        name=name,
        row=pca_row,
        error=pca_error,
    )
    kmeans = gettext(
        "K-means gives it {row}, which selects centroid {number}, with reconstruction error {error}.",
        row=kmeans_row,
        number=number,
        error=kmeans_error,
    )
    return PointExplanation(join_sentences(pca, kmeans), int(PhaseName.WEIGHTS))
