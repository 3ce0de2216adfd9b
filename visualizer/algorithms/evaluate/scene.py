"""The scene of each phase, and the linked plot: the silhouette plot, or the contingency table."""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from visualizer.algorithms.common.objective import draw_vertical_line
from visualizer.algorithms.common.scene import NOISE_STYLE, cache_by_projection
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.evaluate.algorithm import CLASS_PHASES, MAX_STEPPED_POINTS, Evaluation
from visualizer.algorithms.evaluate.algorithm import EvaluationPhase as Kind
from visualizer.core.arrays import Floats, Ints
from visualizer.core.formatting import format_fixed, format_integer, format_number
from visualizer.core.messages import gettext
from visualizer.core.metric import Metric
from visualizer.model.animation import ease_progress
from visualizer.model.charts import Chart, ChartAxis, LinkedPlot
from visualizer.model.frame import View
from visualizer.model.marks import (
    AreaStyle,
    Bars,
    CachedLayer,
    Labels,
    LabelStyle,
    LineStyle,
    Mark,
    Markers,
    MarkerStyle,
    Segments,
    sample_lines,
)
from visualizer.model.overlays import MAX_NAMED_POINTS
from visualizer.model.projection import build_base_scene
from visualizer.model.scene import Box, LegendEntry, Scene

MAX_LISTED_GROUPS = 20
MAX_LINKED_PAIR_POINTS = 15
MAX_NUMBERED_CELLS = 60
MAX_RINGS, MAX_LINKS = 150, 200
CELL_WIDTH = 1.5
"""Each cell is 1 high. Its points fill a square on the left, and its count is on the right."""
PAIR_STYLES = LineStyle.LINK, LineStyle.THRESHOLD, LineStyle.TRAIL


