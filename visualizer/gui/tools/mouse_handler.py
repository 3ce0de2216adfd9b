"""Turns the mouse events of a run pane into gestures, tooltips and a point's context menu."""

import math
import sys
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu, QToolTip

from visualizer.core.arrays import Ints
from visualizer.core.messages import gettext
from visualizer.gui.panels.run_pane import RunPane
from visualizer.gui.tools.gestures import ClickOrDragGesture, Gesture, PanGesture, PickValueGesture
from visualizer.gui.tools.picking import ScenePicker
from visualizer.gui.tools.point_tooltip import format_point_tooltip
from visualizer.gui.tools.tool_manager import Tool, ToolManager
from visualizer.gui.widgets.basic import escape_mnemonics
from visualizer.model.marks import AreaStyle, Discs
from visualizer.model.parameters import ParameterChange
from visualizer.model.scene import Handle
from visualizer.session import undo_labels

HOLD_INTERVAL_MS = 40
RADIUS_CURSORS = (
    Qt.CursorShape.SizeHorCursor,
    Qt.CursorShape.SizeBDiagCursor,
    Qt.CursorShape.SizeVerCursor,
    Qt.CursorShape.SizeFDiagCursor,
)
"""The cursor along the radius of a circle, for each multiple of 45°."""


class CanvasMouseHandler(QObject):
    def __init__(self, pane: RunPane, tool_manager: ToolManager) -> None:
        super().__init__(pane)
        self._pane, self._tool_manager, self._picker = pane, tool_manager, ScenePicker(pane)
        self._gesture: Gesture | None = None
        self._workspace_key: object = None
        self._hold_timer = QTimer(self, interval=HOLD_INTERVAL_MS)
        self._hold_timer.timeout.connect(lambda: self._gesture and self._gesture.on_hold())
        self._viewport = pane.canvas.viewport()
        self._linked_viewport = pane.linked_plot_view.viewport()
        for viewport in (self._viewport, self._linked_viewport):
            viewport.setMouseTracking(True)
            viewport.installEventFilter(self)
        pane.linked_plot_view.value_picked.connect(self._apply_picked_value)
        tool_manager.tool_changed.connect(self._reset_hover)
        pane.session.state_changed.connect(self._cancel_stale_gesture)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._reset_hover()
        if not isinstance(event, QMouseEvent):
            # The delayed tooltip of the linked plot must not replace that of a point.
            return event.type() == QEvent.Type.ToolTip and self._pane.hovered_index is not None
        try:
            self._dispatch_mouse_event(event, watched is self._linked_viewport)
        except Exception as error:  # PySide can crash if an exception propagates from an event filter
            sys.excepthook(type(error), error, error.__traceback__)
        return True

    def _dispatch_mouse_event(self, event: QMouseEvent, is_linked_plot: bool) -> None:
        if self._pane.side >= len(self._pane.session.frames):  # a shortcut hid the pane during a drag
            return
        if event.type() == QEvent.Type.MouseMove:
            (self._on_linked_plot_move if is_linked_plot else self._on_mouse_move)(event)
        elif event.type() == QEvent.Type.MouseButtonRelease:
            if gesture := self._end_gesture():
                gesture.on_release()
        elif not self._gesture:
            self._show_hover(event, None, "")
            (self._on_linked_plot_press if is_linked_plot else self._on_mouse_press)(event)

    def _on_linked_plot_press(self, event: QMouseEvent) -> None:
        """A click on a point selects it. Any other click, and every drag, picks a value."""
        if event.button() != Qt.MouseButton.LeftButton or self._tool_manager.gesture_override:
            return
        pixel, picker = event.position(), self._picker
        point_index, drag = picker.pick_linked_point(pixel), PickValueGesture(picker, pixel)
        if point_index is None:
            self._gesture = drag
            drag.on_move(pixel)
        else:
            select_point = partial(self._pane.session.select_points, picker.map_to_document_indices([point_index]))
            self._gesture = ClickOrDragGesture(picker, pixel, select_point, lambda: drag)

    def _on_linked_plot_move(self, event: QMouseEvent) -> None:
        if self._gesture:
            self._gesture.on_move(event.position())
        else:
            self._show_hover(event, self._picker.pick_linked_point(event.position()), "")

    def _apply_picked_value(self, change: ParameterChange) -> None:
        self._pane.session.apply_change(change, self._pane.side, self._gesture)

    def _on_mouse_press(self, event: QMouseEvent) -> None:
        pixel = event.position()
        if not self._pane.canvas.plot_rect.contains(pixel):
            return
        if event.button() == Qt.MouseButton.RightButton:
            self._open_context_menu(event)
            return
        begin_gesture = self._tool_manager.begin_gesture if event.button() == Qt.MouseButton.LeftButton else PanGesture
        self._gesture = begin_gesture(self._picker, pixel)
        self._hold_timer.start()

    def _end_gesture(self) -> Gesture | None:
        self._hold_timer.stop()
        gesture, self._gesture = self._gesture, None
        return gesture

    def _cancel_stale_gesture(self) -> None:
        """A shortcut can change the mode or open other points during a drag."""
        workspace = self._pane.session.workspace
        if (workspace.mode, workspace.origin_id) != self._workspace_key:
            self._workspace_key = (workspace.mode, workspace.origin_id)
            self._end_gesture()
            self._reset_hover()

    def _reset_hover(self) -> None:
        self._pane.set_hovered_point(None)
        self._pane.canvas.set_overlay([])
        self._viewport.setCursor(self._tool_manager.active_tool.cursor)

    def _on_mouse_move(self, event: QMouseEvent) -> None:
        pixel, canvas, tools = event.position(), self._pane.canvas, self._tool_manager
        if tools.uses_brush:
            radius = self._picker.to_scene_distance(tools.brush_radius)
            canvas.set_overlay([Discs(canvas.to_coordinates(pixel)[None], radius, AreaStyle.SAMPLE)])
        if self._gesture:
            self._gesture.on_move(pixel)
        elif not tools.uses_brush:
            is_inside = canvas.plot_rect.contains(pixel)
            target = self._picker.pick_target(pixel) if is_inside and tools.active_tool is not Tool.PAN else None
            is_point_handle = isinstance(target, Handle) and not target.radius
            point_index = self._picker.pick_point(pixel) if is_inside and not is_point_handle else None
            self._viewport.setCursor(self._get_cursor(target, pixel))
            hint, describe_position = self._get_drag_hint(target), self._pane.scene.describe_position
            # During a question, the description could reveal the answer.
            if describe_position and is_inside and point_index is None and not hint and not tools.gesture_override:
                hint = describe_position(canvas.to_coordinates(pixel))
            self._show_hover(event, point_index, hint)

    def _show_hover(self, event: QMouseEvent, point_index: int | None, hint: str) -> None:
        if point_index != self._pane.hovered_index:
            self._pane.set_hovered_point(point_index)
        tooltip = format_point_tooltip(self._pane, point_index, hint)
        QToolTip.showText(event.globalPosition().toPoint(), tooltip, self._pane)

    def _get_cursor(self, target: Handle | int | None, pixel: QPointF) -> Qt.CursorShape:
        if isinstance(target, Handle) and target.radius:
            dx, dy = self._pane.canvas.to_coordinates(pixel) - target.coordinates
            return RADIUS_CURSORS[round(4 * math.atan2(dy, dx) / math.pi) % 4]
        if target is not None:
            return Qt.CursorShape.PointingHandCursor
        is_3d = self._pane.scene.depths is not None
        return Qt.CursorShape.OpenHandCursor if is_3d else self._tool_manager.active_tool.cursor

    def _get_drag_hint(self, target: Handle | int | None) -> str:
        if isinstance(target, Handle):
            return str(target.hint)
        is_locked = self._pane.session.lock_reason or self._tool_manager.gesture_override
        can_move = target is not None and self._pane.scene.to_data and not is_locked
        return gettext("Drag to move this point") if can_move else ""

    def _open_context_menu(self, event: QMouseEvent) -> None:
        pane, session, point_index = self._pane, self._pane.session, self._picker.pick_point(event.position())
        if point_index is None or self._tool_manager.gesture_override:
            return
        displayed_points = session.timeline.points

        def get_indices() -> Ints:
            return displayed_points.map_surviving_indices(session.document.points, [point_index])

        def remove_point() -> None:
            session.edit_points(lambda points: points.remove_points(get_indices()), undo_labels.REMOVE_POINT)

        menu = QMenu(pane)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(gettext("Remove"), remove_point)
        for action in pane.trace.get_point_actions(point_index, pane.step):
            menu.addAction(escape_mnemonics(str(action.label)), partial(session.apply_change, action.change, pane.side))
        if pane.trace.explain_point(point_index, pane.step):
            menu.addAction(gettext("Why?"), lambda: session.select_points(get_indices(), True))
        menu.popup(event.globalPosition().toPoint())
