"""The models that the user can choose by name. The engine lists them, and QGIS's settings remember the last list."""

from __future__ import annotations

import json
from typing import Any

from qgis.core import QgsSettings

from .resources import ROOT

REMEMBERED = "bathyscope/models"
TEACHER_WEIGHTS = "bathyscope/teacher_weights"
ModelEntry = dict[str, Any]  # as the job `models` gives it


def remember(entries: list[ModelEntry]) -> None:
    QgsSettings().setValue(REMEMBERED, json.dumps({entry["name"]: entry["finds"] for entry in entries}))


def remember_teacher_weights(folder: str) -> None:
    QgsSettings().setValue(TEACHER_WEIGHTS, folder)


def teacher_weights() -> dict[str, str]:
    """As a parameter, where the user has a copy of their own."""
    folder = QgsSettings().value(TEACHER_WEIGHTS, "")
    return {"TEACHER": folder} if folder else {}


def purposes() -> dict[str, str]:
    """What each model finds, by its name, without asking the engine. Empty for one that it has not listed yet."""
    shipped = dict.fromkeys(sorted(path.stem for path in (ROOT / "models").glob("*.onnx")), "")
    return {**shipped, **json.loads(QgsSettings().value(REMEMBERED, "{}"))}


def model_names() -> list[str]:
    return list(purposes())


def title_of(entry: ModelEntry) -> str:
    """Two models of the user's may well find the same thing, so theirs are named too."""
    return f"{entry['finds']} ({entry['name']})" if entry["own"] else str(entry["finds"])
