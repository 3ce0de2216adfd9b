"""MP4 with H.264, which slide programs and browsers play."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import av
from av.container import OutputContainer

from visualizer.core.progress import Progress
from visualizer.export.animation import Animation, split_channels
from visualizer.export.job import ExportJob, open_atomic_output

FRAME_RATE = 30
BT_709 = 1
"""Players guess the colour space from the size, unless the stream declares it."""


def write_mp4(job: ExportJob, path: Path, progress: Progress) -> None:
    width, height = (side - side % 2 for side in job.size)  # yuv420p needs even dimensions
    animation = Animation(job, FRAME_RATE, (width, height))
    with open_atomic_output(path) as file, _open_container(file) as container:
        stream = container.add_stream("libx264", FRAME_RATE, {"crf": "18", "preset": "veryfast"})
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
        codec.colorspace = codec.color_primaries = codec.color_trc = BT_709
        frame_index = 0
        for pixels, frame_count in animation.iter_frames(progress):
            frame = av.VideoFrame.from_ndarray(split_channels(pixels), "rgb24")
            frame = frame.reformat(format="yuv420p", dst_colorspace="ITU709")
            for _ in range(frame_count):
                frame.pts, frame_index = frame_index, frame_index + 1
                container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


@contextmanager
def _open_container(file: IO[bytes]) -> Iterator[OutputContainer]:
    container = av.open(file, "w", format="mp4")
    try:
        yield container
    except BaseException:
        with suppress(av.FFmpegError, OSError):  # after a failed write closing fails too, and hides the cause
            container.close()
        raise
    container.close()
