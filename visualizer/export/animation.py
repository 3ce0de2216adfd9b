"""The frames of an animation, rendered one at a time."""

import itertools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from visualizer.core.progress import Progress
from visualizer.export.job import ExportJob
from visualizer.export.slide import SlideRenderer
from visualizer.export.timing import compute_frame_positions

Pixels = NDArray[np.uint32]
"""Rows of 0xRRGGBB."""


class Animation:
    def __init__(self, job: ExportJob, frame_rate: int, size: tuple[int, int]) -> None:
        events = job.timeline.longest_trace.events.steps
        self.positions = compute_frame_positions(job.steps, events, job.options, frame_rate)
        self._slide, self._size = SlideRenderer(job), size

    def render_pixels(self, position: float) -> Pixels:
        image = self._slide.render_image(position, self._size)
        pixels: Pixels = np.frombuffer(image.constBits(), np.uint32) & np.uint32(0xFFFFFF)
        return pixels.reshape(image.height(), image.width())

    def iter_frames(self, progress: Progress) -> Iterator[tuple[Pixels, int]]:
        """Yield each distinct image and its number of frames."""
        completed_count = 0
        for position, repeats in itertools.groupby(self.positions.tolist()):
            progress(completed_count / len(self.positions))
            frame_count = len(list(repeats))
            completed_count += frame_count
            yield self.render_pixels(position), frame_count
        progress(1)


def split_channels(colors: Pixels) -> NDArray[np.uint8]:
    """Return red, green and blue along a new last axis."""
    return np.stack([(colors >> shift).astype(np.uint8) for shift in (16, 8, 0)], axis=-1)
