"""One position of a document, laid out as in the window. Every exported picture is painted here."""

import math
from collections import defaultdict
from contextlib import AbstractContextManager

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPainter

from visualizer.core.formatting import format_integer
from visualizer.core.messages import gettext, ngettext, pgettext
from visualizer.document.run_config import RunConfig, iter_notable_parameters
from visualizer.export import cards
from visualizer.export.calculation import paint_calculation
from visualizer.export.cards import paint_card, paint_text_line
from visualizer.export.formats import FormatKind
from visualizer.export.job import ExportJob
from visualizer.export.qt_support import PdfTheme, ensure_application
from visualizer.model.frame import Frame
from visualizer.model.parameters import BooleanParameter
from visualizer.model.trace import Trace
from visualizer.render.camera import Camera, fit_transform
from visualizer.render.chart_painter import paint_chart, paint_linked_plot, should_stack_plots
from visualizer.render.context import LayerCache, RenderContext, open_render_context
from visualizer.render.narration import get_narration_height, paint_narration
from visualizer.render.pseudocode import LINE_HEIGHT, paint_pseudocode
from visualizer.render.scene_painter import TOP_MARGIN, get_plot_rect, paint_scene
from visualizer.render.theme import THEMES

ONE_COLUMN_AREA, TWO_COLUMN_AREA, CALCULATION_LAYOUT_AREA = 960 * 600, 1152 * 648, 1280 * 720
"""The area in logical pixels of a slide with one column of cards, with two, and with the calculation."""
GAP = 10
FOOTER_HEIGHT = 30
RUN_TITLE_HEIGHT = TOP_MARGIN // 2
SIDEBAR_WIDTH = 350
CALCULATION_WIDTH_FRACTION = 0.4
MIN_CHART_HEIGHT, PREFERRED_CHART_HEIGHT = 170, 250


