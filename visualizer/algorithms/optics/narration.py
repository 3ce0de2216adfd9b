"""The pseudocode, the narration of each phase, and the status and explanation of one point."""

import math

import numpy as np

from visualizer.algorithms.common.narration import build_narration, format_point_names
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.optics.algorithm import NO_POINT, OpticsResult, Visit
from visualizer.core.formatting import count_distinguishing_digits, format_number, format_parameter, format_percent
from visualizer.core.messages import Message, gettext, join_sentences, ngettext
from visualizer.model.frame import Narration, View
from visualizer.model.trace import NOISE, PointExplanation, PseudocodeLine

MAX_NAMES = 4

PSEUDOCODE = (
    PseudocodeLine("initialize", Message("set every reachability r to ∞")),
    PseudocodeLine("next", Message("visit p, the unvisited point of lowest r:")),
    PseudocodeLine("plot", Message("add a bar of height r(p) to the plot"), 1),
    PseudocodeLine("core", Message("find the core distance c(p)"), 1),
    PseudocodeLine("candidate", Message("for each unvisited q: m = max(c(p), d(p, q))"), 1),
    PseudocodeLine("update", Message("if m < r(q): set r(q) to m"), 2),
)
XI_LINE = PseudocodeLine("extract", Message("valleys with steep sides are clusters"))
CUT_LINE = PseudocodeLine("extract", Message("valleys below eps are clusters"))


def format_length(value: float, digits: int = 4) -> str:
    return "∞" if value == math.inf else format_number(value, digits)


def count_digits(result: OpticsResult, value: float, other: float | None) -> int:
    """Return how many digits show which of two lengths is smaller, unless they tie."""
    if other is None or math.inf in (value, other) or abs(value - other) <= result.distances.get_tolerance(value):
        return 4
    return count_distinguishing_digits(value, other)


def count_seed_digits(result: OpticsResult, visit: Visit) -> int:
    """Return how many digits distinguish the minimum of the seed list from every value that does not tie with it."""
    values, tie_count = visit.seeds.reachability / result.scale, len(result.find_tied_points(visit))
    return (
        count_digits(result, values.min(), np.partition(values, tie_count)[tie_count]) if tie_count < len(values) else 4
    )


def get_visit_label(result: OpticsResult, step: Step) -> str:
    return gettext("Visit point {name}", name=result.points.get_name(int(result.ordering.order[step.index])))


def narrate_points(result: OpticsResult, step: Step, view: View) -> Narration:
    return build_narration(
        gettext("OPTICS orders the points by reachability"),
        gettext(
            "It always visits the point that is easiest to reach from the visited points, and plots that distance "
            "as a bar. Dense regions become valleys (low bars). Every reachability is ∞ at first."
        ),
        active_lines=["initialize"],
    )


def narrate_visit(result: OpticsResult, step: Step, view: View) -> Narration:
    visit = result.ordering.get_visit(step.number)
    point, name = visit.point, result.points.get_name(visit.point)
    updated, height = visit.seeds.points[visit.updated_entries], result.reachability[point]
    headline = (
        gettext("Point {name} has reachability {value}", name=name, value=format_length(height))
        if step.index
        else gettext("Point {name} is first, so its reachability stays ∞", name=name)
    )
    core = gettext("Its core distance is {value}.", value=result.core_distances[point])
    if not len(visit.previous):
        return build_narration(headline, core, gettext("Every point is now visited, so the plot is complete."))
    if not len(updated):
        update = gettext("It lowers no reachability.")
    elif len(updated) <= MAX_NAMES:
        update = ngettext(
            "It lowers the reachability of point {names}.",
            "It lowers the reachabilities of points {names}.",
            len(updated),
            names=format_point_names(result.points, updated, MAX_NAMES),
        )
    else:
        update = ngettext("It lowers {count} reachability.", "It lowers {count} reachabilities.", len(updated))
    lines = ("candidate", "update") if len(updated) else ("candidate",)
    return build_narration(headline, core, update, describe_next_point(result, visit), active_lines=lines)


def describe_next_point(result: OpticsResult, visit: Visit) -> str:
    tied = result.find_tied_points(visit)
    name = result.points.get_name(tied[0])
    value = format_length(result.reachability[tied[0]], count_seed_digits(result, visit))
    if len(tied) == 1:
        return gettext("Point {name} is next, because {value} is the lowest in the seed list.", name=name, value=value)
    return gettext(
        "Points {names} tie for the lowest reachability, {value}. Point {name} is next, because its row is first.",
        names=format_point_names(result.points, tied, MAX_NAMES),
        value=value,
        name=name,
    )


