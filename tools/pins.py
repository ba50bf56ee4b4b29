"""Write requirements/ from pyproject.toml: the one list of pins, and the libraries of each part of the engine."""

import os
import subprocess
import sys
import tomllib
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / "requirements"
FOR_DEVELOPERS = ("dev", "test")
NOTE = "# Written by `make pins` from pyproject.toml.\n"


def parts() -> dict[Path, str]:
    """What pip is given for each part. The plugin has no other way to learn it, as QGIS's Python reads no TOML."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = {name: wanted for name, wanted in project["optional-dependencies"].items() if name not in FOR_DEVELOPERS}
    lists = {}
    for name, wanted in {"engine": project["dependencies"], **extras}.items():
        lines = [line.replace("bathyscope[train]", "-r train.txt") for line in wanted]
        lists[FOLDER / f"{name}.txt"] = NOTE + "\n".join(["-c pins.txt", *lines, ""])
    return lists


def latest_pins() -> str:
    """The latest release of every library that has wheels for each system in `tool.uv`."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--all-extras", "--universal"]
    command += ["--only-binary=:all:", "--no-header", "--no-annotate", "--quiet", "--upgrade"]
    variables = {"UV_SYSTEM_CERTS": "1", **os.environ}
    pins = subprocess.run(command, cwd=ROOT, env=variables, check=True, stdout=subprocess.PIPE, text=True).stdout
    # A pin installs nothing by itself, so it needs its marker only where systems get different versions.
    lines = pins.splitlines()
    versions = Counter(line.partition("==")[0] for line in lines)
    lines = [line if versions[line.partition("==")[0]] > 1 else line.partition(" ;")[0] for line in lines]
    return NOTE + "\n".join([*lines, ""])


if __name__ == "__main__":
    for path, text in {FOLDER / "pins.txt": latest_pins(), **parts()}.items():
        path.write_text(text, encoding="utf-8", newline="\n")
