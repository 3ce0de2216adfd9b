"""`--export`: the validation of its options, which precedes any long computation, and the export itself."""

import signal
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from visualizer.cli import terminal
from visualizer.cli.arguments import format_flag
from visualizer.core.errors import InputError
from visualizer.core.messages import Message, gettext
from visualizer.core.progress import Progress
from visualizer.document.document import Document
from visualizer.document.storage import DOCUMENT_SUFFIX, encode_document
from visualizer.document.timeline import Timeline
from visualizer.export.formats import FormatKind, list_suffixes, resolve_format
from visualizer.export.options import EXPORT_OPTIONS, PRACTICE, ExportOptions
from visualizer.export.overwrite import check_signature, check_source_not_overwritten, check_unchanged
from visualizer.export.writers import export_document
lazy from visualizer.export.web.page import write_lesson_page
lazy from visualizer.teaching.lessons.lesson import Lesson


def parse_export_options(arguments: Namespace) -> ExportOptions:
    """Raise `InputError` for a file that cannot be exported, and for an option that has no effect on it."""
    given = {option.name: option for option in EXPORT_OPTIONS if getattr(arguments, option.name) is not None}
    if not (arguments.practice and arguments.export):  # without --export, --practice is for the window
        del given[PRACTICE.name]
    steps = arguments.steps or arguments.step
    if arguments.worksheet:
        _check_worksheet_options(arguments, list(given))
    path = None if arguments.export is None else Path(arguments.export).expanduser()
    format = None if path is None else resolve_format(path, arguments.worksheet)
    for option in given.values():
        if format is None or option not in format.options:
            flag, types = format_flag(option.name), list_suffixes(option)
            raise InputError(Message("{flag} goes with --export, and only for {types} files.", flag=flag, types=types))
    if path is None or format is None:
        if arguments.force:
            raise InputError(Message("--force goes with --export FILE."))
        return ExportOptions()
    if arguments.present:
        raise InputError(Message("--present opens a window, and --export does not. Give one of them."))
    if format.kind is FormatKind.DATA and arguments.steps and not arguments.explain:
        raise InputError(Message("A {suffix} file holds the whole run. Leave out --steps.", suffix=format.suffix))
    _check_source(path, arguments.file)
    values = {name: option.parse_value(getattr(arguments, name)) for name, option in given.items()}
    options = ExportOptions(steps=steps, worksheet=arguments.worksheet, force=arguments.force, **values)
    if not options.force:
        check_signature(path)
    return options


def is_page_name(output_name: str | None) -> bool:
    return output_name is not None and Path(output_name).suffix.lower() == ".html"


def check_document_unchanged(document: Document, output_name: str, options: ExportOptions) -> None:
    """Raise `InputError` if an existing `.steps` file would change. Its content does not depend on the run."""
    path = Path(output_name).expanduser()
    if path.suffix.lower() == DOCUMENT_SUFFIX and not options.force and path.exists():
        check_unchanged(path, encode_document(document))


def _check_worksheet_options(arguments: Namespace, option_names: list[str]) -> None:
    if arguments.export is None:
        raise InputError(Message("--worksheet goes with --export. Add --export sheet.pdf."))
    if option_names:
        raise InputError(
            Message("{flag} has no effect on a worksheet. Leave it out.", flag=format_flag(option_names[0]))
        )
    if (arguments.steps or arguments.step) and not arguments.explain:
        raise InputError(Message("A worksheet holds the whole run. Leave out --step and --steps."))


def _check_source(path: Path, source: str | None) -> None:
    if source is None or Path(source).suffix.lower() == path.suffix.lower() == DOCUMENT_SUFFIX:
        return
    with suppress(OSError):  # standard input may have no file descriptor
        check_source_not_overwritten(path, sys.stdin.fileno() if source == "-" else Path(source))


def run_export(document: Document, timeline: Timeline, output_name: str, options: ExportOptions) -> None:
    _run_writer(lambda path, progress: export_document(document, timeline, path, options, progress), output_name)


def run_lesson_export(lesson: Lesson, output_name: str) -> None:
    _run_writer(partial(write_lesson_page, lesson), output_name)


def _run_writer(write: Callable[[Path, Progress], list[str] | None], output_name: str) -> None:
    # SIGTERM raises KeyboardInterrupt, so that temporary files are removed.
    previous_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with terminal.show_progress_bar(gettext("Exporting")) as progress:
            messages = write(Path(output_name).expanduser(), progress) or []
    finally:
        signal.signal(signal.SIGTERM, previous_handler)
    terminal.print_diagnostics(*messages, gettext("Wrote {name}.", name=output_name))