class SlideRenderer:
    def __init__(self, job: ExportJob) -> None:
        ensure_application()
        self._job, self._timeline, self._view = job, job.timeline, job.document.get_view_for(job.timeline.points)
        theme, is_pdf = THEMES[job.options.theme], job.format.kind is FormatKind.SLIDES
        self.theme = PdfTheme(**vars(theme)) if is_pdf else theme
        (width, height), self._is_side_by_side = job.size, len(job.timeline.traces) > 1
        shows_pseudocode = (job.options.pseudocode or is_pdf) and not self._is_side_by_side and width > height
        self._has_sidebar = job.options.working or shows_pseudocode
        area = TWO_COLUMN_AREA if self._has_sidebar or self._is_side_by_side else ONE_COLUMN_AREA
        zoom = math.sqrt(width * height / (CALCULATION_LAYOUT_AREA if job.options.working else area))
        self.size = QSizeF(width / zoom, height / zoom)
        """In logical pixels, so that the layout is independent of the resolution of the export."""
        self._layer_caches = defaultdict[object, LayerCache](LayerCache)
        self._compute_layout()
        frames = self._timeline.get_frames(job.document.position, self._view) if job.document.camera else ()
        self._camera_extents = [frame.scene.extent for frame in frames]

    def render_image(self, position: float, size: tuple[int, int] | None = None) -> QImage:
        image = QImage(*(size or self._job.size), QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self.paint(painter, QRectF(image.rect()), position, vector=False)
        return image

    def paint(self, painter: QPainter, target: QRectF, position: float, vector: bool) -> None:
        frames, zoom = self._timeline.get_frames(position, self._view), target.width() / self.size.width()
        painter.fillRect(target, QColor(self.theme.window))
        painter.save()
        try:
            painter.translate(target.topLeft())
            painter.scale(zoom, zoom)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for side, frame in enumerate(frames):
                self._paint_pane(painter, side, frame, vector)
            if self._job.options.working:
                self._paint_calculation(painter, frames)
            elif self._has_sidebar:
                self._paint_sidebar(painter, frames[0], vector)
            self._paint_footer(painter, position)
        finally:
            painter.restore()

    def _compute_layout(self) -> None:
        """The layout is independent of the step, so that no card moves during an animation."""
        width, height = round(self.size.width()), round(self.size.height())
        body = QRectF(GAP, GAP, width - 2 * GAP, height - GAP - FOOTER_HEIGHT)
        self._footer_rect = QRectF(GAP + 4, body.bottom(), body.width() - 8, FOOTER_HEIGHT)
        sidebar_width = round(CALCULATION_WIDTH_FRACTION * width) if self._job.options.working else SIDEBAR_WIDTH
        self._sidebar_rect = QRectF(body.right() - sidebar_width, body.top(), sidebar_width, body.height())
        pane_count = len(self._timeline.traces)
        pane_width = (body.width() + GAP - (sidebar_width + GAP) * self._has_sidebar) // pane_count - GAP
        self._pane_rects = [QRectF(body.topLeft(), QSizeF(pane_width, body.height()))]
        self._pane_rects += [self._pane_rects[0].translated(pane_width + GAP, 0)] * self._is_side_by_side
        text_height = round(get_narration_height(pane_width - 2 * cards.INSET, self.theme))
        self._narration_height = text_height + 2 * (cards.INSET - 4)

    def _open_context(self, painter: QPainter, vector: bool, rect: QRectF) -> AbstractContextManager[RenderContext]:
        layer_cache = self._layer_caches[rect.getRect()]
        return open_render_context(painter, rect, rect.size().toSize(), self.theme, layer_cache, vector)

    def _paint_pane(self, painter: QPainter, side: int, frame: Frame, vector: bool) -> None:
        pane, theme, has_narration = self._pane_rects[side], self.theme, not self._job.options.no_captions
        card = pane.adjusted(0, 0, 0, -(self._narration_height + GAP) * has_narration)
        title_rect = paint_card(painter, card, theme)
        scene_rect, camera = card.adjusted(5, 5 + RUN_TITLE_HEIGHT * self._is_side_by_side, -5, -5), None
        if frame.linked_plot:
            scene_rect, linked_rect = _split_plot_area(scene_rect)
            with self._open_context(painter, vector, linked_rect) as context:
                paint_linked_plot(context, frame.linked_plot, frame.scene.colors_by_class)
        if box := self._job.document.camera:
            plot_rect = get_plot_rect(scene_rect.size().toSize(), theme)
            camera = Camera(fit_transform(box, plot_rect, padding=0), self._camera_extents[side])
        with self._open_context(painter, vector, scene_rect) as context:
            paint_scene(context, frame.scene, camera)
        if self._is_side_by_side:
            title_rect.setHeight(RUN_TITLE_HEIGHT)
            title = describe_run(self._timeline.runs[side], self._timeline.traces[side])
            paint_text_line(painter, title_rect, title, theme, 14, theme.text, bold=True)
        if has_narration:
            card = pane.adjusted(0, pane.height() - self._narration_height, 0, 0)
            paint_narration(painter, paint_card(painter, card, theme), frame.narration, theme)

    def _paint_sidebar(self, painter: QPainter, frame: Frame, vector: bool) -> None:
        trace, sidebar = self._timeline.longest_trace, self._sidebar_rect
        code_height = len(trace.pseudocode) * LINE_HEIGHT + cards.HEADING_HEIGHT + 2 * cards.INSET - 6
        chart_area = sidebar.adjusted(0, code_height + GAP, 0, 0)
        max_chart_count = max(int(chart_area.height() // PREFERRED_CHART_HEIGHT), 1)
        charts = frame.charts[:max_chart_count] if chart_area.height() >= MIN_CHART_HEIGHT else ()
        code_card = QRectF(sidebar.topLeft(), QSizeF(sidebar.width(), code_height)) if charts else sidebar
        self._paint_pseudocode(painter, code_card, trace, frame)
        for chart, card in zip(charts, _split_vertically(chart_area, len(charts)), strict=True):
            chart_rect = paint_card(painter, card, self.theme, str(chart.title))
            with self._open_context(painter, vector, chart_rect) as context:
                paint_chart(context, chart)

    def _paint_pseudocode(self, painter: QPainter, card: QRectF, trace: Trace, frame: Frame) -> None:
        rect = paint_card(painter, card, self.theme, pgettext("heading of the pseudocode", "Algorithm"))
        paint_pseudocode(painter, rect, trace.pseudocode, frame.narration.active_lines, self.theme)

    def _paint_calculation(self, painter: QPainter, frames: tuple[Frame, ...]) -> None:
        timeline, rects = self._timeline, _split_vertically(self._sidebar_rect, len(frames))
        sides = zip(timeline.run_titles, timeline.traces, frames, rects, self._view.side_views, strict=False)
        for title, trace, frame, card, view in sides:
            if calculation := trace.get_calculation(frame.step, view):
                heading = pgettext("the calculation of a step", "Working")
                heading = gettext("Working: {title}", title=title) if self._is_side_by_side else heading
                paint_calculation(painter, paint_card(painter, card, self.theme, heading), calculation, self.theme)
            else:
                self._paint_pseudocode(painter, card, trace, frame)

    def _paint_footer(self, painter: QPainter, position: float) -> None:
        timeline, theme, rect = self._timeline, self.theme, self._footer_rect
        points, last_step = timeline.points, timeline.last_step
        items = [] if self._is_side_by_side else [describe_run(timeline.runs[0], timeline.traces[0])]
        items.append(ngettext("{title}, {count} point", "{title}, {count} points", len(points), title=points.title))
        if self._job.diagnostics:
            items.append(gettext("Only the first steps and marked events have slides"))
        counter_width, bar_width = 62 + 17 * len(format_integer(last_step)), 0.15 * rect.width()
        bar_rect = QRectF(rect.right() - counter_width - bar_width, rect.center().y() - 2, bar_width, 4)
        text_rect = QRectF(rect.left(), rect.top(), bar_rect.left() - rect.left() - GAP, rect.height())
        paint_text_line(painter, text_rect, "  ·  ".join(items), theme, 12, theme.muted_text)
        counter = gettext("Step {step} of {last_step}", step=math.ceil(position), last_step=last_step)
        paint_text_line(painter, rect, counter, theme, 12, theme.text, bold=True, flags=cards.ALIGN_RIGHT)
        painter.fillRect(bar_rect, QColor(theme.control_outline))
        bar_rect.setWidth(bar_width * position / max(last_step, 1))
        painter.fillRect(bar_rect, QColor(theme.accent))


def describe_run(run: RunConfig, trace: Trace) -> str:
    """Return "DBSCAN: eps 0.18, min_samples 5"."""
    parts = [
        parameter.name if isinstance(parameter, BooleanParameter) else f"{parameter.name} {text}"
        for parameter, text in iter_notable_parameters(run, trace)
    ]
    return ": ".join(filter(None, [str(run.algorithm.title), ", ".join(parts)]))


def _split_plot_area(rect: QRectF) -> list[QRectF]:
    """Return the rectangles of the scene and of its linked plot."""
    if should_stack_plots(rect.size().toSize()):
        return _split_vertically(rect, 2)
    offset = (rect.width() + GAP) // 2
    return [rect.adjusted(0, 0, -offset, 0), rect.adjusted(offset, 0, 0, 0)]


def _split_vertically(rect: QRectF, count: int) -> list[QRectF]:
    stride = (rect.height() + GAP) // max(count, 1)
    return [QRectF(rect.left(), rect.top() + index * stride, rect.width(), stride - GAP) for index in range(count)]
