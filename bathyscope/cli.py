"""The `bathyscope` command."""

import argparse
import io
import logging
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from bathyscope import __version__, process
from bathyscope.core.progress import Progress
from bathyscope.errors import IncompleteError, SettingsError
from bathyscope.faults import describe
from bathyscope.jobs import JOBS
from bathyscope.jobs.spec import NUMBER_LISTS, Parameter

FIRST_LINE_S, LINE_EVERY_S = 1.0, 10.0


def _add_argument(parser: argparse.ArgumentParser, parameter: Parameter) -> None:
    text = parameter.help.replace("%", "%%")
    if parameter.kind == "bool":
        parser.add_argument(parameter.flag, action="store_true", help=text)
        return
    if parameter.default is not None:
        text += f" Default: {parameter.default}."
    if parameter.positional:
        count = None if parameter.required else "?"
        if parameter.many:
            count = "+" if parameter.required else "*"
        parser.add_argument(parameter.name, metavar=parameter.flag, nargs=count, help=text)
        return
    shown = "|".join(parameter.choices) if parameter.kind == "choice" else parameter.kind.split("_")[-1].upper()
    action = "append" if parameter.many else "store"
    parser.add_argument(parameter.flag, metavar=shown, action=action, required=parameter.required, help=text)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bathyscope", description="Find things under water.", suggest_on_error=True)
    parser.add_argument("--version", action="version", version=f"bathyscope {__version__}")
    commands = parser.add_subparsers(dest="job", required=True, metavar="COMMAND")
    for job in JOBS.values():
        command = commands.add_parser(job.name, help=job.title, description=job.help, allow_abbrev=False)
        for parameter in job.parameters:
            _add_argument(command, parameter)
    return parser


def _with_coordinates_attached(arguments: Sequence[str]) -> list[str]:
    """argparse would take the -68.8,48.4,... after --extent for an option."""
    parameters = [parameter for job in JOBS.values() for parameter in job.parameters]
    flags = {parameter.flag for parameter in parameters if parameter.kind in NUMBER_LISTS}
    words = iter(arguments)
    return [f"{word}={next(words, '')}" if word in flags else word for word in words]


class _Console(logging.Handler):
    """Prints the log. While a progress bar is shown, `write` is tqdm's, which keeps the bar below the text."""

    write: Callable[..., None] = print

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        self.write(prefix + record.getMessage(), file=sys.stderr)


@contextmanager
def _progress_bar(console: _Console) -> Iterator[Progress]:
    """A bar on a terminal; in a log file, a plain line now and then. tqdm is slow to import, so that waits."""
    times = "{elapsed} gone, {remaining} left"
    started = time.monotonic()
    printed = started + FIRST_LINE_S - LINE_EVERY_S

    def print_line(fraction: float) -> None:
        nonlocal printed
        if time.monotonic() - printed > LINE_EVERY_S:
            from tqdm import tqdm

            printed = time.monotonic()
            print(
                tqdm.format_meter(fraction, 1.0, printed - started, bar_format="{percentage:.0f}%, " + times),
                file=sys.stderr,
            )

    if not sys.stderr.isatty():
        yield print_line
        return
    from tqdm import tqdm

    console.write = tqdm.write
    with tqdm(total=1.0, bar_format="{percentage:3.0f}%|{bar}| " + times, leave=False, delay=0.2, miniters=0) as bar:
        yield lambda fraction: bar.update(min(fraction, 0.999) - bar.n)


def _exit_code(error: Exception) -> int:
    match error:
        case IncompleteError():
            return process.INCOMPLETE
        case SettingsError():
            return process.BAD_SETTINGS
        case _:
            return process.FAILED


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a legacy code page may lack a letter of a path
    given = vars(build_parser().parse_args(_with_coordinates_attached(arguments or sys.argv[1:])))
    job = JOBS[given.pop("job")]
    console = _Console()
    process.configure(console)
    try:
        with _progress_bar(console) as progress:
            result = job(given, progress)
    except KeyboardInterrupt:
        print("Stopped. Run the same command again to go on.", file=sys.stderr)
        return process.INTERRUPTED
    except Exception as error:
        if isinstance(error, IncompleteError):
            print(error.result["message"])
        print(f"Error: {describe(error)}", file=sys.stderr)
        return _exit_code(error)
    with suppress(BrokenPipeError):
        print(result["message"], flush=True)
    return 0
