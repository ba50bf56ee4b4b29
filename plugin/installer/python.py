"""Find a Python for the engine, or fetch conda-forge's."""

from __future__ import annotations

import importlib.util
import os
import shutil
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path

from .host import PIP_OPTIONS, PYTHON_VERSION, Host, SetupError, tr
from .systems import this_system

CONDA_SCRIPT = Path(__file__).with_name("conda.py")
CONDA_PYTHON = f"python {PYTHON_VERSION}.* *_cp{PYTHON_VERSION.replace('.', '')}"  # not the free-threaded build
RATTLER = "py-rattler>=0.25,<0.31"  # a range, because 0.25 is the last for Python 3.9
DEBIANS_WHEELS = Path("/usr/share/python-wheels")
PROBE = """import ctypes, ensurepip, platform, sqlite3, ssl, sys, sysconfig
facts = [sysconfig.get_python_version(), "amd64" if "AMD64" in sys.version else platform.machine()]
sys.exit(facts != sys.argv[1:] or bool(sysconfig.get_config_var("Py_GIL_DISABLED")))"""


def embedded_python(prefix: Path, program: Path, system: str) -> list[Path]:
    """Where QGIS may keep its interpreter, best first. On Windows and macOS, `sys.executable` is QGIS itself."""
    if system == "win32":
        return [prefix / "python.exe"]
    name = "python{}.{}".format(*sys.version_info)
    places = [prefix / "bin" / name, prefix / "bin" / "python3"]
    if system == "darwin":
        places += [program.with_name(name), program.with_name("python"), program.parent / "bin" / "python3"]
    return places


def this_python(variables: Mapping[str, str]) -> tuple[Path, dict[str, str]]:
    """The interpreter of this process, and the environment that it needs.

    Nothing is taken out of that environment: OSGeo4W's Python finds its DLLs on PATH. The macOS bundle's Python
    finds its own library only through PYTHONHOME, so it is never run with -I.
    """
    places = embedded_python(Path(sys.base_prefix), Path(sys.executable), sys.platform)
    python = next((place for place in places if place.is_file()), places[0])
    return python, {"PYTHONHOME": sys.base_prefix, **variables, "PYTHONUTF8": "1"}


def can_run_engine(python: Path, host: Host) -> bool:
    return host.succeeds([python, "-I", "-c", PROBE, PYTHON_VERSION, this_system().machine])


def find_or_fetch(folder: Path, host: Host) -> Path:
    """The Python that an earlier call put in `folder`, or else one on PATH, or else a new one in `folder`."""
    fetched = folder / ("python.exe" if os.name == "nt" else "bin/python3")
    complete = folder / "complete"
    if complete.exists() and can_run_engine(fetched, host):
        return fetched
    for place in os.get_exec_path(host.variables):
        python = Path(place, "python.exe" if os.name == "nt" else f"python{PYTHON_VERSION}")
        if python.is_absolute() and os.access(python, os.X_OK) and can_run_engine(python, host):
            return python
    if host.downloads.wheels and not host.downloads.channel:
        raise SetupError(
            tr(
                "The engine could not be set up: a folder of wheels needs Python {version} on PATH. Use an offline "
                "bundle, which holds Python too."
            ),
            version=PYTHON_VERSION,
        )
    host.say(tr("Fetching Python {version}: about {size} MB."), version=PYTHON_VERSION, size=60)
    _fetch(folder, host)
    complete.touch()
    return fetched


def _fetch(folder: Path, host: Host) -> None:
    tools = folder.with_name(f"{folder.name}-download")
    for remains in (folder, tools):
        shutil.rmtree(remains, ignore_errors=True)
    libraries = os.pathsep.join(map(str, [tools, *_pip_wheel(host)]))
    variables = {**host.own_variables, "PYTHONPATH": libraries, "PIP_REQUIRE_VIRTUALENV": "0", "PIP_USER": "0"}
    channel = host.downloads.channel or "conda-forge"
    try:
        install = ["install", *PIP_OPTIONS, *host.downloads.options, "--target", str(tools), RATTLER]
        host.run([host.python, "-m", "pip", *install], variables)
        variables["RATTLER_CACHE_DIR"] = str(tools / "cache")
        host.run([host.python, CONDA_SCRIPT, "install", folder, channel, this_system().conda, CONDA_PYTHON], variables)
    finally:
        shutil.rmtree(tools, ignore_errors=True)


def _pip_wheel(host: Host) -> list[Path]:
    """Nothing if the host's Python has pip. Otherwise a wheel of pip, which runs as it is."""
    if importlib.util.find_spec("pip") and sys.prefix == sys.base_prefix:
        return []
    folders = [Path(sysconfig.get_path("stdlib"), "ensurepip", "_bundled"), DEBIANS_WHEELS]
    if host.downloads.wheels:
        folders.append(Path(host.downloads.wheels))
    for folder in folders:
        for wheel in folder.glob("pip-*.whl"):
            return [wheel]
    raise SetupError(
        tr("The engine could not be set up, because {python} has no pip. On Debian and Ubuntu, install python3-pip."),
        python=host.python,
    )
