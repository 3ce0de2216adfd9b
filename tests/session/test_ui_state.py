from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from visualizer.session.ui_state import LessonState, SideSection, UiState, WindowMetrics, resolve_layout

FLAGS = st.booleans()
UI_STATES = st.builds(
    UiState,
    lesson=st.none() | st.builds(LessonState, FLAGS, FLAGS, FLAGS, FLAGS, st.none() | FLAGS),
    is_practicing=FLAGS,
    is_asking=FLAGS,
    is_presenting=FLAGS,
    presented_sections=st.sampled_from([SideSection(value) for value in range(4)]),
    is_table_requested=FLAGS,
    is_narration_concealed=FLAGS,
    run_count=st.integers(1, 2),
    is_explaining_point=FLAGS,
).filter(lambda state: not (state.lesson and state.is_practicing))
SIZES = st.tuples(st.integers(1000, 3840), st.integers(600, 2160))
METRICS = st.builds(WindowMetrics, SIZES, SIZES, st.sampled_from([1, 1.15, 1.3]))
SMALL, LARGE = WindowMetrics((1024, 640), (1920, 1080)), WindowMetrics((1440, 860), (1920, 1080))
PARAMETERS, PSEUDOCODE, INSPECTOR = SideSection.PARAMETERS, SideSection.PSEUDOCODE, SideSection.INSPECTOR


@given(UI_STATES, METRICS)
def test_question_hides_everything_that_reveals_its_answer(state, metrics):
    state = replace(state, is_asking=True)
    layout = resolve_layout(state, metrics)
    assert (layout.side_panel_width, layout.shows_playback_bar, layout.enables_revealing_actions) == (0, False, False)
    assert state.lock_reason


@given(UI_STATES, METRICS)
def test_presentation_settings_have_no_effect_unless_presenting(state, metrics):
    state = replace(state, is_presenting=False)
    expected = resolve_layout(replace(state, presented_sections=SideSection.NONE), replace(metrics, screen_size=(1, 1)))
    assert resolve_layout(state, metrics) == expected


@pytest.mark.parametrize(
    ("metrics", "expected"), [(LARGE, 360), (SMALL, 310), (replace(LARGE, text_scale=1.3), round(1.3 * 310))]
)
def test_side_panel_width_follows_the_window_and_the_text_size(metrics, expected):
    assert resolve_layout(UiState(), metrics).side_panel_width == expected


@pytest.mark.parametrize(
    ("lesson", "metrics", "expected"),
    [
        (LessonState(), LARGE, PARAMETERS | PSEUDOCODE),
        (LessonState(), SMALL, SideSection.NONE),
        (LessonState(needs_parameters=True), SMALL, PARAMETERS | PSEUDOCODE),
        (LessonState(needs_inspector=True), SMALL, PARAMETERS | INSPECTOR),
        (LessonState(side_panel_request=True), SMALL, SideSection.ALL),
        (LessonState(needs_inspector=True, side_panel_request=False), LARGE, SideSection.NONE),
    ],
)
def test_lesson_shows_the_sections_that_are_requested_or_fit(lesson, metrics, expected):
    assert resolve_layout(UiState(lesson), metrics).side_sections == expected


def test_side_panel_beside_two_canvases_reduces_the_magnification():
    state, metrics = UiState(is_presenting=True, run_count=2), WindowMetrics((1280, 1024), (1280, 1024))
    assert resolve_layout(state, metrics).magnification == 1.7
    assert resolve_layout(replace(state, presented_sections=PARAMETERS), metrics).magnification == 1.4
