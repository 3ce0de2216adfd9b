"""The state of the user interface, and the pure function that derives the window's layout from it."""

from dataclasses import dataclass
from enum import Flag

from visualizer.core.messages import Message

# Lengths are in pixels at scale 1. A panel's width is (fraction of the window's width, minimum, maximum).
SIDE_PANEL_WIDTH, NARROW_SIDE_PANEL_WIDTH = 360, 310
LESSON_PANEL_WIDTH = (0.25, 280, 380)
PRACTICE_PANEL_WIDTH = (0.26, NARROW_SIDE_PANEL_WIDTH, SIDE_PANEL_WIDTH)
POINTS_TABLE_WIDTH = (0.19, 220, 340)
NARROW_WINDOW_WIDTH, SHORT_WINDOW_HEIGHT = 1250, 720
MIN_CANVAS_WIDTH = 560
REFERENCE_SCREEN_SIZE = (760, 570)
"""A presentation is magnified until the screen is about this size."""
THIRD_COLUMN_WIDTH = 170
"""What the side panel adds to the reference width, beside two canvases."""

LESSON_LOCK_REASON = Message("The points are locked during a lesson. Close it to get your own points back.")
QUESTION_LOCK_REASON = Message(
    "The points are locked while you answer questions. End the practice or the lesson to change them."
)


class SideSection(Flag):
    NONE = 0
    PARAMETERS = 1
    PSEUDOCODE = 2
    INSPECTOR = 4
    ALL = 7


@dataclass(frozen=True)
class LessonState:
    """What the current page of a lesson needs."""

    needs_inspector: bool = False
    needs_parameters: bool = False
    has_flowchart: bool = False
    hides_comparison: bool = False
    side_panel_request: bool | None = None
    """The student's choice, which overrides the page's needs and the available width."""


@dataclass(frozen=True)
class UiState:
    lesson: LessonState | None = None
    is_practicing: bool = False
    is_asking: bool = False
    """Whether a question about a step is open, so that nothing may reveal its answer."""
    is_presenting: bool = False
    presented_sections: SideSection = SideSection.NONE
    is_table_requested: bool = False
    is_narration_concealed: bool = False
    is_tracking: bool = False
    """Whether the camera follows the visited point."""
    run_count: int = 1
    is_explaining_point: bool = False

    @property
    def lock_reason(self) -> Message | None:
        return LESSON_LOCK_REASON if self.lesson else QUESTION_LOCK_REASON if self.is_asking else None


@dataclass(frozen=True)
class WindowMetrics:
    size: tuple[int, int]
    screen_size: tuple[int, int]
    text_scale: float = 1


@dataclass(frozen=True)
class WindowLayout:
    """What is visible and enabled. A panel of width 0 is hidden."""

    magnification: float
    shows_menu_and_top_bar: bool
    shows_tool_bar: bool
    shows_playback_bar: bool
    shows_comparison: bool
    shows_side_panel_toggle: bool
    lesson_panel_width: int
    practice_panel_width: int
    points_table_width: int
    side_panel_width: int
    side_sections: SideSection
    has_compact_controls: bool
    """The playback bar keeps only its timeline, and the mode switch is hidden."""
    has_headline_only: bool
    conceals_narration: bool
    has_full_width_banner: bool
    """The banner spans the window, because the canvas area is too narrow for its text and buttons."""
    defers_notifications: bool
    enables_revealing_actions: bool
    enables_lesson_actions: bool
    enables_presentation_actions: bool


def resolve_layout(state: UiState, metrics: WindowMetrics) -> WindowLayout:
    (width, height), lesson = metrics.size, state.lesson
    magnification = _compute_magnification(state, metrics.screen_size)
    scale = metrics.text_scale * magnification

    def compute_panel_width(fraction: float, min_width: int, max_width: int) -> int:
        return round(min(max(fraction * width, min_width * scale), max_width * scale))

    lesson_width = compute_panel_width(*LESSON_PANEL_WIDTH) if lesson else 0
    if lesson and lesson.has_flowchart and not lesson.side_panel_request:
        lesson_width = round(LESSON_PANEL_WIDTH[2] * scale)
    practice_width = compute_panel_width(*PRACTICE_PANEL_WIDTH) if state.is_practicing else 0
    is_window_narrow = width < NARROW_WINDOW_WIDTH * scale and not state.is_presenting
    side_width = round(scale * (NARROW_SIDE_PANEL_WIDTH if is_window_narrow else SIDE_PANEL_WIDTH))
    available_width = width - lesson_width - practice_width
    sections = _select_side_sections(state, available_width - side_width >= MIN_CANVAS_WIDTH * scale * state.run_count)
    side_width = side_width if sections else 0
    is_canvas_narrow = available_width - side_width < MIN_CANVAS_WIDTH * scale
    is_canvas_short = height < SHORT_WINDOW_HEIGHT * scale and (bool(sections) or state.run_count > 1)
    shows_tool_bar = not (state.is_presenting or lesson)
    table_width = compute_panel_width(*POINTS_TABLE_WIDTH) if shows_tool_bar and state.is_table_requested else 0
    return WindowLayout(
        magnification=magnification,
        shows_menu_and_top_bar=not state.is_presenting,
        shows_tool_bar=shows_tool_bar,
        shows_playback_bar=not state.is_asking,
        shows_comparison=state.run_count > 1 and not (lesson and lesson.hides_comparison),
        shows_side_panel_toggle=not (state.is_asking or state.is_presenting),
        lesson_panel_width=lesson_width,
        practice_panel_width=practice_width,
        points_table_width=table_width,
        side_panel_width=side_width,
        side_sections=sections,
        has_compact_controls=state.is_presenting or (lesson is not None and is_canvas_narrow),
        has_headline_only=state.is_presenting or (lesson is not None and is_canvas_short),
        conceals_narration=state.is_narration_concealed,
        has_full_width_banner=is_canvas_narrow,
        defers_notifications=state.is_presenting,
        enables_revealing_actions=not state.is_asking,
        enables_lesson_actions=lesson is not None,
        enables_presentation_actions=state.is_presenting,
    )


def _select_side_sections(state: UiState, side_panel_fits: bool) -> SideSection:
    if state.is_asking:
        return SideSection.NONE
    if state.is_presenting:
        return state.presented_sections
    if (lesson := state.lesson) is None or lesson.side_panel_request:
        return SideSection.ALL
    if lesson.side_panel_request is False:
        return SideSection.NONE
    if lesson.needs_inspector or state.is_explaining_point:  # otherwise its tables distract, or give an answer
        return SideSection.PARAMETERS | SideSection.INSPECTOR
    if lesson.needs_parameters or side_panel_fits:
        return SideSection.PARAMETERS | SideSection.PSEUDOCODE
    return SideSection.NONE


def _compute_magnification(state: UiState, screen_size: tuple[int, int]) -> float:
    if not state.is_presenting:
        return 1
    width, height = REFERENCE_SCREEN_SIZE
    if state.run_count > 1 and state.presented_sections:
        width += THIRD_COLUMN_WIDTH
    return max(round(min(screen_size[0] / width, screen_size[1] / height), 1), 1)
