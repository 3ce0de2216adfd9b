"""The pseudocode, and the narration of each phase."""

from dataclasses import dataclass

import numpy as np

from visualizer.algorithms.common.narration import build_narration, format_point_names
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.dbscan.algorithm import DbscanResult, Role, Visit
from visualizer.core.formatting import format_integer, format_parameter
from visualizer.core.messages import Message, gettext, join_sentences, ngettext
from visualizer.model.frame import Narration, View
from visualizer.model.trace import PseudocodeLine

QUEUE_PSEUDOCODE = (
    PseudocodeLine("pick", Message("for each unvisited point p:")),
    PseudocodeLine("count", Message("count the points within eps of p, p included"), 1),
    PseudocodeLine("noise", Message("if fewer than min_samples: p is noise, for now"), 1),
    PseudocodeLine("start", Message("else: p is core; start a cluster; expand(p)"), 1),
    PseudocodeLine("take", Message("while the queue is not empty, take q:"), 2),
    PseudocodeLine("count queued", Message("count the points within eps, q included"), 3),
    PseudocodeLine("border", Message("if fewer than min_samples: q is border"), 3),
    PseudocodeLine("core", Message("else: q is core; expand(q)"), 3),
    PseudocodeLine("join", Message("expand(p): for each neighbour in no cluster:")),
    PseudocodeLine("queue", Message("add it: queue it, or change noise to border"), 1),
)
DEFINITION_PSEUDOCODE = (
    PseudocodeLine("neighbors", Message("find the neighbourhood of each point")),
    PseudocodeLine("roles", Message("give each point its role:")),
    PseudocodeLine("core", Message("core: at least min_samples neighbours"), 1),
    PseudocodeLine("border", Message("border: not core, but has a core neighbour"), 1),
    PseudocodeLine("noise", Message("noise: neither core nor border"), 1),
    PseudocodeLine("link", Message("link core points within eps of each other")),
    PseudocodeLine("clusters", Message("each density-connected group is a cluster"), 1),
    PseudocodeLine("attach", Message("a border point joins its core point's cluster"), 1),
)
ROLE_LABELS = {
    Role.CORE: Message("core"),
    Role.BORDER: Message("border"),
    Role.NOISE: Message("noise"),
    Role.QUEUED: Message("queued"),
    Role.UNVISITED: Message("unvisited"),
}
MAX_LISTED_NAMES, MAX_LISTED_SIZES = 3, 6


def format_eps(result: DbscanResult) -> str:
    return format_parameter(result.neighborhoods.eps, 6)


def format_core_test(count: int, min_samples: int) -> str:
    return f"{format_integer(count)} {'≥' if count >= min_samples else '<'} {min_samples}"


def describe_neighborhood(result: DbscanResult, point: int) -> str:
    min_samples = str(result.min_samples)
    if (count := len(result.neighborhoods.get_neighbors(point))) == 1:
        return gettext("Its neighbourhood has only the point itself (min_samples = {value}).", value=min_samples)
    return ngettext(
        "Its neighbourhood has {count} point, itself included (min_samples = {value}).",
        "Its neighbourhood has {count} points, itself included (min_samples = {value}).",
        count,
        value=min_samples,
    )


