"""What a job is: parameters with defaults, limits and help, and the function that runs it."""

from __future__ import annotations

import importlib
import math
import os
from collections.abc import Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, Callable

from ..errors import SettingsError

Settings = SimpleNamespace
Result = dict[str, Any]
Progress = Callable[[float], None]

PATH_KINDS = {
    "raster",
    "model",
    "vector",
    "result",
    "truth",
    "file",
    "folder",
    "picture",
    "dataset",
    "output",
    "output_folder",
}
LAYER_MARK, SELECTION_MARK = "|layername=", "|from="
RECORD_KEY = "BATHYSCOPE_RUN"  # in a GeoPackage's metadata
SENTENCE_END = r"((?<=\.) +|\n)"  # the engine's messages are translated a sentence at a time
NUMBER_LISTS = {"extent": 4, "point": 2}


def quiet(fraction: float) -> None:
    """The progress callback of a caller that shows none."""


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """The callback for one of several equal steps."""
    return lambda fraction: progress((index + fraction) / count)


@dataclass(frozen=True)
class Parameter:
    """One setting. `kind` is a PATH_KINDS or NUMBER_LISTS key, or float, int, bool, text, choice or crs."""

    name: str
    kind: str
    label: str
    help: str
    default: Any = None
    required: bool = False
    positional: bool = False
    many: bool = False
    advanced: bool = False
    choices: tuple[str, ...] = ()  # of an output: its file endings, the default first
    minimum: float | None = None
    maximum: float | None = None
    layers: tuple[str, ...] = ()  # of an output: what a GeoPackage then holds, the main layer first

    @property
    def flag(self) -> str:
        return self.name.upper() if self.positional else "--" + self.name.replace("_", "-")

    def checked(self, value: Any) -> Any:
        """The value in its plain form, or the default where there is none."""
        if value is None or (isinstance(value, (str, list, tuple)) and len(value) == 0):
            if self.required:
                raise SettingsError(f"{self.flag} is required. {self.help}")
            return [] if self.many else self.default
        if self.many:
            return [self._one(item) for item in (value if isinstance(value, (list, tuple)) else [value])]
        return self._one(value)

    def _one(self, value: Any) -> Any:
        if self.kind in PATH_KINDS:
            return self._path(os.fspath(value))
        if self.kind in ("float", "int"):
            return self._number(value)
        if self.kind in NUMBER_LISTS:
            parts = value.split(",") if isinstance(value, str) else list(value)
            if len(parts) != NUMBER_LISTS[self.kind]:
                raise SettingsError(f"{self.flag} takes {NUMBER_LISTS[self.kind]} numbers. {self.help}")
            return [self._number(part) for part in parts]
        if self.kind == "choice" and value not in self.choices:
            raise SettingsError(f"{self.flag} is one of {', '.join(self.choices)}, not {value!r}.")
        if self.kind == "bool":
            return bool(value)
        return ",".join(map(str, value)) if isinstance(value, (list, tuple)) else str(value)

    def _path(self, path: str) -> str:
        if self.kind == "output" and not path.lower().endswith(self.choices):
            raise SettingsError(f"{self.flag} {path} must end in one of {', '.join(self.choices)}.")
        return os.path.expanduser(path)

    def _number(self, value: Any) -> float:
        try:
            number = float(value)
        except (TypeError, ValueError):
            number = math.nan
        if not math.isfinite(number) or (self.kind == "int" and not number.is_integer()):
            wanted = "a whole number" if self.kind == "int" else "a number"
            raise SettingsError(f"{self.flag} takes {wanted}, not {value!r}.")
        if self.minimum is not None and number < self.minimum:
            raise SettingsError(f"{self.flag} must be at least {self.minimum:g}, not {number:g}.")
        if self.maximum is not None and number > self.maximum:
            raise SettingsError(f"{self.flag} must be at most {self.maximum:g}, not {number:g}.")
        return int(number) if self.kind == "int" else number


@dataclass(frozen=True)
class Job:
    """A command, a Python function and a Processing algorithm, declared once."""

    name: str
    title: str
    help: str
    module: str  # has `run(settings, progress) -> Result`; imported only when the job runs
    parameters: tuple[Parameter, ...] = ()
    extra: str | None = None
    figures: tuple[str, ...] = ()  # the numbers in its result that Processing gives as outputs

    def settings(self, given: Mapping[str, Any]) -> Settings:
        unknown = set(given) - {parameter.name for parameter in self.parameters}
        if unknown:
            raise SettingsError(f"{self.name} has no setting called {', '.join(sorted(unknown))}.")
        return Settings(**{p.name: p.checked(given.get(p.name)) for p in self.parameters})

    def run(self, given: Mapping[str, Any], progress: Progress = quiet) -> Result:
        settings = self.settings(given)
        result: Result = importlib.import_module(self.module).run(settings, progress)
        return result


OVERWRITE = Parameter("overwrite", "bool", "Overwrite", "Replace the output if it exists.", default=False)
SEED = Parameter(
    "seed", "int", "Random seed", "The same seed gives the same draws.", default=0, minimum=0, advanced=True
)
