"""The engine's jobs, as `make reference` wrote them down. QGIS's Python may be too old to import the engine."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_ROOT = Path(__file__).resolve().parents[1]
_DECLARED = json.loads((_ROOT / "resources" / "jobs.json").read_bytes())


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    label: str
    help: str
    default: Any = None
    required: bool = False
    positional: bool = False
    many: bool = False
    advanced: bool = False
    choices: tuple[str, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    layers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Job:
    name: str
    title: str
    help: str
    parameters: tuple[Parameter, ...] = ()
    extra: str | None = None
    figures: tuple[str, ...] = ()


def _with_tuples(facts: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in facts.items()}


def _job(facts: dict[str, Any]) -> Job:
    parameters = [Parameter(**_with_tuples(parameter)) for parameter in facts.get("parameters", ())]
    return Job(**_with_tuples({**facts, "parameters": parameters}))


VERSION: str = _DECLARED["version"]
GROUPS = {group: tuple(map(_job, jobs)) for group, jobs in _DECLARED["groups"].items()}
JOBS = {job.name: job for jobs in GROUPS.values() for job in jobs}

_CONVENTIONS = _with_tuples(_DECLARED["conventions"])
LAYER_MARK: str = _CONVENTIONS["LAYER_MARK"]
SELECTION_MARK: str = _CONVENTIONS["SELECTION_MARK"]
RECORD_KEY: str = _CONVENTIONS["RECORD_KEY"]
SOURCE_VARIABLE: str = _CONVENTIONS["SOURCE_VARIABLE"]
VECTOR_ENDINGS: tuple[str, ...] = _CONVENTIONS["VECTOR_ENDINGS"]
