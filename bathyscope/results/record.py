"""The record of a run: its settings, its model, and the files that it searched.

In memory its paths are absolute. On disk they are relative to the result, and never name the user's home folder.
"""

import json
import os
import re
from pathlib import Path
from typing import Any, NotRequired, TypedDict, cast

from bathyscope.errors import TableError
from bathyscope.sources.source import Reading, SourceRecord
from bathyscope.sources.stamps import stamp

FORMAT_VERSION = 2


class InputRecord(SourceRecord):
    """Format 1 has none of these."""

    was: NotRequired[str]  # where it lay, for a result that is moved without it
    bytes: NotRequired[int]
    stamp: NotRequired[str]
    reading: NotRequired[dict[str, Any]]  # see `Reading.as_record`
    picture: NotRequired[str]  # of a recording: the name of the mosaic beside the result


class ModelRecord(TypedDict, total=False):
    name: str
    path: str
    was: str
    sha256: str
    classes: tuple[str, ...]


class RunRecord(TypedDict, total=False):
    """Empty for a layer that another program made."""

    format: int
    version: str
    settings: dict[str, Any]
    model: ModelRecord
    device: str
    on_map: bool
    accuracy_known: bool  # it was given or recorded, and not assumed
    pos_err_basis: str
    inputs: dict[str, InputRecord]  # by the name that the field `source` gives each
    earlier_inputs: dict[str, InputRecord]  # of reviewed rows, and not searched in this run
    failed: list[str]
    layers: list[str]  # which of `track` and `gone` the result has
    highest_id: int
    highest_name: int


def input_record(description: SourceRecord, reading: Reading) -> InputRecord:
    path = Path(description["path"])
    facts = {"bytes": path.stat().st_size, "stamp": stamp(path), "reading": reading.as_record()}
    return cast(InputRecord, {**description, **facts})


def all_inputs(record: RunRecord) -> dict[str, InputRecord]:
    return record.get("earlier_inputs", {}) | record.get("inputs", {})


def _files_named(record: RunRecord) -> list[InputRecord | ModelRecord]:
    model = record.get("model", {})
    return [*all_inputs(record).values(), *([model] if "path" in model else [])]


def _homes() -> set[Path]:
    home = Path(os.path.expanduser("~"))
    return {folder for folder in (home, home.resolve()) if folder.is_absolute() and folder != folder.parent}


def _relative(path: Path, folder: Path, homes: set[Path]) -> str:
    """Absolute where the way from the folder would spell out the home folder, or leads to another drive."""
    path = path.parent.resolve() / path.name
    enters_home = any(path.is_relative_to(home) and not folder.is_relative_to(home) for home in homes)
    if enters_home or path.anchor != folder.anchor:
        return str(path)
    relative = path.relative_to(folder, walk_up=True).as_posix()
    return f"./{relative}" if relative.startswith("~") else relative


def as_text(record: RunRecord, folder: Path) -> str:
    """As it is stored with a result in this folder."""
    portable: RunRecord = json.loads(json.dumps({**record, "format": FORMAT_VERSION}))
    folder, homes = folder.resolve(), _homes()
    for entry in _files_named(portable):
        entry["was"] = os.path.abspath(entry["path"])
        entry["path"] = _relative(Path(entry["was"]), folder, homes)
    text = json.dumps(portable)
    for spelling in sorted({form for home in homes for form in (str(home), home.as_posix())}, key=len, reverse=True):
        text = re.sub(rf'(?<=["\s\'(=]){re.escape(json.dumps(spelling)[1:-1])}(?=["/\\])', "~", text)
    return text


def parse_record(text: str | None, result: Path) -> RunRecord:
    """Each path leads to where the file should be, which is not always where it is: see `identity.find_inputs`."""
    try:
        record = cast(RunRecord, json.loads(text or "{}"))
        if record.get("format", 0) > FORMAT_VERSION:
            raise TableError(t"{result} was written by a newer Bathyscope. Update Bathyscope.")
        folder = result.parent.resolve()
        for entry in _files_named(record):
            entry["path"] = os.path.normpath(folder / os.path.expanduser(entry["path"]))
            if "was" in entry:
                entry["was"] = os.path.expanduser(entry["was"])
                if not os.path.lexists(entry["path"]) and os.path.lexists(entry["was"]):
                    entry["path"] = entry["was"]
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise TableError(t"The record of the run in {result} is damaged ({error}).") from error
    return record
