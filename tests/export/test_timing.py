import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import visualizer
from visualizer.export.options import ExportOptions
from visualizer.export.timing import compute_frame_positions, get_event_steps, select_slide_steps

NO_EVENTS = np.empty(0, dtype=int)


@given(
    first=st.integers(0, 50),
    count=st.integers(1, 5000),
    length=st.none() | st.integers(1, 60),
    events=st.sets(st.integers(0, 5050)),
)
def test_frame_positions_are_monotonic_and_cover_the_steps(first, count, length, events):
    steps, marked = range(first, first + count + 1), np.array(sorted(events), dtype=int)
    positions = compute_frame_positions(steps, marked, ExportOptions(length=length), 20)
    assert (positions[0], positions[-1]) == (steps[0], steps[-1])
    assert (np.diff(positions) >= 0).all()
    assert len(positions) == 20 * length if length else len(positions) <= 400


def test_long_run_is_slow_at_first_and_at_events():
    frames = np.bincount(np.ceil(compute_frame_positions(range(501), np.array([300]), ExportOptions(), 20)).astype(int))
    assert frames.sum() == 400
    assert min(frames[1], frames[300]) >= 20
    assert frames[50:290].max() == 1


def test_speed_gives_every_step_the_same_time():
    positions = compute_frame_positions(range(101), np.array([30]), ExportOptions(speed=3), 20)
    assert np.ptp(np.bincount(np.ceil(positions).astype(int))[1:-1]) <= 2
    assert len(positions) == 20 * (50 + 3)


def test_slides_are_sampled_above_sixty_steps():
    assert select_slide_steps(60, NO_EVENTS) == list(range(61))
    assert select_slide_steps(61, np.array([3, 40])) == [*range(11), 40, 61]
    assert len(set(select_slide_steps(9000, np.arange(9001)))) == 61


def test_side_by_side_slides_show_the_shorter_runs_first_steps_too():
    timeline = visualizer.trace(algorithm="compare")
    pages = select_slide_steps(timeline.last_step, get_event_steps(timeline))
    assert {timeline.get_trace_positions(page)[1] for page in pages} >= set(range(11))
