"""The active pointer tool, and the gesture that a mouse press starts with it."""

from collections.abc import Callable
from enum import Enum
from functools import partial

from PySide6.QtCore import QObject, QPointF, Qt, Signal

from visualizer.core.messages import Message
from visualizer.gui.tools import gestures
from visualizer.gui.tools.gestures import Gesture, PanGesture
from visualizer.gui.tools.orbit import OrbitGesture
from visualizer.gui.tools.picking import ScenePicker
from visualizer.model.scene import Handle
from visualizer.session import undo_labels


class Tool(Enum):
    ADD = Message("Add points"), "cursor-default-click-outline", "A", Qt.CursorShape.CrossCursor
    SPRAY = Message("Spray points"), "spray", "S", Qt.CursorShape.CrossCursor
    ERASE = Message("Erase points"), "eraser", "E", Qt.CursorShape.CrossCursor
    MOVE = Message("Select and move points"), "cursor-move", "M", Qt.CursorShape.ArrowCursor
    PAN = Message("Pan"), "hand-back-right-outline", "V", Qt.CursorShape.OpenHandCursor

    def __init__(self, title: Message, icon_name: str, shortcut: str, cursor: Qt.CursorShape) -> None:
        self.title, self.icon_name, self.shortcut, self.cursor = title, icon_name, shortcut, cursor


class ToolManager(QObject):
    tool_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.active_tool = Tool.ADD
        self.brush_radius = 24
        """The radius of the spray and the eraser, in pixels."""
        self.snap_to_grid = False
        self.gesture_override: Callable[[ScenePicker, QPointF], Gesture] | None = None
        """If set, it receives every press instead of the tool, as it does during a question."""

    @property
    def uses_brush(self) -> bool:
        return self.gesture_override is None and self.active_tool in (Tool.SPRAY, Tool.ERASE)

    def set_active_tool(self, tool: Tool) -> None:
        self.active_tool = tool
        self.tool_changed.emit()

    def begin_gesture(self, picker: ScenePicker, pixel: QPointF) -> Gesture:
        if self.gesture_override:
            return self.gesture_override(picker, pixel)
        match self.active_tool:
            case Tool.PAN:
                return PanGesture(picker, pixel)
            case Tool.ERASE:
                return gestures.EraseGesture(picker, pixel, self.brush_radius)
            case Tool.SPRAY if inverse := picker.get_inverse_projection(self.snap_to_grid):
                return gestures.SprayGesture(picker, pixel, inverse, self.brush_radius)
            case Tool.ADD | Tool.MOVE:
                press = picker, pixel, picker.pick_target(pixel)
                on_click, begin_drag = partial(self._handle_click, *press), partial(self._begin_drag, *press)
                return gestures.ClickOrDragGesture(picker, pixel, on_click, begin_drag)
        return Gesture(picker, pixel)

    def _handle_click(self, picker: ScenePicker, pixel: QPointF, target: Handle | int | None) -> None:
        pane, session, point_index = picker.pane, picker.pane.session, picker.pick_point(pixel)
        is_point_handle = isinstance(target, Handle) and not target.radius
        if pane.scene.on_click:
            # Without `to_data`, a click stands for the nearest point, which snapping could change.
            rounded = picker.to_rounded_coordinates(pixel, self.snap_to_grid and pane.scene.to_data is not None)
            coordinates = rounded if point_index is None else pane.scene.coordinates[point_index]
            session.apply_change(pane.scene.on_click(coordinates), pane.side)
        elif point_index is not None:
            session.select_points(picker.map_to_document_indices([point_index]))
        elif self.active_tool is Tool.MOVE:
            session.select_points([])
        elif not is_point_handle and (inverse := picker.get_inverse_projection(self.snap_to_grid)):
            rows = inverse.to_rounded_rows(pane.canvas.to_coordinates(pixel)[None])
            session.edit_points(lambda points: points.add_points(rows), undo_labels.ADD_POINT)

    def _begin_drag(self, picker: ScenePicker, pixel: QPointF, target: Handle | int | None) -> Gesture:
        if isinstance(target, Handle):
            return gestures.DragHandleGesture(picker, pixel, target, self.snap_to_grid)
        if picker.pane.scene.depths is not None:
            return OrbitGesture(picker, pixel)
        if target is None:
            return (gestures.RubberBandGesture if self.active_tool is Tool.MOVE else PanGesture)(picker, pixel)
        indices = picker.map_to_document_indices([target])
        if (inverse := picker.get_inverse_projection(self.snap_to_grid)) and len(indices):
            return gestures.DragPointsGesture(picker, pixel, inverse, int(indices[0]))
        return Gesture(picker, pixel)
