"""Build a static site with the bundled lessons and a demo of each algorithm.

    .venv/bin/python scripts/build_site.py OUTPUT_DIRECTORY

OUTPUT_DIRECTORY must be new or empty. Every link is relative, so the site works at any address and from disk.
"""

import argparse
import shutil
from collections.abc import Sequence
from html import escape
from itertools import groupby
from pathlib import Path
from string import Template

from visualizer.document.modes import COMPARE_MODE, Mode, get_modes
from visualizer.document.timeline import Timeline
from visualizer.export.options import ExportOptions
from visualizer.export.web.page import format_theme_variables, write_lesson_page
from visualizer.export.writers import export_document
from visualizer.teaching.lessons.catalog import LessonEntry, list_bundled_lessons
from visualizer.teaching.lessons.reader import read_lesson

SCRIPT_DIRECTORY = Path(__file__).parent
THUMBNAIL_SIZE = (640, 400)
THEME_NAMES = ("light", "dark")


def build_site(output_directory: Path, modes: Sequence[Mode], lessons: Sequence[LessonEntry]) -> None:
    for name in ("demos", "lessons"):
        (output_directory / name).mkdir(parents=True)
    demo_cards = [export_demo(output_directory, mode) for mode in modes]
    topics = [*dict.fromkeys(entry.outline.topic for entry in lessons)]
    lesson_sections = []
    for topic, entries in groupby(
        sorted(lessons, key=lambda entry: topics.index(entry.outline.topic)), lambda entry: entry.outline.topic
    ):
        cards = "\n".join(export_lesson(output_directory, entry) for entry in entries)
        lesson_sections.append(f'<h3>{escape(topic)}</h3>\n<ul class="cards">\n{cards}\n</ul>')
    shutil.copy(SCRIPT_DIRECTORY.parent / "assets" / "icon.svg", output_directory)
    index = Template((SCRIPT_DIRECTORY / "site_index.html").read_text(encoding="utf-8")).substitute(
        theme_variables=format_theme_variables(), demos="\n".join(demo_cards), lessons="\n".join(lesson_sections)
    )
    (output_directory / "index.html").write_text(index, encoding="utf-8")


def export_demo(output_directory: Path, mode: Mode) -> str:
    """Export the page, the practice page and the thumbnails of `mode` on its default dataset. Return its card."""
    print(f"Demo: {mode.name}", flush=True)
    document, stem = mode.create_document(), f"demos/{mode.name}"
    timeline = Timeline.from_document(document)
    options_by_name = {f"{stem}.html": ExportOptions()}
    for theme in THEME_NAMES:
        options_by_name[f"{stem}-{theme}.png"] = ExportOptions(size=THUMBNAIL_SIZE, no_captions=True, theme=theme)
    title, practice_link = escape(str(mode.title)), ""
    if mode.name == COMPARE_MODE:
        description = " and ".join(timeline.run_titles) + " on the same points."
    else:
        description = str(mode.algorithms[0].description)
        if mode.algorithms[0].questions:
            options_by_name[f"{stem}-practice.html"] = ExportOptions(practice=True)
            practice_link = (
                f'<a class="practice" href="{stem}-practice.html" aria-label="Practice: {title}">Practice</a>'
            )
    for name, options in options_by_name.items():
        export_document(document, timeline, output_directory / name, options)
    return (
        f'<li><picture><source srcset="{stem}-dark.png" media="(prefers-color-scheme: dark)">'
        f'<img src="{stem}-light.png" alt="" width="{THUMBNAIL_SIZE[0]}" height="{THUMBNAIL_SIZE[1]}"></picture>'
        f'<a class="title" href="{stem}.html">{title}</a><p>{escape(description)}</p>{practice_link}</li>'
    )


def export_lesson(output_directory: Path, entry: LessonEntry) -> str:
    """Export the page of `entry`, and return its card."""
    print(f"Lesson: {entry.name}", flush=True)
    name = f"lessons/{entry.name}.html"
    write_lesson_page(read_lesson(entry.path), output_directory / name)
    return (
        f'<li><a class="title" href="{name}">{entry.number}. {escape(entry.outline.title)}</a>'
        f"<p>{escape(entry.outline.about)}</p></li>"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("output_directory", type=Path, metavar="OUTPUT_DIRECTORY")
    output_directory = parser.parse_args().output_directory
    if output_directory.exists() and (not output_directory.is_dir() or any(output_directory.iterdir())):
        parser.error(f"OUTPUT_DIRECTORY must be a new or empty directory, and {output_directory} is not.")
    build_site(output_directory, list(get_modes().values()), list_bundled_lessons())
    print(f"Wrote {output_directory / 'index.html'}.")


if __name__ == "__main__":
    main()
