"""Arranges the window's panels, and applies the `WindowLayout` that `resolve_layout` derives."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QActionGroup, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMenuBar, QWidget

from visualizer.gui.actions import ActionRegistry
from visualizer.gui.appearance import Appearance
from visualizer.gui.panels.canvas_area import CanvasArea
from visualizer.gui.panels.side_panel import SidePanel
from visualizer.gui.session import Session
from visualizer.gui.tools.tool_manager import Tool
from visualizer.gui.widgets.basic import SPACING, make_hbox, make_vbox
from visualizer.session.ui_state import SideSection, WindowLayout, WindowMetrics, resolve_layout
lazy from visualizer.gui.panels.lesson_panel import LessonPanel

REVEALING_ACTIONS = (
    *("export", "worksheet", "copy_picture", "embedding", "why", "follow", "hide_words", "pseudocode", "parameters"),
    "gallery",
    *(tool.name for tool in Tool),
)
"""With those of the Steps menu, the actions that would reveal an answer or have no effect during a question."""
LESSON_ACTIONS = ("next_page", "previous_page", "close_lesson")


class WindowContent(QWidget):
    """The central widget. Nothing else shows, hides or resizes the panels that it holds."""

    def __init__(
        self,
        session: Session,
        appearance: Appearance,
        menu_bar: QMenuBar,
        top_bar: QWidget,
        tool_bar: QWidget,
        canvas_area: CanvasArea,
        side_panel: SidePanel,
    ) -> None:
        super().__init__()
        self._session, self._appearance = session, appearance
        self._menu_bar, self._top_bar, self._tool_bar = menu_bar, top_bar, tool_bar
        self._canvas_area, self._side_panel = canvas_area, side_panel
        self._lesson_panel: LessonPanel | None = None
        self._applied_layout: WindowLayout | None = None
        self.panel_layout = make_hbox(tool_bar, canvas_area, side_panel, spacing=SPACING)
        self.panel_layout.setStretchFactor(canvas_area, 1)
        self._banner_slot = make_vbox()
        body_layout = make_vbox(self._banner_slot, self.panel_layout, spacing=SPACING, margin=12)
        body_layout.setStretch(1, 1)
        self._root_layout = make_vbox(top_bar, body_layout, spacing=0)
        self.setLayout(self._root_layout)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusProxy(canvas_area.canvas)

    def connect_session(self, actions: ActionRegistry, practice_panel: QWidget, points_table: QWidget) -> None:
        """Apply the layout now and after every change. Call it once every feature has added its actions."""
        self._practice_panel, self._points_table, self._leave_action = practice_panel, points_table, actions["leave"]
        self.panel_layout.addWidget(practice_panel)
        self._canvas_area.pane_layout.insertWidget(0, points_table)  # there, the playback bar keeps its full width
        # A disabled group overrides each action's own state, and restores that state when it is enabled.
        self._revealing_group = QActionGroup(self)
        self._revealing_group.setExclusive(False)
        for action in (*actions.menus["steps"].actions(), *(actions[name] for name in REVEALING_ACTIONS)):
            self._revealing_group.addAction(action)
        self._lesson_actions = [actions[name] for name in LESSON_ACTIONS]
        self._session.state_changed.connect(self._update_layout)
        self._session.ui_state_changed.connect(self._update_layout)
        self._appearance.watch_theme(self, lambda _: self._update_layout())

    def add_lesson_panel(self, panel: LessonPanel) -> None:
        self._lesson_panel = panel
        panel.hide()
        self.panel_layout.insertWidget(0, panel)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_layout()

    def _update_layout(self) -> None:
        size, screen = self.window().size(), self.screen().size()
        metrics = WindowMetrics(
            (size.width(), size.height()), (screen.width(), screen.height()), float(self._appearance.text_size)
        )
        layout = resolve_layout(self._session.ui_state, metrics)
        if layout != self._applied_layout:
            self._applied_layout = layout
            self._apply_layout(layout)

    def _apply_layout(self, layout: WindowLayout) -> None:
        area, side_panel = self._canvas_area, self._side_panel
        self._appearance.set_magnification(layout.magnification)
        self._revealing_group.setEnabled(layout.enables_revealing_actions)
        self._leave_action.setEnabled(layout.enables_presentation_actions)
        for action in self._lesson_actions:
            action.setEnabled(layout.enables_lesson_actions)
        self._top_bar.setVisible(layout.shows_menu_and_top_bar)
        self._tool_bar.setVisible(layout.shows_tool_bar)
        side_panel.set_sections(layout.side_sections)
        _set_panel_width(side_panel, layout.side_panel_width)
        _set_panel_width(self._practice_panel, layout.practice_panel_width)
        _set_panel_width(self._points_table, layout.points_table_width)
        if self._lesson_panel:
            _set_panel_width(self._lesson_panel, layout.lesson_panel_width)
            self._lesson_panel.update_side_panel_toggle(layout.shows_side_panel_toggle, bool(layout.side_sections))
        area.playback_bar.setVisible(layout.shows_playback_bar)
        area.playback_bar.set_compact(layout.has_compact_controls)
        area.set_mode_switch_allowed(not layout.has_compact_controls)
        for pane in area.panes:
            pane.set_headline_only(layout.has_headline_only)
            pane.narration_view.set_concealed(layout.conceals_narration)
        _move_widget(area.banner, self._banner_slot if layout.has_full_width_banner else area.banner_slot)
        area.banner.set_deferring(layout.defers_notifications)
        is_aside = layout.side_sections == SideSection.ALL  # there, the comparison takes no height from the canvases
        _move_widget(area.comparison_container, (side_panel if is_aside else area).comparison_slot)
        area.comparison_container.setVisible(layout.shows_comparison)
        area.comparison_panel.set_table_layout(is_aside)
        area.comparison_panel.set_concealed(layout.conceals_narration)
        self._root_layout.activate()  # a caller may set the camera next, which depends on the canvas's size
        self._menu_bar.setVisible(layout.shows_menu_and_top_bar)  # last, because it resizes this widget at once


def _set_panel_width(panel: QWidget, width: int) -> None:
    if width:
        panel.setFixedWidth(width)
    panel.setVisible(width > 0)


def _move_widget(widget: QWidget, slot: QBoxLayout) -> None:
    if slot.indexOf(widget) < 0:
        is_hidden = widget.isHidden()
        slot.addWidget(widget)
        widget.setHidden(is_hidden)
