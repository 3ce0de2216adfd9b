"""The grammar of the command line. The options for parameters are generated from their declarations."""

import sys
from argparse import SUPPRESS, ArgumentError, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import NoReturn

from visualizer.algorithms.registry import ALGORITHMS
from visualizer.core.errors import InputError
from visualizer.core.input_kind import INPUT_CHOICES
from visualizer.core.messages import Message, Text, gettext
from visualizer.data.generators import DEFAULT_POINT_COUNT
from visualizer.data.tables import InputSource
from visualizer.document.document import SIDE_NAMES
from visualizer.document.exercises import EXERCISE
from visualizer.document.loading import HEADER, STEP, LoadRequest
from visualizer.document.modes import COMPARE_MODE, get_default_mode, get_modes
from visualizer.export.formats import FORMATS, list_suffixes
from visualizer.export.options import EXPORT_OPTIONS
from visualizer.model.algorithm import Algorithm
from visualizer.model.parameters import BooleanParameter, ChoiceParameter, Parameter

PROGRAM_NAME = "cluster-steps"
PARAMETER_PREFIX = "parameter:"
"""Keeps the parameters apart from the built-in options in the `Namespace`."""


class RaisingArgumentParser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(Message("{reason}. See cluster-steps --help.", reason=message[:1].upper() + message[1:]))


def parse_arguments(arguments: Sequence[str] | None) -> Namespace:
    """Parse `arguments`, or `sys.argv`. The positionals become the attributes `algorithm` and `file`."""
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = _create_parser()
    _add_algorithm_options(parser, [part for argument in arguments for part in argument.split("=", 1)])
    options = parser.parse_intermixed_args(arguments)
    positionals, modes = options.positionals, get_modes()
    options.algorithm = positionals.pop(0).lower() if positionals and positionals[0].lower() in modes else None
    if len(positionals) > 1:
        message = Message(
            "Give one ALGORITHM and one FILE, in that order, not “{given}”. The algorithms are {names}.",
            given=" ".join(positionals),
            names=list(modes),
        )
        raise InputError(message)
    options.file = positionals[0] if positionals else None
    return options


def build_request(options: Namespace) -> LoadRequest:
    source: Path | InputSource | None = None if options.file is None else Path(options.file)
    if options.file == "-":
        source = InputSource.from_stream(gettext("standard input"), sys.stdin.buffer)
    values = {field.name: getattr(options, field.name, None) for field in fields(LoadRequest)}
    values |= {n.removeprefix(PARAMETER_PREFIX): v for n, v in vars(options).items() if n.startswith(PARAMETER_PREFIX)}
    return LoadRequest.from_options(values | {"source": source})


def format_flag(key: str) -> str:
    return f"-{key}" if len(key) == 1 else f"--{key.replace('_', '-')}"


