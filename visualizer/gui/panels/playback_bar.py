"""The playback buttons, the timeline slider and the speed selector."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame

from visualizer.core.formatting import format_integer, format_number
from visualizer.core.messages import gettext, pgettext
from visualizer.document.document import END_POSITION
from visualizer.gui.actions import ActionRegistry, ActionSpec
from visualizer.gui.appearance import Appearance
from visualizer.gui.controllers.playback import FULL_RUN_SECONDS, SPEEDS, LoopRange, PlaybackController
from visualizer.gui.session import Session
from visualizer.gui.widgets.basic import (
    escape_mnemonics,
    make_button,
    make_combo_box,
    make_container,
    make_hbox,
    make_label,
    make_tool_button,
)
from visualizer.gui.widgets.slider import Slider
from visualizer.render.theme import Theme

NEXT_BUTTON_WIDTH = 180
SINGLE_ROW_MIN_WIDTH = 720
"""Below this width, the timeline gets its own row."""
ALL_BUTTONS_MIN_WIDTH = 360
"""Below this width, the First and Last buttons are hidden. Their shortcuts still work."""


class PlaybackBar(QFrame):
    def __init__(
        self, session: Session, playback: PlaybackController, action_registry: ActionRegistry, appearance: Appearance
    ) -> None:
        super().__init__()
        self.setObjectName("card")
        self._session, self._playback = session, playback
        self._action_registry, self._appearance = action_registry, appearance
        self._add_actions()
        self.next_button = make_button(gettext("Next step"), playback.step_forward, "primary")
        self.slider = Slider(gettext("Timeline"), appearance, height=32)
        self.slider.actionTriggered.connect(lambda: playback.seek_to(self.slider.sliderPosition()))
        self.step_label = make_label("", "muted", alignment=Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        full_run_label = gettext("All in {seconds} s", seconds=FULL_RUN_SECONDS)
        speeds = {str(speed): f"{format_number(speed)}×" if speed < math.inf else full_run_label for speed in SPEEDS}
        self.speed_combo_box = make_combo_box(gettext("Speed"), speeds, lambda key: playback.set_speed(float(key)))
        self.speed_combo_box.setToolTip(gettext("Speed (+ and -)"))
        self.buttons = {name: make_tool_button(action_registry[name]) for name in ("first", "back", "play", "last")}
        first, back, play, last = self.buttons.values()
        self._button_container = make_container(make_hbox(first, back, play, self.next_button, last, spacing=4))
        timeline = make_hbox(self.slider, self.step_label, self.speed_combo_box, spacing=4, stretch=self.slider)
        self._layout = make_hbox(self._button_container, timeline, spacing=2, margin=(10, 4, 10, 6), stretch=timeline)
        self._layout.setAlignment(self._button_container, Qt.AlignmentFlag.AlignCenter)
        self.setLayout(self._layout)
        self._displayed_step: object = None
        self._is_compact = False
        appearance.watch_theme(self, self._apply_theme)
        session.state_changed.connect(self._update_timeline_controls)
        session.frames_changed.connect(self._update_step_controls)
        playback.playback_changed.connect(self._update_timeline_controls)
        playback.playback_changed.connect(self._update_play_icon)

    def set_compact(self, compact: bool) -> None:
        """If `compact`, show only the timeline."""
        self._is_compact = compact
        self._update_layout()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_layout()

    def _update_layout(self) -> None:
        width, directions = self.width() / self._appearance.theme.scale, QBoxLayout.Direction
        for widget in (self._button_container, self.speed_combo_box):
            widget.setVisible(not self._is_compact)
        for name in ("first", "last"):
            self.buttons[name].setVisible(width >= ALL_BUTTONS_MIN_WIDTH)
        self._layout.setDirection(directions.BottomToTop if width < SINGLE_ROW_MIN_WIDTH else directions.LeftToRight)

    def _add_actions(self) -> None:
        playback = self._playback
        seek_to, shift_speed = playback.seek_to, playback.shift_speed
        next_event, previous_event = playback.go_to_next_event, playback.go_to_previous_event
        self._action_registry.add_actions(
            ActionSpec("next", gettext("Next step"), "step", playback.step_forward, ("Right", "PgDown")),
            ActionSpec(
                "back", gettext("Previous step"), "step", playback.step_backward, ("Left", "PgUp"), "step-backward"
            ),
            ActionSpec("next_event", gettext("Next marked event"), "step", next_event, ("Shift+Right",)),
            ActionSpec("previous_event", gettext("Previous marked event"), "step", previous_event, ("Shift+Left",)),
            ActionSpec("first", gettext("First step"), "step", partial(seek_to, 0), ("Home",), "skip-backward"),
            ActionSpec("last", gettext("Last step"), "step", partial(seek_to, END_POSITION), ("End",), "skip-forward"),
            ActionSpec("play", gettext("Play or pause"), "play", playback.toggle_playback, ("Space",)),
            ActionSpec("faster", gettext("Faster"), "play", partial(shift_speed, +1), ("+", "=")),
            ActionSpec("slower", gettext("Slower"), "play", partial(shift_speed, -1), ("-",)),
            ActionSpec(
                "events_only", gettext("Step by marked events only"), "play", playback.set_events_only, checked=False
            ),
            ActionSpec("loop_from", gettext("Loop from this step"), "loop", self._set_loop_start, ("[",)),
            ActionSpec("loop_to", gettext("Loop up to this step"), "loop", self._set_loop_end, ("]",)),
            ActionSpec("loop", pgettext("verb", "Loop"), "loop", self._set_looping, ("L",), checked=False),
        )

    def _set_loop_start(self) -> None:
        step, loop = self._playback.target_step, self._playback.loop_range
        self._set_loop(step, loop.last if loop and loop.last > step else self._session.timeline.last_step)

    def _set_loop_end(self) -> None:
        step, loop = self._playback.target_step, self._playback.loop_range
        self._set_loop(loop.first if loop and loop.first < step else 0, step)

    def _set_looping(self, enabled: bool) -> None:
        self._set_loop(0, self._session.timeline.last_step if enabled else 0)

    def _set_loop(self, first: int, last: int) -> None:
        self._playback.set_loop_range(LoopRange(first, last) if first < last else None)

    def _apply_theme(self, theme: Theme) -> None:
        self.next_button.setIcon(self._appearance.make_icon("step-forward", theme.on_accent))
        self.next_button.setFixedWidth(self._appearance.scale_pixels(NEXT_BUTTON_WIDTH))  # constant across steps
        self._update_layout()
        self._update_timeline_controls()
        self._update_play_icon()

    def _update_play_icon(self) -> None:
        icon_name = "pause" if self._playback.is_playing else "play"
        self._action_registry["play"].setIcon(self._appearance.make_icon(icon_name))

    def _update_timeline_controls(self) -> None:
        timeline, playback, loop = self._session.timeline, self._playback, self._playback.loop_range
        self.slider.setMaximum(timeline.last_step)
        self.slider.setEnabled(timeline.last_step > 0)
        self.slider.set_marks(timeline.longest_trace.events, (loop.first, loop.last) if loop else None)
        self.speed_combo_box.setCurrentIndex(SPEEDS.index(playback.speed))
        measure_width, scale_pixels = self._appearance.measure_text_width, self._appearance.scale_pixels
        self.speed_combo_box.setFixedWidth(measure_width(self.speed_combo_box.currentText()) + scale_pixels(38))
        widest_step = format_integer(timeline.last_step).translate(str.maketrans("123456789", "0" * 9))  # 0 is widest
        self.step_label.setFixedWidth(measure_width(_format_step(widest_step, widest_step)) + scale_pixels(8))
        self._action_registry["loop"].setChecked(loop is not None)
        self._displayed_step = None
        self._update_step_controls()

    def _update_step_controls(self) -> None:
        timeline, step = self._session.timeline, self._playback.target_step
        if step == self._displayed_step:
            return
        self._displayed_step = step
        self.slider.setValue(step)
        self.step_label.setText(_format_step(step, timeline.last_step))
        has_next = step < timeline.last_step
        name = timeline.get_step_name(self._playback.get_next_step(step)) if has_next else ""
        if any(frame.scene.on_click for frame in self._session.frames):
            name, has_next = gettext("Click on the canvas"), False
        name = name or (gettext("Finished") if timeline.last_step else gettext("Next step"))
        available_width = self._appearance.scale_pixels(NEXT_BUTTON_WIDTH - 46)
        metrics = QFontMetrics(self._appearance.theme.get_font(13, bold=True))
        self.next_button.setText(
            escape_mnemonics(metrics.elidedText(name, Qt.TextElideMode.ElideRight, available_width))
        )
        self.next_button.setAccessibleName(name)
        self.next_button.setEnabled(has_next or timeline.is_pending)


def _format_step(step: int | str, last_step: int | str) -> str:
    return gettext("Step {step} of {last_step}", step=step, last_step=last_step)
