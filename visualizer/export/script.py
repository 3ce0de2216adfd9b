"""A short Python script that repeats the run with NumPy and scikit-learn."""

import filecmp
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from visualizer.core.errors import InputError
from visualizer.core.messages import Message, gettext
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress
from visualizer.document.document import SIDE_NAMES
from visualizer.export.job import ExportJob, check_finished, write_chunks
from visualizer.export.table import iter_csv_chunks, write_csv
from visualizer.model.script import Script, format_array

MAX_INLINE_VALUES = 300

HEADER_TEMPLATE = '''\
"""{titles}, as in Cluster Steps. Rows and clusters count from 0 here, and noise is -1."""

{imports}

try:
    import matplotlib.pyplot as plt
except ImportError:  # the plot is optional
    plt = None

title = {title!r}
{variable} = {values}
'''
MDS_CODE = """
# Classical MDS gives coordinates for the plot only.
gram = -0.5 * (distance_matrix / (distance_matrix.max() or 1)) ** 2
gram -= gram.mean(axis=0)
eigenvalues, eigenvectors = np.linalg.eigh(gram - gram.mean(axis=1, keepdims=True))
points = (eigenvectors * np.sqrt(eigenvalues.clip(0)))[:, [-1, len(gram) - 2]] * distance_matrix.max()
"""
LOAD_TEMPLATE = """np.loadtxt(
    Path(__file__).with_name({name!r}),
    delimiter=",", skiprows=1, ndmin=2, encoding="utf-8-sig",
)"""


def write_script(job: ExportJob, path: Path, progress: Progress) -> list[str]:
    points = job.timeline.points
    if _should_inline_points(points):
        write_chunks(path, map(str.encode, iter_script_chunks(job, progress)), job.options.force)
        return []
    sections = _collect_sections(job)  # may raise, so it precedes any write
    csv_path, is_new = _write_points(points, path, progress)
    try:
        write_chunks(path, [_format_script(points, sections, csv_path.name).encode()], job.options.force)
    except BaseException:
        if is_new:
            csv_path.unlink()
        raise
    return [gettext("The script reads its points from “{name}”, which is beside it.", name=csv_path.name)]


def _should_inline_points(points: PointSet) -> bool:
    return points.table_values.size <= MAX_INLINE_VALUES


def iter_script_chunks(job: ExportJob, progress: Progress) -> Iterator[str]:
    check_finished(job.timeline)
    points = job.timeline.points
    yield _format_script(points, _collect_sections(job), None if _should_inline_points(points) else "points.csv")


def _collect_sections(job: ExportJob) -> list[tuple[str, Script]]:
    """Return the title and the script of each run. A script is never translated, so the titles are English."""
    timeline, sections = job.timeline, []
    for side, run, trace in zip(SIDE_NAMES, timeline.runs, timeline.traces, strict=False):
        title = run.algorithm.title
        if run.algorithm.build_script is None:
            raise InputError(
                Message("{title} cannot be exported as a script. Export its results as a CSV file.", title=title)
            )
        title = title.template if isinstance(title, Message) else title
        sections.append(
            (f"{title} ({side})" if timeline.repeats_algorithm else title, run.algorithm.build_script(trace))
        )
    return sections


def _format_script(points: PointSet, sections: list[tuple[str, Script]], csv_name: str | None) -> str:
    imports = ["import numpy as np", *sorted({line for _, script in sections for line in script.imports})]
    source = format_array(points.table_values) if csv_name is None else LOAD_TEMPLATE.format(name=csv_name)
    if csv_name is not None:
        imports.insert(0, "from pathlib import Path\n")
    header = HEADER_TEMPLATE.format(
        titles=" and ".join(title for title, _ in sections),
        imports="\n".join(imports),
        title=points.title,
        variable="points" if points.distance_matrix is None else "distance_matrix",
        values=source,
    )
    header += "" if points.distance_matrix is None else MDS_CODE
    bodies = ("\n".join(_format_section(title, script)) + "\n" for title, script in sections)
    return "\n".join([header, *bodies, "if plt:\n    plt.show()\n"])


def _format_section(run_title: str, script: Script) -> Iterator[str]:
    def format_coordinates(name: str) -> str:
        is_one_dimensional = len(script.axis_titles) == 1
        return f"{name}[:, 0], " + (f"np.zeros(len({name}))" if is_one_dimensional else f"{name}[:, 1]")

    yield script.code
    yield f"print({run_title!r})"
    for key, expression in script.outputs.items():
        yield f'print("{key}:", {expression}.tolist())'
    yield "\nif plt:\n    plt.figure().gca().set_aspect(1, adjustable='datalim')"
    colors = f", c={script.labels_array}" if script.labels_array else ""
    yield f"    plt.scatter({format_coordinates(script.plotted_array)}{colors})"
    if script.centers_array:
        yield f'    plt.scatter({format_coordinates(script.centers_array)}, c="red", marker="X", s=150)'
    yield f"    plt.title({run_title + ': '!r} + title, parse_math=False)"
    for axis, title in zip("xy", script.axis_titles, strict=False):
        yield f"    plt.{axis}label({title!r}, parse_math=False)"


def _write_points(points: PointSet, script_path: Path, progress: Progress) -> tuple[Path, bool]:
    """Write `points` to an unused path, unless an identical file exists. Return the path and whether it is new."""
    suffixes = (f"-{number}" if number > 1 else "" for number in itertools.count(1))
    paths = (script_path.with_name(f"{script_path.stem}-points{suffix}.csv") for suffix in suffixes)
    existing_paths = []
    while (new_path := next(paths)).exists() or new_path.is_symlink():
        existing_paths.append(new_path)
    titles = (" ".join(title.split()) for title in points.table_titles)  # the script skips one line
    write_csv(new_path, iter_csv_chunks(list(zip(titles, points.table_values.T, strict=True)), progress))
    for other in existing_paths:
        if other.is_file() and os.access(other, os.R_OK) and filecmp.cmp(other, new_path, shallow=False):
            new_path.unlink()
            return other, False
    return new_path, True
