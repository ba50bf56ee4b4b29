"""One file from which the engine is set up with no network: a zip of a conda channel with Python, and of wheels."""

from __future__ import annotations

import hashlib
import json
import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from .engine import Engine
from .host import PINS, PYTHON_VERSION, REQUIREMENTS, Downloads, Host, SetupError, Venv, tr
from .python import CONDA_PYTHON, CONDA_SCRIPT, RATTLER
from .systems import MACOS, MACOS_TAG, OLDEST_MACOS, System, this_system

MANIFEST = "bathyscope-bundle.json"
OLDEST_QGIS_PYTHON = "3.9"


def _pins_digest() -> str:
    return hashlib.sha256(PINS.read_text(encoding="utf-8").encode()).hexdigest()  # whatever the line ends


def write_bundle(output: Path, system: System, parts: Sequence[str], python: Path, host: Host) -> None:
    """`parts` are those besides the engine itself. `python` is one that could run the engine on this machine."""
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".bundle-", dir=output.absolute().parent) as scratch:
        content = Path(scratch, "content")
        tools = Venv(Path(scratch, "tools"), host)
        tools.create(python)
        host.say(tr("Downloading Python {version} for {system}."), version=PYTHON_VERSION, system=system.name)
        tools.pip("install", "--constraint", PINS, "py-rattler")
        channel = host.downloads.channel or "conda-forge"
        host.run([tools.python, "-I", CONDA_SCRIPT, "mirror", content / "conda", channel, system.conda, CONDA_PYTHON])
        host.say(tr("Downloading the libraries for {system}."), system=system.name)
        _download_wheels(content / "wheels", system, ["engine", *parts], tools)
        manifest = {"system": system.name, "parts": list(parts), "pins": _pins_digest()}
        (content / MANIFEST).write_text(json.dumps(manifest), encoding="ascii")
        draft = Path(scratch, output.name)
        with zipfile.ZipFile(draft, "w") as archive:  # not compressed, as its files are already
            for file in sorted(content.rglob("*")):
                archive.write(file, file.relative_to(content))
        draft.replace(output)


def _download_wheels(folder: Path, system: System, parts: Sequence[str], tools: Venv) -> None:
    def download(tags: Sequence[str], version: str, *wanted: str | Path) -> None:
        platforms = [f"--platform={tag}" for tag in tags]
        tools.pip("download", "--no-deps", "--dest", folder, "--python-version", version, *platforms, *wanted)

    # pip would choose the dependencies that this machine needs, so uv lists those of the other system.
    needed = tools.folder / "needed.txt"
    lists = [REQUIREMENTS / f"{part}.txt" for part in parts]
    for_system = replace(tools.host, variables={**tools.host.variables, "MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS})
    Venv(tools.folder, for_system).uv_pip("compile", "-q", "--python-platform", system.uv, "-o", needed, *lists)
    download(system.wheel_tags, PYTHON_VERSION, "--requirement", needed)
    # These two run in QGIS's own Python, which on a Mac may be an Intel build.
    download(system.wheel_tags, OLDEST_QGIS_PYTHON, RATTLER, "pip")
    if system is MACOS:
        download([f"{MACOS_TAG}_x86_64"], OLDEST_QGIS_PYTHON, RATTLER)


def install_from_bundle(bundle: Path, home: Path, wanted: Sequence[str], host: Host, afresh: bool = False) -> None:
    """Installs every part that the bundle holds."""
    content = home / "bundle"
    try:
        parts = _unpack(bundle, content)
        downloads = Downloads(wheels=str(content / "wheels"), channel=(content / "conda").absolute().as_uri())
        Engine(home).install([*wanted, *parts], replace(host, downloads=downloads), afresh)
    finally:
        shutil.rmtree(content, ignore_errors=True)


def _unpack(bundle: Path, folder: Path) -> list[str]:
    """Gives the parts that it holds."""
    shutil.rmtree(folder, ignore_errors=True)
    try:
        with zipfile.ZipFile(bundle) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["system"] != this_system().name:
                text = tr("{bundle} was made for {system}. Make a bundle for {this_system}.")
                raise SetupError(text, bundle=bundle, system=manifest["system"], this_system=this_system().name)
            if manifest["pins"] != _pins_digest():
                text = tr("{bundle} was made by another version of the plugin. Make a bundle with this version.")
                raise SetupError(text, bundle=bundle)
            archive.extractall(folder)  # zipfile keeps every name inside the folder  # nosec B202
            return list(manifest["parts"])
    except (zipfile.BadZipFile, KeyError) as error:
        text = tr("{bundle} is not an offline bundle, or was not copied whole. Copy it again.")
        raise SetupError(text, str(error), bundle=bundle) from error
