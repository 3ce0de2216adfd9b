"""The status of one point in each phase, for its tooltip, and the explanation that "Why?" shows."""

from dataclasses import dataclass

from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.dbscan.algorithm import DbscanResult, Role
from visualizer.algorithms.dbscan.narration import ROLE_LABELS, describe_neighborhood
from visualizer.core.messages import gettext, join_sentences, ngettext
from visualizer.model.trace import PointExplanation

ROLES_STEP = 2
"""The step that decides every role, by definition."""
MAX_CHAIN_NAMES = 7


@dataclass(frozen=True, eq=False)
class PointExplainer:
    result: DbscanResult

    # Point by point

    def get_status(self, step: Step, point: int) -> str:
        role = self.result.get_role(step.number, point)
        if role is Role.NOISE and step.number <= len(self.result):
            return gettext("noise, for now")
        return self._format_status(point, role)

    def explain_state(self, step: Step, point: int) -> PointExplanation:
        result, name, role = self.result, self.result.points.get_name(point), self.result.get_role(step.number, point)
        visit_step, join_step = int(result.visit_steps[point]), int(result.join_steps[point])
        if role is Role.UNVISITED:
            sentences = [gettext("Point {name} is not visited yet, and is in no cluster.", name=name)]
        elif role is Role.QUEUED:
            rank = visit_step - step.number
            sentences = [gettext("Point {name} is number {rank} in the queue.", name=name, rank=rank)]
        else:
            sentences = [self._describe_role(point, role)]
        if role is Role.BORDER and join_step > visit_step:
            sentences.append(
                gettext("It was noise from step {start} until step {end}.", start=visit_step, end=join_step)
            )
        if role is Role.NOISE and step.number <= len(result):
            sentences.append(gettext("No core point visited so far is within eps of it."))
        elif role is not Role.UNVISITED:
            sentences.append(self._describe_reachability(point, role))
        return PointExplanation(join_sentences(*sentences), visit_step)

    # By definition

    def get_count_status(self, step: Step, point: int) -> str:
        count = len(self.result.neighborhoods.get_neighbors(point))
        return ngettext("{count} neighbour, itself included", "{count} neighbours, itself included", count)

    def get_role_status(self, step: Step, point: int) -> str:
        return str(ROLE_LABELS[self._get_final_role(point)])

    def get_final_status(self, step: Step, point: int) -> str:
        return self._format_status(point, self._get_final_role(point))

    def explain_no_role(self, step: Step, point: int) -> PointExplanation:
        text = gettext("Point {name} has no role yet.", name=self.result.points.get_name(point))
        return PointExplanation(text, ROLES_STEP)

    def explain_neighborhood(self, step: Step, point: int) -> PointExplanation:
        text = join_sentences(self.explain_no_role(step, point).text, describe_neighborhood(self.result, point))
        return PointExplanation(text, ROLES_STEP)

    def explain_role(self, step: Step, point: int) -> PointExplanation:
        if (role := self._get_final_role(point)) is Role.NOISE:
            return self.explain_membership(step, point)
        reason = gettext("A core point is within eps of it.") if role is Role.BORDER else ""
        return PointExplanation(join_sentences(self._describe_role(point, role), reason), ROLES_STEP)

    def explain_membership(self, step: Step, point: int) -> PointExplanation:
        role = self._get_final_role(point)
        text = join_sentences(self._describe_role(point, role), self._describe_reachability(point, role))
        return PointExplanation(text, ROLES_STEP)

    def _get_final_role(self, point: int) -> Role:
        return self.result.get_role(len(self.result), point)

    def _format_status(self, point: int, role: Role) -> str:
        cluster = self.result.labels.item(point) + 1
        match role:
            case Role.CORE:
                return gettext("core, in cluster {cluster}", cluster=cluster)
            case Role.BORDER:
                return gettext("border, in cluster {cluster}", cluster=cluster)
            case Role.QUEUED:
                return gettext("queued, in cluster {cluster}", cluster=cluster)
        return str(ROLE_LABELS[role])

    def _describe_role(self, point: int, role: Role) -> str:
        result, name = self.result, self.result.points.get_name(point)
        statement = {
            Role.CORE: gettext("Point {name} is core.", name=name),
            Role.BORDER: gettext("Point {name} is border.", name=name),
            Role.NOISE: gettext("Point {name} is noise.", name=name),
        }[role]
        sentences = [statement, describe_neighborhood(result, point)]
        if (missing := result.min_samples - len(result.neighborhoods.get_neighbors(point))) > 0:
            sentences.append(
                ngettext("It needs {count} more point to be core.", "It needs {count} more points to be core.", missing)
            )
        return join_sentences(*sentences)

    def _describe_reachability(self, point: int, role: Role) -> str:
        if role is Role.NOISE:
            return gettext("No core point is within eps of it.")
        chain, cluster = self.result.get_chain(point), self.result.labels[point] + 1
        if len(chain) == 1:
            return gettext("It is the first core point of cluster {cluster}.", cluster=cluster)
        names = list(
            map(self.result.points.get_name, chain if len(chain) <= MAX_CHAIN_NAMES else chain[[0, 1, -3, -2, -1]])
        )
        if len(names) < len(chain):
            names.insert(2, "…")
        return gettext(
            "It is density-reachable from the first core point of cluster {cluster}: {chain}.",
            cluster=cluster,
            chain=" → ".join(names),
        )
