"""The Makefile's use of the plugin's installer. It runs on any Python from 3.9, and needs no library.

install.py venv [EXTRA...]               make .venv, with the engine and those extras
install.py bundle SYSTEM [PART...]       write an offline bundle into dist
"""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from plugin.installer.bundle import write_bundle
from plugin.installer.engine import SIZES_MB
from plugin.installer.host import ROOT, Host, SetupError, Venv
from plugin.installer.python import can_run_engine, find_or_fetch, this_python
from plugin.installer.systems import SYSTEMS

FETCHED_PYTHON = ROOT / ".python"


def terminal() -> Host:
    python, own_variables = this_python(os.environ)
    return Host(python, own_variables, os.environ, lambda text, **values: print(text.format(**values), flush=True))


def venv(*extras: str) -> None:
    environment = Venv(ROOT / ".venv", terminal())
    if not (can_run_engine(environment.python, environment.host) and environment.has_pip()):
        python = find_or_fetch(FETCHED_PYTHON, environment.host)
        shutil.rmtree(environment.folder, ignore_errors=True)
        environment.create(python)
    print("Installing the libraries in .venv", *extras, sep=" + ", flush=True)
    project = f".[{','.join(extras)}]" if extras else "."
    environment.uv_pip("install", "--directory", ROOT, "--no-binary=bathyscope", "--editable", project)


def bundle(system: str = "", *parts: str) -> None:
    if system not in SYSTEMS or not set(parts) <= set(SIZES_MB):
        sys.exit(f"SYSTEM is one of {', '.join(SYSTEMS)}. PARTS are any of {', '.join(SIZES_MB)}.")
    host = terminal()
    output = ROOT / "dist" / f"bathyscope-engine-{system}.zip"
    write_bundle(output, SYSTEMS[system], parts, find_or_fetch(FETCHED_PYTHON, host), host)
    print(output)


if __name__ == "__main__":
    try:
        {"venv": venv, "bundle": bundle}[sys.argv[1]](*sys.argv[2:])
    except SetupError as error:
        sys.exit(str(error))
