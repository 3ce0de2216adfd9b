"""Presentation mode: its actions, the full-screen window, and the camera that tracks the visited point."""

from functools import partial

from PySide6.QtCore import QByteArray, QObject, Qt
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from visualizer.core.messages import gettext, pgettext
from visualizer.gui.actions import ActionRegistry, ActionSpec
from visualizer.gui.panels.canvas_area import CanvasArea
from visualizer.gui.session import Session
from visualizer.model.animation import ease_progress, split_position
from visualizer.model.scene import Box, Scene
from visualizer.session.ui_state import SideSection

TRACKING_VIEW_FRACTION = 0.4
"""The fraction of the scene's width and height that is visible while the camera tracks a point."""


class PresentationController(QObject):
    def __init__(self, window: QWidget, session: Session, actions: ActionRegistry, canvas_area: CanvasArea) -> None:
        super().__init__(window)
        self._window, self._session, self._actions, self._canvas_area = window, session, actions, canvas_area
        self._original_geometry: QByteArray | None = None
        """Set only while presenting on another screen. Otherwise the window system restores the geometry."""
        present_text, leave_text = pgettext("command", "Present"), gettext("Leave the presentation")
        actions.add_actions(
            ActionSpec("present", present_text, "present", self.set_presenting, ("F5", "Shift+F5"), checked=False),
            ActionSpec("leave", leave_text, "present", partial(self.set_presenting, False), ("Esc",)),
        )
        show_pseudocode = partial(self._set_section_visible, SideSection.PSEUDOCODE)
        show_parameters = partial(self._set_section_visible, SideSection.PARAMETERS)
        for name, text, menu_section, callback, key in (
            ("pseudocode", gettext("Show the pseudocode while presenting"), "present", show_pseudocode, "C"),
            ("parameters", gettext("Show the parameters while presenting"), "present", show_parameters, "P"),
            ("hide_words", gettext("Hide the narration"), "present", self._set_narration_concealed, "H"),
            ("follow", gettext("Zoom in and follow the visited point"), "zoom", self._set_tracking, "F"),
        ):
            actions.add_actions(ActionSpec(name, text, menu_section, callback, (key,), checked=False))
        self._screen_menu = actions.add_submenu("present", gettext("Present on"))
        self._screen_menu.aboutToShow.connect(self._populate_screen_menu)
        session.ui_state_changed.connect(self._update_actions)
        session.frames_changed.connect(self._track_visited_point)

    def set_presenting(self, is_presenting: bool, screen: QScreen | None = None) -> None:
        """Only the full-screen flag changes. On Wayland, maximizing again is a fatal protocol error."""
        window, full_screen = self._window, Qt.WindowState.WindowFullScreen
        if screen and screen is not window.screen():
            if not QGuiApplication.platformName().startswith("wayland"):  # there, clients cannot move windows
                self._original_geometry = self._original_geometry or window.saveGeometry()
                window.showNormal()
                window.move(screen.geometry().topLeft())
            window.setScreen(screen)
        self._session.update_ui_state(is_presenting=is_presenting)
        state = window.windowState()
        window.setWindowState(state | full_screen if is_presenting else state & ~full_screen)
        if self._original_geometry and not is_presenting:
            window.restoreGeometry(self._original_geometry)
            self._original_geometry = None
        self._canvas_area.canvas.setFocus()

    def _update_actions(self) -> None:
        state = self._session.ui_state
        self._actions["present"].setChecked(state.is_presenting)
        self._actions["hide_words"].setChecked(state.is_narration_concealed)
        self._actions["follow"].setChecked(state.is_tracking)

    def _populate_screen_menu(self) -> None:
        self._screen_menu.clear()
        for number, screen in enumerate(QGuiApplication.screens(), start=1):
            size = f"{screen.size().width()} × {screen.size().height()}"
            title = gettext("Screen {number} ({size})", number=number, size=size)
            self._screen_menu.addAction(title, partial(self.set_presenting, True, screen))

    def _set_section_visible(self, section: SideSection, is_visible: bool) -> None:
        sections = self._session.ui_state.presented_sections
        self._session.update_ui_state(presented_sections=sections | section if is_visible else sections & ~section)

    def _set_narration_concealed(self, is_concealed: bool) -> None:
        self._session.update_ui_state(is_narration_concealed=is_concealed)

    def _set_tracking(self, is_tracking: bool) -> None:
        self._session.update_ui_state(is_tracking=is_tracking)
        if is_tracking:
            self._track_visited_point()
        else:
            self._canvas_area.fit_views()

    def _track_visited_point(self) -> None:
        """Interpolate the camera between consecutive visited points. A step without one shows all points."""
        if not self._actions["follow"].isChecked():
            return
        positions = self._session.timeline.get_trace_positions(self._session.position)
        for pane, position in zip(self._canvas_area.visible_panes, positions, strict=True):
            step, progress = split_position(position)
            point_indices = [pane.trace.get_point_at_step(max(step - 1, 0)), pane.trace.get_point_at_step(step)]
            if point_indices != [None, None]:
                start_box, end_box = (_compute_tracking_box(pane.scene, index) for index in point_indices)
                pane.canvas.show_box(start_box.interpolate_to(end_box, ease_progress(progress)))
                return


def _compute_tracking_box(scene: Scene, point_index: int | None) -> Box:
    extent = scene.extent
    x, y = extent.center if point_index is None else scene.coordinates[point_index].tolist()
    fraction = 1.1 if point_index is None else TRACKING_VIEW_FRACTION
    min_radius = max((1.4 * handle.radius for handle in scene.handles), default=0)
    dx, dy = max(fraction * extent.width / 2, min_radius), max(fraction * extent.height / 2, min_radius)
    return Box(x - dx, y - dy, x + dx, y + dy)
