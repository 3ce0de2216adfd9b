"""The centre of the window: the banner, one or two panes, and the playback bar."""

from functools import partial

from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QComboBox, QWidget

from visualizer.algorithms.common.tabs import MORE_TAB
from visualizer.core.messages import gettext
from visualizer.document.modes import get_modes, get_tab_modes
from visualizer.gui.actions import ActionRegistry, ActionSpec
from visualizer.gui.appearance import Appearance
from visualizer.gui.controllers.playback import PlaybackController
from visualizer.gui.panels.comparison_panel import ComparisonPanel
from visualizer.gui.panels.playback_bar import PlaybackBar
from visualizer.gui.panels.run_pane import RunPane
from visualizer.gui.session import Session
from visualizer.gui.widgets.basic import SPACING, SegmentedControl, make_combo_box, make_container, make_hbox, make_vbox
from visualizer.gui.widgets.notification_banner import NotificationBanner
from visualizer.model.scene import Box

ZOOM_FACTOR = 1.3
PROGRESS_BOTTOM_MARGIN = 4
"""Progress bars overlay the bottom of the canvas, where they cover only the ticks."""
MODE_SWITCH_MIN_WIDTH = 900
"""Below this width the mode switch becomes a combo box, which leaves more width for the legend."""


class CanvasArea(QWidget):
    def __init__(
        self, session: Session, playback: PlaybackController, action_registry: ActionRegistry, appearance: Appearance
    ) -> None:
        super().__init__()
        self._session, self._appearance = session, appearance
        self.panes = (RunPane(session, appearance, 0), RunPane(session, appearance, 1))
        self.canvas = self.panes[0].canvas
        progress_layout = make_vbox()
        overlay_layout = make_vbox(None, make_hbox(None, progress_layout, None))
        overlay_layout.setContentsMargins(0, 0, 0, PROGRESS_BOTTOM_MARGIN)
        self.canvas.setLayout(overlay_layout)
        self.banner = NotificationBanner(progress_layout)
        self.mode_switch = SegmentedControl()
        self.mode_switch.option_selected.connect(session.set_mode)
        self._mode_combo_box = make_combo_box(gettext("Mode"), {}, session.set_mode)
        self._mode_combo_box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.panes[0].corner_widget.setLayout(make_hbox(self.mode_switch, self._mode_combo_box, spacing=0))
        self._is_mode_switch_allowed = True
        self.pane_layout = make_hbox(spacing=SPACING)
        for pane in self.panes:
            pane.canvas.view_changed.connect(partial(self._sync_linked_view, pane))
            self.pane_layout.addWidget(pane, 1)
        self.comparison_panel = ComparisonPanel(session)
        self.playback_bar = PlaybackBar(session, playback, action_registry, appearance)
        self.comparison_container = make_container(make_vbox(self.comparison_panel))
        self.banner_slot, self.comparison_slot = make_vbox(self.banner), make_vbox(self.comparison_container)
        self.content_layout = make_vbox(
            self.banner_slot, self.pane_layout, self.comparison_slot, self.playback_bar, spacing=SPACING
        )
        self.content_layout.setStretch(1, 1)
        self.setLayout(self.content_layout)
        keys, zoom_by = QKeySequence.StandardKey, self.canvas.zoom_by
        action_registry.add_actions(
            ActionSpec("fit", gettext("Fit the points"), "zoom", self.fit_views, ("Ctrl+0",), "fit-to-screen-outline"),
            ActionSpec("zoom_in", gettext("Zoom in"), "zoom", partial(zoom_by, ZOOM_FACTOR), (keys.ZoomIn, "Ctrl+=")),
            ActionSpec("zoom_out", gettext("Zoom out"), "zoom", partial(zoom_by, 1 / ZOOM_FACTOR), (keys.ZoomOut,)),
        )
        self.banner.watch_worker(session.run_worker, gettext("Computing every step…"), session.cancel_run)
        session.error_occurred.connect(self.banner.show_error)
        session.about_to_change.connect(lambda: self.banner.remove_notification(NotificationBanner.ERROR_TOPIC))
        session.state_changed.connect(self._update_mode_controls)
        session.frames_changed.connect(self.apply_saved_camera)
        appearance.watch_theme(self, lambda _: self._update_mode_controls())

    @property
    def visible_panes(self) -> tuple[RunPane, ...]:
        return self.panes[: len(self._session.frames)]

    @property
    def camera(self) -> Box | None:
        """None unless the user has panned or zoomed, so that a saved document fits any window."""
        return self.canvas.visible_box if self.canvas.has_custom_view else None

    def apply_saved_camera(self) -> None:
        """Apply the document's camera once and clear it, since it is invalid for other axes or units."""
        if self._session.document.camera and self._session.is_up_to_date and self.isVisible():
            self.canvas.show_box(self._session.document.camera)
            self._session.clear_camera()

    def fit_views(self) -> None:
        for pane in reversed(self.visible_panes):
            pane.canvas.fit_view()

    def set_mode_switch_allowed(self, is_allowed: bool) -> None:
        self._is_mode_switch_allowed = is_allowed
        self._update_mode_controls()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_mode_controls()

    def _update_mode_controls(self) -> None:
        mode, runs = get_modes()[self._session.workspace.mode], self._session.document.runs
        modes = [mode] if mode.tab == MORE_TAB else get_tab_modes(mode.tab.name)  # that tab has a picker instead
        mode_titles = {other.name: str(other.title) for other in modes}
        self.mode_switch.set_options(mode_titles, mode.name)
        if self._mode_combo_box.findData(mode.name) < 0:  # it still lists another tab's modes
            self._mode_combo_box.clear()
            for name, title in mode_titles.items():
                self._mode_combo_box.addItem(title, name)
        self._mode_combo_box.setCurrentIndex(self._mode_combo_box.findData(mode.name))
        has_switch = self._is_mode_switch_allowed and len(mode_titles) > 1
        is_wide = self.width() >= self._appearance.scale_pixels(MODE_SWITCH_MIN_WIDTH)
        self.mode_switch.setVisible(has_switch and is_wide)
        self._mode_combo_box.setVisible(has_switch and not is_wide)
        if len(runs) > 1 and self.panes[1].isHidden():
            self.panes[1].inherit_view_from(self.panes[0])
        self.panes[1].setVisible(len(runs) > 1)

    def _sync_linked_view(self, source_pane: RunPane) -> None:
        if self._session.timeline.has_shared_axes:
            self.panes[1 - source_pane.side].canvas.copy_view_from(source_pane.canvas)
