"""Outputs that appear whole or not at all, and the user's cache."""

import hashlib
import json
import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock
import platformdirs

from bathyscope.core.conventions import LAYER_MARK, SELECTION_MARK
from bathyscope.errors import OutputError, SettingsError

KEPT_FOR_S = 30 * 86_400


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("BATHYSCOPE_CACHE") or platformdirs.user_cache_path("bathyscope")) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def forget_old(folder: Path) -> None:
    for file in folder.iterdir():
        with suppress(OSError):  # another run may be at it too
            if file.stat().st_mtime < time.time() - KEPT_FOR_S:
                file.unlink()


def key_of(*facts: object) -> str:
    """A file name for what is kept in the cache."""
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def fingerprint(path: Path) -> list[object]:
    status = path.stat()
    return [str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def file_named_by(source: str) -> Path:
    """Without the layer or the selection that may follow it."""
    return Path(source.partition(SELECTION_MARK)[0].partition(LAYER_MARK)[0])


@contextmanager
def write_errors(path: Path, *kinds: type[Exception]) -> Iterator[None]:
    """Name the file, and a full disk, in the error of a failed write."""
    caught: tuple[type[Exception], ...] = (OSError, sqlite3.Error, *kinds)
    try:
        yield
    except caught as error:
        full = path.parent.is_dir() and shutil.disk_usage(path.parent).free < 2**20
        cause = "the disk is full" if full else getattr(error, "strerror", None) or error
        raise OutputError(t"Cannot write {path}: {cause}. Check the free space and the folder's rights.") from error


def write_json(path: Path, content: object) -> None:
    with write_errors(path):
        path.write_text(json.dumps(content, indent=1))


@contextmanager
def staged(output: str | Path, overwrite: bool) -> Iterator[Path]:
    """Claim `output` for this run, and give a path of the same name in a folder of drafts beside it.

    If the block ends without an error, whatever is among the drafts moves into place, `output` last.
    """
    output = Path(output).absolute()
    drafts = output.with_name(f".{output.name}.part")
    lock = filelock.FileLock(output.with_name(f".{output.name}.lock"), blocking=False)
    with ExitStack() as cleanup:
        with write_errors(output):
            output.parent.mkdir(parents=True, exist_ok=True)
            try:
                cleanup.enter_context(lock)
            except filelock.Timeout:
                raise OutputError(t"Another run is writing {output}. Wait for it, or choose another name.") from None
            if os.name == "posix":  # on Windows the library removes it
                cleanup.callback(Path(lock.lock_file).unlink, missing_ok=True)
            if output.exists() and not overwrite and not (output.is_dir() and not any(output.iterdir())):
                raise OutputError(t"{output} exists. Choose another name, or pass --overwrite.")
            shutil.rmtree(drafts, ignore_errors=True)
            drafts.mkdir()
            cleanup.callback(shutil.rmtree, drafts, ignore_errors=True)
        yield drafts / output.name
        with write_errors(output):
            for draft in sorted(drafts.iterdir(), key=lambda path: path.name == output.name):
                _move(draft, output.with_name(draft.name))


def _move(draft: Path, target: Path) -> None:
    if draft.is_dir() and target.is_dir():  # the user's other files in that folder stay
        for child in list(draft.iterdir()):
            _move(child, target / child.name)
    else:
        draft.replace(target)


@contextmanager
def staged_outputs(settings: Any, outputs: tuple[str, ...], inputs: tuple[str, ...] = ()) -> Iterator[dict[str, Path]]:
    """The draft of each output that is asked for, by the name of its setting. None may replace an input."""
    paths = {name: Path(path) for name in outputs if (path := getattr(settings, name))}
    # A GeoPackage keeps its other layers, so it alone may be both read and written.
    taken = [file_named_by(path).resolve() for name in inputs if (path := getattr(settings, name))]
    taken = [path for path in taken if path.suffix.lower() != ".gpkg"]
    for path in paths.values():
        if path.resolve() in taken:
            raise SettingsError(t"{path} is given twice, and would be overwritten. Choose another name for the output.")
        taken.append(path.resolve())
    with ExitStack() as stack:
        yield {name: stack.enter_context(staged(path, settings.overwrite)) for name, path in paths.items()}
