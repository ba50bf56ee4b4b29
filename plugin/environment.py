"""The engine's own Python environment: where it is, and what has been installed in it."""

from __future__ import annotations

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from qgis.core import QgsApplication

from .resources import ROOT

OVERRIDE = "BATHYSCOPE_PYTHON"


def home() -> Path:
    return Path(QgsApplication.qgisSettingsDirPath(), "bathyscope")


def python_in(environment: Path, windows: bool = os.name == "nt") -> Path:
    return environment / ("Scripts/python.exe" if windows else "bin/python")


def own_python() -> Path:
    return python_in(home() / "engine")


def pins(part: str) -> Path:
    return ROOT / "requirements" / f"{part}.txt"


def _digest(part: str) -> str:
    return hashlib.sha256(pins(part).read_bytes() + bytes(ROOT)).hexdigest()


def stamp() -> dict[str, Any]:
    """The parts that were installed to the end, each with a digest of its pins, and where they came from."""
    path = home() / "engine" / "bathyscope.json"
    return json.loads(path.read_text()) if path.is_file() and own_python().exists() else {"parts": {}}


def write_stamp(parts: dict[str, bool], wheels: str) -> None:
    """`parts` says of each part that is wanted whether it is complete."""
    draft = home() / "engine" / "bathyscope.part"
    draft.write_text(
        json.dumps({"parts": {part: _digest(part) if done else "" for part, done in parts.items()}, "wheels": wheels})
    )
    draft.replace(draft.with_suffix(".json"))


def is_current(part: str) -> bool:
    return bool(stamp()["parts"].get(part) == _digest(part))


def is_set_up() -> bool:
    return bool(os.environ.get(OVERRIDE) or stamp()["parts"])
