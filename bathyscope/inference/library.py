"""The models that are known by name: those that are shipped, and those in the user's own library."""

import os
import re
from pathlib import Path

import platformdirs

from bathyscope.errors import ModelError, SettingsError

NAME = re.compile(r"\w([\w -]{0,78}\w)?")  # safe as a file name on every system, and never taken for a path


def _by_name(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.onnx"))}


def shipped_models() -> dict[str, Path]:
    """They lie inside the package in a wheel, and beside it in the plugin and the checkout."""
    package = Path(__file__).resolve().parents[1]
    return _by_name(package / "models") or _by_name(package.parent / "models")


def library_folder() -> Path:
    """Apart from the engine and the cache, so that neither an upgrade nor a clean-up removes a model."""
    return Path(os.environ.get("BATHYSCOPE_MODELS") or platformdirs.user_data_path("bathyscope", False) / "models")


def named_models() -> dict[str, Path]:
    shipped = shipped_models()
    return shipped | {name: path for name, path in _by_name(library_folder()).items() if name not in shipped}


def library_path(name: str) -> Path:
    """Where the user's model of this name is kept. Its folder is made."""
    if not NAME.fullmatch(name):
        raise SettingsError(t"{name!r} cannot name a model. Use up to 80 letters, digits, spaces and hyphens.")
    if name.casefold() in shipped_models():
        raise SettingsError(t"{name} is the name of a shipped model. Choose another.")
    library_folder().mkdir(parents=True, exist_ok=True)
    return library_folder() / f"{name}.onnx"


def find_model(name_or_file: str) -> Path:
    named = named_models()
    path = named.get(name_or_file, Path(name_or_file))
    if not path.is_file():
        raise ModelError(t"There is no model {name_or_file}. Give an ONNX file, or one of: {', '.join(named)}.")
    return path


def is_model(name_or_file: str) -> bool:
    return name_or_file in named_models() or name_or_file.lower().endswith((".onnx", ".pt"))
