"""The canvas: the clusters so far, and what the linkage measures between the two that merge."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from visualizer.algorithms.common.scene import build_cluster_legend, cache_by_projection, cache_marks
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.hierarchical.algorithm import Linkage
from visualizer.algorithms.hierarchical.narration import LINKAGE_TEXTS
from visualizer.algorithms.hierarchical.result import HierarchicalResult
from visualizer.core.arrays import Floats, Ints
from visualizer.core.formatting import format_number
from visualizer.core.messages import gettext
from visualizer.model.animation import ease_progress
from visualizer.model.frame import View
from visualizer.model.marks import (
    Curve,
    Labels,
    LabelStyle,
    LineStyle,
    Mark,
    Markers,
    MarkerStyle,
    Segments,
)
from visualizer.model.overlays import MAX_NAMED_POINTS
from visualizer.model.projection import build_base_scene, get_corners
from visualizer.model.scene import LegendEntry, Scene

UNMERGED = -1
BLOCK_STEPS = 64
"""The points whose colour is constant for this many steps share one cached layer."""
MAX_DRAWN_PAIRS = 150
MAX_RINGED_POINTS = 6
PADDING_FRACTION = 0.05
"""The distance from a cluster's points to its outline, as a fraction of the scene's extent."""
OUTLINE_DIRECTIONS = np.exp(1j * np.linspace(0, 2 * np.pi, 97)).view(np.float64).reshape(-1, 2)


def compute_groups(result: HierarchicalResult, step: int) -> Ints:
    """Return the colour of each point after `step` merges, or `UNMERGED`."""
    nodes = result.tree.get_point_nodes(step)
    return np.where(nodes < result.tree.count, UNMERGED, result.colors[nodes])


def draw_measurement(result: HierarchicalResult, step: int, coordinates: Floats, growth: float = 1) -> list[Mark]:
    """Draw what the linkage measures at merge `step`. The lines have `growth` times their length."""
    tree, parts, markers = result.tree, result.tree.parts[step - 1], list[Mark]()
    if tree.linkage.is_squared:
        starts, ends = (tree.compute_center(node, coordinates)[None] for node in parts)
        is_cluster = np.array(parts) >= tree.count
        markers.append(Markers(np.vstack([starts, ends])[is_cluster], MarkerStyle.MEAN, opacity=growth))
    elif tree.linkage in (Linkage.SINGLE, Linkage.COMPLETE):
        starts, ends = (coordinates[[point]] for point in tree.find_deciding_pair(step))
    else:
        first, second = map(tree.get_members, parts)
        count = len(first) * len(second)
        pairs = np.random.default_rng(0).choice(count, min(count, MAX_DRAWN_PAIRS), replace=False)
        starts, ends = coordinates[first[pairs // len(second)]], coordinates[second[pairs % len(second)]]
    style = LineStyle.CHAIN if len(starts) == 1 else LineStyle.LINK
    middle, text = ((starts + ends) / 2).mean(axis=0, keepdims=True), format_number(result.heights[step - 1])
    return [
        Segments(starts, starts + growth * (ends - starts), style, opacity=min(4 * growth, 1)),
        *markers,
        Labels(middle, (text,), LabelStyle.BADGE, preferred_direction=(-1, -1), opacity=growth, avoids_points=True),
    ]


def _build_base_scene(result: HierarchicalResult, view: View) -> Scene:
    return build_base_scene(result.space, view, 1.2 * _get_padding(result, view))


def _get_padding(result: HierarchicalResult, view: View) -> float:
    fraction = PADDING_FRACTION * (1 if result.tree.count <= MAX_NAMED_POINTS else 0.6)
    return fraction * float(np.ptp(get_corners(result.space, view), axis=0).max())


class HierarchicalScenes:
    def __init__(self, result: HierarchicalResult) -> None:
        self._result, self._tree, self._cache_key = result, result.tree, object()
        self._get_base_scene = cache_by_projection(partial(_build_base_scene, result))
        self._get_groups = lru_cache(maxsize=8)(partial(compute_groups, result))
        self._outlines = dict[Hashable, Floats]()

    def draw_clusters(self, merge_count: int, view: View) -> Scene:
        """Draw the state after `merge_count` merges, without a measurement."""
        groups, nodes = self._get_groups(merge_count), self._tree.get_clusters(merge_count)
        return replace(
            self._get_base_scene(view),
            background=tuple(self._draw_outlines(nodes[nodes >= self._tree.count], view)),
            points=tuple(self._draw_points(merge_count, groups, np.arange(len(groups)), view)),
            legend=self._build_legend(merge_count),
        )

    def draw_merge(self, step: Step, view: View) -> Scene:
        """The measurement is drawn first. Then the two clusters take one colour and one outline."""
        tree, number, scene = self._tree, step.number, self._get_base_scene(view)
        growth, fusion = ease_progress(step.progress, 0, 0.55), ease_progress(step.progress, 0.45, 1)
        node, block = tree.count + number - 1, (number - 1) // BLOCK_STEPS * BLOCK_STEPS
        before, after = self._get_groups(number - 1), self._get_groups(number)
        is_static = self._get_groups(block) == self._get_groups(min(block + BLOCK_STEPS, tree.count - 1))
        changed = np.flatnonzero(before != after)
        points = (
            *self._draw_points(("block", block), after, np.flatnonzero(is_static), view),
            *self._draw_points(("unchanged", number), after, np.flatnonzero(~is_static & (before == after)), view),
            *self._draw_points(("before", number), before, changed, view, 1 - fusion),
            *self._draw_points(("after", number), after, changed, view, fusion),
        )
        others = tree.get_clusters(number) if tree.count <= MAX_NAMED_POINTS else np.empty(0, dtype=np.intp)
        background = list[Mark](self._draw_outlines(others[(others >= tree.count) & (others != node)], view))
        for part in tree.parts[number - 1]:
            outline = self._draw_outline(part, view, 1 - 0.35 * growth)
            background.append(replace(outline, style=LineStyle.GUIDE, groups=None, opacity=growth))
            if part >= tree.count:
                background.append(replace(outline, opacity=1 - fusion))
        background.append(replace(self._draw_outline(node, view), opacity=fusion))
        lines, *foreground = draw_measurement(self._result, number, scene.coordinates, growth)
        assert isinstance(lines, Segments)
        if tree.count > MAX_NAMED_POINTS and tree.sizes[node] <= MAX_RINGED_POINTS:  # the outline would be too small
            foreground.insert(0, Markers(scene.coordinates[tree.get_members(node)], MarkerStyle.FOCUS, opacity=growth))
        (background if tree.count <= MAX_NAMED_POINTS else foreground).insert(0, lines)
        return replace(
            scene,
            background=tuple(background),
            points=points,
            foreground=(*foreground, *self._draw_explanation(number, view)),
            legend=(LegendEntry(str(LINKAGE_TEXTS[tree.linkage].legend), lines.style), *self._build_legend(number)),
        )

    def draw_cut(self, step: Step, view: View) -> Scene:
        result, alpha, rows = self._result, ease_progress(step.progress), np.arange(self._tree.count)
        root_outline = self._draw_outline(len(self._tree.sizes) - 1, view)
        outlines = (replace(outline, opacity=alpha) for outline in self._draw_outlines(result.cut_nodes, view))
        return replace(
            self._get_base_scene(view),
            background=(replace(root_outline, opacity=1 - alpha), *outlines),
            points=(
                *self._draw_points("root", self._get_groups(len(rows) - 1), rows, view, 1 - alpha),
                *self._draw_points("cut", result.labels, rows, view, alpha),
            ),
            foreground=tuple(self._draw_explanation(result.cut_step, view)),
            legend=build_cluster_legend(self._tree.sizes[result.cut_nodes], MAX_NAMED_POINTS),
        )

    def _build_legend(self, merge_count: int) -> tuple[LegendEntry, ...]:
        single_count = int((self._get_groups(merge_count) == UNMERGED).sum())
        merged_count = self._tree.count - merge_count - single_count
        single = LegendEntry(gettext("Single points · {count}", count=single_count), MarkerStyle.POINT)
        merged = LegendEntry(gettext("Merged clusters · {count}", count=merged_count), MarkerStyle.MEMBER, 0)
        return (*[single] * bool(single_count), *[merged] * bool(merged_count))

    def _draw_points(self, name: Hashable, groups: Ints, rows: Ints, view: View, opacity: float = 1) -> Iterator[Mark]:
        coordinates = self._get_base_scene(view).coordinates

        def build_marks() -> tuple[Markers, ...]:
            single, merged = rows[groups[rows] == UNMERGED], rows[groups[rows] != UNMERGED]
            members = Markers(coordinates[merged], MarkerStyle.MEMBER, groups[merged])
            layers = Markers(coordinates[single], MarkerStyle.POINT), members
            return tuple(markers for markers in layers if len(markers.coordinates))

        return cache_marks((self._cache_key, view.projection_key, name), len(rows), build_marks, opacity)

    def _draw_outlines(self, nodes: Ints, view: View) -> list[Curve]:
        """Among many points, convex outlines would overlap."""
        return [self._draw_outline(node, view) for node in nodes[: len(nodes) * (self._tree.count <= MAX_NAMED_POINTS)]]

    def _draw_outline(self, node: int, view: View, padding_scale: float = 1) -> Curve:
        """Join the farthest member in each direction, which gives the convex hull with rounded corners."""
        if (hull := self._outlines.get(key := (node, view.projection_key))) is None:
            members = self._get_base_scene(view).coordinates[self._tree.get_members(node)]
            hull = self._outlines[key] = members[(OUTLINE_DIRECTIONS @ (members - members[0]).T).argmax(axis=1)]
        outline = hull + padding_scale * _get_padding(self._result, view) * OUTLINE_DIRECTIONS
        return Curve(outline, LineStyle.BRANCH, int(self._result.colors[node]))

    def _draw_explanation(self, merge_count: int, view: View) -> list[Mark]:
        """Draw the first merge of `view.explained_point`, if it has happened."""
        point = view.explained_point
        if point is None or (step := int(self._tree.parent_steps[point])) > merge_count:
            return []
        return draw_measurement(self._result, step, self._get_base_scene(view).coordinates)