class EvaluationScenes:
    def __init__(self, result: Evaluation) -> None:
        self._result, self._cache_key = result, object()
        self._get_projected_scene = cache_by_projection(partial(build_base_scene, result.space))

    def draw_scene(self, step: Step, view: View) -> Scene:
        result, phase, alpha = self._result, step.phase, ease_progress(step.progress)
        scene = self._get_projected_scene(view) if result.has_distances else self._table_scene
        coordinates, key = scene.coordinates, view.projection_key
        background, foreground, legend = [*scene.background], [*scene.foreground], self._build_legend(phase)
        if (point := self._get_measured_point(step, view)) is not None:
            progress = step.progress if phase is Kind.POINT and view.explained_point is None else 1.0
            for mark in self._draw_distances(coordinates, point, progress, phase is Kind.SIMPLIFIED):
                (background if isinstance(mark, Segments) and not mark.arrow else foreground).append(mark)
        elif phase is Kind.SIMPLIFIED:
            links, centroids = self._draw_centroids(coordinates, key, alpha)
            background, foreground = [*background, links], [*foreground, centroids]
        if phase in (Kind.MEAN, Kind.PURITY):
            foreground.append(self._draw_rings(coordinates, key, phase, alpha))
        if phase in (Kind.PAIRS, Kind.RAND, Kind.ADJUSTED) and len(coordinates) <= MAX_LINKED_PAIR_POINTS:
            background += self._draw_pairs(coordinates, alpha if phase is Kind.PAIRS else 1.0)
            texts = gettext("TP"), gettext("FP"), gettext("FN")
            legend = (*map(LegendEntry, texts, PAIR_STYLES, strict=True), *legend)
        points = self._draw_points(coordinates, key, step)
        return replace(scene, background=tuple(background), points=points, foreground=tuple(foreground), legend=legend)

    def build_linked_plot(self, step: Step) -> LinkedPlot | None:
        result = self._result
        if result.silhouette and step.phase not in CLASS_PHASES:
            return self._build_silhouette_plot(step)
        if not (result.table and result.classes and result.has_distances):
            return None
        (rows, columns), coordinates = self._table_ticks, self._table_coordinates
        x = ChartAxis(0, len(result.classes.names) * CELL_WIDTH, gettext("Class"), columns)
        y = ChartAxis(-len(result.table.row_totals), 0, gettext("Cluster"), rows)
        marks = [*self._table_marks, *self._draw_points(coordinates, "table", step)]
        if step.phase is Kind.PURITY:
            marks.append(self._draw_rings(coordinates, "table", Kind.PURITY, ease_progress(step.progress)))
        return LinkedPlot(Chart(gettext("Contingency table"), x, y, tuple(marks)), coordinates)

    def _cache_marks(
        self, key: Hashable, build_marks: Callable[[], tuple[Mark, ...]], opacity: float = 1.0
    ) -> CachedLayer:
        return CachedLayer((self._cache_key, key), build_marks, opacity)

    def _get_groups(self, phase: object) -> Ints | None:
        """Return what colours the points in `phase`."""
        if phase in (Kind.TABLE, Kind.PURITY) and self._result.classes:
            return self._result.classes.codes
        return None if phase is Kind.POINTS else self._result.labels

    def _draw_points(self, coordinates: Floats, key: Hashable, step: Step) -> tuple[Mark, ...]:
        def draw_layer(phase: object, opacity: float) -> CachedLayer:
            def build_marks() -> tuple[Mark, ...]:
                if groups is None:
                    return (Markers(coordinates, MarkerStyle.POINT),)
                members = Markers(coordinates[groups >= 0], MarkerStyle.MEMBER, groups[groups >= 0])
                return Markers(coordinates[groups < 0], NOISE_STYLE), members

            groups = self._get_groups(phase)
            return self._cache_marks((key, groups is None, groups is self._result.labels), build_marks, opacity)

        faded_phases: dict[object, Kind] = {Kind.CLUSTERS: Kind.POINTS, Kind.TABLE: Kind.MEAN, Kind.PAIRS: Kind.TABLE}
        if step.progress < 1 and step.phase in faded_phases:
            alpha = ease_progress(step.progress)
            return draw_layer(faded_phases[step.phase], 1 - alpha), draw_layer(step.phase, alpha)
        return (draw_layer(step.phase, 1.0),)

    def _build_legend(self, phase: object) -> tuple[LegendEntry, ...]:
        result = self._result
        if phase is Kind.POINTS:
            return (LegendEntry(gettext("Points · {count}", count=len(result.points)), MarkerStyle.POINT),)
        if phase in (Kind.TABLE, Kind.PURITY) and result.classes and result.table:
            pairs = zip(result.classes.names[:MAX_LISTED_GROUPS], result.table.column_totals, strict=False)
            texts = [gettext("Class {name} · {size}", name=name, size=size) for name, size in pairs]
            noise, group_count = [], len(result.classes.names)
        else:
            pairs = zip(result.clusters.names[:MAX_LISTED_GROUPS], result.sizes, strict=False)
            texts = [gettext("Cluster {number} · {size}", number=name, size=size) for name, size in pairs]
            noise = [
                LegendEntry(gettext("Noise · {count}", count=count), NOISE_STYLE)
                for count in result.sizes[-1:]
                if count
            ]
            group_count = len(result.clusters.names)
        entries = [LegendEntry(text, MarkerStyle.MEMBER, group) for group, text in enumerate(texts)]
        return *noise, *entries[:-1], *(replace(e, omitted_count=group_count - len(texts)) for e in entries[-1:])

    def _get_measured_point(self, step: Step, view: View) -> int | None:
        point = view.explained_point
        if point is not None and step.number and self._result.find_score_index(point) is not None:
            return point
        return self._result.stepped_points[step.index] if step.phase is Kind.POINT else None

    def _draw_distances(self, coordinates: Floats, point: int, progress: float, simplified: bool) -> Iterator[Mark]:
        """Yield the links that a averages and then those of b. An arrow has the length of each mean."""
        result, origin = self._result, coordinates[point]
        a, b, _, nearest = result.get_scores(point, simplified)
        for name, length, cluster, start in (("a", a, int(result.labels[point]), 0.0), ("b", b, nearest, 0.5)):
            members = coordinates[result.get_members(cluster, -1 if simplified else point)]
            if not len(members) or not (alpha := ease_progress(progress, start, start + 0.5)):
                continue
            offset = members.mean(axis=0) - origin
            ends = origin + alpha * (members[sample_lines(len(members), MAX_LINKS)] - origin)
            if not simplified:
                yield Segments(np.broadcast_to(origin, ends.shape), ends, LineStyle.LINK, cluster)
            if result.distances.planar_metric is Metric.EUCLIDEAN and (norm := math.hypot(*offset)):
                offset = offset / norm * length
                yield Segments(origin[None], (origin + alpha * offset)[None], LineStyle.CHAIN, arrow=True)
            text, style = f"{name} = {format_number(length)}", LabelStyle.MUTED_BADGE if start else LabelStyle.BADGE
            yield Labels((origin + 0.6 * offset)[None], (text,), style, opacity=alpha, avoids_points=True)
        yield Markers(origin[None], MarkerStyle.FOCUS)

    def _draw_centroids(self, coordinates: Floats, key: Hashable, opacity: float) -> tuple[Mark, Mark]:
        assert self._result.simplified
        indices = self._result.simplified.point_indices
        clusters, codes, sizes = np.unique(self._result.labels[indices], return_inverse=True, return_counts=True)
        centroids = np.column_stack([np.bincount(codes, values) / sizes for values in coordinates[indices].T])
        sample = sample_lines(len(indices))
        links = Segments(
            coordinates[indices[sample]], centroids[codes[sample]], LineStyle.LINK, clusters[codes[sample]]
        )
        markers = Markers(centroids, MarkerStyle.MEAN, opacity=opacity)
        return self._cache_marks((key, "centroids"), lambda: (links,), opacity), markers

    def _draw_rings(self, coordinates: Floats, key: Hashable, phase: object, opacity: float) -> Mark:
        """Ring the points with a negative silhouette, or those outside the most frequent class of their cluster."""
        result, table = self._result, self._result.table

        def build_marks() -> tuple[Mark, ...]:
            if phase is Kind.MEAN and result.silhouette:
                indices = result.silhouette.point_indices[result.silhouette.values < 0]
            else:
                assert table
                assert result.classes
                is_maximum = table.counts == table.row_maxima[table.rows]
                majority = np.full(len(result.sizes), len(result.classes.names))
                np.minimum.at(majority, table.rows[is_maximum], table.columns[is_maximum])
                indices = np.flatnonzero((result.classes.codes >= 0) & (result.classes.codes != majority[result.rows]))
            return (
                Markers(coordinates[indices], MarkerStyle.CHANGED, opacity=1 if len(indices) <= MAX_RINGS else 0.35),
            )

        return self._cache_marks((key, phase), build_marks, opacity)

    def _draw_pairs(self, coordinates: Floats, opacity: float) -> Iterator[Mark]:
        assert self._result.classes
        rows, classes = self._result.rows, self._result.classes.codes
        known = np.flatnonzero(classes >= 0)
        first, second = (known[indices] for indices in np.triu_indices(len(known), 1))
        in_cluster, in_class = rows[first] == rows[second], classes[first] == classes[second]
        masks = in_cluster & in_class, in_cluster & ~in_class, ~in_cluster & in_class
        for style, mask in zip(PAIR_STYLES, masks, strict=True):
            yield Segments(coordinates[first[mask]], coordinates[second[mask]], style, opacity=opacity)

    @cached_property
    def _bar_layout(self) -> tuple[Floats, ChartAxis]:
        """The height of each scored point's bar, and the axis. Each cluster has its longest bar at the top."""
        result, scores = self._result, self._result.silhouette
        assert scores
        clusters, codes = np.unique(result.labels[scores.point_indices], return_inverse=True)
        ranks = np.lexsort((-scores.values, codes)).argsort()
        heights = -(ranks + codes * max(0.5, 0.1 * len(codes) / len(clusters)))
        if len(codes) <= MAX_STEPPED_POINTS:
            title = gettext("Point")
            ticks = zip(heights, map(result.points.get_name, scores.point_indices.tolist()), strict=True)
        else:
            centers = np.bincount(codes, heights) / np.bincount(codes)
            title, ticks = gettext("Cluster"), zip(centers, map(result.get_row_name, clusters.tolist()), strict=True)
        return heights, ChartAxis(
            heights.min() - 0.7,
            0.7,
            title,
            tuple(sorted((float(y), name[:16]) for y, name in ticks)),
        )

    def _build_silhouette_plot(self, step: Step) -> LinkedPlot:
        result, scores, (heights, y_axis) = self._result, self._result.silhouette, self._bar_layout
        assert scores
        alpha, lengths, mean = ease_progress(step.progress), scores.values, scores.mean or 0.0
        fractions = np.zeros(len(heights))
        stepped = np.searchsorted(scores.point_indices, result.stepped_points)
        if step.phase is Kind.POINT:
            fractions[stepped[: step.index]], fractions[stepped[step.index]] = 1, ease_progress(step.progress, 0.5, 1)
        elif step.phase not in (Kind.POINTS, Kind.CLUSTERS):
            fractions[:], fractions[stepped] = alpha if step.phase is Kind.MEAN else 1, 1
        title, x_title = gettext("Silhouette plot"), gettext("Silhouette s")
        if step.phase is Kind.SIMPLIFIED and result.simplified:
            title, mean = gettext("Simplified silhouette plot"), result.simplified.mean or 0.0
            lengths = lengths + alpha * (result.simplified.values - lengths)
        shown = np.flatnonzero(fractions)
        ends = np.column_stack([lengths * fractions, heights])[shown]
        half_height = np.array([0, 0.4 if len(heights) <= MAX_STEPPED_POINTS else 0.5])
        groups = result.labels[scores.point_indices[shown]]
        marks: list[Mark] = [Bars(ends * (0, 1) - half_height, ends + half_height, AreaStyle.EXPLAINED, groups)]
        if step.progress == 1 or step.phase is Kind.RESULT:
            marks = [self._cache_marks(("bars", step.number), partial(tuple, tuple(marks)))]
        marks.append(draw_vertical_line(0, y_axis, LineStyle.GUIDE))
        if step.phase is Kind.POINT:
            marks.append(Markers(ends[shown == stepped[step.index]], MarkerStyle.READING))
        elif len(shown):
            opacity = alpha if step.phase is Kind.MEAN else 1.0
            marks.append(replace(draw_vertical_line(mean, y_axis, LineStyle.TRAIL), opacity=opacity))
            x_title = gettext("s (dashed line: mean {value})", value=format_fixed(mean, 4))
        coordinates = np.full((len(result.points), 2), np.nan)
        coordinates[scores.point_indices[shown]] = ends
        lowest = min(float(each.values.min()) for each in (scores, result.simplified) if each)
        x_axis = ChartAxis(-1 if lowest < -0.45 else -0.5, 1, x_title)
        return LinkedPlot(Chart(title, x_axis, y_axis, tuple(marks)), coordinates)

    @cached_property
    def _table_coordinates(self) -> Floats:
        """The points of each cell form a square, with the same spacing in all cells. No class is a last column."""
        result = self._result
        assert result.classes
        columns = np.where(result.classes.codes < 0, len(result.classes.names), result.classes.codes)
        _, cells, counts = np.unique(
            result.rows * (columns.max() + 1) + columns, return_inverse=True, return_counts=True
        )
        ranks = cells.argsort(kind="stable").argsort() - (counts.cumsum() - counts)[cells]
        sides = np.ceil(np.sqrt(counts))[cells]
        spacing, (y, x) = 0.85 / max(sides.max(), 2), np.divmod(ranks, sides)
        x, y = x - (sides - 1) / 2, y - (np.ceil(counts[cells] / sides) - 1) / 2
        coordinates = np.column_stack([columns * CELL_WIDTH + 0.52 + x * spacing, -result.rows - 0.5 - y * spacing])
        if result.has_distances:
            coordinates[result.classes.codes < 0] = np.nan
        return coordinates

    @cached_property
    def _table_ticks(self) -> tuple[tuple[tuple[float, str], ...], ...]:
        """The position and the name of each row, and of each column."""
        result = self._result
        assert result.table
        assert result.classes
        row_count, names = len(result.table.row_totals), result.classes.names
        rows = range(row_count)[sample_lines(row_count, MAX_LISTED_GROUPS)]
        columns = range(len(names))[sample_lines(len(names), MAX_LISTED_GROUPS)]
        return (
            tuple((-row - 0.5, result.get_row_name(row)[:16]) for row in rows),
            tuple(((column + 0.5) * CELL_WIDTH, names[column][:16]) for column in columns),
        )

    @cached_property
    def _table_marks(self) -> tuple[Mark, ...]:
        table = self._result.table
        assert table
        size, gap = np.array([CELL_WIDTH, -1]), np.array([0.02, -0.02])
        shape = len(table.row_totals), len(table.column_totals)
        if shape[0] * shape[1] > MAX_NUMBERED_CELLS:
            corners = np.column_stack([table.columns, table.rows])[sample_lines(len(table.rows))] * size
            return (Bars(corners + gap, corners + size - gap, AreaStyle.OUTLINE),)
        corners = np.argwhere(np.ones(shape))[:, ::-1] * size
        texts = tuple(
            format_integer(n) if n else "" for row in range(shape[0]) for n in table.get_row_counts(row).tolist()
        )
        counts = Labels(corners + size * (1.04, 0.5), texts, LabelStyle.NOTE, preferred_direction=(-1, 0))
        return Bars(corners + gap, corners + size - gap, AreaStyle.OUTLINE), counts

    @cached_property
    def _table_scene(self) -> Scene:
        """Points without coordinates are drawn in the cells of the contingency table."""
        (rows, columns), coordinates = self._table_ticks, self._table_coordinates
        row_names = tuple(
            name if name == gettext("Noise") else gettext("Cluster {name}", name=name) for _, name in rows
        )
        column_names = tuple(gettext("Class {name}", name=name) for _, name in columns)
        titles = (
            Labels(np.array([(0, y) for y, _ in rows]), row_names, LabelStyle.NOTE, preferred_direction=(-1, 0)),
            Labels(np.array([(x, 0) for x, _ in columns]), column_names, LabelStyle.NOTE, preferred_direction=(0, 1)),
        )
        right, bottom = coordinates[:, 0].max() + 1, coordinates[:, 1].min() - 0.5
        return Scene(
            background=self._table_marks[:1],
            points=(),
            # Beside numbered points, the counts would look like names.
            foreground=titles if len(coordinates) <= MAX_NAMED_POINTS else (*self._table_marks[1:], *titles),
            coordinates=coordinates,
            extent=Box(-0.25 * right, bottom, right, -0.15 * bottom),
            grid_opacity=0,
            lock_reason=gettext("The table has only labels, so its points have no coordinates."),
        )
