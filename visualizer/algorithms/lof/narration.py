"""The pseudocode, the narration of each stage, and the explanation of one point."""

import numpy as np

from visualizer.algorithms.common.narration import build_narration, format_point_names
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.lof.algorithm import SCORE_TOLERANCE, LofResult, Stage
from visualizer.core.formatting import count_distinguishing_digits, format_number, format_result
from visualizer.core.messages import Message, gettext, join_sentences, ngettext
from visualizer.model.frame import Narration, View
from visualizer.model.trace import PointExplanation, PseudocodeLine

MAX_NAMES = 5
STAGES = Stage.K_DISTANCE, Stage.DENSITY, Stage.SCORE

_NEIGHBOR_LINES = (
    PseudocodeLine("k-distance", Message("for each p: find its k-distance")),
    PseudocodeLine("neighbors", Message("N(p) = the other points within it"), 1),
)
LOF_PSEUDOCODE = (
    *_NEIGHBOR_LINES,
    PseudocodeLine("distances", Message("for each p, and each o in N(p):")),
    PseudocodeLine("reach", Message("reach = max(k-distance(o), d(p, o))"), 1),
    PseudocodeLine("density", Message("lrd(p) = 1 / mean reach"), 1),
    PseudocodeLine("score", Message("for each p: LOF = mean lrd(o) / lrd(p)")),
    PseudocodeLine("outliers", Message("outliers have LOF > threshold")),
)
ARD_PSEUDOCODE = (
    *_NEIGHBOR_LINES,
    PseudocodeLine("distances", Message("for each p, and each o in N(p):")),
    PseudocodeLine("density", Message("density(p) = 1 / mean d(p, o)"), 1),
    PseudocodeLine("score", Message("for each p: ARD = density(p) / mean density(o)")),
    PseudocodeLine("outliers", Message("outliers have ARD < 1 / threshold")),
)


def get_score_symbol(result: LofResult) -> str:
    return gettext("LOF") if result.scoring.is_lof else gettext("ARD")


def get_density_symbol(result: LofResult) -> str:
    return gettext("lrd") if result.scoring.is_lof else gettext("density")


def count_score_digits(result: LofResult, point: int) -> int:
    """Return enough digits for the verdict on `point` to follow from its displayed score."""
    score, limit = float(result.scoring.scores[point]), result.score_limit
    return 4 if abs(score - limit) <= SCORE_TOLERANCE * limit else count_distinguishing_digits(score, limit)


def format_value(result: LofResult, stage: Stage, point: int) -> str:
    """Return what `stage` computes for `point`: "k-distance = 2", "lrd = 0.4" or "LOF ≈ 1.333"."""
    scoring = result.scoring
    if stage is Stage.K_DISTANCE:
        return f"{gettext('k-distance')} {format_result(scoring.k_distances[point])}"
    if stage is Stage.DENSITY:
        return f"{get_density_symbol(result)} {format_result(scoring.densities[point])}"
    return f"{get_score_symbol(result)} {format_result(scoring.scores[point], count_score_digits(result, point))}"


def get_step_label(result: LofResult, step: Step) -> str:
    name = result.points.get_name(step.index)
    one_point, all_points = {
        Stage.K_DISTANCE: (gettext("k-distance of {name}", name=name), gettext("Find k-distances")),
        Stage.DENSITY: (gettext("Density of {name}", name=name), gettext("Find densities")),
        Stage.SCORE: (gettext("Score of {name}", name=name), gettext("Score the points")),
    }[Stage(step.phase)]
    return one_point if result.is_stepped else all_points


def describe_neighbors(result: LofResult, point: int) -> str:
    indices, k = result.get_neighborhood(point).indices, result.scoring.k
    neighbors = ngettext(
        "Its neighbour is point {names}.",
        "Its {count} neighbours are points {names}.",
        len(indices),
        names=format_point_names(result.points, indices, MAX_NAMES),
    )
    radius = gettext(
        "The k-distance of point {name} is {distance}: the distance to its k-th nearest other point, with k = {k}.",
        name=result.points.get_name(point),
        distance=result.scoring.k_distances[point],
        k=str(k),
    )
    tie = gettext("There are more than k neighbours, because all the points tied at that distance count.")
    return join_sentences(radius, neighbors, tie if len(indices) > k else "")


def describe_density(result: LofResult, point: int) -> str:
    scoring, name = result.scoring, result.points.get_name(point)
    fields = {"name": name, "mean": scoring.mean_distances[point], "result": format_result(scoring.densities[point])}
    if not scoring.mean_distances[point]:
        return gettext(
            "Every neighbour of point {name} is at distance 0. To avoid a division by 0, its mean distance is set "
            "to {mean}.",
            name=name,
            mean=1 / scoring.densities[point],
        )
    if not scoring.is_lof:
        return gettext(
            "The mean distance from point {name} to its neighbours is {mean}, so its density is 1 / {mean} {result}.",
            **fields,
        )
    neighborhood = result.get_neighborhood(point)
    replaced = neighborhood.indices[neighborhood.is_replaced]
    replacement = ngettext(
        "The k-distance of neighbour {names} is larger than its true distance, and replaces it.",
        "The k-distances of neighbours {names} are larger than their true distances, and replace them.",
        len(replaced),
        names=format_point_names(result.points, replaced, MAX_NAMES),
    )
    return join_sentences(
        gettext(
            "The mean reachability distance of point {name} is {mean}, so its local reachability density (lrd) is "
            "1 / {mean} {result}.",
            **fields,
        ),
        replacement if len(replaced) else gettext("No neighbour's k-distance is larger than the true distance."),
    )