@dataclass(frozen=True, eq=False)
class Narrator:
    result: DbscanResult

    def describe_queue_method(self, step: Step, view: View) -> Narration:
        return self._build_introduction(
            gettext(
                "A cluster expands to every point that is density-reachable: linked to it by a chain of core points."
            )
        )

    def describe_definition_method(self, step: Step, view: View) -> Narration:
        return self._build_introduction(gettext("This method has three stages: neighbourhoods, roles and clusters."))

    def _build_introduction(self, overview: str) -> Narration:
        result = self.result
        headline = ngettext("{count} point, and no clusters yet", "{count} points, and no clusters yet", len(result))
        if len(result) == 1:
            headline = gettext("There is only one point")
        rule = gettext(
            "A point is core if at least {min_samples} points, itself included, are within eps = {eps} of it.",
            min_samples=str(result.min_samples),
            eps=format_eps(result),
        )
        if result.min_samples == 1:
            rule = gettext("With min_samples = 1 every point is core, because it is its own neighbour.")
        return build_narration(headline, rule, self._describe_degenerate_points() or overview)

    def _describe_degenerate_points(self) -> str:
        if len(self.result) == 1:
            return gettext("Add more points to see a cluster expand.")
        if self.result.neighborhoods.index.radius_range is None:
            return gettext("All the points have the same coordinates, so eps has no effect. Add some different points.")
        return ""

    def get_visit_label(self, step: Step) -> str:
        return gettext("Visit point {name}", name=self.result.points.get_name(int(self.result.visit_order[step.index])))

    def narrate_visit(self, step: Step, view: View) -> Narration:
        visit = self.result.get_visit(step.number)
        name, count_sentence = self.result.points.get_name(visit.point), describe_neighborhood(self.result, visit.point)
        if visit.role is Role.NOISE:
            reason = gettext(
                "That is too few to start a cluster. It becomes border if a core point later has it as a neighbour."
            )
            headline = gettext("Point {name} is noise, for now", name=name)
            return Narration(headline, join_sentences(count_sentence, reason), frozenset({"pick", "count", "noise"}))
        fields = {"name": name, "cluster": visit.cluster + 1}
        if visit.role is Role.BORDER:
            headline = gettext("Point {name} is a border point of cluster {cluster}", **fields)
            effect = gettext(
                "It is not core, so it adds no points. It is in the cluster because it is density-reachable."
            )
            lines = {"take", "count queued", "border"}
        else:
            effect, expands = self._describe_expansion(visit), len(visit.enqueued) or len(visit.relabeled)
            if visit.starts_cluster:
                headline = gettext("Point {name} is a core point, so it starts cluster {cluster}", **fields)
            elif expands:
                headline = gettext("Point {name} is a core point, so cluster {cluster} expands", **fields)
            else:
                headline = gettext("Point {name} is a core point of cluster {cluster}", **fields)
            lines = {"pick", "count", "start"} if visit.starts_cluster else {"take", "count queued", "core"}
            lines |= {"join", "queue"} if expands else {"join"}
        sentences = [count_sentence, effect]
        if not len(self.result.get_queue(step.number)):
            sentences.append(
                ngettext(
                    "The queue is empty, so the cluster ends with {count} point.",
                    "The queue is empty, so the cluster ends with {count} points.",
                    self.result.cluster_sizes[visit.cluster],
                )
            )
        return Narration(headline, join_sentences(*sentences), frozenset(lines))

    def _describe_expansion(self, visit: Visit) -> str:
        sentences, points = [], self.result.points
        if count := len(visit.enqueued):
            sentences.append(
                ngettext(
                    "Point {names} joins the cluster and the queue.",
                    "Points {names} join the cluster and the queue.",
                    count,
                    names=format_point_names(points, visit.enqueued, MAX_LISTED_NAMES),
                )
            )
        if count := len(visit.relabeled):
            sentences.append(
                ngettext(
                    "Point {names} changes from noise to border.",
                    "Points {names} change from noise to border.",
                    count,
                    names=format_point_names(points, visit.relabeled, MAX_LISTED_NAMES),
                )
            )
        if count := len(visit.shared):
            sentences.append(
                ngettext(
                    "Point {names} stays in an earlier cluster.",
                    "Points {names} stay in an earlier cluster.",
                    count,
                    names=format_point_names(points, visit.shared, MAX_LISTED_NAMES),
                )
            )
        if not sentences and len(visit.neighbors) > 1:
            return gettext("All of them are already in the cluster.")
        return join_sentences(*sentences)

    def narrate_neighborhoods(self, example: int) -> Narration:
        result = self.result
        task = gettext(
            "It is the set of points within eps = {eps}. The example is point {name}.",
            eps=format_eps(result),
            name=result.points.get_name(example),
        )
        hint = gettext("Select a point to see its neighbourhood.") if len(result) > 1 else ""
        return build_narration(
            gettext("Every point has a neighbourhood"), task, describe_neighborhood(result, example), hint
        )

    def narrate_roles(self, step: Step, view: View) -> Narration:
        core, border, noise, *_ = self.result.count_roles(len(self.result)).values()
        headline = gettext(
            "The roles: {core} core, {border} border and {noise} noise", core=core, border=border, noise=noise
        )
        body = gettext(
            "A point is core if its neighbourhood has at least {min_samples} points. "
            "Any other point is border if it is within eps of a core point, and noise if it is not.",
            min_samples=str(self.result.min_samples),
        )
        return Narration(headline, body)

    def narrate_clusters(self, step: Step, view: View) -> Narration:
        if not (count := len(self.result.cluster_sizes)):
            body = gettext("A cluster is a group of linked core points, so there are no clusters.")
            return Narration(gettext("There are no core points to link"), body)
        headline = ngettext(
            "The linked core points form {count} cluster", "The linked core points form {count} clusters", count
        )
        body = gettext(
            "Core points that are linked by a chain are density-connected, so they are in the same cluster. "
            "A border point joins the cluster of a core point within eps. "
            "If there are several, it joins the one with the lowest number."
        )
        return Narration(headline, body, frozenset({"clusters", "attach"}))

    def narrate_result(self, step: Step, view: View) -> Narration:
        sizes = self.result.cluster_sizes
        if not (count := len(sizes)):
            return Narration(gettext("No clusters: every point is noise"), self._explain_no_clusters())
        core, border, noise, *_ = self.result.count_roles(len(self.result)).values()
        if noise == 0:
            headline = ngettext(
                "DBSCAN found {count} cluster and no noise", "DBSCAN found {count} clusters and no noise", count
            )
        elif noise == 1:
            headline = ngettext(
                "DBSCAN found {count} cluster and 1 noise point",
                "DBSCAN found {count} clusters and 1 noise point",
                count,
            )
        else:
            headline = ngettext(
                "DBSCAN found {count} cluster and {noise} noise points",
                "DBSCAN found {count} clusters and {noise} noise points",
                count,
                noise=noise,
            )
        fields = {"size": sizes.max(), "sizes": sizes[:MAX_LISTED_SIZES].tolist(), "core": core, "border": border}
        if count == 1:
            summary = gettext("Its size is {size}: {core} core and {border} border.", **fields)
        elif count <= MAX_LISTED_SIZES:
            summary = gettext("The clusters have {sizes} points: {core} core and {border} border in total.", **fields)
        else:
            summary = gettext(
                "The largest has size {size}. In total, {core} points are core and {border} are border.", **fields
            )
        return build_narration(headline, summary, self._describe_degenerate_points() or self._get_remark(noise))

    def _explain_no_clusters(self) -> str:
        result, min_samples = self.result, str(self.result.min_samples)
        if result.min_samples > len(result):
            return ngettext(
                "min_samples is {min_samples} and there is only {count} point. Decrease it, or add points.",
                "min_samples is {min_samples} and there are only {count} points. Decrease it, or add points.",
                len(result),
                min_samples=min_samples,
            )
        return gettext(
            "No point has {min_samples} points within eps = {eps}, so none is core. "
            "Try a larger eps or a smaller min_samples.",
            min_samples=min_samples,
            eps=format_eps(result),
        )

    def _get_remark(self, noise_count: int) -> str:
        if len(undersized := np.flatnonzero(self.result.cluster_sizes < self.result.min_samples)):
            return gettext(
                "Cluster {cluster} has fewer than min_samples points, because a border point "
                "that is density-reachable from two clusters stays in the first.",
                cluster=undersized[0] + 1,
            )
        if noise_count:
            return gettext("Noise points are the outliers: they are not density-reachable from any core point.")
        if len(self.result.cluster_sizes) == 1:
            return gettext("It contains every point. A smaller eps may split it or give outliers.")
        return gettext("Every point is within eps of a core point, so there are no outliers.")
