"""Records frames and charts as `Drawing`s, through the painters of the window."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, cast, override

import numpy as np
from msgspec.structs import replace as replace_fields
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QPainter

from visualizer.core.arrays import Floats
from visualizer.core.metric import Metric
from visualizer.export.qt_support import ensure_application
from visualizer.export.web.recording_painter import RecordingPainter
from visualizer.export.web.schema import Command, Drawing, RecordedFrame, Style
from visualizer.export.web.tables import RECORDING_THEME, IndexTable, TableBuilder
from visualizer.model.charts import Chart, LinkedPlot
from visualizer.model.frame import Frame
from visualizer.model.marks import BlendedMarkers, CachedLayer, DiscUnion, Mark, Markers, MarkerStyle
from visualizer.model.scene import Box, Scene
from visualizer.render.camera import Camera, fit_transform, get_camera_transform
from visualizer.render.chart_painter import lay_out_chart, paint_chart, paint_linked_plot
from visualizer.render.context import LayerCache, PaintFunction, RenderContext
from visualizer.render.flowchart import FlowchartPainter, get_height_range
from visualizer.render.markers import resolve_glyphs
from visualizer.render.scene_painter import get_plot_rect, paint_scene
from visualizer.render.view_transform import ViewTransform
from visualizer.teaching.lessons.schema import FlowchartNode

# Text is laid out for each size, so that a phone does not show a scaled-down picture.
PHONE_SIZE, PHONE_LINKED_SIZE, CHART_SIZE = QSize(340, 340), QSize(340, 260), QSize(330, 240)
DESKTOP_SIZES = {
    (False, False): QSize(860, 520),
    (False, True): QSize(470, 500),
    (True, False): QSize(610, 450),
    (True, True): QSize(560, 270),
}
"""By whether there are two panes, and whether the scene has a linked plot."""
NO_POINTS = np.empty((0, 2))


class Viewport(NamedTuple):
    """The `box` that the canvas shows while the scene has this `extent`."""

    box: Box
    extent: Box


@dataclass(frozen=True)
class RecordingContext(RenderContext):
    """Memoizes cached layers, and records markers and disc unions as instances instead of as outlines."""

    command_cache: dict[Hashable, list[Command]] = field(default_factory=dict)
    layer_indices: IndexTable[Hashable] = field(default_factory=IndexTable)

    @property
    def recorder(self) -> RecordingPainter:
        return cast(RecordingPainter, self.painter)

    @override
    def paint_cached(self, key: Hashable, rect: QRectF, paint: PaintFunction) -> None:
        self._record_once((key, rect.getRect(), self.theme), paint)

    @override
    def paint_mark(self, mark: Mark, paint: Callable[[RenderContext, Any], None]) -> None:
        match mark:
            case CachedLayer():
                self.recorder.state.layer = self.layer_indices[mark.key] + 1
                self._record_once((mark.key, self._view_key), lambda context: paint(context, mark))
            case Markers():
                self._record_markers(mark)
            case BlendedMarkers():
                self._record_blended_markers(mark)
            case DiscUnion():
                self._record_disc_union(mark)
            case _:
                paint(self, mark)

    def _record_once(self, key: Hashable, paint: PaintFunction) -> None:
        outer = self.recorder
        if (commands := self.command_cache.get(key)) is None:
            inner = RecordingPainter(outer.tables, state=replace(outer.state, opacity=1.0))
            paint(replace(self, painter=cast(QPainter, inner)))
            commands = self.command_cache[key] = inner.commands
        if (opacity := outer.state.opacity) < 1:
            commands = [replace_fields(command, opacity=round(command.opacity * opacity, 2)) for command in commands]
        outer.commands += commands

    def _add_glyphs(self, markers: Markers) -> tuple[int, ...]:
        glyphs, glyph_indices = resolve_glyphs(self, markers)
        table_indices = np.array([self.recorder.tables.add_glyph(glyph) for glyph in glyphs])
        return tuple((table_indices if len(glyphs) == 1 else table_indices[glyph_indices]).tolist())

    def _record_markers(self, markers: Markers) -> None:
        if len(markers.coordinates) and markers.scale > 0:
            style = Style("markers", clip=self.recorder.state.clip, glyphs=self._add_glyphs(markers))
            parameters = np.append(markers.scale, () if markers.sizes is None else markers.sizes)
            self.recorder.add_command(style, self.transform.to_pixels(markers.coordinates), parameters)

    def _record_blended_markers(self, markers: BlendedMarkers) -> None:
        if len(markers.coordinates):
            add_color, group_count = self.recorder.tables.add_color, len(markers.memberships)
            colors = tuple(add_color(self.theme.get_group_color(group)) for group in range(group_count))
            glyphs = self._add_glyphs(Markers(markers.coordinates, MarkerStyle.MEMBER, markers.groups))
            style = Style("blend", clip=self.recorder.state.clip, glyphs=glyphs, colors=colors)
            self.recorder.add_command(style, self.transform.to_pixels(markers.coordinates), markers.memberships.T)

    def _record_disc_union(self, union: DiscUnion) -> None:
        radius, theme = union.radius / self.transform.units_per_pixel[0], self.theme
        if union.count > 0 and radius > 0:
            add_color = self.recorder.tables.add_color
            palette = np.array([add_color(color, theme.area_opacity, is_fill=True) for color in theme.group_colors])
            colors, is_diamond = tuple(palette[union.groups % len(palette)].tolist()), union.metric is Metric.MANHATTAN
            style = Style("union", clip=self.recorder.state.clip, colors=colors, is_diamond=is_diamond)
            parameters = radius, union.count, union.growth
            self.recorder.add_command(style, self.transform.to_pixels(union.centers), parameters)


class FrameRecorder:
    """One recorder serves a whole page, so that all its drawings share `tables`."""

    def __init__(self) -> None:
        ensure_application()
        self.tables = TableBuilder()
        self._command_cache: dict[Hashable, list[Command]] = {}
        self._layer_indices = IndexTable[Hashable]()

    def record_frame(self, frame: Frame, pane_count: int = 1, viewport: Viewport | None = None) -> RecordedFrame:
        """Record `frame` as one of `pane_count` panes. Without `viewport`, the canvas fits the scene."""
        plot = frame.linked_plot
        size = DESKTOP_SIZES[pane_count > 1, plot is not None]
        scenes = [self._record_scene(frame.scene, size, viewport) for size in (size, PHONE_SIZE)]
        if plot is None:
            return RecordedFrame(scenes, [])
        is_gray = frame.scene.colors_by_class
        return RecordedFrame(scenes, [self._record_plot(plot, is_gray, size) for size in (size, PHONE_LINKED_SIZE)])

    def record_chart(self, chart: Chart) -> Drawing:
        transform = lay_out_chart(chart, CHART_SIZE, RECORDING_THEME, is_linked=False).transform
        return self._record(lambda context: paint_chart(context, chart), CHART_SIZE, transform, NO_POINTS)

    def record_flowchart(self, nodes: Sequence[FlowchartNode], active_names: Sequence[str]) -> Drawing:
        size = QSize(CHART_SIZE.width(), sum(get_height_range(nodes)) // 2)
        flowchart = FlowchartPainter(nodes, active_names, QSizeF(size), RECORDING_THEME)
        transform = ViewTransform.from_box(Box(0, 0, 1, 1), QRectF(QPointF(), size))
        return self._record(lambda context: flowchart.paint_flowchart(context.painter), size, transform, NO_POINTS)

    def _record_scene(self, scene: Scene, size: QSize, viewport: Viewport | None) -> Drawing:
        plot_rect = get_plot_rect(size, RECORDING_THEME)
        camera = Camera(fit_transform(viewport.box, plot_rect, padding=0), viewport.extent) if viewport else None
        transform = get_camera_transform(camera, scene.extent, plot_rect)
        return self._record(lambda context: paint_scene(context, scene, camera), size, transform, scene.coordinates)

    def _record_plot(self, plot: LinkedPlot, is_gray: bool, size: QSize) -> Drawing:
        transform = lay_out_chart(plot.chart, size, RECORDING_THEME, is_linked=True).transform
        return self._record(
            lambda context: paint_linked_plot(context, plot, is_gray), size, transform, plot.coordinates
        )

    def _record(self, paint: PaintFunction, size: QSize, transform: ViewTransform, points: Floats) -> Drawing:
        """`transform` is the one that `paint` uses for the plot area."""
        width, height, painter = size.width(), size.height(), RecordingPainter(self.tables)
        context = RecordingContext(
            cast(QPainter, painter),
            ViewTransform.from_box(Box(0, 0, width, height), QRectF(0, 0, width, height)),
            RECORDING_THEME,
            LayerCache(),
            is_vector=True,
            command_cache=self._command_cache,
            layer_indices=self._layer_indices,
        )
        with np.errstate(over="ignore", under="ignore"):  # infinity is a valid result far outside the plot
            paint(context)
            point_array = self.tables.add_array(transform.to_pixels(points))
        (x, y), (x_size, y_size) = map(float, transform.center), map(float, transform.units_per_pixel)
        commands = [self.tables.commands[command] for command in painter.commands]
        return Drawing((width, height), commands, transform.bounds, (x, y), (x_size, y_size), point_array)
