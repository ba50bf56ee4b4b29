"""What a job is: a frozen dataclass of settings, a typed result, and the command that runs it."""

import importlib
import math
import os
import typing
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, dataclass, fields
from functools import cached_property, partial
from types import NoneType, UnionType
from typing import Annotated, Literal, TypedDict, cast

from bathyscope.core.messages import Message
from bathyscope.core.progress import Progress, quiet
from bathyscope.errors import SettingsError

type Kind = Literal[
    "float", "int", "bool", "text", "choice", "crs", "extent", "point",
    "raster", "model", "vector", "result", "truth", "file", "folder", "picture", "dataset", "output", "output_folder",
]  # fmt: skip

PATH_KINDS = (
    "raster", "model", "vector", "result", "truth", "file", "folder", "picture", "dataset", "output", "output_folder",
)  # fmt: skip
NUMBER_LISTS = {"extent": 4, "point": 2}
KIND_OF_TYPE: dict[object, Kind] = {float: "float", int: "int", bool: "bool", str: "text"}


@dataclass(frozen=True)
class Option:
    """What a field of a job's settings cannot say by its name, type and default. It goes in `Annotated`."""

    label: str
    help: str
    kind: Kind | None = None  # default: from the field's type
    positional: bool = False
    advanced: bool = False
    choices: tuple[str, ...] = ()  # of an output: its file endings, the default first
    minimum: float | None = None
    maximum: float | None = None
    layers: tuple[str, ...] = ()  # of an output: what a GeoPackage then holds, the main layer first


Advanced = partial(Option, advanced=True)


@dataclass(frozen=True, kw_only=True)
class Parameter(Option):
    """One setting in full, as the command, the Python function and QGIS need it."""

    name: str
    kind: Kind
    default: object
    required: bool
    many: bool

    @property
    def flag(self) -> str:
        return self.name.upper() if self.positional else "--" + self.name.replace("_", "-")

    def checked(self, value: object) -> object:
        """The value in the type of its field, or the default where there is none."""
        if value is None or (isinstance(value, str | list | tuple) and len(value) == 0):
            if self.required:
                raise SettingsError(t"{self._named} is required. {Message(self.help)}")
            return () if self.many else self.default
        if self.many:
            return tuple(map(self._one, value if isinstance(value, list | tuple) else [value]))
        return self._one(value)

    @property
    def _named(self) -> Message:
        """The flag as a message, so that a dialog can show its label instead."""
        return Message(self.flag)

    def _one(self, value: object) -> object:
        if self.kind in PATH_KINDS:
            return self._path(value)
        if self.kind in ("float", "int"):
            return self._number(value)
        if self.kind in NUMBER_LISTS:
            return self._numbers(value, NUMBER_LISTS[self.kind])
        if self.kind == "choice" and str(value) not in self.choices:
            raise SettingsError(t"{self._named} is one of {', '.join(self.choices)}, not {value!r}.")
        if self.kind == "bool":
            return bool(value)
        return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)

    def _path(self, value: object) -> str:
        if not isinstance(value, str | os.PathLike):
            raise SettingsError(t"{self._named} takes a path, not {value!r}.")
        path = os.fsdecode(value)
        if self.kind == "output" and not path.lower().endswith(self.choices):
            raise SettingsError(t"{self._named} {path} must end in one of {', '.join(self.choices)}.")
        return os.path.expanduser(path)

    def _numbers(self, value: object, count: int) -> tuple[float, ...]:
        items = value.split(",") if isinstance(value, str) else value
        parts = list(items) if isinstance(items, Iterable) else [items]
        if len(parts) != count:
            raise SettingsError(t"{self._named} takes {count} numbers. {Message(self.help)}")
        return tuple(map(self._number, parts))

    def _number(self, value: object) -> float:
        try:
            number = float(str(value))
        except ValueError:
            number = math.nan
        if self.kind == "int" and not number.is_integer():
            raise SettingsError(t"{self._named} takes a whole number, not {value!r}.")
        if not math.isfinite(number):
            raise SettingsError(t"{self._named} takes a number, not {value!r}.")
        if self.minimum is not None and number < self.minimum:
            raise SettingsError(t"{self._named} must be at least {self.minimum:g}, not {number:g}.")
        if self.maximum is not None and number > self.maximum:
            raise SettingsError(t"{self._named} must be at most {self.maximum:g}, not {number:g}.")
        return int(number) if self.kind == "int" else number


def _parameter(name: str, annotation: object, default: object) -> Parameter:
    if typing.get_origin(annotation) is not Annotated:
        raise TypeError(f"the setting {name} needs an Option")
    held, option = typing.get_args(annotation)
    if typing.get_origin(held) is UnionType:
        (held,) = (member for member in typing.get_args(held) if member is not NoneType)
    many = typing.get_args(held)[1:] == (...,)
    if many:
        held = typing.get_args(held)[0]
    if typing.get_origin(held) is Literal:
        derived = {"kind": "choice", "choices": typing.get_args(held)}
    else:
        derived = {"kind": option.kind or KIND_OF_TYPE[held]}
    required = default is MISSING
    default = None if required or many else default
    return Parameter(**vars(option) | derived, name=name, default=default, required=required, many=many)


def parameters_of(settings_type: type) -> tuple[Parameter, ...]:
    """A class's own settings before those that it inherits, and the outputs last."""
    by_name = {one.name: _parameter(one.name, one.type, one.default) for one in fields(settings_type)}
    names = dict.fromkeys(name for base in settings_type.__mro__[:-1] for name in base.__annotations__)

    def place(parameter: Parameter) -> tuple[bool, bool, bool]:
        return not parameter.positional, parameter.name == "overwrite", parameter.kind.startswith("output")

    return tuple(sorted((by_name[name] for name in names), key=place))


def checked_settings[S](settings_type: type[S], given: Mapping[str, object]) -> S:
    """Settings from values as a user gives them. Names that the class lacks are passed over."""
    return settings_type(**{one.name: one.checked(given.get(one.name)) for one in parameters_of(settings_type)})


class Result(TypedDict):
    """What every job returns."""

    message: str


class Written(Result):
    output: str


@dataclass(frozen=True)
class Job[S, R: Result]:
    """A command, a Python function and a Processing algorithm, declared once."""

    name: str
    title: str
    help: str
    settings_type: type[S]
    result_type: type[R]
    extra: str | None = None  # the optional libraries that it needs
    figures: tuple[str, ...] = ()  # the numbers in its result that Processing gives as outputs

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return parameters_of(self.settings_type)

    @property
    def description(self) -> str:
        return "\n".join([self.help, "", *(f"{one.name}: {one.help}" for one in self.parameters)]).strip()

    def settings(self, given: Mapping[str, object]) -> S:
        if unknown := set(given) - {parameter.name for parameter in self.parameters}:
            raise SettingsError(t"{self.name} has no setting called {', '.join(sorted(unknown))}.")
        return checked_settings(self.settings_type, given)

    def run(self, settings: S, progress: Progress = quiet) -> R:
        """The command's module is imported only now, since its libraries are slow to load."""
        command = importlib.import_module(f"bathyscope.commands.{self.name}")
        return cast(R, command.run(settings, progress))

    def __call__(self, given: Mapping[str, object], progress: Progress = quiet) -> R:
        """Check the values that a user gave, and run."""
        return self.run(self.settings(given), progress)