def describe_score(result: LofResult, point: int) -> str:
    scoring, digits = result.scoring, count_score_digits(result, point)
    own, others = (format_number(values[point], digits) for values in (scoring.densities, scoring.neighbor_densities))
    ratio = f"{others} / {own}" if scoring.is_lof else f"{own} / {others}"
    comparison = gettext(
        "Point {name} has density {own}, and its neighbours have {others} on average: {formula}.",
        name=result.points.get_name(point),
        own=own,
        others=others,
        formula=f"{get_score_symbol(result)} = {ratio} {format_result(scoring.scores[point], digits)}",
    )
    limit = format_number(result.score_limit, digits)
    verdict = {
        (True, True): gettext("That is above {limit}, so it is an outlier.", limit=limit),
        (True, False): gettext("That is not above {limit}, so it is an inlier.", limit=limit),
        (False, True): gettext("That is below {limit}, so it is an outlier.", limit=limit),
        (False, False): gettext("That is not below {limit}, so it is an inlier.", limit=limit),
    }[scoring.is_lof, bool(result.is_outlier[point])]
    return join_sentences(comparison, verdict)


_DESCRIBERS = dict(zip(STAGES, (describe_neighbors, describe_density, describe_score), strict=True))


def narrate_points(result: LofResult, step: Step, view: View) -> Narration:
    return build_narration(
        gettext("Which points are less dense than their neighbours?"),
        gettext("Each point is compared with its k nearest neighbours, with k = {k}.", k=str(result.scoring.k)),
        gettext("There are three stages: the k-distances, the densities and the scores."),
    )


def narrate_stage(result: LofResult, step: Step, view: View) -> Narration:
    stage, point = Stage(step.phase), result.get_current_point(step.phase, step.index, view)
    name, description = result.points.get_name(point), _DESCRIBERS[stage](result, point)
    if result.is_stepped:
        headline = gettext("Point {name}: {value}", name=name, value=format_value(result, stage, point))
        return build_narration(headline, description)
    headline = {
        Stage.K_DISTANCE: gettext("The k-distance is small where points are dense"),
        Stage.DENSITY: gettext("A point's density is 1 over a mean distance to its neighbours"),
        Stage.SCORE: gettext("A large ring marks a point that is less dense than its neighbours"),
    }[stage]
    return build_narration(
        headline, description, "" if view.selection else gettext("Select a point to see its values.")
    )


def narrate_result(result: LofResult, step: Step, view: View) -> Narration:
    count, top = len(result.outliers), result.top_point
    names = format_point_names(result.points, result.outliers, MAX_NAMES)
    headline = ngettext("The outlier is point {names}", "The {count} outliers are points {names}", count, names=names)
    limit = format_number(result.score_limit, count_score_digits(result, top))
    return build_narration(
        headline if count else gettext("No point is an outlier"),
        gettext("A score near 1 means that a point is as dense as its neighbours."),
        gettext("An outlier has a local outlier factor above {limit}.", limit=limit)
        if result.scoring.is_lof
        else gettext("An outlier has an average relative density below {limit}.", limit=limit),
        gettext("All the scores are equal.")
        if np.ptp(result.scoring.sorted_factors[[0, -1]]) <= SCORE_TOLERANCE
        else gettext(
            "Point {name} has the most extreme score: {value}.",
            name=result.points.get_name(top),
            value=format_value(result, Stage.SCORE, top),
        ),
    )


def list_done_stages(result: LofResult, step: Step, point: int) -> list[Stage]:
    return [stage for stage in STAGES if point < result.count_done(stage, step.phase, step.index)]


def get_point_status(result: LofResult, step: Step, point: int) -> str:
    stages = list_done_stages(result, step, point)
    verdict = gettext("outlier") if result.is_outlier[point] else gettext("inlier")
    return ", ".join([verdict] * (Stage.SCORE in stages) + [format_value(result, stage, point) for stage in stages])


def explain_point(result: LofResult, step: Step, point: int) -> PointExplanation:
    stages = list_done_stages(result, step, point)
    text = join_sentences(*(_DESCRIBERS[stage](result, point) for stage in stages))
    stage_index = max(len(stages) - 1, 0)
    return PointExplanation(
        text or gettext("Point {name} has no k-distance yet.", name=result.points.get_name(point)),
        1 + (stage_index * len(result.points) + point if result.is_stepped else stage_index),
    )
