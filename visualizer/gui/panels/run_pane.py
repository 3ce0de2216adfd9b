"""The pane of one run: its canvas and linked plot, and its narration below."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from visualizer.core.messages import gettext
from visualizer.gui.appearance import Appearance
from visualizer.gui.session import Session
from visualizer.gui.widgets.basic import SPACING, make_card, make_container, make_label, make_vbox
from visualizer.gui.widgets.canvas import Canvas
from visualizer.gui.widgets.chart_view import LinkedPlotView
from visualizer.gui.widgets.narration_view import NarrationView
from visualizer.model.charts import LinkedPlot
from visualizer.model.frame import Narration
from visualizer.model.marks import Markers, MarkerStyle
from visualizer.model.scene import Box, Scene
from visualizer.model.trace import Trace
from visualizer.render.chart_painter import should_stack_plots

COMPACT_PANE_HEIGHTS = (300, 540)
"""Below this height (for one pane, and side by side), the narration shows only its headline."""


class _CornerWidget(QWidget):
    """Opaque, so that Qt does not repaint its children with every frame of the canvas."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._canvas.theme.surface))


class RunPane(QWidget):
    def __init__(self, session: Session, appearance: Appearance, side: int) -> None:
        super().__init__()
        self.session, self.side, self._appearance = session, side, appearance
        self._headline_only = False
        self.canvas = Canvas(appearance.theme)
        self.canvas.setAccessibleName(gettext("Canvas") if side == 0 else gettext("Right-hand canvas"))
        self.canvas.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.canvas.setMinimumSize(200, 150)
        appearance.watch_theme(self, self.canvas.set_theme)
        self.corner_widget = _CornerWidget(self.canvas)
        """Holds controls at the right-hand end of the legend."""
        self._placeholder_label = make_label(object_name="title")
        self._placeholder_label.setParent(self.canvas)
        self._placeholder_label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._placeholder_label.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.narration_view = NarrationView(appearance)
        narration_layout = make_vbox(self.narration_view)
        narration_layout.setContentsMargins(18, 10, 18, 10)
        self.narration_card = make_card(narration_layout)
        self._title_label = make_label(object_name="title")
        self._title_label.setContentsMargins(12, 4, 0, 0)
        self.linked_plot_view = LinkedPlotView(appearance.theme)
        self.linked_plot_view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        appearance.watch_theme(self, self.linked_plot_view.set_theme)
        self._plot_layout = make_vbox(spacing=SPACING)
        self._plot_layout.addWidget(self.canvas, 1)
        self._plot_layout.addWidget(self.linked_plot_view, 1)
        self._plot_area = make_container(self._plot_layout)
        plot_card = make_card(make_vbox(self._title_label, self._plot_area, spacing=0, margin=5))
        layout = make_vbox(plot_card, self.narration_card, spacing=SPACING)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        for widget in (self.canvas, self.corner_widget, self._plot_area):
            widget.installEventFilter(self)
        self.hovered_index: int | None = None
        self._trace: Trace | None = None
        self._axes_key: object = None
        self._run_key: object = None
        session.state_changed.connect(self._update_narration_layout)
        session.frames_changed.connect(self._show_frame)
        self._show_frame()

    @property
    def trace(self) -> Trace:
        return self.session.timeline.traces[self.side]

    @property
    def scene(self) -> Scene:
        return self.session.frames[self.side].scene

    @property
    def step(self) -> int:
        return self.session.frames[self.side].step

    @property
    def linked_plot(self) -> LinkedPlot | None:
        return self.session.frames[self.side].linked_plot

    def set_hovered_point(self, point_index: int | None) -> None:
        """Highlight the point on the canvas and in the linked plot, if there is one."""
        if point_index is not None and (plot := self.linked_plot):
            for view, coordinates in ((self.canvas, self.scene.coordinates), (self.linked_plot_view, plot.coordinates)):
                marker = Markers(coordinates[[point_index]], MarkerStyle.SELECTED, opacity=0.6)
                view.set_overlay([] if np.isnan(marker.coordinates).any() else [marker])
            self.hovered_index = point_index
        elif self.hovered_index is not None:
            self.hovered_index = None
            self.canvas.set_overlay([])
            self.linked_plot_view.set_overlay([])

    def inherit_view_from(self, other: RunPane) -> None:
        """Call this before a hidden pane is shown. Otherwise it fits its view, which also resets that of `other`."""
        self.canvas.show_scene(other.canvas.displayed_scene)
        self.canvas.copy_view_from(other.canvas)
        self._axes_key, self._run_key = other._axes_key, None

    def set_headline_only(self, headline_only: bool) -> None:
        self._headline_only = headline_only
        self._update_narration_layout()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_narration_layout()

    def _update_narration_layout(self) -> None:
        is_compact = self.height() < self._appearance.scale_pixels(COMPACT_PANE_HEIGHTS[len(self.session.frames) - 1])
        shows_explanation = self.session.document.view.shows_explanation and len(self.session.frames) > 1
        self.narration_view.set_headline_only(self._headline_only or (is_compact and not shows_explanation))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            is_stacked, directions = should_stack_plots(self._plot_area.size()), QBoxLayout.Direction
            self._plot_layout.setDirection(directions.TopToBottom if is_stacked else directions.LeftToRight)
            self.corner_widget.resize(self.corner_widget.sizeHint().expandedTo(QSize(0, 0)))
            self.corner_widget.move(self.canvas.width() - self.corner_widget.width() - 6, 6)
            self.canvas.set_legend_right_margin(self.corner_widget.width())
            self._placeholder_label.setGeometry(self.canvas.plot_rect.toRect())
        return False

    def _show_frame(self) -> None:
        if self.side >= len(self.session.frames):
            self._axes_key = None
            return
        frame = self.session.frames[self.side]
        if frame.linked_plot:
            self.linked_plot_view.show_plot(frame.linked_plot, frame.scene.colors_by_class)
        self.linked_plot_view.setVisible(frame.linked_plot is not None)
        self._plot_layout.activate()  # so that the view is fitted to the new size of the canvas
        self.set_hovered_point(self.hovered_index if self.trace is self._trace else None)
        self.canvas.show_scene(frame.scene, keep_view=self.trace is not self._trace)
        self._trace = self.trace
        self._fit_view_if_needed()
        self.narration_view.set_narration(self._get_point_narration() or frame.narration)
        self._title_label.setVisible(len(self.session.frames) > 1)
        self._title_label.setText(str(self.session.timeline.runs[self.side].algorithm.title))
        self._placeholder_label.setVisible(not len(frame.scene.coordinates))
        if not len(frame.scene.coordinates):
            self._placeholder_label.setText(frame.narration.headline)

    def _get_point_narration(self) -> Narration | None:
        """Side by side, the side panel has no tabs, so each pane shows the explanation of a point itself."""
        point_index = self.session.view.explained_point
        if point_index is None or len(self.session.frames) == 1:
            return None
        explanation, name = self.trace.explain_point(point_index, self.step), self.trace.points.get_name(point_index)
        return Narration(gettext("Explanation of point {name}", name=name), explanation.text) if explanation else None

    def _fit_view_if_needed(self) -> None:
        """Other points or axes refit the view. Edits and parameter changes do not."""
        session, workspace = self.session, self.session.workspace
        axes_key = (workspace.origin_id, self.trace.space.standardized, session.view.projection_key)
        run_key = (workspace.mode, session.timeline.runs[self.side].algorithm, session.timeline.is_pending)
        if axes_key == self._axes_key and run_key == self._run_key:
            return
        keeps_view = axes_key == self._axes_key and workspace.started_empty and self._is_every_point_visible()
        self._axes_key, self._run_key = axes_key, run_key
        if not keeps_view:
            self.canvas.fit_view()

    def _is_every_point_visible(self) -> bool:
        view, data_box = self.canvas.visible_box, Box.from_coordinates(self.scene.coordinates)
        fits_horizontally = view.left <= data_box.left and data_box.right <= view.right
        return fits_horizontally and view.bottom <= data_box.bottom and data_box.top <= view.top
