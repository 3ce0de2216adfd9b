"""The `cluster-steps` command. Its imports are lazy so that they run with garbage collection paused."""

import errno
import gc
import io
import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
lazy from importlib.metadata import version

from visualizer.core.errors import DisplayError, InputError
from visualizer.core.messages import Message, gettext
lazy from visualizer.cli import export_command, terminal
lazy from visualizer.cli.arguments import PROGRAM_NAME, build_request, parse_arguments
lazy from visualizer.document.loading import LoadRequest, LoadResult
lazy from visualizer.document.timeline import Timeline
lazy from visualizer.export.formats import check_page_point_count
lazy from visualizer.export.job import check_finished
lazy from visualizer.export.options import ExportOptions
lazy from visualizer.export.variation import parse_values
lazy from visualizer.gui.launch import launch_window
lazy from visualizer.teaching.lessons.catalog import load_requested_lesson
lazy from visualizer.teaching.lessons.lesson import Lesson
lazy from visualizer.teaching.worksheets import check_worksheet_supported

EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130
BROKEN_PIPE_ERRNOS = (errno.EPIPE, errno.EINVAL)
"""The reader, such as `head`, closed the pipe. Windows reports EINVAL."""


@contextmanager
def _pause_garbage_collection() -> Iterator[None]:
    """Imports create many objects and no garbage, so collecting would only slow startup.

    Collection resumes in `_write_outputs`, or on the window's timer. On exit the caller's setting is restored.
    """
    restore = gc.enable if gc.isenabled() else gc.disable
    gc.disable()
    try:
        yield
    finally:
        restore()


@_pause_garbage_collection()
def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # Windows' code pages have no ≤ or √
    try:
        _run_command(parse_arguments(arguments))
        print(end="", flush=True)  # raise a write error here, not at interpreter shutdown
    except (InputError, DisplayError) as error:
        terminal.print_diagnostics(error)
        return EXIT_BAD_INPUT
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except OSError as error:
        if error.errno not in (*BROKEN_PIPE_ERRNOS, errno.ENOSPC):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.ENOSPC:
            terminal.print_diagnostics(gettext("The output is incomplete, because the disk is full."))
            return EXIT_BAD_INPUT
    return 0


def _run_command(options: Namespace) -> None:
    if options.version:
        terminal.print_text(f"{PROGRAM_NAME} {version(PROGRAM_NAME)}")
        return
    if options.list:
        terminal.print_catalogs()
        return
    if options.steps and not (options.explain or options.export):
        raise InputError(Message("--steps goes with --explain or --export. To open at one step, give --step."))
    if options.json and options.explain:
        raise InputError(Message("--json and --explain both print to standard output. Give one of them."))
    has_output = options.json or options.explain or options.export
    if options.practice and has_output and not export_command.is_page_name(options.export):
        message = Message(
            "--practice needs the window, or --export page.html. "
            "For questions on paper, use --worksheet --export sheet.pdf."
        )
        raise InputError(message)
    export_options = export_command.parse_export_options(options)
    with terminal.show_progress_bar(gettext("Reading")) as progress:
        request = build_request(options)
        lesson = load_requested_lesson(request, options.lesson, options.practice, progress)
        load_result = (LoadRequest() if lesson else request).load_document(progress)
    terminal.print_diagnostics(*load_result.diagnostics)
    if lesson and has_output:
        _write_lesson_outputs(lesson, options)
    elif has_output:
        _write_outputs(load_result, options, export_options)
    else:
        launch_window(load_result, options.present, options.practice, lesson)


def _write_lesson_outputs(lesson: Lesson, options: Namespace) -> None:
    gc.enable()
    has_other_format = options.export and not export_command.is_page_name(options.export)
    if options.json or options.steps or options.vary or has_other_format:
        message = Message(
            "A lesson has many runs, so it takes no --json, --steps or --vary, and it exports only as a web page. "
            "Print it with --explain, or give --export lesson.html."
        )
        raise InputError(message)
    if options.export:
        export_command.run_lesson_export(lesson, options.export)
    if options.explain:
        terminal.print_lesson(lesson)


def _write_outputs(load_result: LoadResult, options: Namespace, export_options: ExportOptions) -> None:
    gc.enable()
    document = load_result.document
    if export_options.worksheet:
        check_worksheet_supported(document)  # before a long run
    if export_command.is_page_name(options.export):
        check_page_point_count(document.points)
    if export_options.vary:
        parse_values(document, export_options.vary)
    if options.export:
        export_command.check_document_unchanged(document, options.export, export_options)
    with terminal.show_progress_bar(gettext("Computing")) as progress:
        timeline = Timeline.from_document(document, progress)
    terminal.print_diagnostics(*timeline.diagnostics)
    steps = timeline.parse_step_range(options.steps or options.step)
    if options.json or options.explain:
        check_finished(timeline)
    if options.export:  # first, so that an error leaves standard output empty
        export_command.run_export(document, timeline, options.export, export_options)
    if options.json:
        terminal.print_json(timeline)
    if options.explain:
        terminal.print_explanation(timeline, steps, document.view)
