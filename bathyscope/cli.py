"""The `bathyscope` command."""

import argparse
import logging
import signal
import sys
from collections.abc import Sequence

from tqdm import tqdm

from bathyscope import __version__
from bathyscope.errors import IncompleteError, SettingsError
from bathyscope.faults import describe
from bathyscope.jobs import JOBS
from bathyscope.jobs.spec import NUMBER_LISTS, Parameter

FAILED, BAD_SETTINGS, INCOMPLETE, INTERRUPTED = 1, 2, 3, 130


def _add(parser: argparse.ArgumentParser, parameter: Parameter) -> None:
    text = parameter.help.replace("%", "%%")
    if parameter.kind == "bool":
        parser.add_argument(parameter.flag, action="store_true", help=text)
        return
    if parameter.default is not None:
        text += f" Default: {parameter.default}."
    if parameter.positional:
        count = "+" if parameter.many else None if parameter.required else "?"
        parser.add_argument(parameter.name, metavar=parameter.flag, nargs=count, help=text)
        return
    shown = "|".join(parameter.choices) if parameter.kind == "choice" else parameter.kind.split("_")[-1].upper()
    action = "append" if parameter.many else "store"
    parser.add_argument(parameter.flag, metavar=shown, action=action, required=parameter.required, help=text)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bathyscope", description="Find things under water.")
    parser.add_argument("--version", action="version", version=f"bathyscope {__version__}")
    commands = parser.add_subparsers(dest="job", required=True, metavar="COMMAND")
    for job in JOBS.values():
        command = commands.add_parser(job.name, help=job.title, description=job.help, allow_abbrev=False)
        for parameter in job.parameters:
            _add(command, parameter)
    return parser


def _with_coordinates_attached(arguments: Sequence[str]) -> list[str]:
    """argparse would take the -68.8,48.4,... after --extent for an option."""
    flags = {p.flag for job in JOBS.values() for p in job.parameters if p.kind in NUMBER_LISTS}
    words = iter(arguments)
    return [f"{word}={next(words, '')}" if word in flags else word for word in words]


class _Console(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        tqdm.write(prefix + record.getMessage(), file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    given = vars(build_parser().parse_args(_with_coordinates_attached(arguments or sys.argv[1:])))
    job = JOBS[given.pop("job")]
    log = logging.getLogger("bathyscope")
    log.handlers, log.propagate = [_Console()], False
    log.setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    shape = "{percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left"
    pause_s = 0.2 if sys.stderr.isatty() else 10.0  # a log file wants few lines
    try:
        with tqdm(total=1.0, bar_format=shape, leave=False, delay=pause_s, mininterval=pause_s, miniters=0) as bar:
            result = job.run(given, lambda fraction: bar.update(min(fraction, 0.999) - bar.n))
    except KeyboardInterrupt:
        print("Stopped. Run the same command again to go on.", file=sys.stderr)
        return INTERRUPTED
    except Exception as error:
        if isinstance(error, IncompleteError):
            print(error.result["message"])
        print(f"Error: {describe(error)}", file=sys.stderr)
        return {IncompleteError: INCOMPLETE, SettingsError: BAD_SETTINGS}.get(type(error), FAILED)
    print(result["message"])
    return 0