def describe_extraction(result: OpticsResult) -> str:
    if result.eps is not None:
        return gettext(
            "A bar above eps = {eps} starts a cluster if its point's core distance is ≤ eps, and is otherwise noise. "
            "Every other bar joins the latest cluster.",
            eps=format_parameter(result.eps, 6),
        )
    return gettext(
        "A cluster is a valley of at least {min_samples} points whose sides are steep: they change by xi = {xi} "
        "({percent}) or more between two bars. Of nested valleys, only the innermost are labelled.",
        min_samples=result.ordering.min_samples,
        xi=result.xi,
        percent=format_percent(result.xi, int(round(result.xi, 2) != result.xi)),
    )


def narrate_result(result: OpticsResult, step: Step, view: View) -> Narration:
    count, noise_count = len(result.cluster_sizes), int(np.count_nonzero(result.labels == NOISE))
    return build_narration(
        ngettext("OPTICS finds {count} cluster", "OPTICS finds {count} clusters", count)
        if count
        else gettext("OPTICS finds no cluster"),
        describe_extraction(result),
        ngettext("{count} point is noise.", "{count} points are noise.", noise_count)
        if noise_count
        else gettext("No point is noise."),
    )


def get_reachability_at(result: OpticsResult, step: int, point: int) -> tuple[float, int]:
    """Return the reachability and the predecessor of `point` after `step`."""
    ordering = result.ordering
    if ordering.visit_steps[point] <= step:
        return float(result.reachability[point]), int(ordering.predecessors[point])
    if not step:
        return math.inf, NO_POINT
    visit = ordering.get_visit(step)
    entry = visit.find_entry(point)
    return float(visit.seeds.reachability[entry] / result.scale), int(visit.seeds.predecessors[entry])


def get_point_status(result: OpticsResult, step: Step, point: int) -> str:
    value, label = format_length(get_reachability_at(result, step.number, point)[0]), result.labels[point]
    if result.ordering.visit_steps[point] > step.number:
        return gettext("unvisited, reachability {value} so far", value=value)
    if not result.shows_clusters(step.number):
        return gettext("visited, reachability {value}", value=value)
    if label == NOISE:
        return gettext("noise, reachability {value}", value=value)
    return gettext("in cluster {cluster}, reachability {value}", cluster=label + 1, value=value)


def format_maximum(core_distance: float, distance: float, digits: int = 4) -> str:
    """Return "max(2, 1.414) = 2"."""
    texts = [format_parameter(value, digits) for value in (core_distance, distance, max(core_distance, distance))]
    return "max({}, {}) = {}".format(*texts)


def describe_reachability(result: OpticsResult, point: int, predecessor: int) -> str:
    if predecessor == NO_POINT:
        return gettext("No point was visited before it, so its reachability is ∞.")
    return gettext(
        "Its reachability is the larger of the core distance of point {name} and its distance from that point: "
        "{formula}.",
        name=result.points.get_name(predecessor),
        formula=format_maximum(result.core_distances[predecessor], result.compute_distance(predecessor, point)),
    )


def explain_point(result: OpticsResult, step: Step, point: int) -> PointExplanation:
    name, visit_step = result.points.get_name(point), int(result.ordering.visit_steps[point])
    reason = describe_reachability(result, point, get_reachability_at(result, step.number, point)[1])
    if visit_step > step.number:
        text = join_sentences(gettext("Point {name} is not visited yet.", name=name), reason if step.number else "")
        return PointExplanation(text, visit_step)
    visited = gettext("Point {name} is number {rank} in the ordering.", name=name, rank=visit_step)
    membership = _describe_membership(result, point) if result.shows_clusters(step.number) else ""
    return PointExplanation(join_sentences(visited, reason, membership), visit_step)


def _describe_membership(result: OpticsResult, point: int) -> str:
    label, ordering = int(result.labels[point]), result.ordering
    if result.eps is None:
        if label == NOISE:
            return gettext("Its bar is in no innermost valley, so it is noise.")
        steps = ordering.visit_steps[result.labels == label]
        return gettext(
            "Its bar is in the valley from visit {first} to visit {last}, which is cluster {cluster}.",
            first=steps.min(),
            last=steps.max(),
            cluster=label + 1,
        )
    if result.is_within_eps(ordering.reachability[point]):
        return gettext("Its bar is not above eps, so it joins cluster {cluster}.", cluster=label + 1)
    digits = count_digits(result, result.core_distances[point], result.eps)
    core, eps = format_length(result.core_distances[point], digits), format_parameter(result.eps, digits)
    if label == NOISE:
        return gettext(
            "Its bar and its core distance {core} are above eps = {eps}, so it is noise.", core=core, eps=eps
        )
    return gettext(
        "Its bar is above eps = {eps}, but its core distance {core} is not, so it starts cluster {cluster}.",
        core=core,
        eps=eps,
        cluster=label + 1,
    )