def _create_parser() -> ArgumentParser:
    description = gettext(
        "Clustering and PCA, one step at a time. With no output option, a window opens.\n\n"
        "ALGORITHM  {names} (default: {default})\n"
        "FILE       a table of points (- for standard input), a saved demo (.steps) or a lesson (.toml)",
        names=", ".join(get_modes()),
        default=get_default_mode().name,
    )
    parser = RaisingArgumentParser(
        PROGRAM_NAME,
        "%(prog)s [ALGORITHM] [FILE] [options]",
        description,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("positionals", nargs="*", help=SUPPRESS)
    parser.add_argument("--version", action="store_true", help=gettext("Show the version and exit."))
    add = parser.add_argument_group(gettext("points")).add_argument
    add("--dataset", metavar="NAME", help=gettext("A bundled dataset."))
    add("--generate", metavar="SHAPE", help=gettext("Random points in a shape."))
    add("--points", metavar="N", help=gettext("How many to generate (default: {count}).", count=DEFAULT_POINT_COUNT))
    add("--noise", metavar="X", help=gettext("How much the generated points scatter."))
    add("--exercise", metavar="NUMBER", help=str(EXERCISE.help))
    add("--list", action="store_true", help=gettext("List the datasets, shapes and lessons."))
    add = parser.add_argument_group(gettext("reading a table")).add_argument
    add("--columns", metavar="x,y", help=gettext("Names, or positions from 1, with ranges such as 2-14."))
    add("--sheet", metavar="NAME", help=gettext("A workbook's sheet."))
    add("--header", metavar="yes|no", help=str(HEADER.help))
    add("--decimal", metavar=",|.", help=gettext("The decimal mark."))
    add("--encoding", metavar="NAME", help=gettext("The text encoding, such as cp1252. By default it is detected."))
    add("--input", metavar="KIND", help=gettext("What the table holds: {kinds}.", kinds=", ".join(INPUT_CHOICES)))
    description = gettext("To set a parameter on one side only, qualify it: --left.seed 1, or --ALGORITHM.seed 1.")
    add = parser.add_argument_group(COMPARE_MODE, description).add_argument
    for side, algorithm in zip(SIDE_NAMES, get_modes()[COMPARE_MODE].algorithms, strict=True):
        add(f"--{side}", metavar="ALGORITHM", help=gettext("This side's algorithm (default: {a}).", a=algorithm.name))
    add = parser.add_argument_group(gettext("teaching")).add_argument
    add("--present", action="store_true", help=gettext("Open full screen, for a projector."))
    add("--practice", action="store_true", help=gettext("Predict the main steps, and have your answers checked."))
    add("--lesson", metavar="NAME", help=gettext("A guided lesson, by its name or number. --explain prints it."))
    add = parser.add_argument_group(gettext("output")).add_argument
    add("--step", metavar="N|end", help=str(STEP.help))
    add("--json", action="store_true", help=gettext("Print the result as one JSON object."))
    add("--explain", action="store_true", help=gettext("Print every step in words, with its working."))
    add("--steps", metavar="A-B", help=gettext("The steps to explain or export."))
    add = parser.add_argument_group(gettext("export")).add_argument
    add("--export", metavar="FILE", help=gettext("Write a file, with no window: {types}.", types=", ".join(FORMATS)))
    add("--force", action="store_true", help=gettext("Replace a .csv, .py or .steps file whose content would change."))
    add("--worksheet", action="store_true", help=gettext("[.pdf] Questions to solve by hand, and then the solution."))
    for option in EXPORT_OPTIONS:
        _add_option(add, option, option.name, f"[{', '.join(list_suffixes(option))}] {option.help}", prefix="")
    return parser


def _add_algorithm_options(parser: ArgumentParser, tokens: Sequence[str]) -> None:
    """Add the options of every algorithm. The help describes those of the algorithms that `tokens` name.

    Those come first, so they decide whether a flag takes a value. A parameter whose flag already has
    another meaning gets the qualified flag, `--ALGORITHM.NAME`.
    """
    selected = _find_named_algorithms(tokens)
    declared: dict[str, Parameter] = {}
    summaries = []
    for algorithm in dict.fromkeys((*selected, *ALGORITHMS.values())):
        add, flags = parser.add_argument_group(algorithm.name).add_argument, []
        for parameter in (parameter for parameter in algorithm.parameters if parameter.on_command_line):
            key, description = parameter.name, parameter.help if algorithm in selected else SUPPRESS
            if key not in declared and _add_option(add, parameter, key, description):
                declared[key] = parameter
            elif key not in declared or (algorithm in selected and not parameter.is_equivalent(declared[key])):
                key = f"{algorithm.name}.{key}"
                _add_option(add, parameter, key, description)
            flags.append(format_flag(key))
            for qualifier in (algorithm.name, *SIDE_NAMES):  # only those in use, since there are hundreds
                if format_flag(key := f"{qualifier}.{parameter.name}") in tokens:
                    _add_option(add, parameter, key, SUPPRESS)
        summaries.append(f"{algorithm.name:<14}{' '.join(flags)}")
    if not selected:
        hint = gettext("cluster-steps ALGORITHM --help describes them.")
        parser.add_argument_group(gettext("parameters"), "\n".join([hint, *summaries]))


def _find_named_algorithms(tokens: Sequence[str]) -> list[Algorithm]:
    """Return the algorithms that `tokens` select, with the default for each side of `compare` that they omit."""
    modes, names = get_modes(), [token.lower() for token in tokens]
    algorithms = [ALGORITHMS[name] for name in names if name in ALGORITHMS]
    if {COMPARE_MODE, "--left", "--right"}.intersection(names):
        algorithms += [
            a for s, a in zip(SIDE_NAMES, modes[COMPARE_MODE].algorithms, strict=True) if f"--{s}" not in names
        ]
    return algorithms


def _add_option(
    add_argument: Callable[..., object], parameter: Parameter, key: str, text: Text, prefix: str = PARAMETER_PREFIX
) -> bool:
    """Add the flag for `key` with the help `text`, and return False if it already exists."""
    arity: dict[str, object] = {"action": "store_const", "const": True}
    if not isinstance(parameter, BooleanParameter):
        choices = "|".join(parameter.options) if isinstance(parameter, ChoiceParameter) else ""
        arity = {"metavar": choices or parameter.name.upper()}
    with suppress(ArgumentError):
        description = SUPPRESS if text is SUPPRESS else str(text).replace("%", "%%")
        add_argument(format_flag(key), dest=prefix + key, help=description, **arity)
        return True
    return False
