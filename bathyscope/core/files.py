"""Outputs that appear whole or not at all, and the user's cache."""

import hashlib
import json
import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import filelock
import platformdirs

from bathyscope.core.conventions import LAYER_MARK, SELECTION_MARK
from bathyscope.core.messages import message
from bathyscope.errors import OutputError, SettingsError

KEPT_FOR_S = 30 * 86_400
MOVING = ".moving"  # in a folder of drafts: they are complete, and are being moved into place

type AnyPath = str | Path


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("BATHYSCOPE_CACHE") or platformdirs.user_cache_path("bathyscope")) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def forget_old(folder: Path, kept_for_s: float = KEPT_FOR_S) -> None:
    """Delete the files of a cache folder that were last written longer ago than this."""
    for file in folder.iterdir():
        with suppress(OSError):  # another run may be at it too
            if file.stat().st_mtime < time.time() - kept_for_s:
                file.unlink()


def key_of(*facts: object) -> str:
    """A file name for what is kept in the cache."""
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def fingerprint(path: Path) -> list[object]:
    """Facts that change whenever the file does."""
    status = path.stat()
    return [str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def split_at(source: AnyPath, mark: str) -> tuple[str, str]:
    """A path, and what follows `mark` after it. A mark inside the name of an existing file or folder is no mark."""
    parts = str(source).split(mark)
    count = next((n for n in range(len(parts), 1, -1) if _exists(mark.join(parts[:n]), mark)), 1)
    return mark.join(parts[:count]), mark.join(parts[count:])


def _exists(source: str, mark: str) -> bool:
    return os.path.lexists(source if mark == LAYER_MARK else split_at(source, LAYER_MARK)[0])


def file_named_by(source: AnyPath) -> Path:
    """The file of a layer's source, without the layer name or the selection that may follow it."""
    return Path(split_at(split_at(source, SELECTION_MARK)[0], LAYER_MARK)[0])


def ends_in_gpkg(path: Path) -> bool:
    """A GeoPackage holds many layers and is changed in place. A file of any other format is replaced."""
    return path.suffix.lower() == ".gpkg"


def with_sidecars(path: Path) -> list[Path]:
    """A file and those beside it whose names differ only in their endings, such as a Shapefile's parts."""
    start = f"{path.stem}."
    return [other for other in path.parent.iterdir() if other.name.startswith(start) or other.name == path.name]


@contextmanager
def under_plain_name(path: Path) -> Iterator[Path]:
    """A file and its sidecars under a name that no library can misread, for reading."""
    with tempfile.TemporaryDirectory() as folder:
        for file in with_sidecars(path.absolute()):
            link = Path(folder, "plain" + file.name.removeprefix(path.stem))
            with suppress(OSError):
                link.symlink_to(file)
            if not os.path.lexists(link):  # Windows lets few users make links, and Wine only pretends to
                (shutil.copytree if file.is_dir() else shutil.copyfile)(file, link)
        yield Path(folder, "plain" + path.suffix)


@contextmanager
def write_errors(path: Path, *kinds: type[Exception]) -> Iterator[None]:
    """Turn a failed write into an error that names the file and the cause."""
    caught: tuple[type[Exception], ...] = (OSError, sqlite3.Error, *kinds)
    try:
        yield
    except caught as error:
        full = path.parent.is_dir() and shutil.disk_usage(path.parent).free < 2**20
        cause = message(t"the disk is full") if full else getattr(error, "strerror", None) or error
        raise OutputError(t"Cannot write {path}: {cause}. Check the free space and the folder's rights.") from error


def write_json(path: Path, content: object) -> None:
    with write_errors(path):
        path.write_text(json.dumps(content, indent=1), encoding="utf-8")


@contextmanager
def staged(
    output: AnyPath, overwrite: bool, *, inputs: Iterable[AnyPath | None] = (), side_files: Iterable[AnyPath] = ()
) -> Iterator[Path]:
    """Claim `output` for this run, and give a path of the same name in a folder of drafts beside it.

    If the block ends without an error, everything in that folder moves into place. No file is replaced without
    `overwrite`, and none of `inputs` ever is. Name the `side_files` that will be written beside the output, so that
    they are refused before the work instead of after it.
    """
    with staged_together([output], overwrite, inputs=inputs, side_files=side_files) as drafts:
        yield drafts[output]


@contextmanager
def staged_together[P: AnyPath](
    outputs: Iterable[P | None],
    overwrite: bool,
    *,
    inputs: Iterable[AnyPath | None] = (),
    side_files: Iterable[AnyPath] = (),
) -> Iterator[dict[P, Path]]:
    """Like `staged`, for several outputs: the draft of each that is not None, under the path as it was given."""
    given = [output for output in outputs if output]
    targets = [Path(output).absolute() for output in given]
    # A GeoPackage keeps its other layers, so it alone may be both read and written.
    read = {file_named_by(source).resolve() for source in inputs if source}
    read = {path for path in read if not ends_in_gpkg(path)}
    planned = [*targets, *map(Path, side_files)]
    _refuse_clashes(planned, read)
    with ExitStack() as cleanup:
        drafts = [cleanup.enter_context(_claimed(target)) for target in targets]
        _refuse_replacing([path for path in planned if not _is_empty_folder(path)], overwrite)
        yield dict(zip(given, drafts, strict=True))
        written = [target for draft in drafts for _, target in _moves(draft.parent, draft.parent.parent)]
        _refuse_clashes(written, read)
        _refuse_replacing(written, overwrite)
        for draft, target in zip(drafts, targets, strict=True):
            with write_errors(target):
                _move_into_place(draft)


def _is_empty_folder(path: Path) -> bool:
    return path.is_dir() and not any(path.iterdir())


def _refuse_clashes(targets: list[Path], read: set[Path]) -> None:
    taken = set(read)
    for target in targets:
        if (resolved := target.resolve()) in taken:
            raise SettingsError(
                t"{target} is given twice, and would be overwritten. Choose another name for the output."
            )
        taken.add(resolved)


def _refuse_replacing(targets: list[Path], overwrite: bool) -> None:
    for target in filter(os.path.lexists, targets):
        if not overwrite:
            raise OutputError(t"{target} exists. Choose another name, or pass --overwrite.")
        if os.name == "nt" and target.is_file() and not ends_in_gpkg(target):
            try:
                target.rename(target)  # Windows refuses this for a file that it would not let us replace
            except PermissionError:
                raise OutputError(
                    t"Another program holds {target} open, so it cannot be replaced. Close it there, and run again."
                ) from None


@contextmanager
def _claimed(output: Path) -> Iterator[Path]:
    """Lock an output against other runs, and give its draft in an empty folder."""
    folder = _drafts_of(output)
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
            if _is_half_moved(folder / output.name):  # by a run that was killed
                _move_into_place(folder / output.name)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
        try:
            yield folder / output.name
        finally:
            if not _is_half_moved(folder / output.name):
                shutil.rmtree(folder, ignore_errors=True)


def destination(draft: Path) -> Path:
    """Where a draft will lie. Any other path is its own destination."""
    folder = draft.parent
    return folder.with_name(draft.name) if folder.name.startswith(".") and folder.suffix == ".part" else draft


def finish_moving(output: Path) -> None:
    """If a run was killed while it moved an output and its side files into place, move the rest."""
    if output.name and _is_half_moved(_drafts_of(output) / output.name):
        with suppress(OutputError), _claimed(output):  # or the run is still at it
            pass


def _drafts_of(output: Path) -> Path:
    return output.with_name(f".{output.name}.part")


def _is_half_moved(draft: Path) -> bool:
    return draft.with_name(MOVING).exists() and not draft.exists()


def _moves(drafts: Path, folder: Path) -> Iterator[tuple[Path, Path]]:
    """Each draft and its target. A folder that exists is filled file by file, so the user's other files in it stay."""
    for draft in sorted(drafts.iterdir()):
        if draft.is_dir() and (folder / draft.name).is_dir():
            yield from _moves(draft, folder / draft.name)
        elif draft.name != MOVING:
            yield draft, folder / draft.name


def _move_into_place(main: Path) -> None:
    """A new output comes last, so that it is never seen without its side files.

    One that replaces a file comes first: until then nothing has changed, and after it the next run can finish the rest.
    """
    folder = main.parent.parent
    replacing = (folder / main.name).is_file()
    moves = sorted(_moves(main.parent, folder), key=lambda move: (move[0] == main) != replacing)
    if replacing:
        main.with_name(MOVING).touch()
    for draft, target in moves:
        draft.replace(target)
    main.with_name(MOVING).unlink(missing_ok=True)
