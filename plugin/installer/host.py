"""The program that asks for a set-up, and how pip and uv are run for it."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..child import Child

ROOT = Path(__file__).resolve().parents[2]
REQUIREMENTS = ROOT / "requirements"
PINS = REQUIREMENTS / "pins.txt"
PYTHON_VERSION = "3.14"  # as in .python-version, which the zip may not hold
PIP_OPTIONS = ("--only-binary=:all:", "--disable-pip-version-check", "--no-input", "--progress-bar=off")


def tr(text: str) -> str:
    """Marks a text for translation. The host translates it when it is shown, and then fills in its values."""
    return text


class SetupError(Exception):
    """`text` is a template for `values`, and `details` are the last words of the program that failed."""

    def __init__(self, text: str, details: str = "", **values: object) -> None:
        super().__init__(" ".join([text.format(**values), *details.splitlines()[-2:]]))
        self.text = text
        self.details = details
        self.values = values


@dataclass(frozen=True)
class Downloads:
    """Where Python and the libraries come from. Whatever is empty comes from the usual place."""

    wheels: str = ""  # a folder, which takes the place of the index
    index: str = ""
    channel: str = ""

    @property
    def options(self) -> list[str]:
        return ["--no-index", "--find-links", self.wheels] if self.wheels else []


@dataclass(frozen=True)
class Host:
    """QGIS, or the Makefile."""

    python: Path  # its own interpreter, of any version from 3.9
    own_variables: Mapping[str, str]  # the environment in which that interpreter works
    variables: Mapping[str, str]  # the environment of every other program
    say: Callable[..., None]  # takes a text and its values
    show_line: Callable[[str], None] = lambda line: None
    cancelled: Callable[[], bool] = lambda: False
    downloads: Downloads = Downloads()

    def run(self, command: Sequence[str | Path], variables: Mapping[str, str] | None = None) -> list[str]:
        """The lines that the program prints. Raises SetupError if it fails."""
        variables = dict(variables or self.variables)
        if self.downloads.index:  # not on the command line, because an address may hold a password
            variables["PIP_INDEX_URL"] = self.downloads.index
        try:
            child = Child(command, variables, self.cancelled)
        except OSError as error:
            raise self._failure(str(error)) from error
        lines = []
        for line in child:
            lines.append(line)
            self.show_line(line)
        if child.code:
            raise self._failure(child.tail or "\n".join(lines[-3:]) or f"{command[0]}: {child.code}")
        return lines

    def succeeds(self, command: Sequence[str | Path]) -> bool:
        try:
            self.run(command)
        except SetupError:
            return False
        return True

    def _failure(self, details: str) -> SetupError:
        proxies = [value for name, value in self.variables.items() if name.lower() in ("https_proxy", "all_proxy")]
        if self.downloads.wheels:
            text = tr(
                "The engine could not be set up from the files given. Wheels must be made for this system and for "
                "Python {version}. An offline bundle holds all that is needed."
            )
        elif any(proxy.startswith("socks") for proxy in proxies):
            text = tr(
                "The engine could not be set up through the SOCKS proxy, which pip cannot use by itself. Choose an "
                "HTTP proxy or none, or set up from an offline bundle."
            )
        else:
            text = tr("The engine could not be set up. Check the network, the proxy and the free space, and try again.")
        return SetupError(text, details, version=PYTHON_VERSION)


@dataclass(frozen=True)
class Venv:
    """A virtual environment of the engine's Python."""

    folder: Path
    host: Host

    @property
    def python(self) -> Path:
        return python_of_venv(self.folder)

    def _module(self, name: str) -> list[str | Path]:
        return [self.python, "-I", "-X", "utf8", "-m", name]

    def create(self, base_python: Path) -> None:
        self.host.run([base_python, "-I", "-m", "venv", self.folder])

    def has_pip(self) -> bool:
        """False of an environment whose making was cut off."""
        return self.host.succeeds([self.python, "-I", "-c", "import pip"])

    def pip(self, action: str, *arguments: str | Path) -> None:
        self.host.run([*self._module("pip"), action, *PIP_OPTIONS, *self.host.downloads.options, *arguments])

    def uv_pip(self, action: str, *arguments: str | Path) -> None:
        """uv is much faster than pip, and can work for another system. It is given the index that pip would use."""
        self.pip("install", "--constraint", PINS, "uv")
        settings = dict(line.partition("=")[::2] for line in self.host.run([*self._module("pip"), "config", "list"]))
        variables = {"UV_SYSTEM_CERTS": "1", **self.host.variables}
        for section in ("global", "install", ":env:"):  # a later one wins
            if index := settings.get(f"{section}.index-url"):
                variables["UV_DEFAULT_INDEX"] = index.strip("'")
        options: list[str | Path] = ["--python", self.python, "--only-binary=:all:", "--constraint", PINS]
        self.host.run([*self._module("uv"), "pip", action, *options, *arguments], variables)


def python_of_venv(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
