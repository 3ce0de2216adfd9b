"""GIF, written a frame at a time. Pillow's own `save` would hold every frame until the end."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image
from scipy.spatial import KDTree

from visualizer.core.progress import Progress, scale_progress
from visualizer.export.animation import Animation, Pixels, split_channels
from visualizer.export.job import ExportJob, open_atomic_output

FRAME_RATE = 20
PALETTE_SAMPLE_FRAMES = 10
EXACT_COLOR_COUNT = 64
TRANSPARENT_INDEX = 255
"""The palette index of pixels that keep their value from the previous frame."""
DISPOSAL_KEEP = 1


class Palette:
    """A global palette, which prevents flicker. The `EXACT_COLOR_COUNT` most frequent colours are exact."""

    def __init__(self, colors: Pixels, counts: NDArray[np.float64]) -> None:
        exact_colors = split_channels(colors[np.argsort(-counts)[:EXACT_COLOR_COUNT]])
        blends = Image.fromarray(split_channels(colors)[None]).quantize(
            TRANSPARENT_INDEX - EXACT_COLOR_COUNT, Image.Quantize.MAXCOVERAGE
        )
        self.entries = np.vstack([exact_colors, np.reshape(blends.getpalette() or [], (-1, 3))])[:TRANSPARENT_INDEX]
        self._tree = KDTree(self.entries)
        self._index_by_color = np.full(1 << 24, TRANSPARENT_INDEX, dtype=np.uint8)  # filled lazily

    def to_indices(self, colors: Pixels) -> NDArray[np.uint8]:
        unmapped = np.unique(colors[self._index_by_color[colors] == TRANSPARENT_INDEX])
        self._index_by_color[unmapped] = self._tree.query(split_channels(unmapped))[1]
        return self._index_by_color[colors]


def write_gif(job: ExportJob, path: Path, progress: Progress) -> None:
    animation = Animation(job, FRAME_RATE, job.size)
    palette = _build_palette(animation, scale_progress(progress, 0, 0.05))
    screen = Image.new("P", job.size)
    screen.putpalette(palette.entries.astype(np.uint8).tobytes().ljust(3 * 256, b"\0"))
    previous_indices = np.full(job.size[::-1], TRANSPARENT_INDEX, dtype=np.uint8)
    previous_pixels = np.full(previous_indices.shape, 1 << 24, dtype=np.uint32)  # not a colour: every pixel changes
    with open_atomic_output(path) as file:
        file.writelines(GifImagePlugin.getheader(screen, info={"loop": 0})[0])
        for pixels, frame_count in animation.iter_frames(scale_progress(progress, 0.05, 1)):
            indices, changed = previous_indices.copy(), pixels != previous_pixels
            indices[changed] = palette.to_indices(pixels[changed])
            file.writelines(_encode_delta_frame(previous_indices, indices, 1000 * frame_count // FRAME_RATE))
            previous_indices, previous_pixels = indices, pixels
        file.write(b";")


def _build_palette(animation: Animation, progress: Progress) -> Palette:
    positions, histograms = np.unique(animation.positions), []
    for index in range(PALETTE_SAMPLE_FRAMES):
        progress(index / PALETTE_SAMPLE_FRAMES)
        position = positions[round(index * (len(positions) - 1) / (PALETTE_SAMPLE_FRAMES - 1))]
        histograms.append(np.unique(animation.render_pixels(float(position)), return_counts=True))
    colors, counts = map(np.concatenate, zip(*histograms, strict=True))
    distinct, inverse = np.unique(colors, return_inverse=True)
    return Palette(distinct, np.bincount(inverse, counts).astype(np.float64))


def _encode_delta_frame(before: NDArray[np.uint8], after: NDArray[np.uint8], milliseconds: int) -> list[bytes]:
    """Encode only the pixels that differ between `before` and `after`."""
    changed = before != after
    left, top, right, bottom = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
    box = np.s_[top:bottom, left:right]
    patch = Image.fromarray(np.where(changed[box], after[box], np.uint8(TRANSPARENT_INDEX)))
    return GifImagePlugin.getdata(
        patch, (left, top), duration=milliseconds, transparency=TRANSPARENT_INDEX, disposal=DISPOSAL_KEEP
    )
