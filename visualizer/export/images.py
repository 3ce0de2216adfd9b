"""One step as a PNG or an SVG file."""

import re
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from visualizer.core.progress import Progress
from visualizer.export.job import ExportJob, open_atomic_output
from visualizer.export.qt_support import OutputBuffer
from visualizer.export.slide import SlideRenderer
from visualizer.render.theme import FONT_FAMILY

POINTS_PER_INCH = 72
INVALID_XML_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
FONT_FAMILY_PATTERN = re.compile(f'(<[^<>]* font-family="{FONT_FAMILY})')


def write_png(job: ExportJob, path: Path, progress: Progress) -> None:
    save_png(render_image(job), path, progress)


def render_image(job: ExportJob) -> Image.Image:
    image = SlideRenderer(job).render_image(job.steps[0]).convertToFormat(QImage.Format.Format_RGBX8888)
    return Image.frombytes("RGB", job.size, bytes(image.constBits()), "raw", "RGBX")


def save_png(image: Image.Image, path: Path, progress: Progress) -> None:
    """Encode `image`, which is slower than rendering it. This uses no Qt object, so it is safe on any thread."""
    with open_atomic_output(path) as file:
        image.save(file, "png")
        progress(1)


def write_svg(job: ExportJob, path: Path, progress: Progress) -> None:
    slide, buffer, page = SlideRenderer(job), OutputBuffer(), QRectF(0, 0, *job.size)
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version cannot clip
    generator.setOutputDevice(buffer)
    generator.setResolution(POINTS_PER_INCH)  # so that a font's size is the same in pixels and in points
    generator.setSize(QSize(*job.size))
    generator.setViewBox(page)
    generator.setTitle(job.timeline.points.title)
    generator.setDescription(job.timeline.longest_trace.get_narration(job.steps[0], job.document.view).headline)
    with QPainter(generator) as painter:
        slide.paint(painter, page, job.steps[0], vector=True)
    text = INVALID_XML_CHARACTERS.sub("\ufffd", buffer.take_bytes().decode())
    text = re.sub(r'<svg width="[^"]*" height="[^"]*"', '<svg width="{}" height="{}"'.format(*job.size), text)
    text = FONT_FAMILY_PATTERN.sub(r"\1, Helvetica, Arial, sans-serif", text)  # fallback fonts
    progress(1)
    with open_atomic_output(path) as file:
        file.write(text.encode())
