"""The models that the user can choose by name. The engine lists them, and QGIS's settings remember the last list."""

from __future__ import annotations

import json
from typing import Any

from qgis.core import QgsSettings

from .resources import ROOT

REMEMBERED = "bathyscope/models"
ModelEntry = dict[str, Any]  # as the job `models` gives it


def remember(entries: list[ModelEntry]) -> None:
    QgsSettings().setValue(REMEMBERED, json.dumps({entry["name"]: entry["finds"] for entry in entries}))


def purposes() -> dict[str, str]:
    """What each model finds, by its name, without asking the engine. Empty for one that it has not listed yet."""
    shipped = dict.fromkeys(sorted(path.stem for path in (ROOT / "models").glob("*.onnx")), "")
    return {**shipped, **json.loads(QgsSettings().value(REMEMBERED, "{}"))}


def model_names() -> list[str]:
    return list(purposes())


def title_of(entry: ModelEntry) -> str:
    """Two models of the user's may well find the same thing, so theirs are named too."""
    return f"{entry['finds']} ({entry['name']})" if entry["own"] else str(entry["finds"])
