"""The result of `visualizer.trace`. All painting is done in a subprocess, so the caller's process never loads Qt."""

import html
import os
import tempfile
import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from visualizer.core.errors import InputError, InputWarning
from visualizer.core.messages import Message, gettext, join_sentences
from visualizer.core.progress import ignore_progress
from visualizer.document.document import END_POSITION
from visualizer.document.loading import STEP, LoadResult, TableSource
from visualizer.document.timeline import Timeline
from visualizer.model.parameters import BooleanParameter
lazy from visualizer.export.formats import (
    ExportFormat,
    FormatKind,
    check_page_point_count,
    list_suffixes,
    resolve_format,
)
lazy from visualizer.export.job import check_finished
lazy from visualizer.export.options import EXPORT_OPTIONS, ExportOptions
lazy from visualizer.export.overwrite import check_signature, check_source_not_overwritten
lazy from visualizer.export.subprocess_export import export_in_subprocess
lazy from visualizer.export.writers import export_document

FRAME_HEIGHT_PIXELS = 720
FLAG_NAMES = ("worksheet", "force")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TraceResult(Timeline):
    """A computed run, with `summary()`, `explain(step)` and `export(path)`. A notebook shows it as a web page."""

    load_result: LoadResult
    source_path: Path | None
    """The absolute path of the table that was read, which no export may replace."""
    requested_step: object
    """The `step` given to `trace`. It is the default step of a picture."""

    @classmethod
    def from_load_result(cls, load_result: LoadResult, requested_step: object) -> Self:
        timeline, source = Timeline.from_document(load_result.document), load_result.source
        location = source.location if isinstance(source, TableSource) else None
        return cls(
            timeline.runs,
            timeline.traces,
            load_result=load_result,
            source_path=location.absolute() if isinstance(location, Path) else None,
            requested_step=requested_step,
        )

    def export(self, path: str | os.PathLike[str], **options: Any) -> None:
        """Write the format that the suffix of `path` names, as `--export` does. It needs no display.

        `options` are the command line's, with underscores: `steps="3-7"`, `size=(1280, 720)`, `no_captions=True`,
        `practice=True`, `vary={"eps": [0.1, 0.2]}`, `worksheet=True`, `force=True`.
        Bad input raises `InputError`, and nothing is written. Omitted steps give an `InputWarning`.
        """
        for note in self._write_file(Path(path).expanduser(), options):
            warnings.warn(str(note), InputWarning, stacklevel=2)

    def __repr__(self) -> str:
        algorithms = " and ".join(run.algorithm.name for run in self.runs)
        return f"<{type(self).__name__}: {algorithms}, point_count={len(self.points)}, last_step={self.last_step}>"

    def _repr_html_(self) -> str:
        """IPython's display hook. A terminal does not call it."""
        return self._notebook_html

    @cached_property
    def _notebook_html(self) -> str:
        try:
            with tempfile.TemporaryDirectory() as directory:
                self._write_file(path := Path(directory, "page.html"), {})
                page = path.read_text(encoding="utf-8")
        except InputError as error:
            reason = join_sentences(gettext("The steps cannot be shown here."), error.diagnostic.message)
            return f"<p><code>{html.escape(repr(self))}</code> {html.escape(reason)}</p>"
        # Without allow-same-origin the page has an opaque origin, so it cannot reach the notebook or another page.
        return (
            f'<iframe sandbox="allow-scripts" title="{html.escape(" · ".join(self.run_titles))}" '
            f'style="display:block;width:100%;height:{FRAME_HEIGHT_PIXELS}px;border:0" '
            f'srcdoc="{html.escape(page)}">{html.escape(repr(self))}</iframe>'
        )

    def _write_file(self, path: Path, keywords: dict[str, Any]) -> list[str]:
        given = {name: value for name, value in keywords.items() if value is not None}
        flags = {
            name: BooleanParameter(name=name, label=name, help="").parse_value(given.pop(name, None))
            for name in FLAG_NAMES
        }
        format, document = resolve_format(path, flags["worksheet"]), self.load_result.document
        step, steps = given.pop("step", None), given.pop("steps", None)
        if step is not None:
            document = replace(document, position=END_POSITION if step == "end" else STEP.parse_value(step))
        elif format.kind is FormatKind.IMAGE:
            step = self.requested_step
        if (steps is not None and format.kind is FormatKind.DATA) or (
            (step, steps) != (None, None) and format.kind is FormatKind.WORKSHEET
        ):
            raise InputError(Message("“{name}” holds the whole run. Leave out step and steps.", name=path.name))
        step_range = next((str(value) for value in (steps, step) if value is not None), None)
        options = ExportOptions(steps=step_range, **flags, **_parse_format_options(format, given))
        self.parse_step_range(step_range)
        if self.source_path:
            check_source_not_overwritten(path, self.source_path)
        if not options.force:
            check_signature(path)
        if format.kind is FormatKind.DATA:
            return export_document(document, self, path, options)
        check_finished(self)
        if format.kind is FormatKind.PAGE:
            check_page_point_count(self.points)  # before the subprocess repeats a long run
        return export_in_subprocess(document, path, options, ignore_progress)


def _parse_format_options(format: ExportFormat, given: dict[str, Any]) -> dict[str, Any]:
    """Return the validated values. Raise `InputError` for a keyword that is unknown or has no effect on `format`."""
    options, values = {option.name: option for option in EXPORT_OPTIONS}, {}
    for name, value in given.items():
        if (option := options.get(name)) is None:
            names = ["step", "steps", *options, *FLAG_NAMES]
            raise InputError(Message("export has no option “{name}”. It takes {names}.", name=name[:40], names=names))
        if value is False and isinstance(option, BooleanParameter):
            continue
        if option not in format.options:
            if format.kind is FormatKind.WORKSHEET:
                raise InputError(Message("{flag} has no effect on a worksheet. Leave it out.", flag=name))
            raise InputError(Message("{name} is only for {types} files.", name=name, types=list_suffixes(option)))
        values[name] = option.parse_value(value)
    return values
