"""The vertical tool bar, and the actions that edit the points."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame

from visualizer.core.messages import gettext
from visualizer.gui.actions import ActionRegistry, ActionSpec
from visualizer.gui.appearance import Appearance
from visualizer.gui.session import Session
from visualizer.gui.tools.tool_manager import Tool, ToolManager
from visualizer.gui.widgets.basic import escape_mnemonics, make_tool_button, make_vbox
from visualizer.gui.widgets.slider import Slider
from visualizer.session import undo_labels

BRUSH_RADIUS_RANGE = (6, 90)


class ToolBar(QFrame):
    def __init__(
        self, session: Session, tool_manager: ToolManager, action_registry: ActionRegistry, appearance: Appearance
    ) -> None:
        super().__init__()
        self.setObjectName("card")
        self._session, self._tool_manager, self._action_registry = session, tool_manager, action_registry
        self._add_actions()
        self._extra_button_layout = make_vbox(make_tool_button(action_registry["snap"]), spacing=2)
        tool_buttons = (make_tool_button(action_registry[tool.name]) for tool in Tool)
        edit_buttons = (make_tool_button(action_registry[name]) for name in ("undo", "redo", "clear", "fit"))
        self._brush_slider = Slider(gettext("Brush size"), appearance, is_vertical=True)
        self._brush_slider.setToolTip(gettext("The size of the spray and the eraser"))
        self._brush_slider.setRange(*BRUSH_RADIUS_RANGE)
        self._brush_slider.setValue(tool_manager.brush_radius)
        self._brush_slider.setMaximumHeight(160)
        self._brush_slider.valueChanged.connect(partial(setattr, tool_manager, "brush_radius"))
        layout = make_vbox(*tool_buttons, self._extra_button_layout, *edit_buttons, spacing=1, margin=6)
        layout.addWidget(self._brush_slider, 1, Qt.AlignmentFlag.AlignHCenter)
        layout.addStretch()
        self.setLayout(layout)
        tool_manager.tool_changed.connect(self._update_actions)
        session.state_changed.connect(self._update_actions)

    def _add_actions(self) -> None:
        session, keys, add_actions = self._session, QKeySequence.StandardKey, self._action_registry.add_actions
        explain_point = partial(session.update_view, shows_explanation=True)
        add_actions(
            ActionSpec("undo", gettext("Undo"), "undo", session.undo_change, (keys.Undo,), "undo"),
            ActionSpec("redo", gettext("Redo"), "undo", session.redo_change, (keys.Redo,), "redo"),
            ActionSpec("why", gettext("Why? (the selected point)"), "points", explain_point, ("W",)),
            ActionSpec(
                "remove", gettext("Remove the selected points"), "points", self._remove_selection, ("Del", "Backspace")
            ),
            ActionSpec(
                "clear", gettext("Clear the canvas"), "points", session.clear_points, (keys.New,), "trash-can-outline"
            ),
        )
        for tool in Tool:
            activate = partial(self._on_tool_triggered, tool)
            add_actions(ActionSpec(tool.name, tool.title, "tools", activate, (tool.shortcut,), tool.icon_name, False))
        set_snapping = partial(setattr, self._tool_manager, "snap_to_grid")
        add_actions(ActionSpec("snap", gettext("Snap to a grid"), "tools", set_snapping, ("G",), "magnet", False))

    def add_button(self, action: QAction) -> None:
        self._extra_button_layout.addWidget(make_tool_button(action))

    def _on_tool_triggered(self, tool: Tool, checked: bool) -> None:
        self._tool_manager.set_active_tool(tool)

    def _remove_selection(self) -> None:
        selection = self._session.document.view.selected_indices
        self._session.edit_points(lambda points: points.remove_points(selection), undo_labels.REMOVE_POINTS)

    def _update_actions(self) -> None:
        session, actions = self._session, self._action_registry
        for tool in Tool:
            actions[tool.name].setChecked(tool is self._tool_manager.active_tool)
        self._brush_slider.setVisible(self._tool_manager.uses_brush)
        for name, text in (("undo", session.history.undo_text), ("redo", session.history.redo_text)):
            actions[name].setEnabled(text is not None)
            actions[name].setText(escape_mnemonics(str(text or actions[name].data())))
        actions["remove"].setEnabled(bool(session.document.view.selection))
        actions["why"].setEnabled(bool(session.document.view.selection))
